"""Judging a whole game: every faction against every other, on every mission."""
