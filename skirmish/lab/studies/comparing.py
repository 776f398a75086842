"""A change against the original, battle for battle."""

from collections.abc import Mapping
from typing import Any, Unpack

from attrs import frozen

from skirmish.arguments import read_changes
from skirmish.errors import SkirmishError
from skirmish.lab.drilling.drill import drill
from skirmish.lab.drilling.findings import Drilled, DrilledChange, as_json
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, as_stored, battle_count, open_scheduler
from skirmish.lab.running.study import Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, unpaired_difference, widened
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
    scenario: Scenario, changes: Mapping[str, object], battles: int = USUAL_BATTLES, **running: Unpack[Running]
) -> Comparison:
    """Play the same battles of one seed with and without `changes`. One drill practises both, unless `drill=False`."""
    return run_to_end(compare_study(scenario, changes, battles, running))


def compare_study(
    scenario: Scenario, changes: Mapping[str, object], battles: int, running: Running
) -> Study[Comparison]:
    """A partial result is the comparison of the battles so far."""
    if not (changes := read_changes(changes)):
        raise SkirmishError("there is nothing to compare; give a change, as in --with rules.cap=12")
    scenario, battles = as_stored(scenario, running), battle_count(battles)
    rival, changes = changed(scenario, changes), as_read(scenario, changes)
    inputs = {
        "command": "compare",
        "scenario": canonical_form(scenario),
        "change": canonical_form(rival),
        "number of battles": battles,
    }
    with open_scheduler(running, inputs) as scheduler:
        drilled = yield from drill(scheduler, [scenario, rival], battles)
        job = Job(drilled.trained(scenario), scheduler.seed, range(battles), rival=drilled.trained(rival))

        def result(tallies: list[Tally]) -> Comparison:
            return _comparison(job, rival, changes, tallies[0], drilled)

        return result((yield from scheduler.steps([job], lambda so_far: result(so_far) if so_far[0].battles else None)))


def _comparison(job: Job, rival: Scenario, changes: Mapping[str, object], tally: Tally, drilled: Drilled) -> Comparison:
    theirs = Tally({key.removeprefix("rival "): each for key, each in tally.counts.items() if key.startswith("rival ")})
    luck, was, now, change = drilled.luck(difference=True), drilled.of(job.scenario), drilled.of(rival, 1), None
    if was and now:
        gain, before = max(was.exploitability, now.exploitability), unpaired_difference(was.before, now.before)
        change = DrilledChange(luck, gain, before, was, now)
    difference = widened(tally.difference(), luck, -1)
    return Comparison(
        seed=job.seed,
        battles=tally.battles,
        original=point(job.scenario, {}, tally, drilled.luck()),
        changed=point(rival, changes, theirs, drilled.luck()),
        difference=difference,
        win_differences={
            force.name: widened(tally.difference((1 - side, side, 0)), luck, -1)
            for side, force in enumerate(job.scenario.forces)
        },
        other_results=tally.battles - int(tally["pairs"].trace()),
        harmful_upgrades=harm_in(job.scenario, rival, changes, difference),
        drill=change,
    )
