"""An activation: whether an action is legal, and what it does. Players and commanders both come here."""

from typing import NamedTuple

from skirmish.engine.data import events as e
from skirmish.engine.data.action import Action, end_of
from skirmish.engine.data.codes import NOBODY, ActionKind, Ending, Fault, Status
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.log import Log, emit, emit_item, end_list
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.combat import fiercest_contact, fight, reveal, shoot
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.loot import pick_up
from skirmish.engine.rules.presence import count_auras, count_contacts, leave_table
from skirmish.engine.rules.profiles import allowance, attack_dice, is_unseen, may_run
from skirmish.engine.rules.streams import FOR_DICE, open_stream
from skirmish.engine.rules.victory import score
from skirmish.engine.space.geometry import TIE, hundredths
from skirmish.engine.space.movement import check_path
from skirmish.engine.space.sight import aim_at, look_at
from skirmish.engine.space.trays import CONTACT, distance_from, is_within, reaches_objective


class Ruling(NamedTuple):
    fault: Fault
    cover: int  # on a legal shot


@routine
def check_action(game: Game, state: State, action: Action) -> Ruling:
    """Whether the action is legal. Its path's cost is filled in."""
    unit, fault = state.units[action.unit], _check_all_but_shot(game, state, action)
    if fault != Fault.LEGAL or action.kind != ActionKind.ADVANCE or action.target == NOBODY:
        return Ruling(fault, 0)
    (x, y), target = end_of(action.path), state.units[action.target]
    if not may_fire(unit, action.weapon, action.path.points > 1):
        return Ruling(Fault.MOVED, 0)
    if action.sighted:
        return Ruling(check_aim(unit, action.weapon, distance_from(unit, x, y, target), target), action.cover)
    return check_shot(game, state, unit, action.weapon, x, y, target)


@kernel
def _check_all_but_shot(game: Game, state: State, action: Action) -> Fault:
    unit, kind = state.units[action.unit], action.kind
    if state.ending != Ending.UNDECIDED:
        return Fault.BATTLE_OVER
    if kind == ActionKind.PASS:
        return Fault.LEGAL if unit.side == state.to_act and state.sides[unit.side].passes else Fault.NO_PASS
    if unit.side != state.to_act or unit.acted or unit.status != Status.ON_TABLE:
        return Fault.NOT_ITS_TURN
    if (unit.contacts > 0) != (kind == ActionKind.FIGHT or kind == ActionKind.WITHDRAW):
        return Fault.IS_ENGAGED if unit.contacts else Fault.IS_FREE
    if kind == ActionKind.RUN and not may_run(unit):
        return Fault.CARRYING
    melee = kind == ActionKind.CHARGE or kind == ActionKind.FIGHT
    reach = allowance(unit.stats.move, kind)
    if not (action.path.cleared and action.path.cost <= reach + TIE):
        fault = check_path(game, state, unit, action.path, reach, melee)
        if fault != Fault.LEGAL:
            return fault
    x, y = end_of(action.path)
    if action.exit != NOBODY:
        leaves = action.target == NOBODY and not melee and may_exit(unit, x, y, game.objectives[action.exit])
        return Fault.LEGAL if leaves else Fault.NO_EXIT
    if action.target == NOBODY:
        return Fault.NOT_AN_ENEMY if melee else Fault.LEGAL
    target = state.units[action.target]
    if target.side == unit.side or target.status != Status.ON_TABLE:
        return Fault.NOT_AN_ENEMY
    if not melee:
        return Fault.LEGAL if kind == ActionKind.ADVANCE else Fault.NO_SHOT
    if kind == ActionKind.CHARGE and is_unseen(target, distance_from(unit, unit.x, unit.y, target)):
        return Fault.HIDDEN
    if kind == ActionKind.CHARGE and not (action.sighted or look_at(game, unit, unit.x, unit.y, target).seen):
        return Fault.OUT_OF_SIGHT
    return Fault.LEGAL if is_within(unit, x, y, target, CONTACT) else Fault.NO_CONTACT


