"""The panel in which the selected part's values are shown, stepped and typed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from pygame import FRect

from skirmish.lab.studies.varying import spelled
from skirmish.scenario import values as v
from skirmish.scenario.changes import value_in_force
from skirmish.scenario.files.document import kinds
from skirmish.scenario.files.schema import about
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas

_WIDE = ("name", "names", "description", "rect", "circle", "polygon", "units", "order", "force", "first", "at")
_ROW = 27


def _keys(part: Any) -> list[str]:
    unused = {"format", *(shape for shape in ("rect", "circle", "polygon") if getattr(part, shape, 0) is None)}
    keys = [key for key, kind in kinds(type(part)).items() if not isinstance(kind, v.Section | v.Sections)]
    keys = [key for key in keys if key not in unused and (key != "angle" or part.rect or part.angle)]
    return sorted(keys, key=lambda key: (key != "name", key in _WIDE))


def _text(value: object) -> str:
    if isinstance(value, tuple) and not (value and isinstance(value[0], tuple)):
        return ", ".join(map(spelled, value))
    return "" if value is None else spelled(value)


class Inspector:
    """`put` sets a key to what was typed, and says whether it was accepted. `hint` is about the key pointed at."""

    def __init__(self, put: Callable[[str, object], bool]) -> None:
        self._put = put
        self.typing: str | None = None
        self.hint = ""
        self._typed, self._untouched = "", True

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
            later = [key for key in _keys(part)[_keys(part).index(self.typing) + 1 :] if _is_typed(part, key)]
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
        kind, value = kinds(type(part))[key], value_in_force(part, key)
        if key == self.typing or not self.finish():
            return
        if isinstance(kind, v.Choice):
            place = kind.options.index(value) + (step or 1) if value in kind.options else 0
            self._put(key, kind.options[place % len(kind.options)])
        elif isinstance(kind, v.Flag):
            self._put(key, not value)
        elif not step:
            self._begin(part, key)
        else:
            self._put(key, round(value + step, 4) if isinstance(value, int | float) else kind.low)

    def draw(self, canvas: Canvas, room: FRect, part: Any) -> float:
        """Returns the height taken."""
        self.hint, column, top = "", 0, room.top
        for key in _keys(part):
            wide = key in _WIDE or len(_keys(part)) < 9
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
        canvas.panel(field, theme.BACKDROP if _is_typed(part, key) else theme.RAISED, 4, theme.GOLD if typing else None)
        text = self._typed if typing else _text(value_in_force(part, key)) or "-"
        while typing and canvas.width_of(text, 13) > field.width - 14:
            text = text[max(1, len(text) - 80) :]
        ink = theme.GOLD if typing and self._untouched else theme.FAINT if value is None and not typing else theme.INK
        taken = canvas.text(text, field.left + 6, field.centery, 13, ink, width=field.width - 10)
        if typing:
            canvas.panel(FRect(field.left + 7 + taken, field.top + 5, 1.5, field.height - 10), theme.GOLD)
        canvas.hotspot(key, field, partial(self._press, part, key, 0))


def _is_typed(part: Any, key: str) -> bool:
    return not isinstance(kinds(type(part))[key], v.Choice | v.Flag)
