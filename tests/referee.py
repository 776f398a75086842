"""A referee that follows a battle's events and checks each against the rules, with Shapely's geometry."""

import math
from fractions import Fraction
from itertools import combinations, pairwise

import shapely
import twin
from attrs import astuple

from skirmish.battle.position import after, opening
from skirmish.scenario.ground import shape_of

SLACK = 0.001


def hundredths(length):
    return max(0, math.floor(length * 100 + 0.5 + 1e-7))


def away(shape, geometry):
    return max(0.0, shape.core.distance(geometry) - shape.radius)


def sight_and_cover(scenario, a, a_radius, b, b_radius):
    """The cover on a shot from a at b, or None if it cannot be seen."""
    span = math.dist(a, b)
    nx, ny = (a[1] - b[1]) / span, (b[0] - a[0]) / span
    ends = [
        [(x + nx * r * side, y + ny * r * side) for (x, y), r in ((a, a_radius), (b, b_radius))] for side in (0, 1, -1)
    ]
    lines, stopped, covers = shapely.linestrings(ends), set(), [0]
    for piece in scenario.terrain:
        shape, (cover, sight, _) = shape_of(piece), piece.effects
        crossed = {n for n, line in enumerate(lines) if away(shape, line) < 0.001}
        from_a, from_b = away(shape, shapely.Point(a)), away(shape, shapely.Point(b))
        stops = sight == "blocks" or (sight == "screens" and min(from_a, from_b) > 1e-6)
        stopped |= crossed if stops else set()
        own_wall = hundredths(from_a - a_radius) <= 100 < hundredths(from_b - b_radius)
        if (0 in crossed or (stops and crossed)) and not own_wall:
            covers.append(cover)
    return None if len(stopped) == 3 else max(covers) if scenario.rules.cover == "best" else sum(covers)


