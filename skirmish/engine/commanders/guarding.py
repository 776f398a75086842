"""Keeping a vital unit alive: its friends turn on whatever threatens it."""

from skirmish.engine import codes
from skirmish.engine.combat import melee_dice
from skirmish.engine.compiling import routine
from skirmish.engine.geometry import length
from skirmish.engine.records import Unit, World
from skirmish.engine.trays import CONTACT, enemies_of, force_of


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
