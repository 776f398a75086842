"""The wounds that shots and bouts are expected to do, with the dice that the rules give them."""

from skirmish.engine.commanders.planner import POOL_SIZES, Gun, Matchup, Values
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.rules.actions import may_fire
from skirmish.engine.rules.profiles import (
    HIDING_DISTANCE,
    BoutProfile,
    ShotProfile,
    defence_dice,
    placed,
    shot_profile,
)
from skirmish.engine.space.geometry import smaller
from skirmish.engine.space.trays import measured


@kernel
def _row(game: Game, matchup: Matchup, target: Unit, dice: int) -> int:
    """Where the wounds expected of a pool start, by the dice that cancel it."""
    return matchup.table + (target.living * POOL_SIZES + min(game.cap, dice)) * POOL_SIZES


@kernel
def load_gun(game: Game, values: Values, shooter: Unit, weapon: int, target: Unit, gun: Gun) -> None:
    stats, shot = shooter.stats.weapons[weapon], shot_profile(shooter, weapon, target, 0.0, 0)
    matchup = values.shots[values.units[shooter.number].first_shot + weapon * len(values.units) + target.number]
    gun.weapon, gun.row, gun.scale, gun.defence = (
        stats,
        _row(game, matchup, target, shot.attack),
        matchup.scale,
        shot.defence,
    )
    gun.least, gun.most = stats.min_range, smaller(stats.range, HIDING_DISTANCE) if target.hidden else stats.range
    gun.most = gun.most if shot.attack > 0 and gun.most >= gun.least else -1.0
    gun.stride = may_fire(shooter, weapon, True)


@kernel
def fired(game: Game, values: Values, gun: Gun, gap: float, cover: int) -> float:
    """As if each living miniature were unhurt."""
    shot = placed(gun.weapon, ShotProfile(0, gun.defence, 0, 0, 0, 0), measured(gap), cover)
    return values.expected[gun.row + min(game.cap, defence_dice(shot))] * gun.scale


@kernel
def _blow(game: Game, values: Values, striker: Unit, target: Unit, dice: int, their_dice: int) -> float:
    matchup = values.bouts[striker.number * len(values.units) + target.number]
    wounds = values.expected[_row(game, matchup, target, dice) + min(game.cap, their_dice)] * matchup.scale
    return smaller(wounds, float(target.wounds_left))


@kernel
def exchange(game: Game, values: Values, bout: BoutProfile, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """The wounds that the unit would deal and take."""
    return _blow(game, values, unit, enemy, bout.own, bout.theirs), _blow(
        game, values, enemy, unit, bout.theirs, bout.own
    )
