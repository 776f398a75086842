"""Drill the bundled scenarios, and the versions that their expectations name, so that users need not wait for them.

Run it after any change to how battles are played or learned from. A test says when that is. Name some to do
only those.
"""

import hashlib
import json
import sys
from functools import cache

from attrs import evolve

from skirmish import Scenario, load
from skirmish.battle.learning import weights
from skirmish.files import bundled, write_text
from skirmish.lab.drilling import cache as drills
from skirmish.lab.drilling.playing import drilled
from skirmish.lab.drilling.runs import new_run
from skirmish.lab.drilling.source import source_of
from skirmish.lab.running.jobs import Runners
from skirmish.lab.studies.varying import settings
from skirmish.scenario.files.loading import bundled_scenarios, changed

PROOFS = bundled("assets") / "drills" / "proofs.json"


@cache
def versions() -> dict[str, Scenario]:
    found = {}
    for name in bundled_scenarios():
        found[name] = load(name)
        for changes in (dict(each.set) for each in found[name].expect):
            found[" ".join([name, *settings(changes)])] = changed(found[name], changes)
    return found


def proof(scenario: Scenario) -> str:
    """The weights after the first steps of a run, which almost any such change would alter."""
    run, runners = new_run(source_of([scenario]), 0, weights.stock()), Runners()
    run.learner.recipe = evolve(run.learner.recipe, warm_up=1)
    for _ in range(4):
        run.advance(runners, 0)
    return hashlib.sha256(run.learner.weights.tobytes()).hexdigest()[:16]


if __name__ == "__main__":
    wanted = {label: each for label, each in versions().items() if label.split()[0] in (sys.argv[1:] or label.split())}
    kept = {drills.supplied(source_of([each])) for label, each in versions().items() if label not in wanted}
    for stale in set(PROOFS.parent.glob("*.drill")) - kept:
        stale.unlink()
    for label, each in wanted.items():
        drilled(each)
        found = drills.find(source_of([each]))
        assert found, "the cache folder must be writable"
        drills.supplied(source_of([each])).write_bytes(found.to_bytes())
        print(label, found.practice(), flush=True)
    write_text(PROOFS, json.dumps({label: proof(each) for label, each in versions().items()}, indent=1) + "\n")
