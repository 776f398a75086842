"""The score bar, the log and the time bar."""

from pygame import FRect

from skirmish.battle.position import Position
from skirmish.engine.data import events as e
from skirmish.tabletop.art import sprites
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count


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
    left = box.left + 46 + noted
    if len(units) * 13 < room - noted - 14:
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
