"""A scene's Action as a battle: drawn up, perhaps edited, and then played, watched or resolved."""

import contextlib
import itertools
import os
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from attrs import evolve

from skirmish.battle.battle import Battle
from skirmish.battle.replays import Replay, load_replay
from skirmish.battle.running import warm_up
from skirmish.campaign import consequences, missions
from skirmish.campaign.actions import ready
from skirmish.campaign.console import pick
from skirmish.campaign.model import Campaign
from skirmish.campaign.session import Session
from skirmish.errors import SkirmishError
from skirmish.files import creating
from skirmish.lab.stats.verdicts import with_interval
from skirmish.lab.studies.batch import simulate
from skirmish.lab.studies.expectations import usual_budget
from skirmish.scenario.files.loading import changed, load
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Scenario
from skirmish.words import COMPILING, percent, same_name

if TYPE_CHECKING:
    from skirmish.tabletop.window import Window

_WAYS = ("resolve", "watch", "play", "edit", "later")


def battle(session: Session, typed: str) -> None:
    scene, console = ready(session), session.console
    warm_up(lambda: console.say(COMPILING))
    if scene.scenario is None:
        _draw_up(session, typed)
    elif typed:
        raise SkirmishError(
            "this scene's battle is already drawn up; `battle` goes on with it, and `undo` takes it back"
        )
    path, judged = _file(session), None
    console.say(f"The battle is in {path}, which you may edit first.")
    while True:
        with contextlib.suppress(SkirmishError):  # a fault in the file is explained when it is to be fought
            if (scenario := load(path)) != judged:
                console.say(*_strangers(session.state, scenario), _odds(judged := scenario))
        if (way := console.choice("Fight it", _WAYS, "resolve")) == "later":
            return
        try:
            if way == "edit":
                _edit(session, path)
            elif (scenario := load(path)) != judged and console.live:
                console.say("The file has changed, so here are its odds again.")
            elif replay := _fight(session, scenario, path, way):
                console.say("Resolution")
                state, story = consequences.after_battle(session.state, replay, session.dice())
                session.record(f"the battle of scene {state.scenes}", state, story, replay=replay)
                if _unfinished(path, replay):  # the campaign holds it now
                    path.with_suffix(".json").unlink()
                return
        except SkirmishError as error:
            console.complain(error)


def _draw_up(session: Session, typed: str) -> None:
    activities = list(missions.MISSIONS)

    def read(typed: str) -> str:
        own = typed in session.tables.odds("activity")  # the player's own table may have others
        return typed if own else activities[pick(typed, activities)]

    suggestions = session.suggestions()
    activity = (
        read(typed)
        if typed
        else session.console.suggested(f"Activity ({', '.join(activities)})", lambda: suggestions.one("activity"), read)
    )
    state, scene = session.state, consequences.scene_of(session.state)
    seed = Random(session.seed("battle")).randrange(10**9)
    whole = missions.draw_up(
        [troop.unit for troop in state.warband], state.place, activity, scene.rank, seed, scene.objective
    )
    scenario = _thinned(whole, state)
    stem = session.save.battle_file().stem
    names = (stem + f"-{copy}" * (copy > 1) for copy in itertools.count(1))
    name = next(
        each
        for each in names
        if not any(os.path.lexists(session.save.path.with_name(each + end)) for end in (".toml", ".json"))
    )
    enemy = ", ".join(f"{unit.name} ({unit.miniatures})" for unit in scenario.forces[1].units)
    story = [f"Battle: {scenario.description.removeprefix(f'{state.place}. ')}", f"The enemy: {enemy}."]
    scene = evolve(scene, file=f"{name}.toml", scenario=as_toml(scenario))
    session.record(f"drawing up the battle of scene {state.scenes}", evolve(state, scene=scene), story)


def _thinned(scenario: Scenario, campaign: Campaign) -> Scenario:
    """The enemy was sized against the whole warband, but the casualties stay at home."""
    present = {troop.unit.name: troop.fielded() for troop in campaign.warband}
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
    fielded = {same_name(each.unit.name) for each in scenario.fielded() if each.side == side}
    missing = (
        troop.unit.name for troop in campaign.warband if troop.standing and same_name(troop.unit.name) not in fielded
    )
    return [f"No unit in the file is named {name}, so it sits this battle out and takes no losses." for name in missing]


def _odds(scenario: Scenario) -> str:
    batch = simulate(scenario, max(10, usual_budget(scenario) // 25), seed=1)
    own = scenario.forces[consequences.warband_side(scenario)].name
    draws = percent(batch.draws / batch.battles)
    return f"Odds, with a commander in your place: a win {with_interval(batch.win_share(own))}, and a draw {draws}."


def _unfinished(path: Path, fresh: Replay) -> Replay | None:
    """The game of this very battle that the window saved, if there is one."""
    with contextlib.suppress(SkirmishError):
        saved = load_replay(path.with_suffix(".json"))
        if (saved.scenario, saved.seed) == (fresh.scenario, fresh.seed):
            return saved
    return None


def _fight(session: Session, scenario: Scenario, path: Path, way: str) -> Replay | None:
    """None if the player closed the window on a game that is not over."""
    state = session.state
    replay = Replay(scenario, Random(f"{state.seed}:scene {state.scenes}").randrange(10**9), 0, ())
    replay = _unfinished(path, replay) or replay
    if way != "resolve":
        own = scenario.forces[consequences.warband_side(scenario)].name
        replay = on_the_table(evolve(replay, players=(own,) * (way == "play")), path.with_suffix(".json"))
        if replay.players and not replay.position.result:
            session.console.say("The battle is not over. It is saved, and carries on from there however you fight it.")
            return None
    fought = Battle(scenario, replay.seed)
    if replay.events:
        fought.resume(replay.events)
    fought.finish()
    return evolve(replay, events=fought.events)


def on_the_table(replay: Replay, autosave: Path | None = None) -> Replay:
    from skirmish.tabletop.screens.battle.game import Game
    from skirmish.tabletop.screens.battle.screen import BattleScreen

    window, game = _window(), Game(replay, autosave if replay.players else None)
    window.screen = BattleScreen(window, game, back=("Campaign", lambda: setattr(window, "open", False)))
    window.run()
    if autosave and game.players and game.events:
        game.replay.save(autosave)
    return game.replay


def _edit(session: Session, path: Path) -> None:
    from skirmish.tabletop.screens.editor.draft import open_draft
    from skirmish.tabletop.screens.editor.screen import run_editor

    draft, window = open_draft(str(path)), _window()
    run_editor(window, draft, session.console.warn)


def _window() -> "Window":
    from skirmish.tabletop.window import Window, has_display

    if not has_display():
        raise SkirmishError("there is no display; change the file in a text editor if you like, and `resolve` it")
    return Window()
