"""The engine's reasons for refusing an action, in a player's words."""

import math

from skirmish.engine.data.codes import ActionKind, Fault
from skirmish.engine.rules.profiles import HIDING_DISTANCE, allowance
from skirmish.scenario.model import Unit, Weapon
from skirmish.words import inches

_REFUSALS = {
    Fault.BATTLE_OVER: "the battle is over",
    Fault.NOT_ITS_TURN: "it is not the turn of {unit}",
    Fault.IS_ENGAGED: "an engaged unit can only fight or withdraw",
    Fault.IS_FREE: "only an engaged unit can fight or withdraw",
    Fault.NOT_AN_ENEMY: "the target must be an enemy on the table",
    Fault.OFF_TABLE: "the tray must stay on the table",
    Fault.IMPASSABLE: "the tray would overlap impassable terrain",
    Fault.TOO_DEEP: "the tray's centre cannot enter deep water",
    Fault.THROUGH_ENEMY: "the tray would overlap an enemy",
    Fault.TOO_FAR: "that takes {cost} of movement, and {unit} can {kind} {allowance}",
    Fault.ON_FRIEND: "a unit may pass through friends, but not end on one",
    Fault.ENDS_IN_CONTACT: "only a charge may end in contact with an enemy",
    Fault.NO_CONTACT: "that enemy would not be in contact",
    Fault.NO_DICE: "{weapon} has no attack dice",
    Fault.TARGET_ENGAGED: "a unit in melee cannot be shot",
    Fault.OUT_OF_RANGE: "the target is beyond the range of {range}",
    Fault.OUT_OF_SIGHT: "the target is out of sight",
    Fault.NO_SHOT: "a unit can shoot only as part of an advance",
    Fault.NO_EXIT: "a unit can leave only by its own exit, from within its radius, and instead of attacking",
    Fault.NO_ROUTE: "there is no way there for a tray of this size",
    Fault.TOO_CLOSE: "the target is within the minimum range of {min_range}",
    Fault.NO_AMMO: "{weapon} is out of ammo",
    Fault.MOVED: "a heavy weapon cannot shoot after a move",
    Fault.HIDDEN: "a hidden unit can be shot or charged only from within {hiding}",
    Fault.CARRYING: "a unit that carries loot cannot run",
    Fault.OUT_OF_ZONE: "the tray must be within the ground on which its force deploys",
    Fault.NO_PASS: "that force has no pass to spend now",
}


def refusal(fault: Fault, unit: Unit, weapon: Weapon, kind: str, cost: float) -> str:
    return _REFUSALS[fault].format(
        unit=unit.name,
        kind="move" if kind == "fight" else kind,
        cost=inches(math.ceil(cost * 100 - 1e-6) / 100),
        allowance=inches(allowance(unit.move, ActionKind.named(kind))),
        range=inches(weapon.range or 0),
        min_range=inches(weapon.min_range),
        hiding=inches(HIDING_DISTANCE),
        weapon=weapon.name or "this unit",
    )
