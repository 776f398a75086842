"""What a shot looks like in the air."""

import math
import re
from functools import lru_cache

import pygame
from pygame import Vector2

from skirmish.scenario.looks import figure_of
from skirmish.scenario.model import Unit
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

FLASH, FIRE = (255, 252, 230), (255, 140, 50)
_KINDS = {  # words in a weapon's name, and then the figures that carry one
    "shell": ("grenade|rocket|shell|cannon|bomb|missile|mortar", "cannon catapult mortar tank rocketeer"),
    "beam": ("laser|plasma|beam|blaster|ray", "marine robot mech"),
    "spell": ("fireball|flame|spell|magic|breath|acid|spit|hex", "wizard dragon ghost alien alien-queen wasp spider"),
    "arrow": (
        "bow|arrow|javelin|spear|sling|knife|knives|dart",
        "archer crossbowman goblin orc rogue spearman swordsman knight dwarf skeleton troll wolf-rider cavalry",
    ),
}


@lru_cache(maxsize=512)
def missile_of(unit: Unit, weapon: str | None) -> str:
    if any(arm.indirect for arm in unit.arms if arm.name == (weapon or "")):
        return "shell"
    named = (kind for kind, (words, _) in _KINDS.items() if re.search(words, (weapon or "").casefold()))
    carried = (kind for kind, (_, figures) in _KINDS.items() if figure_of(unit) in figures.split())
    return next(named, None) or next(carried, "bullet")


def burst(canvas: Canvas, at: Vector2, radius: float, colour: theme.Colour, turn: float = 0) -> None:
    corners = [at + Vector2(radius * (0.45 if n % 2 else 1), 0).rotate(turn + n * 22.5) for n in range(16)]
    pygame.draw.polygon(canvas.surface, colour, corners)
    pygame.draw.aalines(canvas.surface, theme.DARK if colour == theme.GOLD else FIRE, True, corners)


def draw_missile(canvas: Canvas, kind: str, start: Vector2, end: Vector2, flown: float, calm: bool) -> None:
    surface, span = canvas.surface, max(1.0, start.distance_to(end))
    loft = {"arrow": 0.12, "shell": 0.3}.get(kind, 0) * span

    def at(share: float) -> Vector2:
        share = max(0.0, min(1.0, share))
        return start.lerp(end, share) - (0, loft * math.sin(math.pi * share))

    head = at(flown)
    if kind == "arrow":
        tail = at(flown - canvas.px(20) / span)
        pygame.draw.aaline(surface, theme.DARK, tail, head, canvas.px(3.5))
        pygame.draw.aaline(surface, (240, 220, 170), tail, head, canvas.px(1.5))
        pygame.draw.circle(surface, theme.INK, tail, canvas.px(2))
    elif kind in ("shell", "spell"):
        trail, core = ((150, 150, 150), theme.DARK) if kind == "shell" else (theme.AURA, FLASH)
        for puff in range(4, -1, -1):
            pygame.draw.aacircle(surface, trail, at(flown - puff * canvas.px(7) / span), canvas.px(5.5 - puff))
        pygame.draw.aacircle(surface, core, head, canvas.px(3.5))
    else:
        glow, tail = (90, 230, 255) if kind == "beam" else FIRE, at(flown - (0.5 if kind == "beam" else 0.16))
        pygame.draw.aaline(surface, glow, tail, head, canvas.px(3.5))
        pygame.draw.aaline(surface, FLASH, tail.lerp(head, 0.5), head, canvas.px(2))
        if kind == "bullet" and flown < 0.35 and not calm:
            burst(canvas, start.move_towards(end, canvas.px(14)), canvas.px(8), FLASH, 200 * flown)
