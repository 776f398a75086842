"""Taking stock before an activation: how each unit stands, and how the battle does."""

from skirmish.engine.commanders.consequences.duels import SPOTTED_SHOT, UNSEEN_CHARGE, mobility, update_duels
from skirmish.engine.commanders.consequences.points import HORIZON, carried, count_points, result_of
from skirmish.engine.commanders.consequences.specials.worth import rate_stats
from skirmish.engine.commanders.planner import Planner, Standing, duel_of, present
from skirmish.engine.commanders.policy.features import Profile, Situation
from skirmish.engine.commanders.policy.gradient import is_full, learn
from skirmish.engine.commanders.policy.network import show
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game, units_of
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import pick
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.profiles import run_of
from skirmish.engine.rules.victory import share_lost
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.trays import CONTACT
from skirmish.limits import MOST_UNITS

PER_WORTH, PER_POINT = 10.0, 3.0  # the scales of features


class Sums(Struct):
    """Over a force's units on the table."""

    lost: float
    punch: float
    fire: float
    errands: float


@routine
def muster(game: Game, state: State, planner: Planner) -> None:
    """This opens a moment in the policy's record."""
    outlook, policy, own, theirs = planner.outlook, planner.policy, Sums(), Sums()
    if not policy.learning:
        policy.moment_count = policy.choice_count = policy.option_count = 0
    elif is_full(policy):
        learn(game, policy, 0.0, False)
    moment, first = policy.moments[policy.moment_count], policy.moment_count * (1 + state.unit_count)
    moment.side, moment.first_shown, moment.first_choice = state.to_act, first, policy.choice_count
    policy.moment_count += 1
    for side in range(2):
        outlook.counts[side] = 0
        for number in units_of(game, side):
            policy.shown[first + 1 + number].numbers[0] = 0.0
            if state.units[number].status == Status.ON_TABLE:
                outlook.numbers[side * MOST_UNITS + outlook.counts[side]] = number
                outlook.counts[side] += 1
                _clear(planner.standings[number])
            else:
                planner.standings[number].condition = 0
    planner.plan.dashing = False
    outlook.round = max(1, state.round)
    outlook.rounds_left = min(HORIZON, game.round_limit - max(1, state.round) + 1)
    own.lost, theirs.lost = share_lost(game, state, state.to_act), share_lost(game, state, 1 - state.to_act)
    outlook.margin = theirs.lost - own.lost
    update_duels(game, state, planner)
    count_points(game, state, planner)
    for side in range(2):
        for place in present(planner, side):
            _face_enemies(state, planner, state.units[outlook.numbers[place]])
    for side in range(2):
        for place in present(planner, side):
            unit, profile = state.units[outlook.numbers[place]], Profile()
            _describe(game, state, planner, unit, profile, own if side == state.to_act else theirs)
            if game.has_specials:
                rate_stats(game, planner, unit)
            show(profile, policy.shown[first + 1 + unit.number])
    now = Situation()
    _describe_battle(game, state, planner, own, theirs, now)
    show(now, policy.shown[first])


@kernel
def _clear(standing: Standing) -> None:
    standing.frailty = standing.shot_at[0] = standing.shot_at[1] = standing.charged[0] = standing.charged[1] = 0.0
    standing.held = standing.held_at_end = standing.leaving = standing.errand = standing.errand_turns = 0.0
    standing.holding = 0


@kernel
def _face_enemies(state: State, planner: Planner, unit: Unit) -> None:
    standing, later, is_free = planner.standings[unit.number], int(unit.acted), unit.contacts == 0
    punch = fire = melee = attack = kills = 0.0
    nearest, watchers, acts = 1e3, 0, 1.0 - (unit.acted & (planner.outlook.rounds_left == 1))
    for place in present(planner, 1 - unit.side):
        enemy = state.units[planner.outlook.numbers[place]]
        duel, theirs, share = (
            duel_of(planner, unit, enemy),
            planner.standings[enemy.number],
            planner.values.units[enemy.number].heft,
        )
        shot = pick(is_free & (enemy.contacts == 0), duel.shot, 0.0) * acts
        if planner.values.has_spotters and duel.blind == SPOTTED_SHOT and not duel.seen:
            shot *= _chance_of_spotting(state, planner, enemy)
        may_charge = pick(
            duel.gap <= pick(is_free, duel.charge_reach, CONTACT), pick(duel.seen, 1.0, UNSEEN_CHARGE), 0.0
        )
        blow = duel.dread * may_charge * acts
        theirs.shot_at[later] += shot
        theirs.charged[later] += blow
        theirs.frailty = larger(theirs.frailty, larger(duel.volley, duel.blow))
        punch, fire = larger(punch, duel.menace * share), larger(fire, duel.volley * share)
        melee, attack = larger(melee, duel.blow * share), larger(attack, larger(shot, blow) * share)
        kills, nearest = larger(kills, larger(shot, blow) * theirs.per_wound), smaller(nearest, duel.gap)
        watchers += duel.seen
    standing.punch, standing.fire, standing.melee, standing.attack_now = punch, fire, melee, attack
    standing.kills_now, standing.nearest, standing.watchers = kills, nearest, watchers


