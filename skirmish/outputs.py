"""The record of what Skirmish wrote, by which an output tells its own earlier self from somebody's work.

Each output has one small entry, which is replaced atomically, so that processes need no lock.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from skirmish.errors import CannotWrite
from skirmish.files import real_path, write_text

MOST_REMEMBERED = 5000
_FORMAT = 1


def may_replace(path: Path) -> bool:
    """Whether writing to `path` loses nothing: it holds nothing, or exactly what Skirmish last wrote there."""
    try:
        return not _holds_something(path) or _entry(path).read_bytes() == fingerprint(path).encode()
    except OSError:
        return False


def record(path: Path) -> None:
    """Note that Skirmish has just written `path`. If that fails, the only harm is that `may_replace` will say no."""
    with suppress(OSError, CannotWrite):
        if _holds_something(path):
            _folder().mkdir(parents=True, exist_ok=True)
            write_text(_entry(path), fingerprint(path))
            _forget_oldest()


def _holds_something(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113 - Path.is_file raises on an over-long name


def _folder() -> Path:
    return Path(os.environ.get("SKIRMISH_OUTPUTS") or Path(platformdirs.user_data_dir("skirmish")) / "outputs")


def _entry(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(real_path(path)))).hexdigest()
    return _folder() / f"{name[:32]}.written"


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return f"{_FORMAT} {hashlib.file_digest(file, 'sha256').hexdigest()}"


def _forget_oldest() -> None:
    entries = list(_folder().glob("[!.]*.written"))  # a dot marks another process's draft
    if len(entries) > MOST_REMEMBERED:
        for entry in sorted(entries, key=lambda entry: entry.stat().st_mtime_ns)[:-MOST_REMEMBERED]:
            entry.unlink(missing_ok=True)
