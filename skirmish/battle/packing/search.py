"""Room for route searches to work in. The system hands it over only as it is used."""

from collections.abc import Sequence

import numpy as np

from skirmish.engine.data.game import Game
from skirmish.engine.jit.structs import Short, array_of, zeros
from skirmish.engine.space.routes.atlas import Atlas, Goal, View
from skirmish.engine.space.routes.heap import Heap
from skirmish.engine.space.routes.nodes import TRIED_SIZE
from skirmish.engine.space.routes.roadmap import CORNER_SIZE, MOST_CORNERS, Link, Roadmap
from skirmish.engine.space.routes.search import Search, Visit

_MOST_LINKS, _MOST_ROWS, _MOST_VIEWED = 1 << 19, 1 << 22, 1 << 20
_VIEWS, _MOST_GOALS = 1 << 15, 256
_OPEN_CORNERS, _OPEN_LENGTH = 100, 16  # an open table has no more corners in all, and no longer obstacle


def pack_search(game: Game, radii: Sequence[float]) -> Search:
    sizes, grounds = sorted(set(radii)), game.grounds
    corners = min(MOST_CORNERS, 1024 * max(ground.barring.end - ground.barring.first for ground in grounds))
    links = min(_MOST_LINKS, corners * corners)
    roadmaps = [
        Roadmap(
            corners=zeros(float, corners * CORNER_SIZE),
            first_link=zeros(Short, corners + 1),
            links=zeros(Link, links),
            row_of=zeros(Short, corners),
        )
        for _ in range(len(sizes) * len(grounds))
    ]
    goals = zeros(Goal, min(_MOST_GOALS, len(roadmaps) * (1 + len(radii) + len(game.objectives))))
    goals["first"] = np.arange(len(goals)) * corners
    atlas = Atlas(
        tangled=_is_tangled(game),
        roadmaps=array_of(Roadmap, roadmaps),
        sizes=len(sizes),
        cell=1.4 * sizes[0],
        views=zeros(View, _VIEWS if corners else 0),
        viewed=zeros(Short, _MOST_VIEWED if corners else 0),
        rows=zeros(Short, _MOST_ROWS if corners else 0),
        goals=goals,
        remaining=zeros(int, len(goals) * corners),
        heap=Heap(entries=zeros(int, links + 35 * corners + 2)),
    )
    atlas.roadmap_of[: len(radii)] = [sizes.index(radius) for radius in radii]
    search = Search(
        known=zeros(int, max(len(ground.shapes) for ground in grounds) + len(radii)),
        legs=Heap(entries=zeros(int, links + corners + 2)),
        visits=zeros(Visit, corners),
        atlas=atlas,
    )
    search.nodes.tried = zeros(int, TRIED_SIZE)
    return search


def _is_tangled(game: Game) -> bool:
    shapes = game.terrain.shapes[game.terrain.barring.first : game.terrain.barring.end]
    corners = sum(shape.end_vertex - shape.first_vertex or 8 for shape in shapes)
    return corners > _OPEN_CORNERS or any(2 * max(each.half_width, each.half_depth) > _OPEN_LENGTH for each in shapes)
