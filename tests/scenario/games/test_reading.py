"""Game files, and the scenarios that their match-ups make."""

import pytest
from games import FIELD, GAME, GUARD, ORCS, RAID, write_game
from helpers import FIXTURES

from skirmish import ScenarioError, check, load


def fielded(scenario, side):
    return {line.name: line.count for line in scenario.forces[side].units if line.count}


def test_a_role_changes_only_the_lines_that_it_names_and_keeps_its_budget(tmp_path):
    game = write_game(tmp_path, "[rules]\ncap = 7")
    assert check(game) == check(tmp_path) == check(tmp_path / "raid.toml") == []
    raid, turned = load(f"{game}:raid:Guard:Orcs"), load(f"{game}:2:orcs:guard")
    assert (raid.rules.cap, raid.forces[1].points, raid.objectives[0].force) == (7, 0.5, "Guard")
    assert fielded(raid, 0) == {"Captain": 1, "Pike": 3, "Scout": 1} and fielded(raid, 1) == {"Boss": 1, "Grunt": 2}
    assert fielded(turned, 1) == {"Captain": 1, "Pike": 2} and turned.named("Brute")[0].unit.move == 6
    assert load(f"{game}:raid:Guard:Orcs", {"Orcs.Grunt.cost": 45}).named("Brute")[0].unit.move == 1


def test_the_list_that_is_found_does_not_depend_on_the_order_of_rows(tmp_path):
    head, *rows = ORCS.replace("Grunt,2,,20", "Grunt,2,,20,3,2,2,\nRunt,2,,20").splitlines()
    lists = []
    for order in (rows, rows[::-1]):
        game = write_game(tmp_path, Orcs="\n".join([head, *order]))
        lists.append(fielded(load(f"{game}:raid:Guard:Orcs"), 1))
    assert lists[0] == lists[1]


def test_a_mission_keeps_its_own_units_and_the_rules_that_name_its_roles(tmp_path):
    game = write_game(
        tmp_path, Orcs=ORCS.replace("keywords", "keywords,specials").replace("Leader", "Leader,Summon(Shaman)", 1)
    )
    (tmp_path / "field.toml").write_text(
        FIELD
        + 'units = [{ name = "Cart", wounds = 4 }]\n'
        + '[[triggers]]\nwhen = "round end"\ndo = ["North scores 1"]\n'
        + '[[triggers]]\nwhen = "round end"\ndo = ["North.Brute heals 1 wound"]\n'
    )
    with_orcs, with_guard = load(f"{game}:field:Guard:Orcs"), load(f"{game}:field:Orcs:Guard")
    assert [force.name for force in with_orcs.forces] == ["South", "North"] and "Guard as South" in with_orcs.name
    assert (len(with_orcs.triggers), len(with_guard.triggers)) == (2, 1) and fielded(with_guard, 1)["Cart"] == 1
    assert any(each.summoned for each in with_orcs.fielded())


@pytest.mark.parametrize(
    ("file", "text", "line", "words"),
    [
        (
            "game.toml",
            GAME.replace("least = 1, most = 1", "least = 4"),
            None,
            "can meet at least 4 Leader and a budget of 100",
        ),
        ("game.toml", GAME.replace('"Leader"', '"Leeder"'), None, "none of its units has the keyword Leeder"),
        ("game.toml", GAME.replace("most = 1", "most = 0"), 5, "a `least` of 1, but a `most` of 0"),
        ("game.toml", GAME.replace("raid.toml", "rad.toml"), 4, 'no file "rad.toml"'),
        ("game.toml", GAME.replace("raid.toml", "field.toml"), 4, "two missions are named Field"),
        ("game.toml", GAME.replace("book", "boo"), 3, "no roster file"),
        ("game.toml", GAME.replace("budget", "budgit"), 2, "did you mean `budget`"),
        ("game.toml", "format = 2\n" + GAME, 1, "newer Skirmish"),
        ("game.toml", GAME + '[[expect]]\nbetween = [0, 1]\nfaction = "Orks"', 6, "no faction `Orks`"),
        ("raid.toml", RAID.replace("move = 1", "move = -1"), 11, "`move` must be"),
        ("raid.toml", RAID.replace("70", "20"), 5, "as Keeper on Raid, no list of"),
        ("raid.toml", RAID.replace('force = "Raider"', 'units = ["Brut"]'), 4, "no unit `Brut`"),
        ("field.toml", "rounds = 3", 1, "exactly two"),
    ],
)
def test_mistakes_are_located(tmp_path, cli, file, text, line, words):
    game = write_game(tmp_path)
    (tmp_path / file).write_text(text)
    first = next(each for each in check(game) if each.severity == "error")
    assert (first.file, first.line) == (str(tmp_path / file), line) and words in first.message
    for command in (["tournament", game], ["armies", game], ["sheet", game, "a.html"]):
        ran = cli(*command)
        assert ran.code == 2 and words in ran.err


def test_likely_mistakes_are_warned_of_once(tmp_path):
    game = write_game(tmp_path, "[rules]\ncap = 4", Guard=GUARD.replace("Pike,,,3", "Pike,,,4"))
    (tmp_path / "field.toml").write_text(FIELD + 'units = [{ name = "Brut", base = 2 }]\n[rules]\ncap = 9')
    said = [each.message for each in check(game)]
    for words in ("`cap` is set by the game", "did you mean `Brute`", "Guard costs 120, over", "Orcs.Boss has 5 melee"):
        assert sum(words in each for each in said) == 1


def test_a_game_is_not_taken_for_a_scenario(tmp_path):
    with pytest.raises(ScenarioError, match="this is a whole game"):
        load(write_game(tmp_path))


@pytest.mark.parametrize("more", [(), ("--roster", "book.xlsx"), ("--roster", "horde", "platoon")])
def test_new_makes_a_game_that_works(cli, tmp_path, more):
    write_game(tmp_path)
    assert cli("new", "mine", "--game", *more).code == 0
    assert cli("tournament", "mine.toml", "-n", 2, "--json").json["game"] == "mine"
    (tmp_path / "mine/wells.toml").write_text("# mine")
    assert "would be lost" in cli("new", "mine", "--game", *more).err


def test_format_1_still_opens(cli):
    folder = FIXTURES / "game-1"
    assert fielded(load(f"{folder / 'game.toml'}:raid:Guard:Orcs"), 1) == {"Boss": 1, "Grunt": 2}
    assert (
        cli("tournament", folder / "game.toml", "-n", 2, "--since", folder / "result.json", "--json").json["compared"]
        == 2
    )


def test_a_faction_with_no_list_is_given_one_and_a_free_unit_does_not_pad_it(cli, tmp_path):
    game = write_game(tmp_path, Orcs="name,count,cost,melee,keywords\nBoss,0,40,5,Leader\nGrunt,0,30,3,\nRat,0,0,1,\n")
    assert fielded(load(f"{game}:field:Guard:Orcs"), 1) == {"Boss": 1, "Grunt": 2, "Rat": 1}
    assert cli("armies", game, "-n", 20, "--set", "Orcs.Rat.most=1").code == 0
