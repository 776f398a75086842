"""The editor, and reloading, through posted mouse and key events."""

import random

import pygame
import pytest
from driver import Driver

from skirmish import Replay, ScenarioError, load, simulate
from skirmish.scenario.files.document import kinds
from skirmish.scenario.files.starter import starter_text
from skirmish.scenario.model import Aura, Unit, Weapon
from skirmish.tabletop.file_watcher import ScenarioReloader
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.editor import live_estimate
from skirmish.tabletop.screens.editor.draft import open_draft
from skirmish.tabletop.screens.editor.screen import Editor
from skirmish.tabletop.screens.editor.table import handles

ELSEWHERE = ("", "Watch", "Play", "Lab", "Balance", "Test them", "Save", "File", "Choose…")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(live_estimate, "BATTLES", 300)
    (tmp_path / "a.toml").write_text(starter_text())
    return tmp_path / "a.toml"


@pytest.fixture
def hand(path):
    return Driver(lambda window: Editor(window, open_draft(str(path))))


def problems(hand):
    hand.until(lambda: hand.screen.estimate.faults is not None, 0)
    return " ".join(fault.message for fault in hand.screen.estimate.faults)


def on_disk(hand, path, old, new):
    path.write_text(path.read_text().replace(old, new) + "\n")
    hand.window.frame(1)


def test_drag_resize_turn_undo_and_save(hand, path):
    hand.drag((26, 11), (27.1, 13.4))
    assert hand.screen.draft.scenario.terrain[1].rect == (25, 12.5, 5, 4)
    hand.drag((30, 16.5), (32.1, 17.4))
    grip = handles.handles(hand.screen.draft.scenario.terrain[1], hand.screen.layout.stalk)["turn"]
    hand.drag(grip, (20, 15))
    hand.click((9, 12))
    hand.key("delete")
    hand.key("z")
    hand.key("s")
    assert path.read_text() == starter_text().replace(
        "[24, 10, 5, 4]  # x, y, width, depth", "[25, 12.5, 7, 5]  # x, y, width, depth\nangle = 90"
    )


def test_adding_and_changing_stats_moves_the_win_shares(hand, path):
    def live():
        hand.until(lambda: hand.screen.estimate.study.complete, 0)
        return hand.screen.estimate.study.result.wins

    before = live()
    hand.press("Add unit")
    hand.press("Red")
    hand.enter("name", "Snipers")
    hand.press("defence +")
    hand.enter("agility", "0")
    assert "lower is better" in hand.screen.notice[0]
    hand.key("escape")
    hand.press("Add objective")
    hand.press("Add terrain")
    hand.press("Hedge")
    hand.press("Save")
    saved = load(path)
    assert (saved.forces[0].units[1].name, saved.forces[0].units[1].defence, len(saved.objectives)) == ("Snipers", 3, 2)
    assert before["Red"] < live()["Red"] == simulate(saved, 300, seed=live_estimate.SEED).wins["Red"]


def test_a_unit_s_pages_reach_every_key_and_fit_the_window(hand):
    hand.key("tab")
    seen = set()
    for page in ("Stats", "Special", "Weapons", *["Add weapon"] * 8, "Aura"):
        hand.press(page)
        keys = {spot.name for spot in hand.window.canvas.hotspots} & {*kinds(Unit), *kinds(Aura)}
        assert max(hand.area(key).bottom for key in keys) < 600
        seen |= keys
    assert seen == {*kinds(Unit), *kinds(Aura)} - {"aura", "weapons", "options"}
    assert len(hand.screen.draft.scenario.forces[0].units[0].weapons) == 7 and "limit" in hand.screen.notice[0]


