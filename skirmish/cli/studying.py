"""What the commands that play many battles have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from attrs import frozen
from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import progress, say, say_table, warn
from skirmish.cli.stopping import Terminated
from skirmish.errors import SkirmishError

if TYPE_CHECKING:
    from skirmish.lab.reports.summaries import Part
    from skirmish.lab.running.scheduler import Running

Report = Annotated[Path | None, Parameter(help="Write one self-contained HTML page, with plots, to this file.")]


@Parameter(name="*")
@frozen(kw_only=True)
class RunOptions:
    drill: o.Drill = None
    seed: o.Seed = None
    workers: o.Workers = None
    store: Annotated[Path | None, Parameter(help="Keep finished battles in this file, to resume after a stop.")] = None
    scheduler: Annotated[str | None, Parameter(help="Play on the Dask cluster at this address.")] = None


USUAL = RunOptions()


@contextmanager
def running(run_options: RunOptions, label: str) -> Iterator["Running"]:
    try:
        with progress(label) as show:
            yield {
                "seed": run_options.seed,
                "workers": run_options.workers,
                "store": run_options.store,
                "scheduler": run_options.scheduler,
                "progress": show,
                "drill": run_options.drill,
                "announce": warn,
            }
    except (KeyboardInterrupt, Terminated):
        if run_options.store:
            warn(f"What was finished is in {run_options.store}. Repeat the command to carry on.")
        raise


def check_scenario_name(target: Path | None) -> None:
    from skirmish.scenario.files.rosters import SPREADSHEETS

    if target and target.suffix.lower() in SPREADSHEETS:
        raise SkirmishError(f"cannot write the scenario to {target}; give it a name of its own that ends in .toml")


def say_parts(*parts: "Part") -> None:
    after_table = True
    for part in parts:
        if after_table or not isinstance(part, str):
            say("")
        after_table = not isinstance(part, str)
        say(part) if isinstance(part, str) else say_table(part.rows, part.align)
