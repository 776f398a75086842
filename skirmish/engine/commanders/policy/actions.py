"""Which move, charge or fight to make: each candidate's plain worth becomes log-odds, and its rating is added."""

import math
from typing import Annotated

from skirmish.engine.commanders.candidates.choosing import WORST
from skirmish.engine.commanders.evaluation.attacks import bout_worth
from skirmish.engine.commanders.evaluation.company import aura_care
from skirmish.engine.commanders.evaluation.places import BARRED, gained, is_at_goal
from skirmish.engine.commanders.evaluation.points import rounds_left
from skirmish.engine.commanders.planner import Candidates, Planner, Way, tie_break
from skirmish.engine.commanders.policy.features import Bout, Heading, squash
from skirmish.engine.commanders.policy.holding import claim_of
from skirmish.engine.commanders.policy.lessons import note_prior
from skirmish.engine.commanders.policy.muster import COMPANY
from skirmish.engine.commanders.policy.network import FOR_BOUT, FOR_PLACE, MOST_PLACES, against, heading_backdrop, rate
from skirmish.engine.commanders.policy.targets import gap_from
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import bits_of, lanes
from skirmish.engine.jit.primitives import bit_count, lowest_bit, pick
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.profiles import charge_of, run_of
from skirmish.engine.space.geometry import larger, length, smaller, squared_length

_SHORTLIST = 7  # moves that are rated
_HOPELESS = 0.1  # a shortfall in worth that no rating would make up for
_SURE, _LAST_RESORT = 100.0, 1e4
_SLIGHT = 0.004  # a shortfall in worth that costs one unit of log-odds; four times as much costs two
_PER_CARE = 150.0  # log-odds
_STANCE = 3.0  # log-odds of wariness, for each step of caution that a stance adds


class Surroundings(Struct):
    """Of each shortlisted move's end."""

    count: int
    move: Annotated[list[int], MOST_PLACES]
    prior: Annotated[list[float], MOST_PLACES]
    x: Annotated[list[float], MOST_PLACES]
    y: Annotated[list[float], MOST_PLACES]
    nearest: Annotated[list[float], MOST_PLACES]
    mobbed: Annotated[list[float], MOST_PLACES]
    backing: Annotated[list[float], MOST_PLACES]
    company: Annotated[list[float], MOST_PLACES]
    escorting: Annotated[list[float], MOST_PLACES]
    holding: Annotated[list[float], MOST_PLACES]
    wanted: Annotated[list[float], MOST_PLACES]
    needed: Annotated[list[float], MOST_PLACES]
    opposed: Annotated[list[float], MOST_PLACES]
    ahead: Annotated[list[float], MOST_PLACES]


@routine
def rate_candidates(game: Game, state: State, planner: Planner, unit: Unit, moves: int, breaking_off: float) -> None:
    """The first `moves` of them are moves, and the rest are bouts."""
    candidates, most = planner.candidates, WORST
    for place in range(candidates.count):
        most = larger(most, candidates.score[place])
    for place in range(moves, candidates.count):
        candidates.score[place] = _log_odds(candidates.score[place], most)
    _describe_heading(game, state, planner, unit, breaking_off)
    if moves:
        _rate_moves(game, state, planner, unit, moves, most)
    if candidates.count > moves:
        _rate_bouts(game, state, planner, unit, moves)


@kernel
def _turns_for(unit: Unit, inches: float) -> float:
    return inches / larger(run_of(unit), 0.01)


@kernel
def _log_odds(worth: float, most: float) -> float:
    return -math.sqrt((most - worth) * (1 / _SLIGHT))


@kernel
def _shortlist(moves: Candidates, count: int, most: float, around: Surroundings) -> None:
    """Staying, the moves along the route, the safest, and the best of the rest. Others are left as a last resort."""
    safest, least, best = 0, 1e9, WORST
    for move in range(count):
        now, later, worth = moves.threats[0], moves.threats[1], moves.score[move]
        danger = now.fire[move] + now.charge[move] + later.fire[move] + later.charge[move] - 0.1 * worth
        safest, least = (move, danger) if danger < least else (safest, least)
        moves.worth[move], best = worth, larger(best, worth + moves.care[move])
        moves.rank[move] = worth + moves.care[move] + pick(moves.way[move] == Way.STEP, 0.0, _SURE)
    moves.rank[safest] += _SURE
    ranks, listed, chosen = lanes(moves.rank), (1 << count) - 1, 0
    for move in range(count):
        worth = moves.score[move]
        better = bit_count(bits_of(ranks > moves.rank[move]) & listed)
        chosen |= int((better < _SHORTLIST) & (worth + moves.care[move] >= best - _HOPELESS)) << move
        moves.score[move] = pick(worth > BARRED / 2, worth - _LAST_RESORT, WORST)
    around.count = min(_SHORTLIST, bit_count(chosen))
    for place in range(around.count):
        move, chosen = lowest_bit(chosen), chosen & chosen - 1
        around.move[place], around.x[place], around.y[place] = move, moves.x[move], moves.y[move]
        around.prior[place] = moves.worth[move]
    for place in range(MOST_PLACES):
        around.prior[place] = _log_odds(smaller(most, around.prior[place]), most)


