"""What happens in a battle. Events carry every change of state, and their fields are the keys of the JSON.

Units are named as `Force.Unit`. Dice are faces from 1 to 6, lowest first. Miniatures count from 0, as listed.

An event is declared here and nowhere else. Its annotations say how the engine logs each field as numbers, and from
them `battle/replays/codec.py` reads the log, and reads and checks replays. A field that is added later needs a default.
"""

from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, ClassVar, get_args, get_origin

from attrs import asdict, fields, frozen, has

from skirmish.engine.data.codes import ActionKind, Ending, Status

LANE = 5  # bits a face in a pool: four for a count up to 15, and one to catch a carry


class Logged(Enum):
    """The number that stands for a field, where that is not the field itself or an enum's."""

    UNIT = auto()  # these four are places in the scenario's lists, and NOBODY is None
    FORCE = auto()
    OBJECTIVE = auto()
    PIECE = auto()
    POOL = auto()
    HUNDREDTHS = auto()
    POINTS = auto()  # hundredths too, but shown whole if they are
    REASON = auto()  # two numbers: the reason, and what it is about


UnitName = Annotated[str, Logged.UNIT]
ForceName = Annotated[str, Logged.FORCE]
ObjectiveName = Annotated[str, Logged.OBJECTIVE]
Faces = Annotated[tuple[int, ...], Logged.POOL]
Inches = Annotated[float, Logged.HUNDREDTHS]
Points = Annotated[float, Logged.POINTS]
Point = tuple[float, float]


@frozen
class Event:
    type: ClassVar[str]
    round: int

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type, **asdict(self, value_serializer=_tuples_as_lists)}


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


@frozen
class Turn(Event):
    """The force that acts next."""

    type = "turn"
    force: ForceName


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


@frozen
class Departure(Event):
    type = "departure"
    unit: UnitName
    fate: Annotated[str, Status]  # dead, fled, surrendered or exited


@frozen
class Score(Event):
    type = "score"
    force: ForceName
    objective: ObjectiveName
    points: Points
    total: Points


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
    ending: Annotated[str, Ending]  # wipe-out, vital, points, losses or draw
    timed_out: bool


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


def pools(event: Event) -> tuple[Faces, ...]:
    """The two pools that cancel in an event: the acting unit's, then its target's."""
    if isinstance(event, Shot):
        return event.attack_dice, event.defence_dice
    return event.dice if isinstance(event, Bout) else ()


def is_pause(event: Event) -> bool:
    """Whether the battle rests after this event, between one activation and the next."""
    return isinstance(event, NewRound | Turn | OrderChange | End)
