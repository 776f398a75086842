"""Warnings that come from knowing the game: a scenario that can be fought, but probably not as was meant."""

from collections.abc import Iterator
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.engine.rules.profiles import pool_of
from skirmish.limits import MOST_PIECES
from skirmish.scenario.checks.optional_rules import idle_keys, rule_warnings, usable
from skirmish.scenario.checks.reach import reach_warnings
from skirmish.scenario.checks.specials import special_warnings
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.geometry_lock import one_at_a_time
from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Rules, Scenario, Terrain, Unit
from skirmish.words import count

_HIGH_AGILITY = 5


@one_at_a_time
def warnings_in(scenario: Scenario) -> list[Fault]:
    found = [
        warning
        for side, force in enumerate(scenario.forces)
        for entry, unit in enumerate(force.lines)
        for warning in unit_warnings(
            unit,
            f"{force.name}.{unit.name}",
            scenario.rules,
            ("forces", side, "units", entry),
            _pierce(scenario, 1 - side),
        )
    ]
    others = (*_cover(scenario), *_setting_out(scenario), *rule_warnings(scenario), *reach_warnings(scenario))
    others += tuple(special_warnings(scenario))
    return [*found, *(Fault(*each, "warning") for each in others)]


def _pierce(scenario: Scenario, side: int) -> int:
    """The force's best, in a shot."""
    return max((arm.pierce for unit in scenario.forces[side].lines if unit.count for arm in usable(unit)), default=0)


def _least_defence(unit: Unit, pierce: int) -> int:
    return max(0, unit.defence - max(0, pierce - unit.armour))


def unit_warnings(unit: Unit, name: str, rules: Rules, where: Where, pierce: int = 0) -> Iterator[Fault]:
    """`pierce` is the enemy's best."""

    def warning(key: str, message: str) -> Fault:
        return Fault((*where, key), f"{name} {message}", "warning")

    if unit.count == 0:
        return
    no_melee = unit.melee is None and unit.melee_each is None
    pools = {"attack": (unit.attack, unit.attack_each), "melee": (0, 0) if no_melee else unit.melee_dice}
    for key, (flat, each) in pools.items():
        if (dice := pool_of(flat, each, unit.miniatures)) > rules.cap:
            wasted = count(dice - rules.cap, "is wasted", "are wasted")
            yield warning(
                f"{key}_each" if each else key, f"has {dice} {key} dice, but the cap is {rules.cap}, so {wasted}"
            )
    for place, weapon in enumerate(unit.weapons):
        if (dice := pool_of(weapon.attack, weapon.attack_each, unit.miniatures)) > rules.cap:
            wasted = count(dice - rules.cap, "is wasted", "are wasted")
            message = f"the {weapon.name} of {name} has {dice} attack dice, but the cap is {rules.cap}, so {wasted}"
            yield Fault((*where, "weapons", place), message, "warning")
    yield from (Fault(*each, "warning") for each in idle_keys(unit, name, where))
    if _least_defence(unit, pierce) >= rules.cap:
        wasted = f"{count(spare, 'die is', 'dice are')} wasted, and " if (spare := unit.defence - rules.cap) > 0 else ""
        reason = f"has {unit.defence} defence dice and the cap is {rules.cap}"
        yield warning("defence", f"{reason}, so {wasted}range and cover can never count for it")
    if any(pools["attack"]) and unit.range is None and no_melee:
        yield warning(
            "attack" if unit.attack else "attack_each",
            "has an attack with no `range` or `melee`, so it shoots across the whole table and fights with the same "
            "dice; give it a `range`, or use `melee` if it only fights hand to hand",
        )
    if rules.agility == "as-written" and unit.agility >= _HIGH_AGILITY:
        yield warning(
            "agility",
            f"has Agility {unit.agility}, which makes it easy to hit: lower is better. "
            'For a nimble unit use 1, or set `agility = "inverted"` under [rules]',
        )
    if rules.agility == "inverted" and unit.agility > 6:
        yield warning("agility", f"has Agility {unit.agility}, but inverted Agility gains nothing past 6")


def _cover(scenario: Scenario) -> Iterator[tuple[Where, str]]:
    table, cap, units = (
        shapely.box(0, 0, scenario.table.width, scenario.table.depth),
        scenario.rules.cap,
        scenario.fielded(),
    )
    arms = [(each.side, weapon) for each in units for weapon in usable(each.unit)]
    shooting = {side: _pierce(scenario, side) for side in {side for side, arm in arms if "cover" not in arm.ignores}}
    targets = [each for each in units if 1 - each.side in shooting]
    room = max((cap - _least_defence(each.unit, shooting[1 - each.side]) for each in targets), default=0)
    said = False
    for place, piece in enumerate(scenario.terrain):
        cover, where = piece.effects[0], ("terrain", place)
        if not shape_of(piece).grown().intersects(table):
            yield where, f"the {piece.label} is off the table, so {'its cover' if cover else 'it'} can never count"
        elif piece.kind in ("door", "window") and (wall := _walled_up(piece, scenario)):
            yield where, f"the {piece.label} lies on the {wall.label}, which still bars it; leave a gap there"
        elif cover and room <= 0 and not said:
            said = True
            reason = "every weapon ignores it" if arms else "no unit shoots"
            reason = f"every unit that can be shot has {cap} defence dice, the cap" if shooting else reason
            yield where, f"the cover of the {piece.label}, like all cover here, can never count: {reason}"
        elif piece.cover and piece.cover > room > 0:
            message = (
                f"the {piece.label} gives {cover} cover, but with the cap at {cap} more than {room} can never count"
            )
            yield (*where, "cover"), message


def _setting_out(scenario: Scenario) -> Iterator[tuple[Where, str]]:
    unplaced = {
        each.side for each in scenario.fielded() if each.unit.at is None and not scenario.forces[each.side].zone
    }
    if len(unplaced) == 2 and scenario.deployment != "contact" and scenario.edge_of(0) == scenario.edge_of(1):
        message = (
            f"both forces deploy on the {scenario.edge_of(0)} edge, so they start mixed up, and not on equal terms"
        )
        yield ("forces", 1, "edge"), message
    for place, expectation in enumerate(scenario.expect):
        low, high = expectation.between
        if expectation.measure == "rounds" and not expectation.set and (high < 1 or low > scenario.round_limit):
            yield (
                ("expect", place, "between"),
                f"battles last 1 to {scenario.round_limit} rounds, so this can never pass",
            )


def _walled_up(opening: Terrain, scenario: Scenario) -> Terrain | None:
    """The wall that runs on through the middle of a door or a window."""
    shape = shape_of(opening).grown()
    middle = shape.centroid if shape.contains(shape.centroid) else shape.point_on_surface()
    walls = (piece for piece in scenario.terrain if piece.effects[1:] == ("blocks", "impassable"))
    return next((wall for wall in walls if wall != opening and _outline_of(wall).dwithin(middle, 0.05)), None)


@lru_cache(maxsize=MOST_PIECES)
def _outline_of(piece: Terrain) -> BaseGeometry:
    return shape_of(piece).grown()
