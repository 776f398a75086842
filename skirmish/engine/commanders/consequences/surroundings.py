"""The enemies, friends and objectives that matter to the unit in hand, set out so that many places can be weighed."""

import math

from skirmish.engine.commanders.consequences.attacks import fired, load_gun
from skirmish.engine.commanders.consequences.duels import mobility
from skirmish.engine.commanders.consequences.points import claim_of, gap_to, matters_to, result_of
from skirmish.engine.commanders.consequences.sight_map import sight_row
from skirmish.engine.commanders.consequences.specials.standing import note_specials
from skirmish.engine.commanders.consequences.specials.worth import besides
from skirmish.engine.commanders.planner import (
    MOST_FOES,
    MOST_PRIZES,
    Foe,
    Planner,
    duel_of,
    present,
    take_hope,
    tie_break,
)
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import RUN
from skirmish.engine.rules.profiles import charge_of, run_of
from skirmish.engine.space.areas import has_zone
from skirmish.engine.space.geometry import larger, smaller, squared_length
from skirmish.engine.space.sight import is_spotted
from skirmish.engine.space.trays import CONTACT
from skirmish.limits import MOST_UNITS

_LULL = 4  # rounds with no hit
_CROWDED = 32


@routine
def look_around(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan, outlook, standing, lull = (
        planner.plan,
        planner.outlook,
        planner.standings[unit.number],
        state.round - state.last_hit_round,
    )
    # Thorough routes are dear on a crowded table, so there the units take turns at them.
    plan.thorough = lull > 2 and (state.unit_count <= _CROWDED or (planner.salt & 7) == 0)
    plan.pressing = game.to_the_finish and lull > _LULL and standing.fire + standing.melee > 0
    mood = 0.35 + 0.15 * result_of(outlook.projected, outlook.margin)
    plan.caution = mood * standing.prize * unit.wounds_left / math.sqrt(outlook.counts[unit.side])
    enemies, first = outlook.counts[1 - unit.side], (1 - unit.side) * MOST_UNITS
    for place in range(enemies if enemies > MOST_FOES else 0):
        enemy = state.units[outlook.numbers[first + place]]
        own, theirs = duel_of(planner, unit, enemy), duel_of(planner, enemy, unit)
        hope = (own.menace + theirs.menace + 0.05) / (own.gap + 3) + 1e3 * (own.gap <= CONTACT)
        plan.hopes[place] = hope * tie_break(planner, place)
    plan.foe_count, plan.exposure = min(enemies, MOST_FOES), 0.0
    for place in range(plan.foe_count):
        enemy = state.units[outlook.numbers[first + (take_hope(plan, enemies) if enemies > MOST_FOES else place)]]
        _size_up(game, state, planner, unit, enemy, plan.foes[place])
    _list_friends(state, planner, unit)
    _list_prizes(game, state, planner, unit)
    plan.minds_place = game.has_specials and note_specials(game, state, planner, unit)


@kernel
def _size_up(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit, foe: Foe) -> None:
    own, theirs, prize = (
        duel_of(planner, unit, enemy),
        duel_of(planner, enemy, unit),
        planner.standings[enemy.number].prize,
    )
    is_last_round, gun = planner.outlook.rounds_left == 1, foe.gun
    heed = (1.0 if enemy.contacts == 0 else 0.3) * (not (enemy.acted and is_last_round)) / unit.wounds_left
    foe.unit, foe.later, foe.sight_row, foe.worth = (
        enemy,
        enemy.acted,
        sight_row(game, planner, unit, enemy),
        prize * enemy.wounds_left,
    )
    load_gun(game, state, planner.values, enemy, theirs.weapon, unit, gun, False)
    heed *= 1.0 if gun.ready or enemy.acted or theirs.blow > theirs.volley else 0.3
    gun.scale, gun.most, gun.stride, gun.blind = gun.scale * heed, theirs.most, theirs.stride, theirs.blind
    foe.dread, foe.charge_reach = theirs.dread * heed, theirs.charge_reach
    reach = larger(theirs.charge_reach * (theirs.blow > 0), (theirs.most + theirs.stride) * (theirs.most >= 0))
    foe.twice_reach = reach + run_of(enemy) * mobility(planner, enemy)
    foe.twice = larger(foe.dread, 0.5 * theirs.volley * heed) * (not is_last_round) * (0.3 if enemy.acted else 1.0)
    foe.pounce = larger(0.0, own.blow * prize - own.riposte * planner.standings[unit.number].prize)
    planner.plan.exposure += unit.hidden * own.seen * theirs.volley * heed
    foe.spotting = spotting_worth(state, planner, unit, enemy)
    foe.longest, foe.own_gun_count = 1e9 if foe.spotting else larger(foe.twice_reach, own.charge_reach), 0
    for weapon in range(unit.stats.weapon_count if unit.firepower and enemy.contacts <= (own.gap <= CONTACT) else 0):
        gun = foe.own_guns[foe.own_gun_count]
        load_gun(game, state, planner.values, unit, weapon, enemy, gun, False)
        if game.has_specials and own.gap <= gun.most + run_of(unit):
            wounds = fired(game, planner.values, gun, smaller(gun.most, own.gap), 0)
            gun.extra = besides(game, state, planner, unit, weapon, enemy, wounds, 0.0)
        gun.scale, gun.blind = (
            gun.scale / enemy.wounds_left,
            gun.weapon.indirect and is_spotted(game, state, unit, enemy),
        )
        foe.longest, foe.own_gun_count = larger(foe.longest, gun.most), foe.own_gun_count + (gun.most >= 0)


@routine
def spotting_worth(state: State, planner: Planner, unit: Unit, enemy: Unit) -> float:
    """The shots that friends could take only if this unit had the enemy in sight."""
    worth, standing = 0.0, planner.standings[enemy.number]
    if planner.values.has_spotters and standing.watchers == duel_of(planner, unit, enemy).seen:
        for place in present(planner, unit.side):
            friend = state.units[planner.outlook.numbers[place]]
            duel = duel_of(planner, friend, enemy)
            worth += duel.shot * (friend.stats.weapons[duel.weapon].indirect and friend.number != unit.number)
    return worth * standing.prize


@kernel
def _list_friends(state: State, planner: Planner, unit: Unit) -> None:
    plan, friends, count, first = (
        planner.plan,
        planner.plan.friends,
        planner.outlook.counts[unit.side],
        unit.side * MOST_UNITS,
    )
    for place in range(count if count > RUN else 0):
        friend = state.units[planner.outlook.numbers[first + place]]
        plan.hopes[place] = tie_break(planner, place) / (1 + squared_length(friend.x - unit.x, friend.y - unit.y))
    for lane in range(RUN):
        friend = state.units[
            planner.outlook.numbers[first + (take_hope(plan, count) if count > RUN else min(lane, count - 1))]
        ]
        standing, counts = planner.standings[friend.number], (lane < count) & (friend.number != unit.number)
        reach = charge_of(friend) + friend.radius + unit.radius
        friends.x[lane], friends.y[lane], friends.reach[lane], friends.melee[lane] = (
            friend.x,
            friend.y,
            reach * reach,
            standing.melee * counts,
        )
        friends.worth[lane], friends.decides[lane] = (
            standing.prize * friend.wounds_left * counts,
            standing.decides * counts,
        )


@kernel
def _list_prizes(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan = planner.plan
    plan.prize_count = 0
    for place in range(len(game.objectives)):
        objective, is_near = game.objectives[place], gap_to(game, state, unit, unit.x, unit.y, place) <= charge_of(unit)
        if (
            is_near
            and not objective.is_exit
            and plan.prize_count < MOST_PRIZES
            and matters_to(game, state, unit, place)
        ):
            prize, claim = plan.prizes[plan.prize_count], claim_of(game, state, planner, unit, place, 0.001)
            prize.x, prize.y, prize.reach = (
                state.markers[place].x,
                state.markers[place].y,
                unit.radius + objective.radius + 0.004,
            )
            prize.ahead_of_friends, prize.ahead_of_enemies = claim.ahead_of_friends, claim.ahead_of_enemies
            prize.gain, prize.is_loot, prize.zone = (
                claim.gain,
                objective.is_loot,
                place if has_zone(objective) else NOBODY,
            )
            prize.worth = claim.stake / (1 if objective.is_loot else planner.outlook.rounds_left)
            plan.prize_count += 1
