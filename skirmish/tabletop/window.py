"""The window itself: its stack of screens, the box or text field that is open, and the loop that feeds them."""

import math
import os
from collections.abc import Callable, Iterable
from functools import partial, reduce
from pathlib import Path

import pygame

from skirmish.errors import SkirmishError
from skirmish.files import in_the_download
from skirmish.outputs import may_replace
from skirmish.tabletop.art.mats import asset
from skirmish.tabletop.saves import documents_folder
from skirmish.tabletop.settings import remember, remembered_settings, remembered_size
from skirmish.tabletop.widgets import keys, theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.focus import Focus
from skirmish.tabletop.widgets.gui import Manager
from skirmish.tabletop.widgets.modals import Modal, Question
from skirmish.tabletop.widgets.text_box import Field, TextBox
from skirmish.words import measuring, sentence

_SMALLEST = (320, 180)
_NOTICE_SECONDS = 7.0
MOVING, WORKING, BLINKING, STILL = 0.0, 0.1, 0.4, math.inf  # the seconds for which a picture stays true
_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Screen:
    """`notice` is a passing line for the user, with its colour and the seconds that it has left.

    One that `keeps_keys` has its own use for Tab and the arrows, except in a dialog.
    """

    notice: tuple[str, theme.Colour, float] = "", theme.INK, 0.0
    keeps_keys = False

    @property
    def pace(self) -> float:
        """How soon it needs drawing again, if the user does nothing."""
        return STILL

    def handle(self, event: pygame.Event) -> None:
        """For what no button, field or box has taken."""

    def update(self, seconds: float) -> None:
        """Once a frame, and with no seconds after each click or key."""

    def after_input(self) -> None:
        """Once a frame. What first appears here is seen before any click or key can reach it."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def may_leave(self, then: Callable[[], object]) -> bool:
        """A screen with unsaved work says no, asks, and calls `then` if the user goes on."""
        return True

    def resume(self) -> None:
        """The screen above it has gone."""

    def stop(self) -> None:
        """It is gone for good."""

    def tell(self, text: str, colour: theme.Colour = theme.GOOD) -> None:
        self.notice = text, colour, _NOTICE_SECONDS


def in_window_words(messages: Iterable[str]) -> str:
    """Messages are written for the terminal, and name its flags."""
    flags = {"--square": "a square of", "--set table.width=": "a width of ", "larger a square of": "larger square"}
    text = "\n".join(sentence(each.partition("; give it [[")[0]) for each in messages).replace("`", "")
    return reduce(lambda text, flag: text.replace(flag, flags[flag]), flags, text)


def _start_display() -> None:
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches it, and it blurs
    os.environ["SDL_VIDEO_X11_WMCLASS"] = "Skirmish"  # or the desktop calls it by a script's name
    pygame.display.init()


def first_size(desktop: tuple[int, int]) -> tuple[int, int]:
    """The size that it had last time, if that fits. Otherwise most of the screen, as all in it is drawn to scale."""
    last, (width, height) = remembered_size(), desktop
    if last and _SMALLEST[0] <= last[0] <= width and _SMALLEST[1] <= last[1] <= height:
        return last
    scale = max(0.75, min(width / 1280, height / 720, max(1.0, 0.85 * min(width / 1280, height / 720))))
    return round(1280 * scale), round(720 * scale)


def has_display() -> bool:
    """With no display SDL quietly picks a driver that shows nothing. That counts only if it was asked for."""
    try:
        _start_display()
    except pygame.error:
        return False
    return bool(os.environ.get("SDL_VIDEODRIVER")) or pygame.display.get_driver() not in ("dummy", "offscreen")


class Window:
    """`screen` must be set before the first frame. `farewell` holds lines to print once the window has closed.

    `folder` is where a file goes that has no other home.
    """

    screen: Screen

    def __init__(self, size: tuple[int, int] | None = None) -> None:
        _start_display()
        pygame.display.set_caption("Skirmish")
        pygame.display.set_icon(asset("icon"))
        surface = pygame.display.set_mode(size or first_size(pygame.display.get_desktop_sizes()[0]), pygame.RESIZABLE)
        self._first_size = surface.size
        pygame.key.stop_text_input()
        self.mouse: Pixel = (-1, -1)
        self.shift, self.open = False, True
        self.canvas, self.settings = Canvas(surface), remembered_settings()
        self._focus = Focus()
        self._drawn: tuple[object, float] = None, 0.0  # what was last drawn, and for how much longer it is true
        self.farewell: dict[str, str] = {}
        self.folder = documents_folder() if in_the_download(Path.cwd()) else Path.cwd()
        self.modal: Modal | None = None
        self._modal_seen: Modal | None = None
        self.text_box: TextBox | None = None
        self._under: list[Screen] = []
        self._held: set[int] = set()
        self._gui: Manager | None = None

    # Screens

    def push(self, screen: Screen) -> None:
        self._under.append(self.screen)
        self.screen = screen
        self._focus.clear()

    def back(self) -> None:
        if self.screen.may_leave(self.back):
            if self._under:
                self.screen.stop()
                self.screen = self._under.pop()
                self._focus.clear()
                self.screen.resume()
            else:
                self.open = False

    @property
    def can_go_back(self) -> bool:
        return bool(self._under)

    def close(self) -> None:
        """Any screen with unsaved work may ask first."""
        if self.modal:
            self.modal.close()
        if not self.finish_typing():
            self.stop_typing()
        self.open = not all(screen.may_leave(self.close) for screen in (self.screen, *reversed(self._under)))

    def attempt(self, title: str, deed: Callable[[], object]) -> bool:
        """If it is refused, say why in a box."""
        try:
            deed()
        except SkirmishError as error:
            self.modal = Question(title, in_window_words(str(error).splitlines()[:8]))
            return False
        return True

    def ask_where(self, title: str, offered: Path, save: Callable[[Path], object]) -> None:
        """A file dialog for saving, which asks before anyone's work is replaced."""

        def chosen(path: Path) -> None:
            write = partial(self.attempt, "It could not be saved", partial(save, path))
            if may_replace(path):
                write()
            else:
                self.ask_to_replace(path, write)

        self.modal = FileDialog(title, [offered.suffix], chosen, offered)

    def ask_to_replace(self, path: Path, write: Callable[[], object]) -> None:
        text = f"{path.name} is already there, and may hold work that would be lost."
        self.modal = Question("Replace the file?", text, [("Replace it", write), ("Cancel", None)], "Cancel")

    # Typing

    @property
    def typing(self) -> str | None:
        return self.text_box.field.name if self.text_box else None

    def type_in(self, field: Field) -> None:
        if self.finish_typing():
            self.text_box = TextBox(self._manager(), field)

    def finish_typing(self) -> bool:
        """Says whether what was typed, if anything, was accepted."""
        if (box := self.text_box) and box.accepted() and box is self.text_box:
            self.stop_typing()
        return self.text_box is None

    def stop_typing(self) -> None:
        if self.text_box:
            self.text_box.close()
            self.text_box = None

    def _manager(self) -> Manager:
        self._gui = self._gui or Manager(self.canvas.surface.size, self.canvas.scale)
        return self._gui

    # The loop

    def run(self) -> None:
        clock = pygame.time.Clock()
        try:
            while self.open:
                self.frame(min(0.1, clock.tick(60 if self._drawn[1] <= 0 else 30) / 1000), lazily=True)
        finally:
            for screen in (self.screen, *self._under):
                screen.stop()
            if self.canvas.surface.size != self._first_size:
                remember("size", self.canvas.surface.size)
            pygame.display.quit()

    def frame(self, seconds: float, lazily: bool = False) -> None:
        """`lazily`, it is drawn only if something has changed."""
        if not pygame.key.get_repeat()[0]:  # pygame_gui turns it off
            pygame.key.set_repeat(350, 40)
        events = pygame.event.get()
        for event in events:
            self._handle(event)
        screen = self.screen
        screen.notice = (*screen.notice[:2], screen.notice[2] - seconds)
        screen.update(seconds)
        screen.after_input()
        # The pace is asked before drawing, so that work which ends meanwhile is drawn once more.
        pace = min(self.screen.pace, BLINKING if self.text_box else STILL)
        shown = self.screen, self.modal, screen.notice[0], screen.notice[2] > 0, pace
        self._drawn = self._drawn[0], self._drawn[1] - seconds
        if not lazily or events or shown != self._drawn[0] or self._drawn[1] <= 0:
            self.draw(max(seconds, pace) if lazily and not events and pace < STILL else seconds)
            self._drawn = shown, MOVING if events else pace
        self._modal_seen = self.modal

    def draw(self, seconds: float = 0.0) -> None:
        surface = pygame.display.get_surface()
        assert surface
        if surface.width < _SMALLEST[0] or surface.height < _SMALLEST[1]:
            return
        self.modal = modal = None if self.modal and self.modal.done else self.modal
        self.canvas = canvas = Canvas(surface, (-1, -1) if modal else self.mouse, self.type_in, self.settings.text_size)
        if self._gui and tuple(self._gui.window_resolution) != surface.size:
            self._resize()
        with measuring(self.settings.metric):
            self.screen.draw(canvas)
        if modal:
            canvas.mouse = self.mouse
            modal.draw(canvas)
            canvas.way_out = modal.close
            if modal.types_in and self.typing != modal.types_in and not self._focus.spot(canvas):
                self.stop_typing()
                self.type_in(next(each for each in canvas.fields if each.name == modal.types_in))
        self._focus.draw(canvas)
        if box := self.text_box:
            field = next((each for each in canvas.fields if each.name == box.field.name), None)
            box.follow(field) if field else self.stop_typing()
        if self._gui and self.text_box:
            self._gui.pointer = round(self.mouse[0]), round(self.mouse[1])
            self._gui.update(seconds)
            self._gui.draw_ui(surface)
        if self.text_box and self.text_box.composing:
            x, y = (part / canvas.scale for part in self.text_box.field.area.bottomleft)
            canvas.panel(pygame.FRect(x, y, canvas.width_of(self.text_box.composing, 14) + 12, 24), theme.GOLD, 4)
            canvas.text(self.text_box.composing, x + 6, y + 12, 14, theme.DARK)
        pygame.display.flip()

    def _resize(self) -> None:
        box = self.text_box
        self.stop_typing()
        self._gui = None
        self.text_box = box and TextBox(self._manager(), box.field, box.text)

    def _handle(self, event: pygame.Event) -> None:
        repeated = event.type == pygame.KEYDOWN and event.key in self._held
        if event.type in _MOUSE:
            self.mouse = event.pos
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            (self._held.add if event.type == pygame.KEYDOWN else self._held.discard)(event.key)
            event = keys.in_latin(event)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        self.shift = not self._held.isdisjoint((pygame.K_LSHIFT, pygame.K_RSHIFT))
        clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == 1
        key, modal = event.key if event.type == pygame.KEYDOWN else None, self.modal
        if clicked:
            self._focus.clear()
        if event.type == pygame.QUIT:
            self.close()
        elif (repeated and key in (pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_TAB)) or (
            key == pygame.K_RETURN and modal and modal is not self._modal_seen
        ):
            return
        elif modal and modal.types_in and key == pygame.K_ESCAPE:
            modal.close()
        elif not (
            (modal and modal.handle(event))
            or (self.text_box and self._type(self.text_box, event, clicked))
            or (clicked and self.canvas.press(event.pos))
            or (key and not keys.is_shortcut(event, repeated))
            or (key and self._navigate(key))
            or modal
        ):
            self.screen.handle(event)
        if clicked or key or event.type == pygame.MOUSEBUTTONUP:
            self._settle()

    def _navigate(self, key: int) -> bool:
        is_free = self.canvas.first_live or not self.screen.keeps_keys
        return bool(is_free and self._focus.take(key, self.shift, self.canvas))

    def _type(self, box: TextBox, event: pygame.Event, clicked: bool) -> bool:
        """Says whether the event was for the text box."""
        if clicked and not box.field.area.collidepoint(event.pos):
            if not self.finish_typing():
                return True
            self._settle()
            return False
        key = event.key if event.type == pygame.KEYDOWN and not box.composing else None
        if key == pygame.K_s and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT:
            return not self.finish_typing()
        if key == pygame.K_ESCAPE:
            self.stop_typing()
        elif key == pygame.K_RETURN and self.finish_typing() and box.field.submit:
            box.field.submit()
        elif key == pygame.K_TAB and self.canvas.first_live and not self.canvas.fields[1:] and self.finish_typing():
            return False  # on to the dialog's buttons
        elif key == pygame.K_TAB and self.finish_typing():
            self._settle()
            names = [field.name for field in self.canvas.fields]
            if box.field.name in names:
                self.type_in(self.canvas.fields[(names.index(box.field.name) + (-1 if self.shift else 1)) % len(names)])
        elif key not in (pygame.K_RETURN, pygame.K_TAB):
            box.handle(event)
        return event.type != pygame.MOUSEWHEEL

    def _settle(self) -> None:
        """Redraw at once, so that a second click in the same frame meets the buttons that the first one left."""
        self.screen.update(0.0)
        self.draw()
