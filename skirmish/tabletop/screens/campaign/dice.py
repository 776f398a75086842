"""A roll in the journal: its dice tumble, and those that decided it turn gold."""

from pygame import FRect

from skirmish.campaign.prompts import DiceRow, ShowDice
from skirmish.tabletop.art import sprites
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.pane import Drawing

TUMBLE = 0.6  # seconds
_LABEL = 78


class RolledDice(Drawing):
    """`age` is in seconds, from when it was first on the screen."""

    def __init__(self, roll: ShowDice) -> None:
        self._roll, self.age = roll, 0.0
        self._step = 46 if len(roll.rows) <= 2 else 25

    def height(self, canvas: Canvas, width: float) -> float:
        return len(self._roll.rows) * self._step + 36

    def draw(self, canvas: Canvas, room: FRect) -> None:
        most = max(len(row.faces) for row in self._roll.rows)
        for place, row in enumerate(self._roll.rows):
            self._draw_row(canvas, FRect(room.left, room.top + place * self._step, room.width, self._step), row, most)
        if self.age >= TUMBLE:
            ink = {True: theme.GOOD, False: theme.BAD, None: theme.INK}[self._roll.succeeded]
            canvas.text(self._roll.outcome, room.left, room.bottom - 20, 17, ink, bold=True, width=room.width)

    def _draw_row(self, canvas: Canvas, box: FRect, row: DiceRow, most: int) -> None:
        step, has_landed = min(box.height, (box.width - _LABEL) / 2 / most), self.age >= TUMBLE
        canvas.text(row.label, box.left, box.centery, 13, theme.FAINT, width=_LABEL - 4)
        for place, face in enumerate(row.faces):
            colour = (
                theme.GOLD if has_landed and place in row.counted else theme.ENEMY if row.is_theirs else theme.WARBAND
            )
            face = face if has_landed else (face + int(self.age * 16) * (5 - 4 * (place % 2))) % 6 + 1
            canvas.blit(
                sprites.die(face, colour, canvas.px(step * 0.86)), box.left + _LABEL + (place + 0.5) * step, box.centery
            )
        if has_landed:
            words = FRect(box.left + _LABEL + most * step + 10, 0, box.width - _LABEL - most * step - 10, box.height)
            lines = len(canvas.wrapped(row.reading, 13, words.width, 2))
            canvas.paragraph(row.reading, words.move_to(top=box.centery - 8.8 * lines), 13)
