"""The boxes that open over the battle screen: the briefing, help, the result and taking over."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from skirmish.battle.losses import Losses
from skirmish.battle.narration import verdict
from skirmish.battle.position import Position
from skirmish.engine.data.events import End
from skirmish.handouts.briefing import how_to_win, who_starts
from skirmish.handouts.reference import house_rules
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.tabletop.widgets.pane import Item, Line, Pane, height_of
from skirmish.words import count

Help = dict[str, list[tuple[str, str]]]

BATTLE_HELP: Help = {
    "Watching": [
        ("Space", "Pause or go on"),
        ("Left, Right", "Step an activation back or on"),
        ("Home, End", "Jump to the start or the end"),
        ("- and +", "Slower, faster"),
        ("Wheel", "Zoom the table, or scroll the log"),
        ("Right drag", "Pan; 0 shows the whole table"),
        ("Left drag", "Measure with the ruler"),
        ("Click a unit", "Select it, and shade what it can shoot"),
        ("V", "Sight and range shading on or off"),
        ("R", "Every enemy's threat ranges on or off"),
        ("B", "The briefing: how to win"),
        ("T", "Take over a force from here"),
        ("S", "Save a replay"),
        ("N", "Next battle"),
    ],
    "Playing": [
        ("Click a unit", "Select it; Tab selects the next"),
        ("Click ground", "Move there, in steps if you like"),
        ("Drag a unit", "Move it, or drop it on an enemy"),
        ("Click an enemy", "Shoot it, or fight it"),
        ("Shift, or C", "Charge instead of shooting"),
        ("W", "Choose the next weapon"),
        ("P", "Pass, if your force has a pass in hand"),
        ("Enter", "End the unit's turn"),
        ("X", "Leave the table by an exit"),
        ("Z, Y", "Undo, redo"),
        ("D", "Roll real dice, and type them in"),
        ("Esc", "Cancel, or close a box"),
        ("H or F1", "This help"),
    ],
}


def draw_briefing(canvas: Canvas, view: TableView, players: Sequence[str], pane: Pane, close: Buttons) -> None:
    scenario = view.scenario
    sides = [
        Line(
            f"{force.name} ({'you' if force.name in players else 'the computer'}): "
            + ", ".join(
                f"{unit.count} × {unit.name}" if unit.count > 1 else unit.name for unit in force.units if unit.count
            ),
            theme.legible(colour),
        )
        for force, colour in zip(scenario.forces, view.colours, strict=True)
    ]
    items: list[Item] = [*filter(None, [scenario.description]), *sides, Line("How to win", theme.GOLD, 16)]
    items += [*how_to_win(scenario), Line("Good to know", theme.GOLD, 16), who_starts(scenario)]
    items += house_rules(scenario.rules)
    room = canvas.dialog(scenario.name, 760, min(620, 124 + height_of(canvas, items, 712)))
    pane.draw(canvas, FRect(room.topleft, (room.width, room.height - 42)), items)
    canvas.button_row(room.inflate(-560, 0), close)


def draw_help(canvas: Canvas, columns: Help, close: Callable[[], None]) -> None:
    room = canvas.dialog("Keys and mouse", 840, 160 + 25 * max(map(len, columns.values())))
    for column, (heading, rows) in enumerate(columns.items()):
        left = room.left + column * 410
        canvas.text(heading, left, room.top + 8, 15, bold=True)
        for place, (keys, does) in enumerate(rows):
            canvas.text(keys, left, room.top + 36 + 25 * place, 14, theme.GOLD)
            canvas.text(does, left + 115, room.top + 36 + 25 * place, 14, width=285)
    canvas.button_row(room.inflate(-640, 0), [("Close", close)])


def draw_result(
    canvas: Canvas, within: FRect, view: TableView, position: Position, forces: Sequence[Losses], buttons: Buttons
) -> None:
    end = position.result
    assert isinstance(end, End)
    winner = fonts.shorten(end.winner or "", canvas.px(20), canvas.px(420), True)
    room = canvas.dialog(f"{winner} wins" if winner else "A draw", min(560, within.width - 16), 372, within)
    how = verdict(end).removeprefix(f"{end.winner} wins ").capitalize() + ", after" if end.winner else "After"
    canvas.text(f"{how} {count(end.round, 'round')}", room.centerx, room.top + 2, 13, theme.FAINT, anchor="center")
    labels = ("", "Points", "Miniatures lost", "Wounds lost", "Hits landed", "Hits expected", "Luck")
    for place, label in enumerate(labels):
        canvas.text(label, room.left, room.top + 38 + 27 * place, 14, theme.FAINT)
    width = (room.width - 120) / 2
    for side, (force, tally) in enumerate(zip(view.scenario.forces, forces, strict=True)):
        x, luck = room.left + 120 + (side + 0.5) * width, round(tally.hits - tally.expected_hits, 1) + 0.0
        canvas.text(
            force.name,
            x,
            room.top + 38,
            15,
            theme.legible(view.colours[side]),
            bold=True,
            width=width - 8,
            anchor="center",
        )
        lost = f"{tally.miniatures_lost} of {tally.miniatures}", f"{tally.wounds_lost} of {tally.wounds}"
        for place, value in enumerate(
            (f"{position.points[force.name]:.10g}", *lost, str(tally.hits), f"{tally.expected_hits:.1f}"), 1
        ):
            canvas.text(value, x, room.top + 38 + 27 * place, 14, anchor="center")
        canvas.text(
            f"{luck:+.1f} hits",
            x,
            room.top + 200,
            14,
            theme.GOOD if luck >= 0 else theme.BAD,
            bold=True,
            anchor="center",
        )
    note = "Expected hits are the exact average for the pools that were rolled."
    canvas.text(note, room.centerx, room.top + 232, 12, theme.FAINT, width=room.width, anchor="center")
    canvas.button_row(room, buttons)


def draw_take_over(
    canvas: Canvas, view: TableView, where: str, choose: Callable[[tuple[str, ...]], None], close: Callable[[], None]
) -> None:
    room = canvas.dialog("Take over", 460, 330)
    canvas.paragraph(
        f"The battle carries on afresh from {where}.", FRect(room.topleft, (room.width, 40)), 14, theme.FAINT
    )
    first, second = (force.name for force in view.scenario.forces)
    choices = [(f"Play {first}", (first,)), (f"Play {second}", (second,)), ("Play both, hot-seat", (first, second))]
    for place, (label, players) in enumerate([*choices, ("Leave both to the commanders", ())]):
        canvas.button(label, FRect(room.left, room.top + 44 + 40 * place, room.width, 33), partial(choose, players))
    canvas.button_row(room.inflate(-280, 0), [("Cancel", close)])
