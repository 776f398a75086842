"""The wounds that shots and bouts are expected to do, with the dice that the rules give them."""

from skirmish.engine.commanders.planner import POOL_SIZES, Gun, Matchup, Values
from skirmish.engine.data.codes import NOBODY, Stat, stat_bits
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.aiming import may_fire
from skirmish.engine.rules.profiles import (
    BoutProfile,
    ShotProfile,
    agility_of,
    armour_left,
    blow_of,
    bout_profile,
    change,
    defence_dice,
    farthest_seen,
    first_striker,
    lone_bout,
    placed,
    range_of,
    shot_profile,
)
from skirmish.engine.rules.specials.changes import LIKELY, LIKELY_ALONE, Clash, end_clash, foresee, may_alter
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.trays import measured

_OF_BLOWS = stat_bits(Stat.PIERCE, Stat.DAMAGE, Stat.REROLL, Stat.HITS)
_OF_BODIES = stat_bits(Stat.ARMOUR, Stat.AGILITY)


@kernel
def _row(game: Game, matchup: Matchup, target: Unit, dice: int) -> int:
    """Where the wounds expected of a pool start, by the dice that cancel it."""
    return matchup.table + (target.living * POOL_SIZES + min(game.cap, dice)) * POOL_SIZES


@kernel
def load_gun(
    game: Game, state: State, values: Values, shooter: Unit, weapon: int, target: Unit, gun: Gun, alone: bool
) -> None:
    """With `alone`, what depends on where third units stand around the target is left out."""
    if game.has_specials:
        _load_with_specials(game, state, values, shooter, weapon, target, gun, alone)
    else:
        _load(game, values, shooter, weapon, target, gun)


@kernel
def _load(game: Game, values: Values, shooter: Unit, weapon: int, target: Unit, gun: Gun) -> None:
    stats, shot = shooter.stats.weapons[weapon], shot_profile(shooter, weapon, target, 0.0, 0)
    matchup = values.shots[values.units[shooter.number].first_shot + weapon * len(values.units) + target.number]
    gun.weapon, gun.row, gun.scale = stats, _row(game, matchup, target, shot.attack), matchup.scale
    gun.defence, gun.least, gun.ready, gun.spends, gun.extra = shot.defence, stats.min_range, True, False, 0.0
    most = smaller(range_of(shooter, weapon), farthest_seen(shooter, target, stats.indirect))
    gun.most, gun.stride = most if shot.attack > 0 and most >= gun.least else -1.0, may_fire(shooter, weapon, True)


@routine
def _load_with_specials(
    game: Game, state: State, values: Values, shooter: Unit, weapon: int, target: Unit, gun: Gun, alone: bool
) -> None:
    if may_alter(game, shooter, weapon, target):
        clash = Clash()
        foresee(game, state, clash, shooter, weapon, target, LIKELY_ALONE if alone else LIKELY)
        _load_as_changed(game, values, shooter, weapon, target, gun)
        gun.spends = clash.spends
        end_clash(state, clash)
    else:
        _load_as_changed(game, values, shooter, weapon, target, gun)


@routine
def _load_as_changed(game: Game, values: Values, shooter: Unit, weapon: int, target: Unit, gun: Gun) -> None:
    _load(game, values, shooter, weapon, target, gun)
    gun.ready = change(shooter, Stat.CANNOT_SHOOT) == 0
    if _is_rescaled(shooter, target):
        gun.scale *= _rescaling(shooter, weapon, target, shot_profile(shooter, weapon, target, 0.0, 0).attack)


@kernel
def _is_rescaled(striker: Unit, target: Unit) -> bool:
    return (striker.changes.altered & _OF_BLOWS) | (target.changes.altered & _OF_BODIES) != 0


@routine
def _rescaling(striker: Unit, weapon: int, target: Unit, dice: int) -> float:
    """Roughly how specials multiply the wounds, besides by changing the pools."""
    blow, arm, body = blow_of(striker, weapon, target), striker.stats.weapons[weapon], target.stats
    each, pool = 1 if blow.damage == arm.damage else max(1, target.wounds_left // max(1, target.living)), max(1, dice)
    now = (6 - blow.armour) * min(blow.damage, each) * (agility_of(target) + 0.5)
    usual = (6 - armour_left(body.armour, arm.pierce)) * min(arm.damage, each) * (body.agility + 0.5)
    return now * larger(0.0, pool + 0.4 * min(blow.rerolls, dice) + 1.7 * blow.hits) / (usual * pool)


@kernel
def fired(game: Game, values: Values, gun: Gun, gap: float, cover: int) -> float:
    """As if each living miniature were unhurt."""
    shot = placed(gun.weapon, ShotProfile(0, gun.defence, 0, 0, 0, 0), measured(gap), cover)
    return values.expected[gun.row + min(game.cap, defence_dice(shot))] * gun.scale


@kernel
def _blow(game: Game, values: Values, striker: Unit, target: Unit, dice: int, their_dice: int) -> float:
    matchup = values.bouts[striker.number * len(values.units) + target.number]
    wounds = values.expected[_row(game, matchup, target, dice) + min(game.cap, their_dice)] * matchup.scale
    if _is_rescaled(striker, target):
        wounds *= _rescaling(striker, 0, target, dice)
    return smaller(wounds, float(target.wounds_left))


@kernel
def _exchange(game: Game, values: Values, bout: BoutProfile, unit: Unit, enemy: Unit) -> tuple[float, float]:
    dealt = _blow(game, values, unit, enemy, bout.own, bout.theirs)
    return dealt, _blow(game, values, enemy, unit, bout.theirs, bout.own)


@kernel
def exchange(game: Game, state: State, values: Values, unit: Unit, enemy: Unit, alone: bool) -> tuple[float, float]:
    """The wounds that the unit would deal and take. It is charging if it is free, or if the two are taken `alone`."""
    if game.has_specials:
        return _exchange_with_specials(game, state, values, unit, enemy, alone)
    bout = lone_bout(unit, enemy, True) if alone else bout_profile(game, state, unit, enemy, unit.contacts == 0)
    return _exchange(game, values, bout, unit, enemy)


@routine
def _exchange_with_specials(
    game: Game, state: State, values: Values, unit: Unit, enemy: Unit, alone: bool
) -> tuple[float, float]:
    if not may_alter(game, unit, NOBODY, enemy):
        return _exchange_as_changed(game, state, values, unit, enemy, alone)
    clash, moved, unit.charging = Clash(), unit.moved, alone or unit.contacts == 0
    unit.moved |= unit.charging
    foresee(game, state, clash, unit, NOBODY, enemy, LIKELY_ALONE if alone else LIKELY)
    wounds = _exchange_as_changed(game, state, values, unit, enemy, alone)
    end_clash(state, clash)
    unit.charging, unit.moved = False, moved
    return wounds


@routine
def _exchange_as_changed(
    game: Game, state: State, values: Values, unit: Unit, enemy: Unit, alone: bool
) -> tuple[float, float]:
    bout = lone_bout(unit, enemy, True) if alone else bout_profile(game, state, unit, enemy, unit.contacts == 0)
    (dealt, taken), first = _exchange(game, values, bout, unit, enemy), first_striker(unit, enemy)
    if first == unit.number:
        return dealt, taken * (1 - 0.8 * dealt / enemy.wounds_left)
    return (dealt, taken) if first == NOBODY else (dealt * (1 - 0.8 * taken / unit.wounds_left), taken)
