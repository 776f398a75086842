"""Every roster against every other, from both edges of several tables."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from attrs import Factory, frozen

from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import Practice, as_json
from skirmish.lab.rosters.matchups import forces_and_tables, with_forces
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, battle_count, open_scheduler
from skirmish.lab.running.study import Progress, Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.fitting import fit
from skirmish.lab.stats.intervals import Z_95, Estimate, around, score, widened
from skirmish.scenario.model import Force, Scenario

USUAL_BATTLES = 3000
MOST_GAMES = 50_000  # each is a scenario held in memory
_DECIDING, _SURELY = 0.75, 0.6  # a role's score, and the least that its interval may reach
_ELO = 400 / math.log(10)

Game = tuple[int, int, int]  # the places in their lists of the first force, the second and the table


@frozen
class Role:
    """One of a table's two forces, and the score of whichever roster took its place."""

    table: str
    role: str
    score: Estimate


@frozen
class Tournament:
    """`scores[a][b]` is a's wins plus half the draws against b, over `battles`. `ratings` has the strongest first.

    Ratings are on the Elo scale: they average 1500, and a lead of 100 means a score of about 64%. `deciding_roles`
    are those that win whichever roster plays them.
    """

    seed: int
    battles: int
    tables: tuple[str, ...]
    scores: Mapping[str, Mapping[str, Estimate]]
    ratings: Mapping[str, Estimate]
    costs: Mapping[str, float | None] = Factory(dict)
    deciding_roles: tuple[Role, ...] = ()
    drill: Practice | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def tournament(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int = USUAL_BATTLES,
    *,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Tournament:
    """`battles` is for each pair, rounded up to share out evenly. `changes` go to the rosters or the tables."""
    return run_to_end(tournament_study(rosters, on, battles, changes, running))


def tournament_study(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    battles: int,
    changes: Mapping[str, object] | None,
    running: Running,
) -> Study[Tournament]:
    """A partial result is a smaller tournament: of more and more rosters on the first table, then on more tables."""
    forces, tables = forces_and_tables(rosters, on, changes, running.get("store"))
    if len(forces) < 2:
        raise SkirmishError("a tournament needs two or more rosters")
    if (size := len(forces) * (len(forces) - 1) * len(tables)) > MOST_GAMES:
        raise SkirmishError(
            f"these rosters meet in {size:,} ways, over the limit of {MOST_GAMES:,}; give fewer rosters or tables"
        )
    each = -(-battle_count(battles) // (2 * len(tables)))
    games: dict[Game, Scenario] = {}
    documents = []
    for (a, b), table in itertools.product(itertools.permutations(range(len(forces)), 2), range(len(tables))):
        games[a, b, table] = _game(tables[table], forces[a], forces[b])
        documents.append(canonical_form(games[a, b, table]))
        yield Progress()
    inputs = {"command": "tournament", "roster or table": documents, "number of battles": each}
    order = sorted(games, key=lambda game: (game[2], max(game[:2])))
    with open_scheduler(running, inputs) as scheduler:
        drilled = yield from drill(scheduler, list(games.values()), each * len(games), variants=False)
        jobs = {
            game: Job(drilled.trained(scenario), scheduler.seed, range(n * each, (n + 1) * each))
            for n, (game, scenario) in enumerate(games.items())
        }

        def so_far(tallies: list[Tally]) -> Tournament | None:
            played = dict(zip(order, tallies, strict=True))
            a, b, table = next((game for game in order if played[game].battles < each), (0, 0, len(tables)))
            met = forces if table else forces[: max(a, b)]
            return (
                _standings(scheduler.seed, met, tables[: table or 1], played, drilled.practice())
                if len(met) > 1
                else None
            )

        tallies = yield from scheduler.steps([jobs[game] for game in order], so_far)
    return _standings(scheduler.seed, forces, tables, dict(zip(order, tallies, strict=True)), drilled.practice())


def _standings(
    seed: int, forces: list[Force], tables: list[Scenario], tallies: Mapping[Game, Tally], practice: Practice | None
) -> Tournament:
    wins, draws = np.zeros((2, len(forces), len(forces)), np.int64)
    for (a, b, table), tally in tallies.items():
        if max(a, b) < len(forces) and table < len(tables):
            wins[[a, b], [b, a]] += tally["winners"][:2]
            draws[[a, b], [b, a]] += tally.draws
    played, names = 2 * len(tables) * tallies[0, 1, 0].battles, [force.name for force in forces]
    luck = practice.luck / math.sqrt(2) if practice else 0.0  # each pair plays from both edges
    ratings = _ratings((wins + draws / 2) / played, played / (1 + played * (2 * luck / Z_95) ** 2))
    order = sorted(range(len(names)), key=lambda place: -ratings[place].value)
    scores = {
        names[a]: {names[b]: widened(score(int(wins[a, b]), int(draws[a, b]), played), luck) for b in order if b != a}
        for a in order
    }
    return Tournament(
        seed=seed,
        battles=played,
        tables=tuple(table.name for table in tables),
        scores=scores,
        ratings={names[a]: ratings[a] for a in order},
        costs={names[a]: forces[a].cost for a in order},
        deciding_roles=tuple(_deciding_roles(tables, len(forces), tallies)),
        drill=practice,
    )


def _deciding_roles(tables: list[Scenario], forces: int, tallies: Mapping[Game, Tally]) -> Iterator[Role]:
    """Every roster plays both roles, so a fair table gives each half, however the rosters differ."""
    for place, table in enumerate(tables):
        total = sum((tallies[*pair, place] for pair in itertools.permutations(range(forces), 2)), Tally({}))
        for side, force in enumerate(table.forces):
            if total.score(side).value >= _DECIDING and total.score(side).low > _SURELY:
                yield Role(table.name, force.name, total.score(side))


def _game(table: Scenario, first: Force, second: Force) -> Scenario:
    try:
        return with_forces(table, first, second)
    except SkirmishError as error:
        raise SkirmishError(f"{first.name} against {second.name} on {table.name}: {error}") from None


def _ratings(scores: Any, battles: float) -> list[Estimate]:
    """The Bradley-Terry model."""
    size = len(scores)
    first, second = np.triu_indices(size, 1)
    slopes = np.eye(size)[first] - np.eye(size)[second]
    played = np.full(len(first), float(battles))
    strengths, covariance = fit(
        lambda each: (slopes @ each, slopes), np.zeros(size), 5.0, scores[first, second], played
    )
    centring = np.eye(size) - 1 / size
    variances = np.diag(centring @ covariance @ centring)
    return [
        around(round(1500 + _ELO * s, 6), round(_ELO**2 * v, 6))
        for s, v in zip((centring @ strengths).tolist(), variances.tolist(), strict=True)
    ]
