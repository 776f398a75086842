"""The dice of a shot, the dice of a bout, and the length of a move.

Resolution, commanders, previews, the odds and `check` all ask here. The first few kernels take plain numbers, so
that they serve where there is no table.
"""

from typing import NamedTuple

from skirmish.engine.data.codes import NOBODY, ActionKind, Stat, Support
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Weapon
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.trays import in_contact
from skirmish.limits import HIDING_DISTANCE

_MOST_ARMOUR, _MOST_AGILITY = 5, 10


class ShotProfile(NamedTuple):
    """The dice before the cap, with every bonus. The target rolls `defence`, `range` and `cover` together."""

    attack: int
    defence: int
    range: int
    cover: int
    armour: int  # after pierce
    pierced: int  # dice already taken out of `defence`


class Blow(NamedTuple):
    """What becomes of the dice that one unit rolls at another."""

    armour: int  # after pierce
    damage: int
    rerolls: int
    hits: int  # added to the hit pool, or taken from it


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
def change(unit: Unit, stat: Stat) -> int:
    """What specials add."""
    return unit.changes.amounts[stat]


@kernel
def count_moves(unit: Unit) -> None:
    move, can_move = unit.stats.move + change(unit, Stat.MOVE) / 100, change(unit, Stat.CANNOT_MOVE) == 0
    unit.move = larger(0.0, move) * can_move
    can_charge = can_move & (change(unit, Stat.CANNOT_CHARGE) == 0)
    unit.charge_move = larger(0.0, move + change(unit, Stat.CHARGE_MOVE) / 100) * can_charge
    unit.going = change(unit, Stat.IGNORES)


@kernel
def reach_of(unit: Unit, kind: ActionKind) -> float:
    """How far it may go with this kind of action."""
    if kind == ActionKind.CHARGE:
        return charge_of(unit)
    return run_of(unit) if kind == ActionKind.RUN else allowance(unit.move, kind)


@kernel
def walk_of(unit: Unit) -> float:
    return allowance(unit.move, ActionKind.ADVANCE)


@kernel
def may_run(unit: Unit) -> bool:
    return (unit.carrying == NOBODY) & (change(unit, Stat.CANNOT_RUN) == 0)


@kernel
def run_of(unit: Unit) -> float:
    """The farthest that it can go without charging."""
    return allowance(unit.move, ActionKind.RUN if may_run(unit) else ActionKind.ADVANCE)


@kernel
def charge_of(unit: Unit) -> float:
    return allowance(unit.charge_move, ActionKind.CHARGE)


@kernel
def range_of(unit: Unit, weapon: int) -> float:
    return unit.stats.weapons[weapon].range + change(unit, Stat.RANGE) * 0.01


@kernel
def armour_of(unit: Unit) -> int:
    return min(_MOST_ARMOUR, max(0, unit.stats.armour + change(unit, Stat.ARMOUR)))


@kernel
def pierce_of(unit: Unit, weapon: int) -> int:
    return max(0, unit.stats.weapons[weapon].pierce + change(unit, Stat.PIERCE))


@kernel
def agility_of(unit: Unit) -> int:
    """The dice that each miniature rolls."""
    return min(_MOST_AGILITY, max(1, unit.stats.agility + change(unit, Stat.AGILITY)))


@kernel
def blow_of(striker: Unit, weapon: int, target: Unit) -> Blow:
    """In melee, the weapon is the first."""
    damage = max(1, striker.stats.weapons[weapon].damage + change(striker, Stat.DAMAGE))
    armour = armour_left(armour_of(target), pierce_of(striker, weapon))
    return Blow(armour, damage, max(0, change(striker, Stat.REROLL)), change(striker, Stat.HITS))


@kernel
def attack_dice(unit: Unit, weapon: int) -> int:
    """Before any bonus. A weapon that is out of ammo has none. A unit's last gasp is one miniature's."""
    stats = unit.stats.weapons[weapon]
    return pool_of(stats.attack, stats.attack_each, max(1, unit.living)) * (unit.ammo[weapon] > 0)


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
def is_too_dark(unit: Unit, distance: float) -> bool:
    return 0 < change(unit, Stat.SEES) < distance


@kernel
def farthest_seen(unit: Unit, target: Unit, indirect: bool) -> float:
    """The widest gap across which it could pick the target out."""
    sees = change(unit, Stat.SEES) * 0.01 if change(unit, Stat.SEES) and not indirect else 1e9
    return smaller(sees, HIDING_DISTANCE) if target.hidden else sees


@kernel
def shot_profile(shooter: Unit, weapon: int, target: Unit, distance: float, cover: int) -> ShotProfile:
    dice, pierce, armour = attack_dice(shooter, weapon), pierce_of(shooter, weapon), armour_of(target)
    attack = max(0, dice + shooter.bonus.attack + change(shooter, Stat.ATTACK)) * (dice > 0)
    own = max(0, target.stats.defence + change(target, Stat.DEFENCE))
    pierced = dice_pierced(own, armour, pierce)
    close = ShotProfile(attack, own - pierced + target.bonus.defence, 0, 0, armour_left(armour, pierce), pierced)
    return placed(shooter.stats.weapons[weapon], close, distance, cover)


@kernel
def placed(weapon: Weapon, shot: ShotProfile, distance: float, cover: int) -> ShotProfile:
    """The same shot, taken from another place."""
    for_range = range_dice(distance, weapon.steps_per_hundredth)
    return ShotProfile(shot.attack, shot.defence, for_range, cover * weapon.takes_cover, shot.armour, shot.pierced)


@kernel
def shot_changes(shot: ShotProfile, shooter: Unit, weapon: int, target: Unit) -> tuple[int, int]:
    """The dice in each pool that are owed to specials."""
    own = shot.attack - shooter.bonus.attack - attack_dice(shooter, weapon)
    return own * (attack_dice(shooter, weapon) > 0), max(change(target, Stat.DEFENCE), -target.stats.defence)


@kernel
def defence_dice(shot: ShotProfile) -> int:
    return shot.defence + shot.range + shot.cover


@kernel
def first_striker(unit: Unit, target: Unit) -> int:
    """Or NOBODY, if they strike at once."""
    own, theirs = change(unit, Stat.STRIKES_FIRST) > 0, change(target, Stat.STRIKES_FIRST) > 0
    return NOBODY if own == theirs else unit.number if own else target.number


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
    own = max(0, own + charge + own_aura + change(unit, Stat.MELEE)) + own_support
    theirs = max(0, theirs + their_aura + change(target, Stat.MELEE)) + their_support
    return BoutProfile(own, theirs, charge, own_aura, their_aura, own_support, their_support)


@kernel
def melee_changes(bout: BoutProfile, unit: Unit, target: Unit) -> tuple[int, int]:
    """The dice in each pool that are owed to specials."""
    own = bout.own - bout.own_support - bout.own_aura - bout.charge - melee_dice(unit)
    return own, bout.theirs - bout.their_support - bout.their_aura - melee_dice(target)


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
