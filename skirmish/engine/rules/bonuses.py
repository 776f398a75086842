"""What auras and standing specials give each unit, which follows from how all of them stand."""

from typing import NamedTuple

from skirmish.engine.data.codes import NOBODY, Stat, Status
from skirmish.engine.data.game import Game, force_of
from skirmish.engine.data.specials import When
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Changes
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.profiles import attack_dice, change, count_moves, range_of
from skirmish.engine.rules.specials.changes import add_change
from skirmish.engine.rules.specials.conditions import belongs, candidates, holds, locate, parts_of
from skirmish.engine.space.geometry import larger
from skirmish.engine.space.trays import in_aura


class Stance(NamedTuple):
    x: float
    y: float
    moved: bool


@kernel
def count_weapons(unit: Unit) -> None:
    firepower = attack_dice(unit, 0)
    reach = range_of(unit, 0) * (firepower > 0)
    for weapon in range(1, unit.stats.weapon_count):
        dice = attack_dice(unit, weapon)
        firepower, reach = max(firepower, dice), larger(reach, range_of(unit, weapon) * (dice > 0))
    unit.firepower, unit.reach = firepower, reach


@kernel
def count_bonuses(game: Game, state: State) -> None:
    """Call this whenever a unit has moved, come or gone, or anything has changed that a special may ask about."""
    if game.has_auras:
        _count_auras(game, state)
    if game.has_specials:
        count_specials(game, state)


@routine
def _count_auras(game: Game, state: State) -> None:
    for number in range(state.unit_count):
        bonus = state.units[number].bonus
        bonus.attack = bonus.melee = bonus.defence = bonus.fear = 0
    for number in range(state.unit_count):
        giver = state.units[number]
        for other in force_of(game, giver) if giver.stats.has_aura and giver.status == Status.ON_TABLE else range(0):
            friend, aura = state.units[other], giver.stats.aura
            if other != number and in_aura(friend, friend.x, friend.y, giver):
                bonus = friend.bonus
                bonus.attack, bonus.melee = max(bonus.attack, aura.attack), max(bonus.melee, aura.melee)
                bonus.defence, bonus.fear = max(bonus.defence, aura.defence), max(bonus.fear, aura.fear)


@routine
def count_specials(game: Game, state: State) -> None:
    """No condition asks about a change, so one pass settles them all."""
    book, givers = game.book, 0
    for number in range(state.unit_count):
        unit = state.units[number]
        unit.has = unit.held
        if unit.status == Status.ON_TABLE:
            if len(book.places) or book.minds_cover:
                locate(game, state, unit)
            givers |= unit.has
        if unit.changes.altered:
            unit.changes = Changes()
            count_moves(unit)
            count_weapons(unit)
    for number in range(state.unit_count if givers & book.at[When.ALWAYS] else 0):
        unit = state.units[number]
        specials = unit.has & book.at[When.ALWAYS] if unit.status == Status.ON_TABLE else 0
        while specials:
            for place in parts_of(game, lowest_bit(specials)):
                if book.parts[place].when == When.ALWAYS and holds(game, state, book.parts[place], number, NOBODY):
                    _spread(game, state, place, number)
            specials &= specials - 1
    if state.mover != NOBODY:
        _allow_only_a_move(state.units[state.mover])


@kernel
def _spread(game: Game, state: State, place: int, giver: int) -> None:
    part = game.book.parts[place]
    for listed in range(part.first_effect, part.end_effect):
        effect = game.book.effects[listed]
        for number in candidates(game, state, effect.group, giver, NOBODY):
            unit = state.units[number]
            if belongs(state, effect.group, giver, NOBODY, unit):
                add_change(unit.changes, part.special, effect)
                count_moves(unit)
                if change(unit, Stat.RANGE):
                    count_weapons(unit)


@kernel
def _allow_only_a_move(unit: Unit) -> None:
    unit.changes.amounts[Stat.CANNOT_RUN] = unit.changes.amounts[Stat.CANNOT_SHOOT] = 1
    unit.changes.altered |= 1 << Stat.CANNOT_RUN.value
    unit.move, unit.charge_move = unit.owed, 0.0


@kernel
def suppose(game: Game, state: State, unit: Unit, there: Stance) -> Stance:
    """Let specials take the unit to be somewhere else. Giving back what this returns undoes it."""
    here = Stance(unit.x, unit.y, unit.moved)
    if game.has_specials and (there.x != here.x or there.y != here.y or there.moved != here.moved):
        unit.x, unit.y, unit.moved = there
        count_specials(game, state)
    return here
