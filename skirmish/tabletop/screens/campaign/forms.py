"""A step's form: every question at once, each with its answer so far."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from skirmish.campaign.prompts import Choice, Field, Form
from skirmish.tabletop.screens.choosing import ask_roster
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.window import Window

_LABEL, _ROW, _ABOUT, _OPTION = 156, 31, 17, 36
_MOST_BUTTONS = 8


class FormBox:
    def __init__(self, window: Window, canvas: Canvas, form: Form, answer: Callable[[str], None], width: float) -> None:
        self._window, self._canvas, self._form, self._answer, self._width = window, canvas, form, answer, width
        self._size = 13.5 * canvas.text_size
        self._notes = [line for note in form.notes for line in canvas.wrapped(note, self._size, width, 3)][:8]
        self._pointed: Choice | None = None
        self._is_roomy = len(form.fields) <= 5 or width > 800

    @property
    def height(self) -> float:
        return 70 + sum(map(self._height_of, self._form.fields)) + 1.35 * self._size * len(self._notes)

    def _height_of(self, field: Field) -> float:
        if self._is_a_menu(field):
            return _OPTION * len(field.choices) if self._is_tall(field) else _ROW + _ABOUT + 6
        return _ROW * (1 + (field.typed and bool(field.choices))) + (_ABOUT if self._is_roomy and _about(field) else 0)

    @staticmethod
    def _is_a_menu(field: Field) -> bool:
        return field.ends and bool(field.choices)

    @staticmethod
    def _is_tall(field: Field) -> bool:
        """A few choices, each of which is told in full."""
        return len(field.choices) <= 3

    def _set(self, field: Field, value: str) -> None:
        self._answer(f"{field.name}: {value}")

    def _toggle(self, field: Field, answer: str) -> None:
        self._set(field, " ".join(set(field.value.split()) - {"none"} ^ {answer}) or "none")

    def draw(self, room: FRect) -> None:
        canvas, form, top = self._canvas, self._form, room.top + 30
        canvas.text(form.title, room.left, room.top + 11, 17, theme.GOLD, bold=True, width=room.width)
        for field in form.fields:
            box = FRect(room.left, top, room.width, self._height_of(field))
            self._draw_menu(box, field) if self._is_a_menu(field) else self._draw_field(box, field)
            top = box.bottom
        for place, line in enumerate(self._notes):
            canvas.text(
                line, room.left, top + (place + 0.6) * 1.35 * self._size, self._size, theme.STEEL, width=room.width
            )
        canvas.main = partial(self._answer, "")
        row: list[tuple[str, Press, bool]] = [
            ("Back", partial(self._answer, "back"), False),
            ("Cancel", partial(self._answer, "cancel"), False),
        ]
        canvas.buttons(room.left, room.bottom - 30, row)
        canvas.way_out = row[1][1]
        if not any(map(self._is_a_menu, form.fields)):
            canvas.button(form.submit, FRect(room.right - 150, room.bottom - 32, 150, 32), canvas.main, lit=True)

    def _draw_menu(self, box: FRect, field: Field) -> None:
        canvas = self._canvas
        if not self._is_tall(field):
            self._draw_choices(FRect(box.topleft, (box.width, _ROW)), field)
            canvas.text(_about(field, self._pointed), box.left, box.top + _ROW + 12, 12, theme.FAINT, width=box.width)
            return
        for place, choice in enumerate(field.choices):
            button = FRect(box.left, box.top + place * _OPTION, 190, _OPTION - 5)
            canvas.button(choice.label, button, partial(self._set, field, choice.answer), choice.answer == field.value)
            canvas.paragraph(
                choice.about, FRect(button.right + 10, button.top, box.width - 200, _OPTION), 12, theme.FAINT
            )

    def _draw_field(self, box: FRect, field: Field) -> None:
        canvas, self._pointed = self._canvas, None
        canvas.text(field.label, box.left, box.top + 14, 13, theme.FAINT, width=_LABEL - 6)
        line = FRect(box.left + _LABEL, box.top, box.width - _LABEL, _ROW - 4)
        if field.choices:
            self._draw_choices(line, field)
            line = line.move(0, _ROW)
        if field.typed:
            self._draw_text(line, field)
        if self._is_roomy:
            canvas.text(_about(field, self._pointed), line.left, box.bottom - 11, 11.5, theme.FAINT, width=line.width)

    def _draw_text(self, line: FRect, field: Field) -> None:
        canvas, right = self._canvas, line.right + 5
        if field.rolled:
            right = canvas.buttons_to(line.right, line.top, [("Roll", partial(self._set, field, "again"), False)])
            canvas.hotspot(
                f"Roll {field.name}",
                FRect(right, line.top, line.right - right, 28),
                partial(self._set, field, "again"),
                False,
            )
        if field.name == "warband":
            ask = partial(ask_roster, self._window, "the warband", lambda path: self._set(field, str(path)))
            right = canvas.buttons_to(right - 5, line.top, [("A spreadsheet…", ask, False)])
        canvas.field(field.name, line.move_to(width=right - 5 - line.left), field.value, partial(self._set, field), "")

    def _draw_choices(self, line: FRect, field: Field) -> None:
        canvas, take = self._canvas, partial(self._toggle if field.several else self._set, field)
        chosen, self._pointed = field.value.split() if field.several else [field.value], None
        widths = [canvas.width_of(each.label, 13) + 18 for each in field.choices]
        if not field.several and (len(widths) > _MOST_BUTTONS or sum(widths) > 1.5 * line.width):
            picker = Picker(field.label, {f"{each.answer}. {each.label}": each.answer for each in field.choices}, take)
            label = next((each.label for each in field.choices if each.answer in chosen), "Choose…")
            canvas.button(label, line, partial(setattr, self._window, "modal", picker))
            return
        x, squeeze = line.left, (line.width - 4 * len(widths)) / sum(widths)
        for choice, width in zip(field.choices, widths, strict=True):
            box = FRect(x, line.top, width * (squeeze if field.ends else min(1.0, squeeze)), line.height)
            canvas.button(choice.label, box, partial(take, choice.answer), choice.answer in chosen)
            x, self._pointed = box.right + 4, choice if canvas.hovering(box) else self._pointed


def _about(field: Field, pointed: Choice | None = None) -> str:
    """What the choice under the pointer means, or else those that are made."""
    made = [each.about for each in field.choices if each.answer in field.value.split() and each.about]
    if pointed and pointed.about:
        return pointed.about
    return (
        " ".join(made)
        or field.about.replace("`", "")
        or ("Point at one for what it does." if field.several and field.choices[0].about else "")
    )
