"""Where a unit should be heading: an objective, an exit or an enemy.

Each goal has a stake, and an appeal that falls with the turns needed to get there. Routes are found only for
goals that could still be the best. Moving towards the chosen goal raises its appeal, so units do not dither.
"""

from skirmish.engine.commanders import weights
from skirmish.engine.commanders.judgement import CHARGE_GAP, bout_wounds, prize, shot_wounds, tie_break
from skirmish.engine.commanders.scoring import exit_pays, lead_of, note_holders, rounds_left, still_to_hold
from skirmish.engine.commanders.vantage import needs_vantage, seek_vantage
from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.combat import attack_dice, melee_dice
from skirmish.engine.rules.movement import FAR, copy_path, extend_path, start_path
from skirmish.engine.rules.trays import enemies_of, force_of
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.routes import aim, aim_roughly, find_route, spare_crowds

_MOST_ROUTES, _ENOUGH_ROUTES = 10, 3


@routine
def choose_goal(world: World, unit: Unit, nearest_enemy: bool) -> None:
    """Set the plan's goal and route. With `nearest_enemy`, nothing else is weighed."""
    plan = world.plan
    plan.objective = plan.quarry = codes.NOBODY
    plan.routed = False
    start_path(plan.route, unit)
    goals = _weigh_goals(world, unit, nearest_enemy)
    best, most = codes.NOBODY, 0.0
    for _ in range(_MOST_ROUTES if plan.thorough else _ENOUGH_ROUTES):
        goal, hope = codes.NOBODY, most
        for number in range(goals):
            if plan.appeal[number] > hope:
                goal, hope = number, plan.appeal[number]
        if goal == codes.NOBODY:
            break
        plan.appeal[goal] = 0.0
        x, y, near = _place_of(world, unit, goal)
        aim(world, x, y, near, FAR, goal >= world.objective_count)
        spare_crowds(world)
        if not plan.thorough:
            aim_roughly(world, unit)
        routed = find_route(world, unit)
        appeal = _appeal(world, unit, goal, world.found.cost) if routed else hope * _worth_unrouted(world, unit, goal)
        if appeal > most:
            best, most, plan.routed = goal, appeal, routed
            copy_path(world.found, plan.route)
            if not routed:  # get as near as the ground allows
                extend_path(plan.route, x, y)
                plan.route.cost = length(x - unit.x, y - unit.y)
            if appeal > 0.6 * hope and not plan.thorough:
                break
    plan.pull = plan.arrival = plan.goal_near = 0.0
    plan.goal_x, plan.goal_y = world.width / 2, world.depth / 2
    if best != codes.NOBODY:
        _commit(world, unit, best)
    if plan.quarry != codes.NOBODY and needs_vantage(world, unit, world.state.units[plan.quarry]):
        seek_vantage(world, unit, world.state.units[plan.quarry])
    plan.guide_x, plan.guide_y, plan.guide_near = plan.goal_x, plan.goal_y, plan.goal_near
    if plan.route.points > 2:
        plan.guide_x, plan.guide_y, plan.guide_near = plan.route.x[1], plan.route.y[1], -1.0
    plan.guide_gap = larger(0.0, length(plan.guide_x - unit.x, plan.guide_y - unit.y) - plan.guide_near)


@kernel
def _weigh_goals(world: World, unit: Unit, nearest_enemy: bool) -> int:
    """Goals are numbered with the objectives first, and then the enemy's units."""
    plan, goal = world.plan, 0
    last_round = rounds_left(world) == 1 and not nearest_enemy
    lead = note_holders(world, unit) if last_round else lead_of(world, unit)
    spare = lead + still_to_hold(world, unit) if lead < 0 else 0  # its lead, if it held them all
    for number in range(world.objective_count):
        plan.stake[goal] = 0.0 if nearest_enemy else _objective_stake(world, unit, number)
        points, at_end = world.objectives[number].points, world.objectives[number].at_end
        if abs(lead - plan.swing[number]) <= points if last_round else 0 < spare <= points and not at_end:
            plan.stake[goal] *= weights.DECISIVE
        goal += 1
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        plan.stake[goal] = 0.0
        if enemy.status == codes.ON_TABLE:
            plan.stake[goal] = 1.0 if nearest_enemy else _enemy_stake(world, unit, enemy)
        goal += 1
    for number in range(goal):
        plan.appeal[number] = 0.0
        if number == plan.whim.goal and plan.stake[number] > 0:
            plan.stake[number] = 4 * plan.stake[number] + 0.2
        if plan.stake[number] > 0:
            x, y, near = _place_of(world, unit, number)
            plan.appeal[number] = _appeal(world, unit, number, larger(0.0, length(x - unit.x, y - unit.y) - near))
    return goal


