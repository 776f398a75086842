"""Finding what a special's name means, and reading its tables. Nothing here needs to know the forces."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from attrs import evolve, frozen

from skirmish.engine.data.specials import Check, Verb, When, Whom
from skirmish.files import bundled
from skirmish.scenario.files.document import Fault, Where, structure
from skirmish.scenario.model import Scenario, Special, Trigger
from skirmish.scenario.specials.names import stem
from skirmish.scenario.specials.phrases import BadPhrase, Do, If, Who, read_do, read_if, read_target

ATTACKS = (When.SHOOTING, When.SHOT_AT, When.FIGHTING)
_ALONE = (When.MOVED, When.ACTIVATING, When.ROUND_START, When.ROUND_END)  # these have no `other`
_X = re.compile(r"(?<![\w.])[Xx](?!\w)")


@frozen
class Clause:
    """One table of a special, or a trigger, with its phrases read."""

    when: When
    ifs: tuple[If, ...] = ()
    dos: tuple[Do, ...] = ()
    target: Who | None = None
    uses: int = 0
    where: Where = ()

    @property
    def groups(self) -> list[Who]:
        named = [each.who for each in self.ifs if each.check < Check.ROUND]
        return [*named, *(each.who for each in self.dos if each.verb <= Verb.ARRIVE), *filter(None, [self.target])]

    @property
    def names_other(self) -> bool:
        return any(who.whom in (Whom.OTHER, Whom.NEAR_OTHER) for who in self.groups)


@frozen
class Definition:
    """The tables of one name, each with where it is written. Those of the library are nowhere."""

    name: str
    tables: tuple[tuple[Special, Where], ...]

    @property
    def takes_x(self) -> bool:
        return any(_X.search(phrase) for table, _ in self.tables for phrase in phrases_of(table))

    @property
    def is_blank(self) -> bool:
        """A spreadsheet leaves one of these for each name that it does not define."""
        return all(table == Special(name=table.name) for table, _ in self.tables)


def phrases_of(table: Special | Trigger) -> list[str]:
    target = table.target if isinstance(table, Special) else None
    return [*table.if_, *table.do, *filter(None, [target])]


def grouped(tables: Iterable[Special], where: Where) -> dict[str, Definition]:
    groups: dict[str, list[tuple[Special, Where]]] = {}
    for place, table in enumerate(tables):
        name = re.sub(r"\s*\([Xx]\)$", "", table.name) or table.name
        groups.setdefault(stem(name), []).append((evolve(table, name=name), where and (*where, place)))
    return {key: Definition(group[0][0].name, tuple(group)) for key, group in groups.items()}


@cache
def library() -> dict[str, Definition]:
    document = tomllib.loads((bundled("assets") / "specials.toml").read_text(encoding="utf-8"))
    return grouped(filter(None, (structure(Special, table, []) for table in document["specials"])), ())


def definitions_in(scenario: Scenario, faults: list[Fault]) -> dict[str, Definition]:
    """The scenario's own replace its rosters', and those the library's."""
    own, lent = grouped(scenario.specials, ("specials",)), dict[str, Definition]()
    for side, force in enumerate(scenario.forces):
        for key, each in grouped(force.definitions, ("forces", side, "definitions")).items():
            other = lent.setdefault(key, each)
            if other.is_blank:
                lent[key] = each
            elif not (each.is_blank or key in own or [t for t, _ in each.tables] == [t for t, _ in other.tables]):
                message = f"the two forces define {each.name} differently; rename one, or define it in the scenario"
                faults.append(Fault(each.tables[0][1], message))
    return library() | {key: each for key, each in lent.items() if not (each.is_blank and key in library())} | own


def filled_in(text: str, x: str | None) -> str:
    return text if x is None else _X.sub(lambda _: x, text)


