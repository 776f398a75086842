"""Weighing places to stand: the ground that each gains, the shot that it gives, and the fire that it draws."""

from skirmish.engine.commanders.evaluation.attacks import exchange, prize, shot_wounds
from skirmish.engine.commanders.evaluation.sight_map import SEEN, cell_at, own_cover, sight_row, survey, their_cover
from skirmish.engine.commanders.planner import Plan, Planner, Way
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import attack_dice, charge_of, lone_bout, run_of, shot_profile, walk_of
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
    row = sight_row(game, planner, unit, enemy)
    for move in range(moves.count):
        moves.entry[move] = planner.sight_map.entries[row + moves.cell[move]]
        if moves.entry[move] == 0:
            x, y = moves.x[move], moves.y[move]
            if planner.sight_map.cells or length(enemy.x - x, enemy.y - y) - radii <= longest:
                moves.entry[move] = survey(game, planner, unit, x, y, enemy)
    for move in range(moves.count):
        gap, entry = length(enemy.x - moves.x[move], enemy.y - moves.y[move]) - radii, moves.entry[move]
        distance, seen = measured(gap), (entry & SEEN) / SEEN
        dealt = shot_wounds(game, values, shot_profile(game, unit, enemy, distance, their_cover(entry)), enemy)
        taken = shot_wounds(game, values, shot_profile(game, enemy, unit, distance, own_cover(entry)), unit)
        moves.shot[move] = larger(moves.shot[move], dealt * their_prize * seen * (gap <= own_range))
        danger = larger(taken * menace * (gap <= their_range), charge_menace * (gap <= charge_reach))
        moves.score[move] += BARRED * (gap < CONTACT) - danger * (weights.unseen + (1 - weights.unseen) * seen)
