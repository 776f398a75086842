"""A scene's Action by dice: a cliché test, a contest, a check or a duel."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from skirmish.campaign import consequences
from skirmish.campaign.battles.foes import dice_in
from skirmish.campaign.model import Campaign, Opponent, Scene
from skirmish.campaign.prompts import Aside, AskNumber, Dialogue, Question, ShowOdds, say
from skirmish.campaign.steps.asking import as_choices, by_number, numbered, pick
from skirmish.campaign.steps.scenes import ACTIONS, resolve
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.story import last_chance, name_injury, what_happened
from skirmish.errors import SkirmishError
from skirmish.solo import cliches, soloist
from skirmish.solo.dice import Dice, Odds, Roll, whole
from skirmish.solo.wording import in_words
from skirmish.words import count, percent, sentence

# What a scene's rank suggests: a check's rank, an opponent's dice, and a test's modifier
_USUAL = {"trivial": (3, 1), "easy": (5, 1), "normal": (7, 2), "hard": (9, 3), "extreme": (11, 4)}
_USUAL_MODIFIER = {"hard": "hard", "extreme": "harder"}
_MODIFIERS = ("none", "stretch", "hard", "harder", "push", "risk", "safe")
_RESULTS = {"yes-and": "critical", "yes": "success", "yes-but": "complication", "win": "success", "flees": "success"}
_ROLLS_A_SCENE = 3


@frozen
class _Attempt:
    """`injury` is whether a failure costs one. `setback` is what, when, and whether it is an injury."""

    about: str
    dice: int
    injury: bool
    setback: tuple[str, str, bool] | None
    easier: "_Attempt | None" = None  # as it would be without the scene's rank, if that was taken by default


def ready(session: Session) -> Dialogue[Scene]:
    scene = consequences.scene_of(session.state)
    if session.state.hero.is_out:
        raise SkirmishError(f"{session.state.hero.name} is out; `end` the scene, and `hero` names a successor")
    if scene.rolls >= _ROLLS_A_SCENE:
        yield say(f"A reminder: this scene has had {scene.rolls} rolls, and past three a scene gets muddy.")
    return scene


def _several(typed: str, options: Sequence[str]) -> list[int]:
    return sorted({pick(word, options) for word in re.split(r"[\s,]+", typed) if word})


def _attempt(session: Session, typed: str, risky: bool, usual: str = "none") -> Dialogue[_Attempt]:
    ask, hero = session.ask, session.state.hero
    names = [*map(str, hero.cliches), "None fits (0)"]
    chosen = pick(typed, names) if typed else (yield from ask.listed("Cliché", names))
    stakes = "safe (losing is no injury)" if risky else "risk (failing is an injury)"
    question = f"Any of: stretch (half dice), hard (a die less), harder (two less), push (one more), {stakes}"
    offered = as_choices((*_MODIFIERS[1:5], "safe" if risky else "risk"))
    asked = Question(question, usual, choices=offered, several=True)
    answer, picked = yield from ask.value(asked, lambda typed: (typed, _several(typed, _MODIFIERS)))
    words = [_MODIFIERS[n] for n in picked]
    if usual != "none" and not {"none", "hard", "harder"} & set(words):
        yield say(f"The scene's rank suggests `{usual}`. You left that out, so it costs no dice.")
    hurts = yield from injuries_that_bear(session)
    setback = None
    if "push" in words:
        what = yield from ask.text("The push's setback")
        when = yield from ask.choice("When it falls", ("always", "on-failure"), "always")
        is_injury = yield from ask.confirm("Is it an injury", False)
        setback = (what, when, is_injury)

    def attempt(words: list[str]) -> _Attempt:
        dice = cliches.pool(
            hero.cliches[chosen].dice if chosen < len(hero.cliches) else 0,
            stretch="stretch" in words,
            difficulty=2 if "harder" in words else int("hard" in words),
            injuries=hurts,
            push=bool(setback),
        )
        notes = [word for word in words if word not in ("none", "risk", "safe")]
        notes += [count(hurts, "injury", "injuries")] * bool(hurts)
        about = ", ".join([names[chosen], *notes]) + f": {cliches.describe_pool(dice)}"
        return _Attempt(about, dice, "risk" in words or (risky and "safe" not in words), setback)

    return evolve(attempt(words), easier=attempt([]) if answer == usual != "none" else None)


def injuries_that_bear(session: Session) -> Dialogue[int]:
    if not (injuries := session.state.hero.injuries):
        return 0
    yield Aside(tuple(numbered(injuries)))
    every, choices = {"all": len(injuries), "none": 0}, (("None", "none"), *by_number(injuries))
    return (
        yield from session.ask.value(
            Question("Which injuries bear on it: all, none or their numbers", "all", choices=choices, several=True),
            lambda typed: every[typed.casefold()] if typed.casefold() in every else len(_several(typed, injuries)),
        )
    )


def _show(session: Session, about: str, odds: Odds, attempt: _Attempt) -> Dialogue[None]:
    yield say(about)
    yield ShowOdds(odds, attempt.injury)
    if attempt.injury or (attempt.setback and attempt.setback[2]):
        yield from last_chance(session)


def _settle(
    session: Session,
    state: Campaign,
    about: str,
    roll: Roll,
    result: str | None,
    attempt: _Attempt,
    more: Sequence[str] = (),
) -> Dialogue[None]:
    """Record the roll and what it costs, and offer to end the scene on it."""
    state = consequences.after_roll(state, result)
    story = [about, *roll.story, sentence(in_words(roll.outcome)), *more]
    injuries, said = [], 1
    if attempt.injury and result == "failure":
        if session.asks_all:  # the roll is seen before its injury is named
            yield say(*story[1:])
            said = len(story)
        injuries.append((yield from name_injury(session, "hurt")))
    if attempt.setback and cliches.setback_falls(attempt.setback[1], roll.outcome):
        story.append(f"The push's setback falls: {attempt.setback[0]}.")
        injuries += [attempt.setback[0]] * attempt.setback[2]
    for injury in injuries:
        state, hurt = consequences.injure(state, injury)
        story += hurt
    yield from session.record(f"a roll in scene {state.scenes}", state, story, said=said)
    yield from what_happened(session, result, consequences.scene_of(state).thread)
    if state.hero.is_out:
        yield from resolve(session, result or "draw")
    elif result and (yield from session.ask.confirm("End the scene on this", result != "draw")):
        yield from resolve(session)
    else:
        yield Aside((f"{ACTIONS} `end` ends the scene.",))


def test(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    unasked = session.real_dice and not session.asks_all  # such a script has its dice written for the whole pool
    attempt = yield from _attempt(session, typed, False, "none" if unasked else _USUAL_MODIFIER.get(scene.rank, "none"))
    yield from _show(session, f"Test of {attempt.about}.", cliches.test_odds(attempt.dice), attempt)

    def roll_for(dice: Dice) -> tuple[_Attempt, Roll]:
        easier = None if session.asks_all else attempt.easier
        made = easier if easier and dice.spare == cliches.dice_rolled(easier.dice) else attempt
        return made, cliches.test(made.dice, dice)

    made, roll = yield from session.committed(roll_for)
    if made is not attempt:
        yield say(f"Those dice are for the whole pool, so this is a test of {made.about}.")
    yield from _settle(session, session.state, f"Test of {made.about}.", roll, roll.outcome, made)


def _opponent(session: Session, scene: Scene) -> Dialogue[tuple[Opponent, int]]:
    """Also the dice that a script may have counted on: the rank's, if it took the default."""
    name, written = dice_in(scene.conflict)
    ranked = _USUAL[scene.rank][1]

    def read(typed: str) -> tuple[str, int]:
        own, dice = dice_in(typed)
        return own if dice else name, whole("the answer", dice or typed, 1, cliches.MOST_DICE)

    usual = ranked if session.real_dice and not session.asks_all else min(cliches.MOST_DICE, written or ranked)
    name, size = yield from session.ask.value(
        AskNumber("The opponent's dice", str(usual), low=1, high=cliches.MOST_DICE), read
    )
    wounds = yield from session.ask.number("Wounds that they can take", 1, 30, 1)
    return Opponent(name, size, wounds), ranked if size == usual and not session.asks_all else size


