"""Intervals, fits and verdicts."""
