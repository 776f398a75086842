"""What a step can put to the player. How it looks is up to the terminal or the window."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from attrs import field, frozen

from skirmish.battle.replays.files import Replay
from skirmish.campaign.model import Campaign, Job
from skirmish.campaign.questions import QUESTIONS
from skirmish.errors import SkirmishError
from skirmish.solo.dice import Odds


class Cancelled(Exception):
    """The player has backed out of the step in hand."""


@frozen
class Say:
    lines: tuple[str, ...]


@frozen
class Aside(Say):
    """What only a terminal needs: the commands to type, or a list that a window always shows."""


@frozen
class Warn:
    text: str


@frozen
class Refusal:
    """A bad answer, whose form comes again, or a command that cannot be carried out."""

    error: SkirmishError


@frozen
class ShowOdds:
    odds: Odds


@frozen
class ShowStatus:
    campaign: Campaign


@frozen
class ShowTracks:
    campaign: Campaign


@frozen
class DiceRow:
    """`counted` has the places of the faces that decided it, and `reading` says how."""

    label: str
    faces: tuple[int, ...]
    counted: tuple[int, ...]
    reading: str
    is_theirs: bool = False


@frozen
class ShowDice:
    rows: tuple[DiceRow, ...]
    outcome: str
    succeeded: bool | None


@frozen
class ShowBoard:
    campaign: Campaign
    jobs: tuple[Job, ...]


@frozen
class Choice:
    answer: str
    label: str
    about: str = ""


@frozen(kw_only=True)
class Field:
    """One question, with its answer so far. A `rolled` one takes `again`, and one of `several` takes a list.

    Answering one that `ends` sends the whole form.
    """

    name: str
    value: str
    choices: tuple[Choice, ...] = ()
    about: str = ""
    typed: bool = False
    rolled: bool = False
    several: bool = False
    ends: bool = False

    @property
    def label(self) -> str:
        return QUESTIONS[self.name]


@frozen(kw_only=True)
class Form:
    """Answered with `name: answer` to change a field, with nothing to send it, or with `back` or `cancel`.

    After a change it comes again with the same `key`. `notes` follow from the answers, as odds do.
    `reached_by` is a command that would lead straight back to it, with no earlier answer given again.
    """

    title: str
    fields: tuple[Field, ...]
    notes: tuple[str, ...] = ()
    submit: str = "OK"
    reached_by: str | None = None
    key: object = field(default=None, eq=False)


@frozen
class LoadEngine:
    """The engine is needed next. It may have to compile, which a window will not want to wait for."""


@frozen
class OpenBattle:
    """Show or play a battle on the table, and answer with its replay as the player left it.

    The table keeps the game in `autosave` whenever someone plays. With no players, the commanders fight on.
    """

    replay: Replay
    autosave: Path | None = None


@frozen
class OpenEditor:
    path: Path


Notice: TypeAlias = Say | Warn | Refusal | ShowOdds | ShowDice | ShowBoard | ShowStatus | ShowTracks
Prompt: TypeAlias = Notice | Form | LoadEngine | OpenBattle | OpenEditor

Value = TypeVar("Value")
Dialogue: TypeAlias = Generator[Prompt, Any, Value]


def say(*lines: str) -> Say:
    return Say(lines)
