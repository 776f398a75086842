"""The camera's own mind: it eases in to the action, and back out. It gives way to the user's hand."""

from attrs import evolve

from skirmish.scenario.model import Point
from skirmish.tabletop.table.camera import ZOOMS, Camera
from skirmish.tabletop.table.moment import Scene
from skirmish.tabletop.table.view import TableView

Framing = tuple[float, Point]  # a camera's zoom and pan
WIDE: Framing = 1.0, (0.0, 0.0)
_SECONDS = 0.55
_MARGIN = 2.0  # inches round the action
_FEWEST_INCHES = 13  # in view, from top to bottom


class Director:
    def __init__(self, view: TableView) -> None:
        self._view, self._from, self._to, self._share = view, WIDE, WIDE, 1.0
        self.yielded = False

    def give_way(self) -> None:
        self.yielded, self._share, self._view.gliding = True, 1.0, False

    def take_back(self) -> None:
        camera = self._view.camera
        self.yielded, self._from, self._to, self._share = False, (camera.zoom, camera.pan), WIDE, 0.0

    def follow(self, scene: Scene | None, seconds: float) -> None:
        """With no scene, it shows the whole table."""
        camera = self._view.camera
        if self.yielded:
            return
        if (wanted := _framing(camera, self._to, scene) if scene else WIDE) != self._to:
            self._from, self._to, self._share = (camera.zoom, camera.pan), wanted, 0.0
        if self._share < 1:
            self._share = min(1.0, self._share + seconds / _SECONDS)
            zoom, pan = self._to if self._share == 1 else _between(self._from, self._to, self._share)
            self._view.camera = evolve(camera, zoom=zoom, pan=pan)
        self._view.gliding = self._share < 1


def _between(start: Framing, end: Framing, share: float) -> Framing:
    """The view's edges move evenly, so that it never slides off the table on the way."""
    eased = share * share * (3 - 2 * share)
    x, y = (old + (new - old) * eased for old, new in zip(start[1], end[1], strict=True))
    return 1 / ((1 - eased) / start[0] + eased / end[0]), (x, y)


def _half_view(camera: Camera, zoom: float) -> Point:
    inch = camera.inch / camera.zoom * zoom
    return (camera.box[2] / 2 - camera.border) / inch, (camera.box[3] / 2 - camera.border) / inch


def _shows(camera: Camera, framing: Framing, scene: Scene) -> bool:
    extents = camera.table.width, camera.table.depth
    axes = zip(extents, _half_view(camera, framing[0]), framing[1], scene.south_west, scene.north_east, strict=True)
    return all(
        extent / 2 + pan - half <= max(0, low - _MARGIN) + 0.01
        and min(extent, high + _MARGIN) - 0.01 <= extent / 2 + pan + half
        for extent, half, pan, low, high in axes
    )


def _centred(camera: Camera, zoom: float, scene: Scene) -> Framing:
    extents = camera.table.width, camera.table.depth
    x, y = (
        max(-slack, min(slack, (low + high - extent) / 2))
        for extent, half, low, high in zip(
            extents, _half_view(camera, zoom), scene.south_west, scene.north_east, strict=True
        )
        for slack in [max(0.0, extent / 2 - half)]
    )
    return zoom, (x, y)


def _framing(camera: Camera, now: Framing, scene: Scene) -> Framing:
    """It stays where it is if that will do, as a restless camera tires the eye."""
    zooms = [zoom for zoom in ZOOMS[:0:-1] if scene.dramatic and 2 * _half_view(camera, zoom)[1] >= _FEWEST_INCHES]
    best = next((each for zoom in zooms if _shows(camera, each := _centred(camera, zoom, scene), scene)), WIDE)
    return now if now[0] >= best[0] and _shows(camera, now, scene) else best
