"""The mat and the figures that suit a campaign's genre and a scene's place."""

from attrs import evolve

from skirmish.campaign.model import Place
from skirmish.campaign.wording import by_keyword, genre_of
from skirmish.scenario.looks import figure_called
from skirmish.scenario.model import Scenario, Unit

# For the hero, those who shoot and those who fight; then the enemy's leader, shooters, fighters and runners.
_FIGURES = {
    "fantasy": "knight archer swordsman troll goblin orc wolf",
    "powder": "officer musketeer swordsman officer musketeer rogue wolf",
    "western": "cowboy cowboy civilian cowboy cowboy rogue wolf",
    "future": "officer marine robot robot robot alien spider",
    "horror": "officer rifleman civilian ghost skeleton zombie wolf",
    "modern": "officer rifleman civilian officer rifleman rogue wolf",
}
_GROUND = {
    "dungeon cave crypt tomb mine sewer cellar vault": "dungeon",
    "desert dune beach island oasis": "desert",
    "mountain snow ice arctic winter glacier": "snow",
    "town city street": "street",
    "sky": "deck",
}


def mat_for(setting: str, place: Place) -> str:
    genre = genre_of(setting)
    if genre == "future" and by_keyword(str(place), {"ship station sky deck hulk factory": True}, False):
        return "deck"
    mat = by_keyword(place.locale, _GROUND, "") or by_keyword(str(place), _GROUND, "")
    if mat == "deck" and genre != "future":
        return "snow"  # a floor of cloud
    return mat or {"future": "alien", "horror": "moor", "western": "desert"}.get(genre, "grass")


def figure_for(setting: str, unit: Unit, enemy: bool, leads: bool) -> str:
    """One that the unit or its name gives comes first."""
    figures, shoots = _FIGURES[genre_of(setting)].split()[3 * enemy :], bool(unit.attack or unit.attack_each)
    role = 0 if leads else 1 if shoots else 3 if enemy and unit.move > 7 else 2
    return unit.figure or (None if leads and not enemy else figure_called(unit.name)) or figures[role]


def foe_figure(setting: str, band: str) -> str:
    return figure_called(band.partition(" and ")[0]) or _FIGURES[genre_of(setting)].split()[5]


def dressed(scenario: Scenario, setting: str, place: Place, hero: str, named: bool) -> Scenario:
    """Foes whom the scene `named` are people, unless their name says otherwise."""
    cargo = "wagon" if genre_of(setting) in ("fantasy", "powder", "western") else "truck"

    def clothe(unit: Unit, enemy: bool) -> Unit:
        if unit.name.rstrip("+") in ("Cargo", "Ward") and not enemy:
            return evolve(unit, figure=unit.figure or (cargo if unit.name.startswith("Cargo") else "civilian"))
        leads = unit.name == ("Leader" if enemy else hero)
        return evolve(unit, figure=figure_for(setting, unit, enemy and not named, leads))

    forces = (
        evolve(force, units=tuple(clothe(unit, bool(side)) for unit in force.units))
        for side, force in enumerate(scenario.forces)
    )
    return evolve(scenario, table=evolve(scenario.table, mat=mat_for(setting, place)), forces=tuple(forces))
