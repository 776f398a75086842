"""The lists that a faction allows, and what strong ones always or never take."""

from collections.abc import Sequence

from skirmish.errors import SkirmishError
from skirmish.scenario.games.catalogue import Catalogue, lists_of
from skirmish.scenario.games.lists import Army, Lists, Quota
from skirmish.scenario.games.model import Wargame
from skirmish.scenario.games.mustering import NoLegalList, cannot_meet
from skirmish.words import listing

MOST_LINES = 100


def offer_of(game: Wargame, catalogue: Catalogue, faction: int, costs: Sequence[float], budget: float) -> Lists:
    """Raises an error that says why, if there are no lists to search."""
    force, ways = game.factions[faction], catalogue.ways_of(faction)
    if len(force.units) > MOST_LINES:
        raise SkirmishError(f"{force.name} has {len(force.units):,} lines, over the limit of {MOST_LINES}")
    if unpriced := [unit.name for unit in force.units if unit.cost is None and unit.most != 0]:
        names = listing(unpriced[:8], "and")
        raise SkirmishError(f"in {force.name}, there is no `cost` for {names}; `skirmish price` can suggest costs")
    offer = lists_of(ways, game.limits, costs, budget)
    for place, way in ways.items():
        if not costs[place] and not any(place in each.members and each.most is not None for each in offer.quotas):
            cure = "give it a `cost`, or a `most` to limit its copies"
            raise SkirmishError(f"{force.name}.{way.unit.title} costs nothing; {cure}")
    if any(quota.least for quota in offer.quotas) and (conflict := offer.conflict()):
        raise NoLegalList(cannot_meet(force, conflict, game.limits))
    if not offer.most:
        cheapest = min((costs[place] for place, way in ways.items() if way.unit.most != 0), default=None)
        reason = "every `most` is 0" if cheapest is None else f"its cheapest unit costs {cheapest:,.10g}"
        raise SkirmishError(f"a budget of {budget:,.10g} buys nothing from {force.name}: {reason}")
    return offer


class Takings:
    """What some strong lists take of each line and option on offer. An option is judged by the copies of its line."""

    def __init__(self, catalogue: Catalogue, offer: Lists, strong: Sequence[Army]) -> None:
        self._catalogue, self._offer = catalogue, offer
        self._lists = [dict(catalogue.parts_in(army)) for army in strong]
        self._line_of = {part: catalogue.parts_of[way][0] for way in offer.most for part in catalogue.parts_of[way]}

    def _names(self, parts: Sequence[int]) -> tuple[str, ...]:
        return tuple(self._catalogue.parts[part].name for part in sorted(parts))

    def _total(self, part: int) -> int:
        return sum(each.get(part, 0) for each in self._lists)

    def _ways_with(self, part: int) -> frozenset[int]:
        return frozenset(way for way in self._offer.most if part in self._catalogue.parts_of[way])

    def _is_forced(self, part: int, copies: int) -> bool:
        """Whether every legal list has so many."""
        quotas = [*self._offer.quotas, Quota(self._ways_with(part), 0, copies - 1, "")]
        fewer = Lists(dict.fromkeys(self._offer.most, 0), self._offer.costs, self._offer.budget, quotas)
        return fewer.completed({}) is None

    def _allowed(self, part: int) -> int:
        own, most = self._catalogue.parts[part].option, max(self._offer.most[way] for way in self._ways_with(part))
        if own is None:
            return most * len(self._lists)
        lines = (each.get(self._line_of[part], 0) for each in self._lists)
        return sum(min(most, max(1, copies)) for copies in lines)

    @property
    def bargains(self) -> tuple[str, ...]:
        keen = [part for part in self._line_of if self._total(part) >= 0.75 * self._allowed(part)]
        return self._names([p for p in keen if not self._is_forced(p, max(each.get(p, 0) for each in self._lists))])

    @property
    def always(self) -> tuple[str, ...]:
        """By choice, and not because a limit says so."""
        everywhere = [part for part in self._line_of if all(part in each for each in self._lists)]
        return self._names([part for part in everywhere if not self._is_forced(part, 1)])

    @property
    def never(self) -> tuple[str, ...]:
        """The options of a line that is never taken go without saying."""
        unused = [part for part in self._line_of if not self._total(part)]
        return self._names(
            [part for part in unused if self._line_of[part] == part or self._line_of[part] not in unused]
        )

    def beyond_reach(self, faction: int) -> tuple[str, ...]:
        """Lines that no legal list can have."""
        lines, parts = self._catalogue.factions[faction].units, enumerate(self._catalogue.parts)
        own = [n for n, part in parts if part.faction == faction and not part.option and lines[part.line].most != 0]
        return self._names([part for part in own if part not in self._line_of])
