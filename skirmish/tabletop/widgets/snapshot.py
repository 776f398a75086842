"""Drawing a part of the window only when it has changed."""

from collections.abc import Callable

from pygame import Rect, Surface

from skirmish.tabletop.widgets.canvas import Canvas, Hotspot


class Snapshot:
    """It is taken only once the part has stayed the same for two frames, so that what moves is not slowed."""

    def __init__(self) -> None:
        self._key: object = None
        self._taken: tuple[Surface, list[Hotspot]] | None = None

    def draw(self, canvas: Canvas, area: Rect, key: object, draw: Callable[[], object]) -> None:
        """`key` is all that the part depends on."""
        key, area = (area, canvas.text_size, key), area.clip(canvas.surface.get_rect())
        is_same = canvas.may_reuse and key == self._key
        if is_same and self._taken:
            canvas.surface.blit(self._taken[0], area)
            canvas.hotspots += self._taken[1]
            return
        known = len(canvas.hotspots)
        draw()
        self._key, self._taken = (
            key,
            (canvas.surface.subsurface(area).copy(), canvas.hotspots[known:]) if is_same else None,
        )
