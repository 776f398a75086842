"""The files that `skirmish new --game` writes: a copy of the bundled game, with the user's own factions if any."""

import re
from collections.abc import Sequence
from pathlib import Path

import tomlkit

from skirmish.files import link_to
from skirmish.scenario.files.rosters import find_roster, load_roster, rosters_in
from skirmish.scenario.files.toml_edits import plain
from skirmish.scenario.games.finding import bundled_games
from skirmish.scenario.games.model import Limit
from skirmish.spreadsheets.reading import WORKBOOKS, is_file


def starter_files(path: Path, rosters: Sequence[Path]) -> dict[Path, str]:
    """Each file's text. The game is at `path`, and its parts are in a folder of the same name."""
    model = bundled_games()["emberfall"]
    game, texts = tomlkit.parse(model.read_text(encoding="utf-8")), dict[Path, str]()
    game["name"], game["description"] = path.stem, ""
    for key in ("missions",) if rosters else ("factions", "missions"):
        parts = {path.with_suffix("") / Path(typed).name: model.parent / typed for typed in game.unwrap()[key]}
        texts |= {own: original.read_text(encoding="utf-8") for own, original in parts.items()}
        game[key] = [f"{path.stem}/{own.name}" for own in parts]
    if not rosters:
        return {path: tomlkit.dumps(game)} | texts
    sheets = ((rosters_in(each) if each.suffix.lower() in WORKBOOKS else []) or [find_roster(each)] for each in rosters)
    forces = [load_roster(sheet)[0] for own in sheets for sheet in own]
    game["factions"] = [link_to(each.resolve(), path) if is_file(each) else str(each) for each in rosters]
    costs = [force.cost for force in forces]
    game["budget"] = plain(max(cost or 1 for cost in costs))
    del game["specials"]
    text = tomlkit.dumps(game)
    if None in costs:
        text = re.sub(r"(?m)^(budget|losses) =", r"# \1 =", text)
    if not all(map(Limit(keyword="Leader").counts_any_of, forces)):
        text = text.replace("\nlimits =", "\n# limits =")
    return {path: text} | texts
