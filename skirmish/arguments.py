"""Checking what a program passes to the public API. A wrong type is a TypeError, and the rest a SkirmishError.

Each check's `name` starts its message.
"""

import math
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from numbers import Complex, Real
from types import UnionType
from typing import Any, TypeVar

from skirmish.errors import SkirmishError

Item = TypeVar("Item")

_LONGEST_TEXT = 5000
_MOST_ITEMS = 100_000
_DEEPEST = 5


def wrong_type(name: str, value: object, wanted: str) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def expect(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise wrong_type(name, value, wanted)


def is_number(value: object) -> bool:
    """Decimals and NumPy's scalars count, but not its arrays."""
    if isinstance(value, Complex):
        return isinstance(value, Real)
    return hasattr(value, "__float__") and not isinstance(value, str | bytes) and getattr(value, "ndim", 0) == 0


def native(value: Any) -> Any:
    """Python's own number for one of NumPy's, which compare with a tuple item by item. Anything else as it is."""
    if isinstance(value, Decimal) and value.is_snan():  # even comparing it raises
        return math.nan
    return value.item() if is_number(value) and hasattr(value, "item") else value


def integer(name: str, value: Any) -> int:
    with suppress(TypeError):
        if not isinstance(value, bool):
            return operator.index(value)
    raise wrong_type(name, value, "a whole number")


def expect_number(name: str, value: object) -> None:
    """Text passes too, as it may spell one."""
    if not (isinstance(value, int | str) or is_number(value)):
        raise wrong_type(name, value, "a number")


def expect_flags(**flags: object) -> None:
    for name, value in flags.items():
        if not (value is None or isinstance(native(value), int | float)):
            raise wrong_type(f"`{name}`", value, "True or False")


def expect_text(name: str, value: object) -> None:
    """For text that is to be parsed, which takes more than linear time."""
    if not isinstance(value, str):
        raise wrong_type(name, value, "text")
    if len(value) > _LONGEST_TEXT:
        raise SkirmishError(f"{name} is over the limit of {_LONGEST_TEXT:,} characters")


def expect_plain(name: str, value: object) -> None:
    """What a scenario's key could hold: None, text, a number, a path, or lists of them."""
    level = [value]
    for _ in range(_DEEPEST):
        lists = []
        for each in level:
            if isinstance(each, list | tuple):
                lists.append(each)
            elif not (each is None or isinstance(each, str | int | float | os.PathLike) or is_number(each)):
                raise wrong_type(name, each, "text, a number or a list of them")
        if not lists:
            return
        level = at_most(name, (item for each in lists for item in each), _MOST_ITEMS)
    raise SkirmishError(f"{name} is nested too deeply")


def expect_options(options: Mapping[str, object], check: Callable[[str, object], None] = expect_plain) -> None:
    """Check those that are not None."""
    for name, value in options.items():
        if value is not None:
            check(f"`{name}`", value)


def first_of(name: str, values: Iterable[Item], number: int) -> list[Item]:
    try:
        each = iter(values)
    except TypeError:
        raise wrong_type(name, values, "a list") from None
    return list(islice(each, number))


def at_most(name: str, values: Iterable[Item], most: int) -> list[Item]:
    """The values as a list. Endless ones are refused without being read to the end."""
    listed = first_of(name, values, most + 1)
    if len(listed) > most:
        raise SkirmishError(f"{name} must not list more than the limit of {most:,}")
    return listed


def tuple_of(name: str, values: Iterable[Item], kind: type, most: int = _MOST_ITEMS) -> tuple[Item, ...]:
    listed = tuple(at_most(name, values, most))
    for each in listed:
        if not isinstance(each, kind):
            raise wrong_type(f"each of {name}", each, "text" if kind is str else f"of the class {kind.__name__}")
    return listed


def file_name(name: str, path: Any) -> str:
    """The path as text that the system's calls will take."""
    typed = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(typed, str):
        raise wrong_type(name, typed, "text or a Path")
    with suppress(UnicodeError):
        if b"\0" not in os.fsencode(typed):
            return typed
    raise SkirmishError(f"{name} holds a character that no file's name can")


def by_path(name: str, given: Any) -> dict[str, Any]:
    """A dict keyed by a scenario's paths, from a mapping or from pairs."""
    wanted = 'a dict such as {"rounds": ...}'
    expect(name, given, Iterable, wanted)
    pairs = at_most(name, given.items() if hasattr(given, "items") else given, _MOST_ITEMS)
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise wrong_type(name, given, wanted)
        expect(f"each key of {name}", pair[0], str, "text")
    return dict(pairs)


def expect_change(path: str, value: object) -> None:
    if path.rpartition(".")[2].strip().casefold() == "roster":
        file_name(f"`{path}`", value)
    expect_plain(f"`{path}`", value)


def read_changes(changes: Mapping[str, object] | None) -> dict[str, object]:
    """Only their types are checked here. The scenario knows which paths and values it takes."""
    read = {} if changes is None else by_path("`changes`", changes)
    for path, value in read.items():
        expect_change(path, value)
    return read
