"""The engine's own dice kernels in a tight loop, for the tests and the benchmark."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skirmish.battle.packing import pack
from skirmish.engine.data import codes
from skirmish.engine.data.records import World
from skirmish.engine.jit.compiling import entry, routine
from skirmish.engine.rules.combat import allocate
from skirmish.engine.rules.dice import cancel, dice_in, roll_pool
from skirmish.engine.rules.setup import refresh
from skirmish.engine.rules.streams import FOR_DICE, open_stream
from skirmish.scenario.brawls import in_contact
from skirmish.scenario.model import Rules, Unit


@entry
def _fire(worlds: list[World], seed: np.uint64, volleys: int, attack: int, defence: int, counts: Any) -> None:
    _fire_at(worlds[0], seed, volleys, attack, defence, counts)


@routine
def _fire_at(world: World, seed: np.uint64, volleys: int, attack: int, defence: int, counts: Any) -> None:
    target = world.state.units[1]
    open_stream(world.dice.stream, seed, 0, FOR_DICE)
    for _ in range(volleys):
        refresh(target)
        attack_roll = roll_pool(world.dice, attack, codes.ATTACK_ROLL, 0, 0)
        hit_pool = cancel(attack_roll, roll_pool(world.dice, defence, codes.DEFENCE_ROLL, 1, 0))
        landed = allocate(world, hit_pool, target)
        counts[0, dice_in(hit_pool)] += 1
        counts[1, landed] += 1
        counts[2, target.miniatures - target.living] += 1


class Range:
    """A target that is made whole again after each volley."""

    def __init__(self, target: Unit, rules: Rules) -> None:
        self._worlds, self._cap = pack(in_contact(Unit(), target, rules)), rules.cap

    def fire(self, volleys: int, attack: int, defence: int, seed: int = 1) -> NDArray[np.int64]:
        """How often each number of hits (row 0), hits landed (1) and casualties (2) came up."""
        counts = np.zeros((3, 16), np.int64)
        _fire(self._worlds, np.uint64(seed), volleys, min(self._cap, attack), min(self._cap, defence), counts)
        return counts
