"""Drilling a scenario: several camps practise apart and then together, and each force mixes the best that they found.

A single camp can fall into a rut, where each force has only learned to beat the other's bad habit. Budgets are in
battles, never in seconds, and every job is named by the seed, so a drill repeats exactly and resumes from a store.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from skirmish.battle.packing.tactics import learns
from skirmish.lab.drilling.learning import Learner
from skirmish.lab.drilling.mixing import best_mixes, luck_of
from skirmish.lab.running.jobs import Job, digest, plain
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Steps
from skirmish.lab.running.tally import Tally
from skirmish.scenario.model import Scenario, Tactics, Unit

BATTLES = 1_200_000  # for a drill and its test, on a scenario of the usual size or smaller
CAMPS = 6
LESSONS = 24  # for each learner
PAIRS = 20  # of variations in a lesson

_USUAL_SIZE = 620  # as `_battles_for` counts it: about that of `crossroads`
_PILOT = 100
_HEATS = 4  # in which the table is filled
_WIN = 100  # what a win adds to a reward, against a lead of up to 200
_FOR_LESSONS, _FOR_TABLE, _FOR_RIVALS, _FOR_JUDGING = 0.66, 0.16, 0.15, 0.03  # shares of the battles

Pool = list[tuple[int | None, Tactics]]  # each with the camp that found it, if any did


@frozen
class Drilled:
    """`scenario` has the tactics found. `luck` is the 95% margin that the drilling adds to its score."""

    scenario: Scenario
    luck: float
    budget: int


def stand_ins(scenario: Scenario) -> Scenario:
    """A marshal is far too slow to practise. The veteran stands in, as its choices are where a marshal starts."""
    forces = (evolve(force, commander="veteran") if learns(force) else force for force in scenario.forces)
    return evolve(scenario, forces=tuple(forces))


def with_tactics(scenario: Scenario, tactics: Sequence[Sequence[Tactics]]) -> Scenario:
    pairs = zip(scenario.forces, tactics, strict=True)
    return evolve(scenario, forces=tuple(evolve(force, tactics=tuple(own)) for force, own in pairs))


class Practice:
    """The drills of one study. It has no partial result."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    def drill(self, scenarios: Sequence[Scenario], then: int = 0) -> Steps[Any, list[Drilled]]:
        """Variants of one scenario may each use what any has learned, so that less of their difference is luck.

        `then` is how many battles are to follow, besides the drills' tests, for the time left.
        """
        if not any(learns(force) for scenario in scenarios for force in scenario.forces):
            return [Drilled(scenario, 0.0, 0) for scenario in scenarios]
        budget = yield from self._battles_for(scenarios[0])
        self._scheduler.plan(budget * len(scenarios) + then)
        found = []
        for scenario in scenarios:
            found.append((yield from self._camps(scenario, budget)))
        drilled = []
        for scenario in scenarios:
            pools = [_pool(scenario, side, list(zip(scenarios, found, strict=True))) for side in (0, 1)]
            drilled.append((yield from self._mixed(scenario, pools, budget)))
        return drilled

    def gains(self, drilled: Drilled) -> Steps[Any, list[float]]:
        """What each force adds to its score by a fresh drill against the other's tactics, which stay as they are."""
        scenario, gains = drilled.scenario, [0.0, 0.0]
        settled = [force.tactics for force in scenario.forces]
        battles = max(1, int(drilled.budget * _FOR_JUDGING / 4))
        for side, force in enumerate(scenario.forces):
            if not learns(force):
                continue
            learner = Learner(force, max(force.tactics, key=lambda each: each.share, default=None))
            for lesson in range(LESSONS):
                learners = [[learner] * (each == side) for each in (0, 1)]
                size = int(drilled.budget * _FOR_RIVALS / 2 / LESSONS)
                yield from self._lessons(scenario, [learners], f"rival {side} {lesson}", size)
            fresh = [[learner.tactics] if each == side else settled[each] for each in (0, 1)]
            was, now = yield from self._play([self._job(scenario, each, "test", battles) for each in (settled, fresh)])
            gains[side] = max(0.0, now.score(side).value - was.score(side).value)
        return gains

    def seed_for(self, name: str) -> int:
        """Practice has seeds of its own, so that the battles which are reported have never been met."""
        return int(digest([self._scheduler.seed, name])[:15], 16)

    def _job(self, scenario: Scenario, tactics: Sequence[Sequence[Tactics]], name: str, battles: int) -> Job:
        practised = with_tactics(stand_ins(scenario), tactics)
        return Job(practised, self.seed_for(name), range(max(1, battles)), by_tactics=True)

    def _play(self, jobs: Sequence[Job]) -> Steps[Any, list[Tally]]:
        return self._scheduler.steps(jobs, lambda _: None)

    def _battles_for(self, scenario: Scenario) -> Steps[Any, int]:
        """Fewer where each takes longer: every unit acts in every round, and weighs the others and the terrain."""
        (pilot,) = yield from self._play([self._job(scenario, [(), ()], "pilot", _PILOT)])
        units = len(scenario.fielded())
        size = pilot.mean_rounds * units * (units + len(scenario.terrain) / 2)
        return int(BATTLES * max(1 / 16, min(1.0, _USUAL_SIZE / max(1.0, size))))

    def _camps(self, scenario: Scenario, budget: int) -> Steps[Any, list[Pool]]:
        """Each camp's tactics when it has practised alone, and again when it has then met all the others."""
        camps = [[[Learner(force)] * learns(force) for force in scenario.forces] for _ in range(CAMPS)]
        together = [[learner for camp in camps for learner in camp[side]] for side in (0, 1)]
        pools: list[Pool] = [[], []]
        for term, groups in enumerate((camps, [together])):
            for lesson in range(LESSONS // 2):
                size = int(budget * _FOR_LESSONS / LESSONS / len(groups))
                yield from self._lessons(scenario, groups, f"lesson {term} {lesson}", size)
            for pool, learners in zip(pools, together, strict=True):
                pool += enumerate(learner.tactics for learner in learners)
        return pools

    def _lessons(
        self, scenario: Scenario, groups: Sequence[Sequence[Sequence[Learner]]], name: str, battles: int
    ) -> Steps[Any, None]:
        """A job for each group of learners, by side. Both forces vary at once, so every battle teaches both."""
        jobs = []
        for place, group in enumerate(groups):
            tactics = [
                [each for n, one in enumerate(own) for each in one.variations(PAIRS, self._draw(name, place, side, n))]
                or scenario.forces[side].tactics
                for side, own in enumerate(group)
            ]
            jobs.append(self._job(scenario, tactics, f"{name} {place}", battles))
        for group, tally in zip(groups, (yield from self._play(jobs)), strict=True):
            rewards = _WIN * tally["net wins"] + tally["leads"]
            for side, own in enumerate(group):
                played, earned = tally["meetings"].sum(axis=1 - side), (1 - 2 * side) * rewards.sum(axis=1 - side)
                for n, learner in enumerate(own):
                    mine = slice(2 * PAIRS * n, 2 * PAIRS * (n + 1))
                    learner.learn(played[mine], earned[mine])

    def _draw(self, *names: object) -> str:
        return digest([self._scheduler.seed, *names])

    def _mixed(self, scenario: Scenario, pools: Sequence[Pool], budget: int) -> Steps[Any, Drilled]:
        """Each heat gives most battles to the tactics that look best so far, where the table most needs to be right."""
        table, mixes = Tally({}), [[0] * len(pool) for pool in pools]
        for heat in range(_HEATS):
            entrants = _shared_out(scenario, pools, [[share + 1 + 100 // len(mix) for share in mix] for mix in mixes])
            job = self._job(scenario, entrants, f"heat {heat}", int(budget * _FOR_TABLE / _HEATS))
            table += (yield from self._play([job]))[0]
            battles, net_wins = table["meetings"], table["net wins"]
            for side, force in enumerate(scenario.forces):
                if not learns(force):  # it has no choice to make
                    battles, net_wins = (each.sum(axis=side, keepdims=True) for each in (battles, net_wins))
            mixes = [mix.tolist() for mix in best_mixes(battles, net_wins)]
        chosen = _shared_out(scenario, pools, mixes)
        luck = luck_of(battles, net_wins, [[camp for camp, _ in pool] for pool in pools])
        return Drilled(with_tactics(scenario, chosen), luck, budget)


def _shared_out(scenario: Scenario, pools: Sequence[Pool], mixes: Sequence[Sequence[int]]) -> list[Sequence[Tactics]]:
    return [
        [evolve(each, share=share / sum(mix)) for (_, each), share in zip(pool, mix, strict=True) if share]
        if learns(force)
        else force.tactics
        for force, pool, mix in zip(scenario.forces, pools, mixes, strict=True)
    ]


def _pool(scenario: Scenario, side: int, found: Sequence[tuple[Scenario, Sequence[Pool]]]) -> Pool:
    """What the force had, and all that it learned in any variant. It may also copy an enemy with the same units."""
    force = scenario.forces[side]
    pool: Pool = [(None, Tactics())]
    if not learns(force):
        return pool
    pool += [(None, each) for each in force.tactics[:16]]
    for variant, pools in found:
        own, enemy = variant.forces[side].units, variant.forces[1 - side].units
        names = {unit.name: unit.name for unit in own}
        teachers = [(pools[side], names)]
        if list(map(_stats, own)) == list(map(_stats, enemy)):
            teachers.append((pools[1 - side], dict(zip((unit.name for unit in enemy), names, strict=True))))
        for taught, pupils in teachers:
            present = {theirs: name for theirs, name in pupils.items() if scenario.named(name, force.name)}
            pool += [(camp, _renamed(each, present)) for camp, each in taught]
    return pool


def _stats(unit: Unit) -> Unit:
    return plain(evolve(unit, name="", at=None))


def _renamed(tactics: Tactics, names: Mapping[str, str]) -> Tactics:
    parts = [(*path.rpartition("."), steps) for path, steps in tactics.steps]
    return Tactics(steps=tuple((f"{names[unit]}.{weight}", steps) for unit, _, weight, steps in parts if unit in names))
