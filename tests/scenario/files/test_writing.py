"""Changing a file keeps its comments and layout."""

import random
import re

import pytest
from attrs import evolve

from skirmish import load
from skirmish.scenario.files import writing
from skirmish.scenario.files.loading import bundled_scenarios, changed
from skirmish.scenario.files.source import comments_in
from skirmish.scenario.files.starter import starter_text
from skirmish.scenario.merging import merged
from skirmish.tabletop.screens.editor import parts

INLINE = """\
# All on few lines
terrain = [{kind = "wood", circle = [9, 9, 2]}, {kind = "wall", rect = [1, 20, 5, 1]}]  # two pieces
rules.cap = 9

[[FORCES]]
Units = [
    {name = "A", DEFENSE = "2", range = '12"'},  # the first
    {name = "B"},
]

[[FORCES]]
units = [{name = "C"}]
"""


def saved(tmp_path, text, change):
    (path := tmp_path / "a.toml").write_text(text)
    wanted = change(load(path))
    writing.save(wanted, path, path)
    assert load(path) == wanted
    return path.read_text()


def test_only_what_changed_is_touched(tmp_path):
    before = starter_text()
    after = saved(
        tmp_path, before, lambda s: changed(s, {"Red.Rifles.defence": 5, "Blue.Raiders.fear": 6, "rounds": None})
    )
    wanted = before.replace("defence = 3  #", "defence = 5  #").replace("twice this\n", "twice this\nfear = 6\n")
    assert after == re.sub(r"rounds = 6.*\n", "", wanted) + "\n# leave this out to fight to the finish\n"


def test_a_comment_stays_above_its_table(tmp_path):
    def change(scenario):
        scenario = parts.removed(scenario, ("terrain", 1))
        return parts.added(scenario, ("forces", 1, "units"), parts.new_unit(scenario, (5.0, 20.0)))[0]

    after = saved(tmp_path, starter_text(), change)
    assert "each round.\n[[objectives]]" in after and "too often.\n[[expect]]" in after


@pytest.mark.parametrize("seed", range(40))
def test_any_edits_keep_every_comment_and_spelling(tmp_path, seed):
    chance = random.Random(seed)
    text = (starter_text(), INLINE, bundled_scenarios()["benchmark"].read_text())[seed % 3]

    def change(scenario):
        for step in range(chance.randint(1, 6)):
            where, deed = chance.choice(list(parts.pieces(scenario))), chance.randrange(5)
            if deed == 0 and (where[0] != "forces" or where[-1] > 0):
                scenario = parts.removed(scenario, where)
            elif deed == 1:
                scenario = parts.added(scenario, ("terrain",), parts.new_terrain("wood", "polygon", (step + 9, 9.5)))[0]
            elif deed == 2:
                scenario = parts.added(scenario, ("forces", step % 2, "units"), parts.new_unit(scenario, None))[0]
            elif deed == 3:
                scenario = changed(scenario, {"rules.cover": "best", "table.width": 50, "first": "Red"})
            else:
                scenario = parts.with_typed(scenario, where, "name", f'#{step} "é"')
        return scenario

    after = saved(tmp_path, text, change)
    assert set(comments_in(after)) == set(comments_in(text)) and after.splitlines()[0] == text.splitlines()[0]


def test_a_roster_is_never_written_to(tmp_path):
    (tmp_path / "out").mkdir()
    (roster := tmp_path / "r.csv").write_text("name,melee\nA,3\n")
    (path := tmp_path / "a.toml").write_bytes(
        b'[[forces]]\r\nroster = "r.csv"\r\n[[forces]] # mine\r\nroster = "r.csv"\r\n'
    )
    wanted = load(path, {"Blue.A.melee": 4})
    writing.save(wanted, path, target := tmp_path / "out" / "b.toml")
    assert load(target) == wanted and roster.read_text() == "name,melee\nA,3\n"
    assert b'roster = "../r.csv"\r\n[[forces]] # mine\r\n' in target.read_bytes()


def test_two_sets_of_changes_are_joined():
    base = load("crossroads")
    mine = parts.removed(changed(base, {"rounds": 3, "terrain.Copse.cover": 3}), ("terrain", 0))
    theirs = changed(base, {"rounds": 9, "Horde.Troll.melee": 2, "terrain.Copse.sight": "clear"})
    both = changed(mine, {"Horde.Troll.melee": 2, "terrain.Copse.sight": "clear"})
    assert (merged(base, mine, theirs), merged(base, theirs, mine)) == (both, evolve(both, rounds=9))
