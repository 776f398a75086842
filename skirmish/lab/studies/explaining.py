"""Where an imbalance comes from: the forces, the table's edges, the first move, and each unit."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from attrs import Factory, asdict, evolve, frozen

from skirmish.errors import SkirmishError
from skirmish.lab.drilling.drill import drill
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, Scheduler, as_stored, battle_count, open_scheduler
from skirmish.lab.running.study import Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Z_95, Estimate, around, unpaired_difference
from skirmish.lab.stats.verdicts import favourite
from skirmish.lab.studies import units_worth
from skirmish.lab.studies.batch import USUAL_BATTLES
from skirmish.lab.studies.specials_worth import SpecialWorth, weigh_specials
from skirmish.lab.studies.units_worth import Activations
from skirmish.scenario.deployment import nudged
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Objective, Point, Scenario

_UNIT_BATCHES = 4  # the battles of so many batches are shared out among the units


@frozen
class Explanation:
    """`force`, `edge` and `first_move` add up to the first force's lead over an even score.

    `going_first` is what the first move of round one is worth to whoever has it. `commanders` has the score
    with each commander leading both forces, and `survives` says whether they all agree with `score` on who is ahead.
    `units` has what one copy of each adds to its own force's score, or None if it is vital or the only one.
    `activations` is None if the forces have as many units.
    """

    seed: int
    battles: int  # for each figure behind these
    score: Estimate
    force: Estimate
    edge: Estimate
    first_move: Estimate
    going_first: Estimate
    commanders: Mapping[str, Estimate]
    survives: bool
    units: Mapping[str, Estimate | None] = Factory(dict)
    activations: Activations | None = None
    specials: Sequence[SpecialWorth] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def explain(scenario: Scenario, battles: int = USUAL_BATTLES, **running: Unpack[Running]) -> Explanation:
    """Play the scenario from both edges and with each force going first, `battles` times each way."""
    return run_to_end(explain_study(scenario, battles, running))


def explain_study(scenario: Scenario, battles: int, running: Running) -> Study[Explanation]:
    """There is a partial result once all four ways have been begun. The commanders and the units join it later."""
    scenario, battles = as_stored(scenario, running), battle_count(battles)
    with open_scheduler(
        running, {"command": "explain", "scenario": canonical_form(scenario), "number of battles": battles}
    ) as scheduler:
        swapped, drilled = swapped_edges(scenario), (yield from drill(scheduler, [scenario]))
        return (yield from play_explanation(scheduler, drilled.trained(scenario), drilled.trained(swapped), battles))


def play_explanation(scheduler: Scheduler, scenario: Scenario, swapped: Scenario, battles: int) -> Study[Explanation]:
    ways = [evolve(each, first=force.name) for each in (scenario, swapped) for force in scenario.forces]
    led = {
        name: evolve(scenario, forces=tuple(evolve(force, commander=name) for force in scenario.forces))
        for name in ("veteran", "rush")
    }
    others = {name: each for name, each in led.items() if each != scenario}
    # Each way has battles of its own, so that their errors are independent.
    jobs = [
        Job(each, scheduler.seed, range(n * battles, (n + 1) * battles))
        for n, each in enumerate([*ways, *others.values()], 1)
    ]

    def so_far(tallies: list[Tally]) -> Explanation | None:
        begun = list(itertools.takewhile(lambda tally: tally.battles, tallies))
        return _explanation(scheduler.seed, scenario, list(others), begun) if len(begun) >= len(ways) else None

    scheduler.plan((len(jobs) + _UNIT_BATCHES + 1) * battles)
    causes = _explanation(scheduler.seed, scenario, list(others), (yield from scheduler.steps(jobs, so_far)))
    causes = yield from _with_units(scheduler, scenario, causes, jobs[-1].battles.stop)
    specials = yield from weigh_specials(scheduler, scenario, range(battles), causes)
    return evolve(causes, specials=tuple(specials))


def _with_units(scheduler: Scheduler, scenario: Scenario, causes: Explanation, first: int) -> Study[Explanation]:
    counts = units_worth.unit_counts(scenario)
    larger = int(counts[1] > counts[0])
    passing = units_worth.with_passes(scenario) if counts[0] != counts[1] else None
    joined = units_worth.with_like_units_joined(passing or scenario, larger)
    lines = []
    for line in units_worth.without_each(scenario):
        lines.append(line)
        yield scheduler.progress(lambda: causes)
    versions = [each for each in (*(line[2] for line in lines), passing, joined) if each]
    each = min(causes.battles, max(200, _UNIT_BATCHES * causes.battles // max(1, len(versions))))
    starts = itertools.count(first + causes.battles, each)
    jobs = [Job(version, scheduler.seed, range(n, n + each)) for version, n in zip(versions, starts, strict=False)]
    whole = Job(scenario, scheduler.seed, range(first, first + causes.battles))
    as_written, *tallies = yield from scheduler.steps([whole, *jobs], lambda _: causes)
    played = dict(zip(versions, tallies, strict=True))

    def worth(side: int, without: Scenario | None, having: Scenario | None = None) -> Estimate | None:
        before = played[having] if having else as_written
        return unpaired_difference(played[without].score(side), before.score(side)) if without else None

    more = Activations(
        force=scenario.forces[larger].name,
        units=(counts[larger], counts[1 - larger]),
        waiting=worth(larger, passing),
        splitting=worth(larger, joined, passing),
        joined=units_worth.unit_counts(joined)[larger] if joined else None,
    )
    units = {address: worth(side, without) for address, side, without in lines}
    return evolve(causes, units=units, activations=more if counts[0] != counts[1] else None)


def _explanation(seed: int, scenario: Scenario, others: Sequence[str], tallies: list[Tally]) -> Explanation:
    """`tallies` are for the four ways, and then for the `others` among the commanders."""
    scores = [tally.score() for tally in tallies]
    values = np.array([each.value for each in scores[:4]]) - 0.5
    variances = np.array([((each.high - each.low) / 2 / Z_95) ** 2 for each in scores[:4]])

    def blend(*weights: float, plus: float = 0.0) -> Estimate:
        return around(float(values @ weights) + plus, float(variances @ np.square(weights)))

    has_it = {0: 0.5, 1: -0.5, None: 0.0}[scenario.side_of(scenario.first)]
    score = blend(0.5 + has_it, 0.5 - has_it, 0, 0, plus=0.5)
    score = Estimate(score.value, max(0.0, score.low), min(1.0, score.high))
    commanders = dict(zip(others, scores[4:], strict=False))
    return Explanation(
        seed=seed,
        battles=min(tally.battles for tally in tallies),
        score=score,
        force=blend(0.25, 0.25, 0.25, 0.25),
        edge=blend(0.25, 0.25, -0.25, -0.25),
        first_move=blend(has_it, -has_it, 0, 0),
        going_first=blend(1, -1, 0, 0),
        commanders=commanders,
        survives=all(_agree(each, score) for each in commanders.values()),
    )


def _agree(first: Estimate, second: Estimate) -> bool:
    """Two scores that lie just either side of the line between even and ahead tell the same story."""
    return favourite(first) == favourite(second) or abs(first.value - second.value) < 0.025


def swapped_edges(scenario: Scenario) -> Scenario:
    """Each force starts from the other's edge, drawn up as it was on its own. Its zone and objectives go too."""
    edges, width, depth = [scenario.edge_of(side) for side in (0, 1)], scenario.table.width, scenario.table.depth
    quarters = {"south": 0, "east": 1, "north": 2, "west": 3}

    def carried(at: Point, side: int) -> Point:
        x, y = at[0] / width, at[1] / depth
        for _ in range((quarters[edges[1 - side]] - quarters[edges[side]]) % 4 or 2):
            x, y = 1 - y, x
        return round(x * width, 4), round(y * depth, 4)

    def zone(area: Any, side: int) -> Any:
        if area is None or isinstance(area[0], tuple):
            return area and tuple(carried(corner, side) for corner in area)
        (x, y), (x2, y2) = carried(area[:2], side), carried((area[0] + area[2], area[1] + area[3]), side)
        return min(x, x2), min(y, y2), round(abs(x2 - x), 4), round(abs(y2 - y), 4)

    def objective(each: Objective) -> Objective:
        sides = {unit.side for unit in scenario.may_score(each)}
        return (
            evolve(each, at=carried(each.at, min(sides)), zone=zone(each.zone, min(sides))) if len(sides) == 1 else each
        )

    forces = tuple(
        evolve(
            force,
            edge=edges[1 - side],
            zone=zone(force.zone, side),
            units=tuple(evolve(u, at=u.at and carried(u.at, side)) for u in force.units),
        )
        for side, force in enumerate(scenario.forces)
    )
    try:
        return changed(
            nudged(evolve(scenario, forces=forces, objectives=tuple(map(objective, scenario.objectives)))), {}
        )
    except SkirmishError as error:
        raise SkirmishError(f"the forces cannot swap edges: {error}") from None
