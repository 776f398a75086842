"""The default commander. It weighs each option in one currency: the expected worth of wounds and points."""

import math

from skirmish.engine.commanders import weights
from skirmish.engine.commanders.approach import skirt_friends, step_to
from skirmish.engine.commanders.goals import choose_goal
from skirmish.engine.commanders.guarding import keep_away, mark_threats
from skirmish.engine.commanders.judgement import best_shot, propose, take_exit, tie_break
from skirmish.engine.commanders.melee import charge_if_better, fight_or_withdraw
from skirmish.engine.commanders.places import BARRED, add_spot, add_steps, headway, weigh_spots
from skirmish.engine.commanders.scoring import lead_of
from skirmish.engine.data import codes
from skirmish.engine.data.records import Path, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.combat import attack_dice, melee_dice
from skirmish.engine.rules.movement import check_path, copy_path, start_path
from skirmish.engine.rules.rounds import standing
from skirmish.engine.rules.trays import enemies_of
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.routes import follow

_STAY, _WALK, _RUN, _STEP = range(4)
_CROWDED = 32


@routine
def veteran(world: World) -> None:
    whim = world.plan.whim
    unit = world.state.units[_most_urgent(world) if whim.unit == codes.NOBODY else whim.unit]
    _take_stock(world, unit)
    guarding = world.state.sides[unit.side].has_vital
    if guarding:
        mark_threats(world, unit, weights.BOUNTY)
    if unit.contacts:
        fight_or_withdraw(world, unit)
    else:
        _manoeuvre(world, unit)
    if guarding:
        mark_threats(world, unit, 0.0)


@kernel
def _most_urgent(world: World) -> int:
    """Units that can strike hard go first, before they are thinned. The rest gain by seeing the enemy commit."""
    state = world.state
    side = state.sides[state.to_act]
    best, most = codes.NOBODY, -1.0
    for number in range(side.first_unit, side.end_unit):
        unit = state.units[number]
        if unit.acted or unit.status != codes.ON_TABLE:
            continue
        urgency = 1e-3 + (weights.ENGAGED_URGENCY * melee_dice(unit) if unit.contacts else 0.0)
        if side.waiting > 1 and unit.contacts == 0:
            nearest = 1e18
            for other in enemies_of(world, unit):
                dx, dy = state.units[other].x - unit.x, state.units[other].y - unit.y
                nearest = min(nearest, dx * dx + dy * dy + 1e18 * (state.units[other].status != codes.ON_TABLE))
            gap = larger(0.0, math.sqrt(nearest) - 2 * unit.radius)
            in_melee = weights.CHARGE_URGENCY * melee_dice(unit) * (gap <= 2 * unit.move)
            urgency += larger(
                in_melee,
                attack_dice(unit)
                * weights.URGENT_RANGE
                / (weights.URGENT_RANGE + gap)
                * (gap - unit.move <= unit.reach / 100),
            )
        urgency *= tie_break(world, number)
        if urgency > most:
            best, most = number, urgency
    return best


@kernel
def _take_stock(world: World, unit: Unit) -> None:
    """Quiet rounds wear caution away, unless waiting would win."""
    plan, state = world.plan, world.state
    quiet = max(0, state.round_number - state.last_hit_round - 2)
    # Thorough routes are dear on a crowded table, so there the units take turns at them.
    plan.thorough = quiet > 0 and (world.unit_count <= _CROWDED or (plan.salt & 7) == 0)
    if quiet and not world.to_the_finish and standing(world)[1] == unit.side:
        quiet = 0
    plan.caution = plan.whim.caution * weights.CAUTION[unit.stance] * (2.0 if unit.vital else 1.0) / (1 + quiet * quiet)
    if lead_of(world, unit) < 0:
        plan.caution *= weights.CAUTION_WHEN_BEHIND
    elif lead_of(world, unit) > 0 and not (world.objective_count or world.to_the_finish):
        plan.caution *= weights.CAUTION_WHEN_SAFE
    plan.patience = 1 / (1 + quiet * quiet) if world.to_the_finish else 1.0


