"""What a drill practises on, and for how long. Both depend on the scenarios alone, so a drill can be kept."""

import math
from collections.abc import Sequence
from functools import cached_property
from random import Random

from attrs import evolve, frozen

from skirmish.battle.learning.learner import Recipe, learns
from skirmish.battle.learning.slots import likeness, objective_likeness, slots_for
from skirmish.lab.running.jobs import canonical_form, digest
from skirmish.scenario.model import Scenario

RUNS = 4
BATTLES = 10_000  # in each run, for one scenario of a usual size
RECIPE = Recipe(
    steps=400,
    warm_up=10,
    rate=0.004,
    critic_rate=0.008,
    slot_rate=0.015,
    pull=0.5,
    temperatures=(3, 0.9),
    restraint=0.01,
    memory=13,
    averaged=0.5,
)
MOST_SCENARIOS = 24
_SMALL, _LARGE = 300, 1500  # as `size_of` counts: a smaller scenario gets more battles, and a larger one fewer


@frozen(slots=False)
class Source:
    """The scenarios are in a standard order, so that listing their parts in another gives the very same drill.

    In `variants`, a unit is the same one wherever it has the same name. The forces may have been `swapped`.
    """

    scenarios: tuple[Scenario, ...]
    variants: bool
    swapped: bool
    effort: float = 1.0  # the share of a full drill's battles

    @cached_property
    def key(self) -> str:
        return digest([list(map(canonical_form, self.scenarios)), self.variants, RUNS, self.battles, repr(self.recipe)])

    @cached_property
    def slots(self) -> dict[str, int]:
        return slots_for(self.scenarios, self.variants)

    @cached_property
    def battles(self) -> int:
        """For each run."""
        size = math.fsum(map(size_of, self.scenarios)) / len(self.scenarios)
        share = min(2.0, _SMALL / size) if size < _SMALL else max(1 / 20, min(1.0, _LARGE / size))
        return math.ceil(BATTLES * self.effort * share * min(3.0, math.sqrt(len(self.scenarios))))

    @property
    def recipe(self) -> Recipe:
        steps = RECIPE.steps * math.sqrt(min(4.0, self.battles / BATTLES, math.sqrt(len(self.scenarios))))
        return evolve(RECIPE, steps=max(2, round(steps)))

    @property
    def learners(self) -> list[int]:
        return [side for side in (0, 1) if any(learns(each.forces[side]) for each in self.scenarios)]


def size_of(scenario: Scenario) -> float:
    """Roughly a battle's microseconds: every unit acts in every round, and weighs the others."""
    units = len(scenario.mustered())
    return units * min(scenario.round_limit, 8 if scenario.rounds is None else 30) * (4 + units / 4)


def source_of(scenarios: Sequence[Scenario], variants: bool = True) -> Source:
    """Of very many, a sample stands for them all."""
    if len(scenarios) > MOST_SCENARIOS:
        scenarios = [scenarios[0], *Random(0).sample(list(scenarios[1:]), MOST_SCENARIOS - 1)]
    first = scenarios[0]
    looks = [
        (
            sorted(likeness(first, side, each.unit) for each in first.mustered() if each.side == side),
            first.edge_of(side),
        )
        for side in (0, 1)
    ]
    swapped = looks[1] < looks[0] and all(each.deployment != "contact" for each in scenarios)
    return Source(tuple(_in_order(each, swapped) for each in scenarios), variants, swapped)


def _in_order(scenario: Scenario, swapped: bool) -> Scenario:
    """A marshal is far too slow to practise. The veteran stands in, as its choices are where a marshal starts."""
    forces = []
    for side, force in enumerate(scenario.forces):
        units = force.units
        if scenario.deployment in ("chosen", "random"):
            units = tuple(sorted(units, key=lambda unit: likeness(scenario, side, unit)))
        commander = "veteran" if learns(force) else force.commander
        forces.append(evolve(force, units=units, edge=scenario.edge_of(side), commander=commander))
    objectives = sorted(scenario.objectives, key=lambda each: objective_likeness(scenario, int(swapped), each))
    return evolve(scenario, forces=tuple(forces[:: -1 if swapped else 1]), objectives=tuple(objectives), training=None)
