"""A battle in progress behind the window: who plays each force, undo and redo, real dice and saving.

The engine is loaded and the commanders think on another thread, so that the window never waits for them.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from skirmish.battle.actions import Action, RollNeeded
from skirmish.battle.position import Position, after_all, opening
from skirmish.battle.replays.files import Replay
from skirmish.engine.data import events as e
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Point
from skirmish.tabletop.screens.battle.autosave import Autosave, DiceInHand

if TYPE_CHECKING:
    from skirmish.battle.advice import Adviser
    from skirmish.battle.battle import Battle

_THINKING_SPELL = 0.02  # seconds of commanders' play to gather before handing it over


@frozen
class AwaitedRoll:
    """`earlier` has the purpose of each roll before it. `blow` is true only as far as the `dice` go."""

    action: Action
    dice: tuple[int, ...]
    roll: RollNeeded
    earlier: tuple[str, ...]
    blow: e.Shot | e.Bout | None


def in_background(work: Callable[[], Any]) -> "Future[Any]":
    """Unlike an executor's, this thread does not keep the program alive once the window has closed."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _blow_in_hand(events: list[e.Event], typed: int) -> e.Shot | e.Bout | None:
    """The latest attack of which some of the first `typed` dice are part."""
    latest = None
    for event in events:
        if typed > 0 and isinstance(event, e.Shot | e.Bout):
            more = (event.rerolled, event.added) if isinstance(event, e.Shot) else (*event.rerolled, *event.added)
            rolls = (roll.dice for _, _, rolls in e.strikes(event) for roll in rolls)
            latest, typed = event, typed - sum(map(len, (*e.pools(event), *more, *rolls)))
        elif isinstance(event, e.SpecialRoll | e.ArrivalRoll):
            typed -= len(event.dice)
    return latest


