"""Making a scenario's rulebook: following each special that it uses to all that this gives and summons."""

import re
from collections.abc import Iterator

from attrs import evolve

from skirmish.engine.data.codes import Stat
from skirmish.engine.data.specials import Check, Verb, When, Whom
from skirmish.limits import MOST_AREAS, MOST_COUNTERS, MOST_IGNORED, MOST_SPECIALS, MOST_SUMMONED, MOST_UNITS
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.model import CALLED, Fielded, Scenario, Unit
from skirmish.scenario.specials.definitions import (
    Clause,
    Definition,
    definitions_in,
    read_table,
    spelling_faults,
)
from skirmish.scenario.specials.lookup import force_and_rest, lines_meant, lines_named, pieces_named, places_named
from skirmish.scenario.specials.names import alternatives, key_of, name_and_x, stem, with_x
from skirmish.scenario.specials.phrases import EVERYWHERE, Do
from skirmish.scenario.specials.rulebook import Rule, Rulebook
from skirmish.scenario.specials.timing import as_the_engine_runs
from skirmish.scenario.specials.wording import change_in_brief
from skirmish.words import misspelling, same_name, suggestion

_ONCE_A_ROUND = (When.ACTION, When.ACTIVATING, When.ROUND_START, When.ROUND_END)


def rulebook_of(scenario: Scenario) -> Rulebook:
    has_any = scenario.specials or scenario.triggers or any(f.definitions for f in scenario.forces)
    return _Binder(scenario).bind() if has_any or any(_uses(scenario)) else Rulebook()


def _uses(scenario: Scenario) -> Iterator[tuple[str, Where, bool]]:
    """Each special that is given to something, where, and whether that is a weapon."""
    for section in ("terrain", "objectives", "forces"):
        for place, thing in enumerate(getattr(scenario, section)):
            yield from ((typed, (section, place, "specials"), False) for typed in thing.specials)
    for side, force in enumerate(scenario.forces):
        for entry, line in enumerate(force.lines):
            if line.count and (line.specials or line.weapons):
                yield from uses_in(line, ("forces", side, "units", entry))


def uses_in(line: Unit, where: Where) -> Iterator[tuple[str, Where, bool]]:
    yield from ((typed, (*where, "specials"), False) for typed in line.specials)
    for place, weapon in enumerate(line.weapons):
        yield from ((typed, (*where, "weapons", place, "specials"), True) for typed in weapon.specials)


def tags_in(scenario: Scenario, clause: Clause, gains: bool = True) -> Iterator[str]:
    """The keywords and specials that it names."""
    yield from (each.name for each in clause.ifs if each.check == Check.IS)
    yield from (each.name for each in clause.dos if each.verb == Verb.LOSE or (gains and each.verb == Verb.GAIN))
    yield from filter(None, (force_and_rest(scenario, who.name)[1] for who in clause.groups if who.whom != Whom.LISTED))


def why_unknown(typed: str, definitions: dict[str, Definition]) -> str | None:
    """What is wrong with giving this special to something."""
    (name, x), known = name_and_x(typed), [each.name for each in definitions.values() if not each.is_blank]
    definition = definitions.get(stem(typed)) or definitions.get(stem(name))
    spaced = re.fullmatch(r"(.{1,80}?) ?([\d.]+)\W*", typed) if definition is None or definition.is_blank else None
    if spaced and stem(spaced[1]) in definitions:
        return f"there is no special `{typed[:80]}`; did you mean `{spaced[1]}({spaced[2]})`?"
    close = misspelling(name, known)
    if definition is None or (
        definition.is_blank and close and len(close) - len(name) < 3 and definition.tables[0][1][0] == "forces"
    ):
        cure = (
            f"did you mean `{with_x(close, x)}`?"
            if close
            else "define it under [[specials]], or see `skirmish specials`"
        )
        return f"there is no special `{name[:80]}`; {cure}"
    if definition.takes_x and x is None:
        return f"{definition.name} needs its X in brackets, as in `{definition.name}(1)`"
    has_text = any(table.text or not table.do for table, _ in definition.tables)
    if x is not None and not definition.takes_x and not has_text:
        return f"{definition.name} has no X; write it with no brackets"
    return None


