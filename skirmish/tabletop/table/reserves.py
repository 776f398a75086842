"""The shelf under the table, on which reserves wait."""

from collections.abc import Sequence

from pygame import FRect, Rect

from skirmish.battle.position import Position
from skirmish.scenario.model import CALLED, Fielded, Unit, stem_of
from skirmish.tabletop.art import sprites
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel

_ACROSS, _MOST_ROWS = 4, 3
_ROW = 26
_HEADING = 74


def due(unit: Unit) -> str:
    return ("when called" if unit.arrives == CALLED else f"round {unit.arrives}") + (
        f" on {unit.arrives_on}+" if unit.arrives_on else ""
    )


class Shelf:
    """It keeps its height as it empties, so that the table does not jump. Copies of a unit share a place."""

    def __init__(self, units: Sequence[Fielded], colours: Sequence[theme.Colour]) -> None:
        lines: dict[tuple[int, int], list[Fielded]] = {}
        for each in sorted(units, key=lambda each: each.unit.first_round):
            if each.unit.in_reserve and not each.summoned:
                lines.setdefault((each.side, each.entry), []).append(each)
        self._lines, self._colours = list(lines.values()), colours
        self._rows = min(_MOST_ROWS, -(-len(lines) // _ACROSS))
        self._places: list[tuple[Rect, str]] = []

    def unit_at(self, pixel: Pixel) -> str | None:
        return next((unit for place, unit in self._places if place.collidepoint(pixel)), None)

    def draw(self, canvas: Canvas, box: FRect, position: Position) -> FRect:
        """At the foot of `box`. Returns the room that is left for the table."""
        if not self._rows:
            return box
        height = self._rows * _ROW + 4
        shelf = FRect(box.left + 6, box.bottom - height, box.width - 8, height)
        canvas.panel(shelf, theme.PANEL, 8)
        canvas.text("Reserves", shelf.left + 10, shelf.top + 15, 12, theme.FAINT)
        absent = {name for name, state in position.units.items() if state.status == "reserve"}
        waiting = [left for line in self._lines if (left := [each for each in line if each.address in absent])]
        room, width = self._rows * _ACROSS, (shelf.width - _HEADING) / _ACROSS
        self._places = []
        for number, copies in enumerate(waiting[:room]):
            row, column = divmod(number, _ACROSS)
            place = FRect(shelf.left + _HEADING + column * width, shelf.top + 4 + row * _ROW, width - 4, _ROW - 4)
            if number == room - 1 and len(waiting) > room:
                canvas.text(f"and {sum(map(len, waiting[number:]))} more", *place.midleft, 12, theme.FAINT)
            else:
                self._draw_place(canvas, place, copies)
        return FRect(box.topleft, (box.width, box.height - height - 4))

    def _draw_place(self, canvas: Canvas, box: FRect, copies: list[Fielded]) -> None:
        each, colour = copies[0], self._colours[copies[0].side]
        canvas.panel(box, theme.BACKDROP, 5)
        canvas.blit(sprites.badge(each.side, colour, canvas.px(12)), box.left + 11, box.centery)
        taken = canvas.text(due(each.unit), box.right - 6, box.centery, 11, theme.FAINT, anchor="midright")
        name = each.unit.name if len(copies) == 1 else f"{len(copies)} × {stem_of(each.unit.name)}"
        canvas.text(name, box.left + 22, box.centery, 12, theme.legible(colour), width=box.width - taken - 32)
        self._places.append((canvas.pixels(box), each.address))
