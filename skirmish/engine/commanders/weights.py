"""What a commander cares about. Every unit has weights of its own, which are data: changing one compiles nothing.

Most scale an expected worth, where a whole force is worth 1. The policy's networks were fitted with these defaults, so
a large change to one calls for `tools/fit.py`.
"""

import math

from skirmish.engine.jit.structs import Struct


class Weights(Struct):
    caution: float = 1.0
    caution_when_behind: float = 0.46
    caution_when_safe: float = 3.0  # ahead on points, with none left to be scored
    caution_when_vital: float = 2.0
    caution_when_carrying: float = 2.0

    # Which unit to activate
    engaged_urgency: float = 0.17
    charge_urgency: float = 1.2
    urgent_range: float = 8.0  # inches at which a shot is half as urgent

    # Where to head
    objective: float = 0.4
    objective_when_vital: float = 0.3
    denial: float = 0.8  # for an objective that only the enemy can score
    decisive: float = 6.0  # for an objective on which the result now hangs
    exit: float = 1.5
    far_exit: float = 1.0  # how much each turn of the way, and each round in hand, puts off leaving for a fighter
    loot: float = 1.0
    hunt: float = 0.08
    melee_hunt: float = 1.67
    whim: float = 0.2  # how freely it draws among goals of much the same appeal
    friend_there: float = 0.34
    friend_nearer: float = 0.54
    turn_discount: float = 0.82
    arrival: float = 0.52
    spare_round: float = 2.4  # how much each round in hand puts off an objective that scores at the end

    # Where to stand
    drawn_fire: float = 0.14  # an enemy has other targets
    drawn_charge: float = 2.0  # on top of that
    unseen: float = 0.43  # an enemy with no line of sight may move to get one
    aura: float = 0.04  # of a unit's worth, for each die that it stands to gain
    stealth: float = 0.05  # of its worth, for staying hidden
    steadiness: float = 0.3  # of the shot that a heavy gun would lose by moving
    thrift: float = 0.75  # of a shot's worth, if ammo may run out

    # Melee. The enemy's answer to a charge is a second bout.
    charge_dealt: float = 1.57
    charge_taken: float = 1.4
    silenced_gun: float = 0.7
    friends_shots: float = 0.32
    spared_bout: float = 0.35
    melee_bias: float = 0.0  # added to the worth of charging, and of fighting on

    guarding: float = 2.0  # added to the worth of an enemy that threatens a vital unit, as a multiple

    # Added to the fitted ratings, in log-odds
    eagerness: float = 0.0  # to be activated
    pace: float = 0.0  # for a full run towards the goal
    early_pace: float = 0.0  # on top of that, in the first two rounds
    wariness: float = 0.0  # against a place that draws fire or a charge
    together: float = 0.0  # for a place among friends
    aggression: float = 0.0  # for a charge, or fighting on
    duty: float = 0.0  # for heading to an objective, rather than to an enemy


# These may have either sign, and vary by this much a step.
_SIGNED = {"melee_bias": 0.03, "eagerness": 3.0, "aggression": 3.0, "duty": 3.0}
_SIGNED |= {"pace": 4.0, "early_pace": 4.0, "wariness": 6.0, "together": 6.0}


def varied(name: str, steps: float) -> float:
    """A weight that lies some steps from its default. A step is a large change, and alike for all weights."""
    default: float = Weights.defaults[name]
    return default + steps * _SIGNED[name] if name in _SIGNED else default * math.exp(steps)
