"""A scene's Action by dice: a cliché test, a contest, a check or a duel."""

from collections.abc import Sequence

from attrs import evolve, frozen

from skirmish.campaign import consequences, readings
from skirmish.campaign.activities import USUAL
from skirmish.campaign.battles.foes import dice_in
from skirmish.campaign.jobs.cards import usual_duel
from skirmish.campaign.model import Campaign, Opponent, Scene
from skirmish.campaign.prompts import Aside, Choice, Dialogue, DiceRow, ShowDice, say
from skirmish.campaign.steps.asking import Filling, by_number
from skirmish.campaign.steps.scenes import ACTIONS, resolve
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.story import last_chance, what_happened
from skirmish.errors import SkirmishError
from skirmish.solo import cliches, soloist
from skirmish.solo.dice import Roll, whole
from skirmish.solo.wording import in_words
from skirmish.words import count, percent, sentence

_MODIFIERS = (
    Choice("stretch", "A stretch", "The cliché only half fits, so half its dice are rolled."),
    Choice("hard", "Hard", "One die fewer."),
    Choice("harder", "Harder", "Two dice fewer."),
    Choice("push", "Push", "One die more, at a price that you name."),
)
_RISK, _SAFE = Choice("risk", "Risky", "Failing costs an injury."), Choice("safe", "Safe", "Losing costs no injury.")
_FALLS = Choice("always", "Whatever happens"), Choice("on-failure", "Only on a failure")
_RESULTS = {"yes-and": "critical", "yes": "success", "yes-but": "complication", "win": "success", "flees": "success"}
_ROLLS_A_SCENE = 3


@frozen
class _Attempt:
    """`injury` is whether a failure costs one. `setback` is what, when, and whether it is an injury."""

    about: str
    dice: int = 2
    injury: bool = False
    setback: tuple[str, str, bool] | None = None


def ready(session: Session) -> Dialogue[Scene]:
    scene = consequences.scene_of(session.state)
    if session.state.hero.is_out:
        raise SkirmishError(f"{session.state.hero.name} is out; `end` the scene, and `hero` names a successor")
    if scene.rolls >= _ROLLS_A_SCENE:
        yield say(f"A reminder: this scene has had {scene.rolls} rolls, and past three a scene gets muddy.")
    return scene


def injuries_on(form: Filling, state: Campaign) -> int:
    """How many bear on it."""
    choices = by_number(state.hero.injuries)
    return len(form.several("injuries", choices, [each.answer for each in choices])) if choices else 0


def _attempt(form: Filling, session: Session, risky: bool, usual: Sequence[str] = ()) -> _Attempt:
    hero = session.state.hero
    names = [*map(str, hero.cliches), "None fits (0)"]
    best = max(range(len(hero.cliches)), key=lambda place: hero.cliches[place].dice)
    chosen = int(form.choice("cliche", by_number(names), str(best + 1))) - 1
    words, hurts = (
        form.several("modifiers", (*_MODIFIERS, _SAFE if risky else _RISK), usual),
        injuries_on(form, session.state),
    )
    setback = None
    if "push" in words:
        what = form.rolled("setback", lambda rolls: rolls.one("scene-complication"), str)
        setback = what, form.choice("falls", _FALLS, "always"), form.confirm("hurts", False)
    dice = cliches.pool(
        hero.cliches[chosen].dice if chosen < len(hero.cliches) else 0,
        stretch="stretch" in words,
        difficulty=2 if "harder" in words else int("hard" in words),
        injuries=hurts,
        push=bool(setback),
    )
    notes = [word for word in words if word not in ("risk", "safe")] + (
        [count(hurts, "injury", "injuries")] if hurts else []
    )
    about = ", ".join([names[chosen], *notes]) + f": {cliches.describe_pool(dice)}"
    return _Attempt(about, dice, "risk" in words or (risky and "safe" not in words), setback)


def _warn(form: Filling, session: Session, attempt: _Attempt) -> None:
    form.notes += ["Failing costs an injury."] if attempt.injury else []
    form.notes += last_chance(session) if attempt.injury or (attempt.setback and attempt.setback[2]) else []


def _settle(
    session: Session,
    state: Campaign,
    attempt: _Attempt,
    roll: Roll,
    rows: tuple[DiceRow, ...],
    result: str | None,
    more: Sequence[str] = (),
) -> Dialogue[None]:
    """Record the roll and what it costs, and offer to end the scene on it."""
    state, outcome = consequences.after_roll(state, result), sentence(in_words(roll.outcome))
    story = [attempt.about, *roll.story, outcome]
    said, is_hurt = len(story), attempt.injury and result == "failure"
    story += more
    injuries = [session.suggestions().one("injury")] if is_hurt else []
    if attempt.setback and cliches.setback_falls(attempt.setback[1], roll.outcome):
        story.append(f"The push's setback falls: {attempt.setback[0]}.")
        injuries[:0] = [attempt.setback[0]] if attempt.setback[2] else []
    for injury in injuries:
        state, hurt = consequences.injure(state, injury)
        story += hurt
    shown = say(attempt.about), ShowDice(rows, outcome, None if result == "draw" else result != "failure")
    yield from session.record(f"a roll in scene {state.scenes}", state, story, said=said, first=shown)
    is_out, thread = state.hero.is_out, consequences.scene_of(state).thread
    ends = yield from what_happened(session, result, thread, is_hurt, may_end=bool(result) and not is_out)
    if ends or is_out:
        yield from resolve(session, result or "draw")
    else:
        yield Aside((f"{ACTIONS} `end` ends the scene.",))


