"""Writing a command's results, so that neither they nor the file that was there are lost."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skirmish.cli.output import UNSAVED, warn
from skirmish.errors import CannotWrite, SkirmishError
from skirmish.files import check_writable, real_path, replacing, writing_to
from skirmish.outputs import fingerprint, may_replace, record


class ResultFiles:
    """The files that a command will write. What would fail, or lose something, at the end of a run is refused now.

    `edited` is the one of them, if any, that is the command's own input, to be changed in place.
    """

    def __init__(self, *paths: Path | None, force: bool, store: Path | None = None, edited: Path | None = None) -> None:
        named = [path for path in (*paths, store) if path]
        if len({str(real_path(path)).casefold() for path in named}) < len(named):  # most drives ignore case
            raise SkirmishError("two results cannot go to one file; give each its own")
        for path in named:
            check_writable(path)
        self._given_up: dict[Path, str] = {}  # what the user lets us replace, as it was when they said so
        self._still_theirs: set[Path] = set()
        for path in (path for path in paths if path and not may_replace(path)):
            if path == edited:
                self._still_theirs.add(path)
            elif not force:
                raise SkirmishError(
                    f"{path} is not as Skirmish last wrote it, so it may hold work that would be lost; "
                    "write to another file, or add --force to replace it"
                )
            with suppress(OSError):  # another program holds it, so the result will go beside it
                self._given_up[path] = fingerprint(path)

    def deliver(
        self, path: Path, write: Callable[[Path], object], quietly: bool = False, theirs: bool = False
    ) -> Path | None:
        """Call `write` with `path`, or failing that with another name. Returns where the result went, if anywhere.

        A file that is `theirs` holds the user's own answers, so it is not recorded as a mere result.
        """
        try:
            with writing_to(path):
                if not (may_replace(path) or fingerprint(path) == self._given_up.get(path)):
                    raise CannotWrite(path, "it was changed during the run")
            write(path)
        except BrokenPipeError:
            return None
        except CannotWrite as error:
            return _keep_elsewhere(path, write, error)
        if not (theirs or path in self._still_theirs):
            record(path)
        if not quietly:
            warn(f"Wrote {path}")
        return path

    @contextmanager
    def spooled(self, path: Path | None) -> Iterator[Path | None]:
        """For a result that is written as it is made: yield a scratch file, and deliver it if the block finishes."""
        if path is None:
            yield None
            return
        with tempfile.TemporaryDirectory(prefix="skirmish-", ignore_cleanup_errors=True) as folder:
            yield (scratch := Path(folder) / "spool")

            def copy(target: Path) -> None:
                with replacing(target) as draft, draft.open("wb") as file, scratch.open("rb") as source:
                    shutil.copyfileobj(source, file)

            self.deliver(path, copy)


def _keep_elsewhere(path: Path, write: Callable[[Path], object], error: CannotWrite) -> Path | None:
    for folder in _spare_folders(path):
        names = (folder / f"{path.stem}-{copy}{path.suffix}" for copy in itertools.count(2))
        spare = next(name for name in names if not os.path.lexists(name))
        with suppress(CannotWrite):
            write(spare)
            record(spare)
            held = "denied" in error.reason or "another process" in error.reason
            hint = " Is it open in another program?" if held else ""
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
