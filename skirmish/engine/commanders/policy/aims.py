"""Which goal to head for, and which enemy to shoot."""

from skirmish.engine.commanders.evaluation.attacks import main_weapon, prize, shot_harm
from skirmish.engine.commanders.evaluation.goals import enemy_for, goal_count
from skirmish.engine.commanders.evaluation.points import rounds_left
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.commanders.policy.features import Aim, Quarry, Target, squash
from skirmish.engine.commanders.policy.holding import claim_of
from skirmish.engine.commanders.policy.lessons import note_factor
from skirmish.engine.commanders.policy.network import (
    FOR_AIM,
    FOR_QUARRY,
    FOR_TARGET,
    SHARPNESS,
    actor_backdrop,
    against,
    favour,
    rate,
)
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.profiles import charge_of, run_of, walk_of
from skirmish.engine.space.geometry import larger, length, smaller, squared_length
from skirmish.engine.space.trays import measured

_LAST_RESORT = 0.02


@kernel
def gap_from(unit: Unit, x: float, y: float, radius: float) -> float:
    return larger(0.0, length(x - unit.x, y - unit.y) - unit.radius - radius)


@kernel
def turns_for(unit: Unit, inches: float) -> float:
    return inches / larger(run_of(unit), 0.01)


@kernel
def spare_rounds(game: Game, state: State, turns: float) -> float:
    return squash(0.7 * (min(8, rounds_left(game, state)) - turns))


