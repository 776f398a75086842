"""Brief drills, side by side: a game has too many match-ups for each to get a full one.

There are fewer and shorter runs, and no fresh replies. What is left unlearned is judged from how far a score moved.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

import numpy as np
from attrs import evolve

from skirmish.battle.learning import weights
from skirmish.lab.drilling import cache
from skirmish.lab.drilling.drill import kept_drill
from skirmish.lab.drilling.findings import Drilled
from skirmish.lab.drilling.runs import FIRST_SEED, Run, new_run, training_of
from skirmish.lab.drilling.source import Source, source_of
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Result, Steps
from skirmish.scenario.model import Scenario

RUNS = 3
EFFORT = 0.18  # of a full drill's battles in a run
_FOR_A_SCORE = 0.17  # of a run's battles


def brief_source(scenarios: Sequence[Scenario], effort: float = EFFORT) -> Source:
    return evolve(source_of(scenarios, variants=False), effort=effort)


def battles_for(source: Source) -> int:
    return RUNS * (source.battles + _scored_on(source) * len(source.scenarios))


def _scored_on(source: Source) -> int:
    return max(1, round(source.battles * _FOR_A_SCORE / len(source.scenarios)))


def drill_briefly(
    scheduler: Scheduler,
    groups: Sequence[Sequence[Scenario]],
    effort: float = EFFORT,
    so_far: Callable[[], Result | None] = lambda: None,
) -> Steps[Result, list[Drilled]]:
    """One drill for each group of scenarios. It depends on that group alone, so it is kept as any other is."""
    if not scheduler.drills:
        return [Drilled() for _ in groups]
    sources = [brief_source(group, effort) for group in groups]
    found = {source.key: kept_drill(scheduler, source) if source.learners else Drilled() for source in sources}
    wanted = list({source.key: source for source in sources if found[source.key] is None}.values())
    if wanted:
        scheduler.plan_at_least(sum(map(battles_for, wanted)))
        found |= yield from _drill(scheduler, wanted, so_far)
    drills = [found[source.key] or Drilled() for source in sources]
    for source, each in zip(sources, drills, strict=True):
        scheduler.keep(source.key, each.to_bytes())
    return [each.swapped() if source.swapped else each for source, each in zip(sources, drills, strict=True)]


def _drill(
    scheduler: Scheduler, sources: list[Source], so_far: Callable[[], Result | None]
) -> Steps[Result, dict[str, Drilled]]:
    with ExitStack() as keeping:
        stages = [keeping.enter_context(cache.unfinished(source)) for source in sources]
        runs: list[Run] = []
        for source, stage in zip(sources, stages, strict=True):
            runs += stage.setdefault("runs", [new_run(source, number, weights.stock()) for number in range(RUNS)])
        try:
            yield from scheduler.carry_out(runs, so_far)
        finally:  # a cluster gives back copies
            for place, stage in enumerate(stages):
                stage["runs"] = runs[place * RUNS : (place + 1) * RUNS]
        found = {}
        for source, stage in zip(sources, stages, strict=True):
            means, battles = [run.learner.mean for run in stage["runs"]], _scored_on(source)
            jobs = [
                Job(evolve(scenario, training=training_of(source, mean, mean)), FIRST_SEED - 2 - run, range(battles))
                for scenario in source.scenarios
                for run, mean in enumerate(means)
            ]
            tallies = yield from scheduler.steps(jobs, lambda _: so_far())
            results = [[tally["winners"].tolist() for tally in tallies[run::RUNS]] for run in range(RUNS)]
            mean = weights.from_bytes(weights.to_bytes(np.mean(means, axis=0)))
            found[source.key] = Drilled(training_of(source, mean, mean), battles, runs=results)
            cache.keep(source, found[source.key])
        return found
