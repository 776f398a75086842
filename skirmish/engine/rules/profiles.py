"""The dice of a shot, the dice of a bout, and the length of a move.

Resolution, commanders, previews, the odds and `check` all ask here. The first few kernels take plain numbers, so
that they serve where there is no table.
"""

from typing import NamedTuple

from skirmish.engine.data.codes import ActionKind
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.space.trays import in_contact


class ShotProfile(NamedTuple):
    """The dice before the cap. The target rolls its own `defence`, `range` and `cover` together."""

    attack: int
    defence: int
    range: int
    cover: int


class BoutProfile(NamedTuple):
    """The dice before the cap."""

    own: int
    theirs: int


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
def run_of(unit: Unit) -> float:
    return allowance(unit.stats.move, ActionKind.RUN)


@kernel
def charge_of(unit: Unit) -> float:
    return allowance(unit.stats.move, ActionKind.CHARGE)


@kernel
def attack_dice(unit: Unit) -> int:
    return pool_of(unit.stats.attack, unit.stats.attack_each, unit.living)


@kernel
def melee_dice(unit: Unit) -> int:
    return pool_of(unit.stats.melee, unit.stats.melee_each, unit.living)


@kernel
def shot_profile(game: Game, shooter: Unit, target: Unit, distance: float, cover: int) -> ShotProfile:
    return placed(game, ShotProfile(attack_dice(shooter), target.stats.defence, 0, 0), distance, cover)


@kernel
def placed(game: Game, shot: ShotProfile, distance: float, cover: int) -> ShotProfile:
    """The same shot, taken from another place."""
    return ShotProfile(shot.attack, shot.defence, range_dice(distance, game.steps_per_hundredth), cover)


@kernel
def defence_dice(shot: ShotProfile) -> int:
    return shot.defence + shot.range + shot.cover


@kernel
def lone_bout(unit: Unit, target: Unit) -> BoutProfile:
    """A bout with no support on either side."""
    return BoutProfile(melee_dice(unit), melee_dice(target))


@kernel
def bout_profile(game: Game, state: State, unit: Unit, target: Unit) -> BoutProfile:
    alone = lone_bout(unit, target)
    return BoutProfile(
        alone.own + _support(game, state, unit, target), alone.theirs + _support(game, state, target, unit)
    )


@kernel
def _support(game: Game, state: State, unit: Unit, opponent: Unit) -> int:
    """The melee dice of the unit's friends that are in contact with its opponent."""
    dice = 0
    if opponent.contacts:
        for number in force_of(game, unit):
            friend = state.units[number]
            if number != unit.number and in_contact(opponent, friend):
                dice += melee_dice(friend)
    return dice
