"""Boxes that hold up the screen until they are answered: a question, and a list to pick from."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pygame
from pygame import FRect

from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.tabletop.widgets.rows import ROW, Rows


class Modal:
    done = False
    types_in: str | None = None  # a field that always has the keyboard

    def handle(self, event: pygame.Event) -> bool:
        """It is offered each event first, and says whether it has used it."""
        return False

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def close(self, then: Callable[[], object] | None = None) -> None:
        self.done = True
        if then:
            then()


class Question(Modal):
    """A choice with no deed just closes it. With more than three, they go one under another.

    Enter takes the `main` choice, or else the first of a row.
    """

    def __init__(self, title: str, text: str, choices: Buttons = (("OK", None),), main: str | None = None) -> None:
        self.title, self.text, self._choices, self._main = title, text, choices, main

    def draw(self, canvas: Canvas) -> None:
        buttons = [(label, partial(self.close, deed)) for label, deed in self._choices]
        stacked, size = len(buttons) > 3, 14 * canvas.text_size
        width, step = 420 if stacked else 600, 1.43 * size
        lines = [part for line in self.text.splitlines() for part in canvas.wrapped(line, size, width - 48, 8)][:20]
        room = canvas.dialog(self.title, width, 86 + step * len(lines) + 40 * (len(buttons) if stacked else 1))
        for place, line in enumerate(lines):
            canvas.text(line, room.left, room.top + 8 + step * place, size, width=room.width)
        for place, button in enumerate(buttons if stacked else ()):
            canvas.button_row(room.move(0, 40 * (place + 1 - len(buttons))), [button], self._main or buttons[-1][0])
        if not stacked:
            canvas.button_row(room if len(buttons) > 1 else room.inflate(-400, 0), buttons, self._main or buttons[0][0])


class Picker(Modal):
    def __init__(
        self, title: str, choices: Mapping[str, Any], choose: Callable[[Any], object], width: int = 520
    ) -> None:
        self.title, self._values, self._choose, self._width = title, list(choices.values()), choose, width
        self.rows = Rows(list(choices), self._take, 0 if choices else None)

    def _take(self, place: int) -> None:
        self.close(partial(self._choose, self._values[place]))

    def handle(self, event: pygame.Event) -> bool:
        """A letter moves on to the next row that starts with it."""
        labels, letter = self.rows.labels, getattr(event, "unicode", "") if event.type == pygame.KEYDOWN else ""
        onwards = ((n + 1 + (self.rows.marked or 0)) % len(labels) for n in range(len(labels) * letter.isalnum()))
        if (
            place := next((n for n in onwards if labels[n].casefold().startswith(letter.casefold())), None)
        ) is not None:
            self.rows.mark(place)
        return self.rows.handle(event)

    def draw(self, canvas: Canvas) -> None:
        room = canvas.dialog(self.title, self._width, 124 + ROW * min(18, len(self._values)))
        self.rows.draw(canvas, FRect(room.topleft, (room.width, room.height - 44)))
        take = None if self.rows.marked is None else partial(self._take, self.rows.marked)
        canvas.button_row(room.inflate(320 - self._width, 0), [("Cancel", self.close), ("Choose", take)], "Choose")
