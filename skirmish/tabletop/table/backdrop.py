"""The scenery as the camera sees it, in a frame with rulers."""

import math

import pygame
from pygame import Rect, Surface

from skirmish.scenario.model import Terrain
from skirmish.tabletop.art.scenery import scenery
from skirmish.tabletop.table.camera import ZOOMS, Camera
from skirmish.tabletop.widgets import fonts, theme
from skirmish.words import CENTIMETRES, METRIC


class Backdrop:
    """Scenery is slow to draw. So for a camera that glides, the whole table is drawn once at each of its zooms."""

    def __init__(self, terrain: tuple[Terrain, ...]) -> None:
        self._terrain = terrain
        self._wholes: dict[float, Surface] = {}
        self._seen: tuple[object, Surface] = None, Surface((0, 0))

    def picture(self, camera: Camera, gliding: bool) -> Surface:
        if self._seen[0] != (key := (camera, METRIC.get())):
            surface, own = self._seen[1], camera.at_the_corner()
            if surface.size != own.view.size:
                surface, self._wholes = Surface(own.view.size), {}
            if gliding or camera.zoom in ZOOMS:
                self._from_the_whole(surface, own)
            else:
                surface = scenery(self._terrain, own)
            _draw_rulers(surface, own)
            self._seen = key, surface
        return self._seen[1]

    def _from_the_whole(self, surface: Surface, camera: Camera) -> None:
        zoom, mat = next((each for each in ZOOMS if each >= camera.zoom), ZOOMS[-1]), camera.mat()
        if zoom not in self._wholes:
            inch = camera.inch * zoom / camera.zoom
            size = max(1, round(camera.table.width * inch)), max(1, round(camera.table.depth * inch))
            self._wholes[zoom] = scenery(self._terrain, Camera(camera.table, (0, 0, *size)))
        whole, seen = self._wholes[zoom], mat.clip(surface.get_rect())
        if seen != surface.get_rect():
            surface.fill(theme.BACKDROP)
        if zoom == camera.zoom:
            surface.blit(whole, mat)
        elif seen:
            scale = zoom / camera.zoom
            part = Rect([each * scale for each in seen.move(-mat.left, -mat.top)]).clip(whole.get_rect())
            pygame.transform.scale(whole.subsurface(part), seen.size, surface.subsurface(seen))


def _draw_rulers(surface: Surface, camera: Camera) -> None:
    """The rulers stay at the edge of the view when the table runs past it."""
    rim, size = camera.border - 2, round(camera.border * 0.46)
    inner = camera.mat().clip(surface.get_rect().inflate(-2 * rim, -2 * rim))
    outer = inner.inflate(2 * rim, 2 * rim)
    for strip in (outer.move_to(height=rim), outer.move_to(width=rim)):
        surface.fill(theme.FRAME, strip)
        surface.fill(theme.FRAME, strip.move_to(bottomright=outer.bottomright))
    # The reader's units in an inch, in a small step, and in a large one
    per_inch, small, large = (CENTIMETRES, 2, 10) if METRIC.get() else (1, 1, 6)
    unit = camera.inch / per_inch
    numbered = large * math.ceil(size * 2.6 / (large * unit))
    for axis, extent in enumerate((camera.table.width, camera.table.depth)):
        low, high = (inner.top, inner.bottom) if axis else (inner.left, inner.right)
        start = camera.pixel((0, 0))[axis]
        for mark in range(0, int(extent * per_inch) + 1, small if unit * small > 4 else large):
            along, length = (
                round(start + (-unit if axis else unit) * mark),
                round(rim * (0.14 if mark % large else 0.24)),
            )
            if not low - 1 <= along <= high + 1:
                continue
            for edge, outward in ((inner.left, -1), (inner.right, 1)) if axis else ((inner.top, -1), (inner.bottom, 1)):
                near = min(edge, edge + outward * length)
                surface.fill((214, 196, 160), (near, along, length, 1) if axis else (along, near, 1, length))
                if mark % numbered == 0:
                    number, middle = fonts.picture(str(mark), size, (232, 218, 188)), edge + outward * rim * 0.62
                    surface.blit(number, number.get_rect(center=(middle, along) if axis else (along, middle)))
