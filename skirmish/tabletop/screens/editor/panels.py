"""The editor's live win shares, its list of problems, and its dialogs."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from skirmish.lab.stats.intervals import widened
from skirmish.lab.studies.expectations import claim
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.model import TERRAIN_KINDS, Scenario
from skirmish.tabletop.screens.battle import dialogs
from skirmish.tabletop.screens.editor.live_estimate import LiveEstimate
from skirmish.tabletop.screens.labels import Wording
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.window import in_window_words
from skirmish.words import COMPILING, count, percent, sentence

HELP: dialogs.Help = {
    "On the table": [
        ("Click", "Select; Tab selects the next"),
        ("Drag", "Move one; the arrow keys nudge all copies"),
        ("Square handle", "Resize, or move a corner or a point"),
        ("Round handle", "Turn; so do R and Shift R"),
        ("Shift", "Hold it to drag without snapping"),
        ("Wheel", "Zoom; drag with the right button to pan"),
        ("Delete", "Remove"),
        ("C", "Copy"),
    ],
    "Values and the file": [
        ("Click a value", "Type over it, or choose the next"),
        ("Enter, Tab", "Accept it; blank is the default"),
        ("Esc", "Cancel, or select nothing"),
        ("Z, Y", "Undo, redo"),
        ("S", "Save, keeping the file's comments"),
        ("W", "Watch a battle"),
        ("H or F1", "This help"),
    ],
}


def draw_shares(canvas: Canvas, box: FRect, live: LiveEstimate, colours: Sequence[theme.Colour]) -> None:
    batch = live.study.result
    if batch is None:
        wrong = any(fault.severity == "error" for fault in live.faults or ())
        waiting = (
            "Mend the errors to see the win shares." if wrong else COMPILING if live.study.compiling else "Playing…"
        )
        canvas.text(waiting, *box.center, 14, theme.BAD if wrong else theme.FAINT, width=box.width, anchor="center")
        return
    (first, second), draws = map(batch.win_share, batch.wins), batch.draw_share()
    left = box.left
    for estimate, colour in ((first, colours[0]), (draws, theme.HOVERED), (second, colours[1])):
        canvas.panel(FRect(left, box.bottom - 15, box.width * estimate.value, 9), colour)
        left += box.width * estimate.value
    canvas.panel(FRect(box.centerx - 1, box.bottom - 18, 2, 15), theme.INK)
    for side, (estimate, force) in enumerate(zip((first, second), live.scenario.forces, strict=True)):
        x, anchor, way = (box.right, "midright", -1) if side else (box.left, "midleft", 1)
        figure = (
            f"{percent(estimate.value)} ± {100 * widened(estimate, batch.drill.luck if batch.drill else 0).margin:.1f}"
        )
        taken = canvas.text(figure, x, box.top + 16, 15, bold=True, anchor=anchor) + 10
        ink, room = theme.legible(colours[side]), box.width / 2 - 120 - taken
        canvas.text(force.name, x + way * taken, box.top + 16, 15, ink, bold=True, width=room, anchor=anchor)
    played = f"{count(batch.battles, 'battle')}, {percent(draws.value)} drawn"
    if batch.provisional:
        played = "Provisional, while they practise"
    elif batch.verdict.startswith(("Stalemate", "Unsettled")):
        played = f"{batch.verdict.partition(':')[0]}: see the lab"
    elif batch.unsimulated:
        played = f"{count(len(batch.unsimulated), 'special')} not simulated"
    canvas.text(played, box.centerx, box.top + 16, 12, theme.FAINT, anchor="center")


def draw_problems(canvas: Canvas, box: FRect, faults: Sequence[Fault] | None, go_to: Callable[[Fault], None]) -> None:
    canvas.panel(box, theme.PANEL, 8)
    room = box.inflate(-24, -16)
    errors = sum(fault.severity == "error" for fault in faults or ())
    title = f"{count(errors, 'error')}, {count(len(faults) - errors, 'warning')}" if faults else "No problems"
    ink = theme.BAD if errors else theme.GOLD if faults else theme.GOOD
    canvas.text("Checking…" if faults is None else title, room.left, room.top + 9, 14, ink, bold=True)
    top = room.top + 22
    for place, fault in enumerate(faults or ()):
        if room.bottom - top < 16:
            break
        ink = theme.BAD if fault.severity == "error" else theme.INK
        height = canvas.paragraph(
            in_window_words([fault.message]),
            FRect(room.left, top, room.width, room.bottom - top),
            12,
            ink,
        )
        canvas.hotspot(f"Problem {place + 1}", FRect(room.left, top, room.width, height), partial(go_to, fault))
        top += height + 6


def draw_palette(
    canvas: Canvas, shape: str, set_shape: Callable[[str], None], add: Callable[[str], None], close: Callable[[], None]
) -> None:
    room = canvas.dialog("Add terrain", 700, 400)
    shapes = {"rect": "Rectangle", "circle": "Circle", "polygon": "Draw a polygon", "line": "Draw a line"}
    canvas.buttons(
        room.left, room.top, [(label, partial(set_shape, key), key == shape) for key, label in shapes.items()]
    )
    for place, (kind, (cover, sight, going)) in enumerate(TERRAIN_KINDS.items()):
        box = FRect(room.left + place % 2 * 330, room.top + 44 + place // 2 * 38, 86, 30)
        canvas.button(kind.capitalize(), box, partial(add, kind))
        effects = [f"cover {cover}"] * bool(cover) + [f"{sight} sight"] * (sight != "clear") + [going]
        canvas.text(", ".join(effects), box.right + 8, box.centery, 12, theme.FAINT, width=230)
    canvas.button_row(room.inflate(-520, 0), [("Cancel", close)])


def draw_expectations(
    canvas: Canvas, room: FRect, scenario: Scenario, selected: Where, select: Callable[[Where], None]
) -> float:
    """Five rows, round the one that is selected. Returns the height taken."""
    chosen = int(selected[1]) if len(selected) > 1 else -1
    first = max(0, min(chosen - 2, len(scenario.expect) - 5))
    for row, expectation in enumerate(shown := scenario.expect[first : first + 5]):
        box = FRect(room.left, room.top + 28 * row, room.width, 25)
        canvas.button(
            sentence(Wording(scenario)(claim(expectation))),
            box,
            partial(select, ("expect", first + row)),
            first + row == chosen,
        )
    if not shown:
        canvas.text("Say what should hold, and the lab will test it.", room.left, room.top + 12, 13, theme.FAINT)
    return 28 * max(1, len(shown)) + 6
