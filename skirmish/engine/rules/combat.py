"""Shots and bouts."""

from typing import NamedTuple

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, ActionKind, Roll, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit, emit_boosts, emit_item, end_list
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.totals import count_harm, count_pool, count_shot
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.allocation import allocate
from skirmish.engine.rules.bonuses import count_weapons
from skirmish.engine.rules.dice import Dice, armoured_faces, cancel, dice_in, faces_shown, roll_pool, without_one
from skirmish.engine.rules.presence import leave_table
from skirmish.engine.rules.profiles import (
    Blow,
    ShotProfile,
    blow_of,
    bout_profile,
    defence_dice,
    first_striker,
    melee_changes,
    melee_dice,
    shot_changes,
    shot_profile,
)
from skirmish.engine.space.sight import Pieces, has_piece, note_cover
from skirmish.engine.space.trays import distance_from, in_contact
from skirmish.limits import MOST_PIECES, MOST_WEAPONS

CALMEST, MOST_AFRAID = 3, 12


class Hits(NamedTuple):
    pool: int
    rerolled: int
    added: int


@kernel
def fiercest_contact(game: Game, state: State, unit: Unit) -> int:
    """The enemy that strikes at a withdrawing unit."""
    fiercest, most = NOBODY, -1
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if in_contact(unit, enemy) and melee_dice(enemy) > most:
            fiercest, most = number, melee_dice(enemy)
    return fiercest


@routine
def shoot(
    game: Game, state: State, dice: Dice, log: Log, shooter: Unit, weapon: int, target: Unit, cover: int, splash: bool
) -> None:
    """Roll both pools, cancel matching faces and allocate what is left. A `splash` needs no ammo."""
    distance, stats = distance_from(shooter, shooter.x, shooter.y, target), shooter.stats.weapons[weapon]
    shooter.ammo[weapon] += splash & stats.limited
    shot, blow = shot_profile(shooter, weapon, target, distance, cover), blow_of(shooter, weapon, target)
    reveal(log, shooter)
    attack = _roll_capped(game, dice, log, shooter, shot.attack, Roll.ATTACK)
    defence = _roll_capped(game, dice, log, target, defence_dice(shot), Roll.DEFENCE)
    hits = _hit_pool(game, dice, shooter, blow, attack, defence, Roll.ATTACK)
    count_shot(game, log.totals, shooter)
    if log.on:
        _log_shot(game, log, shooter, weapon, target, shot, (attack, defence), hits, splash)
    if stats.limited:
        shooter.ammo[weapon] -= 1
        count_weapons(shooter)
    landed = _strike(game, dice, log, shooter, hits.pool, blow.damage, target)
    emit_boosts(log)
    _aftermath(game, state, log, shooter, target, landed, 0)


@routine
def _log_shot(
    game: Game,
    log: Log,
    shooter: Unit,
    weapon: int,
    target: Unit,
    shot: ShotProfile,
    rolled: tuple[int, int],
    hits: Hits,
    splash: bool,
) -> None:
    covering, own, theirs = Pieces(), shooter.bonus.attack, target.bonus.defence
    note_cover(game, shooter, shooter.stats.weapons[weapon], target, covering)
    who = shooter.number, target.number, distance_from(shooter, shooter.x, shooter.y, target)
    sums = shot.attack, shot.defence, shot.range, shot.cover
    arms = shooter.number * MOST_WEAPONS + weapon, shot.armour, blow_of(shooter, weapon, target).damage, shot.pierced
    bonuses = own, theirs, covering.high_ground, *shot_changes(shot, shooter, weapon, target)
    emit(log, e.Shot, (*who, *sums, *rolled, hits.pool, *arms, *bonuses, hits.rerolled, hits.added, splash))
    for piece in range(MOST_PIECES):
        if has_piece(covering, piece):
            emit_item(log, (piece,))
    end_list(log)


