"""Whether a unit may shoot, or use a special action."""

from typing import NamedTuple

from skirmish.engine.data.codes import NOBODY, Fault, Stat, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import Part, When
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import attack_dice, change, is_too_dark, is_unseen, range_of
from skirmish.engine.rules.specials.changes import SURE, Clash, end_clash, foresee, in_hand
from skirmish.engine.rules.specials.conditions import belongs, candidates, holds, parts_of
from skirmish.engine.space.sight import aim_at, sees
from skirmish.engine.space.trays import distance_from, in_contact


class Ruling(NamedTuple):
    fault: Fault
    cover: int  # on a legal shot


@kernel
def may_fire(unit: Unit, weapon: int, moved: bool) -> bool:
    return not (moved and unit.stats.weapons[weapon].heavy)


@kernel
def check_reach(unit: Unit, weapon: int, distance: float, target: Unit) -> Fault:
    """Why the unit, with the changes that it has, could not shoot so far."""
    stats = unit.stats.weapons[weapon]
    if attack_dice(unit, weapon) == 0:
        return Fault.NO_DICE if unit.ammo[weapon] else Fault.NO_AMMO
    if change(unit, Stat.CANNOT_SHOOT):
        return Fault.FORBIDDEN
    if distance > range_of(unit, weapon) * 100 + 0.5:
        return Fault.OUT_OF_RANGE
    if distance < stats.min_range * 100 - 0.5:
        return Fault.TOO_CLOSE
    if is_too_dark(unit, distance) and not stats.indirect:
        return Fault.TOO_DARK
    return Fault.HIDDEN if is_unseen(target, distance) else Fault.LEGAL


@routine
def _check_with_specials(game: Game, state: State, unit: Unit, weapon: int, distance: float, target: Unit) -> Fault:
    clash = Clash()
    foresee(game, state, clash, unit, weapon, target, SURE)
    fault = check_reach(unit, weapon, distance, target)
    end_clash(state, clash)
    return fault


@kernel
def _check_far(game: Game, state: State, unit: Unit, weapon: int, distance: float, target: Unit) -> Fault:
    if game.book.aiming and game.book.aiming & (in_hand(unit, weapon, 0) | in_hand(target, weapon, 1)):
        return _check_with_specials(game, state, unit, weapon, distance, target)
    return check_reach(unit, weapon, distance, target)


@kernel
def check_aim(game: Game, state: State, unit: Unit, weapon: int, distance: float, target: Unit) -> Fault:
    """Why the unit could not shoot this enemy from so far away, sight aside."""
    if target.contacts and attack_dice(unit, weapon):
        return Fault.TARGET_ENGAGED
    return _check_far(game, state, unit, weapon, distance, target)


@kernel
def check_shot(game: Game, state: State, unit: Unit, weapon: int, x: float, y: float, target: Unit) -> Ruling:
    """Whether the unit could shoot this enemy from x, y."""
    fault = check_aim(game, state, unit, weapon, distance_from(unit, x, y, target), target)
    if fault != Fault.LEGAL:
        return Ruling(fault, 0)
    sighting = aim_at(game, state, unit, unit.stats.weapons[weapon], x, y, target)
    return Ruling(Fault.LEGAL if sighting.seen else Fault.OUT_OF_SIGHT, sighting.cover)


@routine
def best_reply(game: Game, state: State, unit: Unit, wanted: int, target: Unit, splash: bool) -> tuple[Fault, int]:
    """For a shot that a special calls for: the weapon that is wanted, or else the one with most dice that can fire.

    A splash needs nothing but a weapon. Otherwise only a melee with a third unit is a bar, and not that of a charger.
    """
    best, most, touching = (
        NOBODY,
        0,
        int(unit.status == Status.ON_TABLE and unit.side != target.side and in_contact(unit, target)),
    )
    is_free = unit.contacts == touching and (target.charging or target.contacts == touching)
    if splash and wanted != NOBODY:
        stats = unit.stats.weapons[wanted]
        return Fault.LEGAL if stats.attack + stats.attack_each else Fault.NO_DICE, wanted
    for weapon in range(unit.stats.weapon_count if splash or is_free else 0):
        if (weapon == wanted or wanted == NOBODY) and attack_dice(unit, weapon) > most:
            distance = distance_from(unit, unit.x, unit.y, target)
            may_shoot = splash or (
                may_fire(unit, weapon, unit.moved)
                and _check_far(game, state, unit, weapon, distance, target) == Fault.LEGAL
                and aim_at(game, state, unit, unit.stats.weapons[weapon], unit.x, unit.y, target).seen
            )
            if may_shoot:
                best, most = weapon, attack_dice(unit, weapon)
    return Fault.NO_SHOT if best == NOBODY else Fault.LEGAL, best


@kernel
def actions_of(game: Game, state: State, unit: Unit) -> int:
    return (unit.has | unit.stats.carried) & game.book.at[When.ACTION] if state.mover == NOBODY else 0


@kernel
def aiming_part(game: Game, special: int) -> Part:
    """The part of a special action that says whom it may pick, if any does."""
    parts, found = parts_of(game, special), NOBODY
    for place in parts:
        part = game.book.parts[place]
        if part.when == When.ACTION and (
            found == NOBODY or (part.has_target and not game.book.parts[found].has_target)
        ):
            found = place
    return game.book.parts[found]


@kernel
def targets_of(game: Game, state: State, unit: Unit, special: int) -> range:
    """Those that might be picked; NOBODY alone, if it picks none."""
    part = aiming_part(game, special)
    return candidates(game, state, part.target, unit.number, NOBODY) if part.has_target else range(NOBODY, 0)


@routine
def check_special(game: Game, state: State, unit: Unit, special: int, target: int) -> Fault:
    """Why the unit could not take this special action from where it stands."""
    if actions_of(game, state, unit) >> special & 1 == 0:
        return Fault.NO_SPECIAL
    aim, among = aiming_part(game, special), targets_of(game, state, unit, special)
    if not among.start <= target < among.stop:
        return Fault.WRONG_TARGET
    if aim.has_target and not belongs(state, aim.target, unit.number, NOBODY, state.units[target]):
        return Fault.WRONG_TARGET
    if aim.needs_sight and not sees(game, unit, unit.x, unit.y, state.units[target]):
        return Fault.OUT_OF_SIGHT
    for place in parts_of(game, special):
        part = game.book.parts[place]
        if part.when == When.ACTION and holds(game, state, part, unit.number, target):
            return Fault.LEGAL
    return Fault.NO_SPECIAL
