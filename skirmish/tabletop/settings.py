"""What the user has chosen about the window, remembered from one run to the next. None of it touches a battle."""

import json
from contextlib import suppress
from pathlib import Path

from attrs import asdict, define

from skirmish.errors import SkirmishError
from skirmish.files import read_text, write_text
from skirmish.tabletop.saves import games_folder

_FORMAT = 1
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
CHOICES: dict[str, tuple[str, dict[str, object]]] = {  # each setting's label, and its values by theirs
    "volume": ("Volume", {"Off": 0.0, "Quiet": 0.25, "Medium": 0.55, "Loud": 1.0}),
    "speed": ("Speed", {f"{speed:g}×": speed for speed in SPEEDS}),
    "follows": ("Camera", {"Follows the action": True, "Shows the whole table": False}),
    "text_size": ("Text size", {"Normal": 1.0, "Large": 1.2, "Largest": 1.4}),
    "less_motion": ("Motion", {"Full": False, "Less": True}),
    "metric": ("Lengths", {"Inches": False, "Centimetres": True}),
    "shows_log": ("Dice and log", {"Shown": True, "Hidden": False}),
}


def _file() -> Path:
    return games_folder() / "window" / "settings.json"


@define
class Settings:
    volume: float = 0.55
    speed: float = 1.0
    follows: bool = True
    text_size: float = 1.0
    less_motion: bool = False
    metric: bool = False
    shows_log: bool = True

    def change(self, name: str, value: object) -> None:
        setattr(self, name, value)
        remember(name, value)


def remember(name: str, value: object) -> None:
    """No work is lost if this fails, so that passes unsaid."""
    with suppress(OSError, SkirmishError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        write_text(_file(), json.dumps({"format": _FORMAT, **_stored(), name: value}, indent=1) + "\n")


def remembered_size() -> tuple[int, int] | None:
    match _stored().get("size"):
        case [int(width), int(height)]:
            return width, height
    return None


def _stored() -> dict[str, object]:
    with suppress(SkirmishError, ValueError, RecursionError):
        if isinstance(stored := json.loads(read_text(_file())), dict):
            return stored
    return {}


def remembered_settings() -> Settings:
    """A value that is not on offer takes its default."""
    settings, stored = Settings(), _stored()
    for name, usual in asdict(settings).items():
        setattr(settings, name, next((each for each in CHOICES[name][1].values() if each == stored.get(name)), usual))
    return settings
