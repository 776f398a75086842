"""A result replaces only what Skirmish last wrote, and is not lost when its file cannot be written."""

import csv
import errno
import os
import shlex
import shutil
import sqlite3
from pathlib import Path

import pytest
from helpers import CASES, FIXTURES

from skirmish import load

BRAWL = CASES / "brawl.toml"
BATCH = ("batch", BRAWL, "-n", 20, "--seed", 1)
SWEEP = ("sweep", BRAWL, "-n", 20, "--seed", 1, "--vary", "rules.cap=3..4")
RUN = ("run", BRAWL, "--seed", 1)
OUTPUTS = [
    (RUN, "--save", "out.json"),
    (BATCH, "--csv", "out.csv"),
    (SWEEP, "--csv", "out.csv"),
    (("odds", "table"), "--csv", "out.csv"),
    (("odds", "shot", "--attack", 2, "--defence", 1), "--plot", "out.svg"),
    (("watch", BRAWL, "--seed", 1), "--export", "out.png"),
    (SWEEP, "--report", "out.html"),
]
WRITERS = [
    *(((*command, flag, name), name) for command, flag, name in OUTPUTS),
    ((*BATCH, "--report", "out.html"), "out.html"),
    ((*SWEEP, "--plot", "out.pdf"), "out.pdf"),
    (("balance", "benchmark", "--tune", "rules.cap=9..10", "--tolerance", "25%", "--write", "a.toml"), "a.toml"),
    (("tournament", "horde", "platoon", "--on", "benchmark", "-n", 2, "--report", "out.html"), "out.html"),
    (("armies", "warband", "--budget", 60, "--on", "benchmark", "-n", 30, "--write", "a.csv"), "a.csv"),
    (("price", "bridge:Rearguard", "--on", "benchmark", "-n", 2, "--write", "out"), "out/Rearguard.toml"),
    (("odds", "table", "--plot", "out.png"), "out.png"),
    (("odds", "bout", "melee=1", "melee=1", "--plot", "out.png"), "out.png"),
    (("odds", "fight", "melee=1", "melee=1", "--plot", "out.svg"), "out.svg"),
    (("sheet", BRAWL, "out.html"), "out.html"),
    (("new", "a.toml"), "a.toml"),
    (("campaign", "export", "c.db", "out.json"), "out.json"),
    (("campaign", "export", "c.db", "out.md"), "out.md"),
    (("campaign", "import", FIXTURES / "campaign-2.json", "new.db"), "new.db"),
]


def refuse(monkeypatch, wanted, number=errno.EACCES):
    """As Windows does for a file that Excel has open."""
    real = os.replace

    def replace(source, target):
        if wanted(Path(target)):
            raise OSError(number, os.strerror(number))
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.mark.parametrize(("words", "name"), WRITERS, ids=lambda each: each if isinstance(each, str) else each[0])
def test_every_command_replaces_only_what_it_last_wrote(cli, tmp_path, words, name):
    shutil.copy(FIXTURES / "campaign-2.db", "c.db")
    (path := tmp_path / name).parent.mkdir(exist_ok=True)

    def refused(content):
        path.write_bytes(content)
        ran = cli(*words)
        return (ran.code, ran.out, path.read_bytes()) == (2, "", content) and "--force" in ran.err

    assert refused(b"roll,result\n1,Wolves\n") and refused(BRAWL.read_bytes())
    assert cli(*words, "--force").code == 0 and (written := path.read_bytes()) != BRAWL.read_bytes()
    before = path.stat().st_ino
    assert cli(*words).code == 0 and path.stat().st_ino != before
    assert refused(written + b"\n")


def test_what_holds_a_players_own_moves_needs_force(cli, tmp_path):
    for words in (("play", BRAWL, "--save", "mine"), ("campaign", "new", "mine")):
        for content in (b"notes", (FIXTURES / "replay-1.json").read_bytes()):
            Path("mine").write_bytes(content)
            ran = cli(*words)
            assert ran.code == 2 and "--force" in ran.err and Path("mine").read_bytes() == content


