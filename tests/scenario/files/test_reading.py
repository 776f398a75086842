"""Scenario and roster files as people type them: the same as clean ones, or refused with the place and the cure."""

import codecs
import re
import tomllib

import generated
import jsonschema
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmish import ScenarioError, load
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.files.document import kinds, unstructure
from skirmish.scenario.files.loading import Reading, bundled_scenarios, changed, from_document
from skirmish.scenario.files.schema import schema
from skirmish.scenario.files.source import toml_source
from skirmish.scenario.files.writing import as_toml
from skirmish.scenario.model import Unit

CLEAN = """\
name = "Café"
rounds = 4

[[terrain]]
kind = "building"
rect = [20, 15, 6, 4]

[[forces]]
name = "Red"
colour = "crimson"

[[forces.units]]
name = "Rifles"
miniatures = 4
attack_each = 1
defence = 3
range = 6
base = 1
order = "wounded-first"

[[forces]]
name = "Blue"

[[forces.units]]
name = "Orcs"
melee = 3

[[expect]]
measure = "draws"
between = [0, 0.45]
"""
WITH_ROSTER = re.sub(r'\n\[\[forces.units\]\]\nname = "Rifles"\n(.+\n)+', 'roster = "red.csv"\n', CLEAN)
ROSTER = 'name,miniatures,attack_each,defence,range,wounds,base\nJäger,4,1,3,7.5,,\nOgres,2,,1,,"3,2",1.5\n'


@pytest.fixture
def read(tmp_path):
    def read(text, roster=ROSTER):
        for name, content in (("a.toml", text), ("red.csv", roster)):
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(tmp_path / "a.toml")

    return read


SAVED_AS = {
    "mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, no mark": lambda text: text.encode("utf-16-be"),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_encodings(read, how):
    assert read(SAVED_AS[how](WITH_ROSTER), SAVED_AS[how](ROSTER)) == read(WITH_ROSTER)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("defence = 3", 'DEFENSE = "3"'),
        ("colour", "Color"),
        ("attack_each = 1", "attack-each = 1.0"),
        ("attack_each", '"Attack each"'),
        ("range = 6", "range = '6\"'"),
        ("range = 6", 'range = "6 in"'),
        ("base = 1", 'base = "25.4mm"'),
        ("wounded-first", "Wounded First"),
        ("0.45", '"45%"'),
        ("[[terrain]]", "[[Terrain]]"),
    ],
)
def test_spellings(read, clean, typed):
    assert read(CLEAN.replace(clean, typed)) == read(CLEAN)


@pytest.mark.parametrize(
    "roster",
    [
        "My army;;\n\nName;Miniatures;Attack each;Defense;Range;Wounds;Base\n"
        "Jäger;4;1;3;7,5;;\n;;;\nOgres;2;;1;;3,2;1,5\n",
        "name\tminiatures\tattack_each\tdefence\trange\twounds\tbase\tnotes\n"
        'Jäger\t4.0\t1\t3\t7.5"\t\t\tx\nOgres\t2\t\t1\t\t3 2\t1.5\n',
    ],
    ids=["semicolons", "tabs"],
)
def test_spreadsheets(read, roster):
    assert read(WITH_ROSTER, roster) == read(WITH_ROSTER)
    assert [(unit.range, unit.wounds) for unit in read(WITH_ROSTER).forces[0].units] == [(7.5, 1), (None, (3, 2))]


