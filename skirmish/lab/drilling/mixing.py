"""From a table of tactics against tactics, how often each force should use each, and how much that owes to luck."""

import hashlib
import math
from collections.abc import Sequence

import numpy as np

from skirmish.lab.running.tally import Counts
from skirmish.lab.stats.intervals import Z_95, Estimate

_TABLES, _TURNS = 64, 200
_WHOLE = 10_000
_RARE = 3  # per cent
_T_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365)  # Student's, from one degree of freedom


def best_mixes(battles: Counts, net_wins: Counts) -> tuple[Counts, Counts]:
    """Each force's shares in whole per cents, by fictitious play.

    The best of many noisy rows flatters itself, so the table is solved many times over with its noise added again.
    Tactics that cannot be told apart then share the battles. It is all in whole numbers, to be alike on any machine.
    """
    played = np.maximum(1, battles)
    coins = np.frombuffer(hashlib.shake_128(b"tables").digest(_TABLES * battles.size), np.uint8)
    signs = (coins & 1).astype(np.int64).reshape(_TABLES, *battles.shape) * 2 - 1
    means = _WHOLE * net_wins // played
    tables = means + signs * np.sqrt((_WHOLE**2 - means**2) / played).astype(np.int64)
    each = np.arange(_TABLES)
    gains, losses = tables.sum(axis=2), tables.sum(axis=1)
    rows, columns = np.zeros_like(gains), np.zeros_like(losses)
    for _ in range(_TURNS):
        row, column = gains.argmax(axis=1), losses.argmin(axis=1)
        rows[each, row] += 1
        columns[each, column] += 1
        gains += tables[each, :, column]
        losses += tables[each, row]
    return _per_cents(rows.sum(axis=0)), _per_cents(columns.sum(axis=0))


def _per_cents(counts: Counts) -> Counts:
    counts = np.where((100 * counts >= _RARE * counts.sum()) | (counts == counts.max()), counts, 0)
    shares: Counts = 100 * counts // counts.sum()
    shares[counts.argmax()] += 100 - shares.sum()
    return shares


def luck_of(battles: Counts, net_wins: Counts, camps: Sequence[Sequence[int | None]]) -> float:
    """The 95% margin of the mixes' score, from how it moves as each camp's tactics are left out: a jackknife.

    `camps` says where each force's tactics came from, with None for those that owe nothing to luck.
    """
    scores = []
    for camp in sorted({camp for side in camps for camp in side if camp is not None}):
        kept = np.ix_(*([place for place, each in enumerate(side) if each != camp] for side in camps))
        rows, columns = best_mixes(battles[kept], net_wins[kept])
        scores.append(int(rows @ (_WHOLE * net_wins[kept] // np.maximum(1, battles[kept])) @ columns) / 2e4 / _WHOLE)
    if (count := len(scores)) < 2:
        return 0.0
    mean = math.fsum(scores) / count
    variance = math.fsum((each - mean) * (each - mean) for each in scores) * (count - 1) / count
    return (_T_95[count - 2] if count - 2 < len(_T_95) else Z_95) * math.sqrt(variance)


def widened(estimate: Estimate, *lucks: float, lowest: float = 0.0) -> Estimate:
    """An interval from battles alone, with the margins of independent drills added."""
    value, extra = estimate.value, math.fsum(luck * luck for luck in lucks)
    below, above = (math.sqrt((end - value) * (end - value) + extra) for end in (estimate.low, estimate.high))
    return Estimate(value, max(lowest, value - below), min(1.0, value + above))
