"""From a path or a bundled name to a scenario that can be fought, or to every reason why it cannot."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from skirmish.arguments import file_name, read_changes
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import bundled
from skirmish.scenario.changes import change
from skirmish.scenario.checks.errors import expectation_faults, faults_in
from skirmish.scenario.checks.hand_built import well_typed
from skirmish.scenario.files.document import Fault, structure, unstructure
from skirmish.scenario.files.foreign import foreign_kind
from skirmish.scenario.files.overlays import Overlay
from skirmish.scenario.files.rosters import bundled_rosters, force_keys, in_roster_terms, is_roster, roster_source
from skirmish.scenario.files.source import Source, refusal, toml_file
from skirmish.scenario.games.finding import bundled_games, is_game, split_address
from skirmish.scenario.model import Scenario
from skirmish.scenario.values import plain_key, shown
from skirmish.spreadsheets.reading import DELIMITED, WORKBOOKS, file_and_sheet, is_file, suffix_of
from skirmish.words import command_line, same_name, suggestion

_MOST_PROBLEMS = 200


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("scenarios").glob("*.toml"))}


def find(scenario: str | os.PathLike[str]) -> Path:
    """The file that a path or a bundled name means. A file of the user's own comes first."""
    typed, known = file_name("the scenario", scenario), bundled_scenarios()
    for path in (typed, typed + ".toml"):
        if is_file(Path(path)) or (os.path.exists(path) and not os.path.isdir(path)):  # noqa: PTH110, PTH112
            return Path(path)
    if found := (bundled_games() | known).get(typed.casefold()):
        return found
    if os.path.isdir(typed):  # noqa: PTH112
        raise refusal(typed, "this is a folder; name a scenario file in it")
    raise refusal(typed, f"there is no such file or bundled scenario; {suggestion(Path(typed).stem, known)}")


def load(scenario: str | os.PathLike[str], changes: Mapping[str, object] | None = None) -> Scenario:
    """Read a file, a bundled scenario or a game's match-up, with `changes` such as {"Red.Rifles.defence": 4}.

    Raises ScenarioError, which lists every problem.
    """
    if split_address(file_name("the scenario", scenario)):
        from skirmish.scenario.games.reading import load_match_up

        return load_match_up(scenario, read_changes(changes))
    return read_file(find(scenario), read_changes(changes)).accepted()


def read_file(path: Path, changes: Mapping[str, object] | None = None) -> "Reading":
    if is_game(path):
        whole, part = command_line(["tournament", path]), f"{path}:MISSION:FACTION:FACTION"
        raise refusal(path, f"this is a whole game; judge it with `{whole}`, or name one match-up, as in {part}")
    try:
        reading = Reading(toml_file(path), changes or {}, path)
    except ScenarioError:
        if suffix_of(path) not in (*DELIMITED, *WORKBOOKS) or foreign_kind(path):
            raise
    else:
        if (reading.scenario and reading.scenario.forces) or not is_roster(path):
            return reading
    command = command_line(["new", "FILE", "--roster", path])
    raise refusal(path, f"this is a roster; `{command}` makes a scenario of it", 1)


def from_document(document: dict[str, Any], file: str = "") -> Scenario:
    return Reading(Source(file, document), {}, None).accepted()


def changed(scenario: Scenario, changes: Mapping[str, object]) -> Scenario:
    """`scenario` with `changes` made and checked. One built by hand must first pass with no changes."""
    scenario = well_typed("the scenario", scenario, Scenario)
    problems: list[Problem] = []
    faults: list[Fault] = []
    reread = structure(Scenario, unstructure(_apply(scenario, changes, problems)), faults)
    if reread and not faults:
        scenario, faults = attrs.evolve(reread, training=scenario.training), faults_in(reread)
    problems += [Problem("", None, "error", fault.message) for fault in faults]
    if problems:
        raise ScenarioError(problems)
    return scenario


def _apply(scenario: Scenario, changes: Mapping[str, object], problems: list[Problem]) -> Scenario:
    for path, value in changes.items():
        try:
            scenario = change(scenario, path, value)
        except SkirmishError as error:
            problems.append(Problem("", None, "error", f"cannot set {path}: {error}"))
        if path.endswith(".kind") and (radius := path.removesuffix("kind") + "radius") in changes:
            with contextlib.suppress(SkirmishError):  # a radius that was asked for does not follow the kind
                scenario = change(scenario, radius, changes[radius])
    return scenario


