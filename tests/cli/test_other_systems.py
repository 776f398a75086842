"""What Windows, macOS and newer Pythons do differently, played by stand-ins."""

import errno
import io
import ntpath
import os
import re
import shutil
import sqlite3
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import CASES, FIXTURES, ROOT

from skirmish import files, words

BATCH = ("batch", CASES / "brawl.toml", "-n", 5)
IMPORT = ("campaign", "import", FIXTURES / "campaign-1.json")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(words, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\José\a-1.toml", r"C:\José\a-1.toml"),
        ("rounds=1..6", "rounds=1..6"),
        ("--seed", "--seed"),
        *((word, f'"{word}"') for word in ("Orcs&Goblins.toml", "army(1).toml", "Bob's", "a,b", "a;b", "a^b", "a b")),
        *((word, f'"{word}"') for word in ("@a", "#1", "{a}", "a|b", "a>b", "50%", "-1.5")),
        ('name="A & B"', '"name=""A & B"""'),
        ("my $army (2).toml", 'm"y $"army" (2).toml"'),
        ("a%TEMP%b", 'a"%"TEMP"%b"'),
    ],
)
def test_commands_are_quoted_for_both_cmd_and_powershell(windows, word, typed):
    assert words.command_line(["watch", word]) == f"skirmish watch {typed}"


def test_hints_quote_their_file_names(cli, windows):
    shutil.copy(ROOT / "scenarios/rosters/horde.csv", "army(1).csv")
    shutil.copy(FIXTURES / "replay-1.json", "a&b.json")
    assert 'skirmish edit "Orcs&Goblins.toml"' in cli("new", "Orcs&Goblins.toml").out
    assert '--roster "army(1).csv"' in cli("run", "army(1).csv").err
    assert 'skirmish play "a&b.json"' in cli("play", "bridge", "--save", "a&b.json").err


def test_a_forbidden_folder_is_tried_once(cli, monkeypatch):
    tries, real = [], os.open

    def forbid(path, flags, *others, **named):
        if "locked" not in Path(path).parts:
            return real(path, flags, *others, **named)
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(errno.EACCES, "Permission denied")

    Path("locked").mkdir()
    monkeypatch.setattr(os, "open", forbid)
    monkeypatch.setattr("tempfile._os", SimpleNamespace(**vars(os) | {"name": "nt"}))  # it then tries name after name
    assert cli(*BATCH, "--csv", "locked/a.csv") == (2, "", "Error: cannot write locked/a.csv: permission denied\n")


def test_a_read_only_file_is_left_with_no_draft_beside_it(cli, tmp_path, monkeypatch):
    Path("a.csv").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert "read-only" in cli("odds", "table", "--csv", "a.csv").err
    assert {path.name: bool(path.stat().st_size) for path in tmp_path.iterdir()} == {"a.csv": False, "a-2.csv": True}


def test_a_file_on_another_drive_is_named_in_full(monkeypatch):
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/map.png", "C:/"))
    assert files.link_to(ROOT / "map.png", Path("a.toml")) == (ROOT / "map.png").as_posix()


def test_sqlite_works_as_on_python_3_15_and_a_macs_fat_drive(cli, monkeypatch):
    real = sqlite3.connect

    def connect(path, /, **named):
        if not (path.exists() and path.stat().st_size):
            path.write_bytes(b"S")
        return real(path, **named)

    def link(*_):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(os, "link", link)
    Path("stranded.db").write_bytes(b"S")
    for command in ((*BATCH, "--store", "a.db"), (*BATCH, "--store", "stranded.db"), (*IMPORT, "saga.db")):
        assert cli(*command).code == 0
    assert cli("campaign", "status", "saga.db").code == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf8_works_or_gets_one_line(cli, tmp_path, monkeypatch):
    name = os.fsdecode(b"Jos\xe9")
    shutil.copy(ROOT / "scenarios/rosters/horde.csv", f"{name}.csv")
    ran = cli("new", "a.toml", "--roster", f"{name}.csv")
    assert ran.code == 2 and re.fullmatch(r"Error: .*Jos.*not UTF-8.*\n", ran.err) and len([*tmp_path.iterdir()]) == 1
    scripts = {"play": "scene A raid\nconflict: A gate\nbattle\n"}
    for command in (
        ("new", f"{name}.toml"),
        ("check", "."),
        ("batch", f"{name}.toml", "-n", 5, "--csv", f"{name}-rows.csv", "--store", f"{name}-store.db"),
        ("campaign", "new", f"{name}.db", "--seed", 1),
        ("campaign", "play", f"{name}.db"),
    ):
        monkeypatch.setattr(sys, "stdin", io.StringIO(scripts.get(command[1], "")))
        ran = cli(*command)
        assert ran.code == 0, ran.err
    assert list(tmp_path.glob("Jos*-scene-*.toml"))
