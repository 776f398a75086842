"""A solo campaign: scenes and tracks in one save file, with its fights on the table."""
