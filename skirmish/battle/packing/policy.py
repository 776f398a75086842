"""The weights by which a scenario's commanders choose, and the room in which they do."""

from typing import Any, cast

from skirmish.battle.learning import slots, weights
from skirmish.engine.commanders.policy.network import Row
from skirmish.engine.commanders.policy.record import MOST_CHOICES, MOST_OPTIONS, Choice, Moment, Option, Policy
from skirmish.engine.data.state import ALL_UNITS
from skirmish.engine.jit.structs import zeros
from skirmish.errors import SkirmishError
from skirmish.limits import MOST_OBJECTIVES
from skirmish.scenario.model import Scenario

# How freely the veteran draws among close options; learning uses about 1. At 0 it would repeat one opening in every
# battle, and any change of a stat could tip it into another, for better or worse.
TEMPERATURE = 0.4
# A drill finds how often to do each thing so that the enemy cannot count on it. Drawing less freely would undo that.
DRILLED_TEMPERATURE = 0.9


def pack_policy(policy: Policy, scenario: Scenario) -> None:
    units = len(scenario.fielded())
    lay_out_record(policy, 1, units)
    policy.layers = zeros(Row, units + 3)
    train(policy, scenario)


def lay_out_record(policy: Policy, moments: int, units: int | None) -> None:
    policy.moments, policy.shown = zeros(Moment, moments), zeros(Row, moments * (1 + (units or ALL_UNITS)))
    policy.choices, policy.options = zeros(Choice, moments * MOST_CHOICES), zeros(Option, MOST_OPTIONS + 30 * moments)


def train(policy: Policy, scenario: Scenario) -> None:
    """Give it the scenario's training, or else the stock weights."""
    training = scenario.training
    known, policy.temperature = (dict(training.slots), DRILLED_TEMPERATURE) if training else ({}, TEMPERATURE)
    if training and not all(weights.fits(each, [*known.values()]) for each in training.weights if known):
        raise SkirmishError("this scenario's `training` is not one that a drill gave")
    for side in (0, 1):
        policy.weights[side].rows = cast(
            Any, weights.from_bytes(training.weights[side]) if training else weights.stock()
        )
        for place, keys in enumerate(
            slots.objective_keys(scenario, side) if known else [("", "")] * len(scenario.objectives)
        ):
            policy.objective_slots[side * MOST_OBJECTIVES + place] = slots.slot_of(known, keys)
    for number, keys in enumerate(slots.unit_keys(scenario) if known else [("", "")] * len(scenario.fielded())):
        policy.unit_slots[number] = slots.slot_of(known, keys)
    for number, keys in enumerate(slots.special_keys(scenario)):
        policy.special_slots[number] = slots.slot_of(known, keys)