def test_weapons_auras_and_special_rules_are_edited_and_saved(hand, path):
    hand.key("tab")
    for label in ("Weapons", "pierce +", "Add weapon", "Add weapon", "heavy", "ignores", "ignores", "damage +"):
        hand.press(label)
    hand.enter("name", "Mortar")
    hand.enter("ammo", "3")
    for label in ("Weapon", "Remove weapon", "Special", "armour +", "hidden", "figure"):
        hand.press(label)
    hand.pick("wizard")
    hand.press("Aura")
    hand.press("melee +")
    hand.enter("radius", "6")
    hand.press("Table")
    hand.press("mat")
    hand.pick("desert")
    hand.press("Save")
    unit = load(path).forces[0].units[0]
    assert unit.weapons == (
        Weapon(name="Mortar", attack=3, range=18, damage=2, ignores=("cover",), heavy=True, ammo=3),
    )
    assert (unit.pierce, unit.armour, unit.hidden, unit.figure) == (1, 1, True, "wizard")
    assert (unit.aura, load(path).table.mat) == (Aura(radius=6, melee=1), "desert")


def test_lines_hills_and_loot_are_added(hand, path):
    for label in ("Add terrain", "Draw a line", "Wall"):
        hand.press(label)
    for point in ((14, 11), (18, 13), (22, 11), (22, 11)):
        hand.click(point)
    hand.drag((18, 13), (18, 16))
    for label in ("Add point", "Add point", "Remove point", "Add terrain", "Circle", "Hill", "height +", "Add loot"):
        hand.press(label)
    hand.key("s")
    *_, wall, hill = load(path).terrain
    assert (wall.line, hill.kind, hill.height) == (((14, 11), (18, 16), (22, 11), (24, 8.5)), "hill", 2)
    assert (load(path).objectives[-1].kind, load(path).objectives[-1].radius) == ("loot", 1)
    hand.enter("radius", "4")
    hand.enter("radius", "")
    assert not hand.screen.draft.unsaved
    hand.press("kind")
    assert hand.screen.draft.scenario.objectives[-1].radius == 3


def test_zones_and_reserves_are_shown_and_moved(hand, path):
    bare = hand.colour((2, 2))
    hand.press("Red")
    hand.press("Add zone")
    assert hand.colour((2, 2)) != bare
    hand.drag((36, 6), (12, 5))
    hand.drag((1, 1), (3, 2))
    assert hand.screen.draft.scenario.forces[0].zone == (2, 1, 12, 5)
    hand.key("delete")
    assert hand.screen.draft.scenario.forces[0].zone is None
    hand.key("z")
    hand.press("Red")
    hand.enter("zone", "1, 1, 20, 6")
    for label in ("Add unit", "Red", "Special", "arrives +"):
        hand.press(label)
    assert "Squad, round 2" in hand.words()
    hand.drag(hand.screen.draft.scenario.forces[0].units[-1].at, (30, 4))
    hand.key("s")
    red = load(path).forces[0]
    assert (red.zone, red.units[-1].at, red.units[-1].arrives) == ((1, 1, 20, 6), (30, 4), 2)


def test_a_roster_stays_linked_when_its_units_are_edited(path):
    path.with_name("red.csv").write_text("name,attack,range\nScouts,3,12\n")
    path.write_text('[[forces]]\nroster = "red.csv"\n[[forces]]\n[[forces.units]]\nmelee = 2\n')
    hand = Driver(lambda window: Editor(window, open_draft(str(path))))
    hand.key("tab")
    for label in ("Weapons", "Add weapon", "Aura", "radius +", "fear +", "Save"):
        hand.press(label)
    assert hand.screen.notice[0] == f"Saved a.toml, in {path.parent}." and load(path) == hand.screen.draft.scenario
    path.with_name("red.csv").write_text("name,attack,range\nScouts,5,12\n")
    hand.window.frame(1)
    scouts = hand.screen.draft.scenario.forces[0].units[0]
    assert (scouts.attack, scouts.aura.fear, len(scouts.weapons)) == (5, 1, 1)


