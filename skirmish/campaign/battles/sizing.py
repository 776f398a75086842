"""Finding by simulation the enemy that a warband beats about as often as is wanted."""

import math
from collections.abc import Callable

from attrs import evolve

from skirmish.campaign.battles.enemies import USUAL_LEADER, Enemy, Size
from skirmish.errors import SkirmishError
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Scheduler
from skirmish.lab.running.tally import Tally
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

_STRONGEST = 4096
_NEAR_ENOUGH = 0.025
_LOOKS_TO_SPEND = 30
_HANDICAPS = 8

Trial = tuple[Size, int]  # with a handicap, which is on the warband if it is positive


class Sizing:
    """`handicapped` makes the mission harder or easier, for when a stated number of foes cannot be sized to it."""

    def __init__(
        self,
        scheduler: Scheduler,
        field: Scenario,
        enemy: Enemy,
        handicapped: Callable[[Scenario, int], Scenario],
        target: float,
    ) -> None:
        self._scheduler, self._field, self._enemy, self._target = scheduler, field, enemy, target
        self._handicapped = handicapped
        own = len(field.forces[0].units)
        self._battles = max(6, min(150, 5000 // own**2))  # larger warbands take longer, and must still be sized at once
        self._tried: dict[Trial, tuple[Scenario, Tally]] = {}

    def _share(self, trial: Trial, looks: int) -> float:
        if trial not in self._tried:
            enemy = evolve(self._field.forces[1], units=self._enemy.units(trial[0]))
            scenario = self._handicapped(evolve(self._field, forces=(self._field.forces[0], enemy)), trial[1])
            self._tried[trial] = changed(scenario, {}), Tally({})
        scenario, tally = self._tried[trial]
        if tally.battles < (battles := looks * self._battles):
            tally += self._scheduler.play([Job(scenario, self._scheduler.seed, range(tally.battles, battles))])[0]
            self._tried[trial] = scenario, tally
        return int(tally["winners"][0]) / tally.battles

    def _miss(self, trial: Trial, looks: int) -> float:
        try:
            return abs(self._share(trial, looks) - self._target)
        except SkirmishError:  # they do not fit
            return math.inf

    def _too_easy(self, strength: int, handicap: int) -> bool:
        trial = (strength, USUAL_LEADER), handicap
        return self._miss(trial, 1) < math.inf and self._share(trial, 1) > self._target

    def search(self) -> Scenario:
        """Bisect for about the right strength. One miniature can be a big step, so then vary the leader or dice."""
        self._share(((0, USUAL_LEADER), 0), 1)
        own = max(4, sum(sum(unit.wounds_each) for unit in self._field.forces[0].units))
        strongest = 3 * own if self._enemy.is_counted else _STRONGEST  # past that, a few foes are only slow to kill
        handicap = 0
        while self._enemy.is_counted and handicap < _HANDICAPS and self._too_easy(strongest, handicap):
            handicap += 1
        while self._enemy.is_counted and 0 >= handicap > -_HANDICAPS and not self._too_easy(0, handicap):
            handicap -= 1
        low, high = 0, own
        while high < strongest * (1 + 3 * (handicap == _HANDICAPS)) and self._too_easy(high, handicap):
            low, high = high, 2 * high
        while high - low > max(1, low // 16):
            middle = (low + high) // 2
            low, high = (middle, high) if self._too_easy(middle, handicap) else (low, middle)
        step, spent = high - low, self._battles * abs(handicap)
        near = [(strength, USUAL_LEADER) for strength in (low, high)]
        near += [(max(0, low + shift * step), wounds) for wounds in (2, 7, 1, 4, 10) for shift in (0, 1, -1, 2)]
        for size in dict.fromkeys(near[: 6 if self._battles < 30 else None]):
            if self._scheduler.done - spent > _LOOKS_TO_SPEND * self._battles:
                break
            if self._miss((size, handicap), 1) < 3 * _NEAR_ENOUGH and self._miss((size, handicap), 6) < _NEAR_ENOUGH:
                return self._tried[size, handicap][0]
        best = sorted(self._tried, key=lambda trial: self._miss(trial, 1))[:3]
        return self._tried[min(best, key=lambda trial: self._miss(trial, 6))][0]
