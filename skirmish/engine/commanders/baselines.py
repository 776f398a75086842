"""The two plain commanders against which the others are measured."""

from skirmish.engine.commanders.candidates.choosing import WORST, best_legal, open_fire, propose, stand, take_exit
from skirmish.engine.commanders.candidates.listing import is_walk, list_charges, list_fights
from skirmish.engine.commanders.candidates.paths import charge_path, may_charge, skirt_friends, step_to
from skirmish.engine.commanders.evaluation.attacks import best_shot, bout_worth
from skirmish.engine.commanders.evaluation.goals import list_goals, stake_enemies_alike
from skirmish.engine.commanders.evaluation.guarding import clear_bounties
from skirmish.engine.commanders.heading import choose_goal
from skirmish.engine.commanders.planner import Planner, tie_break, weights_of
from skirmish.engine.data.action import Action, Path, copy_path, end_of, start_path
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Reason, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import check_shot, may_fire
from skirmish.engine.rules.profiles import allowance, may_run, run_of, walk_of
from skirmish.engine.rules.streams import Stream, random_below, random_share
from skirmish.engine.space.movement import check_path
from skirmish.engine.space.routes.following import follow
from skirmish.engine.space.trays import in_contact

_WHEN_FREE = (ActionKind.ADVANCE, ActionKind.RUN, ActionKind.CHARGE)
_WHEN_ENGAGED = (ActionKind.FIGHT, ActionKind.WITHDRAW)


@kernel
def _any_waiting(game: Game, state: State, stream: Stream) -> int:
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
    unit, candidates = state.units[_any_waiting(game, state, planner.stream)], planner.candidates
    planner.weights, planner.plan.thorough, candidates.count = weights_of(planner, unit), True, 0
    clear_bounties(game, state, planner)
    for number in enemies_of(game, unit):
        planner.plan.target_favour[number] = 1.0
    if unit.contacts:
        list_fights(game, state, candidates, unit)
        least, kind, reason = WORST, ActionKind.FIGHT, Reason.FIGHTS_ON
    else:
        least, kind, reason = _close_in(game, state, planner, unit, action), ActionKind.CHARGE, Reason.NEAREST_ENEMY
        if action.exit == NOBODY:
            list_charges(game, state, candidates, unit)
    for place in range(candidates.count):
        dealt = bout_worth(game, state, planner, unit, state.units[candidates.target[place]])[0]
        candidates.score[place] = ((unit.contacts > 0) + dealt) * tie_break(planner, candidates.target[place])
    best = best_legal(game, state, planner, unit, least, planner.plan.walk)
    if best != NOBODY:
        copy_path(planner.plan.walk, action.path)
        propose(action, unit, kind, candidates.target[best], reason, candidates.target[best])


@kernel
def _close_in(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> float:
    """Walk and shoot, or failing that stand and shoot, or failing that run. Returns what the shot is worth."""
    plan, path = planner.plan, action.path
    stake_enemies_alike(game, state, planner, unit)
    list_goals(game, state, planner, unit)
    choose_goal(game, state, planner, unit)
    skirt_friends(game, state, planner, unit)
    follow(game, state, unit, plan.route, walk_of(unit), False, path)
    if check_path(game, state, unit, path, walk_of(unit), False) != Fault.LEGAL:
        start_path(path, unit)
    shot = best_shot(game, state, planner, unit, path)
    if shot.target == NOBODY:
        start_path(plan.spare, unit)
        shot = best_shot(game, state, planner, unit, plan.spare)
        if shot.target != NOBODY:
            start_path(path, unit)
    propose(action, unit, ActionKind.ADVANCE, NOBODY, Reason.NEAREST_ENEMY, plan.quarry)
    open_fire(action, shot)
    if shot.target == NOBODY and check_path(game, state, unit, plan.run, run_of(unit), False) == Fault.LEGAL:
        copy_path(plan.run, path)
        action.kind = ActionKind.ADVANCE if is_walk(unit, path) else ActionKind.RUN
    take_exit(game, unit, action)
    return shot.worth


@routine
def at_random(game: Game, state: State, planner: Planner, action: Action) -> None:
    """Any legal action: a kind, a place and a target are each drawn evenly until they fit."""
    stream = planner.stream
    unit = state.units[_any_waiting(game, state, stream)]
    planner.plan.quarry, planner.plan.thorough = NOBODY, True
    if state.sides[unit.side].passes and random_below(stream, 2):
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
                take_exit(game, unit, action)
            return


@kernel
def _wander(game: Game, state: State, stream: Stream, unit: Unit, kind: ActionKind, path: Path) -> bool:
    reach = allowance(unit.stats.move, kind)
    if kind == ActionKind.ADVANCE and (reach == 0 or random_below(stream, 8) == 0):
        start_path(path, unit)
        return True
    span = min(reach, game.width + game.depth)
    x, y = unit.x + span * (2 * random_share(stream) - 1), unit.y + span * (2 * random_share(stream) - 1)
    return step_to(game, state, unit, x, y, reach, path)


@kernel
def _aim_at_random(game: Game, state: State, stream: Stream, unit: Unit, action: Action) -> None:
    (x, y), choices = end_of(action.path), 1  # holding fire is one of the choices
    for weapon in range(unit.stats.weapon_count):
        for number in enemies_of(game, unit) if may_fire(unit, weapon, action.path.points > 1) else range(0):
            enemy = state.units[number]
            present = enemy.status == Status.ON_TABLE
            if present and check_shot(game, state, unit, weapon, x, y, enemy).fault == Fault.LEGAL:
                choices += 1
                if random_below(stream, choices) == 0:
                    action.target, action.weapon = number, weapon
