"""Putting units on the table: random deployment, and reserves."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Fault, Roll, Status, TableEdge
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Area
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.dice import Dice, pips, roll_pool
from skirmish.engine.rules.presence import count_auras
from skirmish.engine.rules.streams import FOR_ARRIVALS, FOR_DEPLOYMENT, Stream, open_stream, random_below, random_share
from skirmish.engine.space.geometry import larger, length, on_grain
from skirmish.engine.space.movement import crowding, ground_under, on_table
from skirmish.engine.space.shapes import is_near
from skirmish.engine.space.trays import distance_from

_ZONE = 6.0
_TRIES_AT_A_DEPTH, _TRIES_IN_A_ZONE = 100, 1000
_KEEP_OFF = 100  # hundredths between an arrival and any enemy
_BEARINGS, _COS, _SIN = 64, 0.9951847266721969, 0.0980171403295606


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
            if not _place_at_random(game, state, stream, state.units[number]):
                return False
            state.units[number].status = Status.ON_TABLE
    return True


@routine
def _place_at_random(game: Game, state: State, stream: Stream, unit: Unit) -> bool:
    home, edge = unit.stats.home, game.forces[unit.side].edge
    if home.end > home.first:
        for _ in range(_TRIES_IN_A_ZONE):
            x, y = home.west + random_share(stream) * home.width, home.south + random_share(stream) * home.depth
            if _is_in(game, home, x, y) and _take_if_free(game, state, unit, x, y):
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
            if _take_if_free(game, state, unit, inward if across else along, along if across else inward):
                return True
        if zone >= room:
            return False
        zone += max(1.0, zone / 8)


@kernel
def _is_in(game: Game, area: Area, x: float, y: float) -> bool:
    inside = False
    for place in range(area.first, area.end):
        inside |= is_near(game.areas, game.areas.shapes[place], x, y, 0.0)
    return inside


@routine
def _take_if_free(game: Game, state: State, unit: Unit, x: float, y: float) -> bool:
    x, y = on_grain(x), on_grain(y)
    if not on_table(game, unit, x, y) or crowding(state, unit, x, y, False) != Fault.LEGAL:
        return False
    for number in enemies_of(game, unit) if unit.status == Status.RESERVE else range(0):
        enemy = state.units[number]
        if enemy.status == Status.ON_TABLE and distance_from(unit, x, y, enemy) <= _KEEP_OFF:
            return False
    if ground_under(game, unit, x, y) != NOBODY or _is_in(game, unit.stats.cut_off, x, y):
        return False
    unit.x, unit.y = x, y
    return True


@routine
def call_reserves(game: Game, state: State, dice: Dice, log: Log) -> None:
    """Bring on those that are due, as listed. One that finds no room waits."""
    places = Stream()  # apart from the rolls, which a player may make with real dice
    open_stream(dice.stream, state.key, state.round, FOR_ARRIVALS)
    open_stream(places, state.key, state.round, FOR_DEPLOYMENT)
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.status != Status.RESERVE or state.round < unit.stats.arrives or not _rolls_to_arrive(dice, log, unit):
            continue
        at_random = game.random_deployment and not unit.stats.placed
        if (at_random and _place_at_random(game, state, places, unit)) or _place_near_start(game, state, unit):
            unit.status = Status.ON_TABLE
            state.sides[unit.side].reserves -= 1
            state.sides[unit.side].on_table += 1
            emit(log, e.Arrival, (number, unit.x, unit.y))
    count_auras(game, state)


@kernel
def _rolls_to_arrive(dice: Dice, log: Log, unit: Unit) -> bool:
    rank = unit.stats.arrives_on
    if rank == 0:
        return True
    roll = roll_pool(dice, 2, Roll.ARRIVAL, unit.number, 0)
    emit(log, e.ArrivalRoll, (unit.number, roll, rank, pips(roll) >= rank))
    return pips(roll) >= rank


@kernel
def _place_near_start(game: Game, state: State, unit: Unit) -> bool:
    """Try wider and wider rings, each from the side that faces the table's centre, so that no edge is favoured."""
    start = game.opening.units[unit.number]
    if _take_if_free(game, state, unit, start.x, start.y):
        return True
    dx, dy = game.width / 2 - start.x, game.depth / 2 - start.y
    span = length(dx, dy)
    dx, dy = (dx / span, dy / span) if span > 1e-6 else (1.0, 0.0)
    radius = 0.0
    while radius < game.width + game.depth:
        step = larger(0.25, radius / 12)
        radius += step
        for _ in range(_BEARINGS):
            if _take_if_free(game, state, unit, start.x + dx * radius, start.y + dy * radius):
                for _ in range(6):  # then edge back towards the start
                    step /= 2
                    if _take_if_free(game, state, unit, start.x + dx * (radius - step), start.y + dy * (radius - step)):
                        radius -= step
                return True
            dx, dy = dx * _COS - dy * _SIN, dx * _SIN + dy * _COS
    return False
