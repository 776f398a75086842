"""Every battle rule, and the commanders, compiled by Numba. Only `skirmish.battle` drives it."""
