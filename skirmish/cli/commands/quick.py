"""A battle between any two forces, in one line."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_json, say_table, wake_engine, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.errors import SkirmishError

ForceName = Annotated[str | None, Parameter(help="A force in the library, a roster file, or SCENARIO:Force.")]


def quick(
    first: ForceName = None,
    second: ForceName = None,
    /,
    *,
    even: Annotated[
        bool, Parameter(help="Reinforce the weaker force until the odds are even.", show_default=False)
    ] = False,
    mission: Annotated[
        str | None, Parameter(help="ground, hill, plunder, raid or battle. Without it, one is rolled.")
    ] = None,
    side: Annotated[str | None, Parameter(name="--as", help="Play this force, or `both`, instead of watching.")] = None,
    text: Annotated[
        bool, Parameter(help="Print the battle instead of opening the window.", show_default=False)
    ] = False,
    dice: o.Dice = False,
    seed: o.Seed = None,
    save: Annotated[Path | None, Parameter(help="Keep it as this scenario file.")] = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Set any two forces on a table made to suit them, and watch. With no forces, list the library."""
    from skirmish.battle.replays.files import Replay
    from skirmish.battle.seeds import settle_seed
    from skirmish.cli.commands.battles import fought, report
    from skirmish.cli.commands.window import show
    from skirmish.files import write_text
    from skirmish.lab.quick.evening import odds_study
    from skirmish.lab.quick.library import find_contender
    from skirmish.lab.quick.making import quick_battle
    from skirmish.lab.running.study import run_to_end
    from skirmish.scenario.files.writing import as_toml

    if first is None:
        _list_library(as_json)
        return
    if second is None:
        raise SkirmishError("name two forces, as in `skirmish quick platoon horde`; `skirmish quick` lists them")
    files, seed, contenders = (
        ResultFiles(save, force=force),
        settle_seed(seed),
        [find_contender(first), find_contender(second)],
    )
    scenario, notes = quick_battle(contenders[0], contenders[1], seed, mission)
    for warning in (*(each for contender in contenders for each in contender.warnings), *notes):
        warn(f"Warning: {warning}")
    wake_engine()
    odds = run_to_end(odds_study(scenario, even, {"seed": seed}))
    offer = ["Add --even for a closer fight."] if odds.is_lopsided and not even else []
    (warn if as_json else say)(
        "\n".join([f"{scenario.description} Seed {seed}.", *odds.changes, " ".join([f"The odds: {odds}", *offer])])
    )
    if save and (path := files.deliver(save, lambda target: write_text(target, as_toml(odds.scenario)), quietly=True)):
        warn(f"Kept it as {path}")
    replay = Replay(odds.scenario, seed, 0, ())
    if text or dice or as_json:
        report(fought(replay), as_json, dice)
    else:
        show(replay, side)


def _list_library(as_json: bool) -> None:
    from skirmish.lab.quick.library import bundled_library

    rows = [[each.address, ", ".join(unit.name for unit in each.units)] for each in bundled_library()]
    if as_json:
        say_json({"forces": [address for address, _ in rows]})
    else:
        say_table(rows, "<<")
        say("", "Try: skirmish quick platoon horde --even")
