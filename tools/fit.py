"""Fit the veteran's policy by self-play on generated scenarios, and write it where the engine reads it.

Both forces draw their choices by the policy's odds. Choices after which things went better than a critic expected
become likelier. No bundled scenario is played, nor any mirror below seed 100, so those are fair tests.
"""

import argparse
import gc
import json
import sys
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import fit_gradients
import generated
import generated_missions
import numpy as np
from fit_gradients import Array

from skirmish import Scenario
from skirmish.battle.packing.policy import FITTED, SCALE, VARIETY, blank_networks, fitted_networks, named_rows
from skirmish.battle.running import Runner, warm_up
from skirmish.engine.commanders.policy.features import Profile
from skirmish.engine.commanders.policy.lessons import Decision, Lessons, Moment, Option
from skirmish.engine.commanders.policy.network import WIDTH
from skirmish.engine.jit.structs import zeros

FIRST_SEED = 100
TESTS = range(20, FIRST_SEED)  # mirrors on which progress is reported
KINDS = (generated.mirror, generated_missions.mission, generated_missions.land_grab)
REPORT = 1000  # steps
TEAMS = 2  # threads, each with tables of its own, so that a seed repeats
VISITS, BATTLES = 16, 8  # tables that a team visits for each step, and battles at each
TABLES, TURNOVER = 250, 0.15  # that a team has at once, and that it replaces at each step
MOMENTS = 16_000  # kept from one visit
PLAIN_RIVALS = 0.4  # the share of visits at which one force has only the plain evaluation
MEMORY = 0.88  # of surprises, from one activation to the one before
MARGIN = 0.25  # the part of a reward that goes by the margin, so that a lost cause is still fought well
RATE, CURIOSITY, DECAY, DAMPING = 0.003, 0.008, 0.03, 0.3


