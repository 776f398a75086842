"""The editor's dealings with files: importing maps and spreadsheets, saving, and the sheet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from skirmish.handouts.printing import sheet
from skirmish.outputs import record
from skirmish.scenario.files.maps.importing import on_map
from skirmish.scenario.files.pictures import located
from skirmish.tabletop.recent import remember
from skirmish.tabletop.screens.choosing import MAPS, MapScale, ask_roster
from skirmish.tabletop.screens.editor.draft import Draft
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.modals import Question
from skirmish.tabletop.window import Window, in_window_words


class Files:
    """`importing` is a map whose scale is being asked for."""

    def __init__(self, window: Window, draft: Draft, tell: Callable[[str], None]) -> None:
        self._window, self._draft, self._tell = window, draft, tell
        self.importing: MapScale | None = None
        FileDialog.folder = draft.path.parent
        if draft.path.exists():
            remember(draft.path)

    def open_menu(self) -> None:
        window, draft = self._window, self._draft
        rosters: Buttons = [
            (
                f"Import a spreadsheet for {force.name}…",
                partial(ask_roster, window, force.name, partial(draft.link_roster, side)),
            )
            for side, force in enumerate(draft.scenario.forces)
        ]
        choices: Buttons = [
            ("Import a map…", self._ask_map),
            *rosters,
            ("Save as…", partial(window.ask_where, "Save the scenario as", draft.path, self._save_as)),
            (
                "Save a sheet to print…",
                partial(window.ask_where, "Save the sheet as", draft.path.with_suffix(".html"), self._sheet),
            ),
            ("Close", None),
        ]
        window.modal = Question(
            "File", "An import replaces the table, or the force's units. Undo takes it back.", choices
        )

    def _saved(self, path: Path, more: str = "") -> None:
        self._window.farewell[str(path)] = str(path)
        self._tell(f"Saved {path.name}, in {path.absolute().parent}.{more}")

    def save(self) -> bool:
        """Says whether the work is now on disk. If not, the user has a question to answer."""
        draft, rostered = self._draft, self._draft.rostered
        if (path := draft.save()) is None:
            return False
        self._window.farewell[str(path)] = str(path)
        remember(path)
        news = []
        if rostered - draft.rostered:
            news.append("A roster could not stay linked, so its units are now in the scenario itself.")
        if draft.rostered - rostered:
            news.append("It reads the imported units from their spreadsheet, so keep that too.")
        if path != draft.path:
            news.append(f"{draft.path.name} was left alone, as it cannot be read just now.")
        self._tell(
            f"Saved {path.name}. {' '.join(news)}" if news else f"Saved {path.name}, in {path.absolute().parent}."
        )
        return True

    def _save_as(self, path: Path) -> None:
        self._draft.save_as(path)
        remember(path)
        self._saved(path)

    def _sheet(self, path: Path) -> None:
        sheet(located(self._draft.scenario, self._draft.path), path)
        record(path)
        self._saved(path, " Open it in a browser to print it.")

    def _ask_map(self) -> None:
        self._window.modal = FileDialog("A map", MAPS, lambda path: setattr(self, "importing", MapScale(path)))

    def _import_map(self, drawn: MapScale) -> None:
        scenario, warnings = on_map(self._draft.scenario, self._draft.path, drawn.file, drawn.square, drawn.changes)
        self._draft.change(scenario)
        self.importing = None
        if warnings:
            self._window.modal = Question("About the map", in_window_words(warnings))

    def draw(self, canvas: Canvas) -> None:
        if drawn := self.importing:
            room = canvas.dialog(f"Import {drawn.file.name}", 520, 220)
            about = "The terrain is replaced, each force gets a zone, and the objectives go halfway between."
            canvas.paragraph(about, FRect(room.topleft, (room.width, 44)), 13, theme.FAINT)
            drawn.draw(canvas, room.left, room.top + 50)
            take = partial(self._window.attempt, "That map cannot be used", partial(self._import_map, drawn))
            canvas.button_row(room, [("Cancel", partial(setattr, self, "importing", None)), ("Import", take)], "Import")
