"""Keeping machine code between runs.

Numba trusts its cache, and will not read a folder that it cannot write. So it only ever sees a scratch copy, made
from files that pass a checksum.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from skirmish.files import replacing, writing_to

_CHECKSUM = "checksum"


def _contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in sorted(folder.glob("[!.]*.nb[ic]"))}


def _checksum(contents: dict[str, bytes]) -> bytes:
    return hashlib.sha256(b"".join(contents.values())).hexdigest().encode()


def fetch(kept: Path, scratch: Path) -> None:
    """Copy the kept files, if they are whole."""
    with suppress(OSError):
        contents = _contents(kept)
        if (kept / _CHECKSUM).read_bytes() == _checksum(contents):
            try:
                for name, content in contents.items():
                    (scratch / name).write_bytes(content)
            except OSError:  # a full disk must not leave Numba half a file
                shutil.rmtree(scratch)


def keep(scratch: Path, kept: Path) -> None:
    """Raises CannotWrite. Two processes that do this at once can at worst cause another compile."""
    with writing_to(kept):
        contents = _contents(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        for stale in kept.glob("[!.]*"):
            stale.unlink(missing_ok=True)
    for name, content in (contents | {_CHECKSUM: _checksum(contents)}).items():
        with replacing(kept / name) as draft:
            draft.write_bytes(content)
