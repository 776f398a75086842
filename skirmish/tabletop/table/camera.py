"""Between inches on the table and pixels in the window."""

from functools import cached_property

from attrs import evolve, frozen
from pygame import Rect

from skirmish.scenario.model import Point, Table
from skirmish.tabletop.widgets.canvas import Pixel

ZOOMS = (1.0, 1.4, 2.0)  # those at which the director rests
_CLOSEST = 160  # pixels an inch


@frozen(slots=False)
class Camera:
    """`zoom` is 1 when the whole table fits. `pan` is how far the view's middle is from the table's, in inches."""

    table: Table
    box: tuple[int, int, int, int] = (0, 0, 100, 100)
    border: int = 0  # pixels kept for the rulers
    zoom: float = 1.0
    pan: Point = (0.0, 0.0)

    @property
    def view(self) -> Rect:
        return Rect(self.box)

    @cached_property
    def inch(self) -> float:
        _, _, width, height = self.box
        fit = min((width - 2 * self.border) / self.table.width, (height - 2 * self.border) / self.table.depth)
        return max(0.05, fit) * self.zoom

    def pixel(self, at: Point) -> Pixel:
        (left, top, width, height), inch = self.box, self.inch
        x, y = at[0] - self.table.width / 2 - self.pan[0], at[1] - self.table.depth / 2 - self.pan[1]
        return left + width / 2 + x * inch, top + height / 2 - y * inch

    def point(self, pixel: Pixel) -> Point:
        x, y = self.pixel((0, 0))
        return (pixel[0] - x) / self.inch, (y - pixel[1]) / self.inch

    def mat(self) -> Rect:
        """The whole table, which may run past the view."""
        (left, bottom), (right, top) = self.pixel((0, 0)), self.pixel((self.table.width, self.table.depth))
        return Rect(round(left), round(top), round(right) - round(left), round(bottom) - round(top))

    def at_the_corner(self) -> "Camera":
        """For drawing on a surface of the view's own size."""
        return evolve(self, box=(0, 0, *self.box[2:]))

    def dragged(self, dx: float, dy: float) -> "Camera":
        half_width, half_depth = self.table.width / 2, self.table.depth / 2
        x, y = self.pan[0] - dx / self.inch, self.pan[1] + dy / self.inch
        return evolve(self, pan=(max(-half_width, min(half_width, x)), max(-half_depth, min(half_depth, y))))

    def zoomed(self, factor: float, about: Pixel) -> "Camera":
        """Closer or farther, with the point under `about` staying there."""
        zoom = min(self.zoom * factor, max(1.0, _CLOSEST * self.zoom / self.inch))
        if zoom <= 1.001:
            return evolve(self, zoom=1.0, pan=(0.0, 0.0))
        closer = evolve(self, zoom=zoom)
        x, y = closer.pixel(self.point(about))
        return closer.dragged(about[0] - x, about[1] - y)
