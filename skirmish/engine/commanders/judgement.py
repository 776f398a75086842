"""What shots and bouts are expected to be worth, and the choices that follow directly."""

from skirmish.engine.data import codes
from skirmish.engine.data.records import POOL_SIZES, Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.actions import may_exit
from skirmish.engine.rules.combat import attack_dice, supported_dice
from skirmish.engine.rules.movement import start_path
from skirmish.engine.rules.streams import FOR_COMMANDER, open_stream, random_bits
from skirmish.engine.rules.trays import distance_from, enemies_of
from skirmish.engine.space.geometry import smaller
from skirmish.engine.space.sight import look

CHARGE_GAP = 0.05  # where a charge stops, in the middle of what counts as contact


@kernel
def begin_plan(world: World) -> None:
    state, plan = world.state, world.plan
    open_stream(plan.stream, state.key, state.activation, FOR_COMMANDER)
    bits = random_bits(plan.stream)
    plan.salt = bits >> 36
    world.search.hand = 1.0 if bits & 1 else -1.0
    plan.whim.unit, plan.whim.goal, plan.whim.caution, plan.whim.zeal = codes.NOBODY, codes.NOBODY, 1.0, 0.0


@kernel
def odds_row(world: World, table: int, target: Unit, attack: int) -> int:
    """Where the expected wounds of this attack start. Add the capped defence dice."""
    return table + (target.living * POOL_SIZES + min(world.cap, attack)) * POOL_SIZES


@kernel
def shot_wounds(world: World, attack: int, target: Unit, extra_defence: int) -> float:
    row = odds_row(world, target.shot_odds, target, attack)
    return smaller((world.expected[row + min(world.cap, target.defence + extra_defence)]), float(target.wounds_left))


@kernel
def bout_wounds(world: World, dice: int, target: Unit, their_dice: int) -> float:
    row = odds_row(world, target.bout_odds, target, dice)
    return smaller((world.expected[row + min(world.cap, their_dice)]), float(target.wounds_left))


@kernel
def prize(unit: Unit) -> float:
    """The worth of a wound. It rises as a unit weakens, so that fire is focused and stragglers are finished."""
    return unit.worth + unit.bounty + unit.focus * (unit.starting_wounds - unit.wounds_left)


@routine
def bout_worth(world: World, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """What the unit would gain and lose in a bout with this enemy."""
    own, theirs = supported_dice(world, unit, enemy), supported_dice(world, enemy, unit)
    return bout_wounds(world, own, enemy, theirs) * prize(enemy), bout_wounds(world, theirs, unit, own) * prize(unit)


@routine
def best_shot(world: World, unit: Unit, x: float, y: float) -> tuple[int, float]:
    """The best legal target from x, y, and its worth. Only targets that could be best are looked at."""
    best, most = codes.NOBODY, 0.0
    dice = attack_dice(unit)
    if dice == 0:
        return best, most
    hopes, enemies = world.plan.hopes, enemies_of(world, unit)
    for number in enemies:
        enemy = world.state.units[number]
        hopes[number] = 0.0
        if enemy.status == codes.ON_TABLE and enemy.contacts == 0:
            distance = distance_from(unit, x, y, enemy)
            if distance <= unit.reach:
                hopes[number] = shot_wounds(world, dice, enemy, distance // world.range_step) * prize(enemy)
                hopes[number] *= tie_break(world, number)
    while True:
        target, hope = codes.NOBODY, most
        for number in enemies:
            if hopes[number] > hope:
                target, hope = number, hopes[number]
        if target == codes.NOBODY:
            return best, most
        hopes[target] = 0.0
        enemy = world.state.units[target]
        if look(world, x, y, unit.radius, enemy.x, enemy.y, enemy.radius):
            extra = distance_from(unit, x, y, enemy) // world.range_step + world.sighting.cover
            worth = shot_wounds(world, dice, enemy, extra) * prize(enemy) * tie_break(world, target)
            if worth > most:
                best, most = target, worth


@kernel
def tie_break(world: World, number: int) -> float:
    """A factor just over 1, drawn anew for each activation, so that no tie goes to whatever is listed first."""
    mixed = ((number + 1) * 40503 ^ world.plan.salt) * 48271 & 0xFFFFFFF
    return 1 + ((mixed ^ mixed >> 13) * 69621 >> 12 & 0xFFFF) * 1e-10


@kernel
def propose(world: World, unit: Unit, kind: int, target: int, reason: int, about: int) -> None:
    """Fill in all of the action but its path."""
    action = world.action
    action.unit, action.kind, action.target, action.exit = unit.number, kind, target, codes.NOBODY
    action.reason, action.about = reason, about


@kernel
def stand(world: World, unit: Unit, kind: int, target: int, reason: int) -> None:
    propose(world, unit, kind, target, reason, target)
    start_path(world.action.path, unit)


@routine
def take_exit(world: World, unit: Unit) -> bool:
    """Leave the table instead of shooting, if the action ends where the unit may."""
    action = world.action
    x, y = action.path.x[action.path.points - 1], action.path.y[action.path.points - 1]
    best = codes.NOBODY
    for number in range(world.objective_count):
        if may_exit(world, unit, x, y, number) and (
            best < 0 or world.objectives[number].points > world.objectives[best].points
        ):
            best = number
    if best != codes.NOBODY:
        action.exit, action.target = best, codes.NOBODY
    return best != codes.NOBODY