def read_table(table: Special | Trigger, x: str | None, where: Where, faults: list[Fault]) -> Clause:
    """What is wrong is left out, and added to `faults`."""

    def read(key: str, reader: Callable[[str], Any], phrases: Iterable[str]) -> Iterator[Any]:
        for phrase in phrases:
            try:
                yield (parsed := reader(filled_in(phrase, x)))
                _expect_sense(parsed, table, when)
            except BadPhrase as bad:
                faults.append(Fault((*where, key), f"{whose}`{filled_in(phrase, x)[:80]}` {bad}"))

    when, whose, known = (
        When.named(table.when.replace(" ", "-")),
        f"in {table.name}, " if table.name else "",
        len(faults),
    )
    typed = [table.target] if isinstance(table, Special) and table.target else []
    ifs, dos = tuple(read("if_", read_if, table.if_)), tuple(read("do", read_do, table.do))
    clause = Clause(when, ifs, dos, next(read("target", read_target, typed), None), table.uses or 0, where)
    if len(faults) == known:
        faults += (Fault((*where, key), whose + message) for key, message in _misfits(clause, table))
    return clause if len(faults) == known else Clause(when, where=where)


def _expect_sense(parsed: If | Do | Who, table: Special | Trigger, when: When) -> None:
    if isinstance(parsed, Who):
        return
    who, verb = parsed.who, parsed.verb if isinstance(parsed, Do) else None
    has_group = parsed.check < Check.ROUND if isinstance(parsed, If) else parsed.verb <= Verb.ARRIVE
    if isinstance(table, Trigger):
        is_general = who.whom == Whom.LISTED or who.is_everyone
        is_its_own = verb in (Verb.SHOOT, Verb.PUSH, Verb.USE_UP) or (
            verb in (Verb.SCORE, Verb.WIN) and not parsed.name
        )
        if is_its_own or (has_group and not is_general):
            raise BadPhrase("needs a `self`, which a trigger lacks; name a force, as in `Red scores 2` or `Red units`")
    elif who.whom in (Whom.OTHER, Whom.NEAR_OTHER) and (when in _ALONE or (when == When.ACTION and not table.target)):
        cure = "give the action a `target`" if when == When.ACTION else "name a group, as in `enemies within 6`"
        raise BadPhrase(f"has no `other` at `{table.when}`; {cure}")
    if verb in (Verb.SHOOT, Verb.PUSH) and who.whom == Whom.SELF:
        raise BadPhrase("needs another unit, as in `other`")
    if verb == Verb.ARRIVE and who.whom != Whom.LISTED and not who.is_everyone:
        raise BadPhrase("needs the reserve's name, as in `Red.Wolves arrives`")
    if when == When.ALWAYS and isinstance(parsed, Do) and (verb != Verb.CHANGE or parsed.rounds):
        raise BadPhrase('happens at a moment, so it needs one, as in when = "round end"')
    if when == When.ALWAYS and isinstance(parsed, If) and parsed.check == Check.ROLL:
        raise BadPhrase('is rolled at a moment, so it needs one, as in when = "shot at"')


def _misfits(clause: Clause, table: Special | Trigger) -> Iterator[tuple[str, str]]:
    if clause.target and clause.when != When.ACTION:
        yield "target", 'only an action has a `target`; add when = "action"'
    if clause.uses and clause.when == When.ALWAYS:
        yield "uses", '`uses` needs a moment at which to be spent, as in when = "action"'
    if sum(each.check == Check.ROLL for each in clause.ifs) > 1:
        yield "if_", "only one die is rolled; keep one `roll`"
    if not table.do and (table.if_ or clause.when != When.ALWAYS) and not table.text:
        yield "do", "`do` is missing; say what happens, or give only a `text` to print"


def spelling_faults(definitions: Iterable[Definition]) -> Iterator[Fault]:
    """Those that show whatever X is, so that a rule which nobody has yet is checked too."""
    for definition in definitions:
        for table, where in definition.tables:
            tries: list[list[Fault]] = []
            for x in ("1", "Keyword") if where else ():
                read_table(table, x, where, faults := list[Fault]())
                tries.append(faults)
            yield from tries[0] if tries and all(tries) else ()
