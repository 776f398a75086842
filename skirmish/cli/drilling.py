"""What the commands that take --drill have in common."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from skirmish.cli.result_files import ResultFiles
from skirmish.cli.studying import say_parts
from skirmish.words import command_line

if TYPE_CHECKING:
    from skirmish.lab.drilling.findings import Drill, DrilledChange

DrillFlag = Annotated[
    bool, Parameter(help="Let both forces practise this scenario first. It takes minutes.", show_default=False)
]


def keep(drill: "Drill", scenario: str, target: Path | None = None, files: ResultFiles | None = None) -> str:
    """Save the drilled scenario, so that its battles can be watched. With no `target`, it is named by what it holds."""
    import platformdirs

    from skirmish.lab.running.jobs import digest
    from skirmish.scenario.files import writing
    from skirmish.scenario.files.document import unstructure
    from skirmish.scenario.files.loading import find

    source = find(scenario)

    def write(path: Path) -> None:
        writing.save(drill.scenario, source, path, None if path.exists() and path.samefile(source) else _alone(drill))

    if target is None:
        folder = Path(os.environ.get("SKIRMISH_CACHE") or platformdirs.user_cache_dir("skirmish")) / "drilled"
        target = folder / f"{source.stem}-{digest(unstructure(drill.scenario))[:8]}.toml"
        with suppress(OSError):  # then the file will go elsewhere
            folder.mkdir(parents=True, exist_ok=True)
    return str((files or ResultFiles(force=False)).deliver(target, write, quietly=True) or target)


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
