"""The commands that open the tabletop."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.commands.battles import fought, report
from skirmish.cli.output import progress, say, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.errors import SkirmishError
from skirmish.words import command_line, same_name, suggestion

if TYPE_CHECKING:
    from skirmish.battle.replays.files import Replay
    from skirmish.tabletop.window import Window

_NO_DISPLAY = "there is no display to play on; `skirmish run` prints a battle as text"


def open_window() -> "Window | None":
    from skirmish.tabletop.window import Window, has_display

    return Window() if has_display() else None


def _opened(
    name: str, seed: int | None, battle: int | None, settings: list[str] | None, drill: bool, tournament: bool
) -> "Replay":
    """As `open_either`, with pictures looked for from the file's folder."""
    from attrs import evolve

    from skirmish.scenario.files.loading import find
    from skirmish.scenario.files.pictures import located
    from skirmish.scenario.games.finding import split_address

    replay = o.open_either(name, seed, battle, settings, drill, tournament)
    return replay if split_address(name) else evolve(replay, scenario=located(replay.scenario, find(name)))


def _as_text(replay: "Replay") -> None:
    warn("There is no display, so here is the battle as text.")
    report(fought(replay), dice=replay.scenario.deployment == "contact")


def run_window(window: "Window") -> None:
    try:
        window.run()
    finally:
        for kind, path in window.farewell.items():
            warn(f"To carry on: {command_line(['play', path])}" if kind == "autosave" else f"Saved {path}")


def show(replay: "Replay", side: str | None) -> None:
    """Watch it, or play the force that is named."""
    from attrs import evolve

    from skirmish.tabletop.saves import unused_path
    from skirmish.tabletop.screens.battle.game import Game
    from skirmish.tabletop.screens.battle.screen import BattleScreen

    replay = evolve(replay, players=_players(replay, side) if side else ())
    if window := open_window():
        window.screen = BattleScreen(window, Game(replay, unused_path(replay) if side else None))
        run_window(window)
    elif side:
        raise SkirmishError(_NO_DISPLAY)
    else:
        _as_text(replay)


def pick() -> None:
    from skirmish.tabletop.screens.home.screen import HomeScreen

    if (window := open_window()) is None:
        _as_text(o.open_either("crossroads", None, None, None))
        warn("`skirmish list` names the other scenarios, and `skirmish --help` the commands.")
        return
    window.screen = HomeScreen(window)
    run_window(window)


def watch(
    scenario: o.ScenarioOrReplay,
    /,
    *,
    seed: o.Seed = None,
    battle: o.BattleNumber = None,
    settings: o.Settings = None,
    drill: o.Drilled = False,
    tournament: o.InTournament = False,
    export: Annotated[Path | None, Parameter(help="Write a .gif or a .png instead of opening the window.")] = None,
    moment: Annotated[Literal["start", "best", "end"], Parameter(help="Which moment a .png shows.")] = "end",
    force: o.Force = False,
) -> None:
    """Watch a battle on the tabletop. A game opens on its heat map."""
    from attrs import evolve

    from skirmish.scenario.games.finding import find_game, split_address

    if find_game(scenario) and not export and (window := open_window()):
        from skirmish.scenario.games.reading import load_game
        from skirmish.tabletop.screens.game import GameScreen

        window.screen = GameScreen(window, load_game(scenario, o.changes(settings)), "Close", seed)
        run_window(window)
        return
    if export and export.suffix.lower() not in (".gif", ".png"):
        raise SkirmishError(f"cannot export to {export}: the name must end in .gif or .png")
    files = ResultFiles(export, force=force)
    replay = evolve(_opened(scenario, seed, battle, settings, drill, tournament), players=())
    if export:
        _export(fought(replay), files, export, moment)
    elif (window := open_window()) is None:
        _as_text(replay)
    else:
        from skirmish.scenario.files.loading import find
        from skirmish.tabletop.file_watcher import ScenarioReloader
        from skirmish.tabletop.screens.battle.game import Game
        from skirmish.tabletop.screens.battle.screen import BattleScreen

        warn(f"Seed {replay.seed}, battle {replay.battle}")
        window.screen = screen = BattleScreen(window, Game(replay))
        if not (replay.events or drill or split_address(scenario)):  # a changed file would need a new drill
            screen.reloader = ScenarioReloader(find(scenario), o.changes(settings), replay.scenario)
        run_window(window)


