"""What shots and bouts are expected to be worth."""

from skirmish.engine.commanders.planner import POOL_SIZES, Planner, Shot, Values, tie_break
from skirmish.engine.data.codes import NOBODY, Fault, Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import check_aim
from skirmish.engine.rules.profiles import (
    BoutProfile,
    attack_dice,
    bout_profile,
    defence_dice,
    shot_profile,
)
from skirmish.engine.space.geometry import smaller
from skirmish.engine.space.sight import look_at
from skirmish.engine.space.trays import distance_from


@kernel
def prize(planner: Planner, unit: Unit) -> float:
    """The worth of a wound. It rises as a unit weakens, so that fire is focused and stragglers are finished."""
    value = planner.values.units[unit.number]
    return value.worth + planner.plan.bounties[unit.number] + value.focus * (unit.stats.wounds - unit.wounds_left)


@kernel
def _row(game: Game, table: int, target: Unit, dice: int) -> int:
    return table + (target.living * POOL_SIZES + min(game.cap, dice)) * POOL_SIZES


@kernel
def shot_row(game: Game, values: Values, shooter: Unit, target: Unit) -> int:
    """Where to look up a shot's wounds, from whatever place it is taken."""
    return _row(game, values.units[target.number].shot_odds, target, attack_dice(shooter))


@kernel
def wounds_in(game: Game, values: Values, row: int, cancelling: int) -> float:
    """As if each living miniature were unhurt."""
    return values.expected[row + min(game.cap, cancelling)]


@kernel
def shot_harm(game: Game, planner: Planner, shooter: Unit, target: Unit, distance: float, cover: int) -> float:
    """The wounds expected of a shot."""
    defence = defence_dice(shot_profile(game, shooter, target, distance, cover))
    wounds = wounds_in(game, planner.values, shot_row(game, planner.values, shooter, target), defence)
    return smaller(wounds, float(target.wounds_left))


@kernel
def usual_shot_harm(game: Game, planner: Planner, shooter: Unit, target: Unit) -> float:
    """The same, from close by and against a little cover."""
    return shot_harm(game, planner, shooter, target, 0.0, 1)


@kernel
def _bout_harm(game: Game, values: Values, target: Unit, dice: int, their_dice: int) -> float:
    wounds = wounds_in(game, values, _row(game, values.units[target.number].bout_odds, target, dice), their_dice)
    return smaller(wounds, float(target.wounds_left))


@kernel
def exchange(game: Game, planner: Planner, bout: BoutProfile, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """What the unit would gain and lose in a bout."""
    dealt = _bout_harm(game, planner.values, enemy, bout.own, bout.theirs)
    taken = _bout_harm(game, planner.values, unit, bout.theirs, bout.own)
    return dealt * prize(planner, enemy), taken * prize(planner, unit)


@routine
def bout_worth(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """The same, with the support that both have now."""
    return exchange(game, planner, bout_profile(game, state, unit, enemy), unit, enemy)


@kernel
def _shot_worth(game: Game, planner: Planner, unit: Unit, enemy: Unit, distance: float, cover: int) -> float:
    harm = shot_harm(game, planner, unit, enemy, distance, cover)
    return harm * prize(planner, enemy) * tie_break(planner, enemy.number)


@routine
def best_shot(game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float) -> Shot:
    """The best legal shot from x, y. Only targets that could be best are looked at."""
    best = Shot(NOBODY, 0.0, 0)
    if attack_dice(unit) == 0:
        return best
    hopes, enemies = planner.plan.hopes, enemies_of(game, unit)
    for number in enemies:
        enemy = state.units[number]
        hopes[number] = 0.0
        if enemy.status == Status.ON_TABLE:
            distance = distance_from(unit, x, y, enemy)
            if check_aim(unit, distance, enemy) == Fault.LEGAL:
                hopes[number] = _shot_worth(game, planner, unit, enemy, distance, 0)
    while True:
        target, hope = NOBODY, best.worth
        for number in enemies:
            if hopes[number] > hope:
                target, hope = number, hopes[number]
        if target == NOBODY:
            return best
        hopes[target] = 0.0
        enemy = state.units[target]
        sighting = look_at(game, unit, x, y, enemy)
        if sighting.seen:
            worth = _shot_worth(game, planner, unit, enemy, distance_from(unit, x, y, enemy), sighting.cover)
            if worth > best.worth:
                best = Shot(target, worth, sighting.cover)
