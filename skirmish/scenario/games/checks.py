"""Whether a game's factions can play its missions. Each takes each role once, against its neighbour in the list."""

from collections.abc import Iterator

from attrs import evolve

from skirmish.errors import Problem, ScenarioError
from skirmish.scenario.checks.errors import faults_in
from skirmish.scenario.checks.options import specials_of
from skirmish.scenario.checks.specials import special_warnings
from skirmish.scenario.checks.warnings import unit_warnings, warnings_in
from skirmish.scenario.files.document import Fault
from skirmish.scenario.games.model import Mission, Wargame
from skirmish.scenario.games.mustering import Muster, NoLegalList
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Scenario
from skirmish.scenario.specials.binding import why_unknown
from skirmish.scenario.specials.definitions import definitions_in


def problems_of(game: Wargame, warnings: bool = True) -> list[Problem]:
    problems = [each for place in range(len(game.rosters)) for each in _faction(game, place)]
    if not any(each.severity == "error" for each in problems):
        seated = list(_seated(Seating(game), problems))
        problems += _warnings(game, seated) if warnings else ()
    return list(dict.fromkeys(problems))


def expect_playable(game: Wargame) -> None:
    if errors := [each for each in problems_of(game, warnings=False) if each.severity == "error"]:
        raise ScenarioError(errors)


def _faction(game: Wargame, place: int) -> Iterator[Problem]:
    faction, source = game.factions[place], game.rosters[place]
    known = [definitions_in(evolve(each.table, forces=(faction,)), []) for each in game.missions]
    has_budget = any(game.budget_of(each, side) is not None for each in game.missions for side in (0, 1))
    for entry, line in enumerate(faction.units):
        for number, holder in enumerate(line.with_its_options):
            where = ("units", entry, "options", number - 1) if number else ("units", entry)
            for typed in specials_of(holder):
                if why := next(filter(None, (why_unknown(typed, each) for each in known)), None):
                    yield source.problem(Fault((*where, "specials"), why))
        if has_budget and line.cost is None and (line.count or line.most != 0):
            message = (
                f"{faction.name}.{line.name} needs a `cost`, as there is a `budget`; `skirmish price` suggests one"
            )
            yield source.problem(Fault(("units", entry), message, "error" if line.count else "warning"))
    muster = Muster(faction, Mission(game.missions[0].table), 0, game.limits)
    try:
        if fault := muster.legal(muster.written, game.budget, tries=1)[1]:
            message = f"the list of {faction.name} {fault}, so the nearest legal one is fielded"
            yield source.problem(Fault((), message, "warning"))
    except NoLegalList as error:
        yield Problem(str(game.file), None, "error", str(error))


_Seated = tuple[Mission, tuple[int, int], Scenario]


def _seated(seating: Seating, problems: list[Problem]) -> Iterator[_Seated]:
    """Those that can be fought. Why the others cannot is added to `problems`."""
    size = len(seating.game.factions)
    for mission in seating.game.missions:
        for pair in ((first, (first + 1) % size) for first in range(size)):
            try:
                scenario = seating.match_up(mission, *pair)
            except ScenarioError as error:
                problems += error.problems
            except NoLegalList as error:
                problems.append(mission.source.problem(Fault(("forces",), str(error))))
            else:
                faults = faults_in(scenario)
                problems += (_located(mission, fault) for fault in faults)
                if not faults:
                    yield mission, pair, scenario


def _located(mission: Mission, fault: Fault) -> Problem:
    """A seated force's units are not in the mission's file."""
    where = (
        fault.where[:2] if fault.where[2:3] == ("units",) else () if fault.where[:1] == ("specials",) else fault.where
    )
    problem = mission.source.problem(evolve(fault, where=where))
    return problem if problem.file else evolve(problem, file=mission.name)


def _warnings(game: Wargame, seated: list[_Seated]) -> Iterator[Problem]:
    """One about a line alone is told once, at the line. One about a special is told only if it holds everywhere."""
    doubts = [{message for _, message in special_warnings(scenario)} for _, _, scenario in seated]
    labels = [tuple(scenario.rulebook.labels) for _, _, scenario in seated]
    told: set[str] = set()
    for (mission, pair, scenario), own in zip(seated, doubts, strict=True):
        at_their_lines: dict[str, Problem] = {}
        for force, place in zip(scenario.forces, pair, strict=True):
            for entry, line in enumerate(game.factions[place].lines if game.rosters else ()):
                named = (
                    unit_warnings(line, f"{each.name}.{line.name}", scenario.rules, ("units", entry))
                    for each in (force, game.factions[place])
                )
                at_their_lines |= {a.message: game.rosters[place].problem(b) for a, b in zip(*named, strict=True)}
        for fault in warnings_in(scenario):
            if fault.message not in own:
                yield at_their_lines.get(fault.message) or _located(mission, fault)
            elif fault.message not in told and all(
                fault.message in each
                for each, names in zip(doubts, labels, strict=True)
                if fault.message.startswith(names)
            ):
                told.add(fault.message)
                yield _located(mission, fault)
