"""Solo tables as rulebooks print them, and plain dice."""

import datetime
import itertools
from collections import Counter
from fractions import Fraction

import openpyxl
import pytest
from helpers import CASES
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmish import SkirmishError
from skirmish.solo import Dice, Tables

ROAD = {"Empty road": Fraction(1, 2), "Pedlar": Fraction(1, 3), "Ambush": Fraction(1, 6)}
LOOT = {"Key": Fraction(1, 2), "Ring": Fraction(3, 10), "Map": Fraction(1, 5)}
D66 = "".join(f"{tens}{units} Thing {tens}{units}\n" for tens in "123456" for units in "123456")


@pytest.fixture
def book(tmp_path):
    def book(text, suffix="txt"):
        (tmp_path / f"t.{suffix}").write_text(text, encoding="utf-8")
        return Tables(tmp_path / f"t.{suffix}")

    return book


def test_the_cases(caplog):
    cases = Tables(CASES / "tables")
    assert cases.odds("road") == cases.odds("road2") == cases.odds("road4") == ROAD
    assert cases.odds("wilds")["Nothing"] == cases.odds("bell")["Result 7"] == Fraction(1, 6)
    assert str(cases.roll("wilds", Dice(rolls=[6, 5]))[0]) == "wilds: Witch (2d6: 6 5)"
    assert cases.odds("total") == {"Rain": Fraction(1, 2), "Fog": Fraction(1, 6), "Storm": Fraction(1, 3)}
    assert list(cases.odds("weights").values()) == [Fraction(6, 10), Fraction(3, 10), Fraction(1, 10)]
    assert cases.odds("comment") == dict.fromkeys(["Dozing", "Playing dice", "Arguing"], Fraction(1, 3))
    vault = Tables(CASES / "tables" / "vault.md").odds("vault")
    assert vault == dict(zip(["2d6 rats", "A lamp", "A map"], ROAD.values(), strict=True))
    total, weights = caplog.messages
    assert "total.csv:5: `Total` is read as a row of totals" in total
    assert "weights.tsv:1: the numbers add up to 100, so they are read as chances" in weights


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", "Key 50%\nRing 30%\nMap 20%"),
        ("txt", "Key (50%)\nRing (30%)\nMap (20%)"),
        ("txt", "# Loot\n50% Key\n30% Ring\n20% Map"),
        ("csv", "Key,50\nRing,30\nMap,20"),
        ("csv", "Key;50\nRing;30\nMap;20"),
        ("tsv", '"Key"\t"50"\n"Ring"\t"30"\n"Map"\t"20"'),
        ("csv", "text,weight\n// the commonest\nKey,50%\nRing,30%\nMap,20%"),
    ],
)
def test_ways_to_give_chances(book, suffix, text):
    assert book(text, suffix).odds("t") == LOOT


def test_percentages_in_a_workbook_are_read_as_they_are_shown(tmp_path):
    sheets = openpyxl.Workbook()
    sheets.active.append(["text", "weight"])
    for line, (text, chance) in enumerate(LOOT.items(), 2):
        sheets.active.append([text, float(chance)])
        sheets.active[f"B{line}"].number_format = "0%"
    sheets.save(tmp_path / "loot.xlsx")
    assert Tables(tmp_path / "loot.xlsx").odds("loot") == LOOT


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", "1–3. Empty road\n4 — 5: Pedlar\n6) Ambush"),
        ("txt", "On the road\n\nD6 Result\n1−3 - Empty road\n4‑5 – Pedlar\n6+ Ambush"),
        ("txt", "1d6\tEncounter\n3 or less\tEmpty road\n4, 5\tPedlar\n6\tAmbush"),
        ("txt", "1 to 3 Empty\n  road\n4 or 5 Pedlar\n6 Ambush"),
        ("txt", "6 Ambush\n4-5 Pedlar\n1-3 Empty road"),
        ("txt", "Roll | Result\n--|--\n1-3 | Empty road\n4-5 | Pedlar\n6 | Ambush"),
        (
            "md",
            "---\ntag: road\n---\n# Road\n|d6|Who|\n|-|-|\n|1-3|Empty road|\n|4-5|Pedlar|\n|6|Ambush|\nDaily.",
        ),
        ("txt", "// by day\n1-3 Empty road\n4-5 Pedlar\n// rare\n6 Ambush"),
        ("txt", "1-3|Empty road\n4-5|Pedlar\n6|Ambush"),
        ("csv", "1-3,Empty road\n4-5,Pedlar\n6,Ambush"),
        ("csv", "text\n1-3 Empty road\n4-5 Pedlar\n6 Ambush"),
        ("csv", "The road;\n\nWho;Roll (d6)\nEmpty road;1-3\nPedlar;4-5\nAmbush;6,0"),
        ("csv", "d6,Result,d6,Result\n1-3,Empty road,6,Ambush\n4-5,Pedlar,,"),
        ("csv", "```csv\ntext,weight\nEmpty road,3\nPedlar,2\nAmbush,1\n```"),
        ("tsv", "Result\tWeight\nEmpty road\t3\nPedlar\t2\nAmbush\t1"),
        ("toml", 'rows = ["1-3 Empty road", "4-5 Pedlar", "6 Ambush"]'),
        ("toml", "rows=[{roll='1-3',text='Empty road'},{roll='4-5',text='Pedlar'},{roll=6,text='Ambush'}]"),
    ],
)
def test_ways_to_print_one_table(book, caplog, suffix, text):
    tables = book(text, suffix)
    assert tables.odds("t") == ROAD and not caplog.messages
    assert [tables.roll("t", Dice(rolls=[face]))[0].text for face in (3, 4, 6)] == list(ROAD)


