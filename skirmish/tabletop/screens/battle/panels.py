"""The parts of the battle screen round the table: the score bar, the log, unit cards and the time bar."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from skirmish.battle.position import Position, UnitState
from skirmish.engine.data import events as e
from skirmish.engine.rules.profiles import pool_of
from skirmish.scenario.model import Fielded, Rules
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.table import sprites
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count, inches


def draw_score_bar(canvas: Canvas, box: FRect, view: TableView, position: Position, subtitle: str) -> None:
    scenario = view.scenario
    canvas.panel(box)
    canvas.text(scenario.name, box.left + 14, box.top + 16, 16, bold=True, width=270)
    canvas.text(subtitle, box.left + 14, box.top + 35, 11, theme.FAINT, width=270)
    rounds = f"Round {max(1, position.round)}" + (f" of {scenario.rounds}" if scenario.rounds else "")
    canvas.text(rounds, box.left + 365, box.centery, 16, theme.GOLD, bold=True, width=150, anchor="center")
    width = (box.width - 450) / 2
    for side in (0, 1):
        _draw_force(
            canvas, FRect(box.left + 445 + side * width, box.top + 3, width - 10, box.height - 6), view, position, side
        )


def _draw_force(canvas: Canvas, box: FRect, view: TableView, position: Position, side: int) -> None:
    force, colour = view.scenario.forces[side], view.colours[side]
    canvas.panel(box, theme.BACKDROP, 6, theme.legible(colour) if position.to_act == force.name else None)
    canvas.blit(sprites.badge(side, colour, canvas.px(20)), box.left + 20, box.centery)
    points = count(position.points[force.name], "point") if view.scenario.objectives or force.points else ""
    taken = canvas.text(points, box.right - 10, box.centery, 15, bold=True, anchor="midright")
    room = box.width - taken - 58
    canvas.text(force.name, box.left + 38, box.top + 12, 14, theme.legible(colour), bold=True, width=room)
    units = [
        position.units[name]
        for name, each in view.fielded.items()
        if each.side == side and position.units[name].on_table
    ]
    left = (
        box.left
        + 46
        + canvas.text(f"{sum(not unit.acted for unit in units)} to act", box.left + 38, box.top + 30, 11, theme.FAINT)
    )
    if len(units) * 13 < room - 60:
        for place, unit in enumerate(sorted(units, key=lambda unit: unit.acted)):
            canvas.blit(
                sprites.badge(side, theme.legible(colour), canvas.px(10), unit.acted),
                left + 5 + 13 * place,
                box.top + 30,
            )


def draw_log(canvas: Canvas, box: FRect, view: TableView, timeline: Timeline, end: int) -> None:
    """The lines up to `end`, newest at the bottom."""
    canvas.panel(box, theme.PANEL, 8)
    y = box.bottom - 15
    for number in range(end - 1, -1, -1):
        line, side = timeline.log[number]
        indent = (len(line) - len(line.lstrip())) * 4
        colour = theme.FAINT if indent else theme.GOLD if side is None else theme.legible(view.colours[side])
        for part in reversed(canvas.wrapped(" ".join(line.split()), 12, box.width - 28 - indent, 4)):
            if y < box.top + 12:
                return
            canvas.text(part, box.left + 12 + indent, y, 12, colour, width=box.width - 24 - indent)
            y -= 16


def _dice(flat: int, each: int, living: int, cap: int) -> str:
    dice = pool_of(flat, each, living)
    parts = f" ({f'{flat} + ' if flat else ''}{each} each)" if each else ""
    return count(dice, "die", "dice") + parts + (f", capped at {cap}" if dice > cap else "") if dice else "none"


def _stats(each: Fielded, state: UnitState, rules: Rules) -> list[tuple[str, str]]:
    unit = each.unit
    reach = (
        ""
        if not (unit.attack or unit.attack_each)
        else ", any range"
        if unit.range is None
        else f", to {inches(unit.range)}"
    )
    better = "higher" if rules.agility == "inverted" else "lower"
    return [
        (
            "Standing",
            f"{state.living} of {unit.miniatures}, with {sum(state.wounds)} of {count(sum(unit.wounds_each), 'wound')}",
        ),
        ("Attack", _dice(unit.attack, unit.attack_each, state.living, rules.cap) + reach),
        ("Melee", _dice(*unit.melee_dice, state.living, rules.cap)),
        ("Defence", count(unit.defence, "die", "dice")),
        ("Agility", f"{unit.agility} ({better} is better)"),
        ("Move", inches(unit.move)),
        *([("Fear", f"{state.fear} (lower is braver)")] if state.fear else []),
        *([("Vital", "its force loses if it falls")] if unit.vital else []),
    ]


def draw_card(
    canvas: Canvas, within: FRect, view: TableView, position: Position, name: str, selected: str | None
) -> None:
    """The card goes in a corner of the table, away from the pointer and the selected unit."""
    each, state = view.fielded[name], position.units[name]
    stats = _stats(each, state, view.scenario.rules)
    card, room = FRect(0, 0, 300, 42 + 18 * len(stats)), within.inflate(-16, -16)
    corners = [
        card.move_to(**{key: getattr(room, key)}) for key in ("bottomleft", "bottomright", "topleft", "topright")
    ]
    busy = canvas.mouse, view.camera.pixel(position.units[selected or name].at)
    box = min(corners, key=lambda corner: sum(map(canvas.pixels(corner.inflate(120, 120)).collidepoint, busy)))
    colour = theme.legible(view.colours[each.side])
    canvas.panel(box, theme.PANEL, 8, colour)
    taken = canvas.text(
        "has acted" if state.acted else "yet to act", box.right - 10, box.top + 18, 11, theme.FAINT, anchor="midright"
    )
    canvas.text(each.unit.name, box.left + 10, box.top + 18, 15, colour, bold=True, width=box.width - taken - 30)
    for place, (label, value) in enumerate(stats):
        canvas.text(label, box.left + 10, box.top + 41 + 18 * place, 12, theme.FAINT)
        canvas.text(value, box.left + 70, box.top + 41 + 18 * place, 12, width=box.width - 76)


def draw_hit_order(
    canvas: Canvas, box: FRect, each: Fielded, state: UnitState, line: list[int], put_first: Callable[[int], None]
) -> None:
    canvas.panel(box, theme.PANEL, 8)
    how = "in your order" if state.order else each.unit.order.replace("-", " ")
    canvas.text(
        f"Who rolls for hits ({how}). Click one to put it first.",
        box.left + 10,
        box.top + 13,
        12,
        theme.FAINT,
        width=box.width - 20,
    )
    across = hit_order_columns(each)
    width = (box.width - 16) / across
    for place, miniature in enumerate(line):
        label = each.unit.miniature_name(miniature) + (
            f": {state.wounds[miniature]}" if max(each.unit.wounds_each) > 1 else ""
        )
        chip = FRect(box.left + 9 + place % across * width, box.top + 26 + place // across * 25, width - 3, 22)
        canvas.button(label, chip, partial(put_first, miniature))


def hit_order_columns(each: Fielded) -> int:
    return 4 if each.unit.names and each.unit.miniatures <= 12 else 7


def draw_time_bar(canvas: Canvas, box: FRect, view: TableView, timeline: Timeline, time: float) -> None:
    """A notch for each round, and a tick in its force's colour for each unit lost."""
    track = FRect(box.left, box.centery - 3, box.width, 6)
    per_second = box.width / max(timeline.length, 1e-6)
    canvas.panel(track, theme.RAISED, 3)
    canvas.panel(FRect(track.topleft, (time * per_second, 6)), theme.GOLD, 3)
    for beat in timeline.landmarks:
        x = box.left + beat.start * per_second
        if isinstance(beat.event, e.Departure):
            canvas.panel(
                FRect(x - 1, track.top - 8, 3, 6), theme.legible(view.colours[view.fielded[beat.event.unit].side])
            )
        else:
            canvas.panel(FRect(x, track.bottom + 1, 1.5, 6), theme.FAINT)
    pygame.draw.aacircle(
        canvas.surface,
        theme.INK,
        ((box.left + time * per_second) * canvas.scale, box.centery * canvas.scale),
        canvas.px(7),
    )
