"""A game's tournament. Each cell is drilled and played on its own, so a change touches only the cells that it is in."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

import numpy as np

from skirmish.lab.drilling import brief
from skirmish.lab.drilling.drill import kept_drill
from skirmish.lab.drilling.findings import BriefPractice
from skirmish.lab.drilling.source import MOST_SCENARIOS
from skirmish.lab.games.cells import Cell, cells_of
from skirmish.lab.rosters.matchups import pass_on_warnings
from skirmish.lab.rosters.since import Earlier
from skirmish.lab.rosters.standings import MatchUp, Scores, Tournament, deciding, rate
from skirmish.lab.running.executors import engine_version, log
from skirmish.lab.running.jobs import Job, canonical_form, digest
from skirmish.lab.running.scheduler import Running, Scheduler, battle_count, open_scheduler
from skirmish.lab.running.study import Progress, Steps, Study
from skirmish.lab.stats.intervals import TO_99, Z_95, Estimate, blended, opposite, widened
from skirmish.lab.stats.verdicts import not_simulated, with_interval
from skirmish.scenario.games.checks import expect_playable
from skirmish.scenario.games.model import Wargame
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Scenario
from skirmish.words import printable

MOST_BATTLES = 3200  # for one cell, unless it is told otherwise
FAIR = (0.35, 0.65)
_FIRST_STAGE = 200  # battles each way round
_SURE_ENOUGH, _NEVER_FINER = 0.03, 0.015  # margins


def game_study(
    game: Wargame,
    battles: int | None,
    running: Running,
    earlier: Earlier | None = None,
    keep: Callable[[Cell], bool] = lambda _: True,
    played: dict[str, Scenario] | None = None,
) -> Study[Tournament]:
    """A partial result has a provisional figure for each cell that is not finished.

    Cells that are the same in `earlier`, seed and all, are not played again. `played` is given each match-up's
    scenario by its address, with its training once it has any.
    """
    most = battle_count(MOST_BATTLES if battles is None else battles)
    seating, cells = Seating(game), []
    seats = cells_of(seating)
    expect_playable(game)
    for each in seats:
        cells.append(Cell(seating, *each))
        yield Progress()
    pass_on_warnings(game)
    for caveat in not_simulated(each for cell in cells for each in cell.scenarios):
        log.warning("%s", printable(caveat))
    if earlier and running.get("seed") is None and not running.get("store"):
        running = running | {"seed": earlier.seed}
    with open_scheduler(running, {"command": "tournament of a game"}) as scheduler:
        judge = _Judge(scheduler, seating, most, {} if played is None else played)
        return (yield from judge.play(list(filter(keep, cells)), earlier))


class _Judge:
    def __init__(self, scheduler: Scheduler, seating: Seating, most: int, played: dict[str, Scenario]) -> None:
        self._scheduler, self._seating, self._most, self._played = scheduler, seating, most, played
        self._bounds = sorted({*FAIR, *(end for each in seating.game.expect for end in each.between if 0 < end < 1)})
        self._found: dict[Cell, MatchUp] = {}

    def _key(self, cell: Cell) -> str:
        drill = self._scheduler.drills and cell.source.key
        names = cell.mission.name, cell.names, [self._seating.address(cell.mission, *each) for each in cell.seats]
        scenarios = list(map(canonical_form, cell.scenarios))
        return digest([scenarios, names, drill, self._scheduler.seed, self._most, self._bounds, engine_version()])

    def play(self, cells: list[Cell], earlier: Earlier | None) -> Study[Tournament]:
        scheduler, known = self._scheduler, earlier.matchups if earlier else {}
        self._found = {cell: found for cell in cells if (found := known.get(self._key(cell)))}
        waiting = [cell for cell in cells if cell not in self._found]
        work = {cell: self._work(cell) for cell in waiting}
        scheduler.plan(sum(work.values()))
        if scheduler.drills:
            yield from self._first_look(waiting, practising=sum(work.values()) > len(waiting) * self._usual)
        while waiting:
            size = min(MOST_SCENARIOS // 2, math.ceil(2 * scheduler.width / brief.RUNS))
            scheduler.plan(sum(work[cell] for cell in waiting))
            group, waiting = waiting[:size], waiting[size:]
            drills = yield from brief.drill_briefly(scheduler, [c.scenarios for c in group], so_far=self._so_far)
            for cell, drilled in zip(group, drills, strict=True):
                cell.drilled = drilled
            yield from self._measure(group)
        return self._standings()

    @property
    def _usual(self) -> int:
        return min(self._most, 8 * _FIRST_STAGE)

    def _work(self, cell: Cell) -> int:
        source = cell.source
        is_ready = not (self._scheduler.drills and source.learners) or kept_drill(self._scheduler, source)
        return self._usual + (0 if is_ready else brief.battles_for(source))

    def _note(self, cell: Cell, provisional: bool = False) -> None:
        found = cell.result(self._key(cell), provisional)
        self._played |= {
            way.address: cell.drilled.trained(s) for way, s in zip(found.ways, cell.scenarios, strict=True)
        }
        self._found[cell] = found

    def _first_look(self, cells: list[Cell], practising: bool) -> Steps[Tournament, None]:
        """With no drill. These battles also show how far each drill moves its score."""
        for cell in cells:
            jobs = [Job(each, self._scheduler.seed, range(_FIRST_STAGE), detail=True) for each in cell.scenarios]
            cell.stock = yield from self._scheduler.steps(jobs, lambda _: self._so_far())
            self._note(cell, provisional=True)
        if practising:
            mission, ahead, behind, score = self._standings().worst_first[0]
            worst = f"the worst is on {mission}, where {ahead} scores {with_interval(score)} against {behind}"
            self._scheduler.announce(f"Provisional, with no drill: {worst}.")
            self._scheduler.announce(
                "Each match-up is being practised first. --no-drill skips that, for a rougher verdict."
            )

    def _measure(self, cells: list[Cell]) -> Steps[Tournament, None]:
        """Each stage doubles the battles of the cells that are still in doubt."""
        waiting = cells
        while waiting:
            sizes = (min(max(_FIRST_STAGE, c.battles // 2), -(-(self._most - c.battles) // 2)) for c in waiting)
            jobs = [job for c, size in zip(waiting, sizes, strict=True) for job in c.jobs(self._scheduler.seed, size)]
            tallies = yield from self._scheduler.steps(jobs, lambda _: self._so_far())
            for place, cell in enumerate(waiting):
                cell.tallies = [cell.tallies[way] + tallies[2 * place + way] for way in (0, 1)]
            waiting = [cell for cell in waiting if cell.battles < self._most and self._is_in_doubt(cell)]
        for cell in cells:
            self._note(cell)

    def _is_in_doubt(self, cell: Cell) -> bool:
        """More battles cannot narrow the drill's luck."""
        dice, score = cell.by_the_dice, widened(cell.by_the_dice, cell.luck)
        near = any(abs(each - score.value) < TO_99 * score.margin for b in self._bounds for each in (b, 1 - b))
        return dice.margin > max(cell.luck / 2, _NEVER_FINER if near else _SURE_ENOUGH)

    def _so_far(self) -> Tournament | None:
        return self._standings() if self._found else None

    def _standings(self) -> Tournament:
        game, found = self._seating.game, list(self._found.values())
        names = [each.name for each in game.factions]
        by_pair: dict[tuple[str, str], list[MatchUp]] = {}
        for each in found:
            by_pair.setdefault((each.faction, each.opponent), []).append(each)
        overall = {pair: blended((1, each.score) for each in own) for pair, own in by_pair.items()}
        grid = _grid(names, overall.items())
        values = np.array([[grid[a][b].value if b in grid[a] else 0.5 for b in names] for a in names])
        ratings = rate(values, (Z_95 / 2 / max(1e-3, fmean(each.margin for each in overall.values()))) ** 2)
        order = sorted(range(len(names)), key=lambda place: -ratings[place].value)
        missions = {m: own for m in game.missions if (own := [each for each in found if each.mission == m.name])}
        return Tournament(
            seed=self._scheduler.seed,
            battles=min(sum(each.battles for each in own) for own in by_pair.values()),
            tables=tuple(mission.name for mission in missions),
            scores=_grid([names[place] for place in order], overall.items()),
            ratings={names[place]: ratings[place] for place in order},
            costs={names[place]: game.factions[place].cost for place in order},
            deciding_roles=tuple(
                role for m, own in missions.items() for role in deciding(m.name, list(m.table.costs), _first_role(own))
            ),
            drill=BriefPractice(round(fmean(each.luck for each in found), 6)) if self._scheduler.drills else None,
            missions={
                m.name: _grid(names, (((e.faction, e.opponent), e.score) for e in own)) for m, own in missions.items()
            },
            found_lists=self._seating.found_lists(),
            game=game.name,
            matchups=tuple(sorted(found, key=lambda each: (-abs(each.score.value - 0.5), each.key))),
        )


def _first_role(matchups: Sequence[MatchUp]) -> Estimate:
    return blended((1, score) for each in matchups for score in (each.ways[0].score, opposite(each.ways[1].score)))


def _grid(names: Sequence[str], scores: Iterable[tuple[tuple[str, str], Estimate]]) -> Scores:
    both = {cell: each for (a, b), score in scores for cell, each in (((a, b), score), ((b, a), opposite(score)))}
    return {a: {b: both[a, b] for b in names if (a, b) in both} for a in names}
