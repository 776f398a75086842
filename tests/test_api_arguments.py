"""No argument to the public API crashes or hangs: a wrong type raises TypeError, and other bad input SkirmishError."""

import inspect
from functools import cache
from pathlib import Path

import attrs
import numpy as np
import pytest
from helpers import CASES, FIXTURES, ROOT
from wrong_values import surprises, wrong_values

import skirmish
from skirmish import Action, Battle, Replay, SkirmishError, solo

BRAWL = skirmish.load(CASES / "brawl.toml")
REPLAY = skirmish.load_replay(FIXTURES / "replay-1.json")
WALK = Action("Red.Rifles", "advance", ((19, 6),))
BENCHMARK = skirmish.load("benchmark", {"first": "Red"})
HERO = solo.Character.new("Ann", "Hacker (3), Owl (2), Boxer (2)").injured("leg")
TRACK = solo.Track("Heir", score=19, static=True, clock=1)
TABLES = solo.Tables()


def method(make, name):
    """A method of a fresh object, with the method's own signature."""

    def call(*paths, **arguments):
        return getattr(make(), name)(*paths, **arguments)

    call.wrapped = lambda: getattr(make(), name)
    return call


def then(make, *uses):
    """For what is checked only when it is used."""

    def call(**arguments):
        made = make(**arguments)
        for use in uses:
            use(made)

    call.wrapped = lambda: make
    return call


def table():
    return Battle(BENCHMARK, 1)


@cache
def batch():
    return skirmish.simulate(BRAWL, 1)


def stop(done, _planned):
    """A study that plays has taken its arguments, and need not be waited for."""
    if done:
        raise SkirmishError("begun")


RUNNING = {"seed": 1, "workers": 1, "store": None, "scheduler": None, "progress": stop}
STUDY = {"scenario": BRAWL, "battles": 2} | RUNNING
ROSTERS = {"rosters": ["high-noon"], "on": ["high-noon"], "battles": 2} | RUNNING
PAIR = {"first": "melee=2", "second": "melee=2"}
# Each callable, with good values for the parameters that need one.
CALLS = {
    "load": (skirmish.load, {"scenario": CASES / "brawl.toml"}),
    "check": (skirmish.check, {"paths": CASES / "brawl.toml"}),
    "load_replay": (skirmish.load_replay, {"path": FIXTURES / "replay-1.json"}),
    "Scenario": (then(skirmish.Scenario, Battle), attrs.asdict(BRAWL, recurse=False)),
    "Action": (then(Action, lambda action: table().push(action)), attrs.asdict(WALK)),
    "Battle": (Battle, {"scenario": BRAWL}),
    "Battle.push": (method(table, "push"), {"action": WALK}),
    "Battle.why_not": (method(table, "why_not"), {"action": WALK}),
    "Battle.set_order": (method(table, "set_order"), {"unit": "Red.Rifles", "order": range(5)}),
    "Battle.resume": (method(lambda: Battle(REPLAY.scenario), "resume"), {"events": REPLAY.events}),
    "Replay": (then(Replay, lambda r: r.position, lambda r: r.save("a.json")), attrs.asdict(REPLAY, recurse=False)),
    "Replay.save": (REPLAY.save, {"path": "a.json"}),
    "shot_odds": (skirmish.shot_odds, {"attack": 1}),
    "bout_odds": (skirmish.bout_odds, PAIR),
    "fight_odds": (skirmish.fight_odds, PAIR),
    "odds_table": (skirmish.odds_table, {"changes": {"rules.cap": 2}}),
    "simulate": (skirmish.simulate, STUDY),
    "Batch.win_share": (method(batch, "win_share"), {"force": "Red"}),
    "explain": (skirmish.explain, STUDY | {"scenario": skirmish.load("high-noon")}),
    "compare": (skirmish.compare, STUDY | {"changes": {"rules.cap": 3}}),
    "sweep": (skirmish.sweep, STUDY | {"vary": {"rules.cap": [3, 4]}}),
    "balance": (skirmish.balance, {"scenario": BRAWL, "tune": {"rules.cap": [3]}, "tolerance": 0.25} | RUNNING),
    "tournament": (skirmish.tournament, ROSTERS),
    "armies": (skirmish.armies, {"roster": "warband", "budget": 50, "on": [BRAWL], "battles": 1} | RUNNING),
    "sheet": (skirmish.sheet, {"scenario": BRAWL, "file": "a.html"}),
    "price": (skirmish.price, ROSTERS),
    "verify": (skirmish.verify, STUDY),
    "solo.Character": (then(solo.Character, str, lambda hero: hero.is_out), attrs.asdict(HERO, recurse=False)),
    "solo.Character.new": (solo.Character.new, {"name": "Ann", "cliches": "A (3), B (2), C (2)"}),
    "solo.Character.injured": (HERO.injured, {"injury": "arm"}),
    "solo.Character.healed": (HERO.healed, {"injuries": ["leg"]}),
    "solo.Cliche": (then(solo.Cliche, str), {"name": "Owl", "dice": 2}),
    "solo.Dice": (then(solo.Dice, lambda dice: dice.roll(1)), {"seed": 1}),
    "solo.Dice.roll": (method(lambda: solo.Dice(1), "roll"), {"number": 1}),
    "solo.Duel": (then(solo.Duel, solo.Duel.fight, solo.Duel.odds), {"rank": 7, "enemy_rank": 7, "hit_points": 1}),
    "solo.Duel.fight": (solo.Duel(7, 7).fight, {}),
    "solo.Tables": (solo.Tables, {"paths": ROOT / "assets" / "tables"}),
    "solo.Tables.roll": (TABLES.roll, {"name": "event"}),
    "solo.Tables.reroll": (TABLES.reroll, {"results": TABLES.roll("event", solo.Dice(1)), "part": "event"}),
    **{f"solo.Tables.{name}": (getattr(TABLES, name), {"name": "event"}) for name in ("parts", "optional", "odds")},
    "solo.Track": (
        then(solo.Track, solo.progress_odds, lambda track: solo.mark([track], 0), lambda track: solo.tick([track], 0)),
        attrs.asdict(TRACK),
    ),
    "solo.progress_odds": (solo.progress_odds, {"track": TRACK}),
    "solo.pool": (solo.pool, {"dice": 3}),
    **{
        f"solo.{name}": (getattr(solo, name), good)
        for names, good in (
            ("mark tick", {"tracks": [TRACK], "place": 0}),
            ("check oracle check_odds", {"rank": 7}),
            ("contest contest_odds", {"own": 2, "theirs": 2, "wounds": 1}),
            ("outcome outcome_odds", {"score": 10}),
            ("test test_odds", {"size": 2}),
        )
        for name in names.split()
    },
}


