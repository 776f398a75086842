"""A study is a generator: it yields its progress after each short step, and returns its result.

Closing one cancels it: its store is saved and its executor closed. It must stay on the thread that started it.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Generic, TypeVar

from attrs import frozen

Result = TypeVar("Result")
Returned = TypeVar("Returned")


@frozen
class Progress(Generic[Result]):
    """The battles `done` and `planned`. `partial` builds the result so far, or gives None if it is too early.

    It is a function so that nobody pays for a result that is not shown. Call it before the study's next step.
    """

    done: int = 0
    planned: int = 0
    partial: Callable[[], Result | None] = lambda: None


Steps = Generator[Progress[Result], None, Returned]  # part of a study
Study = Steps[Result, Result]


def run_to_end(steps: Steps[Result, Returned]) -> Returned:
    with closing(steps):
        try:
            while True:
                next(steps)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
