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
from skirmish.scenario.model.units import CALLED, ORDERS, STANCES, Aura, Unit, Weapon

__all__ = ['Point', 'Zone', 'MOMENTS', 'Special', 'Trigger', 'LONGEST_SIDE', 'TERRAIN_KINDS', 'Objective', 'Rules', 'Table', 'Terrain', 'corners_of', 'CALLED', 'ORDERS', 'STANCES', 'Aura', 'Unit', 'Weapon', 'COMMANDERS', 'EDGES', 'FORMAT', 'ROUNDS_TO_THE_FINISH', 'Expectation', 'Fielded', 'Force', 'Scenario', 'Training', 'stem_of']
