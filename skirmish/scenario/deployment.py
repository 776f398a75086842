"""Where each unit starts. For `chosen` and `random` deployment these places prove that the forces fit."""

import math
from functools import lru_cache

import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from skirmish.errors import SkirmishError
from skirmish.scenario.geometry_lock import one_at_a_time
from skirmish.scenario.ground import Shape, ground_of
from skirmish.scenario.model import Fielded, Point, Scenario, Unit
from skirmish.scenario.zones import inside, line_depth, pockets_of, seen_from, size_from, zone_of

_APART = 0.12  # enemies any closer would start engaged
_IN_CONTACT = 0.04


class NoRoom(SkirmishError):
    def __init__(self, unit: Fielded, zoned: bool = False) -> None:
        super().__init__(
            f'there is no room to deploy {unit.address}, whose tray is {2 * unit.unit.radius:g}" across; '
            f"use a larger {'`zone`' if zoned else 'table'}, less terrain, or fewer or smaller units"
        )
        self.unit = unit


@lru_cache(maxsize=256)  # a study checks that a round of armies fit, and only then sets them out
@one_at_a_time
def starting_places(scenario: Scenario) -> tuple[Point, ...]:
    """A legal place for each of `scenario.fielded()`; for a reserve, the one that it wants. Raises NoRoom."""
    try:
        return _Deployment(scenario).deploy(tightly=False)
    except NoRoom:
        return _Deployment(scenario).deploy(tightly=True)


def wave(unit: Unit) -> int:
    """The round in which it may first arrive, or 0 if it starts on the table. Only a wave's own units need room."""
    return (unit.arrives if isinstance(unit.arrives, int) else -1) if unit.in_reserve else 0


