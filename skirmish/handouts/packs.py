"""The pack: a whole game in print, for its playtesters. A faction can also be printed alone."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path

from attrs import evolve

from skirmish.files import PathLike, write_page
from skirmish.handouts.faction_pages import copies_allowed, faction_page
from skirmish.handouts.mission_pages import mission_page
from skirmish.handouts.reference import house_rules, quick_reference
from skirmish.handouts.table_map import place
from skirmish.odds.tables import odds_table
from skirmish.scenario.checks.stat_lines import with_rules
from skirmish.scenario.files.rosters import SPREADSHEETS, find_roster, is_roster, load_roster
from skirmish.scenario.games.changes import shared_out
from skirmish.scenario.games.checks import expect_playable
from skirmish.scenario.games.finding import find_game
from skirmish.scenario.games.model import Wargame
from skirmish.scenario.games.reading import load_game
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Force, Rules, Scenario
from skirmish.scenario.values import keys_of
from skirmish.spreadsheets.reading import is_file, suffix_of


def writer_for(typed: PathLike, changes: Mapping[str, object]) -> Callable[[Path], None] | None:
    """What writes this game or roster to a file. None if it is neither."""
    if find_game(typed):
        return partial(write_pack, load_game(typed, changes))
    path = find_roster(Path(typed))
    if not (suffix_of(path) in SPREADSHEETS or (is_file(path) and is_roster(path))):
        return None
    (faction,), others = shared_out([load_roster(path)[0]], changes)
    return partial(write_faction, faction, with_rules(Rules(), others))


def write_faction(faction: Force, rules: Rules, path: Path) -> None:
    page = faction_page(faction, Scenario(rules=rules))
    specials = sorted(dict(page.specials).items())
    write_page(path, "pack.html", title=faction.name, game=None, factions=[page], missions=[], specials=specials)


def write_pack(game: Wargame, path: Path) -> None:
    expect_playable(game)
    tables, seating = [mission.table for mission in game.missions], Seating(game)
    shared = (key for key in keys_of(Rules) if len({getattr(table.rules, key) for table in tables}) == 1)
    rules = Rules(**{key: getattr(tables[0].rules, key) for key in shared})
    setting = Scenario(rules=rules, specials=tables[0].specials)
    factions = [faction_page(faction, setting) for faction in game.factions]
    missions = [mission_page(seating, mission, rules) for mission in game.missions]
    write_page(
        path,
        "pack.html",
        title=game.name,
        game=game,
        list_rules=_list_rules(game),
        house_rules=house_rules(rules),
        specials=sorted(
            {pair for page in factions for pair in page.specials} | {p for m in missions for p in m.specials}
        ),
        reference=_core_rules(game, rules),
        odds=odds_table("hits", changes={"rules.cap": rules.cap}),
        factions=factions,
        missions=missions,
        place=place,
        version=version("skirmish"),
    )


def _list_rules(game: Wargame) -> list[str]:
    rules = [] if game.budget is None else [f"It may cost {game.budget:,.10g}, unless the mission says otherwise."]
    for limit in game.limits:
        rules.append(f"It has {copies_allowed(limit.least, limit.most)} {limit.keyword or 'units in all'}.")
    return rules


def _core_rules(game: Wargame, rules: Rules) -> dict[str, list[str]]:
    """All that any faction or mission might need."""
    lines = [line for faction in game.factions for line in faction.units]
    units = [
        evolve(line, takes=takes, count=1).equipped
        for line in lines
        for takes in ((), *((o.name,) for o in line.options))
    ]
    seating = Seating(game)
    seats = ((mission, side, n) for mission in game.missions for side in (0, 1) for n in range(len(game.factions)))
    units += (unit.equipped for seat in seats for unit in seating.fielded(*seat)[0])
    plain = tuple(dict.fromkeys(evolve(unit, specials=(), weapons=()) for unit in units))
    everything = Scenario(
        rules=rules,
        forces=(Force(units=plain), Force()),
        terrain=tuple(evolve(piece, specials=()) for each in game.missions for piece in each.table.terrain),
        objectives=tuple(evolve(one, specials=()) for each in game.missions for one in each.table.objectives),
    )
    return quick_reference(everything)
