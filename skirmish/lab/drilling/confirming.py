"""Balancing for drilled play. Drilling every setting would take hours, so a search keeps the last drill's training."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import Drilled
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Steps, Study
from skirmish.lab.stats.intervals import Estimate, widened
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

if TYPE_CHECKING:
    from skirmish.lab.studies.balancing import Balance

_MOST_SEARCHES = 3
_FOR_CHOOSING, _FOR_REPORTING = 1 << 40, 2 << 40  # first battles, far past any that a search plays


@frozen
class _Attempt:
    found: "Balance"
    drilled: Drilled
    score: Estimate

    @property
    def miss(self) -> float:
        return max(self.found.target - self.score.low, self.score.high - self.found.target)


def drilled_balance(
    scheduler: Scheduler, scenario: Scenario, search: Callable[[Scenario], Study["Balance"]]
) -> Study["Balance"]:
    """Search, drill the setting found as `batch` would, and judge it afresh. If it then misses, search again."""

    def score(each: Scenario, first: int, battles: int) -> Steps[Any, Estimate]:
        (tally,) = yield from scheduler.steps(
            [Job(each, scheduler.seed, range(first, first + battles))], lambda _: None
        )
        return tally.score()

    latest, attempts = (yield from drill(scheduler, [scenario])), dict[Scenario, _Attempt]()
    for _ in range(_MOST_SEARCHES):
        found = yield from search(latest.trained(scenario))
        if (plain := changed(scenario, found.set)) in attempts:
            break
        latest = latest if plain == scenario and not attempts else (yield from drill(scheduler, [plain]))
        judged = yield from score(latest.trained(plain), _FOR_CHOOSING, found.confirmed_on)
        attempts[plain] = _Attempt(found, latest, judged)
        if attempts[plain].miss <= found.tolerance:
            break
    plain, best = min(attempts.items(), key=lambda each: each[1].miss)
    final = yield from score(best.drilled.trained(plain), _FOR_REPORTING, best.found.confirmed_on)
    return evolve(
        best.found,
        reached=best.miss <= best.found.tolerance,
        score=final.value,
        interval=widened(final, best.drilled.luck()),
        battles=scheduler.done,
        exhaustive=best.found.exhaustive and not best.found.reached,  # a smaller change might pass if it were drilled
        drill=best.drilled.of(plain),
    )
