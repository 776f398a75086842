"""Writing scenarios as TOML: afresh, or into the file that they came from with its comments and layout kept."""

import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from skirmish.errors import SkirmishError
from skirmish.files import replacing
from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds, unstructure
from skirmish.scenario.files.loading import Reading
from skirmish.scenario.files.source import comments_in, text_of, toml_source
from skirmish.scenario.merging import paired
from skirmish.scenario.model import Scenario

_GONE = "table-to-be-removed"


def as_toml(scenario: Scenario) -> str:
    return tomlkit.dumps(_table(scenario, tomlkit.document()))


def _table(thing: Any, table: Any) -> Any:
    document = unstructure(thing)
    sections = {key: kind for key, kind in kinds(type(thing)).items() if isinstance(kind, v.Section | v.Sections)}
    for key in sorted(document, key=lambda key: key in sections):
        if key not in sections:
            table[key] = _plain(document[key])
        elif isinstance(sections[key], v.Section):
            table[key] = _table(getattr(thing, key), tomlkit.table())
        elif isinstance(table, tomlkit.items.InlineTable):
            table[key] = _plain(document[key])
        else:
            table[key] = AoT([_table(item, tomlkit.table()) for item in getattr(thing, key)])
    return table


def _plain(value: Any) -> Any:
    """A value as people write it: 6 and not 6.0, and on one line."""
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: _plain(item) for key, item in value.items()})
        return inline
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_plain, value))
        return array
    if isinstance(value, str) and "\x1b" in value:  # tomlkit would write \e, which is newer than tomllib
        return tomlkit.value('"' + "".join(f"\\U{ord(letter):08x}" for letter in value) + '"')
    return int(value) if isinstance(value, float) and value.is_integer() else value


def rewritten(text: str, source: Path, scenario: Scenario, target: Path) -> str:
    """`text`, which was read from `source`, changed as little as will make it hold `scenario` when put at `target`.

    A roster is never written to. If its units have changed, they are copied into the scenario.
    """
    try:
        document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
        before = _read(text, source)
        if source.stem != target.stem and _key(document, "name") not in document:
            before = attrs.evolve(before, name="")
        _sync(document, before, scenario)
        for force in document[_key(document, "forces")]:
            if (key := _key(force, "roster")) in force and source.parent.resolve() != target.parent.resolve():
                roster = source.parent.resolve() / force[key].strip().replace("\\", "/")
                force[key] = Path(os.path.relpath(roster, target.parent.resolve())).as_posix()
        result = _without_removed(tomlkit.dumps(document))
        if _read(result, target) != scenario:
            result = as_toml(scenario)
    except (TOMLKitError, SkirmishError, ValueError):
        result = as_toml(scenario)
    kept = set(comments_in(result))
    homeless = [comment for comment in comments_in(text) if comment not in kept]
    return result + "".join(f"\n{comment}" for comment in homeless) + "\n" * bool(homeless)


def save(scenario: Scenario, source: Path, target: Path, text: str | None = None) -> None:
    """Write `scenario` to `target` in the layout of `source`, whose `text` may be given."""
    result = rewritten(text_of(source) if text is None else text, source, scenario, target)
    windows = source.is_file() and b"\r" in source.read_bytes()
    with replacing(target) as draft:
        draft.write_text(result, encoding="utf-8", newline="\r\n" if windows else "\n")


def _read(text: str, path: Path) -> Scenario:
    """The scenario as it is written, even if its units stand in the wrong places."""
    reading = Reading(toml_source(text, str(path)), {}, path)
    if reading.scenario is None or len(reading.scenario.forces) != 2:
        raise SkirmishError("this is not a scenario")
    return reading.scenario


def _key(table: Any, key: str) -> str:
    """The key as the file spells it."""
    return next((typed for typed in table if v.plain_key(typed) == key), key)


def _sync(table: Any, old: Any, new: Any) -> None:
    document = unstructure(new)
    for name, kind in kinds(type(new)).items():
        key, was, now = _key(table, name), getattr(old, name), getattr(new, name)
        if was == now:
            continue
        if isinstance(kind, v.Section):
            if key not in table:
                _add(table, key, _table(now, tomlkit.table()))
            else:
                _sync(table[key], was, now)
        elif isinstance(kind, v.Sections):
            _sync_sections(table, key, was, now)
            if name == "units" and (roster := _key(table, "roster")) in table:
                del table[roster]
                for lent in ("name", "colour"):
                    if _key(table, lent) not in table and lent in document:
                        table[lent] = document[lent]
        elif now is None or now == ():
            table.pop(key, None)
        elif key in table:
            table[key] = _plain(document.get(name, now))
        else:
            _add(table, key, _plain(document.get(name, now)))


def _sync_sections(table: Any, key: str, old: Sequence[Any], new: Sequence[Any]) -> None:
    inline = isinstance(table, tomlkit.items.InlineTable)
    if key not in table:
        fresh = (
            _plain([unstructure(item) for item in new]) if inline else AoT([_table(i, tomlkit.table()) for i in new])
        )
        _add(table, key, fresh)
        return
    items = table[key]
    for place, was, now in reversed(list(paired(old, new))):
        if was and now:
            _sync(items[place], was, now)
            if (
                getattr(now, "name", None)
                and new.index(now) != place
                and _key(items[place], "name") not in items[place]
            ):
                _add(items[place], "name", now.name)  # a default name goes by its place in the list
        elif was and isinstance(items, AoT):
            # Emptied here and cut from the text later, so that the comments round it stay where they are.
            for own in list(items[place]):
                del items[place][own]
            items[place][_GONE] = True
        elif was:
            del items[place]
        elif isinstance(items, AoT):
            tail = _lift_tail(items[place - 1]) if place else []
            items.insert(place, _table(now, tomlkit.table()))
            items[place].trivia.indent = "\n" if place else ""
            _last_body(items[place]).extend(tail or [(None, tomlkit.nl())] * (not place))
        else:
            items.insert(place, _table(now, tomlkit.inline_table()))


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
    last = body[-1][1] if body else None
    last = last[-1] if isinstance(last, AoT) and last else last
    return _last_body(last) if isinstance(last, Table) else body


def _lift_tail(table: Table) -> list[Any]:
    body = _last_body(table)
    tail: list[Any] = []
    while body and isinstance(body[-1][1], tomlkit.items.Comment | tomlkit.items.Whitespace):
        tail.insert(0, body.pop())
    return tail


def _without_removed(text: str) -> str:
    between = r"((?:[ \t]*(?:#.*)?\n)*)"
    pattern = rf"^[ \t]*\[\[.*\]\].*\n{between}[ \t]*{_GONE} = true\n\n?"
    result = re.sub(pattern, lambda found: found[1].lstrip("\n"), text, flags=re.MULTILINE)
    tomllib.loads(result)
    return result
