"""A unit's `Stats`. A field that has the name of one of its keys is filled from that."""

import math
from typing import Any

from skirmish.engine.data.codes import Order, Support
from skirmish.engine.data.game import Game
from skirmish.engine.data.stats import Bonus, Stats, Weapon
from skirmish.engine.jit.structs import Struct, array_of
from skirmish.engine.rules.profiles import steps_per_hundredth
from skirmish.scenario import model
from skirmish.scenario.model import Fielded, Scenario
from skirmish.scenario.packing.book import pack_book

_UNLIMITED, _NEVER = 1e7, 1 << 40


def pack_rules(scenario: Scenario) -> Game:
    """All of the game that does not concern the table."""
    fielded, rules = scenario.fielded(), scenario.rules
    game = Game(
        cap=rules.cap,
        best_cover=rules.cover == "best",
        hits_by_face=rules.melee_hits == "faces",
        passes=rules.passes,
        support=Support.named(rules.support),
        has_auras=any(each.unit.aura.gives for each in fielded),
        has_specials=any(scenario.rulebook.clauses()),
        units=array_of(Stats, [_stats(scenario, each) for each in fielded]),
        book=pack_book(scenario),
    )
    for side, force in enumerate(game.forces):
        force.first_unit = sum(each.side < side for each in fielded)
        force.end_unit = sum(each.side <= side for each in fielded)
    return game


def whole_hundredths(limit: float) -> float:
    """The longest measured distance that is within a limit."""
    return math.floor(limit * 100 + 1e-6) / 100


def _alike(struct: type[Struct], source: object) -> dict[str, Any]:
    named = {name: getattr(source, name, None) for name in struct.hints}
    return {name: value for name, value in named.items() if isinstance(value, int | float)}


def _stats(scenario: Scenario, each: Fielded) -> Stats:
    unit, rules, book = each.unit, scenario.rules, scenario.rulebook
    wounds, (melee, melee_each) = sum(unit.wounds_each), unit.melee_dice
    weight = (unit.cost or 0) / wounds if rules.losses == "cost" else 1
    stats = Stats(
        **_alike(Stats, unit)
        | {
            "melee": melee,
            "melee_each": melee_each,
            "agility": rules.agility_dice(unit.agility),
            "wounds": wounds,
            "weight": 0 if each.summoned else weight,
            "order": Order.named(unit.order),
            "placed": unit.at is not None,
            "has_aura": unit.aura.gives,
            "weapon_count": len(unit.arms),
            "aura": Bonus(**_alike(Bonus, unit.aura)),
            "aura_radius": whole_hundredths(unit.aura.radius),
            "arrives": _NEVER if unit.arrives == model.CALLED else unit.arrives,
            "bounty": round(unit.bounty * 100),
            "summoned": each.summoned,
            "specials": book.at_the_start(scenario.forces[each.side], unit),
            "carried": book.held((name for weapon in unit.weapons for name in weapon.specials), on_a_weapon=True),
        }
    )
    stats.weapons[: stats.weapon_count] = [_weapon(scenario, weapon) for weapon in unit.arms]
    return stats


def _weapon(scenario: Scenario, weapon: model.Weapon) -> Weapon:
    return Weapon(
        **_alike(Weapon, weapon)
        | {
            "range": _UNLIMITED if weapon.range is None else whole_hundredths(weapon.range),
            "min_range": -whole_hundredths(-weapon.min_range),
            "steps_per_hundredth": 0 if "range" in weapon.ignores else steps_per_hundredth(scenario.rules.range_step),
            "takes_cover": "cover" not in weapon.ignores,
            "limited": weapon.ammo is not None,
            "specials": scenario.rulebook.held(weapon.specials, on_a_weapon=True),
        }
    )
