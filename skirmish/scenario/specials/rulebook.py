"""The specials that one scenario uses, with every name in them looked up."""

from collections.abc import Iterable, Iterator

from attrs import Factory, define, frozen

from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.model import Fielded, Force, Unit
from skirmish.scenario.specials.definitions import Clause, Definition
from skirmish.scenario.specials.names import alternatives, key_of, name_and_x, stem, with_x


@frozen
class Rule:
    """A special with its X filled in, or a keyword, a mark or a trigger. `clauses` are as the engine runs them."""

    label: str
    name: str
    clauses: tuple[Clause, ...] = ()
    definition: Definition | None = None
    x: str | None = None
    where: Where = ()  # of its first use
    on_a_weapon: bool = False  # its `always` parts, as they hold for one weapon's shots

    @property
    def is_keyword(self) -> bool:
        """Or a mark that nothing defines, which is the same but for being gained."""
        return self.definition is None and not self.clauses


@define(eq=False)
class Rulebook:
    """Each of `rules` has a bit in the engine, by its place. They are in alphabetical order, which is how they act."""

    rules: tuple[Rule, ...] = ()
    triggers: tuple[Rule, ...] = ()
    counters: tuple[str, ...] = ()
    spares: tuple[Fielded, ...] = ()  # the units that may be summoned
    unsimulated: tuple[str, ...] = ()
    definitions: dict[str, Definition] = Factory(dict)
    faults: list[Fault] = Factory(list)

    def __bool__(self) -> bool:
        return bool(self.rules or self.triggers)

    @property
    def labels(self) -> list[str]:
        return [rule.label for rule in (*self.rules, *self.triggers)]

    def clauses(self) -> Iterator[tuple[Rule, Clause]]:
        return ((rule, clause) for rule in (*self.rules, *self.triggers) for clause in rule.clauses)

    def held(self, typed: Iterable[str], on_a_weapon: bool = False, keywords: bool = False) -> int:
        """The bits of these specials, or keywords. One that plays no part has none."""
        wanted = set(map(key_of, typed))
        return sum(
            1 << place
            for place, rule in enumerate(self.rules if wanted else ())
            if rule.is_keyword == keywords and (on_a_weapon or not rule.on_a_weapon)
            if key_of(with_x(rule.name, rule.x)) in wanted
        )

    def gained(self, typed: str) -> int:
        """The place of what `gains` gives, or -1."""
        return (self.held([typed]) or self.held([name_and_x(typed)[0]], keywords=True)).bit_length() - 1

    def at_the_start(self, force: Force, unit: Unit) -> int:
        return self.held((*unit.specials, *force.specials)) | self.held(unit.keywords, keywords=True)

    def meant(self, typed: str) -> int:
        """The bits that a phrase means by a name: with any X, unless it gives one."""
        wanted = set(map(key_of, alternatives(typed)))
        keys = (key_of(with_x(rule.name, rule.x)) for rule in self.rules)
        return sum(1 << place for place, key in enumerate(keys) if {key, (key[0], None)} & wanted)

    def labels_in(self, bits: int) -> list[str]:
        return [rule.label for place, rule in enumerate(self.rules) if bits >> place & 1]

    def counter(self, name: str) -> int:
        return list(map(stem, self.counters)).index(stem(name))
