"""What a commander cares about. Every unit has weights of its own, which are data: changing one compiles nothing.

Most scale an expected worth, where a whole force is worth 1. The values here are where `tools/fit.py` starts from.
Those in use are in `fitted.json`, which it writes.
"""

import json
import math
from pathlib import Path
from typing import Annotated

from skirmish.engine.jit.structs import Struct


class Weights(Struct):
    caution: float = 1.0
    caution_when_behind: float = 0.46
    caution_when_safe: float = 3.0  # ahead on points, with none left to be scored
    caution_when_vital: float = 2.0
    caution_when_carrying: float = 2.0

    # What a wound is worth
    focus: float = 1.0  # for each wound already lost
    unacted_target: float = 0.0  # added, as a share, if the enemy has yet to act
    holding_target: float = 0.0  # and if it stands on an objective
    dangerous_target: float = 0.0  # for its dice, as a share of its force's
    plain_wounds: float = 0.0  # for the tie-break, in which all wounds are alike
    guarding: float = 2.0  # added to the worth of an enemy that threatens a vital unit, as a multiple

    # Which unit to activate
    engaged_urgency: float = 0.17
    charge_urgency: float = 1.2
    urgent_range: float = 8.0  # inches at which a shot is half as urgent
    urgent_if_engaged: float = 0.0
    urgent_if_threatened: float = 0.0  # by a charge from an enemy that has yet to act
    urgent_if_far: float = 0.0
    urgent_if_fast: float = 0.0
    urgent_if_melee: float = 0.0
    urgent_if_holding: float = 0.0
    urgent_if_vital: float = 0.0
    urgent_at_the_end: float = 0.0  # for a unit that could step on to an objective
    pass_urgency: float = 0.5

    # Where to head
    objective: float = 0.4
    objective_when_vital: float = 0.3
    denial: float = 0.8  # for an objective that only the enemy can score
    decisive: float = 6.0  # for an objective on which the result now hangs
    exit: float = 1.5
    exit_margin: float = 0.1  # of the way there, allowed for delays
    exit_spare_round: float = 0.3  # how much each round in hand puts off leaving
    loot: float = 1.0
    hunt: float = 0.08
    melee_hunt: float = 1.67
    joining_hunt: float = 1.5  # for an enemy that friends are fighting
    hunt_out_of_range: float = 1.0  # for one that the unit cannot yet shoot
    hunting_melee_units: float = 1.0  # to shoot one that would beat it in melee
    friend_there: float = 0.34
    friend_nearer: float = 0.62
    enemy_there: float = 1.0
    enemy_near: float = 1.0  # within a run of the objective
    already_there: float = 1.0
    one_turn_away: float = 1.0
    scores_at_end: float = 1.0
    turn_discount: float = 0.82
    arrival: float = 0.52
    spare_round: float = 2.4  # how much each round in hand puts off an objective that scores at the end

    # Where to stand
    shooting: float = 1.0
    next_shot: float = 0.05  # for a shot that the place sets up
    next_charge: float = 0.05
    drawn_fire: float = 0.14
    drawn_charge: float = 2.0  # on top of that
    charge_answered: float = 1.0  # how far the unit's own blows make up for being charged
    later_charge: float = 0.1  # from an enemy that needs two moves
    from_the_acted: float = 1.0  # danger from an enemy that must wait for the next round
    shared_danger: float = 0.2  # how much each friend in the enemy's reach lessens it
    unseen: float = 0.43  # an enemy with no line of sight may move to get one
    at_risk: float = 0.15  # the most of a unit's worth that a step back could save
    straying: float = 0.01  # of its worth, for each foot from its friends
    outrunning: float = 0.03  # and for each foot by which it is nearer to the enemy than they are
    aura: float = 0.04  # of a unit's worth, for each die that it stands to gain
    stealth: float = 0.05  # of its worth, for staying hidden
    thrift: float = 0.75  # of a shot's worth, if ammo may run out

    # Melee. The enemy's answer to a charge is a second bout.
    charge_dealt: float = 1.57
    charge_taken: float = 1.4
    charging_the_acted: float = 1.0
    joining: float = 1.2  # for a charge into a melee under way
    charging_shooters: float = 1.0
    charge_headway: float = 1.0
    mobbed: float = 0.1  # for enemies that could join in
    backed: float = 0.1  # and for friends
    silenced_gun: float = 0.7
    friends_shots: float = 0.32
    spared_bout: float = 0.35
    parting_blow: float = 1.0
    melee_bias: float = 0.0  # added to the worth of charging, and of fighting on
    staying_bias: float = 0.0  # added to that of fighting on alone


# Each weight in LEANING leans on each of these signs of how the battle stands: see `evaluation/mood.py`.
SIGNS = (
    "fights_in_melee",
    "time_is_short",
    "first_round",
    "ahead_on_points",
    "stronger",
    "hurt",
    "enemy_yet_to_act",
    "out_fights_them",
    "force_out_shoots",
    "force_out_fights",
    "faster_than_friends",
    "has_objectives",
    "enemy_is_far",
    "friends_at_hand",
    "winning_late",
    "standing_on_objective",
)
LEANING = (
    "caution",
    "objective",
    "hunt",
    "shooting",
    "charge_dealt",
    "drawn_charge",
    "outrunning",
    "arrival",
    "next_charge",
    "turn_discount",
)


class Leaning(Struct):
    by_weight: Annotated[list[float], len(LEANING)]


class Leanings(Struct):
    by_sign: Annotated[list[Leaning], len(SIGNS)]


# These may have either sign, and vary by this much a step. The rest vary by a factor.
_SIGNED = {
    **dict.fromkeys(("melee_bias", "staying_bias"), 0.03),
    **dict.fromkeys(("unacted_target", "holding_target", "dangerous_target", "plain_wounds"), 0.4),
    **{name: 3.0 for name in Weights.defaults if name.startswith(("urgent_if", "urgent_at", "pass_"))},
}
FITTED_FILE = Path(__file__).with_name("fitted.json")
FITTED = json.loads(FITTED_FILE.read_text(encoding="utf-8"))
STARTING = dict(Weights.defaults)
Weights.defaults.update({name: FITTED["weights"].get(name, start) for name, start in STARTING.items()})


def varied(name: str, steps: float, origin: dict[str, float] = Weights.defaults) -> float:
    """A weight that lies some steps from its default. A step is a large change, and alike for all weights."""
    return origin[name] + steps * _SIGNED[name] if name in _SIGNED else origin[name] * math.exp(steps)
