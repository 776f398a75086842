"""Scores in plain words."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from skirmish.lab.stats.intervals import Estimate
from skirmish.scenario.model import Scenario
from skirmish.words import listing, percent

_EVEN = 0.02  # nobody at a table would notice less


def as_range(estimate: Estimate) -> str:
    return f"{percent(estimate.low)} to {percent(estimate.high)}"


def with_interval(estimate: Estimate) -> str:
    return f"{percent(estimate.value)} ({as_range(estimate)})"


def in_points(estimate: Estimate) -> str:
    parts = (max(-100, min(100, 100 * part)) for part in (estimate.value, estimate.low, estimate.high))
    return "{:+z.1f} percentage points ({:+z.1f} to {:+z.1f})".format(*parts)


def favourite(score: Estimate) -> int | None:
    """The side that a score of the first force's shows to be clearly ahead."""
    if score.low <= 0.5 <= score.high or abs(score.value - 0.5) < _EVEN:
        return None
    return int(score.value < 0.5)


class Drilling(Protocol):
    @property
    def doubt(self) -> str | None: ...


def verdict(score: Estimate, names: Sequence[str], drill: Drilling | None = None) -> str:
    side = favourite(score)
    if drill and drill.doubt:
        return f"Unsettled: {names[0]} scores {with_interval(score)}, but {drill.doubt}."
    if side is None:
        unsure = "No clear favourite" if drill else "Too few battles to tell"
        judgement = "Close to even" if score.low > 0.45 and score.high < 0.55 else unsure
        return f"{judgement}: {names[0]} scores {with_interval(score)}."
    own = Estimate(1 - score.value, 1 - score.high, 1 - score.low) if side else score
    lead = "has a slight edge" if own.value < 0.56 else "is favoured" if own.value < 0.7 else "is strongly favoured"
    return f"{names[side]} {lead}: it scores {with_interval(own)}."


def not_simulated(scenarios: Iterable[Scenario]) -> list[str]:
    """The sentence that goes with every verdict, if any special is only a text."""
    names = list(dict.fromkeys(name for each in scenarios for name in each.rulebook.unsimulated))
    if not names:
        return []
    return [f"{listing(names, 'and')} {'was' if len(names) == 1 else 'were'} not simulated, having only a text."]
