"""The sheet: one page that holds all that is needed to play a scenario with real miniatures."""

from importlib.metadata import version
from pathlib import Path

from skirmish.arguments import file_name
from skirmish.files import PathLike, write_page
from skirmish.handouts.briefing import how_to_win, who_starts
from skirmish.handouts.cards import card_of
from skirmish.handouts.reference import house_rules, quick_reference
from skirmish.handouts.table_map import TableMap, place
from skirmish.odds.tables import odds_table
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario


def sheet(scenario: Scenario, file: PathLike) -> None:
    """Write the scenario as a self-contained HTML page, to be printed on A4 or Letter."""
    scenario, path = changed(scenario, {}), Path(file_name("the file", file))
    table_map = TableMap(scenario)
    cards = [
        [
            (mark, card_of(each.unit, scenario.rules), scenario.deployment == "random" and not each.unit.at)
            for each, mark in zip(scenario.fielded(), table_map.units, strict=True)
            if each.side == side
        ]
        for side in (0, 1)
    ]
    write_page(
        path,
        "sheet.html",
        scenario=scenario,
        map=table_map,
        place=place,
        winning=how_to_win(scenario),
        who_starts=who_starts(scenario),
        house_rules=house_rules(scenario.rules),
        cards=cards,
        reference=quick_reference(scenario),
        odds=odds_table("hits", changes={"rules.cap": scenario.rules.cap}),
        version=version("skirmish"),
    )
