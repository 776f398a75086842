"""The errors that a user's input can cause. The command line prints them and exits with code 2."""

from collections.abc import Iterable

from attrs import frozen


class SkirmishError(Exception):
    """Bad input. The message names the cause in a player's words."""


@frozen
class Problem:
    """One thing wrong with a file. `line` counts from 1, and is None where no line is to blame."""

    file: str
    line: int | None
    severity: str
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}" if place else self.message


class ScenarioError(SkirmishError):
    """A scenario or roster was refused; `problems` lists every reason."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class CannotWrite(SkirmishError):
    """The system would not let a file be written."""

    def __init__(self, path: object, reason: str) -> None:
        self.path, self.reason = path, reason
        super().__init__(path, reason)

    def __str__(self) -> str:
        return f"cannot write {self.path}: {self.reason}"


class IllegalAction(SkirmishError):
    """The rules do not allow this action now."""
