"""Special rules as data. A set of specials and keywords is one number, with a bit for each."""

from enum import auto
from typing import Annotated

from skirmish.engine.data.codes import Code
from skirmish.engine.data.stats import Area
from skirmish.engine.jit.structs import Constant

IN_COVER = 1  # the first bit of a unit's `ground`


class When(Code):
    ALWAYS = auto()
    SHOOTING = auto()
    SHOT_AT = auto()
    FIGHTING = auto()
    WOUNDING = auto()
    WOUNDED = auto()
    AFTER_SHOOTING = auto()
    AFTER_FIGHTING = auto()
    MOVED = auto()
    ACTIVATING = auto()
    DESTROYED = auto()
    ENEMY_MOVED = auto()
    ROUND_START = auto()
    ROUND_END = auto()
    ACTION = auto()


class Whom(Code):
    SELF = auto()
    OTHER = auto()
    NEAR_SELF = auto()
    NEAR_OTHER = auto()
    LISTED = auto()


class Among(Code):
    UNITS = auto()
    FRIENDS = auto()
    ENEMIES = auto()


class Check(Code):
    IS = auto()
    CHARGING = auto()
    MOVED = auto()
    WOUNDED = auto()
    ENGAGED = auto()
    IN_COVER = auto()
    IN = auto()
    WITHIN = auto()
    COUNT = auto()
    ROUND = auto()
    COUNTER = auto()
    ROLL = auto()  # it becomes its part's `faces`


class Verb(Code):
    """The first few act on each unit of a group."""

    CHANGE = auto()
    HURT = auto()
    HEAL = auto()
    REVIVE = auto()
    GAIN = auto()
    LOSE = auto()
    SHOOT = auto()
    PUSH = auto()
    MOVE = auto()
    ARRIVE = auto()
    SUMMON = auto()
    SCORE = auto()
    COUNT = auto()
    WIN = auto()
    END = auto()
    USE_UP = auto()


class Group(Constant):
    whom: Whom
    among: Among
    tags: int  # it must have one of these, if there are any
    reach: float  # hundredths
    first: int  # of those that are listed
    end: int


class Condition(Constant):
    check: Check
    negated: bool
    group: Group
    least: float
    subject: int  # a set of specials or of places, or a counter


class Effect(Constant):
    verb: Verb
    group: Group
    subject: int  # a stat, special, counter or force; NOBODY for the unit's own force
    amount: int  # hundredths for a length or a score; for a gain its rounds, or 0 for all battle
    lines: Annotated[list[Group], 2]  # for a summons, those that each force may call on


class Part(Constant):
    special: int  # triggers are numbered after the specials
    when: When
    first_condition: int
    end_condition: int
    first_effect: int
    end_effect: int
    uses: int  # 0 if there is no limit
    faces: int  # a bit for each that passes its roll; 0 if it needs none
    chance: float
    has_target: bool
    target: Group
    needs_sight: bool
    passive: bool  # it is simply true, and not something that happens
    only_changes: bool
    selfish: bool  # it does something, and nothing to `other`, so a blast does not repeat it
    crowded: bool  # it counts the units near `other`


class Special(Constant):
    first_part: int
    end_part: int


class Place(Constant):
    """Ground that lends specials, or that a condition names."""

    area: Area
    objective: int  # or NOBODY
    lends: int
    bit: int  # in a unit's `ground`, or 0


class Book(Constant):
    """A scenario's specials."""

    specials: list[Special]
    parts: list[Part]
    conditions: list[Condition]
    effects: list[Effect]
    places: list[Place]
    first_trigger: int  # among the parts; the rest are all triggers
    at: Annotated[list[int], len(When)]  # the specials that have a part for each moment
    aiming: int  # those that may allow or forbid one shot
    minds_cover: bool
    minds_stance: bool  # before the dice, one asks where `other` is, or whether it has moved or is engaged
