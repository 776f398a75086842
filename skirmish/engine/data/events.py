"""What happens in a battle. Events carry every change of state, and their fields are the keys of the JSON.

Units are named as `Force.Unit`. Dice are faces from 1 to 6, lowest first. Miniatures count from 0, as listed.

An event is declared here and nowhere else. Its annotations say how the engine logs each field as numbers, and from
them `battle/replays/codec.py` reads the log, and reads and checks replays. A field that is added later needs a default.
"""

from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, ClassVar, get_args, get_origin

from attrs import asdict, fields, frozen, has

from skirmish.engine.data.codes import ActionKind, Ending, Stat, Status

LANE = 5  # bits a face in a pool: four for a count up to 15, and one to catch a carry


class Logged(Enum):
    """The number that stands for a field, where that is not the field itself or an enum's."""

    UNIT = auto()  # these are places in the scenario's lists, and NOBODY is None
    FORCE = auto()
    OBJECTIVE = auto()
    PIECE = auto()
    SPECIAL = auto()  # by its label, which has its X
    SPECIAL_NAME = auto()
    COUNTER = auto()
    WEAPON = auto()  # its unit's place times MOST_WEAPONS, plus its own
    POOL = auto()
    SIGNED = auto()
    HUNDREDTHS = auto()
    POINTS = auto()  # hundredths too, but shown whole if they are
    REASON = auto()  # two numbers: the reason, and what it is about


UnitName = Annotated[str, Logged.UNIT]
ForceName = Annotated[str, Logged.FORCE]
ObjectiveName = Annotated[str, Logged.OBJECTIVE]
Label = Annotated[str, Logged.SPECIAL]
Signed = Annotated[int, Logged.SIGNED]
Faces = Annotated[tuple[int, ...], Logged.POOL]
Inches = Annotated[float, Logged.HUNDREDTHS]
Points = Annotated[float, Logged.POINTS]
Point = tuple[float, float]


@frozen
class Event:
    type: ClassVar[str]
    round: int

    def to_json(self) -> dict[str, Any]:
        """Fields of the optional rules are left out where they play no part, but for a shot's `weapon`."""
        return {"type": self.type, **asdict(self, filter=_is_told, value_serializer=_tuples_as_lists)}


def _is_told(field: Any, value: object) -> bool:
    return bool(field.name == "weapon" or value != field.default)


def _tuples_as_lists(_owner: object, _field: object, value: object) -> object:
    return list(value) if isinstance(value, tuple) else value


@frozen
class Deployment(Event):
    type = "deploy"
    unit: UnitName
    at: Point


@frozen
class NewRound(Event):
    type = "round"
    first: ForceName
    pending: bool = False  # arrivals and passes come next, and then a `Turn` says who acts


@frozen
class Turn(Event):
    """The force that acts next. If it is to take a `mover`'s free move, `then` acts after, or else the round ends."""

    type = "turn"
    force: ForceName
    mover: UnitName | None = None
    then: ForceName | None = None


@frozen
class Activation(Event):
    type = "activation"
    unit: UnitName
    action: Annotated[str, ActionKind]
    reason: Annotated[str, Logged.REASON]  # empty when a player chose it


@frozen
class Move(Event):
    type = "move"
    unit: UnitName
    path: tuple[Point, ...]
    cost: Inches
    pushed: bool = False


@frozen
class Defence:
    """The sum behind a defence pool, before the cap."""

    base: int
    range: int
    cover: int

    @property
    def total(self) -> int:
        return self.base + self.range + self.cover


@frozen
class AgilityRoll:
    miniature: int
    dice: Faces
    hits: int
    wounds_left: int


@frozen
class Boost:
    """A special's change to an attack, for the acting unit (0) or its target (1)."""

    special: Label
    side: int
    stat: Annotated[str, Stat]
    amount: Signed


