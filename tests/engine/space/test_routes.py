"""Routes among walls are short, and the traffic on them is sensible."""

import heapq
import itertools
import math
import random

import generated_indoors
import numpy as np
import pytest
import shapely
from helpers import scenario
from referee import Referee
from referee_table import sight_and_cover

from skirmish import Action, Battle, check
from skirmish.battle.packing.game import pack_game
from skirmish.battle.running import Runner
from skirmish.engine import play
from skirmish.engine.data.codes import Fault
from skirmish.engine.questions import Ask
from skirmish.engine.space.sight import look
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.ground import ground_of


def wall(*points):
    return {"kind": "building", "line": [list(point) for point in points]}


# A wall across the table, with gaps at x = 10 and x = 22
TWO_GAPS = [wall((0, 18), (9.45, 18)), wall((10.55, 18), (21.45, 18)), wall((22.55, 18), (48, 18))]


def brute_force(room, start, end):
    """Dijkstra's method over every pair of the free ground's corners."""
    points = np.array([start, end, *shapely.get_coordinates(room.simplify(0.01))])
    roomy, walks, waiting = room.buffer(0.02), {}, [(0.0, 0)]
    shapely.prepare(roomy)
    while 1 not in walks:
        walk, place = heapq.heappop(waiting)
        if place not in walks:
            walks[place] = walk
            legs = shapely.linestrings(np.stack([np.broadcast_to(points[place], points.shape), points], axis=1))
            for other in set(np.flatnonzero(shapely.covers(roomy, legs))) - walks.keys():
                heapq.heappush(waiting, (walk + math.dist(points[place], points[other]), other))
    return walks[1]


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_routes_are_close_to_the_shortest(seed):
    chance = random.Random(seed)
    terrain = [*generated_indoors.rooms(chance, 3, 2, 7, 1), {"kind": "rocks", "circle": [10.5, 3.5, 1]}]
    table = scenario(
        [{"at": [1, 1]}], [{"at": [20, 13], "arrives": 9}], terrain=terrain, table={"width": 21, "depth": 14}
    )
    call, room = Runner(table).call, ground_of(table.table, table.terrain).standing_room(0.5)
    places = [(round(chance.uniform(0, 21), 2), round(chance.uniform(0, 14), 2)) for _ in range(12)]
    for start, end in itertools.pairwise(place for place in places if shapely.contains_xy(room, *place)):
        call.state.units[0].x, call.state.units[0].y = start
        call.question.kind, (call.question.x, call.question.y) = Ask.ROUTE, end
        assert play.drive(call, play.ANSWER) == Fault.LEGAL
        assert call.action.path.cost == pytest.approx(brute_force(room, start, end), rel=0.03)


@pytest.mark.parametrize("commander", ["rush", "veteran"])
def test_nobody_is_stuck_indoors(commander):
    for seed in range(20):
        runner = Runner(generated_indoors.brawl_indoors(seed, commander))
        assert not runner.play(seed, 0, 25)["timed_out"].any() and not runner.take_illegal_proposals(), seed


@pytest.mark.parametrize("seed", range(6))
def test_the_referee_passes_battles_among_doors_and_windows(seed):
    table, chance = generated_indoors.brawl_indoors(seed, "veteran"), random.Random(seed)
    battle, game = Battle(table, seed), pack_game(table)
    battle.finish()
    Referee(table).follow(battle.events)
    for _ in range(40):
        a, b = ((chance.randint(0, 28) / 2, chance.randint(0, 28) / 2 + 0.25, 0.5) for _ in range(2))
        seen, cover, cover_back = look(game, *a, *b)
        assert a == b or (cover if seen else None) == sight_and_cover(table, a[:2], a[2], b[:2], b[2])
        assert look(game, *b, *a) == (seen, cover_back, cover)


@pytest.mark.parametrize(("kind", "walks", "shoots"), [("door", True, False), ("window", False, True)])
def test_a_door_is_walked_through_and_a_window_shot_through(kind, walks, shoots):
    terrain = [*TWO_GAPS, {"kind": kind, "line": [[9.45, 18], [10.55, 18]]}]
    battle = Battle(scenario([{"attack": 3, "at": [10, 15]}], [{"at": [10, 24]}], terrain=terrain), 1)
    assert (battle.why_not(Action("Red.A", "advance", ((10, 20),))) is None) == walks
    assert (battle.why_not(Action("Red.A", "advance", target="Blue.A")) is None) == shoots


def test_a_door_needs_a_gap(tmp_path):
    terrain = [wall((0, 18), (40, 18)), {"kind": "door", "line": [[9, 18], [11, 18]]}]
    (tmp_path / "a.toml").write_text(as_toml(scenario([{"melee": 1}], [{"melee": 1}], terrain=terrain)))
    assert any("leave a gap" in each.message for each in check(tmp_path / "a.toml"))


def test_a_gap_that_is_held_is_gone_round():
    guard = {"melee": 8, "wounds": 30, "move": 0, "at": [10, 18]}
    way_out = {"kind": "exit", "at": [10, 30], "radius": 1, "force": "Red"}
    table = scenario([{"melee": 1, "at": [10, 8]}], [guard], terrain=TWO_GAPS, objectives=[way_out], rounds=4)
    assert (Runner(table).play(1, 0, 40)["winner"] == 0).mean() > 0.9


@pytest.mark.parametrize("commander", ["rush", "veteran"])
def test_a_crowd_files_through_a_gap_without_idling(commander):
    crowd = [{"melee": 6, "wounds": 3, "at": [7 + place, 4]} for place in range(6)]
    table = scenario(crowd, [{"move": 0, "wounds": 30, "at": [10, 34]}], terrain=TWO_GAPS, rounds=8)
    battle = Battle(changed(table, {"Red.commander": commander}), 1)
    while battle.position.round <= 3:
        battle.step()
    assert all(unit.at[1] > 19 for unit in battle.position.units.values())
