"""Playing army lists against each other on a study's tables, and keeping the results."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.lab.drilling.brief import drill_briefly
from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import BriefPractice, Drilled, Practice
from skirmish.lab.drilling.source import MOST_SCENARIOS
from skirmish.lab.running.jobs import Job, plain
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Result, Steps
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, score
from skirmish.scenario.deployment import NoRoom, starting_places
from skirmish.scenario.games.catalogue import Catalogue
from skirmish.scenario.games.lists import Army
from skirmish.scenario.games.model import Mission, Wargame
from skirmish.scenario.games.mustering import NoLegalList, pick_of
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Force, Scenario, Unit

_TRIES = 6  # at cutting a list down
_EFFORT = 0.3  # of a full drill, for a game
_AT_ONCE = 200  # games; see the cache of `starting_places`


class Pairing(NamedTuple):
    first: Army
    second: Army
    table: int

    @property
    def swapped(self) -> "Pairing":
        return Pairing(self.second, self.first, self.table)


Results = dict[Pairing, Tally]


class Arena:
    """Every battle has a number of its own, so all results are independent. `too_large` lists found no room.

    A role with a smaller share of the `budget`, or else of a list's own cost, cuts the list down. Where a list's order
    sets where its units deploy, it is the roster's, unless the lists are being priced.
    """

    def __init__(
        self, scheduler: Scheduler, game: Wargame, catalogue: Catalogue, budget: float | None, pricing: bool = False
    ) -> None:
        self._shuffler = Random(f"order {scheduler.seed}") if pricing else None
        self.scheduler, self.catalogue, self.tables = scheduler, catalogue, game.missions
        self.results: Results = {}
        self.too_large: set[Army] = set()
        self.practice: Practice | BriefPractice | None = None
        self._seating, self._budget, self._battles, self._drilled = Seating(game), budget, 0, Drilled()
        self._units = lru_cache(4 * _AT_ONCE)(self._fielded)

    def drill(self, meeting: Callable[[Random], tuple[Army, Army]]) -> Steps[Any, None]:
        """Practise on a sample of such meetings, which does not depend on the seed."""
        if not self.scheduler.drills:
            return
        random = Random(0)
        games = [Pairing(*meeting(random), place % len(self.tables)) for place in range(MOST_SCENARIOS)]
        if not (sample := [scenario for game in games if (scenario := self._scenario(game, None))]):
            return
        if self._seating.game.file:
            (self._drilled,) = yield from drill_briefly(self.scheduler, [sample], effort=_EFFORT)
            self.practice = BriefPractice(self._drilled.luck())
        else:
            self._drilled = yield from drill(self.scheduler, sample, variants=False)
            self.practice = self._drilled.practice()

    def everywhere(self, first: Army, second: Army) -> list[Pairing]:
        """The two lists on every table, from both edges."""
        games = [Pairing(first, second, table) for table in range(len(self.tables))]
        return games + [game.swapped for game in games]

    def play(self, wanted: Mapping[Pairing, int], so_far: Callable[[], Result | None]) -> Steps[Result, Results]:
        """Play so many battles of each game that fits, and return these new results."""
        games, played = list(wanted), Results()
        for start in range(0, len(games), _AT_ONCE):
            jobs = {}
            for game in games[start : start + _AT_ONCE]:
                if scenario := self._scenario(game, self._shuffler):
                    first, self._battles = self._battles, self._battles + wanted[game]
                    jobs[game] = Job(scenario, self.scheduler.seed, range(first, self._battles))
                yield self.scheduler.progress(so_far)
            tallies = yield from self.scheduler.steps(list(jobs.values()), lambda _: so_far())
            played |= dict(zip(jobs, tallies, strict=True))
        for game, tally in played.items():
            self.results[game] = self.results.get(game, Tally({})) + tally
        return played

    def _fielded(self, army: Army, mission: Mission, side: int) -> tuple[Unit, ...]:
        ways, game = self.catalogue.ways, self._seating.game
        muster, share = self._seating.muster(mission, side, ways[army[0][0]].faction), game.share_of(mission, side)
        choice = muster.adopted({pick_of(ways[way].line, ways[way].unit): copies for way, copies in army})
        if game.file or share < 1:
            whole = self._budget or muster.cost(choice)
            choice = muster.legal(choice, None if whole is None else whole * share, _TRIES)[0]
        return tuple(map(as_priced if self._shuffler else plain, muster.units(choice)))

    def _scenario(self, game: Pairing, shuffler: Random | None) -> Scenario | None:
        if not (game.first and game.second and self.too_large.isdisjoint(game[:2])):
            return None
        mission, factions = self.tables[game.table], [self.catalogue.ways[army[0][0]].faction for army in game[:2]]
        try:
            armies = [self._units(army, mission, side) for side, army in enumerate(game[:2])]
        except NoLegalList:
            return None
        if not all(any(unit.count for unit in units) for units in armies):
            return None
        scenario = self._seating.seated(mission, factions, armies)
        if not (scenario.rulebook or any(each.units for each in scenario.objectives)):  # so no name matters
            scenario = evolve(scenario, forces=tuple(_numbered(force, shuffler) for force in scenario.forces))
        for fault in scenario.rulebook.faults:
            raise SkirmishError(f"on {mission.name}, {fault.message}")
        try:
            starting_places(scenario)
        except NoRoom as error:
            self.too_large.add((game.first, game.second)[error.unit.side])
            return None
        return self._drilled.trained(scenario)


def as_priced(unit: Unit) -> Unit:
    """A price must not depend on the price that is listed."""
    return evolve(plain(unit), names=(), cost=None, vital=False)


def _numbered(force: Force, shuffler: Random | None) -> Force:
    lines = [line for line in force.units for _ in range(line.count)]
    if shuffler:
        shuffler.shuffle(lines)
    return evolve(force, units=tuple(evolve(line, name=f"Unit {n}", count=1) for n, line in enumerate(lines)))


def score_of(army: Army, games: Iterable[Pairing], results: Results) -> Estimate | None:
    """The list's score over all the battles of these games, or None if there were none."""
    played = [(int(game.first != army), results[game]) for game in games if game in results]
    battles, draws = sum(tally.battles for _, tally in played), sum(tally.draws for _, tally in played)
    return score(sum(int(tally["winners"][side]) for side, tally in played), draws, battles) if battles else None