@frozen
class Shot(Event):
    type = "shot"
    unit: UnitName
    target: UnitName
    distance: Inches
    attack: int  # before the cap
    defence: Defence
    cover_from: tuple[Annotated[int, Logged.PIECE], ...]  # places in the scenario's terrain
    attack_dice: Faces
    defence_dice: Faces
    hit_pool: Faces
    allocation: tuple[AgilityRoll, ...]
    weapon: Annotated[str, Logged.WEAPON] | None = None  # None for the unit's own
    armour: int = 0  # after pierce
    damage: int = 1
    pierced: int = 0  # dice taken out of `defence.base`
    auras: tuple[int, int] = (0, 0)  # dice that are part of `attack`, and of `defence.base`
    high_ground: int = 0  # dice that are part of `defence.cover`
    changes: tuple[Signed, Signed] = (0, 0)  # as `auras`, from specials
    rerolled: Faces = ()  # in place of some that were cancelled
    added: Faces = ()  # straight into the hit pool
    splash: bool = False  # it spends no ammo
    specials: tuple[Boost, ...] = ()


@frozen
class Bout(Event):
    type = "bout"
    unit: UnitName
    target: UnitName
    parting: bool
    melee: tuple[int, int]  # the unit's and the target's, with support and before the cap
    dice: tuple[Faces, Faces]  # the unit's and the target's
    hit_pools: tuple[Faces, Faces]  # on the target and on the unit
    allocations: tuple[tuple[AgilityRoll, ...], tuple[AgilityRoll, ...]]  # on the target and on the unit
    armour: tuple[int, int] = (0, 0)  # after pierce: the target's and the unit's
    damage: tuple[int, int] = (1, 1)  # on the target and on the unit
    charge: int = 0  # this and the next two are dice that are part of `melee`
    auras: tuple[int, int] = (0, 0)
    support: tuple[int, int] = (0, 0)
    changes: tuple[Signed, Signed] = (0, 0)  # and these, from specials
    rerolled: tuple[Faces, Faces] = ((), ())
    added: tuple[Faces, Faces] = ((), ())
    alone: UnitName | None = None  # the only one whose hits count, as one of them strikes first
    specials: tuple[Boost, ...] = ()


@frozen
class FearChange(Event):
    type = "fear"
    unit: UnitName
    rank: int


@frozen
class FearTest(Event):
    type = "fear-test"
    unit: UnitName
    dice: Faces
    rank: int
    passed: bool
    aura: int = 0  # already taken off the rank
    change: Signed = 0  # and added to it by specials


@frozen
class Departure(Event):
    type = "departure"
    unit: UnitName
    fate: Annotated[str, Status]  # dead, fled, surrendered or exited


@frozen
class Score(Event):
    type = "score"
    force: ForceName
    objective: ObjectiveName | None  # None for a bounty or a special
    points: Points
    total: Points
    unit: UnitName | None = None  # whose bounty it is
    special: Label | None = None


@frozen
class OrderChange(Event):
    """A player has set which miniatures roll for hits first."""

    type = "order"
    unit: UnitName
    order: tuple[int, ...]


@frozen
class End(Event):
    type = "end"
    winner: ForceName | None
    ending: Annotated[str, Ending]  # wipe-out, vital, broken, mission, points, losses, conceded or draw
    timed_out: bool


@frozen
class ArrivalRoll(Event):
    type = "arrival-roll"
    unit: UnitName
    dice: Faces
    rank: int
    passed: bool


@frozen
class Arrival(Event):
    type = "arrival"
    unit: UnitName
    at: Point
    acted: bool = False  # it came too late to act this round


@frozen
class HeldUp(Event):
    """A reserve is due, but the table has no room for it."""

    type = "held-up"
    unit: UnitName


@frozen
class Passes(Event):
    """The passes that a force may spend this round."""

    type = "passes"
    force: ForceName
    count: int


@frozen
class Pass(Event):
    type = "pass"
    force: ForceName


@frozen
class Reveal(Event):
    """A hidden unit has given itself away."""

    type = "reveal"
    unit: UnitName


@frozen
class PickUp(Event):
    type = "pick-up"
    unit: UnitName
    objective: ObjectiveName


