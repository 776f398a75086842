"""A unit's stat line, after house rules."""

from skirmish.engine.data.codes import Order
from skirmish.engine.jit.structs import Constant


class Stats(Constant):
    move: float
    range: float  # rounded down to a whole hundredth
    attack: int
    attack_each: int
    melee: int
    melee_each: int
    defence: int
    agility: int  # dice rolled
    miniatures: int
    wounds: int  # of all its miniatures
    order: Order
    vital: bool
    placed: bool  # by its own `at`
