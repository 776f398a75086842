"""Where the window keeps games, and how it names them so that none is written over."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from skirmish.battle.replays.files import Replay
from skirmish.campaign.saves import is_campaign


def games_folder() -> Path:
    return Path(os.environ.get("SKIRMISH_GAMES") or Path(platformdirs.user_data_dir("skirmish")) / "games")


def campaigns_folder() -> Path:
    return games_folder() / "campaigns"


def _titled(folder: Path, title: str) -> str:
    with contextlib.suppress(OSError):  # the save itself will say what is wrong
        folder.mkdir(parents=True, exist_ok=True)
    return re.sub(r"\W+", "-", title.casefold()).strip("-")[:40]


def unused_path(replay: Replay, folder: Path | None = None) -> Path:
    folder = games_folder() if folder is None else folder
    title = _titled(folder, replay.scenario.name) or "battle"
    return unused_name(folder, f"{title}-{replay.seed}-{replay.battle}", ".json")


def new_campaign_path(hero: str) -> Path:
    return unused_name(campaigns_folder(), _titled(campaigns_folder(), hero) or "campaign", ".db")


def unused_name(folder: Path, stem: str, suffix: str = ".toml") -> Path:
    paths = (folder / f"{stem}{f'-{copy}' * (copy > 1)}{suffix}" for copy in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def recent_games() -> list[Path]:
    return _newest_first(games_folder().glob("*.json"))


def recent_campaigns() -> list[Path]:
    """With any in the current folder."""
    own = (path for path in Path().glob("*.db") if is_campaign(path))
    return _newest_first(dict.fromkeys(path.absolute() for path in (*campaigns_folder().glob("*.db"), *own)))


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    try:
        return sorted(paths, key=lambda path: -path.stat().st_mtime)
    except OSError:
        return []
