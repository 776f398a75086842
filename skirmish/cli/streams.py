"""Standard output that cannot fail, so that a command always finishes its work and gives its own exit code."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL if os.name == "nt" else errno.ECONNRESET)


class Guarded:
    """After a failure it writes nothing. `trouble` says why, unless a reader such as `head` merely had enough."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream, self._closed = stream or io.StringIO(), stream is None
        self._failed, self.trouble = False, ""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if self._closed and text:
            self.trouble = "standard output is closed"
        elif not self._failed:
            try:
                self._stream.write(text)
            except OSError as error:
                self._give_up(error)
        return len(text)

    def flush(self) -> None:
        if not self._failed:
            try:
                self._stream.flush()
            except OSError as error:
                self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self._failed = True
        if error.errno not in _READER_HAS_GONE:
            self.trouble = str(error.strerror or error).lower()
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._stream.fileno())  # Python flushes once more as it exits


@contextmanager
def guarded_streams() -> Iterator[Guarded]:
    """Yields standard output."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    out, err = Guarded(sys.stdout), Guarded(sys.stderr)
    with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)):
        try:
            yield out
        finally:
            out.flush()
            err.flush()
