"""The values that a sweep or a search tries for each path."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from skirmish.arguments import by_path, expect_change, first_of, wrong_type
from skirmish.errors import SkirmishError
from skirmish.scenario.changes import change, value_at
from skirmish.scenario.model import Scenario
from skirmish.scenario.values import plain_key

Choices = Mapping[str, str | Iterable[object]]

_MOST_VALUES = 1000
_NUMBER = r"\s*(-?\d{1,12}(?:\.\d{1,12})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def parse_choices(typed: Sequence[str]) -> dict[str, str]:
    choices: dict[str, str] = {}
    for each in typed:
        path, equals, values = (part.strip() for part in each.partition("="))
        if not (path and equals and values):
            raise SkirmishError(f"`{each}` must be PATH=VALUES, as in Red.Rifles.defence=1..6 or rules.cap=8,10,12")
        if path in choices:
            raise SkirmishError(f"{path} is given twice; list all its values together, as in 1..3,8")
        choices[path] = values
    return choices


def read_choices(scenario: Scenario, choices: Choices) -> dict[str, list[object]]:
    """Each path's values as the scenario reads them, in order and without repeats."""
    if not (choices := by_path("the values to vary", choices)):
        raise SkirmishError("give at least one value to vary, as in Red.Rifles.defence=1..6")
    if len({tuple(map(plain_key, path.removeprefix("forces.").split("."))) for path in choices}) < len(choices):
        raise SkirmishError("one path is given twice; list all its values together, as in 1..3,8")
    read = {}
    for path, given in choices.items():
        try:
            if isinstance(given, bytes):  # which would be read as a list of numbers
                raise wrong_type(f"`{path}`", given, "text or a list")
            spread = _spelled_out(given) if isinstance(given, str) else given
            values = first_of(f"`{path}`", spread, _MOST_VALUES + 1)
            if not 0 < len(values) <= _MOST_VALUES:
                raise SkirmishError(f"give from 1 to {_MOST_VALUES:,} values")
            for value in values:
                expect_change(path, value)
            read[path] = list(dict.fromkeys(as_read(scenario, {path: value})[path] for value in values))
        except SkirmishError as error:
            raise SkirmishError(f"cannot vary {path}: {error}") from None
    return read


def as_read(scenario: Scenario, changes: Mapping[str, object]) -> dict[str, object]:
    """`changes` with each value as the scenario understands it: 4 for "4", say."""
    read = {}
    for path, value in changes.items():
        scenario = change(scenario, path, value)
        kept = (
            value
            if plain_key(path.rpartition(".")[2]) in ("name", "kind", "roster")
            else value_at(scenario, path, as_written=True)
        )
        read[path] = int(kept) if isinstance(kept, float) and kept.is_integer() else kept
    return read


def _spelled_out(typed: str) -> Iterator[object]:
    for part in (each[0] for each in re.finditer(r"(?:\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]|[^,])++", typed)):
        if ".." not in part:
            yield part.strip()
            continue
        if not (found := _RANGE.fullmatch(part)):
            raise SkirmishError(f"`{part}` is not a range; write 1..6, or 6..24:6 to step by 6")
        low, high, step = (Decimal(number) for number in found.groups("1"))
        if step <= 0 or low > high:
            raise SkirmishError(f"the range `{part}` must run upwards")
        yield from (str(low + place * step) for place in range(int((high - low) / step) + 1))


def spelled(value: object) -> str:
    """A value as --set takes it."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(spelled, value))}]"
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def settings(changes: Mapping[str, object]) -> list[str]:
    return [f"{path}={spelled(value)}" for path, value in changes.items()]
