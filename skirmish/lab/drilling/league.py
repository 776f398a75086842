"""The tactics that each force may choose from in one scenario, and how they have fared against each other."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from skirmish.battle.packing.tactics import learns
from skirmish.lab.drilling.mixing import best_mixes, luck_of
from skirmish.lab.running.jobs import plain
from skirmish.lab.running.tally import Counts, Tally
from skirmish.scenario.model import Scenario, Tactics, Unit

Pool = list[tuple[int | None, Tactics]]  # each with the camp that it stems from, if any

_MOST_KEPT = 16  # of the tactics that the scenario came with
_NEWCOMERS = 100  # their shares together, against 100 for the best mix so far


class League:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._pools: list[Pool] = [
            [(None, each) for each in (Tactics(), *force.tactics[: _MOST_KEPT * learns(force)])]
            for force in scenario.forces
        ]
        self._mixes: list[list[int]] = [[], []]
        self._table: Counts = np.zeros((2, 0, 0), np.int64)  # battles, and the first force's net wins

    def admit(self, variant: Scenario, found: Sequence[Pool]) -> None:
        """What was learned here or in a variant. A force may also copy an enemy that has the same stat lines."""
        for side, force in enumerate(self.scenario.forces):
            own, enemy = variant.forces[side].units, variant.forces[1 - side].units
            for teacher in (side, 1 - side) if list(map(_stats, own)) == list(map(_stats, enemy)) else (side,):
                pairs = zip(variant.forces[teacher].units, own, strict=True)
                names = {theirs.name: unit.name for theirs, unit in pairs if self.scenario.named(unit.name, force.name)}
                self._pools[side] += [(camp, _renamed(each, names)) for camp, each in found[teacher] if learns(force)]

    def entrants(self) -> list[list[Tactics]]:
        """Most battles go to the new and to the best so far, where the table most needs to be right."""
        mixes = []
        for pool, mix in zip(self._pools, self._mixes, strict=True):
            new = len(pool) - len(mix)
            mixes.append([share + 1 + 50 // len(pool) for share in mix + [_NEWCOMERS // max(1, new)] * new])
        return self._shared_out(mixes)

    def record(self, heat: Tally) -> None:
        """Add the battles between the `entrants`, and mix afresh."""
        table = np.stack([heat["meetings"], heat["net wins"]])
        table[:, : self._table.shape[1], : self._table.shape[2]] += self._table
        self._table, self._mixes = table, [mix.tolist() for mix in best_mixes(*table)]

    def chosen(self) -> list[list[Tactics]]:
        mixed = zip(self.scenario.forces, self._shared_out(self._mixes), strict=True)
        return [own if learns(force) else [] for force, own in mixed]

    def favourite(self, side: int) -> tuple[int | None, Tactics]:
        return self._pools[side][self._mixes[side].index(max(self._mixes[side]))]

    def luck(self) -> float:
        return luck_of(self._table[0], self._table[1], [[camp for camp, _ in pool] for pool in self._pools])

    def _shared_out(self, mixes: Sequence[Sequence[int]]) -> list[list[Tactics]]:
        return [
            [evolve(each, share=share / sum(mix)) for (_, each), share in zip(pool, mix, strict=True) if share]
            for pool, mix in zip(self._pools, mixes, strict=True)
        ]


def _stats(unit: Unit) -> Unit:
    return plain(evolve(unit, name="", at=None))


def _renamed(tactics: Tactics, names: Mapping[str, str]) -> Tactics:
    parts = [(*path.rpartition("."), steps) for path, steps in tactics.steps]
    return Tactics(steps=tuple((f"{names[unit]}.{weight}", steps) for unit, _, weight, steps in parts if unit in names))
