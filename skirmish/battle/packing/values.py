"""What units, points and dice are worth to a commander."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skirmish.engine.commanders.planner import POOL_SIZES, Matchup, UnitValue, Values
from skirmish.engine.data.game import Game
from skirmish.engine.data.stats import Stats
from skirmish.engine.jit.structs import array_of
from skirmish.engine.rules.profiles import armour_left, melee_dice
from skirmish.odds.expected import expected_wounds
from skirmish.scenario.model import Scenario

_WHOLE_GAME = 2.5  # what all the points on offer are worth to a commander, where a force is worth 1
_VITAL = 1.0
_BY_COST = 0.5
_CAUTION = {"balanced": 1.0, "aggressive": 0.3, "cautious": 2.5, "hold": 1.0}


def pack_values(game: Game, scenario: Scenario, tray_classes: Sequence[int]) -> Values:
    point, shares = _point(scenario), _shares(game, scenario)
    units, first_shot = [], 0
    for number, each in enumerate(scenario.fielded()):
        unit, stats = each.unit, game.units[number]
        exits = [o.points * point for o in game.objectives if o.is_exit and o.open_to[number]]
        whole = 2 * shares[number] + _VITAL * unit.vital + max(exits, default=0) / 2
        worth = (whole + stats.bounty * point) / stats.wounds
        value = UnitValue(worth=worth, focus=worth * (0.8 if unit.fear else 0.4) / stats.wounds, may_exit=bool(exits))
        value.caution, value.holds = _CAUTION[unit.stance], unit.stance == "hold"
        value.plain_gun = not (unit.weapons or unit.min_range or unit.indirect or unit.heavy or unit.ammo)
        value.tray_class, value.first_shot = tray_classes[number], first_shot
        first_shot += stats.weapon_count * len(game.units)
        units.append(value)
    objectives = array_of(float, [objective.points * point for objective in game.objectives])
    return Values(point=point, objectives=objectives, units=array_of(UnitValue, units), **_matchups(game))


def _shares(game: Game, scenario: Scenario) -> list[float]:
    """Each unit's part in all that is on the table. Where losses go by cost, so does half of that."""
    strengths = [_strength(game, number) for number in range(len(game.units))]
    costs = [each.unit.cost or 0 for each in scenario.fielded()]
    strength, cost = math.fsum(strengths), math.fsum(costs)
    if scenario.rules.losses != "cost" or not cost:
        return [each / strength for each in strengths]
    return [
        (1 - _BY_COST) * own / strength + _BY_COST * paid / cost for own, paid in zip(strengths, costs, strict=True)
    ]


def _point(scenario: Scenario) -> float:
    """The worth of each hundredth."""
    rounds, on_offer = min(scenario.round_limit, 8), math.fsum(each.unit.bounty for each in scenario.fielded())
    for objective in scenario.objectives:
        once = 1 if objective.scored == "end" or objective.kind == "loot" else rounds
        on_offer += objective.points * (len(scenario.may_score(objective)) if objective.kind == "exit" else once)
    return _WHOLE_GAME / on_offer / 100 if on_offer else 0.0


def _strength(game: Game, number: int) -> float:
    unit = game.opening.units[number]
    stats, aura = unit.stats, unit.stats.aura
    dice = max(min(game.cap, unit.firepower), 0.7 * min(game.cap, melee_dice(unit) + stats.charge / 2))
    punch = max(math.sqrt(weapon.damage) * (1 + min(5, weapon.pierce) / 10) for weapon in stats.weapons)
    helps = 2 * (aura.attack + aura.defence) + aura.melee
    return math.sqrt((1 + dice * punch + helps) * stats.wounds * 6 / (6 - stats.armour))


def _matchups(game: Game) -> dict[str, Any]:
    """Armour is taken as a share of the hits, and damage as fewer hits to fell a miniature."""
    tables: list[NDArray[np.float64]] = []
    targets: list[Stats] = list(game.units)

    @cache
    def table(agility: int, hits: int, miniatures: int, by_face: bool) -> int:
        start = sum(each.size for each in tables)
        tables.append(np.zeros((miniatures + 1, POOL_SIZES, POOL_SIZES)))
        tables[-1][:, : game.cap + 1, : game.cap + 1] = expected_wounds(game.cap, agility, hits, miniatures, by_face)
        return start

    @cache
    def against_each(pierce: int, damage: int, by_face: bool) -> Any:
        row = []
        for target in targets:
            wounds = round(target.wounds / target.miniatures)
            hits, through = math.ceil(wounds / damage), (6 - armour_left(target.armour, pierce)) / 6
            start = table(target.agility, min(hits, target.agility), target.miniatures, by_face)
            row.append((start, through * wounds / hits))
        return np.array(row, np.dtype(Matchup))

    weapons = [stats.weapons[: stats.weapon_count] for stats in targets]
    shots = [against_each(weapon.pierce, weapon.damage, False) for arms in weapons for weapon in arms]
    bouts = [against_each(arms[0].pierce, arms[0].damage, game.hits_by_face) for arms in weapons]
    return {"shots": np.concatenate(shots), "bouts": np.concatenate(bouts), "expected": np.concatenate(tables)}
