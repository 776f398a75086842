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
