"""Streams that fail, signals and other mishaps end in one clear line."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import CASES, FIXTURES

from skirmish.cli.stopping import heeding_signals

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's devices and file names")


def hearing():
    """CI may start us with signals ignored."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def python(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": hearing} | options
    return subprocess.run([sys.executable, *map(str, arguments)], text=True, check=False, timeout=120, **options)


@pytest.fixture
def deaf_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w", buffering=1) as pipe:
        yield pipe


@pytest.mark.parametrize("command", [["--help"], ["schema"], ["odds", "table"], ["solo", "roll", "event"]])
def test_a_full_or_closed_stdout_gets_one_line(cli, monkeypatch, command):
    with Path("/dev/full").open("w") as full:
        for stream, cause in ((full, "no space left on device"), (None, "standard output is closed")):
            with monkeypatch.context() as patch:
                patch.setattr(sys, "stdout", stream)
                ran = cli(*command)
            assert ran.code == 2 and ran.err.endswith(f"Error: cannot print the results: {cause}\n")


def test_python_adds_nothing_as_it_exits():
    with Path("/dev/full").open("w") as full:
        done = python("-m", "skirmish", "--version", stdout=full)
    assert (done.returncode, done.stderr) == (2, "Error: cannot print the results: no space left on device\n")


@pytest.mark.parametrize(
    ("command", "code"), [(["check", "bad.toml"], 1), (["check", "bridge", "--json"], 0), (["odds", "table"], 0)]
)
def test_a_reader_that_has_gone_changes_no_exit_code(cli, monkeypatch, deaf_pipe, command, code):
    Path("bad.toml").write_text("rounds = -1")
    monkeypatch.setattr(sys, "stdout", deaf_pipe)
    assert cli(*command) == (code, "", "")


def test_a_lost_stderr_spoils_no_result(cli, monkeypatch, deaf_pipe):
    for stream in (deaf_pipe, None):
        monkeypatch.setattr(sys, "stderr", stream)
        assert cli("odds", "table", "--csv", "a.csv", "--json").json["attack"] and cli("frolic") == (2, "", "")


@pytest.mark.parametrize("module", ["skirmish.cli.stopping", "cyclopts", "skirmish.errors", "shapely"])
def test_ctrl_c_during_start_up_gets_one_line(module):
    script = f"""
import runpy, signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("skirmish")"""
    done = python("-c", script, "check", "bridge")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "Stopped.\n")


@pytest.fixture
def ctrl_c():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda *_: signal.raise_signal(signal.SIGINT)
    assert signal.signal(signal.SIGINT, usual) is signal.default_int_handler


def test_ctrl_c_is_not_lost_in_a_library(ctrl_c, capsys):
    with pytest.raises(KeyboardInterrupt), heeding_signals():
        try:
            ctrl_c()
        except KeyboardInterrupt:
            sys.excepthook(*sys.exc_info())
            raise ImportError("NumPy's C extensions failed") from None
    assert capsys.readouterr().err == ""
    with pytest.raises(KeyboardInterrupt), heeding_signals():
        type("Module", (), {"__del__": ctrl_c})()
        for _ in range(3000):
            time.sleep(0.01)
    with pytest.raises(ImportError), heeding_signals():
        raise ImportError("a real fault")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_request_to_end_leaves_no_draft(tmp_path, number):
    script = f"import os, runpy; os.fsync = lambda _: os.kill(os.getpid(), {number:d}); runpy.run_module('skirmish')"
    done = python("-c", script, "odds", "table", "--csv", "a.csv", cwd=tmp_path)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (128 + number, "Stopped.\n", [])


def test_a_batch_that_is_ended_leaves_no_rows_behind(cli, tmp_path, monkeypatch):
    def end(*_):
        assert signal.getsignal(signal.SIGTERM) not in (signal.SIG_DFL, signal.SIG_IGN) and any(tmp_path.iterdir())
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("skirmish.cli.output._ProgressLines.__call__", end)
    assert cli("batch", CASES / "brawl.toml", "--csv", "a.csv") == (143, "", "Stopped.\n")
    assert not any(tmp_path.iterdir())


def test_what_the_system_refuses_gets_one_line(cli):
    Path("loop").symlink_to("loop")
    for command in (["new", "x" * 300], ["odds", "table", "--csv", "x" * 300], ["run", "bridge", "--save", "loop/a"]):
        ran = cli(*command)
        assert ran.code == 2 and ran.err.count("\n") == 1


def nested(depth):
    export = json.loads((FIXTURES / "campaign-1.json").read_text())
    del export["steps"][1:]
    export["steps"][0]["state"]["tracks"][1:] = [{"name": f"Thread {n}", "parent": n} for n in range(depth - 1)]
    Path("deep.json").write_text(json.dumps(export))
    return "deep.json"


def test_tracks_nested_past_the_limit_are_refused(cli, monkeypatch):
    ran = cli("campaign", "import", nested(1500), "a.db")
    assert ran == (2, "", "Error: cannot import deep.json: its tracks are nested 1,500 deep, and the limit is 1,000\n")
    assert "Thread 998" in cli("campaign", "import", nested(1000), "a.db").out
    Path("script").write_text("thread One more\nparent: 1000\n")
    with Path("script").open() as script:
        monkeypatch.setattr(sys, "stdin", script)
        assert "only 1,000 deep" in cli("campaign", "play", "a.db").err
