"""What a tournament found."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import Factory, frozen

from skirmish.lab.drilling.findings import BriefPractice, Practice, as_json
from skirmish.lab.stats.fitting import fit
from skirmish.lab.stats.intervals import Estimate, around, opposite
from skirmish.scenario.games.seating import FoundList

FORMAT = 1
_DECIDING, _SURELY = 0.75, 0.6  # a role's score, and the least that its interval may reach
_ELO = 400 / math.log(10)

Scores = Mapping[str, Mapping[str, Estimate]]  # each faction's against each opponent


@frozen
class Role:
    """One of a table's two forces, and the score of whichever roster took its place."""

    table: str
    role: str
    score: Estimate


@frozen
class Way:
    """One way round of a match-up: the faction's `score` in one `role`, and a typical battle of it."""

    role: str
    score: Estimate
    address: str
    battle: int


@frozen
class MatchUp:
    """Two factions on one mission. `score` is the faction's over both roles, with the drill's `luck` in its interval.

    `key` stands for all that it depends on.
    """

    mission: str
    faction: str
    opponent: str
    score: Estimate
    battles: int
    luck: float
    ways: tuple[Way, ...]
    why: tuple[str, ...]
    key: str
    provisional: bool = False

    @property
    def most_lopsided(self) -> Way:
        return max(self.ways, key=lambda way: way.score.value * (1 if self.score.value >= 0.5 else -1))


@frozen
class Move:
    """A clear change in the faction's score."""

    mission: str
    faction: str
    opponent: str
    difference: Estimate


@frozen
class Tournament:
    """`scores[a][b]` is a's wins plus half the draws against b, over at least `battles`. `missions` has each table's.

    `ratings` has the strongest first, on the Elo scale: they average 1500, and a lead of 100 means a score of about
    64%. `deciding_roles` are those that win whichever roster plays them. Only a `game` has `matchups`, worst first.
    """

    seed: int
    battles: int
    tables: tuple[str, ...]
    scores: Scores
    ratings: Mapping[str, Estimate]
    costs: Mapping[str, float | None] = Factory(dict)
    deciding_roles: tuple[Role, ...] = ()
    drill: Practice | BriefPractice | None = None
    missions: Mapping[str, Scores] = Factory(dict)
    found_lists: tuple[FoundList, ...] = ()
    game: str | None = None
    matchups: tuple[MatchUp, ...] = ()
    moved: tuple[Move, ...] | None = None
    compared: int = 0  # the match-ups that an earlier result has too

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT} | as_json(self, *(("moved", "compared") if self.moved is None else ()))

    @property
    def worst_first(self) -> list[tuple[str, str, str, Estimate]]:
        """Each mission, favourite, underdog and score."""
        cells = (
            (mission, *((a, b, rows[a][b]) if rows[a][b].value >= 0.5 else (b, a, rows[b][a])))
            for mission, rows in self.missions.items()
            for a, b in itertools.combinations(rows, 2)
            if b in rows[a]
        )
        return sorted(cells, key=lambda cell: -cell[3].value)


def deciding(table: str, roles: Sequence[str], first: Estimate) -> Iterator[Role]:
    """Every roster plays both roles, so a fair table gives each half, however the rosters differ."""
    for role, score in zip(roles, (first, opposite(first)), strict=True):
        if score.value >= _DECIDING and score.low > _SURELY:
            yield Role(table, role, score)


def rate(scores: Any, battles: float) -> list[Estimate]:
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
