"""The corners that a route can turn on: those of an obstacle's outline, grown by the tray's radius."""

import math
from typing import NamedTuple

from skirmish.engine.data.terrain import Shape, Terrain
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import pick
from skirmish.engine.space.geometry import larger, on_grain, smaller
from skirmish.engine.space.trays import OUT_OF_CONTACT

MARGIN = 0.002  # keeps a route legal after its points are rounded


class Corner(NamedTuple):
    x: float
    y: float
    in_x: float  # normals of the outline on either side; zero where a route may come from anywhere
    in_y: float
    out_x: float
    out_y: float
    proud: float  # how far the outline may stand off the obstacle here


class Arc(NamedTuple):
    """The outline's turn about x, y: from the normal `in`, anticlockwise by the angle with this cosine."""

    x: float
    y: float
    radius: float
    in_x: float
    in_y: float
    cos: float


@kernel
def open_place(x: float, y: float) -> Corner:
    return Corner(x, y, 0.0, 0.0, 0.0, 0.0, 0.0)


@kernel
def quarter_arc(x: float, y: float, radius: float, quarter: int) -> Arc:
    """A circle is four quarter turns about one point."""
    sign = 1 - (quarter & 2)
    return Arc(x, y, radius + MARGIN, float(sign * (1 - (quarter & 1))), float(sign * (quarter & 1)), 0.0)


@kernel
def arcs_in(shape: Shape) -> int:
    return 4 if shape.radius > 0 else shape.end_vertex - shape.first_vertex


@kernel
def arc_of(terrain: Terrain, shape: Shape, number: int, clearance: float) -> tuple[bool, Arc]:
    """Whether the shape sticks out at this corner, and the outline round it."""
    if shape.radius > 0:
        return True, quarter_arc(shape.x, shape.y, shape.radius + clearance, number)
    at = terrain.vertices[shape.first_vertex + number]
    arc = Arc(at.x, at.y, clearance + MARGIN, at.in_x, at.in_y, at.in_x * at.out_x + at.in_y * at.out_y)
    return at.in_x * at.out_y - at.in_y * at.out_x > 1e-9, arc


@kernel
def is_seam(terrain: Terrain, shape: Shape, number: int) -> bool:
    """Whether the corner is only where a long wall was cut into parts."""
    return shape.radius == 0 and terrain.vertices[shape.first_vertex + number].on_seam


@kernel
def first_step(arc: Arc, fine: bool) -> tuple[int, Arc]:
    """How many equal steps the arc is rounded in, and the first of them."""
    widest = max(-0.1, 1 - 0.016 / arc.radius)  # the cosine of a step that stands 0.004″ proud
    steps, cos = 1, arc.cos
    while cos < (widest if fine else min(widest, 0.69)):
        cos, steps = math.sqrt((1 + cos) / 2), steps * 2
    return steps, Arc(arc.x, arc.y, arc.radius, arc.in_x, arc.in_y, cos)


@kernel
def take_step(step: Arc) -> tuple[Corner, Arc]:
    """The corner whose legs on either side just clear the step, and the next step."""
    x, y, radius, in_x, in_y, cos = step
    sin, reach = math.sqrt(larger(0.0, 1 - cos * cos)), radius / (1 + cos)
    out_x, out_y = in_x * cos - in_y * sin, in_x * sin + in_y * cos
    at_x, at_y = on_grain(x + reach * (in_x + out_x)), on_grain(y + reach * (in_y + out_y))
    corner = Corner(at_x, at_y, in_x, in_y, out_x, out_y, OUT_OF_CONTACT + 0.02 + radius * (1 - cos))
    return corner, Arc(x, y, radius, out_x, out_y, cos)


@kernel
def grazes(corner: Corner, dx: float, dy: float, to_an_end: bool) -> bool:
    """A shortest route only ever grazes a corner. Its ends get some slack, as they may lie inside the outline."""
    return grazes_within(corner, dx, dy, pick(to_an_end, corner.proud, MARGIN))


@kernel
def grazes_within(corner: Corner, dx: float, dy: float, slack: float) -> bool:
    before, after = dx * corner.in_x + dy * corner.in_y, dx * corner.out_x + dy * corner.out_y
    return (smaller(before, after) <= slack) & (larger(before, after) >= -slack)
