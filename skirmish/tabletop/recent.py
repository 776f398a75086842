"""The files that the user has opened or saved, remembered from one run to the next."""

import json
import os
from contextlib import suppress
from pathlib import Path

from skirmish.errors import SkirmishError
from skirmish.files import read_text, real_path, write_text
from skirmish.tabletop.saves import games_folder

_FORMAT, _MOST = 1, 60


def _list_file() -> Path:
    return games_folder() / "window" / "recent.json"


def _listed() -> list[str]:
    with suppress(SkirmishError, ValueError, RecursionError):
        match json.loads(read_text(_list_file())):
            case {"format": 1, "files": list(files)}:
                return [each for each in files if isinstance(each, str)]
    return []


def recent_files() -> list[Path]:
    """The latest first. One that is missing stays on the list, as its drive may come back."""
    return [Path(each) for each in _listed() if os.path.isfile(each)]  # noqa: PTH113 - this never raises


def remember(path: Path) -> None:
    """What is in the games folder is found without it. Failing to remember loses no work, so it passes unsaid."""
    if not real_path(path).is_relative_to(real_path(games_folder())):
        files = list(dict.fromkeys([os.path.normpath(path.absolute()), *_listed()]))[:_MOST]
        with suppress(OSError, SkirmishError):
            _list_file().parent.mkdir(parents=True, exist_ok=True)
            write_text(_list_file(), json.dumps({"format": _FORMAT, "files": files}, indent=1) + "\n")
