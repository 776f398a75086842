"""A batch: many battles of one scenario, counted."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from attrs import asdict, frozen

from skirmish.battle.running import ENDINGS, Outcomes, warm_up
from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number
from skirmish.errors import SkirmishError
from skirmish.lab.chunks import play_chunks, settle_workers
from skirmish.lab.intervals import Estimate, share
from skirmish.scenario.loading import changed
from skirmish.scenario.model import Scenario
from skirmish.words import suggestion


@frozen
class Batch:
    """`timeouts` counts battles that reached the round limit; `seconds` is the simulation alone."""

    seed: int
    battles: int
    wins: Mapping[str, int]
    draws: int
    timeouts: int
    mean_rounds: float
    endings: Mapping[str, int]
    seconds: float

    def win_share(self, force: str) -> Estimate:
        if force not in self.wins:
            raise SkirmishError(f"there is no force `{force}`; {suggestion(force, self.wins)}")
        return share(self.wins[force], self.battles)

    def draw_share(self) -> Estimate:
        return share(self.draws, self.battles)

    def to_json(self) -> dict[str, Any]:
        shares = {force: asdict(self.win_share(force)) for force in self.wins}
        return {**asdict(self), "win_shares": shares, "draw_share": asdict(self.draw_share())}


def simulate(
    scenario: Scenario, battles: int = 10_000, *, seed: int | None = None, workers: int | None = None
) -> Batch:
    """Play battles 0 to `battles` - 1 of a seed, on all cores. The numbers do not depend on `workers`."""
    return run_batch(changed(scenario, {}), battles, seed, workers, lambda first, outcomes: None)


def run_batch(
    scenario: Scenario, battles: int, seed: int | None, workers: int | None, on_chunk: Callable[[int, Outcomes], None]
) -> Batch:
    battles = whole_number("the number of battles", battles, 1, LAST_BATTLE)
    seed, workers = settle_seed(seed), settle_workers(workers)
    warm_up()
    winners, endings = np.zeros(3, np.int64), np.zeros(len(ENDINGS), np.int64)
    timeouts = rounds = 0
    start = time.perf_counter()
    for first, outcomes in play_chunks(scenario, seed, range(battles), workers):
        winners += np.bincount(outcomes["winner"] + 1, minlength=3)
        endings += np.bincount(outcomes["ending"], minlength=len(ENDINGS))
        timeouts += int(outcomes["timed_out"].sum())
        rounds += int(outcomes["rounds"].sum())
        on_chunk(first, outcomes)
    return Batch(
        seed=seed,
        battles=battles,
        wins={force.name: int(winners[side + 1]) for side, force in enumerate(scenario.forces)},
        draws=int(winners[0]),
        timeouts=timeouts,
        mean_rounds=rounds / battles,
        endings={ending: int(count) for ending, count in zip(ENDINGS, endings, strict=True) if ending},
        seconds=time.perf_counter() - start,
    )
