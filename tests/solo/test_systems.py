"""The three solo systems."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest
from helpers import REFERENCE, assert_near

from skirmish import SkirmishError, solo
from skirmish.solo import Character, Dice, Duel, Tables, Track


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, cases in REFERENCE["solo"].items() for case in cases]
)
def test_reference_odds(cli, kind, case):
    wanted, arguments = REFERENCE["solo"][kind][case], ("solo", kind, *case.split(" v "), "--odds", "--json")
    assert cli(*arguments, "--fractions").json == {"odds": wanted}
    assert cli(*arguments).json == {"odds": {key: float(Fraction(each)) for key, each in wanted.items()}}


def every_way(roll, dice, sides=6):
    outcomes = Counter(roll(Dice(rolls=faces)).outcome for faces in itertools.product(range(1, sides + 1), repeat=dice))
    return {outcome: Fraction(ways, sides**dice) for outcome, ways in outcomes.items()}


def possible(odds):
    return {outcome: chance for outcome, chance in odds.items() if chance and outcome != "twist"}


def rolled(size):
    return size if size > 0 else 2 - size


def test_odds_are_those_of_rolling_every_way():
    for size in range(-2, 5):
        assert possible(solo.test_odds(size)) == every_way(lambda dice, n=size: solo.test(n, dice), rolled(size))
    for pair in ((0, 0), (0, 2), (3, 0), (-1, 1), (1, 3), (2, 3)):
        assert possible(solo.contest_odds(*pair)) == every_way(
            lambda dice, p=pair: solo.contest(*p, dice), sum(map(rolled, pair))
        )
    for rank in range(3, 13):
        assert possible(solo.check_odds(rank)) == every_way(lambda dice, r=rank: solo.check(r, dice), 2)
    for score in range(21):
        assert possible(solo.outcome_odds(score)) == every_way(lambda dice, s=score: solo.outcome(s, dice), 2, 20)


@pytest.mark.parametrize(
    "duel",
    [Duel(7, 7), Duel(4, 5, 6, 10, True), Duel(9, 6, fear=3), Duel(6, 6, 9, 4, True, 12), Duel(12, 12, 2, 2, fear=4)],
)
def test_duel_odds_match_duels(duel):
    dice = Dice(1)
    outcomes = Counter(duel.fight(dice).outcome for _ in range(3000))
    for outcome, chance in duel.odds().items():
        assert_near(outcomes[outcome], 3000, chance)


def test_a_duel_by_hand():
    assert Duel(7, 7, 2, 2).odds()["win"] == Fraction(7, 12) / (1 - Fraction(5, 12) ** 2)
    fight = Duel(4, 7, 9, 6, variable_damage=True, fear=5).fight(Dice(rolls=[2, 2, 1, 1, 3, 3, 2, 3, 4, 4, 3, 3, 5, 5]))
    assert fight.outcome == "win" and [line.split("a hit for ")[1][0] for line in fight.story if "hit" in line] == list(
        "2113"
    )
    assert [line.split("against ")[1][0] for line in fight.story if "Fear" in line] == ["6", "6"]


def test_contests_with_wounds_match_their_odds():
    dice = Dice(1)
    wins = sum(solo.contest(3, 2, dice, wounds=3, injuries=1).outcome == "win" for _ in range(4000))
    assert_near(wins, 4000, solo.contest_odds(3, 2, wounds=3, injuries=1)["win"])


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        ("test 3 --stretch --difficulty 1 --push --rolls 6", {"outcome": "success", "setback": True}),
        ("test 1 --injuries 2 --rolls 6,6,6", {"outcome": "critical"}),
        ("test 1 --setback on-failure --rolls 4,1", {"outcome": "complication", "setback": False}),
        ("contest 1 2 --setback on-failure --rolls 5,2,5,2", {"outcome": "draw", "setback": False}),
        ("contest 3 2 --rolls 6,5,4,5,6", {"outcome": "draw"}),
        ("oracle 12 --rolls 3,3", {"outcome": "no-and"}),
        ("check 7 --plain --rolls 3,3", {"outcome": "no"}),
        ("outcome 11 --rolls 11,11", {"outcome": "failure", "twist": True}),
        ("progress trivial --score 15 --rolls 9", {"score": 20}),
        ("progress extreme", {"score": 1}),
        ("progress easy --static", {"score": 4}),
    ],
)
def test_real_dice(cli, arguments, fields):
    assert cli("solo", *arguments.split(), "--json").json.items() >= fields.items()


@pytest.mark.parametrize(
    ("table", "rolls", "words"),
    [
        ("character", "8,6,3,6", ["Sage", "Ascetic", "Knowledgeable", "Stranger in a strange land"]),
        ("character", "4,6,5,1", ["Monk", "Ascetic", "Perceptive", "Shrouded in mystery"]),
        ("character", "4,5,1,2,4", ["Monk", "Hearty", "Strong", "Vain", "Self-made"]),
        ("adventure", "1,1,2,6,6,6", ["ruler", "investigation", "wealth", "vehicle", "news", "space"]),
        (
            "adventure",
            "2,5,1,5,2,1",
            ["business", "captivity", "poverty", "yourself", "mistaken identity", "competition"],
        ),
        ("adventure", "3,6,6,1,1,2", ["friend", "elimination", "revenge", "person", "chance meeting", "treachery"]),
        ("genre", "1,5,6,4", ["Fantasy", "Steampunk"]),
        ("location", "3,6,2,4,5", ["Government", "Castle", "Forest", "Besieged"]),
    ],
)
def test_worked_examples(cli, table, rolls, words):
    results = cli("solo", "roll", table, "--rolls", rolls, "--json").json["results"]
    assert all(result["text"].startswith(word) for result, word in zip(results, words, strict=True))


def test_one_part_is_rolled_again(cli):
    results = cli("solo", "roll", "location", "--rolls", "1,1,2,3,5,6", "--reroll", "type", "--json").json["results"]
    assert [each["text"] for each in results] == [
        "Terminus",
        "Station / Coach House",
        "Village / Countryside",
        "Concealed / Camouflaged",
    ]


def test_own_tables_replace_and_extend(cli, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/weather.csv").write_text("Weight;Text\n3;Rain, again\n;Sun\n", "utf-8-sig")
    (tmp_path / "own/more.toml").write_text(
        '[event]\nextend = true\nrows = [{ text = "Storm", weight = 2, then = "weather" }]'
    )
    (tmp_path / "own/locale.txt").write_text("The moon\n")
    book = Tables(tmp_path / "own")
    assert book.odds("weather") == {"Rain, again": Fraction(3, 4), "Sun": Fraction(1, 4)}
    assert [each.text for each in book.roll("event", Dice(rolls=[8, 4]))] == ["Storm", "Sun"]
    assert (
        book.roll("location")[2].text == "The moon"
        and "Sun" in cli("solo", "roll", "own/weather.csv", "--rolls", 4).out
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('rows = [{ text = "x", then = "a" }]', "without end"),
        ('rows = [{ text = "x", then = "evnt" }]', "did you mean `event`?"),
        ('rows = [{ text = "x", weight = 0 }]', "a.toml:1"),
        ("rows = []", "either `rows` or `parts`"),
        ('format = 2\nrows = ["x"]', "newer Skirmish"),
    ],
)
def test_bad_tables(cli, tmp_path, text, words):
    (tmp_path / "a.toml").write_text(text)
    assert (ran := cli("solo", "roll", "a.toml")).code == 2 and words in ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("test 2 --rolls 4", "too few"),
        ("test 2 --rolls 4,5,6", "too many"),
        ("test 2 --rolls 4,7", "cannot show 7"),
        ("test 2 --rolls four", "whole numbers"),
        ("test 999999", "from -40 to 40"),
        ("check 13", "from 3 to 12"),
        ("duel 7 7 --fear 2", "Fear"),
        ("roll event --without event", "no part"),
        ("outcome 21", "from 0 to 20"),
        ("roll charactr", "did you mean `character`?"),
        ("character A B=4 C=3", "more than half"),
        ("character A B=3 C=3", "exactly 7"),
    ],
)
def test_bad_input(cli, arguments, words):
    ran = cli("solo", *arguments.split())
    assert (ran.code, ran.out) == (2, "") and words in ran.err


def test_injuries_and_healing():
    hero = Character.new("Kurox", "Hulking Beastman (3), Tracker 2, Mystic: 2").injured("a").injured("b").injured("c")
    assert not hero.is_out and hero.injured("d").is_out and hero.healed(["c", "a"], haven=True).injuries == ("b",)
    with pytest.raises(SkirmishError, match="one injury"):
        hero.healed(["a", "b"])


def test_a_concluded_thread_marks_its_parent_once_at_the_parents_rank():
    tracks = (
        Track("goal", "extreme"),
        Track("quest", "hard", 0, static=True, score=19),
        Track("errand", parent=1, score=18),
    )
    tracks, _ = solo.mark(tracks, 2, Dice(rolls=[6]))
    assert [(track.score, track.ending) for track in tracks] == [(1, None), (20, "full"), (20, "full")]
    assert solo.mark(tracks, 2)[0] == tracks


@pytest.mark.parametrize(
    ("rolls", "ending", "parent"), [([9, 9], "full", 1), ([9, 10], "mixed", 1), ([10, 20], "failure", 0)]
)
def test_a_full_clock_forces_the_outcome(rolls, ending, parent):
    tracks = solo.tick([Track("goal", "extreme"), Track("thread", parent=0, score=10, clock=2)], 1)[0]
    goal, thread = solo.tick(tracks, 1, Dice(rolls=rolls))[0]
    assert (thread.ending, thread.twist, goal.score) == (ending, ending == "full", parent)


def test_a_real_die_for_a_reroll_is_not_taken_for_an_optional_part(cli):
    ran = cli("solo", "roll", "character", "--rolls", "8,6,3,6,2", "--reroll", "background", "--json")
    assert ran.json["dice"] == [8, 6, 3, 2]
