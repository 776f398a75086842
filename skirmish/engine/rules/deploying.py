"""Putting units on the table: random deployment, and reserves."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Roll, Status, TableEdge
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.dice import Dice, pips, roll_pool
from skirmish.engine.rules.placing import is_in, place_near_start, take_if_free
from skirmish.engine.rules.presence import count_auras
from skirmish.engine.rules.streams import FOR_ARRIVALS, FOR_DEPLOYMENT, Stream, open_stream, random_below, random_share

_ZONE = 6.0
_TRIES_AT_A_DEPTH, _TRIES_IN_A_ZONE = 100, 1000


@kernel
def scatter(game: Game, state: State, stream: Stream) -> bool:
    """Random deployment. The forces take turns, and a fair roll says which starts."""
    for number in range(state.unit_count):
        if not game.units[number].placed and state.units[number].status == Status.ON_TABLE:
            state.units[number].status = Status.EXITED
    first = random_below(stream, 2)
    for turn in range(2 * state.unit_count):
        force = game.forces[(first + turn) % 2]
        number = force.first_unit + turn // 2
        if number < force.end_unit and state.units[number].status == Status.EXITED:
            if not place_at_random(game, state, stream, state.units[number]):
                return False
            state.units[number].status = Status.ON_TABLE
    return True


@kernel
def take_if_home(game: Game, state: State, unit: Unit, x: float, y: float) -> bool:
    return is_in(game, unit.stats.home, x, y, 0.0) and take_if_free(game, state, unit, x, y, unit.stats.cut_off)


@routine
def place_at_random(game: Game, state: State, stream: Stream, unit: Unit) -> bool:
    home, pockets, edge = unit.stats.home, unit.stats.cut_off, game.forces[unit.side].edge
    if home.end > home.first:
        for _ in range(_TRIES_IN_A_ZONE):
            x, y = home.west + random_share(stream) * home.width, home.south + random_share(stream) * home.depth
            if take_if_home(game, state, unit, x, y):
                return True
        return False
    across = edge == TableEdge.WEST or edge == TableEdge.EAST
    edge_length, room = (game.depth, game.width) if across else (game.width, game.depth)
    zone = max(_ZONE, 2 * unit.radius + 0.01)
    while True:
        for _ in range(_TRIES_AT_A_DEPTH):
            along = unit.radius + random_share(stream) * (edge_length - 2 * unit.radius)
            inward = unit.radius + random_share(stream) * (min(zone, room) - 2 * unit.radius)
            inward = room - inward if edge == TableEdge.NORTH or edge == TableEdge.EAST else inward
            if take_if_free(game, state, unit, inward if across else along, along if across else inward, pockets):
                return True
        if zone >= room:
            return False
        zone += max(1.0, zone / 8)


@routine
def call_reserves(game: Game, state: State, dice: Dice, log: Log) -> None:
    """Bring on those that are due, as listed. One that finds no room waits, and need not roll again."""
    places = Stream()  # apart from the rolls, which a player may make with real dice
    open_stream(dice.stream, state.key, state.round, FOR_ARRIVALS)
    open_stream(places, state.key, state.round, FOR_DEPLOYMENT)
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.status != Status.RESERVE or state.round < unit.stats.arrives or not _rolls_to_arrive(dice, log, unit):
            continue
        at_random = game.random_deployment and not unit.stats.placed
        if (at_random and place_at_random(game, state, places, unit)) or place_near_start(game, state, unit):
            unit.status, unit.held_up = Status.ON_TABLE, False
            state.sides[unit.side].reserves -= 1
            state.sides[unit.side].on_table += 1
            emit(log, e.Arrival, (number, unit.x, unit.y))
        else:
            unit.held_up = True
            emit(log, e.HeldUp, (number,))
    count_auras(game, state)


@kernel
def _rolls_to_arrive(dice: Dice, log: Log, unit: Unit) -> bool:
    rank = unit.stats.arrives_on
    if rank == 0 or unit.held_up:
        return True
    roll = roll_pool(dice, 2, Roll.ARRIVAL, unit.number, 0)
    emit(log, e.ArrivalRoll, (unit.number, roll, rank, pips(roll) >= rank))
    return pips(roll) >= rank
