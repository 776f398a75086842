"""Whom a phrase means, and whether an `if` holds. `own` and `other` are units' numbers, or NOBODY."""

from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, units_of
from skirmish.engine.data.specials import IN_COVER, Among, Check, Condition, Group, Part, Place, Whom
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.space.areas import is_in, reaches_objective
from skirmish.engine.space.sight import is_by_cover
from skirmish.engine.space.trays import is_within, reaches


@kernel
def parts_of(game: Game, special: int) -> range:
    return range(game.book.specials[special].first_part, game.book.specials[special].end_part)


@kernel
def candidates(game: Game, state: State, group: Group, own: int, other: int) -> range:
    """The units that might belong to the group."""
    if group.whom == Whom.LISTED:
        return range(group.first, group.end)
    centre = own if group.whom == Whom.SELF or group.whom == Whom.NEAR_SELF else other
    if centre == NOBODY or group.whom == Whom.SELF or group.whom == Whom.OTHER:
        return range(centre, centre + (centre != NOBODY))
    if group.among == Among.UNITS:
        return range(state.unit_count)
    return units_of(game, state.units[own].side ^ (group.among == Among.ENEMIES))


@kernel
def is_near_enough(unit: Unit, other: Unit, hundredths: float) -> bool:
    return is_within(unit, unit.x, unit.y, other, hundredths * 0.01 + (0.005 - 1e-9))


@kernel
def belongs(state: State, group: Group, own: int, other: int, unit: Unit) -> bool:
    """For one of the `candidates`. A unit is not near itself, nor its own friend."""
    if unit.status != Status.ON_TABLE or (group.tags != 0 and unit.has & group.tags == 0):
        return False
    if group.whom != Whom.NEAR_SELF and group.whom != Whom.NEAR_OTHER:
        return True
    centre = own if group.whom == Whom.NEAR_SELF else other
    is_apart = unit.number != centre and (group.among == Among.UNITS or unit.number != own)
    return is_apart and is_near_enough(state.units[centre], unit, group.reach)


@kernel
def uses_left(game: Game, state: State, part: Part, own: int) -> int:
    """For a part that has a limit."""
    used = state.fired[part.special - len(game.book.specials)] if own == NOBODY else state.units[own].used[part.special]
    return part.uses - used


@kernel
def holds(game: Game, state: State, part: Part, own: int, other: int) -> bool:
    """All but its roll."""
    if part.uses and uses_left(game, state, part, own) <= 0:
        return False
    for place in range(part.first_condition, part.end_condition):
        if not is_met(game, state, game.book.conditions[place], own, other):
            return False
    return True


@kernel
def is_met(game: Game, state: State, condition: Condition, own: int, other: int) -> bool:
    if condition.check >= Check.WITHIN:
        return _is_measured(game, state, condition, own, other)
    number = own if condition.group.whom == Whom.SELF else other
    return number != NOBODY and _is_so(state.units[number], condition) != condition.negated


@routine
def _is_measured(game: Game, state: State, condition: Condition, own: int, other: int) -> bool:
    check, group = condition.check, condition.group
    if check == Check.ROUND:
        return (state.round >= condition.least) != condition.negated
    if check == Check.COUNTER:
        return (state.counters[condition.subject] >= condition.least) != condition.negated
    if check == Check.COUNT:
        count = 0
        for number in candidates(game, state, group, own, other):
            count += belongs(state, group, own, other, state.units[number])
        return (count >= condition.least) != condition.negated
    return (
        other != NOBODY and is_near_enough(state.units[own], state.units[other], condition.least) != condition.negated
    )


@kernel
def _is_so(unit: Unit, condition: Condition) -> bool:
    check = condition.check
    if check == Check.IS:
        return unit.has & condition.subject != 0
    if check == Check.CHARGING:
        return unit.charging
    if check == Check.MOVED:
        return unit.moved
    if check == Check.WOUNDED:
        return unit.wounds_left < unit.stats.wounds
    if check == Check.ENGAGED:
        return unit.contacts > 0
    if check == Check.IN_COVER:
        return unit.screened > 0 if unit.screened else unit.ground & IN_COVER != 0
    return unit.ground & condition.subject != 0


@routine
def locate(game: Game, state: State, unit: Unit) -> None:
    """Note the places that it is in, and the specials that they lend it."""
    if game.book.minds_cover and (unit.x != unit.looked_x or unit.y != unit.looked_y):
        unit.by_cover, unit.looked_x, unit.looked_y = is_by_cover(game, unit), unit.x, unit.y
    ground, has = int(unit.by_cover), unit.held
    for number in range(len(game.book.places)):
        place = game.book.places[number]
        if is_at(game, state, unit, place):
            ground, has = ground | place.bit, has | place.lends
    unit.ground, unit.has = ground, has


@kernel
def is_live(game: Game, state: State, objective: int) -> bool:
    return max(1, state.round) >= game.objectives[objective].from_round and not state.markers[objective].used_up


@kernel
def is_at(game: Game, state: State, unit: Unit, place: Place) -> bool:
    """Loot that has been picked up is with its carrier alone."""
    if place.objective == NOBODY:
        return is_in(game, place.area, unit.x, unit.y, -1e-6)
    objective, marker = game.objectives[place.objective], state.markers[place.objective]
    if not is_live(game, state, place.objective):
        return False
    if not objective.is_loot:
        return reaches_objective(game, unit, unit.x, unit.y, objective)
    if marker.taken:
        return unit.carrying == place.objective
    return reaches(unit, unit.x, unit.y, marker.x, marker.y, objective.radius)
