"""A commander's reasons, as an activation's event stores them."""

from skirmish.engine.data.codes import Reason

REASONS = {
    Reason.NONE: "",
    Reason.AT_RANDOM: "chosen at random",
    Reason.NEAREST_ENEMY: "going for the nearest enemy",
    Reason.BEST_SHOT: "{unit} is the most rewarding target for the risk",
    Reason.TAKES_COVER: "moving to a safer place",
    Reason.CLOSES_IN: "closing in on {unit}",
    Reason.SEEKS_OBJECTIVE: "making for {objective}",
    Reason.HOLDS_OBJECTIVE: "standing on {objective}",
    Reason.SEEKS_EXIT: "making for the way out at {objective}",
    Reason.GOOD_CHARGE: "a melee with {unit} is the best chance",
    Reason.FIGHTS_ON: "it does best to fight on",
    Reason.BREAKS_OFF: "more use away from {unit} than in melee",
    Reason.LOOKED_AHEAD: "the best of {number} plans, played out in advance",
    Reason.FETCHES_LOOT: "going to fetch {objective}",
    Reason.LEAVES: "leaving by {objective}",
    Reason.SPOTS: "keeping {unit} in sight for a friend's shots",
    Reason.BACKS_OFF: "backing off to fire on {unit}",
    Reason.USES_SPECIAL: "{special} does most good now",
    Reason.SEEKS_SPECIAL: "going where {special} will do some good",
    Reason.WAITS: "no move is better than staying",
}


def read_reason(text: str) -> tuple[Reason, str]:
    """The reason, and the name that it is about. One that is not known, as in an old replay, is NONE."""
    for reason, form in sorted(REASONS.items(), key=lambda each: -len(each[1].partition("{")[0])):
        start, slot, rest = form.partition("{")
        end = rest.partition("}")[2]
        if text == form or (slot and text.startswith(start) and text.endswith(end)):
            return reason, text.removeprefix(start).removesuffix(end) if slot else ""
    return Reason.NONE, ""