def contest(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    met = scene.opponent
    opponent, counted_on = (met, met.dice) if met and met.wounds else (yield from _opponent(session, scene))
    attempt = yield from _attempt(session, typed, risky=True)
    theirs = opponent.dice
    about = f"Contest of {attempt.about}, against {opponent.name} ({theirs})."
    yield from _show(session, about, cliches.contest_odds(attempt.dice, theirs), attempt)
    if opponent.wounds > 1:
        yield say(f"Those odds are for one exchange, and it takes {opponent.wounds} wins to beat them.")
    if opponent.wounds > 1 and attempt.injury:
        borne = len(session.state.hero.injuries)
        to_the_end = cliches.contest_odds(attempt.dice, theirs, wounds=opponent.wounds, injuries=borne)["win"]
        yield say(f"Fought on until they are beaten or the hero is out, the hero wins {percent(float(to_the_end))}.")

    def roll_for(dice: Dice) -> tuple[int, Roll]:
        size = counted_on if dice.spare == cliches.dice_rolled(attempt.dice) + counted_on else theirs
        return size, cliches.contest(attempt.dice, size, dice)

    size, roll = yield from session.committed(roll_for)
    if size != theirs:
        about = f"Contest of {attempt.about}, against {opponent.name} ({size})."
        yield say(f"Those dice give {opponent.name} {count(size, 'die', 'dice')}, so that is the contest.")
    opponent = evolve(opponent, dice=size, wounds=opponent.wounds - (roll.outcome == "win"))
    result = {"win": None if opponent.wounds else "success", "draw": "draw", "loss": "failure"}[roll.outcome]
    more = [f"They take a wound, and can take {opponent.wounds} more."] * (result is None)
    state = evolve(session.state, scene=evolve(scene, opponent=opponent))
    yield from _settle(session, state, about, roll, result, attempt, more)


def check(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    limits = soloist.EASIEST, soloist.HARDEST
    rank = (
        whole("the rank", typed, *limits)
        if typed
        else (yield from session.ask.number("Rank, from 3 to 12", *limits, _USUAL[scene.rank][0]))
    )
    attempt = _Attempt(about := f"Check at rank {rank}.", 2, False, None)
    yield from _show(session, about, soloist.check_odds(rank), attempt)
    roll = yield from session.committed(lambda dice: soloist.check(rank, dice))
    yield from _settle(session, session.state, about, roll, _RESULTS.get(roll.outcome, "failure"), attempt)


def _read_fear(typed: str) -> int | None:
    return None if typed.casefold() == "none" else whole("Fear", typed, soloist.EASIEST, soloist.HARDEST)


def duel(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    ask, limits = session.ask, (soloist.EASIEST, soloist.HARDEST)
    harder = (_USUAL[scene.rank][0] - 7) // 2
    fight = soloist.Duel(
        (yield from ask.number("The rank that you need to hit", *limits, 7 + harder)),
        (yield from ask.number("The rank that they need", *limits, 7 - harder)),
        (yield from ask.number("Your hit points", 1, soloist.MOST_HIT_POINTS, 9)),
        (yield from ask.number("Their hit points", 1, soloist.MOST_HIT_POINTS, 7)),
        (yield from ask.confirm("Variable damage", False)),
        (yield from ask.value(Question("Their Fear rank", "none"), _read_fear)),
    )
    attempt = _Attempt(about := f"Duel with {scene.conflict}.", 2, True, None)
    yield from _show(session, about, fight.odds(), attempt)
    roll = yield from session.committed(fight.fight)
    state = consequences.after_beating(session.state, scene.conflict) if roll.outcome == "win" else session.state
    yield from _settle(session, state, about, roll, _RESULTS.get(roll.outcome, "failure"), attempt)
