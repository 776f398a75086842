"""A table for a place: its locale sets the scenery, its location stands in the middle, and its status changes both."""

from collections.abc import Sequence
from random import Random

import shapely

from skirmish.campaign.model import Place
from skirmish.campaign.wording import by_keyword
from skirmish.scenario.model import Point, Table, Terrain, Trigger, corners_of
from skirmish.scenario.scatter import has_room, usual_piece

_SCENERY = {
    "town city": ("building", "house", "house", "wall", "building", "wall"),
    "village countryside": ("hill", "house", "hedge", "wood", "wall", "hedge"),
    "mountain": ("hill", "rocks", "hill", "ruin", "wood", "rocks"),
    "forest jungle": ("hill", "wood", "wood", "marsh", "wood"),
    "sky": ("wall", "rocks", "wall", "ruin"),
    "island underwater": ("hill", "water", "marsh", "rocks", "wood", "water"),
}
_CENTREPIECES = {  # kind, width and depth
    "ship train bus carriage": ("house", 10.0, 3.0),
    "market port dock station": ("ruin", 8.0, 5.0),
    "palace castle fortress barracks parliament": ("house", 9.0, 6.0),
}
_EXTRAS = {
    "abandoned": ("marsh", "hedge"),
    "concealed camouflaged": ("wood", "wood"),
    "ruined": ("ruin",),
    "besieged": ("wall", "ruin"),
    "guarded": ("wall", "wall"),
}
_INDOORS = (
    "warehouse storage bank money inn tavern club meeting theat hotel temple shrine palace castle fortress barracks "
    "parliament senate factory academy library"
)
_WIDEST_DOOR = 5.5
_DEPLOYMENT = 7.0


def lay_out(
    place: Place, table: Table, keep_clear: Sequence[Point], lane: float, chance: Random
) -> tuple[Terrain, ...]:
    ruined, x, y = "ruin" in str(place).casefold(), table.width / 2, table.depth / 2
    kind, width, depth = by_keyword(place.location, _CENTREPIECES, ("house", 6.0, 5.0))
    has_doors = not ruined and lane <= _WIDEST_DOOR and by_keyword(place.location, {_INDOORS: True}, False)
    kind, width, depth = ("building", 12.0, 9.0) if has_doors else ("ruin" if ruined else kind, width, depth)
    rect, name = (x - width / 2, y - depth / 2, width, depth), place.location[:60]
    pieces = [Terrain(kind=kind, name=name, rect=rect, specials=("Dangerous(6)",) if ruined else ())]
    scenery = by_keyword(place.locale or str(place), _SCENERY, chance.choice(list(_SCENERY.values())))
    wanted = [*by_keyword(place.status or str(place), _EXTRAS, ()), *scenery * round(table.width * table.depth / 900)]
    for kind in wanted:
        kind = "ruin" if ruined and kind in ("building", "house") else kind
        for _ in range(25):
            piece = usual_piece(
                kind,
                chance.uniform(3, table.width - 3),
                chance.uniform(_DEPLOYMENT + 2, table.depth - _DEPLOYMENT - 2),
                chance,
            )
            if has_room(piece, pieces, keep_clear, lane):
                pieces.append(piece)
                break
    pieces[:1] = _hall(name, rect, lane) if has_doors else pieces[:1]
    paved = by_keyword(str(place), {"town city village station train bus": True}, False)
    return (*[Terrain(kind="road", rect=(x - 1.5, 0.0, 3.0, table.depth))] * paved, *pieces)


def _hall(name: str, rect: tuple[float, float, float, float], door: float) -> list[Terrain]:
    """A floor within four walls, with a door in the middle of each."""
    corners, pieces = corners_of(rect), [Terrain(kind="bridge", name=name, rect=rect)]
    for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
        side = shapely.LineString((start, end))
        near, far = ((at.x, at.y) for way in (-1, 1) for at in [side.interpolate((side.length + way * door) / 2)])
        pieces += (Terrain(kind="building", line=line, thickness=0.4) for line in ((start, near), (far, end)))
        pieces.append(Terrain(kind="door", line=(near, far), thickness=door))
    return pieces


def events_at(place: Place) -> tuple[Trigger, ...]:
    """What its status does to a battle."""
    mist = Trigger(name="Mist", when="round start", if_=("not round 3+",), do=("units see 12",))
    alarm = Trigger(name="The alarm", when="round start", if_=("round 4+",), do=("Enemy units defence +1",))
    return by_keyword(
        place.status or str(place),
        {"abandoned concealed camouflaged hidden": (mist,), "guarded besieged": (alarm,)},
        (),
    )
