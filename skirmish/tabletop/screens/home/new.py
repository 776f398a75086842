"""Starting a scenario: its table, and its forces."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from skirmish.files import write_text
from skirmish.outputs import record
from skirmish.scenario.files.maps.importing import write_from_map
from skirmish.scenario.files.starter import starter
from skirmish.tabletop.saves import unused_name
from skirmish.tabletop.screens.choosing import MAPS, MapScale, ask_roster
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.modals import Question
from skirmish.tabletop.window import Screen, Window, in_window_words

_FORCES = ("Red", "Blue")


class NewScenario(Screen):
    """`edit` is given the new file."""

    def __init__(self, window: Window, edit: Callable[[Path], object]) -> None:
        self.window, self._edit = window, edit
        self.table: str | MapScale = "starter.toml"
        self.rosters: list[Path | None] = [None, None]

    def _ask_map(self) -> None:
        self.window.modal = FileDialog("A map", MAPS, lambda path: setattr(self, "table", MapScale(path)))

    def _ask_name(self) -> None:
        name = unused_name(self.window.folder, self.table.file.stem if isinstance(self.table, MapScale) else "battle")
        self.window.ask_where("Save the new scenario as", name, self._create)

    def _create(self, path: Path) -> None:
        warnings = []
        if isinstance(drawn := self.table, MapScale):
            warnings = write_from_map(path, drawn.file, drawn.square, self.rosters, drawn.changes)
        else:
            write_text(path, starter(path, self.rosters, drawn)[0])
        record(path)
        self.window.farewell[str(path)] = str(path)
        self.window.back()
        self._edit(path)
        if warnings:
            self.window.modal = Question("About the map", in_window_words(warnings))

    def draw(self, canvas: Canvas) -> None:
        canvas.title_bar("A new scenario", "All of it can be changed afterwards, in the editor.", width=600)
        room = canvas.dialog("Where, and who?", 680, 400)
        drawn = self.table if isinstance(self.table, MapScale) else None
        tables = [
            (label, partial(setattr, self, "table", name), self.table == name)
            for label, name in (("A wood and a ruin", "starter.toml"), ("Blank", "starter-blank.toml"))
        ]
        canvas.text("The table", room.left, room.top + 24, 14, bold=True)
        canvas.buttons(room.left + 110, room.top + 10, [*tables, ("A map…", self._ask_map, bool(drawn))])
        about = "A map is a Dungeondraft or Universal VTT export, with its walls, or any picture."
        canvas.text(
            drawn.file.name if drawn else about,
            room.left + 110,
            room.top + 60,
            13,
            theme.FAINT,
            width=250 if drawn else 520,
        )
        if drawn:
            drawn.draw(canvas, room.left + 370, room.top + 46)
        for side, roster in enumerate(self.rosters):
            top, choose = room.top + 100 + 76 * side, partial(self.rosters.__setitem__, side)
            canvas.text(_FORCES[side], room.left, top + 14, 14, bold=True)
            ask = partial(ask_roster, self.window, _FORCES[side], choose)
            row = [
                ("Sample units", partial(choose, None), not roster),
                (f"A spreadsheet for {_FORCES[side]}…", ask, bool(roster)),
            ]
            canvas.buttons(room.left + 110, top, row)
            about = "It has a row for each unit, under headings such as name, miniatures and attack."
            if roster or not side:
                canvas.text(roster.name if roster else about, room.left + 110, top + 48, 13, theme.FAINT, width=520)
        canvas.button_row(room, [("Cancel", self.window.back), ("Create…", self._ask_name)], "Create…")
