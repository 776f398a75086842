"""The engine's reasons for refusing an action, in a player's words."""

import math

from skirmish.engine.data import codes
from skirmish.scenario.model import Unit
from skirmish.words import inches

_REFUSALS = {
    codes.BATTLE_OVER: "the battle is over",
    codes.NOT_ITS_TURN: "it is not the turn of {unit}",
    codes.IS_ENGAGED: "an engaged unit can only fight or withdraw",
    codes.IS_FREE: "only an engaged unit can fight or withdraw",
    codes.NOT_AN_ENEMY: "the target must be an enemy on the table",
    codes.OFF_TABLE: "the tray must stay on the table",
    codes.IMPASSABLE: "the tray would overlap impassable terrain",
    codes.TOO_DEEP: "the tray's centre cannot enter deep water",
    codes.THROUGH_ENEMY: "the tray would overlap an enemy",
    codes.TOO_FAR: "that takes {cost} of movement, and {unit} can {kind} {allowance}",
    codes.ON_FRIEND: "a unit may pass through friends, but not end on one",
    codes.ENDS_IN_CONTACT: "only a charge may end in contact with an enemy",
    codes.NO_CONTACT: "that enemy would not be in contact",
    codes.NO_DICE: "this unit has no attack dice",
    codes.TARGET_ENGAGED: "a unit in melee cannot be shot",
    codes.OUT_OF_RANGE: "the target is beyond the range of {range}",
    codes.OUT_OF_SIGHT: "the target is out of sight",
    codes.NO_SHOT: "a unit can shoot only as part of an advance",
    codes.NO_EXIT: "a unit can leave only by its own exit, from within its radius, and instead of attacking",
    codes.NO_ROUTE: "there is no way there for a tray of this size",
}


def refusal(fault: int, unit: Unit, kind: str, cost: float) -> str:
    allowance = {"run": 2, "charge": 2, "fight": 0}.get(kind, 1) * unit.move
    return _REFUSALS[fault].format(
        unit=unit.name,
        kind="move" if kind == "fight" else kind,
        cost=inches(math.ceil(cost * 100 - 1e-6) / 100),
        allowance=inches(allowance),
        range=inches(unit.range or 0),
    )
