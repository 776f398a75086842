"""Running a study on another thread, for a window that looks at it each frame."""

import threading
import time
from contextlib import closing
from typing import Generic

from skirmish.lab.running.study import Result, Steps

_REFRESH_SECONDS = 0.05


class _EngineLoader:
    """Loads the engine once for all studies, on a thread of its own so that they can be cancelled meanwhile."""

    def __init__(self) -> None:
        self.compiling = False
        self._thread, self._starting = threading.Thread(target=self._load, daemon=True), threading.Lock()

    def _load(self) -> None:
        from skirmish.battle.running import warm_up_elsewhere  # importing Numba would freeze the window

        try:
            warm_up_elsewhere(lambda: setattr(self, "compiling", True))
        finally:
            self.compiling = False

    def wait(self, cancelled: threading.Event) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
        while self._thread.is_alive() and not cancelled.is_set():
            self._thread.join(_REFRESH_SECONDS)


_ENGINE = _EngineLoader()


class BackgroundStudy(Generic[Result]):
    """Starts `study` at once. `result` is the latest partial one, or the whole one once `complete`.

    When it is no longer `running`, it is complete, has an `error` or was cancelled, and its store has been saved.
    """

    def __init__(self, study: Steps[Result, Result | None]) -> None:
        self.done = self.planned = 0
        self.result: Result | None = None
        self.error: Exception | None = None
        self.complete = False
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[study], daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def compiling(self) -> bool:
        return self.running and _ENGINE.compiling

    def cancel(self) -> None:
        """This returns at once. Also `wait` before leaving the program, or a store may lack its last battles."""
        self._cancelled.set()

    def wait(self) -> None:
        self._thread.join()

    def _run(self, study: Steps[Result, Result | None]) -> None:
        try:
            with closing(study):
                self._follow(study)
        except StopIteration as end:
            self.result, self.complete = end.value, True
        except Exception as error:
            self.error = error

    def _follow(self, study: Steps[Result, Result | None]) -> None:
        progress, due = next(study), 0.0  # a study yields before it needs the engine, so bad input is refused first
        _ENGINE.wait(self._cancelled)
        while True:
            self.done, self.planned = progress.done, progress.planned
            cancelled, start = self._cancelled.is_set(), time.monotonic()
            if (cancelled or start >= due) and (partial := progress.partial()) is not None:
                self.result = partial
                due = start + max(_REFRESH_SECONDS, 10 * (time.monotonic() - start))  # a tenth of the time at most
            if cancelled:
                return
            progress = next(study)
