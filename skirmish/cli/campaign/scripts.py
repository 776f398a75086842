"""A script on standard input, read as any file is."""

import io
from collections.abc import Iterator
from typing import TextIO

from skirmish.cli.output import warn
from skirmish.decoding import decode
from skirmish.errors import SkirmishError
from skirmish.files import MEGABYTE

_LARGEST_MB = 16


def script_lines(stream: TextIO | None) -> Iterator[str]:
    if not isinstance(buffer := getattr(stream, "buffer", None), io.BufferedIOBase):
        yield from iter(stream.readline, "") if stream else ()
        return
    warned = None
    while raw := _waiting(buffer):
        try:
            text, warning = decode(raw)
        except SkirmishError as error:
            raise SkirmishError(f"the script: {error}") from None
        if warning and warning != warned:
            warn(f"Warning: the script: {(warned := warning)}")
        yield from io.StringIO(text)


def _waiting(buffer: io.BufferedIOBase) -> bytes:
    """The whole lines that have come. A program on a pipe may wait for an answer before it sends more."""
    raw = b""
    while not raw.endswith((b"\n", b"\n\0")) and (more := buffer.read1(_LARGEST_MB * MEGABYTE + 1)):
        raw += more
        if len(raw) > _LARGEST_MB * MEGABYTE:
            raise SkirmishError(f"the script is over the limit of {_LARGEST_MB} MB")
    return raw
