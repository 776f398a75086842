"""Counting the points ahead: whether leaving the table could win, and whether an objective will decide the battle."""

from skirmish.engine.data import codes
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.rounds import holder
from skirmish.engine.rules.trays import force_of


@kernel
def rounds_left(world: World) -> int:
    return world.round_limit - world.state.round_number + 1


@kernel
def lead_of(world: World, unit: Unit) -> int:
    return world.state.sides[unit.side].points - world.state.sides[1 - unit.side].points


@kernel
def still_to_hold(world: World, unit: Unit) -> int:
    """The most that the unit's force could yet score by holding objectives."""
    points = 0
    for place in range(world.objective_count):
        objective = world.objectives[place]
        if objective.open_to_side[unit.side] and not objective.is_exit:
            points += objective.points * (1 if objective.at_end else rounds_left(world))
    return points


@routine
def exit_pays(world: World, unit: Unit, place: int) -> bool:
    """Whether the force could still match the enemy's points if the unit left here. The last to go ends the battle."""
    lead = lead_of(world, unit) + world.objectives[place].points
    if world.state.sides[unit.side].on_table == 1:
        return lead > 0 or (lead == 0 and still_to_hold(world, unit) == 0)
    for number in force_of(world, unit):
        best = 0
        for other in range(world.objective_count if world.state.units[number].status == codes.ON_TABLE else 0):
            if world.objectives[other].is_exit and world.objectives[other].open_to[number] and number != unit.number:
                best = max(best, world.objectives[other].points)
        lead += best
    return lead + still_to_hold(world, unit) >= 0


@routine
def note_holders(world: World, unit: Unit) -> int:
    """Put what each objective now adds to the unit's lead in `plan.swing`, and return the lead with them all."""
    lead = lead_of(world, unit)
    for place in range(world.objective_count):
        side = codes.NOBODY if world.objectives[place].is_exit else holder(world, place)
        world.plan.swing[place] = world.objectives[place].points * (int(side == unit.side) - int(side == 1 - unit.side))
        lead += world.plan.swing[place]
    return lead
