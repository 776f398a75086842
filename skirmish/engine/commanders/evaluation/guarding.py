"""What a wound on each unit is worth, and keeping a vital unit alive."""

from skirmish.engine.commanders.evaluation.attacks import bout_worth
from skirmish.engine.commanders.evaluation.points import is_near_objective
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, enemies_of, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import charge_of, melee_dice
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.trays import CONTACT


@kernel
def set_plain_prizes(state: State, planner: Planner) -> None:
    """A wound is worth more as a unit weakens, so that fire is focused and stragglers are finished."""
    for number in range(state.unit_count):
        unit, value = state.units[number], planner.values.units[number]
        loot = 0.0 if unit.carrying == NOBODY else planner.values.objectives[unit.carrying] / max(1, unit.wounds_left)
        planner.plan.prizes[number] = value.worth + loot + value.focus * (unit.stats.wounds - unit.wounds_left)


@kernel
def set_prizes(game: Game, state: State, planner: Planner, side: int) -> None:
    set_plain_prizes(state, planner)
    plan, weights = planner.plan, planner.weights
    for number in range(state.unit_count):
        unit, value = state.units[number], planner.values.units[number]
        if unit.status == Status.ON_TABLE:
            dice = min(game.cap, unit.firepower) + min(game.cap, melee_dice(unit))
            worth = plan.prizes[number] + (weights.focus - 1) * value.focus * (unit.stats.wounds - unit.wounds_left)
            worth += weights.dangerous_target * dice / ((1 + plan.dice[unit.side]) * unit.wounds_left)
            share = weights.unacted_target * (not unit.acted) * (unit.side != side)
            share += weights.holding_target * is_near_objective(game, unit, 0.0)
            worth = (worth + weights.plain_wounds * value.plain_worth) * (1 + share)
            plan.prizes[number] = larger(worth, 0.2 * plan.prizes[number])


@routine
def mark_threats(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Raise the prize on enemies that can charge a vital friend."""
    for other in force_of(game, unit):
        friend = state.units[other]
        for number in enemies_of(game, unit) if friend.stats.vital and friend.status == Status.ON_TABLE else range(0):
            enemy = state.units[number]
            gap = length(enemy.x - friend.x, enemy.y - friend.y) - enemy.radius - friend.radius
            if melee_dice(enemy) and gap <= charge_of(enemy) + CONTACT:
                extra = planner.weights.guarding * planner.values.units[number].worth * (2.0 if gap <= CONTACT else 1.0)
                planner.plan.prizes[number] += extra


@routine
def keep_away(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """An enemy may act last in one round and first in the next, so a vital unit wants two charges' room."""
    moves = planner.candidates
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if enemy.status == Status.ON_TABLE and enemy.contacts == 0:
            dealt, taken = bout_worth(game, state, planner, unit, enemy)
            menace = planner.plan.caution * planner.weights.drawn_fire * larger(0.0, taken - dealt)
            room = 2 * charge_of(enemy) + CONTACT
            for move in range(moves.count):
                gap = length(enemy.x - moves.x[move], enemy.y - moves.y[move]) - enemy.radius - unit.radius
                if gap <= room:
                    moves.score[move] -= menace * (2 - gap / room)
