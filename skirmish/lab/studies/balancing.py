"""The smallest change of some stats that brings a scenario to a target score.

Effects are not monotonic, so nothing is bisected. Settings are tried in order of how much they change, and each is
dropped as soon as its battles show that it misses. One that lasts is then judged on battles that it has never met,
because the best of many noisy figures flatters itself. So does a figure that had to pass a test, and the one
reported comes from yet more battles, played when all is decided.
"""

import heapq
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Unpack

from attrs import Factory, define, field, frozen

from skirmish.errors import SkirmishError
from skirmish.lab.drilling.confirming import drilled_balance
from skirmish.lab.drilling.findings import Drill, as_json
from skirmish.lab.running.executors import log
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import Running, Scheduler, as_stored, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Z_95, Estimate
from skirmish.lab.studies.batch import read_share
from skirmish.lab.studies.varying import Choices, read_choices
from skirmish.lab.upgrades.harm import HarmfulUpgrade
from skirmish.lab.upgrades.vetting import vet
from skirmish.scenario.changes import value_at
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

IN_ORDER = 1000  # settings tried by size alone; past that, the search follows the most promising
MOST_SETTINGS = 2500
_FIRST_STAGE = 64
_MARGINS_TO_DROP = 3.0 / Z_95  # a setting is dropped at three standard errors

Indices = tuple[int, ...]  # a setting, as an index in each path's values


@frozen
class Balance:
    """`score` is the first force's, on `confirmed_on` fresh battles with `set`. `before` has the values as they were.

    `reached` means that an earlier run's whole interval was within `tolerance` of `target`. If not, `set` is the
    nearest. No setting with one of the `harmful_upgrades` is offered.
    `battles` counts all that were played. Unless `exhaustive`, there were too many settings to try every smaller one.
    """

    seed: int
    target: float
    tolerance: float
    reached: bool
    set: Mapping[str, object]
    before: Mapping[str, object]
    score: float
    interval: Estimate
    confirmed_on: int
    battles: int
    tried: int
    settings: int
    exhaustive: bool
    refused: int  # settings that could not be fought
    refusal: str | None  # why one of them could not
    costs: Mapping[str, float | None] = Factory(dict)  # each force's total, with `set`
    harmful_upgrades: tuple[HarmfulUpgrade, ...] = ()
    drill: Drill | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


@define
class _Trial:
    changes: dict[str, object]
    scenario: Scenario
    tally: Tally = field(factory=lambda: Tally({}))
    fresh: Tally = field(factory=lambda: Tally({}))
    final: Tally = field(factory=lambda: Tally({}))  # decides nothing

    @property
    def latest(self) -> Tally:
        return next((each for each in (self.final, self.fresh) if each.battles), self.tally)


def balance(
    scenario: Scenario,
    tune: Choices,
    target: float | str = 0.5,
    *,
    tolerance: float | str = 0.02,
    **running: Unpack[Running],
) -> Balance:
    """`tune` maps each path to the values that it may take, or to text such as "1..12"."""
    return run_to_end(balance_study(scenario, tune, target, tolerance, running))


def balance_study(
    scenario: Scenario,
    tune: Choices,
    target: float | str,
    tolerance: float | str,
    running: Running,
) -> Study[Balance]:
    """A partial result is the best setting so far. While `confirmed_on` is 0, its score may flatter it."""
    scenario = as_stored(scenario, running)
    values = read_choices(scenario, tune)
    aim, slack = read_share("target", target, 0, 1), read_share("tolerance", tolerance, 0.002, 0.25)
    inputs = {
        "command": "balance",
        "scenario": canonical_form(scenario),
        "list of values": values,
        "target": [aim, slack],
    }
    with open_scheduler(running, inputs) as scheduler:
        search = partial(_Search, scheduler, values=values, target=aim, tolerance=slack)
        if scheduler.drills:
            return (yield from drilled_balance(scheduler, scenario, lambda each: search(each).run()))
        return (yield from search(scenario).run())


def _steps(values: Sequence[object], before: object) -> list[float]:
    """How far each value is from the present one, in steps of the list. Any change of a word is one step."""
    numbers = sorted(value for value in values if isinstance(value, int | float) and not isinstance(value, bool))
    step = min((high - low for low, high in itertools.pairwise(numbers)), default=1)
    return [
        abs(value - before) / step
        if isinstance(value, int | float) and isinstance(before, int | float)
        else value != before
        for value in values
    ]


