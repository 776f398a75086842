"""What a step can put to the player. How it looks is up to the terminal or the window."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from attrs import field, frozen

from skirmish.battle.replays.files import Replay
from skirmish.campaign.model import Campaign
from skirmish.errors import SkirmishError
from skirmish.solo.dice import Odds


class Cancelled(Exception):
    """The player has backed out of the step in hand."""


@frozen
class Say:
    lines: tuple[str, ...]


@frozen
class Aside(Say):
    """What only a terminal needs: a numbered list of the next question's choices, or the commands to type."""


@frozen
class Warn:
    text: str


@frozen
class Refusal:
    """A bad answer, whose question comes again, or a command that cannot be carried out."""

    error: SkirmishError


@frozen
class ShowOdds:
    odds: Odds
    risks_injury: bool = False


@frozen
class ShowStatus:
    campaign: Campaign


@frozen
class ShowTracks:
    campaign: Campaign


@frozen
class Question:
    """Answered with text, as it would be typed; none takes the `default`. Subclasses say what is expected.

    `choices` pairs a label with its answer, for a window's buttons. With `several`, answers may be joined.
    `reached_by` is a command that would lead straight back to it, with no earlier answer given again.
    """

    text: str
    default: str | None = None
    choices: tuple[tuple[str, str], ...] = field(default=(), kw_only=True)
    several: bool = field(default=False, kw_only=True)
    reached_by: str | None = field(default=None, kw_only=True)


@frozen(kw_only=True)
class AskNumber(Question):
    low: int
    high: int


@frozen(kw_only=True)
class AskChoice(Question):
    """With `listed`, the options have just been shown as a numbered list."""

    options: tuple[str, ...]
    listed: bool = False


@frozen
class AskYesNo(Question):
    pass


@frozen
class AskSuggested(Question):
    """The default was rolled. `again` offers another, and `roll` takes a fresh one."""

    gloss: str = ""


@frozen
class AskToRoll(Question):
    """Answered with yes, no, or the faces of the player's own dice."""


@frozen(kw_only=True)
class AskDice(Question):
    number: int
    sides: int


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


Notice: TypeAlias = Say | Warn | Refusal | ShowOdds | ShowStatus | ShowTracks
Prompt: TypeAlias = Notice | Question | LoadEngine | OpenBattle | OpenEditor

Value = TypeVar("Value")
Dialogue: TypeAlias = Generator[Prompt, Any, Value]


def say(*lines: str) -> Say:
    return Say(lines)
