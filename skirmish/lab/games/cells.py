"""One cell of a game's tournament: two factions on one mission, each in both roles."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Unpack

from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.brief import brief_source, drill_briefly
from skirmish.lab.drilling.findings import Drilled
from skirmish.lab.drilling.source import Source
from skirmish.lab.games.reasons import reasons
from skirmish.lab.rosters.standings import MatchUp, Way
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Running, open_scheduler
from skirmish.lab.running.study import run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, blended, widened
from skirmish.lab.studies.batch import worth_watching
from skirmish.scenario.games.finding import split_address
from skirmish.scenario.games.model import Mission
from skirmish.scenario.games.reading import seats_at
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Scenario
from skirmish.words import same_name

MOST_CELLS = 5000
_UNLEARNED = 0.4  # of how far a brief drill moved a score: what a full one may still add, or take back


class Cell:
    """The factions are in the order of their names, so that the order of a game's list cannot matter."""

    def __init__(self, seating: Seating, mission: Mission, first: int, second: int) -> None:
        factions = seating.game.factions
        first, second = sorted((first, second), key=lambda place: same_name(factions[place].name))
        self.mission, self.names, self._seating = mission, (factions[first].name, factions[second].name), seating
        self.seats = (first, second), (second, first)
        self.scenarios = [seating.checked(mission, *seats) for seats in self.seats]
        self.drilled, self.stock = Drilled(), [Tally({}), Tally({})]
        self.tallies = [Tally({}), Tally({})]

    @cached_property
    def source(self) -> Source:
        return brief_source(self.scenarios)

    @property
    def battles(self) -> int:
        return sum(tally.battles for tally in self.tallies)

    def jobs(self, seed: int, battles: int) -> list[Job]:
        """So many more for each way round. No two battles share a number, so all are independent."""
        starts = (self.battles + way * battles for way in (0, 1))
        ways = zip(self.scenarios, starts, strict=True)
        return [Job(self.drilled.trained(each), seed, range(n, n + battles), detail=True) for each, n in ways]

    @property
    def by_the_dice(self) -> Estimate:
        return _over_both(self.tallies)

    @property
    def luck(self) -> float:
        """The spread of the drill's runs, and what so brief a drill may have left unlearned."""
        if not self.drilled.training:
            return 0.0
        moved = [self.tallies[way].score().value - self.stock[way].score().value for way in (0, 1)]
        return round(math.hypot(self.drilled.luck(), _UNLEARNED * math.hypot(*moved) / math.sqrt(2)), 6)

    def result(self, key: str, provisional: bool = False) -> MatchUp:
        tallies, luck = (self.stock, 0.0) if provisional else (self.tallies, self.luck)
        ways = (
            Way(
                self.mission.table.forces[way].name,
                widened(tally.score(way), luck),
                self._seating.address(self.mission, *self.seats[way]),
                worth_watching(tally)["typical"],
            )
            for way, tally in enumerate(tallies)
        )
        score, battles = widened(_over_both(tallies), luck), sum(tally.battles for tally in tallies)
        why = reasons(self.mission, self.names, self.scenarios, tallies)
        return MatchUp(self.mission.name, *self.names, score, battles, luck, tuple(ways), tuple(why), key, provisional)


def _over_both(tallies: Sequence[Tally]) -> Estimate:
    return blended((1, tally.score(way)) for way, tally in enumerate(tallies))


def cells_of(seating: Seating) -> Iterator[tuple[Mission, int, int]]:
    game = seating.game
    if len(game.factions) < 2:
        raise SkirmishError(f"a tournament needs two or more factions, and {game.name} has one")
    if (size := math.comb(len(game.factions), 2) * len(game.missions)) > MOST_CELLS:
        raise SkirmishError(f"{game.name} has {size:,} match-ups, over the limit of {MOST_CELLS:,}")
    return ((each, *pair) for each in game.missions for pair in itertools.combinations(range(len(game.factions)), 2))


def as_in_the_tournament(address: PathLike, changes: dict[str, object], **running: Unpack[Running]) -> Scenario:
    """The match-up with its cell's training, so that its battles are the tournament's own."""
    if not split_address(address):
        raise SkirmishError("--tournament is for a game's match-up, as in GAME:MISSION:FACTION:FACTION")
    seating, mission, first, second = seats_at(address, changes)
    cell = Cell(seating, mission, first, second)
    with open_scheduler(running | {"drill": True}, {"command": "drill"}) as scheduler:
        (drilled,) = run_to_end(drill_briefly(scheduler, [cell.scenarios]))
    return drilled.trained(cell.scenarios[cell.seats.index((first, second))])
