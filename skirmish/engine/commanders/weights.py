"""The veteran's weights. Each scales an expected worth, where a whole force is worth 1.

Most were fitted together by self-play, on the bundled scenarios and on generated mirrors from seed 100 up.
The ladder's mirrors are others, so that they are a fair test.
"""

CAUTION = (1.0, 0.3, 2.5, 1.0)  # by stance: balanced, aggressive, cautious, hold
CAUTION_WHEN_BEHIND = 0.46
CAUTION_WHEN_SAFE = 3.0  # ahead on points, with none left to be scored

# Which unit to activate
ENGAGED_URGENCY = 0.17
CHARGE_URGENCY = 1.2
URGENT_RANGE = 8.0  # inches at which a shot is half as urgent

# Where to head
OBJECTIVE = 0.4
DECISIVE = 6.0  # for an objective on which the result now hangs
EXIT = 1.5
HUNT = 0.08
MELEE_HUNT = 1.67
FRIEND_THERE = 0.34
FRIEND_NEARER = 0.62
TURN_DISCOUNT = 0.82
ARRIVAL = 0.52
SPARE_ROUND = 2.4  # how much each round in hand puts off an objective that scores at the end

# Where to stand
DRAWN_FIRE = 0.14  # an enemy has other targets
DRAWN_CHARGE = 2.0  # on top of that
UNSEEN = 0.43  # an enemy with no line of sight may move to get one
AT_RISK = 0.15  # the most of a unit's worth that a step back could save

# Melee. The enemy's answer to a charge is a second bout.
CHARGE_DEALT = 1.57
CHARGE_TAKEN = 1.4
SILENCED_GUN = 0.7
FRIENDS_SHOTS = 0.32
SPARED_BOUT = 0.35

BOUNTY = 2.0  # added to the worth of an enemy that threatens a vital unit, as a multiple
