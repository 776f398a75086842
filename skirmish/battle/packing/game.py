"""The constant part of a battle."""

import math
from functools import cache, lru_cache

import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from skirmish.battle.packing.state import restore
from skirmish.battle.packing.terrain import pack_areas, pack_terrain
from skirmish.battle.position import opening
from skirmish.engine.data.codes import NOBODY, Order, Support, TableEdge
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import State
from skirmish.engine.data.stats import Area, Bonus, Stats, Weapon
from skirmish.engine.jit.structs import array_of
from skirmish.engine.rules.profiles import steps_per_hundredth
from skirmish.scenario import model
from skirmish.scenario.deployment import cut_off, home, starting_places
from skirmish.scenario.ground import Shape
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
        best_cover=rules.cover == "best",
        hits_by_face=rules.melee_hits == "faces",
        passes=rules.passes,
        support=Support.named(rules.support),
        has_auras=any(each.unit.aura.gives for each in fielded),
        has_loot=any(objective.kind == "loot" for objective in scenario.objectives),
        round_limit=scenario.round_limit,
        to_the_finish=scenario.rounds is None,
        first=NOBODY if first is None else first,
        random_deployment=scenario.deployment == "random",
        chosen_deployment=any(map(scenario.is_chosen, fielded)),
        units=array_of(Stats, [_stats(each.unit, rules) for each in fielded]),
        objectives=array_of(Objective, [_objective(scenario, each) for each in scenario.objectives]),
        terrain=pack_terrain(scenario.table, scenario.terrain),
    )
    for side, force in enumerate(game.forces):
        force.first_unit = sum(each.side < side for each in fielded)
        force.end_unit = sum(each.side <= side for each in fielded)
        force.has_vital = any(each.unit.vital for each in fielded if each.side == side)
        force.edge = TableEdge.named(scenario.edge_of(side))
        force.breaks_at = scenario.forces[side].breaks_at or math.inf
    _mark_areas(game, scenario)
    game.opening = _opening(game, scenario)
    for force in game.forces:
        units = game.opening.units[force.first_unit : force.end_unit]
        force.camp_x, force.camp_y = (math.fsum(getattr(unit, axis) for unit in units) / len(units) for axis in "xy")
    return game


def _whole_hundredths(limit: float) -> float:
    """The longest measured distance that is within a limit."""
    return math.floor(limit * 100 + 1e-6) / 100


def _stats(unit: model.Unit, rules: model.Rules) -> Stats:
    wounds, aura = sum(unit.wounds_each), unit.aura
    stats = Stats(
        move=unit.move,
        melee=unit.melee_dice[0],
        melee_each=unit.melee_dice[1],
        charge=unit.charge,
        defence=unit.defence,
        armour=unit.armour,
        agility=rules.agility_dice(unit.agility),
        miniatures=unit.miniatures,
        wounds=wounds,
        weight=(unit.cost or 0) / wounds if rules.losses == "cost" else 1,
        order=Order.named(unit.order),
        vital=unit.vital,
        flies=unit.flies,
        placed=unit.at is not None,
        has_aura=aura.gives,
        weapon_count=len(unit.arms),
        aura=Bonus(attack=aura.attack, melee=aura.melee, defence=aura.defence, fear=aura.fear),
        aura_radius=_whole_hundredths(aura.radius),
        arrives=unit.arrives,
        arrives_on=unit.arrives_on or 0,
        bounty=round(unit.bounty * 100),
    )
    stats.weapons[: stats.weapon_count] = [_weapon(weapon, rules) for weapon in unit.arms]
    return stats


def _weapon(weapon: model.Weapon, rules: model.Rules) -> Weapon:
    return Weapon(
        attack=weapon.attack,
        attack_each=weapon.attack_each,
        range=_UNLIMITED if weapon.range is None else _whole_hundredths(weapon.range),
        min_range=-_whole_hundredths(-weapon.min_range),
        steps_per_hundredth=0 if "range" in weapon.ignores else steps_per_hundredth(rules.range_step),
        takes_cover="cover" not in weapon.ignores,
        pierce=weapon.pierce,
        damage=weapon.damage,
        indirect=weapon.indirect,
        heavy=weapon.heavy,
        limited=weapon.ammo is not None,
    )


def _mark_areas(game: Game, scenario: Scenario) -> None:
    """For the units that the engine itself may have to place."""
    outlines: list[Shape] = []

    @cache
    def area(ground: BaseGeometry | None) -> Area:
        if ground is None or ground.is_empty:
            return Area()
        first, (west, south, east, north) = len(outlines), ground.bounds
        outlines.extend(Shape(part) for part in shapely.get_parts(ground) if part.area)
        return Area(first=first, end=len(outlines), west=west, south=south, width=east - west, depth=north - south)

    for stats, each in zip(game.units, scenario.fielded(), strict=True):
        if not stats.placed and (game.random_deployment or game.chosen_deployment or each.unit.in_reserve):
            stats.home, stats.cut_off = area(home(scenario, each)), area(cut_off(scenario, each))
    if outlines:
        game.areas = pack_areas(outlines)


def _objective(scenario: Scenario, objective: model.Objective) -> Objective:
    packed = Objective(**{f"is_{objective.kind}": True}, at_end=objective.scored == "end" or objective.kind == "loot")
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
