"""Boxes that hold up the screen until they are answered: a question, a list to pick from, and a file dialog."""

import locale
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pygame
import pygame_gui
from pygame import FRect
from pygame_gui.elements import UISelectionList
from pygame_gui.windows import UIFileDialog

from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.tabletop.widgets.gui import Manager


class Modal:
    """`element` is its part in pygame_gui, if it has one. It is made when first drawn, and again at a new size."""

    done = False
    element: Any = None

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.close()
        elif self.element:
            self.element.ui_manager.process_events(event)

    def draw(self, canvas: Canvas, manager: Callable[[], Manager]) -> None:
        raise NotImplementedError

    def close(self, then: Callable[[], object] | None = None) -> None:
        self.done = True
        self.forget_element()
        if then:
            then()

    def forget_element(self) -> None:
        if self.element:
            self.element.ui_manager.set_focus_set(None)
            self.element.kill()
            self.element = None
            pygame.key.stop_text_input()


class Question(Modal):
    """A choice with no deed just closes it. With more than three, they go one under another."""

    def __init__(self, title: str, text: str, choices: Buttons = (("OK", None),)) -> None:
        self.title, self.text, self._choices = title, text, choices

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and len(self._choices) == 1:
            self.close(self._choices[0][1])
        super().handle(event)

    def draw(self, canvas: Canvas, manager: Callable[[], Manager]) -> None:
        buttons = [(label, partial(self.close, deed)) for label, deed in self._choices]
        stacked = len(buttons) > 3
        width = 420 if stacked else 600
        lines = [part for line in self.text.splitlines() for part in canvas.wrapped(line, 14, width - 48, 8)][:20]
        room = canvas.dialog(self.title, width, 86 + 20 * len(lines) + 40 * (len(buttons) if stacked else 1))
        for place, line in enumerate(lines):
            canvas.text(line, room.left, room.top + 8 + 20 * place, 14, width=room.width)
        for place, button in enumerate(reversed(buttons) if stacked else ()):
            canvas.button_row(room.move(0, -40 * place), [button])
        if not stacked:
            canvas.button_row(room if len(buttons) > 1 else room.inflate(-400, 0), buttons)


class Picker(Modal):
    def __init__(
        self, title: str, choices: Mapping[str, Any], choose: Callable[[Any], object], width: int = 520
    ) -> None:
        self.title, self._choices, self._choose, self._width = title, choices, choose, width
        self._shown: dict[str, Any] = {}

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame_gui.UI_SELECTION_LIST_NEW_SELECTION and event.ui_element is self.element:
            self.close(partial(self._choose, self._shown[event.text]))
        else:
            super().handle(event)

    def draw(self, canvas: Canvas, manager: Callable[[], Manager]) -> None:
        room = canvas.dialog(self.title, self._width, 128 + 26 * min(18, len(self._choices)))
        box = canvas.pixels(FRect(room.topleft, (room.width, room.height - 44)))
        if self.element is None:
            self._shown = {}
            for label, value in self._choices.items():
                text = fonts.shorten(label, canvas.px(13), box.width - canvas.px(60))
                while text in self._shown:  # the list knows its rows by their text
                    text += " "
                self._shown[text] = value
            self.element = UISelectionList(box, list(self._shown), manager(), allow_double_clicks=False)
        canvas.button_row(room.inflate(180 - self._width, 0), [("Cancel", self.close)])


class FileDialog(Modal):
    """With an `offered` path it is for saving, and the first of the `suffixes` is added if need be."""

    folder = Path()  # where one for opening starts: where the last one ended

    def __init__(
        self, title: str, suffixes: Sequence[str], choose: Callable[[Path], object], offered: Path | None = None
    ) -> None:
        self.title, self._suffixes, self._choose = title, suffixes, choose
        self._folder: Path | None = offered.parent if offered else None
        self._name = offered.name if offered else ""
        self._trouble = ""

    def handle(self, event: pygame.Event) -> None:
        dialog, entered = self.element, event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN
        try:
            if dialog and (
                entered or (event.type == pygame_gui.UI_BUTTON_PRESSED and event.ui_element is dialog.ok_button)
            ):
                self._take(dialog.file_path_text_line.get_text())
            elif dialog and event.type == pygame_gui.UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION:
                self._take(event.text)
            else:
                super().handle(event)
        except (OSError, ValueError, RuntimeError) as error:
            self._trouble = f"That name cannot be used: {getattr(error, 'strerror', None) or error}"
        if self.element and not self.element.alive():
            self.close()

    def _take(self, typed: str) -> None:
        path = self._listed / Path(typed.strip().strip('"')).expanduser()
        if path.is_dir():
            self._folder, self._trouble = path, ""
            self.forget_element()
        elif path.is_file() or (self._name and path.parent.is_dir()):
            FileDialog.folder = path.parent
            named = not self._name or path.suffix.lower() in self._suffixes
            self.close(partial(self._choose, path if named else path.with_name(path.name + self._suffixes[0])))
        else:
            self._trouble = f"There is no such {'folder' if self._name else 'file'}."

    @property
    def _listed(self) -> Path:
        return Path(self.element.last_valid_directory_path)

    def draw(self, canvas: Canvas, manager: Callable[[], Manager]) -> None:
        canvas.dim(canvas.area)
        box = FRect(0, 0, 700, 520).move_to(center=canvas.area.center)
        if self.element is None:
            self.element = self._build(canvas, box, manager())
        self.element.ok_button.enable()
        canvas.text(self._trouble, box.centerx, box.bottom + 16, 14, theme.BAD, width=box.width, anchor="center")

    def _build(self, canvas: Canvas, box: FRect, manager: Manager) -> UIFileDialog:
        try:  # the dialog does the same, and would fail on a machine that names a locale which it lacks
            locale.setlocale(locale.LC_ALL, "")
        except locale.Error:
            os.environ["LC_ALL"] = "C"
        endings = {spelling for suffix in self._suffixes for spelling in (suffix, suffix.upper())}
        start = str((self._folder or FileDialog.folder).absolute() / self._name)
        area = canvas.pixels(box).union((*canvas.pixels(box).topleft, 260, 300))
        dialog = UIFileDialog(area, manager, self.title, endings, start, allow_existing_files_only=not self._name)
        dialog.resizable = dialog.draggable = False
        dialog.delete_button.hide()
        dialog.refresh_button.hide()
        dialog.home_button.set_text("Home")
        dialog.parent_directory_button.set_text("Up")
        dialog.ok_button.set_text("Save" if self._name else "Open")
        for part, place in (
            (dialog.parent_directory_button, (14, 10, 60, 28)),
            (dialog.home_button, (80, 10, 70, 28)),
            (dialog.file_path_text_line, (14, 404, 670, 28)),
            (dialog.file_selection_list, (14, 46, 670, 350)),
            (dialog.cancel_button, (484, 444, 96, 30)),
            (dialog.ok_button, (588, 444, 96, 30)),
        ):
            part.set_anchors({})
            part.set_relative_position(canvas.pixels(FRect(place)).topleft)
            part.set_dimensions(canvas.pixels(FRect(place)).size)
        dialog.file_selection_list.set_item_list(dialog.current_file_list)
        line = dialog.file_path_text_line
        manager.set_focus_set(line)
        line.set_text(start if self._name else os.path.join(start, ""))  # noqa: PTH118 - this ends it with a separator

        line.update(0)  # else it is drawn with nothing selected
        line.select_range = [len(line.get_text()) - len(self._name), len(line.get_text())]
        pygame.key.start_text_input()
        return dialog
