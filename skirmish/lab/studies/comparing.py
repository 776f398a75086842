"""A change against the original, battle for battle."""

from collections.abc import Mapping
from typing import Any, Unpack

from attrs import evolve, frozen

from skirmish.arguments import expect_flags, read_changes
from skirmish.errors import SkirmishError
from skirmish.lab.drilling.findings import DrilledChange, as_json, findings
from skirmish.lab.drilling.mixing import widened
from skirmish.lab.drilling.practice import Practice
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, Scheduler, as_stored, battle_count, open_scheduler
from skirmish.lab.running.study import Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate
from skirmish.lab.studies.batch import USUAL_BATTLES
from skirmish.lab.studies.sweeping import Point, point
from skirmish.lab.studies.varying import as_read
from skirmish.lab.upgrades.harm import HarmfulUpgrade, harm_in
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario


@frozen
class Comparison:
    """Differences are the changed less the original: in the first force's score, and in each force's share of wins."""

    seed: int
    battles: int
    original: Point
    changed: Point
    difference: Estimate
    win_differences: Mapping[str, Estimate]
    other_results: int  # battles whose result the change altered
    harmful_upgrades: tuple[HarmfulUpgrade, ...] = ()
    drill: DrilledChange | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def compare(
    scenario: Scenario,
    changes: Mapping[str, object],
    battles: int = USUAL_BATTLES,
    *,
    drill: bool = False,
    **running: Unpack[Running],
) -> Comparison:
    """Play the same battles of one seed with and without `changes`. With `drill`, each is practised first."""
    expect_flags(drill=drill)
    return run_to_end(compare_study(scenario, changes, battles, running, drill))


def compare_study(
    scenario: Scenario, changes: Mapping[str, object], battles: int, running: Running, drill: bool = False
) -> Study[Comparison]:
    """A partial result is the comparison of the battles so far."""
    if not (changes := read_changes(changes)):
        raise SkirmishError("there is nothing to compare; give a change, as in --with rules.cap=12")
    scenario, battles = as_stored(scenario, running), battle_count(battles)
    rival, changes = changed(scenario, changes), as_read(scenario, changes)
    inputs = {
        "command": "compare --drill" if drill else "compare",
        "scenario": canonical_form(scenario),
        "change": canonical_form(rival),
        "number of battles": battles,
    }
    with open_scheduler(running, inputs) as scheduler:
        if drill:
            return (yield from _drilled(scheduler, scenario, rival, changes, battles))
        job = Job(scenario, scheduler.seed, range(battles), rival=rival)
        (tally,) = yield from scheduler.steps(
            [job], lambda so_far: _comparison(job, rival, changes, so_far[0]) if so_far[0].battles else None
        )
    return _comparison(job, rival, changes, tally)


def _drilled(
    scheduler: Scheduler, scenario: Scenario, rival: Scenario, changes: Mapping[str, object], battles: int
) -> Study[Comparison]:
    was, now = yield from Practice(scheduler).drill([scenario, rival], then=2 * battles)
    pairs = ((scenario, rival), (was.scenario, now.scenario))
    jobs = [Job(one, scheduler.seed, range(battles), rival=other) for one, other in pairs]
    tallies = yield from scheduler.steps(jobs, lambda _: None)
    before, after = (_comparison(job, rival, changes, tally) for job, tally in zip(jobs, tallies, strict=True))
    first = yield from findings(scheduler, scenario, was, before.original.score)
    second = yield from findings(scheduler, rival, now, before.changed.score)
    lucks = was.luck, now.luck
    difference = widened(after.difference, *lucks, lowest=-1)
    return evolve(
        after,
        original=evolve(after.original, score=widened(after.original.score, was.luck)),
        changed=evolve(after.changed, score=widened(after.changed.score, now.luck)),
        difference=difference,
        harmful_upgrades=harm_in(scenario, rival, changes, difference),
        win_differences={force: widened(each, *lucks, lowest=-1) for force, each in after.win_differences.items()},
        drill=DrilledChange(before.difference, max(first.exploitability, second.exploitability), first, second),
    )


def _comparison(job: Job, rival: Scenario, changes: Mapping[str, object], tally: Tally) -> Comparison:
    theirs = Tally({key.removeprefix("rival "): each for key, each in tally.counts.items() if key.startswith("rival ")})
    return Comparison(
        seed=job.seed,
        battles=tally.battles,
        original=point(job.scenario, {}, tally),
        changed=point(rival, changes, theirs),
        difference=tally.difference(),
        win_differences={
            force.name: tally.difference((1 - side, side, 0)) for side, force in enumerate(job.scenario.forces)
        },
        other_results=tally.battles - int(tally["pairs"].trace()),
        harmful_upgrades=harm_in(job.scenario, rival, changes, tally.difference()),
    )
