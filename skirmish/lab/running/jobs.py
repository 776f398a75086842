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

from skirmish.battle.learning.learner import new_record
from skirmish.battle.running import Outcomes, Runner
from skirmish.lab.running.tally import Tally, count_margins, count_results, winners_of
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.model import Scenario, Unit
from skirmish.scenario.values import keys_of

_IDLE = {name: getattr(Unit(), name) for name, key in keys_of(Unit).items() if not key.plays}


@frozen(slots=False)
class Job:
    """With `detail`, units and places are counted too. With a `rival`, it plays the same battles for comparison."""

    scenario: Scenario
    seed: int
    battles: range
    detail: bool = False
    rival: Scenario | None = None

    @cached_property
    def key(self) -> str:
        rival, training = self.rival and canonical_form(self.rival), self.scenario.training
        parts = [canonical_form(self.scenario), self.seed, self.battles.start, self.battles.stop, self.detail, rival]
        return digest([*parts, hashlib.sha256(b"".join(training.weights)).hexdigest()] if training else parts)


@frozen
class Chunk:
    tally: Tally
    outcomes: Outcomes | None
    seconds: float


def canonical_form(scenario: Scenario) -> dict[str, Any]:
    """The scenario as a document, without what has no bearing on its battles."""
    forces = tuple(evolve(force, colour=None, units=tuple(map(plain, force.units))) for force in scenario.forces)
    table = evolve(scenario.table, mat=None, image=None)
    document = unstructure(evolve(scenario, name="", description="", expect=(), table=table, forces=forces))
    # Stores know their jobs by this, and `edges` has always been left unsaid in it.
    is_all_placed = all(unit.at for force in scenario.forces for unit in force.units)
    if document.pop("deployment", None) != "edges" and not (is_all_placed and scenario.deployment == "chosen"):
        document["deployment"] = scenario.deployment
    return document


def plain(unit: Unit) -> Unit:
    """The unit without what has no bearing on a battle."""
    unit = unit.equipped
    idle = {name: default for name, default in _IDLE.items() if getattr(unit, name) != default}
    return evolve(unit, **idle) if idle else unit


def digest(document: object) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, default=os.fspath).encode()).hexdigest()[:32]


class Runners(threading.local):
    """Each thread keeps its last scenarios set out, with the sight lines that it has worked out so far."""

    def __init__(self) -> None:
        self._kept: dict[Scenario, Runner] = {}

    @cached_property
    def record(self) -> Any:
        return new_record()

    def of(self, scenario: Scenario, most: int) -> Runner:
        runner = self._kept.pop(untrained := evolve(scenario, training=None), None)
        while len(self._kept) >= most:  # first, so that its memory can be used again
            del self._kept[next(iter(self._kept))]
        self._kept[untrained] = runner = runner or Runner(scenario)
        runner.adopt(scenario)
        return runner


def play_chunk(runners: Runners, job: Job, first: int, count: int, keep_outcomes: bool) -> Chunk:
    runner, rival = runners.of(job.scenario, 1 + bool(job.rival)), job.rival and runners.of(job.rival, 2)
    start = time.perf_counter()
    if job.detail:
        outcomes, counts = runner.play_counting(job.seed, first, count)
        counts |= count_margins(job.scenario, outcomes, first)
    else:
        outcomes, counts = runner.play(job.seed, first, count), {}
    counts |= count_results(job.scenario, outcomes)
    if job.rival and rival:
        theirs = rival.play(job.seed, first, count)
        counts |= {f"rival {key}": each for key, each in count_results(job.rival, theirs).items()}
        counts["pairs"] = np.bincount(3 * winners_of(outcomes) + winners_of(theirs), minlength=9).reshape(3, 3)
    if illegal := sum(each.take_illegal_proposals() for each in (runner, rival) if each):
        counts["illegal proposals"] = np.array(illegal)  # in the tally, so that a store remembers it too
    return Chunk(Tally(counts), outcomes if keep_outcomes else None, time.perf_counter() - start)
