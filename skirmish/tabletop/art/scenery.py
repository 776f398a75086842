"""The parts of the table that never move: the mat, its grid, and the terrain."""

import math
import random
from functools import lru_cache

import pygame
import shapely
from attrs import evolve
from pygame import Rect, Surface

from skirmish.scenario.ground import shape_of
from skirmish.scenario.looks import mat_of
from skirmish.scenario.model import Point, Terrain
from skirmish.tabletop.art import pictures
from skirmish.tabletop.art.mats import LOOKS, asset, look_on, texture_on
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.widgets import theme

_TILE, _DOOR_LEAF = 8, 0.25  # inches


@lru_cache(maxsize=48)
def _scaled(name: str, side: int) -> Surface:
    return pygame.transform.smoothscale(asset(name), (side, side))


@lru_cache(maxsize=1024)
def outlines(piece: Terrain) -> list[list[Point]]:
    """The piece's outer edge, and then any holes, which a line has where it closes on itself."""
    rings = shapely.get_rings(shapely.get_parts(shape_of(piece).grown()))
    return [[(x, y) for x, y in ring.coords[:-1]] for ring in rings if not ring.is_empty]


def trace(surface: Surface, piece: Terrain, camera: Camera, colour: theme.Colour, thick: int) -> None:
    for ring in outlines(piece):
        pygame.draw.lines(surface, colour, True, [camera.pixel(corner) for corner in ring], thick)


def scenery(terrain: tuple[Terrain, ...], camera: Camera, grid: bool = True) -> Surface:
    """A picture the size of the camera's view."""
    camera = camera.at_the_corner()
    surface = Surface(camera.view.size)
    surface.fill(theme.BACKDROP)
    mat = camera.mat()
    surface.set_clip(mat)
    _tile(surface, mat_of(camera.table), camera, (0, 0))
    if picture := pictures.load(camera.table.image):
        pictures.stretch(surface, picture, mat)
    for piece in in_layers(terrain):
        {"hill": _draw_hill, "door": _draw_door}.get(piece.kind, _draw_piece)(surface, piece, camera)
    if grid:
        _draw_grid(surface, camera, mat)
    surface.set_clip(None)
    return surface


def in_layers(terrain: tuple[Terrain, ...]) -> list[Terrain]:
    return sorted(filter(outlines, terrain), key=_layer)


def _layer(piece: Terrain) -> tuple[int, int]:
    """Everything else stands on the hills."""
    return (-1, piece.levels) if piece.kind == "hill" else (list(LOOKS).index(piece.kind), 0)


def _tile(surface: Surface, texture: str, camera: Camera, origin: tuple[int, int]) -> None:
    tile = _scaled(texture, max(64, round(_TILE * camera.inch)))
    x, y = camera.pixel((0, 0))
    for left in range(round(x - origin[0]) % tile.width - tile.width, surface.width, tile.width):
        for top in range(round(y - origin[1]) % tile.height - tile.height, surface.height, tile.height):
            surface.blit(tile, (left, top))


def _box_round(surface: Surface, piece: Terrain, camera: Camera, drop: float) -> Rect:
    xs, ys = zip(*map(camera.pixel, outlines(piece)[0]), strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs) + drop + 2, max(ys) - min(ys) + drop + 2).clip(surface.get_clip())


def _stencil(piece: Terrain, camera: Camera, box: Rect, ink: tuple[int, int, int, int], drop: float = 0) -> Surface:
    stencil = Surface(box.size, pygame.SRCALPHA)
    for hole, ring in enumerate(outlines(piece)):
        points = [(x - box.left + drop, y - box.top + drop) for x, y in map(camera.pixel, ring)]
        pygame.draw.polygon(stencil, (0, 0, 0, 0) if hole else ink, points)
    return stencil


def _draw_hill(surface: Surface, piece: Terrain, camera: Camera) -> None:
    """The mat itself, lit from the north-west, with a contour for each level."""
    drop = (0.15 + 0.1 * piece.levels) * camera.inch
    if not (box := _box_round(surface, piece, camera, drop)):
        return
    shadow = _stencil(piece, camera, box, (0, 0, 0, 80), drop)
    shadow.blit(_stencil(piece, camera, box, (255, 255, 255, 255)), (0, 0), special_flags=pygame.BLEND_RGBA_SUB)
    surface.blit(shadow, box)
    surface.blit(_stencil(piece, camera, box, (255, 240, 190, 46)), box)
    for level in range(piece.levels):
        for ring in shapely.get_rings(shapely.get_parts(shape_of(piece).grown().buffer(-0.35 * level))):
            if not ring.is_empty:
                pygame.draw.aalines(surface, (92, 72, 44), True, [camera.pixel((x, y)) for x, y in ring.coords])


