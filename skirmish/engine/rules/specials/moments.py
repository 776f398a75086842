"""The moments at which specials act, and seeing through all that they set off."""

from typing import Annotated

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, ActionKind, Fault, Roll, Stat, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.specials import Part, When
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.aiming import best_reply
from skirmish.engine.rules.bonuses import count_bonuses, count_specials
from skirmish.engine.rules.combat import fight, shoot
from skirmish.engine.rules.dice import Dice, roll_pool
from skirmish.engine.rules.loot import drop_loot
from skirmish.engine.rules.presence import leave_table
from skirmish.engine.rules.profiles import change, is_unseen
from skirmish.engine.rules.specials import changes as c
from skirmish.engine.rules.specials.changes import Clash, begin_clash, gather, in_hand, join_clash, moment_for
from skirmish.engine.rules.specials.conditions import holds, parts_of
from skirmish.engine.rules.specials.effects import Chain, has_work, lose, take_effect
from skirmish.engine.rules.specials.telling import announce, has_steps_left, note_changes, tell_standing
from skirmish.engine.space.sight import Pieces, note_cover, sees
from skirmish.engine.space.trays import distance_from, in_contact
from skirmish.limits import MOST_DEPTH

_STEPS_IN_A_SHOT = 64


class Due(Struct):
    specials: Annotated[list[int], ALL_UNITS]


@routine
def _run(game: Game, state: State, dice: Dice, log: Log, chain: Chain, part: Part, own: int, other: int) -> bool:
    """Whether the part acted."""
    is_due = holds(game, state, part, own, other) and (
        part.when == When.ACTION or has_work(game, state, part, own, other)
    )
    if not (is_due and has_steps_left(state, 1)):
        return False
    if part.faces:
        die = roll_pool(dice, 1, Roll.SPECIAL, own, part.special)
        emit(log, e.SpecialRoll, (own, part.special, die, part.faces, die & part.faces != 0))
        if die & part.faces == 0:
            return False
    if part.uses and own == NOBODY:
        state.fired[part.special - len(game.book.specials)] += 1
    elif part.uses:
        state.units[own].used[part.special] += 1
    if not part.passive:
        announce(state, log, part, own, other)
    if not part.only_changes:
        for listed in range(part.first_effect, part.end_effect):
            take_effect(game, state, dice, log, chain, part, game.book.effects[listed], own, other)
        count_bonuses(game, state)
    return True


@kernel
def _set_off(
    game: Game, state: State, dice: Dice, log: Log, chain: Chain, when: When, unit: Unit, other: int, specials: int
) -> None:
    if specials & game.book.at[when]:
        _run_all(game, state, dice, log, chain, when, unit.number, other, specials & game.book.at[when])


@kernel
def _is_muted(chain: Chain, part: Part, own: int) -> bool:
    return own == chain.shooter and (chain.barred >> part.special & 1 != 0 or (chain.splash and part.selfish))


@routine
def _run_all(
    game: Game, state: State, dice: Dice, log: Log, chain: Chain, when: When, own: int, other: int, specials: int
) -> None:
    while specials:
        for place in parts_of(game, lowest_bit(specials)):
            part = game.book.parts[place]
            if part.when == when and (when == When.DESTROYED or not _is_muted(chain, part, own)):
                _run(game, state, dice, log, chain, part, own, other)
        specials &= specials - 1


@kernel
def all_of(unit: Unit) -> int:
    return unit.has | unit.stats.carried


@kernel
def _stats_for(clash: Clash, side: int) -> int:
    return c.FOR_FIGHTER if clash.weapon == NOBODY else c.FOR_TARGET if side else c.FOR_SHOOTER


@kernel
def _before_the_dice(game: Game, state: State, dice: Dice, log: Log, chain: Chain, clash: Clash) -> None:
    for side in range(2):
        own, other, when = clash.units[side], clash.units[1 - side], moment_for(clash, side)
        specials = in_hand(state.units[own], clash.weapon, side) & game.book.at[when]
        while specials:
            for place in parts_of(game, lowest_bit(specials)):
                part = game.book.parts[place]
                is_due = part.when == when and not _is_muted(chain, part, own)
                if is_due and _run(game, state, dice, log, chain, part, own, other):
                    gather(game, state, clash, part, own, other)
                    matters = False
                    for whose in range(2 if log.on or log.totals.on else 0):
                        unit, stats = state.units[clash.units[whose]], _stats_for(clash, whose)
                        matters |= note_changes(game, state, log, part, own, other, unit, stats, whose)
                    if part.passive and matters:
                        announce(state, log, part, own, other)
            specials &= specials - 1


