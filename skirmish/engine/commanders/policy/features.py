"""What the networks are shown. None depends on compass, listing order or the name of a rule.

Each is scaled so that 1 is a fair amount, and is then squashed. The stock weights are stored by these names, so a
field may be added or moved without refitting: it starts at 0. A struct has up to `WIDTH` fields.
"""

from skirmish.engine.jit.structs import Single, Struct


class Situation(Struct):
    """The battle, as the force to act sees it."""

    always: Single
    rounds_left: Single
    last_round: Single
    last_two_rounds: Single
    deploying: Single
    endless: Single
    lead: Single  # in points
    projected_lead: Single  # if every objective stayed as it is
    projected_result: Single
    hoped_lead: Single  # and every unit left that could, and loot went to the nearer force
    hoped_result: Single
    loss_margin: Single
    on_offer: Single
    own_left: Single
    their_left: Single
    own_punch: Single
    their_punch: Single
    own_fire: Single  # the part of that which is shooting
    their_fire: Single
    own_waiting: Single
    their_waiting: Single
    turns_in_hand: Single
    own_few: Single
    their_few: Single
    own_reserves: Single
    their_reserves: Single
    own_brittle: Single  # how near to breaking
    their_brittle: Single
    own_errands: Single
    their_errands: Single


class Profile(Struct):
    """A unit, and how it stands."""

    present: Single
    share: Single  # of its force's strength
    health: Single
    wounds: Single
    worth: Single
    punch: Single  # the harm that it could soon do
    fire: Single  # and at close quarters
    melee: Single
    frailty: Single
    pace: Single
    reach: Single
    shaky: Single
    anchor: Single  # the points that would go with it
    decides: Single  # and how far the result would
    engaged: Single
    acted: Single
    holding: Single
    nearest: Single  # enemy
    attack_now: Single
    kills_now: Single
    fire_now: Single  # on it, from enemies yet to act
    fire_later: Single
    charge_now: Single
    charge_later: Single
    errand: Single  # the best objective that it is not yet at
    errand_turns: Single
    errand_slack: Single
    watched: Single


class Effects(Struct):
    """What would come of an option."""

    regret: Single  # how far it falls short of the best, by the plain estimate
    waits: Single
    dealt: Single
    kills: Single  # as a share of the target's wounds
    spends: Single  # something that may be wanted later
    is_quarry: Single
    taken: Single  # as a share of its own
    melee: Single
    runs: Single
    leaves: Single
    points: Single  # added to the projected lead
    result: Single  # as then projected
    stake: Single  # the plain worth of those points
    turns: Single  # to the goal
    slack: Single  # rounds in hand, once there
    progress: Single
    fire_now: Single  # from enemies yet to act
    fire_later: Single
    charge_now: Single
    charge_later: Single
    twice: Single  # from enemies that act twice before it does
    exposed: Single
    prospect: Single  # of a shot from there, next time
    pounce: Single  # and of a charge
    helps: Single  # what friends gain
    nearest: Single
    backing: Single  # from friends within a charge
    company: Single
    escorts: Single
    room: Single  # to the table's edge
    ahead_of_friends: Single  # in the race to a goal
    ahead_of_enemies: Single
