"""Weighing places to stand: the ground that each gains, the shot that it gives, and the fire that it draws."""

from skirmish.engine.commanders.evaluation.attacks import exchange, prize, shot_row, wounds_in
from skirmish.engine.commanders.evaluation.sight_map import SEEN, cell_at, own_cover, sight_row, survey, their_cover
from skirmish.engine.commanders.planner import Plan, Planner, Way
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.profiles import (
    attack_dice,
    charge_of,
    defence_dice,
    lone_bout,
    placed,
    run_of,
    shot_profile,
    walk_of,
)
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.trays import CONTACT, measured

BARRED = -1e9
_MOST_FOES = 6


@kernel
def headway(plan: Plan, x: float, y: float) -> float:
    """The worth of a straight step to x, y, for the plan's goal. If the route bends, only its first corner counts."""
    remaining = larger(0.0, length(plan.guide_x - x, plan.guide_y - y) - plan.guide_near)
    return plan.pull * (plan.guide_gap - remaining) + plan.arrival * (remaining == 0)


@kernel
def is_at_goal(plan: Plan, x: float, y: float) -> bool:
    return length(plan.goal_x - x, plan.goal_y - y) <= plan.goal_near + 0.001


@routine
def weigh_moves(game: Game, state: State, planner: Planner, unit: Unit, least_step: float) -> None:
    """Score each move. A straight step whose headway is not over `least_step` is dropped unweighed."""
    moves = planner.candidates
    _weigh_headway(game, planner, least_step)
    farthest = _foe_horizon(game, state, planner.plan, unit)
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if enemy.status == Status.ON_TABLE and _squared_gap(unit, enemy) <= farthest:
            _weigh_foe(game, state, planner, unit, enemy)
    for move in range(moves.count):
        moves.score[move] += moves.shot[move] * moves.may_shoot[move]


@kernel
def _weigh_headway(game: Game, planner: Planner, least_step: float) -> None:
    plan, moves, kept = planner.plan, planner.candidates, 0
    while kept < moves.count and moves.way[kept] != Way.STEP:
        way, x, y = moves.way[kept], moves.x[kept], moves.y[kept]
        if way == Way.STAY:
            moves.score[kept] = headway(plan, x, y)
        else:
            cost = (plan.walk if way == Way.WALK else plan.run).cost
            moves.score[kept] = plan.pull * cost + plan.arrival * is_at_goal(plan, x, y)
        kept += 1
    steps = range(kept, moves.count)  # they come last, and differ only in place and score
    for step in steps:
        moves.score[step] += headway(plan, moves.x[step], moves.y[step])
    for step in steps:
        score = moves.score[step]
        moves.x[kept], moves.y[kept], moves.score[kept] = moves.x[step], moves.y[step], score
        kept += score > least_step
    moves.count = kept
    for move in range(kept):
        moves.shot[move], moves.cell[move] = 0.0, cell_at(game, planner.sight_map, moves.x[move], moves.y[move])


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
    own_range = unit.stats.range if free and attack_dice(unit) else -1.0
    their_range = enemy.stats.range + walk_of(enemy) if free and attack_dice(enemy) else -1.0
    gain, loss = exchange(game, planner, lone_bout(unit, enemy), unit, enemy)
    charge_reach = charge_of(enemy) if free and loss > gain else -1.0
    nearest = length(enemy.x - unit.x, enemy.y - unit.y) - radii - run_of(unit)
    longest = larger(larger(own_range, their_range), larger(charge_reach, CONTACT))
    if nearest > longest:
        return
    spent = enemy.acted and state.round == game.round_limit  # it will never act again
    fear = planner.plan.caution * weights.drawn_fire * (not spent)
    menace, charge_menace = fear * prize(planner, unit), weights.drawn_charge * fear * (loss - gain)
    row, unseen = sight_row(game, planner, unit, enemy), weights.unseen
    own_shot, their_shot = shot_profile(game, unit, enemy, 0.0, 0), shot_profile(game, enemy, unit, 0.0, 0)
    at_them, at_us = shot_row(game, values, unit, enemy), shot_row(game, values, enemy, unit)
    count, mapped, entries = moves.count, planner.sight_map.cells > 0, planner.sight_map.entries
    for move in range(count):
        moves.gap[move] = length(enemy.x - moves.x[move], enemy.y - moves.y[move]) - radii
    missing = False
    for move in range(count):
        moves.entry[move] = entries[row + moves.cell[move]]
        missing |= moves.entry[move] == 0
    for move in range(count if missing else 0):
        if moves.entry[move] == 0 and (mapped or moves.gap[move] <= longest):
            moves.entry[move] = survey(game, planner, unit, moves.x[move], moves.y[move], enemy)
    for move in range(count):
        gap, entry = moves.gap[move], moves.entry[move]
        distance, seen = measured(gap), entry & SEEN != 0
        dealt = wounds_in(game, values, at_them, defence_dice(placed(game, own_shot, distance, their_cover(entry))))
        taken = wounds_in(game, values, at_us, defence_dice(placed(game, their_shot, distance, own_cover(entry))))
        moves.shot[move] = larger(moves.shot[move], pick(seen & (gap <= own_range), dealt * their_prize, 0.0))
        danger = larger(pick(gap <= their_range, taken * menace, 0.0), pick(gap <= charge_reach, charge_menace, 0.0))
        moves.score[move] += pick(gap < CONTACT, BARRED, 0.0) - danger * pick(seen, 1.0, unseen)
