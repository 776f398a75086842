"""Questions that several screens ask: how to play, which roster, and which map."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from attrs import evolve
from pygame import FRect

from skirmish.battle.replays.files import Replay
from skirmish.battle.seeds import settle_seed
from skirmish.scenario.files.rosters import SPREADSHEETS, load_roster, roster_sheets
from skirmish.scenario.model import Scenario
from skirmish.tabletop.saves import unused_path
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.modals import Modal, Picker, Question
from skirmish.tabletop.window import Window

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")
MAPS = (".dd2vtt", ".uvtt", ".df2vtt", *PICTURES)
_LEVELS = {
    "random": ("Clueless", "It does anything that is legal."),
    "rush": ("Reckless", "It goes straight for your nearest unit."),
    "veteran": ("Veteran", "It weighs the odds, the objectives and the clock."),
    "marshal": ("Marshal", "It plays its options out before each move. This is the hardest."),
}


def watch(window: Window, scenario: Scenario, back: str, seed: int | None = None, battle: int = 0) -> None:
    window.push(BattleScreen(window, Game(Replay(scenario, settle_seed(seed), battle, ())), back=back))


class GameSetup(Modal):
    """`side` is None for two players at one screen."""

    def __init__(self, window: Window, scenario: Scenario, back: str) -> None:
        self._window, self._scenario, self._back = window, scenario, back
        self.side: int | None = 0
        self.level = scenario.forces[1].commander

    def _begin(self) -> None:
        forces = self._scenario.forces
        own = [force for side, force in enumerate(forces) if self.side in (side, None)]
        led = tuple(force if force in own else evolve(force, commander=self.level) for force in forces)
        replay = Replay(evolve(self._scenario, forces=led), settle_seed(None), 0, (), tuple(f.name for f in own))
        self._window.push(BattleScreen(self._window, Game(replay, unused_path(replay)), back=self._back))

    def draw(self, canvas: Canvas) -> None:
        room = canvas.dialog(f"Play {self._scenario.name}", 560, 290)
        canvas.text("You lead", room.left, room.top + 8, 13, theme.FAINT)
        sides = [*enumerate(force.name for force in self._scenario.forces), (None, "Both (hot-seat)")]
        for place, (side, label) in enumerate(sides):
            box = FRect(room.left + place * 173, room.top + 22, 166, 32)
            canvas.button(label, box, partial(setattr, self, "side", side), side == self.side)
        canvas.text("Your opponent", room.left, room.top + 76, 13, theme.FAINT)
        for place, (level, (label, _)) in enumerate(_LEVELS.items()):
            press = None if self.side is None else partial(setattr, self, "level", level)
            canvas.button(label, FRect(room.left + place * 130, room.top + 90, 122, 32), press, level == self.level)
        about = "Two people take turns at this screen." if self.side is None else _LEVELS[self.level][1]
        canvas.text(about, room.left, room.top + 140, 13)
        canvas.button_row(room, [("Cancel", self.close), ("Start", partial(self.close, self._begin))], "Start")


def ask_roster(window: Window, force: str, take: Callable[[Path], object]) -> None:
    """A workbook with several rosters asks which. What reading it warns of is shown."""

    def read(path: Path) -> None:
        _, warnings = load_roster(path)
        take(path)
        if warnings:
            window.modal = Question(f"About {path.name}", "\n".join(each.message for each in warnings[:6]))

    def chosen(path: Path) -> None:
        attempt = partial(window.attempt, "That roster cannot be used")
        if path.suffix.lower() in SPREADSHEETS and len(names := roster_sheets(path)) > 1:
            sheets = {name: partial(read, path.with_name(f"{path.name}#{name}")) for name in names}
            window.modal = Picker("Which sheet?", sheets, attempt)
        else:
            attempt(partial(read, path))

    window.modal = FileDialog(f"A spreadsheet for {force}", (*SPREADSHEETS, ".toml"), chosen)


class MapScale:
    """A map, and its scale as it was typed: a square's size, or the width of a plain picture."""

    def __init__(self, file: Path) -> None:
        self.file, self._is_picture = file, file.suffix.lower() in PICTURES
        self.typed = "36" if self._is_picture else ""

    @property
    def square(self) -> str | None:
        return None if self._is_picture else self.typed or None

    @property
    def changes(self) -> dict[str, object]:
        return {"table.width": self.typed} if self._is_picture else {}

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        label = "The table's width, in inches" if self._is_picture else "One square, in inches"
        taken = canvas.text(label, left, top + 14, 13, theme.FAINT)
        canvas.field(
            "Scale", FRect(left + taken + 10, top, 70, 28), self.typed, partial(setattr, self, "typed"), "to fit"
        )
