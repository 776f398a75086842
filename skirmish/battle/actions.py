"""What a unit is told to do, and the rolls that a player may be asked for."""

from attrs import field, frozen

from skirmish.errors import SkirmishError
from skirmish.scenario.model import Point


@frozen
class Action:
    """One activation.

    `kind` is advance, run, charge, fight or withdraw. `path` lists the points moved through after the start.
    `target` is the enemy to shoot, charge or fight, and `exit` the objective to leave the table by.
    `weapon` names the one to shoot with, and is None for the unit's own. To spend a pass, give the force's name
    as `unit` and `pass` as `kind`.

    `special` names a special action to take in place of an advance's shot, and `target` is then the unit that it picks.
    When the position has a `mover`, that unit must take its free move first, with `move` as `kind`.
    """

    unit: str
    kind: str
    path: tuple[Point, ...] = ()
    target: str | None = None
    exit: str | None = None
    reason: str = field(default="", eq=False)
    weapon: str | None = None
    special: str | None = None


class RollNeeded(SkirmishError):
    """The dice supplied have run out. Nothing has happened; try again with `count` more."""

    def __init__(self, count: int, purpose: str, unit: str, miniature: int | None) -> None:
        super().__init__(f"{unit} needs {count} more dice, for {purpose}")
        self.count, self.purpose, self.unit, self.miniature = count, purpose, unit, miniature
