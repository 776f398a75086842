"""The boxes that open over the battle screen: help, the result, taking over, and typing real dice."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from skirmish.battle.losses import Losses
from skirmish.battle.narration import Narrator, verdict
from skirmish.battle.position import Position
from skirmish.engine.data.events import End
from skirmish.tabletop.screens.battle.game import AwaitedRoll
from skirmish.tabletop.table import sprites
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import count

Buttons = Sequence[tuple[str, Callable[[], object] | None]]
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
        ("T", "Take over a force from here"),
        ("S", "Save a replay"),
        ("N", "Next battle"),
    ],
    "Playing": [
        ("Click a unit", "Select it; Tab selects the next"),
        ("Click ground", "Move there, in steps if you like"),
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


def button_row(canvas: Canvas, room: FRect, buttons: Buttons) -> None:
    width = (room.width + 8) / len(buttons)
    for place, (label, press) in enumerate(buttons):
        canvas.button(label, FRect(room.left + place * width, room.bottom - 32, width - 8, 32), press)


def draw_help(canvas: Canvas, columns: Help, close: Callable[[], None]) -> None:
    room = canvas.dialog("Keys and mouse", 840, 160 + 25 * max(map(len, columns.values())))
    for column, (heading, rows) in enumerate(columns.items()):
        left = room.left + column * 410
        canvas.text(heading, left, room.top + 8, 15, bold=True)
        for place, (keys, does) in enumerate(rows):
            canvas.text(keys, left, room.top + 36 + 25 * place, 14, theme.GOLD)
            canvas.text(does, left + 115, room.top + 36 + 25 * place, 14, width=285)
    button_row(canvas, room.inflate(-640, 0), [("Close", close)])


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
    button_row(canvas, room, buttons)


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
    button_row(canvas, room.inflate(-280, 0), [("Cancel", close)])


def draw_dice_entry(
    canvas: Canvas,
    within: FRect,
    view: TableView,
    awaited: AwaitedRoll,
    typed: Sequence[int],
    add: Callable[[int], None],
    buttons: Buttons,
) -> None:
    roll, name = awaited.roll, Narrator(view.scenario).name
    each = view.fielded[roll.unit]
    room = canvas.dialog(
        f"Roll {count(roll.count, 'die', 'dice')} for {roll.purpose}", min(560, within.width - 16), 300, within
    )
    who = name(roll.unit) + ("" if roll.miniature is None else f", {each.unit.miniature_name(roll.miniature)}")
    canvas.text(
        who,
        room.centerx,
        room.top + 4,
        15,
        theme.legible(view.colours[each.side]),
        bold=True,
        width=room.width,
        anchor="center",
    )
    if roll.purpose == "arrival":
        during = f"It arrives on {each.unit.arrives_on} or more"
    else:
        action = awaited.action
        target = f", at {name(action.target)}" if action.target else ""
        actor = action.unit if action.kind == "pass" else name(action.unit)
        during = f"{actor}: {action.kind}{target}" + (f", with {action.weapon}" if action.weapon else "")
    canvas.text(during, room.centerx, room.top + 26, 12, theme.FAINT, width=room.width, anchor="center")
    step = min(42, room.width / roll.count)
    for place in range(roll.count):
        slot = FRect(0, 0, step - 5, step - 5).move_to(
            center=(room.centerx + (place - (roll.count - 1) / 2) * step, room.top + 66)
        )
        canvas.panel(slot, theme.BACKDROP, 6, theme.GOLD if place == len(typed) else None)
        if place < len(typed):
            canvas.blit(sprites.die(typed[place], view.colours[each.side], canvas.px(slot.width)), *slot.center)
    hint = "Type or click the faces, then press Enter. Backspace mends a slip."
    canvas.text(hint, room.centerx, room.top + 108, 12, theme.FAINT, width=room.width, anchor="center")
    for face in range(1, 7):
        box = FRect(0, 0, 36, 36).move_to(center=(room.centerx + (face - 3.5) * 44, room.top + 146))
        canvas.blit(sprites.die(face, theme.INK, canvas.px(36)), *box.center)
        canvas.hotspot(f"Face {face}", box, partial(add, face))
    button_row(canvas, room, buttons)
