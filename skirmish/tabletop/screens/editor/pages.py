"""Which keys the panel shows together. A unit has too many for one page."""

from typing import Any

from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds
from skirmish.scenario.model import Expectation, Terrain, Unit, Weapon

PAGES = ("Stats", "Weapons", "Special", "Aura")
WIDE = (
    *("name", "names", "description", "rect", "circle", "polygon", "line", "zone", "units", "order", "force"),
    *("first", "at", "image", "figure", "ignores"),
)
_SPECIAL = ("armour", "charge", "flies", "hidden", "arrives", "arrives_on", "bounty", "figure", "image")
_SHOOTING = tuple(key for key in kinds(Weapon) if key != "name")
_ALSO_STATS = ("attack", "attack_each", "range")


def keys_of(part: Any, page: str) -> list[str]:
    keys = [key for key, kind in kinds(type(part)).items() if not isinstance(kind, v.Section | v.Sections)]
    if isinstance(part, Unit):
        stats = [key for key in keys if key in _ALSO_STATS or key not in (*_SPECIAL, *_SHOOTING)]
        keys = list({"Weapons": _SHOOTING, "Special": _SPECIAL}.get(page, stats))
    unused = {"format"}
    if isinstance(part, Expectation):
        unused = {"force", "unit"} - {{"wins": "force", "survives": "unit"}.get(part.measure)}
    if isinstance(part, Terrain):
        unused = {shape for shape in ("rect", "circle", "polygon", "line") if getattr(part, shape) is None}
        unused |= set() if part.rect or part.angle else {"angle"}
        unused |= set() if part.line else {"thickness"}
    return sorted((key for key in keys if key not in unused), key=lambda key: (key != "name", key in WIDE))
