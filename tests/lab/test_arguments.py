"""Which error each bad argument of the lab's functions raises, and which spellings of a good one they take."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import CASES

import skirmish
from skirmish import SkirmishError
from skirmish.lab.running.executors import Threads, worker_count

BRAWL = skirmish.load(CASES / "brawl.toml")
ROSTERS = {"rosters": ["high-noon"], "on": ["high-noon"], "battles": 2, "changes": None}
RUNNING = {"seed": 1, "workers": 1, "store": None, "scheduler": None, "progress": None}
GOOD = {
    "simulate": {"scenario": BRAWL, "battles": 5, "precision": None} | RUNNING,
    "explain": {"scenario": skirmish.load("bridge"), "battles": 2} | RUNNING,
    "compare": {"scenario": BRAWL, "changes": {"rules.cap": 3}, "battles": 5} | RUNNING,
    "sweep": {"scenario": BRAWL, "vary": {"rules.cap": [3, 4]}, "battles": 5} | RUNNING,
    "balance": {"scenario": BRAWL, "tune": {"rules.cap": [3, 4]}, "target": 0.5, "tolerance": 0.2} | RUNNING,
    "tournament": ROSTERS | RUNNING,
    "price": ROSTERS | RUNNING,
    "verify": {"scenario": BRAWL, "battles": 5} | RUNNING,
    "fight_odds": {"first": "melee=2", "second": "melee=2", "changes": None, "seed": 1},
    "check": {"path": "bridge", "changes": None},
    "win_share": {"force": "Red"},
}
OTHERS = {
    "check": lambda path, changes: skirmish.check(path, changes=changes),
    "win_share": lambda force: skirmish.simulate(BRAWL, 1).win_share(force),
}

HUGE, PAIR = 10**5000, np.array([1, 2])
ALIEN = [object(), b"bridge", 1j, PAIR]
BAD_PATHS = ["no\0where", "x" * 5000, "\ud800", "no/such/folder/file"]
CHANGES = (
    [*ALIEN, "rounds=3", [("rounds",)], 3, {3: 3}, {None: 3}, {b"rounds": 3}],
    [{"": 3}, *({"rounds": each} for each in (math.nan, HUGE, -1, "many"))],
)
CHOICES = (
    [
        *ALIEN,
        None,
        "rounds=1..3",
        [1],
        {3: [3]},
        *({"rounds": each} for each in (None, 3, b"1..3", np.array(3), [PAIR])),
    ],
    [
        {},
        *(
            {"rounds": each}
            for each in (range(1, 10**9), range(10**30), itertools.repeat(3), [], "", [math.nan], [HUGE])
        ),
        *({"rounds": each} for each in ("1..999999999999", "1..999," * 10**5, "[" * 10**5, "3..1", "1..3:0")),
    ],
)
SHARE = [*ALIEN, [0.1]], [math.nan, math.inf, -1, 2, HUGE, "", "half", Decimal("sNaN")]
UNIT = [*ALIEN, 3, BRAWL], ["melee=many", "no\0where:Red.Mob"]
WHOLE = [*ALIEN, "5", 2.5, math.nan, [5]], [-1, 2**64, HUGE]
FILES = [*ALIEN, 3, [3], [None], [b"bridge"]], [itertools.repeat("bridge"), *([each] for each in BAD_PATHS)]
# For each argument, values of the wrong type, and bad values of the right type.
BAD = {
    "scenario": ([*ALIEN, None, "bridge", CASES / "brawl.toml", {}], []),
    "changes": CHANGES,
    "vary": CHOICES,
    "tune": CHOICES,
    "battles": (WHOLE[0], [*WHOLE[1], 0]),
    "seed": WHOLE,
    "workers": (WHOLE[0], [*WHOLE[1], 0]),
    "precision": SHARE,
    "target": ([*SHARE[0], None], SHARE[1]),
    "tolerance": ([*SHARE[0], None], SHARE[1]),
    "rosters": ([*FILES[0], None, [BRAWL]], [*FILES[1], []]),
    "on": FILES,
    "store": ([*ALIEN, 3, True], [*BAD_PATHS, CASES]),
    "scheduler": ([*ALIEN, 3, True], []),
    "progress": ([*ALIEN, 3, True, "bar"], []),
    "first": UNIT,
    "second": UNIT,
    "path": ([*ALIEN, None, 0, ["bridge"], BRAWL], BAD_PATHS),
    "force": ([*ALIEN, None, 0, ["Red"]], ["", "Green"]),
}


def call(function, **arguments):
    return (OTHERS.get(function) or getattr(skirmish, function))(**GOOD[function] | arguments)


def raised(function, **arguments):
    try:
        call(function, **arguments)
    except SkirmishError:
        return SkirmishError
    except Exception as error:
        return type(error)
    return None


@pytest.mark.parametrize(("function", "argument"), [(name, each) for name in GOOD for each in GOOD[name]])
def test_a_bad_argument_raises_the_promised_error(function, argument, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wrong_types, bad_values = BAD[argument]
    assert [raised(function, **{argument: each}) for each in wrong_types] == [TypeError] * len(wrong_types)
    if (function, argument) == ("verify", "store"):  # it keeps none
        return
    expected = None if (function, argument) == ("check", "changes") else SkirmishError  # `check` lists its problems
    assert [raised(function, **{argument: each}) for each in bad_values] == [expected] * len(bad_values)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("simulate", {"battles": np.int32(5), "seed": np.uint64(1), "workers": np.int8(2), "store": Path("s.db")}),
        ("simulate", {"progress": False, "store": "", "scheduler": "", "workers": 1024}),
        ("sweep", {"vary": {"rules.cap": (cap for cap in (3, 4))}}),
        ("sweep", {"vary": {"rules.cap": np.arange(3, 5)}, "store": "s.db"}),
        ("balance", {"tune": {"rules.cap": range(3, 5)}, "target": Fraction(1, 2), "tolerance": Decimal("0.2")}),
        ("balance", {"target": np.float32(0.5), "tolerance": "20%"}),
        ("tournament", {"rosters": iter([Path("high-noon")]), "on": skirmish.load("high-noon")}),
        ("tournament", {"rosters": "high-noon", "on": np.array(["high-noon"])}),
        ("check", {"path": Path("bridge"), "changes": {}}),
    ],
)
def test_other_spellings_of_an_argument_give_the_same_result(function, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert call(function, **arguments) == call(function)


def test_no_tables_means_the_usual_ones():
    assert call("tournament", on=iter([])) == call("tournament", on=None)


def test_rosters_may_be_swept_by_path_into_a_store(tmp_path):
    (tmp_path / "a.csv").write_text("name,melee\nMob,3\n")
    result = call("sweep", vary={"Red.roster": [tmp_path / "a.csv"]}, store=tmp_path / "s.db")
    assert result.points[0].battles == 5


def test_studies_too_large_for_memory_are_refused(tmp_path):
    with pytest.raises(SkirmishError, match="50,310 ways"):
        call("tournament", rosters=["high-noon"] * 65, on=None)
    for attack in range(1, 14):
        rows = "".join(f"U{move},{attack},{move}\n" for move in range(1, 41))
        (tmp_path / f"{attack}.csv").write_text(f"name,attack,move\n{rows}")
    with pytest.raises(SkirmishError, match="520 different units"):
        call("price", rosters=tmp_path.iterdir())
    assert Threads(1024).size <= 4 * worker_count(None)