@kernel
def may_exit(unit: Unit, x: float, y: float, objective: Objective) -> bool:
    return objective.is_exit and objective.open_to[unit.number] and reaches_objective(unit, x, y, objective)


@kernel
def may_fire(unit: Unit, weapon: int, moved: bool) -> bool:
    return not (moved and unit.stats.weapons[weapon].heavy)


@kernel
def check_aim(unit: Unit, weapon: int, distance: float, target: Unit) -> Fault:
    """Why the unit could not shoot this enemy from so far away, sight aside."""
    stats = unit.stats.weapons[weapon]
    if attack_dice(unit, weapon) == 0:
        return Fault.NO_DICE if unit.ammo[weapon] else Fault.NO_AMMO
    if target.contacts:
        return Fault.TARGET_ENGAGED
    if distance > stats.range * 100 + 0.5:
        return Fault.OUT_OF_RANGE
    if distance < stats.min_range * 100 - 0.5:
        return Fault.TOO_CLOSE
    return Fault.HIDDEN if is_unseen(target, distance) else Fault.LEGAL


@kernel
def check_shot(game: Game, state: State, unit: Unit, weapon: int, x: float, y: float, target: Unit) -> Ruling:
    """Whether the unit could shoot this enemy from x, y."""
    fault = check_aim(unit, weapon, distance_from(unit, x, y, target), target)
    if fault != Fault.LEGAL:
        return Ruling(fault, 0)
    sighting = aim_at(game, state, unit, unit.stats.weapons[weapon], x, y, target)
    return Ruling(Fault.LEGAL if sighting.seen else Fault.OUT_OF_SIGHT, sighting.cover)


@routine
def perform(game: Game, state: State, dice: Dice, log: Log, action: Action, ruling: Ruling) -> None:
    """Carry out an action that `check_action` has passed."""
    unit = state.units[action.unit]
    open_stream(dice.stream, state.key, state.activations, FOR_DICE)
    if action.kind == ActionKind.PASS:
        state.sides[unit.side].passes -= 1
        emit(log, e.Pass, (unit.side,))
        return
    state.activations += 1
    unit.acted = True
    state.sides[unit.side].waiting -= 1
    emit(log, e.Activation, (unit.number, action.kind, action.reason, action.about))
    if action.kind == ActionKind.WITHDRAW:
        fight(game, state, dice, log, unit, state.units[fiercest_contact(game, state, unit)], action.kind)
        if unit.status != Status.ON_TABLE:
            return
    if action.kind == ActionKind.RUN:
        reveal(log, unit)
    if action.path.points > 1:
        _move(game, state, log, unit, action)
    if action.exit != NOBODY:
        leave_table(game, state, log, unit, Status.EXITED)
        score(game, state, log, unit.side, action.exit)
        if unit.carrying != NOBODY:
            score(game, state, log, unit.side, unit.carrying)
    elif action.target != NOBODY:
        if action.kind == ActionKind.ADVANCE:
            shoot(game, state, dice, log, unit, action.weapon, state.units[action.target], ruling.cover)
        else:
            fight(game, state, dice, log, unit, state.units[action.target], action.kind)
    if game.has_loot:
        pick_up(game, state, log, unit)


@kernel
def _move(game: Game, state: State, log: Log, unit: Unit, action: Action) -> None:
    path = action.path
    if unit.contacts:
        count_contacts(game, state, unit, -1)
    unit.x, unit.y = end_of(path)
    if action.kind == ActionKind.CHARGE:
        count_contacts(game, state, unit, 1)
    count_auras(game, state)
    if log.on:
        emit(log, e.Move, (unit.number, hundredths(path.cost)))
        for point in range(path.points):
            emit_item(log, (path.x[point], path.y[point]))
        end_list(log)
