"""A scene's Action as a battle: drawn up, perhaps edited, and then played, watched or resolved."""

import contextlib
import itertools
import os
from collections import Counter
from pathlib import Path
from random import Random

from attrs import evolve

from skirmish.battle.battle import Battle
from skirmish.battle.replays.files import Replay, load_replay
from skirmish.campaign import consequences
from skirmish.campaign.activities import MISSIONS
from skirmish.campaign.battles import aftermath
from skirmish.campaign.battles.foes import read_foes
from skirmish.campaign.battles.report import battle_report, title_of
from skirmish.campaign.battles.setting_out import set_out
from skirmish.campaign.fates import says
from skirmish.campaign.founding import activity_of
from skirmish.campaign.jobs import rivals
from skirmish.campaign.journal import DRAWING_UP
from skirmish.campaign.model import Campaign
from skirmish.campaign.prompts import Aside, Choice, Dialogue, LoadEngine, OpenBattle, OpenEditor, Refusal, say
from skirmish.campaign.steps.actions import injuries_on, ready
from skirmish.campaign.steps.asking import Filling, pick
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.story import last_chance, what_happened
from skirmish.campaign.steps.warband import advance
from skirmish.campaign.warband import soldiers
from skirmish.errors import SkirmishError
from skirmish.files import creating
from skirmish.lab.stats.verdicts import with_interval
from skirmish.lab.studies.batch import simulate
from skirmish.lab.studies.expectations import usual_budget
from skirmish.scenario.files.loading import load
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Scenario, stem_of
from skirmish.words import count, listing, percent, same_name

_WAYS = (
    Choice("play", "Play", "You lead the warband on the table."),
    Choice("watch", "Watch", "The computer leads it."),
    Choice("resolve", "Resolve", "Only the result is told."),
    Choice("edit", "Edit", "Change the table first."),
    Choice("later", "Later", "Come back to it, perhaps after changing who goes."),
)
_ANYONE = "whoever the dice say"


def battle(session: Session, typed: str) -> Dialogue[None]:
    scene = yield from ready(session)
    yield LoadEngine()
    if scene.scenario is None:
        yield from _draw_up(session, typed)
    elif typed:
        raise SkirmishError(
            "this scene's battle is already drawn up; `battle` goes on with it, and `undo` takes it back"
        )
    path, judged, notes = _file(session), None, list[str]()
    yield Aside((f"The battle is in {path}, which you may edit first.",))

    def fill(form: Filling) -> str:
        form.notes += [*notes, *last_chance(session)]
        return form.choice("fight", _WAYS, "resolve" if session.scripted else "play", ends=True)

    while True:
        with contextlib.suppress(SkirmishError):  # a fault in the file is explained when it is to be fought
            if (scenario := load(path)) != judged:
                notes[:] = *_strangers(session.state, scenario), _odds(judged := scenario)
        way = yield from session.ask.form("Fight it", fill, reached_by="battle")
        if way == "later":
            return
        try:
            if way == "edit":
                yield OpenEditor(path)
            elif (scenario := load(path)) != judged and not session.scripted:
                yield say("The file has changed, so here are its odds again.")
            elif replay := (yield from _fight(session, scenario, path, way)):
                break
        except SkirmishError as error:
            yield Refusal(error)
    yield from _settle(session, replay)


def _settle(session: Session, replay: Replay) -> Dialogue[None]:
    before, result, report = session.state, aftermath.result_of(replay), battle_report(replay)
    injury = session.suggestions().one("injury") if aftermath.hero_fell(before, replay) else None
    if session.real_dice:  # the player should know what the dice are for
        yield say(*report)
    state, story = yield from session.rolled(
        lambda dice: aftermath.whole(before, replay, injury, session.fates(dice), dice)
    )
    said = len(report) if session.real_dice else 0
    yield from session.record(f"the battle of scene {state.scenes}", state, report + story, replay=replay, said=said)
    scene = consequences.scene_of(before)
    if not scene.job:  # a job tells its own ending
        yield from what_happened(session, result, scene.thread, hurt=bool(injury))
    if any(troop.offers for troop in state.warband):
        yield from advance(session, "")


def _orders(session: Session, typed: str) -> Dialogue[tuple[str, str, int]]:
    """The activity, who fights, and the injuries that bear on it. A job has settled them."""
    state, scene = session.state, consequences.scene_of(session.state)
    if scene.job and not typed:
        return scene.job.activity, scene.job.band, len(state.hero.injuries)

    def read(typed: str) -> str:
        return typed if typed in session.tables.odds("activity") else list(MISSIONS)[pick(typed, list(MISSIONS))]

    def fill(form: Filling) -> tuple[str, str, int]:
        choices = [Choice(name, name.capitalize(), about) for name, about in MISSIONS.items()]
        activity = form.rolled(
            "activity", lambda rolls: rolls.one("activity"), read, first=activity_of(scene.objective), choices=choices
        )
        usual = scene.job.band if scene.job else scene.conflict if read_foes(scene.conflict) else _ANYONE
        band = form.text("foes", usual, 'As in "Captain Vane and six pirates", or "spiders: Poison".')
        return activity, "" if band == _ANYONE else band, injuries_on(form, state)

    return (yield from session.ask.form("A battle", fill, "Draw it up", {"activity": typed}))


