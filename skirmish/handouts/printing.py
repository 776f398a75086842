"""The sheet: one page that holds all that is needed to play a scenario with real miniatures."""

import base64
import io
import os
from importlib.metadata import version
from pathlib import Path

from attrs import evolve

from skirmish.arguments import file_name, wrong_type
from skirmish.files import PathLike, write_page
from skirmish.handouts.briefing import conditions, how_to_win, who_starts
from skirmish.handouts.cards import card_of
from skirmish.handouts.reference import house_rules, quick_reference
from skirmish.handouts.table_map import TableMap, place
from skirmish.odds.tables import odds_table
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.pictures import located, open_picture
from skirmish.scenario.model import Fielded, Scenario

_PICTURE_SIDE = 1800  # pixels, which is plenty across a page


def sheet(scenario: Scenario | PathLike, file: PathLike) -> None:
    """Write a self-contained HTML page, to be printed on A4 or Letter. A game or a roster is given by its path."""
    path = Path(file_name("the file", file))
    if not isinstance(scenario, Scenario):
        from skirmish.handouts.packs import writer_for

        if not (isinstance(scenario, str | os.PathLike) and (write := writer_for(scenario, {}))):
            raise wrong_type("the scenario", scenario, "what `skirmish.load` gives, or the path of a game or a roster")
        write(path)
        return
    scenario = changed(scenario, {})
    picture = picture_of(scenario) or picture_of(located(scenario, path))
    table_map = TableMap(scenario)
    cards = [
        [
            (
                mark,
                card_of(scenario, each),
                scenario.is_chosen(each) or (scenario.deployment == "random" and not each.unit.at),
            )
            for each, mark in zip(scenario.mustered(), table_map.units, strict=True)
            if each.side == side
        ]
        for side in (0, 1)
    ]
    write_page(
        path,
        "sheet.html",
        scenario=scenario,
        map=table_map,
        picture=picture,
        place=place,
        winning=how_to_win(scenario),
        who_starts=who_starts(scenario),
        house_rules=house_rules(scenario.rules),
        cards=cards,
        summoned=[[card_of(scenario, each) for each in _summonable(scenario, side)] for side in (0, 1)],
        conditions=conditions(scenario),
        reference=quick_reference(scenario),
        odds=odds_table("hits", changes={"rules.cap": scenario.rules.cap}),
        version=version("skirmish"),
    )


def _summonable(scenario: Scenario, side: int) -> list[Fielded]:
    """One of each line, under the line's name."""
    spares = {each.entry: each for each in scenario.rulebook.spares if each.side == side}
    return [evolve(each, unit=scenario.forces[side].units[entry].equipped) for entry, each in spares.items()]


def picture_of(scenario: Scenario) -> str | None:
    """The table's own picture as a data address, a little paler so that the marks on it stand out."""
    from PIL import Image

    if not (picture := open_picture(scenario.table.image or "", _PICTURE_SIDE)):
        return None
    paper = Image.new("RGBA", picture.size, "white")
    Image.blend(Image.alpha_composite(paper, picture), paper, 0.35).convert("RGB").save(saved := io.BytesIO(), "JPEG")
    return f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"