@kernel
def _place_of(world: World, unit: Unit, goal: int) -> tuple[float, float, float]:
    if goal < world.objective_count:
        objective = world.objectives[goal]
        return objective.x, objective.y, unit.radius + objective.radius / 100 - 0.001
    enemy = world.state.units[world.state.sides[1 - unit.side].first_unit + goal - world.objective_count]
    return enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP


@kernel
def _objective_stake(world: World, unit: Unit, place: int) -> float:
    objective = world.objectives[place]
    if objective.is_exit:
        unarmed = attack_dice(unit) + melee_dice(unit) == 0 and world.state.sides[unit.side].on_table > 1
        leaves = objective.open_to[unit.number] and (unarmed or exit_pays(world, unit, place))
        return weights.EXIT * objective.worth + 0.01 if leaves else 0.0
    if objective.open_to[unit.number]:
        stake = objective.worth
    elif objective.open_to_side[1 - unit.side]:
        stake = 0.8 * objective.worth  # standing there denies it
    else:
        return 0.0
    # One tray holds an objective as well as three, so it is left to a friend who can be there sooner.
    own = larger(0.0, length(objective.x - unit.x, objective.y - unit.y) - unit.radius - objective.radius / 100)
    for number in force_of(world, unit):
        friend = world.state.units[number]
        will_do = objective.open_to[number] or not objective.open_to[unit.number]
        if friend.status == codes.ON_TABLE and number != unit.number and will_do:
            gap = length(objective.x - friend.x, objective.y - friend.y) - friend.radius - objective.radius / 100
            if gap <= 0:
                stake *= weights.FRIEND_THERE
            elif gap * unit.move < own * friend.move:
                stake *= weights.FRIEND_NEARER
    return weights.OBJECTIVE * stake * world.plan.patience * (0.3 if unit.vital else 1.0)


@kernel
def _enemy_stake(world: World, unit: Unit, enemy: Unit) -> float:
    """What a turn spent attacking this enemy at close quarters is worth."""
    own, theirs = melee_dice(unit), melee_dice(enemy)
    dealt = bout_wounds(world, own, enemy, theirs) * prize(enemy)
    taken = bout_wounds(world, theirs, unit, own) * prize(unit)
    in_melee = larger(0.2 * dealt, weights.MELEE_HUNT * dealt - world.plan.caution * taken)
    return weights.HUNT * larger(in_melee, shot_wounds(world, attack_dice(unit), enemy, 1) * prize(enemy))


@kernel
def _appeal(world: World, unit: Unit, goal: int, distance: float) -> float:
    turns = distance / (2 * unit.move) if unit.move > 0 else (FAR if distance > 0 else 0.0)
    appeal = world.plan.stake[goal] * tie_break(world, goal) / (1 + weights.TURN_DISCOUNT * turns)
    if goal < world.objective_count and turns > rounds_left(world):
        return 0.0
    return appeal


@kernel
def _worth_unrouted(world: World, unit: Unit, goal: int) -> float:
    """A goal that cannot be reached is a last resort, unless it can be shot."""
    return 0.5 if goal >= world.objective_count and attack_dice(unit) else 1e-6


@kernel
def _commit(world: World, unit: Unit, goal: int) -> None:
    plan = world.plan
    plan.goal_x, plan.goal_y, plan.goal_near = _place_of(world, unit, goal)
    stake = plan.stake[goal]
    if goal >= world.objective_count:
        plan.quarry = world.state.sides[1 - unit.side].first_unit + goal - world.objective_count
    else:
        plan.objective = goal
        if world.objectives[goal].at_end and not world.objectives[goal].is_exit and rounds_left(world) > 1:
            spare = rounds_left(world) - plan.route.cost / larger(2 * unit.move, 1e-9)
            stake /= larger(1.0, weights.SPARE_ROUND * spare)
        plan.arrival = weights.ARRIVAL * stake
    plan.pull = stake / larger(2 * unit.move, 1e-9)
