"""Replay files: they open whole, or say clearly why not."""

import json
import random

import pytest
from helpers import FIXTURES

from skirmish import Battle, SkirmishError, load_replay
from skirmish.battle.replays.files import FORMAT
from skirmish.battle.story.lines import tell
from skirmish.engine.data.events import is_pause

STORED = (FIXTURES / "replay-1.json").read_text()


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_each_format_opens_and_resumes(cli, version):
    path = FIXTURES / f"replay-{version}.json"
    stored = json.loads(path.read_text())["events"]
    assert cli("run", path, "--json").json["events"] == [
        {"weapon": None} | event if event["type"] == "shot" else event for event in stored
    ]
    replay = load_replay(path)
    middle = next(place for place, event in enumerate(replay.events) if event.round == 3 and is_pause(event))
    battle = Battle(replay.scenario, replay.seed, replay.battle)
    battle.resume(replay.events[: middle + 1])
    assert battle.finish().round >= 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_battle_tells_the_same_story(cli, tmp_path, encoding):
    told = cli("run", "high-noon", "--seed", 4, "--set", "Law.name=Löwen", "--save", "a.json").out
    (tmp_path / "b.json").write_text((tmp_path / "a.json").read_text(), encoding, newline="\r\n")
    assert cli("run", "b.json").out == told


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "damaged"),
        (STORED[:5000], "cut short"),
        ('{"a": 1}', "not a Skirmish replay"),
        (STORED.replace('"format": 1', '"format": 99', 1), "newer Skirmish"),
        (STORED.replace('"unit": "Militia.Gunmen"', '"unit": "Nobody"'), "damaged"),
        ("{" + '"a": [' * 100_000, "damaged"),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("command", ["run", "watch", "play"])
def test_a_bad_replay_is_explained_and_left_alone(cli, tmp_path, command, text, words):
    (tmp_path / "bad.json").write_text(text)
    ran = cli(command, "bad.json")
    assert ran.code == 2 and words in ran.err and (tmp_path / "bad.json").read_text() == text


def test_any_damage_is_refused_or_harmless(tmp_path):
    chance, refused = random.Random(1), 0
    for _ in range(150):
        stored = json.loads(STORED)
        event = chance.choice(stored["events"])
        event[chance.choice(list(event))] = chance.choice((None, -1, 7, 1e300, "x", [], [[]], [99], {}, True))
        (tmp_path / "a.json").write_text(json.dumps(stored))
        try:
            replay = load_replay(tmp_path / "a.json")
        except SkirmishError:
            refused += 1
        else:
            assert tell(replay.scenario, replay.events)
    assert refused > 120
