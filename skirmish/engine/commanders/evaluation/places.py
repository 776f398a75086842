"""Weighing places to stand: the ground that each gains, the shot that it gives, and the fire that it draws."""

from skirmish.engine.commanders.evaluation.attacks import (
    exchange,
    main_weapon,
    priced,
    prize,
    shot_harm,
    shot_row,
    threat_range,
    thrift,
    wounds_in,
)
from skirmish.engine.commanders.evaluation.company import aura_care
from skirmish.engine.commanders.evaluation.sight_map import SEEN, cell_at, own_cover, sight_row, survey, their_cover
from skirmish.engine.commanders.planner import MOST_MOVES, Plan, Planner, Way
from skirmish.engine.data.codes import Fault, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.actions import check_aim, may_fire
from skirmish.engine.rules.profiles import (
    HIDING_DISTANCE,
    charge_of,
    defence_dice,
    lone_bout,
    placed,
    run_of,
    shot_profile,
)
from skirmish.engine.space.geometry import larger, length, smaller
from skirmish.engine.space.sight import is_spotted
from skirmish.engine.space.trays import CONTACT, measured

BARRED = -1e9
_MOST_FOES = 6


@kernel
def gained(plan: Plan, x: float, y: float) -> float:
    """The inches that a straight step to x, y gains. If the route bends, only its first corner counts."""
    return plan.guide_gap - larger(0.0, length(plan.guide_x - x, plan.guide_y - y) - plan.guide_near)


@kernel
def headway(plan: Plan, x: float, y: float) -> float:
    """The worth of that step, for the plan's goal."""
    inches = gained(plan, x, y)
    return plan.pull * inches + plan.arrival * (inches == plan.guide_gap)


@kernel
def is_at_goal(plan: Plan, x: float, y: float) -> bool:
    return length(plan.goal_x - x, plan.goal_y - y) <= plan.goal_near + 0.001


