"""What each unit's tray could ever get to, judged from the ground alone."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.engine.data.codes import ActionKind
from skirmish.engine.rules.profiles import allowance
from skirmish.engine.space.trays import CONTACT
from skirmish.scenario.checks.errors import where_is
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.files.document import Where
from skirmish.scenario.ground import ground_of, shape_of
from skirmish.scenario.model import Fielded, Objective, Scenario
from skirmish.words import count, inches, listing

_SLACK = 0.02  # the ground is drawn a hair too tight, and a doubtful warning is worse than none


class _Reach:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.units = scenario, scenario.fielded()
        self.start = {each: shapely.Point(at) for each, at in zip(self.units, starting_places(scenario), strict=True)}
        ground = ground_of(scenario.table, scenario.terrain)
        rooms = cache(lambda radius: shapely.get_parts(ground.standing_room(max(0.01, radius - _SLACK))))
        self.room = {
            each: _part_at(rooms(each.unit.radius), self.start[each]) if each.unit.move else self.start[each]
            for each in self.units
        }
        for room in self.room.values():
            shapely.prepare(room)
        walls = shapely.union_all([shape_of(p).grown() for p in scenario.terrain if p.effects[1] == "blocks"])
        views = shapely.get_parts(shapely.box(0, 0, scenario.table.width, scenario.table.depth).difference(walls))
        self._views = cache(lambda room: {place for place, view in enumerate(views) if room.intersects(view)})

    def can_hurt(self, each: Fielded, enemy: Fielded, where: BaseGeometry) -> bool:
        unit, room, trays = each.unit, self.room[each], each.unit.radius + enemy.unit.radius
        if any(unit.melee_dice) and shapely.dwithin(room, where, trays + CONTACT):
            return True
        in_range = unit.range is None or shapely.dwithin(room, where, trays + unit.range + _SLACK)
        return bool((unit.attack or unit.attack_each) and in_range and self._views(room) & self._views(where))

    def barred(self, each: Fielded, objective: Objective) -> bool:
        near = each.unit.radius + objective.radius + _SLACK
        return not shapely.dwithin(self.room[each], shapely.Point(objective.at), near)

    def too_slow(self, each: Fielded, objective: Objective) -> bool:
        gap = self.start[each].distance(shapely.Point(objective.at)) - each.unit.radius - objective.radius
        fixed = each.unit.at is not None or self.scenario.deployment != "random"
        return fixed and gap > allowance(each.unit.move, ActionKind.RUN) * self.scenario.round_limit + _SLACK


def _part_at(parts: Iterable[BaseGeometry], point: BaseGeometry) -> BaseGeometry:
    nearest = min(parts, key=point.distance, default=point)
    return nearest if nearest.distance(point) < 0.1 else point


def _names(units: Sequence[Fielded], last: str) -> str:
    names = [each.address for each in units]
    return listing(names if len(names) <= 4 else [*names[:3], count(len(names) - 3, "other")], last)


def reach_warnings(scenario: Scenario) -> Iterator[tuple[Where, str]]:
    reach = _Reach(scenario)
    for place, objective in enumerate(scenario.objectives):
        able = scenario.may_score(objective)
        movers = [each for each in able if each.unit.move or objective.units]
        barred = [each for each in movers if reach.barred(each, objective)]
        if not barred and all(reach.barred(each, objective) for each in able):
            barred = list(able)
        if barred:
            reason = "the terrain leaves no way wide enough" if any(e.unit.move for e in barred) else "`move` is 0"
            yield (
                ("objectives", place),
                f"{_names(barred, 'and')} cannot reach the objective {objective.name}: {reason}",
            )
        slow = [each for each in movers if each not in barred and reach.too_slow(each, objective)]
        if slow and (objective.kind == "exit" or len(slow) + len(barred) == len(movers)):
            rounds = count(scenario.round_limit, "round")
            yield (
                ("objectives", place),
                f"{_names(slow, 'and')} cannot reach {objective.name} in {rounds}, even at a run",
            )
    yield from _enemies(reach)


def _enemies(reach: _Reach) -> Iterator[tuple[Where, str]]:
    forces = [[each for each in reach.units if each.side == side] for side in (0, 1)]
    names = [force.name for force in reach.scenario.forces]
    harmless = []
    for side in (0, 1):
        armed = [e for e in forces[side] if e.unit.attack or e.unit.attack_each or any(e.unit.melee_dice)]
        if not any(reach.can_hurt(each, enemy, reach.room[enemy]) for each in armed for enemy in forces[1 - side]):
            harmless.append((side, "it can never get at them" if armed else "it has no attack or melee dice"))
        for each in (each for each in armed if each.unit.move and each.copy == 0):
            if safe := [enemy for enemy in forces[1 - side] if not reach.can_hurt(each, enemy, reach.start[enemy])]:
                verb = "reach or shoot" if each.unit.attack or each.unit.attack_each else "reach"
                tray = inches(math.ceil(200 * each.unit.radius - 1e-6) / 100)
                why = f"the terrain leaves no way for its tray, which is {tray} across"
                yield where_is(each), f"{each.address} cannot {verb} the starting place of {_names(safe, 'or')}: {why}"
    if len(harmless) == 2:
        reasons = "; ".join(f"{names[side]}: {reason}" for side, reason in harmless)
        yield ("forces",), f"the forces cannot hurt each other ({reasons})"
    elif harmless:
        side, reason = harmless[0]
        yield ("forces", side), f"{names[side]} cannot hurt {names[1 - side]}: {reason}"
