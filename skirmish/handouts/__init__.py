"""A scenario in plain sentences and a map, for people to play from: the printed sheet and the window's briefing."""
