"""What shots and bouts are expected to be worth."""

from typing import NamedTuple

from skirmish.engine.commanders.planner import POOL_SIZES, Matchup, Planner, Shot, Values, tie_break
from skirmish.engine.data.action import Path, end_of
from skirmish.engine.data.codes import NOBODY, Fault, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import check_aim, may_fire
from skirmish.engine.rules.profiles import (
    HIDING_DISTANCE,
    BoutProfile,
    ShotProfile,
    bout_profile,
    defence_dice,
    shot_profile,
    walk_of,
)
from skirmish.engine.space.geometry import smaller
from skirmish.engine.space.sight import aim_at
from skirmish.engine.space.trays import distance_from, measured


@kernel
def prize(planner: Planner, unit: Unit) -> float:
    """The worth of a wound. It rises as a unit weakens, so that fire is focused and stragglers are finished."""
    value = planner.values.units[unit.number]
    return value.worth + planner.plan.bounties[unit.number] + value.focus * (unit.stats.wounds - unit.wounds_left)


class Row(NamedTuple):
    """The wounds expected of a pool, by the dice that cancel it."""

    start: int
    scale: float


@kernel
def _row(game: Game, matchup: Matchup, target: Unit, dice: int) -> Row:
    return Row(matchup.table + (target.living * POOL_SIZES + min(game.cap, dice)) * POOL_SIZES, matchup.scale)


@kernel
def shot_row(game: Game, values: Values, shooter: Unit, weapon: int, target: Unit, shot: ShotProfile) -> Row:
    """It serves from whatever place the shot is taken."""
    first = values.units[shooter.number].first_shot
    return _row(game, values.shots[first + weapon * len(values.units) + target.number], target, shot.attack)


@kernel
def priced(row: Row, worth: float) -> Row:
    """The same row, in the worth of its wounds."""
    return Row(row.start, row.scale * worth)


@kernel
def wounds_in(game: Game, values: Values, row: Row, cancelling: int) -> float:
    """As if each living miniature were unhurt."""
    return values.expected[row.start + min(game.cap, cancelling)] * row.scale


@kernel
def shot_harm(
    game: Game, planner: Planner, shooter: Unit, weapon: int, target: Unit, distance: float, cover: int
) -> float:
    """The wounds expected of a shot."""
    shot, values = shot_profile(shooter, weapon, target, distance, cover), planner.values
    wounds = wounds_in(game, values, shot_row(game, values, shooter, weapon, target, shot), defence_dice(shot))
    return smaller(wounds, float(target.wounds_left))


@kernel
def usual_shot_harm(game: Game, planner: Planner, shooter: Unit, target: Unit) -> float:
    """The same, from close by and against a little cover."""
    return shot_harm(game, planner, shooter, main_weapon(game, planner, shooter, target, 0.0), target, 0.0, 1)


@kernel
def main_weapon(game: Game, planner: Planner, shooter: Unit, target: Unit, gap: float) -> int:
    """The weapon that a unit this far away would most likely use."""
    return 0 if shooter.stats.weapon_count == 1 else _main_weapon(game, planner, shooter, target, gap)


@routine
def _main_weapon(game: Game, planner: Planner, shooter: Unit, target: Unit, gap: float) -> int:
    best, most = 0, -1.0
    for weapon in range(shooter.stats.weapon_count):
        harm = shot_harm(game, planner, shooter, weapon, target, measured(gap), 1)
        harm *= 1.0 if gap <= threat_range(shooter, weapon, target) else 0.01
        if harm > most:
            best, most = weapon, harm
    return best


@kernel
def firing_range(shooter: Unit, weapon: int, target: Unit) -> float:
    reach = shooter.stats.weapons[weapon].range
    return smaller(reach, HIDING_DISTANCE) if target.hidden else reach


@kernel
def threat_range(shooter: Unit, weapon: int, target: Unit) -> float:
    """With the move that may come first."""
    return firing_range(shooter, weapon, target) + walk_of(shooter) * may_fire(shooter, weapon, True)


@kernel
def _bout_harm(game: Game, values: Values, striker: Unit, target: Unit, dice: int, their_dice: int) -> float:
    row = _row(game, values.bouts[striker.number * len(values.units) + target.number], target, dice)
    return smaller(wounds_in(game, values, row, their_dice), float(target.wounds_left))


@kernel
def exchange(game: Game, planner: Planner, bout: BoutProfile, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """What the unit would gain and lose in a bout."""
    dealt = _bout_harm(game, planner.values, unit, enemy, bout.own, bout.theirs)
    taken = _bout_harm(game, planner.values, enemy, unit, bout.theirs, bout.own)
    return dealt * prize(planner, enemy), taken * prize(planner, unit)


@routine
def bout_worth(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """The same, with the support that both have now. A unit that is not yet engaged would be charging."""
    return exchange(game, planner, bout_profile(game, state, unit, enemy, unit.contacts == 0), unit, enemy)


@kernel
def thrift(game: Game, state: State, planner: Planner, unit: Unit, weapon: int) -> float:
    """A shot that may be wanted later counts for less."""
    scarce = unit.stats.weapons[weapon].limited and unit.ammo[weapon] <= game.round_limit - state.round
    return planner.weights.thrift if scarce else 1.0


@kernel
def _shot_worth(
    game: Game, planner: Planner, unit: Unit, weapon: int, enemy: Unit, distance: float, cover: int
) -> float:
    harm = shot_harm(game, planner, unit, weapon, enemy, distance, cover)
    return harm * prize(planner, enemy) * planner.plan.target_favour[enemy.number] * tie_break(planner, enemy.number)


@routine
def best_shot(game: Game, state: State, planner: Planner, unit: Unit, path: Path) -> Shot:
    """The best legal shot from the end of the path."""
    best, (x, y) = Shot(NOBODY, 0.0, 0, 0), end_of(path)
    for weapon in range(unit.stats.weapon_count if unit.firepower else 0):
        if may_fire(unit, weapon, path.points > 1):
            best = _better_shot(game, state, planner, unit, weapon, x, y, best)
    return best


@kernel
def _better_shot(
    game: Game, state: State, planner: Planner, unit: Unit, weapon: int, x: float, y: float, best: Shot
) -> Shot:
    """Only targets that could beat `best` are looked at."""
    hopes, enemies, share = planner.plan.hopes, enemies_of(game, unit), thrift(game, state, planner, unit, weapon)
    for number in enemies:
        enemy = state.units[number]
        hopes[number] = 0.0
        if enemy.status == Status.ON_TABLE:
            distance = distance_from(unit, x, y, enemy)
            if check_aim(unit, weapon, distance, enemy) == Fault.LEGAL:
                hopes[number] = share * _shot_worth(game, planner, unit, weapon, enemy, distance, 0)
    while True:
        target, hope = NOBODY, best.worth
        for number in enemies:
            if hopes[number] > hope:
                target, hope = number, hopes[number]
        if target == NOBODY:
            return best
        hopes[target] = 0.0
        enemy = state.units[target]
        sighting, distance = (
            aim_at(game, state, unit, unit.stats.weapons[weapon], x, y, enemy),
            distance_from(unit, x, y, enemy),
        )
        if sighting.seen:
            worth = share * _shot_worth(game, planner, unit, weapon, enemy, distance, sighting.cover)
            if worth > best.worth:
                best = Shot(target, worth, sighting.cover, weapon)
