"""Changes to stats, and those that last for one attack alone."""

from typing import Annotated

from skirmish.engine.data.codes import NOBODY, Stat, stat_bits
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import Effect, Part, Verb, When, Whom
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Changes
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.specials.conditions import belongs, candidates, holds, parts_of

_BLOWS = Stat.PIERCE, Stat.DAMAGE, Stat.REROLL, Stat.HITS
# The stats that matter to a shooter, to its target, and to each unit in a bout
FOR_SHOOTER = stat_bits(Stat.ATTACK, Stat.RANGE, *_BLOWS)
FOR_TARGET = stat_bits(Stat.DEFENCE, Stat.ARMOUR, Stat.AGILITY)
FOR_FIGHTER = stat_bits(Stat.MELEE, Stat.ARMOUR, Stat.AGILITY, Stat.STRIKES_FIRST, *_BLOWS)
SURE, LIKELY, LIKELY_ALONE = -1, -2, -3  # or else `luck` has a bit for each roll that passes
MOST_ROLLS = 8


class Clash(Struct):
    """An attack in hand. Everything goes by the acting unit (0) and its target (1)."""

    units: Annotated[list[int], 2]
    weapon: int  # NOBODY in a bout
    more: Annotated[list[Changes], 2]
    before: Annotated[list[Changes], 2]
    spends: bool  # some special's `uses`
    rolls: int
    chances: Annotated[list[float], MOST_ROLLS]


@kernel
def _add(changes: Changes, stat: int, amount: int) -> None:
    before = changes.amounts[stat]
    if stat == Stat.SEES.value:
        changes.amounts[stat] = min(before, amount) if before else amount
    else:
        changes.amounts[stat] = before | amount if stat == Stat.IGNORES.value else before + amount
    changes.altered |= 1 << stat


@kernel
def add_change(changes: Changes, special: int, effect: Effect) -> None:
    _add(changes, effect.subject, effect.amount)
    changes.by |= 1 << special


@kernel
def moment_for(clash: Clash, side: int) -> When:
    return When.FIGHTING if clash.weapon == NOBODY else When.SHOT_AT if side else When.SHOOTING


@kernel
def in_hand(unit: Unit, weapon: int, side: int) -> int:
    """The specials that count for it in an attack."""
    if weapon == NOBODY:
        return unit.has
    return unit.has | (unit.stats.carried if side else unit.stats.weapons[weapon].specials)


@kernel
def may_alter(game: Game, unit: Unit, weapon: int, target: Unit) -> bool:
    """Whether any special acts before the dice of this attack."""
    at = game.book.at
    if weapon == NOBODY:
        return (unit.has | target.has) & at[When.FIGHTING] != 0
    return (in_hand(unit, weapon, 0) & at[When.SHOOTING]) | (in_hand(target, weapon, 1) & at[When.SHOT_AT]) != 0


@kernel
def begin_clash(clash: Clash, unit: Unit, weapon: int, target: Unit) -> None:
    clash.units[0], clash.units[1], clash.weapon = unit.number, target.number, weapon


@routine
def foresee(game: Game, state: State, clash: Clash, unit: Unit, weapon: int, target: Unit, luck: int) -> None:
    """Give both units the changes that this attack would bring, rolling nothing. `end_clash` takes them away."""
    begin_clash(clash, unit, weapon, target)
    for side in range(2):
        own, other, when = clash.units[side], clash.units[1 - side], moment_for(clash, side)
        specials = in_hand(state.units[own], weapon, side) & game.book.at[when]
        while specials:
            for place in parts_of(game, lowest_bit(specials)):
                part = game.book.parts[place]
                counts = part.when == when and not (part.crowded and luck == LIKELY_ALONE)
                if counts and holds(game, state, part, own, other) and _is_lucky(clash, part, luck):
                    clash.spends |= part.uses > 0 and side == 0
                    gather(game, state, clash, part, own, other)
            specials &= specials - 1
    join_clash(state, clash)


@kernel
def _is_lucky(clash: Clash, part: Part, luck: int) -> bool:
    if luck < 0:
        return part.faces | part.uses == 0 if luck == SURE else part.chance >= 0.5
    if part.faces == 0:
        return True
    if clash.rolls < MOST_ROLLS:
        clash.chances[clash.rolls] = part.chance
    clash.rolls += 1
    return luck >> min(clash.rolls - 1, MOST_ROLLS) & 1 != 0


@kernel
def touches(game: Game, state: State, effect: Effect, own: int, other: int, unit: Unit) -> bool:
    among = candidates(game, state, effect.group, own, other)
    return among.start <= unit.number < among.stop and belongs(state, effect.group, own, other, unit)


@kernel
def gather(game: Game, state: State, clash: Clash, part: Part, own: int, other: int) -> None:
    """The part's changes to the two units."""
    for listed in range(part.first_effect, part.end_effect):
        effect = game.book.effects[listed]
        for side in range(2 if effect.verb == Verb.CHANGE else 0):
            unit = state.units[clash.units[side]]
            is_last_gasp = unit.number == own and effect.group.whom == Whom.SELF
            if is_last_gasp or touches(game, state, effect, own, other, unit):
                add_change(clash.more[side], part.special, effect)


@kernel
def join_clash(state: State, clash: Clash) -> None:
    for side in range(2):
        changes, stats = state.units[clash.units[side]].changes, clash.more[side].altered
        if stats:
            clash.before[side] = changes
        while stats:
            _add(changes, lowest_bit(stats), clash.more[side].amounts[lowest_bit(stats)])
            stats &= stats - 1


@kernel
def end_clash(state: State, clash: Clash) -> None:
    for side in range(2):
        if clash.more[side].altered:
            state.units[clash.units[side]].changes = clash.before[side]
