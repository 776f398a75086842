"""Shots, blows, hits and falls, on the table itself. They follow from the moment alone, so they can be scrubbed."""

import math

import pygame
from pygame import Vector2

from skirmish.engine.data import events as e
from skirmish.tabletop.table.moment import CANCELLED, FIRST_MINIATURE, FIRST_POOL, Moment, agility_rolls
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

_FLASH, _FIRE = (255, 252, 230), (255, 140, 50)


def draw_effects(canvas: Canvas, view: TableView, moment: Moment) -> None:
    event = moment.event
    _draw_special(canvas, view, moment)
    if not isinstance(event, e.Shot | e.Bout):
        return
    if isinstance(event, e.Bout) and moment.stage <= CANCELLED:
        _draw_clash(canvas, view, moment, event)
    elif isinstance(event, e.Shot) and moment.stage <= CANCELLED:
        _draw_volley(canvas, view, moment, event)
    rolls = agility_rolls(event)
    for place, (struck, roll) in enumerate(rolls[: max(0, moment.stage - CANCELLED)]):
        if roll.hits:
            fresh = place == moment.stage - FIRST_MINIATURE
            _draw_hit(canvas, view, moment, struck, roll, moment.phase if fresh else 1.0)


def _draw_special(canvas: Canvas, view: TableView, moment: Moment) -> None:
    """Its name over the unit, and then what comes of it."""
    match event := moment.event:
        case e.SpecialActs(unit=str(unit)) | e.SpecialRoll(unit=str(unit)) | e.Gain(unit=unit):
            text, colour = event.label, theme.GOLD
        case e.WoundChange(unit=unit):
            text, colour = f"{event.change:+}", theme.GOOD if event.change > 0 else theme.BAD
        case _:
            return
    units, radius = moment.position.units, view.fielded[unit].unit.radius
    x, y = view.camera.pixel(units[unit].at)
    if isinstance(event, e.SpecialActs) and event.target:
        pygame.draw.aaline(canvas.surface, colour, (x, y), view.camera.pixel(units[event.target].at), canvas.px(2))
    view.ring(canvas, units[unit].at, radius + 4 / view.camera.inch, colour, 70)
    view.tag(canvas, text, (x, y - radius * view.camera.inch - canvas.px(30)), colour, 14)


def _chest(view: TableView, moment: Moment, unit: str, miniature: int) -> Vector2:
    x, y = view.miniatures.place_of(unit, miniature, moment.position.units[unit])
    return Vector2(view.camera.pixel((x, y + 0.6 * view.fielded[unit].unit.base)))


def _standing(view: TableView, moment: Moment, unit: str) -> list[Vector2]:
    wounds = moment.position.units[unit].wounds
    return [_chest(view, moment, unit, miniature) for miniature, left in enumerate(wounds) if left]


def _burst(canvas: Canvas, at: Vector2, radius: float, colour: theme.Colour, turn: float = 0) -> None:
    corners = [at + Vector2(radius * (0.45 if n % 2 else 1), 0).rotate(turn + n * 22.5) for n in range(16)]
    pygame.draw.polygon(canvas.surface, colour, corners)
    pygame.draw.aalines(canvas.surface, theme.DARK if colour == theme.GOLD else _FIRE, True, corners)


def _draw_volley(canvas: Canvas, view: TableView, moment: Moment, shot: e.Shot) -> None:
    """A tracer for each attack die. Then a spark shows each that is stopped."""
    muzzles, targets = _standing(view, moment, shot.unit), _standing(view, moment, shot.target)
    for place, face in enumerate(shot.attack_dice if muzzles and targets else ()):
        start = muzzles[place % len(muzzles)]
        end = targets[place * 3 % len(targets)] + Vector2(0.3 * view.camera.inch, 0).rotate(place * 137)
        flown = 1.6 * moment.phase - 0.6 * place / len(shot.attack_dice)
        if moment.stage < CANCELLED and 0 < flown < 1:
            tail, head = start.lerp(end, max(0.0, flown - 0.16)), start.lerp(end, flown)
            pygame.draw.aaline(canvas.surface, _FIRE, tail, head, canvas.px(3))
            pygame.draw.aaline(canvas.surface, _FLASH, tail.lerp(head, 0.5), head, canvas.px(2))
            if flown < 0.35 and moment.stage == FIRST_POOL:
                _burst(canvas, start.move_towards(end, 0.7 * view.camera.inch), canvas.px(7), _FLASH, place * 20)
        elif moment.stage == CANCELLED and face not in shot.hit_pool and moment.phase < 0.7:
            glance = Vector2(canvas.px(4 + 14 * moment.phase), 0).rotate(place * 137)
            pygame.draw.aaline(canvas.surface, theme.STEEL, end + glance * 0.4, end + glance, canvas.px(2))


def _draw_clash(canvas: Canvas, view: TableView, moment: Moment, bout: e.Bout) -> None:
    own, theirs = (Vector2(moment.position.units[unit].at) for unit in (bout.unit, bout.target))
    x, y = own.move_towards(theirs, view.fielded[bout.unit].unit.radius)
    middle, reach = Vector2(view.camera.pixel((x, y + 0.5))), max(canvas.px(13), 0.9 * view.camera.inch)
    swing = 55 * math.sin(math.pi * moment.phase)
    for way in (-1, 1):
        blade = Vector2(0, -reach).rotate(way * (swing - 10))
        hilt = middle + Vector2(-way * reach * 0.45, reach * 0.5)
        pygame.draw.aaline(canvas.surface, theme.DARK, hilt, hilt + blade * 1.5, canvas.px(5))
        pygame.draw.aaline(canvas.surface, _FLASH, hilt, hilt + blade * 1.5, canvas.px(3))
    if swing > 45:
        _burst(canvas, middle, reach * 0.45, _FLASH, moment.stage * 15)


def _draw_hit(canvas: Canvas, view: TableView, moment: Moment, struck: str, roll: e.AgilityRoll, age: float) -> None:
    """A small burst stays until the roll is over."""
    at, inch = _chest(view, moment, struck, roll.miniature), view.camera.inch
    if not roll.wounds_left and age < 1:
        picture = pygame.transform.rotozoom(view.miniatures.picture_of(struck, inch)[0], 90 * min(1.0, 1.6 * age), 1)
        picture.set_alpha(round(255 * min(1.0, 3 * (1 - age))))
        canvas.surface.blit(picture, picture.get_rect(center=at + Vector2(0, 0.5 * inch * age)))
    size = min(canvas.px(24), max(canvas.px(9), 0.55 * inch))
    _burst(canvas, at, size * (0.65 + 0.7 * math.sin(math.pi * age)), theme.GOLD, 40 * age)
    if age < 1:
        words = f"{roll.wounds_left} left" if roll.wounds_left else "falls"
        above = at.x, at.y - inch - canvas.px(6 + 14 * age)
        view.tag(canvas, words, above, theme.GOLD if roll.wounds_left else theme.BAD)
