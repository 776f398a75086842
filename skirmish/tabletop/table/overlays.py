"""What is laid over the table: tapes, paths, and shaded areas of reach and sight."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from attrs import evolve
from pygame import Surface, Vector2

from skirmish.battle.advice import Grid
from skirmish.battle.position import Position
from skirmish.engine.data import events as e
from skirmish.engine.rules.profiles import range_dice, steps_per_hundredth
from skirmish.scenario.model import Point
from skirmish.tabletop.art.scenery import trace
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.table.effects import draw_effects, is_charging
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import measure


def draw_event(canvas: Canvas, view: TableView, moment: Moment) -> None:
    event = moment.event
    if isinstance(event, e.Move):
        draw_path(canvas, view, event.path, theme.BAD if is_charging(moment) else theme.INK)
    elif isinstance(event, e.Shot):
        ends = moment.position.units[event.unit].at, moment.position.units[event.target].at
        draw_shot(canvas, view, (event.unit, event.target), ends, event.distance, event.cover_from)
    elif isinstance(event, e.Arrival | e.Reveal | e.PickUp | e.Drop):
        at, radius = moment.position.units[event.unit].at, view.fielded[event.unit].unit.radius
        view.ring(canvas, at, radius + 8 / view.camera.inch, theme.GOLD, 70)
    draw_effects(canvas, view, moment)


def draw_path(canvas: Canvas, view: TableView, path: Sequence[Point], colour: theme.Colour) -> None:
    points = [view.camera.pixel(point) for point in path]
    for start, end in zip(points, points[1:], strict=False):  # noqa: RUF007
        pygame.draw.aaline(canvas.surface, colour, start, end, canvas.px(1.5))
    pygame.draw.aacircle(canvas.surface, colour, points[-1], canvas.px(3))


def draw_shot(
    canvas: Canvas,
    view: TableView,
    units: tuple[str, str],
    ends: tuple[Point, Point],
    distance: float,
    cover: Sequence[int],
) -> None:
    """The tape from tray to tray, over the cover that counts."""
    for place in cover:
        trace(canvas.surface, view.scenario.terrain[place], view.camera, (120, 235, 255), canvas.px(3))
    start, end = map(Vector2, ends)
    if start != end:
        along = (end - start).normalize()
        start, end = (
            start + along * view.fielded[units[0]].unit.radius,
            end - along * view.fielded[units[1]].unit.radius,
        )
    view.ring(canvas, ends[1], view.fielded[units[1]].unit.radius + 3 / view.camera.inch, theme.BAD)
    draw_tape(canvas, view, (start.x, start.y), (end.x, end.y), distance)


def draw_tape(canvas: Canvas, view: TableView, start: Point, end: Point, distance: float) -> None:
    """A tape measure, with a mark at each complete range step."""
    near, far = Vector2(view.camera.pixel(start)), Vector2(view.camera.pixel(end))
    if near.distance_to(far) < 1:
        return
    along = (far - near).normalize()
    view.lettering.tapes.append(((near.x, near.y), (far.x, far.y)))
    aside, step = along.rotate(90 if along.x < 0 else -90), view.scenario.rules.range_step
    pygame.draw.aaline(canvas.surface, theme.DARK, near, far, canvas.px(4))
    pygame.draw.aaline(canvas.surface, theme.INK, near, far, canvas.px(2))
    spacing = step * view.camera.inch
    for mark in range(1, range_dice(round(distance * 100), steps_per_hundredth(step)) + 1) if spacing > 3 else ():
        at = near + along * spacing * mark
        for colour, thick in ((theme.DARK, 5), (theme.INK, 2)):
            pygame.draw.aaline(
                canvas.surface, colour, at - aside * canvas.px(7), at + aside * canvas.px(7), canvas.px(thick)
            )
        if spacing > canvas.px(30):
            beside = at + aside * canvas.px(19)
            view.tag(canvas, f"+{mark}", (beside.x, beside.y), theme.INK, 11)
    middle = near.lerp(far, 0.5) - aside * canvas.px(14 + 16 * abs(aside.x))
    view.tag(canvas, measure(distance), (middle.x, middle.y), theme.GOLD, 13)


def draw_ruler(canvas: Canvas, view: TableView, start: Point, end: Point) -> None:
    draw_tape(canvas, view, start, end, round(math.dist(start, end), 2))


def draw_selection(canvas: Canvas, view: TableView, position: Position, unit: str) -> None:
    view.ring(canvas, position.units[unit].at, view.fielded[unit].unit.radius + 4 / view.camera.inch, theme.GOLD)


def draw_threat(
    canvas: Canvas, view: TableView, at: Point, radius: float, reaches: tuple[float, float], named: bool
) -> None:
    """A tray that touches a ring is within that reach: red for a charge, and amber for a move and a shot."""
    clip = canvas.surface.get_clip()
    canvas.surface.set_clip(view.mat())
    middle = view.camera.point(view.mat().center)
    way = Vector2(middle) - at or Vector2(0, 1)
    for reach, colour, word, turn in zip(
        reaches, (theme.BAD, (255, 190, 90)), ("charge", "shot"), (-8, 8), strict=True
    ):
        if 0 < reach < math.inf:
            view.ring(canvas, at, radius + reach, colour, 0, dashed=word == "shot")
            x, y = at + way.normalize().rotate(turn) * (radius + reach)
            if named and view.mat().collidepoint(pixel := view.camera.pixel((x, y))):
                view.tag(canvas, f"{word} {measure(reach)}", pixel, colour, 11)
    canvas.surface.set_clip(clip)


class Shading:
    """A grid of colours, stretched over the table."""

    def __init__(self, grid: Grid, colours: "np.ndarray[tuple[int, ...], np.dtype[np.uint8]]") -> None:
        self._grid = grid
        self._cells = pygame.image.frombytes(colours[::-1].tobytes(), grid.values.shape[::-1], "RGBA")
        self._stretched: tuple[Camera, Surface, tuple[float, float]] | None = None

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        if self._stretched is None or self._stretched[0] != camera:
            (west, south), cell = self._grid.corner, self._grid.pitch * camera.inch
            left, top = camera.pixel((west, south + self._cells.height * self._grid.pitch))
            view = camera.view.move(-left, -top)
            seen = pygame.Rect(view.left / cell, view.top / cell, view.width / cell + 2, view.height / cell + 2)
            seen = seen.clip(self._cells.get_rect())
            picture = pygame.transform.scale(self._cells.subsurface(seen), (seen.width * cell, seen.height * cell))
            self._stretched = camera, picture, (left + seen.left * cell, top + seen.top * cell)
        canvas.surface.blit(*self._stretched[1:])


def reach_shading(costs: Grid, walk: float, run: float) -> Shading:
    """White where the unit can advance, and amber where it must run."""
    colours = np.zeros((*costs.values.shape, 4), np.uint8)
    colours[(costs.values >= 0) & (costs.values <= run)] = (255, 190, 60, 70)
    colours[(costs.values >= 0) & (costs.values <= walk)] = (235, 255, 240, 95)
    return Shading(costs, colours)


def sight_shading(by_weapon: Sequence[Grid]) -> Shading:
    """Dark where no weapon can shoot; elsewhere, brighter for fewer range and cover dice."""
    fewest = np.min([np.where(grid.values < 0, np.inf, grid.values) for grid in by_weapon], axis=0)
    extra_dice = evolve(by_weapon[0], values=np.where(np.isinf(fewest), -1, fewest))
    colours = np.zeros((*extra_dice.values.shape, 4), np.uint8)
    colours[..., :3] = (255, 240, 150)
    colours[..., 3] = np.clip(105 - 21 * extra_dice.values, 0, 105)
    colours[extra_dice.values < 0] = (8, 10, 24, 150)
    return Shading(extra_dice, colours)