@routine
def _attack(
    game: Game, state: State, dice: Dice, log: Log, chain: Chain, unit: Unit, target: Unit, cover: int, kind: ActionKind
) -> None:
    """A shot with the chain's weapon, or else a bout. What happens before the dice may call it off."""
    clash, weapon, was_living = Clash(), chain.weapon, unit.living > 0
    begin_clash(clash, unit, weapon, target)
    target.screened, log.boost_count = 0 if weapon == NOBODY else 1 if cover else -1, 0
    _before_the_dice(game, state, dice, log, chain, clash)
    target.screened = 0
    for side in range(2):
        tell_standing(game, state, log, state.units[clash.units[side]], _stats_for(clash, side), side)
    join_clash(state, clash)
    own, theirs = unit.wounds_left, target.wounds_left
    is_on = in_contact(unit, target) if weapon == NOBODY else chain.splash or change(unit, Stat.CANNOT_SHOOT) == 0
    is_on = is_on and target.living > 0 and (unit.living > 0 or not was_living)
    if is_on and weapon == NOBODY:
        fight(game, state, dice, log, unit, target, kind)
    elif is_on:
        shoot(game, state, dice, log, unit, weapon, target, cover, chain.splash)
    log.boost_count, wounded = 0, (target.wounds_left < theirs, unit.wounds_left < own)
    count_specials(game, state)
    for side in range(2):
        striker, struck = state.units[clash.units[side]], state.units[clash.units[1 - side]]
        if wounded[side]:
            _set_off(game, state, dice, log, chain, When.WOUNDING, striker, struck.number, in_hand(striker, weapon, 0))
            _set_off(game, state, dice, log, chain, When.WOUNDED, struck, striker.number, all_of(struck))
    _bury(game, state, dice, log, chain)
    for side in range(is_on * (2 if weapon == NOBODY else 1)):
        striker, when = state.units[clash.units[side]], When.AFTER_FIGHTING if weapon == NOBODY else When.AFTER_SHOOTING
        if striker.status == Status.ON_TABLE:
            _set_off(game, state, dice, log, chain, when, striker, clash.units[1 - side], in_hand(striker, weapon, 0))


@routine
def _bury(game: Game, state: State, dice: Dice, log: Log, chain: Chain) -> None:
    """Those with nobody left standing leave the table, unless a special raises them. Each wave is one step deeper."""
    depth, has_fallen = chain.depth, True
    while has_fallen:
        has_fallen = False
        for number in range(state.unit_count):
            unit = state.units[number]
            unit.falling = (unit.living == 0) & (unit.status == Status.ON_TABLE)
            has_fallen |= unit.falling
        for number in range(state.unit_count if has_fallen else 0):
            unit = state.units[number]
            if unit.falling and chain.depth < MOST_DEPTH:
                _set_off(game, state, dice, log, chain, When.DESTROYED, unit, unit.struck_by, all_of(unit))
            if unit.falling and unit.living == 0:
                leave_table(game, state, log, unit, Status.DEAD)
        chain.depth += 1
    chain.depth = depth


@routine
def _see_through(game: Game, state: State, dice: Dice, log: Log, chain: Chain) -> None:
    taken = 0
    _bury(game, state, dice, log, chain)
    while taken < chain.count:
        shot, taken = chain.shots[taken], taken + 1
        unit, target = state.units[shot.unit], state.units[shot.target]
        if target.status == Status.ON_TABLE and has_steps_left(state, _STEPS_IN_A_SHOT):
            fault, weapon = best_reply(game, state, unit, shot.weapon, target, shot.splash)
            if fault == Fault.LEGAL:
                chain.shooter, chain.weapon, chain.splash = shot.unit, weapon, shot.splash
                chain.depth, chain.barred = shot.depth, shot.barred
                cover = note_cover(game, unit, unit.stats.weapons[weapon], target, Pieces())
                _attack(game, state, dice, log, chain, unit, target, cover, ActionKind.ADVANCE)
                _bury(game, state, dice, log, chain)
    for number in range(state.unit_count if game.has_loot else 0):
        unit = state.units[number]
        if unit.status == Status.ON_TABLE and unit.carrying != NOBODY and change(unit, Stat.CANNOT_CARRY):
            drop_loot(state, log, unit)
            count_specials(game, state)