@kernel
def _describe_heading(game: Game, state: State, planner: Planner, unit: Unit, breaking_off: float) -> None:
    plan, heading = planner.plan, Heading()
    if plan.objective != NOBODY:
        objective = game.objectives[plan.objective]
        heading.to_hold, heading.to_exit, heading.to_loot = objective.is_hold, objective.is_exit, objective.is_loot
        heading.scores_at_end = objective.at_end
    turns = _turns_for(unit, plan.route.cost)
    heading.to_enemy, heading.stake = plan.quarry != NOBODY, squash(10 * plan.pull * run_of(unit))
    heading.turns, heading.spare_rounds = (
        smaller(1.5, 0.3 * turns),
        squash(0.7 * (min(8, rounds_left(game, state)) - turns)),
    )
    heading.bends, heading.breaking_off = plan.route.points > 2, squash(10 * breaking_off)
    planner.policy.heading = heading


@kernel
def _survey(game: Game, state: State, planner: Planner, unit: Unit, around: Surroundings) -> None:
    friends, enemies = planner.musters[unit.side], planner.musters[1 - unit.side]
    their_way = length(enemies.x - friends.x, enemies.y - friends.y)
    for move in range(MOST_PLACES):
        ahead = their_way - length(enemies.x - around.x[move], enemies.y - around.y[move])
        around.nearest[move], around.ahead[move] = 1e6, squash(0.1 * ahead) * (enemies.count > 0)
    for place in range(enemies.count):
        enemy, might = state.units[enemies.numbers[place]], planner.mights[enemies.numbers[place]]
        x, y, reach, melee = enemy.x, enemy.y, charge_of(enemy) + enemy.radius + unit.radius + 0.5, might.melee
        for move in range(MOST_PLACES):
            squared = squared_length(x - around.x[move], y - around.y[move])
            around.nearest[move] = smaller(around.nearest[move], squared)
            around.mobbed[move] += pick(squared <= reach * reach, melee, 0.0)
    for place in range(friends.count):
        friend, might = state.units[friends.numbers[place]], planner.mights[friends.numbers[place]]
        x, y, reach, melee, worth = (
            friend.x,
            friend.y,
            charge_of(friend) + friend.radius + unit.radius,
            might.melee,
            might.worth,
        )
        precious = 1.0 * (
            friend.stats.vital | (planner.values.units[friend.number].may_exit & (might.fire + melee == 0))
        )
        for move in range(MOST_PLACES if friend.number != unit.number else 0):
            squared = squared_length(x - around.x[move], y - around.y[move])
            closeness = COMPANY / (COMPANY + squared)
            around.backing[move] += pick(squared <= reach * reach, melee, 0.0)
            around.company[move] += worth * closeness
            around.escorting[move] = larger(around.escorting[move], precious * closeness)
    for move in range(MOST_PLACES):
        around.nearest[move] = smaller(1.5, 0.04 * math.sqrt(around.nearest[move]))
    for place in range(len(game.objectives)):
        objective, might = game.objectives[place], planner.mights[unit.number]
        if not (might.holding | might.may_hold) >> place & 1:
            continue
        reach, claim = objective.radius + unit.radius, claim_of(game, planner, unit, place)
        wanted, needed, opposed = squash(5 * claim.wanted), squash(5 * claim.needed), 1.0 * claim.opposed
        for move in range(MOST_PLACES):
            there = 1.0 * (squared_length(objective.x - around.x[move], objective.y - around.y[move]) <= reach * reach)
            around.holding[move] = larger(around.holding[move], there)
            around.wanted[move] = larger(around.wanted[move], there * wanted)
            around.needed[move] = larger(around.needed[move], there * needed)
            around.opposed[move] = larger(around.opposed[move], there * opposed)


