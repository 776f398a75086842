"""Battle I of seed S is one battle, however it is asked for."""

import csv
import hashlib
import time
from concurrent.futures import ThreadPoolExecutor

import generated
import pytest
from helpers import program

from skirmish import Battle, load
from skirmish.battle import running
from skirmish.battle.running import Runner


def test_run_and_batch_agree_on_one_or_two_workers(cli, tmp_path):
    for workers in (1, 2):
        assert (
            cli("batch", "high-noon", "-n", 300, "--seed", 9, "--workers", workers, "--csv", f"{workers}.csv").code == 0
        )
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()
    rows = list(csv.reader((tmp_path / "1.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[0][:4] == ["battle", "winner", "ending", "rounds"] and len(rows) == 301
    for number in (0, 1, 7, 150, 299):
        ran = cli("run", "high-noon", "--seed", 9, "--battle", number, "--json").json
        assert rows[number + 1][:4] == [str(number), ran["winner"] or "", ran["ending"], str(ran["rounds"])]


@pytest.mark.parametrize("name", ["benchmark", "convoy", "high-noon", "bridge"])
def test_the_uncompiled_engine_plays_the_same_battle(cli, name):
    arguments = "run", name, "--seed", 2**63 + 5, "--battle", 3, "--json"
    assert program(*arguments, NUMBA_DISABLE_JIT="1").json == cli(*arguments).json


@pytest.mark.parametrize("seed", range(8))
def test_a_battle_does_not_depend_on_those_before_it(seed):
    scenario = generated.anything(seed, ("veteran", "rush"))
    whole = Runner(scenario).play(seed, 0, 60)
    for number in (1, 30, 59):
        assert Runner(scenario).play(seed, number, 1)[0] == whole[number]


SIGNATURES = {"veteran": "e83f37961aa3914e", "rush": "5c70770609ca67fa", "marshal": "f0b791dd557543ed"}


@pytest.mark.parametrize(
    ("red", "blue", "battles"), [("veteran", "veteran", 40), ("rush", "random", 20), ("marshal", "veteran", 1)]
)
def test_signature(red, blue, battles):
    """A speed-up must leave these alone. A change of play changes them, and must then be proved on the ladder."""
    scenario, digest = load("benchmark", {"Red.commander": red, "Blue.commander": blue}), hashlib.sha256()
    for number in range(battles):
        battle = Battle(scenario, 2026, number)
        battle.finish()
        played = [event.to_json() | {"reason": ""} for event in battle.events]
        played = [{key: told[key] for key in told if key not in ("weapon", "support")} for told in played]
        digest.update(repr(played).encode())
    assert digest.hexdigest()[:16] == SIGNATURES[red]


def test_two_threads_never_set_out_tables_at_once(monkeypatch):
    inside, seen, pack = [], [], running.pack_game

    def slowly(scenario):
        inside.append(scenario)
        time.sleep(0.02)
        seen.append(len(inside))
        return pack(inside.pop())

    monkeypatch.setattr(running, "pack_game", slowly)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(running.Runner, [load("bridge")] * 3))
    assert seen == [1, 1, 1]
