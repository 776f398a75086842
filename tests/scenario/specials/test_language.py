"""Reading special rules: phrases, errors, warnings, spreadsheets and `--set`."""

import random
import re

import openpyxl
import pytest
from helpers import scenario

from skirmish import ScenarioError, check, load, sheet, simulate, tournament
from skirmish.scenario.changes import value_at
from skirmish.scenario.checks.warnings import warnings_in
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.writing import as_toml, rewritten
from skirmish.scenario.specials import phrases
from skirmish.scenario.specials.definitions import library, spelling_faults
from skirmish.scenario.specials.phrases import BadPhrase, read_do, read_if, read_target
from skirmish.scenario.specials.wording import described

UNIT = {"melee": 3, "wounds": 3}
FORCES = '[[forces]]\nunits = [{ name = "A", melee = 3, specials = ["Rule"] }]\n'
FORCES += "[[forces]]\nunits = [{ melee = 3 }]\n"


def having(*tables, unit=UNIT, **top):
    return scenario(
        [unit | {"specials": ["Rule"]}], [UNIT], specials=[{"name": "Rule"} | each for each in tables], **top
    )


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ('Enemies within 6" FEAR + 1.', "enemies within 6 fear +1"),
        ("enemy within 6 inches defense −1", "enemies within 6 defence -1"),
        ("self heal 2 wound", "self heals 2 wounds"),
        ("re-rolls 2", "self reroll 2"),
        ("Other gain Pinned for 1 rounds", "other gains Pinned for 1 round"),
    ],
)
def test_case_plurals_and_marks_do_not_matter(typed, plain):
    assert read_do(typed) == read_do(plain)


@pytest.mark.parametrize(
    ("key", "typed", "nearest"),
    [
        ("do", "other looses 1 wound", "other loses 1 wound"),
        ("do", "heal other 2", "other heals 2 wound"),
        ("do", "self +2 defence", "self defence +2"),
        ("do", "self defense+", "self defence +1"),
        ("do", "other gets Cursed", "other gains Cursed"),
        ("do", "self atack +1", "self attack +1"),
        ("if", "charing", "charging"),
        ("if", "2 friends within 3", "2+ friends within 3"),
        ("if", "rol 4+", "roll 4+"),
        ("target", "frend within 3", "friend within 3"),
    ],
)
def test_a_phrase_that_is_not_understood_gets_its_line_and_the_nearest(tmp_path, key, typed, nearest):
    keys = {"target": '"friend within 1"', "if": "[]", "do": '["score 1"]'}
    keys[key] = f'"{typed}"' if key == "target" else f'["{typed}"]'
    lines = "".join(f"{each} = {value}\n" for each, value in keys.items())
    (tmp_path / "a.toml").write_text(f'[[specials]]\nname = "Rule"\nwhen = "action"\n{lines}{FORCES}')
    (problem,) = check(tmp_path / "a.toml")
    assert (problem.severity, problem.line) == ("error", 4 + list(keys).index(key))
    assert f"did you mean `{nearest}" in problem.message