@kernel
def favour_goals(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan, policy, objectives, goals = planner.plan, planner.policy, len(game.objectives), goal_count(game, unit.side)
    most, first, second = 0.0, 0.0, 0.0
    for goal in range(objectives, goals):
        first, second = larger(first, plan.appeal[goal]), larger(second, smaller(first, plan.appeal[goal]))
    for goal in range(objectives):
        most = larger(most, plan.appeal[goal])
    if most > 0:
        shared, most = actor_backdrop(policy, FOR_AIM, unit.number), larger(most, first)
        for goal in range(objectives):
            if plan.appeal[goal] > 0:
                aim = Aim()
                aim.prior = plan.appeal[goal] / most
                _describe_aim(game, state, planner, unit, goal, aim)
                _favour(planner, goal, rate(policy, FOR_AIM, shared, aim, goal, NOBODY) + planner.weights.duty)
    shared, most = actor_backdrop(policy, FOR_QUARRY, unit.number), larger(most, first)
    for goal in range(objectives, goals):
        if plan.appeal[goal] < second:  # for speed, all but two enemies are a last resort
            plan.favour[goal] = _LAST_RESORT
            plan.appeal[goal] *= _LAST_RESORT
        elif plan.appeal[goal] > 0:
            enemy, quarry = state.units[enemy_for(game, unit, goal)], Quarry()
            gap = gap_from(unit, enemy.x, enemy.y, enemy.radius)
            quarry.prior, quarry.stake = plan.appeal[goal] / most, smaller(1.5, 50 * plan.stake[goal])
            quarry.turns, quarry.gap = smaller(1.5, 0.3 * turns_for(unit, gap)), smaller(1.5, 0.04 * gap)
            quarry.in_range, quarry.in_charge = (gap <= unit.reach) & (unit.firepower > 0), gap <= charge_of(unit)
            quarry.threatens_vital = plan.bounties[enemy.number] > 0
            hidden = shared + against(policy, FOR_QUARRY, enemy.number)
            _favour(planner, goal, rate(policy, FOR_QUARRY, hidden, quarry, goal, enemy.number))


@kernel
def _favour(planner: Planner, goal: int, rating: float) -> None:
    plan = planner.plan
    note_factor(planner.policy.lessons, SHARPNESS, plan.appeal[goal])
    plan.favour[goal] = favour(rating)
    plan.appeal[goal] *= plan.favour[goal]


@kernel
def _describe_aim(game: Game, state: State, planner: Planner, unit: Unit, goal: int, aim: Aim) -> None:
    objective, marker = game.objectives[goal], state.markers[goal]
    own = gap_from(unit, marker.x, marker.y, objective.radius)
    aim.worth, aim.only_denies = smaller(1.5, planner.values.objectives[goal]), not objective.open_to[unit.number]
    aim.is_exit, aim.is_loot, aim.at_end = objective.is_exit, objective.is_loot, objective.at_end
    aim.is_there, aim.one_walk, aim.one_run = own == 0, own <= walk_of(unit), own <= run_of(unit)
    aim.turns = smaller(1.5, 0.3 * turns_for(unit, own))
    aim.spare_rounds = spare_rounds(game, state, turns_for(unit, own))
    friends, enemies = planner.musters[unit.side], planner.musters[1 - unit.side]
    if objective.is_hold:
        claim = claim_of(game, planner, unit, goal)
        aim.wanted, aim.needed = squash(5 * claim.wanted), squash(5 * claim.needed)
    own_squared, there, nearer = squared_length(marker.x - unit.x, marker.y - unit.y), 0.0, 0.0
    for place in range(friends.count):
        friend = state.units[friends.numbers[place]]
        squared, reach = squared_length(marker.x - friend.x, marker.y - friend.y), objective.radius + friend.radius
        there += (friend.number != unit.number) & (squared <= reach * reach)
        nearer += squared < own_squared - 1e-6
    aim.friends_there, aim.friends_nearer = squash(there), squash(nearer)
    there = near = near_now = melee = 0.0
    for place in range(enemies.count):
        enemy, might = state.units[enemies.numbers[place]], planner.mights[enemies.numbers[place]]
        squared, reach = squared_length(marker.x - enemy.x, marker.y - enemy.y), objective.radius + enemy.radius
        there += squared <= reach * reach
        reaches = squared <= (reach + run_of(enemy)) * (reach + run_of(enemy))
        near, near_now = near + reaches, near_now + (reaches & (not enemy.acted))
        melee += pick(reaches, might.melee, 0.0)
    aim.enemies_there, aim.enemies_near, aim.enemies_near_now = squash(there), squash(near), squash(near_now)
    aim.enemy_melee_near = smaller(1.5, 0.6 * melee)
    aim.from_enemies = smaller(1.5, 0.04 * length(enemies.x - marker.x, enemies.y - marker.y)) * (enemies.count > 0)


@kernel
def favour_targets(game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float) -> None:
    """For a shot from x, y."""
    plan, policy, enemies = planner.plan, planner.policy, planner.musters[1 - unit.side]
    targets = 0
    for place in range(enemies.count):
        enemy = state.units[enemies.numbers[place]]
        plan.hopes[place], plan.target_favour[enemy.number] = gap_from(enemy, x, y, unit.radius), 1.0
        targets += (enemy.contacts == 0) & (plan.hopes[place] <= unit.reach)
    if targets < 2:
        return
    shared = actor_backdrop(policy, FOR_TARGET, unit.number)
    for place in range(enemies.count):
        enemy, gap, target = state.units[enemies.numbers[place]], plan.hopes[place], Target()
        if enemy.contacts == 0 and gap <= unit.reach:
            harm = shot_harm(game, planner, unit, main_weapon(game, planner, unit, enemy, gap), enemy, measured(gap), 0)
            worth = harm * prize(planner, enemy) + 1e-9
            target.prior, target.kills = smaller(1.5, 10 * worth), harm / enemy.wounds_left
            target.gap, target.was_hit, target.can_charge = (
                smaller(1.5, 0.04 * gap),
                enemy.was_hit,
                gap <= charge_of(enemy),
            )
            target.is_quarry, target.threatens_vital = enemy.number == plan.quarry, plan.bounties[enemy.number] > 0
            hidden = shared + against(policy, FOR_TARGET, enemy.number)
            plan.target_favour[enemy.number] = favour(
                rate(policy, FOR_TARGET, hidden, target, enemy.number, enemy.number)
            )
            note_factor(policy.lessons, SHARPNESS, worth)
