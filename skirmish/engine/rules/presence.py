"""Units coming and going, and the counts that follow from where they are."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game, enemies_of
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.bonuses import count_bonuses, count_weapons
from skirmish.engine.rules.loot import drop_loot
from skirmish.engine.rules.profiles import count_moves
from skirmish.engine.rules.victory import pay_bounty
from skirmish.engine.space.trays import in_contact


@kernel
def count_contacts(game: Game, state: State, unit: Unit, change: int) -> None:
    """Add (1) or take away (-1) the contacts that `unit` makes where it stands."""
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if in_contact(unit, enemy):
            enemy.contacts += change
            unit.contacts += change


@routine
def move_to(game: Game, state: State, unit: Unit, x: float, y: float, charging: bool) -> None:
    if unit.contacts:
        count_contacts(game, state, unit, -1)
    unit.x, unit.y = x, y
    if charging:
        count_contacts(game, state, unit, 1)
    count_bonuses(game, state)


@routine
def leave_table(game: Game, state: State, log: Log, unit: Unit, status: Status) -> None:
    if unit.contacts:
        count_contacts(game, state, unit, -1)
    unit.status = status
    side = state.sides[unit.side]
    side.on_table -= 1
    side.waiting -= not unit.acted
    _count_absence(state, unit)
    emit(log, e.Departure, (unit.number, status))
    if status != Status.EXITED:
        drop_loot(state, log, unit)
        pay_bounty(state, log, unit)
    count_bonuses(game, state)


@kernel
def _count_absence(state: State, unit: Unit) -> None:
    if unit.status == Status.EXITED:
        state.sides[unit.side].exited += 1
    elif unit.status == Status.RESERVE:
        state.sides[unit.side].reserves += 1
    elif unit.stats.vital:
        state.sides[unit.side].vital_lost = True


@routine
def recount(game: Game, state: State) -> None:
    """Work out all that follows from the units' places, wounds and fates."""
    for number in range(2):
        side = state.sides[number]
        side.on_table = side.waiting = side.exited = side.reserves = 0
        side.vital_lost = False
    for number in range(state.unit_count):
        unit = state.units[number]
        unit.contacts = unit.living = unit.wounds_left = 0
        for miniature in range(unit.stats.miniatures):
            unit.living += unit.wounds[miniature] > 0
            unit.wounds_left += unit.wounds[miniature]
        count_weapons(unit)
        count_moves(unit)
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.status == Status.ON_TABLE:
            state.sides[unit.side].on_table += 1
            state.sides[unit.side].waiting += not unit.acted
            if unit.side == 0:
                count_contacts(game, state, unit, 1)
        else:
            _count_absence(state, unit)
    count_bonuses(game, state)
