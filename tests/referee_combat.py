"""The half of the referee that measures between units, and checks moves, shots and bouts."""

import math
from collections import Counter
from itertools import pairwise

import shapely
import twin
from attrs import astuple
from referee_table import SLACK, Going, cover_of, covering, hundredths, level, pieces_under, sight_and_cover

from skirmish.battle.position import opening


class CombatReferee:
    def __init__(self, scenario):
        self.scenario, self.rules, self.position = scenario, scenario.rules, opening(scenario)
        self.units = {each.address: each.unit for each in scenario.fielded()}
        self.sides = {each.address: each.side for each in scenario.fielded()}
        self.going = Going(scenario)
        self.actor = self.action = self.started_at = self.moved = None
        self.ranks, self.due = {}, {}
        self.hidden = {name for name, unit in self.units.items() if unit.hidden}
        self.given_away, self.revealed = set(), []  # in this activation: by the rules, and by the events
        self.weapons = {(name, None): unit for name, unit in self.units.items()}
        self.weapons |= {(name, each.name): each for name, unit in self.units.items() for each in unit.weapons}
        self.ammo = {key: weapon.ammo for key, weapon in self.weapons.items() if weapon.ammo is not None}
        self.seen = Counter()

    def note(self, **rules):
        """Count the rules that made a difference, so that a test can tell that they were put to work."""
        self.seen.update(rule for rule, acted in rules.items() if acted)

    def at(self, unit):
        return self.position.units[unit].at

    def present(self, side=None):
        return [
            name for name, state in self.position.units.items() if state.on_table and side in (None, self.sides[name])
        ]

    def friends(self, unit):
        return [name for name in self.present(self.sides[unit]) if name != unit]

    def gap(self, one, other, at=None):
        return math.dist(at or self.at(one), self.at(other)) - self.units[one].radius - self.units[other].radius

    def touching(self, unit, at=None):
        return [enemy for enemy in self.present(1 - self.sides[unit]) if hundredths(self.gap(unit, enemy, at)) <= 10]

    def trays(self, unit, target, at=None):
        return at or self.at(unit), self.units[unit].radius, self.at(target), self.units[target].radius

    def cover(self, unit, target, at=None):
        return sight_and_cover(self.scenario, *self.trays(unit, target, at))

    def aura(self, unit, stat):
        auras = [(self.units[name].aura, hundredths(self.gap(unit, name))) for name in self.friends(unit)]
        gifts = [getattr(aura, stat) for aura, distance in auras if distance / 100 <= aura.radius]
        self.note(rival_auras=sum(gifts) > max(gifts, default=0))
        return max(gifts, default=0)

    def check_not_hidden(self, target, distance):
        assert target not in self.hidden or distance <= 600
        self.note(hidden_found=target in self.hidden)

    def on_reveal(self, event):
        self.revealed.append(event.unit)

    def on_move(self, event):
        name, line, end = event.unit, shapely.LineString(event.path), event.path[-1]
        unit, self.moved = self.units[name], True
        assert name == self.actor and event.path[0] == self.at(name)
        walkable = self.going.allows(unit.radius, line) and all(
            line.distance(shapely.Point(self.at(enemy))) >= unit.radius + self.units[enemy].radius - SLACK
            for enemy in self.present(1 - self.sides[name])
        )
        slowed = sum(shapely.LineString(leg).intersection(self.going.difficult).length for leg in pairwise(event.path))
        if unit.flies:
            assert self.going.table(unit.radius - SLACK).covers(line)
            assert self.going.allows(unit.radius, shapely.Point(end))
            assert abs(line.length - event.cost) < 0.011
            self.note(flew_over=not walkable, flew_unslowed=slowed)
        else:
            assert walkable and abs(line.length + slowed - event.cost) < 0.3
        allowance = unit.move * {"advance": 1, "withdraw": 1, "run": 2, "charge": 2}[self.action]
        assert line.length + (0 if unit.flies else slowed) <= allowance + SLACK
        assert bool(self.touching(name, end)) == (self.action == "charge")

    def on_shot(self, event):
        name, target, weapon = event.unit, self.units[event.target], self.weapons[event.unit, event.weapon]
        distance = hundredths(self.gap(name, event.target))
        assert (name, "advance") == (self.actor, self.action) and not self.touching(event.target)
        assert event.target in self.present(1 - self.sides[name])
        assert event.distance == distance / 100 and (weapon.range is None or event.distance <= weapon.range)
        assert event.distance >= weapon.min_range and not (weapon.heavy and self.moved)
        self.check_not_hidden(event.target, distance)
        if (name, event.weapon) in self.ammo:
            self.ammo[name, event.weapon] -= 1
            assert self.ammo[name, event.weapon] >= 0
        self.given_away |= {name} & self.hidden

        attack = weapon.attack + weapon.attack_each * self.position.units[name].living
        assert event.auras == (self.aura(name, "attack"), self.aura(event.target, "defence"))
        assert attack and event.attack == attack + event.auras[0]
        armour, left_over = max(0, target.armour - weapon.pierce), max(0, weapon.pierce - target.armour)
        own = max(0, target.defence - left_over)
        assert (event.armour, event.pierced, event.damage) == (armour, target.defence - own, weapon.damage)
        steps = distance // round(self.rules.range_step * 100)
        ranged = 0 if "range" in weapon.ignores else steps
        assert astuple(event.defence) == (own + event.auras[1], ranged, self.check_cover(event, weapon))

        assert len(event.attack_dice) == min(self.rules.cap, event.attack)
        assert len(event.defence_dice) == min(self.rules.cap, event.defence.total)
        assert list(event.hit_pool) == twin.cancel(event.attack_dice, event.defence_dice, armour)
        self.note_fear(event, self.check_hits(event.target, event.hit_pool, event.allocation, weapon.damage), 0)
        self.note(
            second_weapon=event.weapon,
            armour_in_a_shot=list(event.hit_pool) != twin.cancel(event.attack_dice, event.defence_dice),
            pierced_armour=armour < target.armour,
            pierced_defence=event.pierced,
            ignored_range=ranged < steps,
            min_range=weapon.min_range,
            heavy=weapon.heavy,
            last_round_of_ammo=self.ammo.get((name, event.weapon)) == 0,
            attack_aura=event.auras[0],
            defence_aura=event.auras[1],
        )

    def check_cover(self, event, weapon):
        """Check that the target may be aimed at, and give its cover."""
        scenario, trays = self.scenario, self.trays(event.unit, event.target)
        pieces = covering(scenario, *trays)
        self.note(shot_unseen=pieces is None, shot_over=covering(scenario, *trays, heights=False) != pieces)
        if weapon.indirect:
            assert any(self.cover(name, event.target) is not None for name in self.present(self.sides[event.unit]))
            pieces = pieces_under(scenario, self.at(event.target))
        assert pieces is not None
        higher = level(scenario, self.at(event.target)) > level(scenario, self.at(event.unit))
        if "cover" in weapon.ignores:
            self.note(ignored_cover=cover_of(scenario, pieces, higher))
            pieces, higher = [], False
        cover = cover_of(scenario, pieces, higher)
        assert set(event.cover_from) <= set(pieces) and event.high_ground <= higher
        assert sum(scenario.terrain[piece].effects[0] for piece in event.cover_from) + event.high_ground == cover
        self.note(high_ground=event.high_ground, line_cover=any(scenario.terrain[n].line for n in event.cover_from))
        return cover

    def melee(self, name):
        flat, each = self.units[name].melee_dice
        return flat + each * self.position.units[name].living

    def support(self, name, struck):
        dice = [self.melee(friend) for friend in self.touching(struck) if friend != name]
        self.note(**{f"support_{self.rules.support}": any(dice)})
        return {"full": sum(dice), "one": sum(map(bool, dice)), "none": 0}[self.rules.support]

    def on_bout(self, event):
        assert event.unit == self.actor and self.action in ("charge", "fight", "withdraw")
        assert event.target in self.touching(event.unit) and event.parting == (self.action == "withdraw")
        if event.parting:
            assert event.target == max(self.touching(event.unit), key=self.melee)
        if self.action == "charge":
            assert self.cover(event.unit, event.target, self.started_at) is not None
            self.check_not_hidden(event.target, hundredths(self.gap(event.unit, event.target, self.started_at)))
        assert event.charge == (self.units[event.unit].charge if self.action == "charge" else 0)
        self.given_away |= {event.unit, event.target} & self.hidden
        hits = []
        for side, (name, struck) in enumerate(((event.unit, event.target), (event.target, event.unit))):
            unit, aura = self.units[name], self.aura(name, "melee") if self.melee(name) else 0
            assert (event.auras[side], event.support[side]) == (aura, self.support(name, struck))
            assert event.melee[side] == self.melee(name) + aura + event.support[side] + (0 if side else event.charge)
            assert len(event.dice[side]) == min(self.rules.cap, event.melee[side])
            armour = max(0, self.units[struck].armour - unit.pierce)
            assert (event.armour[side], event.damage[side]) == (armour, unit.damage)
            own = () if event.parting and side == 0 else event.dice[side]
            left = twin.cancel(own, event.dice[1 - side], armour)
            assert list(event.hit_pools[side]) == (sorted(set(left)) if self.rules.melee_hits == "faces" else left)
            hits.append(self.check_hits(struck, event.hit_pools[side], event.allocations[side], unit.damage))
            self.note(armour_in_a_bout=left != twin.cancel(own, event.dice[1 - side]), melee_aura=aura)
        self.note(charge_dice=event.charge)
        self.note_fear(event, *hits)

    def check_hits(self, name, hit_pool, rolls, damage):
        unit, state = self.units[name], self.position.units[name]
        order = state.order or unit.order
        if order == "random":
            order = list(dict.fromkeys([*(roll.miniature for roll in rolls), *range(unit.miniatures)]))
        dice, wounds = iter(roll.dice for roll in rolls), list(state.wounds)
        expected = twin.allocate(hit_pool, wounds, twin.line_up(wounds, order), dice.__next__, damage)
        assert expected == [astuple(roll) for roll in rolls]
        agility = max(1, 7 - unit.agility) if self.rules.agility == "inverted" else unit.agility
        assert all(len(roll.dice) == agility for roll in rolls)
        if not any(wounds):
            self.due[name] = "dead"
        hits = sum(roll.hits for roll in rolls)
        self.note(damage=sum(state.wounds) - sum(wounds) > hits)
        return hits

    def note_fear(self, event, landed, taken):
        for name, change in ((event.unit, bool(taken) - bool(landed)), (event.target, bool(landed) - bool(taken))):
            if rank := self.position.units[name].fear:
                self.ranks[name] = min(12, max(3, rank + change))
