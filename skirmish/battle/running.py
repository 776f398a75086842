"""Calling the engine: compiling it once, and playing runs of battles with no events."""

import gc
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from skirmish.battle.packing import pack
from skirmish.engine import play
from skirmish.engine.data import codes
from skirmish.engine.data.records import MAP_SIDE, Outcome, World
from skirmish.engine.jit.compiling import cache_folder, must_compile
from skirmish.engine.jit.structs import allocate
from skirmish.scenario.model import Scenario

ENDINGS = codes.ENDINGS
Outcomes = NDArray[np.void]  # the fields of `engine.records.Outcome`

_NO_OUTCOMES = allocate(Outcome, 0)


def drive(worlds: list[World], steps: int, seed: int = 0, battle: int = 0) -> int:
    return play.drive(worlds, steps, np.uint64(seed), battle, _NO_OUTCOMES)


def warm_up(on_compile: Callable[[], None] = lambda: None) -> None:
    """Load the engine's machine code, first calling `on_compile` if it has yet to be made."""
    if must_compile(play.drive):
        on_compile()
    collecting = gc.isenabled()
    gc.disable()  # Numba makes millions of objects that all live on, and sweeping them is a fifth of the wait
    try:
        drive(allocate(World), 0)
    finally:
        if collecting:
            gc.enable()


def warm_up_elsewhere(on_compile: Callable[[], None]) -> None:
    """As `warm_up`, but any compiling is done by another process, so that it does not starve a window of the GIL."""
    if must_compile(play.drive):
        on_compile()
        if cache_folder():
            package_parent = str(Path(__file__).parents[2])
            script = f"import sys; sys.path.append({package_parent!r}); import {__name__} as engine; engine.warm_up()"
            subprocess.run([sys.executable, "-P", "-c", script], check=False, capture_output=True)
    warm_up()


class Runner:
    """Plays battles of one scenario on one thread."""

    def __init__(self, scenario: Scenario) -> None:
        self.worlds = pack(scenario)

    def play(self, seed: int, first: int, count: int) -> Outcomes:
        outcomes = allocate(Outcome, count)
        if count:
            steps = play.SET_OUT | play.CHOOSE | play.ACT | play.FINISH
            play.drive(self.worlds, steps, np.uint64(seed), first, outcomes)
        return cast(Any, outcomes)  # type: ignore[no-any-return]

    def play_counting(self, seed: int, first: int, count: int) -> tuple[Outcomes, dict[str, NDArray[np.int64]]]:
        """Also each of `UnitTotals` by unit, and maps of `deaths` and `shots` by force, row and column."""
        totals = cast(Any, self.worlds)["totals"]
        totals[:], self.worlds[0].counting = 0, True
        outcomes = self.play(seed, first, count)
        self.worlds[0].counting = False
        units = totals["units"][0, : self.worlds[0].unit_count]
        maps = {key: totals[key].reshape(2, MAP_SIDE, MAP_SIDE).copy() for key in ("deaths", "shots")}
        return outcomes, {key: units[key].copy() for key in units.dtype.names} | maps
