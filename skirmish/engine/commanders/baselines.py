"""The two plain commanders against which the others are measured."""

from skirmish.engine.commanders.consequences.muster import muster
from skirmish.engine.commanders.consequences.surroundings import look_around
from skirmish.engine.commanders.options.actions import bout_with, list_bouts
from skirmish.engine.commanders.options.heading import choose_goal
from skirmish.engine.commanders.options.moves import is_walk
from skirmish.engine.commanders.options.orders import draw_legal, propose, stand, take_exit
from skirmish.engine.commanders.options.paths import charge_path, may_charge, skirt_friends, step_to
from skirmish.engine.commanders.options.targets import choose_target
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.commanders.policy.network import MOVE
from skirmish.engine.commanders.policy.scorer import begin_choice, rate
from skirmish.engine.data.action import Action, Path, copy_path, end_of, start_path
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Reason, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.actions import has_aim
from skirmish.engine.rules.aiming import actions_of, check_shot, check_special, may_fire, targets_of
from skirmish.engine.rules.bonuses import Stance, suppose
from skirmish.engine.rules.profiles import may_run, reach_of, run_of, walk_of
from skirmish.engine.rules.streams import Stream, random_below, random_share
from skirmish.engine.space.following import follow
from skirmish.engine.space.movement import check_path
from skirmish.engine.space.trays import in_contact

_WHEN_FREE = (ActionKind.ADVANCE, ActionKind.RUN, ActionKind.CHARGE)
_WHEN_ENGAGED = (ActionKind.FIGHT, ActionKind.WITHDRAW)


@routine
def any_waiting(game: Game, state: State, stream: Stream) -> int:
    if state.mover != NOBODY:
        return state.mover
    skip, number = random_below(stream, state.sides[state.to_act].waiting), game.forces[state.to_act].first_unit
    while True:
        unit = state.units[number]
        if unit.status == Status.ON_TABLE and not unit.acted:
            if skip == 0:
                return number
            skip -= 1
        number += 1


@routine
def rush(game: Game, state: State, planner: Planner, action: Action) -> None:
    """Go for the nearest enemy by the shortest path, and attack as well as possible."""
    unit, policy, least = state.units[any_waiting(game, state, planner.stream)], planner.policy, -1.0
    policy.plain = True
    muster(game, state, planner)
    look_around(game, state, planner, unit)
    planner.plan.thorough, planner.plan.pressing, planner.plan.quarry = True, True, NOBODY
    if not unit.contacts:
        least = _close_in(game, state, planner, unit, action)
    begin_choice(policy, MOVE, unit.number, NOBODY)
    first = policy.option_count
    if unit.contacts or action.exit == NOBODY:
        list_bouts(state, planner, unit)
    for place in range(first, policy.option_count):
        enemy = state.units[policy.options[place].subject]
        dealt = bout_with(game, state, planner, unit, enemy)[0]
        policy.options[place].estimate = dealt * planner.standings[enemy.number].prize
    rate(policy)
    best = draw_legal(game, state, planner, unit, planner.plan.walk)
    if best != NOBODY and policy.options[best].estimate > least:
        option, reason = policy.options[best], Reason.FIGHTS_ON if unit.contacts else Reason.NEAREST_ENEMY
        copy_path(planner.plan.walk, action.path)
        propose(action, unit, option.kind, option.subject, reason, option.subject)


