"""Rosters as people keep them: in workbooks, in old encodings, and under other games' headings."""

import datetime
import io
import re
import shutil
import sys
import zipfile

import openpyxl
import pytest
from helpers import CASES

from skirmish import ScenarioError, check, load
from skirmish.files import write_csv
from skirmish.scenario.files.loading import read_file
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.model import Unit

FILES = CASES / "files"
KINDS = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
ORCS = (
    Unit(name="Jäger", count=2, miniatures=5, melee=3, move=7.5, cost=13.125),
    Unit(name="Troll", melee=5, wounds=6, move=7.5, base=2, flies=True, cost=60),
)


def units(path):
    return load_roster(path)[0].units


def refusal(path):
    with pytest.raises(ScenarioError) as refused:
        load_roster(path)
    return str(refused.value)


@pytest.fixture
def typed(tmp_path):
    def typed(text, name="r.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return typed


@pytest.fixture
def workbook(tmp_path):
    def workbook(*rows, merge=(), formats=(), hide=(), **cells):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cell, value in cells.items():
            book.active[cell] = value
        for cell, code in formats:
            book.active[cell].number_format = code
        for each in hide:
            (book.active.row_dimensions if isinstance(each, int) else book.active.column_dimensions)[each].hidden = True
        for each in merge:
            book.active.merge_cells(each)
        book.save(tmp_path / "army.xlsx")
        return tmp_path / "army.xlsx"

    return workbook


@KINDS
def test_a_sheet_gives_its_formulas_values_and_merged_cells(kind):
    force, warnings = load_roster(FILES / f"armies.{kind}#Orcs")
    assert (force.name, force.units) == ("Orcs", ORCS) and [each.line for each in warnings] == [6]
    assert units(FILES / f"armies.{kind}#old") == (Unit(name="Slingers", attack=1),)


@KINDS
def test_a_workbook_is_not_guessed_at(kind):
    assert f": `Orcs` and `Elves #2`; name one, as in `armies.{kind}#Orcs`" in refusal(FILES / f"armies.{kind}")
    assert "did you mean `Orcs`?" in refusal(FILES / f"armies.{kind}#Orc")
    assert "#2:2: `wounds` is a formula that gives #DIV/0!" in refusal(FILES / f"armies.{kind}#Elves #2")


@KINDS
def test_a_damaged_workbook_is_refused(kind, tmp_path):
    whole = (FILES / f"armies.{kind}").read_bytes()
    for raw in (b"", whole[: len(whole) // 2], b"name,melee\nA,1\n"):
        (path := tmp_path / f"a.{kind}").write_bytes(raw)
        assert "damaged" in refusal(path)


def test_an_xls_whose_sectors_form_a_ring_is_refused(tmp_path):
    raw = bytearray((FILES / "armies.xls").read_bytes())
    raw[1660] = 1
    (tmp_path / "a.xls").write_bytes(raw)
    assert "damaged" in refusal(tmp_path / "a.xls")


def test_a_sheet_serves_wherever_a_roster_does(cli, tmp_path, monkeypatch):
    shutil.copy(FILES / "armies.ods", tmp_path)
    assert cli("new", "a.toml", "--roster", "armies.ods#Orcs", "horde").code == 0
    assert (
        load("a.toml").forces[0].units == load("benchmark", {"Red.roster": "armies.ods#Orcs"}).forces[0].units == ORCS
    )
    assert tmp_path / "armies.ods" in read_file(tmp_path / "a.toml").files
    assert cli("check", "armies.ods#Orcs").code == 0
    assert [each.file for each in check(".") if each.severity == "error"] == ["armies.ods#Elves #2"]
    assert "this is a roster" in cli("run", "armies.ods#Orcs").err
    assert "Orcs" in cli("tournament", "armies.ods#Orcs", "armies.ods#Old", "-n", 6, "--on", "benchmark").out
    monkeypatch.setattr(sys, "stdin", io.StringIO("warband: armies.ods#Orcs\n"))
    assert "Troll" in cli("campaign", "new", "c.db").out


def test_a_lone_sheet_needs_no_name_and_a_unit_may_be_merged_over_its_weapons(workbook):
    rows = ["name", "weapon", "attack", "defence"], ["Tank", None, 2, 4], [None, "Gun", 6]
    (tank,) = units(workbook(*rows, merge=["A2:A3", "D2:D3"]))
    assert (tank.defence, tank.weapons[0].attack) == (4, 6)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"B2": "=1+1"}, ":2: `wounds` is a formula with no saved value"),
        ({"B2": datetime.date(2024, 3, 2)}, ":2: `wounds` must be"),
        ({"CL1000000": 1}, "reaches row 1,000,000 and column 90"),
    ],
)
def test_a_cell_that_cannot_be_trusted_is_refused(workbook, cells, words):
    assert words in refusal(workbook(["name", "wounds"], ["A", 2], **cells))