@pytest.mark.parametrize(
    ("text", "rolls", "result", "chance"),
    [
        ("01-50 A\n51-95 B\n96-00 C", [100], "C", "1/20"),
        ("d%\n01-99 A\n00 B", [100], "B", "1/100"),
        ("00-09 A\n10-99 B", [100], "A", "1/10"),
        ("1-8 A\n9-0 B", [10], "B", "1/5"),
        (D66, [3, 5], "Thing 35", "1/36"),
        ("11-22 A\n23-66 B", [2, 2], "A", "2/9"),
        ("3-9 A\n10-18 B", [3, 3, 3], "A", "3/8"),
        ("Wilds (2d6)\n2-6 A\n7 B\n8+ C", [6, 6], "C", "5/12"),
        ("2d4+1\n3-5 A\n6-9 B", [2, 2], "A", "3/8"),
        ("1 2d6 wolves\n2 3 orcs", [2], "3 orcs", "1/2"),
        ("1 – 2d6 wolves\n2 – A troll", [1], "2d6 wolves", "1/2"),
        ("2d4\nA\nB\nC\nD\nE\nF\nG", [1, 4], "D", "1/4"),
        ("| d4 | Result | Effect |\n| 1 | Rain | Slow |\n| 2-4 | Sun | |", [1], "Rain: Slow", "1/4"),
    ],
)
def test_dice(book, text, rolls, result, chance):
    tables, dice = book(text), Dice(rolls=rolls)
    assert (tables.roll("t", dice)[0].text, dice.spare, tables.odds("t")[result]) == (result, 0, Fraction(chance))


@pytest.mark.parametrize(
    "rows",
    [
        ["10 gold", "50 gold", "100 gold"],
        ["1 gold", "10 gold", "100 gold"],
        ["2d6 wolves", "3 orcs", "A troll"],
        ["2 wolves", "2 bears", "3 orcs"],
        ["Event", "Rain, then fog", "Sun | moon"],
        ["+", "-", "Nothing"],
        ["Rain", "Fog", "1 wolf", "2 bears"],
    ],
)
def test_a_plain_list_keeps_its_quantities(book, rows):
    assert book("\n".join(rows)).odds("t") == dict.fromkeys(rows, Fraction(1, len(rows)))


