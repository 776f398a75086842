"""One run of a drill. It is played a stage at a time, on whichever thread or machine is free, and always ends alike."""

import time
from typing import Self

from attrs import define, evolve

from skirmish.battle.learning import weights
from skirmish.battle.learning.learner import Learner
from skirmish.lab.drilling.source import MOST_SCENARIOS, Source
from skirmish.lab.running.jobs import Runners
from skirmish.scenario.model import Training

FIRST_SEED = 0x4452494C4C << 16  # so that the battles which are reported have never been met
_VISITS = 4  # the most scenarios in one step


@define
class Run:
    source: Source
    learner: Learner
    seed: int
    battles: int  # in each step

    @property
    def is_done(self) -> bool:
        return self.learner.is_done

    @property
    def done(self) -> int:
        return self.learner.steps * self.battles

    def advance(self, runners: Runners, seconds: float) -> Self:
        """Take a step, and then more for so long."""
        until, learner = time.monotonic() + seconds, self.learner
        slots = training_of(self.source, learner.start, learner.start)
        scenarios = [evolve(each, training=slots) for each in self.source.scenarios]
        visits = min(_VISITS, len(scenarios))
        while True:
            gradient = learner.new_gradient()
            for visit in range(visits):
                runner = runners.of(scenarios[(learner.steps * visits + visit) % len(scenarios)], MOST_SCENARIOS)
                first, end = (self.done + self.battles * part // visits for part in (visit, visit + 1))
                learner.practise(runner, self.seed, range(first, end), gradient, runners.record)
            learner.climb([gradient])
            if learner.is_done or time.monotonic() > until:
                return self


def new_run(source: Source, number: int, start: weights.Rows, share: float = 1, side: int | None = None) -> Run:
    recipe = evolve(source.recipe, steps=max(1, round(source.recipe.steps * share)))
    if start is not weights.stock():  # the time for wild tries is over, and a reply must meet the enemy as it plays
        recipe = evolve(recipe, temperatures=(recipe.temperatures[1],) * 2)
    learner = Learner(start, 1 + max(source.slots.values()), recipe, side)
    return Run(source, learner, FIRST_SEED + number, max(1, source.battles // source.recipe.steps))


def training_of(source: Source, first: weights.Rows, second: weights.Rows) -> Training:
    return Training((weights.to_bytes(first), weights.to_bytes(second)), tuple(source.slots.items()))