def parameters(name):
    function, good = CALLS[name]
    listed = inspect.signature(function.wrapped() if hasattr(function, "wrapped") else function).parameters
    return list(dict.fromkeys([*(each for each in listed if each != "running"), *good]))


def call(name, /, **arguments):
    function, good = CALLS[name]
    arguments = good | arguments
    return function(*[arguments.pop("paths")] if "paths" in arguments else [], **arguments)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_table_has_every_public_callable():
    results = {"Batch", "IllegalAction", "RollNeeded", "ScenarioError", "SkirmishError", "events", "solo"}
    assert {*skirmish.__all__, *(f"solo.{name}" for name in solo.__all__)} - results <= set(CALLS)


@pytest.mark.parametrize("name", CALLS)
def test_wrong_values_raise_only_the_promised_errors(name):
    try:
        call(name)
    except SkirmishError as error:
        assert str(error) == "begun"
    found = {}
    for parameter in parameters(name):
        with pytest.raises(TypeError, match="must be"):
            call(name, **{parameter: object()})
        values = wrong_values()
        if parameter == "scheduler":  # text would be taken for an address, and dialled
            values = [each for each in values if not isinstance(each, str)]
        if parameter == "progress":  # with none, the study would run to its end
            values = [each for each in values if each is not None and each is not False]
        found[parameter] = surprises(lambda value, parameter=parameter: call(name, **{parameter: value}), values)
    assert {parameter: errors for parameter, errors in found.items() if errors} == {}


@pytest.mark.parametrize(
    "roll",
    [
        lambda dice: solo.Duel(12, 12).fight(dice),
        lambda dice: solo.contest(1, 1, dice, wounds=1),
        lambda dice: solo.Tables("short.toml").roll("short", dice),
    ],
)
def test_dice_that_never_settle_a_roll_are_refused(roll):
    Path("short.toml").write_text('die = 6\nrows = ["a"]')
    with pytest.raises(SkirmishError, match="not settled"):
        roll(solo.Dice(ask=lambda number, *_: [2] * number))


def test_tracks_may_nest_to_any_depth_but_their_parents_must_exist():
    chain = [attrs.evolve(TRACK, parent=place + 1) for place in range(1200)]
    assert all(track.ending for track in solo.mark([*chain, TRACK], 0)[0])
    with pytest.raises(SkirmishError, match="no track"):
        solo.mark(chain[:1], 0)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("load", {"scenario": str(CASES / "brawl.toml"), "changes": [("rules.cap", np.int8(10))]}),
        ("Battle.push", {"action": Action("Red.Rifles", "advance", np.array([[19, 6]])), "dice": np.array([], int)}),
        ("Battle.set_order", {"order": np.arange(5.0)}),
        ("shot_odds", {"attack": np.int64(1), "distance": "0in", "cover": [0]}),
        ("bout_odds", {"changes": ()}),
        ("solo.pool", {"dice": "3", "stretch": np.False_, "push": 0}),
        ("solo.mark", {"tracks": (TRACK,), "place": np.int8(-1)}),
    ],
)
def test_other_spellings_of_an_argument_give_the_same_result(name, arguments):
    assert call(name, **arguments) == call(name)
