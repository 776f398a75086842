"""Telling what changed between two versions of a scenario, and joining two sets of changes."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import attrs

from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds


def paired(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[int, Any, Any]]:
    """Each place in the old list, with what stood there and what should. None marks a removal or an insertion."""
    for _, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        waiting = list(new[first:last])
        for place in range(start, stop):
            spare = stop - place > len(waiting)
            if spare and (
                not waiting
                or any(_likeness(o, waiting[0]) > _likeness(old[place], waiting[0]) for o in old[place:stop])
            ):
                yield place, old[place], None
            else:
                yield place, old[place], waiting.pop(0)
        yield from ((stop, None, item) for item in waiting)


def _likeness(first: Any, second: Any) -> int:
    return sum(getattr(first, key) == getattr(second, key) for key in kinds(type(first)))


def merged(base: Any, winner: Any, other: Any) -> Any:
    """`base` with the changes of both versions. Where they clash, `winner` has its way. None is something removed."""
    if winner == base:
        return other
    if other in (base, None) or winner is None:
        return winner
    fields = {}
    for key, kind in kinds(type(base)).items():
        was, first, second = (getattr(each, key) for each in (base, winner, other))
        if isinstance(kind, v.Section):
            fields[key] = merged(was, first, second)
        elif isinstance(kind, v.Sections):
            fields[key] = _merged_lists(was, first, second)
        else:
            fields[key] = second if first == was else first
    return attrs.evolve(base, **fields)


def _merged_lists(base: Sequence[Any], winner: Sequence[Any], other: Sequence[Any]) -> tuple[Any, ...]:
    versions = [list(paired(base, each)) for each in (winner, other)]
    kept = [{place: now for place, was, now in version if was} for version in versions]
    items: list[Any] = []
    for place in range(len(base) + 1):
        first, second = ([now for at, was, now in version if at == place and not was] for version in versions)
        items += first + [item for item in second if item not in first]
        if place < len(base):
            items.append(merged(base[place], kept[0][place], kept[1][place]))
    return tuple(item for item in items if item is not None)
