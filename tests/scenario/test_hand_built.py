"""Scenarios and events that a program builds are checked before the engine, which trusts them, sees them."""

import itertools
import math
from functools import reduce

import attrs
import numpy as np
import pytest
from helpers import FIXTURES
from wrong_values import HUGE, NESTED, surprises, wrong_values

import skirmish
from skirmish import Battle, Replay

BENCHMARK = skirmish.load("benchmark")
REPLAY = skirmish.load_replay(FIXTURES / "replay-1.json")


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
def test_no_value_in_an_event_crashes_a_battle_or_a_replay(kind, tmp_path):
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
        replay.save(tmp_path / "a.json")

    for key, use in itertools.product(attrs.fields_dict(type(events[place])), (resume, keep)):
        values = [evolved(events, [place, key], value) for value in few]
        assert not surprises(use, values), key
