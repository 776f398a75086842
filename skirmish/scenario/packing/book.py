"""A rulebook as the engine's `Book`, but for its places."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from skirmish.engine.data.codes import NOBODY, Stat
from skirmish.engine.data.events import LANE
from skirmish.engine.data.specials import (
    IN_COVER,
    Book,
    Check,
    Condition,
    Effect,
    Group,
    Part,
    Special,
    Verb,
    Whom,
)
from skirmish.engine.jit.structs import array_of
from skirmish.limits import MOST_SPECIALS
from skirmish.scenario.model import Fielded, Scenario
from skirmish.scenario.specials.definitions import ATTACKS, Clause
from skirmish.scenario.specials.lookup import force_and_rest, lines_meant, lines_named, pieces_named, places_named
from skirmish.scenario.specials.phrases import Do, If, Who

_NOBODY_HAS_IT = 1 << MOST_SPECIALS
_LENGTHS = (Stat.MOVE, Stat.CHARGE_MOVE, Stat.RANGE, Stat.SEES)
_STANCES = (Check.MOVED, Check.ENGAGED, Check.IN_COVER, Check.IN)
_AIMS = (Stat.RANGE, Stat.CANNOT_SHOOT, Stat.SEES)


def _numbered(sets: Iterable[frozenset[int]], first_bit: int) -> dict[frozenset[int], int]:
    return {each: first_bit << place for place, each in enumerate(sorted(set(filter(None, sets)), key=sorted))}


def place_bits(scenario: Scenario) -> dict[frozenset[int], int]:
    """For each set of places that a condition names, its bit in a unit's `ground`."""
    ifs = (each for _, clause in scenario.rulebook.clauses() for each in clause.ifs if each.check == Check.IN)
    return _numbered((places_named(scenario, each.name) for each in ifs), 2 * IN_COVER)


def going_bits(scenario: Scenario) -> dict[frozenset[int], int]:
    """For each set of pieces that a special ignores, its bit in a unit's `going`."""
    dos = (each for _, clause in scenario.rulebook.clauses() for each in clause.dos if each.stat == Stat.IGNORES)
    return _numbered((pieces_named(scenario, each.name) for each in dos), 1)


def faces_of(clause: Clause) -> list[int]:
    """Those that pass its roll."""
    rolls = [each for each in clause.ifs if each.check == Check.ROLL]

    def passes(face: int, roll: If) -> bool:
        return (face == roll.number if roll.exactly else face >= roll.number) != roll.negated

    return [face for face in range(1, 7) if all(passes(face, roll) for roll in rolls)]


def pack_book(scenario: Scenario) -> Book:
    return _Packer(scenario).pack() if scenario.rulebook else Book()


