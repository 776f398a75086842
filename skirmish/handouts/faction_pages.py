"""A faction in print: what it may buy, and a card for each line."""

from collections.abc import Iterator

from attrs import evolve, frozen

from skirmish.handouts.briefing import conditions, special_rules
from skirmish.handouts.cards import Card, card_of, option_in_words
from skirmish.scenario.checks.options import specials_of
from skirmish.scenario.games.mustering import spelled_out
from skirmish.scenario.model import Fielded, Force, Scenario, Unit


@frozen
class Row:
    name: str
    cost: str
    copies: str
    about: str
    is_option: bool = False


@frozen
class FactionPage:
    name: str
    written: str
    rows: list[Row]
    cards: list[Card]
    specials: list[tuple[str, str]]


def copies_allowed(least: int, most: int | None) -> str:
    if most is None:
        return f"at least {least}" if least else "any number"
    return f"exactly {most}" if least == most else f"{least} to {most}" if least else f"up to {most}"


def faction_page(faction: Force, setting: Scenario) -> FactionPage:
    """`setting` has the house rules and the specials."""
    scenario, rows, cards = _with(setting, faction), [], []
    for entry, line in enumerate(faction.units):
        cost = "" if line.cost is None else f"{line.cost:,.10g}"
        rows.append(Row(line.name, cost, copies_allowed(line.least, line.most), ", ".join(line.keywords)))
        for option in line.options:
            most = "" if option.most is None else copies_allowed(0, option.most)
            rows.append(Row(option.name, f"{option.cost:+,.10g}", most, option_in_words(scenario, line, option), True))
        cards.append(card_of(scenario, Fielded(line.name, 0, entry, 0, line)))
    written = spelled_out({line.title: line.count for line in faction.units if line.count}) or "nothing"
    written += "" if faction.cost is None else f". It costs {faction.cost:,.10g}"
    return FactionPage(faction.name, written, rows, cards, list(_specials(faction, setting)))


def _with(setting: Scenario, faction: Force) -> Scenario:
    return evolve(setting, forces=(faction, Force(name=f"not {faction.name}")), terrain=(), objectives=(), triggers=())


def _specials(faction: Force, setting: Scenario) -> Iterator[tuple[str, str]]:
    """With the conditions that they give. A line at a time, as one battle could not hold them all."""
    for line in faction.units:
        names = (*faction.specials, *(name for each in line.with_its_options for name in specials_of(each)))
        scenario = _with(setting, evolve(faction, units=(Unit(name=line.name, specials=names),)))
        yield from (*special_rules(scenario, names), *conditions(scenario))
