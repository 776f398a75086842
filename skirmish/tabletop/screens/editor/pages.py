"""Which keys the panel shows together. A unit has too many for one page."""

from typing import Any

from skirmish.scenario import values as v
from skirmish.scenario.files.document import kinds
from skirmish.scenario.model import Expectation, Objective, Special, Terrain, Trigger, Unit, Weapon

PAGES = ("Stats", "Weapons", "Special", "Aura")
WIDE = (
    *("name", "names", "description", "rect", "circle", "polygon", "line", "zone", "units", "order", "force"),
    *("first", "at", "image", "figure", "ignores", "keywords", "specials", "when", "target", "if_", "do", "text"),
)


def keys_of(part: Any, page: str) -> list[str]:
    keys = [key for key, kind in kinds(type(part)).items() if not isinstance(kind, v.Section | v.Sections)]
    if isinstance(part, Unit):
        shooting = [key for key in kinds(Weapon) if key not in ("name", "specials")]
        keys = shooting if page == "Weapons" else [key for key in keys if v.keys_of(Unit)[key].page == page]
    unused = {"format"}
    if isinstance(part, Expectation):
        unused = {"force", "unit"} - {{"wins": "force", "survives": "unit"}.get(part.measure)}
    if isinstance(part, Terrain):
        unused = {shape for shape in ("rect", "circle", "polygon", "line") if getattr(part, shape) is None}
        unused |= set() if part.rect or part.angle else {"angle"}
        unused |= set() if part.line else {"thickness"}
    if isinstance(part, Objective) and part.zone:
        unused = {"at", "radius"}
    if isinstance(part, Special) and part.when != "action" and not part.target:
        unused = {"target"}
    if isinstance(part, Special | Trigger):
        return [key for key in keys if key not in unused]
    return sorted((key for key in keys if key not in unused), key=lambda key: (key != "name", key in WIDE))
