"""What it is worth to head for an objective, an exit or an enemy.

Each goal has a stake, and an appeal that falls with the turns needed to get there. Goals are numbered with the
objectives first, and then the enemy's units.
"""

from skirmish.engine.commanders.evaluation.attacks import exchange, prize, usual_shot_harm
from skirmish.engine.commanders.evaluation.points import exit_pays, lead_of, rounds_left, still_to_hold, swing
from skirmish.engine.commanders.planner import Planner, tie_break
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, enemies_of, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.loot import may_fetch
from skirmish.engine.rules.profiles import lone_bout, melee_dice, run_of, walk_of
from skirmish.engine.space.geometry import larger, length, smaller
from skirmish.engine.space.movement import FAR
from skirmish.engine.space.trays import CHARGE_GAP


@kernel
def goal_count(game: Game, side: int) -> int:
    return len(game.objectives) + game.forces[1 - side].end_unit - game.forces[1 - side].first_unit


@kernel
def enemy_for(game: Game, unit: Unit, goal: int) -> int:
    return game.forces[1 - unit.side].first_unit + goal - len(game.objectives)


@kernel
def place_of(game: Game, state: State, unit: Unit, goal: int) -> tuple[float, float, float]:
    """Where the goal is, and how near the unit must come."""
    if goal < len(game.objectives):
        marker = state.markers[goal]
        return marker.x, marker.y, unit.radius + game.objectives[goal].radius - 0.001
    enemy = state.units[enemy_for(game, unit, goal)]
    return enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP


@kernel
def stake_enemies_alike(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """So that the nearest is the most appealing."""
    for goal in range(goal_count(game, unit.side)):
        is_enemy = goal >= len(game.objectives) and state.units[enemy_for(game, unit, goal)].status == Status.ON_TABLE
        planner.plan.stake[goal] = is_enemy


@kernel
def stake_goals(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    stake, goal = planner.plan.stake, len(game.objectives)
    hunts = unit.carrying == NOBODY or game.to_the_finish
    _stake_objectives(game, state, planner, unit)
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        stake[goal] = _enemy_stake(game, planner, unit, enemy) if hunts and enemy.status == Status.ON_TABLE else 0.0
        goal += 1


@kernel
def _stake_objectives(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan, last_round, lead = planner.plan, rounds_left(game, state) == 1, lead_of(state, unit)
    for place in range(len(game.objectives) if last_round else 0):
        plan.swing[place] = swing(game, state, unit, place)
        lead += plan.swing[place]
    spare = lead + still_to_hold(game, state, unit) if lead < 0 else 0  # its lead, if it held them all
    for place in range(len(game.objectives)):
        plan.stake[place] = _objective_stake(game, state, planner, unit, place)
        points, at_end = game.objectives[place].points, game.objectives[place].at_end
        decides = abs(lead - plan.swing[place]) <= points if last_round else 0 < spare <= points and not at_end
        if decides or (game.objectives[place].is_exit and state.sides[unit.side].on_table == 1 and -points < lead < 0):
            plan.stake[place] *= planner.weights.decisive


@kernel
def _objective_stake(game: Game, state: State, planner: Planner, unit: Unit, place: int) -> float:
    objective, stake, weights = game.objectives[place], planner.values.objectives[place], planner.weights
    if objective.is_exit:
        unarmed = unit.firepower + melee_dice(unit) == 0 and state.sides[unit.side].on_table > 1
        leaves = objective.open_to[unit.number] and (unarmed or exit_pays(game, state, unit, objective))
        if unit.carrying != NOBODY and objective.open_to[unit.number]:
            stake, leaves = (
                stake + planner.values.objectives[unit.carrying],
                leaves or state.sides[unit.side].on_table > 1,
            )
        return weights.exit * stake + 0.01 if leaves else 0.0
    if objective.is_loot:
        return _loot_stake(game, state, planner, unit, place)
    if not objective.open_to[unit.number]:
        if not objective.open_to_side[1 - unit.side]:
            return 0.0
        stake *= weights.denial
    # One tray holds an objective as well as three, so it is left to a friend who can be there sooner.
    own = larger(0.0, length(objective.x - unit.x, objective.y - unit.y) - unit.radius - objective.radius)
    for number in force_of(game, unit):
        friend = state.units[number]
        will_do = objective.open_to[number] | (not objective.open_to[unit.number])
        counts = (friend.status == Status.ON_TABLE) & (number != unit.number) & will_do
        gap = length(objective.x - friend.x, objective.y - friend.y) - friend.radius - objective.radius
        nearer = pick(gap * walk_of(unit) < own * walk_of(friend), weights.friend_nearer, 1.0)
        stake *= pick(counts, pick(gap <= 0, weights.friend_there, nearer), 1.0)
    return (
        weights.objective * stake * planner.plan.patience * (weights.objective_when_vital if unit.stats.vital else 1.0)
    )


@routine
def _loot_stake(game: Game, state: State, planner: Planner, unit: Unit, place: int) -> float:
    """It is left to a friend who can be there sooner."""
    if not may_fetch(game, state, unit, place):
        return 0.0
    stake, marker = (
        planner.weights.loot * planner.values.objectives[place] * planner.plan.patience,
        state.markers[place],
    )
    own = length(marker.x - unit.x, marker.y - unit.y) - unit.radius
    for number in force_of(game, unit):
        friend = state.units[number]
        gap = length(marker.x - friend.x, marker.y - friend.y) - friend.radius
        sooner = friend.status == Status.ON_TABLE and gap * walk_of(unit) < own * walk_of(friend)
        if sooner and may_fetch(game, state, friend, place):
            stake *= planner.weights.friend_there
    return stake * (planner.weights.objective_when_vital if unit.stats.vital else 1.0)


@kernel
def _enemy_stake(game: Game, planner: Planner, unit: Unit, enemy: Unit) -> float:
    """What a turn spent attacking this enemy at close quarters is worth."""
    dealt, taken = exchange(game, planner, lone_bout(unit, enemy, True), unit, enemy)
    in_melee = larger(0.2 * dealt, planner.weights.melee_hunt * dealt - planner.plan.caution * taken)
    return planner.weights.hunt * larger(in_melee, usual_shot_harm(game, planner, unit, enemy) * prize(planner, enemy))


@kernel
def appeal_of(game: Game, state: State, planner: Planner, unit: Unit, goal: int, distance: float) -> float:
    turns = distance / run_of(unit) if run_of(unit) > 0 else (FAR if distance > 0 else 0.0)
    appeal = planner.plan.stake[goal] * tie_break(planner, goal) / (1 + planner.weights.turn_discount * turns)
    return 0.0 if goal < len(game.objectives) and turns > rounds_left(game, state) else appeal


@kernel
def farthest_worthwhile(planner: Planner, unit: Unit, goal: int, rival: float) -> float:
    """The distance at which the goal would be no more appealing than its rival."""
    at_hand = planner.plan.favour[goal] * planner.plan.stake[goal]
    turns = (at_hand / larger(rival, 1e-30) - 1) / larger(planner.weights.turn_discount, 1e-9)
    return smaller(FAR, turns * run_of(unit) + 0.01) if rival else FAR


@kernel
def list_goals(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Give each its appeal as the crow flies."""
    plan = planner.plan
    for goal in range(goal_count(game, unit.side)):
        x, y, near = place_of(game, state, unit, goal)
        straight = larger(0.0, length(x - unit.x, y - unit.y) - near)
        plan.appeal[goal], plan.favour[goal] = appeal_of(game, state, planner, unit, goal, straight), 1.0
