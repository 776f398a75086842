"""The default commander. It weighs each option in one currency: the expected worth of wounds and points."""

from skirmish.engine import codes
from skirmish.engine.combat import attack_dice, fiercest_contact, melee_dice
from skirmish.engine.commanders.approach import (
    COMPASS_X,
    COMPASS_Y,
    bearing,
    charge_path,
    may_charge,
    skirt_friends,
    step_to,
)
from skirmish.engine.commanders.goals import choose_goal
from skirmish.engine.commanders.judgement import (
    best_shot,
    bout_worth,
    prize,
    propose,
    shot_wounds,
    stand,
    take_exit,
    tie_break,
)
from skirmish.engine.commanders.places import BARRED, headway, note_foes, weigh_place
from skirmish.engine.compiling import kernel
from skirmish.engine.geometry import length
from skirmish.engine.movement import check_path, copy_path, on_table, start_path
from skirmish.engine.records import Path, Unit, World
from skirmish.engine.rounds import standing
from skirmish.engine.routes import follow
from skirmish.engine.trays import enemies_of, force_of, in_contact, is_within

_STAY, _WALK, _RUN, _STEP = range(4)
_CAUTION = (1.0, 0.4, 2.2, 1.0)  # by stance


@kernel
def veteran(world: World) -> None:
    unit = world.state.units[_most_urgent(world)]
    _take_stock(world, unit)
    if unit.contacts:
        _fight_or_withdraw(world, unit)
    else:
        _manoeuvre(world, unit)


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
        if side.waiting == 1:
            return number
        urgency = 1e-3
        for other in enemies_of(world, unit):
            enemy = state.units[other]
            if enemy.status == codes.ON_TABLE:
                gap = length(enemy.x - unit.x, enemy.y - unit.y) - unit.radius - enemy.radius
                if gap <= 2 * unit.move and unit.contacts == 0:
                    urgency = max(urgency, melee_dice(unit) * 1.0)
                if gap - unit.move <= unit.reach / 100 and unit.contacts == 0:
                    urgency = max(urgency, attack_dice(unit) * 12 / (12 + gap))
        urgency *= tie_break(world, number)
        if urgency > most:
            best, most = number, urgency
    return best


@kernel
def _take_stock(world: World, unit: Unit) -> None:
    """Quiet rounds wear caution away, unless waiting would win."""
    plan, state = world.plan, world.state
    quiet = max(0, state.round_number - state.last_hit_round - 2)
    if quiet and not world.to_the_finish and standing(world)[1] == unit.side:
        quiet = 0
    plan.caution = _CAUTION[unit.stance] * (2.0 if unit.vital else 1.0) / (1 + quiet * quiet)
    plan.patience = 1 / (1 + quiet * quiet) if world.to_the_finish else 1.0


@kernel
def _manoeuvre(world: World, unit: Unit) -> None:
    plan, path = world.plan, world.action.path
    note_foes(world, unit)
    _list_spots(world, unit)
    spot = _best_spot(world, unit)
    if _charge(world, unit, plan.spots[spot].score):
        return
    x, y = path.x[path.points - 1], path.y[path.points - 1]
    running = path.cost > unit.move + 1e-9
    target = codes.NOBODY if running else best_shot(world, unit, x, y)[0]
    reason, about = _reason(world, spot, target)
    propose(world, unit, codes.RUN if running else codes.ADVANCE, target, reason, about)
    if reason == codes.SEEKS_EXIT:
        take_exit(world, unit)


