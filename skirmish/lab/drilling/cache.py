"""Keeping drills, so that a scenario is practised only once. No result depends on it, so no fault in it is an error."""

import os
import pickle
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skirmish.errors import SkirmishError
from skirmish.files import MEGABYTE, bundled, cache_home, replacing
from skirmish.lab.drilling.findings import Drilled
from skirmish.lab.drilling.runs import Run
from skirmish.lab.drilling.source import Source
from skirmish.lab.running.executors import engine_version
from skirmish.lab.running.jobs import digest

MOST_MEGABYTES = 100


def supplied(source: Source) -> Path:
    """Where the drill of a bundled scenario is."""
    return bundled("assets") / "drills" / f"{source.key}.drill"


def _own(source: Source, suffix: str) -> Path:
    return cache_home() / "drills" / f"{digest([source.key, engine_version()])}{suffix}"


def find(source: Source) -> Drilled | None:
    for path in (supplied(source), _own(source, ".drill")):
        with suppress(OSError):
            if found := Drilled.from_bytes(path.read_bytes()):
                with suppress(OSError):
                    os.utime(_own(source, ".drill"))
                return found
    return None


def keep(source: Source, drilled: Drilled) -> None:
    _write(_own(source, ".drill"), drilled.to_bytes())


@contextmanager
def unfinished(source: Source) -> Iterator[dict[str, list[Run]]]:
    """The runs of a drill that was stopped, which are kept again if this one is."""
    path, stages = _own(source, ".part"), dict[str, list[Run]]()
    with suppress(OSError, zlib.error):
        stages = pickle.loads(zlib.decompress(path.read_bytes()))  # the key holds the version that wrote it
    try:
        yield stages
    except BaseException:
        runs = [run for each in stages.values() for run in each]
        if any(run.done > run.source.battles / 10 for run in runs):  # an editor stops a drill at every change
            _write(path, zlib.compress(pickle.dumps(stages), 0))
        raise
    with suppress(OSError):
        path.unlink()


def _write(path: Path, content: bytes) -> None:
    """Those that were last used longest ago make room."""
    with suppress(OSError, SkirmishError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
        room = MOST_MEGABYTES * MEGABYTE
        for file in sorted(path.parent.glob("[!.]*"), key=lambda file: -file.stat().st_mtime_ns):
            if (room := room - file.stat().st_size) < 0:
                file.unlink()
