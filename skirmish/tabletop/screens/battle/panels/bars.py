"""The score bar, the log and the time bar."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from skirmish.battle.position import Position
from skirmish.engine.data import events as e
from skirmish.tabletop.art import sprites
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count

_LOST = ("dead", "fled", "surrendered")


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
    """Its bar is the share of its wounds that it still has."""
    force, colour = view.scenario.forces[side], view.colours[side]
    canvas.panel(box, theme.BACKDROP, 6, theme.legible(colour) if position.to_act == force.name else None)
    canvas.blit(sprites.badge(side, colour, canvas.px(20)), box.left + 20, box.centery)
    scores = view.scenario.objectives or force.points or any(each.unit.bounty for each in view.fielded.values())
    points = count(position.points[force.name], "point") if scores else ""
    taken = canvas.text(points, box.right - 10, box.centery, 15, bold=True, anchor="midright")
    room = box.width - taken - 58
    canvas.text(force.name, box.left + 38, box.top + 12, 14, theme.legible(colour), bold=True, width=room)
    units = [
        position.units[name]
        for name, each in view.fielded.items()
        if each.side == side and position.units[name].on_table
    ]
    notes = [f"{sum(not unit.acted for unit in units)} to act"]
    notes += [count(passes, "pass", "passes")] if (passes := position.passes.get(force.name)) else []
    notes += [f"breaks at {force.breaks_at:.0%} lost"] if force.breaks_at else []
    noted = canvas.text(", ".join(notes), box.left + 38, box.top + 30, 11, theme.FAINT, width=room)
    own = [(each.unit, position.units.get(each.address)) for each in view.scenario.mustered() if each.side == side]
    left = sum(sum(state.wounds) for _, state in own if state and state.status not in _LOST)
    bar = FRect(box.left + 48 + max(noted, 44), box.top + 26, room - max(noted, 44) - 14, 8)
    if bar.width > 20:
        canvas.panel(bar, theme.RAISED)
        canvas.panel(
            bar.move_to(width=bar.width * left / sum(sum(unit.wounds_each) for unit, _ in own)), theme.legible(colour)
        )


def draw_log(
    canvas: Canvas,
    box: FRect,
    view: TableView,
    timeline: Timeline,
    end: int,
    show_dice: Callable[[int], object] | None = None,
) -> None:
    """The lines up to `end`, newest at the bottom. One with a die beside it can be clicked."""
    canvas.panel(box, theme.PANEL, 8)
    size = 12.5 * canvas.text_size
    bottom, step = box.bottom - 6, 1.3 * size
    for number in range(end - 1, -1, -1):
        line = timeline.log[number].line
        parts = canvas.wrapped(line.text, size, box.width - 46, 5)
        row = FRect(box.left + 4, bottom - step * len(parts) - 2, box.width - 8, step * len(parts) + 2)
        if row.top < box.top + 2:
            return
        if show_dice and timeline.rolls_in(number):
            if canvas.hovering(row):
                canvas.panel(row, theme.RAISED, 4)
            canvas.blit(sprites.die(5, theme.FAINT, canvas.px(12)), row.right - 14, row.top + step / 2 + 1)
            canvas.hotspot(f"Dice of line {number}", row, partial(show_dice, number))
        colour = (
            theme.GOLD
            if line.is_heading
            else theme.INK
            if line.side is None
            else theme.legible(view.colours[line.side])
        )
        for place, part in enumerate(parts):
            canvas.text(part, row.left + 8, row.top + 1 + (place + 0.5) * step, size, colour, width=box.width - 44)
        bottom = row.top - 1


def draw_time_bar(canvas: Canvas, box: FRect, view: TableView, timeline: Timeline, time: float) -> None:
    """Over the chart: a line for each round, a tick in its force's colour for each unit lost, and the playhead."""
    per_second = box.width / max(timeline.length, 1e-6)
    for beat in timeline.landmarks:
        x = box.left + beat.start * per_second
        if not isinstance(beat.event, e.Departure):
            canvas.panel(FRect(x, box.top, 1, box.height), theme.RAISED)
        elif beat.start <= time:
            side = view.fielded[beat.event.unit].side
            canvas.panel(FRect(x - 1, box.top - 4 if side else box.bottom, 3, 4), theme.legible(view.colours[side]))
    canvas.panel(FRect(box.left + time * per_second - 1.5, box.top - 3, 3, box.height + 6), theme.GOLD)