@kernel
def _manoeuvre(world: World, unit: Unit) -> None:
    plan, path = world.plan, world.action.path
    choose_goal(world, unit, False)
    _list_spots(world, unit)
    weigh_spots(world, unit)
    if unit.vital:
        keep_away(world, unit)
    spot = _best_spot(world, unit)
    if charge_if_better(world, unit, plan.spots.score[spot]):
        return
    running = path.cost > unit.move + 1e-9
    target = codes.NOBODY if running else best_shot(world, unit, path.x[path.points - 1], path.y[path.points - 1])[0]
    reason, about = _reason(world, spot, target)
    propose(world, unit, codes.RUN if running else codes.ADVANCE, target, reason, about)
    if reason == codes.SEEKS_EXIT:
        take_exit(world, unit)


@kernel
def _list_spots(world: World, unit: Unit) -> None:
    """Staying, a walk and a run along the route, and straight steps all round."""
    plan = world.plan
    plan.spots.count = 0
    staying = headway(world, unit.x, unit.y)
    add_spot(world, unit.x, unit.y, True, staying)
    if unit.move == 0 or unit.stance == codes.HOLD:
        return
    armed = attack_dice(unit) > 0
    if plan.route.points > 1:
        skirt_friends(world, unit)
        walks = armed and plan.run.cost > unit.move + 1e-9
        if walks:
            follow(world, unit, plan.route, unit.move, False, plan.walk)
        _add_route_spot(world, unit, plan.walk if walks else plan.run, 0.0 if walks else BARRED)
        _add_route_spot(world, unit, plan.run, 0.0)
    else:
        add_spot(world, unit.x, unit.y, False, BARRED)
        add_spot(world, unit.x, unit.y, False, BARRED)
    # Giving up ground is weighed only if the unit has enough to lose.
    at_risk = weights.AT_RISK * plan.caution * unit.worth * unit.wounds_left
    add_steps(world, unit, unit.move if armed else 2 * unit.move, True, staying - at_risk)


@kernel
def _add_route_spot(world: World, unit: Unit, path: Path, penalty: float) -> None:
    plan = world.plan
    x, y = path.x[path.points - 1], path.y[path.points - 1]
    there = length(plan.goal_x - x, plan.goal_y - y) <= plan.goal_near + 0.001
    add_spot(world, x, y, path.cost <= unit.move + 1e-9, penalty + plan.pull * path.cost + plan.arrival * there)


@kernel
def _best_spot(world: World, unit: Unit) -> int:
    """Put the path to the best legal spot in the action. Legality is dear, so it is checked best first."""
    plan, spots, path = world.plan, world.plan.spots, world.action.path
    while True:
        best, most = _STAY, spots.score[_STAY]
        for spot in range(1, spots.count):
            if spots.score[spot] > most + 1e-12:
                best, most = spot, spots.score[spot]
        if best == _STAY:
            start_path(path, unit)
            return best
        allowance = unit.move if attack_dice(unit) and best != _RUN else 2 * unit.move
        if best >= _STEP:
            if step_to(world, unit, spots.x[best], spots.y[best], allowance, path):
                return best
        else:
            copy_path(plan.walk if best == _WALK else plan.run, path)
            if check_path(world, unit, path, allowance, False) == codes.LEGAL:
                return best
        spots.score[best] = 2 * BARRED


@kernel
def _reason(world: World, spot: int, target: int) -> tuple[int, int]:
    plan, path = world.plan, world.action.path
    gained = headway(world, path.x[path.points - 1], path.y[path.points - 1]) > 0 or spot == _WALK or spot == _RUN
    if plan.objective != codes.NOBODY:
        if world.objectives[plan.objective].is_exit:
            return codes.SEEKS_EXIT, plan.objective
        gap = length(plan.goal_x - path.x[path.points - 1], plan.goal_y - path.y[path.points - 1])
        if gap <= plan.goal_near + 0.001:
            return codes.HOLDS_OBJECTIVE, plan.objective
        if gained:
            return codes.SEEKS_OBJECTIVE, plan.objective
    if target != codes.NOBODY:
        return codes.BEST_SHOT, target
    if spot == _STAY:
        return codes.WAITS, codes.NOBODY
    if plan.quarry != codes.NOBODY and gained:
        return codes.CLOSES_IN, plan.quarry
    return codes.TAKES_COVER, codes.NOBODY
