"""Noticing when a change that should only help a force does it harm, which points at its commander."""
