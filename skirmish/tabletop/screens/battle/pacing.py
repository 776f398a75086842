"""How long each event is shown for, and what is heard. Quiet moves pass quickly."""

from collections.abc import Mapping

from skirmish.engine.data import events as e
from skirmish.scenario.model import Fielded
from skirmish.tabletop.table.missiles import missile_of
from skirmish.tabletop.table.moment import CANCELLED, FIRST_MINIATURE, FIRST_POOL, SECOND_POOL, agility_rolls

_PAUSES: dict[type, float] = {
    **dict.fromkeys((e.FearTest, e.ArrivalRoll), 1.4),
    e.SpecialRoll: 1.0,
    **dict.fromkeys((e.WoundChange, e.CounterChange, e.UsedUp, e.Reveal, e.HeldUp), 0.6),
    **dict.fromkeys((e.NewRound, e.Arrival, e.PickUp, e.Drop, e.End), 0.9),
    **dict.fromkeys((e.Passes, e.Pass), 0.5),
}


def is_dramatic(event: e.Event) -> bool:
    is_special = isinstance(event, e.SpecialActs) and not event.passive and event.unit is not None
    return is_special or isinstance(event, e.Shot | e.Bout | e.PickUp)


def stages(event: e.Event, previous: e.Event | None, opens_drama: bool) -> tuple[float, ...]:
    """Seconds for each."""
    match event:
        case e.Shot() | e.Bout():
            rolls = [roll for _, roll in agility_rolls(event)]
            pace, hurry = 1.0 if any(roll.hits for roll in rolls) else 0.6, min(1.0, 8 / max(1, len(rolls)))
            seconds = [0.5, 0.5, 0.6, *((0.55 if roll.hits else 0.15) * hurry for roll in rolls), 0.8]
            return tuple(each * pace for each in seconds)
        case e.Activation():
            return (0.5 if opens_drama else 0.15,)  # time for the camera to get there
        case e.Move():
            return (min(0.9, 0.3 + event.cost / 30),)
        case e.SpecialActs():
            return (0.0 if event.passive else 0.9,)
        case e.Gain():
            return (0.08 if isinstance(previous, e.Gain) else 0.5,)
        case e.Score():
            return (0.9 if event.points else 0.0,)
        case e.Departure():
            return (0.2 if event.fate == "dead" else 1.1,)
    return (_PAUSES.get(type(event), 0.0),)


def cues(event: e.Event, activation: e.Event | None, fielded: Mapping[str, Fielded]) -> list[tuple[int, str]]:
    """Each sound, with the stage at whose start it comes."""
    match event:
        case e.Shot() | e.Bout():
            rolls = enumerate(agility_rolls(event), FIRST_MINIATURE)
            hits = [(stage, "hit" if roll.wounds_left else "fall") for stage, (_, roll) in rolls if roll.hits]
            kind = missile_of(fielded[event.unit].unit, event.weapon) if isinstance(event, e.Shot) else "blow"
            return [(CANCELLED if kind == "shell" else FIRST_POOL, kind), (SECOND_POOL, "dice"), *hits]
        case e.FearTest() | e.ArrivalRoll() | e.SpecialRoll():
            return [(0, "dice")]
        case e.Move(pushed=False) if isinstance(activation, e.Activation) and activation.action == "charge":
            return [(0, "charge")]
        case e.SpecialActs(passive=False):
            return [(0, "special")]
        case e.WoundChange() if event.change < 0:
            return [(0, "hit" if event.wounds_left else "fall")]
        case e.Score() if event.points:
            return [(0, "score")]
        case e.PickUp():
            return [(0, "score")]
        case e.Departure(fate="fled" | "surrendered"):
            return [(0, "rout")]
    return []