def _leader(session: Session, band: str) -> tuple[str, list[str]]:
    """A name for the enemy's leader, if the scene gives none, and any news of that."""
    state, fates, job = session.state, session.fates(), consequences.scene_of(session.state).job
    if job:
        return job.leader, []
    loose = [] if any(foe.number for foe in read_foes(band)) else rivals.at_large(state)
    if loose and says(fates.roll("rival"), "return|back"):
        return loose[-1].name, [f"{loose[-1].name} is back, and leads them."]
    return fates.fresh_name([each.name for each in state.cast], "enemy-name"), []


def _draw_up(session: Session, typed: str) -> Dialogue[None]:
    activity, band, hurts = yield from _orders(session, typed)
    (leader, news), state = _leader(session, band), session.state
    state = evolve(state, warband=soldiers.with_names(state.warband, session.fates()))
    scenario, stem = set_out(state, activity, band, leader, hurts), session.save.battle_file().stem
    names = itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))
    name = next(
        each
        for each in names
        if not any(os.path.lexists(session.save.path.with_name(each + end)) for end in (".toml", ".json"))
    )
    enemy = Counter[str]()
    for unit in scenario.forces[1].units:
        enemy[stem_of(title_of(unit))] += unit.miniatures
    foes = listing((f"{number} {kind}" if number > 1 else kind for kind, number in enemy.items()), "and")
    going = sum(len(troop.going) for troop in state.warband)
    mission = next(text for text in MISSIONS.values() if scenario.description.endswith(text))
    story = [f"{mission} The warband is {going} strong. The enemy: {foes}.", *news]
    if hurts:
        story.append(f"Injuries cost {state.hero.name} {count(hurts, 'die', 'dice')} from each pool.")
    scene = evolve(consequences.scene_of(state), file=f"{name}.toml", scenario=as_toml(scenario))
    yield from session.record(f"{DRAWING_UP} of scene {state.scenes}", evolve(state, scene=scene), story)


def _file(session: Session) -> Path:
    scene = consequences.scene_of(session.state)
    path = session.save.battle_file()
    if not os.path.lexists(path):
        with creating(path) as draft:
            draft.write_text(f"{scene.scenario}\n", encoding="utf-8")
    return path


def _strangers(campaign: Campaign, scenario: Scenario) -> list[str]:
    """Casualties are carried back by name, so an edit that renames a unit loses track of it."""
    side = consequences.warband_side(scenario)
    fielded = {same_name(each.unit.name) for each in scenario.mustered() if each.side == side}
    missing = (
        troop.unit.name for troop in campaign.warband if troop.going and same_name(troop.unit.name) not in fielded
    )
    return [f"No unit in the file is named {name}, so it sits this battle out and takes no losses." for name in missing]


def _odds(scenario: Scenario) -> str:
    batch = simulate(scenario, max(10, usual_budget(scenario) // 25), seed=1, drill=False)
    own = scenario.forces[consequences.warband_side(scenario)].name
    draws = percent(batch.draws / batch.battles)
    wins = with_interval(batch.win_share(own))
    return f"Odds, with the stock veteran in your place and no drill: a win {wins}, and a draw {draws}."


def _saved_game(path: Path, fresh: Replay) -> tuple[Path, Replay]:
    """Where the game of this very battle is kept, and how it stands. It outlives the battle, so that undo finds it.

    A game from before the scenario was edited keeps its own file.
    """
    for copy in itertools.count(1):
        file = path.with_name(f"{path.stem}.json" if copy == 1 else f"{path.stem}-game-{copy}.json")
        if not os.path.lexists(file):
            break
        with contextlib.suppress(SkirmishError):
            saved = load_replay(file)
            if (saved.scenario, saved.seed) == (fresh.scenario, fresh.seed):
                return file, saved
    return file, fresh


def _fight(session: Session, scenario: Scenario, path: Path, way: str) -> Dialogue[Replay | None]:
    """None if the player closed the window on a game that is not over."""
    state = session.state
    fresh = Replay(scenario, Random(f"{state.seed}:scene {state.scenes}").randrange(10**9), 0, ())
    file, replay = _saved_game(path, fresh)
    if not replay.events and file.stem != path.stem:
        yield say(f"This battle starts afresh. {path.stem}.json is not a game of it as it now stands, and is kept.")
    if way != "resolve":
        own = scenario.forces[consequences.warband_side(scenario)].name
        replay = yield OpenBattle(evolve(replay, players=(own,) if way == "play" else ()), file)
        if replay.players and not replay.position.result:
            yield say("The battle is not over. It is saved, and carries on from there however you fight it.")
            return None
    fought = Battle(scenario, replay.seed)
    if replay.events:
        fought.resume(replay.events)
    fought.finish()
    return evolve(replay, events=fought.events)
