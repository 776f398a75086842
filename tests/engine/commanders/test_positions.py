"""Small positions with a plain best play."""

import pytest
from helpers import CASES
from positions import puzzles

from skirmish import Battle, load, simulate

PUZZLES = puzzles()


@pytest.mark.parametrize("name", PUZZLES)
def test_the_scripted_line_wins(name):
    assert PUZZLES[name].score_of_line(8) == 1


def test_the_stock_veteran_solves_most():
    scores = [simulate(each.scenario, 100, seed=1, workers=1).score.value for each in PUZZLES.values()]
    assert len(scores) >= 40 and sum(score >= 0.95 for score in scores) >= 0.8 * len(scores)


@pytest.mark.parametrize(
    ("case", "reason"), [("loot", "leaving by"), ("spotter", "in sight for"), ("min-range", "backing")]
)
def test_it_finds_the_play_and_says_why(case, reason):
    assert simulate(load(CASES / f"{case}.toml"), 200, seed=1).score.value > 0.95
    battles = [Battle(load(CASES / f"{case}.toml"), 1, number) for number in range(5)]
    assert any(reason in getattr(event, "reason", "") for each in battles if each.finish() for event in each.events)
