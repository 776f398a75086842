"""Shots and bouts."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, ActionKind, Roll, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit, emit_item, end_list
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.totals import count_harm, count_pool, count_shot
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.allocation import allocate
from skirmish.engine.rules.dice import Dice, armoured_faces, cancel, faces_shown, roll_pool
from skirmish.engine.rules.presence import count_weapons, leave_table
from skirmish.engine.rules.profiles import (
    ShotProfile,
    bout_profile,
    defence_dice,
    melee_armour,
    melee_damage,
    melee_dice,
    shot_profile,
)
from skirmish.engine.space.sight import Pieces, has_piece, note_cover
from skirmish.engine.space.trays import distance_from, in_contact
from skirmish.limits import MOST_PIECES, MOST_WEAPONS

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
def shoot(game: Game, state: State, dice: Dice, log: Log, shooter: Unit, weapon: int, target: Unit, cover: int) -> None:
    """Roll both pools, cancel matching faces and allocate what is left."""
    distance, stats = distance_from(shooter, shooter.x, shooter.y, target), shooter.stats.weapons[weapon]
    shot = shot_profile(shooter, weapon, target, distance, cover)
    reveal(log, shooter)
    attack = _roll_capped(game, dice, log, shooter, shot.attack, Roll.ATTACK)
    defence = _roll_capped(game, dice, log, target, defence_dice(shot), Roll.DEFENCE)
    hit_pool = cancel(attack, defence | armoured_faces(shot.armour))
    count_shot(game, log.totals, shooter)
    if log.on:
        _log_shot(game, log, shooter, weapon, target, shot, (attack, defence, hit_pool))
    if stats.limited:
        shooter.ammo[weapon] -= 1
        count_weapons(shooter)
    landed = _strike(game, dice, log, shooter, hit_pool, stats.damage, target)
    _aftermath(game, state, log, shooter, target, landed, 0)


@routine
def _log_shot(
    game: Game, log: Log, shooter: Unit, weapon: int, target: Unit, shot: ShotProfile, pools: tuple[int, int, int]
) -> None:
    covering, stats = Pieces(), shooter.stats.weapons[weapon]
    note_cover(game, shooter, stats, target, covering)
    who = shooter.number, target.number, distance_from(shooter, shooter.x, shooter.y, target)
    sums = shot.attack, shot.defence, shot.range, shot.cover
    arms = shooter.number * MOST_WEAPONS + weapon, shot.armour, stats.damage, shot.pierced
    emit(log, e.Shot, (*who, *sums, *pools, *arms, shooter.bonus.attack, target.bonus.defence, covering.high_ground))
    for piece in range(MOST_PIECES):
        if has_piece(covering, piece):
            emit_item(log, (piece,))
    end_list(log)


@routine
def fight(game: Game, state: State, dice: Dice, log: Log, unit: Unit, target: Unit, kind: ActionKind) -> None:
    """One bout. Both strike at once; when the unit withdraws, only the target's hits count."""
    bout, parting = bout_profile(game, state, unit, target, kind == ActionKind.CHARGE), kind == ActionKind.WITHDRAW
    armour, damage = (
        (melee_armour(unit, target), melee_armour(target, unit)),
        (melee_damage(unit), melee_damage(target)),
    )
    reveal(log, unit)
    reveal(log, target)
    own = _roll_capped(game, dice, log, unit, bout.own, Roll.MELEE)
    theirs = _roll_capped(game, dice, log, target, bout.theirs, Roll.MELEE)
    on_target = 0 if parting else cancel(own, theirs | armoured_faces(armour[0]))
    on_unit = cancel(theirs, own | armoured_faces(armour[1]))
    if game.hits_by_face:
        on_target, on_unit = faces_shown(on_target), faces_shown(on_unit)
    who, pools = (unit.number, target.number, parting), (bout.own, bout.theirs, own, theirs, on_target, on_unit)
    bonuses = bout.charge, bout.own_aura, bout.their_aura, bout.own_support, bout.their_support
    emit(log, e.Bout, (*who, *pools, *armour, *damage, *bonuses))
    landed = _strike(game, dice, log, unit, on_target, damage[0], target)
    taken = _strike(game, dice, log, target, on_unit, damage[1], unit)
    _aftermath(game, state, log, unit, target, landed, taken)


@kernel
def reveal(log: Log, unit: Unit) -> None:
    if unit.hidden:
        unit.hidden = False
        emit(log, e.Reveal, (unit.number,))


@kernel
def _roll_capped(game: Game, dice: Dice, log: Log, unit: Unit, count: int, purpose: Roll) -> int:
    count_pool(game, log.totals, unit, count)
    return roll_pool(dice, min(game.cap, count), purpose, unit.number, 0)


@routine
def _strike(game: Game, dice: Dice, log: Log, striker: Unit, hit_pool: int, damage: int, target: Unit) -> int:
    wounds, living = target.wounds_left, target.living
    landed = allocate(dice, log, hit_pool, damage, target)
    count_weapons(target)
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
