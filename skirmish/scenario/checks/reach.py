"""What each unit's tray could ever get to, judged from the ground alone."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.engine.data.codes import ActionKind, Stat
from skirmish.engine.data.specials import Verb
from skirmish.engine.rules.profiles import allowance
from skirmish.engine.space.trays import CONTACT
from skirmish.scenario.checks.errors import where_is
from skirmish.scenario.checks.optional_rules import usable
from skirmish.scenario.deployment import home, starting_places
from skirmish.scenario.files.document import Where
from skirmish.scenario.geometry_lock import one_at_a_time
from skirmish.scenario.ground import ground_of
from skirmish.scenario.heights import tiers_of
from skirmish.scenario.model import Fielded, Objective, Scenario
from skirmish.scenario.specials.phrases import Do
from skirmish.scenario.zones import outline, rooms
from skirmish.words import count, inches, listing

_SLACK = 0.02  # the ground is drawn a hair too tight, and a doubtful warning is worse than none


class _Reach:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.units = scenario, scenario.fielded()
        self.start = {each: shapely.Point(at) for each, at in zip(self.units, starting_places(scenario), strict=True)}
        ground = ground_of(scenario.table, scenario.terrain)
        self.room = {each: _room(each, rooms(ground, each.unit.radius), self.start[each]) for each in self.units}
        self.arms = {each.address: usable(each.unit) for each in self.units}
        for room in self.room.values():
            shapely.prepare(room)
        level = max((piece.levels for piece in scenario.terrain if piece.kind == "hill"), default=0)
        pieces = zip(scenario.terrain, tiers_of(scenario.terrain), strict=True)
        blocking = [tier for piece, tiers in pieces if piece.effects[1] == "blocks" for tier in tiers]
        walls = shapely.union_all([part.grown() for height, part in blocking if height > level])
        views = shapely.get_parts(shapely.box(0, 0, scenario.table.width, scenario.table.depth).difference(walls))
        self._views = cache(lambda room: {place for place, view in enumerate(views) if room.intersects(view)})

    def can_hurt(self, each: Fielded, enemy: Fielded, where: BaseGeometry) -> bool:
        unit, room, trays = each.unit, self.room[each], each.unit.radius + enemy.unit.radius
        if any(unit.melee_dice) and shapely.dwithin(room, where, trays + CONTACT):
            return True
        for arm in self.arms[each.address]:
            if arm.range is not None and not shapely.dwithin(room, where, trays + arm.range + _SLACK):
                continue
            if arm.min_range and _furthest(room, where) < trays + arm.min_range - _SLACK:
                continue
            eyes = [self.room[other] for other in self.units if other.side == each.side] if arm.indirect else [room]
            if any(self._views(eye) & self._views(where) for eye in eyes):
                return True
        return False

    def barred(self, each: Fielded, objective: Objective) -> bool:
        ground, radius = _extent(objective)
        return not shapely.dwithin(self.room[each], ground, each.unit.radius + radius + _SLACK)

    def too_slow(self, each: Fielded, objective: Objective) -> bool:
        start = home(self.scenario, each) if self.scenario.is_chosen(each) else None
        ground, radius = _extent(objective)
        gap = (start or self.start[each]).distance(ground) - each.unit.radius - radius
        rounds = max(0, self.scenario.round_limit - each.unit.first_round + 1)
        fixed = each.unit.at is not None or self.scenario.deployment != "random"
        return fixed and gap > allowance(each.unit.move, ActionKind.RUN) * rounds + _SLACK


def _extent(objective: Objective) -> tuple[BaseGeometry, float]:
    return (outline(objective.zone), 0.0) if objective.zone else (shapely.Point(objective.at), objective.radius)


def _room(each: Fielded, parts: Sequence[BaseGeometry], start: BaseGeometry) -> BaseGeometry:
    """All the ground that it can get to. A flyer hops from part to part."""
    if not each.unit.move:
        return start
    reached = [_part_at(parts, start)]
    if not each.unit.flies or len(parts) < 2:
        return reached[0]
    tree, seen = shapely.STRtree(parts), set[int]()
    for part in reached:
        found = set(tree.query(part, "dwithin", allowance(each.unit.move, ActionKind.RUN) + _SLACK).tolist()) - seen
        seen |= found
        reached += [parts[place] for place in found]
        if len(seen) == len(parts):
            break
    return shapely.union_all([parts[place] for place in sorted(seen)]) if seen else start


def _furthest(first: BaseGeometry, second: BaseGeometry) -> float:
    """No two of their points are further apart than this."""
    one, other = first.bounds, second.bounds
    return math.hypot(*(max(one[axis + 2] - other[axis], other[axis + 2] - one[axis]) for axis in (0, 1)))


def _part_at(parts: Iterable[BaseGeometry], point: BaseGeometry) -> BaseGeometry:
    nearest = min(parts, key=point.distance, default=point)
    return nearest if nearest.distance(point) < 0.1 else point


def _names(units: Sequence[Fielded], last: str) -> str:
    names = [each.address for each in units]
    return listing(names if len(names) <= 4 else [*names[:3], count(len(names) - 3, "other")], last)


def _widens_reach(effect: Do) -> bool:
    """With such a special, the stats no longer say what a unit can get to or hurt."""
    further = effect.stat == Stat.IGNORES or (effect.stat in (Stat.MOVE, Stat.RANGE) and effect.amount > 0)
    return further or effect.verb in (Verb.MOVE, Verb.PUSH, Verb.HURT, Verb.SUMMON)


def reach_warnings(scenario: Scenario) -> Iterator[tuple[Where, str]]:
    if any(_widens_reach(effect) for _, clause in scenario.rulebook.clauses() for effect in clause.dos):
        return
    reach = _Reach(scenario)
    for place, objective in enumerate(scenario.objectives):
        able = scenario.may_score(objective)
        movers = [each for each in able if each.unit.move or objective.units]
        barred = [each for each in movers if reach.barred(each, objective)]
        if not barred and all(reach.barred(each, objective) for each in able):
            barred = list(able)
        if objective.kind == "loot" and not objective.units and not all(reach.barred(e, objective) for e in able):
            movers, barred = [each for each in able if not reach.barred(each, objective)], []  # one carrier is enough
        if barred:
            reason = "the terrain leaves no way wide enough" if any(e.unit.move for e in barred) else "`move` is 0"
            yield (
                ("objectives", place),
                f"{_names(barred, 'and')} cannot reach the objective {objective.name}: {reason}",
            )
        slow = [each for each in movers if each not in barred and reach.too_slow(each, objective)]
        if slow and (objective.kind == "exit" or len(slow) + len(barred) == len(movers)):
            rounds = count(scenario.round_limit, "round")
            rounds = f"what is left of {rounds}" if any(each.unit.first_round > 1 for each in slow) else rounds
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
        armed = [e for e in forces[side] if reach.arms[e.address] or any(e.unit.melee_dice)]
        armed = [each for each in armed if each.unit.first_round <= reach.scenario.round_limit]
        if not any(reach.can_hurt(each, enemy, reach.room[enemy]) for each in armed for enemy in forces[1 - side]):
            dice = any(
                any(e.unit.melee_dice) or any(w.attack or w.attack_each for w in e.unit.arms) for e in forces[side]
            )
            idle = "its dice are never in play" if dice else "it has no attack or melee dice"
            harmless.append((side, "it can never get at them" if armed else idle))
        for each in (each for each in armed if each.unit.move and each.copy == 0):
            if safe := [enemy for enemy in forces[1 - side] if not reach.can_hurt(each, enemy, reach.start[enemy])]:
                verb = "reach or shoot" if reach.arms[each.address] else "reach"
                tray = inches(math.ceil(200 * each.unit.radius - 1e-6) / 100)
                why = f"the terrain leaves no way for its tray, which is {tray} across"
                if any(arm.min_range for arm in reach.arms[each.address]):
                    why = "it can get to no place that is within its `range` and beyond its `min_range`"
                yield where_is(each), f"{each.address} cannot {verb} the starting place of {_names(safe, 'or')}: {why}"
    if len(harmless) == 2:
        reasons = "; ".join(f"{names[side]}: {reason}" for side, reason in harmless)
        yield ("forces",), f"the forces cannot hurt each other ({reasons})"
    elif harmless:
        side, reason = harmless[0]
        yield ("forces", side), f"{names[side]} cannot hurt {names[1 - side]}: {reason}"


@lru_cache(maxsize=4)
@one_at_a_time
def may_hurt(scenario: Scenario) -> bool:
    """Whether any unit could ever attack an enemy."""
    reach = _Reach(scenario)
    pairs = ((each, enemy) for each in reach.units for enemy in reach.units if each.side != enemy.side)
    return any(reach.can_hurt(each, enemy, reach.room[enemy]) for each, enemy in pairs)
