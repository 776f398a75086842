"""Putting units on the table: random deployment, and reserves."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Roll, Status, TableEdge
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.bonuses import count_bonuses
from skirmish.engine.rules.dice import Dice, pips, roll_pool
from skirmish.engine.rules.placing import place_beside, place_near_start, take_if_free
from skirmish.engine.rules.streams import (
    FOR_ARRIVALS,
    FOR_CALLS,
    FOR_DEPLOYMENT,
    Stream,
    open_stream,
    random_below,
    random_share,
)
from skirmish.engine.space.areas import is_in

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
        if unit.status == Status.RESERVE and (unit.called or state.round >= unit.stats.arrives):
            _bring_on(game, state, dice, log, places, unit)
    count_bonuses(game, state)


@routine
def _bring_on(game: Game, state: State, dice: Dice, log: Log, places: Stream, unit: Unit) -> None:
    if not _rolls_to_arrive(dice, log, unit):
        return
    at_random = game.random_deployment and not unit.stats.placed
    if (at_random and place_at_random(game, state, places, unit)) or place_near_start(game, state, unit):
        state.sides[unit.side].reserves -= 1
        _arrive(state, log, unit)
    else:
        unit.held_up = True
        emit(log, e.HeldUp, (unit.number,))


@kernel
def _arrive(state: State, log: Log, unit: Unit) -> None:
    """Only one that comes as the round opens acts in it."""
    unit.status, unit.held_up, unit.acted = Status.ON_TABLE, False, not state.opening
    state.sides[unit.side].on_table += 1
    state.sides[unit.side].waiting += state.opening
    emit(log, e.Arrival, (unit.number, unit.x, unit.y, unit.acted))


@kernel
def send_for(game: Game, state: State, dice: Dice, log: Log, unit: Unit) -> None:
    places, unit.called = Stream(), True
    open_stream(places, state.key, state.round * ALL_UNITS + unit.number, FOR_CALLS)
    emit(log, e.Call, (unit.number,))
    _bring_on(game, state, dice, log, places, unit)


@kernel
def summon(game: Game, state: State, log: Log, unit: Unit, by: int) -> None:
    """Beside its summoner, or for a trigger where its force starts. With no room, nothing comes."""
    if place_near_start(game, state, unit) if by == NOBODY else place_beside(game, state, unit, state.units[by]):
        _arrive(state, log, unit)


@kernel
def _rolls_to_arrive(dice: Dice, log: Log, unit: Unit) -> bool:
    rank = unit.stats.arrives_on
    if rank == 0 or unit.held_up:
        return True
    roll = roll_pool(dice, 2, Roll.ARRIVAL, unit.number, 0)
    emit(log, e.ArrivalRoll, (unit.number, roll, rank, pips(roll) >= rank))
    return pips(roll) >= rank
