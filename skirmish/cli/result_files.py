"""Writing a command's results, so that neither they nor the file that was there are lost."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skirmish.cli.output import UNSAVED, warn
from skirmish.cli.result_kinds import Kind
from skirmish.errors import CannotWrite, SkirmishError
from skirmish.files import check_writable, real_path, replacing

Wanted = tuple[Path | None, Kind]


def _is_foreign(path: Path, kind: Kind) -> bool:
    return path.is_file() and path.stat().st_size > 0 and not kind.holds(path)


def check_results(*wanted: Wanted, store: Path | None = None) -> None:
    """Refuse now what would otherwise fail, or lose something, at the end of a long run."""
    named = [path for path in (*(path for path, _ in wanted), store) if path]
    if len({str(real_path(path)).casefold() for path in named}) < len(named):  # most of our users' drives ignore case
        raise SkirmishError("two results cannot go to one file; give each its own")
    for path in named:
        check_writable(path)
    for output, kind in wanted:
        with suppress(OSError):  # another program holds it, and may yet let go
            if output and _is_foreign(output, kind):
                raise SkirmishError(f"{output} is not {kind.noun}, and would be lost; write to another file")


def deliver(path: Path, kind: Kind | None, write: Callable[[Path], object], quietly: bool = False) -> Path | None:
    """Call `write` with `path`, or failing that with another name. Returns where the result went, if anywhere."""
    try:
        _check_again(path, kind)
        write(path)
    except BrokenPipeError:
        return None
    except CannotWrite as error:
        return _keep_elsewhere(path, write, error)
    if not quietly:
        warn(f"Wrote {path}")
    return path


def _check_again(path: Path, kind: Kind | None) -> None:
    try:
        if kind and _is_foreign(path, kind):
            raise CannotWrite(path, "it now holds something else")
    except OSError as error:
        raise CannotWrite(path, str(error.strerror or error).lower()) from None


def _keep_elsewhere(path: Path, write: Callable[[Path], object], error: CannotWrite) -> Path | None:
    for folder in _spare_folders(path):
        names = (folder / f"{path.stem}-{copy}{path.suffix}" for copy in itertools.count(2))
        spare = next(name for name in names if not os.path.lexists(name))
        with suppress(CannotWrite):
            write(spare)
            hint = " Is it open in another program?" * ("denied" in error.reason or "another process" in error.reason)
            warn(f"Warning: {error}.{hint} The result is in {spare} instead.")
            return spare
    UNSAVED.append(str(error))
    return None


def _spare_folders(path: Path) -> Iterator[Path]:
    if not os.path.exists(path) or os.path.isfile(path):  # noqa: PTH110, PTH113 - a device's folder is no place for it
        yield path.parent
    yield Path()
    with suppress(OSError):
        yield Path(tempfile.mkdtemp(prefix="skirmish-"))


@contextmanager
def spooled(path: Path | None, kind: Kind) -> Iterator[Path | None]:
    """For a result that is written as it is made: yield a scratch file, and deliver it if the block finishes."""
    if path is None:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="skirmish-", ignore_cleanup_errors=True) as folder:
        yield (scratch := Path(folder) / "spool")

        def copy(target: Path) -> None:
            with replacing(target) as draft, draft.open("wb") as file, scratch.open("rb") as source:
                shutil.copyfileobj(source, file)

        deliver(path, kind, copy)