@one_at_a_time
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
        self.units, self.pockets = scenario.mustered(), pockets_of(scenario)
        self.placed = {each: each.unit.at for each in self.units if each.unit.at and each.copy == 0}

    def deploy(self, tightly: bool) -> tuple[Point, ...]:
        for each in self.units:
            if each.unit.at and each not in self.placed:  # later copies gather round the first
                self.place_near(each, each.unit.at, self.scenario.edge_of(each.side))
        waiting = [each for each in self.units if each not in self.placed]
        if self.scenario.deployment == "chosen":  # so that the order of a list cannot matter
            waiting.sort(key=lambda each: repr(evolve(each.unit, name="")))
        for number in sorted({wave(each.unit) for each in waiting}, key=abs):
            forces = [[each for each in waiting if (each.side, wave(each.unit)) == (side, number)] for side in (0, 1)]
            self._line_up(forces, self.scenario.deployment == "contact" and not number, tightly)
        return tuple(
            self._middle(each.side) if each.summoned else self.placed[each] for each in self.scenario.fielded()
        )

    def _middle(self, side: int) -> Point:
        """The place nearest to the middle of the force."""
        places = sorted(at for each, at in self.placed.items() if each.side == side)
        middle = [math.fsum(axis) / len(places) for axis in zip(*places, strict=True)]
        return min(places, key=lambda at: math.dist(at, middle))

    def _line_up(self, waiting: list[list[Fielded]], in_contact: bool, tightly: bool) -> None:
        edges = [self.scenario.edge_of(side) for side in (0, 1)]
        fronts = [0.0, 0.0]
        if self.scenario.deployment == "contact":
            edges[1] = _OPPOSITE[edges[0]]
        if in_contact:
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
            zone = home(self.scenario, each) if self.scenario.forces[side].zone and not in_contact else None
            in_the_middle = self.scenario.deployment == "chosen" and each.unit.in_reserve
            share = 0.5 if in_the_middle else (place + 0.5) / len(waiting[side])
            if zone is not None:
                wanted = _across(zone, edge, 0.0 if tightly else share)
            else:
                along = self._size(edge)[0] * share
                radius = each.unit.radius
                inward = fronts[side] - radius if fronts[side] else line_depth(self.scenario.table, edge, radius)
                wanted = self._point(edge, *((0, 0) if tightly else (along, inward)))
            self.place_near(each, wanted, edge, zone)

    def _size(self, edge: str) -> Point:
        return size_from(self.scenario.table, edge)

    def _point(self, edge: str, along: float, inward: float) -> Point:
        return seen_from(self.scenario.table, edge, along, inward)

    def _in_the_way(self, each: Fielded) -> list[tuple[Point, float]]:
        """The other trays of its wave, and how far it must keep from each one's centre."""
        own = wave(each.unit)
        return [(there, self._keep_off(each, other)) for other, there in self.placed.items() if wave(other.unit) == own]

    def _keep_off(self, each: Fielded, other: Fielded) -> float:
        return each.unit.radius + other.unit.radius + (0.0 if other.side == each.side else _APART)

    def _fits(self, each: Fielded, at: Point) -> bool:
        clear = all(math.dist(at, there) >= gap for there, gap in self._in_the_way(each))
        return clear and self.ground.obstacle(at, each.unit.radius) is None

    def place_near(self, each: Fielded, wanted: Point, edge: str, zone: BaseGeometry | None = None) -> None:
        """A pocket is taken only if nothing else is free. A reserve that its zone cannot hold spills out of it."""
        pockets = self.pockets.of(each)
        for within in [zone, None] if zone is not None and each.unit.in_reserve else [zone]:
            for avoided in [pockets, None] if pockets else [None]:
                if at := self._nearest(each, wanted, edge, within, avoided):
                    self.placed[each] = at
                    return
        raise NoRoom(each, zoned=zone is not None)

    def _nearest(
        self, each: Fielded, wanted: Point, edge: str, within: BaseGeometry | None, avoided: BaseGeometry | None
    ) -> Point | None:
        allowed = within is None or shapely.intersects_xy(within, *wanted)
        if allowed and not (avoided and shapely.intersects_xy(avoided, *wanted)) and self._fits(each, wanted):
            return wanted
        # A nudge in the force's own frame settles ties alike for both forces.
        origin, aside = self._point(edge, 0, 0), self._point(edge, 0.003, -0.002)
        aim = shapely.Point(wanted[0] + aside[0] - origin[0], wanted[1] + aside[1] - origin[1])
        for reach in (4, 16, 64, 400):
            trays = [
                Shape(shapely.Point(there), gap + 0.001).grown()
                for there, gap in self._in_the_way(each)
                if math.dist(there, wanted) < reach + gap + 1
            ]
            near = aim.buffer(reach) if within is None else aim.buffer(reach).intersection(within.buffer(-0.0001))
            room = self.ground.standing_room(each.unit.radius + 0.0001, near).difference(shapely.union_all(trays))
            room = room.difference(avoided) if avoided else room
            if not room.is_empty:
                x, y = shapely.shortest_line(room, aim).coords[0]
                return round(x, 4), round(y, 4)
        return None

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


def _across(zone: BaseGeometry, edge: str, share: float) -> Point:
    """A place on the zone's longer middle line, counted from the left or the back as seen from the force's edge."""
    west, south, east, north = zone.bounds
    spare = (east - west) - (north - south)
    if spare > 1e-6 or (spare > -1e-6 and edge in ("south", "north")):
        x, y = share if edge in ("south", "west") else 1 - share, 0.5
    else:
        x, y = 0.5, share if edge in ("south", "east") else 1 - share
    return round(west + x * (east - west), 4), round(south + y * (north - south), 4)


def home(scenario: Scenario, each: Fielded) -> BaseGeometry | None:
    """Where the unit's centre may be when it deploys in its force's zone; None if there is no zone."""
    zone = zone_of(scenario, each.side)
    return None if zone is None else inside(zone, scenario.table, each.unit.radius)


@one_at_a_time
def cut_off(scenario: Scenario, each: Fielded) -> BaseGeometry:
    """The tray centres that automatic deployment avoids for this unit, as they lead to no enemy. Often empty."""
    return pockets_of(scenario).of(each)
