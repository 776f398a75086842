"""A scene of the player's own making, and the end of any scene."""

from attrs import evolve

from skirmish.campaign import consequences
from skirmish.campaign.founding import Suggestions
from skirmish.campaign.jobs import days
from skirmish.campaign.model import RESULTS, Campaign, Person, Scene
from skirmish.campaign.prompts import Aside, Choice, Dialogue
from skirmish.campaign.steps.asking import Filling, as_choices, pick
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.start import place_on
from skirmish.campaign.steps.story import what_happened
from skirmish.campaign.wording import place_in_words
from skirmish.errors import SkirmishError
from skirmish.solo import scar
from skirmish.solo.wording import odds_line
from skirmish.words import listing, sentence

ACTIONS = "Action: test, contest, check, duel or battle."


def expect_free(state: Campaign) -> None:
    if state.scene:
        raise SkirmishError(f"scene {state.scenes} is still under way; act in it, or `end` it")
    if state.hero.is_out:
        raise SkirmishError(f"{state.hero.name} is out; `hero` names a successor")


def set_up(session: Session, typed: str) -> Dialogue[None]:
    expect_free(state := session.state)
    threads = [
        Choice(str(n), track.name) for n, track in enumerate(state.tracks, 1) if not (track.goal or track.ending)
    ]
    if not threads:
        raise SkirmishError("no thread is open; `thread` begins one, and so does taking one of the `jobs`")

    def fill(form: Filling) -> tuple[Campaign, list[str], list[str]]:
        track = state.tracks[thread := int(form.choice("thread", threads, threads[0].answer)) - 1]
        objective, place = form.rolled("objective", Suggestions.aim, str), place_on(form, state.setting, state.place)
        names = form.rolled("present", lambda rolls: rolls.among([*state.friends[-6:], "nobody"]), str)
        present = [name.strip() for name in names.split(",") if name.strip().casefold() not in ("", "nobody")]
        seen = form.rolled("seen", lambda rolls: rolls.one("scene-sight"), str)
        conflict = form.rolled("conflict", Suggestions.obstacle, str)
        rank, threat = form.choice("rank", as_choices(scar.RANKS), track.rank), form.confirm("threat", False)
        story = [f"For the thread: {track.name}", sentence(f"at {place_in_words(place, state.setting)}")]
        story += [f"Present: {listing(present, 'and')}."] if present else []
        story += [f"Seen: {sentence(seen)}"] if seen.casefold() != "nothing" else []
        story.append(f"In the way ({rank}): {sentence(conflict)}")
        if threat:
            form.notes.append(f"A failure forces the thread's outcome: {odds_line(scar.outcome_odds(track.score))}.")
        scene = Scene(thread=thread, objective=objective, conflict=conflict, rank=rank, threat=threat)
        return evolve(state, place=place, scene=scene), present, story + form.notes

    made, present, story = yield from session.ask.form("A scene of your own", fill, "Begin", {"objective": typed})
    number = state.scenes + 1
    after = evolve(session.state, place=made.place, scenes=number, scene=made.scene)  # an aside may have changed it
    for name in (name for name in present if not after.person(name)):
        after = consequences.with_person(after, Person(name, f"met in scene {number}"))
    heading = f"Scene {number}: {consequences.scene_of(after).objective}"
    yield from session.record(f"the setup of scene {number}", after, story, heading)
    yield Aside((ACTIONS,))


def resolve(session: Session, typed: str = "") -> Dialogue[None]:
    """End the scene on its latest roll, or on the result typed."""
    scene = consequences.scene_of(session.state)
    result = RESULTS[pick(typed, RESULTS)] if typed else scene.result
    result = result or (
        yield from session.ask.form(
            "No roll has settled it", lambda form: form.choice("result", as_choices(RESULTS), "draw", True)
        )
    )
    if result != scene.result:  # else it was asked about when it was rolled
        yield from what_happened(session, result, scene.thread)
    state = session.state
    state, story = yield from session.rolled(
        lambda dice: days.end_scene(state, state, result, False, session.fates(dice), dice)
    )
    yield from session.record(f"the end of scene {state.scenes}", state, story)