def _export(replay: "Replay", files: ResultFiles, path: Path, moment: str) -> None:
    from skirmish.tabletop.export import export_gif, export_png

    def draw(target: Path) -> None:
        if path.suffix.lower() == ".png":
            export_png(replay, target, moment)
        else:
            with progress("Drawing frames") as show:
                export_gif(replay, target, show)

    if written := files.deliver(path, draw, quietly=True):
        say(f"Wrote {written}: seed {replay.seed}, battle {replay.battle}")


def play(
    scenario: o.ScenarioOrReplay,
    /,
    *,
    side: Annotated[
        str | None, Parameter(name="--as", help="The force to play, or `both`. Without it, the first.")
    ] = None,
    seed: o.Seed = None,
    battle: o.BattleNumber = None,
    settings: o.Settings = None,
    drill: o.Drilled = False,
    tournament: o.InTournament = False,
    save: Annotated[Path | None, Parameter(help="Keep the game in this replay file.")] = None,
    real_dice: Annotated[bool, Parameter(help="Roll real dice, and type them in.", show_default=False)] = False,
    force: o.Force = False,
) -> None:
    """Play a battle against a commander, or hot-seat. The game is saved after each action."""
    from attrs import evolve

    from skirmish.battle.replays.files import is_replay
    from skirmish.outputs import may_replace
    from skirmish.tabletop.saves import unused_path
    from skirmish.tabletop.screens.battle.game import Game
    from skirmish.tabletop.screens.battle.screen import BattleScreen

    opened = _opened(scenario, seed, battle, settings, drill, tournament)
    replay = evolve(opened, players=_players(opened, side))
    elsewhere = save if save and not o.is_the_replay(save, scenario) else None
    if elsewhere and is_replay(elsewhere) and not (force or may_replace(elsewhere)):
        raise SkirmishError(
            f"{save} holds a game; carry it on with `{command_line(['play', save])}`, or add --force to replace it"
        )
    ResultFiles(elsewhere, force=force)
    if (window := open_window()) is None:
        raise SkirmishError(_NO_DISPLAY)
    if elsewhere:
        replay.save(elsewhere)  # so that nothing of the game that was there is taken up
    in_progress = opened.players and not opened.position.result
    game = Game(replay, save or (Path(scenario) if in_progress else unused_path(replay)), real_dice)
    window.screen = BattleScreen(window, game)
    run_window(window)


def _players(replay: "Replay", force: str | None) -> tuple[str, ...]:
    names = tuple(each.name for each in replay.scenario.forces)
    if force is None:
        return replay.players or names[:1]
    if (side := replay.scenario.side_of(force)) is not None:
        return (names[side],)
    if same_name(force) == "both":
        return names
    raise SkirmishError(f"there is no force `{force}`; {suggestion(force, [*names, 'both'])}")


def brawl(
    first: o.UnitText,
    second: o.UnitText,
    /,
    *,
    text: Annotated[bool, Parameter(help="Print the bouts instead of opening the window.", show_default=False)] = False,
    seed: o.Seed = None,
    settings: o.Settings = None,
    as_json: o.Json = False,
) -> None:
    """Put two units in base contact, and fight it out bout by bout. It needs no file."""
    from skirmish.battle.replays.files import Replay
    from skirmish.battle.seeds import settle_seed
    from skirmish.scenario import brawls

    replay = Replay(brawls.brawl(first, second, o.changes(settings)), settle_seed(seed), 0, ())
    if text or as_json:
        report(fought(replay), as_json, dice=True)
    elif (window := open_window()) is None:
        _as_text(replay)
    else:
        from skirmish.tabletop.screens.battle.game import Game
        from skirmish.tabletop.screens.battle.screen import BattleScreen

        window.screen = BattleScreen(window, Game(replay), close_up=True)
        run_window(window)


def edit(
    file: Annotated[str, Parameter(help="A scenario file, new or old, or a bundled scenario to copy.")], /
) -> None:
    """Lay out a scenario on the tabletop, with its win shares updating as you work."""
    from skirmish.tabletop.screens.editor.draft import open_draft
    from skirmish.tabletop.screens.editor.screen import Editor

    draft = open_draft(file)
    if (window := open_window()) is None:
        raise SkirmishError("there is no display to edit on; use a text editor, and then `skirmish check`")
    window.screen = Editor(window, draft)
    run_window(window)
