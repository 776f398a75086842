"""What the networks are shown. Each figure is scaled to about -1..1, and none depends on compass or listing order.

The fitted weights are stored by these names, so a field may be added or moved without refitting: it starts at 0.
"""

from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.structs import Single, Struct


@kernel
def squash(number: float) -> float:
    return number / (1 + abs(number))


class Situation(Struct):
    """The battle, as the force to act sees it."""

    rounds_left: Single
    last_round: Single
    last_two_rounds: Single
    first_round: Single
    endless: Single
    lead: Single  # in points
    result: Single
    expected_lead: Single  # when the round ends
    expected_result: Single
    projected_lead: Single  # if every objective stayed as it is
    projected_result: Single
    loss_margin: Single
    loss_result: Single
    strength_edge: Single
    own_fire: Single
    their_fire: Single
    own_melee: Single
    their_melee: Single
    own_waiting: Single
    their_waiting: Single
    they_are_done: Single
    turns_in_hand: Single
    to_hold: Single  # points still on offer
    own_exit: Single
    their_exit: Single
    own_vital: Single
    their_vital: Single
    apart: Single


class Profile(Struct):
    """A unit, and how it stands. An enemy is shown only the first `SKETCHED` of these, which are cheap."""

    fire: Single
    melee: Single
    move: Single
    reach: Single
    defence: Single
    wounds: Single
    worth: Single
    fear: Single
    vital: Single
    may_exit: Single
    carrying: Single
    hidden: Single
    engaged: Single
    acted: Single
    holding: Single
    sole_holder: Single
    nearest: Single  # enemy
    best_charge: Single  # its edge in dice over the weakest enemy that it can reach
    best_range: Single  # how good its nearest shot would be
    under_fire: Single
    under_fire_now: Single  # from enemies yet to act
    under_charge: Single
    under_charge_now: Single
    backing: Single  # friends' melee dice within a charge
    company: Single
    objective_near: Single
    wanted: Single  # on an objective that it could yet reach
    needed: Single


SKETCHED = list(Profile.hints).index("nearest")


class Heading(Struct):
    """The goal that the unit has chosen."""

    to_hold: Single
    to_exit: Single
    to_loot: Single
    to_enemy: Single
    scores_at_end: Single
    stake: Single
    turns: Single
    spare_rounds: Single
    bends: Single
    breaking_off: Single  # what that would be worth


class Turn(Struct):
    """Activating a unit, or passing."""

    prior: Single
    passes: Single


class Place(Struct):
    """Ending a move somewhere."""

    prior: Single
    stays: Single
    runs: Single
    shot: Single
    progress: Single
    at_goal: Single
    goal_next_turn: Single
    remaining: Single
    fire_now: Single  # from enemies yet to act
    fire_later: Single
    charge_now: Single
    charge_later: Single
    mobbed: Single
    prospect: Single  # of a charge from there
    seen: Single
    cover: Single
    nearest: Single
    backing: Single
    company: Single
    ahead: Single  # of its friends
    holding: Single
    wanted: Single  # on an objective there
    needed: Single
    opposed: Single
    escorting: Single


class Bout(Struct):
    """Charging an enemy, or fighting on."""

    prior: Single
    dealt: Single
    taken: Single
    kills: Single
    dies: Single
    is_quarry: Single
    mobbed: Single
    backing: Single
    gap: Single
    progress: Single
    at_goal: Single
    wanted: Single
    needed: Single
    threatens_vital: Single


class Target(Struct):
    """Shooting at an enemy."""

    prior: Single
    kills: Single
    gap: Single
    was_hit: Single
    can_charge: Single
    is_quarry: Single
