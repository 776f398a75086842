"""A force's tactics as its units' weights, and which of them each battle draws."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from skirmish.engine.commanders.planner import LOTS, Planner
from skirmish.engine.commanders.weights import Weights, varied
from skirmish.engine.jit.structs import zeros
from skirmish.engine.rules.streams import branch
from skirmish.scenario.files.document import Fault
from skirmish.scenario.model import Force, Scenario

WEIGHTS = tuple(Weights.defaults)


def learns(force: Force) -> bool:
    """`rush` and `random` are yardsticks, and stay as they are."""
    return force.commander in ("veteran", "marshal")


def without_tactics(scenario: Scenario) -> Scenario:
    return evolve(scenario, forces=tuple(evolve(force, tactics=()) for force in scenario.forces))


def pack_tactics(planner: Planner, scenario: Scenario) -> Any:
    """Returns the planner's own weights, by tactics and unit."""
    counts = [len(force.tactics) or 1 for force in scenario.forces]
    units = len(scenario.fielded())
    weights, shares = zeros(Weights, max(counts) * units), zeros(int, 2 * max(counts))
    for name, default in Weights.defaults.items():
        weights[name] = default
    columns = {name: weights[name] for name in WEIGHTS}
    for side, force in enumerate(scenario.forces):
        shares[side : 2 * counts[side] : 2] = _last_lots(force)
        meanings = _meanings(scenario, side)
        for row, tactics in enumerate(force.tactics if learns(force) else ()):
            for path, steps in tactics.steps:
                numbers, name = meanings[path]
                for number in numbers:
                    columns[name][row * units + number] = _weight(name, steps)
    planner.unit_weights, planner.shares, planner.tactics[:] = weights, shares, counts
    return weights.reshape(-1, units)


def idle_tactics(scenario: Scenario) -> Iterator[Fault]:
    """Tactics outlive units and weights that are renamed or removed. What they say of those is ignored."""
    for side, force in enumerate(scenario.forces):
        if idle := [path for path, (numbers, _) in _meanings(scenario, side).items() if not numbers]:
            more = f" and {len(idle) - 1:,} more" * (len(idle) > 1)
            message = f"the tactics of {force.name} name an unknown unit or weight in `{idle[0][:60]}`{more}"
            yield Fault(("forces", side, "tactics"), f"{message}; such steps are ignored", "warning")


def tactics_drawn(scenario: Scenario, seed: int, first: int, count: int) -> tuple[NDArray[np.intp], ...]:
    """Each force's place in its tactics, for a run of battles, as `begin_plan` draws it."""
    battles: Any = np.arange(first, first + count, dtype=np.uint64)
    keys: Any = branch(seed, battles)
    return tuple(
        np.searchsorted(_last_lots(force), (keys >> 20 * side & LOTS - 1).astype(np.int64), side="right")
        for side, force in enumerate(scenario.forces)
    )


def _last_lots(force: Force) -> list[int]:
    sums = list(itertools.accumulate(round(each.share * 1e9) for each in force.tactics)) or [1]
    return [LOTS * so_far // sums[-1] for so_far in sums]


def _meanings(scenario: Scenario, side: int) -> dict[str, tuple[list[int], str]]:
    """The units' numbers and the weight that each path names. A weight alone is for the whole force."""
    force, fielded = scenario.forces[side], scenario.fielded()
    paths = {path: path.rpartition(".") for path in dict.fromkeys(p for each in force.tactics for p, _ in each.steps)}
    numbers = {}
    for unit in {unit for unit, _, _ in paths.values()}:
        named = {each.address for each in (scenario.named(unit, force.name) if unit else fielded) if each.side == side}
        numbers[unit] = [number for number, each in enumerate(fielded) if each.address in named]
    return {path: (numbers[unit] if name in Weights.defaults else [], name) for path, (unit, _, name) in paths.items()}


@lru_cache(maxsize=1 << 16)
def _weight(name: str, steps: float) -> float:
    """Rounded, as the last digits of an exponential differ from one machine to another."""
    return float(f"{varied(name, steps):.6g}")