@frozen
class Drop(Event):
    """The loot is left where the unit stands."""

    type = "drop"
    unit: UnitName
    objective: ObjectiveName


@frozen
class SpecialActs(Event):
    """`unit` is None for a trigger. One that is `passive` simply holds, and is told when it makes a difference."""

    type = "special"
    unit: UnitName | None
    name: Annotated[str, Logged.SPECIAL_NAME]
    target: UnitName | None
    label: Label
    spent: bool = False  # one of its `uses`
    passive: bool = False


@frozen
class SpecialRoll(Event):
    type = "special-roll"
    unit: UnitName | None
    label: Label
    dice: Faces
    needs: Faces  # those that would pass
    passed: bool


@frozen
class Gain(Event):
    type = "gain"
    unit: UnitName
    label: Label
    until: int  # the last round, or 0 for all battle


@frozen
class Loss(Event):
    type = "lose"
    unit: UnitName
    label: Label


@frozen
class WoundChange(Event):
    """A special has hurt, healed or raised one miniature."""

    type = "wounds"
    unit: UnitName
    miniature: int
    change: Signed
    wounds_left: int


@frozen
class CounterChange(Event):
    type = "counter"
    counter: Annotated[str, Logged.COUNTER]
    value: int


@frozen
class Call(Event):
    """A reserve has been sent for."""

    type = "call"
    unit: UnitName


@frozen
class MayMove(Event):
    type = "may-move"
    unit: UnitName
    inches: Inches


@frozen
class FreeMove(Event):
    """A unit takes the move that it was granted. A `Move` follows, unless it stays."""

    type = "free-move"
    unit: UnitName


@frozen
class UsedUp(Event):
    type = "used-up"
    objective: ObjectiveName


KINDS: tuple[Any, ...] = tuple(
    kind for kind in globals().values() if isinstance(kind, type) and Event in kind.__bases__
)


def is_list(hint: Any) -> bool:
    return get_origin(hint) is tuple and get_args(hint)[-1] is ...


@cache
def numbers_in(hint: Any) -> int:
    """How many numbers the engine gives `emit`. Lists follow on their own, and the round is understood."""
    if get_origin(hint) is Annotated:
        return 2 if get_args(hint)[1] is Logged.REASON else 1
    if get_origin(hint) is tuple:
        return 0 if is_list(hint) else sum(map(numbers_in, get_args(hint)))
    return sum(numbers_in(field.type) for field in fields(hint) if field.name != "round") if has(hint) else 1


def faces_in(pool: int) -> tuple[int, ...]:
    return tuple(face + 1 for face in range(6) for _ in range(pool >> LANE * face & 15))


def strikes(event: Event) -> list[tuple[str, str, tuple[AgilityRoll, ...]]]:
    """Who struck whom in an event, and how the hits fell."""
    if isinstance(event, Shot):
        return [(event.unit, event.target, event.allocation)]
    if isinstance(event, Bout):
        return [(event.unit, event.target, event.allocations[0]), (event.target, event.unit, event.allocations[1])]
    return []


def damage_in(event: Event) -> tuple[int, ...]:
    """The wounds that each hit costs, for each of `strikes`."""
    return (event.damage,) if isinstance(event, Shot) else event.damage if isinstance(event, Bout) else ()


def pools(event: Event) -> tuple[Faces, ...]:
    """The two pools that cancel in an event: the acting unit's, then its target's."""
    if isinstance(event, Shot):
        return event.attack_dice, event.defence_dice
    return event.dice if isinstance(event, Bout) else ()


def silent_side(event: Event) -> int | None:
    """The unit (0) or its target (1), if its dice in a bout only cancel."""
    if not isinstance(event, Bout) or not (event.parting or event.alone):
        return None
    return int(event.alone == event.unit)


def is_pause(event: Event) -> bool:
    """Whether the battle rests after this event, between one activation and the next."""
    return event.pending is False if isinstance(event, NewRound) else isinstance(event, Turn | OrderChange | End)
