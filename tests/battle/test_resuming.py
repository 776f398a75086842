"""A battle resumes only from events that could be its own, as the engine trusts its state."""

import numpy as np
import pytest
from attrs import evolve
from helpers import battle

from skirmish import Battle, IllegalAction, events, load

SCENARIO = load("benchmark", {"first": "Red"})


def begun(scenario=SCENARIO):
    table = Battle(scenario, seed=1)
    for _ in range(6):
        table.step()
    return table


def ordered(table, order, unit="Red.Rifles"):
    return [*table.events, events.OrderChange(table.position.round, unit, order)]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda table: ordered(table, (0, 1, 2, 3, 200)), "not an order"),
        (lambda table: ordered(table, (0, 0, 1, 2, 3)), "not an order"),
        (lambda table: ordered(table, tuple(range(500))), "not an order"),
        (lambda table: ordered(table, (-1, 0, 1, 2, 3)), "impossible number"),
        (lambda table: ordered(table, (0,), "Red.Nobody"), "unknown unit"),
        (lambda table: begun(load("high-noon")).events, "event 1 names an unknown unit"),
        (lambda table: table.events[1:], "deployment"),
        (lambda table: table.events[-1:], "deployment"),
        (lambda table: table.events[:-1], "between activations"),
        (lambda table: [], "between activations"),
        (lambda table: [*table.events, events.NewRound(900, "Red")], "wrong round"),
        (lambda table: [events.Event(0), *table.events], "no known type"),
        (lambda table: [evolve(table.events[0], at=(500, 500)), *table.events[1:]], "event 1"),
    ],
)
def test_bad_events_are_refused_and_change_nothing(damage, words):
    table = begun()
    with pytest.raises(IllegalAction, match=words):
        table.resume(damage(table))
    assert (table.finish(), table.events) == ((twin := begun()).finish(), twin.events)


def test_the_events_of_larger_units_of_the_same_names_are_refused():
    large = battle([{"miniatures": 30}], [{}])
    large.set_order("Red.A", range(29, -1, -1))
    with pytest.raises(IllegalAction, match="not a battle of this scenario"):
        battle([{"miniatures": 2}], [{}]).resume(large.events)


def test_a_resumed_battle_ends_as_the_first_did():
    table, other = begun(), Battle(SCENARIO, seed=1)
    other.resume(iter(table.events))
    assert (other.finish(), other.events) == (table.finish(), table.events)


def test_an_order_may_be_any_list_of_integers_and_is_copied():
    table, order = begun(), list(np.arange(5)[::-1])
    table.resume(ordered(table, order))
    order[0] = 200
    table.resume(table.events)
    assert table.position.units["Red.Rifles"].order == (4, 3, 2, 1, 0)