@pytest.mark.parametrize(
    ("clean", "typed", "words"),
    [
        ("defence = 3", "agilty = 3", "did you mean `agility`?"),
        ("defence = 3", "defence = 2.7", "whole number"),
        ("defence = 3", "defence = true", "whole number"),
        ("defence = 3", "defence = 100", "99"),
        ("defence = 3", "agility = 0", "lower is better"),
        ("defence = 3", "agility = 11", "10"),
        ("defence = 3", "wounds = [1, 2]", "lists 2"),
        ("defence = 3", "at = [23, 17]", "impassable"),
        ("defence = 3", "at = [60, 17]", "off the"),
        ("defence = 3", "defence = three", "quotes"),
        ("defence = 3", "rounds = 3", "top of the file"),
        ("miniatures = 4", "miniatures = 31", "30"),
        ("range = 6", "range = nan", "length"),
        ("range = 6", "range = inf", "length"),
        ("range = 6", "range = -1", "length"),
        ("base = 1", "base = 13", "12"),
        ("rounds = 4", "rounds = 1001", "1,000"),
        ("rect = [20, 15, 6, 4]", "rect = [20, 15, -6, 4]", "width"),
        ("rect = [20, 15, 6, 4]", "polygon = [[0, 0], [5, 5], [5, 0], [0, 5]]", "crosses itself"),
        ("rect = [20, 15, 6, 4]", f"polygon = {[[n, n * n / 99] for n in range(65)]}", "limit of 64"),
        ('name = "Blue"', 'name = "red"', "both forces"),
        ("between = [0, 0.45]", "between = [0, 45]", '"45%"'),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_line_and_the_cure(read, clean, typed, words):
    with pytest.raises(ScenarioError) as refusal:
        read(CLEAN.replace(clean, typed))
    (problem,) = refusal.value.problems
    assert words in problem.message and problem.line == CLEAN.splitlines().index(clean) + 1


def test_every_problem_is_listed_at_once(read):
    with pytest.raises(ScenarioError) as refusal:
        read(
            WITH_ROSTER.replace("rounds = 4", "round = 4").replace("melee = 3", "melee = -3"),
            ROSTER.replace(",4,", ",x,"),
        )
    assert [(problem.file[-5:], problem.line) for problem in refusal.value.problems] == [
        (".toml", 2),
        (".toml", 18),
        ("d.csv", 2),
    ]


@pytest.mark.parametrize(
    ("text", "roster", "words"),
    [
        (CLEAN + "#" * 2**20, "", "1 MB"),
        (CLEAN + '[[terrain]]\nkind = "wood"\ncircle = [1, 1, 1]\n' * 256, "", "limit of 256"),
        (CLEAN + "[[objectives]]\nat = [1, 1]\n" * 65, "", "limit of 64"),
        (CLEAN + "[[forces.units]]\ncount = 64\n", "", "limit of 64"),
        (CLEAN + "[table]\nwidth = 241", "", "240"),
        ("a = " + "[" * 50_000, "", "nested too deeply"),
        ("a" + ".a" * 50_000 + " = 1", "", "nested too deeply"),
        (CLEAN.replace("defence = 3", "defence = 3\ndefense = 4"), "", "same key"),
        (WITH_ROSTER.replace("red.csv", "gone.csv"), "", "no roster file"),
        (WITH_ROSTER, "name,agilty\nA,1\n", "did you mean `agility`?"),
        (WITH_ROSTER, "name,move\nA,7,5\n", "more cells"),
        (WITH_ROSTER, "name,move\nA,1\nA,2\n", "two units are named"),
        (WITH_ROSTER, b"PK\x03\x04", "workbook"),
    ],
    ids=range(13),
)
def test_limits_and_ambiguities(read, text, roster, words):
    with pytest.raises(ScenarioError, match=re.escape(words)):
        read(text, roster)


def loads_or_is_located(text):
    try:
        scenario = Reading(toml_source(text, "a.toml"), {}, None).accepted()
    except ScenarioError as refusal:
        assert refusal.problems and all(each.file == "a.toml" and each.line for each in refusal.problems)
    else:
        assert from_document(tomllib.loads(as_toml(scenario))) == scenario


VALUES = st.recursive(
    st.booleans() | st.integers(-5, 300) | st.floats() | st.text(max_size=6) | st.sampled_from(["Red", "6in", "hold"]),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["name", "at", "x"]), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(st.integers(0, 20), st.data())
def test_any_value_anywhere_loads_or_gives_a_located_error(seed, data):
    holder = document = unstructure(generated.anything(seed))
    key = data.draw(st.sampled_from(list(holder)))
    while isinstance(inner := holder[key], dict | list) and inner and data.draw(st.integers(0, 4)):
        holder, key = inner, data.draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
    holder[key] = data.draw(VALUES)
    loads_or_is_located(tomlkit.dumps(document))


@settings(max_examples=300)
@given(st.integers(0, len(CLEAN)), st.integers(0, 30), st.text(max_size=8))
def test_any_slip_of_the_keyboard_loads_or_gives_a_located_error(place, length, typed):
    loads_or_is_located(CLEAN[:place] + typed + CLEAN[place + length :])


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from([*kinds(Unit), "", "1", "2,5", '"', "x", "-1", "nan"]), max_size=5), max_size=5)
)
def test_any_roster_loads_or_gives_a_located_error(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("roster")
    (folder / "a.toml").write_text(WITH_ROSTER, encoding="utf-8")
    (folder / "red.csv").write_text("\n".join(map(",".join, rows)))
    try:
        assert load(folder / "a.toml").forces[0].units
    except ScenarioError as refusal:
        assert refusal.problems and all(problem.line for problem in refusal.problems)


@given(st.integers(0, 10**6), st.text(min_size=1).filter(str.strip))
def test_writing_then_reading_gives_the_same_scenario(seed, name):
    scenario = changed(generated.anything(seed), {"Red.Unit A.name": name + "!", "description": name})
    assert from_document(tomllib.loads(as_toml(scenario))) == scenario


def test_renaming_keeps_references_true():
    scenario = load("convoy", {"Escort.Truck.name": "Lorry", "Escort.name": "UN"})
    assert len(scenario.may_score(scenario.objectives[0])) == 3
    assert [(each.force, each.unit) for each in scenario.expect[:2]] == [("UN", None), (None, "UN.Lorry")]
    assert scenario.expect[2].set == (("UN.commander", "rush"),)


def test_the_schema_takes_the_bundled_scenarios_and_refuses_slips(cli):
    assert cli("schema").json == schema()
    validator = jsonschema.Draft7Validator(schema())
    validator.check_schema(schema())
    for text in (CLEAN, WITH_ROSTER, *(path.read_text() for path in bundled_scenarios().values())):
        validator.validate(tomllib.loads(text))
    for slip in ("agilty = 1", "agility = 0", 'stance = "brave"'):
        assert not validator.is_valid(tomllib.loads(CLEAN.replace("melee = 3", slip)))


def test_a_row_of_totals_is_no_unit_and_a_heading_may_give_its_unit(read):
    roster = 'name,miniatures,Range (in),Base [mm]\nA,2,1.2E+01,50.8\nB,1,,2"\nTotal,3,,\n'
    assert [(unit.range, unit.base) for unit in read(WITH_ROSTER, roster).forces[0].units] == [(12, 2), (None, 2)]


@pytest.mark.parametrize(
    ("roster", "words"),
    [("name,Save\nA,1", "`defence`"), ("name,Size\nA,1", "`miniatures`"), ("name;cost\nA;1.250", "ambiguous")],
)
def test_a_doubtful_spreadsheet_is_never_guessed_at(read, roster, words):
    with pytest.raises(ScenarioError, match=words):
        read(WITH_ROSTER, roster)


def test_changing_one_copy_leaves_the_others_as_they_were():
    plain, split = load("convoy"), load("convoy", {"Escort.Truck 2.wounds": 9, "Escort.Truck.defence": 1})
    assert starting_places(split) == starting_places(plain) and len(split.named("Escort.Truck")) == 3
    assert [(unit.wounds, unit.defence) for unit in split.forces[0].units[:3]] == [(5, 1), (9, 1), (5, 1)]
