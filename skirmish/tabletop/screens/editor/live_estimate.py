"""A draft's problems and win shares, worked out on another thread while the user carries on."""

from typing import TYPE_CHECKING

from attrs import evolve

from skirmish.lab.running.background import BackgroundStudy
from skirmish.lab.running.study import Steps
from skirmish.scenario.checks.errors import expectation_faults, faults_in
from skirmish.scenario.checks.warnings import warnings_in
from skirmish.scenario.files.document import Fault
from skirmish.scenario.model import Scenario

if TYPE_CHECKING:
    from skirmish.lab.studies.batch import Batch

BATTLES = 20_000
SEED = 1  # the same battles after each change, so that a difference is the change's doing


class LiveEstimate:
    """`study.result` is a batch that grows as battles are played."""

    def __init__(self, scenario: Scenario, earlier: "LiveEstimate | None" = None) -> None:
        self.scenario = scenario
        self._faults: list[Fault] | None = None
        self._stopped = False
        if earlier:
            earlier.stop()
        self.study: BackgroundStudy[Batch] = BackgroundStudy(self._check_and_play(earlier))

    @property
    def faults(self) -> list[Fault] | None:
        """None until they are known."""
        return [Fault((), str(self.study.error)), *(self._faults or ())] if self.study.error else self._faults

    def stop(self) -> None:
        self._stopped = True
        self.study.cancel()

    def _check_and_play(self, earlier: "LiveEstimate | None") -> "Steps[Batch, Batch | None]":
        scenario = self.scenario
        faults = faults_in(scenario)
        playable = not faults
        for place, expectation in enumerate(scenario.expect):
            faults += expectation_faults(scenario, expectation, ("expect", place))
        self._faults = faults + (warnings_in(scenario) if playable and not self._stopped else [])
        if earlier:  # a drag makes a draft each frame, and their battles must not pile up
            earlier.study.wait()
        if self._stopped or not playable:
            return None
        from skirmish.lab.studies.batch import batch_study  # importing Numba would freeze the window

        # An expectation that is still being typed should not hold up the battles.
        return (yield from batch_study(evolve(scenario, expect=()), BATTLES, None, {"seed": SEED, "workers": 1}))
