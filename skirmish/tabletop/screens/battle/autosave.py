"""The file in which a game is kept as it is played: a replay, with any real dice that are in hand."""

import json
from contextlib import suppress
from pathlib import Path

from attrs import asdict, frozen

from skirmish.battle.actions import Action
from skirmish.battle.replays.files import Replay, as_document
from skirmish.files import write_text, writing_to
from skirmish.tabletop.saves import unused_path


@frozen
class DiceInHand:
    """Real dice are on. An `action` may wait for more, with the `dice` entered so far and some more `typed`."""

    action: Action | None = None
    dice: tuple[int, ...] = ()
    typed: tuple[int, ...] = ()


class Autosave:
    """The file, if there is one, must be this game's. Once anyone else changes it, the game moves to a new `path`."""

    def __init__(self, path: Path) -> None:
        self.path, self._held = path, None
        with suppress(OSError):  # saving will say what is wrong
            self._held = _contents(path)

    def dice_in_hand(self, replay: Replay) -> DiceInHand | None:
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            stored = json.loads(self._held or "")
            hand = stored["real_dice"]
            if not hand["action"] or len(stored["events"]) != len(replay.events):
                return DiceInHand()
            steps = tuple((float(x), float(y)) for x, y in hand["action"]["path"])
            typed = tuple(int(face) for face in hand["typed"] if face in range(1, 7))
            return DiceInHand(Action(**hand["action"] | {"path": steps}), tuple(hand["dice"]), typed)
        return None

    def write(self, replay: Replay, hand: DiceInHand | None) -> None:
        with writing_to(self.path):
            if _contents(self.path) not in (None, self._held):
                self.path = unused_path(replay)
            if hand:
                write_text(self.path, json.dumps(as_document(replay) | {"real_dice": asdict(hand)}) + "\n")
            else:
                replay.save(self.path)
            self._held = _contents(self.path)


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
