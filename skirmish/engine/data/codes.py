"""The whole numbers that stand for choices inside the engine."""

NOBODY = -1

# A unit's status
ON_TABLE, DEAD, FLED, SURRENDERED, EXITED = range(5)
STATUSES = ("on-table", "dead", "fled", "surrendered", "exited")

# These follow the order of the scenario model's own lists.
WOUNDED_FIRST, HEALTHIEST_FIRST, LISTED, RANDOM_ORDER, CHOSEN_ORDER = range(5)
BALANCED, AGGRESSIVE, CAUTIOUS, HOLD = range(4)
VETERAN, RUSH, RANDOM, MARSHAL = range(4)
SOUTH, NORTH, WEST, EAST = range(4)

CLEAR, SCREENS, BLOCKS = range(3)
SIGHTS = ("clear", "screens", "blocks")

ADVANCE, RUN, CHARGE, FIGHT, WITHDRAW = range(5)
ACTIONS = ("advance", "run", "charge", "fight", "withdraw")

UNDECIDED, WIPE_OUT, VITAL, POINTS, LOSSES, DRAW = range(6)
ENDINGS = ("", "wipe-out", "vital", "points", "losses", "draw")

# Why an action is illegal
(
    LEGAL,
    BATTLE_OVER,
    NOT_ITS_TURN,
    IS_ENGAGED,
    IS_FREE,
    NOT_AN_ENEMY,
    OFF_TABLE,
    IMPASSABLE,
    TOO_DEEP,
    THROUGH_ENEMY,
    TOO_FAR,
    ON_FRIEND,
    ENDS_IN_CONTACT,
    NO_CONTACT,
    NO_DICE,
    TARGET_ENGAGED,
    OUT_OF_RANGE,
    OUT_OF_SIGHT,
    NO_SHOT,
    NO_EXIT,
    NO_ROUTE,
) = range(21)

# The kinds of row in the event log
(
    DEPLOYED,
    NEW_ROUND,
    ACTIVATED,
    MOVED,
    WAYPOINT,
    SHOT,
    COVERED,
    BOUT,
    STRUCK,
    ALLOCATED,
    FEAR_CHANGED,
    FEAR_TESTED,
    LEFT,
    SCORED,
    TURN,
    ENDED,
) = range(16)

# What a player may ask
ROUTE_TO, CHARGE_AT, SHOT_DICE, BOUT_DICE, MOVE_COSTS, SIGHT_LINES, RECOUNT = range(7)

# What a roll is for
ATTACK_ROLL, DEFENCE_ROLL, MELEE_ROLL, AGILITY_ROLL, FEAR_ROLL = range(5)

# Why a commander chose an action
(
    NO_REASON,
    AT_RANDOM,
    NEAREST_ENEMY,
    BEST_SHOT,
    TAKES_COVER,
    CLOSES_IN,
    SEEKS_OBJECTIVE,
    HOLDS_OBJECTIVE,
    SEEKS_EXIT,
    GOOD_CHARGE,
    FIGHTS_ON,
    BREAKS_OFF,
    WAITS,
    LOOKED_AHEAD,
) = range(14)
