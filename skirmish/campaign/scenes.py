"""A scene's Setup, Conflict and Resolution."""

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.console import pick
from skirmish.campaign.founding import read_place
from skirmish.campaign.model import RESULTS, Scene
from skirmish.campaign.session import Session
from skirmish.errors import SkirmishError
from skirmish.solo import scar
from skirmish.solo.wording import odds_line

ACTIONS = "Action: test, contest, check, duel or battle."


def set_up(session: Session, typed: str) -> None:
    console, state, suggestions = session.console, session.state, session.suggestions()
    if state.scene:
        raise SkirmishError(f"scene {state.scenes} is still under way; act in it, or `end` it")
    if state.hero.is_out:
        raise SkirmishError(f"{state.hero.name} is out; `hero` names a successor")
    threads = [place for place, track in enumerate(state.tracks) if not (track.goal or track.ending)]
    if not threads:
        raise SkirmishError("no thread is open; `thread` begins one")
    console.say("Setup", *(f"  {place + 1}. {state.tracks[place].name}" for place in threads))

    def read_thread(typed: str) -> int:
        if (place := pick(typed, [track.name for track in state.tracks])) not in threads:
            raise SkirmishError(
                "a scene belongs to an open thread, and only threads mark a goal; choose one of those listed"
            )
        return place

    thread = console.ask("Thread", read_thread, str(threads[0] + 1))
    objective = typed or console.suggested("Objective", suggestions.aim, str)
    place = console.suggested("Where", suggestions.place, read_place, str(state.place))
    console.say("Conflict")
    conflict = console.suggested("What stands in the way", lambda: suggestions.one("event"), str)
    rank = console.choice("How hard", list(scar.RANKS), state.tracks[thread].rank)
    threat = console.confirm("Would failing end the thread", False)
    scene = Scene(thread=thread, objective=objective, conflict=conflict, rank=rank, threat=threat)
    story = [f"Thread: {state.tracks[thread].name}", f"Where: {place}", f"Conflict ({rank}): {conflict}"]
    if threat:
        story.append(
            f"A failure forces the thread's outcome: {odds_line(scar.outcome_odds(state.tracks[thread].score))}."
        )
    number = state.scenes + 1
    console.say("", heading := f"Scene {number}: {objective}")
    session.record(
        f"the setup of scene {number}", evolve(session.state, place=place, scenes=number, scene=scene), story, heading
    )
    console.say(ACTIONS)


def resolve(session: Session, typed: str = "") -> None:
    """End the scene on its latest roll, or on the result typed."""
    scene = consequences.scene_of(session.state)
    result = RESULTS[pick(typed, RESULTS)] if typed else scene.result
    result = result or session.console.choice("No roll has settled it. How does it end", RESULTS, "draw")
    session.console.say("Resolution")
    state, story = consequences.end_scene(session.state, result, session.dice())
    session.record(f"the end of scene {state.scenes}", state, story)
