"""What happens in a battle. Events carry every change of state, and their fields are the keys of the JSON.

Units are named as `Force.Unit`. Dice are faces from 1 to 6, lowest first. Miniatures count from 0, as listed.
"""

from typing import Any, ClassVar

from attrs import asdict, frozen

from skirmish.scenario.model import Point

Faces = tuple[int, ...]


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
    unit: str
    at: Point


@frozen
class NewRound(Event):
    type = "round"
    first: str


@frozen
class Turn(Event):
    """The force that acts next."""

    type = "turn"
    force: str


@frozen
class Activation(Event):
    type = "activation"
    unit: str
    action: str
    reason: str  # empty when a player chose it


@frozen
class Move(Event):
    type = "move"
    unit: str
    path: tuple[Point, ...]
    cost: float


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
    unit: str
    target: str
    distance: float
    attack: int  # before the cap
    defence: Defence
    cover_from: tuple[int, ...]  # places in the scenario's terrain
    attack_dice: Faces
    defence_dice: Faces
    hit_pool: Faces
    allocation: tuple[AgilityRoll, ...]


@frozen
class Bout(Event):
    type = "bout"
    unit: str
    target: str
    parting: bool
    melee: tuple[int, int]  # the unit's and the target's, with support and before the cap
    dice: tuple[Faces, Faces]  # the unit's and the target's
    hit_pools: tuple[Faces, Faces]  # on the target and on the unit
    allocations: tuple[tuple[AgilityRoll, ...], tuple[AgilityRoll, ...]]  # on the target and on the unit


@frozen
class FearChange(Event):
    type = "fear"
    unit: str
    rank: int


@frozen
class FearTest(Event):
    type = "fear-test"
    unit: str
    dice: Faces
    rank: int
    passed: bool


@frozen
class Departure(Event):
    type = "departure"
    unit: str
    fate: str  # dead, fled, surrendered or exited


@frozen
class Score(Event):
    type = "score"
    force: str
    objective: str
    points: float
    total: float


@frozen
class OrderChange(Event):
    """A player has set which miniatures roll for hits first."""

    type = "order"
    unit: str
    order: tuple[int, ...]


@frozen
class End(Event):
    type = "end"
    winner: str | None
    ending: str  # wipe-out, vital, points, losses or draw
    timed_out: bool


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