def singles(records: Array) -> Array:
    """A field that is a struct of `Single`s, as a row for each record."""
    return records.view((np.float32, records.itemsize // 4))


class Table:
    def __init__(self, scenario: Scenario, networks: Array) -> None:
        self.runner, self.played, self.lean = Runner(scenario), 0, 0.0
        self.policy, self.firsts = self.runner.call.planner.policy, self.runner.call.game.forces[0].end_unit
        self.policy.networks = networks
        self.wounds = [
            sum(sum(each.unit.wounds_each) for each in scenario.fielded() if each.side == side) for side in (0, 1)
        ]

    def play(self, battles: int, trusts: Sequence[float], noise: float) -> tuple[Array, Array]:
        """The first force's result in each, from -1 to 1, and its margin."""
        self.policy.trusts[:], self.policy.noises[:] = trusts, [noise * trust for trust in trusts]
        outcomes, self.played = self.runner.play(1, self.played, battles), self.played + battles
        margin = outcomes["lost"][:, 1] / self.wounds[1] - outcomes["lost"][:, 0] / self.wounds[0]
        margin += (outcomes["points"][:, 0] - outcomes["points"][:, 1]) * self.runner.call.planner.values.point
        return (outcomes["winner"] == 0) * 1.0 - (outcomes["winner"] == 1), margin / (0.5 + abs(margin))


class Team:
    """One thread's tables, and its gradients. Tables come and go, or the policy would learn their openings by heart."""

    def __init__(self, networks: Array, critic: Array, number: int, seed: int) -> None:
        self.networks, self.critic, self.random = networks, critic, np.random.default_rng([seed, number])
        self.records = {"moments": zeros(Moment, MOMENTS), "profiles": zeros(Profile, 32 * MOMENTS)}
        self.records |= {"decisions": zeros(Decision, 4 * MOMENTS + 4), "options": zeros(Option, 64 * MOMENTS)}
        self.tables = deque((self._new_table() for _ in range(TABLES)), TABLES)
        self.entropy = self.error = 0.0

    def _new_table(self) -> Table:
        seed = FIRST_SEED + int(self.random.integers(10**9))
        table = Table(KINDS[seed % len(KINDS)](seed), self.networks)
        table.policy.lessons = Lessons(**self.records)
        return table

    def gradients(self, curiosity: float) -> tuple[Array, Array]:
        if self.random.random() < TURNOVER:
            self.tables.append(self._new_table())
        sums = np.zeros_like(self.networks), np.zeros_like(self.critic)
        closeness = np.array([1.1 - table.lean**2 for table in self.tables])  # a foregone result teaches little
        for place in self.random.choice(len(self.tables), VISITS, p=closeness / closeness.sum()):
            edge = int(self.random.choice((-1, 1))) * (self.random.random() < PLAIN_RIVALS)
            self._visit(self.tables[place], edge, curiosity, *sums)
        return sums

    def _visit(self, table: Table, edge: int, curiosity: float, for_policy: Array, for_critic: Array) -> None:
        kept = table.policy.lessons
        kept.moment_count = kept.profile_count = kept.decision_count = kept.option_count = kept.first_open = 0
        kept.on = True
        results, margins = table.play(BATTLES, [float(edge >= 0), float(edge <= 0)], 1.0)
        complete, kept.on = kept.on, False
        if not complete:
            return
        table.lean += 0.3 * (results.mean() - table.lean) * (edge == 0)
        moments, options = self.records["moments"][: kept.moment_count], self.records["options"]
        decisions, sides = self.records["decisions"][: kept.decision_count], moments["side"].copy()
        profiles = (
            self.records["profiles"][: kept.profile_count]
            .view(np.float32)
            .reshape(len(moments), -1, len(Profile.hints))
        )
        situations, headings = singles(moments["situation"]).copy(), singles(decisions["heading"]).copy()
        values, layers = fit_gradients.judge(self.critic, situations, sides, profiles, table.firsts, float(edge))
        surprises = fit_gradients.surprises(
            values, moments["key"].copy(), results + MARGIN * (margins - results), MEMORY
        )
        fit_gradients.teach_critic(self.critic, for_critic, layers, surprises, sides, profiles, table.firsts)
        lessons = decisions, options, situations, profiles, headings, singles(options["features"])
        advantages = surprises * (1 - 2 * sides)
        self.entropy += 0.002 * (
            fit_gradients.teach_policy(self.networks, for_policy, lessons, advantages, curiosity) - self.entropy
        )
        self.error += 0.002 * (float(surprises.std()) - self.error)


class Soap:
    """Adam, along the axes on which a matrix's gradients vary (Vyas and others, 2024). It climbs, in place."""

    def __init__(self, weights: Array) -> None:
        self.weights, self.rows, self.steps = weights, np.flatnonzero(weights.any(axis=1)), 0
        self.mean, self.square = np.zeros((2, len(self.rows), WIDTH))
        self.spreads = [np.zeros((size, size)) for size in self.mean.shape]
        self.axes = [np.eye(size) for size in self.mean.shape]

    def step(self, gradients: Array, rate: float) -> None:
        gradient, self.steps = gradients[self.rows].astype(float), self.steps + 1
        share = max(0.01, 1 / self.steps)
        for spread, latest in zip(self.spreads, (gradient @ gradient.T, gradient.T @ gradient), strict=True):
            spread += share * (latest - spread)
        if self.steps % 40 == 10:
            self.axes = [np.linalg.eigh(spread)[1] for spread in self.spreads]
        left, right = self.axes
        self.mean += 0.1 * (gradient - self.mean)
        self.square += share * ((left.T @ gradient @ right) ** 2 - self.square)
        sizes = np.sqrt(self.square + DAMPING * np.median(self.square) + 1e-12)
        climb = left @ (left.T @ self.mean @ right / sizes) @ right.T
        self.weights[self.rows] += rate * (climb - DECAY * self.weights[self.rows])


def against_plain(tables: Sequence[Table]) -> float:
    nets = [table.play(50, [1, 0], VARIETY)[0].mean() - table.play(50, [0, 1], VARIETY)[0].mean() for table in tables]
    return float(0.5 + np.mean(nets) / 4)


def write(networks: Array, path: Path) -> None:
    rows = {name: np.rint(row * SCALE).astype(int).tolist() for name, row in named_rows(networks)}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(row, separators=(',', ':'))}" for name, row in rows.items())
    draft = path.with_suffix(".draft")
    draft.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    draft.replace(path)


def first_weights(random: Any, afresh: bool) -> tuple[Array, Array]:
    networks, critic = blank_networks(), random.normal(0, 0.12, (fit_gradients.CRITIC_ROWS, WIDTH)).astype(np.float32)
    networks[:] = fitted_networks()
    for name, row in named_rows(networks) if afresh else ():
        row[:] = random.normal(0, 0.01 if name.endswith(".output") else 0.2, WIDTH)
    return networks, critic


def fit(networks: Array, critic: Array, steps: int, rate: float, seed: int, path: Path) -> None:
    warm_up()
    tests = [Table(generated.mirror(seed), networks) for seed in TESTS]
    teams = [Team(networks, critic, team, seed) for team in range(TEAMS)]
    actors, judge, start = [Soap(network) for network in networks], Soap(critic), time.monotonic()
    mean = networks.astype(float)  # over the later steps, which plays more steadily than the last alone
    with ThreadPoolExecutor(TEAMS) as threads:
        for step in range(1, steps + 1):
            left = min(1.0, 1.5 * (1 - step / (steps + 1)))
            by_team = threads.map(Team.gradients, teams, [CURIOSITY] * TEAMS)
            for_policy, for_critic = (np.sum(each, axis=0) for each in zip(*by_team, strict=True))
            judge.step(for_critic, 0.002 * max(0.2, left))
            for actor, gradient in zip(actors, for_policy, strict=True):
                actor.step(gradient, rate * left * min(1.0, (step / 500) ** 2))  # the critic learns first
            mean += (networks - mean) / max(1, step - steps * 2 // 3)
            if step % REPORT == 0 or step == steps:
                write(mean, path)
                gc.collect()  # of retired tables
                print(
                    f"step {step:6,}  {time.monotonic() - start:5.0f} s  entropy {teams[0].entropy:.2f}  "
                    f"surprise {teams[0].error:.3f}  against the plain evaluation {against_plain(tests):.1%}",
                    flush=True,
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=25_000, help=f"each of {TEAMS * VISITS * BATTLES} battles")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=RATE)
    parser.add_argument("--go-on", action="store_true", help="start from the present policy, and not from nothing")
    parser.add_argument("--out", type=Path, default=FITTED)
    given = parser.parse_args()
    sys.setswitchinterval(1e-4)  # or a thread that is making a table holds up the other
    weights = first_weights(np.random.default_rng(given.seed), not given.go_on)
    fit(*weights, given.steps, given.rate, given.seed, given.out)
