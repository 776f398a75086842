"""Finding harmful upgrades among a sweep's points."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import NormalDist

from attrs import evolve, frozen

from skirmish.lab.stats.intervals import Z_95, Estimate, unpaired_difference
from skirmish.lab.upgrades.harm import CLEAR_HARM, HarmfulUpgrade, harm_in
from skirmish.scenario.model import Scenario


@frozen
class Measured:
    scenario: Scenario
    set: Mapping[str, object]
    score: Estimate


def harm_in_sweep(points: Sequence[Measured]) -> tuple[HarmfulUpgrade, ...]:
    """The worst for each path, between two points that differ in nothing else."""
    lines = {path: _lines(points, path) for path in points[0].set} if points else {}
    pairs = sum(math.comb(len(line), 2) for each in lines.values() for line in each)
    # Among many pairs some would look harmful by luck, so the bar rises with their number.
    caution = NormalDist().inv_cdf(1 - 0.025 / max(1, pairs)) / Z_95
    found: list[HarmfulUpgrade] = []
    for path, each in lines.items():
        swings = [swing for line in each for swing in _swings(line, caution)]
        for difference, before, after in sorted(swings, key=lambda swing: -abs(swing[0].value)):
            if harm := harm_in(before.scenario, after.scenario, {path: after.set[path]}, difference):
                found.append(evolve(harm[0], against=before.set))
                break
    return tuple(found)


def _lines(points: Sequence[Measured], path: str) -> list[list[Measured]]:
    """The points that differ only in `path`, by its rising value. None, as for no limit, comes last."""

    def rank(point: Measured) -> float:
        return value if isinstance(value := point.set[path], int | float) else math.inf

    lines = defaultdict(list)
    for point in sorted(points, key=rank):
        lines[tuple(value for other, value in point.set.items() if other != path)].append(point)
    return list(lines.values())


def _swings(line: Sequence[Measured], caution: float) -> Iterator[tuple[Estimate, Measured, Measured]]:
    """Each point against the highest and the lowest before it, where the two clearly differ."""
    highest = lowest = line[0]
    for point in line[1:]:
        for earlier in (highest, lowest):
            difference = unpaired_difference(earlier.score, point.score)
            if caution * difference.margin - abs(difference.value) < CLEAR_HARM:
                yield difference, earlier, point
        highest = max(highest, point, key=lambda each: each.score.value)
        lowest = min(lowest, point, key=lambda each: each.score.value)
