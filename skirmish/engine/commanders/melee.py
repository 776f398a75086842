"""The veteran in melee: when to charge, whom to fight, and when to break off."""

from skirmish.engine.commanders import weights
from skirmish.engine.commanders.approach import charge_path, may_charge, step_to
from skirmish.engine.commanders.goals import choose_goal
from skirmish.engine.commanders.judgement import bout_worth, prize, propose, shot_wounds, stand, take_exit, tie_break
from skirmish.engine.commanders.places import BARRED, add_steps, headway, weigh_spots
from skirmish.engine.commanders.scoring import lead_of, rounds_left
from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.combat import attack_dice, fiercest_contact, melee_dice
from skirmish.engine.rules.movement import check_path, copy_path
from skirmish.engine.rules.trays import enemies_of, force_of, in_contact, is_within
from skirmish.engine.space.geometry import length
from skirmish.engine.space.routes import follow


@kernel
def charge_if_better(world: World, unit: Unit, to_beat: float) -> bool:
    """Propose a charge, if one is worth more than the best move."""
    plan, charged = world.plan, False
    if melee_dice(unit) == 0 or unit.stance == codes.HOLD:
        return False
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if not may_charge(unit, enemy):
            continue
        dealt, taken = bout_worth(world, unit, enemy)
        # In melee, neither can shoot or be shot.
        worth = weights.CHARGE_DEALT * dealt - weights.CHARGE_TAKEN * plan.caution * taken
        if enemy.contacts == 0 and not enemy.acted:
            worth += weights.SILENCED_GUN * shot_wounds(world, attack_dice(enemy), unit, 1) * prize(unit)
        if plan.quarry != codes.NOBODY and worth > 0:
            worth += plan.pull * 2 * unit.move
        else:
            share = 1 - (unit.radius + enemy.radius) / length(enemy.x - unit.x, enemy.y - unit.y)
            worth += headway(world, unit.x + (enemy.x - unit.x) * share, unit.y + (enemy.y - unit.y) * share)
        worth = worth * tie_break(world, number) + plan.whim.zeal
        if worth > to_beat and charge_path(world, unit, enemy, plan.run):
            copy_path(plan.run, world.action.path)
            propose(world, unit, codes.CHARGE, number, codes.GOOD_CHARGE, number)
            to_beat, charged = worth, True
    return charged


@kernel
def fight_or_withdraw(world: World, unit: Unit) -> None:
    target, most, harmless = codes.NOBODY, BARRED, True
    for number in enemies_of(world, unit):
        if in_contact(unit, world.state.units[number]):
            dealt, taken = bout_worth(world, unit, world.state.units[number])
            worth = dealt - world.plan.caution * taken + (tie_break(world, number) - 1) * 1e-3
            harmless &= dealt == 0
            if worth > most:
                target, most = number, worth
    free_to_go = unit.move > 0 and unit.stance != codes.HOLD
    if not (free_to_go and _withdraw(world, unit, most + world.plan.whim.zeal, harmless)):
        stand(world, unit, codes.FIGHT, target, codes.FIGHTS_ON)


@kernel
def _worth_of_leaving(world: World, unit: Unit, enemy: Unit, to_beat: float) -> float:
    """Breaking off costs a free blow, but lets friends shoot."""
    worth = -world.plan.caution * bout_worth(world, unit, enemy)[1]
    for number in force_of(world, unit):
        friend = world.state.units[number]
        ready = enemy.contacts == 1 and friend.status == codes.ON_TABLE and not friend.acted and friend.contacts == 0
        if ready and is_within(friend, friend.x, friend.y, enemy, friend.reach / 100 + friend.move):
            bands = int(length(friend.x - enemy.x, friend.y - enemy.y) * 100) // world.range_step
            worth += weights.FRIENDS_SHOTS * shot_wounds(world, attack_dice(friend), enemy, bands) * prize(enemy)
    if to_beat < 0:  # it is also spared the enemy's own bout, unless the enemy follows
        worth -= to_beat * (1.0 if unit.move > 2 * enemy.move else weights.SPARED_BOUT)
    return worth


@routine
def _withdraw(world: World, unit: Unit, to_beat: float, harmless: bool) -> bool:
    plan, spots, path = world.plan, world.plan.spots, world.action.path
    enemy = world.state.units[fiercest_contact(world, unit)]
    worth = _worth_of_leaving(world, unit, enemy, to_beat) + (1e-6 if harmless and attack_dice(unit) else 0.0)
    needs_points = (
        world.objective_count and lead_of(world, unit) < 0 and (melee_dice(enemy) == 0 or rounds_left(world) <= 2)
    )
    if not (worth > to_beat or unit.may_exit or harmless or needs_points):
        return False
    choose_goal(world, unit, False)
    staying = headway(world, unit.x, unit.y)
    found = False
    if plan.objective != codes.NOBODY and plan.route.points > 1:
        follow(world, unit, plan.route, unit.move, False, path)
        found = (
            worth + plan.pull * path.cost > to_beat and check_path(world, unit, path, unit.move, False) == codes.LEGAL
        )
    if not found:
        if plan.objective == codes.NOBODY:
            plan.pull = 0.0
        spots.count = 0
        add_steps(world, unit, unit.move, False, staying + to_beat - worth)
        weigh_spots(world, unit)
    while not found:
        best, most = codes.NOBODY, BARRED / 2
        for spot in range(spots.count):
            if spots.score[spot] > most:
                best, most = spot, spots.score[spot]
        if best == codes.NOBODY:
            return False
        found, spots.score[best] = step_to(world, unit, spots.x[best], spots.y[best], unit.move, path), BARRED
    propose(world, unit, codes.WITHDRAW, codes.NOBODY, codes.BREAKS_OFF, enemy.number)
    if plan.objective != codes.NOBODY and world.objectives[plan.objective].is_exit:
        take_exit(world, unit)
    return True
