"""The tabletop, for a campaign at the terminal. It is imported late, as most evenings never need it."""

from pathlib import Path
from typing import TYPE_CHECKING

from skirmish.battle.replays.files import Replay
from skirmish.cli.commands.window import run_window
from skirmish.errors import SkirmishError

if TYPE_CHECKING:
    from skirmish.tabletop.window import Window


def show_battle(replay: Replay, autosave: Path | None) -> Replay:
    from skirmish.tabletop.screens.battle.game import Game
    from skirmish.tabletop.screens.battle.screen import BattleScreen

    window, game = _window(), Game(replay, autosave)
    window.screen = BattleScreen(window, game, back="Campaign", fixed=True)
    window.run()
    return game.replay


def edit(path: Path) -> None:
    from skirmish.tabletop.screens.editor.draft import open_draft
    from skirmish.tabletop.screens.editor.screen import Editor

    draft = open_draft(str(path))
    window = _window()
    window.screen = Editor(window, draft)
    run_window(window)


def draw_picture(replay: Replay, path: Path, event: int) -> None:
    from skirmish.tabletop.export import export_png

    export_png(replay, path, event)


def _window() -> "Window":
    from skirmish.tabletop.window import Window, has_display

    if not has_display():
        raise SkirmishError("there is no display; change the file in a text editor if you like, and `resolve` it")
    return Window()
