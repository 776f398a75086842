"""The boxes that open over the battle screen: the briefing, help, past dice, the result and taking over."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from skirmish.battle.losses import count_losses
from skirmish.battle.replays.files import Replay
from skirmish.battle.story.ending import unit_of_the_match, verdict, why
from skirmish.battle.story.names import does
from skirmish.engine.data.events import End
from skirmish.handouts.briefing import how_to_win, who_starts
from skirmish.handouts.reference import house_rules
from skirmish.scenario.looks import figure_of
from skirmish.tabletop.art import figures
from skirmish.tabletop.screens.battle.panels.dice_tray import draw_tray
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.tabletop.widgets.pane import Item, Line, Pane, height_of
from skirmish.words import count

_KEY = (
    "A die that is struck out is cancelled by an enemy die with the same face, and one on a shield by armour. The rest "
    "get through. Each miniature then rolls its Agility, and a die that matches one of them turns gold: that is a hit."
)
Help = dict[str, list[tuple[str, str]]]

BATTLE_HELP: Help = {
    "Watching": [
        ("Space", "Pause or go on"),
        ("Left, Right", "Step an activation back or on"),
        ("Home, End", "Jump to the start or the end"),
        ("- and +", "Slower, faster"),
        ("Wheel", "Zoom the table, or scroll the log"),
        ("Right drag", "Pan; 0 gives the camera back"),
        ("Left drag", "Measure with the ruler"),
        ("Click a unit", "Select it, and shade what it can shoot"),
        ("Click the log", "See an action's dice"),
        ("L, M", "Hide the dice and log; mute"),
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
        ("I", "Ask the coach for a hint"),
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
        for place, (keys, deed) in enumerate(rows):
            canvas.text(keys, left, room.top + 36 + 25 * place, 14, theme.GOLD)
            canvas.text(deed, left + 115, room.top + 36 + 25 * place, 14, width=285)
    canvas.button_row(room.inflate(-640, 0), [("Close", close)])


def draw_dice(
    canvas: Canvas,
    view: TableView,
    timeline: Timeline,
    entry: int,
    roll: int,
    turn: Callable[[int], object],
    buttons: Buttons,
) -> None:
    """One of the rolls behind a line of the log."""
    rolls, room = timeline.rolls_in(entry), canvas.dialog("The dice", 560, 640)
    canvas.paragraph(timeline.log[entry].line.text, FRect(room.topleft, (room.width, 40)), 14)
    tray = FRect(room.left - 12, room.top + 40, room.width + 24, 400)
    draw_tray(canvas, tray, view, Moment(timeline.beats[0].before, roll=rolls[roll % len(rolls)], stage=1000))
    canvas.paragraph(_KEY, FRect(room.left, room.bottom - 104, room.width, 66), 12, theme.FAINT)
    more: Buttons = (
        [(f"Next roll ({roll % len(rolls) + 1} of {len(rolls)})", partial(turn, roll + 1))] if rolls[1:] else []
    )
    canvas.button_row(room, [*more, *buttons], "Close")


class Result:
    """Who won and why, with the unit of the match."""

    def __init__(self, replay: Replay) -> None:
        scenario, events, end = replay.scenario, replay.events, replay.events[-1]
        assert isinstance(end, End)
        self._title = does(end.winner, "win") if end.winner else "A draw"
        self._why = " ".join([f"{verdict(end)}, after {count(end.round, 'round')}.", *why(scenario, events)])
        self._best, self._losses = unit_of_the_match(scenario, events), count_losses(scenario, events)

    def draw(self, canvas: Canvas, within: FRect, view: TableView, buttons: Buttons, main: str) -> None:
        width, size = min(620, within.width - 16), 14 * canvas.text_size
        prose = 1.35 * size * len(canvas.wrapped(self._why, size, width - 48, 8))
        room = canvas.dialog(self._title, width, 232 + prose + (76 if self._best else 0), within)
        top = room.top + canvas.paragraph(self._why, FRect(room.topleft, (room.width, prose)), size) + 8
        if self._best:
            each = view.fielded[self._best[0]]
            canvas.panel(box := FRect(room.left, top, room.width, 68), theme.BACKDROP, 8, theme.GOLD)
            canvas.blit(
                figures.figure(figure_of(each.unit), view.colours[each.side], canvas.px(60)), box.left + 40, box.centery
            )
            canvas.paragraph(
                self._best[1], FRect(box.left + 80, box.top + 12, box.width - 90, 52), size + 1, theme.GOLD
            )
            top += 76
        for row, label in enumerate(("Wounds lost", "Hits landed", "Hits on average"), 1):
            canvas.text(label, room.left, top + 10 + 22 * row, 13, theme.FAINT)
        for side, (force, tally) in enumerate(zip(view.scenario.forces, self._losses, strict=True)):
            x, ink = room.left + 130 + (side + 0.5) * (room.width - 130) / 2, theme.legible(view.colours[side])
            canvas.text(force.name, x, top + 10, 14, ink, bold=True, width=200, anchor="center")
            for row, value in enumerate(
                (f"{tally.wounds_lost} of {tally.wounds}", tally.hits, f"{tally.expected_hits:.1f}"), 1
            ):
                canvas.text(str(value), x, top + 10 + 22 * row, 13, anchor="center")
        canvas.button_row(room, buttons, main)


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
        canvas.button(
            label, FRect(room.left, room.top + 44 + 40 * place, room.width, 33), partial(choose, players), not place
        )
    canvas.button_row(room.inflate(-280, 0), [("Cancel", close)], "")
    canvas.main = partial(choose, choices[0][1])
