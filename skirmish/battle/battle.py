"""One battle, an activation at a time."""

from collections.abc import Sequence

from attrs import evolve

from skirmish.battle import events as e
from skirmish.battle.actions import Action, RollNeeded
from skirmish.battle.board import Board
from skirmish.battle.decoding import Decoder
from skirmish.battle.position import Position, after_all, opening
from skirmish.battle.running import drive
from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number
from skirmish.engine import play
from skirmish.engine.data import codes
from skirmish.engine.data.records import MOST_SUPPLIED
from skirmish.errors import IllegalAction
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

_PURPOSES = ("attack", "defence", "melee", "Agility", "Fear")


class Battle:
    """Battle number `battle` of `seed`: the same one that a batch with that seed plays."""

    def __init__(self, scenario: Scenario, seed: int | None = None, battle: int = 0) -> None:
        self.scenario = changed(scenario, {})  # the engine trusts its input, so a hand-built scenario is checked
        self.seed = settle_seed(seed)
        self.battle = whole_number("the battle number", battle, 0, LAST_BATTLE)
        self._decoder = Decoder(self.scenario)
        self._board = Board(self.scenario)
        self._board.world.logging = True
        self._events: list[e.Event] = []
        self._position = opening(self.scenario)
        drive(self._board.worlds, play.SET_OUT, self.seed, self.battle)
        self._collect()

    @property
    def events(self) -> tuple[e.Event, ...]:
        return tuple(self._events)

    @property
    def position(self) -> Position:
        return self._position

    @property
    def result(self) -> e.End | None:
        """None until the battle is over."""
        return self._position.result

    def step(self) -> list[e.Event]:
        """Let the commander of the force to act take one activation. Returns what happened."""
        self._refuse_if_over()
        drive(self._board.worlds, play.CHOOSE | play.ACT)
        return self._collect()

    def finish(self) -> e.End:
        """Let the commanders play to the end."""
        while self._position.result is None:
            self.step()
        return self._position.result

    def suggest(self) -> Action:
        """What the commander of the force to act would do."""
        self._refuse_if_over()
        drive(self._board.worlds, play.CHOOSE | play.CHECK)
        packed = self._board.world.action
        return evolve(self._board.action(), reason=self._decoder.reason(packed.reason, packed.about))

    def why_not(self, action: Action) -> str | None:
        """Why the action is illegal, in a player's words; None if it is legal."""
        return self._board.why_not(action)

    def push(self, action: Action, dice: Sequence[int] | None = None) -> list[e.Event]:
        """Take an action, and return what happened. Raises IllegalAction.

        With `dice`, those faces are used in place of rolls, in the order of the rolls. If they run out,
        RollNeeded says which roll is next, and the battle is as it was.
        """
        supply = self._board.world.dice
        if dice is not None:
            if len(dice) > MOST_SUPPLIED or any(face not in range(1, 7) for face in dice):
                raise IllegalAction("dice must be faces from 1 to 6, for one activation")
            supply.supplied[: len(dice)] = dice
            supply.by_hand, supply.supplied_count, supply.used, supply.wanted = True, len(dice), 0, 0
        try:
            self._board.submit(action, play.ACT)
        finally:
            supply.by_hand = False
        if dice is not None and (supply.wanted or supply.used < len(dice)):
            self._board.restore(self._position)
            if not supply.wanted:
                raise IllegalAction(f"this action takes {supply.used} of the {len(dice)} dice given")
            miniature = int(supply.wanted_miniature) if supply.wanted_for == codes.AGILITY_ROLL else None
            short = int(supply.wanted + supply.used - len(dice))
            raise RollNeeded(
                short, _PURPOSES[supply.wanted_for], self._board.fielded[supply.wanted_by].address, miniature
            )
        return self._collect(action.reason)

    def set_order(self, unit: str, order: Sequence[int]) -> None:
        """Set which of a unit's miniatures roll for hits first. They count from 0, and all must be listed."""
        self._refuse_if_over()
        size = self._board.fielded[self._board.number(unit)].unit.miniatures
        if sorted(order) != list(range(size)):
            raise IllegalAction(f"the order must list each of the miniatures 0 to {size - 1} once")
        self.resume([*self._events, e.OrderChange(self._position.round, unit, tuple(map(int, order)))])

    def resume(self, events: Sequence[e.Event]) -> None:
        """Carry on from the end of `events`: an earlier value of `self.events`, or those of a replay."""
        if not events or not e.is_pause(events[-1]):
            raise IllegalAction("a battle can resume only between activations")
        self._position = after_all(opening(self.scenario), events)
        self._events = list(events)
        self._board.restore(self._position)

    def _refuse_if_over(self) -> None:
        if self.result:
            raise IllegalAction("the battle is over")

    def _collect(self, reason: str = "") -> list[e.Event]:
        events = self._decoder.drain(self._board.world, self._position.round)
        if reason and isinstance(events[0], e.Activation):
            events[0] = evolve(events[0], reason=reason)
        self._events += events
        self._position = after_all(self._position, events)
        return events
