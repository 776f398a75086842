"""What each phrase of a `do` does. Shots that it calls for are left on the chain, to be taken afterwards."""

from typing import Annotated

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Fault, Stat, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit, emit_item, end_list
from skirmish.engine.data.specials import Effect, Part, Verb, When, Whom
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.data.totals import count_harm
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Byte, Short, Struct
from skirmish.engine.rules.allocation import Queue, line_up
from skirmish.engine.rules.bonuses import count_weapons
from skirmish.engine.rules.deploying import send_for, summon
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.presence import move_to
from skirmish.engine.rules.profiles import change
from skirmish.engine.rules.specials.conditions import belongs, candidates, is_at
from skirmish.engine.rules.specials.telling import has_steps_left
from skirmish.engine.space.geometry import hundredths, larger, length, on_grain
from skirmish.engine.space.movement import FAR, crowding, ground_on, ground_under, on_table, tray_on
from skirmish.limits import MOST_DEPTH

_PUSH_STEP, _HIGHEST_COUNT = 0.25, 9999


class Owed(Struct):
    """A shot that a special has called for."""

    barred: int
    unit: Byte
    target: Byte
    depth: Byte
    splash: bool
    weapon: Short  # NOBODY for the best


class Chain(Struct):
    """All that one deed sets off."""

    depth: int
    shooter: int  # of the shot in hand, or NOBODY
    weapon: int
    splash: bool
    barred: int  # the shooter's specials that led to it, and do not act on it again
    count: int
    shots: Annotated[list[Owed], ALL_UNITS]


@kernel
def next_summoned(state: State, effect: Effect, own: int) -> int:
    """Or NOBODY, if the line has run out."""
    line = effect.lines[state.units[own].side if effect.subject == NOBODY else effect.subject]
    for number in range(line.first, line.end):
        if state.units[number].status == Status.UNSUMMONED:
            return number
    return NOBODY


@routine
def would_act(game: Game, state: State, effect: Effect, own: int, other: int, unit: Unit) -> bool:
    """For one of its group's candidates."""
    verb = effect.verb
    if verb == Verb.ARRIVE:
        return unit.status == Status.RESERVE and not unit.called
    if verb == Verb.CHANGE and effect.group.whom == Whom.SELF:
        return True
    if not belongs(state, effect.group, own, other, unit):
        return False
    if verb == Verb.REVIVE:
        return unit.living < unit.stats.miniatures
    if verb == Verb.LOSE:
        return unit.held >> effect.subject & 1 != 0
    if verb == Verb.GAIN:
        until = unit.until[effect.subject]
        return unit.held >> effect.subject & 1 == 0 or 0 < until < (_last_round(state, effect) or until + 1)
    if verb == Verb.HEAL:
        return missing_wounds(game, unit) > 0
    if verb == Verb.MOVE:
        return unit.living > 0 and state.mover == NOBODY and change(unit, Stat.CANNOT_MOVE) == 0
    return unit.living > 0 and not (unit.number == own and (verb == Verb.SHOOT or verb == Verb.PUSH))


@kernel
def is_for_units(effect: Effect) -> bool:
    return effect.verb <= Verb.ARRIVE


@routine
def has_work(game: Game, state: State, part: Part, own: int, other: int) -> bool:
    """One that would do nothing does not roll, or spend a use."""
    for listed in range(part.first_effect, part.end_effect):
        effect = game.book.effects[listed]
        if not is_for_units(effect) and (effect.verb != Verb.SUMMON or next_summoned(state, effect, own) != NOBODY):
            return True
        for number in candidates(game, state, effect.group, own, other) if is_for_units(effect) else range(0):
            if would_act(game, state, effect, own, other, state.units[number]):
                return True
    return False


@kernel
def missing_wounds(game: Game, unit: Unit) -> int:
    """From its living miniatures."""
    whole, missing = game.opening.units[unit.number], 0
    for miniature in range(unit.stats.miniatures if unit.wounds_left < unit.stats.wounds else 0):
        missing += (whole.wounds[miniature] - unit.wounds[miniature]) * (unit.wounds[miniature] > 0)
    return missing


