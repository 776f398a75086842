"""Zones, the places that specials know of, and the ground as it is to units that ignore some of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from skirmish.battle.packing.gists import harmful_specials
from skirmish.battle.packing.terrain import pack_areas, pack_terrain
from skirmish.engine.data import terrain as packed
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import Place
from skirmish.engine.data.stats import Area
from skirmish.engine.jit.structs import array_of
from skirmish.scenario.deployment import cut_off, home
from skirmish.scenario.ground import Shape, shape_of
from skirmish.scenario.model import Objective, Scenario, Terrain, corners_of
from skirmish.scenario.packing.book import going_bits, place_bits
from skirmish.scenario.zones import outline, top_of


def mark_areas(game: Game, scenario: Scenario) -> None:
    outlines: list[Shape] = []

    def run_of(shapes: Sequence[Shape]) -> Area:
        if not shapes:
            return Area()
        first, (west, south, east, north) = len(outlines), shapely.total_bounds([each.grown() for each in shapes])
        outlines.extend(shapes)
        return Area(first=first, end=len(outlines), west=west, south=south, width=east - west, depth=north - south)

    @cache
    def area(ground: BaseGeometry | None) -> Area:
        return run_of([] if ground is None else _parts(ground))

    for stats, each in zip(game.units, scenario.fielded(), strict=True):
        may_be_placed = game.random_deployment or game.chosen_deployment or each.unit.in_reserve
        if may_be_placed and not stats.placed:  # by the engine itself
            stats.home, stats.cut_off = area(home(scenario, each)), area(cut_off(scenario, each))
    for objective, own in zip(game.objectives, scenario.objectives, strict=True):
        objective.zone = area(own.zone and outline(own.zone).intersection(top_of(scenario.table)))
    places, pieces = [], defaultdict[tuple[int, int], list[Shape]](list)
    bits, things = place_bits(scenario), list[Terrain | Objective]((*scenario.terrain, *scenario.objectives))
    for number, thing in enumerate(things if scenario.rulebook else ()):
        lends, bit = scenario.rulebook.held(thing.specials), sum(bit for own, bit in bits.items() if number in own)
        if isinstance(thing, Terrain) and lends | bit:
            pieces[lends, bit] += _unbridged(scenario, thing)
        elif lends | bit:
            places.append(Place(objective=number - len(scenario.terrain), lends=lends, bit=bit))
    places += (Place(area=run_of(own), objective=NOBODY, lends=lends, bit=bit) for (lends, bit), own in pieces.items())
    game.book.places = array_of(Place, sorted(places, key=lambda place: not place.lends))
    if outlines:
        game.areas = pack_areas(outlines)


def _parts(ground: BaseGeometry) -> list[Shape]:
    return [Shape(part) for part in shapely.get_parts(ground) if part.area]


def _unbridged(scenario: Scenario, piece: Terrain) -> list[Shape]:
    """A unit on a bridge is not in what lies under it."""
    shape = shape_of(piece)
    over = shapely.union_all([shape_of(each).grown() for each in scenario.terrain if each.kind == "bridge"])
    return (
        _parts(shape.grown().difference(over)) if piece.kind != "bridge" and over.intersects(shape.grown()) else [shape]
    )


def pack_grounds(game: Game, scenario: Scenario) -> Any:
    """One for each value of a unit's `going`. In the later half, if there is one, harmful ground bars the way."""
    bits, harmful, grounds = going_bits(scenario), harmful_specials(game), []

    def is_harmful(specials: tuple[str, ...]) -> bool:
        return bool(harmful and harmful & scenario.rulebook.held(specials))

    hazards = [evolve(piece, kind="water", going="deep") for piece in scenario.terrain if is_harmful(piece.specials)]
    for each in scenario.objectives:
        if is_harmful(each.specials) and each.kind != "loot":
            shape: Any = {"polygon": corners_of(each.zone)} if each.zone else {"circle": (*each.at, each.radius + 0.02)}
            hazards.append(Terrain(kind="window", **shape))
    for shunned in ((), hazards) if hazards else ((),):
        for going in range(1 << len(bits)):
            ignored = {number for pieces, bit in bits.items() if going & bit for number in pieces}
            ignored |= {
                number for number, piece in enumerate(scenario.terrain) if shunned and is_harmful(piece.specials)
            }
            kept = (piece for number, piece in enumerate(scenario.terrain) if number not in ignored)
            grounds.append(pack_terrain(scenario.table, (*kept, *shunned)))
    return array_of(packed.Terrain, grounds)
