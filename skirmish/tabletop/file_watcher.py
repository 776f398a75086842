"""Noticing when a scenario or one of its rosters changes on disk."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from skirmish.errors import SkirmishError
from skirmish.scenario.files.loading import read_file
from skirmish.scenario.files.pictures import located
from skirmish.scenario.model import Scenario

_POLL_SECONDS = 0.3


class FileWatcher:
    def __init__(self, files: Sequence[Path]) -> None:
        self._waited = 0.0
        self.watch(files)

    def watch(self, files: Sequence[Path]) -> None:
        """Take these files, as they are now, to be unchanged."""
        self._seen = {file: _stamp(file) for file in files}

    def also(self, files: Sequence[Path]) -> None:
        self._seen = {file: _stamp(file) for file in files} | self._seen

    def changed(self, seconds: float = _POLL_SECONDS) -> bool:
        self._waited += seconds
        if self._waited < _POLL_SECONDS:
            return False
        before, self._waited = self._seen, 0.0
        self.watch(list(before))
        return self._seen != before


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class ScenarioReloader:
    """`scenario` is the last version that could be read, and `trouble` says what is wrong with a later one."""

    def __init__(self, path: Path, changes: Mapping[str, object], scenario: Scenario) -> None:
        self._path, self._changes, self._watcher = path, changes, FileWatcher([path])
        self.scenario, self.trouble = scenario, ""
        self._read()

    def changed(self, seconds: float) -> bool:
        if found := self._watcher.changed(seconds):
            self._read()
        return found

    def _read(self) -> None:
        try:
            reading = read_file(self._path, self._changes)
            self._watcher.also(reading.files)
            self.scenario, self.trouble = located(reading.accepted(), self._path), ""
        except SkirmishError as error:
            self.trouble = str(error).splitlines()[0].removeprefix(f"{self._path.parent}/")
