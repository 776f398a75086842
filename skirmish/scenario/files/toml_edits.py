"""Edits to a parsed TOML file that leave its comments where they belong."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Null, Table

from skirmish.scenario import values as v

_GONE = "table-to-be-removed"


def plain(value: Any) -> Any:
    """A value as people write it: 6 and not 6.0, and on one line."""
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: plain(item) for key, item in value.items()})
        return inline
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(plain, value))
        return array
    if isinstance(value, str) and "\x1b" in value:  # tomlkit would write \e, which is newer than tomllib
        return tomlkit.value('"' + "".join(f"\\U{ord(letter):08x}" for letter in value) + '"')
    return int(value) if isinstance(value, float) and value.is_integer() else value


def spelt(table: Any, key: str) -> str:
    """The key as the file spells it."""
    return next((typed for typed in table if v.plain_key(typed) == key), key)


def filled(table: Any, document: dict[str, Any]) -> Any:
    """An empty table or file with a document written into it."""
    nested = {key: written(table, key, value) for key, value in document.items()}
    for key in sorted(nested, key=lambda key: isinstance(nested[key], Table | AoT)):
        table[key] = nested[key]
    return table


def written(table: Any, key: str, value: Any) -> Any:
    """A value in the form that suits its place: under a heading of its own, or on one line."""
    if not isinstance(table, InlineTable):
        if isinstance(value, dict) and key in ("table", "rules"):
            return filled(tomlkit.table(), value)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return AoT([filled(tomlkit.table(), item) for item in value])
    return plain(value)


def put(table: Any, key: str, value: Any) -> None:
    if (typed := spelt(table, key)) in table:
        table[typed] = written(table, key, value)
    else:
        _add(table, key, written(table, key, value))


def drop(table: Any, key: str) -> None:
    """The comments that end a table are about what comes next, so they outlast its last key."""
    if (typed := spelt(table, key)) not in table:
        return
    holds_tables = isinstance(table, Table) and isinstance(table[typed], Table | AoT)
    tail = _lift_tail(table) if holds_tables else []
    del table[typed]
    if tail:
        _last_body(table).extend(tail)


def insert(items: Any, place: int, document: dict[str, Any]) -> None:
    if not isinstance(items, AoT):
        items.insert(place, plain(document))
        return
    tail = _lift_tail(items[place - 1]) if place else []
    items.insert(place, filled(tomlkit.table(), document))
    items[place].trivia.indent = "\n" if place else ""
    _last_body(items[place]).extend(tail or [(None, tomlkit.nl())] * (not place))


def remove(items: Any, place: int) -> None:
    if not isinstance(items, AoT):
        del items[place]
        return
    # Emptied here and cut from the text later, so that the comments round it stay where they are.
    tail = _lift_tail(items[place])
    for own in list(items[place]):
        del items[place][own]
    items[place][_GONE] = True
    _last_body(items[place]).extend(tail)


def _add(table: Any, key: str, value: Any) -> None:
    """The comments that end a table are about what comes next, so a new key goes above them."""
    if not isinstance(table, Table):
        table[key] = value
        return
    holds_tables = any(isinstance(item, Table | AoT) for _, item in table.value.body)
    tail = _lift_tail(table) if isinstance(value, Table | AoT) or not holds_tables else []
    table[key] = value
    _last_body(table).extend(tail)


def _last_body(table: Table) -> list[Any]:
    body = table.value.body
    last = next((item for _, item in reversed(body) if not isinstance(item, Null)), None)  # a deleted key leaves one
    last = last[-1] if isinstance(last, AoT) and last else last
    return _last_body(last) if isinstance(last, Table) else body


def _lift_tail(table: Table) -> list[Any]:
    body = _last_body(table)
    tail: list[Any] = []
    while body and isinstance(body[-1][1], tomlkit.items.Comment | tomlkit.items.Whitespace):
        tail.insert(0, body.pop())
    return tail


def without_removed(text: str) -> str:
    between = r"((?:[ \t]*(?:#.*)?\n)*)"
    pattern = rf"^[ \t]*\[\[.*\]\].*\n{between}[ \t]*{_GONE} = true\n\n?"
    result = re.sub(pattern, lambda found: found[1].lstrip("\n"), text, flags=re.MULTILINE)
    tomllib.loads(result)
    return result
