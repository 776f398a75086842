"""The two plain commanders against which the others are measured."""

from skirmish.engine.commanders.approach import charge_path, may_charge, skirt_friends, step_to
from skirmish.engine.commanders.goals import choose_goal
from skirmish.engine.commanders.judgement import best_shot, bout_worth, propose, stand, take_exit, tie_break
from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.actions import allowance, check_shot
from skirmish.engine.rules.movement import check_path, copy_path, start_path
from skirmish.engine.rules.streams import random_below, random_share
from skirmish.engine.rules.trays import enemies_of, in_contact
from skirmish.engine.space.routes import follow


@kernel
def _any_waiting(world: World) -> Unit:
    side = world.state.sides[world.state.to_act]
    skip, number = random_below(world.plan.stream, side.waiting), side.first_unit
    while True:
        unit = world.state.units[number]
        if unit.status == codes.ON_TABLE and not unit.acted:
            if skip == 0:
                return unit
            skip -= 1
        number += 1


@routine
def rush(world: World) -> None:
    """Go for the nearest enemy by the shortest path, and attack as well as possible."""
    plan, path = world.plan, world.action.path
    unit = _any_waiting(world)
    if unit.contacts:
        best, most = codes.NOBODY, -1.0
        for number in enemies_of(world, unit):
            if in_contact(unit, world.state.units[number]):
                dealt = (1 + bout_worth(world, unit, world.state.units[number])[0]) * tie_break(world, number)
                if dealt > most:
                    best, most = number, dealt
        stand(world, unit, codes.FIGHT, best, codes.FIGHTS_ON)
        return
    plan.thorough = True
    choose_goal(world, unit, True)
    skirt_friends(world, unit)
    follow(world, unit, plan.route, unit.move, False, path)
    if check_path(world, unit, path, unit.move, False) != codes.LEGAL:
        start_path(path, unit)
    target, most = best_shot(world, unit, path.x[path.points - 1], path.y[path.points - 1])
    if target == codes.NOBODY:
        target, most = best_shot(world, unit, unit.x, unit.y)
        if target != codes.NOBODY:
            start_path(path, unit)
    propose(world, unit, codes.ADVANCE, target, codes.NEAREST_ENEMY, plan.quarry)
    if target == codes.NOBODY and check_path(world, unit, plan.run, 2 * unit.move, False) == codes.LEGAL:
        copy_path(plan.run, path)
        world.action.kind = codes.RUN if path.cost > unit.move else codes.ADVANCE
    take_exit(world, unit)
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if may_charge(unit, enemy) and world.action.exit == codes.NOBODY:
            dealt = bout_worth(world, unit, enemy)[0] * tie_break(world, number)
            if dealt > most and charge_path(world, unit, enemy, plan.run):
                most = dealt
                copy_path(plan.run, path)
                propose(world, unit, codes.CHARGE, number, codes.NEAREST_ENEMY, number)


@routine
def at_random(world: World) -> None:
    """Any legal action: a kind, a place and a target are each drawn evenly until they fit."""
    stream, path = world.plan.stream, world.action.path
    unit = _any_waiting(world)
    world.plan.quarry, world.plan.thorough = codes.NOBODY, True
    enemies = enemies_of(world, unit)
    while True:
        kind = codes.FIGHT + random_below(stream, 2) if unit.contacts else random_below(stream, 3)
        number = enemies.start + random_below(stream, enemies.stop - enemies.start)
        enemy = world.state.units[number]
        if kind == codes.FIGHT:
            if in_contact(unit, enemy):
                stand(world, unit, kind, number, codes.AT_RANDOM)
                return
        elif kind == codes.CHARGE:
            if may_charge(unit, enemy) and charge_path(world, unit, enemy, path):
                propose(world, unit, kind, number, codes.AT_RANDOM, number)
                return
        elif _wander(world, unit, kind):
            propose(
                world,
                unit,
                kind,
                _any_target(world, unit) if kind == codes.ADVANCE else codes.NOBODY,
                codes.AT_RANDOM,
                number,
            )
            if random_below(stream, 2):
                take_exit(world, unit)
            return


@kernel
def _wander(world: World, unit: Unit, kind: int) -> bool:
    stream, reach = world.plan.stream, allowance(unit, kind)
    if kind == codes.ADVANCE and (reach == 0 or random_below(stream, 8) == 0):
        start_path(world.action.path, unit)
        return True
    span = min(reach, world.width + world.depth)
    x, y = unit.x + span * (2 * random_share(stream) - 1), unit.y + span * (2 * random_share(stream) - 1)
    return step_to(world, unit, x, y, reach, world.action.path)


@kernel
def _any_target(world: World, unit: Unit) -> int:
    path = world.action.path
    x, y = path.x[path.points - 1], path.y[path.points - 1]
    target, choices = codes.NOBODY, 1  # holding fire is one of the choices
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if enemy.status == codes.ON_TABLE and check_shot(world, unit, x, y, enemy) == codes.LEGAL:
            choices += 1
            if random_below(world.plan.stream, choices) == 0:
                target = number
    return target