@kernel
def _list_spots(world: World, unit: Unit) -> None:
    """Staying, a walk and a run along the route, and straight steps all round."""
    plan = world.plan
    rooted = unit.move == 0 or unit.stance == codes.HOLD
    choose_goal(world, unit, False)
    plan.spots[_STAY].score = weigh_place(world, unit, unit.x, unit.y, True) + headway(world, unit, unit.x, unit.y)
    plan.spots[_WALK].score = plan.spots[_RUN].score = BARRED
    plan.spot_count = _STEP
    if rooted:
        return
    if plan.route.points > 1:
        skirt_friends(world, unit)
        follow(world, unit, plan.route, unit.move, False, plan.walk)
        plan.spots[_WALK].score = _weigh_route(world, unit, plan.walk)
        if plan.run.cost > unit.move + 1e-9:
            plan.spots[_RUN].score = _weigh_route(world, unit, plan.run)
    ahead_x, ahead_y = bearing(world, unit)
    armed = attack_dice(unit) > 0
    for step in range(16):
        reach = (unit.move - 0.0004) * ((1.0 if armed else 2.0) if step < 8 else (0.5 if armed else 1.0))
        forward, left = COMPASS_X[step % 8] * reach, COMPASS_Y[step % 8] * reach * world.search.hand
        x, y = unit.x + ahead_x * forward - ahead_y * left, unit.y + ahead_y * forward + ahead_x * left
        if on_table(world, unit, x, y):
            spot = plan.spots[plan.spot_count]
            spot.x, spot.y = x, y
            spot.score = weigh_place(world, unit, x, y, True) + headway(world, unit, x, y) - 1e-9 * (step + 1)
            plan.spot_count += 1


@kernel
def _weigh_route(world: World, unit: Unit, path: Path) -> float:
    plan = world.plan
    x, y = path.x[path.points - 1], path.y[path.points - 1]
    there = length(plan.goal_x - x, plan.goal_y - y) <= plan.goal_near + 0.001
    gained = plan.pull * path.cost + (plan.arrival if there else 0.0)
    return weigh_place(world, unit, x, y, path.cost <= unit.move + 1e-9) + gained


@kernel
def _best_spot(world: World, unit: Unit) -> int:
    """Put the path to the best legal spot in the action. Legality is dear, so it is checked best first."""
    plan, path = world.plan, world.action.path
    while True:
        best = _STAY
        for number in range(1, plan.spot_count):
            if plan.spots[number].score > plan.spots[best].score + 1e-12:
                best = number
        spot = plan.spots[best]
        if best == _STAY:
            start_path(path, unit)
            return best
        allowance = unit.move if attack_dice(unit) and best != _RUN else 2 * unit.move
        if best >= _STEP:
            if step_to(world, unit, spot.x, spot.y, allowance, path):
                return best
        else:
            copy_path(plan.walk if best == _WALK else plan.run, path)
            if check_path(world, unit, path, allowance, False) == codes.LEGAL:
                return best
        spot.score = BARRED


@kernel
def _reason(world: World, spot: int, target: int) -> tuple[int, int]:
    plan, path = world.plan, world.action.path
    if plan.objective != codes.NOBODY:
        if world.objectives[plan.objective].is_exit:
            return codes.SEEKS_EXIT, plan.objective
        gap = length(plan.goal_x - path.x[path.points - 1], plan.goal_y - path.y[path.points - 1])
        if gap <= plan.goal_near + 0.001:
            return codes.HOLDS_OBJECTIVE, plan.objective
        if spot == _WALK or spot == _RUN:
            return codes.SEEKS_OBJECTIVE, plan.objective
    if target != codes.NOBODY:
        return codes.BEST_SHOT, target
    if spot == _STAY:
        return codes.WAITS, codes.NOBODY
    if plan.quarry != codes.NOBODY and (spot == _WALK or spot == _RUN):
        return codes.CLOSES_IN, plan.quarry
    return codes.TAKES_COVER, codes.NOBODY


@kernel
def _charge(world: World, unit: Unit, to_beat: float) -> bool:
    """Propose a charge, if one is worth more than the best move."""
    plan, charged = world.plan, False
    if melee_dice(unit) == 0 or unit.stance == codes.HOLD:
        return False
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if not may_charge(unit, enemy):
            continue
        dealt, taken = bout_worth(world, unit, enemy)
        # The enemy's answer is a second bout, and meanwhile neither can shoot or be shot.
        worth = 1.5 * (dealt - min(1.0, plan.caution) * taken) - max(0.0, plan.caution - 1) * 0.5 * taken
        if enemy.contacts == 0 and not enemy.acted:
            worth += 0.5 * shot_wounds(world, attack_dice(enemy), unit, 1) * prize(unit)
        span = length(enemy.x - unit.x, enemy.y - unit.y)
        share = 1 - (unit.radius + enemy.radius) / span
        x, y = unit.x + (enemy.x - unit.x) * share, unit.y + (enemy.y - unit.y) * share
        worth += plan.pull * 2 * unit.move if plan.quarry != codes.NOBODY and worth > 0 else headway(world, unit, x, y)
        worth *= tie_break(world, number)
        if worth > to_beat and charge_path(world, unit, enemy, plan.run):
            copy_path(plan.run, world.action.path)
            propose(world, unit, codes.CHARGE, number, codes.GOOD_CHARGE, number)
            to_beat, charged = worth, True
    return charged


