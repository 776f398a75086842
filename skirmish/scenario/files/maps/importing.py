"""From a map to a scenario's file, and the picture beside it."""

import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from attrs import evolve

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files import creating, write_text
from skirmish.scenario.changes import change
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.maps import walls
from skirmish.scenario.files.maps.doors import door_warnings
from skirmish.scenario.files.maps.layout import Layout, layouts
from skirmish.scenario.files.maps.picture import Picture
from skirmish.scenario.files.maps.reading import Map, read_map
from skirmish.scenario.files.starter import starter
from skirmish.scenario.files.writing import rewritten
from skirmish.scenario.model import LONGEST_SIDE, Scenario, Table
from skirmish.scenario.values import BadValue, Length, plain_key
from skirmish.words import count, inches

_SIZES = (["table", "width"], ["table", "depth"])
_STRETCHED = 1.03
_CLOSING = 24.0  # inches a round, when both forces run


def write_from_map(
    path: Path, map_file: Path, square: str | None, rosters: Sequence[Path | None], changes: Mapping[str, object]
) -> list[str]:
    """Write the scenario, and give any warnings. `square` is a length, as it was typed."""
    text, blank = starter(path, rosters, "starter-map.toml")
    with _imported(blank, path, map_file, square, changes) as (scenario, warnings):
        write_text(path, rewritten(text, path, scenario, path))
    return warnings


def on_map(
    scenario: Scenario, path: Path, map_file: Path, square: str | None, changes: Mapping[str, object]
) -> tuple[Scenario, list[str]]:
    """The scenario, whose file is `path`, with the map as its table. Only the picture is written."""
    forces = (evolve(f, zone=None, units=tuple(evolve(u, at=None) for u in f.units)) for f in scenario.forces)
    for force in (force for force in scenario.forces if not any(unit.count for unit in force.units)):
        raise SkirmishError(f"give {force.name} some units first, so that room can be found for them")
    bare = evolve(scenario, forces=tuple(forces), terrain=(), table=Table(), deployment="edges")
    with _imported(bare, path, map_file, square, changes) as imported:
        return imported


@contextmanager
def _imported(
    blank: Scenario, path: Path, map_file: Path, square: str | None, changes: Mapping[str, object]
) -> Iterator[tuple[Scenario, list[str]]]:
    """A picture that it writes is removed again if the block fails."""
    try:
        square_inches = None if square is None else Length(0.01, LONGEST_SIDE).read(square)
    except BadValue as error:
        raise SkirmishError(f"--square {error}") from None
    sizes = {key: value for key, value in changes.items() if list(map(plain_key, key.split("."))) in _SIZES}
    others = {key: value for key, value in changes.items() if key not in sizes}
    asked = _with(blank, sizes).table
    try:
        drawn = read_map(map_file)
        table = _table(drawn, square_inches, asked, {plain_key(key.split(".")[1]) for key in sizes})
        across, down = drawn.squares or (table.width, table.depth)
        scale = table.width / across, table.depth / down
        doors = walls.segments([[door[0], door[-1]] for door in drawn.doors if door], scale, table)
        standing = walls.with_doorways(walls.segments(drawn.walls, scale, table), doors)
        terrain, left_out = walls.pieces(standing, walls.segments(drawn.objects, scale, table))
    except SkirmishError as error:
        raise SkirmishError(f"{map_file}: {error}") from None
    picture_file = _home_of(drawn.picture, None if drawn.squares else map_file, path) if drawn.picture else None
    table = evolve(table, image=_relative(picture_file, path)) if picture_file else evolve(table, mat="dungeon")
    enlarge = "a larger table.width" if sizes else f"a larger --square than {scale[0]:g}"
    scenario, layout = _set_out(evolve(blank, table=table, terrain=terrain), others, doors, drawn.picture, enlarge)
    tight = list(door_warnings(scenario, doors, scale[0]))
    if layout.share < 0.5:
        tight.append(f"the widest tray can get to only {layout.share:.0%} of the map's floor, so both zones are there")
    with ExitStack() as undo:
        if drawn.picture and picture_file and not picture_file.exists():
            with creating(picture_file) as draft:
                draft.write_bytes(drawn.picture.content)
            undo.callback(picture_file.unlink)
        yield scenario, [*_map_warnings(drawn, scenario, left_out), *tight]
        undo.pop_all()


