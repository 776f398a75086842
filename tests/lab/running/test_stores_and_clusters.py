"""Stores and clusters give the very numbers of a plain run."""

import contextlib
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time

import pytest
from attrs import evolve
from distributed import Client, LocalCluster
from helpers import CASES, FIXTURES, program

from skirmish import SkirmishError, balance, load, simulate, sweep
from skirmish.lab.running import executors
from skirmish.lab.running.store import KIND

SWEEP = "sweep", "benchmark", "--vary", "Red.Rifles.defence=2..4", "-n", "4000", "--json"


def stored_battles(path):
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"file:{path}?mode=rw", uri=True)) as database,
    ):
        return database.execute("SELECT total(battles) FROM jobs").fetchone()[0]
    return 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_resumes_to_the_same_numbers(cli, tmp_path, stop):
    command = [sys.executable, "-m", "skirmish", *SWEEP, "--store", "s.db", "--workers", "1", "--no-drill"]
    hearing = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731 - CI may ignore it
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hearing)
    while not stored_battles(tmp_path / "s.db"):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1] and 0 < stored_battles(tmp_path / "s.db") < 12_000
    resumed = cli(*SWEEP, "--store", "s.db").json
    assert resumed["points"] == cli(*SWEEP, "--seed", resumed["seed"]).json["points"]
    assert cli(*SWEEP, "--store", "s.db").json == resumed | {"seconds": 0}


def test_a_search_resumes_to_the_same_answer(tmp_path):
    def stop(done, planned):
        if done > 5000:
            raise KeyboardInterrupt

    question = load(CASES / "brawl.toml"), {"rules.cap": "3..6"}
    with pytest.raises(KeyboardInterrupt):
        balance(*question, seed=1, store=tmp_path / "s.db", progress=stop)
    assert stored_battles(tmp_path / "s.db") > 5000
    assert balance(*question, store=tmp_path / "s.db") == balance(*question, seed=1)


@pytest.mark.parametrize(
    ("change", "words"),
    [(["--seed", 2], "seed"), (["--set", "rounds=2"], "scenario"), (["--vary", "rounds=1"], "list of values")],
)
def test_a_store_from_other_inputs_is_refused(cli, tmp_path, change, words):
    arguments = "sweep", "benchmark", "--vary", "rules.cap=9,10", "-n", 10, "--store", "s.db"
    assert cli(*arguments).code == 0
    before = (tmp_path / "s.db").read_bytes()
    ran = cli(*arguments, *change)
    assert ran.code == 2 and f"another {words}" in ran.err and (tmp_path / "s.db").read_bytes() == before


@pytest.mark.parametrize("version", range(1, KIND.format + 1))
def test_each_store_format_opens_whole(tmp_path, version):
    store = shutil.copy(FIXTURES / f"store-{version}.db", tmp_path)
    result = sweep(load(CASES / "brawl.toml"), {"rules.cap": "4,10"}, 1000, store=store)
    assert (result.seed, result.seconds, [each.battles for each in result.points]) == (7, 0, [1000, 1000])


@pytest.mark.parametrize(
    ("harm", "words"), [("text", "not a Skirmish store"), ("cut", "damaged"), ("newer", "newer Skirmish")]
)
def test_a_bad_store_is_explained_and_left_alone(tmp_path, harm, words):
    good = (FIXTURES / "store-1.db").read_bytes()
    bad = {"text": b"my notes\n" * 99, "cut": good[:6000], "newer": good[:63] + b"\x09" + good[64:]}[harm]
    (tmp_path / "s.db").write_bytes(bad)
    with pytest.raises(SkirmishError, match=words):
        sweep(load(CASES / "brawl.toml"), {"rules.cap": "4,10"}, 1000, store=tmp_path / "s.db")
    assert (tmp_path / "s.db").read_bytes() == bad


def test_a_cluster_gives_the_local_numbers_even_when_a_worker_dies(monkeypatch):
    table, vary = load("benchmark"), {"Red.Rifles.defence": "2..4"}
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        address, doomed = cluster.scheduler_address, list(client.run(os.getpid).values())[:1]
        assert simulate(table, 1000, seed=1, scheduler=address) == simulate(table, 1000, seed=1)

        def kill_one(done, planned):
            if done > 500 and doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        assert sweep(table, vary, 4000, seed=1, scheduler=address, progress=kill_one) == sweep(
            table, vary, 4000, seed=1
        )
        assert not doomed
        monkeypatch.setattr(executors, "engine_version", lambda: "0.0.1")
        with pytest.raises(SkirmishError, match=r"this is Skirmish 0\.0\.1.*same version"):
            simulate(table, 10, scheduler=address)


def test_an_unreachable_scheduler_is_explained(cli, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = cli("batch", "benchmark", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert ran.code == 2 and "cannot reach a Dask scheduler" in ran.err


def test_a_web_address_is_refused_in_one_line():
    ran = program("batch", "benchmark", "--scheduler", "http://127.0.0.1:8787")
    assert ran.code == 2 and ran.err.count("\n") == 1 and "tcp://" in ran.err


def test_a_scheduler_that_dies_costs_one_line(tmp_path):
    def start(*words, **options):
        return subprocess.Popen([sys.executable, "-m", *map(str, words)], cwd=tmp_path, text=True, **options)

    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{spare.getsockname()[1]}"
    quiet = {"stderr": subprocess.DEVNULL}
    cluster = [
        start(
            "distributed.cli.dask_scheduler",
            "--host",
            address,
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            **quiet,
        ),
        start(
            "distributed.cli.dask_worker",
            address,
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            **quiet,
        ),
    ]
    try:
        Client(address, timeout=60).close()
        run = start(
            "skirmish", *SWEEP[:4], "-n", 10**6, "--store", "s.db", "--scheduler", address, stderr=subprocess.PIPE
        )
        while not stored_battles(tmp_path / "s.db"):
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.05)
        cluster[0].kill()
        said = [line for line in run.communicate()[1].splitlines() if not line.startswith(("Waiting", "Benchmark"))]
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    assert run.returncode == 2 and len(said) == 1 and address in said[0], said


def test_a_store_goes_on_with_a_bundled_scenario_that_is_then_retuned(tmp_path, monkeypatch, caplog):
    begun = simulate(load("bridge"), 20, store=tmp_path / "s.db")
    retuned = evolve(load("bridge"), rounds=3)
    monkeypatch.setattr("skirmish.lab.running.store._bundled", lambda: {"bridge": retuned})
    assert simulate(retuned, 20, store=tmp_path / "s.db") == begun and "retuned" in caplog.text
