"""What is kept of a run of battles. Tallies add up exactly, so no figure depends on how the run was cut up."""

import json
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from skirmish.battle.running import ENDINGS, Outcomes
from skirmish.lab.stats.intervals import Estimate, paired_difference, score
from skirmish.scenario.model import Scenario

Counts = NDArray[np.int64]

NO_BATTLE = np.iinfo(np.int64).max
_MARGINS = 100


class Tally:
    """Arrays by name. Wherever one goes by winner, the order is the first force, the second, and a draw."""

    def __init__(self, counts: Mapping[str, Counts]) -> None:
        self.counts = dict(counts)

    def __getitem__(self, key: str) -> Counts:
        return self.counts[key]

    def __add__(self, other: "Tally") -> "Tally":
        counts = self.counts | other.counts
        for key in self.counts.keys() & other.counts.keys():
            counts[key] = (np.minimum if key == "examples" else np.add)(self[key], other[key])
        return Tally(counts)

    @property
    def battles(self) -> int:
        return int(self["winners"].sum()) if self.counts else 0

    @property
    def draws(self) -> int:
        return int(self["winners"][2])

    def wins(self, scenario: Scenario) -> dict[str, int]:
        return {force.name: int(self["winners"][side]) for side, force in enumerate(scenario.forces)}

    def score(self, side: int = 0) -> Estimate:
        return score(int(self["winners"][side]), self.draws, self.battles)

    def difference(self, worth: Sequence[float] = (1, 0, 0.5)) -> Estimate:
        """The rival's mean less the scenario's, given what each result is worth: by default, the first's score."""
        counts: Counter[float] = Counter()
        for was, row in enumerate(self["pairs"].tolist()):
            for now, count in enumerate(row):
                counts[worth[now] - worth[was]] += count
        return paired_difference(counts)

    @property
    def illegal_proposals(self) -> int:
        return int(self.counts.get("illegal proposals", 0))

    @property
    def mean_rounds(self) -> float:
        return int(self["rounds"] @ np.arange(len(self["rounds"]))) / self.battles

    def to_bytes(self) -> bytes:
        return zlib.compress(json.dumps({key: each.tolist() for key, each in self.counts.items()}).encode(), 1)

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Tally":
        counts = {key: np.array(each, np.int64) for key, each in json.loads(zlib.decompress(stored)).items()}
        for key in counts.keys() & {"endings", "rival endings"}:  # an older store knows fewer endings
            counts[key] = np.pad(counts[key], (0, len(ENDINGS) - len(counts[key])))
        return cls(counts)


def winners_of(outcomes: Outcomes) -> Counts:
    return np.asarray(outcomes["winner"] % 3, np.int64)


def count_results(scenario: Scenario, outcomes: Outcomes) -> dict[str, Counts]:
    return {
        "winners": np.bincount(winners_of(outcomes), minlength=3),
        "endings": np.bincount(outcomes["ending"], minlength=len(ENDINGS)),
        "rounds": np.bincount(outcomes["rounds"], minlength=scenario.round_limit + 1),
        "timeouts": np.array(outcomes["timed_out"].sum()),
    }


def count_margins(scenario: Scenario, outcomes: Outcomes, first: int) -> dict[str, Counts]:
    """How many battles each force won by each margin from 0 to 100, and the first example of each."""
    wounds = [sum(sum(each.unit.wounds_each) for each in scenario.mustered() if each.side == side) for side in (0, 1)]
    winners, battles = winners_of(outcomes), np.arange(len(outcomes))
    won, lost, points = winners % 2, outcomes["lost"] / wounds, outcomes["points"]
    lead = (points[battles, won] - points[battles, 1 - won]) / np.maximum(1, points.sum(axis=1))
    on_time = (lead + np.maximum(0, lost[battles, 1 - won] - lost[battles, won])) / 2
    outright = np.isin(outcomes["ending"], [ENDINGS.index(each) for each in ("wipe-out", "vital", "broken", "mission")])
    margins = (np.where(outright, 1 - lost[battles, won], on_time) * _MARGINS).astype(int) * (winners < 2)
    counts, examples = np.zeros((3, _MARGINS + 1), np.int64), np.full((3, _MARGINS + 1), NO_BATTLE)
    np.add.at(counts, (winners, margins), 1)
    np.minimum.at(examples, (winners, margins), battles + first)
    return {"margins": counts, "examples": examples}