@pytest.mark.parametrize(
    ("suffix", "text", "words"),
    [
        ("txt", "1-2 A\n5 B\n6 C", ":2: there is a gap: no row has 3-4 on d6"),
        ("txt", "1 A\n2 B\n4 C", ":3: there is a gap: no row has 3"),
        ("txt", "1-3 A\n3-6 B", ":2: the rows `1-3` and `3-6` overlap at 3"),
        ("txt", "1 A\n2 B\n2 C\n3 D", ":3: the rows `2` and `2` overlap"),
        ("txt", "d8\n1-3 A\n4-6 B", "no row has 7-8 on d8"),
        ("txt", "2d6\n1-6 A\n7-12 B", ":2: 2d6 cannot roll 1"),
        ("txt", D66.replace("34 Thing 34\n", ""), "no row has 34 on d66"),
        ("txt", "1 A 4 D\n2 B 5 E\n3 C 6 F", "two rows"),
        ("txt", "1 A\n2\n3 C\n4 D", ":2: the row `2` has no result"),
        ("csv", "d6,text\n03-Jan,A\n4-6,B", ":2: `03-Jan` is a date"),
        ("csv", "d6,text\n1-6,A\n,B", ":3: `B` needs a `roll`"),
        ("csv", "text,wieght\nA,1", "did you mean `weight`?"),
        ("csv", "weight\n3\n1", "only numbers"),
        ("csv", "Rain,3\nFog,1", "what are the numbers beside the results?"),
        ("tsv", "Rain\t3\nFog\t1", "what are the numbers beside the results?"),
        ("csv", "Rain,wet\nFog,cold", "head the columns"),
        ("md", "| d2 | A |\n|-|-|\n|1|B|\n|2|C|\nOr:\n| d2 | A |\n|-|-|", ":6: a second table starts here"),
        ("toml", 'die = "2d6"\nrows = ["A", "B"]', "needs 11 rows, and none has 4"),
        ("toml", 'die = "100d9999"\nrows = ["A"]', "too many totals"),
        ("toml", '[event]\nextend = true\nrows = ["2-7 A", "8-12 B"]', "single die"),
    ],
)
def test_a_fault_is_named(book, suffix, text, words):
    with pytest.raises(SkirmishError) as refusal:
        book(text, suffix)
    assert words in str(refusal.value)


BITS = [
    "1",
    "2",
    "0",
    "00",
    "6",
    "1-3",
    "4–6",
    "+",
    " ",
    " A",
    ",",
    "\t",
    "|",
    "\n",
    "\n",
    "d6",
    "2d4",
    "text",
    "weight",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(BITS), max_size=16), st.sampled_from(["t.txt", "t.csv"]))
def test_any_table_has_whole_odds_or_is_refused(tmp_path_factory, bits, name):
    (path := tmp_path_factory.mktemp("table") / name).write_text("".join(bits), encoding="utf-8")
    try:
        assert sum(Tables(path).odds("t").values()) == 1
    except SkirmishError as refusal:
        assert f"{name}:" in str(refusal)


def test_a_lost_last_row_is_suspected(book, caplog):
    book("01-50 A\n51-95 B")
    assert "the rows end at 95" in caplog.text


def test_each_sheet_of_a_workbook_is_a_table(cli, tmp_path):
    sheets = openpyxl.Workbook()
    for name, first in (("Road", "1-3"), ("Lane", "1–3")):
        sheet = sheets.create_sheet(name)
        for row in (["d6", "Result"], [first, "Empty road"], ["4-5", "Pedlar"], [6, "Ambush"]):
            sheet.append(row)
    sheets.save(tmp_path / "book.xlsx")
    assert Tables("book.xlsx").odds("lane") == ROAD
    assert "Ambush" in cli("solo", "roll", "book.xlsx#Road", "--rolls", 6).out
    assert "`Road` and `Lane`" in cli("solo", "roll", "book.xlsx").err
    sheet["A2"] = datetime.date(2024, 1, 3)
    sheets.save(tmp_path / "book.xlsx")
    assert "book.xlsx#Lane:2: `2024-01-03` is a date" in cli("solo", "roll", "book.xlsx#Lane").err


@pytest.mark.parametrize(
    ("dice", "rolls", "total"),
    [("2d6+1", "3,4", 8), ("D20 − 3", "1", -2), ("d66", "4,2", 42), ("d%", "00", 100), ("2d4-d6+2", "1,2,6", -1)],
)
def test_plain_dice(cli, dice, rolls, total):
    assert cli("solo", "roll", dice, "--rolls", rolls, "--json").json["total"] == total


def test_the_odds_of_plain_dice_are_those_of_rolling_every_way(cli):
    ways = Counter(a + b - c + 1 for a, b, c in itertools.product(range(1, 7), range(1, 7), range(1, 5)))
    odds = cli("solo", "roll", "2d6-d4+1", "--fractions", "--json").json["odds"]
    assert odds == {str(total): str(Fraction(count, 144)) for total, count in ways.items()}


@pytest.mark.parametrize("dice", ["0d6", "d0", "9999999d6"])
def test_dice_past_the_limits_are_refused(cli, dice):
    assert "1 to 100 dice" in cli("solo", "roll", dice).err
