import itertools

import pytest

from skirmish import Battle, load, simulate
from skirmish.lab.quick.evening import odds_study
from skirmish.lab.quick.library import bundled_library, find_contender
from skirmish.lab.quick.making import MISSIONS, quick_battle
from skirmish.lab.running.study import run_to_end
from skirmish.scenario.files.loading import bundled_scenarios

OWN_RULE = """
{top}
[[specials]]
name = "Fury"
when = "{when}"
do = ["{do}"]
[[forces]]
name = "Ours"
units = [{{ name = "Mob", miniatures = 4, melee = 3, agility = 5, specials = ["Fury"] }}]
[[forces]]
name = "Theirs"
units = [{{ name = "Idol", melee = 3 }}]
"""


def test_every_force_in_the_library_fights_on_either_side_and_against_itself():
    library = bundled_library()
    assert len(library) == 3 + 3 + 2 * len(bundled_scenarios())
    assert all(find_contender(each.address).force == each.force for each in library)
    pairs = [*zip(library, library[7:] + library[:7], strict=True), *((each, each) for each in library[::3])]
    for seed, (pair, mission) in enumerate(zip(pairs, itertools.cycle(MISSIONS))):
        scenario, notes = quick_battle(*pair, seed, mission)
        assert Battle(scenario, seed).finish() and not notes


@pytest.mark.parametrize("mission", MISSIONS)
def test_the_table_favours_neither_edge(mission):
    guard = find_contender("crossroads:Guard")
    assert simulate(quick_battle(guard, guard, 3, mission)[0], 600, seed=1).score.value == pytest.approx(0.5, abs=0.09)


@pytest.mark.parametrize("pair", [("platoon", "horde"), ("warband", "law")])
def test_evening_holds_on_other_dice(pair):
    scenario, _ = quick_battle(*map(find_contender, pair), 1, "battle")
    before, after = (run_to_end(odds_study(scenario, even, {"seed": 1})) for even in (False, True))
    assert before.is_lopsided and after.changes and not before.changes
    assert simulate(after.scenario, 600, seed=2).score.value == pytest.approx(0.5, abs=0.11)


def test_forces_keep_the_meaning_of_their_own_rules(tmp_path):
    (tmp_path / "a.toml").write_text(OWN_RULE.format(top='rules.agility = "inverted"', when="fighting", do="melee +1"))
    (tmp_path / "b.toml").write_text(OWN_RULE.format(top="", when="fighting", do="melee +3"))
    (tmp_path / "c.toml").write_text(OWN_RULE.format(top="", when="round end", do="Theirs scores 1"))
    a, b, c = (find_contender(f"{tmp_path / name}.toml:Ours") for name in "abc")
    scenario, _ = quick_battle(a, b, 1)
    assert [force.units[0].agility for force in scenario.forces] == [2, 5]
    assert sorted(rule.clauses[0].dos[0].amount for rule in scenario.rulebook.rules) == [1, 3]
    assert "Fury cannot work away from home" in quick_battle(c, find_contender("horde"), 1)[1][0]


def test_one_line_at_the_terminal(cli, tmp_path):
    ran = cli("quick", "platoon", "horde", "--text", "--seed", 1, "--save", "kept.toml")
    assert "The odds: Platoon" in ran.out and "Add --even" in ran.out and "Unit of the match" in ran.out
    assert load(tmp_path / "kept.toml").name == "Platoon against Horde"
    assert ran.out.endswith(cli("run", "kept.toml", "--seed", 1).out)
    assert "crossroads:Guard" in cli("quick").out
    for words, why in (
        (("swarm", "law"), "say which"),
        (("platon", "law"), "did you mean `Platoon`"),
        (("law",), "two"),
    ):
        assert (refused := cli("quick", *words)).code == 2 and why in refused.err
