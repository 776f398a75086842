"""Checking that a setting does not owe its score to a harmful upgrade."""

from collections.abc import Callable, Mapping

from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.lab.running.study import Result, Steps
from skirmish.lab.running.tally import Tally
from skirmish.lab.upgrades.harm import CLEAR_HARM, HarmfulUpgrade, gain_of, harm_in
from skirmish.lab.upgrades.plain import favoured_side
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario

_STAGES = (1000, 3000, 12_000)  # most changes are plain to see in the first


def vet(
    scenario: Scenario,
    changes: Mapping[str, object],
    play: Callable[[Scenario, int, Scenario], Steps[Result, Tally | None]],
) -> Steps[Result, list[HarmfulUpgrade]]:
    """Measure each plain change with the others in place, so that a sound one cannot hide a harmful one.

    `play` gives the tally of so many fresh battles of a scenario and its rival, or None if they cannot be had.
    """
    whole, found = changed(scenario, changes), []
    for path, value in changes.items():
        others = {other: each for other, each in changes.items() if other != path}
        try:
            without = changed(scenario, others)
        except SkirmishError:  # the others need this one
            continue
        if (side := favoured_side(without, whole)) is None:
            continue
        tally = Tally({})
        for battles in _STAGES:
            if (more := (yield from play(without, battles, whole))) is None:
                break
            tally += more
            harm = harm_in(without, whole, {path: value}, tally.difference())
            found += [evolve(each, against=others) for each in harm]
            if harm or gain_of(side, tally.difference()).low > CLEAR_HARM:
                break
    return found
