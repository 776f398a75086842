"""What every command of the loop needs: the save, the console, the tables and the dice."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from skirmish.battle.replays import Replay
from skirmish.campaign.console import Cancelled, Console
from skirmish.campaign.founding import Suggestions
from skirmish.campaign.model import Campaign
from skirmish.campaign.saves import Save, Step
from skirmish.campaign.status import track_lines
from skirmish.solo.dice import Dice, read_faces
from skirmish.solo.tables import Result, Tables

Value = TypeVar("Value")


class Session:
    def __init__(self, save: Save, console: Console, tables: Tables, real_dice: bool) -> None:
        self.save, self.console, self.tables, self.real_dice = save, console, tables, real_dice
        self.last_table: list[Result] = []

    @property
    def state(self) -> Campaign:
        return self.save.state

    def seed(self, purpose: str) -> str:
        """Dice go by the step's number, so undoing and repeating a step rolls the same."""
        return f"{self.state.seed}:{self.save.count}:{purpose}"

    def dice(self, rolls: Iterable[int] | None = None) -> Dice:
        real = self.real_dice or rolls is not None
        return Dice(self.seed("dice"), rolls, self.console.real_dice if real else None)

    def suggestions(self) -> Suggestions:
        return Suggestions(self.tables, Dice(self.seed("muse")))

    def committed(self, roll: Callable[[Dice], Value]) -> Value:
        """Make the roll, once the player has seen the odds and agreed."""

        def read(typed: str) -> Value:
            if typed.casefold() in ("n", "no"):
                raise Cancelled
            dice = self.dice(None if typed.casefold() in ("y", "yes", "roll") else read_faces(typed))
            rolled = roll(dice)
            dice.finish()
            return rolled

        return self.console.ask("Roll? Answer yes, no, or with your own dice", read, "yes")

    def record(
        self,
        title: str,
        state: Campaign,
        story: Sequence[str],
        heading: str | None = None,
        replay: Replay | None = None,
        said: int = 0,
    ) -> None:
        """The step is on disk before it is shown. The first `said` lines of the story have been already."""
        moved = state.tracks != self.state.tracks
        self.save.add(Step(title, tuple(story), state, heading, replay))
        self.console.say(*story[said:], *(["", *track_lines(self.state)] if moved else []))
