"""Balancing for drilled play. Drilling every setting would take hours, so a search keeps the last drill's tactics."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from skirmish.lab.drilling.findings import findings
from skirmish.lab.drilling.mixing import widened
from skirmish.lab.drilling.practice import Drilled, Practice, with_tactics
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Steps, Study
from skirmish.lab.stats.intervals import Estimate
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

if TYPE_CHECKING:
    from skirmish.lab.studies.balancing import Balance

_MOST_SEARCHES = 3


@frozen
class _Attempt:
    found: "Balance"
    plain: Scenario
    drilled: Drilled
    score: Estimate

    @property
    def miss(self) -> float:
        return max(self.found.target - self.score.low, self.score.high - self.found.target)


def drilled_balance(
    scheduler: Scheduler, scenario: Scenario, search: Callable[[Scenario], Study["Balance"]]
) -> Study["Balance"]:
    """Search, drill the setting found, and judge it afresh. If it then misses, search again with its tactics."""
    practice = Practice(scheduler)

    def score(each: Scenario, name: str, battles: int) -> Steps[Any, Estimate]:
        (tally,) = yield from scheduler.steps([Job(each, practice.seed_for(name), range(battles))], lambda _: None)
        return tally.score()

    (latest,) = yield from practice.drill([scenario])
    drills = {scenario: latest}
    attempts: dict[Scenario, _Attempt] = {}
    for _ in range(_MOST_SEARCHES):
        found = yield from search(with_tactics(scenario, [force.tactics for force in latest.scenario.forces]))
        if (plain := changed(scenario, found.set)) in attempts:
            break
        if plain not in drills:
            (drills[plain],) = yield from practice.drill([plain])
        latest = drills[plain]
        judged = yield from score(latest.scenario, "choice", found.confirmed_on)
        attempts[plain] = _Attempt(found, plain, latest, judged)
        if attempts[plain].miss <= found.tolerance:
            break
    best = min(attempts.values(), key=lambda each: each.miss)
    battles = best.found.confirmed_on
    final = yield from score(best.drilled.scenario, "report", battles)  # these battles played no part in the choice
    drill = yield from findings(scheduler, best.plain, best.drilled, (yield from score(best.plain, "report", battles)))
    return evolve(
        best.found,
        reached=best.miss <= best.found.tolerance,
        score=final.value,
        interval=widened(final, best.drilled.luck),
        confirmed_on=battles,
        battles=scheduler.done,
        exhaustive=best.found.exhaustive and not best.found.reached,  # a smaller change might pass if it were drilled
        drill=drill,
    )
