"""No argument to the public API crashes or hangs: a wrong type raises TypeError, and other bad input SkirmishError."""

import inspect
import itertools
import math
import traceback
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce
from pathlib import Path

import attrs
import numpy as np
import pytest
from helpers import CASES, FIXTURES, ROOT

import skirmish
from skirmish import Action, Battle, Replay, SkirmishError, solo

BRAWL = skirmish.load(CASES / "brawl.toml")
REPLAY = skirmish.load_replay(FIXTURES / "replay-1.json")
WALK = Action("Red.Rifles", "advance", ((19, 6),))
BENCHMARK = skirmish.load("benchmark", {"first": "Red"})
HERO = solo.Character.new("Ann", "Hacker (3), Owl (2), Boxer (2)").injured("leg")
TRACK = solo.Track("Heir", score=19, static=True, clock=1)
TABLES = solo.Tables()
HUGE = 10**5000  # too long even to print
NESTED = reduce(lambda inner, _: (inner,), range(3000), ())


def wrong_values():
    """Made afresh, as some are used up by being read."""
    loop = []
    loop.append(loop)
    plain = [None, True, False, "", "x", "no\0where", "\ud800", "x" * 6000, " " * 6000, b"x", Path("x" * 300), 1j]
    numbers = [0, -1, 2.5, math.nan, math.inf, -1e308, 2**64, HUGE, -HUGE, Fraction(HUGE), Decimal("sNaN"), np.int8(-3)]
    lists = [[], [None], ["x"], [HUGE], [[1e308, 1e308]], [(math.nan, 1)], [object()], loop, np.array([1, 2]), {HUGE}]
    dicts = [
        {},
        {3: 3},
        {"x": 3},
        *({key: each} for key in ("rounds", "rules.cap", "Red.roster") for each in (HUGE, loop)),
    ]
    endless = [itertools.count(), itertools.repeat("x"), itertools.repeat((1, 2)), range(10**30)]
    return [*plain, *numbers, *lists, *dicts, *endless, NESTED]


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


def surprises(attempt, values):
    """The errors that are not the promised kinds. A TypeError that no check raised does not name the cause."""
    found = []
    for place, value in enumerate(values):
        try:
            attempt(value)
        except SkirmishError as error:
            assert str(error)
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            if not (type(error) is TypeError and last.line.startswith("raise")):
                found.append(f"value {place}: {error!r} in {last.name}")
    return found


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


def evolved(thing, route, value):
    step, *rest = route
    inner = evolved(thing[step] if isinstance(step, int) else getattr(thing, step), rest, value) if rest else value
    return (*thing[:step], inner, *thing[step + 1 :]) if isinstance(step, int) else attrs.evolve(thing, **{step: inner})


@pytest.mark.parametrize(
    "route", ["table", "rules", "terrain 0", "objectives 0", "forces 0", "forces 0 units 0", "expect 0"]
)
def test_no_value_in_a_hand_built_scenario_crashes_the_engine(route):
    whole = skirmish.load("bridge")
    whole = attrs.evolve(whole, terrain=whole.terrain[:1], expect=whole.expect[:1])
    steps = [int(step) if step.isdigit() else step for step in route.split()]
    part = reduce(lambda thing, step: thing[step] if isinstance(step, int) else getattr(thing, step), steps, whole)
    use = (lambda built: skirmish.verify(built, 1)) if "expect" in route else (lambda built: Battle(built, 1).step())
    for key in attrs.fields_dict(type(part)):
        assert not surprises(lambda value, key=key: use(evolved(whole, [*steps, key], value)), wrong_values()), key


@pytest.mark.parametrize(
    ("route", "value", "words"),
    [
        (["forces", 0, "units", 0, "miniatures"], 31, "1 to 30"),
        (["forces", 0, "units", 0, "count"], 10**9, "0 to 64"),
        (["forces", 0, "units", 0, "count"], 64, "limit of 64"),
        (["forces", 0, "units", 0, "wounds"], (1,) * 31, "limit of 30"),
        (["forces"], BENCHMARK.forces * 2, "limit of 2"),
        (["forces"], BENCHMARK.forces[:1], "exactly two"),
        (["terrain"], BENCHMARK.terrain[:1] * 257, "limit of 256"),
        (["terrain", 0, "polygon"], [(1, 1)] * 65, "limit of 64"),
        (["objectives"], skirmish.load("bridge").objectives[:1] * 65, "limit of 64"),
        (["rules", "cap"], 16, "1 to 15"),
    ],
)
def test_a_hand_built_scenario_is_held_to_the_limits(route, value, words):
    built = evolved(BENCHMARK, route, value)
    for use in (Battle, skirmish.simulate, lambda each: Replay(each, 1, 0, ()).position):
        with pytest.raises(skirmish.ScenarioError, match=words):
            use(built)


@pytest.mark.parametrize("kind", sorted({event.type for event in REPLAY.events}))
def test_no_value_in_an_event_crashes_a_battle_or_a_replay(kind):
    place = next(place for place, event in enumerate(REPLAY.events) if event.type == kind)
    end = next(end for end in range(place, len(REPLAY.events)) if skirmish.events.is_pause(REPLAY.events[end]))
    battle, events = Battle(REPLAY.scenario, 1), REPLAY.events[: end + 1]

    few = [None, "x", -1, 200, 10**12, HUGE, math.nan, (), (200,), ((1e9, 1e9),), np.array([1, 2]), NESTED]

    def resume(built):
        battle.resume(built)
        assert battle.result or battle.step()

    def keep(built):
        replay = Replay(REPLAY.scenario, 1, 0, built)
        assert replay.position
        replay.save("a.json")

    for key, use in itertools.product(attrs.fields_dict(type(events[place])), (resume, keep)):
        values = [evolved(events, [place, key], value) for value in few]
        assert not surprises(use, values), key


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
