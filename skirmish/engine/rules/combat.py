"""Shots and bouts."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Roll, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit, emit_item, end_list
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.totals import count_harm, count_pool, count_shot
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.allocation import allocate
from skirmish.engine.rules.dice import Dice, cancel, faces_shown, roll_pool
from skirmish.engine.rules.presence import leave_table
from skirmish.engine.rules.profiles import bout_profile, defence_dice, melee_dice, shot_profile
from skirmish.engine.space.sight import Pieces, has_piece, trace
from skirmish.engine.space.trays import distance_from, in_contact
from skirmish.limits import MOST_PIECES

CALMEST, MOST_AFRAID = 3, 12


@kernel
def fiercest_contact(game: Game, state: State, unit: Unit) -> int:
    """The enemy that strikes at a withdrawing unit."""
    fiercest, most = NOBODY, -1
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if in_contact(unit, enemy) and melee_dice(enemy) > most:
            fiercest, most = number, melee_dice(enemy)
    return fiercest


@kernel
def shoot(game: Game, state: State, dice: Dice, log: Log, shooter: Unit, target: Unit, cover: int) -> None:
    """Roll both pools, cancel matching faces and allocate what is left."""
    distance = distance_from(shooter, shooter.x, shooter.y, target)
    shot = shot_profile(game, shooter, target, distance, cover)
    attack = _roll_capped(game, dice, log, shooter, shot.attack, Roll.ATTACK)
    defence = _roll_capped(game, dice, log, target, defence_dice(shot), Roll.DEFENCE)
    hit_pool = cancel(attack, defence)
    count_shot(game, log.totals, shooter)
    if log.on:
        who, pools = (shooter.number, target.number, distance), (shot.attack, shot.defence, shot.range, shot.cover)
        emit(log, e.Shot, (*who, *pools, attack, defence, hit_pool, NOBODY, 0, 1, 0, 0, 0, 0))
        _log_cover(game, log, shooter, target)
    _aftermath(game, state, log, shooter, target, _strike(game, dice, log, shooter, hit_pool, target), 0)


@routine
def _log_cover(game: Game, log: Log, shooter: Unit, target: Unit) -> None:
    covering = Pieces()
    trace(game, shooter.x, shooter.y, shooter.radius, target.x, target.y, target.radius, covering)
    for piece in range(MOST_PIECES):
        if has_piece(covering, piece):
            emit_item(log, (piece,))
    end_list(log)


@routine
def fight(game: Game, state: State, dice: Dice, log: Log, unit: Unit, target: Unit, parting: bool) -> None:
    """One bout. Both strike at once; in a parting bout only the target's hits count."""
    bout = bout_profile(game, state, unit, target)
    own = _roll_capped(game, dice, log, unit, bout.own, Roll.MELEE)
    theirs = _roll_capped(game, dice, log, target, bout.theirs, Roll.MELEE)
    on_target, on_unit = 0 if parting else cancel(own, theirs), cancel(theirs, own)
    if game.hits_by_face:
        on_target, on_unit = faces_shown(on_target), faces_shown(on_unit)
    emit(
        log,
        e.Bout,
        (
            unit.number,
            target.number,
            parting,
            bout.own,
            bout.theirs,
            own,
            theirs,
            on_target,
            on_unit,
            0,
            0,
            1,
            1,
            0,
            0,
            0,
            0,
            0,
        ),
    )
    landed = _strike(game, dice, log, unit, on_target, target)
    taken = _strike(game, dice, log, target, on_unit, unit)
    _aftermath(game, state, log, unit, target, landed, taken)


@kernel
def _roll_capped(game: Game, dice: Dice, log: Log, unit: Unit, count: int, purpose: Roll) -> int:
    count_pool(game, log.totals, unit, count)
    return roll_pool(dice, min(game.cap, count), purpose, unit.number, 0)


@routine
def _strike(game: Game, dice: Dice, log: Log, striker: Unit, hit_pool: int, target: Unit) -> int:
    wounds, living = target.wounds_left, target.living
    landed = allocate(dice, log, hit_pool, target)
    count_harm(game, log.totals, striker, target, wounds - target.wounds_left, living - target.living)
    return landed


@kernel
def _aftermath(game: Game, state: State, log: Log, unit: Unit, target: Unit, landed: int, taken: int) -> None:
    if landed or taken:
        state.last_hit_round = state.round
        _react(game, state, log, target, taken, landed)
        _react(game, state, log, unit, landed, taken)


@kernel
def _react(game: Game, state: State, log: Log, unit: Unit, landed: int, taken: int) -> None:
    unit.was_hit |= taken > 0
    if unit.living == 0:
        leave_table(game, state, log, unit, Status.DEAD)
    elif unit.fear:
        rank = min(MOST_AFRAID, max(CALMEST, unit.fear + int(taken > 0) - int(landed > 0)))
        if rank != unit.fear:
            unit.fear = rank
            emit(log, e.FearChange, (unit.number, rank))
