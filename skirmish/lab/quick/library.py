"""The forces that a quick battle is picked from, each made fit to fight away from home."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from skirmish.errors import Problem, SkirmishError
from skirmish.lab.rosters.matchups import roster_file
from skirmish.scenario.files.loading import bundled_scenarios, find, load
from skirmish.scenario.files.pictures import located
from skirmish.scenario.files.rosters import SPREADSHEETS, bundled_rosters, load_roster, rosters_in
from skirmish.scenario.games.finding import bundled_games, find_game
from skirmish.scenario.games.reading import load_game
from skirmish.scenario.model import CALLED, Force, Scenario, Unit
from skirmish.scenario.specials.names import stem
from skirmish.words import listing, same_name, suggestion


@frozen
class Contender:
    """`address` is how a command names it. `home` is the scenario that it comes from, with no forces."""

    force: Force
    address: str
    home: Scenario
    warnings: tuple[Problem, ...] = ()

    @property
    def units(self) -> list[Unit]:
        return [unit for unit in self.force.lines if unit.count]


def _contender(force: Force, address: str, home: Scenario, warnings: tuple[Problem, ...] = ()) -> Contender:
    """It takes along the specials that its home defines. A reserve that waited to be called now comes in round 2."""
    own = {stem(table.name) for table in home.specials}
    definitions = (*home.specials, *(table for table in force.definitions if stem(table.name) not in own))
    units = (
        evolve(unit, at=None, arrives=min(3, 2 if unit.arrives == CALLED else unit.first_round)) for unit in force.lines
    )
    name = force.name[:1].upper() + force.name[1:]
    away = Force(name=name, colour=force.colour, specials=force.specials, units=tuple(units), definitions=definitions)
    return Contender(away, address, Scenario(name=home.name, table=home.table, rules=home.rules), warnings)


def _of_a_roster(path: Path, address: str) -> Contender:
    force, warnings = load_roster(path)
    force = located(Scenario(forces=(force,)), path).forces[0]
    return _contender(force, address, Scenario(), tuple(warnings))


def contenders_in(source: str) -> list[Contender]:
    """Those of a roster, a workbook, a scenario or a game. Raises SkirmishError."""
    if path := roster_file(source):
        sheets = rosters_in(path) if path.suffix.lower() in SPREADSHEETS and path.is_file() else []
        return [_of_a_roster(each, str(each)) for each in sheets] if sheets[1:] else [_of_a_roster(path, source)]
    if find_game(source):
        game = load_game(source)
        home = evolve(game.missions[0].table, name=game.name)
        return [_contender(force, f"{source}:{force.name}", home) for force in game.factions]
    scenario = located(load(source), find(source))
    return [_contender(force, f"{source}:{force.name}", scenario) for force in scenario.forces]


@cache
def bundled_library() -> list[Contender]:
    scenarios = sorted(bundled_scenarios(), key=lambda name: name == "benchmark")
    return [each for name in (*bundled_rosters(), *bundled_games(), *scenarios) for each in _shipped(name)]


def _shipped(name: str) -> Iterator[Contender]:
    """By its full path, as a file of the user's may have the same name."""
    path = str({**bundled_scenarios(), **bundled_games(), **bundled_rosters()}[name])
    return (evolve(each, address=each.address.replace(path, name)) for each in contenders_in(path))


def find_contender(typed: str) -> Contender:
    """A roster, FILE:Force, or the name of a force in the library."""
    source, colon, name = typed.rpartition(":")
    if os.path.exists(typed) or roster_file(typed):  # noqa: PTH110 - this never raises
        found = contenders_in(typed)
    elif colon:
        everyone = contenders_in(source)
        if not (found := [each for each in everyone if same_name(each.force.name) == same_name(name)]):
            raise SkirmishError(f"{source} has no force `{name}`; {suggestion(name, [e.force.name for e in everyone])}")
    else:
        found = [each for each in bundled_library() if same_name(each.force.name) == same_name(typed)]
        with suppress(SkirmishError):
            found = found or contenders_in(typed)
    if not found:
        raise SkirmishError(
            f"there is no force `{typed}`; {suggestion(typed, [e.force.name for e in bundled_library()])}"
        )
    if found[1:]:
        raise SkirmishError(f"`{typed}` could be {listing(f'`{each.address}`' for each in found)}; say which")
    return found[0]
