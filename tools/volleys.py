"""The engine's own dice kernels in a tight loop, for the tests and the benchmark."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from skirmish.battle.packing.game import pack_game
from skirmish.engine.data.codes import Roll
from skirmish.engine.data.log import Log
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.compiling import entry
from skirmish.engine.jit.lanes import RUN, bytes_from, put_bytes
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.allocation import allocate
from skirmish.engine.rules.dice import Dice, cancel, dice_in, roll_pool
from skirmish.engine.rules.streams import FOR_DICE, open_stream
from skirmish.limits import HIGHEST_CAP
from skirmish.scenario import model
from skirmish.scenario.brawls import in_contact

_ROW = HIGHEST_CAP + 1


class Volleys(Struct):
    counts: list[int]
    unhurt: Unit
    target: Unit
    dice: Dice
    log: Log


@entry
def _fire(volleys: Volleys, seed: int, count: int, attack: int, defence: int) -> None:
    dice, target, unhurt, counts = volleys.dice, volleys.target, volleys.unhurt, volleys.counts
    for volley in range(count):
        open_stream(dice.stream, seed, volley, FOR_DICE)  # as each activation does
        target.living, target.wounds_left = unhurt.living, unhurt.wounds_left
        for first in range(0, unhurt.living, RUN):
            put_bytes(target.wounds, first, bytes_from(unhurt.wounds, first))
        hit_pool = cancel(roll_pool(dice, attack, Roll.ATTACK, 0, 0), roll_pool(dice, defence, Roll.DEFENCE, 1, 0))
        landed = allocate(dice, volleys.log, hit_pool, 1, target)
        counts[(dice_in(hit_pool) * _ROW + landed) * _ROW + target.stats.miniatures - target.living] += 1


class Range:
    """A target that is made whole again after each volley."""

    def __init__(self, target: model.Unit, rules: model.Rules) -> None:
        self._game = pack_game(in_contact((model.Unit(), target), rules))
        self._volleys = Volleys(unhurt=self._game.opening.units[1], target=self._game.opening.units[1])

    def fire(self, volleys: int, attack: int, defence: int, seed: int = 1) -> NDArray[np.int64]:
        """How often each number of hits (row 0), hits landed (1) and casualties (2) came up."""
        counts, cap = np.zeros((_ROW, _ROW, _ROW), np.int64), self._game.cap
        self._volleys.counts = cast(Any, counts)
        _fire(self._volleys, cast(int, np.uint64(seed)), volleys, min(cap, attack), min(cap, defence))
        return np.array([counts.sum((1, 2)), counts.sum((0, 2)), counts.sum((0, 1))])