@kernel
def _close_in(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> float:
    """Walk and shoot, or failing that stand and shoot, or failing that run. Returns what the shot is worth."""
    plan, path = planner.plan, action.path
    choose_goal(game, state, planner, unit)
    skirt_friends(game, state, planner, unit)
    propose(action, unit, ActionKind.ADVANCE, NOBODY, Reason.NEAREST_ENEMY, plan.quarry)
    follow(game, state, unit, plan.route, walk_of(unit), False, path)
    is_legal = check_path(game, state, unit, path, walk_of(unit), False) == Fault.LEGAL
    worth = choose_target(game, state, planner, unit, action) if is_legal else 0.0
    if not has_aim(action):
        start_path(path, unit)
        worth = choose_target(game, state, planner, unit, action)
    if not has_aim(action) and check_path(game, state, unit, plan.run, run_of(unit), False) == Fault.LEGAL:
        copy_path(plan.run, path)
        action.kind = ActionKind.ADVANCE if is_walk(unit, path) else ActionKind.RUN
    take_exit(game, state, unit, action)
    return worth


@routine
def at_random(game: Game, state: State, planner: Planner, action: Action) -> None:
    """Any legal action: a kind, a place and a target are each drawn evenly until they fit."""
    stream = planner.stream
    unit = state.units[any_waiting(game, state, stream)]
    planner.plan.quarry, planner.plan.thorough = NOBODY, True
    if state.sides[unit.side].passes and state.mover == NOBODY and random_below(stream, 2):
        stand(action, unit, ActionKind.PASS, NOBODY, Reason.AT_RANDOM)
        return
    enemies = enemies_of(game, unit)
    while True:
        kind = _WHEN_ENGAGED[random_below(stream, 2)] if unit.contacts else _WHEN_FREE[random_below(stream, 3)]
        number = enemies.start + random_below(stream, enemies.stop - enemies.start)
        enemy = state.units[number]
        if kind == ActionKind.FIGHT:
            if in_contact(unit, enemy):
                stand(action, unit, kind, number, Reason.AT_RANDOM)
                return
        elif kind == ActionKind.CHARGE:
            if may_charge(unit, enemy) and charge_path(game, state, planner, unit, enemy, action.path):
                propose(action, unit, kind, number, Reason.AT_RANDOM, number)
                return
        elif (kind != ActionKind.RUN or may_run(unit)) and _wander(game, state, stream, unit, kind, action.path):
            propose(action, unit, kind, NOBODY, Reason.AT_RANDOM, number)
            if kind == ActionKind.ADVANCE:
                _aim_at_random(game, state, stream, unit, action)
            if random_below(stream, 2):
                take_exit(game, state, unit, action)
            return


@kernel
def _wander(game: Game, state: State, stream: Stream, unit: Unit, kind: ActionKind, path: Path) -> bool:
    reach = reach_of(unit, kind)
    if kind == ActionKind.ADVANCE and (reach == 0 or random_below(stream, 8) == 0):
        start_path(path, unit)
        return True
    span = min(reach, game.width + game.depth)
    x, y = unit.x + span * (2 * random_share(stream) - 1), unit.y + span * (2 * random_share(stream) - 1)
    return step_to(game, state, unit, x, y, reach, path)


@kernel
def _aim_at_random(game: Game, state: State, stream: Stream, unit: Unit, action: Action) -> None:
    (x, y), choices = end_of(action.path), 1  # holding fire is one of the choices
    here = suppose(game, state, unit, Stance(x, y, unit.moved or action.path.points > 1))
    for weapon in range(unit.stats.weapon_count):
        for number in enemies_of(game, unit) if may_fire(unit, weapon, action.path.points > 1) else range(0):
            enemy = state.units[number]
            present = enemy.status == Status.ON_TABLE
            if present and check_shot(game, state, unit, weapon, x, y, enemy).fault == Fault.LEGAL:
                choices += 1
                if random_below(stream, choices) == 0:
                    action.target, action.weapon = number, weapon
    specials = actions_of(game, state, unit)
    while specials:
        for number in targets_of(game, state, unit, lowest_bit(specials)):
            if check_special(game, state, unit, lowest_bit(specials), number) == Fault.LEGAL:
                choices += 1
                if random_below(stream, choices) == 0:
                    action.target, action.weapon, action.special = number, 0, lowest_bit(specials)
        specials &= specials - 1
    suppose(game, state, unit, here)
