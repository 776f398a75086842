"""The whole job in one window, through posted mouse and key events."""

import itertools
import math
from pathlib import Path

import pygame
import pytest
from driver import RIFLES, Driver, duel, my_turn, opened
from helpers import scenario

from skirmish import Action, Battle, Replay, check, fight_odds, load, load_replay, simulate
from skirmish.battle.chances import Rollouts, turning_point
from skirmish.scenario.files.loading import bundled_scenarios, changed
from skirmish.scenario.looks import FIGURES, MATS, figure_of
from skirmish.scenario.model import Unit
from skirmish.tabletop.art import figures, mats
from skirmish.tabletop.saves import unused_path
from skirmish.tabletop.screens.home.screen import HomeScreen
from skirmish.tabletop.table.formation import closed_up
from skirmish.tabletop.widgets import theme


def finished(hand):
    hand.until(lambda: not hand.screen.runs[hand.screen.page].study.running, 0.01)
    hand.window.frame(0)
    study = hand.screen.runs[hand.screen.page].study
    assert study.complete, study.error
    return study.result


def test_from_a_spreadsheet_and_a_map_to_a_balanced_game_and_its_sheet(home, tmp_path):
    home.press("New…", "A map…")
    home.name_file("room.dd2vtt")
    home.press("A spreadsheet for Red…")
    home.name_file("guards.csv")
    home.press("Create…")
    home.name_file("crypt")
    assert "no picture" in home.words()
    home.press("OK", "Balance", "Remove", "Add a stat…")
    home.pick("Blue: Raiders")
    home.pick("Copies")
    home.enter("Blue.Raiders.count", "1..3")
    home.enter("Red.Guard.wounds", "1..3")
    home.press("Run")
    found = finished(home)
    home.press("Apply" if found.reached else "Apply the nearest")
    home.press("Save")
    saved = load(tmp_path / "crypt.toml")
    assert saved.forces[1].units[0].count == found.set["Blue.Raiders.count"] and saved.table.width == 20
    assert abs(simulate(saved, 500, seed=1).score.value - 0.5) < abs(found.score - 0.5) + 0.08
    assert 'roster = "guards.csv"' in (tmp_path / "crypt.toml").read_text()
    home.press("Play", "Reckless", "Start")
    assert "How to win" in home.words() and home.screen.game.scenario.forces[1].commander == "rush"
    home.press("Begin")
    while not my_turn(home).screen.game.position.result:
        home.key("tab")
        enemies = [s.at for name, s in home.screen.game.position.units.items() if s.on_table and "Blue" in name]
        for place in enemies:
            if home.screen.player.orders.draft:
                home.click(place)
        home.key("return")
    home.press("Close", "Editor", "File", "Save a sheet to print…")
    home.name_file("crypt.html")
    assert "Guard 2" in (tmp_path / "crypt.html").read_text()
    home.press("Home", "Yours")
    assert "crypt.toml" in home.words()


def test_the_editor_imports_draws_and_expects(home, tmp_path):
    home.press("New…", "Blank", "Create…")
    home.name_file("a.toml")
    home.press("File", "Import a spreadsheet for Blue…")
    home.name_file("guards.csv")
    home.press("File", "Import a map…")
    home.name_file("room.dd2vtt")
    home.enter("Scale", "2")
    home.press("Import", "OK", "Add terrain", "Draw a polygon", "Wood")
    for corner in ((4, 10), (9, 10), (9, 15), (4, 10)):
        home.click(corner)
    home.press("Red", "Draw zone")
    for corner in ((1, 1), (8, 1), (8, 6), (1, 6)):
        home.click(corner)
    home.key("return")
    home.press("Expect", "Add expectation")
    home.enter("between", "0%, 100%")
    home.enter("set", "Red.commander=rush; rounds=2")
    first, second = (place for each, place in home.screen.layout.places.items() if each.side)
    home.drag(second, (30, 14))
    home.key("s", pygame.KMOD_LCTRL)
    saved = load(tmp_path / "a.toml")
    assert (saved.table.width, saved.terrain[-1].polygon) == (40, ((4, 10), (9, 10), (9, 15)))
    assert len(saved.forces[0].zone) == 4 and dict(saved.expect[0].set)["Red.commander"] == "rush"
    assert [each.unit.at for each in saved.fielded() if each.side] == [None, (30, 14)] and first != second
    assert 'roster = "guards.csv"' in (tmp_path / "a.toml").read_text()
    home.press("Expect", "Test them", "Run")
    assert finished(home).passed and "1 of 1" in home.words()


