"""The constant part of a battle."""

import math
from functools import lru_cache

from attrs import evolve

from skirmish.battle.packing.state import restore
from skirmish.battle.packing.terrain import pack_terrain
from skirmish.battle.position import opening
from skirmish.engine.data.codes import NOBODY, Order, TableEdge
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import State
from skirmish.engine.data.stats import Stats
from skirmish.engine.jit.structs import array_of
from skirmish.engine.rules.profiles import steps_per_hundredth
from skirmish.scenario import model
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.model import Scenario

_UNLIMITED = 1e7


@lru_cache(maxsize=4)
def pack_game(scenario: Scenario) -> Game:
    """Nothing writes to it, so threads can share it."""
    fielded, rules, first = scenario.fielded(), scenario.rules, scenario.side_of(scenario.first)
    game = Game(
        width=scenario.table.width,
        depth=scenario.table.depth,
        cap=rules.cap,
        steps_per_hundredth=steps_per_hundredth(rules.range_step),
        best_cover=rules.cover == "best",
        hits_by_face=rules.melee_hits == "faces",
        round_limit=scenario.round_limit,
        to_the_finish=scenario.rounds is None,
        first=NOBODY if first is None else first,
        random_deployment=scenario.deployment == "random",
        units=array_of(Stats, [_stats(each.unit, rules) for each in fielded]),
        objectives=array_of(Objective, [_objective(scenario, each) for each in scenario.objectives]),
        terrain=pack_terrain(scenario.table, scenario.terrain),
    )
    for side, force in enumerate(game.forces):
        force.first_unit = sum(each.side < side for each in fielded)
        force.end_unit = sum(each.side <= side for each in fielded)
        force.has_vital = any(each.unit.vital for each in fielded if each.side == side)
        force.edge = TableEdge.named(scenario.edge_of(side))
    game.opening = _opening(game, scenario)
    return game


def _whole_hundredths(limit: float) -> float:
    """The longest measured distance that is within a limit."""
    return math.floor(limit * 100 + 1e-6) / 100


def _stats(unit: model.Unit, rules: model.Rules) -> Stats:
    return Stats(
        move=unit.move,
        range=_UNLIMITED if unit.range is None else _whole_hundredths(unit.range),
        attack=unit.attack,
        attack_each=unit.attack_each,
        melee=unit.melee_dice[0],
        melee_each=unit.melee_dice[1],
        defence=unit.defence,
        agility=rules.agility_dice(unit.agility),
        miniatures=unit.miniatures,
        wounds=sum(unit.wounds_each),
        order=Order.named(unit.order),
        vital=unit.vital,
        placed=unit.at is not None,
    )


def _objective(scenario: Scenario, objective: model.Objective) -> Objective:
    packed = Objective(is_exit=objective.kind == "exit", at_end=objective.scored == "end")
    packed.x, packed.y = objective.at
    packed.radius, packed.points = _whole_hundredths(objective.radius), round(objective.points * 100)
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
