"""Where the window keeps games, and how it names them so that none is written over."""

import contextlib
import itertools
import os
import re
import zlib
from pathlib import Path

import platformdirs

from skirmish.battle.replays.files import Replay
from skirmish.files import real_path

FOUNDING = ".begun"


def games_folder() -> Path:
    return Path(os.environ.get("SKIRMISH_GAMES") or Path(platformdirs.user_data_dir("skirmish")) / "games")


def campaigns_folder() -> Path:
    return games_folder() / "campaigns"


def documents_folder() -> Path:
    """Where the user's own files are offered a home."""
    folder = Path(os.environ.get("SKIRMISH_DOCUMENTS") or platformdirs.user_documents_dir()).absolute()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if folder.is_dir() else Path.home()


def bookmarks_folder() -> Path:
    return campaigns_folder() / "bookmarks"


def bookmark_of(campaign: Path) -> Path:
    return bookmarks_folder() / f"{zlib.crc32(os.fsencode(real_path(campaign))):08x}.json"


def founding_bookmark(seed: int) -> Path:
    """For a campaign that has no file yet."""
    return bookmarks_folder() / f"{seed}{FOUNDING}"


def _titled(folder: Path, title: str) -> str:
    with contextlib.suppress(OSError):  # the save itself will say what is wrong
        folder.mkdir(parents=True, exist_ok=True)
    return file_title(title)


def file_title(title: str) -> str:
    return re.sub(r"\W+", "-", title.casefold()).strip("-")[:40]


def unused_path(replay: Replay, folder: Path | None = None) -> Path:
    folder = games_folder() if folder is None else folder
    title = _titled(folder, replay.scenario.name) or "battle"
    return unused_name(folder, f"{title}-{replay.seed}-{replay.battle}", ".json")


def new_campaign_path(hero: str) -> Path:
    return unused_name(campaigns_folder(), _titled(campaigns_folder(), hero) or "campaign", ".db")


def unused_name(folder: Path, stem: str, suffix: str = ".toml") -> Path:
    paths = (folder / (f"{stem}-{copy}{suffix}" if copy > 1 else stem + suffix) for copy in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
