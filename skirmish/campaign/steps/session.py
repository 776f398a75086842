"""What every step needs: the save, the questions, the tables and the dice."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NoReturn, TypeVar

from skirmish.battle.replays.files import Replay
from skirmish.campaign.fates import Fates
from skirmish.campaign.founding import Suggestions
from skirmish.campaign.model import Campaign
from skirmish.campaign.prompts import Dialogue, Notice, ShowTracks, Value, say
from skirmish.campaign.saves import Save, Step
from skirmish.campaign.steps.asking import Asker, Filling
from skirmish.campaign.warband.soldiers import everyone
from skirmish.errors import SkirmishError
from skirmish.solo.dice import Dice, read_faces
from skirmish.solo.tables import Result, Tables

Setup = TypeVar("Setup")


class Strayed(Exception):
    """A step that is being retraced has turned out otherwise, as when a table has been changed."""


class _ShortOfDice(Exception):
    """Its arguments are how many more are needed, their sides, and what for."""


def _stop_for_dice(number: int, sides: int, purpose: str) -> NoReturn:
    raise _ShortOfDice(number, sides, purpose)


class Session:
    """With `scripted`, nobody is there to play a battle on the table, unless the script says so.

    `retracing` lists steps that are saved already, and that the command in hand is about to come to again.
    """

    def __init__(self, save: Save, tables: Tables, real_dice: bool = False, scripted: bool = False) -> None:
        self.save, self.tables, self.real_dice, self.scripted = save, tables, real_dice, scripted
        self.ask = Asker(tables, lambda: self.seed("muse"))
        self.last_table: list[Result] = []
        self.retracing: list[Step] = []

    @property
    def state(self) -> Campaign:
        return self.save.state

    def seed(self, purpose: str) -> str:
        """Dice go by the step's number, so undoing and repeating a step rolls the same."""
        return f"{self.state.seed}:{self.save.count}:{purpose}"

    def suggestions(self) -> Suggestions:
        return Suggestions(self.tables, Dice(self.seed("muse")), self.state.setting)

    def fates(self, dice: Dice | None = None) -> Fates:
        spent = [*everyone(self.state.warband), *(each.name for each in self.state.lost)]
        return Fates(self.tables, dice or Dice(self.seed("fates")), Dice(self.seed("names")), spent)

    def rolled(self, roll: Callable[[Dice], Value], given: Sequence[int] | None = None) -> Dialogue[Value]:
        """Make the roll, asking for real dice as it needs them.

        The rules cannot pause for a question, so `roll` is begun afresh after each, and must change nothing.
        """
        if given is None and not self.real_dice:
            return roll(Dice(self.seed("dice")))
        faces = list(given or ())
        while True:
            dice = Dice(rolls=faces, ask=_stop_for_dice)
            try:
                outcome = roll(dice)
            except _ShortOfDice as short:
                wanted = short.args
            else:
                dice.finish()
                return outcome
            faces += yield from self._real_dice(Dice(self.seed(f"die {len(faces)}")), *wanted)

    def _real_dice(self, spare: Dice, number: int, sides: int, purpose: str) -> Dialogue[list[int]]:
        rolled = list(spare.roll(number, sides))

        def fill(form: Filling) -> list[int]:
            typed = form.text("faces", about="Leave it blank to have them rolled for you.", ends=True)
            faces = read_faces(typed) if typed else rolled
            if len(faces) != number or not all(1 <= face <= sides for face in faces):
                raise SkirmishError(f"type {number} of the numbers from 1 to {sides}")
            return faces

        return self.ask.form(f"Roll {number}d{sides} for {purpose}", fill)

    def committed(
        self,
        title: str,
        fill: Callable[[Filling], Setup],
        roll: Callable[[Setup, Dice], Value],
        given: Mapping[str, str] | None = None,
    ) -> Dialogue[tuple[Setup, Value]]:
        """Make the roll, once the player has seen the odds and agreed."""

        def with_dice(form: Filling) -> tuple[Setup, str]:
            return fill(form), form.text(
                "dice", about="Type their faces, if you would rather roll them yourself.", ends=True
            )

        def accept(filled: tuple[Setup, str]) -> Dialogue[tuple[Setup, Value]]:
            setup, typed = filled
            return setup, (yield from self.rolled(partial(roll, setup), read_faces(typed) if typed else None))

        return self.ask.until_accepted(title, with_dice, accept, "Roll", given)

    def record(
        self,
        title: str,
        state: Campaign,
        story: Sequence[str],
        heading: str | None = None,
        replay: Replay | None = None,
        said: int = 0,
        first: Sequence[Notice] = (),
    ) -> Dialogue[None]:
        """The step is on disk before it is shown. The first `said` lines of the story have been already.

        What comes `first` is shown ahead of the story.
        """
        moved = state.tracks != self.state.tracks
        if not self.retracing:
            self.save.add(Step(title, tuple(story), state, heading, replay))
        elif self.retracing[0].story == tuple(story):
            del self.retracing[0]
            self.save.stand_at(self.save.count + 1)
        else:
            raise Strayed
        yield from first
        if heading:
            yield say("", heading)
        yield say(*story[said:], "") if moved else say(*story[said:])
        if moved:
            yield ShowTracks(self.state)
