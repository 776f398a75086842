"""Exact probabilities, worked out apart from the engine so that each can check the other."""