@kernel
def _rate_moves(game: Game, state: State, planner: Planner, unit: Unit, count: int, most: float) -> None:
    plan, policy, weights, moves = planner.plan, planner.policy, planner.weights, planner.candidates
    around, now, later = Surroundings(), moves.threats[0], moves.threats[1]
    _shortlist(moves, count, most, around)
    _survey(game, state, planner, unit, around)
    shared, per_run = heading_backdrop(policy, FOR_PLACE, unit.number), _turns_for(unit, 1.0)
    per_worth, pace = 2 / planner.mights[unit.number].worth, weights.pace + weights.early_pace * (state.round <= 2)
    wariness = weights.wariness + _STANCE * (planner.values.units[unit.number].caution - 1)
    for listed in range(around.count):
        move, prior, place = around.move[listed], around.prior[listed], policy.places[listed]
        place.prior, place.stays, place.runs = (
            larger(-2.0, 0.2 * prior),
            moves.way[move] == Way.STAY,
            1 - moves.may_shoot[move],
        )
        place.shot = smaller(1.5, 12 * moves.shot[move] * moves.may_shoot[move])
        remaining = (plan.route.cost - moves.progress[move]) * per_run
        place.progress, place.remaining = moves.progress[move] * per_run, smaller(1.5, 0.3 * remaining)
        place.at_goal, place.goal_next_turn = is_at_goal(plan, moves.x[move], moves.y[move]), remaining <= 1
        place.fire_now, place.fire_later = (
            smaller(1.5, now.fire[move] * per_worth),
            smaller(1.5, later.fire[move] * per_worth),
        )
        place.charge_now = smaller(1.5, now.charge[move] * per_worth)
        place.charge_later = smaller(1.5, later.charge[move] * per_worth)
        place.mobbed, place.prospect = (
            smaller(1.5, 0.6 * around.mobbed[listed]),
            smaller(1.5, 10 * moves.prospect[move]),
        )
        place.seen, place.cover = 0.25 * moves.seen[move], smaller(1.5, 0.15 * moves.cover[move])
        place.nearest, place.ahead = around.nearest[listed], around.ahead[listed]
        place.backing, place.company = (
            smaller(1.5, 0.5 * around.backing[listed]),
            smaller(1.5, 2 * around.company[listed]),
        )
        place.holding, place.escorting = around.holding[listed], around.escorting[listed]
        place.wanted, place.needed, place.opposed = around.wanted[listed], around.needed[listed], around.opposed[listed]
        around.prior[listed] += _PER_CARE * (moves.care[move] - moves.care[0])
        danger = place.fire_now + place.fire_later + place.charge_now + place.charge_later
        around.prior[listed] += pace * place.progress - wariness * danger + weights.together * place.company
    for listed in range(around.count):  # in a loop of their own, several ratings are worked out at once
        move, prior = around.move[listed], around.prior[listed]
        moves.score[move] = prior + rate(policy, FOR_PLACE, shared, policy.places[listed], move, NOBODY)
        note_prior(policy.lessons, prior)


@kernel
def _rate_bouts(game: Game, state: State, planner: Planner, unit: Unit, first: int) -> None:
    plan, policy, bouts = planner.plan, planner.policy, planner.candidates
    shared = heading_backdrop(policy, FOR_BOUT, unit.number)
    care_here = aura_care(game, state, planner, unit, unit.x, unit.y) if game.has_auras else 0.0
    for place in range(first, bouts.count):
        enemy, prior, bout = state.units[bouts.target[place]], bouts.score[place], Bout()
        dealt, taken = bout_worth(game, state, planner, unit, enemy)
        bout.prior, bout.dealt, bout.taken = larger(-2.0, 0.2 * prior), smaller(1.5, 8 * dealt), smaller(1.5, 8 * taken)
        bout.kills = smaller(1.5, dealt / planner.mights[enemy.number].worth)
        bout.dies = smaller(1.5, taken / planner.mights[unit.number].worth)
        gap = gap_from(unit, enemy.x, enemy.y, enemy.radius)
        share = gap / (gap + unit.radius + enemy.radius)
        x, y = unit.x + (enemy.x - unit.x) * share, unit.y + (enemy.y - unit.y) * share
        bout.gap, bout.at_goal = smaller(1.5, 0.06 * gap), is_at_goal(plan, x, y)
        for number in range(len(game.objectives)):
            objective = game.objectives[number]
            reach = objective.radius + unit.radius
            if objective.is_hold and squared_length(objective.x - x, objective.y - y) <= reach * reach:
                claim = claim_of(game, planner, unit, number)
                bout.wanted, bout.needed = squash(5 * claim.wanted), squash(5 * claim.needed)
        bout.mobbed, bout.backing = (
            _within_charge(state, planner, enemy, x, y),
            _within_charge(state, planner, unit, x, y),
        )
        bout.progress = larger(-2.0, smaller(2.0, _turns_for(unit, gained(plan, x, y))))
        bout.is_quarry, bout.threatens_vital = enemy.number == plan.quarry, plan.bounties[enemy.number] > 0
        prior += planner.weights.aggression + 10 * (tie_break(planner, enemy.number) - 1)
        if game.has_auras:
            prior += _PER_CARE * (aura_care(game, state, planner, unit, x, y) - care_here)
        hidden = shared + against(policy, FOR_BOUT, enemy.number)
        bouts.score[place] = prior + rate(policy, FOR_BOUT, hidden, bout, place, enemy.number)
        note_prior(policy.lessons, prior)


@kernel
def _within_charge(state: State, planner: Planner, unit: Unit, x: float, y: float) -> float:
    """The melee dice that the unit's friends could bring to x, y."""
    friends, dice = planner.musters[unit.side], 0.0
    for place in range(friends.count):
        friend = state.units[friends.numbers[place]]
        reach = charge_of(friend) + friend.radius + unit.radius
        near = (squared_length(friend.x - x, friend.y - y) <= reach * reach) & (friend.number != unit.number)
        dice += pick(near, planner.mights[friend.number].melee, 0.0)
    return smaller(1.5, 0.6 * dice)
