"""The engine's reasons for refusing an action, in a player's words."""

import math

from skirmish.engine.data.action import Action
from skirmish.engine.data.codes import ActionKind, Fault, Stat
from skirmish.engine.data.state import Unit
from skirmish.engine.rules.profiles import change, range_of, reach_of
from skirmish.limits import HIDING_DISTANCE
from skirmish.scenario import model
from skirmish.words import measure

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
    Fault.FORBIDDEN: "a special rule forbids {unit} to do that just now",
    Fault.TOO_DARK: "{unit} can see only {sees}",
    Fault.NO_SPECIAL: "{unit} cannot take that special action from there, or has used it up",
    Fault.WRONG_TARGET: "that special action cannot pick that unit from there",
    Fault.MOVE_OWED: "a free move must be taken first, and it is only a move",
}


def refusal(fault: Fault, state: Unit, line: model.Unit, action: Action) -> str:
    kind, weapon = ActionKind(action.kind), line.arms[action.weapon]
    return _REFUSALS[fault].format(
        unit=line.name,
        kind="move" if kind == ActionKind.FIGHT else kind.word,
        cost=measure(math.ceil(action.path.cost * 100 - 1e-6) / 100),
        allowance=measure(reach_of(state, kind)),
        range=measure(range_of(state, action.weapon)),
        min_range=measure(weapon.min_range),
        hiding=measure(HIDING_DISTANCE),
        sees=measure(change(state, Stat.SEES) / 100),
        weapon=weapon.name or "this unit",
    )