def _with(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    """Whether it all fits is checked later."""
    for key, value in changes.items():
        try:
            scenario = change(scenario, key, value)
        except SkirmishError as error:
            raise SkirmishError(f"cannot set {key}: {error}") from None
    return scenario


def _table(drawn: Map, square: float | None, asked: Table, given: set[str]) -> Table:
    """A side that is not `given` keeps the map's shape."""
    if not drawn.squares and (square is not None or not given):
        raise SkirmishError("a picture has no squares, so say how many inches wide it is, as in --set table.width=36")
    if square is not None and given:
        raise SkirmishError("give either --square or the table's size, not both")
    across, down = drawn.squares or (drawn.picture.aspect if drawn.picture else 1.0, 1.0)
    scale = asked.width / across if "width" in given else asked.depth / down if given else square or 1.0
    width, depth = round(across * scale, 4), asked.depth if "depth" in given else round(down * scale, 4)
    if min(width, depth) < 1 or max(width, depth) > LONGEST_SIDE:
        cure = "a larger" if min(width, depth) < 1 else "a smaller"
        raise SkirmishError(
            f'the table would be {inches(width)} by {inches(depth)}, but each side must be from 1" to {LONGEST_SIDE}"; '
            f"use {cure} {'size' if given else '--square'}"
        )
    return Table(width=width, depth=depth)


def _set_out(
    bare: Scenario, changes: Mapping[str, object], doors: Any, picture: Picture | None, enlarge: str
) -> tuple[Scenario, Layout]:
    """The first layout that has room for the forces. The user's changes have the last word."""
    wanted = _with(bare, changes)
    own_zones = {force.name for force in wanted.forces if force.zone}
    for layout in layouts(wanted, doors, picture):
        scenario = evolve(
            bare,
            rounds=bare.rounds and min(1000, bare.rounds + int(layout.walk / _CLOSING)),
            objectives=tuple(evolve(objective, at=layout.middle) for objective in bare.objectives),
            forces=tuple(evolve(force, zone=zone) for force, zone in zip(bare.forces, layout.zones, strict=True)),
        )
        try:
            return changed(scenario, changes), layout
        except ScenarioError as error:
            crowded = re.match(r"there is no room to deploy (.+?)\.", error.problems[0].message)
            if not crowded or crowded[1] in own_zones:
                raise
    widest = max(wanted.fielded(), key=lambda each: each.unit.radius)
    raise SkirmishError(
        f"at {inches(bare.table.width)} by {inches(bare.table.depth)}, the map has no connected ground with room for "
        f"both forces, whose widest tray is {widest.address} ({inches(2 * widest.unit.radius)}); "
        f"use {enlarge}, or fewer or smaller units"
    )


def _home_of(picture: Picture, original: Path | None, path: Path) -> Path:
    """The user's own picture if it will serve, or else a file beside the scenario that takes nothing's place."""
    if original and not picture.shrunk and _relative(original, path).isprintable():
        return original
    stem = path.stem if path.stem.isprintable() else "map"
    names = (f"{stem}{f'-{number}' * (number > 1)}{picture.suffix}" for number in itertools.count(1))
    return next(file for name in names if (file := path.with_name(name)) != path and _is_free(file, picture))


def _is_free(file: Path, picture: Picture) -> bool:
    same_size = os.path.isfile(file) and file.stat().st_size == len(picture.content)  # noqa: PTH113 - this never raises
    return not os.path.lexists(file) or (same_size and file.read_bytes() == picture.content)


def _relative(file: Path, path: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), path.resolve().parent)).as_posix()
    except ValueError:  # it is on another drive
        return file.resolve().as_posix()


def _map_warnings(drawn: Map, scenario: Scenario, left_out: int) -> list[str]:
    warnings, table = [], scenario.table
    if drawn.picture is None:
        warnings.append("the map holds no picture, so the table has a plain mat")
    elif not 1 / _STRETCHED < drawn.picture.aspect * table.depth / table.width < _STRETCHED:
        warnings.append(f"the picture is stretched to fit the {inches(table.width)} by {inches(table.depth)} table")
    if drawn.squares and not scenario.terrain:
        warnings.append("the map has no walls, so all of it is open ground")
    if left_out:
        warnings.append(f"a table cannot hold every object, so the smallest are left out: {count(left_out, 'object')}")
    return warnings
