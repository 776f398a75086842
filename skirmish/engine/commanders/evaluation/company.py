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
def weigh_auras(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Favour the moves that keep the unit in its friends' auras, and them in its own."""
    for number in force_of(game, unit):
        friend = state.units[number]
        if number != unit.number and friend.status == Status.ON_TABLE:
            if friend.stats.has_aura:
                _draw_to(planner, unit, friend, friend.stats.aura_radius, _aura_worth(planner, friend, unit))
            if unit.stats.has_aura:
                _draw_to(planner, unit, friend, unit.stats.aura_radius, _aura_worth(planner, unit, friend))


@kernel
def _aura_worth(planner: Planner, giver: Unit, taker: Unit) -> float:
    aura = giver.stats.aura
    dice = aura.attack * (taker.firepower > 0) + aura.defence + 0.5 * aura.melee * (melee_dice(taker) > 0)
    return (
        planner.weights.aura * (dice + 0.3 * aura.fear * (taker.fear > 0)) * prize(planner, taker) * taker.wounds_left
    )


@kernel
def _draw_to(planner: Planner, unit: Unit, friend: Unit, radius: float, worth: float) -> None:
    """Half of the worth is for being within the radius, and half fades over the walk that would close the gap."""
    moves, walk = planner.candidates, larger(1.0, walk_of(unit) + walk_of(friend))
    for move in range(moves.count):
        outside = length(friend.x - moves.x[move], friend.y - moves.y[move]) - unit.radius - friend.radius - radius
        moves.care[move] += worth if outside <= 0 else 0.5 * worth * larger(0.0, 1 - outside / walk)
