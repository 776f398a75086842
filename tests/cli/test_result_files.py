"""A result replaces only an earlier one of its kind, and is not lost when its file cannot be written."""

import codecs
import errno
import os
import shutil
import sqlite3
from pathlib import Path

import pytest
from attrs import evolve
from helpers import CASES, FIXTURES
from PIL import Image

from skirmish import load, load_replay
from skirmish.cli import result_kinds as kinds
from skirmish.lab.reports.plots import figures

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
MORE_OUTPUTS = [
    (BATCH, "--report", "out.html"),
    (("tournament", "horde", "platoon"), "--report", "out.html"),
    (SWEEP, "--plot", "out.pdf"),
    (("odds", "table"), "--plot", "out.png"),
    (("odds", "bout", "melee=1", "melee=1"), "--plot", "out.png"),
    (("odds", "fight", "melee=1", "melee=1"), "--plot", "out.svg"),
    (("watch", BRAWL), "--export", "out.gif"),
    (("play", BRAWL), "--save", "out.json"),
    (BATCH, "--store", "out.db"),
]


def refuse(monkeypatch, wanted, number=errno.EACCES):
    """As Windows does for a file that Excel has open."""
    real = os.replace

    def replace(source, target):
        if wanted(Path(target)):
            raise OSError(number, os.strerror(number))
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.mark.parametrize(("command", "flag", "name"), OUTPUTS + MORE_OUTPUTS)
def test_other_files_are_never_replaced(cli, tmp_path, command, flag, name):
    table, page = b"roll,result\n1,Wolves\n", b"<!doctype html><title>My rules</title>"
    for content in (table, page, b"x", (FIXTURES / "campaign-1.json").read_bytes(), b"\0\xff\r" * 50_000):
        (tmp_path / name).write_bytes(content)
        ran = cli(*command, flag, name)
        assert (ran.code, ran.out) == (2, "") and name in ran.err and (tmp_path / name).read_bytes() == content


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


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_a_released_csv_is_replaced_only_by_its_own_command(cli, tmp_path, mark):
    released = {
        BATCH: "battle,winner,ending,rounds,timed_out,first,Łowcy points,B points,Łowcy wounds lost,B wounds lost",
        SWEEP: 'rounds,rules.cap,battles,"A, B wins",Blue wins,draws,score,low,high,mean_rounds',
        ("odds", "table"): "attack,defence 0,defence 1",
    }
    for own, headings in released.items():
        for command in released:
            (tmp_path / "a.csv").write_bytes(old := mark + f"{headings}\r\n1,2\r\n".encode())
            assert cli(*command, "--csv", "a.csv").code == (0 if command == own else 2)
            assert ((tmp_path / "a.csv").read_bytes() != old) == (command == own)
        (tmp_path / "a.csv").write_bytes(mark + f"{headings},my notes\r\n".encode())
        assert cli(*own, "--csv", "a.csv").code == 2


def test_a_released_replay_is_replaced_but_not_a_game_that_was_played(cli, tmp_path):
    shutil.copy(FIXTURES / "replay-1.json", "old.json")
    game = load_replay("old.json")
    evolve(game, players=(game.scenario.forces[0].name,)).save("game.json")
    assert cli(*RUN, "--save", "old.json").code == 0 and load_replay("old.json").scenario == load(BRAWL)
    assert cli(*RUN, "--save", "game.json").code == 2
    assert cli("run", "game.json", "--save", "game.json").code == 0 and load_replay("game.json").players


def test_pictures_and_plots_are_told_from_maps_and_from_each_other(cli, tmp_path):
    for suffix in ("png", "svg", "pdf"):
        figures.save(lambda figure: None, tmp_path / f"plot.{suffix}")
    for suffix in ("png", "gif"):
        cli("watch", BRAWL, "--seed", 1, "--set", "rounds=1", "--export", f"picture.{suffix}")
    Image.new("RGB", (1600, 900), (22, 24, 28)).save("map.png")
    Image.new("RGB", (1024, 576)).save("map.gif")
    (tmp_path / "map.svg").write_text('<?xml version="1.0"?><svg/>')
    (tmp_path / "rules.pdf").write_text("%PDF-1.4")
    for kind, stem, number in ((kinds.PLOT, "plot", 3), (kinds.PICTURE, "picture", 2)):
        assert [path.stem for path in tmp_path.iterdir() if kind.holds(path)] == [stem] * number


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
        def executemany(self, *arguments):
            raise sqlite3.OperationalError("database or disk is full")

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Full))
    assert cli(*SWEEP, "--store", "s.db", "--json").json["points"] == cli(*SWEEP, "--json").json["points"]
    assert caplog.text.count("disk is full") == 1
