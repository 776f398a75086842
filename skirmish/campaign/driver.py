"""Taking a step one prompt at a time, without ever waiting for the player."""

from collections.abc import Callable
from typing import Generic

from skirmish.battle.replays.files import Replay
from skirmish.campaign.prompts import Cancelled, Dialogue, Form, OpenBattle, Prompt, Value
from skirmish.errors import SkirmishError


class Driver(Generic[Value]):
    """Holds the `pending` prompt, which is None once the step is over.

    Notices come singly too, so that each is seen before any slow work that follows it. Whatever the step does not
    catch is raised from the call that resumed it.
    """

    def __init__(self, step: Dialogue[Value]) -> None:
        self._step = step
        self._returned: list[Value] = []
        self.pending: Prompt | None = None
        self._resume(step.__next__)

    @property
    def result(self) -> Value:
        if not self._returned:
            raise RuntimeError("the step has not finished")
        return self._returned[0]

    def answer(self, answer: str | Replay | None = None) -> None:
        """A `Form` takes text, `OpenBattle` a replay, and any other prompt nothing."""
        prompt = self._waiting()
        wanted = str if isinstance(prompt, Form) else Replay if isinstance(prompt, OpenBattle) else type(None)
        if not isinstance(answer, wanted):
            raise TypeError(f"{type(prompt).__name__} takes {wanted.__name__}, not {type(answer).__name__}")
        self._resume(lambda: self._step.send(answer))

    def cancel(self) -> None:
        """Back out of the step, as the answer `cancel` does."""
        self.fail(Cancelled())

    def fail(self, error: SkirmishError | Cancelled) -> None:
        """The prompt could not be carried out, as when there is no display for a battle."""
        self._waiting()
        self._resume(lambda: self._step.throw(error))

    def _waiting(self) -> Prompt:
        if self.pending is None:
            raise RuntimeError("the step is over")
        return self.pending

    def _resume(self, go_on: Callable[[], Prompt]) -> None:
        self.pending = None
        try:
            self.pending = go_on()
        except StopIteration as end:
            self._returned.append(end.value)
