"""Each file in `cases/` gives the result that its first lines state."""

import pytest
from helpers import CASES, assert_near

from skirmish import Battle, load, simulate


def shots(name):
    found = []
    for number in range(20):
        battle = Battle(load(CASES / f"{name}.toml"), 1, number)
        battle.finish()
        found += [event for event in battle.events if event.type == "shot"]
    return {(shot.unit.split(".")[0], shot.defence.base, shot.defence.range, shot.defence.cover) for shot in found}, {
        (shot.unit.split(".")[0], len(shot.defence_dice)) for shot in found
    }


@pytest.mark.parametrize(
    ("name", "red", "blue"),
    [("corner", (2, 3, 2), (2, 3, 2)), ("own-wall", (2, 3, 2), (2, 3, 0)), ("six-inches", (2, 1, 0), (2, 1, 0))],
)
def test_defence_dice(name, red, blue):
    assert shots(name) == ({("Red", *red), ("Blue", *blue)}, {("Red", sum(red)), ("Blue", sum(blue))})


def test_brawl():
    batch = simulate(load(CASES / "brawl.toml"), 100_000, seed=1)
    for count, chance in ((batch.wins["Red"], 0.479473), (batch.wins["Blue"], 0.479473), (batch.draws, 0.041054)):
        assert_near(count, 100_000, chance)


def test_harmless():
    assert simulate(load(CASES / "harmless.toml"), 50, seed=1).draws == 50


def test_horseshoe():
    batch = simulate(load(CASES / "horseshoe.toml"), 500, seed=1)
    assert (batch.wins["Red"], batch.timeouts) == (500, 0)
