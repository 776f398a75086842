"""Weighing a place to stand: the shot that it gives, the fire that it draws, and the ground that it gains."""

from skirmish.engine import codes
from skirmish.engine.combat import attack_dice, melee_dice
from skirmish.engine.commanders.judgement import bout_wounds, odds_row, prize
from skirmish.engine.commanders.sight_map import SEEN, cell_at, own_cover, sight_row, survey, their_cover
from skirmish.engine.compiling import kernel
from skirmish.engine.geometry import length
from skirmish.engine.records import MOST_FOES, Foe, Unit, World
from skirmish.engine.trays import CONTACT, enemies_of

BARRED = -1e9
_DRAWN_FIRE = 0.35  # an enemy has other targets, and may move before it shoots


@kernel
def note_foes(world: World, unit: Unit) -> None:
    """List the nearest enemies in the plan."""
    plan, gaps, enemies = world.plan, world.plan.hopes, enemies_of(world, unit)
    for number in enemies:
        enemy = world.state.units[number]
        gaps[number] = (enemy.x - unit.x) * (enemy.x - unit.x) + (enemy.y - unit.y) * (enemy.y - unit.y)
    crowded = world.state.sides[1 - unit.side].on_table > MOST_FOES
    plan.foe_count = 0
    for number in enemies:
        if world.state.units[number].status == codes.ON_TABLE and plan.foe_count < MOST_FOES:
            nearer = 0
            for other in range(enemies.start, enemies.stop if crowded else enemies.start):
                nearer += gaps[other] < gaps[number] and world.state.units[other].status == codes.ON_TABLE
            if nearer < MOST_FOES:
                _note_foe(world, unit, world.state.units[number], plan.foes[plan.foe_count])
                plan.foe_count += 1


@kernel
def _note_foe(world: World, unit: Unit, enemy: Unit, foe: Foe) -> None:
    foe.unit, foe.x, foe.y, foe.radii = enemy.number, enemy.x, enemy.y, unit.radius + enemy.radius
    foe.sight_row = sight_row(world.sight_map, unit, enemy, cell_at(world, enemy.x, enemy.y))
    free = enemy.contacts == 0
    foe.prize, foe.defence = prize(enemy), enemy.defence
    foe.prize_range = unit.reach / 100 if free and attack_dice(unit) else -1.0
    foe.prize_row = odds_row(world, enemy.shot_odds, enemy, attack_dice(unit))
    # An enemy that has acted in the last round will never act again.
    fear = world.plan.caution * _DRAWN_FIRE * (not (enemy.acted and world.state.round_number == world.round_limit))
    foe.menace = fear * prize(unit)
    foe.menace_range = enemy.reach / 100 + enemy.move if free and attack_dice(enemy) else -1.0
    foe.menace_row = odds_row(world, unit.shot_odds, unit, attack_dice(enemy))
    own, theirs = melee_dice(unit), melee_dice(enemy)
    loss = bout_wounds(world, theirs, unit, own) * prize(unit) - bout_wounds(world, own, enemy, theirs) * foe.prize
    foe.charge_reach = 2 * enemy.move if free and loss > 0 else -1.0
    foe.charge_menace = 2 * fear * loss


@kernel
def weigh_place(world: World, unit: Unit, x: float, y: float, may_shoot: bool) -> float:
    """The best shot from here less the harm to be feared; BARRED if an enemy is too close."""
    plan, grid = world.plan, world.sight_map
    cell = cell_at(world, x, y)
    per_step = 100 / world.range_step
    shot = harm = 0.0
    for place in range(plan.foe_count):
        foe = plan.foes[place]
        gap = length(foe.x - x, foe.y - y) - foe.radii
        if gap < CONTACT:
            return BARRED
        if gap > max(foe.prize_range, foe.menace_range, foe.charge_reach):
            continue
        entry = int(grid.entries[foe.sight_row + cell]) if grid.cells else 0
        if entry == 0:
            entry = survey(world, unit, x, y, world.state.units[foe.unit], foe.sight_row)
        bands = int((gap + 0.005) * per_step)
        seen = 1.0 if entry & SEEN else 0.0
        dealt = float(world.expected[foe.prize_row + min(world.cap, foe.defence + bands + their_cover(entry))])
        taken = float(world.expected[foe.menace_row + min(world.cap, unit.defence + bands + own_cover(entry))])
        shot = max(shot, dealt * foe.prize * seen * (gap <= foe.prize_range))
        danger = max(taken * foe.menace * (gap <= foe.menace_range), foe.charge_menace * (gap <= foe.charge_reach))
        harm += danger * (0.3 + 0.7 * seen)
    return shot * may_shoot - harm


@kernel
def headway(world: World, unit: Unit, x: float, y: float) -> float:
    """The worth of a straight step to x, y, for the plan's goal."""
    plan, route = world.plan, world.plan.route
    from_goal = max(0.0, length(plan.goal_x - x, plan.goal_y - y) - plan.goal_near)
    if route.points > 2:  # only nearing the route's first corner counts
        gained = length(route.x[1] - unit.x, route.y[1] - unit.y) - length(route.x[1] - x, route.y[1] - y)
    else:
        gained = max(0.0, length(plan.goal_x - unit.x, plan.goal_y - unit.y) - plan.goal_near) - from_goal
    return plan.pull * gained + (plan.arrival if from_goal == 0 else 0.0)
