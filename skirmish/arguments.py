"""Checking what a program passes to the public API."""

from collections.abc import Iterable
from itertools import islice
from types import UnionType
from typing import TypeVar

from skirmish.errors import SkirmishError

Item = TypeVar("Item")


def expect(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def at_most(name: str, values: Iterable[Item], most: int) -> list[Item]:
    """The values as a list. Endless ones are refused without being read to the end."""
    listed = list(islice(values, most + 1))
    if len(listed) > most:
        raise SkirmishError(f"{name} are over the limit of {most:,}")
    return listed
