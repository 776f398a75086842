"""A scenario as frozen classes. Each field is a key of the file, declared once with all that is known of it."""

from skirmish.scenario.model.kinds import Point, Zone
from skirmish.scenario.model.scenario import (
    COMMANDERS,
    EDGES,
    FORMAT,
    ROUNDS_TO_THE_FINISH,
    Expectation,
    Fielded,
    Force,
    Scenario,
    Training,
    stem_of,
)
from skirmish.scenario.model.specials import MOMENTS, Special, Trigger
from skirmish.scenario.model.table import LONGEST_SIDE, TERRAIN_KINDS, Objective, Rules, Table, Terrain, corners_of
from skirmish.scenario.model.units import CALLED, OPTION_STATS, ORDERS, STANCES, Aura, Option, Unit, Weapon

__all__ = [
    "CALLED",
    "COMMANDERS",
    "EDGES",
    "FORMAT",
    "LONGEST_SIDE",
    "MOMENTS",
    "OPTION_STATS",
    "ORDERS",
    "ROUNDS_TO_THE_FINISH",
    "STANCES",
    "TERRAIN_KINDS",
    "Aura",
    "Expectation",
    "Fielded",
    "Force",
    "Objective",
    "Option",
    "Point",
    "Rules",
    "Scenario",
    "Special",
    "Table",
    "Terrain",
    "Training",
    "Trigger",
    "Unit",
    "Weapon",
    "Zone",
    "corners_of",
    "stem_of",
]
