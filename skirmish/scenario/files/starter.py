"""The file that `skirmish new` writes."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import tomlkit

from skirmish.errors import SkirmishError
from skirmish.files import bundled, creating, link_to
from skirmish.scenario.files.loading import Reading
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.files.source import toml_source
from skirmish.spreadsheets.reading import is_file


def starter_text() -> str:
    return (bundled("assets") / "starter.toml").read_text(encoding="utf-8")


def write_starter(path: Path, rosters: Sequence[Path] = ()) -> None:
    """Each roster takes the place of one force's sample units."""
    if os.path.lexists(path):
        raise SkirmishError(f"{path} already exists; choose another name")
    if len(rosters) > 2:
        raise SkirmishError("a scenario has two forces, so give at most two rosters")
    text = starter_text()
    for roster in rosters:
        load_roster(roster)
        relative = link_to(roster.resolve(), path)
        relative = relative if is_file(roster) else str(roster)  # a bundled one goes by its name
        line = f"roster = {tomlkit.string(relative).as_string()}\n"
        sample = re.search(r"\n\[\[forces\.units\]\]\n(?:.+\n)+", text)
        assert sample
        text = text.replace(sample[0], line)
    scenario = Reading(toml_source(text, str(path)), {}, path).accepted()
    if all(each.unit.cost is not None for each in scenario.fielded()):
        text = text.replace("\n# losses =", "\nlosses =")
    with creating(path) as draft:
        draft.write_text(text, encoding="utf-8")
