"""What the dice leave to the player: what happened, what an injury is, and who is in the cast."""

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.model import Person
from skirmish.campaign.prompts import Dialogue, say
from skirmish.campaign.status import cast_lines
from skirmish.campaign.steps.session import Session
from skirmish.solo import scar

_QUESTIONS = {
    "complication": "What is the complication",
    "critical": "What went so well",
    "failure": "What went wrong",
    "twist": "What is the twist",
}


def what_happened(session: Session, result: str | None, parent: int | None) -> Dialogue[None]:
    """A new thread is part of the same track as `parent` is."""
    if not session.asks_all or result not in _QUESTIONS:
        return
    ask, suggestions = session.ask, session.suggestions()
    text = yield from ask.suggested(
        f"{_QUESTIONS[result]} (or skip)", lambda: suggestions.one(f"scene-{result}"), str, others=("skip",)
    )
    if text.casefold() == "skip":
        return
    yield from session.record("what happened", session.state, [f"What happened: {text}"])
    if (yield from ask.confirm("Open a thread for it", False)):
        name, tracks = (yield from ask.text("The new thread", f"Deal with it: {text}")), session.state.tracks
        above = None if parent is None else tracks[parent].parent
        track = scar.Track(
            name, "easy", None if above is None or tracks[above].ending else above, static=tracks[0].static
        )
        yield from session.record(
            "a new thread", evolve(session.state, tracks=(*tracks, track)), [f"New thread (easy): {name}"]
        )


def name_injury(session: Session, how: str) -> Dialogue[str]:
    suggestions = session.suggestions()
    if session.asks_all:
        return (
            yield from session.ask.suggested(
                "The hero is hurt. What is the injury", lambda: suggestions.one("injury"), str
            )
        )
    return f"{suggestions.one('injury')} ({how} in scene {session.state.scenes})"


def last_chance(session: Session) -> Dialogue[None]:
    if consequences.is_last_chance(hero := session.state.hero):
        yield say(f"Take care: {hero.name} has three injuries, and a fourth means being out for good.")


def cast(session: Session, typed: str) -> Dialogue[None]:
    name, _, about = (part.strip() for part in typed.partition(":"))
    if not name:
        yield say(*cast_lines(session.state) or ["Nobody is in the cast yet. `cast NAME: who they are` adds someone."])
        return
    state = consequences.with_person(session.state, Person(name, about))
    yield from session.record("someone in the cast", state, [f"In the cast: {typed}"])