@kernel
def _fight_or_withdraw(world: World, unit: Unit) -> None:
    plan = world.plan
    target, most, best_dealt = codes.NOBODY, BARRED, 0.0
    for number in enemies_of(world, unit):
        if in_contact(unit, world.state.units[number]):
            dealt, taken = bout_worth(world, unit, world.state.units[number])
            if (dealt - taken + 1) * tie_break(world, number) - 1 > most:
                target, most, best_dealt = number, (dealt - taken + 1) * tie_break(world, number) - 1, dealt
    if unit.move > 0 and unit.stance != codes.HOLD and _withdraw(world, unit, most, best_dealt):
        return
    stand(world, unit, codes.FIGHT, target, codes.FIGHTS_ON)
    plan.objective = codes.NOBODY


@kernel
def _withdraw(world: World, unit: Unit, to_beat: float, dealt: float) -> bool:
    """Breaking off costs a free blow, but lets friends shoot, and lets a runner run."""
    plan, path = world.plan, world.action.path
    enemy = world.state.units[fiercest_contact(world, unit)]
    worth = -bout_worth(world, unit, enemy)[1]
    if enemy.contacts == 1:
        for number in force_of(world, unit):
            friend = world.state.units[number]
            ready = friend.status == codes.ON_TABLE and not friend.acted and friend.contacts == 0
            if ready and is_within(friend, friend.x, friend.y, enemy, friend.reach / 100 + friend.move):
                bands = int(length(friend.x - enemy.x, friend.y - enemy.y) * 100) // world.range_step
                worth += 0.4 * shot_wounds(world, attack_dice(friend), enemy, bands) * prize(enemy)
    if unit.move > 2 * enemy.move and to_beat < 0:
        worth -= to_beat  # it cannot follow
    if not (worth > to_beat or unit.may_exit or dealt == 0):
        return False
    note_foes(world, unit)
    choose_goal(world, unit, False)
    leaving = plan.objective != codes.NOBODY and world.objectives[plan.objective].is_exit
    most, found = BARRED / 2, False
    ahead_x, ahead_y = bearing(world, unit)
    for step in range(17):
        if step == 16:
            follow(world, unit, plan.route, unit.move, False, plan.walk)
            legal = check_path(world, unit, plan.walk, unit.move, False) == codes.LEGAL
        else:
            reach = (unit.move - 0.0004) * (1.0 if step < 8 else 0.5)
            forward, left = COMPASS_X[step % 8] * reach, COMPASS_Y[step % 8] * reach * world.search.hand
            x, y = unit.x + ahead_x * forward - ahead_y * left, unit.y + ahead_y * forward + ahead_x * left
            legal = step_to(world, unit, x, y, unit.move, plan.walk)
        if legal:
            x, y = plan.walk.x[plan.walk.points - 1], plan.walk.y[plan.walk.points - 1]
            gain = headway(world, unit, x, y) if plan.objective != codes.NOBODY else 0.0
            score = weigh_place(world, unit, x, y, False) + gain - 1e-9 * step
            stay = headway(world, unit, unit.x, unit.y)
            if score > most and worth + gain - stay + (1e-6 if dealt == 0 and attack_dice(unit) else 0.0) > to_beat:
                most, found = score, True
                copy_path(plan.walk, path)
    if found:
        propose(world, unit, codes.WITHDRAW, codes.NOBODY, codes.BREAKS_OFF, enemy.number)
        if leaving:
            take_exit(world, unit)
    return found
