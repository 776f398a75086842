"""A step's question, as a text box and buttons."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from skirmish.campaign import prompts as p
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.window import Window
from skirmish.words import sentence

_MOST_BUTTONS = 8


class QuestionBox:
    """`typed` is the answer so far. `more` are further buttons."""

    def __init__(self, window: Window, question: p.Question, answer: Callable[[str], None]) -> None:
        self._window, self.question, self._answer = window, question, answer
        self.typed = self.offered = "" if isinstance(question, p.AskToRoll) else question.default or ""
        self.has_text = not isinstance(question, p.AskChoice | p.AskYesNo) and (
            question.several or not question.choices
        )
        self.has_text |= isinstance(question, p.AskSuggested | p.AskToRoll)

    def send(self) -> None:
        self._answer(self.typed)

    def _words(self) -> list[str]:
        """The choices that the answer is made of so far."""
        known = [answer for _, answer in self.question.choices]
        return [answer for answer in known if f" {answer} " in f" {self.typed} "]

    def _toggle(self, answer: str) -> None:
        words = [word for word in self._words() if word != "none"]
        words = [word for word in words if word != answer] if answer in words else [*words, answer]
        self.typed = (
            "none" if answer == "none" or (not words and self.question.default != "nobody") else " ".join(words)
        )

    def draw(self, canvas: Canvas, room: FRect, more: list[tuple[str, Press, bool]]) -> None:
        question = self.question
        words = "Roll?" if isinstance(question, p.AskToRoll) else question.text
        top = room.top + canvas.paragraph(words, FRect(room.topleft, (room.width, 42)), 15, theme.GOLD) + 6
        if self.has_text:
            blank = "or type the faces of your own dice" if isinstance(question, p.AskToRoll) else ""
            box = FRect(room.left, top, room.width, 30)
            canvas.field("Answer", box, self.typed, partial(setattr, self, "typed"), blank, self.send)
            top += 36
        if isinstance(question, p.AskSuggested) and question.gloss and self.typed == question.default:
            canvas.text(sentence(question.gloss), room.left, top + 6, 13, theme.FAINT, width=room.width)
            top += 22
        self._draw_choices(canvas, room, top)
        row: list[tuple[str, Press, bool]] = []
        if self.has_text and not isinstance(question, p.AskToRoll):
            row.append(("OK", self.send, True))
        if isinstance(question, p.AskSuggested):
            row.append(("Roll another", partial(self._answer, "again"), False))
        canvas.buttons(room.left, room.bottom - 28, [*row, *more])

    def _draw_choices(self, canvas: Canvas, room: FRect, top: float) -> None:
        question, x = self.question, room.left
        take = self._toggle if question.several else self._answer
        if len(question.choices) > _MOST_BUTTONS:
            picker = Picker(
                question.text, {f"{n}. {label}": a for n, (label, a) in enumerate(question.choices, 1)}, take
            )
            canvas.buttons(x, top, [("Choose…", partial(setattr, self._window, "modal", picker), False)])
            return
        widest = room.width if len(question.choices) <= 3 else room.width / (2 if len(question.choices) <= 6 else 4) - 5
        for label, answer in question.choices:
            width = min(widest, canvas.width_of(label, 13) + 24)
            x, top = (x, top) if x + width <= room.right + 1 else (room.left, top + 32)
            lit = answer in self._words() if question.several else answer == question.default
            canvas.button(label, FRect(x, top, width, 28), partial(take, answer), lit)
            x += width + 5
