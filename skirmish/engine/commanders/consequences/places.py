"""What comes of standing in a place: the shot that it gives, the fire that it draws, its company and its points."""

from skirmish.engine.commanders.consequences.attacks import fired
from skirmish.engine.commanders.consequences.duels import UNSEEN_CHARGE
from skirmish.engine.commanders.consequences.muster import PER_POINT, PER_WORTH
from skirmish.engine.commanders.consequences.points import result_of, whole_turns
from skirmish.engine.commanders.consequences.sight_map import SEEN, cell_at, entry_for, own_cover, their_cover
from skirmish.engine.commanders.consequences.specials.standing import lives_through, weigh_specials
from skirmish.engine.commanders.planner import Planner, present
from skirmish.engine.commanders.policy.record import Option
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import lanes, total
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.profiles import charge_of
from skirmish.engine.space.areas import reaches_objective
from skirmish.engine.space.geometry import larger, length, smaller, squared_length
from skirmish.engine.space.trays import in_aura

_COMPANY = 36.0  # squared inches at which a friend counts half


@routine
def weigh_place(game: Game, state: State, planner: Planner, unit: Unit, option: Option, shoots: bool) -> float:
    """Fill in the option's effects, and give their plain worth. `shoots` is whether it could once it is there."""
    plan, values, effects, x, y = planner.plan, planner.values, option.effects, option.x, option.y
    cell, stays, own_reach = cell_at(game, planner.sight_map, x, y), (x == unit.x) & (y == unit.y), charge_of(unit)
    fire = fire_later = charge = charge_later = twice = shot = kills = prospect = pounce = helps = 0.0
    nearest = 48.0
    for place in range(plan.foe_count):
        foe = plan.foes[place]
        enemy, gun = foe.unit, foe.gun
        gap = length(enemy.x - x, enemy.y - y) - enemy.radius - unit.radius - 0.004
        nearest = smaller(nearest, gap)
        if gap > foe.longest:
            continue
        entry = entry_for(game, planner, foe.sight_row + cell, unit, x, y, enemy)
        seen = entry & SEEN != 0
        if gun.most >= 0:
            harm = fired(game, values, gun, smaller(gun.most, larger(gun.least, gap - gun.stride)), own_cover(entry))
            in_range = (gap - gun.stride <= gun.most) & (gap + gun.stride + 0.01 >= gun.least)
            harm = pick(in_range, harm, 0.0) * pick(seen, 1.0, gun.blind)
            fire, fire_later = fire + harm, fire_later + harm * foe.later
        harm = pick(gap <= foe.charge_reach, foe.dread, 0.0) * pick(seen, 1.0, UNSEEN_CHARGE)
        charge, charge_later = charge + harm, charge_later + harm * foe.later
        twice += pick(gap <= foe.twice_reach, foe.twice, 0.0)
        pounce, helps = (
            larger(pounce, pick(seen & (gap <= own_reach), foe.pounce, 0.0)),
            larger(helps, foe.spotting * seen),
        )
        for weapon in range(foe.own_gun_count):
            gun = foe.own_guns[weapon]
            harm = smaller(1.0, fired(game, values, gun, gap + 0.004, their_cover(entry))) * pick(seen, 1.0, gun.blind)
            harm = pick((gap <= gun.most) & (gap + 0.008 >= gun.least), harm, 0.0)
            prospect, harm = (
                larger(prospect, harm * foe.worth),
                harm * (shoots & gun.ready & (stays | (gun.stride > 0))),
            )
            shot, kills = larger(shot, harm * foe.worth + pick(harm > 0, gun.extra, 0.0)), larger(kills, harm)
    if game.has_auras:
        helps += _aura_worth(state, planner, unit, x, y)
    if plan.minds_place:
        shot, boon = weigh_specials(game, state, planner, unit, option, shot, plan.caution * (fire + charge), shoots)
        helps += boon
    effects.dealt, effects.kills, effects.nearest = PER_WORTH * shot, 2 * kills, nearest * (1 / 12)
    effects.fire_now, effects.fire_later = 2 * (fire - fire_later), 2 * fire_later
    effects.charge_now, effects.charge_later = 2 * (charge - charge_later), 2 * charge_later
    effects.twice, effects.exposed = 2 * twice, smaller(1.0, 30 * (fire + charge))
    effects.prospect, effects.pounce, effects.helps = PER_WORTH * prospect, PER_WORTH * pounce, PER_WORTH * helps
    effects.room = 0.15 * (smaller(8.0, smaller(x, game.width - x)) + smaller(8.0, smaller(y, game.depth - y)))
    friends = plan.friends
    squared = squared_length(lanes(friends.x) - x, lanes(friends.y) - y)
    closeness = _COMPANY / (squared + _COMPANY)
    effects.backing = PER_WORTH * total(lanes(friends.melee) * (squared <= lanes(friends.reach)))
    effects.company, effects.escorts = (
        3 * total(closeness * lanes(friends.worth)),
        total(closeness * lanes(friends.decides)),
    )
    later = 0.3 * (planner.outlook.rounds_left > 1)
    return shot + later * prospect + helps - plan.caution * (fire + charge + 0.1 * twice)


