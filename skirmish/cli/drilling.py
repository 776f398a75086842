"""What the commands that take --drill have in common."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from skirmish.cli.result_files import deliver
from skirmish.cli.studying import RunOptions, check_target, say_parts
from skirmish.errors import SkirmishError
from skirmish.words import command_line

if TYPE_CHECKING:
    from skirmish.lab.drilling.findings import Drill, DrilledChange
    from skirmish.scenario.model import Scenario

DrillFlag = Annotated[
    bool, Parameter(help="Let both forces practise this scenario first. It takes minutes.", show_default=False)
]


def check_drilled_file(
    target: Path | None, drill: bool, name: str, scenario: "Scenario", run_options: RunOptions, *others: Path | None
) -> None:
    """It may replace an earlier drill's file, but never one that was written by hand."""
    from skirmish.scenario.files.loading import find, load

    if target is None:
        return
    if not drill:
        raise SkirmishError("--write saves what a drill has found; add --drill")
    if any(other and other.resolve() == target.resolve() for other in others):
        raise SkirmishError("two results cannot go to one file; give each its own")
    check_target(target, find(name), scenario, run_options)
    if target.is_file() and target.stat().st_size and not any(force.tactics for force in load(target).forces):
        raise SkirmishError(f"{target} is a scenario with no tactics, which would be lost; write to another file")


def keep(drill: "Drill", scenario: str, target: Path | None = None) -> str:
    """Save the drilled scenario, so that its battles can be watched. With no `target`, it is named by what it holds."""
    import platformdirs

    from skirmish.lab.running.jobs import digest
    from skirmish.scenario.files import writing
    from skirmish.scenario.files.document import unstructure
    from skirmish.scenario.files.loading import find

    source = find(scenario)

    def write(path: Path) -> None:
        writing.save(drill.scenario, source, path, _alone(drill))

    if target is None:
        folder = Path(os.environ.get("SKIRMISH_CACHE") or platformdirs.user_cache_dir("skirmish")) / "drilled"
        target = folder / f"{source.stem}-{digest(unstructure(drill.scenario))[:8]}.toml"
        with suppress(OSError):  # then the file will go elsewhere
            folder.mkdir(parents=True, exist_ok=True)
    return str(deliver(target, None, write, quietly=True) or target)


def _alone(drill: "Drill") -> str:
    """With its rosters written in, so that a later change to one cannot alter these battles."""
    from skirmish.scenario.files.writing import as_toml

    return as_toml(drill.scenario)


def invitation(path: str) -> str:
    return f"To play against the drilled commanders: {command_line(['play', path])}"


def say_drill(drill: "Drill", score: float, scenario: str) -> None:
    from skirmish.lab.reports import drills

    say_parts(*drills.summary(drill, score), invitation(keep(drill, scenario)))


def say_drilled_change(drill: "DrilledChange", scenario: str) -> None:
    from skirmish.lab.reports import drills

    say_parts(
        *drills.change(drill),
        invitation(keep(drill.original, scenario)),
        f"And with the change: {command_line(['play', keep(drill.changed, scenario)])}",
    )