class _Search:
    def __init__(
        self, scheduler: Scheduler, scenario: Scenario, values: dict[str, list[object]], target: float, tolerance: float
    ) -> None:
        self.scheduler, self.scenario, self.target, self.tolerance = scheduler, scenario, target, tolerance
        self.before = {path: value_at(scenario, path) for path in values}
        self.axes = {
            path: sorted(zip(_steps(each, self.before[path]), each, strict=True), key=lambda pair: pair[0])
            for path, each in values.items()
        }
        self.settings = math.prod(map(len, self.axes.values()))
        self.enough = math.ceil((Z_95 / 2 / (tolerance / 3)) ** 2)  # battles for a third of the tolerance either way
        self.trials: dict[Indices, _Trial | None] = {}
        self.refusal: str | None = None
        self.fresh_from = self.enough  # no battle from here on has been played
        self.harmful: list[HarmfulUpgrade] = []

    def run(self) -> Study[Balance]:
        for group, in_order in self._groups():
            for trial in (yield from self._screen(group)):
                if self._allowed(trial) and (yield from self._confirm(trial)) and (yield from self._vet(trial)):
                    return (yield from self._report(trial, in_order))
        if not any(self.trials.values()):
            raise SkirmishError(f"none of the settings can be fought: {self.refusal}")
        while trials := [trial for trial in self.trials.values() if trial and self._allowed(trial)]:
            if (yield from self._vet(nearest := (yield from self._nearest(trials)))):
                break
        else:  # every setting has a harmful upgrade, so the scenario is best left as it is
            nearest = _Trial({path: was for path, was in self.before.items() if was != "mixed"}, self.scenario)
            yield from self._confirm(nearest)
        return (yield from self._report(nearest, len(self.trials) == self.settings))

    def _allowed(self, trial: _Trial) -> bool:
        return not any(harm.set.items() <= trial.changes.items() for harm in self.harmful)

    def _vet(self, trial: _Trial) -> Steps[Balance, bool]:
        self.harmful += yield from vet(self.scenario, trial.changes, self._second_look)
        return self._allowed(trial)

    def _report(self, trial: _Trial, exhaustive: bool) -> Study[Balance]:
        if final := (yield from self._second_look(trial.scenario, trial.fresh.battles)):
            trial.final = final
        else:
            log.warning("The stored figure helped to choose this setting, so may flatter it. A new store would not.")
        return self._result(trial, exhaustive)

    def _fresh_job(self, scenario: Scenario, battles: int, rival: Scenario | None = None) -> Job:
        return Job(scenario, self.scheduler.seed, range(self.fresh_from, self.fresh_from + battles), rival=rival)

    def _second_look(
        self, scenario: Scenario, battles: int, rival: Scenario | None = None
    ) -> Steps[Balance, Tally | None]:
        """None for a search that another version finished, as today's commanders cannot speak for its own."""
        if self.scheduler.would_mix(job := self._fresh_job(scenario, battles, rival)):
            return None
        self.fresh_from += battles
        return (yield from self._play([job]))[0]

    def _best_so_far(self) -> Balance | None:
        played = [trial for trial in self.trials.values() if trial and trial.tally.battles and self._allowed(trial)]
        best = min(played, key=lambda trial: self._most_miss(trial.latest), default=None)
        return self._result(best, exhaustive=False) if best else None

    def _play(self, jobs: list[Job]) -> Steps[Balance, list[Tally]]:
        return self.scheduler.steps(jobs, lambda _: self._best_so_far())

    def _size(self, indices: Indices) -> float:
        return round(sum(axis[index][0] for axis, index in zip(self.axes.values(), indices, strict=True)), 6)

    def _by_size(self) -> Iterator[Indices]:
        start, lengths = (0,) * len(self.axes), [len(axis) for axis in self.axes.values()]
        waiting, seen = [(self._size(start), start)], {start}
        while waiting:
            yield (indices := heapq.heappop(waiting)[1])
            for axis, length in enumerate(lengths):
                further = (*indices[:axis], indices[axis] + 1, *indices[axis + 1 :])
                if further[axis] < length and further not in seen:
                    seen.add(further)
                    heapq.heappush(waiting, (self._size(further), further))

    def _groups(self) -> Iterator[tuple[list[Indices], bool]]:
        for _, group in itertools.groupby(itertools.islice(self._by_size(), IN_ORDER), self._size):
            yield list(group), True
        followed: set[Indices] = set()
        while len(self.trials) < MOST_SETTINGS:
            leads = [
                (self._miss(t.tally), indices)
                for indices, t in self.trials.items()
                if t and t.tally.battles and self._allowed(t) and indices not in followed
            ]
            if not leads:
                return
            followed.add(best := min(leads)[1])
            lines = (
                (*best[:axis], index, *best[axis + 1 :])
                for axis, values in enumerate(self.axes.values())
                for index in range(len(values))
            )
            untried = sorted((indices for indices in lines if indices not in self.trials), key=self._size)
            yield from ((list(group), False) for _, group in itertools.groupby(untried, self._size))

    def _miss(self, tally: Tally) -> float:
        return abs(tally.score().value - self.target)

    def _least_miss(self, tally: Tally) -> float:
        return self._miss(tally) - _MARGINS_TO_DROP * tally.score().margin

    def _most_miss(self, tally: Tally) -> float:
        return self._miss(tally) + tally.score().margin

    def _extend(self, trials: Sequence[_Trial], battles: int) -> Steps[Balance, None]:
        behind = [trial for trial in trials if trial.tally.battles < battles]
        jobs = [Job(trial.scenario, self.scheduler.seed, range(trial.tally.battles, battles)) for trial in behind]
        for trial, tally in zip(behind, (yield from self._play(jobs)), strict=True):
            trial.tally += tally

    def _screen(self, group: list[Indices]) -> Steps[Balance, list[_Trial]]:
        """Those that may be within the tolerance, nearest first."""
        for indices in group:
            changes = {path: axis[index][1] for (path, axis), index in zip(self.axes.items(), indices, strict=True)}
            try:
                self.trials[indices] = _Trial(changes, changed(self.scenario, changes))
            except SkirmishError as error:  # a larger tray may not fit where it stands, for one
                self.trials[indices], self.refusal = None, self.refusal or str(error)
            yield self.scheduler.progress(self._best_so_far)
        alive = [trial for indices in group if (trial := self.trials[indices]) and self._allowed(trial)]
        battles = _FIRST_STAGE
        while alive and battles < self.enough:
            yield from self._extend(alive, battles)
            alive = [trial for trial in alive if self._least_miss(trial.tally) <= self.tolerance]
            battles *= 2
            if any(self._most_miss(each.tally) < self.tolerance for each in alive):
                break
        yield from self._extend(alive, _FIRST_STAGE)
        alive = [trial for trial in alive if self._miss(trial.tally) - trial.tally.score().margin / 2 <= self.tolerance]
        return sorted(alive, key=lambda trial: self._miss(trial.tally))

    def _within(self, tally: Tally) -> bool:
        score = tally.score()
        return self.target - self.tolerance <= score.low and score.high <= self.target + self.tolerance

    def _confirm(self, trial: _Trial) -> Steps[Balance, bool]:
        """A near thing gets a second, longer run, which is judged alone."""
        for battles in (self.enough, 3 * self.enough):
            job = self._fresh_job(trial.scenario, battles)
            self.fresh_from += battles
            (trial.fresh,) = yield from self._play([job])
            if self._within(trial.fresh) or self._miss(trial.fresh) > 0.85 * self.tolerance:
                break
        return self._within(trial.fresh)

    def _nearest(self, trials: list[_Trial]) -> Steps[Balance, _Trial]:
        """Halve the field and double the battles, until one is left."""
        battles = _FIRST_STAGE
        while len(trials) > 1 and battles < self.enough:
            yield from self._extend(trials, battles)
            trials = sorted(trials, key=lambda trial: self._miss(trial.tally))
            bar = self._most_miss(trials[0].tally)
            trials = [trial for trial in trials[: -(-len(trials) // 2)] if self._least_miss(trial.tally) <= bar]
            battles *= 2
        if not trials[0].fresh.battles:
            yield from self._confirm(trials[0])
        return trials[0]

    def _result(self, trial: _Trial, exhaustive: bool) -> Balance:
        return Balance(
            seed=self.scheduler.seed,
            costs=trial.scenario.costs,
            target=self.target,
            tolerance=self.tolerance,
            reached=trial.fresh.battles > 0 and self._within(trial.fresh),
            set=trial.changes,
            before=self.before,
            score=trial.latest.score().value,
            interval=trial.latest.score(),
            confirmed_on=trial.fresh.battles,
            battles=self.scheduler.done,
            tried=len(self.trials),
            settings=self.settings,
            exhaustive=exhaustive,
            refused=sum(each is None for each in self.trials.values()),
            refusal=self.refusal,
            harmful_upgrades=tuple(self.harmful),
        )
