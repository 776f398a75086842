"""Weighing places to stand: the shot that each gives, the fire that it draws, and the ground that it gains."""

from skirmish.engine.commanders import weights
from skirmish.engine.commanders.judgement import bout_wounds, odds_row, prize
from skirmish.engine.commanders.sight_map import SEEN, cell_at, own_cover, sight_row, survey, their_cover
from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.combat import attack_dice, melee_dice
from skirmish.engine.rules.movement import on_table
from skirmish.engine.rules.trays import CONTACT, enemies_of
from skirmish.engine.space.geometry import larger, length

BARRED = -1e9
_MOST_FOES = 6

_HALF = 0.7071067811865476
# Steps as (forward, left), in moves: eight all round, then four short ones
_FORWARD = (1.0, _HALF, _HALF, 0.0, 0.0, -_HALF, -_HALF, -1.0, _HALF / 2, _HALF / 2, -_HALF / 2, -_HALF / 2)
_LEFT = (0.0, _HALF, -_HALF, 1.0, -1.0, _HALF, -_HALF, 0.0, _HALF / 2, -_HALF / 2, _HALF / 2, -_HALF / 2)


@kernel
def add_spot(world: World, x: float, y: float, may_shoot: bool, score: float) -> None:
    spots = world.plan.spots
    spot = spots.count
    spots.x[spot], spots.y[spot], spots.may_shoot[spot], spots.score[spot] = x, y, may_shoot, score
    spots.shot[spot], spots.cell[spot] = 0.0, cell_at(world, x, y)
    spots.count = spot + 1


@routine
def add_steps(world: World, unit: Unit, reach: float, may_shoot: bool, least: float) -> None:
    """Add the straight steps whose headway is over `least`.

    They are measured from the way that the unit is heading, so that no compass direction is favoured.
    """
    plan, hand = world.plan, world.search.hand
    routed = plan.route.points > 1
    dx = (plan.route.x[1] if routed else plan.goal_x) - unit.x
    dy = (plan.route.y[1] if routed else plan.goal_y) - unit.y
    span = length(dx, dy)
    dx, dy = (dx / span, dy / span) if span > 1e-6 else (hand, 0.0)
    dx, dy = dx * (reach - 0.0004), dy * (reach - 0.0004)
    for step in range(len(_FORWARD)):
        forward, left = _FORWARD[step], _LEFT[step] * hand
        x, y = unit.x + dx * forward - dy * left, unit.y + dy * forward + dx * left
        score = headway(world, x, y) - 1e-9 * (step + 1)
        if score > least and on_table(world, unit, x, y):
            add_spot(world, x, y, may_shoot, score)


@kernel
def headway(world: World, x: float, y: float) -> float:
    """The worth of a straight step to x, y, for the plan's goal. If the route bends, only its first corner counts."""
    plan = world.plan
    remaining = larger(0.0, length(plan.guide_x - x, plan.guide_y - y) - plan.guide_near)
    return plan.pull * (plan.guide_gap - remaining) + (plan.arrival if remaining == 0 else 0.0)


@routine
def weigh_spots(world: World, unit: Unit) -> None:
    """Add to each spot's score its best shot, less the harm to be feared there from the nearest enemies."""
    spots, farthest = world.plan.spots, _foe_horizon(world, unit)
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if enemy.status == codes.ON_TABLE and _squared_gap(unit, enemy) <= farthest:
            _weigh_foe(world, unit, enemy)
    for spot in range(spots.count):
        spots.score[spot] += spots.shot[spot] * spots.may_shoot[spot]


@kernel
def _squared_gap(unit: Unit, enemy: Unit) -> float:
    return (enemy.x - unit.x) * (enemy.x - unit.x) + (enemy.y - unit.y) * (enemy.y - unit.y)


@kernel
def _foe_horizon(world: World, unit: Unit) -> float:
    """The squared distance within which the nearest few enemies stand."""
    if world.state.sides[1 - unit.side].on_table <= _MOST_FOES:
        return 1e18
    nearest = world.plan.hopes
    for place in range(_MOST_FOES):
        nearest[place] = 1e18
    for number in enemies_of(world, unit):
        if world.state.units[number].status == codes.ON_TABLE:
            gap, place = _squared_gap(unit, world.state.units[number]), _MOST_FOES
            while place > 0 and nearest[place - 1] > gap:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = gap
    return nearest[_MOST_FOES - 1] + 1e-6


@kernel
def _weigh_foe(world: World, unit: Unit, enemy: Unit) -> None:
    spots, grid, expected, cap = world.plan.spots, world.sight_map, world.expected, world.cap
    free, their_prize, own_prize = enemy.contacts == 0, prize(enemy), prize(unit)
    own_range = unit.reach / 100 if free and attack_dice(unit) else -1.0
    their_range = enemy.reach / 100 + enemy.move if free and attack_dice(enemy) else -1.0
    own, theirs = melee_dice(unit), melee_dice(enemy)
    loss = bout_wounds(world, theirs, unit, own) * own_prize - bout_wounds(world, own, enemy, theirs) * their_prize
    charge_reach = 2 * enemy.move if free and loss > 0 else -1.0
    # An enemy that has acted in the last round will never act again.
    fear = (
        world.plan.caution * weights.DRAWN_FIRE * (not (enemy.acted and world.state.round_number == world.round_limit))
    )
    menace, charge_menace = fear * own_prize, weights.DRAWN_CHARGE * fear * loss
    x, y, radii, per_step = enemy.x, enemy.y, unit.radius + enemy.radius, 100 / world.range_step
    if length(x - unit.x, y - unit.y) - radii - 2 * unit.move > max(own_range, their_range, charge_reach, CONTACT):
        return
    own_row = odds_row(world, enemy.shot_odds, enemy, attack_dice(unit))
    their_row = odds_row(world, unit.shot_odds, unit, attack_dice(enemy))
    row = sight_row(grid, unit, enemy, cell_at(world, x, y))
    for spot in range(spots.count):
        gap = length(x - spots.x[spot], y - spots.y[spot]) - radii
        entry = int(grid.entries[row + spots.cell[spot]])
        if entry == 0:
            entry = survey(world, unit, spots.x[spot], spots.y[spot], enemy, row)
        bands, seen = int(larger(0.0, gap + 0.005) * per_step), (entry & SEEN) / SEEN
        dealt = expected[own_row + min(cap, enemy.defence + bands + their_cover(entry))]
        taken = expected[their_row + min(cap, unit.defence + bands + own_cover(entry))]
        spots.shot[spot] = larger(spots.shot[spot], dealt * their_prize * seen * (gap <= own_range))
        danger = larger(taken * menace * (gap <= their_range), charge_menace * (gap <= charge_reach))
        spots.score[spot] += BARRED * (gap < CONTACT) - danger * (weights.UNSEEN + (1 - weights.UNSEEN) * seen)
