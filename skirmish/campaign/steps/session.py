"""What every step needs: the save, the questions, the tables and the dice."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from skirmish.battle.replays.files import Replay
from skirmish.campaign.founding import Suggestions
from skirmish.campaign.model import Campaign
from skirmish.campaign.prompts import AskToRoll, Cancelled, Dialogue, ShowTracks, Value, say
from skirmish.campaign.saves import Save, Step
from skirmish.campaign.soldiers import Fates, everyone
from skirmish.campaign.steps.asking import Asker, as_choices
from skirmish.solo.dice import Dice, read_faces
from skirmish.solo.tables import Result, Tables


class Strayed(Exception):
    """A step that is being retraced has turned out otherwise, as when a table has been changed."""


class _ShortOfDice(Exception):
    """Its arguments are how many more are needed, their sides, and what for."""


def _stop_for_dice(number: int, sides: int, purpose: str) -> NoReturn:
    raise _ShortOfDice(number, sides, purpose)


class Session:
    """With `scripted`, the answers were written beforehand, so no question is put that a script could not foresee.

    Without `asks_all`, the questions are only those that scripts have always been asked.
    `retracing` lists steps that are saved already, and that the command in hand is about to come to again.
    """

    def __init__(self, save: Save, tables: Tables, real_dice: bool = False, scripted: bool = False) -> None:
        self.save, self.tables, self.real_dice, self.scripted = save, tables, real_dice, scripted
        self.ask, self.asks_all = Asker(), not scripted
        self.last_table: list[Result] = []
        self.retracing: list[Step] = []

    @property
    def state(self) -> Campaign:
        return self.save.state

    @property
    def unforeseen_clocks(self) -> tuple[int, ...]:
        """A script that has not opted in may count on its starting threads having no clocks."""
        return () if self.asks_all else self.state.starting_clocks

    def seed(self, purpose: str) -> str:
        """Dice go by the step's number, so undoing and repeating a step rolls the same."""
        return f"{self.state.seed}:{self.save.count}:{purpose}"

    def suggestions(self) -> Suggestions:
        return Suggestions(self.tables, Dice(self.seed("muse")))

    def fates(self, dice: Dice | None = None) -> Fates:
        """They take the player's own dice only of one who expects to be asked."""
        dice = dice if dice and self.asks_all else Dice(self.seed("fates"))
        spent = everyone((*next(self.save.steps()).state.warband, *self.state.warband))
        return Fates(self.tables, dice, Dice(self.seed("names")), spent)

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
            faces += yield from self.ask.real_dice(*wanted)

    def committed(self, roll: Callable[[Dice], Value]) -> Dialogue[Value]:
        """Make the roll, once the player has seen the odds and agreed."""

        def accept(typed: str) -> Dialogue[Value]:
            if typed.casefold() in ("n", "no"):
                raise Cancelled
            return self.rolled(roll, None if typed.casefold() in ("y", "yes", "roll") else read_faces(typed))

        question = AskToRoll("Roll? Answer yes, no, or with your own dice", "yes", choices=as_choices(("yes", "no")))
        return self.ask.until_accepted(question, accept)

    def record(
        self,
        title: str,
        state: Campaign,
        story: Sequence[str],
        heading: str | None = None,
        replay: Replay | None = None,
        said: int = 0,
    ) -> Dialogue[None]:
        """The step is on disk before it is shown. The first `said` lines of the story have been already."""
        moved = state.tracks != self.state.tracks
        if not self.retracing:
            self.save.add(Step(title, tuple(story), state, heading, replay))
        elif self.retracing[0].story == tuple(story):
            del self.retracing[0]
            self.save.stand_at(self.save.count + 1)
        else:
            raise Strayed
        if heading:
            yield say("", heading)
        yield say(*story[said:], "") if moved else say(*story[said:])
        if moved:
            yield ShowTracks(self.state)
