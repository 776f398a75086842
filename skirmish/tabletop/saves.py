"""Where the window keeps games, and how it names them so that none is written over."""

import contextlib
import itertools
import os
import re
from pathlib import Path

import platformdirs

from skirmish.battle.replays.files import Replay


def games_folder() -> Path:
    return Path(os.environ.get("SKIRMISH_GAMES") or Path(platformdirs.user_data_dir("skirmish")) / "games")


def unused_path(replay: Replay, folder: Path | None = None) -> Path:
    folder = games_folder() if folder is None else folder
    with contextlib.suppress(OSError):  # the save itself will say what is wrong
        folder.mkdir(parents=True, exist_ok=True)
    title = re.sub(r"\W+", "-", replay.scenario.name.casefold()).strip("-")[:40] or "battle"
    return unused_name(folder, f"{title}-{replay.seed}-{replay.battle}", ".json")


def unused_name(folder: Path, stem: str, suffix: str = ".toml") -> Path:
    paths = (folder / f"{stem}{f'-{copy}' * (copy > 1)}{suffix}" for copy in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def recent_games() -> list[Path]:
    try:
        return sorted(games_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime)
    except OSError:
        return []