def _draw_door(surface: Surface, piece: Terrain, camera: Camera) -> None:
    """A line is the door itself, and its thickness the threshold from which a unit can look through."""
    if piece.line and piece.thickness > _DOOR_LEAF:
        if box := _box_round(surface, piece, camera, 0):
            surface.blit(_stencil(piece, camera, box, (226, 170, 70, 50)), box)
        piece = evolve(piece, thickness=_DOOR_LEAF)
    _draw_piece(surface, piece, camera)


def _draw_piece(surface: Surface, piece: Terrain, camera: Camera) -> None:
    texture, rim, height = look_on(mat := mat_of(camera.table), piece.kind)
    drop = height * camera.inch
    if not (box := _box_round(surface, piece, camera, drop)):
        return
    if drop:
        surface.blit(_stencil(piece, camera, box, (0, 0, 0, 90), drop), box)
    filled = Surface(box.size, pygame.SRCALPHA)
    _tile(filled, texture, camera, box.topleft)
    filled.blit(_stencil(piece, camera, box, (255, 255, 255, 255)), (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    surface.blit(filled, box)
    for ring in outlines(piece):
        points = [camera.pixel(corner) for corner in ring]
        if piece.kind == "building" and piece.rect and texture in ("roof", "drift"):
            _draw_roof(surface, points, camera)
        if rim:
            _draw_rim(surface, piece, points, rim, camera)
    if piece.kind == "wood":
        for at, size in _trees(piece):
            tree = _scaled(texture_on(mat, "tree") or "tree", max(3, round(size * camera.inch)))
            surface.blit(tree, tree.get_rect(center=camera.pixel(at)))


def _draw_rim(surface: Surface, piece: Terrain, points: list[Point], colour: theme.Colour, camera: Camera) -> None:
    """A house shows its walls from above, and a ruin what is left of them."""
    thick = max(1, round(camera.inch * (0.2 if piece.kind in ("house", "ruin") else 0.07)))
    pygame.draw.aalines(surface, colour, True, points)
    if piece.kind != "ruin":
        pygame.draw.lines(surface, colour, True, points, thick)
        return
    for start, end in zip(points, [*points[1:], points[0]], strict=True):
        for near, far in ((0, 0.3), (0.45, 0.58), (0.8, 1)):
            stretch = [pygame.Vector2(start).lerp(end, share) for share in (near, far)]
            pygame.draw.line(surface, colour, stretch[0], stretch[1], thick + 2)
            pygame.draw.line(surface, (206, 200, 186), stretch[0], stretch[1], thick)


def _draw_roof(surface: Surface, points: list[Point], camera: Camera) -> None:
    a, b, c, d = map(pygame.Vector2, points)
    if a.distance_to(b) < b.distance_to(c):
        a, b, c, d = b, c, d, a
    hip = b.distance_to(c) / 2 / max(a.distance_to(b), 1e-6)
    ridge = [((a + d) / 2).lerp((b + c) / 2, share) for share in (hip, 1 - hip)]
    for start, end in ((a, ridge[0]), (d, ridge[0]), (b, ridge[1]), (c, ridge[1]), ridge):
        pygame.draw.aaline(surface, (60, 46, 44), start, end, max(1, round(camera.inch / 10)))


@lru_cache(maxsize=512)
def _trees(piece: Terrain) -> list[tuple[Point, float]]:
    wood, scatter = shape_of(piece).grown(), random.Random(0)
    west, south, east, north = wood.bounds
    step = max(1.5, math.sqrt((east - west) * (north - south) / 400))
    inner, trees = wood.buffer(-0.4), []
    for row in range(math.ceil((north - south) / step) + 1):
        for column in range(math.ceil((east - west) / step) + 1):
            x = west + (column + row % 2 / 2 + scatter.uniform(-0.2, 0.2)) * step
            y = north - (row + 0.4 + scatter.uniform(-0.2, 0.2)) * step
            if shapely.contains_xy(inner, x, y):
                trees.append(((x, y), scatter.choice((1.5, 1.8, 2.1))))
    return trees


def _draw_grid(surface: Surface, camera: Camera, mat: Rect) -> None:
    for inch in range(6, math.ceil(camera.table.width), 6):
        line = Rect(round(camera.pixel((inch, 0))[0]), mat.top, 1, mat.height).clip(surface.get_rect())
        surface.fill((20, 20, 20), line, pygame.BLEND_RGB_ADD)
    for inch in range(6, math.ceil(camera.table.depth), 6):
        line = Rect(mat.left, round(camera.pixel((0, inch))[1]), mat.width, 1).clip(surface.get_rect())
        surface.fill((20, 20, 20), line, pygame.BLEND_RGB_ADD)
