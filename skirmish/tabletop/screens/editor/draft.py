"""The scenario being edited, with its undo history and its file."""

import os
from contextlib import suppress
from pathlib import Path

import tomlkit

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files import check_writable, link_to
from skirmish.outputs import may_replace
from skirmish.scenario.files import writing
from skirmish.scenario.files.loading import Reading, bundled_scenarios, find
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.files.source import text_of, toml_source
from skirmish.scenario.files.starter import starter_text
from skirmish.scenario.files.toml_edits import drop, put, spelt
from skirmish.scenario.merging import merged
from skirmish.scenario.model import Scenario, stem_of
from skirmish.tabletop.file_watcher import FileWatcher
from skirmish.tabletop.saves import unused_name
from skirmish.tabletop.screens.editor import parts


def open_draft(typed: str) -> "Draft":
    """A file that does not exist yet starts as a copy of the bundled scenario of that name, or else of the starter."""
    path = Path(typed if Path(typed).suffix else typed + ".toml")
    if os.path.lexists(typed) or os.path.lexists(path):
        return Draft(found := find(typed), text_of(found))
    check_writable(path)
    copied = bundled_scenarios().get(typed.casefold())
    return Draft(path, text_of(copied) if copied else starter_text())


class Draft:
    """`clash` is the file's new version, while the user has yet to say whose changes win.

    `unreadable` says why the file on disk cannot be read, if someone has left it so.
    """

    def __init__(self, path: Path, text: str) -> None:
        self.path, self._watcher = path, FileWatcher([path])
        self.scenario = self._stored = self._read(text)
        self._text, self._has_file = text, os.path.lexists(path)
        self.clash: tuple[Scenario, str] | None = None
        self.unreadable = ""
        self._links: dict[int, tuple[Path, set[str]]] = {}  # rosters imported since the last save, and their names
        self._past: list[Scenario] = []
        self._future: list[Scenario] = []

    def _read(self, text: str) -> Scenario:
        reading = Reading(toml_source(text, str(self.path)), {}, self.path)
        if not (reading.whole and reading.scenario and len(reading.scenario.forces) == 2):
            raise ScenarioError(problem for problem in reading.problems if problem.severity == "error")
        self._watcher.also(reading.files)
        self.rostered = set(reading.rosters)
        return reading.scenario

    @property
    def unsaved(self) -> bool:
        return self.scenario != self._stored

    @property
    def is_taken(self) -> bool:
        """Whether a file that the editor never opened has appeared under the draft's name."""
        return not (self._has_file or may_replace(self.path))

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def change(self, scenario: Scenario) -> None:
        if scenario != self.scenario:
            self._past.append(self.scenario)
            self.scenario, self._future = scenario, []

    def undo(self) -> None:
        if self._past:
            self._future.append(self.scenario)
            self.scenario = self._past.pop()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.scenario)
            self.scenario = self._future.pop()

    def follow_file(self, seconds: float = 1.0) -> bool:
        """Take in changes made on disk, keeping those made here. Says whether there were any."""
        return self._watcher.changed(seconds) and self._take_in_file()

    def _take_in_file(self) -> bool:
        self.unreadable = ""
        if not (self._has_file and self.path.exists()):
            return False
        try:
            text = text_of(self.path)
            self.clash = self._read(text), text
        except SkirmishError as error:
            self.clash, self.unreadable = None, str(error).splitlines()[0].removeprefix(f"{self.path.parent}/")
            return True
        if merged(self._stored, self.scenario, self.clash[0]) == merged(self._stored, self.clash[0], self.scenario):
            self.settle(keep_mine=True)
        return True

    def settle(self, keep_mine: bool) -> None:
        if self.clash:
            theirs, self._text = self.clash
            self.change(merged(self._stored, *((self.scenario, theirs) if keep_mine else (theirs, self.scenario))))
            self._stored, self.clash = theirs, None

    def link_roster(self, side: int, roster: Path) -> None:
        units = load_roster(roster)[0].units
        self._links[side] = roster, {stem_of(unit.name) for unit in units}
        scenario = parts.replaced(self.scenario, ("forces", side, "units"), units)
        unpriced = any(unit.cost is None for unit in units)
        self.change(parts.replaced(scenario, ("rules", "losses"), "wounds") if unpriced else scenario)

    def _linked_text(self) -> str:
        """The file's text, naming each imported roster that has not been undone."""
        document = tomlkit.parse(self._text)
        for side, (roster, names) in self._links.items():
            if names & {stem_of(unit.name) for unit in self.scenario.forces[side].units}:
                table = document[spelt(document, "forces")][side]
                drop(table, "units")
                put(table, "roster", link_to(roster.resolve(), self.path))
        return tomlkit.dumps(document) if self._links else self._text

    def save_as(self, path: Path) -> None:
        """Undo starts afresh, as the pictures' paths now start from another folder."""
        writing.save(self.scenario, self.path, path, self._linked_text())
        self.path, self._text, self._watcher = path, text_of(path), FileWatcher([path])
        self.scenario = self._stored = self._read(self._text)
        self._links, self._past, self._future, self.clash, self.unreadable = {}, [], [], None, ""
        self._has_file = True

    def save(self) -> Path | None:
        """Returns where it went, or None if a clash must be settled first."""
        self.follow_file()
        with suppress(SkirmishError):  # a change need not show in the file's date or size
            if not self.clash and text_of(self.path) != self._text:
                self._take_in_file()
        if self.clash:
            return None
        if self.unreadable:  # someone is part-way through changing it
            return self.save_aside()
        writing.save(self.scenario, self.path, self.path, self._linked_text())
        self._watcher.watch([self.path])
        self._text, self._stored, self._links = text_of(self.path), self.scenario, {}
        self._has_file = True
        self._read(self._text)
        return self.path

    def save_aside(self) -> Path:
        aside = unused_name(self.path.parent, f"{self.path.stem}-edited")
        writing.save(self.scenario, self.path, aside, self._linked_text())
        return aside
