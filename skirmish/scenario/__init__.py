"""Scenario files: the frozen model, and reading, changing and validating it."""
