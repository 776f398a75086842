"""The terrain as shapes, in layers that each have an index."""

from typing import Annotated

from skirmish.engine.data.codes import Sight
from skirmish.engine.jit.structs import Constant, Single

EDGES_ABREAST, BOXES_ABREAST = 4, 16
FEW_GROUPS = 3  # a bit for each of their shapes fits one number


class Edges(Constant):
    """Some sides of a polygon, with its inside on their left. Spare lanes hold a side of no length."""

    ax: Annotated[list[float], EDGES_ABREAST]
    ay: Annotated[list[float], EDGES_ABREAST]
    bx: Annotated[list[float], EDGES_ABREAST]
    by: Annotated[list[float], EDGES_ABREAST]
    out_x: Annotated[list[float], EDGES_ABREAST]  # the unit normal, pointing out
    out_y: Annotated[list[float], EDGES_ABREAST]


class Vertex(Constant):
    """Where a polygon turns."""

    x: float
    y: float
    in_x: float  # the outward normals of the sides before and after
    in_y: float
    out_x: float
    out_y: float
    on_seam: bool  # where a long wall was cut into parts


class Shape(Constant):
    """A circle if it has a radius, or else a polygon."""

    x: float  # the middle of its box
    y: float
    half_width: float
    half_depth: float
    radius: float
    first_edges: int
    end_edges: int
    first_vertex: int
    end_vertex: int
    piece: int
    cover: int
    sight: Sight
    height: int  # with that of the ground under it
    raised: int  # the shape of its part that stands on higher ground, or NOBODY
    is_part: bool  # of a long wall, whose other parts have the same `piece`
    overhangs: bool  # a tray may: it is deep or difficult, and not impassable


class Boxes(Constant):
    """A node of the index. They are drawn a little large, to allow for their coarse numbers."""

    x: Annotated[list[Single], BOXES_ABREAST]
    y: Annotated[list[Single], BOXES_ABREAST]
    half_width: Annotated[list[Single], BOXES_ABREAST]
    half_depth: Annotated[list[Single], BOXES_ABREAST]
    meets_trays: Annotated[list[Single], BOXES_ABREAST]  # 1, or 0 where only a tray's centre counts


class Layer(Constant):
    """A run of the terrain's shapes, and the tree by which `space/index.py` finds those near a place."""

    first: int
    end: int
    groups: list[Boxes]  # a box for each shape
    regions: list[Boxes]  # a box for each group, unless there are few


class Terrain(Constant):
    shapes: list[Shape]
    edges: list[Edges]
    vertices: list[Vertex]
    screening: Layer  # what affects sight or cover
    barring: Layer  # impassable and deep ground
    slowing: Layer  # difficult ground
    rising: Layer  # hills
