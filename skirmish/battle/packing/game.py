"""The constant part of a battle."""

import math
from functools import lru_cache

from attrs import evolve

from skirmish.battle.packing.areas import mark_areas, pack_grounds
from skirmish.battle.packing.state import restore
from skirmish.battle.packing.terrain import pack_terrain
from skirmish.battle.position import opening
from skirmish.engine.data.codes import NOBODY, TableEdge
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import State
from skirmish.engine.jit.structs import array_of
from skirmish.scenario import model
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.model import Scenario
from skirmish.scenario.packing.stats import pack_rules, whole_hundredths


@lru_cache(maxsize=4)
def pack_game(scenario: Scenario) -> Game:
    """Nothing writes to it, so threads can share it."""
    game, fielded, first = pack_rules(scenario), scenario.fielded(), scenario.side_of(scenario.first)
    game.width, game.depth, game.first = scenario.table.width, scenario.table.depth, NOBODY if first is None else first
    game.round_limit, game.to_the_finish = scenario.round_limit, scenario.rounds is None
    game.random_deployment, game.chosen_deployment = (
        scenario.deployment == "random",
        any(map(scenario.is_chosen, fielded)),
    )
    game.has_loot = any(objective.kind == "loot" for objective in scenario.objectives)
    game.objectives = array_of(Objective, [_objective(scenario, each) for each in scenario.objectives])
    game.terrain = pack_terrain(scenario.table, scenario.terrain)
    for side, force in enumerate(game.forces):
        force.has_vital = any(each.unit.vital for each in fielded if each.side == side)
        force.edge = TableEdge.named(scenario.edge_of(side))
        force.breaks_at = scenario.forces[side].breaks_at or math.inf
    mark_areas(game, scenario)
    game.grounds = pack_grounds(game, scenario)
    game.opening = _opening(game, scenario)
    for force in game.forces:
        units = [unit for unit in game.opening.units[force.first_unit : force.end_unit] if not unit.stats.summoned]
        force.camp_x, force.camp_y = (math.fsum(getattr(unit, axis) for unit in units) / len(units) for axis in "xy")
    return game


def _objective(scenario: Scenario, objective: model.Objective) -> Objective:
    packed = Objective(**{f"is_{objective.kind}": True}, at_end=objective.scored == "end" or objective.kind == "loot")
    packed.x, packed.y = objective.at
    packed.radius, packed.points = whole_hundredths(objective.radius), round(objective.points * 100)
    packed.number, packed.from_round = scenario.objectives.index(objective), objective.from_round
    packed.radius *= objective.zone is None
    able = {each.address for each in scenario.may_score(objective)}
    for number, each in enumerate(scenario.fielded()):
        if each.address in able:
            packed.open_to[number] = packed.open_to_side[each.side] = True
    return packed


def _opening(game: Game, scenario: Scenario) -> State:
    state, position, units = State(unit_count=len(game.units)), opening(scenario), {}
    for number, (each, (x, y)) in enumerate(zip(scenario.fielded(), starting_places(scenario), strict=True)):
        unit = state.units[number]
        unit.number, unit.side, unit.radius, unit.stats = number, each.side, each.unit.radius, game.units[number]
        units[each.address] = evolve(position.units[each.address], at=(round(x, 4), round(y, 4)))
    restore(game, state, scenario, evolve(position, units=units))
    return state