@routine
def attack_with_specials(
    game: Game, state: State, dice: Dice, log: Log, unit: Unit, weapon: int, target: Unit, cover: int, kind: ActionKind
) -> None:
    chain = Chain()
    chain.shooter, chain.weapon = NOBODY if weapon == NOBODY else unit.number, weapon
    _attack(game, state, dice, log, chain, unit, target, cover, kind)
    _see_through(game, state, dice, log, chain)


@kernel
def at_moment(
    game: Game, state: State, dice: Dice, log: Log, when: When, unit: Unit, other: int, specials: int
) -> None:
    """One unit's specials, and all that comes of them."""
    if specials & game.book.at[when] and unit.status == Status.ON_TABLE:
        _at_moment(game, state, dice, log, when, unit.number, other, specials & game.book.at[when])


@routine
def _at_moment(game: Game, state: State, dice: Dice, log: Log, when: When, own: int, other: int, specials: int) -> None:
    chain, steps = Chain(), state.steps
    chain.shooter = chain.weapon = NOBODY
    _run_all(game, state, dice, log, chain, when, own, other, specials)
    if state.steps > steps:
        _see_through(game, state, dice, log, chain)


@kernel
def can_watch(game: Game, watcher: Unit, unit: Unit) -> bool:
    gap = distance_from(watcher, watcher.x, watcher.y, unit)
    return not is_unseen(unit, gap) and sees(game, watcher, watcher.x, watcher.y, unit)


@routine
def after_move(game: Game, state: State, dice: Dice, log: Log, unit: Unit) -> None:
    at_moment(game, state, dice, log, When.MOVED, unit, NOBODY, all_of(unit))
    for number in enemies_of(game, unit) if game.book.at[When.ENEMY_MOVED] else range(0):
        enemy = state.units[number]
        is_watching = all_of(enemy) & game.book.at[When.ENEMY_MOVED] != 0 and enemy.status == Status.ON_TABLE
        if is_watching and unit.status == Status.ON_TABLE and can_watch(game, enemy, unit):
            at_moment(game, state, dice, log, When.ENEMY_MOVED, enemy, unit.number, all_of(enemy))


@routine
def for_every_unit(game: Game, state: State, dice: Dice, log: Log, when: When) -> None:
    """The force that went first in round one goes first. A special that a unit gains meanwhile waits for next time."""
    first, due = game.forces[state.went_first].first_unit, Due()
    for number in range(state.unit_count):
        due.specials[number] = all_of(state.units[number]) * (state.units[number].status == Status.ON_TABLE)
    for turn in range(state.unit_count):
        unit = state.units[(first + turn) % state.unit_count]
        at_moment(game, state, dice, log, when, unit, NOBODY, all_of(unit) & due.specials[unit.number])


@routine
def pull_triggers(game: Game, state: State, dice: Dice, log: Log, when: When) -> None:
    for place in range(game.book.first_trigger, len(game.book.parts)):
        if game.book.parts[place].when == when:
            chain = Chain()
            chain.shooter = chain.weapon = NOBODY
            if _run(game, state, dice, log, chain, game.book.parts[place], NOBODY, NOBODY):
                _see_through(game, state, dice, log, chain)


@kernel
def wear_off(state: State, log: Log) -> None:
    """As a round begins."""
    for number in range(state.unit_count):
        unit = state.units[number]
        unit.moved, unit.owed, held = False, 0.0, unit.held if unit.status == Status.ON_TABLE else 0
        while held:
            if 0 < unit.until[lowest_bit(held)] < state.round:
                lose(log, unit, lowest_bit(held))
                state.steps += 1
            held &= held - 1
