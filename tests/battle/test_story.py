import re

import pytest
from helpers import battle, scenario

from skirmish import Action, Battle, load
from skirmish.battle.reasons import REASONS, read_reason
from skirmish.battle.story.ending import records, unit_of_the_match, why
from skirmish.battle.story.lines import tell
from skirmish.battle.story.names import Names, does
from skirmish.engine.data import events as e
from skirmish.scenario.files.loading import bundled_scenarios

JARGON = (
    r"\(\d+\.\d, |Move of|#\d|wiped out|advance|no move is better|does best|most rewarding|\b[A-Z]\w+\.[A-Z]|\[\d\]"
)


def fought(name, seed):
    played = Battle(load(name), seed)
    played.finish()
    return played


@pytest.mark.parametrize("name", bundled_scenarios())
def test_each_action_is_one_plain_sentence(name):
    played = fought(name, 4)
    lines = tell(played.scenario, played.events)
    starts = {line.start for line in lines}
    assert all(place in starts for place, event in enumerate(played.events) if isinstance(event, e.Activation))
    for text in (*(line.text for line in lines), *why(played.scenario, played.events)):
        assert not re.search(JARGON, text) and ". " not in text, text


@pytest.mark.parametrize("seed", range(8))
def test_the_story_has_every_casualty_and_point(seed):
    played = fought("crossroads", seed)
    names = [name for each in played.scenario.fielded() for name in each.unit.names]
    for line in tell(played.scenario, played.events):
        own = played.events[line.start : line.end]
        fallen = sum(not roll.wounds_left for event in own for _, _, rolls in e.strikes(event) for roll in rolls)
        told = len(re.findall("killing blow|falling (?:too|in)", line.text))
        for some in re.findall(r"(?:felling|losing) (.*?)(?=(?:,| and) \w+ing |[.;]|$)", line.text):
            told += sum(map(int, re.findall(r"\d+", some))) + ("last one" in some) + sum(name in some for name in names)
        assert told == fallen, line.text
        scored = sum(event.points for event in own if isinstance(event, e.Score))
        assert sum(map(int, re.findall(r"scores (\d+)", line.text))) == scored, line.text


def test_run_tells_the_story_and_keeps_the_dice_for_a_flag(cli):
    story, dice = (cli("run", "crossroads", "--seed", 1, *flag).out for flag in ((), ("--dice",)))
    assert "Unit of the match" in story and "Agility" not in story and 3 * len(story) < len(dice)
    assert "Key: " in dice and "#1" not in dice
    assert set(story.splitlines()[1:]) <= set(dice.splitlines())


def test_a_unit_that_stands_still_waits_and_a_lone_figure_falls():
    played = battle(
        [{"name": "Sniper", "attack": 1, "at": [5, 5]}],
        [{"name": "Orcs", "miniatures": 2, "at": [5, 9]}, {"name": "Grok", "at": [9, 5]}],
    )
    played.push(Action("Red.Sniper", "advance", target="Blue.Grok"), [3, 3, 3])
    played.push(Action("Blue.Orcs", "advance"))
    told = [line.text for line in tell(played.scenario, played.events)]
    assert told[:3] == ["Round 1", "The Sniper shoots Grok, dealing the killing blow.", "The Orcs wait."]
    assert records(played.scenario, played.events)["Red.Sniper"].felled == {"Blue.Grok": 1}
    assert unit_of_the_match(played.scenario, played.events)[0] == "Red.Sniper"


@pytest.mark.parametrize(
    ("unit", "told"),
    [
        ({"name": "Troll"}, "the Troll runs"),
        ({"name": "Armoured car"}, "the Armoured car runs"),
        ({"name": "Kid Curry"}, "Kid Curry runs"),
        ({"name": "Leader", "names": ["Vex"]}, "Vex runs"),
        ({"name": "Pikemen", "miniatures": 4}, "the Pikemen run"),
        ({"name": "Orc mob", "miniatures": 4}, "the Orc mob runs"),
        ({"name": "The Lost Boys", "miniatures": 4}, "the Lost Boys run"),
        ({"name": "Vane's men", "miniatures": 4}, "Vane's men run"),
        ({"name": "Sons of Thunder", "miniatures": 4}, "the Sons of Thunder run"),
        ({"name": "Rifles", "miniatures": 4}, "Red's Rifles run"),
    ],
)
def test_names_are_used_as_a_person_would(unit, told):
    assert Names(scenario([unit], [{"name": "Rifles"}])).does(f"Red.{unit['name']}", "run") == told


def test_verbs_agree_with_a_force():
    assert [does(name, "pass") for name in ("Marines", "Guard")] == ["Marines pass", "Guard passes"]


def test_every_reason_is_read_back():
    for reason, form in REASONS.items():
        text = form.format(unit="Red A", objective="Red A", special="Red A", number="Red A")
        assert read_reason(text) == (reason, "Red A" if "{" in form else "")