def test_a_new_objective_has_a_place_of_its_own(hand):
    hand.press("Add objective")
    old, new = hand.screen.draft.scenario.objectives
    hand.drag(new.at, (30, 20))
    assert [each.at for each in hand.screen.draft.scenario.objectives] == [old.at, (30, 20)] and old.at != new.at


def test_problems_show_as_they_arise(hand, path):
    assert problems(hand) == ""
    hand.key("tab")
    hand.enter("at", "90, 5")
    assert "off the" in problems(hand)
    hand.key("s")
    assert open_draft(str(path)).scenario == hand.screen.draft.scenario


def test_a_change_on_disk_is_joined_to_unsaved_work(hand, path):
    hand.enter("rounds", "9")
    on_disk(hand, path, "range = 18", "range = 30  # longer")
    assert (hand.screen.draft.scenario.rounds, hand.screen.draft.scenario.forces[0].units[0].range) == (9, 30)
    on_disk(hand, path, "rounds = 6", "rounds = 2")
    hand.press("Keep mine")
    hand.key("s")
    assert load(path).rounds == 9 and "range = 30  # longer" in path.read_text()


def test_a_broken_file_is_not_saved_over(hand, path):
    hand.enter("rounds", "9")
    on_disk(hand, path, "[table]", "[table")
    hand.key("s")
    assert "[table\n" in path.read_text() and load(path.with_name("a-edited.toml")).rounds == 9
    with pytest.raises(ScenarioError):
        open_draft(str(path))


def test_closing_asks_about_unsaved_work(hand, path):
    hand.press("rounds +")
    hand.post(pygame.QUIT)
    assert hand.window.open
    hand.press("Save and close")
    assert not hand.window.open and load(path).rounds == 7


@pytest.mark.parametrize("seed", range(3))
def test_any_clicks_can_be_saved_and_undone(hand, path, seed):
    chance, start = random.Random(seed), hand.screen.draft.scenario
    for _ in range(150):
        spots = [spot.name for spot in hand.window.canvas.hotspots if spot.name not in ELSEWHERE]
        deed = chance.randrange(5)
        if deed < 2:
            hand.press(chance.choice(spots))
        elif deed == 2:
            hand.drag(*((chance.uniform(0, 36), chance.uniform(0, 24)) for _ in range(2)))
        elif deed == 3:
            hand.type(chance.choice(("3", "0", "x", "1, 2", "[[0,0],[1,1],[2,2]]", "Red")))
            hand.key("return")
            if hand.window.typing:  # it was refused, and would hold up all that follows
                hand.key("escape")
        else:
            hand.key(chance.choice(("tab", "tab", "c", "r", "delete", "up", "escape")))
    draft = hand.screen.draft
    assert draft.save() and open_draft(str(path)).scenario == draft.scenario != start
    hand.screen.stop()
    while draft.can_undo:
        draft.undo()
    assert draft.scenario == start


def test_watch_reloads_but_never_drops_a_game_in_play(path):
    hand = Driver(lambda window: BattleScreen(window, Game(Replay(load(path), 1, 0, ()))))
    hand.screen.reloader = ScenarioReloader(path, {}, load(path))
    on_disk(hand, path, "rounds = 6", "rounds = x")
    assert "cannot be read" in hand.screen.notice[0]
    on_disk(hand, path, "rounds = x", "rounds = 3")
    assert hand.screen.game.scenario.rounds == 3
    hand.until(lambda: hand.screen.game.events, 0)
    hand.key("t")
    hand.press("Play Red")
    on_disk(hand, path, "rounds = 3", "rounds = 4")
    assert hand.screen.game.scenario.rounds == 3
    hand.key("n")
    assert (hand.screen.game.scenario.rounds, hand.screen.game.players) == (4, ("Red",))


def test_delete_takes_one_from_the_count(hand):
    def count():
        return [unit.count for unit in hand.screen.draft.scenario.forces[1].units]

    assert count() == [2]
    hand.click(next(place for each, place in hand.screen.layout.places.items() if each.side))
    hand.key("delete")
    assert count() == [1]