class _Binder:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.faults = scenario, list[Fault]()
        self.definitions = definitions_in(scenario, self.faults)
        self.faults += spelling_faults(self.definitions.values())
        self.misspelt = {fault.where[:-1] for fault in self.faults}
        self.rules: dict[tuple[object, bool], Rule] = {}
        self.waiting: list[Rule] = []
        self.summoned: dict[tuple[int, int], list[tuple[Rule, Clause, int]]] = {}

    def bind(self) -> Rulebook:
        for use in _uses(self.scenario):
            self._give(*use)
        lines = [(line, side) for side, force in enumerate(self.scenario.forces) for line in force.lines]
        for word in (word for line, _ in lines if line.count for word in line.keywords):
            self._keyword(word)
        self.waiting += (triggers := list(map(self._trigger, range(len(self.scenario.triggers)))))
        while self.waiting and len(self.rules) <= 40 * MOST_SPECIALS:
            self._follow(self.waiting.pop())
        everything = sorted(self.rules.values(), key=lambda rule: (same_name(rule.label), rule.label))
        clauses = [clause for rule in (*everything, *triggers) for clause in rule.clauses]
        asked = {
            key_of(each)[0]
            for clause in clauses
            for name in tags_in(self.scenario, clause)
            for each in alternatives(name)
        }
        rules = [rule for rule in everything if rule.clauses or stem(rule.name) in asked]
        counted = [each.name for clause in clauses for each in clause.dos if each.verb == Verb.COUNT]
        counted += [each.name for clause in clauses for each in clause.ifs if each.check == Check.COUNTER]
        counters = tuple(sorted({stem(name): name for name in reversed(counted)}.values()))
        # A mark that other specials ask about does its work through them.
        asked = {
            key_of(each)[0] for c in clauses for name in tags_in(self.scenario, c, False) for each in alternatives(name)
        }
        unsimulated = [
            rule.label for rule in everything if rule.definition and not rule.clauses and stem(rule.name) not in asked
        ]
        unsimulated += [rule.label for rule, own in zip(triggers, self.scenario.triggers, strict=True) if not own.do]
        self._expect_room(len(rules), len(counters), clauses)
        if len(rules) > MOST_SPECIALS or len(counters) > MOST_COUNTERS:
            return Rulebook(definitions=self.definitions, faults=self.faults)
        found = tuple(rules), tuple(triggers), counters, tuple(self._spares()), tuple(unsimulated)
        return Rulebook(*found, self.definitions, list(dict.fromkeys(self.faults)))

    def _expect_room(self, rules: int, counters: int, clauses: list[Clause]) -> None:
        named = [each.name for clause in clauses for each in clause.ifs if each.check == Check.IN]
        ignored = [each.name for clause in clauses for each in clause.dos if each.stat == Stat.IGNORES]
        places = {places_named(self.scenario, name) for name in named} - {frozenset()}
        goings = {pieces_named(self.scenario, name) for name in ignored} - {frozenset()}
        for used, most, what in (
            (rules, MOST_SPECIALS, "different specials, with the keywords that they name"),
            (counters, MOST_COUNTERS, "counters"),
            (len(places), MOST_AREAS, "different places after `in`"),
            (len(goings), MOST_IGNORED, "different sets of terrain after `ignores`"),
        ):
            if used > most:
                self.faults.append(Fault(("specials",), f"a battle has at most {most} {what}; this one has more"))

    def _keyword(self, word: str) -> None:
        """It does nothing of itself, even if a special has its name."""
        label = f"{word} (keyword)" if stem(word) in self.definitions else word
        self.rules.setdefault((("keyword", stem(word)), False), Rule(label, word))

    def _give(self, typed: str, where: Where, on_a_weapon: bool = False, may_be_a_mark: bool = False) -> None:
        if (key_of(typed), on_a_weapon) in self.rules or len(self.rules) > 40 * MOST_SPECIALS:
            return
        name, x = (typed, None) if stem(typed) in self.definitions else name_and_x(typed)
        definition = self.definitions.get(stem(name))
        if definition is None and may_be_a_mark:
            self._keyword(name)
            return
        if (message := why_unknown(typed, self.definitions)) or definition is None:
            self.faults.append(Fault(where, message or ""))
            return
        label, clauses = with_x(definition.name, x), []
        for table, place in definition.tables:
            faults: list[Fault] = []
            clause = read_table(table, x and x.rstrip('"″”'), place or where, faults)
            if place not in self.misspelt:
                self.faults += (Fault(where, f"{label} cannot be read: {fault.message}") for fault in faults)
            clauses += [clause] if clause.dos else []
        versions = {False: (label, clauses)}
        if on_a_weapon and (in_its_shots := [evolve(c, when=When.SHOOTING) for c in clauses if c.when == When.ALWAYS]):
            versions[True] = f"{label} (weapon)", in_its_shots
        for is_apart, (own, parts) in versions.items():
            if (key_of(typed), is_apart) not in self.rules:
                rule = Rule(own, definition.name, self._timed(own, parts), definition, x, where, is_apart)
                self.waiting.append(self.rules.setdefault((key_of(typed), is_apart), rule))

    def _trigger(self, place: int) -> Rule:
        trigger, where = self.scenario.triggers[place], ("triggers", place)
        names = (*(each.name or "" for each in self.scenario.triggers[:place]), *(r.label for r in self.rules.values()))
        taken = set(map(same_name, names))
        label = f"Trigger {place + 1}" if not trigger.name else trigger.name
        label += f" (trigger {place + 1})" if same_name(label) in taken else ""
        clause = read_table(trigger, None, where, self.faults)
        return Rule(label, trigger.name or label, self._timed(label, [clause] if clause.dos else []), where=where)

    def _timed(self, label: str, clauses: list[Clause]) -> tuple[Clause, ...]:
        def lasting(changes: tuple[Do, ...]) -> str:
            """The name of a condition that makes these changes."""
            name = f"{label}: {', '.join(map(change_in_brief, changes))}".replace("(", " ").replace(")", "")
            self.rules.setdefault((key_of(name), False), Rule(name, name, (Clause(When.ALWAYS, dos=changes),)))
            return name

        return tuple(timed for clause in clauses for timed in as_the_engine_runs(clause, lasting))

    def _follow(self, rule: Rule) -> None:
        """Take in what it gives and summons, and look up its other names."""
        forces = [force.name for force in self.scenario.forces]
        for clause in rule.clauses:
            where = clause.where if clause.where == rule.where and rule.definition else (*clause.where, "do")
            for who in clause.groups:
                if who.whom == Whom.LISTED and not lines_meant(self.scenario, who.name):
                    self._no_line(who.name, where)
                elif who.name and who.reach % EVERYWHERE and force_and_rest(self.scenario, who.name)[0] is not None:
                    message = f"`{who.name}` is a force; with `within`, say `friends` or `enemies`"
                    self.faults.append(Fault(where, message))
            for each in clause.dos:
                if each.verb == Verb.GAIN:
                    self._give(each.name, where, may_be_a_mark=True)
                elif each.verb == Verb.SUMMON:
                    self._summon(rule, clause, each, where)
                elif each.verb in (Verb.SCORE, Verb.WIN) and each.name and self.scenario.side_of(each.name) is None:
                    self.faults.append(
                        Fault(where, f"there is no force `{each.name}`; {suggestion(each.name, forces)}")
                    )

    def _no_line(self, name: str, where: Where) -> None:
        forces, is_whole = self.scenario.forces, "." in name
        known = [f"{force.name}.{line.name}" if is_whole else line.name for force in forces for line in force.units]
        self.faults.append(Fault(where, f"there is no unit `{name}`; {suggestion(name, known)}"))

    def _summon(self, rule: Rule, clause: Clause, effect: Do, where: Where) -> None:
        if not (lines := lines_named(self.scenario, effect.name)):
            self._no_line(effect.name, where)
        elif rule.definition is None and len({side for side, _ in lines}) > 1:
            whole = f"{self.scenario.forces[0].name}.{effect.name}"
            self.faults.append(Fault(where, f"both forces have a `{effect.name}`; write it as `{whole}`"))
        for side, entry in lines:
            self.summoned.setdefault((side, entry), []).append((rule, clause, int(effect.amount)))
            line = self.scenario.forces[side].units[entry].equipped
            for use in uses_in(line, ("forces", side, "units", entry)):
                self._give(*use)
            for word in line.keywords:
                self._keyword(word)

    def _most_called(self, side: int, rule: Rule, clause: Clause, amount: int) -> int:
        """So that no more are kept waiting than could ever come."""
        rounds, key = self.scenario.round_limit, key_of(with_x(rule.name, rule.x))
        often = min(clause.uses or MOST_SUMMONED, rounds if clause.when in _ONCE_A_ROUND else MOST_SUMMONED)
        if rule.definition is None:
            return amount * often
        others = [typed for typed, where, _ in _uses(self.scenario) if len(where) == 3]
        others += [
            each.name for own in self.rules.values() for c in own.clauses for each in c.dos if each.verb == Verb.GAIN
        ]
        others += [t for s, n in self.summoned for t, _, _ in uses_in(self.scenario.forces[s].units[n].equipped, ())]
        if key in map(key_of, others) or any("." in each.name for each in clause.dos):
            return MOST_SUMMONED
        own = [each for each in self.scenario.mustered() if each.side == side]
        return amount * often * sum(key in (key_of(t) for t, _, _ in uses_in(each.unit, ())) for each in own)

    def _spares(self) -> Iterator[Fielded]:
        for side, force in enumerate(self.scenario.forces):
            own = [each for each in self.scenario.mustered() if each.side == side]
            lines = sorted((force.units[n].name, n) for s, n in self.summoned if s == side)
            taken = {same_name(each.unit.name) for each in own} | {same_name(line.name) for line in force.units}
            for _, entry in lines:
                wanted = sum(self._most_called(side, *each) for each in self.summoned[side, entry])
                line = evolve(force.units[entry].equipped, at=None, vital=False, arrives=CALLED, arrives_on=None)
                names = (f"{line.name} {number + 1}" for number in range(line.count, 10_000 + MOST_UNITS))
                for copy in range(min(wanted, MOST_SUMMONED, (MOST_UNITS - len(own)) // len(lines))):
                    name = next(name for name in names if same_name(name) not in taken)
                    unit = evolve(line, name=name, count=1)
                    yield Fielded(f"{force.name}.{name}", side, entry, line.count + copy, unit, summoned=True)
