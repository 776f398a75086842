"""Reading a map's file."""

import base64
import json
import math
from pathlib import Path
from typing import Any

from attrs import frozen

from skirmish.errors import SkirmishError
from skirmish.files import MEGABYTE
from skirmish.scenario.files.maps.picture import Picture, read_picture
from skirmish.scenario.model import Point

MOST_MEGABYTES = 100
MOST_POINTS = 500_000
_FURTHEST = 1e6  # squares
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
    return Map(picture) if picture else _universal_vtt(raw)


def _universal_vtt(raw: bytes) -> Map:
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

    portals = _listed(document.get("portals"), "portals")
    doors = tuple(line(each.get("bounds") if isinstance(each, dict) else each, "portals") for each in portals)
    walls, objects = lines("line_of_sight"), lines("objects_line_of_sight")
    return Map(_embedded(document.get("image")), (across, down), walls, objects, doors)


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


def _embedded(image: Any) -> Picture | None:
    if not image:
        return None
    try:
        picture = read_picture(base64.b64decode(str(image).rpartition(",")[2]))  # some begin "data:image/png;base64,"
    except ValueError:
        picture = None
    if picture is None:
        raise SkirmishError("its `image` is not a PNG, JPEG or WebP picture; export the map again")
    return picture
