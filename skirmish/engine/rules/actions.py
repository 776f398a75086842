"""An activation: whether an action is legal, and what it does. Players and commanders both come here."""

from skirmish.engine.data import events as e
from skirmish.engine.data.action import Action, Path, copy_path, end_of, start_path
from skirmish.engine.data.codes import NOBODY, ActionKind, Ending, Fault, Stat, Status, stat_bits
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.log import Log, emit, emit_item, end_list
from skirmish.engine.data.specials import When
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.aiming import Ruling, check_aim, check_shot, check_special, may_fire
from skirmish.engine.rules.bonuses import Stance, count_specials, suppose
from skirmish.engine.rules.combat import fiercest_contact, fight, reveal, shoot
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.loot import pick_up
from skirmish.engine.rules.presence import leave_table, move_to
from skirmish.engine.rules.profiles import change, is_too_dark, is_unseen, may_run, reach_of
from skirmish.engine.rules.specials.conditions import is_live
from skirmish.engine.rules.specials.effects import grant_move
from skirmish.engine.rules.specials.moments import after_move, all_of, at_moment, attack_with_specials
from skirmish.engine.rules.specials.telling import tell_standing
from skirmish.engine.rules.streams import FOR_DICE, open_stream
from skirmish.engine.rules.victory import may_score, score
from skirmish.engine.space.areas import reaches_objective
from skirmish.engine.space.following import follow
from skirmish.engine.space.geometry import TIE, hundredths
from skirmish.engine.space.movement import check_path
from skirmish.engine.space.sight import look_at
from skirmish.engine.space.trays import CONTACT, distance_from, in_contact, is_within

_FOR_ACTING = stat_bits(Stat.MOVE, *(stat for stat in Stat if stat >= Stat.CANNOT_SHOOT))


@routine
def check_action(game: Game, state: State, action: Action) -> Ruling:
    """Whether the action is legal. Its path's cost is filled in."""
    unit, fault = state.units[action.unit], _check_all_but_shot(game, state, action)
    if fault != Fault.LEGAL or action.kind != ActionKind.ADVANCE or not has_aim(action):
        return Ruling(fault, 0)
    x, y = end_of(action.path)
    here = suppose(game, state, unit, Stance(x, y, unit.moved or action.path.points > 1))
    ruling = _check_aim(game, state, unit, action, x, y)
    suppose(game, state, unit, here)
    return ruling


@kernel
def has_aim(action: Action) -> bool:
    return (action.target != NOBODY) | (action.special != NOBODY)


@routine
def _check_aim(game: Game, state: State, unit: Unit, action: Action, x: float, y: float) -> Ruling:
    if action.special != NOBODY:
        return Ruling(check_special(game, state, unit, action.special, action.target), 0)
    target = state.units[action.target]
    if not may_fire(unit, action.weapon, action.path.points > 1):
        return Ruling(Fault.MOVED, 0)
    if action.sighted:
        distance = distance_from(unit, x, y, target)
        return Ruling(check_aim(game, state, unit, action.weapon, distance, target), action.cover)
    return check_shot(game, state, unit, action.weapon, x, y, target)


@kernel
def _check_turn(state: State, unit: Unit, action: Action) -> Fault:
    kind = action.kind
    if state.ending != Ending.UNDECIDED:
        return Fault.BATTLE_OVER
    if state.mover != NOBODY:
        is_its_move = kind == ActionKind.MOVE and unit.number == state.mover
        return Fault.LEGAL if is_its_move and action.exit == NOBODY and not has_aim(action) else Fault.MOVE_OWED
    if kind == ActionKind.PASS:
        return Fault.LEGAL if unit.side == state.to_act and state.sides[unit.side].passes else Fault.NO_PASS
    if unit.side != state.to_act or unit.acted or unit.status != Status.ON_TABLE or kind == ActionKind.MOVE:
        return Fault.NOT_ITS_TURN
    if (unit.contacts > 0) != (kind == ActionKind.FIGHT or kind == ActionKind.WITHDRAW):
        return Fault.IS_ENGAGED if unit.contacts else Fault.IS_FREE
    if kind == ActionKind.RUN and not may_run(unit):
        return Fault.FORBIDDEN if unit.carrying == NOBODY else Fault.CARRYING
    is_rooted = change(unit, Stat.CANNOT_MOVE) > 0 and action.path.points > 1
    is_cowed = change(unit, Stat.CANNOT_CHARGE) > 0 and kind == ActionKind.CHARGE
    return Fault.FORBIDDEN if is_rooted or is_cowed else Fault.LEGAL


