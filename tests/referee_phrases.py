"""The referee's own reading of special rules, word by word. It shares nothing with the product's."""

from collections import Counter
from typing import NamedTuple

import shapely
from referee_combat import CombatReferee
from referee_table import away, hundredths

from skirmish.scenario.ground import shape_of

CHANGES = ("attack", "melee", "defence", "armour", "pierce", "damage", "agility", "move", "range", "fear")
CHANGES += ("reroll", "hits", "strikes", "cannot", "sees", "ignores")
VERBS = (*CHANGES, "loses", "lose", "heals", "revives", "gains", "gain", "moves", "shoot", "push", "summon", "score")
VERBS += ("scores", "wins", "ends", "Alarm")


class Deed(NamedTuple):
    who: str
    verb: str
    rest: tuple


def deed(phrase):
    words = phrase.split()
    if words[0] in ("shoot", "push"):
        end = len(words) - (words[0] == "push")
        return Deed(" ".join(words[1:end]), words[0], tuple(words[end:]))
    place = next(place for place, word in enumerate(words) if word in VERBS)
    verb = {"lose": "loses", "gain": "gains", "scores": "score"}.get(words[place], words[place])
    return Deed(" ".join(words[:place]) or "self", verb, tuple(words[place + 1 :]))


class PhraseReferee(CombatReferee):
    def __init__(self, scenario):
        super().__init__(scenario)
        self.names = [force.name for force in scenario.forces]
        self.held = {
            name: dict.fromkeys((*unit.specials, *unit.keywords, *scenario.forces[self.sides[name]].specials), 0)
            for name, unit in self.units.items()
        }
        self.used, self.alarm, self.have_moved, self.charger = Counter(), 0, set(), None

    def tables(self, specials, when):
        found = [table for table in self.scenario.specials if table.name in specials and table.when == when]
        return sorted(found, key=lambda table: table.name)

    def pieces_under(self, name):
        return [each for each in self.scenario.terrain if away(shape_of(each), shapely.Point(self.at(name))) <= 1e-6]

    def has(self, name):
        lenders = [each for each in self.pieces_under(name) if each.kind == "bridge" or not self.is_bridged(name)]
        for each in self.scenario.objectives:
            at = self.position.loot.get(each.name) if each.kind == "loot" else each.at
            gap = at and hundredths(shapely.Point(at).distance(shapely.Point(self.at(name))) - self.units[name].radius)
            if self.position.units[name].carrying == each.name or (at and gap / 100 <= each.radius):
                lenders.append(each)
        return {*self.held[name], *(special for each in lenders for special in each.specials)}

    def is_bridged(self, name):
        return any(each.kind == "bridge" for each in self.pieces_under(name))

    def carried(self, name):
        return {special for weapon in self.units[name].weapons for special in weapon.specials}

    def wounds(self, name):
        return sum(self.position.units[name].wounds)

    def group(self, who, own, other):
        words = who.split()
        if who in ("self", "other"):
            return [name for name in [own if who == "self" else other] if name in self.present()]
        if words[0] in self.names:
            return self.present(self.names.index(words[0]))
        place, centre = words.index("within"), other if words[-1] == "other" else own
        side = {"friends": self.sides[own], "enemies": 1 - self.sides[own]}.get(words[place - 1])
        return [
            name
            for name in (self.present(side) if centre else ())
            if name != centre and (side is None or name != own) and (place == 1 or words[0] in self.has(name))
            if hundredths(self.gap(centre, name)) <= 100 * float(words[place + 1])
        ]

    def is_true(self, phrase, own, other):
        negated, words = phrase.startswith("not "), phrase.removeprefix("not ").split()
        about = other if words[0] == "other" else own
        match words:
            case ["round" | "Alarm" as what, least]:
                return ((self.alarm if what == "Alarm" else self.position.round) >= int(least[:-1])) != negated
            case [least, *who] if least.endswith("+"):
                return (len(self.group(" ".join(who), own, other)) >= int(least[:-1])) != negated
            case _ if about is None:
                return False
            case ["wounded"] | [_, "is", "wounded"]:
                so = self.wounds(about) < sum(self.units[about].wounds_each)
            case [_, "is", tag]:
                so = tag in (self.has(about) if about in self.present() else self.held[about])
            case ["other", "within", reach]:
                so = hundredths(self.gap(own, other)) <= 100 * float(reach)
            case ["in", kind]:
                so = any(each.kind == kind for each in self.pieces_under(own)) and not self.is_bridged(own)
            case [state]:
                so = {"charging": own == self.charger, "moved": own in self.have_moved}.get(state)
                so = bool(self.touching(own)) if state == "engaged" else so
        return so != negated

    def holds(self, table, own, other):
        spent = table.uses and self.used[own, table.name or id(table)] >= table.uses
        return not spent and all(self.is_true(each, own, other) for each in table.if_ if not each.startswith("roll"))

    def changes_by(self, table, own, other, name):
        """Those of a table's changes that fall on one unit."""
        deeds = (each for each in map(deed, table.do) if each.verb in CHANGES)
        return [d for d in deeds if name in ([own] if d.who == "self" else self.group(d.who, own, other))]

    def standing_changes(self, name):
        found = [each for key in self.held[name] if isinstance(key, tuple) for each in key[1]]
        for giver in self.present():
            for table in self.tables(self.has(giver), "always"):
                found += self.changes_by(table, giver, None, name) if self.holds(table, giver, None) else []
        return found if name in self.present() else []


def total(changes, verb, detail=None):
    alike = [each.rest[0] for each in changes if each.verb == verb]
    return alike.count(detail) if detail else sum(map(int, alike))