@routine
def _chance_of_spotting(state: State, planner: Planner, enemy: Unit) -> float:
    for place in present(planner, 1 - enemy.side):
        if duel_of(planner, enemy, state.units[planner.outlook.numbers[place]]).seen:
            return 1 / SPOTTED_SHOT
    return 0.2


@kernel
def _describe(game: Game, state: State, planner: Planner, unit: Unit, profile: Profile, sums: Sums) -> None:
    outlook, standing, point, side = (
        planner.outlook,
        planner.standings[unit.number],
        planner.values.point,
        state.sides[unit.side],
    )
    way, per_wound = 1 - 2 * (unit.side != state.to_act), standing.per_wound
    share, anchor = (
        planner.values.units[unit.number].share * unit.wounds_left,
        standing.held + carried(game, unit) + unit.stats.bounty,
    )
    lead, hoped, margin = way * outlook.projected, way * outlook.hoped, way * outlook.margin
    decides = larger(
        result_of(lead, margin) - result_of(lead - anchor, margin - share),
        result_of(hoped, margin) - result_of(hoped - anchor - standing.leaving, margin - share),
    )
    is_last = side.on_table + side.exited + side.reserves == 1
    standing.decides = (
        3.0 if unit.stats.vital | is_last | (sums.lost + share >= game.forces[unit.side].breaks_at) else decides
    )
    anchor = (anchor + standing.leaving) * point
    worth = (
        0.4 * share
        + smaller(1.5, 0.6 * outlook.rounds_left) * standing.punch
        + 0.3 * anchor
        + 0.02 * standing.decides * standing.decides * standing.decides
    )
    standing.prize = (worth + 0.003) * per_wound
    profile.present, profile.share, profile.health, profile.wounds = (
        1.0,
        3 * share,
        unit.wounds_left / unit.stats.wounds,
        0.2 * unit.wounds_left,
    )
    profile.worth, profile.punch = 3 * worth, PER_WORTH * standing.punch
    profile.fire, profile.melee, profile.frailty = (
        PER_WORTH * standing.fire,
        PER_WORTH * standing.melee,
        2 * standing.frailty * per_wound,
    )
    profile.pace, profile.reach = run_of(unit) * mobility(planner, unit) / 12, smaller(3.0, unit.reach / 18)
    profile.shaky = unit.fear * pick(2 * unit.wounds_left <= unit.stats.wounds + 2, 0.15, 0.04)
    profile.anchor, profile.decides, profile.holding = PER_POINT * anchor, 0.5 * standing.decides, standing.holding != 0
    profile.engaged, profile.acted, profile.nearest = unit.contacts, unit.acted, smaller(4.0, standing.nearest / 12)
    profile.attack_now, profile.kills_now = PER_WORTH * standing.attack_now, 2 * standing.kills_now
    profile.fire_now, profile.fire_later = 2 * standing.shot_at[0] * per_wound, 2 * standing.shot_at[1] * per_wound
    profile.charge_now, profile.charge_later = 2 * standing.charged[0] * per_wound, 2 * standing.charged[1] * per_wound
    profile.errand, profile.errand_turns = PER_POINT * standing.errand * point, 0.5 * standing.errand_turns
    profile.errand_slack, profile.watched = 0.5 * (outlook.rounds_left - standing.errand_turns), 0.5 * standing.watchers
    sums.punch, sums.errands = sums.punch + standing.punch, sums.errands + standing.errand * point
    sums.fire += standing.fire


@kernel
def _describe_battle(game: Game, state: State, planner: Planner, own: Sums, theirs: Sums, now: Situation) -> None:
    outlook, side, scale = planner.outlook, state.to_act, PER_POINT * planner.values.point
    us, them, left = state.sides[side], state.sides[1 - side], outlook.rounds_left
    now.always, now.rounds_left, now.last_round, now.last_two_rounds = 1.0, 0.25 * left, left == 1, left <= 2
    now.deploying, now.endless, now.lead = state.round == 0, game.to_the_finish, scale * (us.points - them.points)
    now.projected_lead, now.projected_result = scale * outlook.projected, result_of(outlook.projected, outlook.margin)
    now.hoped_lead, now.hoped_result = scale * outlook.hoped, result_of(outlook.hoped, outlook.margin)
    now.loss_margin, now.on_offer = 4 * outlook.margin, 0.3 * scale * outlook.on_offer
    now.own_left, now.their_left, now.own_punch, now.their_punch = (
        1 - own.lost,
        1 - theirs.lost,
        3 * own.punch,
        3 * theirs.punch,
    )
    now.own_fire, now.their_fire, now.own_errands, now.their_errands = (
        2 * own.fire,
        2 * theirs.fire,
        own.errands,
        theirs.errands,
    )
    now.own_waiting, now.their_waiting = us.waiting / max(1, us.on_table), them.waiting / max(1, them.on_table)
    now.turns_in_hand = 0.5 * (us.waiting + us.passes - them.waiting - them.passes)
    now.own_few, now.their_few = 1.5 / (0.5 + us.on_table), 1.5 / (0.5 + them.on_table)
    now.own_reserves, now.their_reserves = us.reserves / (1 + us.on_table), them.reserves / (1 + them.on_table)
    now.own_brittle = 0.2 / larger(0.05, game.forces[side].breaks_at - own.lost)
    now.their_brittle = 0.2 / larger(0.05, game.forces[1 - side].breaks_at - theirs.lost)
