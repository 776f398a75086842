"""A scenario as the engine's one record."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import shapely

from skirmish.engine.data import codes, records
from skirmish.engine.data.records import World
from skirmish.engine.jit.structs import allocate
from skirmish.errors import SkirmishError
from skirmish.odds.expected import expected_wounds
from skirmish.scenario import model
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.ground import Shape, ground_of, shape_of
from skirmish.scenario.model import Fielded, Scenario

_UNLIMITED = 10**9
_WHOLE_GAME = 2.5  # what all the points on offer are worth to a commander, where a force is worth 1
_VITAL = 1.0


def pack(scenario: Scenario) -> list[World]:
    """A world of its own for one thread, as an array of one."""
    worlds = allocate(World)
    world, fielded = worlds[0], scenario.fielded()
    world.width, world.depth = scenario.table.width, scenario.table.depth
    world.cap, world.range_step = scenario.rules.cap, round(scenario.rules.range_step * 100)
    world.best_cover = scenario.rules.cover == "best"
    world.hits_by_face = scenario.rules.melee_hits == "faces"
    world.round_limit, world.to_the_finish = scenario.round_limit, scenario.rounds is None
    first = scenario.side_of(scenario.first)
    world.first = codes.NOBODY if first is None else first
    world.random_deployment = scenario.deployment == "random"
    _pack_terrain(world, scenario)
    _pack_forces(world, scenario, fielded)
    _pack_objectives(world, scenario, fielded)
    _pack_odds(world, scenario, fielded)
    _pack_worth(world, scenario, fielded)
    _pack_sight_map(world, [each.unit.radius for each in fielded])
    return worlds


def _pack_terrain(world: World, scenario: Scenario) -> None:
    ground = ground_of(scenario.table, scenario.terrain)
    pieces = [(n, piece) for n, piece in enumerate(scenario.terrain) if piece.effects[0] or piece.effects[1] != "clear"]
    shapes = [*(shape_of(piece) for _, piece in pieces), *ground.solids, *ground.deep, *ground.difficult]
    corners = sum(shapely.get_num_coordinates(shape.core) for shape in shapes)
    if len(shapes) > records.MOST_SHAPES or corners > records.MOST_EDGES:
        raise SkirmishError("the terrain overlaps in too many places to be laid out; use fewer or simpler pieces")
    world.first_solid = len(pieces)
    world.first_deep = world.first_solid + len(ground.solids)
    world.first_difficult = world.first_deep + len(ground.deep)
    world.shape_count = len(shapes)
    edges = 0
    for place, shape in enumerate(shapes):
        edges = _pack_shape(world, world.shapes[place], shape, edges)
    for place, (number, piece) in enumerate(pieces):
        packed = world.shapes[place]
        packed.piece, packed.cover, packed.sight = number, piece.effects[0], codes.SIGHTS.index(piece.effects[1])


def _pack_shape(world: World, packed: records.Shape, shape: Shape, first_edge: int) -> int:
    west, south, east, north = shape.core.bounds
    packed.x, packed.y, packed.radius = (west + east) / 2, (south + north) / 2, shape.radius
    packed.half_width, packed.half_depth = (east - west) / 2 + shape.radius, (north - south) / 2 + shape.radius
    end = first_edge
    for ring in shapely.get_rings(shapely.orient_polygons(shapely.remove_repeated_points(shape.core))):
        points = shapely.get_coordinates(ring)
        (ax, ay), (bx, by) = points[:-1].T, points[1:].T
        span = np.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
        edges = cast(Any, world.edges)[end : end + len(span)]
        edges["ax"], edges["ay"], edges["bx"], edges["by"] = ax, ay, bx, by
        edges["out_x"], edges["out_y"] = (by - ay) / span, (ax - bx) / span
        edges["before"] = end + np.roll(np.arange(len(span)), 1)
        end += len(span)
    packed.first_edge, packed.end_edge = first_edge, end
    return end


def _pack_forces(world: World, scenario: Scenario, fielded: Sequence[Fielded]) -> None:
    world.unit_count = len(fielded)
    for number, force in enumerate(scenario.forces):
        side = world.state.sides[number]
        side.first_unit = sum(each.side < number for each in fielded)
        side.end_unit = sum(each.side <= number for each in fielded)
        side.starting_points = round(force.points * 100)
        side.commander = model.COMMANDERS.index(force.commander)
        side.has_vital = any(each.unit.vital for each in fielded if each.side == number)
        side.edge = model.EDGES.index(scenario.edge_of(number))
    for number, (each, (x, y)) in enumerate(zip(fielded, starting_places(scenario), strict=True)):
        packed, unit = world.state.units[number], each.unit
        packed.number, packed.side, packed.radius, packed.move = number, each.side, unit.radius, unit.move
        packed.reach = _UNLIMITED if unit.range is None else _whole_hundredths(unit.range)
        packed.attack, packed.attack_each = unit.attack, unit.attack_each
        packed.melee, packed.melee_each = unit.melee_dice
        packed.defence, packed.agility = unit.defence, scenario.rules.agility_dice(unit.agility)
        packed.miniatures, packed.starting_wounds = unit.miniatures, sum(unit.wounds_each)
        packed.full_wounds[: unit.miniatures] = unit.wounds_each
        packed.starting_fear, packed.vital = unit.fear or 0, unit.vital
        packed.order, packed.stance = model.ORDERS.index(unit.order), model.STANCES.index(unit.stance)
        packed.placed, packed.start_x, packed.start_y = unit.at is not None, round(x, 4), round(y, 4)


def _whole_hundredths(limit: float) -> int:
    """The longest measured distance that is within a limit."""
    return math.floor(limit * 100 + 1e-6)


def _pack_objectives(world: World, scenario: Scenario, fielded: Sequence[Fielded]) -> None:
    world.objective_count = len(scenario.objectives)
    for place, objective in enumerate(scenario.objectives):
        packed = world.objectives[place]
        packed.x, packed.y = objective.at
        packed.radius, packed.points = _whole_hundredths(objective.radius), round(objective.points * 100)
        packed.is_exit, packed.at_end = objective.kind == "exit", objective.scored == "end"
        for each in scenario.may_score(objective):
            packed.open_to[fielded.index(each)] = packed.open_to_side[each.side] = True
            world.state.units[fielded.index(each)].may_exit |= packed.is_exit


def _pack_odds(world: World, scenario: Scenario, fielded: Sequence[Fielded]) -> None:
    sizes, rules = records.POOL_SIZES, scenario.rules
    tables = cast(Any, world.expected).reshape(-1, sizes, sizes)
    starts: dict[tuple[int, int, int, bool], int] = {}
    used = 0
    for number, each in enumerate(fielded):
        unit, found = each.unit, []
        wounds = round(sum(unit.wounds_each) / unit.miniatures)
        for by_face in (False, rules.melee_hits == "faces"):
            body = (rules.agility_dice(unit.agility), wounds, unit.miniatures, by_face)
            if body not in starts:
                starts[body], used = used, used + unit.miniatures + 1
                tables[starts[body] : used, : rules.cap + 1, : rules.cap + 1] = expected_wounds(rules.cap, *body)
            found.append(starts[body] * sizes * sizes)
        world.state.units[number].shot_odds, world.state.units[number].bout_odds = found


def _pack_worth(world: World, scenario: Scenario, fielded: Sequence[Fielded]) -> None:
    """The commanders' currency, in which an average force is worth 1."""
    rounds = min(scenario.round_limit, 8)
    on_offer = 0.0
    for objective in scenario.objectives:
        once = 1 if objective.scored == "end" else rounds
        on_offer += objective.points * (len(scenario.may_score(objective)) if objective.kind == "exit" else once)
    world.point_worth = _WHOLE_GAME / on_offer / 100 if on_offer else 0.0
    for place in range(world.objective_count):
        world.objectives[place].worth = world.objectives[place].points * world.point_worth
    strengths = [_strength(each.unit, scenario.rules.cap) for each in fielded]
    for number, (each, strength) in enumerate(zip(fielded, strengths, strict=True)):
        exits = [o for o in cast(Any, world.objectives)[: world.objective_count] if o.is_exit and o.open_to[number]]
        worth = (
            2 * strength / math.fsum(strengths)
            + _VITAL * each.unit.vital
            + max((o.worth for o in exits), default=0) / 2
        )
        packed, wounds = world.state.units[number], sum(each.unit.wounds_each)
        packed.worth = worth / wounds
        packed.focus = packed.worth * (0.8 if each.unit.fear else 0.4) / wounds