@kernel
def _check_all_but_shot(game: Game, state: State, action: Action) -> Fault:
    unit, kind = state.units[action.unit], action.kind
    fault = _check_turn(state, unit, action)
    if fault != Fault.LEGAL or kind == ActionKind.PASS or (kind == ActionKind.MOVE and action.path.points == 1):
        return fault
    melee, reach = kind == ActionKind.CHARGE or kind == ActionKind.FIGHT, reach_of(unit, kind)
    if not (action.path.cleared and action.path.cost <= reach + TIE):
        fault = check_path(game, state, unit, action.path, reach, melee)
        if fault != Fault.LEGAL:
            return fault
    x, y = end_of(action.path)
    if action.exit != NOBODY:
        leaves = not (has_aim(action) or melee) and may_exit(game, state, unit, x, y, game.objectives[action.exit])
        return Fault.LEGAL if leaves else Fault.NO_EXIT
    if action.special != NOBODY:
        return Fault.LEGAL if kind == ActionKind.ADVANCE else Fault.NO_SHOT
    if action.target == NOBODY:
        return Fault.NOT_AN_ENEMY if melee else Fault.LEGAL
    target = state.units[action.target]
    if target.side == unit.side or target.status != Status.ON_TABLE:
        return Fault.NOT_AN_ENEMY
    if not melee:
        return Fault.LEGAL if kind == ActionKind.ADVANCE else Fault.NO_SHOT
    if kind == ActionKind.CHARGE and check_view(unit, target) != Fault.LEGAL:
        return check_view(unit, target)
    if kind == ActionKind.CHARGE and not (action.sighted or look_at(game, unit, unit.x, unit.y, target).seen):
        return Fault.OUT_OF_SIGHT
    return Fault.LEGAL if is_within(unit, x, y, target, CONTACT) else Fault.NO_CONTACT


@kernel
def check_view(unit: Unit, target: Unit) -> Fault:
    """Why it could not charge from so far away."""
    distance = distance_from(unit, unit.x, unit.y, target)
    return (
        Fault.HIDDEN if is_unseen(target, distance) else Fault.TOO_DARK if is_too_dark(unit, distance) else Fault.LEGAL
    )


@kernel
def may_exit(game: Game, state: State, unit: Unit, x: float, y: float, objective: Objective) -> bool:
    is_open = objective.is_exit and may_score(unit, objective) and is_live(game, state, objective.number)
    return is_open and reaches_objective(game, unit, x, y, objective)


@routine
def perform(game: Game, state: State, dice: Dice, log: Log, action: Action, ruling: Ruling) -> None:
    """Carry out an action that `check_action` has passed."""
    unit, state.steps = state.units[action.unit], 0
    open_stream(dice.stream, state.key, state.activations, FOR_DICE)
    if action.kind == ActionKind.PASS:
        state.sides[unit.side].passes -= 1
        emit(log, e.Pass, (unit.side,))
        return
    state.activations += 1
    if action.kind == ActionKind.MOVE:
        emit(log, e.FreeMove, (unit.number,))
        unit.owed = 0.0
    else:
        unit.acted = True
        state.sides[unit.side].waiting -= 1
        emit(log, e.Activation, (unit.number, action.kind, action.reason, action.about))
        if game.has_specials:
            _activate(game, state, dice, log, unit, action.kind)
    _carry_out(game, state, dice, log, unit, action, ruling.cover)
    if game.has_loot and action.kind != ActionKind.MOVE:
        pick_up(game, state, log, unit)
    if game.has_specials and (unit.charging or unit.carrying != NOBODY):
        unit.charging = False
        count_specials(game, state)


