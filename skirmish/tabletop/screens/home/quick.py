"""Quick battle: two forces are picked from the library by their pictures, and a table is made for them."""

import math
from functools import partial
from pathlib import Path
from random import Random

import pygame
from pygame import FRect

from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.files import write_text
from skirmish.lab.quick.evening import Odds, odds_study
from skirmish.lab.quick.library import Contender, bundled_library, contenders_in
from skirmish.lab.quick.making import quick_battle
from skirmish.lab.running.background import BackgroundStudy
from skirmish.outputs import record
from skirmish.scenario.colours import force_colours
from skirmish.scenario.files.rosters import SPREADSHEETS
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.looks import mat_of
from skirmish.scenario.model import Scenario
from skirmish.tabletop.art.mats import table_colours
from skirmish.tabletop.recent import remember
from skirmish.tabletop.saves import file_title, unused_name
from skirmish.tabletop.screens.choosing import GameSetup, watch
from skirmish.tabletop.screens.home.thumbnails import portrait, thumbnail
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.modals import Question
from skirmish.tabletop.window import Window, in_window_words
from skirmish.words import COMPILING, percent

_PANEL, _ACROSS, _MOST_DOWN = 356, 8, 6


class QuickBattle:
    """`picked` has up to two forces. A third pick starts a new pair. `scenario` is their battle, evened or not.

    `pointed` lists the units of the force under the pointer.
    """

    def __init__(self, window: Window) -> None:
        self._window, self.own, self.picked = window, list[Contender](), list[Contender]()
        self._made: Scenario | None = None
        self._notes: tuple[str, ...] = ()
        self._first_row, self._evening, self.pointed = 0, False, ""
        self.study: BackgroundStudy[Odds] | None = None

    @property
    def library(self) -> list[Contender]:
        return [*self.own, *bundled_library()]

    @property
    def odds(self) -> Odds | None:
        return self.study.result if self.study else None

    @property
    def scenario(self) -> Scenario | None:
        """None while the forces are being evened."""
        return self.odds.scenario if self.odds else None if self._evening else self._made

    def stop(self) -> None:
        if self.study:
            self.study.cancel()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._first_row -= event.y

    def add(self, path: Path) -> None:
        """Its forces join the library. A lone one is picked too."""

        def join() -> None:
            found = contenders_in(str(path.absolute()))
            remember(path)
            self.own = [*found, *(each for each in self.own if each.address not in {new.address for new in found})]
            self._first_row = 0
            if not found[1:]:
                self.pick(found[0])
            if warnings := [warning.message for each in found for warning in each.warnings]:
                self._window.modal = Question(f"About {path.name}", in_window_words(warnings[:6]))

        self._window.attempt(f"{path.name} cannot be used", join)

    def pick(self, contender: Contender) -> None:
        self.picked, self._evening = [*self.picked, contender] if len(self.picked) == 1 else [contender], False
        self._roll()

    def _surprise(self) -> None:
        chance = Random(settle_seed(None))
        others = [each for each in self.library if each not in self.picked]
        for contender in chance.sample(others, 1 if len(self.picked) == 1 else 2):
            self.pick(contender)

    def _roll(self) -> None:
        self.stop()
        self.study, self._made, self._notes = None, None, ()
        if len(self.picked) == 2:
            try:
                self._made, self._notes = quick_battle(self.picked[0], self.picked[1], settle_seed(None))
            except SkirmishError as error:
                self._notes = (in_window_words(str(error).splitlines()[:2]),)
            self._work_out(self._evening)

    def _work_out(self, even: bool) -> None:
        self.stop()
        self._evening = even
        self.study = BackgroundStudy(odds_study(self._made, even, {})) if self._made else None

    def _keep(self, scenario: Scenario) -> None:
        def write(path: Path) -> None:
            write_text(path, as_toml(scenario))
            record(path)
            remember(path)
            self._window.farewell[str(path)] = str(path)
            self._window.screen.resume()
            self._window.screen.tell(f"Saved {path.name}, in {path.parent}. It is under Yours.")

        self._window.ask_where(
            "Keep it as", unused_name(self._window.folder, file_title(scenario.name) or "battle"), write
        )

    def draw(self, canvas: Canvas, room: FRect) -> None:
        self._draw_library(canvas, FRect(room.topleft, (room.width - _PANEL - 10, room.height)))
        canvas.panel(box := FRect(room.right - _PANEL, room.top, _PANEL, room.height), theme.PANEL, 8)
        self._draw_battle(canvas, box.inflate(-24, -24))

    def _draw_library(self, canvas: Canvas, room: FRect) -> None:
        """The tiles shrink as the library grows, and only then does it scroll."""
        library, self.pointed = self.library, ""
        across = _ACROSS if len(library) < 5 * _ACROSS else _ACROSS + 2
        rows = math.ceil((len(library) + 1) / across)
        down = max(4, min(_MOST_DOWN, rows))
        self._first_row = max(0, min(self._first_row, rows - down))
        width, height = (room.width + 6) / across, (room.height + 6) / down
        for place, each in enumerate([*library, None][self._first_row * across :][: across * down]):
            box = FRect(room.left + place % across * width, room.top + place // across * height, width - 6, height - 6)
            self._draw_tile(canvas, box, each) if each else self._draw_adding(canvas, box)

    def _draw_adding(self, canvas: Canvas, box: FRect) -> None:
        canvas.panel(box, theme.BACKDROP, 8, theme.GOLD if canvas.hovering(box) else theme.HOVERED)
        canvas.text("+", box.centerx, box.centery - 22, 40, theme.GOLD, anchor="center")
        for line, words in enumerate(("Your own", "spreadsheet")):
            canvas.text(words, box.centerx, box.centery + 16 + 16 * line, 12, width=box.width, anchor="center")

        def ask() -> None:
            self._window.modal = FileDialog(
                "A spreadsheet with a row for each unit", (*SPREADSHEETS, ".toml"), self.add
            )

        canvas.hotspot("Your own spreadsheet", box, ask)

    def _draw_tile(self, canvas: Canvas, box: FRect, each: Contender) -> None:
        chosen = each in self.picked
        canvas.panel(
            box, theme.RAISED if chosen else theme.PANEL, 8, theme.GOLD if chosen or canvas.hovering(box) else None
        )
        frame = FRect(box.left + 4, box.top + 4, box.width - 8, box.height - 46)
        colour = force_colours(Scenario(forces=(each.force,)))[0]
        canvas.blit(portrait(each.force, mat_of(each.home.table), colour, canvas.pixels(frame).size), *frame.center)
        canvas.text(each.force.name, box.centerx, box.bottom - 30, 13, bold=True, width=frame.width, anchor="center")
        home = each.home.name or ("Yours" if each in self.own else "Roster")
        canvas.text(home, box.centerx, box.bottom - 13, 11, theme.FAINT, width=frame.width, anchor="center")
        if chosen:
            number = " and ".join(str(n) for n, own in enumerate(self.picked, 1) if own == each)
            canvas.panel(badge := FRect(box.left + 6, box.top + 6, 14 + 7 * len(number), 20), theme.GOLD, 8)
            canvas.text(number, *badge.center, 13, theme.DARK, bold=True, anchor="center")
        if canvas.hovering(box):
            units = ", ".join(f"{unit.count} × {unit.name}" if unit.count > 1 else unit.name for unit in each.units)
            self.pointed = f"{each.force.name}: {units}."
        canvas.hotspot(each.address, box, partial(self.pick, each))

    def _draw_battle(self, canvas: Canvas, room: FRect) -> None:
        shown, ready = self.scenario or self._made, self.scenario
        if shown is None:
            asking = "Now pick its enemy." if len(self.picked) == 1 else "Pick a force, and then its enemy."
            canvas.text(
                self.picked[0].force.name if self.picked else "Quick battle",
                *room.midtop,
                22,
                theme.GOLD,
                bold=True,
                width=room.width,
                anchor="midtop",
            )
            words = (
                " ".join(self._notes) or f"{asking} A table and a mission are made to suit them, and you see the odds."
            )
            canvas.paragraph(words, FRect(room.left, room.top + 56, room.width, 300), 15 * canvas.text_size)
            canvas.button_row(room, [("Surprise me", self._surprise)])
            return
        canvas.text(shown.name, room.centerx, room.top + 10, 17, bold=True, width=room.width, anchor="center")
        frame = FRect(room.left, room.top + 28, room.width, 226)
        canvas.blit(thumbnail(shown, canvas.pixels(frame).size), *frame.center)
        canvas.paragraph(shown.description, FRect(room.left, frame.bottom + 6, room.width, 38), 13)
        self._draw_odds(
            canvas, FRect(room.left, frame.bottom + 50, room.width, room.bottom - frame.bottom - 176), shown
        )
        lopsided = self.odds is not None and self.odds.is_lopsided and not self._evening
        even = ("As they were" if self._evening else "Even them up", partial(self._work_out, not self._evening))
        canvas.button_row(room.move(0, -80), [even, ("Roll again", self._roll)], even[0] if lopsided else "")
        keep = partial(self._keep, ready) if ready else None
        canvas.button_row(room.move(0, -40), [("Surprise me", self._surprise), ("Keep as a scenario…", keep)])
        play = partial(setattr, self._window, "modal", GameSetup(self._window, ready, "Home")) if ready else None
        canvas.button_row(
            room, [("Play", play), ("Watch", partial(watch, self._window, ready, "Home") if ready else None)], "Watch"
        )

    def _draw_odds(self, canvas: Canvas, room: FRect, shown: Scenario) -> None:
        odds, study, colours = self.odds, self.study, table_colours(shown)
        if odds is None:
            waiting = "Evening them up…" if self._evening else "Working out the odds…"
            words = str(study.error) if study and study.error else COMPILING if study and study.compiling else waiting
            canvas.paragraph(words, room, 13, theme.FAINT)
            return
        bar, share = FRect(room.left, room.top + 22, room.width, 10), odds.score.value
        canvas.panel(bar, colours[1])
        canvas.panel(bar.move_to(width=bar.width * share), colours[0])
        for side, (x, anchor) in enumerate(((room.left, "midleft"), (room.right, "midright"))):
            words = f"{percent(abs(side - share), 0)} {shown.forces[side].name}"
            canvas.text(
                words,
                x,
                room.top + 9,
                15,
                theme.legible(colours[side]),
                bold=True,
                width=room.width / 2 - 4,
                anchor=anchor,
            )
        method = f"{odds.method}. A draw counts half."
        canvas.text(method, room.left, room.top + 44, 11, theme.FAINT, width=room.width)
        verdict = "This is as close as they come." if self._evening else "This will be one-sided."
        told = [*odds.changes, *([verdict] if odds.is_lopsided else []), *self._notes]
        told = told or ["They are well matched already." if self._evening else "It could go either way."]
        canvas.paragraph(
            " ".join(told),
            FRect(room.left, room.top + 56, room.width, room.height - 50),
            13,
            theme.GOLD if odds.is_lopsided else theme.INK,
        )
