"""Each force's chances from a position, by playing it out many times on a board and with dice of their own."""

import itertools
from collections.abc import Sequence
from typing import Any, cast

from attrs import evolve

from skirmish.battle.actions import Action
from skirmish.battle.board import Board
from skirmish.battle.position import Position
from skirmish.engine import play
from skirmish.engine.data.codes import Ending
from skirmish.engine.data.state import State, copy_state
from skirmish.engine.data.totals import Outcome
from skirmish.engine.jit.structs import zeros
from skirmish.engine.rules.streams import branch
from skirmish.scenario.model import Scenario

_SCORES = 1.0, 0.0, 0.5  # by winner
_SEED = 0x524F4C4C4F555453  # any but a battle's


class Rollouts:
    """A veteran stands in for a marshal, which would be too slow."""

    def __init__(self, scenario: Scenario) -> None:
        forces = (evolve(f, commander="veteran") if f.commander == "marshal" else f for f in scenario.forces)
        self._board, self._start = Board(evolve(scenario, forces=tuple(forces))), State()
        self._outcome = zeros(Outcome, 1)
        self._board.call.outcomes = cast(Any, self._outcome)

    def score(self, position: Position, trials: range, first: Action | None = None) -> float:
        """The first force's mean score over these trials. The position must be between activations.

        A `first` action is taken in each, with fresh dice. Raises IllegalAction.
        """
        if position.result:
            return {0: 1.0, 1: 0.0, None: 0.5}[self._board.scenario.side_of(position.result.winner)]
        self._board.restore(position)
        copy_state(self._board.state, self._start)
        total = 0.0
        for trial in trials:
            copy_state(self._start, self._board.state)
            self._board.state.key = branch(_SEED, trial)
            if first:
                self._board.submit(first, play.ACT)
            if first and self._board.state.ending != Ending.UNDECIDED:
                total += _SCORES[self._board.state.winner]
            else:
                play.drive(self._board.call, play.CHOOSE | play.ACT | play.FINISH)
                total += _SCORES[self._outcome["winner"][0]]
        return total / len(trials)


def turning_point(scores: Sequence[float]) -> int | None:
    """The place after which the score moved most towards the result, which is the last of them."""
    if len(scores) < 2:
        return None
    end = scores[-1]
    gains = [abs(before - end) - abs(after - end) for before, after in itertools.pairwise(scores)]
    return gains.index(max(gains)) if max(gains) > 0 else None