def test(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    usual = [*([], ["hard"], ["harder"])[USUAL[scene.rank][2]], *(["risk"] if scene.job else [])]

    def fill(form: Filling) -> _Attempt:
        attempt = _attempt(form, session, False, usual)
        form.notes.append(f"Test of {attempt.about}.")
        form.odds(cliches.test_odds(attempt.dice))
        _warn(form, session, attempt)
        return evolve(attempt, about=form.notes[0])

    made, roll = yield from session.committed(
        "A test", fill, lambda made, dice: cliches.test(made.dice, dice), {"cliche": typed}
    )
    yield from _settle(session, session.state, made, roll, readings.of_a_test(roll, made.dice), roll.outcome)


def _opponent(form: Filling, scene: Scene) -> Opponent:
    if scene.opponent and scene.opponent.wounds:
        return scene.opponent
    name, written = dice_in(scene.job.leader if scene.job else scene.conflict)
    usual = min(cliches.MOST_DICE, written or USUAL[scene.rank][1])
    own, dice = dice_in(
        typed := form.text("opponent", str(usual), "A number, or a name with one, as in Perilous Tide (4).")
    )
    size = whole("`opponent`", dice or typed, 1, cliches.MOST_DICE)
    return Opponent(
        own if dice else name, size, form.number("wounds", 1, 30, 1, "Each exchange that you win is a wound.")
    )


def contest(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)

    def fill(form: Filling) -> tuple[_Attempt, Opponent]:
        attempt, opponent = _attempt(form, session, risky=True), _opponent(form, scene)
        form.notes.append(f"Contest of {attempt.about}, against {opponent.name} ({opponent.dice}).")
        form.odds(cliches.contest_odds(attempt.dice, opponent.dice))
        if opponent.wounds > 1:
            form.notes.append(f"Those odds are for one exchange, and it takes {opponent.wounds} wins to beat them.")
        if opponent.wounds > 1 and attempt.injury:
            borne = len(session.state.hero.injuries)
            wins = cliches.contest_odds(attempt.dice, opponent.dice, wounds=opponent.wounds, injuries=borne)["win"]
            form.notes.append(
                f"Fought on until they are beaten or the hero is out, the hero wins {percent(float(wins))}."
            )
        _warn(form, session, attempt)
        return evolve(attempt, about=form.notes[0]), opponent

    (attempt, opponent), roll = yield from session.committed(
        "A contest", fill, lambda both, dice: cliches.contest(both[0].dice, both[1].dice, dice), {"cliche": typed}
    )
    opponent = evolve(opponent, wounds=opponent.wounds - (roll.outcome == "win"))
    result = {"win": None if opponent.wounds else "success", "draw": "draw", "loss": "failure"}[roll.outcome]
    more = [f"They take a wound, and can take {opponent.wounds} more."] if result is None else []
    state, rows = (
        evolve(session.state, scene=evolve(scene, opponent=opponent)),
        readings.of_a_contest(roll, attempt.dice, opponent.dice),
    )
    yield from _settle(session, state, attempt, roll, rows, result, more)


def check(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)

    def fill(form: Filling) -> int:
        rank = form.number(
            "target", soloist.EASIEST, soloist.HARDEST, USUAL[scene.rank][0], "On two dice, from 3 to 12."
        )
        form.odds(soloist.check_odds(rank))
        return rank

    rank, roll = yield from session.committed("A check", fill, soloist.check, {"target": typed})
    attempt, result = _Attempt(f"Check at rank {rank}."), _RESULTS.get(roll.outcome, "failure")
    yield from _settle(session, session.state, attempt, roll, readings.of_a_check(roll, rank), result)


def duel(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    usual, limits, foe = (
        usual_duel(scene.rank),
        (soloist.EASIEST, soloist.HARDEST),
        scene.job.leader if scene.job else scene.conflict,
    )
    attempt = _Attempt(f"Duel with {foe}.", injury=True)

    def fill(form: Filling) -> soloist.Duel:
        ranks = (
            form.number(name, *limits, rank, "Or more, on two dice.")
            for name, rank in (("hit", usual.rank), ("their-hit", usual.enemy_rank))
        )
        own, theirs = ranks
        life, their_life = (
            form.number(name, 1, soloist.MOST_HIT_POINTS, points) for name, points in (("life", 9), ("their-life", 7))
        )
        varies = form.confirm("damage", False)
        fear = form.text(
            "fear", "none", "After each exchange they flee unless two dice reach this. With none, they never do."
        )
        fight = soloist.Duel(
            own, theirs, life, their_life, varies, None if fear.casefold() == "none" else whole("`fear`", fear, *limits)
        )
        form.odds(fight.odds())
        _warn(form, session, attempt)
        return fight

    _, roll = yield from session.committed(f"A duel with {foe}", fill, soloist.Duel.fight)
    beats = roll.outcome == "win" and not scene.job  # a job's rival is settled with the job
    state = consequences.after_beating(session.state, scene.conflict) if beats else session.state
    yield from _settle(session, state, attempt, roll, readings.of_a_duel(roll), _RESULTS.get(roll.outcome, "failure"))
