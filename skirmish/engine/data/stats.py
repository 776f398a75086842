"""A unit's stat line, after house rules. Ranges and radii are rounded down to a whole hundredth."""

from typing import Annotated

from skirmish.engine.data.codes import STATS, Order
from skirmish.engine.jit.structs import Constant, Short, Struct
from skirmish.limits import MOST_WEAPONS


class Weapon(Constant):
    attack: int
    attack_each: int
    range: float
    min_range: float
    steps_per_hundredth: float  # of distance, each a defence die; 0 if it ignores range
    takes_cover: int  # 1, or 0 if it ignores cover
    pierce: int
    damage: int
    indirect: bool
    heavy: bool
    limited: bool  # by its ammo
    specials: int


class Bonus(Struct):
    """What an aura gives."""

    attack: int
    melee: int
    defence: int
    fear: int


class Changes(Struct):
    """What specials add to each `Stat`."""

    altered: int  # a bit for each that any has touched
    by: int  # and for those specials
    amounts: Annotated[list[Short], STATS]


class Area(Constant):
    """A run of the game's `areas`, and the box round them."""

    first: int
    end: int
    west: float
    south: float
    width: float
    depth: float


class Stats(Constant):
    move: float
    melee: int
    melee_each: int
    charge: int
    defence: int
    armour: int
    agility: int  # dice rolled
    miniatures: int
    wounds: int  # of all its miniatures
    weight: float  # of each wound, when losses are compared
    order: Order
    vital: bool
    flies: bool
    placed: bool  # by its own `at`
    has_aura: bool
    weapon_count: int
    weapons: Annotated[list[Weapon], MOST_WEAPONS]  # the first is its own, whose pierce and damage count in melee
    aura: Bonus
    aura_radius: float
    arrives: int
    arrives_on: int  # 0 if it needs no roll
    bounty: int  # hundredths
    summoned: bool
    specials: int  # with its keywords
    carried: int  # its weapons' specials
    home: Area  # where its centre may deploy, unless anywhere near its edge will do
    cut_off: Area  # ground that leads to no enemy
