"""The referee's tape measure: sight, cover and room to stand, with Shapely's geometry."""

import math
from functools import cached_property

import shapely

from skirmish.scenario.ground import Shape, shape_of

SLACK = 0.001


def hundredths(length):
    return max(0, math.floor(length * 100 + 0.5 + 1e-7))


def away(shape, geometry):
    return max(0.0, shape.core.distance(geometry) - shape.radius)


def pieces_under(scenario, at):
    return [n for n, piece in enumerate(scenario.terrain) if away(shape_of(piece), shapely.Point(at)) <= 1e-6]


def height(piece):
    return piece.height or (2 if piece.kind in ("building", "house", "wood") else 1)


def level(scenario, at):
    pieces = [scenario.terrain[n] for n in pieces_under(scenario, at)]
    return max((height(piece) for piece in pieces if piece.kind == "hill"), default=0)


def part_above(scenario, piece, eye):
    """What of a piece stands higher than the eye, or None."""
    shape = shape_of(piece)
    if height(piece) > eye:
        return shape
    hills = [each for each in scenario.terrain if each.kind == "hill" and height(each) + height(piece) > eye]
    if piece.kind == "hill" or not hills:
        return None
    upland = shapely.union_all([shape_of(hill).grown() for hill in hills])
    if upland.covers(shape.grown()):
        return shape
    parts = [part for part in shapely.get_parts(shape.grown() & upland) if part.area > 1e-6]
    return Shape(shapely.union_all(parts)) if parts else None


def covering(scenario, a, a_radius, b, b_radius, heights=True):
    """The pieces that give cover on a shot from a at b, or None if it cannot be seen."""
    span = math.dist(a, b)
    nx, ny = (a[1] - b[1]) / span, (b[0] - a[0]) / span
    ends = [
        [(x + nx * r * side, y + ny * r * side) for (x, y), r in ((a, a_radius), (b, b_radius))] for side in (0, 1, -1)
    ]
    lines, stopped, pieces = shapely.linestrings(ends), set(), []
    eye = max(level(scenario, a), level(scenario, b)) if heights else 0
    for place, piece in enumerate(scenario.terrain):
        shape, sight, tall = shape_of(piece), piece.effects[1], part_above(scenario, piece, eye)
        crossed = {n for n, line in enumerate(lines) if tall and away(tall, line) < 0.001}
        from_a, from_b = away(shape, shapely.Point(a)), away(shape, shapely.Point(b))
        stops = sight == "blocks" or (sight == "screens" and min(from_a, from_b) > 1e-6)
        stopped |= crossed if stops else set()
        by_shooter, by_target = hundredths(from_a - a_radius) <= 100, hundredths(from_b - b_radius) <= 100
        hinders = 0 in crossed or (stops and crossed)
        if (hinders and not by_shooter) or (by_target and (hinders or away(shape, lines[0]) < 0.001)):
            pieces.append(place)
    return None if len(stopped) == 3 else pieces


def cover_of(scenario, pieces, high_ground):
    covers = [int(high_ground), *(scenario.terrain[place].effects[0] for place in pieces)]
    return max(covers) if scenario.rules.cover == "best" else sum(covers)


def sight_and_cover(scenario, a, a_radius, b, b_radius):
    """The cover on a direct shot from a at b, or None if it cannot be seen."""
    pieces = covering(scenario, a, a_radius, b, b_radius)
    return None if pieces is None else cover_of(scenario, pieces, level(scenario, b) > level(scenario, a))


class Going:
    def __init__(self, scenario):
        self.scenario = scenario
        self.solids = [shape_of(piece) for piece in scenario.terrain if piece.effects[2] == "impassable"]
        self.roads = self.ground(lambda piece: piece.kind in ("road", "bridge") and piece.effects[2] == "open")

    def ground(self, chosen):
        shapes = [shape_of(piece) for piece in self.scenario.terrain if chosen(piece)]
        return shapely.union_all([shapely.Polygon(), *(s.core.buffer(s.radius, quad_segs=256) for s in shapes)])

    @cached_property
    def deep(self):
        return (self.ground(lambda piece: piece.effects[2] == "deep") - self.roads).buffer(-SLACK)

    @cached_property
    def difficult(self):
        return (self.ground(lambda piece: piece.effects[2] == "difficult") - self.roads).buffer(-0.0001)

    def table(self, radius):
        """Where the centre of a tray is when it is all on the table."""
        return shapely.box(radius, radius, self.scenario.table.width - radius, self.scenario.table.depth - radius)

    def allows(self, radius, geometry):
        radius -= SLACK
        clear = all(away(solid, geometry) >= radius for solid in self.solids)
        return clear and self.table(radius).covers(geometry) and not self.deep.intersects(geometry)

    def room(self, radius, discs=()):
        """Where a tray may stand, with its centre outside each (centre, radius) of `discs`."""
        taken = [solid.core.buffer(solid.radius + radius) for solid in self.solids]
        taken += [shapely.Point(at).buffer(reach) for at, reach in discs]
        return self.table(radius) - shapely.union_all([self.deep, *taken])
