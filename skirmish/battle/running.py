"""Calling the engine: compiling it once, and playing runs of battles with no events."""

import gc
import logging
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from skirmish.battle.packing.game import pack_game
from skirmish.battle.packing.planner import pack_planner
from skirmish.battle.packing.policy import train
from skirmish.engine import play
from skirmish.engine.data.codes import Ending
from skirmish.engine.data.log import log_room
from skirmish.engine.data.state import copy_state
from skirmish.engine.data.totals import MAP_SIDE, Outcome, Totals, UnitTotals
from skirmish.engine.jit.compiling import announce, can_keep, prepare
from skirmish.engine.jit.structs import zeros
from skirmish.scenario.geometry_lock import one_at_a_time
from skirmish.scenario.model import Scenario
from skirmish.words import printable

ENDINGS = ("", *Ending.words()[1 : Ending.CONCEDED])
Outcomes = NDArray[np.void]  # the fields of `Outcome`


@one_at_a_time
def new_call(scenario: Scenario) -> play.Call:
    """All that one thread needs to play this scenario."""
    game = pack_game(evolve(scenario, training=None) if scenario.training else scenario)
    call = play.Call(game=game, planner=pack_planner(game, scenario))
    call.log.numbers = zeros(float, log_room(game.has_specials))
    copy_state(game.opening, call.state)
    return call


def warn_of_illegal_proposal(scenario: Scenario, seed: int) -> None:
    logging.getLogger("skirmish").warning(
        "Warning: a commander gave an illegal order in %s (seed %d), so its unit stayed where it was. "
        "This is a bug in Skirmish, and may tilt the result.",
        printable(scenario.name) or "this scenario",
        seed,
    )


def warm_up(on_compile: Callable[[], None] = announce) -> None:
    """Load the engine's machine code, first calling `on_compile` if it has yet to be made."""
    collecting = gc.isenabled()
    gc.disable()  # Numba makes millions of objects that all live on, and sweeping them is a fifth of the wait
    try:
        prepare(play.drive, (play.Call(), 0), on_compile)
    finally:
        if collecting:
            gc.enable()


class _NotCompiled(Exception):
    pass


def _do_not_compile() -> None:
    raise _NotCompiled


def warm_up_elsewhere(on_compile: Callable[[], None]) -> None:
    """As `warm_up`, but any compiling is done by another process, so that it does not starve a window of the GIL."""
    try:
        warm_up(_do_not_compile)
    except _NotCompiled:
        on_compile()
        if can_keep():
            package_parent = str(Path(__file__).parents[2])
            script = f"import sys; sys.path.append({package_parent!r}); import {__name__} as engine; engine.warm_up()"
            subprocess.run([sys.executable, "-P", "-c", script], check=False, capture_output=True)
    warm_up(on_compile)


class Runner:
    """Plays battles of one scenario on one thread."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.call = scenario, new_call(scenario)

    def take_illegal_proposals(self) -> int:
        """How many the commanders have made since this was last asked."""
        count, self.call.illegal_proposals = self.call.illegal_proposals, 0
        return int(count)

    def adopt(self, scenario: Scenario) -> None:
        """Take on a scenario that differs only in its training, keeping the sight lines and routes found so far."""
        if scenario.training != self.scenario.training:
            train(self.call.planner.policy, scenario)
        self.scenario = scenario

    def play(self, seed: int, first: int, count: int) -> Outcomes:
        outcomes: Outcomes = zeros(Outcome, count)
        if count:
            self.call.seed, self.call.first_battle, self.call.outcomes = seed, first, cast(Any, outcomes)
            play.drive(self.call, play.SET_OUT | play.CHOOSE | play.ACT | play.FINISH)
        return outcomes

    def play_counting(self, seed: int, first: int, count: int) -> tuple[Outcomes, dict[str, NDArray[np.int64]]]:
        """Also each of `UnitTotals` by unit, and maps of `deaths` and `shots` by force, row and column."""
        units = zeros(UnitTotals, len(self.call.game.units))
        maps = {key: np.zeros((2, MAP_SIDE, MAP_SIDE), np.int64) for key in ("deaths", "shots")}
        if labels := self.scenario.rulebook.labels:
            maps["specials"] = np.zeros((len(labels), 2), np.int64)
        self.call.log.totals = Totals(on=True, units=units, **maps)
        outcomes = self.play(seed, first, count)
        self.call.log.totals.on = False
        return outcomes, {key: units[key].copy() for key in units.dtype.names} | maps