def test_a_workbook_that_unpacks_to_an_absurd_size_is_refused(workbook, tmp_path):
    with zipfile.ZipFile(path := workbook(["name"], ["A"]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", b" " * 2**25)
    assert "unpacks to 32 MB" in refusal(path)
    with zipfile.ZipFile(FILES / "armies.ods") as whole, zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        for name in whole.namelist():
            wide = b'<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="99"/>'
            rows = b'<table:table-row table:number-rows-repeated="999999">%s</table:table-row></table:table>' % wide
            archive.writestr(name, whole.read(name).replace(b"</table:table>", rows, 1))
    assert "over the limit of 2,000,000 cells" in refusal(tmp_path / "a.ods")


def test_plain_synonyms_are_read(typed):
    assert units(FILES / "unit-hp.csv")[1] == Unit(name="Hill Troll", melee=5, defence=4, wounds=6, range=0)
    roster = typed("Unit name,Qty.,Models,Health,Atk,Def,Armor,Pts,Speed cm\nA,2,3,4,5,6,1,70 pts,25.4\n")
    wanted = Unit(name="A", count=2, miniatures=3, wounds=4, attack=5, defence=6, armour=1, cost=70, move=10)
    assert units(roster) == (wanted,)


def test_a_doubtful_heading_is_refused_until_it_is_renamed_or_marked_as_notes(typed):
    text = (FILES / "headings.csv").read_text()
    assert re.fullmatch(r".*:1: the column `Morale` .* did you mean `fear`.*`#Morale`", refusal(FILES / "headings.csv"))
    for heading, fear in (("Fear", 7), ("#Morale", None)):
        force, warnings = load_roster(typed(text.replace("Morale", heading)))
        assert (force.units[0].count, force.units[0].cost, force.units[0].fear, warnings) == (2, 100, fear, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("attack,melee\n1,2", "no column names the units"),
        ("name,melee,Wunden\nA,1,6", "`Wunden` is not a stat"),
        ("name,melee,Save\nA,1,4+", "did you mean `defence`"),
        ("name,melee,stanse\nA,1,hold", "did you mean `stance`"),
        ("name,melee,hiden\nA,1,yes", "did you mean `hidden`"),
        ("name,melee,pierse\nA,1,2", "did you mean `pierce`"),
        ("name,melee,armour\nA,1,12", "`armour` must be"),
        ("name,melee,damage\nA,1,2d6", "`damage` must be"),
        ("name,melee,armour\nA,1,2\nB,1,Plate\nC,1,Mail", "`armour` must be"),
        ("name,melee,pierce,pierce\nA,1,2,3", "both `pierce`"),
        ("name,wounds,HP\nA,,6", "both `wounds`"),
        ("name,,melee\nA,3,1", "column 2 has numbers but no heading"),
        ("A,1,2\nname,melee,defence\nB,1,2", ":1: this row has stats, but is above the headings"),
        ("name,melee,defence\nA,1,2\nname,defence,melee\nB,1,2", ":3: these headings differ"),
        ("name,melee\n#REF!,1", "a formula that gives #REF!"),
        ("name,melee,wounds\nA,1,-", "not a dash"),
        ("name,melee,Base (mm)\nA,1,25x50", 'use "35mm"'),
    ],
)
def test_no_stat_is_dropped_without_an_error(typed, text, words):
    assert words in refusal(typed(text))


def test_a_hash_may_mean_number_of(typed):
    assert load_roster(FILES / "hash.csv")[0].units == (Unit(name="Rifles", miniatures=5, attack=4, range=24),)
    for heading in ("#Models", "# models", "No. of Models", "Models #", "Number of figures"):
        assert units(typed(f"name,{heading},melee\nA,5,1"))[0].miniatures == 5
    assert "did you mean `attack`" in refusal(typed("name,# Attacks,melee\nA,5,1"))
    for heading in ("#Attacks", "# Wibbles"):
        (warning,) = load_roster(typed(f"name,{heading},melee\nA,5,1"))[1]
        assert f"`{heading}` is read as notes" in warning.message


def test_lines_that_a_spreadsheet_has_put_in_one_cell_are_read(typed, workbook):
    wanted = Unit(name="Chief", move=6, melee=5, wounds=6)
    assert units(FILES / "quoted-lines.csv")[0] == wanted
    assert units(typed('name,move,melee,wounds\n"Chief,""6"""""",5,6"')) == (wanted,)
    assert units(workbook(["name;move;melee;wounds"], ["Chief;6;5;6"])) == (wanted,)


@pytest.mark.parametrize(
    ("code", "shown"),
    [('0" cm"', "25 cm"), ("0.0\\ \\m\\m", "25 mm"), ('0\\"', '25"'), ("#,##0.00", "25"), ('[>9]0"cm";0', "25cm")],
)
def test_a_cell_means_what_its_format_shows(typed, workbook, code, shown):
    book = workbook(["name", "melee", "move"], ["A", 1, 25], formats=[("C2", code)])
    assert units(book) == units(typed(f"name,melee,move\nA,1,{shown}"))


def test_hidden_rows_and_columns_are_used_and_named(workbook):
    force, (warning,) = load_roster(workbook(["name", "melee", "wounds"], ["A", 1, 2], ["B", 3, 4], hide=[3, "C"]))
    assert force.units[1] == Unit(name="B", melee=3, wounds=4)
    assert "row 3 (`B`) and column C (`wounds`) are hidden" in warning.message


def test_the_limit_on_units_counts_only_those_fielded(typed):
    rows = "".join(f"Spare {n},0,1\n" for n in range(1024))
    assert len(units(typed(f"name,count,melee\n{rows}Guard,1,2"))) == 1025


def test_check_takes_a_whole_workbook_and_a_bundled_roster(cli, tmp_path):
    shutil.copy(FILES / "armies.xlsx", tmp_path)
    assert {each.file for each in check("armies.xlsx")} == {"armies.xlsx#Orcs", "armies.xlsx#Elves #2"}
    assert cli("check", "warband").code == 0


def test_another_programs_file_is_named(typed, tmp_path):
    xml = '<?xml version="1.0"?>\n<roster xmlns="http://www.battlescribe.net/schema/rosterSchema"/>'
    with zipfile.ZipFile(tmp_path / "army.rosz", "w") as archive:
        archive.writestr("army.ros", xml)
    for path in (tmp_path / "army.rosz", typed(xml, "army.ros"), typed(xml, "army.csv")):
        assert re.search("this is a BattleScribe file.* needs a spreadsheet", refusal(path))
    assert "this is a PDF document" in refusal(typed("%PDF-1.4\n\0", "army.pdf"))


def test_records_are_not_stats(typed):
    roster = typed(",ID,name,Unit,melee,Painted,Year,Total cost,Faction\n0,7,A,Foot,2,5,1944,90,Orcs\n")
    assert units(roster) == (Unit(name="A", melee=2),)


def test_bars_part_cells(typed):
    rider = (Unit(name="Rider", move=12, wounds=3, melee=4, base=round(60 / 25.4, 12)),)
    markdown = '| **Name** | Move | Wounds | Melee | Base |\n|:--|--:|---|---|---|\n| Rider | 12" | 3 | 4 | 60mm |\n'
    assert units(FILES / "pipes.csv") == units(typed(markdown, "r.txt")) == rider


def test_a_dash_means_none_and_an_oval_base_is_given_a_round_size(typed):
    assert refusal(FILES / "oval.csv").endswith(
        ':2: `base` must be round, not "75 x 42mm"; use "56mm", which covers about the same ground'
    )
    assert units(typed((FILES / "oval.csv").read_text().replace("75 x 42mm", "56mm")))[1].move == 0
    (gun,) = units(typed("name,attack,melee,move,range,fear,cost\nGun,3,-,–,—,-,-\n"))
    assert gun == Unit(name="Gun", attack=3, melee=0, move=0, range=0)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("[[forces]]\nunits = [{ Atk = 1 }]", "did you mean `attack`?"),
        ("[[forces]]\nunits = [{ points = 1 }]", "did you mean `cost`?"),
        ("[[forces]]\nunits = [{ morale = 7 }]", "did you mean `fear`"),
        ("[[forces]]\nunits = [{ mount = 1 }]", "use `name`"),
        ("[[forces]]\nunits = [{ weight = 1 }]", "use `name`"),
        ("[[forces]]\npoints_limit = 500", "did you mean `budget`?"),
        ("[table]\nheight = 36", "did you mean `depth`?"),
        ("[[terrain]]\nkind = 'wood'\nlight = 2", "use `kind`"),
        ("wounds = 3", "use `format`"),
        ("cap = 3", "under a [rules] heading"),
    ],
)
def test_hints_never_mislead(typed, text, hint):
    (unknown,) = (each for each in check(typed(text, "a.toml")) if "unknown key" in each.message)
    assert hint in unknown.message


