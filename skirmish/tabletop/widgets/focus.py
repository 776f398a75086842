"""Getting about with the keyboard: Tab and the arrows move among the buttons, and Enter presses one."""

import pygame
from pygame import Rect, Vector2

from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Hotspot

_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


class Focus:
    """Buttons are drawn anew for each frame, so the one in focus is known by its place."""

    def __init__(self) -> None:
        self._at: tuple[int, Rect] | None = None

    def clear(self) -> None:
        self._at = None

    def spot(self, canvas: Canvas) -> Hotspot | None:
        return next((spot for spot in _stops(canvas) if (bool(canvas.first_live), spot.area) == self._at), None)

    def take(self, key: int, backwards: bool, canvas: Canvas) -> bool:
        """Says whether the key was used."""
        stops, spot = _stops(canvas), self.spot(canvas)
        if key == pygame.K_RETURN or (key == pygame.K_SPACE and spot):
            press = spot.press if spot else canvas.main
        elif key == pygame.K_ESCAPE:
            press = canvas.way_out
        elif stops and (key == pygame.K_TAB or key in _ARROWS):
            start = spot or next((each for each in stops if each.press is canvas.main), None)
            if start is None:
                spot = stops[-1 if backwards else 0]
            elif key == pygame.K_TAB:
                spot = stops[(stops.index(start) + (-1 if backwards else 1)) % len(stops)]
            else:
                spot = _beside(start, Vector2(_ARROWS[key]), stops)
            self._at = bool(canvas.first_live), spot.area
            return True
        else:
            return False
        if press:
            press()
        return press is not None

    def draw(self, canvas: Canvas) -> None:
        if spot := self.spot(canvas):
            ring = spot.area.inflate(canvas.px(6), canvas.px(6))
            pygame.draw.rect(canvas.surface, theme.INK, ring, canvas.px(2), canvas.px(7))


def _stops(canvas: Canvas) -> list[Hotspot]:
    return [spot for spot in canvas.hotspots[canvas.first_live :] if spot.stops_focus]


def _beside(start: Hotspot, way: Vector2, stops: list[Hotspot]) -> Hotspot:
    """The nearest in that direction, with a strong liking for one that is in line."""
    steps = ((Vector2(each.area.center) - start.area.center, each) for each in stops)
    ahead = [(step.dot(way) + 3 * abs(step.cross(way)), each) for step, each in steps if step.dot(way) > 2]
    return min(ahead, key=lambda pair: pair[0], default=(0, start))[1]