@kernel
def _last_round(state: State, effect: Effect) -> int:
    """A round that is already closing does not count."""
    return state.round + effect.amount - (state.then != NOBODY) if effect.amount else 0


@routine
def take_effect(
    game: Game, state: State, dice: Dice, log: Log, chain: Chain, part: Part, effect: Effect, own: int, other: int
) -> None:
    if not is_for_units(effect):
        if has_steps_left(state, 1 + effect.amount * (effect.verb == Verb.SUMMON)):
            _change_the_battle(game, state, dice, log, part, effect, own)
        return
    for number in candidates(game, state, effect.group, own, other) if effect.verb != Verb.CHANGE else range(0):
        unit, verb = state.units[number], effect.verb
        if not (would_act(game, state, effect, own, other, unit) and has_steps_left(state, 1 + unit.stats.miniatures)):
            continue
        if verb == Verb.HURT:
            _hurt(game, state, dice, log, unit, effect.amount, own)
        elif verb == Verb.HEAL or verb == Verb.REVIVE:
            _mend(game, log, unit, effect.amount, verb == Verb.REVIVE)
        elif verb == Verb.GAIN:
            unit.held, unit.has = unit.held | 1 << effect.subject, unit.has | 1 << effect.subject
            unit.until[effect.subject] = _last_round(state, effect)
            emit(log, e.Gain, (number, effect.subject, unit.until[effect.subject]))
        elif verb == Verb.LOSE:
            lose(log, unit, effect.subject)
        elif verb == Verb.SHOOT:
            _owe_shot(chain, part, state.units[own], number, effect.group.whom != Whom.OTHER)
        elif verb == Verb.PUSH:
            _push(game, state, log, state.units[own], unit, effect.amount / 100)
        elif verb == Verb.MOVE:
            grant_move(log, unit, effect.amount / 100)
        else:
            send_for(game, state, dice, log, unit)


@kernel
def _change_the_battle(game: Game, state: State, dice: Dice, log: Log, part: Part, effect: Effect, own: int) -> None:
    verb, subject = effect.verb, effect.subject
    side = state.units[own].side if subject == NOBODY and own != NOBODY else subject
    if verb == Verb.SUMMON:
        for _ in range(effect.amount):
            number = next_summoned(state, effect, own)
            if number != NOBODY:
                summon(game, state, log, state.units[number], own)
    elif verb == Verb.SCORE:
        if subject != NOBODY or change(state.units[own], Stat.CANNOT_SCORE) == 0:
            state.sides[side].points += effect.amount
            emit(log, e.Score, (side, NOBODY, effect.amount, state.sides[side].points, NOBODY, part.special))
    elif verb == Verb.COUNT:
        state.counters[subject] = max(0, min(_HIGHEST_COUNT, state.counters[subject] + effect.amount))
        emit(log, e.CounterChange, (subject, state.counters[subject]))
    elif verb == Verb.WIN:
        state.decreed |= 1 << side
    elif verb == Verb.END:
        state.called_off = True
    else:
        _use_up(game, state, log, part, state.units[own])


@kernel
def _use_up(game: Game, state: State, log: Log, part: Part, unit: Unit) -> None:
    """The first objective that is lending it this special."""
    for number in range(len(game.book.places)):
        place = game.book.places[number]
        if place.objective != NOBODY and place.lends >> part.special & 1 and is_at(game, state, unit, place):
            state.markers[place.objective].used_up = True
            emit(log, e.UsedUp, (place.objective,))
            return


@kernel
def lose(log: Log, unit: Unit, special: int) -> None:
    unit.held, unit.has, unit.until[special] = unit.held & ~(1 << special), unit.has & ~(1 << special), 0
    emit(log, e.Loss, (unit.number, special))


@kernel
def grant_move(log: Log, unit: Unit, inches: float) -> None:
    unit.owed = larger(unit.owed, hundredths(inches) / 100)
    emit(log, e.MayMove, (unit.number, hundredths(unit.owed)))


