"""A drill for one battle to be watched or played."""

from typing import Unpack

from skirmish.lab.drilling.drill import drill
from skirmish.lab.running.scheduler import Running, open_scheduler
from skirmish.lab.running.study import run_to_end
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario


def drilled(scenario: Scenario, **running: Unpack[Running]) -> Scenario:
    """The scenario with its training. Its battles are the very ones of a drilled batch."""
    scenario = changed(scenario, {})
    with open_scheduler(running | {"drill": True}, {"command": "drill"}) as scheduler:
        return run_to_end(drill(scheduler, [scenario])).trained(scenario)