def test_no_phrase_crashes_the_reader_and_each_suggestion_can_be_read():
    chance, forms = random.Random(1), (*phrases.DO_FORMS, *phrases.IF_FORMS, *phrases.WHO_FORMS)
    words = [
        *" ".join(forms).split(),
        *[
            "X",
            "-1",
            "0",
            "1e9",
            "99999999",
            "٣",
            "²",
            ".",
            "(",
            ")",
            '"',
            "\\",
            "\x00",
            "ß",
            "İ",
            "ſelf",
            "1.5",
            "+",
            "++",
            "not",
            "not",
            "for",
        ],
    ]
    for _ in range(300):
        phrase = chance.choice(forms).split()
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(phrase) + 1)
            phrase[place : place + chance.randint(0, 1)] = chance.choices(words, k=chance.randint(0, 2))
        for reader in (read_do, read_if, read_target):
            try:
                reader(chance.choice((" ", " ", "")).join(phrase))
            except BadPhrase as bad:
                assert all(map(reader, re.findall(r"did you mean `(.*)`", str(bad))))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"do": ["self heals 1 wound"]}, "needs one, as in when"),
        ({"when": "round end", "do": ["other loses 1 wound"]}, "has no `other` at `round end`"),
        ({"when": "action", "do": ["other loses 1 wound"]}, "give the action a `target`"),
        ({"when": "action", "do": ["summon Ghost"]}, "there is no unit `Ghost`"),
        ({"when": "moved", "do": ["self heals X wounds"]}, r"needs its X in brackets, as in `Rule\(1\)`"),
        ({"when": "moved", "if": ["roll 7+"], "do": ["score 1"]}, "a number from 1 to 6"),
        ({"when": "moved", "do": ["Green scores 1"]}, "there is no force `Green`"),
        ({"do": ["self ignores cover"]}, "give the unit or its weapon the key ignores"),
        ({"when": "moved", "do": ["score 1"] * 9}, "over the limit of 8"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(table, message):
    with pytest.raises(ScenarioError, match=message):
        having(table)


def test_too_many_specials_are_refused():
    with pytest.raises(ScenarioError, match="at most 62 different specials"):
        scenario([UNIT | {"specials": [f"Regenerate({n})" for n in range(63)]}], [UNIT])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"when": "fighting", "if": ["other is Undeed"], "do": ["self melee +1"]}, "`Undeed`, which no unit has"),
        ({"when": "shooting", "do": ["self attack +1"]}, "can never act for Red.A: it has nothing to shoot with"),
        ({"when": "fighting", "do": ["self defence +1"]}, "plays no part at `fighting`"),
        ({"if": ["round 9+"], "do": ["self melee +1"]}, "the battle ends after round 5"),
        ({"if": ["in wood"], "do": ["self melee +1"]}, "the table has no `wood`"),
        ({"if": ["Alarm 2+"], "do": ["self melee +1"]}, "nothing adds to `Alarm`"),
        ({"if": ["moved", "not moved"], "do": ["self melee +1"]}, "cannot all hold"),
        ({"when": "wounding", "do": ["other gains Poisonned"]}, "did you mean `Poisoned`"),
        ({"do": ["enemies within 6 fear +1"]}, "nobody that it acts on has a Fear rank"),
        ({"text": "It may bluff."}, "printed but not simulated"),
    ],
)
def test_check_warns_of_a_special_that_can_never_act(table, message):
    (warning,) = warnings_in(having(table, rounds=5))
    assert message in warning.message


def test_the_library_can_be_read_and_has_a_sentence_for_each():
    assert len(library()) >= 30 and all(described(each)[1].endswith(".") for each in library().values())
    own = [
        type(each)(each.name, tuple((table, ("specials",)) for table, _ in each.tables)) for each in library().values()
    ]
    assert list(spelling_faults(own)) == []


def test_every_verdict_names_a_special_that_is_only_a_text(cli, tmp_path, caplog):
    (tmp_path / "a.toml").write_text('[[specials]]\nname = "Rule"\ntext = "It may <b>bluff</b>."\n' + FORCES)
    assert "Rule was not simulated" in simulate(load(tmp_path / "a.toml"), 20).verdict
    for command in (["compare", "a.toml", "--with", "rounds=3"], ["sweep", "a.toml", "--vary", "rounds=3,4"]):
        caplog.clear()
        assert cli(*command, "-n", 20).code == 0 and "Rule was not simulated" in caplog.text
    sheet(load(tmp_path / "a.toml"), tmp_path / "a.html")
    assert "It may &lt;b&gt;bluff" in (tmp_path / "a.html").read_text(encoding="utf-8")


