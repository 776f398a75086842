"""Where each part of the battle screen goes."""

from pygame import FRect

from skirmish.scenario.model import Scenario


class Layout:
    """If it is `wide`, the table takes the room of the tray and the log."""

    def __init__(self, area: FRect, close_up: bool = False, controls: float = 48, wide: bool = False) -> None:
        side = 660 if close_up else 392
        self.dice_zoom = 1.4 if close_up else 1.0
        self.score_bar = FRect(0, 0, area.width, 46)
        self.controls = FRect(0, area.bottom - controls, area.width, controls)
        self.caption = FRect(0, self.controls.top - 32, area.width, 32)
        self.table = FRect(0, 50, area.width - side, self.caption.top - 52)
        self.tray = FRect(self.table.right + 4, 52, side - 10, 500 if close_up else 344)
        self.log = FRect(
            self.tray.left, self.tray.bottom + 6, self.tray.width, self.table.bottom - self.tray.bottom - 6
        )
        if wide:
            self.table.width = area.width
        if close_up:  # a stat line stands above it, and another below
            self.table.inflate_ip(0, -64)


def subtitle(scenario: Scenario, players: tuple[str, ...]) -> str:
    first, second = (force.name for force in scenario.forces)
    if len(players) == 1:
        return f"You lead {players[0]}"
    both = f"{first} against {second}"
    return "Two players" if players else scenario.description if scenario.name == both else both
