"""Fitting strengths to scores, for ratings and prices."""

from collections.abc import Callable

import numpy as np

from skirmish.odds.matrices import Floats

Model = Callable[[Floats], tuple[Floats, Floats]]  # from the unknowns to each match's log-odds, and their slopes


def chance(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fit(model: Model, guess: Floats, prior_spread: float, scores: Floats, battles: Floats) -> tuple[Floats, Floats]:
    """The likeliest unknowns, and their covariance.

    They are drawn gently towards `guess`, give or take `prior_spread`, so that an unbeaten force gets a number.
    """

    def loss(unknowns: Floats) -> float:
        log_odds = model(unknowns)[0]
        return float(
            battles @ (np.logaddexp(0, log_odds) - scores * log_odds)
            + np.sum((unknowns - guess) ** 2) / prior_spread**2 / 2
        )

    unknowns = guess.copy()
    for _ in range(200):
        log_odds, slopes = model(unknowns)
        expected = chance(log_odds)
        curvature = slopes.T * (battles * expected * (1 - expected)) @ slopes + np.eye(len(guess)) / prior_spread**2
        step = np.linalg.solve(
            curvature, slopes.T @ (battles * (scores - expected)) - (unknowns - guess) / prior_spread**2
        )
        step /= max(1.0, np.abs(step).max())  # far from the answer, the curvature is a poor guide
        while loss(unknowns + step) > loss(unknowns) and np.abs(step).max() > 1e-9:
            step /= 2
        unknowns += step
        if np.abs(step).max() < 1e-7:
            break
    return unknowns, np.asarray(np.linalg.inv(curvature), float)
