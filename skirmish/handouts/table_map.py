"""The table as outlines and marks for a printed map, and a key that says where everything goes."""

import math
from collections import Counter
from collections.abc import Iterator

import shapely
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from skirmish.handouts.briefing import terrain_effects
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Point, Scenario, Terrain
from skirmish.scenario.zones import STRIP, outline, seen_from, size_from, top_of, zone_of
from skirmish.words import count, inches

_MOST_NUMBERED = 40  # pieces; past that they are told by kind, and measured from the grid
_MOST_LINES = 8  # with more, the table is a map, whose walls are not told one by one
_LYING = ("hill", "marsh", "water", "road", "bridge")  # drawn first, in this order


@frozen
class Mark:
    """`at` is the true place and `label_at` where its label found room."""

    label: str
    name: str
    at: Point
    label_at: Point
    radius: float
    style: str


@frozen
class KeyLine:
    label: str
    kind: str
    name: str
    where: str
    effects: str


def place(at: Point) -> str:
    return f"({round(at[0], 1):g},\N{NO-BREAK SPACE}{round(at[1], 1):g})"


class TableMap:
    """Lengths are in inches from the south-west corner. `em` is the size of the lettering.

    On a map of `roles`, each force has only its letter, where it deploys.
    """

    def __init__(self, scenario: Scenario, roles: bool = False) -> None:
        self.scenario, table = scenario, scenario.table
        self.width, self.depth, self._top = table.width, table.depth, top_of(table)
        self.em = max(table.width, 1.25 * table.depth) / 56
        self.step = next(step for step in (1, 3, 6, 12, 24) if 56 * self.em / step <= 16)
        self._labelled: list[Point] = []
        self.units = list(self._roles() if roles else self._units())
        self.objectives = [
            Mark(f"★{number}", each.name, each.at, self._room_near(each.at), 0 if each.zone else each.radius, each.kind)
            for number, each in enumerate(scenario.objectives, 1)
        ]
        shapes = [(piece, shape_of(piece).grown().intersection(self._top)) for piece in scenario.terrain]
        shapes = [(piece, shape) for piece, shape in shapes if shape.area]
        traced = [piece for piece, _ in shapes if piece.line and not piece.name]
        is_map = table.image or len(traced) > _MOST_LINES
        numbered = [each for each in shapes if not (is_map and each[0] in traced)]
        numbered = numbered if len(numbered) <= _MOST_NUMBERED else []
        spots = self._clear_spots([shape for _, shape in numbered])
        self.numbers = [(str(number), self._room_near(at)) for number, at in enumerate(spots, 1)]
        self.key = list(
            self._key([piece for piece, _ in numbered], [each[0] for each in shapes if each not in numbered])
        )
        shapes.sort(key=lambda each: (_LYING.index(each[0].kind) if each[0].kind in _LYING else 9, each[0].levels))
        self.pieces = [(piece.kind, self.path(shape)) for piece, shape in shapes]
        self.objective_zones = [
            self.path(outline(each.zone).intersection(self._top)) for each in scenario.objectives if each.zone
        ]
        self.zones = [self.path(area) for side in (0, 1) if (area := self._zone(side))]

    def lines(self, length: float) -> list[int]:
        return list(range(0, math.floor(length) + 1, self.step))

    def path(self, shape: BaseGeometry) -> str:
        rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape)))
        return "".join("M" + "L".join(f"{x:.2f} {self.depth - y:.2f}" for x, y in ring) + "Z" for ring in rings)

    def _roles(self) -> Iterator[Mark]:
        scenario = self.scenario
        for side, force in enumerate(scenario.forces):
            edge, zone = scenario.edge_of(side), self._zone(side)
            middle = seen_from(scenario.table, edge, size_from(scenario.table, edge)[0] / 2, STRIP / 2)
            x, y = zone.representative_point().coords[0] if zone else middle
            yield Mark("AB"[side], force.name, (x, y), self._room_near((x, y)), self.em, f"side{side}")

    def _units(self) -> Iterator[Mark]:
        counts = [0, 0]
        for each, at in zip(self.scenario.fielded(), starting_places(self.scenario), strict=True):
            if each.summoned:
                continue
            counts[each.side] += 1
            style = f"side{each.side}" + " reserve" * each.unit.in_reserve
            label = f"{'AB'[each.side]}{counts[each.side]}"
            small = each.unit.radius < 0.8 * self.em  # its label would hide it
            self._labelled += [at] * small
            yield Mark(label, each.unit.name, at, self._room_near(at), each.unit.radius, style + " small" * small)

    def _clear_spots(self, pieces: list[BaseGeometry]) -> Iterator[Point]:
        """A place on each piece where its number will not seem to be that of a smaller one."""
        margins = [(each.area, each.buffer(self.em)) for each in pieces]
        for piece in pieces:
            clear = piece.difference(shapely.union_all([margin for area, margin in margins if area < piece.area]))
            spot = (clear or piece).representative_point()
            yield spot.x, spot.y

    def _room_near(self, at: Point) -> Point:
        """The nearest place on the table where a label covers no other."""
        gap, edge = 1.7 * self.em, 0.9 * self.em
        turns = [(math.cos(n * math.pi / 4), math.sin(n * math.pi / 4)) for n in (2, 6, 0, 4, 1, 3, 5, 7)]
        tries = [(at[0] + ring * gap * x, at[1] + ring * gap * y) for ring in range(4) for x, y in turns]
        tries = [(min(max(x, edge), self.width - edge), min(max(y, edge), self.depth - edge)) for x, y in tries]
        free = (each for each in tries if all(math.dist(each, other) > 0.99 * gap for other in self._labelled))
        self._labelled.append(next(free, tries[0]))
        return self._labelled[-1]

    def _zone(self, side: int) -> BaseGeometry | None:
        scenario = self.scenario
        is_chosen = any(scenario.is_chosen(each) for each in scenario.fielded() if each.side == side)
        if zone := zone_of(scenario, side) if is_chosen else scenario.forces[side].zone:
            return outline(zone).intersection(self._top)
        if scenario.deployment != "random":
            return None
        edge = scenario.edge_of(side)
        far = seen_from(scenario.table, edge, size_from(scenario.table, edge)[0], STRIP)
        return shapely.box(*seen_from(scenario.table, edge, 0, 0), *far).intersection(self._top)

    def _key(self, numbered: list[Terrain], others: list[Terrain]) -> Iterator[KeyLine]:
        heights = any(piece.kind == "hill" for piece in (*numbered, *others))
        for number, piece in enumerate(numbered, 1):
            name = f"{piece.name} ({piece.kind})" if piece.name else piece.kind
            yield KeyLine(str(number), piece.kind, name, _where(piece), terrain_effects(piece, heights))
        alike = Counter((piece.kind, terrain_effects(piece, heights)) for piece in others)
        for (kind, effects), pieces in alike.items():
            yield KeyLine("", kind, kind, f"{count(pieces, 'piece')}, as on the map", effects)


def _where(piece: Terrain) -> str:
    if piece.circle:
        return f"{inches(2 * piece.circle[2])} across, centred on {place(piece.circle[:2])}"
    if piece.rect:
        x, y, width, depth = piece.rect
        size = f"{inches(width)} by {inches(depth)}"
        if piece.angle:
            return f"{size}, centred on {place((x + width / 2, y + depth / 2))}, turned {piece.angle:g}° anticlockwise"
        return f"{size}, from {place((x, y))} to {place((x + width, y + depth))}"
    corners = piece.line or piece.polygon or ()
    shown = " ".join(map(place, corners)) if len(corners) <= 8 else "as on the map"
    return f"{inches(piece.thickness)} thick, along {shown}" if piece.line else f"corners {shown}"
