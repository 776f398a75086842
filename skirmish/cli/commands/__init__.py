"""The commands, a family to a module."""
