"""The terrain as shapes, in layers that each have an index."""

from skirmish.engine.data.codes import Sight
from skirmish.engine.jit.structs import Constant


class Edge(Constant):
    """One side of a polygon, with its inside on the left."""

    ax: float
    ay: float
    bx: float
    by: float
    out_x: float  # the unit normal, pointing out
    out_y: float
    before: int  # the edge that ends where this one starts


class Shape(Constant):
    """A circle if it has a radius, or else a run of edges."""

    x: float  # the middle of its box
    y: float
    half_width: float
    half_depth: float
    radius: float
    first_edge: int
    end_edge: int
    piece: int
    cover: int
    sight: Sight
    overhangs: bool  # a tray may: it is deep or difficult, and not impassable


class Layer(Constant):
    """A run of the terrain's shapes, and the sets by which `space/index.py` finds those near a place."""

    first: int
    end: int
    words: int  # in a set of its shapes
    strips_per_inch: float
    middle_x: float
    middle_y: float
    begun: list[int]
    unfinished: list[int]


class Terrain(Constant):
    shapes: list[Shape]
    edges: list[Edge]
    screening: Layer  # what affects sight or cover
    barring: Layer  # impassable ground, then deep
    slowing: Layer  # difficult ground
