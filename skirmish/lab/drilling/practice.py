"""Drilling a scenario: several camps practise apart and then together, and each force mixes the best that they found.
Each then replies to the other's mix, and they mix again, as in PSRO.

A single camp can fall into a rut, where each force has only learned to beat the other's bad habit. Budgets are in
battles, never in seconds, and every job is named by the seed, so a drill repeats exactly and resumes from a store.
"""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from skirmish.battle.packing.tactics import learns
from skirmish.lab.drilling.league import League, Pool
from skirmish.lab.drilling.learning import Learner
from skirmish.lab.running.jobs import Job, digest
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.study import Steps
from skirmish.lab.running.tally import Tally
from skirmish.scenario.model import Scenario, Tactics

BATTLES = 800_000  # for a drill and its test, on a scenario of the usual size or smaller
CAMPS = 6
LESSONS = 24  # for each learner
PAIRS = 20  # of variations in a lesson

_USUAL_SIZE = 620  # as `_battles_for` counts it: about that of `crossroads`
_PILOT = 100
_REPLIES = 2
_HEATS = 2  # in which the table is filled, after the camps and after each reply
_WIN = 100  # what a win adds to a reward, against a lead of up to 200
# Shares of the battles
_FOR_LESSONS, _FOR_REPLIES, _FOR_TABLE, _FOR_RIVALS, _FOR_JUDGING = 0.44, 0.24, 0.15, 0.14, 0.03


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
        leagues = [League(scenario) for scenario in scenarios]
        for stage in range(1 + _REPLIES):
            found = []
            for league in leagues:
                learning = self._replies(league, stage, budget) if stage else self._camps(league.scenario, budget)
                found.append((yield from learning))
            for league in leagues:
                for variant, pools in zip(scenarios, found, strict=True):
                    league.admit(variant, pools)
                for heat in range(_HEATS):
                    size = int(budget * _FOR_TABLE / _HEATS / (1 + _REPLIES))
                    job = self._job(league.scenario, league.entrants(), f"heat {stage} {heat}", size)
                    league.record((yield from self._play([job]))[0])
        return [Drilled(with_tactics(each.scenario, each.chosen()), each.luck(), budget) for each in leagues]

    def gains(self, drilled: Drilled) -> Steps[Any, list[float]]:
        """What each force adds to its score by a fresh drill against the other's tactics, which stay as they are."""
        scenario, gains = drilled.scenario, [0.0, 0.0]
        settled = [force.tactics for force in scenario.forces]
        battles = max(1, int(drilled.budget * _FOR_JUDGING / 4))
        for side, force in enumerate(scenario.forces):
            if not learns(force):
                continue
            start = max(force.tactics, key=lambda each: each.share)
            reply = yield from self._reply(scenario, side, start, "rival", drilled.budget * _FOR_RIVALS / 2)
            fresh = [[reply] if each == side else settled[each] for each in (0, 1)]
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

    def _replies(self, league: League, stage: int, budget: int) -> Steps[Any, list[Pool]]:
        """Each force's favourite tactics, bettered against the other's present mix."""
        scenario, battles = with_tactics(league.scenario, league.chosen()), budget * _FOR_REPLIES / _REPLIES / 2
        pools: list[Pool] = [[], []]
        for side, force in enumerate(scenario.forces):
            if learns(force):
                camp, start = league.favourite(side)
                reply = yield from self._reply(scenario, side, start, f"reply {stage}", battles)
                pools[side].append((stage % CAMPS if camp is None else camp, reply))  # it owes something to luck
        return pools

    def _reply(self, scenario: Scenario, side: int, start: Tactics, name: str, battles: float) -> Steps[Any, Tactics]:
        learner = Learner(scenario.forces[side], start)
        group = [[learner] * (each == side) for each in (0, 1)]
        for lesson in range(LESSONS):
            yield from self._lessons(scenario, [group], f"{name} {side} {lesson}", int(battles / LESSONS))
        return learner.tactics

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
