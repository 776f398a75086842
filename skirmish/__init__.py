"""Skirmish: a miniature skirmish simulator. The names below are its whole public API; see docs/python.md.

They are imported on first use, so that commands which need no engine start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skirmish import solo as solo
    from skirmish.battle.actions import Action as Action
    from skirmish.battle.actions import RollNeeded as RollNeeded
    from skirmish.battle.battle import Battle as Battle
    from skirmish.battle.replays.files import Replay as Replay
    from skirmish.battle.replays.files import load_replay as load_replay
    from skirmish.engine.data import events as events
    from skirmish.errors import IllegalAction as IllegalAction
    from skirmish.errors import ScenarioError as ScenarioError
    from skirmish.errors import SkirmishError as SkirmishError
    from skirmish.handouts.printing import sheet as sheet
    from skirmish.lab.checking import check as check
    from skirmish.lab.rosters.armies import armies as armies
    from skirmish.lab.rosters.pricing import price as price
    from skirmish.lab.rosters.tournaments import tournament as tournament
    from skirmish.lab.studies.balancing import balance as balance
    from skirmish.lab.studies.batch import Batch as Batch
    from skirmish.lab.studies.batch import simulate as simulate
    from skirmish.lab.studies.comparing import compare as compare
    from skirmish.lab.studies.expectations import verify as verify
    from skirmish.lab.studies.explaining import explain as explain
    from skirmish.lab.studies.fights import fight_odds as fight_odds
    from skirmish.lab.studies.sweeping import sweep as sweep
    from skirmish.odds.questions import bout_odds as bout_odds
    from skirmish.odds.questions import shot_odds as shot_odds
    from skirmish.odds.tables import odds_table as odds_table
    from skirmish.scenario.files.loading import load as load
    from skirmish.scenario.model import Scenario as Scenario

_HOMES = {
    "Action": "battle.actions",
    "Batch": "lab.studies.batch",
    "Battle": "battle.battle",
    "IllegalAction": "errors",
    "Replay": "battle.replays.files",
    "RollNeeded": "battle.actions",
    "Scenario": "scenario.model",
    "ScenarioError": "errors",
    "SkirmishError": "errors",
    "armies": "lab.rosters.armies",
    "balance": "lab.studies.balancing",
    "bout_odds": "odds.questions",
    "check": "lab.checking",
    "compare": "lab.studies.comparing",
    "events": "engine.data.events",
    "explain": "lab.studies.explaining",
    "fight_odds": "lab.studies.fights",
    "load": "scenario.files.loading",
    "load_replay": "battle.replays.files",
    "odds_table": "odds.tables",
    "price": "lab.rosters.pricing",
    "sheet": "handouts.printing",
    "shot_odds": "odds.questions",
    "simulate": "lab.studies.batch",
    "solo": "solo",
    "sweep": "lab.studies.sweeping",
    "tournament": "lab.rosters.tournaments",
    "verify": "lab.studies.expectations",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'skirmish' has no attribute {name!r}")
        module = import_module(f"skirmish.{_HOMES[name]}")
        return module if name in ("events", "solo") else getattr(module, name)

    def __dir__() -> list[str]:
        return __all__