class Reading:
    """One attempt at a scenario and its rosters. Without a `path`, rosters are not looked for.

    `whole` means that every value was read, even if they do not fit together.
    """

    def __init__(self, source: Source, changes: Mapping[str, object], path: Path | None) -> None:
        self.source = source
        self.problems = list(map(source.problem, source.warnings))
        self.rosters: dict[int, Source] = {}
        self._overlays: dict[int, Overlay] = {}
        self._changes = dict(changes)
        faults: list[Fault] = []
        document = self._with_rosters(path.parent, faults) if path else source.document
        scenario = structure(Scenario, self._without_tactics(document), faults)
        self.whole = scenario is not None and not faults and all(each.severity != "error" for each in self.problems)
        if scenario:
            name = scenario.name or " ".join(path.stem.split() if path else ()) or "Skirmish"
            scenario = attrs.evolve(scenario, name=name)
            for place, expectation in enumerate(scenario.expect if len(scenario.forces) == 2 else ()):
                faults += _new(list(expectation_faults(scenario, expectation, ("expect", place))), faults)
            scenario = _apply(scenario, self._changes, self.problems)
            faults += _new(faults_in(scenario), faults)
        self.scenario = scenario
        self.problems += [self.problem(fault) for fault in faults[:_MOST_PROBLEMS] if fault.message]
        self.problems = sorted(dict.fromkeys(self.problems), key=lambda problem: (problem.file, problem.line or 0))

    def accepted(self) -> Scenario:
        errors = [problem for problem in self.problems if problem.severity == "error"]
        if errors or self.scenario is None:
            raise ScenarioError(errors)
        return self.scenario

    @property
    def files(self) -> list[Path]:
        return [file_and_sheet(Path(source.file))[0] for source in (self.source, *self.rosters.values())]

    def problem(self, fault: Fault) -> Problem:
        match fault.where:
            case ("forces", int(side), "units", *rest) if side in self.rosters:
                overlay, where = self._overlays.get(side), ("units", *rest)
                in_roster, place = overlay.origin(where) if overlay else (True, where)
                if in_roster:
                    return self.rosters[side].problem(attrs.evolve(fault, where=place))
                fault = attrs.evolve(fault, where=("forces", side, *place))
            case ("forces", int(side), "definitions" | "specials" as key, *rest) if side in self.rosters:
                if {key, "specials"} & set(map(plain_key, self.rosters[side].document)):
                    own = self.rosters[side]
                    return own.problem(in_roster_terms(own, attrs.evolve(fault, where=(key, *rest))))
        return self.source.problem(fault)

    def _without_tactics(self, document: dict[str, Any]) -> dict[str, Any]:
        """Scenario format 1 allows them."""
        forces = document.get("forces")
        for side, force in enumerate(forces if isinstance(forces, list) else ()):
            if isinstance(force, dict) and "tactics" in force:
                message = "`tactics` are no longer used, as verdicts are drilled by themselves; you may delete them"
                self.problems.append(self.source.problem(Fault(("forces", side, "tactics"), message, "warning")))
                force = {key: value for key, value in force.items() if key != "tactics"}
                document = document | {"forces": [*document["forces"][:side], force, *document["forces"][side + 1 :]]}
        return document

    def _with_rosters(self, folder: Path, faults: list[Fault]) -> dict[str, Any]:
        document = dict(self.source.document)
        for key, forces in document.items():
            if plain_key(key) == "forces" and isinstance(forces, list) and len(forces) <= 2:
                document[key] = [
                    self._with_roster(force, side, folder, faults) if isinstance(force, dict) else force
                    for side, force in enumerate(forces)
                ]
        return document

    def _with_roster(self, force: dict[str, Any], side: int, folder: Path, faults: list[Fault]) -> dict[str, Any]:
        keys = {plain_key(key): key for key in force}
        name = force[keys["name"]] if "name" in keys else ("Red", "Blue")[side]
        roster = force[keys["roster"]] if "roster" in keys else None
        where = ("forces", side, "roster")
        changes = force[keys["units"]] if "roster" in keys and "units" in keys else []
        for path in [path for path in self._changes if isinstance(name, str)]:
            if same_name(path) == same_name(f"{name}.roster"):
                roster, changes = str(self._changes.pop(path)), []  # the force's `units` were for its own roster
                folder = Path() if roster_path(Path(), roster) else folder
        if roster is None:
            return force
        own = {key: value for key, value in force.items() if plain_key(key) not in ("roster", "units")}
        file = roster_path(folder, roster) if isinstance(roster, str) else None
        if file is None:
            faults.append(Fault(where, f"there is no roster file {shown(roster)}; its path starts from {folder}/"))
            return own
        found: list[Fault] = []
        try:
            source = self.rosters[side] = roster_source(file, found)
        except ScenarioError as error:
            self.problems += error.problems
            faults.append(Fault(where, ""))  # already reported, but it explains why the force is empty
            return own
        given = {key: value for key, value in force_keys(source, found).items() if key not in keys or key == "units"}
        self.problems += map(source.problem, found[:_MOST_PROBLEMS])
        if not isinstance(changes, list):
            message = "write each of the units under its own [[forces.units]], in double brackets"
            self.problems.append(self.source.problem(Fault(("forces", side, "units"), message)))
        elif changes and isinstance(given.setdefault("units", []), list):
            overlay = self._overlays[side] = Overlay(given["units"], changes)
            given["units"] = overlay.units
            for fault in overlay.faults[:_MOST_PROBLEMS]:
                self.problems.append(self.source.problem(attrs.evolve(fault, where=("forces", side, *fault.where))))
        return own | given


def roster_path(folder: Path, typed: str) -> Path | None:
    paths = (folder / spelling for spelling in (typed.strip(), typed.strip().replace("\\", "/")))
    return next((path for path in paths if is_file(path)), bundled_rosters().get(typed.strip().casefold()))


def _new(found: list[Fault], known: list[Fault]) -> list[Fault]:
    """Leave out what may only follow from a default that stood in for a refused value."""
    doubtful = {fault.where[:-1] for fault in known}
    if ("table",) in doubtful:
        return [fault for fault in found if fault.where[-1:] == ("name",)]
    return [
        fault
        for fault in found
        if not (fault.where in doubtful or (fault.where[:-1] in doubtful and len(fault.where) > 1))
        and not (fault.where == ("forces",) and () in doubtful)
    ]
