"""A scene's Action by dice: a cliché test, a contest, a check or a duel."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from skirmish.campaign import consequences
from skirmish.campaign.console import pick
from skirmish.campaign.model import Campaign, Opponent, Scene
from skirmish.campaign.scenes import ACTIONS, resolve
from skirmish.campaign.session import Session
from skirmish.errors import SkirmishError
from skirmish.solo import cliches, soloist
from skirmish.solo.dice import Odds, Roll, whole
from skirmish.solo.wording import in_words, odds_line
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


def ready(session: Session) -> Scene:
    scene = consequences.scene_of(session.state)
    if session.state.hero.is_out:
        raise SkirmishError(f"{session.state.hero.name} is out; `end` the scene, and `hero` names a successor")
    if scene.rolls >= _ROLLS_A_SCENE:
        session.console.say(f"A reminder: this scene has had {scene.rolls} rolls, and past three a scene gets muddy.")
    return scene


def _several(typed: str, options: Sequence[str]) -> list[int]:
    return sorted({pick(word, options) for word in re.split(r"[\s,]+", typed) if word})


def _attempt(session: Session, typed: str, risky: bool) -> _Attempt:
    console, hero = session.console, session.state.hero
    names = [*map(str, hero.cliches), "None fits (0)"]
    chosen = pick(typed, names) if typed else console.listed("Cliché", names)
    stakes = "safe (losing is no injury)" if risky else "risk (failing is an injury)"
    question = f"Any of: stretch (half dice), hard (a die less), harder (two less), push (one more), {stakes}"
    words = [_MODIFIERS[n] for n in console.ask(question, lambda typed: _several(typed, _MODIFIERS), "none")]
    hurts = 0
    if hero.injuries:
        console.say(*(f"  {number}. {injury}" for number, injury in enumerate(hero.injuries, 1)))
        every = {"all": len(hero.injuries), "none": 0}
        hurts = console.ask(
            "Which injuries bear on it: all, none or their numbers",
            lambda typed: every[typed.casefold()] if typed.casefold() in every else len(_several(typed, hero.injuries)),
            "all",
        )
    setback = None
    if "push" in words:
        what = console.text("The push's setback")
        setback = (
            what,
            console.choice("When it falls", ("always", "on-failure"), "always"),
            console.confirm("Is it an injury", False),
        )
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


def _show(session: Session, about: str, odds: Odds, injury: bool) -> None:
    session.console.say(about, f"Odds: {odds_line(odds)}." + " Failing costs an injury." * injury)


def _settle(
    session: Session,
    state: Campaign,
    about: str,
    roll: Roll,
    result: str | None,
    attempt: _Attempt,
    more: Sequence[str] = (),
) -> None:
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
    session.record(f"a roll in scene {state.scenes}", state, story, said=1)
    if state.hero.is_out:
        resolve(session, result or "draw")
    elif result and session.console.confirm("End the scene on this", result != "draw"):
        resolve(session)
    else:
        session.console.say(f"{ACTIONS} `end` ends the scene.")


def test(session: Session, typed: str) -> None:
    ready(session)
    attempt = _attempt(session, typed, risky=False)
    _show(session, about := f"Test of {attempt.about}.", cliches.test_odds(attempt.dice), attempt.injury)
    roll = session.committed(lambda dice: cliches.test(attempt.dice, dice))
    _settle(session, session.state, about, roll, roll.outcome, attempt)


def contest(session: Session, typed: str) -> None:
    scene, console = ready(session), session.console
    opponent = scene.opponent
    if not (opponent and opponent.wounds):
        size = console.number("The opponent's dice", 1, cliches.MOST_DICE, _USUAL[scene.rank][1])
        opponent = Opponent(scene.conflict, size, console.number("Wounds that they can take", 1, 30, 1))
    attempt, theirs = _attempt(session, typed, risky=True), opponent.dice
    about = f"Contest of {attempt.about}, against {opponent.name} ({theirs})."
    _show(session, about, cliches.contest_odds(attempt.dice, theirs), attempt.injury)
    roll = session.committed(lambda dice: cliches.contest(attempt.dice, theirs, dice))
    opponent = evolve(opponent, wounds=opponent.wounds - (roll.outcome == "win"))
    result = {"win": None if opponent.wounds else "success", "draw": "draw", "loss": "failure"}[roll.outcome]
    more = [f"They take a wound, and can take {opponent.wounds} more."] * (result is None)
    _settle(session, evolve(session.state, scene=evolve(scene, opponent=opponent)), about, roll, result, attempt, more)


def check(session: Session, typed: str) -> None:
    scene = ready(session)
    limits = soloist.EASIEST, soloist.HARDEST
    rank = (
        whole("the rank", typed, *limits)
        if typed
        else session.console.number("Rank, from 3 to 12", *limits, _USUAL[scene.rank][0])
    )
    _show(session, about := f"Check at rank {rank}.", soloist.check_odds(rank), False)
    roll = session.committed(lambda dice: soloist.check(rank, dice))
    _settle(session, session.state, about, roll, _RESULTS.get(roll.outcome, "failure"), _Attempt(about, 2, False, None))


def duel(session: Session, typed: str) -> None:
    scene, console, limits = ready(session), session.console, (soloist.EASIEST, soloist.HARDEST)
    harder = (_USUAL[scene.rank][0] - 7) // 2
    fight = soloist.Duel(
        console.number("The rank that you need to hit", *limits, 7 + harder),
        console.number("The rank that they need", *limits, 7 - harder),
        console.number("Your hit points", 1, soloist.MOST_HIT_POINTS, 9),
        console.number("Their hit points", 1, soloist.MOST_HIT_POINTS, 7),
        console.confirm("Variable damage", False),
        console.ask(
            "Their Fear rank",
            lambda typed: None if typed.casefold() == "none" else whole("Fear", typed, *limits),
            "none",
        ),
    )
    _show(session, about := f"Duel with {scene.conflict}.", fight.odds(), True)
    roll = session.committed(fight.fight)
    _settle(session, session.state, about, roll, _RESULTS.get(roll.outcome, "failure"), _Attempt(about, 2, True, None))
