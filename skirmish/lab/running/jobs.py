"""A run of battles to be played, and playing one chunk of it on whichever thread or machine is asked."""

import hashlib
import json
import os
import threading
import time
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from skirmish.battle.running import Outcomes, Runner
from skirmish.lab.running.tally import Tally, count_margins, count_meetings, count_results, winners_of
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.model import Scenario, Unit


@frozen(slots=False)
class Job:
    """With `detail`, units and places are counted too. With a `rival`, it plays the same battles for comparison.

    With `by_tactics`, each meeting of the forces' tactics is counted.
    """

    scenario: Scenario
    seed: int
    battles: range
    detail: bool = False
    rival: Scenario | None = None
    by_tactics: bool = False

    @cached_property
    def key(self) -> str:
        rival = self.rival and canonical_form(self.rival)
        return digest(
            [canonical_form(self.scenario), self.seed, self.battles.start, self.battles.stop, self.detail, rival]
            + [True] * self.by_tactics
        )


@frozen
class Chunk:
    tally: Tally
    outcomes: Outcomes | None
    seconds: float


def canonical_form(scenario: Scenario) -> dict[str, Any]:
    """The scenario as a document, without what has no bearing on its battles."""
    forces = tuple(evolve(force, colour=None, units=tuple(map(plain, force.units))) for force in scenario.forces)
    table = evolve(scenario.table, mat=None, image=None)
    return unstructure(evolve(scenario, name="", description="", expect=(), table=table, forces=forces))


def plain(unit: Unit) -> Unit:
    """The unit without what has no bearing on a battle."""
    idle = unit.figure or unit.image or unit.most is not None
    return evolve(unit, figure=None, image=None, most=None) if idle else unit


def digest(document: object) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, default=os.fspath).encode()).hexdigest()[:32]


class Runners(threading.local):
    """Each thread keeps its last scenario set out, with the sight lines that it has worked out so far."""

    def __init__(self) -> None:
        self._last: dict[bool, Runner] = {}

    def of(self, scenario: Scenario, is_rival: bool) -> Runner:
        if is_rival not in self._last or not self._last[is_rival].adopt(scenario):
            self._last.pop(is_rival, None)  # first, so that its memory can be used again
            self._last[is_rival] = Runner(scenario)
        return self._last[is_rival]


def play_chunk(runners: Runners, job: Job, first: int, count: int, keep_outcomes: bool) -> Chunk:
    runner, rival = runners.of(job.scenario, False), job.rival and runners.of(job.rival, True)
    start = time.perf_counter()
    if job.detail:
        outcomes, counts = runner.play_counting(job.seed, first, count)
        counts |= count_margins(job.scenario, outcomes, first)
    else:
        outcomes, counts = runner.play(job.seed, first, count), {}
    counts |= count_results(job.scenario, outcomes)
    if job.by_tactics:
        counts |= count_meetings(job.scenario, outcomes, job.seed, first)
    if job.rival and rival:
        theirs = rival.play(job.seed, first, count)
        counts |= {f"rival {key}": each for key, each in count_results(job.rival, theirs).items()}
        counts["pairs"] = np.bincount(3 * winners_of(outcomes) + winners_of(theirs), minlength=9).reshape(3, 3)
    if illegal := sum(each.take_illegal_proposals() for each in (runner, rival) if each):
        counts["illegal proposals"] = np.array(illegal)  # in the tally, so that a store remembers it too
    return Chunk(Tally(counts), outcomes if keep_outcomes else None, time.perf_counter() - start)
