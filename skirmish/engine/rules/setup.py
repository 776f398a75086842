"""Setting out a fresh battle."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Fault, Status, TableEdge
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, Unit, copy_state
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.structs import Word
from skirmish.engine.rules.dice import Dice
from skirmish.engine.rules.presence import recount
from skirmish.engine.rules.rounds import start_round
from skirmish.engine.rules.streams import FOR_DEPLOYMENT, Stream, branch, open_stream, random_below, random_share
from skirmish.engine.space.geometry import on_grain
from skirmish.engine.space.movement import crowding, ground_under, on_table

_ZONE = 6.0
_TRIES_AT_A_DEPTH = 100


@routine
def set_out(game: Game, state: State, dice: Dice, log: Log, seed: Word, battle: int) -> None:
    key = branch(seed, battle)
    copy_state(game.opening, state)
    if game.random_deployment:
        open_stream(dice.stream, key, 0, FOR_DEPLOYMENT)
        if _scatter(game, state, dice.stream):
            recount(game, state)
        else:  # so crowded that only the layout found at load will do
            copy_state(game.opening, state)
    state.key = key
    for number in range(state.unit_count):
        emit(log, e.Deployment, (number, state.units[number].x, state.units[number].y))
    start_round(game, state, dice, log)


@kernel
def _scatter(game: Game, state: State, stream: Stream) -> bool:
    """Random deployment. The forces take turns, and a fair roll says which starts."""
    for number in range(state.unit_count):
        if not game.units[number].placed:
            state.units[number].status = Status.EXITED
    first = random_below(stream, 2)
    for turn in range(2 * state.unit_count):
        force = game.forces[(first + turn) % 2]
        number = force.first_unit + turn // 2
        waiting = number < force.end_unit and not game.units[number].placed
        if waiting and not _drop(game, state, stream, state.units[number], force.edge):
            return False
    return True


@kernel
def _drop(game: Game, state: State, stream: Stream, unit: Unit, edge: TableEdge) -> bool:
    across = edge == TableEdge.WEST or edge == TableEdge.EAST
    edge_length, room = (game.depth, game.width) if across else (game.width, game.depth)
    zone = max(_ZONE, 2 * unit.radius + 0.01)
    while True:
        for _ in range(_TRIES_AT_A_DEPTH):
            along = unit.radius + random_share(stream) * (edge_length - 2 * unit.radius)
            inward = unit.radius + random_share(stream) * (min(zone, room) - 2 * unit.radius)
            inward = room - inward if edge == TableEdge.NORTH or edge == TableEdge.EAST else inward
            x, y = on_grain(inward if across else along), on_grain(along if across else inward)
            free = on_table(game, unit, x, y) and crowding(state, unit, x, y, False) == Fault.LEGAL
            if free and ground_under(game, unit, x, y) == NOBODY:
                unit.x, unit.y, unit.status = x, y, Status.ON_TABLE
                return True
        if zone >= room:
            return False
        zone += max(1.0, zone / 8)
