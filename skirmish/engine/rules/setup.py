"""Setting out a fresh battle."""

from skirmish.engine.data import codes
from skirmish.engine.data.log import log_place
from skirmish.engine.data.records import Unit, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.jit.structs import Word
from skirmish.engine.rules.movement import crowding, ground_under, on_table
from skirmish.engine.rules.rounds import start_round
from skirmish.engine.rules.streams import FOR_DEPLOYMENT, branch, open_stream, random_below, random_share
from skirmish.engine.rules.trays import count_contacts
from skirmish.engine.space.geometry import on_grain

_ZONE = 6.0
_TRIES_AT_A_DEPTH = 100


@routine
def set_out(world: World, seed: Word, battle: int) -> None:
    state = world.state
    state.key = branch(seed, battle)
    state.activation = state.round_number = state.last_hit_round = 0
    state.ending, state.winner, state.timed_out = codes.UNDECIDED, codes.NOBODY, False
    for number in range(2):
        side = state.sides[number]
        side.points, side.on_table = side.starting_points, side.end_unit - side.first_unit
        side.exited, side.vital_lost = 0, False
    for number in range(world.unit_count):
        refresh(state.units[number])
    if world.random_deployment and not _scatter(world):
        for number in range(world.unit_count):  # so crowded that only the layout found at load will do
            refresh(state.units[number])
    for number in range(world.unit_count):
        unit = state.units[number]
        log_place(world, codes.DEPLOYED, number, unit.x, unit.y)
        if unit.side == 0:
            count_contacts(world, unit, 1)
    start_round(world)


@kernel
def refresh(unit: Unit) -> None:
    unit.x, unit.y, unit.status, unit.contacts = unit.start_x, unit.start_y, codes.ON_TABLE, 0
    unit.living, unit.wounds_left, unit.fear = unit.miniatures, unit.starting_wounds, unit.starting_fear
    for miniature in range(len(unit.wounds)):  # a copy of a fixed size needs no call
        unit.wounds[miniature] = unit.full_wounds[miniature]


@kernel
def _scatter(world: World) -> bool:
    """Random deployment. The forces take turns, and a fair roll says which starts."""
    state = world.state
    open_stream(world.dice.stream, state.key, 0, FOR_DEPLOYMENT)
    for number in range(world.unit_count):
        if not state.units[number].placed:
            state.units[number].status = codes.EXITED
    first = random_below(world.dice.stream, 2)
    for turn in range(2 * world.unit_count):
        side = state.sides[(first + turn) % 2]
        number = side.first_unit + turn // 2
        if (
            number < side.end_unit
            and not state.units[number].placed
            and not _drop(world, state.units[number], side.edge)
        ):
            return False
    return True


@kernel
def _drop(world: World, unit: Unit, edge: int) -> bool:
    across = edge >= codes.WEST
    edge_length, room = (world.depth, world.width) if across else (world.width, world.depth)
    zone = max(_ZONE, 2 * unit.radius + 0.01)
    while True:
        for _ in range(_TRIES_AT_A_DEPTH):
            along = unit.radius + random_share(world.dice.stream) * (edge_length - 2 * unit.radius)
            inward = unit.radius + random_share(world.dice.stream) * (min(zone, room) - 2 * unit.radius)
            inward = room - inward if edge == codes.NORTH or edge == codes.EAST else inward
            x, y = on_grain(inward if across else along), on_grain(along if across else inward)
            free = on_table(world, unit, x, y) and crowding(world, unit, x, y, False) == codes.LEGAL
            if free and ground_under(world, unit, x, y) == codes.NOBODY:
                unit.x, unit.y, unit.status = x, y, codes.ON_TABLE
                return True
        if zone >= room:
            return False
        zone += max(1.0, zone / 8)
