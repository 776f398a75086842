"""Fit the stock veteran by self-play on generated scenarios, and write it where the engine reads it.

No bundled scenario is played, nor any written position, nor any mirror below seed 100, so those are fair tests.
"""

import argparse
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from attrs import define, evolve
from generated_practice import any_scenario

from skirmish.battle.learning import weights
from skirmish.battle.learning.learner import Learner, Recipe, new_record
from skirmish.battle.running import Runner, warm_up

RECIPE = Recipe(
    steps=28_000,
    warm_up=100,
    rate=0.003,
    critic_rate=0.003,
    slot_rate=0,
    pull=0.02,
    temperatures=(1.1, 1.1),
    restraint=0.003,
    memory=12,
    averaged=0.3,
)
FIRST_SEED = 100
TEAMS = 2  # threads, each with tables of its own, so that a seed repeats
TABLES, VISITS = 250, 12  # that a team has at once, and that it visits for each step
TURNOVER = 6  # steps between one new table and the next
ACTIVATIONS = 250  # at each visit, roughly


@define
class Table:
    runner: Runner
    lean: float = 0.0  # towards one force's winning
    length: float = 50.0  # of a battle


class Team:
    """One thread's tables. They come and go, or the veteran would learn their openings by heart."""

    def __init__(self, learner: Learner, number: int, seed: int) -> None:
        self.learner, self.random, self.record = learner, np.random.default_rng([seed, number]), new_record()
        self.tables = deque((self._new_table() for _ in range(TABLES)), TABLES)

    def _seed(self) -> int:
        return FIRST_SEED + int(self.random.integers(10**9))

    def _new_table(self) -> Table:
        return Table(Runner(any_scenario(self._seed())))

    def gradient(self) -> weights.Rows:
        if self.learner.steps % TURNOVER == 0:
            self.tables.append(self._new_table())
        gradient = self.learner.new_gradient()
        closeness = np.array([1.2 - table.lean**2 for table in self.tables])  # a foregone result teaches little
        for place in self.random.choice(len(self.tables), VISITS, p=closeness / closeness.sum()):
            table = self.tables[place]
            battles = range(max(2, min(16, round(ACTIVATIONS / table.length))))
            outcomes = self.learner.practise(table.runner, self._seed(), battles, gradient, self.record)
            table.lean += 0.3 * (np.array([1, -1, 0])[outcomes["winner"]].mean() - table.lean)
            table.length = outcomes["activations"].mean() + 1
        return gradient


def fresh_weights(seed: int) -> weights.Rows:
    rows, random = weights.blank(), np.random.default_rng(seed)
    for name, row in weights.all_named_rows().items():
        rows[row] = random.normal(0, 0.02 if ".output." in name else 0.15, rows.shape[1])
    return rows


def fit(start: weights.Rows, recipe: Recipe, seed: int, path: Path) -> None:
    warm_up()
    learner, began = Learner(start, 1, recipe), time.monotonic()
    teams = [Team(learner, team, seed) for team in range(TEAMS)]
    with ThreadPoolExecutor(TEAMS) as threads:
        while not learner.is_done:
            learner.climb(threads.map(Team.gradient, teams))
            if learner.steps % 500 == 0 or learner.is_done:
                weights.write(learner.mean, path)
                print(f"step {learner.steps:6,}  {time.monotonic() - began:5.0f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=RECIPE.steps)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=RECIPE.rate)
    parser.add_argument("--go-on", type=Path, metavar="FILE", help="start from these weights, and not from nothing")
    parser.add_argument("--out", type=Path, default=weights.STOCK)
    given = parser.parse_args()
    sys.setswitchinterval(1e-4)  # or a thread that is making a table holds up the other
    first = weights.read(given.go_on) if given.go_on else fresh_weights(given.seed)
    fit(first, evolve(RECIPE, steps=given.steps, rate=given.rate), given.seed, given.out)
