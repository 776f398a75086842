"""The dice of a shot, the dice of a bout, and the length of a move.

Resolution, commanders, previews, the odds and `check` all ask here. The first few kernels take plain numbers, so
that they serve where there is no table.
"""

from typing import NamedTuple

from skirmish.engine.data.codes import NOBODY, ActionKind, Support
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Weapon
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.space.trays import in_contact

HIDING_DISTANCE = 6.0


class ShotProfile(NamedTuple):
    """The dice before the cap, with every bonus. The target rolls `defence`, `range` and `cover` together."""

    attack: int
    defence: int
    range: int
    cover: int
    armour: int  # after pierce
    pierced: int  # dice already taken out of `defence`


class BoutProfile(NamedTuple):
    """The dice before the cap, and the bonuses that are part of them."""

    own: int
    theirs: int
    charge: int
    own_aura: int
    their_aura: int
    own_support: int
    their_support: int


@kernel
def allowance(move: float, kind: ActionKind) -> float:
    """How far a unit with this `move` may go."""
    if kind == ActionKind.FIGHT:
        return 0.0
    return 2.0 * move if kind == ActionKind.RUN or kind == ActionKind.CHARGE else 1.0 * move


@kernel
def pool_of(flat: int, each: int, living: int) -> int:
    return flat + each * living


def steps_per_hundredth(range_step: float) -> float:
    return 1 / round(range_step * 100)


@kernel
def range_dice(distance: float, per_hundredth: float) -> int:
    """One for each complete step. The half keeps rounding from losing an exact step."""
    return int((distance + 0.5) * per_hundredth)


@kernel
def armour_left(armour: int, pierce: int) -> int:
    return max(0, armour - pierce)


@kernel
def dice_pierced(defence: int, armour: int, pierce: int) -> int:
    """In a shot, the pierce that armour does not use up takes the target's own defence dice."""
    return min(defence, max(0, pierce - armour))


@kernel
def add_cover(cover: int, more: int, best_only: bool) -> int:
    return max(cover, more) if best_only else cover + more


@kernel
def walk_of(unit: Unit) -> float:
    return allowance(unit.stats.move, ActionKind.ADVANCE)


@kernel
def may_run(unit: Unit) -> bool:
    return unit.carrying == NOBODY


@kernel
def run_of(unit: Unit) -> float:
    """The farthest that it can go without charging."""
    return allowance(unit.stats.move, ActionKind.RUN if may_run(unit) else ActionKind.ADVANCE)


@kernel
def charge_of(unit: Unit) -> float:
    return allowance(unit.stats.move, ActionKind.CHARGE)


@kernel
def attack_dice(unit: Unit, weapon: int) -> int:
    """Before any bonus. A weapon that is out of ammo has none."""
    stats = unit.stats.weapons[weapon]
    return pool_of(stats.attack, stats.attack_each, unit.living) * (unit.ammo[weapon] > 0)


@kernel
def melee_dice(unit: Unit) -> int:
    return pool_of(unit.stats.melee, unit.stats.melee_each, unit.living)


@kernel
def condition_of(unit: Unit) -> int:
    """A number that changes with anything, its place aside, on which a unit's dice and moves depend."""
    bonus, armed = unit.bonus, 0
    for weapon in range(unit.stats.weapon_count):
        armed = 2 * armed + (unit.ammo[weapon] > 0)
    marks = (armed * 2 + unit.hidden) * 2 + may_run(unit)
    return (
        (((marks << 8 | bonus.attack) << 8 | bonus.melee) << 8 | bonus.defence) << 8 | unit.living
    ) << 16 | unit.wounds_left


@kernel
def is_unseen(target: Unit, distance: float) -> bool:
    """Whether it is hidden from an attacker so many hundredths away."""
    return target.hidden and distance > HIDING_DISTANCE * 100


@kernel
def shot_profile(shooter: Unit, weapon: int, target: Unit, distance: float, cover: int) -> ShotProfile:
    stats, body, dice = shooter.stats.weapons[weapon], target.stats, attack_dice(shooter, weapon)
    pierced = dice_pierced(body.defence, body.armour, stats.pierce)
    attack, defence = dice + shooter.bonus.attack * (dice > 0), body.defence - pierced + target.bonus.defence
    return placed(
        stats, ShotProfile(attack, defence, 0, 0, armour_left(body.armour, stats.pierce), pierced), distance, cover
    )


@kernel
def placed(weapon: Weapon, shot: ShotProfile, distance: float, cover: int) -> ShotProfile:
    """The same shot, taken from another place."""
    for_range = range_dice(distance, weapon.steps_per_hundredth)
    return ShotProfile(shot.attack, shot.defence, for_range, cover * weapon.takes_cover, shot.armour, shot.pierced)


@kernel
def defence_dice(shot: ShotProfile) -> int:
    return shot.defence + shot.range + shot.cover


@kernel
def melee_armour(striker: Unit, target: Unit) -> int:
    return armour_left(target.stats.armour, striker.stats.weapons[0].pierce)


@kernel
def melee_damage(striker: Unit) -> int:
    return striker.stats.weapons[0].damage


@kernel
def lone_bout(unit: Unit, target: Unit, charging: bool) -> BoutProfile:
    """A bout with no support on either side."""
    return _bout(unit, target, charging, 0, 0)


@kernel
def bout_profile(game: Game, state: State, unit: Unit, target: Unit, charging: bool) -> BoutProfile:
    return _bout(unit, target, charging, _support(game, state, unit, target), _support(game, state, target, unit))


@kernel
def _bout(unit: Unit, target: Unit, charging: bool, own_support: int, their_support: int) -> BoutProfile:
    own, theirs, charge = melee_dice(unit), melee_dice(target), unit.stats.charge * charging
    own_aura, their_aura = unit.bonus.melee * (own > 0), target.bonus.melee * (theirs > 0)
    own, theirs = own + charge + own_aura + own_support, theirs + their_aura + their_support
    return BoutProfile(own, theirs, charge, own_aura, their_aura, own_support, their_support)


@kernel
def _support(game: Game, state: State, unit: Unit, opponent: Unit) -> int:
    """The dice from the unit's friends that are in contact with its opponent."""
    dice = 0
    if opponent.contacts and game.support != Support.NONE:
        for number in force_of(game, unit):
            friend = state.units[number]
            if number != unit.number and in_contact(opponent, friend):
                dice += melee_dice(friend) if game.support == Support.FULL else min(1, melee_dice(friend))
    return dice
