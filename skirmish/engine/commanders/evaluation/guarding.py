"""Keeping a vital unit alive: it keeps its distance, and its friends turn on whatever threatens it."""

from skirmish.engine.commanders.evaluation.attacks import bout_worth
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, enemies_of, force_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.profiles import charge_of, melee_dice
from skirmish.engine.space.geometry import larger, length
from skirmish.engine.space.trays import CONTACT


@kernel
def clear_bounties(game: Game, state: State, planner: Planner) -> None:
    """All that stays is a bounty on each carrier, for its loot."""
    for number in range(state.unit_count if game.forces[0].has_vital | game.forces[1].has_vital | game.has_loot else 0):
        unit = state.units[number]
        loot = 0.0 if unit.carrying == NOBODY else planner.values.objectives[unit.carrying]
        planner.plan.bounties[number] = loot / max(1, unit.wounds_left)


@routine
def mark_threats(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Put a bounty on enemies that can charge a vital friend."""
    for other in force_of(game, unit):
        friend = state.units[other]
        for number in enemies_of(game, unit) if friend.stats.vital and friend.status == Status.ON_TABLE else range(0):
            enemy = state.units[number]
            gap = length(enemy.x - friend.x, enemy.y - friend.y) - enemy.radius - friend.radius
            if melee_dice(enemy) and gap <= charge_of(enemy) + CONTACT:
                extra = planner.weights.guarding * planner.values.units[number].worth * (2.0 if gap <= CONTACT else 1.0)
                planner.plan.bounties[number] = larger(extra, planner.plan.bounties[number]) if game.has_loot else extra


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
                    moves.care[move] -= menace * (2 - gap / room)
