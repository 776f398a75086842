"""Who holds each objective just now, by the engine's own rule."""

from skirmish.battle.packing.game import pack_game
from skirmish.battle.packing.state import restore
from skirmish.battle.position import Position
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.state import State, copy_state
from skirmish.engine.rules.specials.conditions import is_live
from skirmish.engine.rules.victory import holder
from skirmish.scenario.model import Scenario


class Holders:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._game, self._state = scenario, pack_game(scenario), State()
        copy_state(self._game.opening, self._state)

    def at(self, position: Position) -> dict[str, int]:
        """The side that would score each `hold` objective, for those that have one."""
        game, state = self._game, self._state
        if game.has_specials:
            restore(game, state, self._scenario, position)
        for packed, unit in zip(state.units, position.units.values(), strict=False):
            (packed.x, packed.y), packed.status, state.round = unit.at, Status.named(unit.status), position.round
        held = (each for each in game.objectives if each.is_hold and is_live(game, state, each.number))
        sides = {self._scenario.objectives[each.number].name: holder(game, state, each) for each in held}
        return {name: side for name, side in sides.items() if side != NOBODY}
