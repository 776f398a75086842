"""Reading a map's file."""

import base64
import json
import math
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

from attrs import frozen

from skirmish.errors import SkirmishError
from skirmish.files import MEGABYTE
from skirmish.scenario.files.maps.picture import Picture, read_picture
from skirmish.scenario.model import Point

MOST_MEGABYTES = 100
MOST_POINTS = 500_000
_FURTHEST = 1e6  # squares
_PICTURES = (".png", ".jpg", ".jpeg", ".webp")
_EXPORT = "export it as Universal VTT (.dd2vtt, .df2vtt or .uvtt), or as a PNG or JPEG picture"

Line = list[Point]


@frozen
class Map:
    """Places are in squares from the south-west corner, and may be off the map. A plain picture has no `squares`."""

    picture: Picture | None
    squares: Point | None = None
    walls: tuple[Line, ...] = ()
    objects: tuple[Line, ...] = ()
    doors: tuple[Line, ...] = ()
    windows: tuple[Line, ...] = ()
    lost_picture: str | None = None  # the name of one that should be beside the map


def read_map(path: Path) -> Map:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_MEGABYTES * MEGABYTE + 1)
    except OSError as error:
        reason = "this is a folder" if path.is_dir() else str(error.strerror).lower()
        raise SkirmishError(f"cannot be read: {reason}") from None
    if len(raw) > MOST_MEGABYTES * MEGABYTE:
        raise SkirmishError(f"the map is over the limit of {MOST_MEGABYTES} MB; export it with fewer pixels a square")
    picture = read_picture(raw)
    return Map(picture) if picture else _universal_vtt(raw, path.parent)


def _universal_vtt(raw: bytes, folder: Path) -> Map:
    if raw.count(b"{") > MOST_POINTS:  # each point is an object, and parsing millions takes long
        raise SkirmishError(f"the map is over the limit of {MOST_POINTS:,} points; export a smaller part of it")
    try:
        document = json.loads(raw)
    except (ValueError, RecursionError):
        raise SkirmishError(f"this is damaged, or it is not a map; {_EXPORT}") from None
    resolution = document.get("resolution") if isinstance(document, dict) else None
    if not isinstance(resolution, dict):
        raise SkirmishError(f"this is not a Universal VTT file, as it has no `resolution`; {_EXPORT}")
    across, down = _point(resolution.get("map_size"), "map_size")
    if min(across, down) <= 0:
        raise SkirmishError(f"its `map_size` is {across:g} by {down:g} squares, which has no area")
    west, north = _point(resolution.get("map_origin") or {"x": 0, "y": 0}, "map_origin")

    def line(points: Any, key: str) -> Line:
        """The file's y runs down the picture."""
        return [(x - west, down - (y - north)) for x, y in (_point(each, key) for each in _listed(points, key))]

    def lines(key: str) -> tuple[Line, ...]:
        return tuple(line(points, key) for points in _listed(document.get(key), key))

    doors, windows = list[Line](), list[Line]()
    for portal in _listed(document.get("portals"), "portals"):
        portal = portal if isinstance(portal, dict) else {"bounds": portal}
        if ends := line(portal.get("bounds"), "portals"):  # Dungeondraft writes a window as a door that is not closed
            (windows if portal.get("closed") is False else doors).append([ends[0], ends[-1]])
    walls, objects = lines("line_of_sight"), lines("objects_line_of_sight")
    image = str(document.get("image") or "")
    named = image if len(image) < 1000 and image.lower().endswith(_PICTURES) else None
    picture = _beside(folder, named) if named else _embedded(image)
    return Map(picture, (across, down), walls, objects, tuple(doors), tuple(windows), None if picture else named)


def _listed(value: Any, key: str) -> list[Any]:
    if not isinstance(value, list | None):
        raise SkirmishError(f"its `{key}` is damaged, as a list is expected; export the map again")
    return value or []


def _point(value: Any, key: str) -> Point:
    try:
        x, y = float(value["x"]), float(value["y"])
    except (TypeError, KeyError, ValueError, OverflowError):
        x = y = math.nan
    if not abs(x) + abs(y) < _FURTHEST:
        raise SkirmishError(f"its `{key}` needs a sound number for each x and y; export the map again")
    return x, y


def _beside(folder: Path, name: str) -> Picture | None:
    """Nothing outside the map's own folder is looked at, as the picture is copied to where the scenario goes."""
    parts = PureWindowsPath(unquote(name)).parts
    for file in (folder.joinpath(*parts), folder / parts[-1]):
        with suppress(OSError, ValueError):
            if file.resolve().is_relative_to(folder.resolve()) and file.is_file():
                if file.stat().st_size > MOST_MEGABYTES * MEGABYTE:
                    raise SkirmishError(f"its picture is over the limit of {MOST_MEGABYTES} MB; export it smaller")
                return read_picture(file.read_bytes())
    return None


def _embedded(image: str) -> Picture | None:
    if not image:
        return None
    try:
        picture = read_picture(base64.b64decode(image.rpartition(",")[2]))  # some begin "data:image/png;base64,"
    except ValueError:
        picture = None
    if picture is None:
        raise SkirmishError("its `image` is not a PNG, JPEG or WebP picture; export the map again")
    return picture
