"""Drawing panels, text and buttons in the units of a 1280×720 window, whatever the real size."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import pygame
from attrs import frozen
from pygame import FRect, Rect, Surface

from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.text_box import Field
from skirmish.tabletop.widgets.theme import Colour

Pixel = tuple[float, float]
Press = Callable[[], object] | None
Buttons = Sequence[tuple[str, Press]]
_WAYS_OUT = ("Cancel", "Close")


@frozen
class Hotspot:
    name: str
    area: Rect
    press: Callable[[], object]
    stops_focus: bool = True


class Canvas:
    """Made anew for each frame. What is drawn as a button is noted in `hotspots`, for the clicks that follow.

    Those from `first_live` on are not behind a dialog. Enter presses `main`, and Escape `way_out`.
    `text_size` enlarges what there is room to enlarge: prose, the log and the table's lettering.
    """

    may_reuse = True  # what has not changed since the last frame

    def __init__(
        self,
        surface: Surface,
        mouse: Pixel = (-1, -1),
        type_in: Callable[[Field], object] = lambda _: None,
        text_size: float = 1.0,
    ) -> None:
        self.surface, self.mouse, self.type_in, self.text_size = surface, mouse, type_in, text_size
        self.first_live = 0
        self.main: Press = None
        self.way_out: Press = None
        self.fields: list[Field] = []
        self.scale = min(surface.width / 1280, surface.height / 720)
        self.area = FRect(0, 0, surface.width / self.scale, surface.height / self.scale)
        self.hotspots: list[Hotspot] = []

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def pixels(self, box: FRect) -> Rect:
        left, top = round(box.left * self.scale), round(box.top * self.scale)
        return Rect(left, top, round(box.right * self.scale) - left, round(box.bottom * self.scale) - top)

    def hovering(self, box: FRect) -> bool:
        return self.pixels(box).collidepoint(self.mouse)

    def panel(self, box: FRect, colour: Colour = theme.PANEL, corner: float = 0, rim: Colour | None = None) -> None:
        area, radius = self.pixels(box), self.px(corner) if corner else 0
        if radius and area.height > 8 * radius:  # a rounded box is drawn pixel by pixel, so only its ends are
            self.surface.fill(colour, area.inflate(0, -2 * radius).clip(self.surface.get_rect()))
            for top in (area.top, area.bottom - 2 * radius):
                pygame.draw.rect(self.surface, colour, (area.left, top, area.width, 2 * radius), border_radius=radius)
        else:
            pygame.draw.rect(self.surface, colour, area, border_radius=radius)
        if rim:
            pygame.draw.rect(self.surface, rim, area, self.px(1), radius)

    def fill_around(self, box: FRect, colour: Colour) -> None:
        hole, (width, height) = self.pixels(box), self.surface.size
        self.surface.fill(colour, (0, 0, width, hole.top))
        self.surface.fill(colour, (0, hole.bottom, width, height - hole.bottom))
        self.surface.fill(colour, (0, hole.top, hole.left, hole.height))
        self.surface.fill(colour, (hole.right, hole.top, width - hole.right, hole.height))

    def blit(self, picture: Surface, x: float, y: float) -> None:
        """Centred on x, y."""
        self.surface.blit(picture, picture.get_rect(center=(round(x * self.scale), round(y * self.scale))))

    def width_of(self, text: str, size: float, bold: bool = False) -> float:
        return fonts.width_of(text, self.px(size), bold) / self.scale

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 14,
        colour: Colour = theme.INK,
        *,
        bold: bool = False,
        width: float = 4000,
        anchor: str = "midleft",
    ) -> float:
        """One line, with y at its middle, shortened to `width`. Returns the width that it took."""
        fitted = fonts.shorten(text, self.px(size), self.px(width), bold)
        picture = fonts.picture(fitted, self.px(size), colour, bold)
        self.surface.blit(picture, picture.get_rect(**{anchor: (round(x * self.scale), round(y * self.scale))}))
        return picture.width / self.scale

    def wrapped(self, text: str, size: float, width: float, most: int = 40) -> list[str]:
        lines = fonts.wrap(text, self.px(size), self.px(width))
        return [*lines[: most - 1], " ".join(lines[most - 1 :])] if len(lines) > most else list(lines)

    def paragraph(self, text: str, box: FRect, size: float = 14, colour: Colour = theme.INK) -> float:
        """As many lines as fit in the box. Returns the height that they took."""
        step = size * 1.35
        lines = self.wrapped(text, size, box.width, max(1, int(box.height / step + 0.01)))
        for place, line in enumerate(lines):
            self.text(line, box.left, box.top + (place + 0.5) * step, size, colour, width=box.width)
        return len(lines) * step

    def hotspot(self, name: str, box: FRect, press: Callable[[], object], stops_focus: bool = True) -> None:
        if area := self.pixels(box).clip(self.surface.get_clip()):  # what has scrolled out of a pane cannot be pressed
            self.hotspots.append(Hotspot(name, area, press, stops_focus and bool(name)))

    def button(self, label: str, box: FRect, press: Callable[[], object] | None, lit: bool = False) -> None:
        """With no `press` it is greyed out."""
        fill = theme.GOLD if lit and press else theme.HOVERED if press and self.hovering(box) else theme.RAISED
        self.panel(box, fill if press else theme.blend(theme.PANEL, theme.RAISED, 0.4), 5)
        ink = theme.blend(theme.PANEL, theme.FAINT, 0.55) if not press else theme.DARK if lit else theme.INK
        self.text(label, *box.center, 13, ink, width=box.width - 6, anchor="center")
        self.hotspot(label, box, press or (lambda: None), press is not None)
        if self.first_live and label in _WAYS_OUT:
            self.way_out = press

    def buttons(self, x: float, y: float, row: Sequence[tuple[str, Callable[[], object] | None, bool]]) -> float:
        """A row of buttons from x, each as wide as its label. Returns where it ends."""
        for label, press, lit in row:
            box = FRect(x, y, max(30, self.width_of(label, 13) + 18), 28)
            self.button(label, box, press, lit)
            x = box.right + 5
        return x

    def buttons_to(self, right: float, y: float, row: Sequence[tuple[str, Press, bool]]) -> float:
        """As `buttons`, but ending at `right`. Returns where it starts."""
        left = right + 5 - sum(max(30, self.width_of(label, 13) + 18) + 5 for label, _, _ in row)
        self.buttons(left, y, row)
        return left

    def button_row(self, room: FRect, buttons: Buttons, main: str | None = None) -> None:
        """Sharing the foot of `room`. A lone button is the `main` one, unless that is given."""
        main = buttons[0][0] if main is None and len(buttons) == 1 else main
        width = (room.width + 8) / len(buttons)
        for place, (label, press) in enumerate(buttons):
            self.button(label, FRect(room.left + place * width, room.bottom - 32, width - 8, 32), press, label == main)
            self.main = press if label == main else self.main

    def field(
        self, name: str, box: FRect, text: str, accept: Callable[[str], object], blank: str = "-", submit: Press = None
    ) -> None:
        """Text that a click lets the user type over. `blank` shows faintly while there is none."""
        self.panel(box, theme.BACKDROP, 4, theme.HOVERED if self.hovering(box) else None)
        self.text(
            text or blank, box.left + 6, box.centery, 13, theme.INK if text else theme.FAINT, width=box.width - 10
        )
        self.fields.append(field := Field(name, self.pixels(box), text, accept, submit))
        self.hotspot(name, box, lambda: self.type_in(field))

    def title_bar(self, title: str, note: str = "", note_colour: Colour = theme.FAINT, width: float = 300) -> None:
        self.surface.fill(theme.BACKDROP)
        self.panel(FRect(0, 0, self.area.width, 46))
        self.text(title, 14, 16, 16, bold=True, width=width)
        self.text(note, 14, 35, 11, note_colour, width=width)

    def dim(self, within: FRect) -> None:
        """Also take its clicks."""
        self.surface.blit(_shade(self.pixels(within).size), self.pixels(within))
        self.hotspot("", within, lambda: None)
        self.fields, self.first_live, self.main, self.way_out = [], len(self.hotspots), None, None

    def dialog(self, title: str, width: float, height: float, within: FRect | None = None) -> FRect:
        """Dim `within`, take its clicks, and draw a box in its middle. Returns the room under the title."""
        within = within or self.area
        self.dim(within)
        box = FRect(0, 0, width, height).move_to(center=within.center)
        self.panel(box, theme.PANEL, 10, theme.HOVERED)
        self.hotspot("", box, lambda: None)
        self.text(title, box.centerx, box.top + 30, 20, theme.GOLD, bold=True, width=width - 40, anchor="center")
        return FRect(box.left + 24, box.top + 58, width - 48, height - 78)

    def press(self, at: Pixel) -> bool:
        """Press the topmost hotspot at a pixel, if there is one."""
        spot = next((spot for spot in reversed(self.hotspots) if spot.area.collidepoint(at)), None)
        if spot:
            spot.press()
        return spot is not None


@lru_cache(maxsize=2)
def _shade(size: tuple[int, int]) -> Surface:
    shade = Surface(size)
    shade.set_alpha(130)
    return shade
