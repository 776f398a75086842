"""A scene's Action by dice: a cliché test, a contest, a check or a duel."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from skirmish.campaign import consequences
from skirmish.campaign.model import Campaign, Opponent, Scene
from skirmish.campaign.prompts import Dialogue, Question, ShowOdds, say
from skirmish.campaign.steps.asking import numbered, pick
from skirmish.campaign.steps.scenes import ACTIONS, resolve
from skirmish.campaign.steps.session import Session
from skirmish.errors import SkirmishError
from skirmish.solo import cliches, soloist
from skirmish.solo.dice import Odds, Roll, whole
from skirmish.solo.wording import in_words
from skirmish.words import count, sentence

# What a scene's rank suggests: a check's rank, and an opponent's dice
_USUAL = {"trivial": (3, 1), "easy": (5, 1), "normal": (7, 2), "hard": (9, 3), "extreme": (11, 4)}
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


def ready(session: Session) -> Dialogue[Scene]:
    scene = consequences.scene_of(session.state)
    if session.state.hero.is_out:
        raise SkirmishError(f"{session.state.hero.name} is out; `end` the scene, and `hero` names a successor")
    if scene.rolls >= _ROLLS_A_SCENE:
        yield say(f"A reminder: this scene has had {scene.rolls} rolls, and past three a scene gets muddy.")
    return scene


def _several(typed: str, options: Sequence[str]) -> list[int]:
    return sorted({pick(word, options) for word in re.split(r"[\s,]+", typed) if word})


def _attempt(session: Session, typed: str, risky: bool) -> Dialogue[_Attempt]:
    ask, hero = session.ask, session.state.hero
    names = [*map(str, hero.cliches), "None fits (0)"]
    chosen = pick(typed, names) if typed else (yield from ask.listed("Cliché", names))
    stakes = "safe (losing is no injury)" if risky else "risk (failing is an injury)"
    question = f"Any of: stretch (half dice), hard (a die less), harder (two less), push (one more), {stakes}"
    picked = yield from ask.value(Question(question, "none"), lambda typed: _several(typed, _MODIFIERS))
    words = [_MODIFIERS[n] for n in picked]
    hurts = 0
    if hero.injuries:
        yield say(*numbered(hero.injuries))
        every = {"all": len(hero.injuries), "none": 0}
        hurts = yield from ask.value(
            Question("Which injuries bear on it: all, none or their numbers", "all"),
            lambda typed: every[typed.casefold()] if typed.casefold() in every else len(_several(typed, hero.injuries)),
        )
    setback = None
    if "push" in words:
        what = yield from ask.text("The push's setback")
        when = yield from ask.choice("When it falls", ("always", "on-failure"), "always")
        is_injury = yield from ask.confirm("Is it an injury", False)
        setback = (what, when, is_injury)
    dice = cliches.pool(
        hero.cliches[chosen].dice if chosen < len(hero.cliches) else 0,
        stretch="stretch" in words,
        difficulty=2 if "harder" in words else int("hard" in words),
        injuries=hurts,
        push=bool(setback),
    )
    notes = [word for word in words if word not in ("none", "risk", "safe")] + [
        count(hurts, "injury", "injuries")
    ] * bool(hurts)
    about = ", ".join([names[chosen], *notes]) + f": {cliches.describe_pool(dice)}"
    return _Attempt(about, dice, "risk" in words or (risky and "safe" not in words), setback)


def _show(about: str, odds: Odds, injury: bool) -> Dialogue[None]:
    yield say(about)
    yield ShowOdds(odds, injury)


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
    injuries = [f"hurt in scene {state.scenes}"] * (attempt.injury and result == "failure")
    if attempt.setback and cliches.setback_falls(attempt.setback[1], roll.outcome):
        story.append(f"The push's setback falls: {attempt.setback[0]}.")
        injuries += [attempt.setback[0]] * attempt.setback[2]
    for injury in injuries:
        state, hurt = consequences.injure(state, injury)
        story += hurt
    yield from session.record(f"a roll in scene {state.scenes}", state, story, said=1)
    if state.hero.is_out:
        yield from resolve(session, result or "draw")
    elif result and (yield from session.ask.confirm("End the scene on this", result != "draw")):
        yield from resolve(session)
    else:
        yield say(f"{ACTIONS} `end` ends the scene.")


def test(session: Session, typed: str) -> Dialogue[None]:
    yield from ready(session)
    attempt = yield from _attempt(session, typed, risky=False)
    yield from _show(about := f"Test of {attempt.about}.", cliches.test_odds(attempt.dice), attempt.injury)
    roll = yield from session.committed(lambda dice: cliches.test(attempt.dice, dice))
    yield from _settle(session, session.state, about, roll, roll.outcome, attempt)


def contest(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    ask, opponent = session.ask, scene.opponent
    if not (opponent and opponent.wounds):
        size = yield from ask.number("The opponent's dice", 1, cliches.MOST_DICE, _USUAL[scene.rank][1])
        wounds = yield from ask.number("Wounds that they can take", 1, 30, 1)
        opponent = Opponent(scene.conflict, size, wounds)
    attempt = yield from _attempt(session, typed, risky=True)
    theirs = opponent.dice
    about = f"Contest of {attempt.about}, against {opponent.name} ({theirs})."
    yield from _show(about, cliches.contest_odds(attempt.dice, theirs), attempt.injury)
    roll = yield from session.committed(lambda dice: cliches.contest(attempt.dice, theirs, dice))
    opponent = evolve(opponent, wounds=opponent.wounds - (roll.outcome == "win"))
    result = {"win": None if opponent.wounds else "success", "draw": "draw", "loss": "failure"}[roll.outcome]
    more = [f"They take a wound, and can take {opponent.wounds} more."] * (result is None)
    yield from _settle(
        session, evolve(session.state, scene=evolve(scene, opponent=opponent)), about, roll, result, attempt, more
    )


def check(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    limits = soloist.EASIEST, soloist.HARDEST
    rank = (
        whole("the rank", typed, *limits)
        if typed
        else (yield from session.ask.number("Rank, from 3 to 12", *limits, _USUAL[scene.rank][0]))
    )
    yield from _show(about := f"Check at rank {rank}.", soloist.check_odds(rank), False)
    roll = yield from session.committed(lambda dice: soloist.check(rank, dice))
    yield from _settle(
        session, session.state, about, roll, _RESULTS.get(roll.outcome, "failure"), _Attempt(about, 2, False, None)
    )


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
    yield from _show(about := f"Duel with {scene.conflict}.", fight.odds(), True)
    roll = yield from session.committed(fight.fight)
    yield from _settle(
        session, session.state, about, roll, _RESULTS.get(roll.outcome, "failure"), _Attempt(about, 2, True, None)
    )
