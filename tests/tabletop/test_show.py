"""Quick battles, the director, sound, settings, the keyboard, and a window at rest."""

import itertools
import shutil
from unittest import mock

import pygame
import pytest
from attrs import asdict
from driver import Driver, duel, my_turn, opened
from helpers import FIXTURES, scenario

from skirmish import Battle, Replay, load
from skirmish.files import bundled
from skirmish.scenario.files.loading import bundled_scenarios
from skirmish.tabletop import sound
from skirmish.tabletop.saves import games_folder
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.screens.home.screen import HomeScreen
from skirmish.tabletop.settings import Settings, remembered_settings
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.widgets.modals import Picker


def fought(name, seed=1):
    played = Battle(load(name), seed)
    played.finish()
    return Replay(played.scenario, seed, 0, played.events)


def test_any_two_forces_fight_in_three_clicks_and_a_dropped_spreadsheet_joins(home, tmp_path):
    hand = Driver(HomeScreen)
    quick = hand.screen.quick
    assert {each.address for each in quick.library} <= {spot.name for spot in hand.window.canvas.hotspots}
    hand.press("hill:Swarm", "emberfall:Wardens", "Watch")
    hand.until(lambda: hand.screen.game.events, 0)
    assert hand.screen.game.scenario.name == "Swarm against Wardens" and not list(tmp_path.glob("*.toml"))
    hand.press("Home")
    hand.post(pygame.DROPFILE, file="guards.csv")
    hand.press("horde")
    hand.until(lambda: quick.odds, 0)
    assert "one-sided" in hand.words() and "Guards against Horde" in hand.words()
    table = quick.scenario.terrain
    hand.press("Roll again", "Keep as a scenario…")
    hand.key("return")
    assert load(tmp_path / "guards-against-horde.toml").terrain == quick.scenario.terrain != table
    assert Driver(HomeScreen).screen.quick.library[0].force.name == "Guards"


@pytest.mark.parametrize("name", bundled_scenarios())
def test_no_label_covers_another_or_a_measure(name):
    hand = opened(fought(name))
    hand.window.settings.text_size = 1.4 if len(name) % 2 else 1.0
    screen, lettering = hand.screen, hand.screen.view.lettering
    screen.playback.paused, named, wanted = True, 0, 0
    for beat in (beat for beat in screen.timeline.beats[:-1] if beat.end > beat.start):
        screen.playback.seek(beat.end - 0.01)
        hand.window.frame(0.3)
        boxes, tapes = [box for _, box in lettering.placed], lettering._laid_out_for[2]
        assert not any(a.colliderect(b) for a, b in itertools.combinations(boxes, 2))
        assert not any(box.clipline(tape) for box in lettering.named.values() for tape in tapes)
        if screen.view.camera.zoom == 1:
            present = [name for name, unit in screen.moment.position.units.items() if unit.on_table]
            named, wanted = named + sum(name in lettering.named for name in present), wanted + len(present)
    assert named >= 0.99 * wanted > 0


def test_the_camera_goes_to_the_action_and_back_and_gives_way():
    hand = opened(fought("crossroads"))
    screen = hand.screen
    screen.playback.paused, bout = True, next(beat for beat in screen.timeline.beats if beat.event.type == "bout")
    screen.playback.seek(bout.start + 0.1)
    zooms = [hand.window.frame(0.1) or screen.view.camera.zoom for _ in range(8)]
    assert 1 < zooms[1] < zooms[2] < zooms[-1] == 2
    assert screen.view.mat().collidepoint(hand.pixel(bout.before.units[bout.event.unit].at))
    hand.key("page up")
    camera = screen.view.camera
    hand.key("end")
    hand.window.frame(1)
    assert screen.view.camera == camera
    hand.press("Close", "Follow")
    hand.window.frame(1)
    assert screen.view.camera.zoom == 1


def test_quiet_moves_pass_quickly():
    timeline = Timeline((replay := fought("crossroads")).scenario)
    timeline.show(replay.events)
    lengths = {True: [], False: []}
    for entry, following in itertools.pairwise(timeline.log):
        if replay.events[entry.line.start].type == "activation":
            lengths[entry.scene.dramatic].append(following.start - entry.start)
    assert max(lengths[False]) < 1.1 < min(lengths[True])


def test_settings_are_remembered_and_change_no_battle():
    def play():
        hand = opened(Replay(load("barrows", {"rounds": 2}), 5, 0, ()))
        with mock.patch.object(sound, "play") as played:
            hand.until(lambda: hand.screen.dialog == "result", 0.7)
        return hand, {call.args for call in played.call_args_list}

    hand, heard = play()
    assert {("dice", 0.55), ("victory", 0.55)} <= heard
    assert {f"{name}.wav" for name, _ in heard} <= {path.name for path in (bundled("assets") / "sounds").iterdir()}
    hand.press(
        "Close", "Menu", "Settings", "Quiet", "2×", "Shows the whole table", "Large", "Less", "Centimetres", "Hidden"
    )
    assert remembered_settings() == hand.window.settings
    assert all(value != asdict(Settings())[name] for name, value in asdict(hand.window.settings).items())
    other, heard = play()
    assert other.screen.game.events == hand.screen.game.events and ("dice", 0.25) in heard
    shutil.copy(FIXTURES / "settings-1.json", games_folder() / "window" / "settings.json")
    assert remembered_settings() == other.window.settings
    (games_folder() / "window" / "settings.json").write_text('{"speed": "fast", "metric": true}')
    assert remembered_settings() == Settings(metric=True)


