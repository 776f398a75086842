"""A table for a place: its locale sets the scenery, its location stands in the middle, and its status changes both."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

from skirmish.campaign.model import Place
from skirmish.scenario.model import Point, Table, Terrain
from skirmish.scenario.scatter import has_room, usual_piece

Value = TypeVar("Value")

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
_DEPLOYMENT = 7.0


def by_keyword(text: str, choices: Mapping[str, Value], otherwise: Value) -> Value:
    """Players type their own places and tables, so any word that begins alike will do."""
    return next(
        (value for words, value in choices.items() if re.search(rf"\b({'|'.join(words.split())})", text.casefold())),
        otherwise,
    )


def lay_out(
    place: Place, table: Table, keep_clear: Sequence[Point], lane: float, chance: Random
) -> tuple[Terrain, ...]:
    ruined, x, y = "ruin" in str(place).casefold(), table.width / 2, table.depth / 2
    kind, width, depth = by_keyword(place.location, _CENTREPIECES, ("house", 6.0, 5.0))
    pieces = [
        Terrain(
            kind="ruin" if ruined else kind, name=place.location[:60], rect=(x - width / 2, y - depth / 2, width, depth)
        )
    ]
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
    paved = by_keyword(str(place), {"town city village station train bus": True}, False)
    return (*[Terrain(kind="road", rect=(x - 1.5, 0.0, 3.0, table.depth))] * paved, *pieces)
