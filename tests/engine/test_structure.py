"""The engine's frame: the spatial index, kept routes and declared events."""

import json
import random
import subprocess
import sys

import generated
import numba
import pytest
import shapely
from attrs import evolve
from helpers import CASES, FIXTURES
from referee import Referee, away, sight_and_cover

from skirmish import Battle, check, load, load_replay
from skirmish.battle.packing.game import pack_game
from skirmish.battle.running import Runner
from skirmish.engine.data import events
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.log import Log, emit
from skirmish.engine.space.movement import ground_on
from skirmish.engine.space.sight import look
from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Terrain


@pytest.mark.parametrize("pieces", [10, 30, 45, 100, 256])
def test_the_index_finds_what_a_scan_does(pieces):
    chance = random.Random(pieces)
    terrain = tuple(
        Terrain(kind=chance.choice(("rocks", "wall")), circle=(chance.uniform(0, 48), chance.uniform(8, 28), 0.2))
        for _ in range(pieces)
    )
    table = evolve(load("benchmark"), terrain=terrain)
    game, rocks = pack_game(table), [shape_of(piece) for piece in terrain if piece.kind == "rocks"]
    unit = game.opening.units[0]
    for _ in range(40):
        a = chance.uniform(0, 48), chance.uniform(0, 36)
        b = a[0] + chance.uniform(-9, 9), a[1] + chance.uniform(-9, 9)
        barred = any(away(rock, shapely.LineString([a, b])) < unit.radius for rock in rocks)
        assert (ground_on(game, unit, *a, *b) != NOBODY) == barred
        sighting = look(game, *a, 0.5, *b, 1.0)
        assert (sighting.cover if sighting.seen else None) == sight_and_cover(table, a, 0.5, b, 1.0)


@pytest.mark.parametrize("name", ["round-walls", "long-way-round"])
def test_kept_routes_are_legal_and_do_not_depend_on_earlier_battles(name):
    table = load(CASES / f"{name}.toml")
    runner = Runner(table)
    whole = runner.play(1, 0, 30)
    assert any(roadmap.built for roadmap in runner.call.planner.search.atlas.roadmaps)
    for number in (29, 7):
        assert Runner(table).play(1, number, 1)[0] == whole[number]
    fought = Battle(table, 1)
    fought.finish()
    Referee(table).follow(fought.events)


def test_dense_terrain_is_played_legally():
    fought = Battle(generated.scaled(1, 10, 1), 1)
    fought.finish()
    Referee(fought.scenario).follow(fought.events)


def test_a_lattice_passes_check():
    assert not [problem for problem in check(CASES / "lattice.toml") if problem.severity == "error"]


def test_an_older_replay_takes_each_later_step(tmp_path, monkeypatch):
    from skirmish.battle.replays import migrations

    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, lambda stored: stored | {"seed": stored["luck"]}])
    stored = json.loads((FIXTURES / "replay-1.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(stored | {"seed": None, "luck": 77}))
    assert load_replay(tmp_path / "a.json").seed == 77


def test_an_event_with_a_number_missing_does_not_compile():
    def forgetful(log):
        emit(log, events.Score, (0, 0, 100))

    with pytest.raises(Exception, match="Score takes 6 numbers, not 3"):
        numba.njit(forgetful)(Log())


def test_asking_the_profiles_needs_no_numba():
    script = "import sys, skirmish as s; s.check('crossroads'); s.shot_odds(3, 1); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