@pytest.mark.parametrize(("page", "name"), [("1250", "Łucznicy Żółci"), ("1251", "Лучники")])
def test_a_code_page_is_read_and_named(page, name):
    force, (warning,) = load_roster(FILES / f"roster-cp{page}.csv")
    assert force.units[0].name == name and f"Windows-{page}" in warning.message


def test_a_guessed_word_is_quoted():
    force, (warning,) = load_roster(FILES / "short-1252.csv")
    assert force.units[0].name in warning.message


def test_only_a_file_that_is_not_unicode_gets_a_warning(typed):
    text = 'name = "Café"\n' + "[[forces]]\nunits = [{ melee = 1 }]\n" * 2
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"):
        path = typed(text, "a.toml", encoding)
        assert load(path).name == "Café"
        assert ["Windows-1252" in each.message for each in check(path)] == [True] * (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_script_is_read_like_any_file(cli, monkeypatch, encoding):
    def run(command, raw):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw), "ascii"))
        return cli("campaign", command, "c.db")

    run("new", b"")
    ran = run("play", (FILES / "script-1252.txt").read_bytes().decode("cp1252").encode(encoding))
    assert ("Windows-1252" in ran.err) == (encoding == "cp1252")
    assert "Café – Zoë’s" in str(cli("campaign", "export", "c.db", "--json").json)


def test_csv_with_accents_has_the_mark_that_excel_needs(cli, tmp_path):
    write_csv(tmp_path / "plain.csv", [["name"], ["Orcs"]])
    write_csv(tmp_path / "accents.csv", [["name"], ["Jäger"]])
    assert (tmp_path / "plain.csv").read_bytes() == b"name\r\nOrcs\r\n"
    assert (tmp_path / "accents.csv").read_bytes() == "name\r\nJäger\r\n".encode("utf-8-sig")
    assert cli("batch", "benchmark", "-n", 2, "--set", "Red.name=Żółci", "--csv", "b.csv").code == 0
    assert re.match("\ufeffbattle,.*,Żółci points", (tmp_path / "b.csv").read_text(encoding="utf-8"))
