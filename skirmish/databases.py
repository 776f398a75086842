"""Opening Skirmish's SQLite files, and explaining what goes wrong with them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import frozen

from skirmish.errors import SkirmishError


@frozen
class Kind:
    """`mark` is SQLite's application id, and `format` its user version."""

    noun: str
    mark: int
    format: int
    tables: tuple[str, ...]


@contextmanager
def explained(path: Path, kind: Kind) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise SkirmishError(f"{path} is in use by another Skirmish; close that one first") from None
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_PERM")):
            raise SkirmishError(f"cannot use {path}: {error}") from None
        if code == "SQLITE_NOTADB":
            raise SkirmishError(f"{path} is not a Skirmish {kind.noun}, or it is damaged") from None
        raise damaged(path, kind, str(error)) from None


def damaged(path: Path, kind: Kind, reason: str) -> SkirmishError:
    return SkirmishError(f"the {kind.noun} {path} is damaged ({reason}); it has not been changed")


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


@contextmanager
def opened(path: Path, kind: Kind, may_create: bool, alone: bool = False) -> Iterator[sqlite3.Connection]:
    """With `alone`, no other process can open the file until the block ends. The lock dies with the process."""
    if os.path.isdir(path):  # noqa: PTH112 - this never raises
        raise SkirmishError(f"{path} is a folder, not a {kind.noun}")
    if not (may_create or os.path.exists(path)):  # noqa: PTH110
        raise SkirmishError(f"there is no {kind.noun} {path}")
    fresh = may_create and _is_fresh(path)
    with (
        explained(path, kind),
        closing(sqlite3.connect(path.absolute(), timeout=1 if alone else 3, isolation_level=None)) as database,
    ):
        if alone:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.execute("BEGIN EXCLUSIVE")
            database.execute("ROLLBACK")
        blank = not database.execute("SELECT 1 FROM sqlite_master").fetchone()
        if fresh and blank:
            with transaction(database):
                for statement in (
                    f"PRAGMA application_id = {kind.mark}",
                    f"PRAGMA user_version = {kind.format}",
                    *kind.tables,
                ):
                    database.execute(statement)
        _vet(database, path, kind)
        yield database


def _is_fresh(path: Path) -> bool:
    """On a Mac's FAT drive, SQLite writes an S to an empty file as it opens it."""
    try:
        size = path.stat().st_size
        return size == 0 or (size == 1 and path.read_bytes() == b"S")
    except OSError:
        return True


def _vet(database: sqlite3.Connection, path: Path, kind: Kind) -> None:
    mark, version = (database.execute(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version"))
    if mark != kind.mark:
        raise SkirmishError(f"{path} is not a Skirmish {kind.noun}")
    if version > kind.format:
        raise SkirmishError(f"{path} has format {version}, and needs a newer Skirmish; this one reads {kind.format}")
    if version < 1 or database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path, kind, "it fails SQLite's own check")
