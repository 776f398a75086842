"""A force's zone. On the table it is handled as a flat piece of terrain of the same shape."""

from typing import Any

from attrs import evolve

from skirmish.scenario.files.document import Where
from skirmish.scenario.ground import corners
from skirmish.scenario.model import Scenario, Terrain


def is_zone(where: Where) -> bool:
    return where[-1:] == ("zone",)


def as_piece(zone: Any) -> Terrain:
    return Terrain(kind="road", polygon=zone) if isinstance(zone[0], tuple) else Terrain(kind="road", rect=zone)


def as_zone(piece: Terrain) -> object:
    """A zone has no angle, so a rect that is turned becomes a polygon."""
    return piece.rect if piece.rect and not piece.angle else tuple(corners(piece))


def with_new_zone(scenario: Scenario, side: int) -> Scenario:
    """The quarter of the table along the force's own edge."""
    width, depth = scenario.table.width, scenario.table.depth
    zone = {
        "south": (0.0, 0.0, width, depth / 4),
        "north": (0.0, depth * 3 / 4, width, depth / 4),
        "west": (0.0, 0.0, width / 4, depth),
        "east": (width * 3 / 4, 0.0, width / 4, depth),
    }[scenario.edge_of(side)]
    forces = (evolve(force, zone=zone) if place == side else force for place, force in enumerate(scenario.forces))
    return evolve(scenario, forces=tuple(forces))
