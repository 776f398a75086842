"""Who holds each objective just now, by the engine's own rule."""

from skirmish.battle.packing.game import pack_game
from skirmish.battle.position import Position
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.state import State, copy_state
from skirmish.engine.rules.victory import holder
from skirmish.scenario.model import Scenario


class Holders:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._game, self._state = scenario, pack_game(scenario), State()
        copy_state(self._game.opening, self._state)

    def at(self, position: Position) -> dict[str, int]:
        """The side that would score each `hold` objective, for those that have one."""
        for packed, unit in zip(self._state.units, position.units.values(), strict=False):
            (packed.x, packed.y), packed.status = unit.at, Status.named(unit.status)
        pairs = zip(self._scenario.objectives, self._game.objectives, strict=True)
        sides = {each.name: holder(self._state, packed) for each, packed in pairs if each.kind == "hold"}
        return {name: side for name, side in sides.items() if side != NOBODY}
