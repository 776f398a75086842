"""Telling a game from a scenario, and finding the files that a name means."""

import os
from itertools import islice
from pathlib import Path

from skirmish.errors import ScenarioError
from skirmish.files import PathLike, bundled, real_path
from skirmish.scenario.files.overlays import get
from skirmish.scenario.files.source import text_of, toml_source

_NEIGHBOURS = 100  # files among which a mission's game is looked for


def bundled_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("scenarios") / "games").glob("*.toml"))}


def _document(path: Path) -> dict[str, object]:
    """Empty if it is not a game. One that cannot be parsed has its faults told as any file's are."""
    try:
        text = text_of(path) if path.suffix.lower() == ".toml" and os.path.isfile(path) else ""  # noqa: PTH113
        document = toml_source(text, str(path)).document if "factions" in text.casefold() else {}
    except ScenarioError:
        return {}
    return document if get(document, "factions") is not None else {}


def is_game(path: Path) -> bool:
    return bool(_document(path))


def find_game(typed: PathLike) -> Path | None:
    """The game that a path or a bundled name means, if it means one. A file of the user's own comes first."""
    own = [path for path in (Path(typed), Path(f"{typed}.toml")) if os.path.isfile(path)]  # noqa: PTH113
    if own:
        return own[0] if is_game(own[0]) else None
    return bundled_games().get(str(typed).casefold())


def linked(game: Path, typed: str) -> Path:
    return game.parent / typed.replace("\\", "/")


def game_of(mission: Path) -> Path | None:
    """A game in its folder, or in the one above, that lists it."""
    for folder in (mission.parent, mission.absolute().parent.parent):
        for game in islice(sorted(folder.glob("*.toml")), _NEIGHBOURS):
            listed = get(_document(game), "missions")
            names = [str(each) for each in listed] if isinstance(listed, list) else [str(listed)]
            if real_path(mission) in (real_path(linked(game, name + end)) for name in names for end in ("", ".toml")):
                return game
    return None


def split_address(typed: PathLike) -> tuple[str, str, str, str] | None:
    """GAME:Mission:Faction:Faction."""
    game, *rest = str(typed).rsplit(":", 3)
    is_address = len(rest) == 3 and not os.path.exists(typed) and find_game(game)  # noqa: PTH110
    return (game, rest[0], rest[1], rest[2]) if is_address else None
