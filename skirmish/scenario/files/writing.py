"""Writing scenarios as TOML: afresh, or into the file that they came from with its comments and layout kept."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import tomlkit
from tomlkit.exceptions import TOMLKitError

from skirmish.errors import SkirmishError
from skirmish.files import link_to, replacing
from skirmish.scenario import values as v
from skirmish.scenario.files.document import default_of, kinds, listed, structure, unstructure
from skirmish.scenario.files.loading import Reading, roster_path
from skirmish.scenario.files.overlays import Entry, differences, get
from skirmish.scenario.files.rosters import bundled_rosters
from skirmish.scenario.files.source import comments_in, text_of, toml_source
from skirmish.scenario.files.toml_edits import drop, filled, insert, put, remove, spelt, without_removed
from skirmish.scenario.merging import paired
from skirmish.scenario.model import Force, Scenario
from skirmish.words import same_name

# What to do with a force that has a roster, from the gentlest: edit its `units`, write them afresh, or unlink it.
_EDIT, _REWRITE, _UNLINK = range(3)


def as_toml(scenario: Scenario) -> str:
    return tomlkit.dumps(filled(tomlkit.document(), unstructure(scenario)))


def as_tables(key: str, tables: list[dict[str, Any]]) -> str:
    return tomlkit.dumps(filled(tomlkit.document(), {key: tables}))


def rewritten(text: str, source: Path, scenario: Scenario, target: Path) -> str:
    """`text`, which was read from `source`, changed as little as will make it hold `scenario` when put at `target`.

    A roster is never written to: the force's `units` say what differs from it.
    """
    scenario, result = _with_images_moved(scenario, source, target), None
    for way in (_EDIT, _REWRITE, _UNLINK) if "roster" in text.casefold() else (_EDIT,):
        with contextlib.suppress(TOMLKitError, SkirmishError, ValueError):
            attempt = _edited(text, source, scenario, target, way)
            if _without_spare_lines(_read(attempt, target)[0], scenario) == scenario:
                result = attempt
                break
    result = result or as_toml(scenario)
    kept = set(comments_in(result))
    homeless = [comment for comment in comments_in(text) if comment not in kept]
    return result + "".join(f"\n{comment}" for comment in homeless) + ("\n" if homeless else "")


def _edited(text: str, source: Path, scenario: Scenario, target: Path, way: int) -> str:
    document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
    before, reading = _read(text, source)
    if source.stem != target.stem and spelt(document, "name") not in document:
        before = attrs.evolve(before, name="")
    _sync(document, attrs.evolve(before, forces=scenario.forces), scenario)
    tables = document[spelt(document, "forces")]
    for side, (table, was, now) in enumerate(zip(tables, before.forces, scenario.forces, strict=True)):
        if side not in reading.rosters:
            _sync(table, was, now)
            continue
        _sync(table, attrs.evolve(was, units=now.units), now)
        roster = structure(Force, {"units": get(reading.rosters[side].document, "units") or []}, [])
        if was.units != now.units:
            _sync_with_roster(table, roster or Force(), was, now, way)
        if (key := spelt(table, "roster")) in table and source.parent.resolve() != target.parent.resolve():
            table[key] = _relinked(table[key], source, target)
    return without_removed(tomlkit.dumps(document))


def _moved(path: str, source: Path, target: Path) -> str:
    file = source.parent.resolve() / path.strip().replace("\\", "/")
    return link_to(file, target)


def _relinked(typed: str, source: Path, target: Path) -> str:
    """A bundled roster goes by its name, which holds wherever Skirmish is installed."""
    file = roster_path(source.parent, typed)
    if file is None or file not in bundled_rosters().values():
        return _moved(typed, source, target)
    return file.stem if roster_path(target.parent, file.stem) == file else link_to(file, target)


def _with_images_moved(scenario: Scenario, source: Path, target: Path) -> Scenario:
    def moved(thing: Any) -> Any:
        relative = thing.image and not Path(thing.image).is_absolute()
        return attrs.evolve(thing, image=_moved(thing.image, source, target)) if relative else thing

    if source.parent.resolve() == target.parent.resolve():
        return scenario
    forces = tuple(attrs.evolve(force, units=tuple(map(moved, force.units))) for force in scenario.forces)
    return attrs.evolve(scenario, table=moved(scenario.table), forces=forces)


def _without_spare_lines(read: Scenario, wanted: Scenario) -> Scenario:
    """A roster's line cannot be removed, only given a count of 0."""
    forces = tuple(
        attrs.evolve(force, units=tuple(unit for unit in force.units if unit.count or unit in other.units))
        for force, other in zip(read.forces, wanted.forces, strict=True)
    )
    return attrs.evolve(read, forces=forces)


