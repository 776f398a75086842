"""Playing jobs: cutting them into chunks, keeping an executor busy, and storing what is done."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Protocol, Self, TypedDict, TypeVar

from skirmish.arguments import expect, expect_flags, file_name, wrong_type
from skirmish.battle.running import Outcomes, warn_of_illegal_proposal
from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number
from skirmish.lab.running.executors import Cluster, Executor, Threads, log, worker_count
from skirmish.lab.running.jobs import Job, Runners, play_chunk
from skirmish.lab.running.store import Store, kept_scenario, open_store, predates_drills
from skirmish.lab.running.study import Progress, Result, Steps, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

DRILLED = True  # unless a study is told otherwise
_LARGEST_CHUNK = 50_000
_SAVE_SECONDS = 0.5

OnOutcomes = Callable[[int, Outcomes], None]


class Running(TypedDict, total=False):
    """How to run a study. Only `seed` and `drill` change its numbers.

    `progress` is told the battles done and now planned, and `announce` any provisional figure, as a sentence.
    """

    seed: int | None
    drill: bool | None
    workers: int | None
    store: str | os.PathLike[str] | None
    scheduler: str | None
    progress: Callable[[int, int], None] | None
    announce: Callable[[str], None] | None


class Task(Protocol):
    """Work that must be done in order. `done` counts its battles."""

    @property
    def is_done(self) -> bool: ...

    @property
    def done(self) -> int: ...

    def advance(self, runners: Runners, seconds: float) -> Self: ...


AnyTask = TypeVar("AnyTask", bound=Task)


def _advanced(runners: Runners, task: AnyTask, seconds: float) -> AnyTask:
    return task.advance(runners, seconds)


def is_drilled(running: Running) -> bool:
    return DRILLED if (wanted := running.get("drill")) is None else wanted


def battle_count(battles: int) -> int:
    return whole_number("the number of battles", battles, 1, LAST_BATTLE // 1024)


def as_stored(scenario: Scenario, running: Running) -> Scenario:
    """The scenario that a study plays: checked, and as its store keeps it."""
    return kept_scenario(changed(scenario, {}), running.get("store"))


class Scheduler:
    """`seconds` is the time spent playing, without compiling or connecting."""

    def __init__(self, running: Running, store: Store | None, closing: ExitStack) -> None:
        self.seed = store.seed if store else settle_seed(running.get("seed"))
        self.drills, self.seconds, self.done, self._planned = is_drilled(running), 0.0, 0, 0
        self._running, self._store, self._closing = running, store, closing
        self._executor: Executor | None = None
        self._chunk_sizes: dict[object, int] = {}
        self._unsaved: dict[str, Tally] = {}
        self._saved_at = time.monotonic()
        self._warned = False

    def _started(self) -> Executor:
        if self._executor is None:
            address = self._running.get("scheduler")
            self._executor = Cluster(address) if address else Threads(worker_count(self._running.get("workers")))
            self._closing.callback(self._executor.close)
        return self._executor

    @property
    def width(self) -> int:
        """How many things can be played at once."""
        return self._started().size

    def plan(self, battles: int) -> None:
        """Say how many more battles are likely to come, for the time left."""
        self._planned = self.done + battles

    def plan_at_least(self, battles: int) -> None:
        self._planned = max(self._planned, self.done + battles)

    def progress(self, partial: Callable[[], Result | None]) -> Progress[Result]:
        return Progress(self.done, max(self.done, self._planned), partial)

    def play(self, jobs: Sequence[Job]) -> list[Tally]:
        """Play to the end, for work too short to need showing or cancelling."""
        return run_to_end(self.steps(jobs, lambda _: None))

    def steps(
        self,
        jobs: Sequence[Job],
        partial: Callable[[list[Tally]], Result | None],
        on_outcomes: OnOutcomes | None = None,
    ) -> Steps[Result, list[Tally]]:
        """Play the jobs in order, a chunk to a step. `partial` makes a study's result from their tallies so far.

        `on_outcomes` is given every battle in order, so with it stored battles are played again.
        """
        tallies = [Tally({}) for _ in jobs]
        if self._store and not on_outcomes:
            for number, job in enumerate(jobs):
                tallies[number] = self._store.get(job)
                self._heed(job, tallies[number])
                yield self.progress(lambda: None)
        self._planned = max(self._planned, self.done + sum(len(job.battles) for job in jobs))
        self.done += sum(tally.battles for tally in tallies)
        left = deque(
            (n, job.battles[tallies[n].battles :])
            for n, job in enumerate(jobs)
            if tallies[n].battles < len(job.battles)
        )
        if not left:
            return tallies
        if self._store:
            self._store.note_playing()
        yield self.progress(lambda: partial(tallies))
        executor = self._started()
        start = time.perf_counter() - self.seconds
        pending: deque[tuple[int, int, Any]] = deque()
        self._advance(0)
        while left or pending:
            while left and len(pending) < 3 * executor.size:
                number, battles = left.popleft()
                count = min(self._chunk_sizes.get(_speed_class(jobs[number]), 1), len(battles))
                count = count if left else min(count, -(-len(battles) // executor.size))  # so that all end together
                future = executor.submit(play_chunk, jobs[number], battles.start, count, bool(on_outcomes))
                pending.append((number, battles.start, future))
                if count < len(battles):
                    left.appendleft((number, battles[count:]))
            number, first, future = pending.popleft()
            chunk, job = executor.result(future), jobs[number]
            played = chunk.tally.battles
            most = 8 * max(played, self._chunk_sizes.get(_speed_class(job), 1) // 8)
            self._chunk_sizes[_speed_class(job)] = max(
                1, min(_LARGEST_CHUNK, most, int(played * executor.chunk_seconds / max(chunk.seconds, 1e-6)))
            )
            tallies[number] += chunk.tally
            self._heed(job, chunk.tally)
            if on_outcomes and chunk.outcomes is not None:
                on_outcomes(first, chunk.outcomes)
            if self._store:
                self._unsaved[job.key] = tallies[number]
            self._advance(played)
            self.seconds = time.perf_counter() - start
            yield self.progress(lambda: partial(tallies))
        return tallies

    def carry_out(self, tasks: list[AnyTask], partial: Callable[[], Result | None]) -> Steps[Result, None]:
        """Advance the tasks side by side. The list is kept up to date, even if the study is stopped."""
        done = [task.done for task in tasks]
        self.done += sum(done)
        executor, start = self._started(), time.perf_counter() - self.seconds
        waiting, pending = deque(n for n, task in enumerate(tasks) if not task.is_done), deque[tuple[int, Any]]()
        try:
            while waiting or pending:
                while waiting and len(pending) < 2 * executor.size:
                    number = waiting.popleft()
                    pending.append((number, executor.submit(_advanced, tasks[number], 3 * executor.chunk_seconds)))
                number = pending[0][0]
                tasks[number] = executor.result(pending[0][1])
                pending.popleft()
                waiting += [] if tasks[number].is_done else [number]
                self._advance(tasks[number].done - done[number])
                done[number], self.seconds = tasks[number].done, time.perf_counter() - start
                yield self.progress(partial)
        finally:
            for _, future in pending if isinstance(executor, Threads) else ():  # a thread changes its task in place
                if not future.cancel():
                    future.exception()

    def announce(self, sentence: str) -> None:
        (self._running.get("announce") or log.info)(sentence)

    def kept(self, key: str) -> bytes:
        """What the store keeps of a drill, if anything."""
        return self._store.get_drill(key) if self._store else b""

    def keep(self, key: str, drill: bytes) -> None:
        if self._store:
            self._store.put_drill(key, drill)

    def would_mix(self, job: Job) -> bool:
        """Whether this job would be the first that is played anew, after battles stored by another version."""
        return bool(self._store and self._store.would_mix(job))

    def _heed(self, job: Job, tally: Tally) -> None:
        if tally.illegal_proposals and not self._warned:
            self._warned = True
            warn_of_illegal_proposal(job.scenario, job.seed)

    def _advance(self, battles: int) -> None:
        self.done += battles
        if time.monotonic() > self._saved_at + _SAVE_SECONDS:
            self.save()
        if progress := self._running.get("progress"):
            progress(self.done, self._planned)

    def save(self) -> None:
        if self._store and self._unsaved:
            self._store.put(self._unsaved)
        self._unsaved, self._saved_at = {}, time.monotonic()


def _speed_class(job: Job) -> object:
    """Jobs that agree in this take about as long a battle."""
    scenarios = [each for each in (job.scenario, job.rival) if each]
    return tuple(
        (f.commander, len(f.units).bit_length(), s.round_limit.bit_length()) for s in scenarios for f in s.forces
    )


def check_running(running: Running) -> None:
    for name in running.keys() - Running.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    worker_count(running.get("workers"))
    settle_seed(running.get("seed"))
    expect_flags(drill=is_drilled(running))
    given = {name: value for name, value in running.items() if value is not None and value is not False}
    file_name("`store`", given.get("store", ""))
    if not hasattr(address := given.get("scheduler", ""), "scheduler_address"):  # Dask also takes its own clusters
        expect("`scheduler`", address, str, "an address as text")
    for name, kind in (("progress", "the battles done and planned"), ("announce", "a sentence")):
        if name in given and not callable(given[name]):
            raise wrong_type(f"`{name}`", given[name], f"a function of {kind}")


@contextmanager
def open_scheduler(running: Running, inputs: Mapping[str, object]) -> Iterator[Scheduler]:
    """`inputs` is all that the study depends on but its seed, so that a store made for another is refused."""
    check_running(running)
    with ExitStack() as closing:
        path = running.get("store")
        if path and is_drilled(running) and predates_drills(Path(path), inputs["command"]):
            log.warning("This store was begun before verdicts were drilled, so it goes on with no drill.")
            running = running | {"drill": False}
        if path and is_drilled(running):
            inputs = {**inputs, "command": f"{inputs['command']} --drill"}
        store = closing.enter_context(open_store(Path(path), inputs, running.get("seed"))) if path else None
        scheduler = Scheduler(running, store, closing)
        try:
            yield scheduler
        finally:
            scheduler.save()