class Referee:
    def __init__(self, scenario):
        self.scenario, self.position = scenario, opening(scenario)
        self.units = {each.address: each.unit for each in scenario.fielded()}
        self.sides = {each.address: each.side for each in scenario.fielded()}
        self.solids = [shape_of(piece) for piece in scenario.terrain if piece.effects[2] == "impassable"]
        roads = self.ground(lambda piece: piece.kind in ("road", "bridge") and piece.effects[2] == "open")
        self.deep = (self.ground(lambda piece: piece.effects[2] == "deep") - roads).buffer(-SLACK)
        self.difficult = (self.ground(lambda piece: piece.effects[2] == "difficult") - roads).buffer(-0.0001)
        self.action = self.last_side = self.started_at = None
        self.ranks, self.due, self.scores = {}, {}, []

    def ground(self, chosen):
        shapes = [shape_of(piece) for piece in self.scenario.terrain if chosen(piece)]
        return shapely.union_all([shapely.Polygon(), *(s.core.buffer(s.radius, quad_segs=256) for s in shapes)])

    def follow(self, events):
        for event in events:
            getattr(self, "on_" + event.type.replace("-", "_"), lambda event: None)(event)
            self.position = after(self.position, event)
        assert self.position.result

    def at(self, unit):
        return self.position.units[unit].at

    def present(self, side=None):
        return [
            name for name, state in self.position.units.items() if state.on_table and side in (None, self.sides[name])
        ]

    def gap(self, one, other, at=None):
        return math.dist(at or self.at(one), self.at(other)) - self.units[one].radius - self.units[other].radius

    def touching(self, unit, at=None):
        return [enemy for enemy in self.present(1 - self.sides[unit]) if hundredths(self.gap(unit, enemy, at)) <= 10]

    def cover(self, unit, target, at=None):
        ends = at or self.at(unit), self.units[unit].radius, self.at(target), self.units[target].radius
        return sight_and_cover(self.scenario, *ends)

    def check_ground(self, unit, geometry):
        radius, table = self.units[unit].radius - SLACK, self.scenario.table
        assert shapely.box(radius, radius, table.width - radius, table.depth - radius).covers(geometry)
        assert all(away(solid, geometry) >= radius for solid in self.solids)
        assert not self.deep.intersects(geometry)

    def check_rest(self):
        assert all(self.gap(*pair) >= -SLACK for pair in combinations(self.present(), 2))
        for name in self.present():
            assert self.position.units[name].living
            assert self.position.units[name].fear == self.ranks.get(name, self.units[name].fear)
        assert not self.due

    def defeats(self):
        lost = {name for name, state in self.position.units.items() if state.status in ("dead", "fled", "surrendered")}
        forces = [{name for name in self.units if self.sides[name] == side} for side in (0, 1)]
        return [
            "vital" if any(self.units[n].vital for n in f & lost) else "wipe-out" if f <= lost else None for f in forces
        ]

    def within(self, unit, objective):
        return hundredths(math.dist(self.at(unit), objective.at) - self.units[unit].radius) <= objective.radius * 100

    def holds(self, scored):
        for objective in self.scenario.objectives:
            sides = {self.sides[unit] for unit in self.present() if self.within(unit, objective)}
            names = [self.scenario.forces[side].name for side in sides]
            if (objective.kind, objective.scored, len(sides)) == ("hold", scored, 1) and objective.force in (
                None,
                *names,
            ):
                yield names[0], objective.name

    def shaken(self, name):
        state = self.position.units[name]
        return state.fear and state.was_hit and 2 * sum(state.wounds) <= sum(self.units[name].wounds_each)

    def on_deploy(self, event):
        self.check_ground(event.unit, shapely.Point(event.at))

    def on_round(self, event):
        self.check_rest()
        if event.round > 1:
            assert all(self.position.units[name].acted for name in self.present())
            assert self.scores == list(self.holds("each-round"))
            assert {name for name in self.present() if self.shaken(name)} <= self.tested
        self.last_side, self.scores, self.tested = None, [], set()

    def on_activation(self, event):
        self.check_rest()
        side = self.sides[event.unit]
        assert self.defeats() == [None, None] and self.present(0) and self.present(1)
        assert event.unit in self.present() and not self.position.units[event.unit].acted
        assert self.scenario.forces[side].name == self.position.to_act
        assert side != self.last_side or all(self.position.units[name].acted for name in self.present(1 - side))
        assert bool(self.touching(event.unit)) == (event.action in ("fight", "withdraw"))
        self.action, self.last_side, self.started_at = event.action, side, self.at(event.unit)

    def on_move(self, event):
        unit, line, end = event.unit, shapely.LineString(event.path), event.path[-1]
        assert event.path[0] == self.at(unit)
        self.check_ground(unit, line)
        for enemy in self.present(1 - self.sides[unit]):
            assert (
                line.distance(shapely.Point(self.at(enemy)))
                >= self.units[unit].radius + self.units[enemy].radius - SLACK
            )
        cost = sum(
            math.dist(*leg) + shapely.LineString(leg).intersection(self.difficult).length
            for leg in pairwise(event.path)
        )
        allowance = self.units[unit].move * {"advance": 1, "withdraw": 1, "run": 2, "charge": 2}[self.action]
        assert cost <= allowance + SLACK and abs(cost - event.cost) < 0.3
        assert bool(self.touching(unit, end)) == (self.action == "charge")

    def on_shot(self, event):
        unit, target, rules = self.units[event.unit], self.units[event.target], self.scenario.rules
        distance, cover = hundredths(self.gap(event.unit, event.target)), self.cover(event.unit, event.target)
        assert self.action == "advance" and not self.touching(event.target) and event.target in self.present()
        assert event.distance == distance / 100 and (unit.range is None or event.distance <= unit.range)
        assert astuple(event.defence) == (target.defence, distance // round(rules.range_step * 100), cover)
        assert sum(self.scenario.terrain[piece].effects[0] for piece in event.cover_from) == cover
        assert len(event.attack_dice) == min(
            rules.cap, unit.attack + unit.attack_each * self.position.units[event.unit].living
        )
        assert len(event.defence_dice) == min(rules.cap, event.defence.total)
        assert list(event.hit_pool) == twin.cancel(event.attack_dice, event.defence_dice)
        self.note_fear(event, self.check_hits(event.target, event.hit_pool, event.allocation), 0)

    def melee(self, name):
        flat, each = self.units[name].melee_dice
        return flat + each * self.position.units[name].living

    def on_bout(self, event):
        assert event.target in self.touching(event.unit) and event.parting == (self.action == "withdraw")
        if event.parting:
            assert event.target == max(self.touching(event.unit), key=self.melee)
        if self.action == "charge":
            assert self.cover(event.unit, event.target, self.started_at) is not None
        hits = []
        for side, struck in enumerate((event.target, event.unit)):
            assert len(event.dice[side]) == min(self.scenario.rules.cap, sum(map(self.melee, self.touching(struck))))
            left = [] if event.parting and side == 0 else twin.cancel(event.dice[side], event.dice[1 - side])
            assert list(event.hit_pools[side]) == (
                sorted(set(left)) if self.scenario.rules.melee_hits == "faces" else left
            )
            hits.append(self.check_hits(struck, event.hit_pools[side], event.allocations[side]))
        self.note_fear(event, *hits)

    def check_hits(self, name, hit_pool, rolls):
        unit, state = self.units[name], self.position.units[name]
        order = state.order or unit.order
        if order == "random":
            order = list(dict.fromkeys([*(roll.miniature for roll in rolls), *range(unit.miniatures)]))
        dice, wounds = iter(roll.dice for roll in rolls), list(state.wounds)
        assert twin.allocate(hit_pool, wounds, twin.line_up(wounds, order), dice.__next__) == [
            astuple(r) for r in rolls
        ]
        agility = max(1, 7 - unit.agility) if self.scenario.rules.agility == "inverted" else unit.agility
        assert all(len(roll.dice) == agility for roll in rolls)
        if not any(wounds):
            self.due[name] = "dead"
        return sum(roll.hits for roll in rolls)

    def note_fear(self, event, landed, taken):
        for name, change in ((event.unit, bool(taken) - bool(landed)), (event.target, bool(landed) - bool(taken))):
            if rank := self.position.units[name].fear:
                self.ranks[name] = min(12, max(3, rank + change))

    def on_fear_test(self, event):
        assert self.shaken(event.unit) and len(event.dice) == 2
        assert event.passed == (sum(event.dice) >= self.position.units[event.unit].fear)
        self.tested.add(event.unit)
        if not event.passed:
            self.due[event.unit] = "surrendered" if self.touching(event.unit) else "fled"

    def on_departure(self, event):
        self.leaver = event.unit
        assert event.fate == "exited" or self.due.pop(event.unit) == event.fate

    def on_score(self, event):
        objective = next(each for each in self.scenario.objectives if each.name == event.objective)
        assert event.points == objective.points and event.total == self.position.points[event.force] + event.points
        if objective.kind == "hold":
            self.scores.append((event.force, event.objective))
        else:
            assert self.within(self.leaver, objective) and self.position.units[self.leaver].status == "exited"
            assert self.leaver in objective.units or objective.force == event.force

    def share_lost(self, side):
        names = [name for name in self.units if self.sides[name] == side]
        kept = [
            self.position.units[name] for name in names if self.position.units[name].status in ("on-table", "exited")
        ]
        return 1 - Fraction(
            sum(sum(state.wounds) for state in kept), sum(sum(self.units[n].wounds_each) for n in names)
        )

    def on_end(self, event):
        self.check_rest()
        defeats, names = self.defeats(), [force.name for force in self.scenario.forces]
        if any(defeats):
            expected = (None, "draw") if all(defeats) else (names[defeats.index(None)], defeats[0] or defeats[1])
            assert not self.scores and not event.timed_out
        else:
            round_over = all(self.position.units[name].acted for name in self.present())
            assert event.timed_out == bool(self.present(0) and self.present(1))
            assert not event.timed_out or (round_over and event.round == self.scenario.round_limit)
            assert self.scores == [*(self.holds("each-round") if round_over else ()), *self.holds("end")]
            points = self.position.points[names[0]] - self.position.points[names[1]]
            lead = points or self.share_lost(1) - self.share_lost(0)
            expected = (names[lead < 0], "points" if points else "losses") if lead else (None, "draw")
        assert (event.winner, event.ending) == expected
