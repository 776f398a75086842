"""An interval for a mean that stays valid however often it is looked at.

To rule out a mean, imagine betting against it on every battle. If that mean were true the bets would be fair, and by
Ville's inequality the stake would ever grow 200-fold in at most 1 run in 200. So a mean is ruled out once it has.
The stake is split between bold and timid bets, because the best size depends on a spread that is not known.
"""

from collections.abc import Mapping

import numpy as np

from skirmish.lab.stats.intervals import Estimate
from skirmish.odds.matrices import Floats

FALSE_VERDICTS = 0.01  # half from each end of the interval
_BETS = 0.95 * 0.5 ** np.arange(12)[:, None]


def anytime_interval(counts: Mapping[float, int], least: float, most: float) -> Estimate:
    """`counts` says how often each value came up. No value can lie outside `least` to `most`."""
    if least == most:
        return Estimate(least, least, least)
    values, times = (np.array(list(counts), float) - least) / (most - least), np.array(list(counts.values()), float)
    mean = float(np.dot(list(counts), times) / times.sum())
    low, high = _lowest_mean(values, times), 1 - _lowest_mean(1 - values, times)
    return Estimate(mean, min(mean, least + low * (most - least)), max(mean, least + high * (most - least)))


def _lowest_mean(values: Floats, times: Floats) -> float:
    enough = np.log(len(_BETS) * 2 / FALSE_VERDICTS)
    ruled_out, possible = 0.0, 1.0
    for _ in range(30):
        mean = (ruled_out + possible) / 2
        growth = np.logaddexp.reduce(np.log1p(_BETS * (values / mean - 1)) @ times)
        ruled_out, possible = (mean, possible) if growth >= enough else (ruled_out, mean)
    return ruled_out
