"""Checking scenario and roster files, without the engine."""

import difflib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from skirmish.arguments import file_name, read_changes
from skirmish.battle.replays.files import is_replay, load_replay
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import PathLike
from skirmish.scenario.checks.optional_rules import missing_images
from skirmish.scenario.checks.warnings import unit_warnings, warnings_in
from skirmish.scenario.files.document import Fault, kinds
from skirmish.scenario.files.loading import changed, find, load, read_file
from skirmish.scenario.files.rosters import bundled_rosters, is_roster, read_roster, rosters_in
from skirmish.scenario.files.source import refusal, text_of, toml_source
from skirmish.scenario.games.changes import with_changes
from skirmish.scenario.games.checks import problems_of
from skirmish.scenario.games.finding import find_game, game_of, is_game
from skirmish.scenario.games.reading import GameReading
from skirmish.scenario.model import Rules, Scenario
from skirmish.scenario.values import plain_key
from skirmish.spreadsheets.reading import DELIMITED, WORKBOOKS, suffix_of


def check(*paths: PathLike, changes: Mapping[str, object] | None = None) -> list[Problem]:
    """Every error and warning in these files, folders or bundled names. Raises ScenarioError if one is missing."""
    return problems_in(files_in(*(file_name("each path", path) for path in paths)), read_changes(changes))


def files_in(*paths: PathLike) -> list[Path]:
    """The files named, and the scenarios and rosters in the folders named and below."""
    files: list[Path] = []
    for path in paths:
        found = list(_walk(Path(path))) if os.path.isdir(path) else _named(path)  # noqa: PTH112 - this never raises
        if not found:
            raise refusal(path, "this folder holds no scenario or roster files")
        files += found
    return list(dict.fromkeys(files))


def _named(typed: PathLike) -> list[Path]:
    if game := find_game(typed):
        return [game]
    try:
        path = find(typed)
    except ScenarioError:
        if not (roster := bundled_rosters().get(str(typed).casefold())):
            raise
        return [roster]
    return (rosters_in(path) if path.suffix.lower() in WORKBOOKS else []) or [path]


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))):
            if not path.is_file():
                continue
            if suffix_of(path) in WORKBOOKS:
                yield from rosters_in(path)
            elif is_scenario(path) or (suffix_of(path) in (".toml", *DELIMITED) and is_roster(path)):
                yield path


def is_scenario(path: Path) -> bool:
    """Whether a file is meant as one, or as a game. A TOML file that cannot be read gets the benefit of the doubt."""
    if path.suffix.lower() != ".toml" or path.name == "pyproject.toml" or is_roster(path):
        return False
    if is_game(path):
        return True
    try:
        keys = [plain_key(key) for key in toml_source(text_of(path), str(path)).document]
    except ScenarioError:
        return True
    return not keys or any(difflib.get_close_matches(key[:40], kinds(Scenario), cutoff=0.8) for key in keys)


def problems_in(files: list[Path], changes: Mapping[str, object] | None = None) -> list[Problem]:
    problems: list[Problem] = []
    seen: set[Path] = set()
    # Games go first, and then scenarios: a file that one of them uses is judged under its house rules.
    for path in sorted(files, key=lambda path: (_holds_units(path), not is_game(path))):
        try:
            if path.resolve() in seen:
                continue
            if game := path if is_game(path) else game_that_needs(path):
                problems += _game(game, changes, seen)
            else:
                problems += _roster(path) if _holds_units(path) else _scenario(path, changes, seen)
        except ScenarioError as error:
            problems += error.problems
        except SkirmishError as error:
            problems.append(Problem(str(path), None, "error", str(error).removeprefix(f"{path}: ")))
    return list(dict.fromkeys(problems))


def game_that_needs(path: Path) -> Path | None:
    """The game of which this is a mission, if it is no scenario by itself."""
    if path.suffix.lower() == ".toml" and (game := game_of(path)):
        try:
            load(path)
        except SkirmishError:
            return game
    return None


def _game(path: Path, changes: Mapping[str, object] | None, seen: set[Path]) -> list[Problem]:
    reading = GameReading(path)
    seen |= {each.resolve() for each in reading.files}
    return reading.problems + ([] if reading.errors else problems_of(with_changes(reading.accepted(), changes or {})))


def _holds_units(path: Path) -> bool:
    return suffix_of(path) in (*DELIMITED, *WORKBOOKS) or is_roster(path)


def _roster(path: Path) -> list[Problem]:
    force, problems, source = read_roster(path)
    for entry, unit in enumerate(force.units if force else ()):
        problems += map(source.problem, unit_warnings(unit, unit.name, Rules(), ("units", entry)))
    return problems


def _scenario(path: Path, changes: Mapping[str, object] | None, rosters: set[Path]) -> list[Problem]:
    if is_replay(path):
        load_replay(path)
        return []
    reading = read_file(path, changes)
    rosters |= {Path(source.file).resolve() for source in reading.rosters.values()}
    problems = [problem if problem.file else attrs.evolve(problem, file=str(path)) for problem in reading.problems]
    if reading.scenario and not any(problem.severity == "error" for problem in problems):
        problems += map(reading.problem, [*_expectations(reading.scenario), *warnings_in(reading.scenario)])
        problems += map(reading.problem, missing_images(reading.scenario, path.parent))
    return sorted(problems, key=lambda problem: (problem.file, problem.line or 0))


def _expectations(scenario: Scenario) -> Iterator[Fault]:
    for place, expectation in enumerate(scenario.expect):
        try:
            if expectation.set:
                changed(scenario, dict(expectation.set))
        except ScenarioError as error:
            yield from (Fault(("expect", place, "set"), f"with this `set`, {each.message}") for each in error.problems)
