"""Where priced rosters and army lists are written."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from skirmish.cli.result_files import ResultFiles
from skirmish.errors import SkirmishError
from skirmish.files import check_writable, writing_to
from skirmish.lab.rosters.armies import MOST_LISTS
from skirmish.lab.rosters.matchups import forces_in, read_forces, roster_file
from skirmish.scenario.files.roster_copies import suffix_of_copy, write_copy
from skirmish.scenario.files.rosters import SPREADSHEETS
from skirmish.scenario.model import Force
from skirmish.spreadsheets.reading import title_of
from skirmish.words import listing


@frozen
class RosterCopy:
    """A roster as its file has it, to be written with other values for one `key`."""

    force: Force
    source: Path | None
    key: str

    def name(self, ending: str = "") -> str:
        title = title_of(self.source) if self.source else self.force.name
        safe = "".join(letter if letter.isalnum() or letter in " -_()" else "-" for letter in title[:60])
        return safe + ending + suffix_of_copy(self.source)

    def write(self, files: ResultFiles, target: Path, values: Sequence[float]) -> None:
        files.deliver(target, lambda path: write_copy(path, self.force, self.source, self.key, values))


def copies_of(rosters: Sequence[str], key: str) -> list[RosterCopy]:
    sources = [roster_file(typed) for typed in rosters for _ in forces_in(typed, quietly=True)]
    forces = read_forces(rosters, quietly=True)
    return [RosterCopy(force, source, key) for force, source in zip(forces, sources, strict=True)]


def paths_in(folder: Path, copies: Sequence[RosterCopy], endings: Sequence[str] = ("",)) -> list[Path]:
    """Make the folder, and name a file in it for each copy and ending."""
    with writing_to(folder):
        if folder.is_file():
            raise SkirmishError(f"{folder} is a file; --write takes a folder here")
        folder.mkdir(parents=True, exist_ok=True)
    names: list[str] = []
    for copy in copies:
        for ending in endings:
            spellings = (copy.name(f"{ending}-{n}" if n > 1 else ending) for n in range(1, len(copies) + 2))
            names.append(next(name for name in spellings if name.casefold() not in map(str.casefold, names)))
    check_writable(folder / names[0])
    return [folder / name for name in names]


def list_files(roster: str, write: Path, number: int | None) -> tuple[RosterCopy, dict[int, Path]]:
    """The file for each list, by its number: one file, or a folder of them all."""
    copy = copies_of([roster], "count")[0]
    if number is not None and not 1 <= number <= MOST_LISTS:
        raise SkirmishError(f"--list must be from 1 to {MOST_LISTS}, not {number}")
    if write.suffix.lower() not in (*SPREADSHEETS, ".toml"):
        places = [number] if number else range(1, MOST_LISTS + 1)
        return copy, dict(zip(places, paths_in(write, [copy], [f"-{place}" for place in places]), strict=True))
    if write.suffix.lower() not in (allowed := dict.fromkeys((suffix_of_copy(copy.source), ".toml"))):
        raise SkirmishError(f"cannot write a list of this roster to {write}; the name must end in {listing(allowed)}")
    return copy, {number or 1: write}
