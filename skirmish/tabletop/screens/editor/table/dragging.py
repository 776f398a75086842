"""Picking something up on the editor's table, and where it would land."""

import math

from attrs import evolve, frozen

from skirmish.scenario.files.document import Where
from skirmish.scenario.model import Fielded, Objective, Terrain, Unit
from skirmish.tabletop.screens.editor import parts
from skirmish.tabletop.screens.editor.table import handles
from skirmish.tabletop.screens.editor.table.layout_view import LayoutView
from skirmish.tabletop.widgets.canvas import Pixel

_SLIP = 4  # pixels that the pointer may move in a click


@frozen
class Drag:
    start: Pixel
    handle: handles.Handle | None
    copy: Fielded | None  # one of several, which moves alone
    ghost: Terrain | Objective | Unit | None = None

    def to(self, layout: LayoutView, selected: Where, mouse: Pixel, grid: float) -> "Drag":
        if not self.ghost and math.dist(self.start, mouse) <= _SLIP:
            return self
        piece = evolve(self.copy.unit, at=layout.places[self.copy]) if self.copy else layout.placed(selected)
        (x, y), (from_x, from_y) = map(layout.table.camera.point, (mouse, self.start))
        if self.handle is None:
            return evolve(self, ghost=handles.moved(piece, x - from_x, y - from_y, grid))
        return evolve(self, ghost=handles.pulled(piece, self.handle, (x, y), grid, layout.stalk))


def grab(layout: LayoutView, selected: Where, mouse: Pixel) -> tuple[Where, Drag | None]:
    """What is now selected, and the drag that has begun."""
    if parts.is_piece(selected) and (handle := layout.handle_at(selected, mouse)) is not None:
        return selected, Drag(mouse, handle, None)
    at = layout.table.camera.point(mouse)
    if not (where := layout.piece_at(at, selected)):
        return (), None
    part = parts.part_at(layout.scenario, where)
    return where, Drag(mouse, None, layout.copy_at(at) if isinstance(part, Unit) and part.count > 1 else None)
