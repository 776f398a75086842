"""Where each unit starts. For `random` deployment these places prove that the forces fit."""

import math
from functools import lru_cache
from typing import Any

import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from skirmish.errors import SkirmishError
from skirmish.scenario.ground import Shape, ground_of, shape_of
from skirmish.scenario.model import Fielded, Point, Scenario, Terrain

_APART = 0.12  # enemies any closer would start engaged
_IN_CONTACT = 0.04
_FROM_EDGE = 3.0


class NoRoom(SkirmishError):
    def __init__(self, unit: Fielded) -> None:
        super().__init__(
            f'there is no room to deploy {unit.address}, whose tray is {2 * unit.unit.radius:g}" across; '
            "use a larger table, less terrain, or fewer or smaller units"
        )
        self.unit = unit


@lru_cache(maxsize=8)
def starting_places(scenario: Scenario) -> tuple[Point, ...]:
    """A legal place for each of `scenario.fielded()`. Raises NoRoom."""
    try:
        return _Deployment(scenario).deploy(tightly=False)
    except NoRoom:
        return _Deployment(scenario).deploy(tightly=True)


def nudged(scenario: Scenario) -> Scenario:
    """`scenario` with each `at` moved to the nearest place where the unit may stand. Raises NoRoom."""
    deployment = _Deployment(scenario)
    wanted, deployment.placed = deployment.placed, {}
    forces = [list(force.units) for force in scenario.forces]
    for each, at in wanted.items():
        deployment.place_near(each, at, scenario.edge_of(each.side))
        forces[each.side][each.entry] = evolve(forces[each.side][each.entry], at=deployment.placed[each])
    pairs = zip(scenario.forces, forces, strict=True)
    return evolve(scenario, forces=tuple(evolve(force, units=tuple(units)) for force, units in pairs))


class _Deployment:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.ground = ground_of(scenario.table, scenario.terrain)
        self.units = scenario.fielded()
        self.placed = {each: each.unit.at for each in self.units if each.unit.at and each.copy == 0}

    def deploy(self, tightly: bool) -> tuple[Point, ...]:
        for each in self.units:
            if each.unit.at and each not in self.placed:  # later copies gather round the first
                self.place_near(each, each.unit.at, self.scenario.edge_of(each.side))
        waiting = [[each for each in self.units if each.side == side and each not in self.placed] for side in (0, 1)]
        edges = [self.scenario.edge_of(side) for side in (0, 1)]
        fronts = [0.0, 0.0]
        if self.scenario.deployment == "contact":
            edges[1] = _OPPOSITE[edges[0]]
            pairs = list(zip(*waiting, strict=False))
            for place, (first, second) in enumerate(pairs):
                self._pair_off(first, second, edges[0], 0.0 if tightly else (place + 0.5) / len(pairs))
            waiting = [force[len(pairs) :] for force in waiting]
            deepest = [max((2 * pair[side].unit.radius for pair in pairs), default=0.0) for side in (0, 1)]
            fronts = [self._size(edges[0])[1] / 2 - depth - 1 for depth in deepest]
        if tightly:
            waiting = [sorted(force, key=lambda each: -each.unit.radius) for force in waiting]
        # The forces take turns, so that neither has first pick of the ground.
        for place, side in sorted((n, force) for force in (0, 1) for n in range(len(waiting[force]))):
            each, edge = waiting[side][place], edges[side]
            along = self._size(edge)[0] * (place + 0.5) / len(waiting[side])
            inward = fronts[side] - each.unit.radius if fronts[side] else max(_FROM_EDGE, each.unit.radius)
            inward = min(inward, self._size(edge)[1] / 4) if not fronts[side] else inward
            self.place_near(each, self._point(edge, *((0, 0) if tightly else (along, inward))), edge)
        return tuple(self.placed[each] for each in self.units)

    def _size(self, edge: str) -> Point:
        """The table's length along an edge, and its depth away from it."""
        table = self.scenario.table
        return (table.width, table.depth) if edge in ("south", "north") else (table.depth, table.width)

    def _point(self, edge: str, along: float, inward: float) -> Point:
        """A place as a player at that edge sees it, so opposite edges are half a turn apart."""
        width, depth = self.scenario.table.width, self.scenario.table.depth
        x, y = {
            "south": (along, inward),
            "north": (width - along, depth - inward),
            "west": (inward, depth - along),
            "east": (width - inward, along),
        }[edge]
        return round(x, 4), round(y, 4)

    def _keep_off(self, each: Fielded, other: Fielded) -> float:
        return each.unit.radius + other.unit.radius + (0.0 if other.side == each.side else _APART)

    def _fits(self, each: Fielded, at: Point) -> bool:
        clear = all(math.dist(at, there) >= self._keep_off(each, other) for other, there in self.placed.items())
        return clear and self.ground.obstacle(at, each.unit.radius) is None

    def place_near(self, each: Fielded, wanted: Point, edge: str) -> None:
        if self._fits(each, wanted):
            self.placed[each] = wanted
            return
        # A nudge in the force's own frame settles ties alike for both forces.
        origin, aside = self._point(edge, 0, 0), self._point(edge, 0.003, -0.002)
        aim = shapely.Point(wanted[0] + aside[0] - origin[0], wanted[1] + aside[1] - origin[1])
        for reach in (4, 16, 64, 400):
            trays = [
                Shape(shapely.Point(there), self._keep_off(each, other) + 0.001).grown()
                for other, there in self.placed.items()
                if math.dist(there, wanted) < reach + self._keep_off(each, other) + 1
            ]
            room = self.ground.standing_room(each.unit.radius + 0.0001, aim.buffer(reach))
            room = room.difference(shapely.union_all(trays))
            if not room.is_empty:
                x, y = shapely.shortest_line(room, aim).coords[0]
                self.placed[each] = round(x, 4), round(y, 4)
                return
        raise NoRoom(each)

    def _pair_off(self, first: Fielded, second: Fielded, edge: str, share: float) -> None:
        length, depth = self._size(edge)
        step = max(0.25, length / 200, depth / 200)
        shifts = sorted((place * step for place in range(-200, 201)), key=abs)
        for forward in (shift for shift in shifts if abs(shift) < depth / 2):
            for along in (length * share + shift for shift in shifts if 0 < length * share + shift < length):
                near = self._point(edge, along, depth / 2 + forward - first.unit.radius - _IN_CONTACT / 2)
                far = self._point(edge, along, depth / 2 + forward + second.unit.radius + _IN_CONTACT / 2)
                if self._fits(first, near) and self._fits(second, far):
                    self.placed |= {first: near, second: far}
                    return
        raise NoRoom(first)


_OPPOSITE = {"south": "north", "north": "south", "west": "east", "east": "west"}


def home(scenario: Scenario, each: Fielded) -> BaseGeometry | None:
    """Where the unit's centre may be when it deploys in its force's zone; None if there is no zone."""
    zone: Any = scenario.forces[each.side].zone
    if zone is None:
        return None
    outline = shape_of(Terrain(kind="road", **{"polygon" if isinstance(zone[0], tuple) else "rect": zone})).core
    return outline.buffer(-each.unit.radius) or outline


def cut_off(scenario: Scenario, each: Fielded) -> BaseGeometry:
    """The ground that automatic deployment avoids for this unit, as it leads to no enemy."""
    return shapely.Polygon()
