"""A scene's Action as a battle: drawn up, perhaps edited, and then played, watched or resolved."""

import contextlib
import itertools
import os
from pathlib import Path
from random import Random

from attrs import evolve

from skirmish.battle.battle import Battle
from skirmish.battle.replays.files import Replay, load_replay
from skirmish.campaign import consequences, soldiers
from skirmish.campaign.battles import aftermath, missions
from skirmish.campaign.battles.dressing import dressed
from skirmish.campaign.battles.foes import Foes, read_foes
from skirmish.campaign.battles.report import battle_report, title_of
from skirmish.campaign.founding import activity_of
from skirmish.campaign.journal import DRAWING_UP
from skirmish.campaign.model import Campaign
from skirmish.campaign.prompts import Aside, Dialogue, LoadEngine, OpenBattle, OpenEditor, Refusal, say
from skirmish.campaign.steps.actions import injuries_that_bear, ready
from skirmish.campaign.steps.asking import pick
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.story import last_chance, name_injury, what_happened
from skirmish.errors import SkirmishError
from skirmish.files import creating
from skirmish.lab.stats.verdicts import with_interval
from skirmish.lab.studies.batch import simulate
from skirmish.lab.studies.expectations import usual_budget
from skirmish.scenario.files.loading import changed, load
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Scenario
from skirmish.solo.dice import Dice
from skirmish.words import count, percent, same_name

_WAYS = ("resolve", "watch", "play", "edit", "later")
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
    path, judged = _file(session), None
    yield Aside((f"The battle is in {path}, which you may edit first.",))
    yield from last_chance(session)
    while True:
        with contextlib.suppress(SkirmishError):  # a fault in the file is explained when it is to be fought
            if (scenario := load(path)) != judged:
                yield say(*_strangers(session.state, scenario), _odds(judged := scenario))
        usual = "resolve" if session.scripted else "play"  # one Enter too many must not skip the battle
        way = yield from session.ask.choice("Fight it", _WAYS, usual, reached_by="battle")
        if way == "later":
            return
        try:
            if way == "edit":
                yield OpenEditor(path)
            elif (scenario := load(path)) != judged and not session.scripted:
                yield say("The file has changed, so here are its odds again.")
            elif replay := (yield from _fight(session, scenario, path, way)):
                result = yield from _settle(session, replay)
                yield from what_happened(session, result, scene.thread)
                return
        except SkirmishError as error:
            yield Refusal(error)


def _settle(session: Session, replay: Replay) -> Dialogue[str]:
    """Returns the scene's result."""
    result, report = aftermath.result_of(replay), battle_report(replay)
    yield say(*report)
    injury = (yield from name_injury(session, "fell")) if aftermath.hero_fell(session.state, replay) else None

    def follow(dice: Dice) -> consequences.Consequence:
        state, story = aftermath.after_battle(session.state, replay, session.fates(dice))
        state, hurt = consequences.injure(state, injury) if injury else (state, [])
        state, ending = consequences.end_scene(state, result, session.unforeseen_clocks, dice)
        return state, report + story + hurt + ending

    yield Aside(("Resolution",))
    state, story = yield from session.rolled(follow)
    yield from session.record(f"the battle of scene {state.scenes}", state, story, replay=replay, said=len(report))
    return result


def _foes(session: Session) -> Dialogue[tuple[list[Foes], str, list[str]]]:
    """Who the enemy is, a name for its leader if the scene gives none, and any news of that."""
    state, fates = session.state, session.fates()
    text = consequences.scene_of(state).conflict
    if session.asks_all:
        text = yield from session.ask.text('Who fights, as in "six pirates"', text if read_foes(text) else _ANYONE)
    foes = [] if text == _ANYONE else read_foes(text)
    rivals = [each.name for each in state.cast if each.rival and not any(foe.number for foe in foes)]
    if rivals and soldiers.says(fates.roll("rival"), "return|back"):
        return foes, rivals[-1], [f"{rivals[-1]} is back, and leads them."]
    return foes, fates.fresh_name([each.name for each in state.cast], "enemy-name"), []


def _draw_up(session: Session, typed: str) -> Dialogue[None]:
    activities = list(missions.MISSIONS)

    def read(typed: str) -> str:
        own = typed in session.tables.odds("activity")  # the player's own table may have others
        return typed if own else activities[pick(typed, activities)]

    suggestions = session.suggestions()
    if typed:
        activity = read(typed)
    else:
        question = f"Activity ({', '.join(activities)})"
        fitting = activity_of(consequences.scene_of(session.state).objective) if session.asks_all else None
        activity = yield from session.ask.suggested(
            question, lambda: suggestions.one("activity"), read, fitting, others=activities
        )
    foes, leader, news = yield from _foes(session)
    hurts = (yield from injuries_that_bear(session)) if session.asks_all else len(session.state.hero.injuries)
    state, scene = session.state, consequences.scene_of(session.state)
    state = evolve(state, warband=soldiers.with_names(state.warband, session.fates()))
    seed, units = Random(session.seed("battle")).randrange(10**9), [troop.unit for troop in state.warband]
    whole = missions.draw_up(units, state.place, activity, scene.rank, seed, scene.objective, foes, leader)
    scenario = dressed(_as_it_stands(whole, state, hurts), state.setting, state.place, units[0].name, bool(foes))
    stem = session.save.battle_file().stem
    names = itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))
    name = next(
        each
        for each in names
        if not any(os.path.lexists(session.save.path.with_name(each + end)) for end in (".toml", ".json"))
    )
    enemy = ", ".join(
        f"{title_of(unit)} ({unit.miniatures})" if unit.miniatures > 1 else title_of(unit)
        for unit in scenario.forces[1].units
    )
    story = [f"Battle: {scenario.description.removeprefix(f'{state.place}. ')}", f"The enemy: {enemy}.", *news]
    if hurts:
        story.append(f"Injuries cost {state.hero.name} {count(hurts, 'die', 'dice')} from each pool.")
    scene = evolve(scene, file=f"{name}.toml", scenario=as_toml(scenario))
    yield from session.record(f"{DRAWING_UP} of scene {state.scenes}", evolve(state, scene=scene), story)


def _as_it_stands(scenario: Scenario, campaign: Campaign, injuries: int) -> Scenario:
    """The enemy was sized against the plain, whole warband, so that casualties, injuries and advances all tell."""
    present = {
        troop.unit.name: soldiers.fielded(troop, 0 if n else injuries) for n, troop in enumerate(campaign.warband)
    }
    units = tuple(present.get(unit.name, unit) for unit in scenario.forces[0].units)
    return changed(evolve(scenario, forces=(evolve(scenario.forces[0], units=units), scenario.forces[1])), {})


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
        troop.unit.name for troop in campaign.warband if troop.standing and same_name(troop.unit.name) not in fielded
    )
    return [f"No unit in the file is named {name}, so it sits this battle out and takes no losses." for name in missing]


def _odds(scenario: Scenario) -> str:
    batch = simulate(scenario, max(10, usual_budget(scenario) // 25), seed=1, drill=False)
    own = scenario.forces[consequences.warband_side(scenario)].name
    draws = percent(batch.draws / batch.battles)
    return f"Odds, with a commander in your place: a win {with_interval(batch.win_share(own))}, and a draw {draws}."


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
