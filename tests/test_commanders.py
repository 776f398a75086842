"""Commanders are strong in the right order, favour no side, and do not get stuck."""

import generated
import pytest

from skirmish import simulate


@pytest.mark.parametrize("commander", ["veteran", "rush"])
@pytest.mark.parametrize("kind", generated.OBSTACLE_COURSES)
def test_a_melee_unit_reaches_any_enemy_that_it_can(kind, commander):
    for seed in range(12):
        batch = simulate(generated.obstacle_course(kind, seed, commander), 4, seed=seed, workers=1)
        assert (batch.wins["Red"], batch.timeouts) == (4, 0), seed
