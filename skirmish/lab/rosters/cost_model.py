"""Fitting costs to match-ups. The model is that the odds of a win go as a power of the ratio of the armies' costs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skirmish.lab.stats.fitting import chance, fit
from skirmish.odds.matrices import Floats
from skirmish.scenario.games.lists import Army


class Matchup(NamedTuple):
    own: Army
    theirs: Army
    score: float


class CostModel:
    """The unknowns are the logarithms of each part's cost, and last of the power.

    `guesses` has a rough cost for each part. One that is negative, as for an option that weakens, stays so.
    """

    def __init__(self, matchups: Sequence[Matchup], guesses: Floats, battles: int) -> None:
        self._guess = np.log(np.abs(guesses))
        self.scores = np.array([each.score for each in matchups])
        self._counts = np.zeros((len(matchups), 2, len(guesses)))
        for counts, matchup in zip(self._counts, matchups, strict=True):
            for row, army in zip(counts, (matchup.own, matchup.theirs), strict=True):
                for unit, copies in army:
                    row[unit] = copies * np.sign(guesses[unit])
        # A match-up counts as ten battles at most: how its armies suit each other matters more than its dice.
        self._weight = float(min(10, battles))

    def _log_odds(self, unknowns: Floats, rows: Any) -> tuple[Floats, Floats]:
        spent, power = self._counts[rows] * np.exp(unknowns[:-1]), np.exp(unknowns[-1])
        totals = spent.sum(axis=2, keepdims=True).clip(1e-9)
        log_odds, shares = power * np.log(totals[:, 0, 0] / totals[:, 1, 0]), spent / totals
        return log_odds, np.column_stack([power * (shares[:, 0] - shares[:, 1]), log_odds])

    def fitted(self, rows: Any = slice(None), held_costs: Floats | None = None) -> Floats:
        """With `held_costs`, only the power is fitted."""
        units, scores = self._counts.shape[2], self.scores[rows]
        guess = np.append(self._guess if held_costs is None else np.log(np.abs(held_costs).clip(1e-6)), 1.5)
        free = np.append(np.full(units, held_costs is None), True)

        def model(unknowns: Floats) -> tuple[Floats, Floats]:
            log_odds, slopes = self._log_odds(unknowns, rows)
            return log_odds, slopes * free

        return fit(model, guess, 3.0, scores, np.full(len(scores), self._weight))[0]

    def error(self, unknowns: Floats) -> float:
        """The mean miss of the scores that these unknowns predict."""
        return round(float(np.abs(chance(self._log_odds(unknowns, slice(None))[0]) - self.scores).mean()), 6)
