"""A player's deployment. The commander's choice is the suggestion, and any of its units may be moved."""

import pygame

from skirmish.scenario.zones import zone_of
from skirmish.tabletop.art.scenery import outlines
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.editor.table.zones import as_piece
from skirmish.tabletop.table import overlays
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

ADVICE = "Drag your ringed units within the shaded ground, or begin with them as they stand."


def draw_ground(canvas: Canvas, view: TableView, game: Game) -> None:
    camera = view.camera
    for side in {view.fielded[unit].side for unit in game.to_place}:
        colour, points = (
            view.colours[side],
            [camera.pixel(at) for at in outlines(as_piece(zone_of(game.scenario, side)))[0]],
        )
        tint = pygame.Surface(camera.view.size, pygame.SRCALPHA)
        pygame.draw.polygon(tint, (*colour, 60), [(x - camera.view.left, y - camera.view.top) for x, y in points])
        canvas.surface.blit(tint, camera.view)
        pygame.draw.polygon(canvas.surface, theme.legible(colour), points, canvas.px(2))


def draw_hand(canvas: Canvas, view: TableView, game: Game, held: str | None) -> None:
    """A ring on each unit that may be moved, and the tray of the one in hand under the pointer."""
    for unit in [held] if held in game.to_place else game.to_place:
        overlays.draw_selection(canvas, view, game.position, str(unit))
    if held in game.to_place and view.mat().collidepoint(canvas.mouse):
        (x, y), radius = view.camera.point(canvas.mouse), view.fielded[str(held)].unit.radius
        rim = view.camera.pixel((x + radius, y))[0] - canvas.mouse[0]
        pygame.draw.circle(canvas.surface, theme.GOLD, canvas.mouse, rim, canvas.px(2))
