"""What it is worth to stand near friends."""

from skirmish.engine.commanders.evaluation.attacks import prize
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import melee_dice, walk_of
from skirmish.engine.space.geometry import larger, length


@routine
def aura_care(game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float) -> float:
    """For keeping the unit in its friends' auras, and them in its own."""
    care = 0.0
    for number in force_of(game, unit):
        friend = state.units[number]
        if number != unit.number and friend.status == Status.ON_TABLE:
            gap = length(friend.x - x, friend.y - y) - unit.radius - friend.radius
            walk = larger(1.0, walk_of(unit) + walk_of(friend))
            if friend.stats.has_aura:
                care += _aura_worth(planner, friend, unit) * _nearness(gap - friend.stats.aura_radius, walk)
            if unit.stats.has_aura:
                care += _aura_worth(planner, unit, friend) * _nearness(gap - unit.stats.aura_radius, walk)
    return care


@kernel
def _aura_worth(planner: Planner, giver: Unit, taker: Unit) -> float:
    aura = giver.stats.aura
    dice = aura.attack * (taker.firepower > 0) + aura.defence + 0.5 * aura.melee * (melee_dice(taker) > 0)
    return (
        planner.weights.aura * (dice + 0.3 * aura.fear * (taker.fear > 0)) * prize(planner, taker) * taker.wounds_left
    )


@kernel
def _nearness(outside: float, walk: float) -> float:
    """Half is for being within the radius, and half fades over the walk that would close the gap."""
    return 1.0 if outside <= 0 else 0.5 * larger(0.0, 1 - outside / walk)
