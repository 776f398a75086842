"""Stat lines and specials as the structs that the engine reads. These need no table, so the odds use them too."""
