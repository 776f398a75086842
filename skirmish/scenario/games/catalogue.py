"""All that some factions could field: each line in each way that it can be equipped."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_UNITS
from skirmish.scenario.checks.options import ways_at_most, ways_to_equip
from skirmish.scenario.games.lists import Army, Lists, Quota, army_of
from skirmish.scenario.games.model import Limit
from skirmish.scenario.model import Force, Option, Unit

MOST_WAYS = 1000  # of one faction's lines together


class Way(NamedTuple):
    """`unit` is the line, with the options of this way as its `takes`."""

    faction: int
    line: int
    unit: Unit


class Part(NamedTuple):
    """Something that has a price: a line, or one of its options."""

    faction: int
    line: int
    name: str
    cost: float | None
    option: Option | None = None


def lists_of(
    ways: Mapping[int, Way], limits: Iterable[Limit], costs: Sequence[float], budget: float, largest: int = MOST_UNITS
) -> Lists:
    quotas = []
    for limit in limits:
        members = frozenset(n for n, way in ways.items() if limit.counts(way.unit.equipped))
        quotas.append(Quota(members, limit.least, limit.most, limit.keyword or "in all"))
    for place, line in {way.line: way.unit for way in ways.values()}.items():
        own = {n: way.unit for n, way in ways.items() if way.line == place}
        if line.least or line.most is not None:
            quotas.append(Quota(frozenset(own), line.least, line.most, line.name))
        for option in (each for each in line.options if each.most is not None):
            members = frozenset(n for n, unit in own.items() if option in unit.taken)
            quotas.append(Quota(members, 0, option.most, f"{line.name} + {option.name}"))
    return Lists({n: way.line for n, way in ways.items()}, costs, budget, quotas, largest)


class Catalogue:
    """A faction that is not `searched` has its lines only as they are written. An `Army` counts `ways` by place."""

    def __init__(self, factions: Sequence[Force], searched: Container[int]) -> None:
        self.factions, self.ways, self.parts = factions, list[Way](), list[Part]()
        self.parts_of: list[list[int]] = []
        for faction, force in enumerate(factions):
            if faction in searched and (size := sum(ways_at_most(u) for u in force.units if u.options)) > MOST_WAYS:
                raise SkirmishError(
                    f"the units of {force.name} can be equipped in {size:,} ways, over the limit of {MOST_WAYS:,}; "
                    "give a `slot` to options that exclude each other"
                )
            for place, line in enumerate(force.units):
                first = len(self.parts)
                self.parts.append(Part(faction, place, line.name, line.cost))
                self.parts += (Part(faction, place, f"{line.name} + {o.name}", o.cost, o) for o in line.options)
                for unit in ways_to_equip(line) if faction in searched else [line]:
                    self.ways.append(Way(faction, place, unit))
                    self.parts_of.append([first, *(first + 1 + line.options.index(each) for each in unit.taken)])

    def ways_of(self, faction: int) -> dict[int, Way]:
        return {place: way for place, way in enumerate(self.ways) if way.faction == faction}

    def written(self, faction: int) -> Army:
        lines, ways = self.factions[faction].units, self.ways_of(faction).items()
        return army_of({n: way.unit.count for n, way in ways if way.unit.taken == lines[way.line].taken})

    def parts_in(self, army: Army) -> Army:
        copies: dict[int, int] = {}
        for way, count in army:
            copies |= {part: copies.get(part, 0) + count for part in self.parts_of[way]}
        return army_of(copies)

    def costs_from(self, prices: Sequence[float]) -> list[float]:
        """Each way's, from each part's."""
        return [max(0, round(sum(prices[part] for part in parts), 6)) for parts in self.parts_of]