def test_the_lab_tells_opens_saves_and_cancels(home, tmp_path):
    home.press("Next", "Lab")
    batch = finished(home)
    assert batch == simulate(home.screen.scenario, 200, seed=batch.seed) and batch.verdict in home.words()
    home.press("Watch the closest")
    assert (home.screen.game.seed, home.screen.game.number) == (batch.seed, batch.watch["closest"])
    home.press("Lab", "Why", "Run")
    assert finished(home).units and "adds to the score" in home.words()
    home.press("Sweep", "Run")
    assert len(finished(home).points) > 3
    home.press("Save report…")
    home.name_file("r.html")
    home.until(lambda: "Saved r.html" in home.screen.notice[0])
    assert "skirmish sweep benchmark" in (tmp_path / "r.html").read_text()
    home.enter(next(iter(home.screen.stats["Sweep"])), "9..1")
    home.press("Run again")
    home.until(lambda: "upwards" in home.words())
    home.press("Why", "Run again" if "Why" in home.screen.runs else "Run", "Cancel")
    home.until(lambda: "cancelled" in home.words())


def test_every_saved_game_is_listed(home):
    home.press("Next")
    for side in ("Red", "Blue"):
        home.press("Play", side, "Start", "Begin")
        my_turn(home).press("Home")
    home.press("Saved games")
    assert "You led Red" in home.words() and "You led Blue" in home.words()
    home.press("Continue")
    assert home.screen.game.players == ("Red",)


def test_the_editor_takes_what_people_type_and_loses_sight_of_nothing(home, tmp_path):
    home.press("New…", "Create…")
    home.name_file("a.toml")
    home.press("Expect", "Add expectation")
    for typed in ("45% to 55%", "45, 55", "45-55%", "0.45, 0.55"):
        home.enter("between", "0, 1")
        home.enter("between", typed)
        assert home.screen.draft.scenario.expect[-1].between == (0.45, 0.55)
    home.press("File", "Import a spreadsheet for Blue…")
    home.name_file("guards.csv")
    home.press("Save")
    assert "keep that too" in home.words()
    for count in (2, 0):
        home.press("Blue", "Units…")
        home.pick(f"{count} × Guard")
        home.enter("count", "0")
    home.press("name")
    home.key("s", pygame.KMOD_LCTRL)
    home.press("Home", "Yours")
    assert "an error to mend" in home.words()
    home.press("Edit")
    assert home.screen.draft.scenario.forces[1].units[0].count == 0


def test_a_brawl_shows_exact_odds(home):
    home.press("Brawl", "1 miniatures -")
    home.enter("0 wounds", "2")
    home.until(lambda: home.screen.odds)
    wanted = fight_odds("melee=6 wounds=2", "melee_each=1 miniatures=9").first
    assert home.screen.odds.first == pytest.approx(wanted) and "These odds are exact" in home.words()
    home.press("Fight it out")
    assert "Spearmen: 9 miniatures" in home.words()


@pytest.mark.parametrize("button", ["Brawl", "New…"])
def test_escape_goes_back_from_a_form(home, button):
    first = home.screen
    home.press(button)
    assert home.screen is not first
    home.key("escape")
    assert home.screen is first


def test_the_first_game_is_guided(home):
    home.press("Learn to play", "Begin")
    assert "Step 1" in my_turn(home).words()
    home.click((8, 3))
    assert "Step 2" in home.words()
    home.drag((8, 3), (7, 6))
    assert "Step 3" in home.words() and math.dist(home.screen.player.orders.draft.action.path[-1], (7, 6)) < 0.1
    home.click((9, 16))
    my_turn(home).key("tab")
    assert "Step 4" in home.words()


def test_text_boxes_edit_paste_and_compose(home, monkeypatch):
    calls = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("start"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("stop"))
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "Cave\r\n")
    home.press("Brawl", "0 name")
    home.key("home")
    home.key("v", pygame.KMOD_LCTRL)
    home.post(pygame.TEXTEDITING, text="おに", start=0, length=2)
    home.key("return")
    assert "おに" in home.words() and calls == ["start"]
    home.type("鬼")
    home.key("return")
    assert home.screen.units[0].name == "Cave鬼Troll" and calls == ["start", "stop"]


