"""What it is worth to charge, to fight on, and to break off."""

from skirmish.engine.commanders.evaluation.attacks import bout_worth, main_weapon, prize, shot_harm, usual_shot_harm
from skirmish.engine.commanders.evaluation.places import headway
from skirmish.engine.commanders.planner import Planner, tie_break
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.rules.profiles import charge_of, walk_of
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.trays import distance_from, is_within


@kernel
def charge_worth(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> float:
    plan, weights = planner.plan, planner.weights
    dealt, taken = bout_worth(game, state, planner, unit, enemy)
    worth = weights.charge_dealt * dealt - weights.charge_taken * plan.caution * taken
    if enemy.contacts == 0 and not enemy.acted:  # in melee, it cannot shoot
        worth += weights.silenced_gun * usual_shot_harm(game, planner, enemy, unit) * prize(planner, unit)
    if plan.quarry != NOBODY and worth > 0:
        worth += plan.pull * charge_of(unit)
    else:
        share = 1 - (unit.radius + enemy.radius) / length(enemy.x - unit.x, enemy.y - unit.y)
        worth += headway(plan, unit.x + (enemy.x - unit.x) * share, unit.y + (enemy.y - unit.y) * share)
    return worth * tie_break(planner, enemy.number) + weights.melee_bias


@kernel
def weigh_fights(game: Game, state: State, planner: Planner, unit: Unit, first: int) -> float:
    """Score the candidates from `first` on, and return the best score."""
    fights, most = planner.candidates, -1e18
    for fight in range(first, fights.count):
        dealt, taken = bout_worth(game, state, planner, unit, state.units[fights.target[fight]])
        fights.score[fight] = dealt - planner.plan.caution * taken + planner.weights.melee_bias
        most = larger(most, fights.score[fight])
    return most


@kernel
def leaving_worth(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit, fighting_on: float) -> float:
    """Breaking off costs a free blow, but lets friends shoot."""
    worth = -planner.plan.caution * bout_worth(game, state, planner, unit, enemy)[1]
    for number in force_of(game, unit):
        friend = state.units[number]
        ready = enemy.contacts == 1 and friend.status == Status.ON_TABLE and not friend.acted and friend.contacts == 0
        if ready and is_within(friend, friend.x, friend.y, enemy, friend.reach + walk_of(friend)):
            distance = distance_from(friend, friend.x, friend.y, enemy)
            weapon = main_weapon(game, planner, friend, enemy, distance / 100)
            harm = shot_harm(game, planner, friend, weapon, enemy, distance, 0)
            worth += planner.weights.friends_shots * harm * prize(planner, enemy)
    if fighting_on < 0:  # it is also spared the enemy's own bout, unless the enemy follows
        worth -= fighting_on * (1.0 if walk_of(unit) > charge_of(enemy) else planner.weights.spared_bout)
    return worth
