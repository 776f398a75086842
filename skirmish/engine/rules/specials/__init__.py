"""Running the special rules that a scenario writes. None is known here by name."""
