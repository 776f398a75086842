"""Drawing a polygon, a line or a zone, a click for each point."""

import math

import pygame
from attrs import define, field

from skirmish.errors import SkirmishError
from skirmish.limits import MOST_CORNERS
from skirmish.scenario.checks.errors import terrain_faults
from skirmish.scenario.model import Point, Terrain
from skirmish.tabletop.screens.editor.table.handles import snapped
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel

_CLOSING = 8  # pixels

_THICKNESSES = {"wall": 0.5, "hedge": 0.5, "window": 0.5, "door": 1.0}


@define
class Sketch:
    """With a `side`, it is that force's zone."""

    kind: str
    is_line: bool = False
    side: int | None = None
    points: list[Point] = field(factory=list)

    @property
    def hint(self) -> str:
        ending = "the last point again" if self.is_line else "the first corner again"
        return (
            f"Click each point. To finish, click {ending} or press Enter. Backspace takes one back, and Esc gives up."
        )

    def click(self, camera: Camera, pixel: Pixel, grid: float) -> bool:
        """Says whether that finished it."""
        x, y = camera.point(pixel)
        at, ends = (snapped(x, grid), snapped(y, grid)), self.points[-1:] + self.points[: not self.is_line]
        if any(at == end or math.dist(camera.pixel(end), pixel) < _CLOSING for end in ends):
            return len(self.points) > 1
        self.points.append(at)
        return len(self.points) == MOST_CORNERS

    def piece(self) -> Terrain:
        if len(self.points) < 3 - self.is_line:
            raise SkirmishError("a line needs two points" if self.is_line else "a shape needs three corners")
        if self.is_line:
            piece = Terrain(kind=self.kind, line=tuple(self.points), thickness=_THICKNESSES.get(self.kind, 2.0))
        else:
            piece = Terrain(kind=self.kind, polygon=tuple(self.points))
        if any(terrain_faults(piece, ())):
            raise SkirmishError("the outline crosses itself or has no area; Backspace takes a corner back")
        return piece

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        pixels = [camera.pixel(point) for point in self.points]
        if pixels:
            way = [*pixels, canvas.mouse if camera.view.collidepoint(canvas.mouse) else pixels[-1]]
            pygame.draw.lines(canvas.surface, theme.GOLD, not self.is_line, way, canvas.px(2))
        for pixel in pixels:
            pygame.draw.aacircle(canvas.surface, theme.INK, pixel, canvas.px(4))
