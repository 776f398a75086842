"""A drill: a few runs learn apart from the stock veteran, and their weights are averaged.

The spread of the runs' own scores gives its luck. Each force then practises once more against an enemy that has
stopped learning, to show how much was left to find. If either figure is large, the runs go on, up to twice.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from skirmish.battle.chronicles import chronicles
from skirmish.battle.learning import weights
from skirmish.battle.running import warm_up
from skirmish.lab.drilling import cache
from skirmish.lab.drilling import source as sources
from skirmish.lab.drilling.findings import Drilled
from skirmish.lab.drilling.habits import Habits, lessons
from skirmish.lab.drilling.runs import FIRST_SEED, Run, new_run, training_of
from skirmish.lab.drilling.source import Source, source_of
from skirmish.lab.running.executors import log
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Result, Steps
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.verdicts import not_simulated, with_interval
from skirmish.scenario.model import Scenario, Training
from skirmish.words import printable

# Shares of a run's battles
_FOR_MORE, _FOR_A_REPLY, _FOR_A_SCORE, _FOR_HABITS = 1.5, 0.4, 0.22, 0.012
_ENOUGH = 0.05  # of luck, or of a reply's gain, for the runs to go on
_MOST_TERMS = 3
_TOLD = 2  # scenarios whose habits are put into words


def drill(
    scheduler: Scheduler,
    scenarios: Sequence[Scenario],
    then: int = 0,
    variants: bool = True,
    so_far: Callable[[], Result | None] = lambda: None,
    quietly: bool = False,
) -> Steps[Result, Drilled]:
    """`then` is how many battles are to follow, for the time left. With no drill wanted, the result changes nothing."""
    for caveat in () if quietly else not_simulated(scenarios):  # every study comes this way
        log.warning("%s", printable(caveat))
    if not scheduler.drills:
        return Drilled()
    source = source_of(scenarios, variants)
    found = kept_drill(scheduler, source)
    if found is None:
        found = yield from _Drill(scheduler, source, so_far).run(then)
        cache.keep(source, found)
    scheduler.keep(source.key, found.to_bytes())
    scheduler.plan(then)
    return found.swapped() if source.swapped else found


def is_ready(scheduler: Scheduler, scenario: Scenario) -> bool:
    return not scheduler.drills or kept_drill(scheduler, source_of([scenario])) is not None


def kept_drill(scheduler: Scheduler, source: Source) -> Drilled | None:
    return Drilled.from_bytes(scheduler.kept(source.key)) or cache.find(source)


class _Drill:
    def __init__(self, scheduler: Scheduler, source: Source, so_far: Callable[[], Any]) -> None:
        self._scheduler, self._source, self._so_far = scheduler, source, so_far
        self._battles = max(1, round(source.battles * _FOR_A_SCORE / min(len(source.scenarios), 16)))

    def run(self, then: int) -> Steps[Any, Drilled]:
        source, runs, sides = self._source, sources.RUNS, self._source.learners
        scores = (runs + 2 + len(sides)) * self._battles * len(source.scenarios)
        self._scheduler.plan(round((runs + _FOR_A_REPLY * len(sides)) * source.battles) + scores + then)
        (before,) = yield from self._play([None], seeds=[0])
        found = Drilled(battles=self._battles, before=[tally["winners"].tolist() for tally in before])
        if not sides:
            return found
        self._announce(before)
        with cache.unfinished(source) as stages:
            own = stages.setdefault("runs", [new_run(source, number, weights.stock()) for number in range(runs)])
            found = yield from self._term(found, own, stages, 0)
            for term in range(1, _MOST_TERMS):
                if not (practice := found.practice()) or max(practice.luck, practice.exploitability) < _ENOUGH:
                    break
                self._scheduler.announce("Play has not settled yet, so they are practising on.")
                self._scheduler.plan(
                    round((_FOR_MORE * runs + _FOR_A_REPLY * len(sides)) * source.battles) + scores + then
                )
                more = [new_run(source, 2 * term * runs + n, run.learner.mean, _FOR_MORE) for n, run in enumerate(own)]
                own = stages.setdefault(f"runs {term}", more)
                found = yield from self._term(found, own, stages, term)
            return evolve(found, learned=(yield from self._habits(found.training)))

    def _term(self, found: Drilled, own: list[Run], stages: dict[str, list[Run]], term: int) -> Steps[Any, Drilled]:
        """Finish these runs, and test their mean on battles that no earlier term has met."""
        source, runs, sides = self._source, len(own), self._source.learners
        yield from self._scheduler.carry_out(own, self._so_far)
        mean = weights.from_bytes(weights.to_bytes(np.mean([run.learner.mean for run in own], axis=0)))
        replies = [new_run(source, (2 * term + 1) * runs + side, mean, _FOR_A_REPLY, side) for side in sides]
        replies = stages.setdefault(f"replies {term}", replies)
        yield from self._scheduler.carry_out(replies, self._so_far)
        training = training_of(source, mean, mean)
        trainings = [training_of(source, run.learner.mean, run.learner.mean) for run in own]
        trainings += [training, *(self._with_reply(mean, run) for run in replies)]
        seeds = [*range(1, runs + 1), *[0] * (1 + len(sides))]
        tallies = yield from self._play(trainings, [seed + term * (runs + 1) for seed in seeds])
        gains = [[0.0, 0.0] for _ in source.scenarios]
        for side, replied in zip(sides, tallies[runs + 1 :], strict=True):
            for gain, was, now in zip(gains, tallies[runs], replied, strict=True):
                gain[side] = now.score(side).value - was.score(side).value
        results = [[tally["winners"].tolist() for tally in each] for each in tallies[:runs]]
        return evolve(found, training=training, runs=results, gains=gains)

    def _announce(self, before: list[Tally]) -> None:
        side = int(self._source.swapped)
        name = self._source.scenarios[0].forces[side].name
        if self._source.variants and len(before) <= _TOLD:
            scores = ", and with the change ".join(with_interval(tally.score(side)) for tally in before)
            self._scheduler.announce(f"Provisional, with no drill: {name} scores {scores}.")
        self._scheduler.announce("Both forces are practising first. --no-drill skips that, for a rougher verdict.")

    def _with_reply(self, mean: weights.Rows, reply: Run) -> Training:
        return training_of(
            self._source, *(reply.learner.mean if side == reply.learner.side else mean for side in (0, 1))
        )

    def _play(self, trainings: Sequence[Training | None], seeds: Sequence[int]) -> Steps[Any, list[list[Tally]]]:
        """By training, and then by scenario."""
        jobs = [
            Job(evolve(scenario, training=training), FIRST_SEED - 1 - seed, range(self._battles))
            for scenario in self._source.scenarios
            for training, seed in zip(trainings, seeds, strict=True)
        ]
        tallies = yield from self._scheduler.steps(jobs, lambda _: self._so_far())
        return [tallies[place :: len(trainings)] for place in range(len(trainings))]

    def _habits(self, training: Training | None) -> Steps[Any, list[list[list[str]]]]:
        source, learned = self._source, []
        warm_up()  # a cluster may have played all else
        for scenario in source.scenarios if source.variants and len(source.scenarios) <= _TOLD else ():
            habits = Habits(scenario), Habits(scenario)
            for each, played in zip(habits, (scenario, evolve(scenario, training=training)), strict=True):
                for events in chronicles(played, FIRST_SEED - 1, range(min(120, round(source.battles * _FOR_HABITS)))):
                    each.add(events)
                    yield self._scheduler.progress(self._so_far)
            learned.append([lessons(*habits, side) for side in (0, 1)])
        return learned
