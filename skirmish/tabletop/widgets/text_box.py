"""Typing. Fields are drawn as plain text, and the one in use becomes a real text box."""

from collections.abc import Callable

import pygame
from attrs import frozen
from pygame import Rect
from pygame_gui.elements import UITextEntryLine

from skirmish.tabletop.widgets.gui import Manager

_LONGEST = 4000


@frozen
class Field:
    """`accept` is given what was typed, and says whether it will do. `submit` follows it after Enter."""

    name: str
    area: Rect
    text: str
    accept: Callable[[str], object]
    submit: Callable[[], object] | None = None


class TextBox:
    """`composing` is what an input method has yet to commit."""

    def __init__(self, manager: Manager, field: Field, text: str | None = None) -> None:
        self.field, self.composing, self._before = field, "", field.text
        self.entry = UITextEntryLine(field.area, manager)
        self.entry.set_text_length_limit(max(_LONGEST, len(field.text)))
        self.entry.set_text(field.text if text is None else text)
        manager.set_focus_set(self.entry)
        if text is None:
            self.entry.select_range = [0, len(field.text)]
        self._area = Rect()
        pygame.key.start_text_input()
        self.follow(field)

    @property
    def text(self) -> str:
        return self.entry.get_text()

    def follow(self, field: Field) -> None:
        if field.text != self.field.text:  # something else has changed it
            self._before = field.text
            self.entry.set_text(field.text)
            self.entry.select_range = [0, len(field.text)]
        self.field = field
        if field.area != self._area:
            self._area = field.area
            pygame.key.set_text_input_rect(field.area)
            if field.area != self.entry.rect:
                self.entry.set_relative_position(field.area.topleft)
                self.entry.set_dimensions(field.area.size)

    def accepted(self) -> bool:
        return self.text == self._before or self.field.accept(self.text.strip()) is not False

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif event.type == pygame.TEXTINPUT:
            self.composing = ""
        if (
            event.type == pygame.KEYDOWN
            and event.key == pygame.K_v
            and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
        ):
            # A cell copied from a spreadsheet ends with a line break, which pygame_gui would refuse whole.
            event = pygame.Event(pygame.TEXTINPUT, text=" ".join(pygame.scrap.get_text()[:_LONGEST].split()))
        self.entry.ui_manager.process_events(event)

    def close(self) -> None:
        self.entry.ui_manager.set_focus_set(None)
        self.entry.kill()
        pygame.key.stop_text_input()
