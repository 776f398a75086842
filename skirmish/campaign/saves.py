"""The campaign's file. Each step is one row, written in one transaction, with the whole state after it."""

import itertools
import json
import operator
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from skirmish import databases
from skirmish.battle.replays.files import Replay, as_document, replay_from
from skirmish.campaign.model import DEEPEST_TRACKS, Campaign, campaign_from
from skirmish.campaign.status import in_tree_order
from skirmish.errors import SkirmishError
from skirmish.files import read_text, replacing, write_text
from skirmish.scenario.files.document import unstructure
from skirmish.words import count

KIND = databases.Kind(
    "campaign",
    mark=0x536B4361,
    format=3,
    tables=(
        "CREATE TABLE steps (number INTEGER PRIMARY KEY, undone INTEGER NOT NULL, "
        "step TEXT NOT NULL, crc INTEGER NOT NULL)",
    ),
)
_EXPORT_KIND = "skirmish-campaign"


@frozen
class Step:
    """`title` names it for undoing, and `story` is what the journal says of it."""

    title: str
    story: tuple[str, ...]
    state: Campaign
    heading: str | None = None
    replay: Replay | None = None

    def to_json(self) -> dict[str, Any]:
        replay = self.replay and as_document(self.replay)
        return {
            "title": self.title,
            "story": list(self.story),
            "heading": self.heading,
            "state": unstructure(self.state),
            "replay": replay,
        }


def _step_from(stored: Any) -> Step:
    match stored:
        case {
            "title": str(title),
            "story": list(story),
            "heading": str() | None as heading,
            "state": state,
            "replay": replay,
        }:
            if all(isinstance(line, str) for line in story):
                return Step(
                    title, tuple(story), campaign_from(state), heading, None if replay is None else replay_from(replay)
                )
    raise SkirmishError("a step lacks a part")


class Save:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self.path = database, path
        rows = database.execute("SELECT number, step, crc FROM steps ORDER BY number")
        for place, (number, text, crc) in enumerate(rows):
            if number != place or not isinstance(text, str) or zlib.crc32(text.encode()) != crc:
                raise databases.damaged(path, KIND, f"step {place + 1} is not as it was written")
        self.count: int = database.execute("SELECT count(*) FROM steps WHERE NOT undone").fetchone()[0]
        self.last = self._step(self.count - 1)

    @property
    def state(self) -> Campaign:
        return self.last.state

    def _step(self, number: int) -> Step:
        row = self._database.execute("SELECT step FROM steps WHERE number = ?", (number,)).fetchone()
        try:
            return _step_from(row and json.loads(row[0]))
        except (SkirmishError, ValueError) as error:
            raise databases.damaged(self.path, KIND, f"step {number + 1}: {error}") from None

    def steps(self) -> Iterator[Step]:
        return map(self._step, range(self.count))

    def latest(self) -> Iterator[Step]:
        return map(self._step, reversed(range(self.count)))

    def add(self, step: Step) -> None:
        with databases.transaction(self._database):
            # Each format only adds keys, so an older file needs just its number raised, along with its first new step.
            self._database.execute(f"PRAGMA user_version = {KIND.format}")
            self._database.execute("DELETE FROM steps WHERE number >= ?", (self.count,))
            written = _insert(self._database, self.count, step)
        self.count, self.last = self.count + 1, written

    def undo(self) -> Step:
        """Returns the step undone. It can be redone until another is taken."""
        if self.count == 1:
            raise SkirmishError("there is nothing to undo: the campaign is at its start")
        undone = self.last
        self._go_to(self.count - 1)
        return undone

    def redo(self) -> Step:
        if not self._database.execute("SELECT 1 FROM steps WHERE undone").fetchone():
            raise SkirmishError("there is nothing to redo")
        self._go_to(self.count + 1)
        return self.last

    def _go_to(self, count: int) -> None:
        last = self._step(count - 1)
        with databases.transaction(self._database):
            self._database.execute("UPDATE steps SET undone = number >= ?1 WHERE undone != (number >= ?1)", (count,))
        self.count, self.last = count, last

    def stand_at(self, count: int) -> None:
        """Read as if only `count` steps had been taken. The file does not change."""
        self.count, self.last = count, self._step(count - 1)

    def battle_file(self) -> Path:
        """Where the scene's battle is kept. A copy of the campaign under another name has a file of its own."""
        own = f"{self.path.stem.replace(':', '-')}-scene-{self.state.scenes}"
        name = Path(self.state.scene.file or own).stem if self.state.scene else own
        return self.path.with_name(f"{name if name.startswith(own) else own}.toml")

    def to_json(self) -> dict[str, Any]:
        steps = [step.to_json() for step in self.steps()]
        if self.state.scene and self.state.scene.scenario:
            with suppress(SkirmishError):  # the player may have edited it
                steps[-1]["state"]["scene"]["scenario"] = read_text(self.battle_file()).strip()
        return {"kind": _EXPORT_KIND, "format": KIND.format, "steps": steps}


