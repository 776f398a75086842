"""All that is to be shown at one time."""

from collections.abc import Sequence

from attrs import frozen

from skirmish.battle.position import Position
from skirmish.engine.data import events as e
from skirmish.scenario.model import Point

FIRST_POOL, SECOND_POOL, CANCELLED, FIRST_MINIATURE = range(4)  # the stages of a roll


@frozen
class Marker:
    at: Point
    unit: str


@frozen
class Scene:
    """The ground on which an action takes place. One that is not `dramatic` is not worth a closer look."""

    south_west: Point
    north_east: Point
    dramatic: bool


@frozen
class Moment:
    position: Position
    event: e.Event | None = None  # the one under way
    activation: e.Activation | None = None
    roll: e.Event | None = None  # the latest with dice
    stage: int = 0  # of the roll; past its last once it is over
    fallen: Sequence[Marker] = ()
    lines: int = 0  # of the log
    phase: float = 0.0  # how far through its stage the event is, from 0 to 1
    caption: str = ""
    scene: Scene | None = None


def agility_rolls(event: e.Event) -> list[tuple[str, e.AgilityRoll]]:
    return [(struck, roll) for _, struck, rolls in e.strikes(event) for roll in rolls]
