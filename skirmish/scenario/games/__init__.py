"""Whole games: factions, the lists that they allow, and missions whose forces are roles."""
