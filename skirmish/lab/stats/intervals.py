"""How sure a measured figure is."""

import math
from collections.abc import Iterable, Mapping

from attrs import frozen

Z_95 = 1.959963984540054
TO_99 = 1.31  # widens a 95% margin


@frozen
class Estimate:
    """A measured value and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.high - self.value, self.value - self.low)


def around(value: float, variance: float) -> Estimate:
    """The normal interval, for a sum or a mean of many battles."""
    margin = Z_95 * math.sqrt(max(0.0, variance))
    return Estimate(value, value - margin, value + margin)


def paired_difference(counts: Mapping[float, int]) -> Estimate:
    """The mean of differences from -1 to 1. Half a battle is added at each end, so that no change is never certain."""
    battles = sum(counts.values())
    mean = sum(difference * count for difference, count in counts.items()) / battles
    square = (sum(difference**2 * count for difference, count in counts.items()) + 1) / (battles + 2)
    rough = around(mean, (square - (mean * battles / (battles + 2)) ** 2) / (battles + 2))
    return Estimate(mean, max(-1.0, rough.low), min(1.0, rough.high))


def unpaired_difference(before: Estimate, after: Estimate) -> Estimate:
    """Newcombe's interval. It errs on the wide side for two figures that come from the same dice."""
    value = after.value - before.value
    down = math.hypot(after.value - after.low, before.high - before.value)
    return Estimate(value, value - down, value + math.hypot(after.high - after.value, before.value - before.low))


def share(successes: float, trials: int) -> Estimate:
    """Wilson's interval, which stays honest for shares near 0 and 1."""
    value, pull = successes / trials, Z_95 * Z_95 / trials
    middle = (value + pull / 2) / (1 + pull)
    half = math.sqrt(pull * (value * (1 - value) + pull / 4)) / (1 + pull)
    return Estimate(value, max(0.0, middle - half) if successes else 0.0, min(1.0, middle + half) if value < 1 else 1.0)


def score(wins: int, draws: int, battles: int) -> Estimate:
    """Wins plus half the draws, as a share. This is Wilson's interval with the narrower spread that draws give."""
    value, pull = (wins + draws / 2) / battles, Z_95 * Z_95 / battles
    spread = max(0.0, value * (1 - value) - draws / battles / 4)
    middle, half = (value + pull / 2) / (1 + pull), math.sqrt(pull * (spread + pull / 4)) / (1 + pull)
    return Estimate(value, min(value, max(0.0, middle - half)), max(value, min(1.0, middle + half)))


def widened(estimate: Estimate, luck: float, lowest: float = 0.0) -> Estimate:
    """With a further margin, that is independent of its own."""
    if not luck:
        return estimate
    below, above = (math.hypot(abs(end - estimate.value), luck) for end in (estimate.low, estimate.high))
    return Estimate(estimate.value, max(lowest, estimate.value - below), min(1.0, estimate.value + above))


def blended(parts: Iterable[tuple[float, Estimate]]) -> Estimate:
    """The weighted mean of independent estimates."""
    weights, estimates = zip(*parts, strict=True)
    shares = [(weight / math.fsum(weights), each) for weight, each in zip(weights, estimates, strict=True)]
    value = math.fsum(share * each.value for share, each in shares)
    below = math.hypot(*(share * (each.value - each.low) for share, each in shares))
    above = math.hypot(*(share * (each.high - each.value) for share, each in shares))
    return Estimate(*(round(min(1.0, max(0.0, end)), 6) for end in (value, value - below, value + above)))


def opposite(score: Estimate) -> Estimate:
    """The enemy's."""
    return Estimate(*(round(1 - each, 6) for each in (score.value, score.high, score.low)))
