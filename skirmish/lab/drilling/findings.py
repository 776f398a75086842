"""What a drill found, and what that adds to a study's result."""

import json
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import Factory, asdict, evolve, field, frozen

from skirmish.battle.learning.learner import learns
from skirmish.battle.learning.weights import fits
from skirmish.lab.stats.intervals import Estimate, score
from skirmish.scenario.model import Scenario, Training

UNSETTLED = 0.06  # of luck, or of a fresh reply's gain
_FORMAT = 1


@frozen
class Practice:
    """`luck` is the 95% margin that the drilling adds to a score. `exploitability` is what a fresh reply gains."""

    luck: float
    exploitability: float

    @property
    def doubt(self) -> str | None:
        """Why the verdict is unsettled, if it is."""
        if self.exploitability > UNSETTLED:
            return f"more practice still gained a force {100 * self.exploitability:.0f} percentage points"
        return (
            f"the drill's runs disagree by ±{100 * self.luck:.0f} percentage points" if self.luck > UNSETTLED else None
        )


@frozen
class BriefPractice:
    """For drills too short to be tested by a fresh reply. `luck` is the mean margin that they add to a score."""

    luck: float

    @property
    def doubt(self) -> str | None:
        return None


@frozen
class Drill(Practice):
    """`before` is the first force's score with no drill. `scenario` has the training, and is played like any other.

    `gains` is what a fresh reply adds to each force's score. `learned` has sentences for each force that practised.
    """

    before: Estimate
    gains: Mapping[str, float]
    learned: Mapping[str, Sequence[str]]
    scenario: Scenario = field(repr=False)


@frozen
class DrilledChange(Practice):
    """`before` is the difference with no drill, and `luck` is the difference's."""

    before: Estimate
    original: Drill
    changed: Drill


@frozen
class Drilled:
    """A drill as it is kept; by default, none. Results are each force's wins, and the draws, in so many `battles`."""

    training: Training | None = None
    battles: int = 0
    before: list[list[int]] = Factory(list)  # by scenario
    runs: list[list[list[int]]] = Factory(list)  # by run, and then by scenario
    gains: list[list[float]] = Factory(list)  # by scenario, and then by force
    learned: list[list[list[str]]] = Factory(list)  # the same

    def trained(self, scenario: Scenario) -> Scenario:
        return evolve(scenario, training=self.training) if self.training else scenario

    def swapped(self) -> Self:
        def turned(results: list[list[int]]) -> list[list[int]]:
            return [[second, first, draws] for first, second, draws in results]

        by_force: dict[str, Any] = {key: [each[::-1] for each in getattr(self, key)] for key in ("gains", "learned")}
        return evolve(self, before=turned(self.before), runs=list(map(turned, self.runs)), **by_force)

    def luck(self, difference: bool = False) -> float:
        """Student's interval for the mean of the runs, less the part of their spread that is only their dice."""
        if not self.runs:
            return 0.0
        shares = np.divide(self.runs, self.battles)
        scores = shares[..., 0] + shares[..., 2] / 2
        dice = float((scores * (1 - scores) - shares[..., 2] / 4).mean()) / self.battles
        scores = scores[:, 1:] - scores[:, :1] if difference else scores
        freedom: int = (len(scores) - 1) * scores.shape[1]
        spread = max(float(scores.var(axis=0, ddof=1).mean()) - dice, dice * math.sqrt(0.75 / freedom))
        return round((1.96 + 2.4 / freedom + 3.8 / freedom**2) * math.sqrt(max(0.0, spread) / len(scores)), 6)

    def practice(self) -> Practice | None:
        """For all of its scenarios together."""
        gain = float(np.mean(self.gains, axis=0).max()) if self.gains else 0.0
        return Practice(self.luck(), round(max(0.0, gain), 6)) if self.battles else None

    def of(self, scenario: Scenario, place: int = 0) -> Drill | None:
        if not self.battles:
            return None
        forces, gains = list(enumerate(scenario.forces)), self.gains[place] if self.gains else [0.0, 0.0]
        return Drill(
            luck=self.luck(),
            exploitability=round(max(0.0, *gains), 6),
            before=score(self.before[place][0], self.before[place][2], self.battles),
            gains={force.name: round(max(0.0, gains[side]), 6) for side, force in forces},
            learned={force.name: self.learned[place][side] for side, force in forces if learns(force)},
            scenario=self.trained(scenario),
        )

    def to_bytes(self) -> bytes:
        head = asdict(evolve(self, training=None)) | {"format": _FORMAT, "slots": self.training and self.training.slots}
        return zlib.compress(json.dumps(head).encode() + b"\n" + (self.training.weights[0] if self.training else b""))

    @classmethod
    def from_bytes(cls, kept: bytes) -> Self | None:
        """None if it is damaged, or for other networks: it can always be made again."""
        try:
            text, _, weights = zlib.decompress(kept).partition(b"\n")
            head = json.loads(text)
            slots = tuple((str(key), int(slot)) for key, slot in head.pop("slots") or ())
            if head.pop("format") != _FORMAT or (slots and not fits(weights, [slot for _, slot in slots])):
                return None
            return cls(**head | {"training": Training((weights, weights), slots) if slots else None})
        except (zlib.error, ValueError, TypeError, KeyError, AttributeError):
            return None


def as_json(result: Any, *without: str) -> dict[str, Any]:
    """A result's fields, with `drill` only if there was one."""

    def is_told(attribute: Any, value: object) -> bool:
        absent = attribute.name == "drill" and value is None
        return not (absent or attribute.name in without or isinstance(value, Scenario))

    return asdict(result, filter=is_told)
