"""Every roster against every other, from both edges of several tables."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Unpack

import numpy as np

from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import Practice
from skirmish.lab.games.judging import game_study
from skirmish.lab.rosters.matchups import as_list, game_in, loose_game, pass_on_warnings
from skirmish.lab.rosters.since import read_earlier, with_moves
from skirmish.lab.rosters.standings import Scores, Tournament, deciding, rate
from skirmish.lab.running.executors import log
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, battle_count, is_drilled, open_scheduler
from skirmish.lab.running.study import Progress, Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Z_95, score, widened
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Scenario

USUAL_BATTLES = 3000
MOST_GAMES = 50_000  # each is a scenario held in memory

Seats = tuple[int, int, int]  # the places in their lists of the first force, the second and the table


def tournament(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int | None = None,
    *,
    since: PathLike | Tournament | None = None,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Tournament:
    """`battles` is for each pair, 3,000 by default. `changes` go to the rosters or the tables.

    For a game, it is the most for a pair on one mission. `since` is an earlier result, or its JSON file.
    """
    rosters, earlier = as_list("rosters", rosters), None if since is None else read_earlier(since)
    if earlier and earlier.drilled != is_drilled(running):
        log.warning("Warning: only one of the two tournaments is drilled, which by itself may move a score.")
    if game := game_in(rosters, on, changes):
        return with_moves(run_to_end(game_study(game, battles, running, earlier)), earlier)
    battles = USUAL_BATTLES if battles is None else battles
    return with_moves(run_to_end(tournament_study(rosters, on, battles, changes, running)), earlier)


def tournament_study(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    battles: int,
    changes: Mapping[str, object] | None,
    running: Running,
) -> Study[Tournament]:
    """A partial result is a smaller tournament: of more and more rosters on the first table, then on more tables."""
    game = loose_game(rosters, on, changes, running.get("store"))
    seating, forces, tables = Seating(game), len(game.factions), len(game.missions)
    if forces < 2:
        raise SkirmishError("a tournament needs two or more rosters")
    if (size := forces * (forces - 1) * tables) > MOST_GAMES:
        raise SkirmishError(
            f"these rosters meet in {size:,} ways, over the limit of {MOST_GAMES:,}; give fewer rosters or tables"
        )
    each = -(-battle_count(battles) // (2 * tables))
    games: dict[Seats, Scenario] = {}
    documents = []
    for (a, b), table in itertools.product(itertools.permutations(range(forces), 2), range(tables)):
        games[a, b, table] = seating.checked(game.missions[table], a, b)
        documents.append(canonical_form(games[a, b, table]))
        yield Progress()
    pass_on_warnings(game)
    inputs = {"command": "tournament", "roster or table": documents, "number of battles": each}
    order = sorted(games, key=lambda seats: (seats[2], max(seats[:2])))
    with open_scheduler(running, inputs) as scheduler:
        drilled = yield from drill(scheduler, list(games.values()), each * len(games), variants=False)
        jobs = {
            seats: Job(drilled.trained(scenario), scheduler.seed, range(n * each, (n + 1) * each))
            for n, (seats, scenario) in enumerate(games.items())
        }

        def so_far(tallies: list[Tally]) -> Tournament | None:
            played = dict(zip(order, tallies, strict=True))
            a, b, table = next((seats for seats in order if played[seats].battles < each), (0, 0, tables))
            met = forces if table else max(a, b)
            return _standings(scheduler.seed, seating, met, table or 1, played, drilled.practice()) if met > 1 else None

        tallies = yield from scheduler.steps([jobs[seats] for seats in order], so_far)
    return _standings(
        scheduler.seed, seating, forces, tables, dict(zip(order, tallies, strict=True)), drilled.practice()
    )


def _standings(
    seed: int, seating: Seating, forces: int, tables: int, tallies: Mapping[Seats, Tally], practice: Practice | None
) -> Tournament:
    """For the first so many forces and tables."""
    factions, missions = seating.game.factions[:forces], seating.game.missions[:tables]
    wins, draws = np.zeros((2, tables, forces, forces), np.int64)
    by_role = [Tally({}) for _ in missions]
    for (a, b, table), tally in tallies.items():
        if max(a, b) < forces and table < tables:
            wins[table, [a, b], [b, a]] += tally["winners"][:2]
            draws[table, [a, b], [b, a]] += tally.draws
            by_role[table] += tally
    each, names = 2 * tallies[0, 1, 0].battles, [force.name for force in factions]
    played, luck = tables * each, practice.luck / math.sqrt(2) if practice else 0.0  # each pair plays from both edges
    ratings = rate((wins + draws / 2).sum(axis=0) / played, played / (1 + played * (2 * luck / Z_95) ** 2))
    order = sorted(range(forces), key=lambda place: -ratings[place].value)

    def scores(on: slice, battles: int) -> Scores:
        won, drawn = wins[on].sum(axis=0).tolist(), draws[on].sum(axis=0).tolist()
        return {
            names[a]: {names[b]: widened(score(won[a][b], drawn[a][b], battles), luck) for b in order if b != a}
            for a in order
        }

    roles = zip(missions, by_role, strict=True)
    return Tournament(
        seed=seed,
        battles=played,
        tables=tuple(mission.name for mission in missions),
        scores=scores(slice(None), played),
        ratings={names[a]: ratings[a] for a in order},
        costs={names[a]: factions[a].cost for a in order},
        deciding_roles=tuple(role for m, own in roles for role in deciding(m.name, list(m.table.costs), own.score())),
        drill=practice,
        missions={mission.name: scores(slice(n, n + 1), each) for n, mission in enumerate(missions)},
        found_lists=seating.found_lists(),
    )
