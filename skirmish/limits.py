"""The most that a scenario may hold. Files are refused past these, and the engine's arrays rely on that."""

MOST_UNITS = 64  # in a force
MOST_LINES = 10_000  # of a roster, whether they are fielded or not
MOST_MINIATURES = 30
MOST_PIECES = 256
MOST_CORNERS = 64
MOST_OBJECTIVES = 64
HIGHEST_CAP = 15
MOST_SEGMENTS = 4096  # of all the lines on a table
MOST_WEAPONS = 8  # with the unit's own
MOST_SPECIALS = 62  # different ones in one battle, with the keywords that they name
MOST_DEFINITIONS = 500  # tables of specials in one file
MOST_PHRASES = 8  # in one `if` or `do`
MOST_TRIGGERS = 32
MOST_COUNTERS = 16
MOST_AREAS = 60  # different ones after `in`
MOST_IGNORED = 4  # different sets of terrain that specials ignore
MOST_SUMMONED = 16  # from one line, in one battle
MOST_DEPTH = 8  # specials that set each other off
HIDING_DISTANCE = 6.0  # from which a hidden unit can be shot or charged
MOST_OPTIONS = 32  # of one line
MOST_FACTIONS = MOST_MISSIONS = 64
MOST_LIMITS = 32