class Game:
    """It is kept in `autosave` while someone plays it. `typed` has the faces so far of the roll that is `awaited`.

    Nobody acts while a player has units `to_place`.
    """

    def __init__(self, replay: Replay, autosave: Path | None = None, real_dice: bool = False) -> None:
        self.scenario, self.seed, self.number = replay.scenario, replay.seed, replay.battle
        self.events, self.players, self.position = replay.events, replay.players, replay.position
        self.autosave = Autosave(autosave) if autosave else None
        self.kept = replay.events  # as they were when last saved
        self._kept_dice = self.autosave.dice_in_hand(replay) if self.autosave and self.players else None
        self.real_dice, self.typed = real_dice or self._kept_dice is not None, list[int]()
        self.compiling = False
        self.trouble = ""  # why the last autosave failed
        self.awaited: AwaitedRoll | None = None
        self.adviser: Adviser | None = None
        # A replay is shown as it was saved: commanders add to it only once someone asks them to.
        self._running = not replay.events or bool(replay.players)
        self._battle: Battle | None = None
        self._undone: list[tuple[e.Event, ...]] = []
        self._work: Future[Any] | None = in_background(self._start_engine)
        self._stale = False
        begun = any(isinstance(event, e.Activation | e.Pass | e.FreeMove | e.End) for event in self.events)
        chosen = filter(self.scenario.is_chosen, () if begun else self.scenario.fielded())
        self.to_place = [each.address for each in chosen if self.scenario.forces[each.side].name in self.players]

    @property
    def replay(self) -> Replay:
        return Replay(self.scenario, self.seed, self.number, self.events, self.players)

    @property
    def players_turn(self) -> bool:
        return not (self._work or self.awaited or self.to_place) and self.position.to_act in self.players

    @property
    def busy(self) -> bool:
        return self._work is not None

    def _start_engine(self) -> tuple["Battle", "Adviser"]:
        from skirmish.battle.advice import Adviser
        from skirmish.battle.battle import Battle
        from skirmish.battle.running import warm_up_elsewhere

        warm_up_elsewhere(lambda: setattr(self, "compiling", True))
        battle = Battle(self.scenario, self.seed, self.number)
        return battle, Adviser(self.scenario, battle.position)

    def update(self, caught_up: bool = True) -> None:
        """Collect finished work, and set the commander thinking if it is its turn."""
        if self._work and self._work.done():
            result, self._work = self._work.result(), None
            if starting := self._battle is None:
                (self._battle, self.adviser), self.compiling = result, False
                self._stale = bool(self.events)
            assert self._battle
            if self._stale:
                self._battle.resume(self.events)
                self._stale = False
            elif isinstance(result, Action):
                self.push(result)
            else:
                self._note()
            if starting and self._kept_dice and self.real_dice and self.events is self.kept:
                self._take_up(self._kept_dice)
        if self._battle and self._dice_in_hand() != self._kept_dice:
            self.save()
        commander_acts = self.position.to_act not in (None, *self.players) and self._running and not self.to_place
        if self._battle and self._work is None and self.awaited is None and commander_acts:
            if not (self.real_dice and self.players):
                self._work = in_background(self._think)
            elif caught_up:
                self._work = in_background(self._battle.suggest)

    def _dice_in_hand(self) -> DiceInHand | None:
        if self.awaited:
            return DiceInHand(self.awaited.action, self.awaited.dice, tuple(self.typed))
        return DiceInHand() if self.real_dice else None

    def _take_up(self, hand: DiceInHand) -> None:
        """Enter the saved dice again, roll by roll."""
        with suppress(SkirmishError):  # only in a file changed by hand; the action is then still to be chosen
            if hand.action:
                self.push(hand.action)
            while (awaited := self.awaited) and len(awaited.dice) < len(hand.dice):
                self.push(awaited.action, hand.dice[: len(awaited.dice) + awaited.roll.count])
            self.typed = list(hand.typed[: self.awaited.roll.count]) if self.awaited else []

    def place(self, unit: str, at: Point) -> None:
        """Raises IllegalAction."""
        if self._battle and unit in self.to_place:
            self._battle.deploy(unit, at)
            self._note()

    def begin(self) -> None:
        """Accept the deployment as it stands."""
        self.to_place = []

    def fight_on(self) -> None:
        """Let the commanders finish a replay that stops short."""
        self._running = True

    def _think(self) -> None:
        assert self._battle
        until = time.monotonic() + _THINKING_SPELL
        while self._battle.position.to_act not in (None, *self.players) and time.monotonic() < until:
            self._battle.step()

    def push(self, action: Action, dice: tuple[int, ...] = ()) -> None:
        """Take an action, or with real dice wait for its next roll. Raises IllegalAction."""
        assert self._battle
        try:
            self._battle.push(action, dice if self.real_dice else None)
        except RollNeeded as roll:
            earlier = (*self.awaited.earlier, self.awaited.roll.purpose) if self.awaited and dice else ()
            if roll.purpose in ("attack", "melee") and earlier[-1:] not in (("attack",), ("melee",), ("defence",)):
                earlier = ()  # another attack begins
            self.awaited = AwaitedRoll(action, dice, roll, earlier, self._blow_so_far(action, dice))
            return
        self.awaited, self._undone = None, []
        self._note()

    def roll_the_rest(self) -> None:
        """The dice that have been typed stand, and the computer rolls from here on."""
        chance = Random(f"{self.seed} {self.number} {len(self.events)}")
        while (awaited := self.awaited) and awaited.dice:
            self.push(awaited.action, (*awaited.dice, *(chance.randint(1, 6) for _ in range(awaited.roll.count))))
        self.real_dice = False
        if self.awaited:
            self.push(self.awaited.action)

    def _blow_so_far(self, action: Action, dice: tuple[int, ...]) -> e.Shot | e.Bout | None:
        """The action is played out with made-up dice for the rest, and taken back."""
        assert self._battle
        before = self._battle.events
        typed = len(dice)
        while dice:
            try:
                events = self._battle.push(action, dice)
            except RollNeeded as roll:
                dice += (6,) * roll.count
            else:
                self._battle.resume(before)
                return _blow_in_hand(events, typed)
        return None

    def concede(self) -> None:
        """For the player whose turn it is."""
        if self.players_turn:
            winner = next(force.name for force in self.scenario.forces if force.name != self.position.to_act)
            self._undone = []
            self._go_to((*self.events, e.End(self.position.round, winner, "conceded", False)))

    def set_order(self, unit: str, order: list[int]) -> None:
        if self._battle and self._work is None and not self.position.result:
            self._battle.set_order(unit, order)
            self._undone = []
            self._note()

    def _own_last(self) -> int | None:
        """Where the last thing that a player did begins."""
        if not self.players:
            return None
        own = {each.address for each in self.scenario.fielded() if self.scenario.forces[each.side].name in self.players}
        if self.position.result and self.position.result.ending == "conceded":
            return len(self.events) - 1
        places = (
            n
            for n in reversed(range(len(self.events)))
            if (isinstance(event := self.events[n], e.Activation | e.OrderChange | e.FreeMove) and event.unit in own)
            or (isinstance(event, e.Pass) and event.force in self.players)
        )
        return next(places, None)

    @property
    def can_undo(self) -> bool:
        return self._own_last() is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        """Take back a player's last action, and the commander's replies to it."""
        if (place := self._own_last()) is not None:
            self._undone.append(self.events)
            self._go_to(self.events[:place])

    def redo(self) -> None:
        if self._undone:
            self._go_to(self._undone.pop())

    def take_over(self, players: tuple[str, ...], events: int) -> None:
        """Carry on with these players from the last pause within the first `events` events."""
        pauses = [place + 1 for place, event in enumerate(self.events) if e.is_pause(event)]
        if pauses:
            self.players, self._running, self._undone, self.to_place = players, True, [], []
            self._go_to(self.events[: max((pause for pause in pauses if pause <= events), default=pauses[0])])

    def _go_to(self, events: tuple[e.Event, ...]) -> None:
        self.awaited = None
        if self._battle and self._work is None:
            self._battle.resume(events)
        else:
            self._stale = True  # whatever the commander is thinking of no longer applies
        self._note(events, after_all(opening(self.scenario), events))

    def _note(self, events: tuple[e.Event, ...] = (), position: Position | None = None) -> None:
        if position is None:
            assert self._battle
            events, position = self._battle.events, self._battle.position
        self.events, self.position = events, position
        self.save()

    def save(self) -> None:
        self._kept_dice = self._dice_in_hand()
        if self.autosave and self.players:
            try:
                self.autosave.write(self.replay, self._kept_dice)
                self.kept, self.trouble = self.events, ""
            except SkirmishError as error:
                self.trouble = f"The game is not being saved: {error}"

    def rematch(self) -> Replay:
        """The seed's next battle."""
        return evolve(self.replay, battle=self.number + 1, events=())