def test_without_a_sound_record_nothing_is_replaced(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SKIRMISH_OUTPUTS", "record")
    assert cli(*RUN, "--save", "a.json").code == 0
    (entry,) = Path("record").iterdir()
    entry.write_bytes(b"\xff")
    assert cli(*RUN, "--save", "a.json").code == 2
    entry.unlink()
    assert cli(*RUN, "--save", "a.json").code == 2


def test_a_scenario_edited_in_place_keeps_its_comments_and_stays_the_users(cli):
    shutil.copy(CASES / "linked.toml", "mine.toml")
    Path("elsewhere").mkdir()
    tune = "--set", "rounds=2", "--tune", "rules.cap=9..10", "--tolerance", "25%", "--write"
    for target in ("elsewhere/copy.toml", "mine.toml"):
        assert cli("balance", "mine.toml", *tune, target).code == 0
        text = Path(target).read_text()
        assert "rounds = 2 # keep short" in text and text.count('roster = "warband"') == 2 and "units" not in text
    assert cli("balance", "elsewhere/copy.toml", *tune, "mine.toml").code == 2


def test_a_backup_with_steps_that_the_campaign_lacks_is_never_replaced(cli):
    shutil.copy(FIXTURES / "campaign-2.db", "c.db")
    export = "campaign", "export", "c.db", "b.json"
    assert cli(*export).code == cli("campaign", "undo", "c.db").code == 0
    whole = Path("b.json").read_bytes()
    assert "1 step that this campaign lacks" in cli(*export).err and cli(*export, "--force").code == 2
    assert Path("b.json").read_bytes() == whole
    assert cli(*export[:3], "c.json").code == cli("campaign", "redo", "c.db").code == 0
    assert cli(*export[:3], "c.json").code == 0 and Path("c.json").read_bytes() == whole


def test_a_priced_copy_has_no_stale_totals(cli):
    Path("a.csv").write_text("name,count,melee,cost,Total,Total (gold)\nA,2,2,10,20,7\nB,3,4,10,30,9\n")
    assert cli("price", "a.csv", "--on", "benchmark", "-n", 2, "--write", "out").code == 0
    for row in csv.DictReader(Path("out/a.csv").read_text().splitlines()):
        assert float(row["Total"]) == pytest.approx(int(row["count"]) * float(row["cost"])) and not row["Total (gold)"]


def test_the_commands_for_a_name_with_a_dash_can_be_pasted(cli):
    check = next(line for line in cli("new", "./-y.toml").out.splitlines() if " check " in line)
    assert cli(*shlex.split(check)[1:]).code == 0


@pytest.mark.parametrize(("command", "flag", "name"), OUTPUTS)
def test_a_result_goes_beside_its_own_kind_if_that_is_held_open(cli, tmp_path, monkeypatch, command, flag, name):
    (path := tmp_path / name).touch()
    first = cli(*command, flag, name)
    earlier = path.read_bytes()
    (taken := path.with_stem("out-2")).write_text("mine")
    refuse(monkeypatch, lambda target: target.name == name)
    second, spare = cli(*command, flag, name), path.with_stem("out-3")
    assert (first.code, second.code) == (0, 0) and second.out.replace("out-3", "out") == first.out
    assert f"Is it open in another program? The result is in {spare.name}" in second.err
    assert set(tmp_path.iterdir()) == {path, taken, spare} and taken.read_text() == "mine"
    assert path.read_bytes() == earlier and spare.stat().st_size == pytest.approx(len(earlier), rel=0.01)


def test_a_file_that_appears_during_the_run_is_kept(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("skirmish.cli.output._ProgressLines.__call__", lambda *_: Path("a.csv").write_text("mine"))
    assert cli(*BATCH, "--csv", "a.csv").code == 0 and Path("a.csv").read_text() == "mine"
    assert len(Path("a-2.csv").read_text().splitlines()) == 21


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no such device")
def test_rows_for_a_full_drive_are_kept_on_another(cli):
    ran = cli("batch", BRAWL, "-n", 500, "--csv", "/dev/full")
    assert ran.code == 0 and "500 battles" in ran.out and "no space" in ran.err
    assert len(Path("full-2").read_text().splitlines()) == 501


def test_with_nowhere_to_write_the_results_are_still_printed(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    refuse(monkeypatch, lambda target: True, errno.ENOSPC)
    ran = cli(*RUN, "--save", "a.json")
    assert ran == (2, cli(*RUN).out, "Error: cannot write a.json: no space left on device\n")
    assert cli(*RUN).code == 0


def test_a_balanced_scenario_is_kept_when_its_file_is_held_open(cli, monkeypatch):
    refuse(monkeypatch, lambda target: target.name == "fair.toml")
    ran = cli(
        "balance", "benchmark", "--tune", "rules.cap=8..9", "--tolerance", "25%", "--write", "fair.toml", "--json"
    )
    assert load("fair-2.toml").rules.cap == ran.json["set"]["rules.cap"]


def test_a_store_that_fills_up_costs_one_warning(cli, monkeypatch, caplog):
    class Full(sqlite3.Connection):
        def executemany(self, statement, rows):
            if "INTO jobs" in statement:
                raise sqlite3.OperationalError("database or disk is full")
            return super().executemany(statement, rows)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Full))
    assert cli(*SWEEP, "--store", "s.db", "--json").json["points"] == cli(*SWEEP, "--json").json["points"]
    assert caplog.text.count("disk is full") == 1