@kernel
def weigh_points(game: Game, planner: Planner, unit: Unit, option: Option, is_free: bool) -> float:
    """The same, for the objectives there. Only a unit that is free picks up loot."""
    plan, outlook, held = planner.plan, planner.outlook, planner.standings[unit.number].held
    gain = worth = loot = loot_worth = 0.0
    for place in range(plan.prize_count):
        prize = plan.prizes[place]
        is_there = squared_length(prize.x - option.x, prize.y - option.y) <= prize.reach * prize.reach
        if (
            is_there
            if prize.zone == NOBODY
            else reaches_objective(game, unit, option.x, option.y, game.objectives[prize.zone])
        ):
            option.effects.ahead_of_friends = 0.3 + whole_turns(prize.ahead_of_friends)
            option.effects.ahead_of_enemies = 0.3 + whole_turns(prize.ahead_of_enemies)
            if not prize.is_loot:
                gain, worth = gain + prize.gain, worth + prize.worth
            elif is_free and prize.gain > loot:
                loot, loot_worth = prize.gain, prize.worth
    if option.peril > 0:
        lives = lives_through(option)
        gain, worth, loot, loot_worth = gain * lives, worth * lives, loot * lives, loot_worth * lives
    option.effects.points = PER_POINT * planner.values.point * (gain + loot - held)
    option.effects.result = result_of(outlook.projected - held + gain + loot, outlook.margin)
    option.effects.stake = PER_WORTH * (worth + loot_worth)
    return worth + loot_worth


@routine
def _aura_worth(state: State, planner: Planner, unit: Unit, x: float, y: float) -> float:
    """Of the dice that it would give to friends there, and gain from them."""
    worth = 0.0
    for place in present(planner, unit.side):
        friend = state.units[planner.outlook.numbers[place]]
        if friend.number != unit.number:
            if friend.stats.has_aura and in_aura(unit, x, y, friend):
                worth += _gift(planner, friend, unit)
            if (
                unit.stats.has_aura
                and length(friend.x - x, friend.y - y) - friend.radius - unit.radius <= unit.stats.aura_radius
            ):
                worth += _gift(planner, unit, friend)
    return worth


@kernel
def _gift(planner: Planner, giver: Unit, taker: Unit) -> float:
    aura, standing = giver.stats.aura, planner.standings[taker.number]
    guarded = (aura.defence + 0.3 * aura.fear * (taker.fear > 0)) * standing.frailty * standing.prize
    return 0.2 * aura.attack * standing.fire + 0.1 * aura.melee * standing.melee + 0.1 * guarded