@kernel
def _activate(game: Game, state: State, dice: Dice, log: Log, unit: Unit, kind: ActionKind) -> None:
    """Its order has been given, so any move that it gains now is taken afterwards."""
    move, unit.charging = unit.move, kind == ActionKind.CHARGE
    tell_standing(game, state, log, unit, _FOR_ACTING, NOBODY)
    at_moment(game, state, dice, log, When.ACTIVATING, unit, NOBODY, all_of(unit))
    if unit.move > move + 0.005 and unit.status == Status.ON_TABLE:
        grant_move(log, unit, unit.move - move)


@kernel
def _carry_out(game: Game, state: State, dice: Dice, log: Log, unit: Unit, action: Action, cover: int) -> None:
    """Once any special has acted, what is left of the order is checked again, and dropped if it cannot be done."""
    kind = action.kind
    if kind == ActionKind.WITHDRAW and unit.contacts:
        _attack(game, state, dice, log, unit, NOBODY, state.units[fiercest_contact(game, state, unit)], 0, kind)
    if unit.status != Status.ON_TABLE:
        return
    if kind == ActionKind.RUN:
        reveal(log, unit)
    if state.steps and action.path.points > 1:
        _cut_short(game, state, unit, action.path, kind)
    if action.path.points > 1:
        _move(game, state, log, unit, action)
        if game.has_specials:
            after_move(game, state, dice, log, unit)
    if state.steps:
        fault, cover = _check_again(game, state, unit, action)
        if fault != Fault.LEGAL:
            return
    if action.exit != NOBODY:
        leave_table(game, state, log, unit, Status.EXITED)
        score(game, state, log, unit.side, action.exit)
        if unit.carrying != NOBODY:
            score(game, state, log, unit.side, unit.carrying)
    elif action.special != NOBODY:
        at_moment(game, state, dice, log, When.ACTION, unit, action.target, 1 << action.special)
    elif action.target != NOBODY:
        weapon = action.weapon if kind == ActionKind.ADVANCE else NOBODY
        _attack(game, state, dice, log, unit, weapon, state.units[action.target], cover, kind)


@kernel
def _attack(
    game: Game, state: State, dice: Dice, log: Log, unit: Unit, weapon: int, target: Unit, cover: int, kind: ActionKind
) -> None:
    if game.has_specials:
        attack_with_specials(game, state, dice, log, unit, weapon, target, cover, kind)
    elif weapon == NOBODY:
        fight(game, state, dice, log, unit, target, kind)
    else:
        shoot(game, state, dice, log, unit, weapon, target, cover, False)


@routine
def _cut_short(game: Game, state: State, unit: Unit, path: Path, kind: ActionKind) -> None:
    reach, ordered = reach_of(unit, kind), Path()
    if unit.x != path.x[0] or unit.y != path.y[0]:
        start_path(path, unit)
    elif check_path(game, state, unit, path, reach, kind == ActionKind.CHARGE) != Fault.LEGAL:
        copy_path(path, ordered)
        follow(game, state, unit, ordered, reach, False, path)
        if check_path(game, state, unit, path, reach, False) != Fault.LEGAL:
            start_path(path, unit)


@routine
def _check_again(game: Game, state: State, unit: Unit, action: Action) -> Ruling:
    is_present = action.target == NOBODY or state.units[action.target].status == Status.ON_TABLE
    if unit.status != Status.ON_TABLE or not is_present:
        return Ruling(Fault.NOT_AN_ENEMY, 0)
    if action.exit != NOBODY:
        may_leave = unit.contacts == 0 and may_exit(game, state, unit, unit.x, unit.y, game.objectives[action.exit])
        return Ruling(Fault.LEGAL if may_leave else Fault.NO_EXIT, 0)
    if action.kind != ActionKind.ADVANCE or not has_aim(action):
        is_met = action.target == NOBODY or in_contact(unit, state.units[action.target])
        return Ruling(Fault.LEGAL if is_met else Fault.NO_CONTACT, 0)
    action.sighted = False
    return _check_aim(game, state, unit, action, unit.x, unit.y)


@kernel
def _move(game: Game, state: State, log: Log, unit: Unit, action: Action) -> None:
    path, (x, y), unit.moved = action.path, end_of(action.path), True
    move_to(game, state, unit, x, y, action.kind == ActionKind.CHARGE)
    if log.on:
        emit(log, e.Move, (unit.number, hundredths(path.cost), False))
        for point in range(path.points):
            emit_item(log, (path.x[point], path.y[point]))
        end_list(log)
