"""Choosing a file to open, or a name to save under."""

import os
import re
import string
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import platformdirs
import pygame
from pygame import FRect

from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.modals import Modal
from skirmish.tabletop.widgets.rows import Rows

_DOUBLE_CLICK = 0.5  # seconds
_HIDDEN_ON_WINDOWS = 0x2


def _as_people_sort(name: str) -> list[tuple[int, str]]:
    return [(len(p), p) if p.isdecimal() else (99, p) for p in re.split(r"0*(\d+)", name.casefold()) if p]


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    is_flagged = (
        os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) & _HIDDEN_ON_WINDOWS
    )
    return bool(is_flagged) or entry.name.startswith((".", "~$"))


def _places() -> dict[str, Path]:
    own = {
        "Home": Path.home(),
        "Documents": platformdirs.user_documents_path(),
        "Desktop": platformdirs.user_desktop_path(),
        "Downloads": platformdirs.user_downloads_path(),
    }
    drives = (
        {f"Drive {each}:": Path(f"{each}:/") for each in string.ascii_uppercase}
        if os.name == "nt"
        else {"Computer": Path("/")}
    )
    return {name: path for name, path in (own | drives).items() if os.path.isdir(path)}  # noqa: PTH112 - this never raises


class FileDialog(Modal):
    """With an `offered` path it is for saving, and the first of the `suffixes` is added if need be."""

    folder = Path()  # where one for opening starts: where the last one ended
    types_in = "File name"

    def __init__(
        self, title: str, suffixes: Sequence[str], choose: Callable[[Path], object], offered: Path | None = None
    ) -> None:
        self.title, self._suffixes, self._choose, self._saves = title, tuple(suffixes), choose, offered is not None
        self.listed, self._name = (
            (offered.parent if offered else FileDialog.folder).absolute(),
            offered.name if offered else "",
        )
        self._own_name, self.trouble, self._folders, self._clicked = self._name, "", 0, (-1, 0.0)
        self.rows = Rows([], self._click)
        places = _places()
        self._places = Rows(list(places), lambda place: self._enter(list(places.values())[place]))
        self._enter(self.listed)

    def _enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as listing:
                shown = [(not each.is_dir(), each.name) for each in listing if not _is_hidden(each)]
        except OSError as error:
            self.trouble = f"That folder cannot be opened: {error.strerror}."
            return
        shown = [(is_file, name) for is_file, name in shown if not is_file or name.lower().endswith(self._suffixes)]
        shown.sort(key=lambda each: (each[0], _as_people_sort(each[1])))
        self.rows = Rows([name if is_file else name + os.sep for is_file, name in shown], self._click)
        self._folders = sum(not is_file for is_file, _ in shown)
        self.listed, self._name, self.trouble = Path(os.path.normpath(folder)), self._own_name, ""

    def _typed(self, name: str) -> None:
        self._name = name
        if (
            self._saves
            and name
            and not re.search(r"[\\/]|^(~|\.\.?|\w:)$", name)
            and name + os.sep not in self.rows.labels
        ):
            self._own_name = name

    def _click(self, place: int) -> None:
        again = self._clicked[0] == place and time.monotonic() - self._clicked[1] < _DOUBLE_CLICK
        self.rows.marked, self._name = place, self.rows.labels[place]
        self._clicked = (-1, 0.0) if again else (place, time.monotonic())
        if again:
            self._take()

    def handle(self, event: pygame.Event) -> bool:
        if moved := self.rows.handle(event):
            self._name = self.rows.labels[self.rows.marked or 0]
        return moved

    def _take(self) -> None:
        try:
            path = self.listed / Path(self._name.strip().strip('"')).expanduser()
            is_folder, is_usable = path.is_dir(), path.is_file() or (self._saves and path.parent.is_dir())
        except (OSError, ValueError, RuntimeError) as error:
            self.trouble = f"That name cannot be used: {getattr(error, 'strerror', None) or error}"
            return
        if is_folder:
            self._enter(path)
        elif is_usable:
            FileDialog.folder = path.parent
            named = not self._saves or path.suffix.lower() in self._suffixes
            self.close(partial(self._choose, path if named else path.with_name(path.name + self._suffixes[0])))
        else:
            self.trouble = f"There is no such {'folder' if self._saves else 'file'}."

    def draw(self, canvas: Canvas) -> None:
        room = canvas.dialog(self.title, 760, 560)
        up = None if self.listed == self.listed.parent else partial(self._enter, self.listed.parent)
        canvas.button("Up", FRect(room.left, room.top, 140, 28), up)
        where = str(self.listed)
        while canvas.width_of(where, 13) > room.width - 160:
            where = "…" + where[4:]
        canvas.text(where, room.left + 156, room.top + 14, 13, theme.FAINT)
        self._places.draw(canvas, FRect(room.left, room.top + 36, 140, 340))
        files = FRect(room.left + 148, room.top + 36, room.width - 148, 340)
        self.rows.draw(canvas, files, lambda place: theme.GOLD if place < self._folders else theme.INK)
        box = FRect(room.left, files.bottom + 10, room.width, 28)
        canvas.field("File name", box, self._name, self._typed, "", self._take)
        canvas.text(self.trouble, room.left, box.bottom + 17, 14, theme.BAD, width=room.width)
        verb = "Save" if self._saves else "Open"
        canvas.button_row(
            FRect(room.right - 220, room.top, 220, room.height), [("Cancel", self.close), (verb, self._take)], verb
        )
