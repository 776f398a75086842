"""Keeping a vital unit alive: it keeps its distance, and its friends turn on whatever threatens it."""

from skirmish.engine.commanders import weights
from skirmish.engine.commanders.judgement import bout_worth
from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import routine
from skirmish.engine.rules.combat import melee_dice
from skirmish.engine.rules.trays import CONTACT, enemies_of, force_of
from skirmish.engine.space.geometry import larger, length


@routine
def mark_threats(world: World, unit: Unit, share: float) -> None:
    """Raise the prize on enemies that can charge a vital friend. A share of 0 takes the marks off again."""
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        enemy.bounty = 0.0
        for other in force_of(world, unit):
            friend = world.state.units[other]
            if friend.vital and friend.status == codes.ON_TABLE:
                gap = length(enemy.x - friend.x, enemy.y - friend.y) - enemy.radius - friend.radius
                if melee_dice(enemy) and gap <= 2 * enemy.move + CONTACT:
                    enemy.bounty = share * enemy.worth * (2.0 if gap <= CONTACT else 1.0)


@routine
def keep_away(world: World, unit: Unit) -> None:
    """An enemy may act last in one round and first in the next, so a vital unit wants two charges' room."""
    spots = world.plan.spots
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if enemy.status == codes.ON_TABLE and enemy.contacts == 0:
            dealt, taken = bout_worth(world, unit, enemy)
            menace, room = world.plan.caution * weights.DRAWN_FIRE * larger(0.0, taken - dealt), 4 * enemy.move
            for spot in range(spots.count):
                gap = length(enemy.x - spots.x[spot], enemy.y - spots.y[spot]) - enemy.radius - unit.radius
                if gap <= room + CONTACT:
                    spots.score[spot] -= menace * (2 - gap / (room + CONTACT))
