"""A sweep: a batch for every combination of some values."""

import itertools
import math
from collections.abc import Mapping
from typing import Any, Unpack

from attrs import Factory, field, frozen

from skirmish.errors import SkirmishError
from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import Practice, as_json
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, as_stored, battle_count, open_scheduler
from skirmish.lab.running.study import Progress, Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, widened
from skirmish.lab.studies.batch import USUAL_BATTLES
from skirmish.lab.studies.varying import Choices, read_choices, settings, spelled
from skirmish.lab.upgrades.harm import HarmfulUpgrade
from skirmish.lab.upgrades.in_sweeps import Measured, harm_in_sweep
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

MOST_POINTS = 10_000


@frozen
class Point:
    """The battles played with one `set` of values. `score` is the first force's wins plus half the draws."""

    set: Mapping[str, object]
    battles: int
    wins: Mapping[str, int]
    draws: int
    score: Estimate
    timeouts: int
    mean_rounds: float
    costs: Mapping[str, float | None] = Factory(dict)


def point(scenario: Scenario, changes: Mapping[str, object], tally: Tally, luck: float) -> Point:
    counts = tally.battles, tally.wins(scenario), tally.draws
    return Point(
        changes, *counts, widened(tally.score(), luck), int(tally["timeouts"]), tally.mean_rounds, scenario.costs
    )


@frozen
class Sweep:
    """`points` run through `values` with the last path changing fastest."""

    seed: int
    values: Mapping[str, list[object]]
    points: tuple[Point, ...]
    seconds: float = field(eq=False)
    harmful_upgrades: tuple[HarmfulUpgrade, ...] = ()
    drill: Practice | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def sweep(scenario: Scenario, vary: Choices, battles: int = USUAL_BATTLES, **running: Unpack[Running]) -> Sweep:
    """`vary` maps each path to its values, or to text such as "1..6". All share a seed, and a drill."""
    return run_to_end(sweep_study(scenario, vary, battles, running))


def sweep_study(scenario: Scenario, vary: Choices, battles: int, running: Running) -> Study[Sweep]:
    """A partial result has the points that have been begun."""
    scenario, battles = as_stored(scenario, running), battle_count(battles)
    values = read_choices(scenario, vary)
    if (size := math.prod(map(len, values.values()))) > MOST_POINTS:
        raise SkirmishError(
            f"a sweep of {size:,} settings is over the limit of {MOST_POINTS:,}; try `skirmish balance`"
        )
    sets = [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
    scenarios = []
    for changes in sets:
        scenarios.append(_scenario_with(scenario, changes))
        yield Progress()
    inputs = {
        "command": "sweep",
        "scenario": canonical_form(scenario),
        "list of values": values,
        "number of battles": battles,
    }
    with open_scheduler(running, inputs) as scheduler:
        drilled = yield from drill(scheduler, scenarios, battles * len(scenarios))

        def result(tallies: list[Tally]) -> Sweep:
            begun = [each for each in zip(scenarios, sets, tallies, strict=True) if each[2].battles]
            points = tuple(point(*each, drilled.luck()) for each in begun)
            harm = harm_in_sweep(
                [Measured(table, each.set, each.score) for table, each in zip(scenarios, points, strict=False)]
            )
            return Sweep(scheduler.seed, values, points, scheduler.seconds, harm, drilled.practice())

        jobs = [Job(drilled.trained(each), scheduler.seed, range(battles)) for each in scenarios]
        return result((yield from scheduler.steps(jobs, lambda so_far: result(so_far) if so_far[0].battles else None)))


def _scenario_with(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    try:
        return changed(scenario, changes)
    except SkirmishError as error:
        raise SkirmishError(f"with {' '.join(settings(changes))}: {error}") from None


def sweep_rows(result: Sweep) -> list[list[object]]:
    """The sweep for a spreadsheet."""
    wins = [f"{force} wins" for force in result.points[0].wins]
    rows: list[list[object]] = [[*result.values, "battles", *wins, "draws", "score", "low", "high", "mean_rounds"]]
    for each in result.points:
        values = [value if type(value) in (int, float) else spelled(value) for value in each.set.values()]
        figures = (round(figure, 6) for figure in (each.score.value, each.score.low, each.score.high, each.mean_rounds))
        rows.append([*values, each.battles, *each.wins.values(), each.draws, *figures])
    return rows
