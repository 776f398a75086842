"""A referee that follows a battle's events and checks each against a plain reading of the rules.

It keeps its own account of turns, passes, reserves, loot, ammo and who is hidden, and holds `Position` to that.
"""

import math
from fractions import Fraction
from itertools import combinations

import shapely
from referee_combat import CombatReferee
from referee_table import SLACK, away, hundredths, sight_and_cover

from skirmish.battle.position import after
from skirmish.scenario.deployment import cut_off, starting_places

__all__ = ["Referee", "away", "hundredths", "sight_and_cover"]

LOST = ("dead", "fled", "surrendered")


class Referee(CombatReferee):
    def __init__(self, scenario):
        super().__init__(scenario)
        self.names = [force.name for force in scenario.forces]
        self.objectives = {objective.name: objective for objective in scenario.objectives}
        self.reserves = [name for name, unit in self.units.items() if unit.arrives > 1 or unit.arrives_on]
        self.lying = {each.name: each.at for each in scenario.objectives if each.kind == "loot"}
        self.carried, self.passes, self.scores, self.tested = {}, {}, [], set()
        self.turn = None
        self.expected, self.rolled_in, self.mustering = [], set(), False  # as a round opens
        self.owed = []  # the events that must come next, each as its type and some of its fields

    def follow(self, events):
        for event in events:
            if self.owed:
                kind, fields = self.owed.pop(0)
                assert event.type == kind and {key: getattr(event, key) for key in fields} == fields, (event, fields)
            else:
                assert event.type != "drop"
                getattr(self, "on_" + event.type.replace("-", "_"), lambda event: None)(event)
            if event.type == "score":
                assert round(event.total - self.position.points[event.force], 2) == event.points
            self.position = after(self.position, event)
            self.seen[event.type] += 1
        assert self.position.result
        return self

    def check_rest(self):
        assert all(self.gap(*pair) >= -SLACK for pair in combinations(self.present(), 2))
        for name in self.present():
            assert self.position.units[name].living
            assert self.position.units[name].fear == self.ranks.get(name, self.units[name].fear)
        assert not self.due and not self.revealed
        for name, state in self.position.units.items():
            assert (state.hidden, state.carrying) == (name in self.hidden, self.carried.get(name))
            assert (state.status == "reserve") == (name in self.reserves)
            assert dict(state.ammo) == {weapon: left for (unit, weapon), left in self.ammo.items() if unit == name}
        assert (self.position.loot, self.position.passes) == (self.lying, self.passes)

    # Deployment and reserves

    def room(self, name, from_enemies):
        radius, own = self.units[name].radius, self.sides[name]
        discs = [
            (self.at(other), radius + self.units[other].radius + (0 if self.sides[other] == own else from_enemies))
            for other in self.present()
            if other != name
        ]
        return self.going.room(radius, discs)

    def on_deploy(self, event):
        assert event.unit not in self.reserves
        assert self.going.allows(self.units[event.unit].radius, shapely.Point(event.at))

    def check_zones(self):
        for name in self.present():
            unit, zone = self.units[name], self.scenario.forces[self.sides[name]].zone
            if zone and not unit.at and self.scenario.deployment != "contact":
                x, y, *size = zone
                outline = shapely.Polygon(zone) if isinstance(x, tuple) else shapely.box(x, y, x + size[0], y + size[1])
                if outline.distance(shapely.Point(self.at(name))) < SLACK:
                    self.note(zone=True)
                elif self.going.room(unit.radius).geom_type == "Polygon" and not self.reserves:
                    # Nothing is cut off or kept for a reserve, so only a full zone excuses it.
                    assert (self.room(name, 1) & outline.buffer(-unit.radius)).buffer(-0.5).is_empty

    def call_up(self, name=None):
        """This reserve must be the next on the list; or with no name, there must be none left."""
        assert self.mustering and self.expected[:1] == ([name] if name else [])

    def on_held_up(self, event):
        self.call_up(event.unit)
        name = self.expected.pop(0)
        assert not self.units[name].arrives_on or name in self.rolled_in
        assert self.room(name, 1.005).buffer(-0.01).is_empty

    def on_arrival_roll(self, event):
        self.call_up(event.unit)
        assert event.unit not in self.rolled_in and event.rank == self.units[event.unit].arrives_on
        assert len(event.dice) == 2 and event.passed == (sum(event.dice) >= event.rank)
        self.note(late=not event.passed)
        if event.passed:
            self.rolled_in.add(event.unit)
        else:
            self.expected.pop(0)

    def is_free(self, name, at):
        return (
            self.going.allows(self.units[name].radius, shapely.Point(at))
            and all(self.gap(name, friend, at) >= -SLACK for friend in self.friends(name))
            and all(hundredths(self.gap(name, enemy, at)) > 100 for enemy in self.present(1 - self.sides[name]))
        )

    def on_arrival(self, event):
        self.call_up(event.unit)
        name, unit = self.expected.pop(0), self.units[event.unit]
        assert not unit.arrives_on or name in self.rolled_in
        self.reserves.remove(name)
        assert self.is_free(name, event.at)
        if unit.at or self.scenario.deployment != "random":
            wanted = starting_places(self.scenario)[list(self.units).index(name)]
            if (shift := math.dist(wanted, event.at)) > SLACK:
                room, slack = self.room(name, 1.005), 0.35 + shift / 10
                assert not room.buffer(-0.01).covers(shapely.Point(wanted))
                broad = room.buffer(-0.01) - cut_off(self.scenario, self.scenario.named(name)[0])
                assert broad.is_empty or broad.distance(shapely.Point(wanted)) >= shift - slack
                self.note(arrived_aside=True)

    def passes_due(self):
        red, blue = len(self.present(0)), len(self.present(1))
        return {self.names[blue < red]: abs(red - blue)} if self.rules.passes and red != blue else {}

    def on_passes(self, event):
        self.call_up()
        assert not self.passes
        self.passes = {event.force: event.count}
        self.finish_muster()

    def finish_muster(self):
        if self.mustering:
            self.call_up()
            assert self.passes == self.passes_due()
            self.mustering, self.turn = False, self.turn if self.present(self.turn) else 1 - self.turn

    # Turns

    def waiting(self, side=None):
        return [name for name in self.present(side) if not self.position.units[name].acted]

    def on_round(self, event):
        self.settle()
        self.check_rest()
        assert event.round == self.position.round + 1 <= self.scenario.round_limit
        if event.round == 1:
            self.check_zones()
        else:
            self.check_round_end()
            assert self.scores == list(self.scoring("each-round"))
            assert not any(self.defeats()) and not any(self.broken()) and not self.withdrawn()
        self.turn, self.scores, self.tested, self.passes = self.names.index(event.first), [], set(), {}
        self.expected = [name for name in self.reserves if self.units[name].arrives <= event.round]
        self.mustering = True
        if not event.pending:
            assert self.present(self.turn)
            self.finish_muster()

    def check_round_end(self):
        assert not self.waiting() and {name for name in self.present() if self.shaken(name)} <= self.tested
        self.note(empty_round=not self.present())

    def on_turn(self, event):
        self.settle()
        assert event.force == self.names[self.turn] and self.waiting(self.turn)

    def take_turn(self, side):
        assert not self.mustering and not self.actor
        self.check_rest()
        assert not any(self.defeats()) and not self.withdrawn()
        assert side == self.turn and self.names[side] == self.position.to_act

    def on_pass(self, event):
        self.take_turn(self.names.index(event.force))
        assert self.passes[event.force] > 0
        self.passes[event.force] -= 1
        self.hand_over()

    def hand_over(self):
        self.turn = 1 - self.turn if self.waiting(1 - self.turn) else self.turn

    def on_activation(self, event):
        self.take_turn(self.sides[event.unit])
        assert event.unit in self.waiting()
        assert bool(self.touching(event.unit)) == (event.action in ("fight", "withdraw"))
        self.actor, self.action, self.started_at, self.moved = event.unit, event.action, self.at(event.unit), False
        if event.action == "run":
            assert event.unit not in self.carried
            self.given_away |= {event.unit} & self.hidden

    def settle(self):
        """Whatever was under way, an activation or the opening of a round, is over."""
        self.finish_muster()
        if self.actor:
            assert self.prize() is None and sorted(self.revealed) == sorted(self.given_away)
            self.hidden -= self.given_away
            self.given_away, self.revealed = set(), []
            self.actor = self.action = None
            self.hand_over()

    # Objectives

    def reaches(self, unit, objective, at=None):
        distance = hundredths(math.dist(self.at(unit), at or objective.at) - self.units[unit].radius)
        return distance / 100 <= objective.radius

    def may_score(self, unit, objective):
        return any(each.address == unit for each in self.scenario.may_score(objective))

    def prize(self):
        """The loot that the acting unit would pick up now."""
        name = self.actor
        if name not in self.present() or name in self.carried or self.touching(name):
            return None
        near = [
            each
            for each in self.scenario.objectives
            if each.name in self.lying and self.reaches(name, each, self.lying[each.name])
            if self.may_score(name, each)
        ]
        self.note(choice_of_loot=len(near) > 1)
        return max(near, key=lambda each: each.points).name if near else None

    def on_pick_up(self, event):
        assert (event.unit, event.objective) == (self.actor, self.prize()) and not self.due
        self.note(second_hand_loot=self.lying.pop(event.objective) != self.objectives[event.objective].at)
        self.carried[event.unit], self.action = event.objective, None  # it can do no more

    def scoring(self, when):
        for objective in self.scenario.objectives:
            if objective.kind == "loot" and when == "end":
                there = [name for name in self.present() if self.carried.get(name) == objective.name]
            elif (objective.kind, objective.scored) == ("hold", when):
                there = [name for name in self.present() if self.reaches(name, objective)]
            else:
                continue
            if len({self.sides[name] for name in there}) == 1 and any(self.may_score(n, objective) for n in there):
                yield self.names[self.sides[there[0]]], objective.name

    def on_score(self, event):
        objective = self.objectives.get(event.objective)
        assert objective and event.points == objective.points and event.unit is None
        if objective.kind != "exit":
            self.settle()
            self.scores.append((event.force, event.objective))
            self.note(loot_kept=objective.kind == "loot")
            return
        name, self.action = self.actor, None
        assert self.position.units[name].status == "exited" and event.force == self.names[self.sides[name]]
        assert self.reaches(name, objective) and self.may_score(name, objective)
        if loot := self.objectives.get(self.carried.get(name)):
            self.owed.append(("score", {"force": event.force, "objective": loot.name, "points": loot.points}))
            self.note(loot_carried_off=True)

    # Losses and the end

    def shaken(self, name):
        state = self.position.units[name]
        return state.fear and state.was_hit and 2 * sum(state.wounds) <= sum(self.units[name].wounds_each)

    def on_fear_test(self, event):
        self.settle()
        assert not self.waiting() and self.shaken(event.unit) and len(event.dice) == 2
        fear, aura = self.position.units[event.unit].fear, self.aura(event.unit, "fear")
        assert (event.rank, event.aura) == (max(0, fear - aura), min(fear, aura))
        assert event.passed == (sum(event.dice) >= event.rank)
        self.tested.add(event.unit)
        self.note(fear_aura=aura)
        if not event.passed:
            self.due[event.unit] = "surrendered" if self.touching(event.unit) else "fled"

    def on_departure(self, event):
        name, unit = event.unit, self.units[event.unit]
        if event.fate == "exited":
            assert name == self.actor and self.action in ("advance", "run", "withdraw")
            return
        assert self.due.pop(name) == event.fate
        if name in self.carried:
            self.owed.append(("drop", {"unit": name, "objective": self.carried[name]}))
            self.lying[self.carried.pop(name)] = self.at(name)
        if unit.bounty:
            enemy = self.names[1 - self.sides[name]]
            self.owed.append(("score", {"force": enemy, "objective": None, "points": unit.bounty, "unit": name}))
            self.note(bounty=True)

    def force(self, side):
        return [name for name in self.units if self.sides[name] == side]

    def defeats(self):
        lost = {name for name, state in self.position.units.items() if state.status in LOST}
        forces = [set(self.force(side)) for side in (0, 1)]
        return [
            "vital" if any(self.units[n].vital for n in f & lost) else "wipe-out" if f <= lost else None for f in forces
        ]

    def withdrawn(self):
        return any(not self.present(side) and not set(self.force(side)) & set(self.reserves) for side in (0, 1))

    def share_lost(self, side):
        lost = total = Fraction(0)
        for name in self.force(side):
            unit, state = self.units[name], self.position.units[name]
            wounds = sum(unit.wounds_each)
            worth = Fraction(str(unit.cost)) if self.rules.losses == "cost" else wounds
            lost += worth * (1 if state.status in LOST else 1 - Fraction(sum(state.wounds), wounds))
            total += worth
        return lost / (total or 1)

    def broken(self):
        limits = [force.breaks_at for force in self.scenario.forces]
        return [bool(limit) and self.share_lost(side) >= Fraction(str(limit)) for side, limit in enumerate(limits)]

    def on_end(self, event):
        self.settle()
        self.check_rest()
        verdict = event.winner, event.ending
        if any(defeats := self.defeats()):
            assert not self.scores and not event.timed_out
            assert verdict == (
                (None, "draw") if all(defeats) else (self.names[defeats.index(None)], defeats[0] or defeats[1])
            )
            return
        scores, broken = [], [False, False]
        if not self.waiting():
            self.check_round_end()
            scores, broken = list(self.scoring("each-round")), self.broken()
        self.note(broken=sum(broken) == 1, both_broken=all(broken), never_arrived=self.reserves)
        if sum(broken) == 1:
            assert self.scores == scores and not event.timed_out
            assert verdict == (self.names[broken.index(False)], "broken")
            return
        at_the_limit = not self.waiting() and event.round == self.scenario.round_limit
        assert at_the_limit or all(broken) or self.withdrawn()
        assert event.timed_out == (at_the_limit and not self.withdrawn())
        assert self.scores == [*scores, *self.scoring("end")]
        points = self.position.points[self.names[0]] - self.position.points[self.names[1]]
        lead = points or self.share_lost(1) - self.share_lost(0)
        assert verdict == ((self.names[lead < 0], "points" if points else "losses") if lead else (None, "draw"))
        self.note(losses_by_cost=event.ending == "losses" and self.rules.losses == "cost")