def workbook(path, effect="other gains Cursed for 2 rounds"):
    book = openpyxl.Workbook()
    book.active.title = "Coven"
    for row in (
        ["Name", "Melee", "Wounds", "Specials", "Keywords"],
        ["Hag", 2, 3, "Hex(12), Regenerate(1); Cackles", "Old, Evil"],
    ):
        book.active.append(row)
    rules = book.create_sheet("Specials")
    rules.append(["Name", "When", "Target", "If", "Do", "Uses", "Text"])
    rules.append(["Hex(X)", "action", "enemy within X", "roll 3+, self is Evil", effect, 2])
    rules.append(["Cursed", None, None, None, "self melee -1, self cannot run"])
    book.save(path / "coven.xlsx")
    (path / "a.toml").write_text('[[forces]]\nroster = "coven.xlsx"\n[[forces]]\nunits = [{ melee = 3 }]\n')
    return path / "a.toml"


def test_a_workbook_gives_specials_and_defines_them_on_a_sheet(tmp_path):
    loaded = load(workbook(tmp_path))
    assert loaded.rulebook.labels == ["Cursed", "Evil", "Hex(12)", "Regenerate(1)"]
    assert loaded.rulebook.unsimulated == ("Cackles",)
    edited = changed(loaded, {"Red.Hag.specials.Hex": 6})
    text = rewritten((tmp_path / "a.toml").read_text(), tmp_path / "a.toml", edited, tmp_path / "a.toml")
    assert "coven.xlsx" in text and "Hex(6)" in text and "Cursed" not in text
    assert tournament([tmp_path / "coven.xlsx", "horde"], ["high-noon"], 10, seed=1)


def test_a_slip_on_the_specials_sheet_names_its_row(tmp_path):
    (problem,) = (each for each in check(workbook(tmp_path, "other gians Cursed")) if each.severity == "error")
    assert (problem.file[-19:], problem.line) == (
        "coven.xlsx#Specials",
        2,
    ) and "`other gains Cursed`" in problem.message


def test_a_toml_roster_defines_specials_and_the_scenario_overrules_it(tmp_path):
    (tmp_path / "r.toml").write_text(
        '[[specials]]\nname = "Rule"\ndo = ["self melee +1"]\n[[units]]\nspecials = ["Rule"]\n'
    )
    forces = '[[forces]]\nroster = "r.toml"\n' * 2
    for own, amount in (("", 1), ('[[specials]]\nname = "Rules"\ndo = ["self melee +2"]\n', 2)):
        (tmp_path / "a.toml").write_text(own + forces)
        assert load(tmp_path / "a.toml").rulebook.rules[0].clauses[0].dos[0].amount == amount


@pytest.mark.parametrize(
    ("path", "value", "written"),
    [
        ("Dead.Bog troll.specials.Regenerate", 3, "Regenerate(3)"),
        ("*.*.specials.regenerate.X", 2, "Regenerate(2)"),
        ("specials.Heal", 4, "Heal(4)"),
        ("terrain.Bog.specials.Dangerous", 2, "Dangerous(2)"),
        ("Robbers.specials", ("Terror(1)", "Beast"), '"Terror(1)", "Beast"'),
        ("specials.Raise the dead.uses", 1, "uses = 1"),
        ("specials.Regenerate.if", ("roll 4+",), 'if = ["roll 4+"]'),
    ],
)
def test_set_reaches_a_special(tmp_path, path, value, written):
    edited = load("barrows", {path: ",".join(value) if isinstance(value, tuple) else str(value)})
    assert value_at(edited, path) == value and written in as_toml(edited)
    (tmp_path / "a.toml").write_text(as_toml(edited))
    assert load(tmp_path / "a.toml") == edited


def test_explain_counts_and_weighs_each_special(cli):
    found = cli("batch", "barrows", "-n", 200, "--seed", 1, "--explain", "--json").json["explain"]["specials"]
    summons = next(each for each in found if each["name"] == "Raise the dead")
    assert summons["force"] == "Dead" and 1 < summons["acts"] <= 3 and summons["worth"]["low"] > 0