class _Packer:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.rulebook = scenario, scenario.rulebook
        self.places, self.goings = place_bits(scenario), going_bits(scenario)
        self.in_triggers = False
        self.parts, self.conditions, self.effects = list[Part](), list[Condition](), list[Effect]()

    def pack(self) -> Book:
        book, specials = Book(), []
        for number, rule in enumerate(self.rulebook.rules):
            first = len(self.parts)
            for clause in rule.clauses:
                self._add_part(number, clause)
                book.at[clause.when] |= 1 << number
                book.minds_stance |= clause.when in ATTACKS and any(
                    each.check in _STANCES and each.who.whom == Whom.OTHER for each in clause.ifs
                )
                if clause.when in ATTACKS and any(each.stat in _AIMS for each in clause.dos):
                    book.aiming |= 1 << number
            specials.append(Special(first_part=first, end_part=len(self.parts)))
        book.first_trigger, self.in_triggers = len(self.parts), True
        for number, trigger in enumerate(self.rulebook.triggers, len(specials)):
            for clause in trigger.clauses:
                self._add_part(number, clause)
        book.minds_cover = any(each.check == Check.IN_COVER for each in self.conditions)
        book.specials, book.parts = array_of(Special, specials), array_of(Part, self.parts)
        book.conditions, book.effects = array_of(Condition, self.conditions), array_of(Effect, self.effects)
        return book

    def _add_part(self, special: int, clause: Clause) -> None:
        part = Part(special=special, when=clause.when, uses=clause.uses)
        part.first_condition, part.first_effect, faces = len(self.conditions), len(self.effects), faces_of(clause)
        self.conditions += (packed for each in clause.ifs for packed in self._conditions(each))
        self.conditions += [] if faces else [Condition(check=Check.ROUND, negated=True)]
        self.effects += (packed for each in clause.dos for packed in self._effects(each))
        part.end_condition, part.end_effect, part.chance = len(self.conditions), len(self.effects), len(faces) / 6
        part.faces = sum(1 << LANE * (face - 1) for face in faces) if len(faces) < 6 else 0
        if clause.target:
            part.has_target, part.target, part.needs_sight = True, self._group(clause.target), clause.target.in_sight
        part.only_changes = all(each.verb == Verb.CHANGE for each in clause.dos)
        part.passive = part.only_changes and not (part.faces or part.uses)
        part.selfish = not (part.only_changes or any(d.who.whom in (Whom.OTHER, Whom.NEAR_OTHER) for d in clause.dos))
        part.crowded = any(each.check == Check.COUNT and each.who.whom == Whom.NEAR_OTHER for each in clause.ifs)
        self.parts.append(part)

    def _runs(self, belongs: Callable[[Fielded], bool]) -> list[Group]:
        runs = groupby(enumerate(self.scenario.fielded()), lambda each: belongs(each[1]))
        numbers = [[number for number, _ in run] for inside, run in runs if inside]
        return [Group(whom=Whom.LISTED, first=run[0], end=run[-1] + 1) for run in numbers] or [Group(whom=Whom.LISTED)]

    def _groups(self, who: Who) -> list[Group]:
        if who.whom == Whom.LISTED:
            lines = lines_meant(self.scenario, who.name)
            return self._runs(lambda each: (each.side, each.entry) in lines)
        side, tag = force_and_rest(self.scenario, who.name)
        group = Group(whom=who.whom, among=who.among, reach=round(who.reach * 100))
        if who.is_everyone:
            group = self._runs(lambda each: side in (None, each.side))[0]
        group.tags = self.rulebook.meant(tag) or _NOBODY_HAS_IT if tag else 0
        return [group]

    def _group(self, who: Who) -> Group:
        groups = self._groups(who)
        groups[0].end = groups[-1].end
        return groups[0]

    def _conditions(self, each: If) -> Iterator[Condition]:
        packed = Condition(check=each.check, negated=each.negated, group=self._group(each.who), least=each.number)
        if each.check == Check.IS:
            packed.subject = self.rulebook.meant(each.name)
        elif each.check == Check.IN:
            packed.subject = self.places.get(places_named(self.scenario, each.name), 0)
        elif each.check == Check.COUNTER:
            packed.subject = self.rulebook.counter(each.name)
        elif each.check == Check.WITHIN:
            packed.least = round(each.number * 100)
        elif each.check == Check.ROUND and each.exactly:
            yield Condition(check=Check.ROUND, negated=True, least=each.number + 1)
        if each.check != Check.ROLL:
            yield packed

    def _effects(self, each: Do) -> Iterator[Effect]:
        amount = round(each.amount * (100 if each.verb in (Verb.PUSH, Verb.MOVE, Verb.SCORE) else 1))
        side = self.scenario.side_of(each.name)
        subjects = [NOBODY if side is None else side]
        match each.verb:
            case Verb.CHANGE:
                subjects, amount = [each.stat], self._amount(each)
            case Verb.GAIN:
                subjects, amount = [place for place in [self.rulebook.gained(each.name)] if place >= 0], each.rounds
            case Verb.LOSE:
                subjects = [bit for bit in range(MOST_SPECIALS) if self.rulebook.meant(each.name) >> bit & 1]
            case Verb.COUNT:
                subjects = [self.rulebook.counter(each.name)]
            case Verb.SUMMON:
                yield self._summons(each)
                return
        for group in self._groups(each.who):
            yield from (Effect(verb=each.verb, group=group, subject=subject, amount=amount) for subject in subjects)

    def _amount(self, change: Do) -> int:
        if change.stat == Stat.IGNORES:
            return self.goings.get(pieces_named(self.scenario, change.name), 0)
        is_inverted = change.stat == Stat.AGILITY and self.scenario.rules.agility == "inverted"
        return round(change.amount * (100 if change.stat in _LENGTHS else -1 if is_inverted else 1))

    def _summons(self, each: Do) -> Effect:
        """A unit calls on its own force, unless the line is named with another's."""
        lines, named = (
            lines_named(self.scenario, each.name),
            "." in each.name and force_and_rest(self.scenario, each.name)[0] is not None,
        )
        effect = Effect(
            verb=Verb.SUMMON,
            amount=round(each.amount),
            subject=lines[0][0] if lines and (named or self.in_triggers) else NOBODY,
        )
        for line in lines:
            effect.lines[line[0]] = self._runs(lambda unit: unit.summoned and (unit.side, unit.entry) == line)[0]  # noqa: B023
        return effect
