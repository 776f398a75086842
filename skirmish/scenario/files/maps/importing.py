"""From a map to a scenario's file, and the picture beside it."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.files import creating, write_text
from skirmish.scenario.files.maps.fitting import Fitting, at_a_working_scale, table_for, with_changes
from skirmish.scenario.files.maps.picture import Picture
from skirmish.scenario.files.maps.reading import Map, read_map
from skirmish.scenario.files.starter import starter
from skirmish.scenario.files.writing import rewritten
from skirmish.scenario.model import LONGEST_SIDE, Scenario, Table, Terrain
from skirmish.scenario.values import BadValue, Length, plain_key
from skirmish.words import count, inches

_SIZES = (["table", "width"], ["table", "depth"])
_STRETCHED = 1.03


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
    asked = with_changes(blank, sizes).table
    try:
        drawn = read_map(map_file)
        table = table_for(drawn, square_inches, asked, {plain_key(key.split(".")[1]) for key in sizes})
        first = Fitting(drawn, blank, table, others)
    except SkirmishError as error:
        raise SkirmishError(f"{map_file}: {error}") from None
    fitted, notes = at_a_working_scale(first, is_given=bool(sizes) or square is not None)
    scenario = fitted.set_out()
    picture_file = _home_of(drawn.picture, None if drawn.squares else map_file, path) if drawn.picture else None
    table = scenario.table
    if picture_file:
        scenario = evolve(scenario, table=evolve(table, image=table.image or _relative(picture_file, path)))
    else:
        scenario = evolve(scenario, table=evolve(table, mat=table.mat or "dungeon"))
    with ExitStack() as undo:
        if drawn.picture and picture_file and not picture_file.exists():
            with creating(picture_file) as draft:
                draft.write_bytes(drawn.picture.content)
            undo.callback(picture_file.unlink)
        yield scenario, [*_map_warnings(drawn, scenario, fitted.left_out), *notes]
        undo.pop_all()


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


def _map_warnings(drawn: Map, scenario: Scenario, left_out: list[Terrain]) -> list[str]:
    warnings, table = [], scenario.table
    if drawn.lost_picture:
        warnings.append(f"the map's picture, `{drawn.lost_picture}`, is not beside it, so the table has a plain mat")
    elif drawn.picture is None:
        warnings.append("the map holds no picture, so the table has a plain mat")
    elif not 1 / _STRETCHED < drawn.picture.aspect * table.depth / table.width < _STRETCHED:
        warnings.append(f"the picture is stretched to fit the {inches(table.width)} by {inches(table.depth)} table")
    if drawn.squares and not scenario.terrain:
        warnings.append("the map has no walls, so all of it is open ground")
    if windows := len(drawn.windows):
        warnings.append(
            f"the map has {count(windows, 'window')}; some map makers write an open door alike, so if it should be "
            'walked through, change its `kind` to "door"'
        )
    if doors := sum(piece.kind == "door" for piece in left_out):
        warnings.append(f"a table cannot hold every door, so some are left as open gaps: {count(doors, 'door')}")
    if objects := len(left_out) - doors:
        warnings.append(f"a table cannot hold every object, so the smallest are left out: {count(objects, 'object')}")
    return warnings
