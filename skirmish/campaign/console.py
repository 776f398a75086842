"""Asking the player things, at a terminal or from a script on standard input."""

import contextlib
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.solo.dice import read_faces, whole
from skirmish.words import printable, same_name, sentence, suggestion

Value = TypeVar("Value")


class Cancelled(Exception):
    """The player has backed out of the step in hand."""


class Console:
    """`aside` is given any answer that starts with a slash. With `patient`, a script's end takes the defaults."""

    def __init__(self, patient: bool = False) -> None:
        self.live = bool(sys.stdin and sys.stdin.isatty())
        self.aside: Callable[[str], None] | None = None
        self._patient = patient and not self.live
        if self.live:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 - importing it gives input() arrow keys and a history

    def say(self, *lines: str) -> None:
        print(printable("\n".join(lines)), flush=True)

    def warn(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)

    def line(self, prompt: str) -> str:
        """Raises EOFError. A script's answers are echoed, so that its output reads as a session would."""
        if self.live:
            return input(printable(prompt)).strip()
        typed = "#"
        while typed.startswith("#"):
            raw = sys.stdin.readline() if sys.stdin else ""
            if not (raw or self._patient):
                raise EOFError
            typed = raw.lstrip("\ufeff").strip()
        self.say(prompt + typed)
        return typed

    def ask(self, question: str, read: Callable[[str], Value], default: str | None = None) -> Value:
        """A person is asked again after a bad answer. A script stops, as its later lines would be misread."""
        while True:
            try:
                typed = self.line(f"{question}{f' [{default}]' if default else ''}: ")
            except (KeyboardInterrupt, EOFError) as stop:
                if not self.live and isinstance(stop, KeyboardInterrupt):
                    raise
                self.say("")
                raise Cancelled from None
            word = typed.casefold().removeprefix("/")
            try:
                if word == "cancel" or (word == "quit" and not self.aside):
                    raise Cancelled
                if self.aside and (typed.startswith("/") or word in ("help", "quit")):
                    self.aside(typed.removeprefix("/"))
                elif word == "help":
                    self.say("Enter takes the answer in brackets, `again` shows another, and `cancel` stops.")
                elif not typed and default is None:
                    raise SkirmishError("this needs an answer")
                else:
                    return read(typed or default or "")
            except SkirmishError as error:
                self.complain(error)

    def complain(self, error: SkirmishError) -> None:
        if not self.live:
            raise error
        self.say(str(error) if isinstance(error, ScenarioError) else sentence(error))

    def text(self, question: str, default: str | None = None) -> str:
        return self.ask(question, str, default)

    def number(self, question: str, low: int, high: int, default: int) -> int:
        return self.ask(question, lambda typed: whole("the answer", typed, low, high), str(default))

    def choice(self, question: str, options: Sequence[str], default: str) -> str:
        return self.ask(f"{question} ({', '.join(options)})", lambda typed: options[pick(typed, options)], default)

    def confirm(self, question: str, default: bool) -> bool:
        return self.ask(
            question,
            lambda typed: pick(typed, ("no", "yes")) == 1 if not typed.isdigit() else _no_numbers(),
            "yes" if default else "no",
        )

    def listed(self, question: str, options: Sequence[str], default: int = 0) -> int:
        self.say(*(f"  {number}. {option}" for number, option in enumerate(options, 1)))
        return self.ask(question, lambda typed: pick(typed, options), str(default + 1))

    def suggested(
        self, question: str, roll: Callable[[], str], read: Callable[[str], Value], default: str | None = None
    ) -> Value:
        """Enter takes the suggestion, `roll` takes a fresh one, and `again` shows another."""
        offer = default or roll()
        while True:
            found = self.ask(
                question, lambda typed: [] if typed.casefold() == "again" else [read(self._rolled(typed, roll))], offer
            )
            if found:
                return found[0]
            offer = roll()

    def _rolled(self, typed: str, roll: Callable[[], str]) -> str:
        if typed.casefold() == "roll":
            self.say(f"  {(typed := roll())}")
        return typed

    def real_dice(self, number: int, sides: int, purpose: str) -> list[int]:
        def read(typed: str) -> list[int]:
            faces = read_faces(typed)
            if len(faces) != number or not all(1 <= face <= sides for face in faces):
                raise SkirmishError(f"type {number} of the numbers from 1 to {sides}")
            return faces

        return self.ask(f"Roll {number}d{sides} for {purpose}", read)


def _no_numbers() -> bool:
    raise SkirmishError("answer yes or no")


def pick(typed: str, options: Sequence[str]) -> int:
    """By number, by name, or by a part of a name that only one has."""
    wanted, names = same_name(typed), [same_name(option) for option in options]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(options):
        return int(wanted) - 1
    for matches in (str.__eq__, str.startswith, str.__contains__):
        found = [place for place, name in enumerate(names) if matches(name, wanted)]
        if len(found) == 1 and not wanted.isdecimal():
            return found[0]
    cure = f"they run from 1 to {len(options)}" if wanted.isdecimal() else suggestion(typed, options)
    raise SkirmishError(f"`{typed}` is not one of the choices; {cure}")
