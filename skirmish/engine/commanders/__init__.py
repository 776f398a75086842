"""Commanders fill in `world.action` for the side to act. They never see the dice stream."""