@kernel
def _hit_pool(game: Game, dice: Dice, unit: Unit, blow: Blow, own: int, theirs: int, purpose: Roll) -> Hits:
    stopped = theirs | armoured_faces(blow.armour)
    if blow.rerolls | blow.hits:
        return _altered_hit_pool(game, dice, unit, blow, own, stopped, purpose)
    return Hits(cancel(own, stopped), 0, 0)


@routine
def _altered_hit_pool(game: Game, dice: Dice, unit: Unit, blow: Blow, own: int, stopped: int, purpose: Roll) -> Hits:
    """Dice that are rolled again meet the same faces as before."""
    pool = cancel(own, stopped)
    rerolled = roll_pool(dice, min(blow.rerolls, dice_in(own - pool)), purpose, unit.number, 0)
    pool += cancel(rerolled, stopped)
    added = roll_pool(dice, max(0, min(blow.hits, game.cap - dice_in(pool))), purpose, unit.number, 0)
    for _ in range(-blow.hits):
        pool = without_one(pool)
    return Hits(pool + added, rerolled, added)


@routine
def fight(game: Game, state: State, dice: Dice, log: Log, unit: Unit, target: Unit, kind: ActionKind) -> None:
    """One bout. When the unit withdraws, only the target's hits count.

    If one of them strikes first, it is rolled with only that one's hits counting, and then again for the survivors'.
    """
    reveal(log, unit)
    reveal(log, target)
    alone, landed, taken = NOBODY if kind == ActionKind.WITHDRAW else first_striker(unit, target), 0, 0
    for _ in range(1 if alone == NOBODY else 2):
        if unit.living and target.living:
            dealt, suffered = _trade_blows(game, state, dice, log, unit, target, kind, alone)
            landed, taken, alone = landed + dealt, taken + suffered, unit.number + target.number - alone
    _aftermath(game, state, log, unit, target, landed, taken)


@kernel
def _trade_blows(
    game: Game, state: State, dice: Dice, log: Log, unit: Unit, target: Unit, kind: ActionKind, alone: int
) -> tuple[int, int]:
    bout, parting = bout_profile(game, state, unit, target, kind == ActionKind.CHARGE), kind == ActionKind.WITHDRAW
    blow, riposte, nothing = blow_of(unit, 0, target), blow_of(target, 0, unit), Hits(0, 0, 0)
    own = _roll_capped(game, dice, log, unit, bout.own, Roll.MELEE)
    theirs = _roll_capped(game, dice, log, target, bout.theirs, Roll.MELEE)
    hits = nothing if parting or alone == target.number else _hit_pool(game, dice, unit, blow, own, theirs, Roll.MELEE)
    back = nothing if alone == unit.number else _hit_pool(game, dice, target, riposte, theirs, own, Roll.MELEE)
    on_target, on_unit = hits.pool, back.pool
    if game.hits_by_face:
        on_target, on_unit = faces_shown(on_target), faces_shown(on_unit)
    if log.on:
        who, pools = (unit.number, target.number, parting), (bout.own, bout.theirs, own, theirs, on_target, on_unit)
        arms = blow.armour, riposte.armour, blow.damage, riposte.damage
        bonuses = bout.charge, bout.own_aura, bout.their_aura, bout.own_support, bout.their_support
        again = hits.rerolled, back.rerolled, hits.added, back.added
        emit(log, e.Bout, (*who, *pools, *arms, *bonuses, *melee_changes(bout, unit, target), *again, alone))
    landed = _strike(game, dice, log, unit, on_target, blow.damage, target)
    taken = _strike(game, dice, log, target, on_unit, riposte.damage, unit)
    emit_boosts(log)
    return landed, taken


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
    target.struck_by = striker.number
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
        if not game.has_specials:  # which have their say first
            leave_table(game, state, log, unit, Status.DEAD)
    elif unit.fear:
        rank = min(MOST_AFRAID, max(CALMEST, unit.fear + int(taken > 0) - int(landed > 0)))
        if rank != unit.fear:
            unit.fear = rank
            emit(log, e.FearChange, (unit.number, rank))
