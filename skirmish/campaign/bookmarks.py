"""Where a player left off within a step. Steps are repeatable, so giving the same answers leads back there."""

import json
import zlib
from pathlib import Path

from attrs import Factory, asdict, define

from skirmish.campaign.saves import Save
from skirmish.errors import SkirmishError
from skirmish.files import read_text, write_text, writing_to

_KIND, _FORMAT = "skirmish-bookmark", 2


@define
class Bookmark:
    """`seed` is for a campaign that is being founded. Otherwise `command` was given when `start` steps were saved.

    `answers` pairs each form's title with its answer; a visit to the table or the editor is a pair of blanks.
    `reached` is the `place_in` the campaign when the last was given, and `typed` has text that was never sent.
    """

    seed: int | None = None
    command: str = ""
    start: int = 0
    reached: str = ""
    answers: list[tuple[str, str]] = Factory(list)
    typed: dict[str, str] = Factory(dict)
    real_dice: bool = False


def place_in(save: Save) -> str:
    return f"{save.count} {zlib.crc32(ascii((save.state.seed, save.last.story)).encode())}"


def write_bookmark(path: Path, mark: Bookmark) -> None:
    """One with nothing to keep has no file."""
    with writing_to(path):
        if mark == Bookmark(seed=mark.seed):
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps({"kind": _KIND, "format": _FORMAT, **asdict(mark)}) + "\n")


def read_bookmark(path: Path) -> Bookmark:
    try:
        match json.loads(read_text(path)):
            case {"format": int(version)} if version > _FORMAT:
                raise SkirmishError(f"they have format {version}, and need a newer Skirmish")
            case {
                "seed": int() | None as seed,
                "command": str(command),
                "start": int(start),
                "reached": str(reached),
                "answers": list(answers),
                "typed": dict(typed),
                "real_dice": bool(real_dice),
            }:
                pairs = [(str(question), str(answer)) for question, answer in answers]
                texts = {name: str(text) for name, text in typed.items()}
                return Bookmark(seed, command, start, reached, pairs, texts, real_dice)
        raise SkirmishError("a part is missing")
    except (ValueError, TypeError, RecursionError):
        raise SkirmishError(f"the answers in {path} are damaged") from None
    except SkirmishError as error:
        raise SkirmishError(f"the answers in {path} cannot be taken up: {error}") from None