def save(scenario: Scenario, source: Path, target: Path, text: str | None = None) -> None:
    """Write `scenario` to `target` in the layout of `source`, whose `text` may be given."""
    result = rewritten(text_of(source) if text is None else text, source, scenario, target)
    windows = source.is_file() and b"\r" in source.read_bytes()
    with replacing(target) as draft:
        draft.write_text(result, encoding="utf-8", newline="\r\n" if windows else "\n")


def _read(text: str, path: Path) -> tuple[Scenario, Reading]:
    """The scenario as it is written, even if its units stand in the wrong places."""
    reading = Reading(toml_source(text, str(path)), {}, path)
    if reading.scenario is None or len(reading.scenario.forces) != 2:
        raise SkirmishError("this is not a scenario")
    return reading.scenario, reading


def _sync(table: Any, old: Any, new: Any) -> None:
    document = unstructure(new)
    for name, kind in kinds(type(new)).items():
        key, was, now = spelt(table, name), getattr(old, name), getattr(new, name)
        if key not in table and was == default_of(old, name):
            was = default_of(new, name)  # which may have changed with another key
        if was == now:
            continue
        if name == "aura" and name not in document:
            drop(table, name)
        elif key in table and isinstance(kind, v.Section):
            _sync(table[key], was, now)
        elif key in table and isinstance(kind, v.Sections):
            _sync_sections(table[key], was, now)
        elif now is None or now == () or (name in ("thickness", "at") and name not in document):
            drop(table, name)
        else:
            put(table, key if key in table else v.as_written(name), document.get(name, listed(now)))


def _sync_sections(items: Any, old: Sequence[Any], new: Sequence[Any]) -> None:
    for place, was, now in reversed(list(paired(old, new))):
        if was and now:
            _sync(items[place], was, now)
            if getattr(now, "name", None) and new.index(now) != place and get(items[place], "name") is None:
                put(items[place], "name", now.name)  # a default name goes by its place in the list
        elif was:
            remove(items, place)
        else:
            insert(items, place, unstructure(now))


def _sync_with_roster(table: Any, roster: Force, was: Force, now: Force, way: int) -> None:
    old, new = differences(roster.units, was.units), differences(roster.units, now.units)
    if way != _EDIT:
        drop(table, "units")
        old = []
    if way == _UNLINK:
        drop(table, "roster")
        whole = unstructure(now)
        new = whole.get("units", [])
        for lent in ("name", "colour", "specials", "definitions"):
            if get(table, lent) is None and lent in whole:
                put(table, lent, whole[lent])
    _sync_entries(table, "units", old, new)


def _sync_entries(table: Any, key: str, old: list[Entry], new: list[Entry]) -> None:
    """Bring a list of changes to a roster up to date. Each is known by its name."""
    if not get(table, key):
        if new:
            put(table, key, new)
        return
    items = table[spelt(table, key)]
    before, waiting = ({same_name(entry["name"]): entry for entry in each} for each in (old, new))
    gone = []
    for place, item in enumerate(items):
        name = same_name(str(get(item, "name")))
        if name in waiting:
            _sync_entry(item, before.get(name, {}), waiting.pop(name))
        elif name in before:
            gone.append(place)
    for entry in waiting.values():
        insert(items, len(items), entry)
    for place in reversed(gone):
        remove(items, place)
    if not items:
        drop(table, key)


def _sync_entry(table: Any, old: Entry, new: Entry) -> None:
    for key in old | new:
        if old.get(key) == new.get(key):
            continue
        if key == "weapons":
            _sync_entries(table, key, old.get(key, []), new.get(key, []))
        elif key not in new:
            drop(table, key)
        elif key == "aura" and get(table, key) is not None:
            _sync_entry(table[spelt(table, key)], old.get(key, {}), new[key])
        else:
            put(table, key, new[key])
