"""What specials make of a place: the action that could be taken there, and all that would act on a unit there."""

from skirmish.engine.commanders.consequences.specials.worth import best_action, moment_worth
from skirmish.engine.commanders.planner import Planner, duel_of, present
from skirmish.engine.commanders.policy.record import Option
from skirmish.engine.data.codes import NOBODY, Stat
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import Part, Verb, When
from skirmish.engine.data.state import State, Unit
from skirmish.engine.data.stats import Changes
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.aiming import actions_of
from skirmish.engine.rules.specials.changes import add_change, touches
from skirmish.engine.rules.specials.conditions import belongs, candidates, holds, locate, parts_of
from skirmish.engine.rules.specials.moments import all_of, can_watch
from skirmish.engine.space.geometry import larger, smaller

_FAR_OFF = -1e4


@routine
def note_specials(game: Game, state: State, planner: Planner, unit: Unit) -> bool:
    """Whether they make any place better than another for the unit in hand."""
    values, plan, others = planner.values, planner.plan, 0
    for side in range(2 if values.outward else 0):
        for place in present(planner, side):
            others |= all_of(state.units[planner.outlook.numbers[place]])
    if not (all_of(unit) & (values.local | game.book.at[When.ACTION]) or others & values.outward or _lends(game)):
        return False
    plan.nowhere, plan.changes_now, plan.nearest, least = 0.0, Changes(), NOBODY, 1e9
    for place in range(plan.foe_count):
        gap = duel_of(planner, unit, plan.foes[place].unit).gap
        plan.nearest, least = (plan.foes[place].unit.number, gap) if gap < least else (plan.nearest, least)
    _standing_worth(game, state, planner, unit, False, plan.changes_now)
    plan.nowhere = worth_at(game, state, planner, unit, _FAR_OFF, _FAR_OFF, Changes(), False)[1]
    return True


@kernel
def _lends(game: Game) -> bool:
    return len(game.book.places) > 0 and game.book.places[0].lends != 0  # those that do come first


@routine
def worth_at(
    game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float, changes: Changes, acts: bool
) -> tuple[float, float, int]:
    """The best action's worth, that of what else would happen, and that action. `changes` gets the unit's there."""
    here, moved, has, ground = (unit.x, unit.y), unit.moved, unit.has, unit.ground
    moves = x != unit.x or y != unit.y
    unit.x, unit.y, unit.moved = x, y, moved or moves
    looked = unit.by_cover, unit.looked_x, unit.looked_y
    if moves and (len(game.book.places) or all_of(unit) & planner.values.shy):
        locate(game, state, unit)
    standing = _standing_worth(game, state, planner, unit, moves and x > _FAR_OFF, changes) - planner.plan.nowhere
    action, special = best_action(game, state, planner, unit, actions_of(game, state, unit) * acts)
    (unit.x, unit.y), unit.moved, unit.has, unit.ground = here, moved, has, ground
    unit.by_cover, unit.looked_x, unit.looked_y = looked
    return action, standing, special


@routine
def _standing_worth(game: Game, state: State, planner: Planner, unit: Unit, moves: bool, changes: Changes) -> float:
    book, own, later = game.book, all_of(unit) & planner.values.local, 0.8 * (planner.outlook.rounds_left > 1)
    worth = _lasting_worth(game, state, planner, unit, unit, own, planner.plan.nearest, changes)
    is_timed = own & (
        book.at[When.MOVED] | book.at[When.ROUND_END] | book.at[When.ROUND_START] | book.at[When.ACTIVATING]
    )
    for step in range(4 if is_timed else 0):
        when = (When.MOVED, When.ROUND_END, When.ROUND_START, When.ACTIVATING)[step]
        share = (1.0 * moves, 1.0, later, later)[step]
        worth += share * moment_worth(game, state, planner, when, own, unit, NOBODY, NOBODY) if share else 0.0
    for side in range(2 if planner.values.outward else 0):
        for place in present(planner, side):
            other = state.units[planner.outlook.numbers[place]]
            theirs = all_of(other) & planner.values.outward
            if theirs and other.number != unit.number:
                worth += _lasting_worth(game, state, planner, unit, other, theirs, NOBODY, changes)
                worth += moment_worth(game, state, planner, When.ROUND_END, theirs, other, NOBODY, NOBODY)
                worth += later * moment_worth(game, state, planner, When.ROUND_START, theirs, other, NOBODY, NOBODY)
                is_watching = moves and side != unit.side and theirs & book.at[When.ENEMY_MOVED] != 0
                if is_watching and can_watch(game, other, unit):
                    worth += moment_worth(game, state, planner, When.ENEMY_MOVED, theirs, other, unit.number, NOBODY)
    return worth


