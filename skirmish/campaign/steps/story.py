"""What the dice leave to the player: what happened, what an injury is, and who is in the cast."""

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.model import Person
from skirmish.campaign.prompts import Dialogue, say
from skirmish.campaign.status import cast_lines
from skirmish.campaign.steps.asking import Filling
from skirmish.campaign.steps.session import Session
from skirmish.solo import scar
from skirmish.words import sentence

_TITLES = {
    "complication": "There is a complication",
    "critical": "It went very well",
    "failure": "It went wrong",
    "twist": "There is a twist",
}


def what_happened(
    session: Session, result: str | None, parent: int | None, hurt: bool = False, may_end: bool = False
) -> Dialogue[bool]:
    """Says whether the scene is to end. A `hurt` hero's last injury may be renamed.

    A new thread is part of the same track as `parent` is.
    """
    hero, tracks = session.state.hero, session.state.tracks
    if not (hurt or may_end or result in _TITLES):
        return False

    def fill(form: Filling) -> tuple[str, str, bool, bool]:
        injury = form.rolled("injury", lambda rolls: rolls.one("injury"), str, first=hero.injuries[-1]) if hurt else ""
        text, follows = "", False
        if result in _TITLES:
            text = form.rolled(
                "happened", lambda rolls: rolls.one(f"scene-{result}"), str, about="Type `skip` to leave it out."
            )
            text = "" if text.casefold() == "skip" else text
            follows = bool(text) and form.confirm("follow", False)
        return injury, text, follows, may_end and form.confirm("end", result != "draw")

    injury, text, follows, ends = yield from session.ask.form(_TITLES.get(result or "", "What next?"), fill, "Go on")
    state, story = session.state, [sentence(text)] if text else []
    if hurt and injury != hero.injuries[-1]:
        state = evolve(state, hero=evolve(hero, injuries=(*hero.injuries[:-1], injury)))
        story.insert(0, f"The injury proves to be: {injury}.")
    if follows:
        above = None if parent is None else tracks[parent].parent
        above = None if above is None or tracks[above].ending else above
        track = scar.Track(f"Deal with it: {text}", "easy", above, static=tracks[0].static)
        state, story = evolve(state, tracks=(*tracks, track)), [*story, f"New thread (easy): {track.name}"]
    if story:
        yield from session.record("what happened", state, story)
    return ends


def last_chance(session: Session) -> list[str]:
    hero = session.state.hero
    warning = f"Take care: {hero.name} has three injuries, and a fourth means being out for good."
    return [warning] if consequences.is_last_chance(hero) else []


def cast(session: Session, typed: str) -> Dialogue[None]:
    name, _, about = (part.strip() for part in typed.partition(":"))
    if not name:
        yield say(*cast_lines(session.state) or ["Nobody is in the cast yet. `cast NAME: who they are` adds someone."])
        return
    state = consequences.with_person(session.state, Person(name, about))
    yield from session.record("someone in the cast", state, [f"In the cast: {typed}"])
