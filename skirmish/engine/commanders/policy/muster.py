"""Taking in the table before a choice: each force's sums, each unit's profile, and the situation."""

from skirmish.engine.commanders.evaluation.points import rounds_left
from skirmish.engine.commanders.evaluation.situation import quiet_rounds
from skirmish.engine.commanders.planner import Might, Muster, Planner
from skirmish.engine.commanders.policy.features import Profile, squash
from skirmish.engine.commanders.policy.holding import claim_of, count_contests, sign
from skirmish.engine.commanders.policy.network import Policy
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game, units_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import pick
from skirmish.engine.rules.profiles import charge_of, melee_dice, run_of, walk_of
from skirmish.engine.rules.streams import random_bits
from skirmish.engine.rules.victory import carrier, share_lost
from skirmish.engine.space.geometry import larger, length, smaller, squared_length

COMPANY = 64.0  # squared inches, at which a friend counts by half
_HORIZON = 8  # rounds; the networks were shown no longer clock
_OPENING, _LATER_NOISE = 2, 0.1  # after so many rounds the dice have made battles differ, and little noise is needed
_FADING = 3  # quiet rounds over which they give way to the plain evaluation, which always closes in
_ROOM = 512  # for one activation's options


@routine
def muster(game: Game, state: State, planner: Planner) -> None:
    policy = planner.policy
    for side in range(2):
        _sum_up(game, state, planner, side, planner.musters[side])
    _describe_battle(game, state, planner, state.to_act)
    for side in range(2):
        for place in range(planner.musters[side].count):
            number = planner.musters[side].numbers[place]
            unit, profile = state.units[number], policy.profiles[number]
            if (side == state.to_act and not unit.acted) or policy.lessons.on:  # the fitting's critic sees everyone
                _sketch(planner, unit, profile)
                _describe(game, state, planner, unit, profile)
            elif side != state.to_act:
                _sketch(planner, unit, profile)
    fading = quiet_rounds(state) / _FADING if rounds_left(game, state) > _HORIZON else 0.0
    policy.trust = policy.trusts[state.to_act] * larger(0.0, 1 - fading)
    policy.noise, policy.stream.counter = policy.noises[state.to_act] * (fading == 0), random_bits(planner.stream)
    if state.round > _OPENING and not policy.lessons.on:
        policy.noise *= _LATER_NOISE
    if policy.lessons.on:
        _note_moment(state, policy)


@kernel
def _sum_up(game: Game, state: State, planner: Planner, side: int, sums: Muster) -> None:
    count, fire, melee, worth, x, y, may_exit = 0, 0.0, 0.0, 1e-9, 0.0, 0.0, False
    for number in units_of(game, side):
        unit, might, value = state.units[number], planner.mights[number], planner.values.units[number]
        if unit.status == Status.ON_TABLE:
            might.fire, might.melee = 0.1 * min(game.cap, unit.firepower), 0.1 * min(game.cap, melee_dice(unit))
            might.worth, might.threat = value.worth * unit.wounds_left, unit.reach + walk_of(unit)
            might.stride = pick(unit.acted, 0.0, pick(unit.contacts > 0, walk_of(unit), run_of(unit)))
            might.holding = might.may_hold = 0
            sums.numbers[count], count, may_exit = number, count + 1, may_exit | value.may_exit
            fire, melee, worth = fire + might.fire, melee + might.melee, worth + might.worth
            x, y = x + might.worth * unit.x, y + might.worth * unit.y
    sums.count, sums.fire, sums.melee, sums.worth, sums.may_exit = count, fire, melee, worth, may_exit
    sums.x, sums.y, sums.sole_holds = x / worth, y / worth, 0


@kernel
def _sketch(planner: Planner, unit: Unit, profile: Profile) -> None:
    might, stats = planner.mights[unit.number], unit.stats
    profile.fire, profile.melee, profile.worth = might.fire, might.melee, smaller(2.0, 2 * might.worth)
    profile.move, profile.reach = smaller(1.5, stats.move * 0.1), smaller(1.5, unit.reach * 0.03) * (might.fire > 0)
    profile.defence = smaller(1.5, 0.2 * (stats.defence + stats.armour))
    profile.wounds, profile.fear = smaller(1.5, 0.1 * unit.wounds_left), smaller(1.0, 0.1 * unit.fear)
    profile.vital, profile.may_exit = stats.vital, planner.values.units[unit.number].may_exit
    profile.carrying, profile.hidden = unit.carrying != NOBODY, unit.hidden
    profile.engaged, profile.acted = unit.contacts > 0, unit.acted
    profile.holding, profile.sole_holder = (
        might.holding != 0,
        might.holding & planner.musters[unit.side].sole_holds != 0,
    )


