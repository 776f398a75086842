"""Where each part of the battle screen goes, and the two lines of text that frame it."""

from pygame import FRect

from skirmish.battle.narration import Narrator
from skirmish.engine.data import events as e
from skirmish.scenario.model import Scenario
from skirmish.tabletop.table.moment import Moment


class Layout:
    def __init__(self, area: FRect, close_up: bool = False, controls: float = 48) -> None:
        side = 660 if close_up else 392
        self.dice_zoom = 1.4 if close_up else 1.0
        self.score_bar = FRect(0, 0, area.width, 46)
        self.controls = FRect(0, area.bottom - controls, area.width, controls)
        self.caption = FRect(0, self.controls.top - 32, area.width, 32)
        self.table = FRect(0, 50, area.width - side, self.caption.top - 52)
        self.tray = FRect(self.table.right + 4, 52, side - 10, 500 if close_up else 364)
        self.log = FRect(
            self.tray.left, self.tray.bottom + 6, self.tray.width, self.table.bottom - self.tray.bottom - 6
        )
        if close_up:  # a stat line stands above it, and another below
            self.table.inflate_ip(0, -64)


def subtitle(scenario: Scenario, players: tuple[str, ...]) -> str:
    first, second = (force.name for force in scenario.forces)
    if len(players) == 1:
        return f"You lead {players[0]}"
    return "Two players" if players else f"{first} against {second}"


def caption_for(scenario: Scenario, moment: Moment) -> str:
    """One line on what is happening, with the commander's reason."""
    own_line = (
        isinstance(moment.event, e.Departure | e.Reveal | e.PickUp | e.Drop | e.Score) or moment.activation is None
    )
    event = (moment.event if own_line else moment.activation) or moment.position.result
    lines = Narrator(scenario, moment.position.points).tell(event) if event else []
    return next((line.strip() for line in lines if line), "")
