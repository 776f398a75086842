"""The choices inside the engine. Where a player sees one, its word is its name."""

from enum import IntEnum, auto
from typing import Self

NOBODY = -1


class Code(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count  # from 0, so that zeroed memory holds the first

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def named(cls, word: str) -> Self:
        return cls[word.upper().replace("-", "_")]

    @classmethod
    def words(cls) -> tuple[str, ...]:
        return tuple(code.word for code in cls)


class Status(Code):
    ON_TABLE = auto()
    DEAD = auto()
    FLED = auto()
    SURRENDERED = auto()
    EXITED = auto()
    RESERVE = auto()
    UNSUMMONED = auto()


class Order(Code):
    """Which miniatures roll for hits first."""

    WOUNDED_FIRST = auto()
    HEALTHIEST_FIRST = auto()
    LISTED = auto()
    RANDOM = auto()


class TableEdge(Code):
    SOUTH = auto()
    NORTH = auto()
    WEST = auto()
    EAST = auto()


class Sight(Code):
    CLEAR = auto()
    SCREENS = auto()
    BLOCKS = auto()


class ActionKind(Code):
    ADVANCE = auto()
    RUN = auto()
    CHARGE = auto()
    FIGHT = auto()
    WITHDRAW = auto()
    PASS = auto()
    MOVE = auto()  # one that a special has granted


class Ending(Code):
    """Stores count battles by these numbers, so a new one goes last of those that batches count."""

    UNDECIDED = auto()
    WIPE_OUT = auto()
    VITAL = auto()
    POINTS = auto()
    LOSSES = auto()
    DRAW = auto()
    BROKEN = auto()
    MISSION = auto()
    CONCEDED = auto()  # only by a player, so batches do not count it


class Roll(Code):
    ATTACK = auto()
    DEFENCE = auto()
    MELEE = auto()
    AGILITY = auto()
    FEAR = auto()
    ARRIVAL = auto()
    SPECIAL = auto()


class Fault(Code):
    """Why an action is illegal."""

    LEGAL = auto()
    BATTLE_OVER = auto()
    NOT_ITS_TURN = auto()
    IS_ENGAGED = auto()
    IS_FREE = auto()
    NOT_AN_ENEMY = auto()
    OFF_TABLE = auto()
    IMPASSABLE = auto()
    TOO_DEEP = auto()
    THROUGH_ENEMY = auto()
    TOO_FAR = auto()
    ON_FRIEND = auto()
    ENDS_IN_CONTACT = auto()
    NO_CONTACT = auto()
    NO_DICE = auto()
    TARGET_ENGAGED = auto()
    OUT_OF_RANGE = auto()
    OUT_OF_SIGHT = auto()
    NO_SHOT = auto()
    NO_EXIT = auto()
    NO_ROUTE = auto()
    TOO_CLOSE = auto()
    NO_AMMO = auto()
    MOVED = auto()
    HIDDEN = auto()
    CARRYING = auto()
    NO_PASS = auto()
    OUT_OF_ZONE = auto()
    FORBIDDEN = auto()
    TOO_DARK = auto()
    NO_SPECIAL = auto()
    WRONG_TARGET = auto()
    MOVE_OWED = auto()


class Reason(Code):
    """Why a commander chose an action."""

    NONE = auto()
    AT_RANDOM = auto()
    NEAREST_ENEMY = auto()
    BEST_SHOT = auto()
    TAKES_COVER = auto()
    CLOSES_IN = auto()
    SEEKS_OBJECTIVE = auto()
    HOLDS_OBJECTIVE = auto()
    SEEKS_EXIT = auto()
    GOOD_CHARGE = auto()
    FIGHTS_ON = auto()
    BREAKS_OFF = auto()
    WAITS = auto()
    LOOKED_AHEAD = auto()
    FETCHES_LOOT = auto()
    LEAVES = auto()
    SPOTS = auto()
    BACKS_OFF = auto()
    USES_SPECIAL = auto()
    SEEKS_SPECIAL = auto()


class Support(Code):
    """What each friend in contact adds to a bout."""

    FULL = auto()
    ONE = auto()
    NONE = auto()


class Stat(Code):
    """What a special may change. Lengths are in hundredths."""

    ATTACK = auto()
    MELEE = auto()
    DEFENCE = auto()
    ARMOUR = auto()
    PIERCE = auto()
    DAMAGE = auto()
    AGILITY = auto()
    MOVE = auto()
    RANGE = auto()
    FEAR = auto()
    REROLL = auto()
    HITS = auto()
    STRIKES_FIRST = auto()
    CANNOT_SHOOT = auto()
    CANNOT_MOVE = auto()
    CANNOT_RUN = auto()
    CANNOT_CHARGE = auto()
    CANNOT_SCORE = auto()
    CANNOT_CARRY = auto()
    CHARGE_MOVE = auto()
    SEES = auto()  # the least counts, and 0 is no limit
    IGNORES = auto()  # a bit for each set of terrain


STATS = len(Stat)


def stat_bits(*stats: Stat) -> int:
    return sum(1 << stat for stat in stats)
