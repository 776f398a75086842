"""Zones and places: outlines that neither bar nor hide anything."""

import math

from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import Unit
from skirmish.engine.data.stats import Area
from skirmish.engine.data.terrain import EDGES_ABREAST
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import clamp
from skirmish.engine.space.geometry import squared_length
from skirmish.engine.space.shapes import is_near
from skirmish.engine.space.trays import reaches


@routine
def is_in(game: Game, area: Area, x: float, y: float, depth: float) -> bool:
    inside = False
    for place in range(area.first, area.end):
        inside |= is_near(game.areas, game.areas.shapes[place], x, y, -depth)
    return inside


@routine
def nearest_in(game: Game, area: Area, x: float, y: float) -> tuple[float, float]:
    best_x, best_y, least = x, y, 1e18
    for place in range(area.first, area.first if is_in(game, area, x, y, -1e-6) else area.end):
        shape = game.areas.shapes[place]
        if shape.radius > 0:
            share = shape.radius / math.sqrt(squared_length(x - shape.x, y - shape.y))
            near_x, near_y = shape.x + (x - shape.x) * share, shape.y + (y - shape.y) * share
            if squared_length(near_x - x, near_y - y) < least:
                best_x, best_y, least = near_x, near_y, squared_length(near_x - x, near_y - y)
        for side in range(shape.first_edges * EDGES_ABREAST, shape.end_edges * EDGES_ABREAST):
            edges, lane = game.areas.edges[side // EDGES_ABREAST], side % EDGES_ABREAST
            ax, ay = edges.ax[lane], edges.ay[lane]
            dx, dy = edges.bx[lane] - ax, edges.by[lane] - ay
            share = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-30))
            near_x, near_y = ax + dx * share, ay + dy * share
            if squared_length(near_x - x, near_y - y) < least:
                best_x, best_y, least = near_x, near_y, squared_length(near_x - x, near_y - y)
    return best_x, best_y


@kernel
def has_zone(objective: Objective) -> bool:
    return objective.zone.end > objective.zone.first


@kernel
def reaches_objective(game: Game, unit: Unit, x: float, y: float, objective: Objective) -> bool:
    if has_zone(objective):
        return is_in(game, objective.zone, x, y, 1e-9 - 0.005 - unit.radius)
    return reaches(unit, x, y, objective.x, objective.y, objective.radius)
