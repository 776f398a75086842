"""A mission in print, for whichever factions play it."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from skirmish.handouts.briefing import conditions, how_to_win, special_rules, who_starts
from skirmish.handouts.cards import Card, card_of
from skirmish.handouts.printing import picture_of
from skirmish.handouts.reference import house_rules
from skirmish.handouts.table_map import TableMap, place
from skirmish.scenario.files.overlays import get
from skirmish.scenario.games.model import Mission
from skirmish.scenario.games.mustering import changed_line, spelled_out
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Fielded, Rules, Scenario, Unit
from skirmish.scenario.specials.lookup import force_and_rest
from skirmish.scenario.values import plain_key
from skirmish.words import listing, same_name

_DEPLOYING = {
    "chosen": "Roll off, and then take turns to place a unit wholly within your own area.",
    "edges": "Each force lines up along its own edge, in the order of its list.",
    "random": "Take turns to place a unit at random in your own area.",
    "contact": "The forces start across the middle of the table, paired off in contact.",
}


@frozen
class MissionPage:
    """`roles` has sentences for each, and `cards` are for the mission's own units."""

    scenario: Scenario
    map: TableMap
    picture: str | None
    winning: list[str]
    roles: list[list[str]]
    setting_up: list[str]
    cards: list[Card]
    specials: list[tuple[str, str]]


def mission_page(seating: Seating, mission: Mission, usual: Rules) -> MissionPage:
    scenario = _with_stand_ins(mission)
    own = [Fielded(unit.name, side, 0, 0, unit.equipped) for side in (0, 1) for unit in mission.roles[side].own]
    given = [typed for force in scenario.forces for typed in force.specials]
    return MissionPage(
        scenario=scenario,
        map=TableMap(scenario, roles=True),
        picture=picture_of(scenario),
        winning=how_to_win(scenario, any_lists=True),
        roles=[list(_role(seating, mission, side)) for side in (0, 1)],
        setting_up=[f"{_DEPLOYING[scenario.deployment]} {who_starts(scenario)}", *house_rules(scenario.rules, usual)],
        cards=[card_of(scenario, each) for each in own],
        specials=[*special_rules(scenario, given), *conditions(scenario)],
    )


def _with_stand_ins(mission: Mission) -> Scenario:
    """Each role has a nameless unit for its faction, and one for each of the lines that an objective names."""
    table, forces = mission.table, []
    for side, force in enumerate(table.forces):
        named = (force_and_rest(table, name) for each in table.objectives for name in each.units)
        lines = dict.fromkeys(
            name for owner, name in named if owner in (None, side) and same_name(name) in mission.lines
        )
        stand_ins = (Unit(name=name, cost=0, base=0.1) for name in ("any other", *lines))
        forces.append(evolve(force, units=(*stand_ins, *mission.roles[side].own)))
    return evolve(table, forces=tuple(forces))


def _role(seating: Seating, mission: Mission, side: int) -> Iterator[str]:
    game, force, role = seating.game, mission.table.forces[side], mission.roles[side]
    yield "It deploys in the area with its letter." if force.zone else f"Its edge is the {mission.table.edge_of(side)}."
    if (budget := game.budget_of(mission, side)) is not None:
        yield f"Its list may cost {budget:,.10g}."
    for name, text in special_rules(mission.table, force.specials):
        yield f"Each of its units has {name}. {text}"
    for unit in role.own:
        yield f"It also has {unit.count} × {unit.name}{f', at {place(unit.at)}' if unit.at else ''}."
    for entry in role.changes:
        yield f"Any {changed_line(entry)} in its faction: {_changes(entry)}."
    for faction in range(len(game.factions)):
        if found := seating.fielded(mission, side, faction)[1]:
            yield f"A list that {found.faction} may field here: {spelled_out(found.units)}."


def _changes(entry: dict[str, Any]) -> str:
    def told(key: str, value: Any) -> str:
        if key == "count":
            return f"it fields {value}" if str(value) != "0" else "it fields none"
        if key == "arrives":
            return "it arrives when it is called" if value == "called" else f"it arrives in round {value}"
        return f"its {key.replace('_', ' ')} is {_shown(value)}"

    unsaid = ("replaces",) if get(entry, "replaces") else ("name",)
    return listing(
        [told(plain_key(k), value) for k, value in entry.items() if plain_key(k) not in unsaid] or ["no change"], "and"
    )


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{key} {_shown(inner)}' for key, inner in value.items())})"
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
