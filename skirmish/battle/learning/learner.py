"""Learning by self-play on whatever tables are given: generated ones for the stock veteran, or a user's for a drill."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from attrs import frozen

from skirmish.battle.learning.optimiser import Adam, Soap
from skirmish.battle.learning.weights import Rows, blank, named_rows, with_slots
from skirmish.battle.packing.policy import lay_out_record
from skirmish.battle.running import Outcomes, Runner
from skirmish.engine.commanders.policy import network as n
from skirmish.engine.commanders.policy.record import Policy
from skirmish.scenario.model import Force

_MOMENTS = 400  # a longer battle is learned from in parts


@frozen
class Recipe:
    """The critic learns alone for the first `warm_up` steps. `pull` is back towards the weights that it began with."""

    steps: int
    warm_up: int
    rate: float
    critic_rate: float
    slot_rate: float
    pull: float
    temperatures: tuple[float, float]  # at the start, to try what the veteran never would, and from half-way on
    restraint: float
    memory: float  # for how many activations, on a table of ten units, a choice shares the blame
    averaged: float  # the share of the steps


def learns(force: Force) -> bool:
    """`rush` and `random` are yardsticks, and stay as they are."""
    return force.commander in ("veteran", "marshal")


class Learner:
    """`mean` is the average of the later steps' weights, which plays more steadily than the last alone.

    With a `side`, only that force learns, and the other keeps the first weights.
    """

    def __init__(self, start: Rows, slots: int, recipe: Recipe, side: int | None = None) -> None:
        self.recipe, self.slots, self.side, self.steps = recipe, slots, side, 0
        self.start, self.weights, self.mean = (with_slots(start, slots) for _ in range(3))
        self._rows = [np.array([row for _, row in named_rows(head)]) for head in range(len(n.HEADS))]
        self._optimisers: list[Adam] = [Soap((len(rows), n.WIDTH)) for rows in self._rows]
        if slots > 1:
            self._rows.append(np.arange(n.FIRST_SLOT + n.SLOT, len(self.weights)))
            self._optimisers.append(Adam((len(self._rows[-1]), n.WIDTH)))

    @property
    def is_done(self) -> bool:
        return self.steps >= self.recipe.steps

    def new_gradient(self) -> Rows:
        return blank(self.slots)

    def practise(self, runner: Runner, seed: int, battles: range, gradient: Rows, record: Policy) -> Outcomes:
        """Play these battles, and add to the gradient."""
        policy, units = runner.call.planner.policy, len(runner.scenario.fielded())
        usual, temperature = [each.rows for each in policy.weights], policy.temperature
        for name in ("moments", "shown", "choices", "options"):
            setattr(policy, name, getattr(record, name))
        for side, force in enumerate(runner.scenario.forces):
            policy.learns[side] = learns(force) and self.side in (None, side)
            policy.weights[side].rows = cast(Any, self.weights if policy.learns[side] else self.start)
        policy.learner.rows, policy.gradient.rows = cast(Any, self.weights), cast(Any, gradient)
        (hot, cool), left = self.recipe.temperatures, max(0.0, 1 - 2 * self.steps / self.recipe.steps)
        policy.temperature, policy.restraint = cool + (hot - cool) * left * left, self.recipe.restraint
        policy.learning, policy.memory = True, 1 - 1 / (self.recipe.memory * (0.5 + 0.05 * units))
        policy.moment_count = policy.choice_count = policy.option_count = 0
        outcomes = runner.play(seed, battles.start, len(battles))
        policy.learning, policy.temperature = False, temperature
        policy.weights[0].rows, policy.weights[1].rows = usual
        return outcomes

    def climb(self, gradients: Iterable[Rows]) -> None:
        recipe, self.steps, gradient = self.recipe, self.steps + 1, sum(gradients, np.zeros(self.weights.shape))
        left = min(1.0, 0.2 + 2 * (1 - self.steps / recipe.steps))
        ready = min(1.0, max(0.0, self.steps / recipe.warm_up - 1))
        for head, (rows, optimiser) in enumerate(zip(self._rows, self._optimisers, strict=True)):
            rate = recipe.critic_rate if n.OWN_UNITS <= head <= n.VALUE else recipe.rate * ready
            rate = recipe.slot_rate * ready if head == len(n.HEADS) else rate
            drift = self.weights[rows] - self.start[rows]
            self.weights[rows] += rate * left * (optimiser.direction(gradient[rows]) - recipe.pull * drift)
        self.mean += (self.weights - self.mean) / np.float32(max(1, self.steps - recipe.steps * (1 - recipe.averaged)))


def new_record() -> Policy:
    """Room to record one battle at a time, on any table. Each thread needs its own."""
    record = Policy()
    lay_out_record(record, _MOMENTS, None)
    return record
