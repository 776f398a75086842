"""One battle, an activation at a time."""

import operator
from collections.abc import Sequence
from numbers import Real

from attrs import evolve

from skirmish.arguments import expect, first_of, native, tuple_of
from skirmish.battle.actions import Action, RollNeeded
from skirmish.battle.board import Board
from skirmish.battle.position import Position, after_all, opening
from skirmish.battle.replays.codec import Codec
from skirmish.battle.replays.history import MOST_EVENTS, check_events
from skirmish.battle.running import warn_of_illegal_proposal
from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number
from skirmish.engine import play
from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Roll
from skirmish.engine.jit.structs import Byte, array_of
from skirmish.engine.rules.dice import Dice
from skirmish.errors import IllegalAction
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Point, Scenario

_MOST_DICE = 1024  # for one activation
_PURPOSES = ("attack", "defence", "melee", "Agility", "Fear", "arrival")


def _numbers(name: str, given: Sequence[int], most: int) -> list[int]:
    """Reading stops one past the `most`, so that too many show."""
    listed = [native(each) for each in first_of(name, given, most + 1)]
    for each in listed:
        expect(f"each of {name}", each, Real, "a number")
    return listed


class Battle:
    """Battle number `battle` of `seed`: the same one that a batch with that seed plays."""

    def __init__(self, scenario: Scenario, seed: int | None = None, battle: int = 0) -> None:
        self.scenario = changed(scenario, {})  # the engine trusts its input, so a hand-built scenario is checked
        self.seed = settle_seed(seed)
        self.battle = whole_number("the battle number", battle, 0, LAST_BATTLE)
        self._codec = Codec(self.scenario)
        self._board = Board(self.scenario)
        self._call = self._board.call
        self._call.log.on, self._call.seed, self._call.first_battle = True, self.seed, self.battle
        self._events: list[e.Event] = []
        self._position = opening(self.scenario)
        play.drive(self._call, play.SET_OUT)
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
        self._command(play.ACT)
        return self._collect()

    def finish(self) -> e.End:
        """Let the commanders play to the end."""
        while self._position.result is None:
            self.step()
        return self._position.result

    def suggest(self) -> Action:
        """What the commander of the force to act would do."""
        self._refuse_if_over()
        self._command(play.CHECK)
        packed = self._call.action
        return evolve(self._board.action(), reason=self._codec.reason(packed.reason, packed.about))

    def why_not(self, action: Action) -> str | None:
        """Why the action is illegal, in a player's words; None if it is legal."""
        return self._board.why_not(action)

    def push(self, action: Action, dice: Sequence[int] | None = None) -> list[e.Event]:
        """Take an action, and return what happened. Raises IllegalAction.

        With `dice`, those faces are used in place of rolls, in the order of the rolls. If they run out,
        RollNeeded says which roll is next, and the battle is as it was.
        """
        if dice is None:
            self._board.submit(action, play.ACT)
        else:
            self._push_with(action, dice)
        return self._collect(action.reason)

    def _push_with(self, action: Action, dice: Sequence[int]) -> None:
        dice = _numbers("the dice", dice, _MOST_DICE)
        if len(dice) > _MOST_DICE or not all(face in range(1, 7) for face in dice):
            raise IllegalAction("dice must be faces from 1 to 6, for one activation")
        self._call.dice = Dice(by_hand=True, supplied=array_of(Byte, [int(face) for face in dice]))
        supply = self._call.dice
        try:
            self._board.submit(action, play.ACT)
        finally:
            wanted, supply.wanted, supply.by_hand = supply.wanted, 0, False
        if wanted or supply.used < len(dice):
            self._board.restore(self._position)
            if not wanted:
                raise IllegalAction(f"this action takes {supply.used} of the {len(dice)} dice given")
            miniature = supply.wanted_miniature if supply.wanted_for == Roll.AGILITY else None
            unit = "The scenario" if supply.wanted_by == NOBODY else self._board.fielded[supply.wanted_by].address
            purposes = (*_PURPOSES, *self.scenario.rulebook.labels[supply.wanted_miniature :])
            raise RollNeeded(wanted + supply.used - len(dice), purposes[supply.wanted_for], unit, miniature)

    def deploy(self, unit: str, at: Point) -> None:
        """Before anyone acts, put a unit whose place is chosen somewhere else in its zone. Raises IllegalAction."""
        if not self.scenario.is_chosen(self._board.fielded[self._board.number(unit)]):
            raise IllegalAction(f"the scenario says where {unit} starts")
        if self._position.activations or self.result:
            raise IllegalAction("the battle has begun")
        deployed = [event for event in self._events if isinstance(event, e.Deployment)]
        self._board.restore(after_all(opening(self.scenario), deployed))
        try:
            at = self._board.free_place(unit, at)
        except IllegalAction:
            self._board.restore(self._position)
            raise
        # What happens as the first round opens may depend on where units stand, so it happens again.
        self._events, self._position = [], opening(self.scenario)
        self._board.restore(
            after_all(self._position, [evolve(each, at=at) if each.unit == unit else each for each in deployed])
        )
        play.drive(self._call, play.BEGIN)
        self._collect()

    def set_order(self, unit: str, order: Sequence[int]) -> None:
        """Set which of a unit's miniatures roll for hits first. They count from 0, and all must be listed."""
        self._refuse_if_over()
        size = self._board.fielded[self._board.number(unit)].unit.miniatures
        order = _numbers("the order", order, size)
        if sorted(order) != list(range(size)):
            raise IllegalAction(f"the order must list each of the miniatures 0 to {size - 1} once")
        self._events.append(change := e.OrderChange(self._position.round, unit, tuple(map(int, order))))
        self._position = after_all(self._position, [change])
        self._board.restore(self._position)

    def resume(self, events: Sequence[e.Event]) -> None:
        """Carry on from the end of `events`: an earlier value of `self.events`, or those of a replay."""
        events = tuple_of("the events", events, e.Event, MOST_EVENTS)
        if not events or not e.is_pause(events[-1]):
            raise IllegalAction("a battle can resume only between activations")
        if len(events) <= len(self._events) and all(map(operator.is_, events, self._events)):  # an undo
            position = after_all(opening(self.scenario), events)
        else:
            read, position = check_events(self.scenario, events)
            # The caller's own events are kept where they can be, so that a later undo is known by them.
            events = tuple(given if given == own else own for given, own in zip(events, read, strict=True))
        self._events, self._position = list(events), position
        self._board.restore(position)

    def _command(self, then: int) -> None:
        warned = self._call.illegal_proposals
        play.drive(self._call, play.CHOOSE | then)
        if self._call.illegal_proposals and not warned:
            warn_of_illegal_proposal(self.scenario, self.seed)

    def _refuse_if_over(self) -> None:
        if self.result:
            raise IllegalAction("the battle is over")

    def _collect(self, reason: str = "") -> list[e.Event]:
        events = self._codec.drain(self._call.log, self._position.round)
        if reason and isinstance(events[0], e.Activation):
            events[0] = evolve(events[0], reason=reason)
        self._events += events
        self._position = after_all(self._position, events)
        return events
