"""A script on standard input, read as any file is: commands, each followed by any answers that it gives."""

import io
from collections.abc import Iterator
from typing import TextIO

from skirmish.campaign.prompts import Form
from skirmish.campaign.questions import QUESTIONS
from skirmish.campaign.steps.asking import named_answer
from skirmish.campaign.steps.commands import is_a_command
from skirmish.cli.output import warn
from skirmish.decoding import decode
from skirmish.errors import SkirmishError
from skirmish.files import MEGABYTE
from skirmish.words import suggestion

_LARGEST_MB = 16


class Script:
    """The answers to a command are read only once it asks something. A blank line, or the next command, ends them.

    One that is `all_answers` has no commands, so it is read to its end.
    """

    def __init__(self, stream: TextIO | None, all_answers: bool = False) -> None:
        lines = (line.lstrip("\ufeff").strip() for line in _lines(stream))
        self._lines = (line for line in lines if not line.startswith("#") and (line or not all_answers))
        self._has_commands = not all_answers
        self._next: str | None = None
        self._answers: list[tuple[str, str]] | None = None

    def command(self) -> str:
        """Raises EOFError."""
        line, self._next = self._next, None
        while not line:
            if (line := next(self._lines, None)) is None:
                raise EOFError
            if (named := named_answer(line)) and named[0] in QUESTIONS:
                warn(f"Warning: `{named[0]}` was not asked, so its answer was not used.")
                line = ""
        return line

    def answer(self, form: Form) -> tuple[str, str] | None:
        """The next that is for this form. One that sends it comes last."""
        if self._answers is None:
            self._answers = list(self._read_answers())
        ends = {each.name: each.ends for each in form.fields}
        if found := min(
            (each for each in self._answers if each[0] in ends), key=lambda each: ends[each[0]], default=None
        ):
            self._answers.remove(found)
        return found

    def unused(self) -> list[str]:
        """The names of the last command's answers that nothing asked for. They are dropped."""
        left, self._answers = self._answers or [], None
        return [name for name, _ in left]

    def _read_answers(self) -> Iterator[tuple[str, str]]:
        while line := next(self._lines, ""):
            named = named_answer(line)
            if named and named[0] in QUESTIONS:
                yield named
            elif self._has_commands and is_a_command(line):
                self._next = line
                return
            elif named:
                raise SkirmishError(f"there is no question `{named[0]}`; {suggestion(named[0], QUESTIONS)}")
            else:
                raise SkirmishError(f"`{line[:40]}` does not name its question, as `place: Dock` does")


def _lines(stream: TextIO | None) -> Iterator[str]:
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
