"""What units, points and dice are worth to a commander."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skirmish.battle.packing.gists import points_on_offer, weigh_specials
from skirmish.engine.commanders.planner import POOL_SIZES, Matchup, UnitValue, Values
from skirmish.engine.data.game import Game
from skirmish.engine.data.stats import Stats
from skirmish.engine.jit.structs import array_of
from skirmish.engine.rules.profiles import armour_left
from skirmish.odds.expected import expected_wounds
from skirmish.scenario.model import Scenario
from skirmish.scenario.packing.book import going_bits

_WHOLE_GAME = 2.5  # what all the points on offer are worth to a commander, where a force is worth 1
_VITAL, _SUMMONED = 0.5, 0.3
_WARINESS, _BOLDNESS = 6.0, 3.0  # log-odds against grave danger, and for a run towards the goal or a charge


def pack_values(game: Game, scenario: Scenario, tray_classes: Sequence[int]) -> Values:
    fielded, units, first_shot = scenario.fielded(), [], 0
    strengths = [stats.weight * stats.wounds for stats in game.units]
    totals = [math.fsum(strengths[force.first_unit : force.end_unit]) for force in game.forces]
    sizes = [sum(line.count for line in force.units) for force in scenario.forces]
    for each, stats, tray_class in zip(fielded, game.units, tray_classes, strict=True):
        stance = each.unit.stance if scenario.forces[each.side].commander != "rush" else "balanced"
        value = UnitValue(holds=stance == "hold", tray_class=tray_class)
        value.wariness, value.boldness = _WARINESS * (stance == "cautious"), _BOLDNESS * (stance == "aggressive")
        even = 1 / sizes[each.side] / stats.wounds  # a unit that costs nothing still counts a little
        value.share, value.first_shot = 0.95 * stats.weight / (totals[each.side] or 1) + 0.05 * even, first_shot
        value.share += _SUMMONED * even * each.summoned
        value.heft = value.share + _VITAL * each.unit.vital / stats.wounds
        first_shot += stats.weapon_count * len(game.units)
        units.append(value)
    has_spotters = any(weapon.indirect for each in fielded for weapon in each.unit.arms)
    values = Values(point=_point(game, scenario), has_spotters=has_spotters, **_matchups(game))
    values.units = array_of(UnitValue, units)
    if game.has_specials:
        weigh_specials(game, values)
        values.wary = len(game.grounds) // 2 if len(game.grounds) > 1 << len(going_bits(scenario)) else 0
    return values


def _point(game: Game, scenario: Scenario) -> float:
    """The worth of each hundredth."""
    rounds, on_offer = min(scenario.round_limit, 8), math.fsum(each.unit.bounty for each in scenario.fielded())
    for objective in scenario.objectives:
        once = 1 if objective.scored == "end" or objective.kind == "loot" else rounds
        on_offer += objective.points * (len(scenario.may_score(objective)) if objective.kind == "exit" else once)
    on_offer += points_on_offer(game, rounds)
    return _WHOLE_GAME / on_offer / 100 if on_offer else 0.0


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