def test_lengths_in_centimetres():
    hand = duel()
    hand.window.settings.metric = True
    hand.click((10, 5))
    hand.point(hand.pixel((10, 25)))
    assert " cm" in hand.words() and '"' not in hand.words()


def test_with_no_sound_device_there_is_silence(monkeypatch, capfd):
    pygame.mixer.quit()
    sound._sounds.cache_clear()
    monkeypatch.setenv("SDL_AUDIODRIVER", "no such driver")
    sound.play("dice", 1)
    assert sound._sounds() == {} and capfd.readouterr() == ("", "")
    sound._sounds.cache_clear()


def test_the_dice_of_a_line_are_a_click_away():
    hand = opened(fought("crossroads"))
    entry = next(n for n in range(99) if hand.screen.timeline.rolls_in(n))
    hand.screen.playback.seek(hand.screen.timeline.log[entry + 4].start)
    hand.window.frame(0)
    hand.press(f"Dice of line {entry}")
    assert "struck out" in hand.words() and "Defence:" in hand.words()
    hand.key("escape")
    assert hand.screen.dialog is None


def test_the_coach_gives_a_hint_and_a_bad_choice_can_be_played_again(tmp_path):
    gun = {"attack": 10, "damage": 9, "ignores": ["range"], "move": 0, "agility": 10}
    hand = my_turn(
        opened(
            Replay(scenario([gun | {"at": [5, 5]}], [gun | {"at": [5, 25]}]), 1, 0, (), ("Red",)), tmp_path / "a.json"
        )
    )
    start = hand.screen.game.events
    hand.key("tab")
    hand.key("return")
    hand.until(lambda: hand.screen.dialog == "result", 5)
    hand.press("The coach")
    hand.until(lambda: hand.screen.coaching.mistakes() is not None, 0)
    hand.window.frame(0)
    hand.press("Play 1 again")
    assert my_turn(hand).screen.game.events == start and (tmp_path / "a.json").exists()
    hand.press("Hint")
    hand.until(lambda: hand.screen.coaching.hint, 0)
    assert "should shoot" in hand.words() and "on average" in hand.words()
    hand.press("Do that")
    assert hand.screen.game.position.result.winner == "Red"


def test_enter_escape_tab_and_the_arrows(home):
    home.press("New…")
    home.key("return")
    assert isinstance(home.window.modal, FileDialog)
    home.key("escape")
    home.key("escape")
    assert isinstance(home.screen, HomeScreen) and home.window.modal is None
    home.press("Play")
    for key in ("up", "left", "return"):
        home.key(key)
    assert home.window.modal.level == "rush"
    home.key("escape")
    home.press("Play")
    home.key("return")
    assert isinstance(home.screen, BattleScreen) and home.screen.dialog == "briefing"
    home.key("return")
    picked = []
    home.window.modal = Picker("Which?", {"ant": 1, "bee": 2, "cat": 3, "cow": 4}, picked.append)
    home.window.frame(0)
    for key in ("c", "down", "return"):
        home.key(key)
    home.press("Menu")
    for key in ("tab", "tab", "return"):
        home.key(key)
    assert picked == [4] and home.window.modal is None and home.screen.dialog == "take over"


def test_the_editor_and_the_lab_show_labels_and_not_keys(home, tmp_path):
    (tmp_path / "guards.csv").write_text("name,attack,base\nGuard,4,25mm\n")
    home.press("New…", "A spreadsheet for Red…")
    home.name_file("guards.csv")
    home.press("Create…")
    home.name_file("mine")
    home.screen.select(("forces", 0, "units", 0))
    words = home.words()
    assert all(each in words for each in ("Max. copies", "Position", "The wounded", "25mm")) and "wounded-" not in words
    home.window.settings.metric = True
    home.enter("move", "25.4")
    assert home.screen.draft.scenario.forces[0].units[0].move == 10 and "25.4cm" in home.words()
    home.press("Balance")
    assert "of Guard (Red)" in home.words() and "Red.Guard" not in home.words()


@pytest.mark.parametrize(
    "clicks", [(), ("Quick battle", "law", "gang"), ("Brawl",), ("Edit",), ("Lab",), ("Play", "Start", "Begin")]
)
def test_a_window_at_rest_draws_nothing_and_is_up_to_date(home, clicks):
    home.press(*({"law": "high-noon:Law", "gang": "high-noon:Gang"}.get(each, each) for each in clicks))
    window, draws = home.window, []
    with mock.patch.object(window, "draw", wraps=window.draw) as draw:
        while draws[-12:] != [draw.call_count] * 12 or window.screen.pace < 1:
            window.frame(0.1, lazily=True)
            pygame.time.wait(2)
            draws.append(draw.call_count)
            assert len(draws) < 20_000
    rested = pygame.image.tobytes(window.canvas.surface, "RGB")
    with mock.patch.object(Canvas, "may_reuse", False):
        window.draw()
    assert pygame.image.tobytes(window.canvas.surface, "RGB") == rested
