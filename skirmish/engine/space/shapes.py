"""Points and legs against one shape of the terrain."""

import math

from skirmish.engine.data.terrain import Edges, Shape, Terrain
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import Lanes, bits_of, clamp, lanes
from skirmish.engine.space.geometry import larger, squared_gap_to_leg

_ODD = 0x6996  # a bit for each number under 16 that has an odd count of bits


@kernel
def _height(edges: Edges, x: float, y: float) -> Lanes:
    """How far a point is outside each edge's line."""
    return (x - lanes(edges.ax)) * lanes(edges.out_x) + (y - lanes(edges.ay)) * lanes(edges.out_y)


@kernel
def _sides(edges: Edges, x: float, y: float, dx: float, dy: float) -> tuple[Lanes, Lanes]:
    """How far each edge's two ends are to the right of a line, times the line's length."""
    first = (lanes(edges.ax) - x) * dy - (lanes(edges.ay) - y) * dx
    return first, (lanes(edges.bx) - x) * dy - (lanes(edges.by) - y) * dx


@kernel
def _passed_going_east(edges: Edges, y: float, height: Lanes) -> int:
    """From inside a polygon, a ray passes an odd number of edges."""
    ay, by = lanes(edges.ay), lanes(edges.by)
    return bits_of(((ay > y) ^ (by > y)) & ((height >= 0) ^ (by > ay)))


@kernel
def _reached(edges: Edges, x: float, y: float, height: Lanes, reach: float) -> Lanes:
    gap = squared_gap_to_leg(x, y, lanes(edges.ax), lanes(edges.ay), lanes(edges.bx), lanes(edges.by))
    return (abs(height) < reach) & (gap < reach * reach)


@kernel
def is_near(terrain: Terrain, shape: Shape, x: float, y: float, reach: float) -> bool:
    """Whether a point is in the shape or within `reach` of it. If `reach` is negative, it must be that far inside."""
    in_box = (abs(x - shape.x) <= shape.half_width + reach) & (abs(y - shape.y) <= shape.half_depth + reach)
    return in_box and _is_near(terrain, shape, x, y, reach)


@routine
def _is_near(terrain: Terrain, shape: Shape, x: float, y: float, reach: float) -> bool:
    if shape.radius > 0:
        dx, dy, grown = x - shape.x, y - shape.y, shape.radius + reach
        return dx * dx + dy * dy < grown * grown
    passed = reached = 0
    for place in range(shape.first_edges, shape.end_edges):
        edges = terrain.edges[place]
        height = _height(edges, x, y)
        reached |= bits_of(_reached(edges, x, y, height, abs(reach)))
        passed ^= _passed_going_east(edges, y, height)
    return reach > 0 if reached else _ODD >> passed & 1 != 0


@kernel
def passes_near(terrain: Terrain, shape: Shape, ax: float, ay: float, bx: float, by: float, reach: float) -> bool:
    """Whether a leg enters the shape or comes within `reach` of it."""
    if shape.radius > 0:
        return squared_gap_to_leg(shape.x, shape.y, ax, ay, bx, by) < (shape.radius + reach) * (shape.radius + reach)
    dx, dy, passed = bx - ax, by - ay, 0
    aside = reach * (abs(dx) + abs(dy)) + 1e-9
    for place in range(shape.first_edges, shape.end_edges):
        edges = terrain.edges[place]
        from_a, from_b = _height(edges, ax, ay), _height(edges, bx, by)
        first, second = _sides(edges, ax, ay, dx, dy)
        if bits_of((first * second < 0) & (from_a * from_b < 0)):
            return True
        passed ^= _passed_going_east(edges, ay, from_a)
        # An edge's far corner is the next edge's first, so it gets its turn.
        if bits_of((abs(first) < aside) | (abs(from_a) < reach) | (abs(from_b) < reach)):
            cornered = squared_gap_to_leg(lanes(edges.ax), lanes(edges.ay), ax, ay, bx, by) < reach * reach
            if bits_of(cornered | _reached(edges, ax, ay, from_a, reach) | _reached(edges, bx, by, from_b, reach)):
                return True
    return _ODD >> passed & 1 != 0


@kernel
def share_inside(terrain: Terrain, shape: Shape, ax: float, ay: float, bx: float, by: float) -> float:
    """How much of a leg, from 0 to 1, lies in the shape."""
    dx, dy = bx - ax, by - ay
    span = dx * dx + dy * dy
    if span == 0:
        return 0.0
    if shape.radius > 0:
        middle = ((shape.x - ax) * dx + (shape.y - ay) * dy) / span
        across = (shape.x - ax) * dy - (shape.y - ay) * dx
        half = math.sqrt(larger(0.0, shape.radius * shape.radius - across * across / span) / span)
        return clamp(middle + half) - clamp(middle - half)
    share = 0.0  # each crossing of the whole line adds where it leaves and takes away where it enters
    for place in range(shape.first_edges, shape.end_edges):
        edges = terrain.edges[place]
        first, second = _sides(edges, ax, ay, dx, dy)
        away = dx * lanes(edges.out_x) + dy * lanes(edges.out_y)
        crossing = clamp(_height(edges, ax, ay) / (-1e-200 - away))
        parts = crossing * (first > 0) - crossing * (second > 0)
        share = share + parts[0] + parts[1] + parts[2] + parts[3]
    return larger(0.0, share)
