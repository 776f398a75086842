"""A long run's finished battles, kept in SQLite so that it can be taken up again."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from skirmish import databases
from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.lab.running.executors import engine_version, log
from skirmish.lab.running.jobs import Job, digest
from skirmish.lab.running.tally import Tally
from skirmish.words import listing

KIND = databases.Kind(
    "store",
    mark=0x536B5374,
    format=1,
    tables=(
        "CREATE TABLE run (seed TEXT NOT NULL, inputs TEXT NOT NULL, engine TEXT NOT NULL)",
        "CREATE TABLE jobs (key TEXT PRIMARY KEY, battles INTEGER NOT NULL, tally BLOB NOT NULL)",
    ),
)


class Store:
    """Each job's row holds the tally of its first so many battles."""

    def __init__(self, database: sqlite3.Connection, path: Path, seed: int) -> None:
        self._database, self._path, self.seed = database, path, seed

    def get(self, job: Job) -> Tally:
        row = self._database.execute("SELECT battles, tally FROM jobs WHERE key = ?", (job.key,)).fetchone()
        try:
            tally = Tally.from_bytes(row[1]) if row else Tally({})
            if row and not tally.battles == row[0] <= len(job.battles):
                raise ValueError
        except (ValueError, TypeError, KeyError, zlib.error):
            raise databases.damaged(self._path, KIND, "a tally cannot be read") from None
        return tally

    def put(self, tallies: Mapping[str, Tally]) -> None:
        with databases.transaction(self._database):
            self._database.executemany(
                "INSERT INTO jobs VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE "
                "SET battles = excluded.battles, tally = excluded.tally WHERE excluded.battles > battles",
                [(key, tally.battles, tally.to_bytes()) for key, tally in tallies.items()],
            )


@contextmanager
def open_store(path: Path, inputs: Mapping[str, object], seed: int | None) -> Iterator[Store]:
    """`inputs` is all that the run depends on, by name. Without a `seed`, the store's own is used."""
    digests = {name: digest(value) for name, value in inputs.items()}
    with databases.opened(path, KIND, may_create=True) as database:
        with databases.transaction(database):
            if not database.execute("SELECT 1 FROM run").fetchone():
                database.execute(
                    "INSERT INTO run VALUES (?, ?, ?)", (str(settle_seed(seed)), json.dumps(digests), engine_version())
                )
        try:
            stored_seed, stored, engine = database.execute("SELECT seed, inputs, engine FROM run").fetchone()
            stored_seed, stored = int(stored_seed), dict(json.loads(stored))
        except (ValueError, TypeError):
            raise databases.damaged(path, KIND, "its inputs cannot be read") from None
        changed = [name for name in stored if stored[name] != digests.get(name)]
        changed = ["command"] if "command" in changed else changed + ["seed"] * (seed not in (None, stored_seed))
        if changed:
            raise SkirmishError(
                f"{path} was made from different inputs: it has another {listing(changed, 'and')}. "
                "Repeat the first command exactly, or name a new store"
            )
        if engine != engine_version():
            log.warning("The stored battles were played by Skirmish %s, whose commanders may differ.", engine)
        yield Store(database, path, stored_seed)
