import json

import pytest
from driver import Driver

from skirmish.tabletop.screens.battle.panels import chart
from skirmish.tabletop.screens.editor import live_estimate
from skirmish.tabletop.screens.home.screen import HomeScreen
from skirmish.tabletop.screens.lab import studies

ROOM = {
    "resolution": {"map_size": {"x": 20, "y": 14}, "map_origin": {"x": 0, "y": 0}, "pixels_per_grid": 10},
    "line_of_sight": [[{"x": 10, "y": 0}, {"x": 10, "y": 4}]],
}


@pytest.fixture(autouse=True)
def rough_charts(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("SKIRMISH_GAMES", str(tmp_path_factory.mktemp("games")))  # so that no setting is left over
    monkeypatch.setattr(chart, "ROLLOUTS", 2)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SKIRMISH_GAMES", str(tmp_path / "games"))
    monkeypatch.setenv("SKIRMISH_DOCUMENTS", str(tmp_path))
    monkeypatch.setattr(live_estimate, "BATTLES", 20)
    monkeypatch.setattr(studies, "BATTLES", 200)
    (tmp_path / "room.dd2vtt").write_text(json.dumps(ROOM))
    (tmp_path / "guards.csv").write_text("name,count,attack,range,defence,wounds\nGuard,2,4,18,3,2\n")
    hand = Driver(HomeScreen)
    hand.press("Battles")
    yield hand
    hand.screen.stop()
