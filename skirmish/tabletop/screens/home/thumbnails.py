"""Small pictures of a scenario's table, and of a force."""

from functools import lru_cache

import pygame
from pygame import Surface

from skirmish.scenario.deployment import starting_places
from skirmish.scenario.looks import figure_of
from skirmish.scenario.model import Force, Scenario, corners_of
from skirmish.tabletop.art import figures, pictures, sprites
from skirmish.tabletop.art.mats import asset, table_colours
from skirmish.tabletop.art.scenery import scenery
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.widgets import theme


@lru_cache(maxsize=32)
def thumbnail(scenario: Scenario, size: tuple[int, int]) -> Surface:
    camera = Camera(scenario.table, (0, 0, *size))
    picture, colours = scenery(scenario.terrain, camera, grid=False), table_colours(scenario)
    for objective in scenario.objectives:
        if objective.zone:
            pygame.draw.aalines(picture, theme.GOLD, True, [camera.pixel(at) for at in corners_of(objective.zone)])
        else:
            pygame.draw.aacircle(picture, theme.GOLD, camera.pixel(objective.at), objective.radius * camera.inch, 1)
    for each, at in sorted(
        (pair for pair in zip(scenario.fielded(), starting_places(scenario), strict=True) if not pair[0].summoned),
        key=lambda pair: -pair[1][1],
    ):
        height = max(
            round(size[1] / 6), round(2 * each.unit.radius * camera.inch)
        )  # one large figure stands for the unit
        figure = figures.figure(figure_of(each.unit), colours[each.side], height, at[0] > scenario.table.width / 2)
        picture.blit(figure, figure.get_rect(center=camera.pixel(at)).clamp(picture.get_rect()))
    return picture


@lru_cache(maxsize=128)
def portrait(force: Force, mat: str, colour: theme.Colour, size: tuple[int, int]) -> Surface:
    """Up to three of its figures on its own ground, with the most numerous in front."""
    picture, (width, height) = pictures.filling(asset(mat), size), size
    units = sorted((unit for unit in force.lines if unit.count), key=lambda unit: -unit.count * unit.miniatures)
    shown = list({unit.image or figure_of(unit): unit for unit in units}.values())[:3]
    for unit, (x, y, share) in reversed(
        list(zip(shown, ((0.5, 0.58, 0.8), (0.22, 0.4, 0.66), (0.78, 0.4, 0.66)), strict=False))
    ):
        side, image = round(min(height, 0.8 * width) * share), pictures.load(unit.image)
        figure = (
            sprites.token(0, colour, side * 3 // 4, image) if image else figures.figure(figure_of(unit), colour, side)
        )
        picture.blit(figure, figure.get_rect(center=(x * width, y * height)))
    return picture
