"""The file that `skirmish new` writes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import tomlkit

from skirmish.errors import SkirmishError
from skirmish.files import bundled, link_to, write_text
from skirmish.scenario.files.loading import Reading, changed
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.files.source import toml_source
from skirmish.scenario.files.writing import rewritten
from skirmish.scenario.model import Scenario
from skirmish.spreadsheets.reading import is_file


def starter_text(name: str = "starter.toml") -> str:
    return (bundled("assets") / name).read_text(encoding="utf-8")


def write_starter(path: Path, rosters: Sequence[Path] = (), changes: Mapping[str, object] | None = None) -> None:
    text, scenario = starter(path, rosters)
    if changes:
        text = rewritten(text, path, changed(scenario, changes), path)
    write_text(path, text)


def starter(path: Path, rosters: Sequence[Path | None], name: str = "starter.toml") -> tuple[str, Scenario]:
    """The text for a new file, and what it holds. Each roster takes the place of one force's sample units."""
    if len(rosters) > 2:
        raise SkirmishError("a scenario has two forces, so give at most two rosters")
    text = starter_text(name)
    samples = re.finditer(r"\n\[\[forces\.units\]\]\n(?:.+\n)+", text)
    for roster, sample in reversed(list(zip(rosters, samples, strict=False))):
        if roster:
            load_roster(roster)
            relative = link_to(roster.resolve(), path)
            relative = relative if is_file(roster) else str(roster)  # a bundled one goes by its name
            text = f"{text[: sample.start()]}roster = {tomlkit.string(relative).as_string()}\n{text[sample.end() :]}"
    scenario = Reading(toml_source(text, str(path)), {}, path).accepted()
    if all(each.unit.cost is not None for each in scenario.mustered()):
        text = text.replace("\n# losses =", "\nlosses =")
    return text, Reading(toml_source(text, str(path)), {}, path).accepted()
