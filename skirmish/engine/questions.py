"""What a player may ask before acting. No answer changes the battle or rolls a die."""

from skirmish.engine.commanders.judgement import CHARGE_GAP
from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.actions import check_shot
from skirmish.engine.rules.combat import attack_dice, fiercest_contact, supported_dice
from skirmish.engine.rules.movement import FAR, copy_path, crowding, ground_under, on_table
from skirmish.engine.rules.trays import CONTACT, count_contacts, distance_from
from skirmish.engine.space.geometry import hundredths, length, on_grain
from skirmish.engine.space.routes import aim, find_route, follow
from skirmish.engine.space.sight import look


@routine
def answer(world: World) -> int:
    """Answer `world.question`, or return why there is no answer."""
    question, action = world.question, world.action
    unit = world.state.units[action.unit]
    world.search.hand = 1.0
    if question.kind == codes.ROUTE_TO:
        fault = _route_to(world, unit, question.x, question.y, FAR)
        copy_path(world.found, action.path)
        return fault
    if question.kind == codes.CHARGE_AT:
        return _charge_at(world, unit, world.state.units[action.target])
    if question.kind == codes.SHOT_DICE:
        target = world.state.units[action.target]
        question.distance = distance_from(unit, question.x, question.y, target)
        question.own_dice, question.range_dice = attack_dice(unit), question.distance // world.range_step
        return check_shot(world, unit, question.x, question.y, target)
    if question.kind == codes.BOUT_DICE:
        action.target = fiercest_contact(world, unit) if action.target == codes.NOBODY else action.target
        target = world.state.units[action.target]
        question.own_dice, question.their_dice = (
            supported_dice(world, unit, target),
            supported_dice(world, target, unit),
        )
    elif question.kind == codes.RECOUNT:
        _recount(world)
    else:
        _fill_grid(world, unit)
    return codes.LEGAL


@routine
def _route_to(world: World, unit: Unit, x: float, y: float, limit: float) -> int:
    x, y = on_grain(x), on_grain(y)
    if not on_table(world, unit, x, y):
        return codes.OFF_TABLE
    ground = ground_under(world, unit, x, y)
    if ground != codes.NOBODY:
        return codes.IMPASSABLE if ground < world.first_deep else codes.TOO_DEEP
    fault = crowding(world, unit, x, y, False)
    if fault != codes.LEGAL:
        return fault
    aim(world, x, y, 0.0, limit, False)
    world.search.worth_detour = 0.0
    return codes.LEGAL if find_route(world, unit) else codes.NO_ROUTE


@kernel
def _charge_at(world: World, unit: Unit, enemy: Unit) -> int:
    aim(world, enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP, FAR, True)
    world.search.worth_detour = 0.0
    if not find_route(world, unit):
        return codes.NO_ROUTE
    if world.found.cost > 2 * unit.move + CONTACT - CHARGE_GAP:
        copy_path(world.found, world.action.path)
    else:
        follow(world, unit, world.found, 2 * unit.move, True, world.action.path)
    return codes.LEGAL


@kernel
def _fill_grid(world: World, unit: Unit) -> None:
    """For each point, the cost of moving there, or the dice that a target there would gain; -1 for neither."""
    question, path = world.question, world.action.path
    from_x, from_y = path.x[path.points - 1], path.y[path.points - 1]
    for row in range(question.rows):
        for column in range(question.columns):
            x, y = question.x + column * question.pitch, question.y + row * question.pitch
            value = -1.0
            if question.kind == codes.MOVE_COSTS:
                if _route_to(world, unit, x, y, 2 * unit.move + 0.01) == codes.LEGAL:
                    value = world.found.cost
            else:
                distance = max(0, hundredths(length(x - from_x, y - from_y) - unit.radius - question.radius))
                if distance <= unit.reach and look(world, from_x, from_y, unit.radius, x, y, question.radius):
                    value = distance // world.range_step + world.sighting.cover
            question.grid[row * question.columns + column] = value


@kernel
def _recount(world: World) -> None:
    """Work out again all that follows from the units' own state, after a position is restored."""
    state = world.state
    for number in range(2):
        side = state.sides[number]
        side.on_table = side.waiting = side.exited = 0
        side.vital_lost = False
    for number in range(world.unit_count):
        state.units[number].contacts = 0
    for number in range(world.unit_count):
        unit = state.units[number]
        side = state.sides[unit.side]
        if unit.status == codes.ON_TABLE:
            side.on_table += 1
            side.waiting += not unit.acted
            if unit.side == 0:
                count_contacts(world, unit, 1)
        elif unit.status == codes.EXITED:
            side.exited += 1
        else:
            side.vital_lost |= unit.vital