def _strength(unit: model.Unit, cap: int) -> float:
    melee, melee_each = unit.melee_dice
    dice = max(
        min(cap, unit.attack + unit.attack_each * unit.miniatures), 0.7 * min(cap, melee + melee_each * unit.miniatures)
    )
    return math.sqrt((1 + dice) * sum(unit.wounds_each))


def _pack_sight_map(world: World, radii: list[float]) -> None:
    """Trays are planned as small or large, on the finest grid that fits the map's memory."""
    grid = world.sight_map
    divide = math.sqrt(min(radii) * max(radii)) if max(radii) > 1.5 * min(radii) else math.inf
    grid.classes = 1 if divide == math.inf else 2
    for number, radius in enumerate(radii):
        world.state.units[number].tray_class = int(radius > divide)
    for large in range(grid.classes):
        alike = [radius for radius in radii if (radius > divide) == large]
        grid.radii[large] = math.fsum(alike) / len(alike)
    grid.per_inch = 1.0
    for per_inch in (4.0, 2.0, 1.0, 2 / 3, 0.5):
        columns, rows = (2 * int(side / 2 * per_inch + 0.501) + 1 for side in (world.width, world.depth))
        if (grid.classes * columns * rows) ** 2 <= records.SIGHT_MAP_SIZE and (per_inch < 1 or columns * rows < 1000):
            grid.per_inch, grid.columns, grid.cells, grid.middle = (
                per_inch,
                columns,
                columns * rows,
                columns * rows // 2,
            )
            break
