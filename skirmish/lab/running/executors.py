"""Who plays the chunks: this machine's threads, or a Dask cluster."""

import hashlib
import logging
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

from skirmish.battle.running import warm_up
from skirmish.battle.seeds import whole_number
from skirmish.errors import SkirmishError
from skirmish.lab.running.jobs import Runners

_SCHEMES = ("", "tcp", "tls", "ws", "wss", "inproc", "ucx")
CONNECT_SECONDS = 5.0
WAIT_FOR_WORKERS = 30.0
_THREADS_PER_CORE = 4  # more would be no faster, and each has its own copy of the table

log = logging.getLogger("skirmish")


class Executor(Protocol):
    size: int
    chunk_seconds: float

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """`work` is given the thread's `Runners`, and then the arguments."""

    def result(self, future: Any) -> Any: ...

    def close(self) -> None: ...


def worker_count(workers: int | None) -> int:
    if workers is not None:
        return whole_number("the number of workers", workers, 1, 1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def engine_version() -> str:
    """Stands for all the code that decides how a battle or a drill goes and is counted."""
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    folders = "engine", "battle", "odds", "scenario", "lab/drilling"
    sources = [path for name in folders for path in (package / name).rglob("*.py")]
    sources += [package / name for name in ("limits.py", "lab/running/jobs.py", "lab/running/tally.py")]
    sources += (package / "engine").rglob("*.json")
    for source in sorted(sources, key=Path.as_posix):
        digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('skirmish')} (engine {digest.hexdigest()[:8]})"


class Threads:
    chunk_seconds = 0.05  # short enough for a lively progress bar and a prompt Ctrl-C

    def __init__(self, workers: int) -> None:
        warm_up()
        self.size = min(workers, _THREADS_PER_CORE * worker_count(None))
        self._pool, self._runners = ThreadPoolExecutor(self.size), Runners()

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._pool.submit(work, self._runners, *arguments)

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def installation() -> str:
    return f"Skirmish {engine_version()} on Python {sys.version_info[0]}.{sys.version_info[1]}"


_WORKERS_RUNNERS = Runners()


def play_remotely(expected: str, work: Callable[..., Any], *arguments: Any) -> Any:
    if installation() != expected:  # this worker joined after the others were checked
        raise _mismatch("that joined later", installation(), expected)
    warm_up()
    return work(_WORKERS_RUNNERS, *arguments)


def _mismatch(worker: str, theirs: str, ours: str) -> SkirmishError:
    return SkirmishError(f"the worker {worker} has {theirs}, but this is {ours}; install the same version everywhere")


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise SkirmishError("a scheduler needs the `cluster` extra; see docs/long-runs.md to install it") from None
        self._address, self._installation = address, installation()
        for name in ("distributed", "distributed.client", "tornado"):  # they log tracebacks for what is explained here
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        if isinstance(address, str) and (scheme := address.rpartition("://")[0]) not in _SCHEMES:
            raise SkirmishError(
                f"a scheduler's address starts with tcp://, not {scheme}://; use the one that `dask scheduler` prints"
            )
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except Exception as error:
            raise SkirmishError(
                f"cannot reach a Dask scheduler at {address}; is `dask scheduler` running there? ({error})"
            ) from None
        try:
            self._wait_for_workers()
            self._check_versions()
        except BaseException:
            self.close()
            raise

    def _wait_for_workers(self) -> None:
        deadline, said = time.monotonic() + WAIT_FOR_WORKERS, False
        while not (threads := self._call(self._client.nthreads)):
            if time.monotonic() > deadline:
                raise SkirmishError(f"the scheduler has no workers; start one with `dask worker {self._address}`")
            if not said:
                log.warning("Waiting for a worker to join the scheduler.")
            said = True
            time.sleep(0.2)
        self.size = sum(threads.values())

    def _call(self, method: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception as error:
            raise SkirmishError(f"the scheduler at {self._address} was lost: {error}") from None

    def _check_versions(self) -> None:
        versions = self._call(self._client.get_versions)
        own = versions["client"]["packages"]["distributed"]
        for name, each in {"scheduler": versions["scheduler"], **versions["workers"]}.items():
            if (theirs := each["packages"]["distributed"]) != own:
                raise SkirmishError(
                    f"{name} has Dask {theirs}, but this has {own}; install the same version everywhere"
                )
        for worker, theirs in self._call(self._client.run, installation, on_error="return").items():
            if theirs != self._installation and not isinstance(theirs, OSError):  # one that has just died does no harm
                found = theirs if isinstance(theirs, str) else f"no Skirmish that it can load ({theirs})"
                raise _mismatch(worker, found, self._installation)

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Any:
        return self._call(self._client.submit, play_remotely, self._installation, work, *arguments, pure=False)

    def result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=2)
            except TimeoutError:
                self._wait_for_workers()
            except SkirmishError:
                raise
            except Exception as error:
                reason = " ".join(str(error).split()) or type(error).__name__
                raise SkirmishError(f"the cluster at {self._address} failed: {reason}") from None

    def close(self) -> None:
        self._client.close(timeout=CONNECT_SECONDS)
