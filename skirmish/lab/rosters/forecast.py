"""Guessing how lists that have never met would fare, from the games of lists like them: a Gaussian process.

A game's log-odds are the difference of two strengths, plus how the lists suit each other, plus the table's own tilt.
Lists are alike when they spend their budgets alike.
"""

from collections.abc import Sequence

import numpy as np

from skirmish.lab.rosters.arena import Results
from skirmish.lab.stats.fitting import chance
from skirmish.odds.matrices import Floats
from skirmish.scenario.games.lists import Army

# How far each cause is expected to move the log-odds.
_SPENDING, _EACH_UNIT, _MIXTURE, _QUIRK, _SUITING, _TILT, _GAME = 5.0, 3.0, 1.5, 0.2, 1.0, 1.5, 0.35
_BY_TABLE = 0.15  # the part of strength that differs from table to table
_ALIKE = 0.45  # lists whose spending differs by this much have little in common
_MOST_GAMES = 1200  # the latest; the work goes as the cube


class Forecast:
    """`shares` has a row for each unit: the share of the budget that it spends on each line and option."""

    def __init__(self, results: Results, shares: Floats, tables: int) -> None:
        games = list(results)[-_MOST_GAMES:]
        self._shares, self._tables = shares, tables
        self._first = self._spending([game.first for game in games])
        self._second = self._spending([game.second for game in games])
        self._table = np.array([game.table for game in games])
        (ff, near_ff), (ss, near_ss), (fs, near_fs) = (
            _likeness(*pair) for pair in ((self._first,) * 2, (self._second,) * 2, (self._first, self._second))
        )
        same_table = self._table[:, None] == self._table
        prior = (ff + ss - fs - fs.T) * (1 + _BY_TABLE * same_table) + _TILT**2 * same_table
        prior += _SUITING**2 * (near_ff * near_ss - near_fs * near_fs.T)
        battles = np.array([results[game].battles for game in games], float)
        scores = (np.array([results[game].score().value for game in games]) * battles + 0.5) / (battles + 1)
        noise = 1 / ((battles + 1) * scores * (1 - scores)) + _GAME**2
        self._inverse = np.linalg.inv(prior + np.diag(noise))
        self._pull = self._inverse @ np.log(scores / (1 - scores))

    def _spending(self, armies: Sequence[Army]) -> Floats:
        spent = np.zeros((len(armies), self._shares.shape[1]))
        for row, army in zip(spent, armies, strict=True):
            for unit, count in army:
                row += count * self._shares[unit]
        return spent

    def _evidence(self, armies: Sequence[Army]) -> tuple[Floats, Floats, Floats]:
        """What each game says of each list's strength, and how like its first and second list each one is."""
        spent = self._spending(armies)
        (first, near_first), (second, near_second) = _likeness(spent, self._first), _likeness(spent, self._second)
        return first - second, near_first, near_second

    def scores(self, armies: Sequence[Army], rivals: Sequence[Army]) -> Floats:
        """Each list's score against each rival, over all tables and both edges."""
        (own, own_first, own_second), (theirs, first, second) = self._evidence(armies), self._evidence(rivals)
        suiting = _SUITING**2 * ((own_first * self._pull) @ second.T - (own_second * self._pull) @ first.T)
        total = np.zeros_like(suiting)
        for table in range(self._tables):
            pull = self._pull * (1 + _BY_TABLE * (self._table == table))
            lead = (own @ pull)[:, None] - theirs @ pull + suiting
            tilt = _TILT**2 * self._pull[self._table == table].sum()
            total += chance(lead + tilt) + chance(lead - tilt)
        return np.asarray(total / (2 * self._tables), float).round(6)

    def doubts(self, armies: Sequence[Army], leader: Army) -> Floats:
        """The standard error, in log-odds, of each list's strength less the leader's."""
        evidence, spent = self._evidence([leader, *armies])[0], self._spending([leader, *armies])
        gaps, apart = evidence[1:] - evidence[0], spent[1:] - spent[0]
        squares = (apart**2).sum(axis=1)
        prior = _SPENDING**2 * apart.sum(axis=1) ** 2 + _EACH_UNIT**2 * squares + 2 * _QUIRK**2 * (squares > 0)
        prior += 2 * _MIXTURE**2 * (1 - np.exp(-squares / (2 * _ALIKE**2)))
        return np.asarray(np.sqrt((prior - ((gaps @ self._inverse) * gaps).sum(axis=1)).clip(0)).round(6), float)


def _likeness(these: Floats, those: Floats) -> tuple[Floats, Floats]:
    """The covariance of the lists' strengths, and their nearness from 0 to 1."""
    overlap = these @ those.T
    squares = ((these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) - 2 * overlap).clip(0)
    near = np.exp(-squares / (2 * _ALIKE**2))
    spending = np.outer(these.sum(axis=1), those.sum(axis=1))
    return _SPENDING**2 * spending + _EACH_UNIT**2 * overlap + _MIXTURE**2 * near + _QUIRK**2 * (squares < 1e-12), near
