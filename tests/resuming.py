"""A saved battle plays on as it did."""

import random

from skirmish import Battle, Replay, load_replay
from skirmish.engine.data.events import is_pause


def assert_resumes(whole, seed, tmp_path, tries):
    Replay(whole.scenario, seed, 0, whole.events).save(tmp_path / "battle.json")
    replay = load_replay(tmp_path / "battle.json")
    assert (replay.scenario, replay.events) == (whole.scenario, whole.events)
    resumed = Battle(replay.scenario, seed)
    pauses = [place for place, event in enumerate(replay.events) if is_pause(event)]
    for place in random.Random(seed).sample(pauses, min(tries, len(pauses))):
        resumed.resume(replay.events[: place + 1])
        resumed.finish()
        assert resumed.events == whole.events
