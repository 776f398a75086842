"""An activation: whether `world.action` is legal, and what it does. Players and commanders both come here."""

from skirmish.engine.data import codes
from skirmish.engine.data.log import log, log_place
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.combat import attack_dice, fiercest_contact, fight, shoot
from skirmish.engine.rules.movement import check_path
from skirmish.engine.rules.streams import FOR_DICE, open_stream
from skirmish.engine.rules.trays import (
    CONTACT,
    count_contacts,
    distance_from,
    is_within,
    leave_table,
    reaches_objective,
)
from skirmish.engine.space.geometry import hundredths
from skirmish.engine.space.sight import look


@kernel
def allowance(unit: Unit, kind: int) -> float:
    if kind == codes.FIGHT:
        return 0.0
    return 2 * unit.move if kind == codes.RUN or kind == codes.CHARGE else unit.move


@routine
def check_action(world: World) -> int:
    """Why the action is illegal, or LEGAL."""
    state, action = world.state, world.action
    unit = state.units[action.unit]
    if state.ending != codes.UNDECIDED:
        return codes.BATTLE_OVER
    if unit.side != state.to_act or unit.acted or unit.status != codes.ON_TABLE:
        return codes.NOT_ITS_TURN
    if (unit.contacts > 0) != (action.kind >= codes.FIGHT):
        return codes.IS_ENGAGED if unit.contacts else codes.IS_FREE
    melee = action.kind == codes.CHARGE or action.kind == codes.FIGHT
    fault = check_path(world, unit, action.path, allowance(unit, action.kind), melee)
    if fault != codes.LEGAL:
        return fault
    x, y = action.path.x[action.path.points - 1], action.path.y[action.path.points - 1]
    if action.exit != codes.NOBODY:
        return (
            codes.LEGAL
            if action.target == codes.NOBODY and may_exit(world, unit, x, y, action.exit) and not melee
            else codes.NO_EXIT
        )
    if action.target == codes.NOBODY:
        return codes.NOT_AN_ENEMY if melee else codes.LEGAL
    target = state.units[action.target]
    if target.side == unit.side or target.status != codes.ON_TABLE:
        return codes.NOT_AN_ENEMY
    if not melee:
        return check_shot(world, unit, x, y, target) if action.kind == codes.ADVANCE else codes.NO_SHOT
    if action.kind == codes.CHARGE and not look(world, unit.x, unit.y, unit.radius, target.x, target.y, target.radius):
        return codes.OUT_OF_SIGHT
    return codes.LEGAL if is_within(unit, x, y, target, CONTACT) else codes.NO_CONTACT


@kernel
def may_exit(world: World, unit: Unit, x: float, y: float, number: int) -> bool:
    objective = world.objectives[number]
    return objective.is_exit and objective.open_to[unit.number] != 0 and reaches_objective(unit, x, y, objective)


@routine
def check_shot(world: World, unit: Unit, x: float, y: float, target: Unit) -> int:
    """Why the unit could not shoot this enemy from x, y, or LEGAL, with the cover in `world.sighting`."""
    if attack_dice(unit) == 0:
        return codes.NO_DICE
    if target.contacts:
        return codes.TARGET_ENGAGED
    if distance_from(unit, x, y, target) > unit.reach:
        return codes.OUT_OF_RANGE
    return codes.LEGAL if look(world, x, y, unit.radius, target.x, target.y, target.radius) else codes.OUT_OF_SIGHT


@routine
def perform(world: World) -> None:
    """Carry out the action that `check_action` has just passed."""
    state, action = world.state, world.action
    unit = state.units[action.unit]
    open_stream(world.dice.stream, state.key, state.activation, FOR_DICE)
    state.activation += 1
    unit.acted = True
    state.sides[unit.side].waiting -= 1
    log(world, codes.ACTIVATED, unit.number, action.kind, action.reason, action.about)
    if action.kind == codes.WITHDRAW:
        fight(world, unit, state.units[fiercest_contact(world, unit)], True)
        if unit.status != codes.ON_TABLE:
            return
    if action.path.points > 1:
        _move(world, unit)
    if action.exit != codes.NOBODY:
        leave_table(world, unit, codes.EXITED)
        score(world, unit.side, action.exit)
    elif action.target != codes.NOBODY:
        if action.kind == codes.ADVANCE:
            shoot(world, unit, state.units[action.target])
        else:
            fight(world, unit, state.units[action.target], False)


@kernel
def _move(world: World, unit: Unit) -> None:
    path = world.action.path
    if unit.contacts:
        count_contacts(world, unit, -1)
    unit.x, unit.y = path.x[path.points - 1], path.y[path.points - 1]
    if world.action.kind != codes.ADVANCE:
        count_contacts(world, unit, 1)
    if world.logging:
        log(world, codes.MOVED, unit.number, hundredths(path.cost), 0, 0)
        for point in range(path.points):
            log_place(world, codes.WAYPOINT, unit.number, path.x[point], path.y[point])


@kernel
def score(world: World, side: int, objective: int) -> None:
    points = world.objectives[objective].points
    world.state.sides[side].points += points
    log(world, codes.SCORED, side, objective, points, world.state.sides[side].points)
