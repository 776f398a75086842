"""A long run's finished battles, kept in SQLite so that it can be taken up again."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from skirmish import databases
from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.running.executors import engine_version, log
from skirmish.lab.running.jobs import Job, canonical_form, digest
from skirmish.lab.running.store_migration import scenarios_of
from skirmish.lab.running.tally import Tally
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import bundled_scenarios, from_document, load
from skirmish.scenario.model import Scenario
from skirmish.words import listing, printable

KIND = databases.Kind(
    "store",
    mark=0x536B5374,
    format=2,
    tables=(
        "CREATE TABLE run (seed TEXT NOT NULL, inputs TEXT NOT NULL, engine TEXT NOT NULL)",
        "CREATE TABLE jobs (key TEXT PRIMARY KEY, battles INTEGER NOT NULL, tally BLOB NOT NULL)",
        "CREATE TABLE scenarios (name TEXT PRIMARY KEY, scenario TEXT NOT NULL)",
    ),
)
_RETRY_SECONDS = 30
_OF_JOB = "key >= :job AND key < :job || '!'"  # the job's key, alone or before a space


class Store:
    """Each job's row holds the tally of its first so many battles, all played by one version of Skirmish.

    A row's key is the job's. If the version is not the one that began the store, its name follows after a space.
    A drill has a row too, so that its battles are still known to a version that would drill otherwise.
    """

    def __init__(self, database: sqlite3.Connection, path: Path, seed: int, begun_by: str) -> None:
        self._database, self._path, self.seed, self._begun_by = database, path, seed, begun_by
        self._suffix = "" if begun_by == engine_version() else f" {engine_version()}"
        self._players: set[str] = set()  # the versions whose battles are in this run's result
        self._restarted, self._retry_at = False, 0.0

    def get(self, job: Job) -> Tally:
        """The job's battles so far. Another version's are used only if it finished the job."""
        if not (row := self._row(job)):
            self._warn_if_restarting(job)
            return Tally({})
        tally = self._read(job, *row[1:])
        self._note(row[0].partition(" ")[2] or self._begun_by)
        return tally

    def note_playing(self) -> None:
        if self._suffix and not (self._players or self._restarted):
            log.warning(
                "The store was begun by Skirmish %s. Its battles are kept, but these are played anew.",
                printable(self._begun_by),
            )
        self._note(engine_version())

    def would_mix(self, job: Job) -> bool:
        return bool(self._players) and engine_version() not in self._players and not self._row(job)

    def _note(self, player: str) -> None:
        if player in self._players:
            return
        self._players.add(player)
        if len(self._players) > 1:
            log.warning(
                "Warning: this result mixes battles played by Skirmish %s, whose commanders may differ. "
                "For figures that can be compared with each other, name a new store.",
                printable(listing(sorted(self._players), "and")),
            )
        elif player != engine_version():
            log.warning(
                "The stored battles were played by Skirmish %s, whose commanders may differ.", printable(player)
            )

    def _warn_if_restarting(self, job: Job) -> None:
        begun = self._database.execute(f"SELECT 1 FROM jobs WHERE {_OF_JOB}", {"job": job.key}).fetchone()
        if begun and not self._restarted:
            self._restarted = True
            log.warning("What another version of Skirmish left half done starts again, as its commanders may differ.")

    def _row(self, job: Job) -> tuple[str, int, bytes] | None:
        row: tuple[str, int, bytes] | None = self._database.execute(
            f"SELECT key, battles, tally FROM jobs WHERE {_OF_JOB} "
            "AND (key = :own OR battles >= :all) ORDER BY battles DESC, key",
            {"job": job.key, "own": job.key + self._suffix, "all": len(job.battles)},
        ).fetchone()
        return row

    def _read(self, job: Job, battles: int, stored: bytes) -> Tally:
        try:
            tally = Tally.from_bytes(stored)
            if not tally.battles == battles <= len(job.battles):
                raise ValueError
        except (ValueError, TypeError, KeyError, zlib.error):
            raise databases.damaged(self._path, KIND, "a tally cannot be read") from None
        return tally

    def get_drill(self, key: str) -> bytes:
        row = self._database.execute("SELECT tally FROM jobs WHERE key = ?", [f"drill {key}"]).fetchone()
        return row[0] if row and isinstance(row[0], bytes) else b""

    def put_drill(self, key: str, drill: bytes) -> None:
        if not self.get_drill(key):
            self._put([(f"drill {key}", 0, drill)])

    def put(self, tallies: Mapping[str, Tally]) -> None:
        self._put([(key + self._suffix, tally.battles, tally.to_bytes()) for key, tally in tallies.items()])

    def _put(self, rows: list[tuple[str, int, bytes]]) -> None:
        """A store that cannot be written costs a warning, and not the run."""
        if time.monotonic() < self._retry_at:
            return
        try:
            with databases.transaction(self._database):
                self._database.executemany(
                    "INSERT INTO jobs VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE "
                    "SET battles = excluded.battles, tally = excluded.tally WHERE excluded.battles > battles",
                    rows,
                )
        except sqlite3.OperationalError as error:
            if not self._retry_at:
                log.warning(
                    "Warning: cannot write %s (%s), so it will lack some battles.", printable(str(self._path)), error
                )
            self._retry_at = time.monotonic() + _RETRY_SECONDS


@cache
def _bundled() -> dict[str, Scenario]:
    return {name: load(path) for name, path in bundled_scenarios().items()}


def kept_scenario(scenario: Scenario, store: PathLike | None) -> Scenario:
    """Bundled scenarios are sometimes retuned, so a store keeps them as they were when it was begun."""
    is_old, _, kept = _begun(Path(store)) if isinstance(store, str | os.PathLike) and store else (False, {}, {})
    for name, document in kept.items():
        if _bundled().get(name) == scenario and document != unstructure(scenario):
            earlier = from_document(document, str(store))
            if canonical_form(earlier) != canonical_form(scenario):
                log.warning("`%s` has been retuned since this store was begun, so this run uses it as it was.", name)
                scenario = earlier
    return evolve(scenario, deployment="edges") if is_old and scenario.deployment == "chosen" else scenario


def is_format_1(store: PathLike | None) -> bool:
    return isinstance(store, str | os.PathLike) and bool(store) and _begun(Path(store))[0]


def predates_drills(store: Path, command: object) -> bool:
    """Format 1 keeps the defaults that it was begun with: no drill, and deployment by `edges`."""
    is_old, inputs, _ = _begun(store)
    return is_old and inputs.get("command") == digest(command)


def _begun(store: Path) -> tuple[bool, dict[str, Any], dict[str, Any]]:
    """Whether it has format 1, its inputs and its scenarios. Any fault in it is left for `open_store` to explain."""
    with suppress(SkirmishError, ValueError, TypeError), databases.opened(store, KIND, False) as database:
        inputs = dict(json.loads(database.execute("SELECT inputs FROM run").fetchone()[0]))
        if database.execute("PRAGMA user_version").fetchone()[0] == 1:
            return True, inputs, scenarios_of(inputs)
        return (
            False,
            inputs,
            {name: dict(json.loads(text)) for name, text in database.execute("SELECT * FROM scenarios")},
        )
    return False, {}, {}


@contextmanager
def open_store(path: Path, inputs: Mapping[str, object], seed: int | None) -> Iterator[Store]:
    """`inputs` is all that the run depends on, by name. Without a `seed`, the store's own is used."""
    digests = {name: digest(value) for name, value in inputs.items()}
    with databases.opened(path, KIND, may_create=True) as database:
        with databases.transaction(database):
            if not database.execute("SELECT 1 FROM run").fetchone():
                run = str(settle_seed(seed)), json.dumps(digests), engine_version()
                database.execute("INSERT INTO run VALUES (?, ?, ?)", run)
                rows = [(name, json.dumps(unstructure(each))) for name, each in _bundled().items()]
                database.executemany("INSERT INTO scenarios VALUES (?, ?)", rows)
        try:
            stored_seed, stored, engine = database.execute("SELECT seed, inputs, engine FROM run").fetchone()
            stored_seed, stored = int(stored_seed), dict(json.loads(stored))
        except (ValueError, TypeError):
            raise databases.damaged(path, KIND, "its inputs cannot be read") from None
        changed = [name for name in digests if stored.get(name, digests[name]) != digests[name]]
        if seed not in (None, stored_seed):
            changed.append("seed")
        if changed := ["command"] if "command" in changed else changed:
            raise SkirmishError(
                f"{path} was made from different inputs: it has another {listing(changed, 'and')}. "
                "Repeat the first command exactly, or name a new store"
            )
        yield Store(database, path, stored_seed, str(engine))
