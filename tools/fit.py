"""Fit the veteran's weights and leanings by self-play on generated scenarios, and write `fitted.json`.

It is a plain evolution strategy: each trial change is played with both signs on the same dice, and the fit moves
towards the better. No bundled scenario is used, and no mirror from a seed under 100, so those are a fair test.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import generated
import numpy as np
from generated_missions import mission
from numpy.typing import NDArray

from skirmish import Scenario
from skirmish.battle.running import Runner, warm_up
from skirmish.engine.commanders.weights import FITTED, FITTED_FILE, LEANING, SIGNS, STARTING, varied
from skirmish.files import write_text

Steps = NDArray[np.float64]  # each weight's from its start, and then the leanings
NAMES = list(STARTING)
SIZE = len(NAMES) + len(SIGNS) * len(LEANING)
_SPREAD = np.array([0.4] * len(NAMES) + [0.2] * (SIZE - len(NAMES)))
_START = np.array([STARTING[name] for name in NAMES])
_ONE_STEP = np.array([varied(name, 1, STARTING) for name in NAMES])
_BY_FACTOR = np.isclose(_ONE_STEP, _START * np.e)
_TRIALS, _AT_A_TABLE, _BATTLES = 256, 4, 10
_MARGIN = 0.3  # wounds and points count a little beside the result, as they are far less noisy
_ANCHOR = 0.002  # the pull back to the start, which keeps weights that seldom matter sensible


def weights_at(steps: Steps) -> Steps:
    own = steps[: len(NAMES)]
    return np.asarray(np.where(_BY_FACTOR, _START * np.exp(own), _START + own * (_ONE_STEP - _START)))


class Table:
    def __init__(self, scenario: Scenario) -> None:
        self.runner, self.to_the_finish = Runner(scenario), scenario.rounds is None
        planner, fielded = self.runner.call.planner, scenario.fielded()
        self.weights = np.frombuffer(planner.unit_weights).reshape(-1, len(NAMES))  # type: ignore[call-overload]
        self.leanings = np.frombuffer(planner.leanings).reshape(2, -1)  # type: ignore[call-overload]
        self.sides = np.array([each.side for each in fielded])
        self.wounds = np.bincount(self.sides, [sum(each.unit.wounds_each) for each in fielded])

    def teach(self, side: int, steps: Steps) -> None:
        self.weights[self.sides == side], self.leanings[side] = weights_at(steps), steps[len(NAMES) :]

    def play(self, side: int, seed: int, battles: int) -> tuple[float, float]:
        """The force's score, and its reward. A fight to the finish that stalls is a loss for both."""
        outcomes = self.runner.play(seed, 0, battles)
        scores = (outcomes["winner"] == side) + 0.5 * (outcomes["winner"] < 0)
        lost = outcomes["lost"].mean(axis=0) / self.wounds
        rewards = np.where(outcomes["timed_out"] & self.to_the_finish, -0.5, scores)
        lead = (outcomes["points"][:, side] - outcomes["points"][:, 1 - side]) * self.runner.call.planner.values.point
        return scores.mean(), rewards.mean() + _MARGIN * (lost[1 - side] - lost[side] + lead.mean() / 1.5)


def tables(count: int, first_seed: int) -> list[Table]:
    """Two in five are mirrors. Missions that one force nearly always wins teach little, and are passed over."""
    chosen = [Table(generated.mirror(first_seed + n)) for n in range(2 * count // 5)]
    while len(chosen) < count:
        table, first_seed = Table(mission(first_seed)), first_seed + 1
        if 0.1 < table.play(0, 0, 40)[0] < 0.9:
            chosen.append(table)
    return chosen


def gradient(own: list[Table], steps: Steps, rivals: list[Steps], trials: int, seed: list[int]) -> Steps:
    random, total = np.random.default_rng(seed), np.zeros(SIZE)
    for trial, place in enumerate(np.repeat(random.integers(len(own), size=trials // _AT_A_TABLE), _AT_A_TABLE)):
        table, side, dice = own[place], trial % 2, int(random.integers(1 << 60))
        table.teach(1 - side, rivals[random.integers(len(rivals))])
        change, rewards = random.choice((-1.0, 1.0), SIZE), []
        for sign in (1, -1):
            table.teach(side, steps + sign * change * _SPREAD)
            rewards.append(table.play(side, dice, _BATTLES)[1])
        total += (rewards[0] - rewards[1]) / 2 * change
    return np.asarray(total / trials / _SPREAD)


def score(own: list[Table], steps: Steps, rival: Steps) -> float:
    scores = []
    for table, side in ((table, side) for table in own for side in (0, 1)):
        table.teach(side, steps)
        table.teach(1 - side, rival)
        scores.append(table.play(side, 1, 20)[0])
    return float(np.mean(scores))


def present_steps() -> Steps:
    weights = np.array([FITTED["weights"].get(name, STARTING[name]) for name in NAMES])
    with np.errstate(all="ignore"):
        own = np.where(_BY_FACTOR, np.log(weights / _START), (weights - _START) / (_ONE_STEP - _START))
    return np.array([*own, *(FITTED["leanings"].get(weight, {}).get(sign, 0) for sign in SIGNS for weight in LEANING)])


def save(steps: Steps) -> None:
    leanings = steps[len(NAMES) :].round(3).reshape(len(SIGNS), -1).T.tolist()
    fitted: dict[str, Any] = {
        "weights": {name: float(f"{value:.4g}") for name, value in zip(NAMES, weights_at(steps), strict=True)},
        "leanings": {name: dict(zip(SIGNS, row, strict=True)) for name, row in zip(LEANING, leanings, strict=True)},
    }
    write_text(FITTED_FILE, json.dumps(fitted, indent=1) + "\n")


def fit(generations: int, count: int, rate: float, workers: int, seed: int, afresh: bool) -> None:
    warm_up()
    own, start = tables(count, 100 + 10_000 * seed), np.zeros(SIZE)
    steps = start if afresh else present_steps()
    past, average = [steps], steps
    with ThreadPoolExecutor(workers) as pool:
        for generation in range(generations):
            # Its rivals are itself, its past and its start, so that it does not learn to beat only one of them.
            rivals = [steps, steps, past[generation * 7919 % len(past)], start]
            shares = [
                pool.submit(gradient, own[n::workers], steps, rivals, _TRIALS // workers, [seed, generation, n])
                for n in range(workers)
            ]
            slope = np.mean([share.result() for share in shares], axis=0) - _ANCHOR * steps
            steps = steps + rate * (1 - 0.8 * generation / generations) * slope * (_SPREAD / _SPREAD[0]) ** 2
            average = average + (steps - average) * min(1, 4 / (generation + 1))
            if generation % 100 == 99 or generation == generations - 1:
                past.append(average)
                save(average)
                mirrors, missions = (score(part, average, start) for part in (own[:40], own[-60:]))
                print(
                    f"{generation + 1}: against its start, {mirrors:.1%} on mirrors and {missions:.1%} on missions",
                    flush=True,
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=1000)
    parser.add_argument("--scenarios", type=int, default=200)
    parser.add_argument("--rate", type=float, default=1.5)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--afresh", action="store_true", help="start from weights.py, and not from the last fit")
    fit(*vars(parser.parse_args()).values())