@kernel
def _describe(game: Game, state: State, planner: Planner, unit: Unit, profile: Profile) -> None:
    might = planner.mights[unit.number]
    _face_enemies(state, planner, unit, might, profile)
    friends, backing, company = planner.musters[unit.side], -might.melee, -might.worth  # it is among them
    for place in range(friends.count):
        friend, theirs = state.units[friends.numbers[place]], planner.mights[friends.numbers[place]]
        squared, reach = (
            squared_length(friend.x - unit.x, friend.y - unit.y),
            charge_of(friend) + friend.radius + unit.radius,
        )
        backing += pick(squared <= reach * reach, theirs.melee, 0.0)
        company += theirs.worth * COMPANY / (COMPANY + squared)
    profile.backing, profile.company = smaller(1.5, 0.5 * backing), smaller(1.5, 2 * company)
    near, wanted, needed = False, 0.0, 0.0
    for place in range(len(game.objectives)):
        objective, marker = game.objectives[place], state.markers[place]
        reach = objective.radius + unit.radius + run_of(unit)
        within = (squared_length(marker.x - unit.x, marker.y - unit.y) <= reach * reach) & (not marker.taken)
        near |= within & (objective.is_hold | objective.open_to[unit.number])
        if might.may_hold >> place & 1:
            claim = claim_of(game, planner, unit, place)
            wanted, needed = larger(wanted, claim.wanted), larger(needed, claim.needed)
    profile.objective_near = near
    profile.wanted, profile.needed = squash(5 * wanted), squash(5 * needed)


@kernel
def _face_enemies(state: State, planner: Planner, unit: Unit, might: Might, profile: Profile) -> None:
    enemies, nearest, best_charge = planner.musters[1 - unit.side], 1e3, 0.0
    fire = fire_now = charge = charge_now = 0.0
    for place in range(enemies.count):
        enemy, theirs = state.units[enemies.numbers[place]], planner.mights[enemies.numbers[place]]
        gap = larger(0.0, length(enemy.x - unit.x, enemy.y - unit.y) - enemy.radius - unit.radius)
        nearest, free, waiting = smaller(nearest, gap), enemy.contacts == 0, 1.0 - enemy.acted
        best_charge = larger(best_charge, pick(gap <= charge_of(unit), 1 + might.melee - theirs.melee, 0.0))
        shots = pick(free & (gap <= theirs.threat), theirs.fire * larger(0.2, 1 - 0.02 * gap), 0.0)
        blows = pick(gap <= charge_of(enemy) * free + 0.5, theirs.melee, 0.0)
        fire, fire_now = fire + shots, fire_now + shots * waiting
        charge, charge_now = charge + blows, charge_now + blows * waiting
    might.nearest, profile.nearest, profile.best_charge = nearest, smaller(1.5, nearest * 0.04), 0.5 * best_charge
    profile.best_range = pick(nearest <= might.threat, might.fire * larger(0.2, 1 - 0.02 * nearest), 0.0)
    profile.under_fire, profile.under_fire_now = smaller(1.5, 0.6 * fire), smaller(1.5, 0.6 * fire_now)
    profile.under_charge, profile.under_charge_now = smaller(1.5, 0.6 * charge), smaller(1.5, 0.6 * charge_now)


@kernel
def _describe_battle(game: Game, state: State, planner: Planner, side: int) -> None:
    now, own, their = planner.policy.situation, planner.musters[side], planner.musters[1 - side]
    us, them, left = state.sides[side], state.sides[1 - side], min(_HORIZON, rounds_left(game, state))
    now.rounds_left, now.last_round, now.last_two_rounds = left / _HORIZON, left == 1, left <= 2
    expected, projected = count_contests(game, state, planner)
    now.first_round, now.endless = state.round == 1, game.to_the_finish
    lead, to_hold = (us.points - them.points) * planner.values.point, 0.0
    expected, projected = lead + expected, lead + projected
    for place in range(len(game.objectives)):
        objective, worth = game.objectives[place], planner.values.objectives[place]
        to_hold += worth * (1 if objective.at_end else left) * (not objective.is_exit)
        if objective.is_loot:
            owner = carrier(state, place)
            projected += worth * (int(owner == side) - int(owner == 1 - side))
    now.lead, now.expected_lead, now.projected_lead = squash(2 * lead), squash(2 * expected), squash(2 * projected)
    now.result, now.expected_result, now.projected_result = sign(lead), sign(expected), sign(projected)
    margin = share_lost(game, state, 1 - side) - share_lost(game, state, side)
    now.loss_margin, now.loss_result, now.to_hold = squash(4 * margin), sign(margin), squash(to_hold)
    now.strength_edge = 2 * squash((own.worth - their.worth) / (own.worth + their.worth))
    now.own_fire, now.their_fire = squash(own.fire * 0.7), squash(their.fire * 0.7)
    now.own_melee, now.their_melee = squash(own.melee * 0.7), squash(their.melee * 0.7)
    now.own_waiting, now.their_waiting = min(7, us.waiting) * 0.2, min(7, them.waiting) * 0.2
    now.they_are_done = them.waiting == 0
    now.turns_in_hand = squash(float(us.waiting + us.passes - them.waiting - them.passes))
    now.own_exit, now.their_exit = own.may_exit, their.may_exit
    now.own_vital, now.their_vital = game.forces[side].has_vital, game.forces[1 - side].has_vital
    now.apart = smaller(1.5, length(own.x - their.x, own.y - their.y) * 0.03) * (their.count > 0)


@kernel
def _note_moment(state: State, policy: Policy) -> None:
    lessons = policy.lessons
    lessons.on = lessons.moment_count < len(lessons.moments) and lessons.option_count + _ROOM < len(lessons.options)
    if lessons.on:
        moment = lessons.moments[lessons.moment_count]
        moment.key, moment.side, moment.first_profile = state.key, state.to_act, lessons.profile_count
        moment.situation, lessons.moment_count = policy.situation, lessons.moment_count + 1
        for number in range(state.unit_count):
            present = state.units[number].status == Status.ON_TABLE
            lessons.profiles[lessons.profile_count] = policy.profiles[number] if present else Profile()
            lessons.profile_count += 1
