"""Skirmish."""
