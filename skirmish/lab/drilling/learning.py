"""An evolution strategy for one force: try many variations of its tactics, and move towards those that did well.

Everything is counted in whole hundredths of a step, so that a seed learns the same on every machine.
"""

import hashlib

import numpy as np

from skirmish.battle.packing.tactics import WEIGHTS
from skirmish.lab.running.tally import Counts
from skirmish.scenario.model import MOST_STEPS, Force, Tactics

_SPREAD = (40, 40)  # of a variation: for the whole force, and for each unit on top of that
_PACE = 14  # for each standard error of evidence
_DOUBT = 1.5  # standard errors at which evidence counts by half
_KEPT = 0.97  # so that what does not matter drifts back to the commander's own
_SLIGHT = 10  # not worth writing down
_FURTHEST = 100 * MOST_STEPS - sum(_SPREAD)


class Learner:
    """`steps` go by stat line and weight. Copies of a unit learn together."""

    def __init__(self, force: Force, start: Tactics | None = None) -> None:
        self._paths = [f"{unit.name}.{weight}" for unit in force.units if unit.count for weight in WEIGHTS]
        given = dict(start.steps if start else ())
        self.steps = np.array([round(100 * given.get(path, 0)) for path in self._paths], np.int64)
        self.steps = self.steps.reshape(-1, len(WEIGHTS)).clip(-_FURTHEST, _FURTHEST)
        self._signs: Counts = np.zeros(0, np.int64)

    @property
    def tactics(self) -> Tactics:
        pairs = zip(self._paths, self.steps.ravel().tolist(), strict=True)
        return Tactics(steps=tuple((path, steps / 100) for path, steps in pairs if abs(steps) >= _SLIGHT))

    def variations(self, pairs: int, name: str) -> list[Tactics]:
        """Pairs of opposites, drawn from `name`."""
        shape = (pairs, 1 + len(self.steps), len(WEIGHTS))
        noise = np.frombuffer(hashlib.shake_128(name.encode()).digest(int(np.prod(shape))), np.uint8)
        signs = (noise & 1).astype(np.int64).reshape(shape) * 2 - 1
        self._signs = np.concatenate([signs, -signs])
        tried = self.steps + _SPREAD[0] * self._signs[:, :1] + _SPREAD[1] * self._signs[:, 1:]
        rows = (tried.reshape(len(tried), -1) / 100).tolist()
        return [Tactics(steps=tuple(zip(self._paths, row, strict=True))) for row in rows]

    def learn(self, battles: Counts, rewards: Counts) -> None:
        """From each of the last variations' battles, and the sum of its rewards in them."""
        surplus = rewards - battles * rewards.sum() // max(1, int(battles.sum()))
        half = len(surplus) // 2
        gaps = surplus[:half] - surplus[half:]
        evidence = np.tensordot(gaps, self._signs[:half], 1) / np.sqrt(max(1, int(gaps @ gaps)))
        moves = _PACE * evidence * np.abs(evidence) / (np.abs(evidence) + _DOUBT)
        moved = np.rint(_KEPT * self.steps + moves[:1] + moves[1:])
        self.steps = moved.astype(np.int64).clip(-_FURTHEST, _FURTHEST)
