"""The panel in which the selected part's values are shown, stepped and typed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pygame import FRect

from skirmish.files import link_to
from skirmish.lab.studies.varying import settings, spelled
from skirmish.scenario import values as v
from skirmish.scenario.changes import value_in_force
from skirmish.scenario.files.document import Where, kinds
from skirmish.scenario.looks import FIGURES, MATS, figure_of, mat_of
from skirmish.scenario.model import Scenario, Unit
from skirmish.tabletop.screens.battle.orders import weapon_label
from skirmish.tabletop.screens.choosing import PICTURES
from skirmish.tabletop.screens.editor import rule_menus
from skirmish.tabletop.screens.editor.pages import PAGES, WIDE, keys_of
from skirmish.tabletop.screens.labels import choice_label, length_shown, length_typed
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.window import Window

_ROW = 27
_STEPS = {"breaks_at": 0.05, "thickness": 0.1}
_HINTS = {
    "set": "Changes for this expectation only, as in Red.commander=rush; rounds=8",
    "between": "The least and the most, as in 40% to 60%. For rounds, as in 3 to 5",
}
_IGNORES = ((), ("range",), ("cover",), ("range", "cover"))


def _options(part: Any, key: str) -> tuple[object, ...]:
    """The values that a click goes through; none for a key that is typed."""
    kind = kinds(type(part))[key]
    if isinstance(kind, v.Choice | v.Flag):
        return kind.options if isinstance(kind, v.Choice) else ("no", "yes")
    return _IGNORES if key == "ignores" else ()


def _in_force(part: Any, key: str) -> object:
    if key in ("mat", "figure"):
        return mat_of(part) if key == "mat" else figure_of(part)
    shown = value_in_force(part, key)
    return {True: "yes", False: "no"}[shown] if isinstance(shown, bool) else shown


def _text(part: Any, key: str, value: Any) -> str:
    if key == "between":
        return " to ".join(spelled(each) if part.measure == "rounds" else f"{100 * each:.10g}%" for each in value)
    if key == "set":
        return "; ".join(settings(dict(value)))
    if isinstance(value, tuple) and not (value and isinstance(value[0], tuple)):
        return ", ".join(map(spelled, value))
    return "" if value is None else spelled(value)


class Inspector:
    """`put` sets a key to what was typed, and says whether it was accepted. `hint` is about the key pointed at.

    `page` and `weapon` say which of a unit's keys show. Weapon 0 is its own stats. `prefix` tells two panels apart.
    """

    def __init__(self, window: Window, put: Callable[[str, object], bool], prefix: str = "") -> None:
        self._window, self._put, self._prefix = window, put, prefix
        self.hint = ""
        self.page, self.weapon = PAGES[0], 0
        self.names: dict[str, list[str]] = {}  # for the keys that name a force or a unit
        self.scenario = Scenario()  # whose rules and names the menus offer
        self.folder = Path()  # from which pictures' paths start

    def inside(self, part: Any) -> Where:
        """The way from the selected part to the one whose keys show."""
        if isinstance(part, Unit) and self.page == "Aura":
            return ("aura",)
        if isinstance(part, Unit) and self.page == "Weapons" and 0 < self.weapon <= len(part.weapons):
            return "weapons", self.weapon - 1
        return ()

    def turn_to(self, page: str, weapon: int = 0) -> None:
        self.page, self.weapon = page, weapon

    def draw_pages(
        self,
        canvas: Canvas,
        room: FRect,
        unit: Unit,
        add: Callable[[], object] | None,
        remove: Callable[[], object] | None,
    ) -> float:
        """The buttons that choose among a unit's pages and weapons. Returns the height taken."""
        width = (room.width - 72) / len(PAGES)
        canvas.text(unit.name, room.left, room.top + 12, 13, bold=True, width=72)
        for place, page in enumerate(PAGES):
            box = FRect(room.left + 76 + place * width, room.top, width - 4, 24)
            canvas.button(page, box, partial(self.turn_to, page), page == self.page)
        if self.page != "Weapons":
            return 32
        shown = self.weapon if self.inside(unit) else 0
        row: list[tuple[str, Callable[[], object] | None, bool]] = [
            (weapon_label(weapon), partial(self.turn_to, self.page, place), place == shown)
            for place, weapon in enumerate(unit.arms)
        ]
        row += [("Add weapon", add, False), ("Remove weapon", remove if shown else None, False)]
        width = (room.width + 4) / 3
        for place, (label, press, lit) in enumerate(row):
            box = FRect(room.left + place % 3 * width, room.top + 32 + place // 3 * _ROW, width - 4, _ROW - 3)
            canvas.button(label, box, press, lit)
        return 38 + -(-len(row) // 3) * _ROW

    def _choose(self, key: str) -> None:
        if key == "image":
            link = lambda path: self._put(key, link_to(path.resolve(), self.folder / "scenario"))  # noqa: E731
            self._window.modal = FileDialog("A picture", PICTURES, link)
            return
        names = {"mat": MATS, "figure": FIGURES}.get(key) or self.names[key]
        choices = {"(the default)": "", **{name: name for name in names}}
        self._window.modal = Picker(f"Which {key.replace('first', 'force')}?", choices, partial(self._put, key))

    def _add_from_menu(self, part: Any, key: str) -> None:
        def take(chosen: str) -> None:
            self._put(key, chosen if key in ("target", "when") else (*getattr(part, key), chosen))

        if key == "specials":
            rule_menus.ask_special(self._window, self.scenario, take)
        elif key == "when":
            rule_menus.ask_moment(self._window, part, take)
        else:
            rule_menus.ask_phrase(self._window, self.scenario, part, key, take)

    def _press(self, part: Any, key: str, step: int) -> None:
        kind, value = kinds(type(part))[key], _in_force(part, key)
        if key == "when":
            self._add_from_menu(part, key)
        elif options := _options(part, key):
            value = "" if value is None else value
            self._put(key, options[(options.index(value) + 1) % len(options) if value in options else 0])
        elif (
            isinstance(kind, v.Base)
            and isinstance(value, float)
            and length_shown(kind, str(value), False).endswith("mm")
        ):
            self._put(key, f"{5 * (round(value * 25.4 / 5) + step)}mm")
        else:
            self._put(key, round(value + step * _STEPS.get(key, 1), 4) if isinstance(value, int | float) else kind.low)

    def draw(self, canvas: Canvas, room: FRect, part: Any, keys: Sequence[str] = ()) -> float:
        """Returns the height taken."""
        self.hint, column, top = "", 0, room.top
        for key in (keys := keys or keys_of(part, self.page)):
            wide = key in WIDE or len(keys) < 10
            if wide and column:
                column, top = 0, top + _ROW
            box = FRect(
                room.left + column * (room.width / 2 + 4), top, room.width if wide else room.width / 2 - 4, _ROW - 3
            )
            self._draw_field(canvas, box, part, key)
            column, top = (0, top + _ROW) if wide or column else (1, top)
        return top + _ROW * column - room.top

    def _draw_field(self, canvas: Canvas, box: FRect, part: Any, key: str) -> None:
        kind, value = kinds(type(part))[key], getattr(part, key)
        label, metric = v.label_of(type(part), key), self._window.settings.metric
        canvas.text(label, box.left, box.centery, 12, theme.FAINT, width=76)
        field = FRect(box.left + 76, box.top, box.width - 76, box.height)
        if canvas.hovering(box) or (self._prefix + key == self._window.typing and not self.hint):
            self.hint = f"{label}: {_HINTS.get(key) or v.keys_of(type(part))[key].about.replace('`', '')}"
        number = isinstance(value, int | float) or isinstance(kind, v.Whole)
        if number and not isinstance(kind, v.Flag):
            for step, sign, left in ((-1, "-", field.left), (1, "+", field.right - 17)):
                button = FRect(left, field.top, 17, field.height)
                canvas.panel(button, theme.HOVERED if canvas.hovering(button) else theme.RAISED, 4)
                canvas.text(sign, *button.center, 14, anchor="center")
                canvas.hotspot(f"{self._prefix}{key} {sign}", button, partial(self._press, part, key, step))
            field = field.inflate(-36, 0)
        in_force = length_shown(kind, _text(part, key, _in_force(part, key)), metric) or "-"
        in_force, name = (
            choice_label(in_force) if _options(part, key) and key != "when" else in_force,
            self._prefix + key,
        )
        if key == "image":
            canvas.button("Choose…", FRect(field.right - 70, field.top, 70, field.height), partial(self._choose, key))
            field.width -= 74
        if key in ("specials", "if_", "do", "target"):
            box = FRect(field.right - 54, field.top, 54, field.height)
            canvas.panel(box, theme.HOVERED if canvas.hovering(box) else theme.RAISED, 4)
            canvas.text("Pick…" if key == "target" else "Add…", *box.center, 13, anchor="center")
            canvas.hotspot(f"{name} menu", box, partial(self._add_from_menu, part, key))
            field.width -= 58
        if (listed := key in ("mat", "figure", *self.names)) or _options(part, key):
            canvas.panel(field, theme.HOVERED if canvas.hovering(field) else theme.RAISED, 4)
            ink = theme.FAINT if value is None else theme.INK
            canvas.text(in_force, field.left + 6, field.centery, 13, ink, width=field.width - 10)
            canvas.hotspot(name, field, partial(self._choose, key) if listed else partial(self._press, part, key, 0))
        else:
            text = length_shown(kind, _text(part, key, value), metric)
            canvas.field(name, field, text, lambda typed: self._put(key, length_typed(kind, typed, metric)), in_force)