@routine
def _set_wounds(log: Log, unit: Unit, miniature: int, left: int) -> None:
    before, unit.wounds[miniature] = unit.wounds[miniature], left
    unit.wounds_left, unit.living = unit.wounds_left + left - before, unit.living + int(left > 0) - int(before > 0)
    count_weapons(unit)
    emit(log, e.WoundChange, (unit.number, miniature, left - before, left))


@kernel
def _hurt(game: Game, state: State, dice: Dice, log: Log, unit: Unit, wounds: int, by: int) -> None:
    """They fall on the miniatures in the order in which those take hits, and none is wasted."""
    queue, before, living = Queue(), unit.wounds_left, unit.living
    for place in range(line_up(dice, unit, queue)):
        miniature = queue.miniatures[place]
        lost = min(wounds, unit.wounds[miniature])
        if lost:
            _set_wounds(log, unit, miniature, unit.wounds[miniature] - lost)
            wounds -= lost
    unit.was_hit, unit.struck_by, state.last_hit_round = True, NOBODY if by == unit.number else by, state.round
    striker = unit if by == NOBODY else state.units[by]
    count_harm(game, log.totals, striker, unit, before - unit.wounds_left, living - unit.living)


@kernel
def _mend(game: Game, log: Log, unit: Unit, amount: int, raises: bool) -> None:
    """As listed: give back wounds to the living, or raise so many of the fallen unhurt."""
    whole = game.opening.units[unit.number]
    for miniature in range(unit.stats.miniatures):
        left, full = unit.wounds[miniature], whole.wounds[miniature]
        if amount and left < full and (left == 0) == raises:
            gained = full if raises else min(amount, full - left)
            _set_wounds(log, unit, miniature, left + gained)
            amount -= 1 if raises else gained


@kernel
def weapon_with(unit: Unit, special: int) -> int:
    for weapon in range(unit.stats.weapon_count):
        if unit.stats.weapons[weapon].specials >> special & 1:
            return weapon
    return NOBODY


@kernel
def _owe_shot(chain: Chain, part: Part, shooter: Unit, target: int, splash: bool) -> None:
    if chain.depth < MOST_DEPTH and chain.count < len(chain.shots):
        shot, chain.count = chain.shots[chain.count], chain.count + 1
        is_shooting = shooter.number == chain.shooter and part.when != When.DESTROYED
        shot.unit, shot.target, shot.splash, shot.depth = shooter.number, target, splash, chain.depth + 1
        shot.weapon = chain.weapon if is_shooting else weapon_with(shooter, part.special)
        shot.barred = (chain.barred if is_shooting else 0) | 1 << part.special


@routine
def pushed_to(game: Game, state: State, pusher: Unit, unit: Unit, inches: float) -> tuple[float, float]:
    """Straight away from the pusher, as far as it can pass and then stand."""
    span = larger(1e-9, length(unit.x - pusher.x, unit.y - pusher.y))
    dx, dy, enemies = (unit.x - pusher.x) / span, (unit.y - pusher.y) / span, enemies_of(game, unit)
    while inches > 0.005:
        x, y = on_grain(unit.x + dx * inches), on_grain(unit.y + dy * inches)
        is_open = on_table(game, unit, x, y) and crowding(state, unit, x, y, False) == Fault.LEGAL
        is_open = is_open and ground_under(game, unit, x, y) == ground_on(game, unit, unit.x, unit.y, x, y) == NOBODY
        if is_open and tray_on(state, unit, unit.x, unit.y, x, y, enemies, FAR) == NOBODY:
            return x, y
        inches -= _PUSH_STEP
    return unit.x, unit.y


@kernel
def _push(game: Game, state: State, log: Log, pusher: Unit, unit: Unit, inches: float) -> None:
    x, y = pushed_to(game, state, pusher, unit, inches)
    if x != unit.x or y != unit.y:
        emit(log, e.Move, (unit.number, hundredths(length(x - unit.x, y - unit.y)), True))
        emit_item(log, (unit.x, unit.y))
        emit_item(log, (x, y))
        end_list(log)
        move_to(game, state, unit, x, y, False)
