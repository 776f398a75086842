"""Where priced rosters and army lists are written."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from skirmish.cli.result_files import ResultFiles
from skirmish.errors import SkirmishError
from skirmish.files import check_writable, writing_to
from skirmish.lab.rosters.armies import MOST_LISTS
from skirmish.lab.rosters.matchups import forces_in, game_in, read_forces, roster_file
from skirmish.scenario.checks.options import ways_to_equip
from skirmish.scenario.files.roster_copies import places_of, suffix_of_copy, write_copy, write_force, write_workbook
from skirmish.scenario.files.rosters import SPREADSHEETS
from skirmish.scenario.games.finding import find_game
from skirmish.scenario.games.model import Mission
from skirmish.scenario.games.mustering import Muster, pick_of
from skirmish.scenario.model import Force, Scenario
from skirmish.spreadsheets.editing import EDITABLE
from skirmish.spreadsheets.reading import WORKBOOKS, file_and_sheet, suffix_of, title_of
from skirmish.words import listing


@frozen
class RosterCopy:
    """A roster as its file has it, to be written with other values for one `key`."""

    force: Force
    source: Path | None
    key: str

    @property
    def suffix(self) -> str:
        return ".toml" if self.key == "count" and self.has_options else suffix_of_copy(self.source)

    def name(self, ending: str = "") -> str:
        title = title_of(self.source) if self.source else self.force.name
        safe = "".join(letter if letter.isalnum() or letter in " -_()" else "-" for letter in title[:60])
        return safe + ending + self.suffix

    def write(self, files: ResultFiles, target: Path, values: Sequence[float]) -> None:
        files.deliver(target, lambda path: write_copy(path, self.force, self.source, self.key, values))

    @property
    def has_options(self) -> bool:
        return any(unit.options for unit in self.force.units)

    def write_list(self, files: ResultFiles, target: Path, units: Mapping[str, int]) -> None:
        """A line may be in a list in several ways, each of which then needs a line of its own."""
        if not self.has_options:
            return self.write(files, target, [units.get(unit.name, 0) for unit in self.force.units])
        lines = ((n, way) for n, line in enumerate(self.force.units) for way in ways_to_equip(line))
        choice = {pick_of(n, way): units[way.title] for n, way in lines if way.title in units}
        force = evolve(self.force, units=Muster(self.force, Mission(Scenario()), 0, None).units(choice))
        files.deliver(target, lambda path: write_force(path, force))
        return None


def copies_of(rosters: Sequence[str], key: str) -> list[RosterCopy]:
    """A game stands for its factions."""
    if game := game_in(rosters, None, None):
        pairs = zip(game.factions, game.rosters, strict=True)
        return [RosterCopy(force, Path(source.file), key) for force, source in pairs]
    sources = [roster_file(typed) for typed in rosters for _ in forces_in(typed, quietly=True)]
    forces = read_forces(rosters, quietly=True)
    return [RosterCopy(force, source, key) for force, source in zip(forces, sources, strict=True)]


class PricedFiles:
    """In a game, or when `write` is one's name, a workbook is copied whole. Any other roster has a file of its own."""

    def __init__(self, rosters: Sequence[str], write: Path) -> None:
        self._copies, is_one = copies_of(rosters, "cost"), write.suffix.lower() in WORKBOOKS
        self._books = [
            file_and_sheet(each.source)[0]
            if each.source and suffix_of(each.source) in EDITABLE and (is_one or find_game(rosters[0]))
            else None
            for each in self._copies
        ]
        if is_one:
            if len(set(self._books)) > 1 or not self._books[0] or suffix_of(self._books[0]) != write.suffix.lower():
                raise SkirmishError(
                    f"{write} can only be a copy of one .xlsx or .xlsm workbook, of the same kind, that holds every "
                    "roster; name a folder instead"
                )
            self._targets = [write] * len(self._copies)
            return
        own = paths_in(write, self._copies)
        self._targets = [write / book.name if book else path for book, path in zip(self._books, own, strict=True)]
        if len(set(zip(self._books, self._targets, strict=True))) > len(self.paths):
            raise SkirmishError("two workbooks have one name, so their copies cannot share a folder; rename one")

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(self._targets))

    def write(self, files: ResultFiles, costs: Iterable[float]) -> None:
        costs, books = iter(costs), dict[Path, list[tuple[Force, Path, Sequence[float]]]]()
        for copy, book, target in zip(self._copies, self._books, self._targets, strict=True):
            values = [next(costs) for _ in places_of(copy.force, "cost")]
            if book and copy.source:
                books.setdefault(target, []).append((copy.force, copy.source, values))
            else:
                copy.write(files, target, values)
        for target, rosters in books.items():
            files.deliver(target, partial(write_workbook, key="cost", rosters=rosters))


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


def list_files(roster: str, write: Path, number: int | None) -> list[tuple[RosterCopy, dict[int, Path]]]:
    """For each faction, the file for each list by its number: one file, or a folder of them all."""
    copies = copies_of([roster], "count")[: None if find_game(roster) else 1]
    if number is not None and not 1 <= number <= MOST_LISTS:
        raise SkirmishError(f"--list must be from 1 to {MOST_LISTS}, not {number}")
    if write.suffix.lower() not in (*SPREADSHEETS, ".toml"):
        places = [number] if number else range(1, MOST_LISTS + 1)
        paths = iter(paths_in(write, copies, [f"-{place}" for place in places]))
        return [(copy, {place: next(paths) for place in places}) for copy in copies]
    if copies[1:]:
        raise SkirmishError("a game has lists for each faction, so --write takes a folder")
    if write.suffix.lower() not in (allowed := dict.fromkeys((copies[0].suffix, ".toml"))):
        raise SkirmishError(f"cannot write a list of this roster to {write}; the name must end in {listing(allowed)}")
    return [(copies[0], {number or 1: write})]
