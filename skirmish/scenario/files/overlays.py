"""A force's `units` laid over its `roster`, and the fewest such changes that turn a roster into a given force.

An entry changes the line of its name, or the one that it `replaces`; any other is added at the end. A unit's
weapons are laid over the line's in the same way.
"""

import difflib
from collections.abc import Sequence
from typing import Any

import attrs

from skirmish.scenario import values as v
from skirmish.scenario.files.document import Fault, Where, kinds, listed, unstructure
from skirmish.scenario.model import Unit, Weapon, stem_of
from skirmish.words import same_name, suggestion

Entry = dict[str, Any]
_CLEARED = {field.name: "none" for field in attrs.fields(Unit) if field.default is None} | {"ammo": "unlimited"}
_MOST_CHANGES_IN_A_RENAME = 3


def get(entry: object, key: str) -> Any:
    """The value of a key, however it is spelt."""
    return next((value for typed, value in _pairs(entry) if v.plain_key(typed) == key), None)


def _pairs(entry: object) -> list[tuple[str, Any]]:
    return list(entry.items()) if isinstance(entry, dict) else []


class Overlay:
    """`units` is the joined list. Places in it, and in both of its sources, start from "units"."""

    def __init__(self, lines: list[Any], changes: list[Any]) -> None:
        self.faults: list[Fault] = []  # in the changes
        self._origins: dict[Where, tuple[bool, Where]] = {}
        self.units = self._list(lines, changes, ("units",), ("units",), ("units",))

    def origin(self, where: Where) -> tuple[bool, Where]:
        """Whether a value came from the roster, and its place in whichever it came from."""
        for size in range(len(where), 0, -1):
            if found := self._origins.get(where[:size]):
                return found[0], (*found[1], *where[size:])
        return True, where

    def _list(self, lines: list[Any], changes: list[Any], at: Where, theirs: Where, own: Where) -> list[Any]:
        of_units = len(at) == 1
        names = [str(get(line, "name") or f"Unit {place + 1}") for place, line in enumerate(lines)]
        places = {same_name(name): place for place, name in reversed(list(enumerate(names)))}
        laid: dict[int | None, list[int]] = {}
        for number, entry in enumerate(changes):
            replaced, name = get(entry, "replaces"), get(entry, "name")
            place = places.get(same_name(str((name or "") if replaced is None else replaced)))
            if place is None and replaced is not None:
                message = f"the roster has no {v.shown(replaced)} to replace; {suggestion(str(replaced), names)}"
                self.faults.append(Fault((*own, number, "replaces"), message))
                continue
            if place is None and of_units and name and (advice := misspelt(entry, str(name), names)):
                self.faults.append(Fault((*own, number, "name"), advice, "warning"))
            laid.setdefault(place, []).append(number)
        joined: list[Any] = []
        for place, line in enumerate(lines):
            for change in laid.get(place) or [-1]:
                here, entry = (*at, len(joined)), changes[change] if change >= 0 else {}
                if of_units or not _removes(entry):
                    self._origins[here] = True, (*theirs, place)
                    joined.append(self._table(line, entry, here, (*theirs, place), (*own, change)) if entry else line)
        for number in laid.get(None, ()):
            if of_units or not _removes(changes[number]):
                self._origins[*at, len(joined)] = False, (*own, number)
                joined.append(changes[number])
        return joined

    def _table(self, line: object, entry: Entry, at: Where, theirs: Where, own: Where) -> Entry:
        given = set(map(v.plain_key, entry))
        table = {typed: value for typed, value in _pairs(line) if v.plain_key(typed) not in given}
        for typed, value in entry.items():
            key = v.plain_key(typed)
            was, places = get(line, key), [(*each, key) for each in (at, theirs, own)]
            if key == "weapons" and value and isinstance(value, list) and isinstance(was or [], list):
                table[typed] = self._list(was or [], value, *places)
            elif key == "aura" and isinstance(value, dict) and isinstance(was, dict):
                table[typed] = self._table(was, value, *places)
            elif key != "replaces" and not (isinstance(value, str) and v.plain_key(value) == _CLEARED.get(key)):
                table[typed] = value
            self._origins[places[0]] = False, places[2]
        for typed, _ in _pairs(line):
            self._origins.setdefault((*at, v.plain_key(typed)), (True, (*theirs, v.plain_key(typed))))
        return table


def _removes(weapon: object) -> bool:
    return str(get(weapon, "count")) == "0"


def has_dice(entry: object) -> bool:
    return any(get(entry, key) is not None for key in ("attack", "attack_each", "melee", "melee_each", "weapons"))


def misspelt(entry: object, name: str, names: list[str]) -> str | None:
    """A unit with no dice of its own was probably meant to change a line that has since been renamed."""
    if has_dice(entry):
        return None
    if str(get(entry, "count")) == "0" or difflib.get_close_matches(same_name(name[:80]), list(map(same_name, names))):
        return f"the roster has no `{name}` to change, so this is a unit of its own; {suggestion(name, names)}"
    return None


def differences(lines: Sequence[Unit | Weapon], wanted: Sequence[Unit | Weapon]) -> list[Entry]:
    """The entries that turn `lines` into `wanted`. A line that is not wanted gets a count of 0."""
    owners = _owners(lines, wanted)
    entries = [
        {"name": line.name, "count": 0}
        for place, line in enumerate(lines)
        if place not in owners and (isinstance(line, Weapon) or line.count)
    ]
    for owner, each in zip(owners, wanted, strict=True):
        if owner is None:
            entries.append(unstructure(each))
        elif each != lines[owner] or owners.count(owner) > 1:
            renamed = {"replaces": lines[owner].name} if each.name != lines[owner].name else {}
            entries.append({"name": each.name} | renamed | _changed(lines[owner], each))
    return entries


def _changed(was: Any, now: Any) -> Entry:
    entry: Entry = {}
    for key in kinds(type(now)):
        before, after = getattr(was, key), getattr(now, key)
        if before == after:
            continue
        if key == "weapons":
            entry[key] = differences(before, after)
        elif key == "aura":
            entry[key] = _changed(before, after)
        elif key == "options":
            entry[key] = list(map(unstructure, after))
        else:
            entry[key] = _CLEARED[key] if after is None else listed(after)
    return entry


def _owners(lines: Sequence[Any], wanted: Sequence[Any]) -> list[int | None]:
    """The line that each wanted one comes from. Those from none must come last, as additions do."""
    places = {same_name(line.name): place for place, line in enumerate(lines)}
    kept = {same_name(each.name) for each in wanted}
    split = {name: place for name, place in places.items() if name not in kept}
    owners = [places.get(same_name(each.name), split.get(same_name(stem_of(each.name)))) for each in wanted]
    for number, each in enumerate(wanted):
        if owners[number] is not None:
            continue
        before = owners[number - 1] if number else -1
        if before is None:
            break
        after = next((owner for owner in owners[number:] if owner is not None), None)
        gap = range(before + 1, len(lines) if after is None else after)
        changes, nearest = min(((len(_changed(lines[place], each)), place) for place in gap), default=(0, None))
        if nearest is not None and (after is not None or changes <= 1 + _MOST_CHANGES_IN_A_RENAME):
            owners[number] = nearest
        elif after is not None:
            owners[number] = before if number else after
    return owners
