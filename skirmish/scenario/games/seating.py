"""Putting two factions in a mission's roles, which makes a scenario of it."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import evolve, frozen

from skirmish.engine.data.specials import Verb, Whom
from skirmish.errors import SkirmishError
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import changed
from skirmish.scenario.games.model import Mission, Wargame
from skirmish.scenario.games.mustering import Muster, NoLegalList, spelled_out
from skirmish.scenario.model import Force, Objective, Scenario, Trigger, Unit
from skirmish.scenario.specials.definitions import Clause, read_table
from skirmish.scenario.specials.lookup import force_and_rest, lines_meant, lines_named
from skirmish.scenario.specials.names import name_and_x, stem
from skirmish.words import same_name


@frozen
class FoundList:
    """What a faction fields in a role for which its list as written is not legal, as it `fault`."""

    mission: str
    role: str
    faction: str
    fault: str
    units: dict[str, int]
    cost: float | None

    def __str__(self) -> str:
        cost = "" if self.cost is None else f" ({self.cost:,.10g})"
        return (
            f"On {self.mission}, as {self.role}, the list of {self.faction} {self.fault}. "
            f"It fields {spelled_out(self.units)}{cost}."
        )


class Seating:
    def __init__(self, game: Wargame) -> None:
        self.game = game
        self.muster, self.fielded = cache(self._muster), cache(self._fielded)

    def _muster(self, mission: Mission, side: int, faction: int) -> Muster:
        return Muster(self.game.factions[faction], mission, side, self.game.limits if self.game.file else None)

    def _fielded(self, mission: Mission, side: int, faction: int) -> tuple[tuple[Unit, ...], FoundList | None]:
        muster, role = self.muster(mission, side, faction), mission.table.forces[side].name
        try:
            choice, fault = muster.legal(muster.written, self.game.budget_of(mission, side))
        except NoLegalList as error:
            raise NoLegalList(f"as {role} on {mission.name}, {error}") from None
        found = FoundList(
            mission.name, role, muster.faction.name, fault or "", muster.titles(choice), muster.cost(choice)
        )
        return muster.units(choice), found if fault else None

    def found_lists(self) -> tuple[FoundList, ...]:
        seats = (
            (each, side, n) for each in self.game.missions for side in (0, 1) for n in range(len(self.game.factions))
        )
        return tuple(found for seat in seats if (found := self.fielded(*seat)[1]))

    def seated(self, mission: Mission, factions: Sequence[int], armies: Sequence[tuple[Unit, ...]]) -> Scenario:
        """Unchecked, so the units may not fit."""
        forces = (
            evolve(
                role,
                units=units,
                budget=None,
                specials=(*role.specials, *faction.specials),
                definitions=faction.definitions,
            )
            for role, faction, units in zip(
                mission.table.forces, map(self.game.factions.__getitem__, factions), armies, strict=True
            )
        )
        return _without_the_absent(evolve(mission.table, forces=tuple(forces), expect=()), mission)

    def match_up(self, mission: Mission, first: int, second: int) -> Scenario:
        """Both as they are written, or as near as is legal. Unchecked."""
        armies = self.fielded(mission, 0, first)[0], self.fielded(mission, 1, second)[0]
        scenario = self.seated(mission, (first, second), armies)
        factions = self.game.factions[first], self.game.factions[second]
        return _named_for(_lean(scenario), factions) if self.game.file else scenario

    def checked(self, mission: Mission, first: int, second: int) -> Scenario:
        scenario, names = self.match_up(mission, first, second), [each.name for each in self.game.factions]
        try:
            return changed(scenario, {})
        except SkirmishError as error:
            raise SkirmishError(f"{names[first]} against {names[second]} on {mission.name}: {error}") from None

    def address(self, mission: Mission, first: int, second: int) -> str:
        """How a command names the match-up."""
        missions = [Path(each.source.file).stem for each in self.game.missions]
        factions = [each.name for each in self.game.factions]
        places = (missions, self.game.missions.index(mission)), (factions, first), (factions, second)
        words = (names[n] if ":" not in names[n] and names.count(names[n]) == 1 else str(n + 1) for names, n in places)
        return ":".join((self.game.address, *words))


def opened(table: Scenario, objective: Objective) -> Objective:
    """Open to all the units of the forces that could score it."""
    sides = {each.side for each in table.may_score(objective)}
    prefixes = {force_and_rest(table, name)[0] for name in objective.units} - {None}
    side = next(iter(sides or prefixes)) if len(sides or prefixes) == 1 else None
    owner = objective.force if side is None else table.forces[side].name
    return evolve(objective, units=(), force=owner or (table.forces[0].name if objective.kind == "exit" else None))


def units_named_by(clause: Clause) -> list[str]:
    listed = [who.name for who in clause.groups if who.whom == Whom.LISTED]
    return listed + [each.name for each in clause.dos if each.verb == Verb.SUMMON]


def _without_the_absent(scenario: Scenario, mission: Mission) -> Scenario:
    """A mission may mention a line that only another faction has. A name that none has is left to be refused."""

    def is_absent(name: str, force: str | None = None) -> bool:
        side, rest = force_and_rest(scenario, name)
        side = scenario.side_of(force) if side is None else side
        return same_name(rest) in mission.lines and not any(side in (None, s) for s, _ in lines_named(scenario, name))

    def for_those_here(objective: Objective) -> Objective:
        here = tuple(name for name in objective.units if not is_absent(name, objective.force))
        return opened(scenario, objective) if objective.units and not here else evolve(objective, units=here)

    def can_act(trigger: Trigger) -> bool:
        return not any(map(is_absent, units_named_by(read_table(trigger, None, (), []))))

    if not (mission.lines and (scenario.triggers or any(each.units for each in scenario.objectives))):
        return scenario
    objectives = tuple(map(for_those_here, scenario.objectives))
    return evolve(scenario, objectives=objectives, triggers=tuple(filter(can_act, scenario.triggers)))


def _lean(scenario: Scenario) -> Scenario:
    """Without the lines and the specials that play no part, so that a change to those does not touch it."""
    book = scenario.rulebook
    if book.faults:
        return scenario
    names = [name for _, clause in book.clauses() for name in units_named_by(clause)]
    names += (name for objective in scenario.objectives for name in objective.units)
    named = {line for name in names for line in (*lines_named(scenario, name), *lines_meant(scenario, name))}
    used = {stem(rule.name) for rule in book.rules} | {stem(name_and_x(label)[0]) for label in book.unsimulated}
    forces = (
        evolve(
            force,
            units=tuple(line for n, line in enumerate(force.lines) if line.count or (side, n) in named),
            definitions=tuple(each for each in force.definitions if stem(each.name) in used),
        )
        for side, force in enumerate(scenario.forces)
    )
    return evolve(scenario, forces=tuple(forces), specials=tuple(e for e in scenario.specials if stem(e.name) in used))


def _named_for(scenario: Scenario, factions: Sequence[Force]) -> Scenario:
    """The forces take the factions' names, unless the mission's own rules speak of its roles."""
    roles, names = [force.name for force in scenario.forces], [each.name for each in factions]
    rules = (*scenario.triggers, *scenario.specials, *(each for force in scenario.forces for each in force.definitions))
    phrases = [str(value) for rule in rules for key, value in unstructure(rule).items() if key != "name"]
    phrases += (name for objective in scenario.objectives for name in objective.units)
    title = f"{scenario.name}: {names[0]} against {names[1]}"
    if names[0] == names[1] or re.search(rf"(?i)(?<!\w)({'|'.join(map(re.escape, roles))})(?!\w)", " ".join(phrases)):
        return evolve(scenario, name=f"{scenario.name}: {names[0]} as {roles[0]}, {names[1]} as {roles[1]}")

    def renamed(role: str | None) -> str | None:
        return role if (side := scenario.side_of(role)) is None else names[side]

    forces = zip(scenario.forces, factions, strict=True)
    return evolve(
        scenario,
        name=title,
        first=renamed(scenario.first),
        objectives=tuple(evolve(each, force=renamed(each.force)) for each in scenario.objectives),
        forces=tuple(evolve(role, name=own.name, colour=own.colour or role.colour) for role, own in forces),
    )
