"""What each unit could do to each enemy. A duel depends only on its two units, never on when it was asked."""

from skirmish.engine.commanders.consequences.attacks import exchange, fired, load_gun
from skirmish.engine.commanders.consequences.sight_map import (
    SEEN,
    cell_at,
    entry_for,
    own_cover,
    sight_row,
    their_cover,
)
from skirmish.engine.commanders.planner import Gun, Planner, duel_of, present
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import When, Whom
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit, pick, wrap
from skirmish.engine.jit.structs import Word
from skirmish.engine.rules.profiles import charge_of, condition_of, farthest_seen, run_of, walk_of
from skirmish.engine.rules.specials.conditions import is_met, parts_of
from skirmish.engine.rules.streams import scramble
from skirmish.engine.space.geometry import larger, length, smaller
from skirmish.engine.space.movement import ground_on
from skirmish.engine.space.trays import CONTACT

UNSEEN_CHARGE = 0.15  # the share of it that is feared, as the sight map is rough
_UNSEEN_SHOT, SPOTTED_SHOT = 0.4, 0.7  # it may move to get a line of sight, or need none


@kernel
def mobility(planner: Planner, unit: Unit) -> float:
    return 1.0 - planner.values.units[unit.number].holds


@kernel
def turns_for(planner: Planner, unit: Unit, inches: float) -> float:
    return larger(0.0, inches) / (run_of(unit) * mobility(planner, unit) + 1e-6)


@kernel
def update_duels(game: Game, state: State, planner: Planner) -> None:
    for side in range(2):
        for place in present(planner, side):
            unit = state.units[planner.outlook.numbers[place]]
            standing, condition = planner.standings[unit.number], 1 + condition_of(unit)
            mood = _mood_of(game, state, unit) if game.has_specials else wrap(0)
            if (
                (standing.x != unit.x)
                | (standing.y != unit.y)
                | (standing.condition != condition)
                | (standing.mood != mood)
            ):
                standing.x, standing.y, standing.condition, standing.mood = unit.x, unit.y, condition, mood
                standing.per_wound = 1 / unit.wounds_left
                for other in present(planner, 1 - side):
                    enemy = state.units[planner.outlook.numbers[other]]
                    _update_pair(game, state, planner, enemy if side else unit, unit if side else enemy)


@routine
def _mood_of(game: Game, state: State, unit: Unit) -> Word:
    """A number that changes with all that specials could make of the unit in a duel."""
    book, mood, stats = game.book, wrap(scramble(wrap(unit.has)) + wrap(int(100 * unit.move))), unit.changes.altered
    while stats:
        mood = scramble(wrap(mood + wrap(unit.changes.amounts[lowest_bit(stats)] * 32 + lowest_bit(stats))))
        stats &= stats - 1
    before_dice = book.at[When.SHOOTING] | book.at[When.SHOT_AT] | book.at[When.FIGHTING]
    if book.minds_stance:
        mood = scramble(wrap(scramble(wrap(mood + wrap(unit.ground))) + wrap(2 * unit.moved + (unit.contacts > 0))))
    specials = (unit.has | unit.stats.carried) & before_dice
    while specials:
        marks = unit.used[lowest_bit(specials)]
        for place in parts_of(game, lowest_bit(specials)):
            for listed in range(book.parts[place].first_condition, book.parts[place].end_condition):
                condition = book.conditions[listed]
                if condition.group.whom != Whom.OTHER and condition.group.whom != Whom.NEAR_OTHER:
                    marks = (2 * marks + is_met(game, state, condition, unit.number, NOBODY)) % 1000003
        mood, specials = scramble(wrap(mood + wrap(marks + 1))), specials & specials - 1
    return mood


@kernel
def _update_pair(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> None:
    gap = larger(0.0, length(enemy.x - unit.x, enemy.y - unit.y) - unit.radius - enemy.radius)
    place = sight_row(game, planner, unit, enemy) + cell_at(game, planner.sight_map, unit.x, unit.y)
    entry = entry_for(game, planner, place, unit, unit.x, unit.y, enemy)
    _update(game, state, planner, unit, enemy, gap, entry & SEEN != 0, their_cover(entry))
    _update(game, state, planner, enemy, unit, gap, entry & SEEN != 0, own_cover(entry))


@routine
def _update(
    game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit, gap: float, seen: bool, cover: int
) -> None:
    duel, values, gun, moves = duel_of(planner, unit, enemy), planner.values, Gun(), mobility(planner, unit)
    duel.gap, duel.seen, duel.weapon, duel.most, best = gap, seen, 0, -1.0, 0.0
    duel.least = duel.stride = duel.blind = duel.volley = duel.shot = 0.0
    for weapon in range(unit.stats.weapon_count if unit.firepower else 0):
        load_gun(game, state, values, unit, weapon, enemy, gun, True)
        stride = gun.stride * walk_of(unit) * moves
        away = larger(gap - gun.most, gun.least - gap) - stride
        harm = fired(game, values, gun, smaller(gun.most, larger(gun.least, gap - stride)), cover)
        volley = smaller(fired(game, values, gun, gun.least, 0), float(enemy.wounds_left))
        harm = smaller(harm, volley)
        hope = larger(harm, 0.4 * volley * moves) / (1 + (away > 0.005) * (0.5 + turns_for(planner, unit, away)))
        hope *= pick(gun.ready, 1.0, 0.6)
        if gun.most >= 0 and hope > best:
            duel.weapon, duel.least, duel.most, duel.stride, best = weapon, gun.least, gun.most, stride, hope
            duel.blind = SPOTTED_SHOT if gun.weapon.indirect else _UNSEEN_SHOT * (stride > 0)
            duel.volley, duel.shot = volley, harm * ((away <= 0.005) & gun.ready) * pick(seen, 1.0, duel.blind)
    duel.blow, duel.riposte = exchange(game, state, values, unit, enemy, True)
    duel.dread = duel.blow * duel.blow / (duel.blow + 0.5 * duel.riposte + 1e-9)
    reach = smaller(charge_of(unit) * moves, farthest_seen(unit, enemy, False))
    if seen and 2 * unit.radius < gap <= 2 * reach and duel.blow > 0:
        share = gap / (gap + unit.radius + enemy.radius)
        x, y = unit.x + (enemy.x - unit.x) * share, unit.y + (enemy.y - unit.y) * share
        reach *= 1.0 if ground_on(game, unit, unit.x, unit.y, x, y) == NOBODY else 0.6
    duel.charge_reach, away = reach + CONTACT, gap - reach - CONTACT
    duel.menace = larger(best, duel.dread / (1 + (away > 0) * (0.5 + turns_for(planner, unit, away))))
