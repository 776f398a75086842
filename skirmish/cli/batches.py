"""Many battles of one scenario."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import progress, say, say_json, say_table, wake_engine
from skirmish.words import count

if TYPE_CHECKING:
    from skirmish.battle.running import Outcomes
    from skirmish.lab.batch import Batch
    from skirmish.lab.intervals import Estimate


def batch(
    scenario: o.ScenarioName,
    /,
    *,
    battles: o.Battles = 10_000,
    seed: o.Seed = None,
    workers: o.Workers = None,
    settings: o.Settings = None,
    csv: Annotated[Path | None, Parameter(help="Write a row for each battle to this file.")] = None,
    as_json: o.Json = False,
) -> None:
    """Play many battles, and give each force's share of the wins."""
    from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number

    o.refuse_to_overwrite(csv, scenario)
    loaded, seed = o.open_scenario(scenario, settings), settle_seed(seed)
    whole_number("the number of battles", battles, 1, LAST_BATTLE)

    from skirmish.lab.batch import run_batch
    from skirmish.lab.battle_csv import battle_rows
    from skirmish.lab.chunks import settle_workers

    workers = settle_workers(workers)
    with battle_rows(csv, loaded) as write:
        wake_engine()
        with progress(loaded.name, battles) as advance:

            def on_chunk(first: int, outcomes: "Outcomes") -> None:
                write(first, outcomes)
                advance(len(outcomes))

            result = run_batch(loaded, battles, seed, workers, on_chunk)
    if as_json:
        say_json(result.to_json())
    else:
        _describe(loaded.name, result)


def _describe(name: str, result: "Batch") -> None:
    def row(label: str, battles: int, share: "Estimate") -> list[str]:
        return [label, f"{battles:,}", f"{share.value:.1%}", f"{share.low:.1%} to {share.high:.1%}"]

    say(f"{name}: {count(result.battles, 'battle')}, seed {result.seed}", "")
    rows = [row(f"{force} wins", wins, result.win_share(force)) for force, wins in result.wins.items()]
    say_table(
        [["", "battles", "share", "95% interval"], *rows, row("Draws", result.draws, result.draw_share())], "<>>>"
    )
    limit = f"{result.timeouts / result.battles:.1%} reached the round limit"
    say("", f"Battles lasted {result.mean_rounds:.1f} rounds on average; {limit}.")