@routine
def weigh_moves(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    moves = planner.candidates
    _weigh_headway(game, planner)
    farthest = _foe_horizon(game, state, planner.plan, unit)
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if enemy.status == Status.ON_TABLE and _squared_gap(unit, enemy) <= farthest:
            _weigh_foe(game, state, planner, unit, enemy)
    for move in range(moves.count):
        moves.score[move] += moves.shot[move] * moves.may_shoot[move]
    for move in range(moves.count if game.has_auras else 0):
        moves.care[move] += aura_care(game, state, planner, unit, moves.x[move], moves.y[move])
    if unit.stats.weapons[0].heavy and not unit.contacts:  # the first move is to stay
        moves.care[0] += planner.weights.steadiness * moves.shot[0]
    for move in range(moves.count if unit.hidden else 0):  # any move too long to shoot after is a run
        exposure = planner.weights.stealth * prize(planner, unit) * unit.wounds_left
        moves.care[move] -= exposure * (1 - moves.may_shoot[move])


@kernel
def _weigh_headway(game: Game, planner: Planner) -> None:
    plan, moves = planner.plan, planner.candidates
    for move in range(MOST_MOVES):  # a fixed count is quicker, though the last few are stale
        x, y = moves.x[move], moves.y[move]
        moves.progress[move], moves.score[move] = gained(plan, x, y), headway(plan, x, y) - 1e-9 * move
        moves.shot[move] = moves.prospect[move] = moves.seen[move] = moves.cover[move] = moves.care[move] = 0.0
        for acted in range(2):
            moves.threats[acted].fire[move] = moves.threats[acted].charge[move] = 0.0
    for move in range(moves.count):
        moves.cell[move] = cell_at(game, planner.sight_map, moves.x[move], moves.y[move])
    for move in range(min(3, moves.count)):  # those along the route come first
        if moves.way[move] == Way.WALK or moves.way[move] == Way.RUN:
            moves.progress[move] = (plan.walk if moves.way[move] == Way.WALK else plan.run).cost
            arrives = is_at_goal(plan, moves.x[move], moves.y[move])
            moves.score[move] = plan.pull * moves.progress[move] + plan.arrival * arrives


@kernel
def _squared_gap(unit: Unit, enemy: Unit) -> float:
    return (enemy.x - unit.x) * (enemy.x - unit.x) + (enemy.y - unit.y) * (enemy.y - unit.y)


@kernel
def _foe_horizon(game: Game, state: State, plan: Plan, unit: Unit) -> float:
    """The squared distance within which the nearest few enemies stand."""
    if state.sides[1 - unit.side].on_table <= _MOST_FOES:
        return 1e18
    nearest = plan.hopes
    for place in range(_MOST_FOES):
        nearest[place] = 1e18
    for number in enemies_of(game, unit):
        if state.units[number].status == Status.ON_TABLE:
            gap, place = _squared_gap(unit, state.units[number]), _MOST_FOES
            while place > 0 and nearest[place - 1] > gap:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = gap
    return nearest[_MOST_FOES - 1] + 1e-6


@kernel
def _weigh_foe(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> None:
    moves, values, weights = planner.candidates, planner.values, planner.weights
    free, their_prize, radii = enemy.contacts == 0, prize(planner, enemy), unit.radius + enemy.radius
    apart = length(enemy.x - unit.x, enemy.y - unit.y) - radii
    weapon = main_weapon(game, planner, enemy, unit, apart)
    own_range = unit.reach if free and unit.firepower else -1.0
    their_range = threat_range(enemy, weapon, unit) if free and enemy.firepower else -1.0
    loss, gain = exchange(game, planner, lone_bout(enemy, unit, True), enemy, unit)
    charge_reach = charge_of(enemy) if free and loss > gain else -1.0
    charge_reach = smaller(charge_reach, HIDING_DISTANCE) if unit.hidden else charge_reach
    own_reach = charge_of(unit) if gain > loss else -1.0
    longest = larger(larger(own_range, their_range), larger(larger(charge_reach, own_reach), CONTACT))
    if apart - run_of(unit) > longest:
        return
    _survey_moves(game, planner, unit, enemy, longest)
    if own_range >= 0 and (enemy.hidden or not values.units[unit.number].plain_gun):
        _weigh_weapons(game, state, planner, unit, enemy)
        own_range = -1.0
    spent = enemy.acted and state.round == game.round_limit  # it will never act again
    fear, edge = planner.plan.caution * weights.drawn_fire, (loss - gain) * (not spent)
    threat, drawn_charge = moves.threats[int(enemy.acted)], weights.drawn_charge
    own_gun, their_gun, unseen = unit.stats.weapons[0], enemy.stats.weapons[weapon], weights.unseen
    own_shot, their_shot = shot_profile(unit, 0, enemy, 0.0, 0), shot_profile(enemy, weapon, unit, 0.0, 0)
    at_them = priced(shot_row(game, values, unit, 0, enemy, own_shot), their_prize)
    at_us = priced(shot_row(game, values, enemy, weapon, unit, their_shot), prize(planner, unit) * (not spent))
    for move in range(moves.count):
        gap, entry = moves.gap[move], moves.entry[move]
        distance, seen = measured(gap), entry & SEEN != 0
        dealt = wounds_in(game, values, at_them, defence_dice(placed(own_gun, own_shot, distance, their_cover(entry))))
        taken = wounds_in(game, values, at_us, defence_dice(placed(their_gun, their_shot, distance, own_cover(entry))))
        moves.shot[move] = larger(moves.shot[move], pick(seen & (gap <= own_range), dealt, 0.0))
        fire = pick(gap <= their_range, taken, 0.0) * pick(seen, 1.0, unseen)
        charge = pick(gap <= charge_reach, edge, 0.0) * pick(seen, 1.0, unseen)
        moves.score[move] += pick(gap < CONTACT, BARRED, 0.0) - fear * larger(fire, drawn_charge * charge)
        threat.fire[move] += fire
        threat.charge[move] += charge
        moves.prospect[move] = larger(moves.prospect[move], pick(seen & (gap <= own_reach), gain - loss, 0.0))
        moves.seen[move] += seen
        moves.cover[move] += own_cover(entry) * seen


@kernel
def _survey_moves(game: Game, planner: Planner, unit: Unit, enemy: Unit, longest: float) -> None:
    """Note each move's gap to the enemy, and its entry in the sight map."""
    moves, row, radii = planner.candidates, sight_row(game, planner, unit, enemy), unit.radius + enemy.radius
    for move in range(moves.count):
        moves.gap[move] = length(enemy.x - moves.x[move], enemy.y - moves.y[move]) - radii
    missing = False
    for move in range(moves.count):
        moves.entry[move] = planner.sight_map.entries[row + moves.cell[move]]
        missing |= moves.entry[move] == 0
    for move in range(moves.count if missing else 0):
        if moves.entry[move] == 0 and (planner.sight_map.cells > 0 or moves.gap[move] <= longest):
            moves.entry[move] = survey(game, planner, unit, moves.x[move], moves.y[move], enemy)


@routine
def _weigh_weapons(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> None:
    """The shot that each move gives, with every weapon and all that limits it."""
    moves = planner.candidates
    for weapon in range(unit.stats.weapon_count):
        stats, worth = unit.stats.weapons[weapon], prize(planner, enemy) * thrift(game, state, planner, unit, weapon)
        spotted = stats.indirect and is_spotted(game, state, unit, enemy)
        for move in range(moves.count):
            distance, entry = measured(moves.gap[move]), moves.entry[move]
            ready = (spotted or entry & SEEN != 0) and may_fire(unit, weapon, moves.way[move] != Way.STAY)
            if ready and check_aim(unit, weapon, distance, enemy) == Fault.LEGAL:
                cover = 0 if stats.indirect else their_cover(entry)
                harm = shot_harm(game, planner, unit, weapon, enemy, distance, cover)
                moves.shot[move] = larger(moves.shot[move], harm * worth)
