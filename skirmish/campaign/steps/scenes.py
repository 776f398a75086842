"""A scene's Setup, Conflict and Resolution."""

from functools import partial

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.founding import read_place
from skirmish.campaign.model import RESULTS, Person, Scene
from skirmish.campaign.prompts import Aside, Dialogue, Question
from skirmish.campaign.steps.asking import pick
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.story import what_happened
from skirmish.errors import SkirmishError
from skirmish.solo import scar
from skirmish.solo.wording import odds_line
from skirmish.words import same_name

ACTIONS = "Action: test, contest, check, duel or battle."


def set_up(session: Session, typed: str) -> Dialogue[None]:
    ask, state, suggestions = session.ask, session.state, session.suggestions()
    if state.scene:
        raise SkirmishError(f"scene {state.scenes} is still under way; act in it, or `end` it")
    if state.hero.is_out:
        raise SkirmishError(f"{state.hero.name} is out; `hero` names a successor")
    threads = [place for place, track in enumerate(state.tracks) if not (track.goal or track.ending)]
    if not threads:
        raise SkirmishError("no thread is open; `thread` begins one")
    yield Aside(("Setup", *(f"  {place + 1}. {state.tracks[place].name}" for place in threads)))

    def read_thread(typed: str) -> int:
        if (place := pick(typed, [track.name for track in state.tracks])) not in threads:
            raise SkirmishError(
                "a scene belongs to an open thread, and only threads mark a goal; choose one of those listed"
            )
        return place

    choices = tuple((state.tracks[place].name, str(place + 1)) for place in threads)
    thread = yield from ask.value(Question("Thread", str(threads[0] + 1), choices=choices), read_thread)
    objective = typed or (yield from ask.suggested("Objective", suggestions.aim, str))
    place = yield from ask.suggested("Where", suggestions.place, read_place, str(state.place))
    present, seen = [], "nothing"
    if session.asks_all:
        known = tuple((each.name, f"{each.name},") for each in state.cast[-8:])
        names = yield from ask.value(Question("Who is there", "nobody", choices=known, several=True), str)
        present = [name.strip() for name in names.split(",") if name.strip().casefold() not in ("", "nobody")]
        seen = yield from ask.text("What does the hero see", "nothing")
    yield Aside(("Conflict",))
    conflict = yield from ask.suggested("What stands in the way", suggestions.obstacle, str)
    rank = yield from ask.choice("How hard", list(scar.RANKS), state.tracks[thread].rank)
    threat = yield from ask.confirm("Would failing end the thread", False)
    scene = Scene(thread=thread, objective=objective, conflict=conflict, rank=rank, threat=threat)
    story = [f"Thread: {state.tracks[thread].name}", f"Where: {place}"]
    story += [f"Present: {', '.join(present)}"] * bool(present) + [f"Seen: {seen}"] * (seen.casefold() != "nothing")
    story.append(f"Conflict ({rank}): {conflict}")
    if threat:
        story.append(
            f"A failure forces the thread's outcome: {odds_line(scar.outcome_odds(state.tracks[thread].score))}."
        )
    number = state.scenes + 1
    heading = f"Scene {number}: {objective}"
    state = evolve(session.state, place=place, scenes=number, scene=scene)
    for name in (name for name in present if same_name(name) not in (same_name(each.name) for each in state.cast)):
        state = consequences.with_person(state, Person(name, f"met in scene {number}"))
    yield from session.record(f"the setup of scene {number}", state, story, heading)
    yield Aside((ACTIONS,))


def resolve(session: Session, typed: str = "") -> Dialogue[None]:
    """End the scene on its latest roll, or on the result typed."""
    scene = consequences.scene_of(session.state)
    result = RESULTS[pick(typed, RESULTS)] if typed else scene.result
    result = result or (yield from session.ask.choice("No roll has settled it. How does it end", RESULTS, "draw"))
    if result != scene.result:  # else it was asked about when it was rolled
        yield from what_happened(session, result, scene.thread)
    yield Aside(("Resolution",))
    state, story = yield from session.rolled(
        partial(consequences.end_scene, session.state, result, session.unforeseen_clocks)
    )
    yield from session.record(f"the end of scene {state.scenes}", state, story)
