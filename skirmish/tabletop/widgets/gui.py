"""pygame_gui, in our colours and with our fonts."""

from typing import Any

import pygame
from pygame import Color, Rect, Surface
from pygame_gui import UIManager
from pygame_gui.core import UIAppearanceTheme
from pygame_gui.core.gui_font_pygame import GUIFontPygame

from skirmish.tabletop.widgets import fonts, theme

_COLOURS = {
    theme.RAISED: "normal_bg normal_border disabled_border",
    theme.HOVERED: "hovered_bg hovered_border active_bg",
    theme.PANEL: "disabled_bg",
    theme.BACKDROP: "dark_bg",
    theme.GOLD: "selected_bg selected_border active_border text_cursor",
    theme.INK: "normal_text hovered_text active_text",
    theme.DARK: "selected_text",
    theme.FAINT: "disabled_text",
}


class _AnyScript(GUIFontPygame):
    """pygame_gui's own fonts have one script each."""

    def __init__(self, size: int) -> None:
        super().__init__(fonts.latin_file(), size)
        self._ascent = super().get_rect("A").y

    def get_rect(self, text: str) -> Rect:
        return fonts.picture(text, self.point_size, theme.INK).get_rect(y=self._ascent) if text else Rect()

    def get_metrics(self, text: str) -> Any:
        widths = (fonts.width_of(letter, self.point_size) for letter in text)
        return [(0, width, 0, self._ascent, width) for width in widths]

    def render_premul(self, text: str, text_color: Color) -> Surface:
        return fonts.picture(text, self.point_size, (text_color.r, text_color.g, text_color.b)).premul_alpha()

    def render_premul_to(
        self, text: str, text_colour: Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> Surface:
        surface, corner = Surface(surf_size, pygame.SRCALPHA), (surf_position[0], surf_position[1] - self._ascent)
        surface.blit(self.render_premul(text, text_colour), corner, special_flags=pygame.BLEND_PREMULTIPLIED)
        return surface


class _Theme(UIAppearanceTheme):
    font: _AnyScript

    def get_font(self, combined_element_ids: list[str]) -> _AnyScript:
        return self.font


def _styles(scale: float) -> dict[str, Any]:
    def hexed(colour: theme.Colour) -> str:
        return "#{:02x}{:02x}{:02x}".format(*colour)

    flat = {"shadow_width": "0", "shape": "rounded_rectangle", "shape_corner_radius": str(round(4 * scale))}
    return {
        "defaults": {"colours": {key: hexed(colour) for colour, keys in _COLOURS.items() for key in keys.split()}},
        "text_entry_line": {"misc": flat | {"padding": "4,0"}, "colours": {"normal_border": hexed(theme.GOLD)}},
    }


class Manager(UIManager):
    """It is told where the pointer is, so that it follows posted events too."""

    def __init__(self, size: tuple[int, int], scale: float) -> None:
        pygame.font.init()
        self.scale, self.pointer = scale, (-1, -1)
        super().__init__(size, _styles(scale), enable_live_theme_updates=False)

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        own = _Theme(self.resource_loader, "en")
        own.font = _AnyScript(round(13 * self.scale))
        own.load_theme(theme_path)
        return own

    def _update_mouse_position(self) -> None:
        self.mouse_position = self.pointer
