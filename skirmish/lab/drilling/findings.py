"""What a drill adds to a study's result."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import asdict, field, frozen

from skirmish.battle.chronicles import chronicles
from skirmish.battle.packing.tactics import learns
from skirmish.battle.running import warm_up
from skirmish.lab.drilling.habits import Habits, lessons
from skirmish.lab.drilling.practice import Drilled, Practice, stand_ins
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Steps
from skirmish.lab.stats.intervals import Estimate
from skirmish.scenario.model import Scenario

WATCHED = 300  # battles before and after, from which habits are read


@frozen
class Drill:
    """`before` is the first force's score with no drill. `scenario` holds the tactics, to be played like any other.

    `gains` is what a fresh drill adds to each force's score, and `exploitability` the greater. `luck` is the margin
    that the drilling adds to the score's interval. `learned` has sentences for each force that practised.
    """

    before: Estimate
    exploitability: float
    gains: Mapping[str, float]
    luck: float
    learned: Mapping[str, Sequence[str]]
    scenario: Scenario = field(repr=False)


@frozen
class DrilledChange:
    """`before` is the difference with no drill. `exploitability` is the greater of the two drills'."""

    before: Estimate
    exploitability: float
    original: Drill
    changed: Drill


def as_json(result: Any, *without: str) -> dict[str, Any]:
    """A result's fields, with `drill` only if there was one."""

    def is_told(attribute: Any, value: object) -> bool:
        absent = attribute.name == "drill" and value is None
        return not (absent or attribute.name in without or isinstance(value, Scenario))

    return asdict(result, filter=is_told)


def findings(scheduler: Scheduler, original: Scenario, drilled: Drilled, before: Estimate) -> Steps[Any, Drill]:
    practice = Practice(scheduler)
    gains = yield from practice.gains(drilled)
    warm_up()  # a cluster may have played all else
    habits = []
    for scenario in (original, drilled.scenario):
        habits.append(Habits(scenario))
        for events in chronicles(stand_ins(scenario), practice.seed_for("habits"), range(_watched(drilled))):
            habits[-1].add(events)
            yield scheduler.progress(lambda: None)
    forces = list(enumerate(original.forces))
    return Drill(
        before=before,
        exploitability=max(gains),
        gains={force.name: gains[side] for side, force in forces},
        luck=drilled.luck,
        learned={force.name: lessons(habits[0], habits[1], side) for side, force in forces if learns(force)},
        scenario=drilled.scenario,
    )


def _watched(drilled: Drilled) -> int:
    return min(WATCHED, drilled.budget // 400)
