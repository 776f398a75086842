"""The panel in which the selected part's values are shown, stepped and typed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from pygame import FRect

from skirmish.lab.studies.varying import spelled
from skirmish.scenario import values as v
from skirmish.scenario.changes import value_in_force
from skirmish.scenario.files.document import Where, kinds
from skirmish.scenario.files.schema import about
from skirmish.scenario.model import Unit
from skirmish.tabletop.screens.battle.orders import weapon_label
from skirmish.tabletop.screens.editor.pages import PAGES, WIDE, keys_of
from skirmish.tabletop.table.scenery import MATS, mat_of
from skirmish.tabletop.table.sprites import FIGURES
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

_ROW = 27
_STEPS = {"breaks_at": 0.05, "thickness": 0.1}
_LOOKS = {"mat": MATS, "figure": ("", *FIGURES)}
_IGNORES = ((), ("range",), ("cover",), ("range", "cover"))


def _options(part: Any, key: str) -> tuple[object, ...]:
    """The values that a click goes through; none for a key that is typed."""
    kind = kinds(type(part))[key]
    if isinstance(kind, v.Choice | v.Flag):
        return kind.options if isinstance(kind, v.Choice) else (False, True)
    return _IGNORES if key == "ignores" else _LOOKS.get(key, ())


def _in_force(part: Any, key: str) -> object:
    return mat_of(part) if key == "mat" else value_in_force(part, key)


def _text(value: object) -> str:
    if isinstance(value, tuple) and not (value and isinstance(value[0], tuple)):
        return ", ".join(map(spelled, value))
    return "" if value is None else spelled(value)


class Inspector:
    """`put` sets a key to what was typed, and says whether it was accepted. `hint` is about the key pointed at.

    `page` and `weapon` say which of a unit's keys show. Weapon 0 is its own stats.
    """

    def __init__(self, put: Callable[[str, object], bool]) -> None:
        self._put = put
        self.typing: str | None = None
        self.hint = ""
        self.page, self.weapon = PAGES[0], 0
        self._typed, self._untouched = "", True

    def inside(self, part: Any) -> Where:
        """The way from the selected part to the one whose keys show."""
        if isinstance(part, Unit) and self.page == "Aura":
            return ("aura",)
        if isinstance(part, Unit) and self.page == "Weapons" and 0 < self.weapon <= len(part.weapons):
            return "weapons", self.weapon - 1
        return ()

    def turn_to(self, page: str, weapon: int = 0) -> None:
        if self.finish():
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

    def handle(self, event: pygame.Event, part: Any) -> bool:
        """Says whether the event was typing."""
        if self.typing is None or event.type not in (pygame.KEYDOWN, pygame.TEXTINPUT):
            return False
        if event.type == pygame.TEXTINPUT:
            self._typed, self._untouched = ("" if self._untouched else self._typed) + event.text, False
        elif event.key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            self._typed, self._untouched = "" if self._untouched else self._typed[:-1], False
        elif event.key in (pygame.K_RIGHT, pygame.K_END):
            self._untouched = False
        elif event.key == pygame.K_ESCAPE:
            self.typing = None
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_TAB):
            keys = keys_of(part, self.page)
            later = [key for key in keys[keys.index(self.typing) + 1 :] if not _options(part, key)]
            if self.finish() and event.key == pygame.K_TAB and later:
                self._begin(part, later[0])
        return True

    def finish(self) -> bool:
        if self.typing and (self._untouched or self._put(self.typing, self._typed.strip())):
            self.typing = None
        return self.typing is None

    def _begin(self, part: Any, key: str) -> None:
        self.typing, self._typed, self._untouched = key, _text(getattr(part, key)), True

    def _press(self, part: Any, key: str, step: int) -> None:
        kind, value = kinds(type(part))[key], _in_force(part, key)
        if key == self.typing or not self.finish():
            return
        if options := _options(part, key):
            value = "" if value is None else value
            self._put(key, options[(options.index(value) + 1) % len(options) if value in options else 0])
        elif not step:
            self._begin(part, key)
        else:
            self._put(key, round(value + step * _STEPS.get(key, 1), 4) if isinstance(value, int | float) else kind.low)

    def draw(self, canvas: Canvas, room: FRect, part: Any) -> float:
        """Returns the height taken."""
        self.hint, column, top = "", 0, room.top
        for key in (keys := keys_of(part, self.page)):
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
        canvas.text(key.replace("_", " "), box.left, box.centery, 12, theme.FAINT, width=76)
        field = FRect(box.left + 76, box.top, box.width - 76, box.height)
        if canvas.hovering(box) or (key == self.typing and not self.hint):
            self.hint = f"{key}: {about(type(part), key)}"
        number = isinstance(value, int | float) or isinstance(kind, v.Whole)
        if number and not isinstance(kind, v.Flag):
            for step, sign, left in ((-1, "-", field.left), (1, "+", field.right - 22)):
                button = FRect(left, field.top, 22, field.height)
                canvas.panel(button, theme.HOVERED if canvas.hovering(button) else theme.RAISED, 4)
                canvas.text(sign, *button.center, 14, anchor="center")
                canvas.hotspot(f"{key} {sign}", button, partial(self._press, part, key, step))
            field = field.inflate(-48, 0)
        typing = key == self.typing
        canvas.panel(field, theme.RAISED if _options(part, key) else theme.BACKDROP, 4, theme.GOLD if typing else None)
        text = self._typed if typing else _text(_in_force(part, key)) or "-"
        while typing and canvas.width_of(text, 13) > field.width - 14:
            text = text[max(1, len(text) - 80) :]
        ink = theme.GOLD if typing and self._untouched else theme.FAINT if value is None and not typing else theme.INK
        taken = canvas.text(text, field.left + 6, field.centery, 13, ink, width=field.width - 10)
        if typing:
            canvas.panel(FRect(field.left + 7 + taken, field.top + 5, 1.5, field.height - 10), theme.GOLD)
        canvas.hotspot(key, field, partial(self._press, part, key, 0))
