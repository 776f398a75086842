"""A draft's problems and win shares, worked out on another thread while the user carries on."""

import threading
from typing import TYPE_CHECKING

from skirmish.errors import SkirmishError
from skirmish.scenario.checks.errors import expectation_faults, faults_in
from skirmish.scenario.checks.warnings import warnings_in
from skirmish.scenario.files.document import Fault
from skirmish.scenario.model import Scenario

if TYPE_CHECKING:
    from skirmish.lab.running.tally import Tally

BATTLES = 20_000
SEED = 1  # the same battles after each change, so that a difference is the change's doing
_CHUNK_SECONDS = 0.1


class LiveEstimate:
    """`faults` is None until they are known. `tally` grows as battles are played."""

    def __init__(self, scenario: Scenario, earlier: "LiveEstimate | None" = None) -> None:
        self.scenario = scenario
        self.faults: list[Fault] | None = None
        self.tally: Tally | None = None
        self.compiling = self._stopped = False
        if earlier:
            earlier.stop()
        self._thread = threading.Thread(target=self._work, args=[earlier], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped = True

    def _work(self, earlier: "LiveEstimate | None") -> None:
        scenario = self.scenario
        faults = faults_in(scenario)
        playable = not faults
        for place, expectation in enumerate(scenario.expect):
            faults += expectation_faults(scenario, expectation, ("expect", place))
        self.faults = faults + (warnings_in(scenario) if playable and not self._stopped else [])
        if earlier:  # it may be compiling the engine, which need not be done twice
            self.compiling = earlier.compiling
            earlier._thread.join()
        try:
            if playable and not self._stopped:
                self._play()
        except SkirmishError as error:
            self.faults = [Fault((), str(error)), *self.faults]

    def _play(self) -> None:
        from skirmish.battle.running import warm_up_elsewhere
        from skirmish.lab.running.jobs import Job, Runners, play_chunk
        from skirmish.lab.running.tally import Tally

        warm_up_elsewhere(lambda: setattr(self, "compiling", True))
        self.compiling = False
        job, runners, tally, size = Job(self.scenario, SEED, range(BATTLES)), Runners(), Tally({}), 1
        while tally.battles < BATTLES and not self._stopped:
            chunk = play_chunk(runners, job, tally.battles, min(size, BATTLES - tally.battles), False)
            size = max(1, min(8 * size, int(size * _CHUNK_SECONDS / max(chunk.seconds, 1e-6))))
            self.tally = tally = tally + chunk.tally