@routine
def _lasting_worth(
    game: Game, state: State, planner: Planner, unit: Unit, giver: Unit, specials: int, foe: int, changes: Changes
) -> float:
    """Note the giver's changes to the unit, in attacks with this foe too. Returns the worth of its own to others."""
    book, worth = game.book, 0.0
    specials &= book.at[When.ALWAYS] | (book.at[When.SHOOTING] | book.at[When.SHOT_AT] | book.at[When.FIGHTING]) * (
        foe != NOBODY
    )
    while specials:
        for place in parts_of(game, lowest_bit(specials)):
            part = book.parts[place]
            counts = part.when == When.ALWAYS or (part.when <= When.FIGHTING and foe != NOBODY and part.chance >= 0.5)
            if counts and holds(game, state, part, giver.number, foe):
                worth += _note_changes(game, state, planner, unit, giver, part, changes)
        specials &= specials - 1
    return worth


@kernel
def _note_changes(
    game: Game, state: State, planner: Planner, unit: Unit, giver: Unit, part: Part, changes: Changes
) -> float:
    worth = 0.0
    for listed in range(part.first_effect, part.end_effect):
        effect = game.book.effects[listed]
        if effect.verb != Verb.CHANGE:
            continue
        if touches(game, state, effect, giver.number, NOBODY, unit):
            add_change(changes, part.special, effect)
        reaches_others = giver.number == unit.number and part.when == When.ALWAYS
        for number in candidates(game, state, effect.group, giver.number, NOBODY) if reaches_others else range(0):
            other = state.units[number]
            if number != unit.number and belongs(state, effect.group, giver.number, NOBODY, other):
                amount = effect.amount if effect.subject < Stat.SEES.value else 1
                worth += amount * planner.standings[number].rates[effect.subject] * (1 - 2 * (other.side != unit.side))
    return worth


@kernel
def note_peril(planner: Planner, unit: Unit, option: Option, harm: float) -> None:
    option.peril = smaller(1.0, larger(0.0, harm) / (planner.standings[unit.number].prize * unit.wounds_left))
    option.effects.fire_later += 2 * option.peril


@kernel
def lives_through(option: Option) -> float:
    """Roughly its chance to be still standing, where specials would hurt it."""
    return 1 - option.peril * option.peril


@routine
def weigh_specials(
    game: Game, state: State, planner: Planner, unit: Unit, option: Option, shot: float, peril: float, acts: bool
) -> tuple[float, float]:
    """The worth of the shot or special action that could be taken there, and of the rest. `peril` is the danger's."""
    there, now, rates = Changes(), planner.plan.changes_now, planner.standings[unit.number].rates
    action, boon, special = worth_at(game, state, planner, unit, option.x, option.y, there, acts and not unit.contacts)
    stats, fire = there.altered | now.altered, shot
    while stats:
        stat = lowest_bit(stats)
        more, stats = there.amounts[stat] - now.amounts[stat], stats & stats - 1
        if stat >= Stat.SEES.value:
            more = int(there.amounts[stat] > 0) - int(now.amounts[stat] > 0)
        if stat == Stat.ATTACK.value:
            shot *= larger(0.0, 1 + more / max(1, unit.firepower))
        elif stat == Stat.CANNOT_SHOOT.value and more > 0:
            shot = 0.0
        elif stat == Stat.DEFENCE.value:
            boon += smaller(0.8, 0.15 * more) * peril + 0.3 * more * rates[stat]
        else:
            boon += more * rates[stat] * (1.0 if fire > 0 or rates[stat] < 0 else 0.5)
    note_peril(planner, unit, option, -boon)
    if action > shot:
        option.special = special
    return larger(shot, action), boon
