"""Marking the functions that compiled code may call. Called from Python they run as they are, without Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

MARKED: list[tuple[Callable[..., Any], bool]] = []  # each with whether it is copied into its callers


def kernel(function: Function) -> Function:
    MARKED.append((function, True))
    return function


def routine(function: Function) -> Function:
    """A kernel that is large and has several callers, so it is called and not copied into each."""
    MARKED.append((function, False))
    return function
