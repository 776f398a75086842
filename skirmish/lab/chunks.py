"""Playing a range of battles on several threads, and handing back their outcomes in order."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from skirmish.battle.running import Outcomes, Runner
from skirmish.battle.seeds import whole_number
from skirmish.scenario.model import Scenario

_CHUNK_SECONDS = 0.05  # short enough for a lively progress bar and a prompt Ctrl-C
_LARGEST_CHUNK = 20_000


def settle_workers(workers: int | None) -> int:
    if workers is not None:
        return whole_number("the number of workers", workers, 1, 1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_chunks(scenario: Scenario, seed: int, battles: range, workers: int) -> Iterator[tuple[int, Outcomes]]:
    """Yield each chunk's first battle number and outcomes. How they are cut up changes no battle."""
    local = threading.local()

    def play(first: int, count: int) -> tuple[int, Outcomes, float]:
        if not hasattr(local, "runner"):
            local.runner = Runner(scenario)
        start = time.perf_counter()
        return first, local.runner.play(seed, first, count), time.perf_counter() - start

    pending: deque[Future[tuple[int, Outcomes, float]]] = deque()
    following, size = battles.start, 1
    pool = ThreadPoolExecutor(workers)
    try:
        while pending or following < battles.stop:
            while following < battles.stop and len(pending) < 2 * workers:
                count = min(size, max(1, (battles.stop - following) // workers))
                pending.append(pool.submit(play, following, count))
                following += count
            first, outcomes, seconds = pending.popleft().result()
            size = max(1, min(_LARGEST_CHUNK, 8 * size, int(len(outcomes) * _CHUNK_SECONDS / max(seconds, 1e-6))))
            yield first, outcomes
    finally:
        pool.shutdown(cancel_futures=True)
