"""Playing army lists against each other on a study's tables, and keeping the results."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from attrs import evolve

from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import Practice
from skirmish.lab.drilling.source import MOST_SCENARIOS
from skirmish.lab.rosters.lists import Army
from skirmish.lab.rosters.matchups import open_to_all, seated
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Result, Steps
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, score
from skirmish.scenario.deployment import NoRoom, starting_places
from skirmish.scenario.model import Scenario, Unit

_AT_ONCE = 200  # games; see the cache of `starting_places`


class Game(NamedTuple):
    first: Army
    second: Army
    table: int

    @property
    def swapped(self) -> "Game":
        return Game(self.second, self.first, self.table)


Results = dict[Game, Tally]


class Games:
    """Every battle has a number of its own, so all results are independent. `too_large` lists found no room.

    Where a list's order sets where its units deploy, it is the roster's, unless the lists are `shuffled`.
    """

    def __init__(
        self, scheduler: Scheduler, units: Sequence[Unit], tables: Sequence[Scenario], shuffled: bool = False
    ) -> None:
        self._shuffler = Random(f"order {scheduler.seed}") if shuffled else None
        self.scheduler, self.tables = scheduler, [open_to_all(table) for table in tables]
        self.results: Results = {}
        self.too_large: set[Army] = set()
        self.practice: Practice | None = None
        self._units, self._battles = units, 0

    def drill(self, meeting: Callable[[Random], tuple[Army, Army]]) -> Steps[Any, None]:
        """Practise on a sample of such meetings, which does not depend on the seed."""
        if self.scheduler.drills:
            random = Random(0)
            games = [Game(*meeting(random), place % len(self.tables)) for place in range(MOST_SCENARIOS)]
            if sample := [scenario for game in games if (scenario := self._scenario(game, None))]:
                drilled = yield from drill(self.scheduler, sample, variants=False)
                self.tables, self.practice = list(map(drilled.trained, self.tables)), drilled.practice()

    def everywhere(self, first: Army, second: Army) -> list[Game]:
        """The two lists on every table, from both edges."""
        games = [Game(first, second, table) for table in range(len(self.tables))]
        return games + [game.swapped for game in games]

    def play(self, wanted: Mapping[Game, int], so_far: Callable[[], Result | None]) -> Steps[Result, Results]:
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

    def _scenario(self, game: Game, shuffler: Random | None) -> Scenario | None:
        def units(army: Army) -> tuple[Unit, ...]:
            lines = [self._units[unit] for unit, count in army for _ in range(count)]
            if shuffler:
                shuffler.shuffle(lines)
            return tuple(evolve(line, name=f"Unit {n}", count=1) for n, line in enumerate(lines))

        if not self.too_large.isdisjoint(game[:2]):
            return None
        scenario = seated(self.tables[game.table], units(game.first), units(game.second))
        try:
            starting_places(scenario)
        except NoRoom as error:
            self.too_large.add((game.first, game.second)[error.unit.side])
            return None
        return scenario


def score_of(army: Army, games: Iterable[Game], results: Results) -> Estimate | None:
    """The list's score over all the battles of these games, or None if there were none."""
    played = [(int(game.first != army), results[game]) for game in games if game in results]
    battles, draws = sum(tally.battles for _, tally in played), sum(tally.draws for _, tally in played)
    return score(sum(int(tally["winners"][side]) for side, tally in played), draws, battles) if battles else None


def blended(parts: Iterable[tuple[float, Estimate]]) -> Estimate:
    """The weighted mean of independent estimates."""
    weights, estimates = zip(*parts, strict=True)
    shares = [(weight / math.fsum(weights), each) for weight, each in zip(weights, estimates, strict=True)]
    value = math.fsum(share * each.value for share, each in shares)
    below = math.hypot(*(share * (each.value - each.low) for share, each in shares))
    above = math.hypot(*(share * (each.high - each.value) for share, each in shares))
    return Estimate(*(round(min(1.0, max(0.0, end)), 6) for end in (value, value - below, value + above)))
