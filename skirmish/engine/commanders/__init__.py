"""Commanders fill in an `Action` for the side to act. They never see the dice stream."""
