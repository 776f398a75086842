"""Testing a scenario's [[expect]] tables, each on no more battles than its verdict needs."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Unpack

import numpy as np
from attrs import field, frozen

from skirmish.arguments import wrong_type
from skirmish.battle.running import Outcomes
from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import as_json
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Running, Scheduler, battle_count, check_running, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.stats.confidence_sequence import anytime_interval
from skirmish.lab.stats.intervals import TO_99, Estimate, widened
from skirmish.lab.studies.varying import as_read, settings
from skirmish.odds.matrices import Floats
from skirmish.scenario.checks.errors import expectation_faults
from skirmish.scenario.files.loading import changed
from skirmish.scenario.games.finding import find_game
from skirmish.scenario.games.reading import load_game
from skirmish.scenario.model import Expectation, Scenario
from skirmish.words import percent

USUAL_SEED = 1
_FIRST_STAGE = 100


@frozen
class Finding:
    """`verdict` is pass, fail or inconclusive. `example` is a battle that falls outside the bounds, if it did not pass.

    `settings` are the expectation's own changes, as --set takes them.
    """

    claim: str
    measure: str
    between: tuple[float, float]
    settings: tuple[str, ...]
    verdict: str
    measured: Estimate
    battles: int
    example: int | None
    match_up: str | None = None  # the one of a game that it goes by


@frozen
class TestRun:
    """With no expectations, `battles` are played to find `stalls`, of which battle `stalled` is the first."""

    __test__ = False  # pytest would collect it by its name

    seed: int
    findings: tuple[Finding, ...]
    battles: int
    stalls: int = 0
    stalled: int | None = None
    drilled: bool = False
    played: tuple[Scenario, ...] = field(default=(), repr=False)  # for each finding, with its training

    @property
    def passed(self) -> bool:
        return all(finding.verdict == "pass" for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {"passed": self.passed, **as_json(self, "played")}


def usual_budget(scenario: Scenario) -> int:
    """Some seconds' worth of battles. It goes by the scenario and not by the clock, so that a test is repeatable."""
    if any(force.commander == "marshal" for force in scenario.forces):
        return 200
    return max(500, min(50_000, 50_000 * 24**2 // len(scenario.fielded()) ** 2))


def verify(scenario: Scenario | PathLike, battles: int | None = None, **running: Unpack[Running]) -> TestRun:
    """Test each expectation on at most `battles`, or with none look for stalls. The seed is 1 unless one is given.

    A game is given by its path.
    """
    if not isinstance(scenario, Scenario):
        from skirmish.lab.games.fairness import verify_game

        if not (isinstance(scenario, str | os.PathLike) and find_game(scenario)):
            raise wrong_type("the scenario", scenario, "what `skirmish.load` gives, or the path of a game")
        return verify_game(load_game(scenario), battles, running)
    return run_to_end(verify_study(scenario, battles, running))


def verify_study(scenario: Scenario, battles: int | None, running: Running) -> Study[TestRun]:
    """A partial result has the expectations that have been begun. It needs each battle, so it keeps no store."""
    scenario, budget = changed(scenario, {}), None if battles is None else battle_count(battles)
    check_running(running)
    for expectation in scenario.expect:  # `changed` lets these be, as they have no bearing on a battle
        for fault in expectation_faults(scenario, expectation, ()):
            raise SkirmishError(f"an expectation cannot be tested: {fault.message}")
    seed = USUAL_SEED if running.get("seed") is None else running["seed"]
    with open_scheduler(running | {"seed": seed, "store": None}, {}) as scheduler:
        if not scenario.expect:
            trained = (yield from drill(scheduler, [scenario])).trained(scenario)
            return (yield from _smoke_test(scheduler, trained, budget or max(10, usual_budget(scenario) // 50)))
        cases = [_Case(scenario, expectation) for expectation in scenario.expect]
        versions = dict.fromkeys(case.scenario for case in cases)

        def played_in_all() -> int:
            return sum(max(case.counts.total() for case in cases if case.scenario == each) for each in versions)

        def result() -> TestRun:
            begun = [case for case in cases if case.counts]
            findings, played = tuple(case.finding() for case in begun), tuple(case.trained for case in begun)
            return TestRun(scheduler.seed, findings, played_in_all(), drilled=scheduler.drills, played=played)

        for played in versions:
            alike = [case for case in cases if case.scenario == played]
            yield from _play_until_decided(scheduler, alike, budget or usual_budget(played), result)
        return result()


def stages(budget: int) -> Iterator[range]:
    """The battles played between one verdict and the next."""
    done = 0
    while done < budget:
        yield range(done, done := min(budget, max(_FIRST_STAGE, done * 3 // 2)))


def judge(
    counts: Counter[float], between: tuple[float, float], limits: tuple[float, float], last: bool, luck: float = 0
) -> str:
    (low, high), (least, most) = between, limits
    if low >= most or high <= least:  # a claim about every battle, which one counter-example settles
        return "fail" if any(not low <= value <= high for value in counts) else "pass" if last else "inconclusive"
    measured = widened(anytime_interval(counts, least, most), luck)
    if low <= measured.low and measured.high <= high:
        return "pass"
    return "fail" if measured.high < low or high < measured.low else "inconclusive"


def _play_until_decided(
    scheduler: Scheduler, cases: Sequence["_Case"], budget: int, so_far: Callable[[], TestRun]
) -> Steps[TestRun, None]:
    def note(first: int, outcomes: Outcomes) -> None:
        for case in cases:
            case.note(first, outcomes)

    drilled = yield from drill(scheduler, [cases[0].scenario])
    for case in cases:
        case.trained = drilled.trained(case.scenario)
        case.luck = TO_99 * drilled.luck() * (case.expectation.measure == "wins")
    scheduler.plan(budget)
    for battles in stages(budget):
        job = Job(cases[0].trained, scheduler.seed, battles)
        yield from scheduler.steps([job], lambda _: so_far() if cases[0].counts else None, note)
        for case in cases:
            case.verdict = judge(case.counts, case.expectation.between, case.limits, battles.stop == budget, case.luck)
        if not (cases := [case for case in cases if case.verdict == "inconclusive"]):
            return


def claim(expectation: Expectation) -> str:
    subject = {
        "wins": f"{expectation.force} wins",
        "survives": f"{expectation.unit} survives",
        "draws": "draws are",
        "timeouts": "timeouts are",
        "rounds": "mean rounds are",
    }[expectation.measure]
    low, high = (
        f"{bound:g}" if expectation.measure == "rounds" else f"{bound * 100:g}%" for bound in expectation.between
    )
    changes = f", with {' '.join(settings(dict(expectation.set)))}" if expectation.set else ""
    return f"{subject} {low if low == high else f'{low} to {high}'}{changes}"


def figure(finding: Finding) -> str:
    parts = finding.measured.value, finding.measured.low, finding.measured.high
    return "{} ({} to {})".format(*(f"{part:.2f}" if finding.measure == "rounds" else percent(part) for part in parts))


class _Case:
    def __init__(self, scenario: Scenario, expectation: Expectation) -> None:
        self.expectation, self.scenario = expectation, changed(scenario, dict(expectation.set))
        self.changes = as_read(scenario, dict(expectation.set))
        self.limits = (1.0, float(self.scenario.round_limit)) if expectation.measure == "rounds" else (0.0, 1.0)
        self.counts: Counter[float] = Counter()
        self.examples: dict[float, int] = {}
        self.verdict, self.luck, self.trained = "inconclusive", 0.0, self.scenario

    def note(self, first: int, outcomes: Outcomes) -> None:
        found = np.unique(self._values(outcomes), return_index=True, return_counts=True)
        for value, place, count in zip(*(each.tolist() for each in found), strict=True):
            self.counts[value] += count
            self.examples.setdefault(value, first + place)

    def _values(self, outcomes: Outcomes) -> Floats:
        scenario, wanted = self.scenario, self.expectation
        if wanted.measure == "survives":
            units, values = scenario.named(wanted.unit or "", wanted.force), np.zeros(len(outcomes))
            for unit in units:
                place = [each for each in scenario.fielded() if each.side == unit.side].index(unit)
                values += outcomes["survivors"][:, unit.side] >> np.uint64(place) & np.uint64(1)
            return values / max(1, len(units))
        if wanted.measure in ("wins", "draws"):
            side = scenario.side_of(wanted.force)
            return np.asarray(outcomes["winner"] == (-1 if side is None else side), float)
        return np.asarray(outcomes["rounds" if wanted.measure == "rounds" else "timed_out"], float)

    def finding(self) -> Finding:
        measured, (low, high) = (
            widened(anytime_interval(self.counts, *self.limits), self.luck),
            self.expectation.between,
        )
        too_low = measured.value < (low + high) / 2
        outside = [battle for value, battle in self.examples.items() if (value < low if too_low else value > high)]
        example = min(outside, default=None) if self.verdict != "pass" else None
        told = tuple(settings(self.changes))
        wanted = self.expectation
        return Finding(
            claim(wanted), wanted.measure, wanted.between, told, self.verdict, measured, self.counts.total(), example
        )


def _smoke_test(scheduler: Scheduler, scenario: Scenario, battles: int) -> Study[TestRun]:
    stalled: list[int] = []
    stalls, before = 0, scheduler.done

    def note(first: int, outcomes: Outcomes) -> None:
        nonlocal stalls
        idle = (outcomes["lost"].sum(axis=1) == 0) & (outcomes["points"] == par).all(axis=1)
        found = np.flatnonzero(outcomes["timed_out"] & (idle | (scenario.rounds is None)))
        stalls += len(found)
        stalled.extend((found[: not stalled] + first).tolist())

    def result() -> TestRun:
        return TestRun(
            scheduler.seed,
            (),
            scheduler.done - before,
            stalls,
            stalled[0] if stalled else None,
            scheduler.drills,
            (scenario,),
        )

    par = [round(force.points * 100) for force in scenario.forces]
    job = Job(scenario, scheduler.seed, range(battles))
    yield from scheduler.steps([job], lambda _: result() if scheduler.done > before else None, note)
    return result()
