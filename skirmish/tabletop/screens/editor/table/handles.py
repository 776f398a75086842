"""Moving, resizing and turning what is on the table, by its body and its handles."""

import math
from collections.abc import Iterable
from typing import TypeVar

from attrs import evolve

from skirmish.scenario.ground import corners
from skirmish.scenario.model import Objective, Point, Terrain, Unit, corners_of

Piece = TypeVar("Piece", bound=Terrain | Objective | Unit)
Handle = int | str  # a corner's number, "radius" or "turn"

SNAP, FINE, TURN_STEP = 0.5, 0.01, 15
_FARTHEST = 500


def snapped(length: float, grid: float) -> float:
    return round(round(max(-_FARTHEST, min(_FARTHEST, length)) / grid) * grid, 4) + 0.0


def points_of(piece: Terrain) -> list[Point]:
    return list(piece.line or corners(piece))


def _with_points(piece: Terrain, points: Iterable[Point]) -> Terrain:
    return evolve(piece, line=tuple(points)) if piece.line else evolve(piece, polygon=tuple(points))


def lengthened(piece: Terrain) -> Terrain:
    """A line with one more point, carrying straight on."""
    *_, (ax, ay), (bx, by) = points = points_of(piece)
    span = math.dist((ax, ay), (bx, by))
    dx, dy = ((bx - ax) / span, (by - ay) / span) if span else (1, 0)
    return _with_points(piece, [*points, (snapped(bx + 3 * dx, SNAP), snapped(by + 3 * dy, SNAP))])


def shortened(piece: Terrain) -> Terrain:
    points = points_of(piece)
    return _with_points(piece, points[: max(2, len(points) - 1)])


def anchor(piece: Terrain | Objective | Unit) -> Point:
    """The point that snaps to the grid. A unit must have an `at`."""
    if isinstance(piece, Terrain):
        first = piece.rect or piece.circle or (piece.polygon or piece.line or [(0.0, 0.0)])[0]
        return first[0], first[1]
    return piece.at or (0.0, 0.0)


def middle(piece: Terrain) -> Point:
    xs, ys = zip(*points_of(piece) or [anchor(piece)], strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def moved(piece: Piece, dx: float, dy: float, grid: float) -> Piece:
    was = anchor(piece)
    x, y = snapped(was[0] + dx, grid), snapped(was[1] + dy, grid)
    shifted: dict[str, object] = {"at": (x, y)}
    if isinstance(piece, Objective) and piece.zone:
        corners = tuple((round(a + x - was[0], 4), round(b + y - was[1], 4)) for a, b in corners_of(piece.zone))
        shifted = {"zone": corners if isinstance(piece.zone[0], tuple) else (*corners[0], *piece.zone[2:])}
    if isinstance(piece, Terrain):
        shifted = {
            "rect": piece.rect and (x, y, *piece.rect[2:]),
            "circle": piece.circle and (x, y, piece.circle[2]),
        }
        for key, points in (("polygon", piece.polygon), ("line", piece.line)):
            shifted[key] = points and tuple((round(a + x - was[0], 4), round(b + y - was[1], 4)) for a, b in points)
    return evolve(piece, **shifted)  # type: ignore[arg-type]


def _about(point: Point, centre: Point, degrees: float) -> Point:
    cos, sin, dx, dy = (
        math.cos(math.radians(degrees)),
        math.sin(math.radians(degrees)),
        point[0] - centre[0],
        point[1] - centre[1],
    )
    return centre[0] + dx * cos - dy * sin, centre[1] + dx * sin + dy * cos


def turned(piece: Terrain, degrees: float) -> Terrain:
    if piece.rect:
        return evolve(piece, angle=round((piece.angle + degrees) % 360, 2))
    if (piece.polygon or piece.line) and degrees % 360:
        centre = middle(piece)
        points = (_about(point, centre, degrees) for point in points_of(piece))
        return _with_points(piece, ((round(x, 2), round(y, 2)) for x, y in points))
    return piece


def handles(piece: object, stalk: float) -> dict[Handle, Point]:
    """`stalk` is how far the turning handle stands off, in inches."""
    if isinstance(piece, Objective):
        return {"radius": (piece.at[0] + piece.radius, piece.at[1])}
    if isinstance(piece, Unit) and piece.at:
        return {"radius": (piece.at[0] + piece.radius + stalk / 3, piece.at[1])}
    if not isinstance(piece, Terrain):
        return {}
    if piece.circle:
        return {"radius": (piece.circle[0] + piece.circle[2], piece.circle[1])}
    x, y = middle(piece)
    top = piece.rect[3] / 2 if piece.rect else max((point[1] for point in points_of(piece)), default=y) - y
    found: dict[Handle, Point] = {"turn": _about((x, y + top + stalk), (x, y), piece.angle)}
    return found | dict(enumerate(points_of(piece))) if points_of(piece) else {}


def pulled(
    piece: Terrain | Objective | Unit, handle: Handle, to: Point, grid: float, stalk: float
) -> Terrain | Objective | Unit:
    radius = max(grid, snapped(math.dist(anchor(piece), to), grid))
    if isinstance(piece, Objective):
        return evolve(piece, radius=radius)
    if isinstance(piece, Unit):
        base = piece.base * (math.dist(anchor(piece), to) - stalk / 3) / piece.radius
        return evolve(piece, base=max(0.1, min(12.0, snapped(base, grid / 5 if grid == SNAP else grid))))
    if piece.circle:
        return evolve(piece, circle=(*piece.circle[:2], radius))
    x, y = middle(piece)
    if isinstance(handle, str):
        degrees = snapped(math.degrees(math.atan2(to[1] - y, to[0] - x)) - 90, TURN_STEP if grid == SNAP else 1)
        return turned(piece, degrees - piece.angle)
    if piece.polygon or piece.line:
        points = points_of(piece)
        points[handle] = snapped(to[0], grid), snapped(to[1], grid)
        return _with_points(piece, points)
    held = corners(piece)[(handle + 2) % 4]
    square = _about(to, held, -piece.angle)
    dx, dy = (math.copysign(max(grid, snapped(abs(a - b), grid)), a - b) for a, b in zip(square, held, strict=True))
    x, y = _about((held[0] + dx / 2, held[1] + dy / 2), held, piece.angle)
    return evolve(piece, rect=(round(x - abs(dx) / 2, 3), round(y - abs(dy) / 2, 3), abs(dx), abs(dy)))
