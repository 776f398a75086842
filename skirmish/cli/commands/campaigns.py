"""A solo campaign, kept in one file."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_json
from skirmish.cli.result_files import ResultFiles
from skirmish.errors import SkirmishError
from skirmish.words import command_line

app = App(name="campaign", help="Play a solo campaign, whose fights happen on the table.")

File = Annotated[Path, Parameter(help="The campaign's file.")]


@app.command
def new(
    file: File,
    /,
    *,
    seed: Annotated[int | None, Parameter(help="The same seed and answers give the same campaign.")] = None,
    exported: Annotated[Path | None, Parameter(name="--from", help="Import this JSON export, and ask nothing.")] = None,
    own: o.OwnTables = None,
    force: o.Force = False,
) -> None:
    """Begin a campaign: its setting, hero, warband, goal and first two threads. Every answer is rolled for you."""
    from skirmish.battle.seeds import settle_seed, whole_number
    from skirmish.campaign import saves
    from skirmish.campaign.model import LARGEST_SEED
    from skirmish.campaign.prompts import Cancelled
    from skirmish.campaign.steps.start import found
    from skirmish.cli.campaign.console import Console, status_text
    from skirmish.solo.tables import Tables

    files = ResultFiles(file, force=force)
    seed = whole_number("the seed", settle_seed(seed), 0, LARGEST_SEED)
    console = Console(all_answers=True)
    try:
        steps = saves.read_import(exported) if exported else [console.run(found(Tables(*(own or ())), seed))]
    except Cancelled:
        raise SkirmishError("the questions were not all answered, so nothing was saved") from None
    if not (made := files.deliver(file, lambda path: saves.create(path, steps), quietly=True, theirs=not exported)):
        return
    state = steps[-1].state
    say(
        "",
        *status_text(state),
        "",
        f"Saved, with seed {state.seed}. To play: {command_line(['campaign', 'play', made])}",
    )


@app.command(name="import")
def import_json(
    exported: Annotated[Path, Parameter(help="A campaign exported as JSON.")], file: File, /, *, force: o.Force = False
) -> None:
    """Make a campaign file from a JSON export."""
    new(file, exported=exported, force=force)


@app.command
def play(
    file: File,
    /,
    *,
    real_dice: Annotated[bool, Parameter(help="Roll real dice, and type them in.", show_default=False)] = False,
    own: o.OwnTables = None,
) -> None:
    """Take jobs, look after the warband, and play scenes of your own. Commands may also come from standard input."""
    from skirmish.campaign.saves import open_save
    from skirmish.cli.campaign import loop
    from skirmish.solo.tables import Tables

    with open_save(file) as save:
        loop.play(save, Tables(*(own or ())), real_dice)


@app.command
def status(file: File, /, *, as_json: o.Json = False) -> None:
    """Show the hero, the warband and the tracks."""
    from attrs import asdict

    from skirmish.campaign.saves import open_save
    from skirmish.cli.campaign.console import status_text

    with open_save(file) as save:
        say_json({"steps": save.count, **asdict(save.state)}) if as_json else say(*status_text(save.state))


@app.command
def undo(file: File, /) -> None:
    """Take back the last step."""
    from skirmish.campaign.saves import open_save
    from skirmish.cli.campaign.console import status_text

    with open_save(file) as save:
        say(f"Undid {save.undo().title}.", "", *status_text(save.state))


@app.command
def redo(file: File, /) -> None:
    """Restore the step last undone, if none has been taken since."""
    from skirmish.campaign.saves import open_save
    from skirmish.cli.campaign.console import status_text

    with open_save(file) as save:
        say(f"Redid {save.redo().title}.", "", *status_text(save.state))


@app.command
def export(
    file: File,
    /,
    to: Annotated[
        Path | None, Parameter(help="A .md or .json file. Without it, a journal beside the campaign.")
    ] = None,
    *,
    as_json: Annotated[
        bool, Parameter(name="--json", help="Export JSON; with no file, print it.", show_default=False)
    ] = False,
    force: o.Force = False,
) -> None:
    """Write a Markdown journal with a picture of each battle, or the whole campaign as JSON."""
    from skirmish.campaign.journal import battle_files, write_journal
    from skirmish.campaign.saves import check_backup, open_save, write_export
    from skirmish.cli.campaign.console import ascii_only
    from skirmish.cli.campaign.table import draw_picture

    if to is None and not as_json:
        to = file.parent / f"{file.stem}-journal.md"
    if to:
        as_json = as_json or to.suffix.lower() == ".json"
        if os.path.exists(to) and os.path.exists(file) and to.samefile(file):  # noqa: PTH110 - this never raises
            raise SkirmishError(f"{to} is the campaign itself; export to another file")
    with open_save(file) as save:
        if to is None:
            say_json(save.to_json())
            return
        if as_json:
            check_backup(save, to)
            written = ResultFiles(to, force=force).deliver(to, partial(write_export, save), quietly=True)
        else:
            files = ResultFiles(to, *filter(os.path.lexists, battle_files(save, to)), force=force)
            written = files.deliver(
                to, lambda path: write_journal(save, path, draw_picture, ascii_only()), quietly=True
            )
    if written:
        say(f"Wrote {written}")