def test_keys_do_not_go_off_by_accident(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hand = opened(Replay(load("high-noon"), 1, 0, ()))
    hand.until(lambda: hand.screen.game.position.result, 0)
    for key, mod in (("tab", 0), ("p", 0), ("n", pygame.KMOD_LGUI), ("n", pygame.KMOD_LCTRL)):
        hand.key(key, mod)
    assert (hand.screen.playback.time, hand.screen.game.number) == (0, 0)
    for _ in range(3):
        hand.post(pygame.KEYDOWN, key=ord("ы"), scancode=pygame.KSCAN_S, mod=0)
    hand.key("s")
    assert len(list(tmp_path.glob("*.json"))) == 1
    for _ in range(3):
        hand.post(pygame.KEYDOWN, key=pygame.K_n, mod=0)
    assert hand.screen.game.number == 1


def test_conceding_is_saved_and_can_be_undone(tmp_path):
    hand = duel(tmp_path / "a.json")
    before = hand.screen.game.events
    hand.press("Menu", "Concede", "Concede")
    assert "has conceded" in my_turn(hand).words()
    assert load_replay(tmp_path / "a.json").position.result.winner == "Blue"
    hand.key("z")
    assert my_turn(hand).screen.game.events == before


def test_pointing_explains_terrain_and_threats():
    hand = duel()
    hand.point(hand.pixel((22, 7)))
    assert "Building: 2 dice of cover; blocks sight" in hand.words()
    hand.point(hand.pixel((10, 25)))
    assert 'charge 12"' in hand.words() and "seed" not in hand.words()
    hand.drag((10, 5), (10, 25))
    assert any(event.type == "shot" for event in hand.screen.game.events)


def test_a_unit_with_no_gun_has_no_shooting_shading():
    hand = opened(Replay(scenario([{"melee": 2, "at": [10, 5]}], [RIFLES]), 1, 0, ()))
    bare = hand.colour((31, 15))
    hand.click((10, 5))
    assert hand.screen.player.selected and hand.colour((31, 15)) == bare


def test_the_chart_is_true_and_leaves_the_dice_alone():
    table, hand = load("high-noon", {"deployment": "edges", "first": "Law"}), duel()
    start = Battle(table, 1).position
    assert Rollouts(table).score(start, range(600)) == pytest.approx(
        simulate(table, 2000, seed=1).score.value, abs=0.07
    )
    assert turning_point([0.5, 0.2, 0.3, 0.8, 0.9, 1]) == 2 and turning_point([0.5, 0.9, 0.3, 0]) == 1
    hand.until(lambda: hand.screen.chances.settled)
    hand.drag((10, 5), (10, 25))
    plain = Battle(hand.screen.game.scenario, 7)
    shot = plain.push(Action("Red.A", "advance", target="Blue.A"))[1]
    assert shot in hand.screen.game.events and hand.screen.chances.points()


def test_flags_show_their_holders_and_no_name_vanishes():
    crowd = [
        {"name": f"Mob {n}", "miniatures": 4, "melee": 1, "at": [10 + 3 * (n % 4), 10 + 3 * (n // 4)]} for n in range(8)
    ]
    flags = [{"name": "Mill", "at": [13, 11]}, {"name": "Ford", "at": [40, 5]}]
    hand = opened(Replay(scenario(crowd, [{"at": [40, 30]}], objectives=flags), 1, 0, ()))
    words = hand.words()
    assert all(unit["name"] in words for unit in crowd) and "Mill (1 pt): Red" in words and "Ford (1 pt):" not in words
    plates = list(hand.screen.view.lettering.named.values())
    assert len(plates) == 11 and not any(a.colliderect(b) for a, b in itertools.combinations(plates, 2))


def test_figures_stay_on_their_trays():
    for miniatures, living in ((3, 3), (8, 8), (20, 13), (30, 30)):
        unit = Unit(miniatures=miniatures)
        assert all(math.hypot(*place) <= unit.radius - 0.49 for place in closed_up(unit, living, 1.0))


def test_figures_differ_and_fit():
    pictures = [pygame.surfarray.array_alpha(figures.figure(name, (60, 120, 200), 30)) > 127 for name in FIGURES]
    assert len(FIGURES) >= 30 and min((a != b).sum() for a, b in itertools.combinations(pictures, 2)) > 30
    by_stats = {
        "truck": Unit(base=2.4),
        "tank": Unit(base=3, attack=5, armour=4),
        "cavalry": Unit(base=1.4, melee=3, move=10),
        "troll": Unit(base=2, melee=6),
        "mortar": Unit(attack=4, indirect=True),
        "zombie": Unit(name="Zombie mob", melee=1),
        "armoured-car": Unit(figure="Armored Car"),
    }
    assert {name: figure_of(unit) for name, unit in by_stats.items()} == {name: name for name in by_stats}
    for table in map(load, set(bundled_scenarios()) - {"benchmark"}):
        assert table.table.mat in MATS and all(each.unit.figure in FIGURES for each in table.fielded())


@pytest.mark.parametrize("mat", MATS)
def test_forces_stand_out_from_the_mat_the_gold_and_each_other(mat):
    for wanted in (mats.shade_of(mat), theme.GOLD):
        table = load("benchmark", {"table.mat": mat, "*.colour": "#{:02x}{:02x}{:02x}".format(*wanted)})
        colours = [*mats.table_colours(table), mats.shade_of(mat), theme.GOLD]
        assert all(mats.distance(a, b) >= 70 for a, b in itertools.combinations(colours, 2) if a in colours[:2])


def test_unknown_looks_and_letters_are_warned_of():
    assert "did you mean `troll`" in check("bridge", changes={"Column.Line.figure": "trol"})[0].message
    assert "Thai" in opened(Replay(scenario([{"name": "ทหาร"}], [RIFLES]), 1, 0, ())).screen.notice[0]
    assert not opened(Replay(scenario([{"name": "Łucznicy 弓"}], [RIFLES]), 1, 0, ())).screen.notice[0]


def test_a_cancelled_balance_can_be_applied(home):
    home.press("Lab", "Balance")
    home.enter("Target", "80")
    home.press("Run")
    study = home.screen.runs["Balance"].study
    home.until(lambda: study.result and study.result.set != study.result.before, 0)
    home.press("Cancel")
    home.until(lambda: not study.running, 0)
    home.window.frame(0)
    wanted = changed(home.screen.scenario, study.result.set).forces
    home.press("Apply the best yet")
    assert home.screen.draft.scenario.forces == wanted


def test_a_new_scenario_goes_to_the_documents_and_is_remembered(home, tmp_path, monkeypatch):
    (tmp_path / "program").mkdir()
    monkeypatch.chdir(tmp_path / "program")
    home.press("New…", "Create…")
    home.key("return")
    home.until(lambda: not home.window.modal, 0)
    assert (tmp_path / "battle.toml").exists() and not list(Path().iterdir())
    home.screen.stop()
    restarted = Driver(HomeScreen)
    restarted.press("Yours")
    assert "battle.toml" in restarted.words()


def test_the_window_asks_before_it_replaces_anyones_work(home, tmp_path):
    def save_sheet():
        home.press("File", "Save a sheet to print…")
        home.name_file("a.html")
        return "Replace the file?" in home.words()

    home.press("Edit")
    assert not save_sheet() and not save_sheet()
    sheet = (tmp_path / "a.html").read_text()
    (tmp_path / "a.html").write_text(f"{sheet}Mine")
    assert save_sheet()
    home.press("Cancel")
    assert (tmp_path / "a.html").read_text().endswith("Mine") and save_sheet()
    home.press("Replace it")
    assert (tmp_path / "a.html").read_text() == sheet


def test_real_dice_wait_where_they_were_left(home):
    table = scenario([RIFLES | {"at": [10, 5]}], [RIFLES | {"at": [10, 25]}])
    replay = Replay(table, 7, 0, Battle(table, 7).events, ("Red",))
    replay.save(path := unused_path(replay))
    home.post(pygame.DROPFILE, file=str(path))
    my_turn(home).press("Begin")
    my_turn(home).key("d")
    home.click((10, 5))
    home.click((10, 25))
    for key in (*"111116", "return", "4"):
        home.key(key)
    events = home.screen.game.events
    home.press("Home", "Saved games", "Continue")
    game = home.screen.game
    home.until(lambda: game.awaited)
    assert game.real_dice and (game.events, game.awaited.dice, game.typed) == (events, (1, 1, 1, 1, 1, 6), [4])
