"""Words laid over the table: what the ground does, a brawl's stats, and a first game's advice."""

import math
from functools import lru_cache

import shapely
from pygame import FRect

from skirmish.handouts.briefing import objective_rule, special_rules, terrain_effects
from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Terrain
from skirmish.tabletop.screens.battle.panels.cards import melee_summary
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import sentence


@lru_cache(maxsize=4)
def _index(terrain: tuple[Terrain, ...]) -> shapely.STRtree:
    return shapely.STRtree([shape_of(piece).grown() for piece in terrain])


def draw_ground_hint(canvas: Canvas, view: TableView) -> None:
    """At the edge of the table that is farther from the pointer."""
    if not view.mat().collidepoint(canvas.mouse):
        return
    scenario, at, slack = view.scenario, view.camera.point(canvas.mouse), 3 / view.camera.inch
    hills = any(piece.kind == "hill" for piece in scenario.terrain)
    under = (scenario.terrain[n] for n in _index(scenario.terrain).query(shapely.Point(at), "dwithin", slack))
    texts = [sentence(f"{piece.label}: {terrain_effects(piece, hills)}") for piece in under]
    texts += [objective_rule(scenario, each) for each in scenario.objectives if math.dist(at, each.at) <= 5 * slack]
    lent = (
        typed
        for n in _index(scenario.terrain).query(shapely.Point(at), "dwithin", slack)
        for typed in scenario.terrain[n].specials
    )
    texts += [f"{name}: {text}" for name, text in special_rules(scenario, lent)]
    lines = [line for text in dict.fromkeys(texts) for line in canvas.wrapped(text, 13, view.room.width - 80, 2)][:5]
    if lines:
        box = FRect(0, 0, max(canvas.width_of(line, 13) for line in lines) + 22, 18 * len(lines) + 8)
        low = canvas.mouse[1] < view.camera.view.centery + view.camera.view.height / 4
        box = box.move_to(midbottom=view.room.midbottom) if low else box.move_to(midtop=view.room.midtop)
        canvas.panel(box, theme.PANEL, 6, theme.HOVERED)
        for place, line in enumerate(lines):
            canvas.text(line, box.left + 10, box.top + 13 + 18 * place, 13)


def draw_stat_lines(canvas: Canvas, view: TableView) -> None:
    for each in view.fielded.values():
        y = view.room.top - 16 if each.side else view.room.bottom + 16
        text = f"{each.unit.name}: {melee_summary(each.unit, view.scenario.rules)}"
        box = FRect(0, 0, min(view.room.width, canvas.width_of(text, 14) + 24), 28).move_to(
            center=(view.room.centerx, y)
        )
        canvas.panel(box, theme.PANEL, 6)
        canvas.text(
            text, *box.center, 14, theme.legible(view.colours[each.side]), width=box.width - 12, anchor="center"
        )


def draw_advice(canvas: Canvas, table: FRect, advice: str) -> None:
    box = FRect(table.left + 10, table.top, table.width - 20, 30)
    canvas.panel(box, theme.GOLD, 6)
    canvas.text(advice, *box.center, 15, theme.DARK, width=box.width - 12, anchor="center")
