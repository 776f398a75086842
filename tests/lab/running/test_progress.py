"""Every study shows its results so far, and can be cancelled and taken up again."""

import threading
from functools import cache

import pytest
from helpers import CASES

import skirmish
from skirmish.lab.rosters.armies import armies_study
from skirmish.lab.rosters.pricing import price_study
from skirmish.lab.rosters.tournaments import tournament_study
from skirmish.lab.running import background
from skirmish.lab.running.background import BackgroundStudy
from skirmish.lab.running.study import run_to_end
from skirmish.lab.studies.balancing import balance_study
from skirmish.lab.studies.batch import batch_study
from skirmish.lab.studies.comparing import compare_study
from skirmish.lab.studies.expectations import verify_study
from skirmish.lab.studies.explaining import explain_study
from skirmish.lab.studies.sweeping import sweep_study

BRAWL, BRIDGE = skirmish.load(CASES / "brawl.toml"), skirmish.load("bridge")
ROSTERS, TABLES = ["high-noon", "benchmark:Red"], ["high-noon", "crossroads"]
# The public function and its arguments; then the study, and the arguments that the function adds for it.
STUDIES = {
    "batch": (skirmish.simulate, (BRAWL, 2000), batch_study, [None]),
    "explain": (skirmish.explain, (BRIDGE, 60), explain_study, []),
    "compare": (skirmish.compare, (BRAWL, {"rules.cap": 3}, 2000), compare_study, []),
    "sweep": (skirmish.sweep, (BRAWL, {"rules.cap": "3..6"}, 500), sweep_study, []),
    "balance": (skirmish.balance, (BRAWL, {"Red.Swords.melee_each": "1..3"}, 0.8), balance_study, [0.02]),
    "tournament": (skirmish.tournament, (ROSTERS, TABLES, 40), tournament_study, [None]),
    "price": (skirmish.price, (["bridge:Rearguard"], [BRAWL], 2), price_study, [None, None]),
    "armies": (skirmish.armies, ("warband", 150, None, ["high-noon"], 100), armies_study, [None]),
    "verify": (skirmish.verify, (BRIDGE, 300), verify_study, []),
    "smoke test": (skirmish.verify, (BRAWL, 2000), verify_study, []),
}
every_study = pytest.mark.parametrize("name", STUDIES)


def study(name, **running):
    _, arguments, start, added = STUDIES[name]
    return start(*arguments, *added, {"seed": 1, "workers": 1} | running)


@cache
def blocking(name):
    function, arguments, *_ = STUDIES[name]
    return function(*arguments, seed=1)


def watched(steps):
    """Each different partial result, and the whole one."""
    partials = []
    with pytest.raises(StopIteration) as end:
        while True:
            progress = next(steps)
            assert progress.done <= progress.planned
            if (partial := progress.partial()) is not None and partial not in partials[-1:]:
                partials.append(partial)
    return partials, end.value.value


def workers():
    return {thread for thread in threading.enumerate() if thread.name.startswith("ThreadPoolExecutor")}


@every_study
def test_partial_results_converge_on_the_blocking_one(name):
    partials, whole = watched(study(name))
    assert whole == blocking(name) != partials[0]
    assert all(type(each) is type(whole) and each.to_json() for each in partials)
    if name == "balance":  # its last step is the confirming run, which only the whole result has
        assert partials[-1].set == whole.set and not partials[0].reached and not partials[0].confirmed_on
    elif name == "price":
        assert [each.matchups for each in partials] == sorted({each.matchups for each in partials})
        assert [cost.value for cost in partials[-1].costs.values()] == [cost.value for cost in whole.costs.values()]
    elif name == "armies":
        assert not partials[-1].confirmed_on and whole.confirmed_on and len(partials[-1].lists) == len(whole.lists)
    elif name == "explain":
        assert partials[-1].force == whole.force and not partials[-1].units and whole.units
    elif name == "verify":  # a verdict is given between stages
        assert [each.measured for each in partials[-1].findings] == [each.measured for each in whole.findings]
    else:
        assert partials[-1] == whole


def test_a_partial_result_is_that_of_a_smaller_study():
    batches, _ = watched(batch_study(BRAWL, None, "2%", {"seed": 1}))
    assert all(each == skirmish.simulate(BRAWL, each.battles, seed=1) for each in batches)
    tournaments, _ = watched(study("tournament"))
    assert [(len(each.ratings), len(each.tables), each.battles) for each in tournaments] == [
        (2, 1, 20),
        (3, 1, 20),
        (3, 2, 40),
    ]


@every_study
def test_a_cancelled_study_stops_and_resumes_from_its_store(name, tmp_path):
    told, cancelling, before, store = [], threading.Event(), workers(), tmp_path / "s.db"

    def cancel_early(done, planned):
        told.append(done)
        if done > 10:
            cancelling.wait()
            running.cancel()

    running = BackgroundStudy(study(name, store=store, progress=cancel_early))
    cancelling.set()
    running.wait()
    assert (running.running, running.complete, running.error) == (False, False, None)
    assert [done for done in told if done > 10] == [running.done] and workers() <= before

    told.clear()
    assert run_to_end(study(name, store=store, progress=lambda done, _: told.append(done))) == blocking(name)
    assert told[0] == (0 if STUDIES[name][0] is skirmish.verify else running.done) < told[-1]


def test_a_window_gets_the_latest_result_then_the_whole_one_or_the_error():
    def cancel_later(done, planned):
        if done > 100:
            started.wait()
            endless.cancel()

    started = threading.Event()
    endless = BackgroundStudy(batch_study(BRAWL, 10**12, None, {"seed": 1, "progress": cancel_later}))
    started.set()
    whole, refused = BackgroundStudy(study("sweep")), BackgroundStudy(sweep_study(BRAWL, {"runds": "1"}, 1, {}))
    for each in (endless, whole, refused):
        each.wait()
    assert endless.planned == 10**12 and endless.result == skirmish.simulate(BRAWL, endless.done, seed=1)
    assert whole.complete and whole.result == blocking("sweep") and whole.done == 2000
    assert not refused.complete and refused.result is None and "unknown key `runds`" in str(refused.error)


def test_a_study_can_be_cancelled_while_the_engine_compiles(monkeypatch):
    compiling, compiled = threading.Event(), threading.Event()

    def slow_compile(on_compile):
        on_compile()
        compiling.set()
        compiled.wait(60)

    monkeypatch.setattr("skirmish.battle.running.warm_up_elsewhere", slow_compile)
    monkeypatch.setattr(background, "_ENGINE", background._EngineLoader())
    first, second = BackgroundStudy(study("batch")), BackgroundStudy(study("batch"))
    assert compiling.wait(60) and first.compiling
    first.cancel()
    first.wait()
    assert first.done == 0 and second.compiling
    compiled.set()
    second.wait()
    assert second.result == blocking("batch")


def test_the_blocking_path_builds_no_partial_result(monkeypatch):
    built = []
    monkeypatch.setattr("skirmish.lab.studies.batch._batch_from", lambda _, tally, __: built.append(tally.battles))
    skirmish.simulate(BRAWL, 2000)
    assert built == [2000]
