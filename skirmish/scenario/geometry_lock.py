"""Shapes are cached and shared, and GEOS can crash when two threads use one. So the work on them is done in turn."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_LOCK = threading.RLock()


def one_at_a_time(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(function)
    def in_turn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with _LOCK:
            return function(*arguments, **keywords)

    return in_turn
