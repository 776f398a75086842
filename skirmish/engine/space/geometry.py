"""Points, legs and shapes. Only + - * / and square roots, so that every machine gets the same answer."""

import math

from skirmish.engine.data.terrain import Shape, Terrain
from skirmish.engine.jit.kernels import kernel, routine


@kernel
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@kernel
def larger(a: float, b: float) -> float:
    """`max`, without its care for NaN, so that it is one instruction."""
    return a if a > b else b


@kernel
def smaller(a: float, b: float) -> float:
    return a if a < b else b


@kernel
def clamp(share: float) -> float:
    return smaller(larger(share, 0.0), 1.0)


@kernel
def hundredths(inches: float) -> int:
    """The nearest whole hundredth. Halves round up, however floating point has shaved them."""
    return math.floor(inches * 100 + 0.5000001)


@kernel
def on_grain(inches: float) -> float:
    """Positions are kept to 0.0001″, so that a replay's numbers are the engine's own."""
    return math.floor(inches * 10000 + 0.5) / 10000


@kernel
def squared_gap_to_leg(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    dx, dy, px, py = bx - ax, by - ay, x - ax, y - ay
    share = clamp((px * dx + py * dy) / (dx * dx + dy * dy + 1e-30))
    return (px - share * dx) * (px - share * dx) + (py - share * dy) * (py - share * dy)


@kernel
def is_far(shape: Shape, ax: float, ay: float, bx: float, by: float, reach: float) -> bool:
    """A quick proof, from the shape's box, that a leg stays more than `reach` away."""
    dx, dy = bx - ax, by - ay
    half_width, half_depth = shape.half_width + reach, shape.half_depth + reach
    x, y = shape.x - (ax + bx) / 2, shape.y - (ay + by) / 2
    return (
        (abs(x) > half_width + abs(dx) / 2)
        | (abs(y) > half_depth + abs(dy) / 2)
        | (abs(x * dy - y * dx) > half_width * abs(dy) + half_depth * abs(dx) + 1e-9)
    )


@routine
def is_near(terrain: Terrain, shape: Shape, x: float, y: float, reach: float) -> bool:
    """Whether a point is in the shape or within `reach` of it."""
    if (abs(x - shape.x) > shape.half_width + reach) | (abs(y - shape.y) > shape.half_depth + reach):
        return False
    if shape.radius > 0:
        return (x - shape.x) * (x - shape.x) + (y - shape.y) * (y - shape.y) < (shape.radius + reach) * (
            shape.radius + reach
        )
    inside = False
    for place in range(shape.first_edge, shape.end_edge):
        edge = terrain.edges[place]
        out = (x - edge.ax) * edge.out_x + (y - edge.ay) * edge.out_y
        if abs(out) < reach and squared_gap_to_leg(x, y, edge.ax, edge.ay, edge.bx, edge.by) < reach * reach:
            return True
        inside ^= ((edge.ay > y) != (edge.by > y)) & ((out < 0) == (edge.by > edge.ay))
    return inside


@kernel
def passes_near(terrain: Terrain, shape: Shape, ax: float, ay: float, bx: float, by: float, reach: float) -> bool:
    """Whether a leg enters the shape or comes within `reach` of it."""
    if shape.radius > 0:
        return squared_gap_to_leg(shape.x, shape.y, ax, ay, bx, by) < (shape.radius + reach) * (shape.radius + reach)
    dx, dy = bx - ax, by - ay
    inside = False
    for place in range(shape.first_edge, shape.end_edge):
        edge = terrain.edges[place]
        from_a = (ax - edge.ax) * edge.out_x + (ay - edge.ay) * edge.out_y
        from_b = (bx - edge.ax) * edge.out_x + (by - edge.ay) * edge.out_y
        inside ^= ((edge.ay > ay) != (edge.by > ay)) & ((from_a < 0) == (edge.by > edge.ay))
        if (smaller(from_a, from_b) >= reach) | (larger(from_a, from_b) <= -reach):
            continue
        first_side = (edge.ax - ax) * dy - (edge.ay - ay) * dx
        second_side = (edge.bx - ax) * dy - (edge.by - ay) * dx
        if (first_side * second_side < 0) & (from_a * from_b < 0):
            return True
        # The edge's far corner is the next edge's first, so it gets its turn.
        gap = squared_gap_to_leg(edge.ax, edge.ay, ax, ay, bx, by)
        if abs(from_a) < reach:
            gap = smaller(gap, squared_gap_to_leg(ax, ay, edge.ax, edge.ay, edge.bx, edge.by))
        if abs(from_b) < reach:
            gap = smaller(gap, squared_gap_to_leg(bx, by, edge.ax, edge.ay, edge.bx, edge.by))
        if gap < reach * reach:
            return True
    return inside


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
    for place in range(shape.first_edge, shape.end_edge):
        edge = terrain.edges[place]
        first_side = (edge.ax - ax) * dy - (edge.ay - ay) * dx
        second_side = (edge.bx - ax) * dy - (edge.by - ay) * dx
        towards = dx * edge.out_x + dy * edge.out_y
        crossing = clamp(((edge.ax - ax) * edge.out_x + (edge.ay - ay) * edge.out_y) / (towards + 1e-200))
        share += crossing * (int(first_side > 0) - int(second_side > 0))
    return larger(0.0, share)
