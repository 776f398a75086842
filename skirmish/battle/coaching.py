"""A coach for whoever plays a side: a hint with its reason, and afterwards the choices that cost most.

It has a board and dice of its own, so it neither sees nor changes what a battle will roll.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve, frozen

from skirmish.battle.actions import Action
from skirmish.battle.advice import Adviser
from skirmish.battle.board import Board
from skirmish.battle.chances import Rollouts
from skirmish.battle.position import Position, after, opening
from skirmish.battle.reasons import read_reason
from skirmish.battle.replays.codec import Codec
from skirmish.battle.story import deeds
from skirmish.battle.story.names import Names, agreeing, the
from skirmish.engine import play
from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Reason
from skirmish.engine.data.specials import When
from skirmish.odds.shots import mean
from skirmish.scenario.model import Scenario
from skirmish.words import count, percent, sentence

_WHY = {
    Reason.BEST_SHOT: "That shot gains most for the risk",
    Reason.TAKES_COVER: "The enemy can do less harm there",
    Reason.CLOSES_IN: "That sets up a better attack next round",
    Reason.SEEKS_OBJECTIVE: "There are points to be had there",
    Reason.HOLDS_OBJECTIVE: "That is within reach of {}, to score it or to deny it",
    Reason.SEEKS_EXIT: "The way out is worth more than a fight",
    Reason.GOOD_CHARGE: "A melee now is the best chance",
    Reason.FIGHTS_ON: "Breaking off would cost more",
    Reason.BREAKS_OFF: "Staying in that melee would cost more",
    Reason.FETCHES_LOOT: "Whoever carries {} scores for it",
    Reason.LEAVES: "The way out is worth more than a fight",
    Reason.SPOTS: "A friend can shoot only what someone sees",
    Reason.BACKS_OFF: "The target is too near for its weapon",
    Reason.USES_SPECIAL: "That does more good than a shot would",
    Reason.SEEKS_SPECIAL: "It can be used from there",
    Reason.WAITS: "Any move would give up more than it gains",
}
_MOST_MISTAKES, _MOST_LOOKED_AT = 3, 60
_WORK = 1200  # trials times units, for a first look at each choice


@frozen
class Hint:
    action: Action
    advice: str
    reason: str


@frozen
class Mistake:
    """It came after so many `events`. `chance` is the player's after it, and `better` after the coach's choice."""

    events: int
    round: int
    done: str
    hint: Hint
    chance: float
    better: float
    margin: float

    def __str__(self) -> str:
        chances = f"from about {percent(self.chance, 0)} to {percent(self.better, 0)} (± {100 * self.margin:.0f})"
        return f"Round {self.round}: {self.done}. {self.hint.advice} That would take your chances {chances}."


class Coach:
    """For one thread."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._names, self._codec = scenario, Names(scenario), Codec(scenario)
        self._board = Board(evolve(scenario, forces=tuple(evolve(f, commander="marshal") for f in scenario.forces)))
        self._adviser: Adviser | None = None

    def hint(self, position: Position) -> Hint:
        """What the strongest commander would do."""
        self._board.restore(position)
        play.drive(self._board.call, play.CHOOSE | play.CHECK)
        packed = self._board.call.action
        action = evolve(self._board.action(), reason=self._codec.reason(packed.reason, packed.about))
        reason, about = read_reason(action.reason)
        why = _WHY.get(reason, "The other force must then show its hand first" if action.kind == "pass" else "")
        why = why.format(the(about)) or "It does best when the options are played out"
        advice = sentence(f"{self._subject(action)} should {self._deed(action)}")
        return Hint(evolve(action, reason=""), advice, f"{why}{self._odds(action, position)}.")

    def _subject(self, action: Action) -> str:
        return action.unit if action.kind == "pass" else self._names.of(action.unit)

    def _deed(self, action: Action) -> str:
        names, activation = self._names, e.Activation(0, action.unit, action.kind, action.reason)
        target = names.of(action.target) if action.target else ""
        if action.kind in ("pass", "charge", "fight"):
            return f"{action.kind} {target}".strip()
        if action.special:
            last = f"use {action.special}" + (f" on {target}" if target else "")
        elif target:
            last = f"shoot {target}" + (f" with {the(action.weapon)}" if action.weapon else "")
        else:
            last = f"leave by {the(action.exit)}" if action.exit else ""
        move = deeds.going(activation, names, not last) if action.path else ""
        return " and ".join(filter(None, (move, last))) or deeds.staying(activation)

    def _odds(self, action: Action, position: Position) -> str:
        if not action.target or action.special:
            return ""
        self._adviser = self._adviser or Adviser(self._scenario, position)
        self._adviser.consider(position)
        if action.kind == "advance":
            return (
                f"; on average it lands {count(round(mean(self._adviser.shot(action).dice.odds().landed), 1), 'hit')}"
            )
        odds = self._adviser.bout(action)[2]
        return f"; on average they lose {mean(odds.losses(1)):.1f}, and you {mean(odds.losses(0)):.1f}"

    def review(
        self, events: Sequence[e.Event], players: Sequence[str], stopped: Callable[[], bool] = lambda: False
    ) -> list[Mistake]:
        """The worst first. Each choice is played out with fresh dice, so that bad luck is not blamed.

        Those that look worst are measured again on other dice, as the worst of many rough looks is flattered.
        """
        scenario, choices = self._scenario, list(self._choices(events, players))
        led = (evolve(force, commander="veteran") if force.name in players else force for force in scenario.forces)
        rollouts, trials = (
            Rollouts(evolve(scenario, forces=tuple(led))),
            max(24, min(150, _WORK // len(self._names.units))),
        )

        def weigh(place: int, position: Position, done: Action, hint: Hint, dice: range) -> Mistake:
            side = scenario.side_of(position.to_act) or 0
            own, better = (abs(side - rollouts.score(position, dice, action)) for action in (done, hint.action))
            margin = 1.96 * math.sqrt((own * (1 - own) + better * (1 - better)) / len(dice))
            plural = done.kind != "pass" and self._names.is_plural(done.unit)
            told = " and ".join(
                agreeing(each, plural) for each in self._deed(done).split(" and ", 1 if done.path else 0)
            )
            return Mistake(place, position.round, f"{self._subject(done)} {told}", hint, own, better, margin)

        looks = []
        for choice in itertools.takewhile(lambda _: not stopped(), choices[:: 1 + len(choices) // _MOST_LOOKED_AT]):
            if (hint := self.hint(choice[1])).action != choice[2]:
                looks.append((_cost(weigh(*choice, hint, range(trials))), choice, hint))
        worst = sorted(looks, key=lambda look: -look[0])[: 2 * _MOST_MISTAKES]
        again = (weigh(*choice, hint, range(trials, 7 * trials)) for _, choice, hint in worst if not stopped())
        return sorted((each for each in again if _cost(each) > each.margin), key=_cost, reverse=True)[:_MOST_MISTAKES]

    def _choices(self, events: Sequence[e.Event], players: Sequence[str]) -> Iterator[tuple[int, Position, Action]]:
        position = opening(self._scenario)
        for place, event in enumerate(events):
            if (
                position.to_act in players
                and isinstance(event, e.Activation | e.Pass)
                and e.is_pause(events[place - 1])
            ):
                action = self._action_in(list(itertools.takewhile(lambda each: not e.is_pause(each), events[place:])))
                self._board.restore(position)
                if not self._board.why_not(action):
                    yield place, position, action
            position = after(position, event)

    def _action_in(self, events: list[e.Event]) -> Action:
        """As it was ordered, from what came of it."""
        first, scenario = events[0], self._scenario
        if not isinstance(first, e.Activation):
            return Action(getattr(first, "force", ""), "pass")
        action, own = (
            Action(first.unit, first.action),
            [each for each in events if getattr(each, "unit", None) == first.unit],
        )
        specials = {rule.label for rule, clause in scenario.rulebook.clauses() if clause.when == When.ACTION}
        for event in reversed(own):
            match event:
                case e.Move(pushed=False):
                    action = evolve(action, path=event.path[1:])
                case e.Shot() if first.action == "advance":
                    action = evolve(action, target=event.target, weapon=event.weapon)
                case e.Bout(parting=False):
                    action = evolve(action, target=event.target)
                case e.SpecialActs() | e.SpecialRoll() if event.label in specials:
                    target = getattr(event, "target", None) or (action.target if action.special else None)
                    action = evolve(action, special=event.label, target=target, weapon=None)
                case e.Departure(fate="exited"):
                    exits = [each for each in scenario.objectives if each.kind == "exit"]
                    scored = {each.objective for each in events if isinstance(each, e.Score)}
                    action = evolve(action, exit=max(exits, key=lambda each: each.name in scored).name)
        return action


def _cost(mistake: Mistake) -> float:
    return mistake.better - mistake.chance
