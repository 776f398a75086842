"""Climbing a noisy gradient, by arithmetic that every machine does alike.

This is Adam, along the axes on which a head's gradients vary (SOAP: Vyas and others, 2024). Matrices are rounded so
that their products are exact, and so do not depend on the order in which a library adds them up.
"""

import math

import numpy as np

from skirmish.odds.matrices import Floats

_BITS = 21  # two such numbers, and a sum of 2,048 of their products, fit a double
_DAMPING = 0.3


def _rounded(matrix: Floats) -> Floats:
    scale = math.ldexp(1.0, _BITS - max(-500, math.frexp(float(np.abs(matrix).max()))[1]))
    return np.rint(matrix * scale) / scale


def _nearer_axes(spread: Floats, axes: Floats) -> Floats:
    """One step of orthogonal iteration."""
    steady = spread + np.eye(len(spread)) * (1e-4 * spread.trace() / len(spread) + 1e-30)
    rows = np.ascontiguousarray((_rounded(steady) @ axes).T)
    for place, row in enumerate(rows):
        row /= math.sqrt((row * row).sum()) + 1e-300
        rows[place + 1 :] -= (rows[place + 1 :] * row).sum(axis=1, keepdims=True) * row
    return _rounded(rows.T)


class Adam:
    def __init__(self, shape: tuple[int, int]) -> None:
        self.steps, self.mean, self.square = 0, np.zeros(shape), np.zeros(shape)

    def direction(self, gradient: Floats) -> Floats:
        """About 1 in size where the gradient is steady, and less where it is noise."""
        self.steps += 1
        self.mean += 0.15 * (gradient - self.mean)
        self.square += max(0.02, 1 / self.steps) * (gradient * gradient - self.square)
        return self.mean / np.sqrt(self.square + _DAMPING * self._usual() + 1e-12)

    def _usual(self) -> float:
        sample = self.square.ravel()[::7]
        return float(np.median(sample[sample > 0])) if sample.any() else 0.0


class Soap(Adam):
    def __init__(self, shape: tuple[int, int]) -> None:
        super().__init__(shape)
        self.spreads = [np.zeros((size, size)) for size in shape]
        self.axes = [np.eye(size) for size in shape]

    def direction(self, gradient: Floats) -> Floats:
        gradient, share = _rounded(gradient), max(0.02, 1 / (self.steps + 1))
        for spread, latest in zip(self.spreads, (gradient @ gradient.T, gradient.T @ gradient), strict=True):
            spread += share * (latest - spread)
        if self.steps in (2, 5) or self.steps % 60 == 12:
            old, self.axes = self.axes, [_nearer_axes(*each) for each in zip(self.spreads, self.axes, strict=True)]
            left, right = (_rounded(before.T @ after) for before, after in zip(old, self.axes, strict=True))
            self.mean = _turned(self.mean, left, right)
            self.square = _turned(self.square, _rounded(left * left), _rounded(right * right))
        left, right = self.axes
        return _turned(super().direction(_turned(gradient, left, right)), left.T, right.T)


def _turned(matrix: Floats, left: Floats, right: Floats) -> Floats:
    return _rounded(left.T @ _rounded(matrix)) @ right
