"""Saying that a special has acted, for the log and for a batch's counts. No rule reads either."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.log import MOST_STEPS, Log, emit, note_boost
from skirmish.engine.data.specials import Part, Verb, When
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.specials.changes import touches
from skirmish.engine.rules.specials.conditions import holds, parts_of

_MOST_TOLD = 12  # of the standing specials on one unit


@kernel
def has_steps_left(state: State, steps: int) -> bool:
    """Take them. However specials set each other off, this stops them before the log is full."""
    state.steps += steps
    return state.steps < MOST_STEPS


@routine
def announce(state: State, log: Log, part: Part, own: int, other: int) -> None:
    if log.totals.on:
        log.totals.specials[2 * part.special + (0 if own == NOBODY else state.units[own].side)] += 1
    emit(log, e.SpecialActs, (own, part.special, other, part.special, part.uses > 0, part.passive))


@routine
def note_changes(
    game: Game, state: State, log: Log, part: Part, own: int, other: int, unit: Unit, stats: int, side: int
) -> bool:
    """Whether the part changes any of these stats for the unit. With a `side`, they are kept for the attack's event."""
    found = False
    for listed in range(part.first_effect, part.end_effect):
        effect = game.book.effects[listed]
        if (
            effect.verb == Verb.CHANGE
            and stats >> effect.subject & 1
            and touches(game, state, effect, own, other, unit)
        ):
            found = True
            if side != NOBODY:
                note_boost(log, part.special, side, effect.subject, effect.amount)
    return found


@kernel
def tell_standing(game: Game, state: State, log: Log, unit: Unit, stats: int, side: int) -> None:
    """Name the `always` specials that are changing these stats of the unit."""
    if unit.changes.altered & stats and (log.on or log.totals.on):
        _tell_standing(game, state, log, unit, stats, side)


@routine
def _tell_standing(game: Game, state: State, log: Log, unit: Unit, stats: int, side: int) -> None:
    told = 0
    for number in range(state.unit_count):
        specials = state.units[number].has & unit.changes.by if state.units[number].status == Status.ON_TABLE else 0
        while specials and told < _MOST_TOLD:
            for place in parts_of(game, lowest_bit(specials)):
                part = game.book.parts[place]
                is_in_force = (
                    told < _MOST_TOLD and part.when == When.ALWAYS and holds(game, state, part, number, NOBODY)
                )
                if is_in_force and note_changes(game, state, log, part, number, NOBODY, unit, stats, side):
                    announce(state, log, part, number, NOBODY if number == unit.number else unit.number)
                    told += 1
            specials &= specials - 1