def _insert(database: sqlite3.Connection, number: int, step: Step) -> Step:
    text = json.dumps(step.to_json())
    read_back = _step_from(json.loads(text))  # so that nothing is written that could not be opened again
    database.execute("INSERT INTO steps VALUES (?, 0, ?, ?)", (number, text, zlib.crc32(text.encode())))
    return read_back


@contextmanager
def open_save(path: Path) -> Iterator[Save]:
    with databases.opened(path, KIND, may_create=False, alone=True) as database:
        yield Save(database, path)


def is_campaign(path: Path) -> bool:
    """By the mark in SQLite's header."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(72)[68:] == KIND.mark.to_bytes(4)
    return False


def create(path: Path, steps: Iterable[Step]) -> None:
    with (
        replacing(path) as draft,
        databases.opened(draft, KIND, may_create=True) as database,
        databases.transaction(database),
    ):
        for number, step in enumerate(steps):
            _insert(database, number, step)


def check_backup(save: Save, path: Path) -> None:
    """A backup may be the only copy of steps that were undone or lost, so nothing lets them be written over."""
    try:
        backed_up = read_export(path) if os.path.isfile(path) else ()  # noqa: PTH113 - this never raises
    except SkirmishError:
        return
    shared = sum(itertools.takewhile(bool, map(operator.eq, map(_told, backed_up), map(_told, save.steps()))))
    if lacking := len(backed_up) - shared:
        raise SkirmishError(
            f"{path} holds {count(lacking, 'step')} that this campaign lacks, so not even --force replaces it; "
            "export to another file"
        )


def _told(step: Step) -> Step:
    """Without the battle's scenario, which an export takes from a file that the player may edit."""
    scene = step.state.scene and evolve(step.state.scene, scenario=None)
    return evolve(step, state=evolve(step.state, scene=scene))


def write_export(save: Save, path: Path) -> None:
    write_text(path, json.dumps(save.to_json()) + "\n")


def read_import(path: Path) -> Sequence[Step]:
    """An export that is fit to play on."""
    steps = read_export(path)
    deepest = max(depth for step in steps for _, depth in in_tree_order(step.state))
    if deepest >= DEEPEST_TRACKS:
        raise SkirmishError(
            f"cannot import {path}: its tracks are nested {deepest + 1:,} deep, and the limit is {DEEPEST_TRACKS:,}"
        )
    return steps


def read_export(path: Path) -> Sequence[Step]:
    try:
        match json.loads(read_text(path, 256)):
            case {"kind": kind, "format": int(version)} if kind == _EXPORT_KIND and version > KIND.format:
                raise SkirmishError(
                    f"it has format {version}, and needs a newer Skirmish; this one reads {KIND.format}"
                )
            case {"kind": kind, "format": 1 | 2 | 3, "steps": [_, *_] as steps} if kind == _EXPORT_KIND:
                return [_step_from(step) for step in steps]
        raise SkirmishError("it is not a campaign exported as JSON")
    except (ValueError, RecursionError):
        raise SkirmishError(f"cannot import {path}: it is damaged, or is not JSON") from None
    except SkirmishError as error:
        raise SkirmishError(f"cannot import {path}: {error}") from None
