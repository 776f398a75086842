"""Special rules in the window."""

from driver import Driver, at, my_turn, opened
from helpers import scenario

from skirmish import Replay, load
from skirmish.scenario.files.starter import starter_text
from skirmish.tabletop.screens.editor import live_estimate
from skirmish.tabletop.screens.editor.draft import open_draft
from skirmish.tabletop.screens.editor.screen import Editor

HEX = {"name": "Hex", "when": "action", "target": "enemy within 18", "if": ["roll 2+"], "do": ["other gains Pinned"]}
DASH = {"name": "Dash", "when": "after shooting", "do": ["self moves 3"]}


def hot_seat():
    red = [{"attack": 3, "wounds": 3, "specials": ["Hex", "Aim(2)", "Reroll(1)", "Dash"], "at": [10, 10]}]
    blue = [{"wounds": 30, "defence": 1, "at": [10, 20]}]
    hand = my_turn(opened(Replay(scenario(red, blue, specials=[HEX, DASH]), 1, 0, (), ("Red", "Blue"))))
    hand.click(at(hand, "Red.A"))
    return hand


def test_a_player_takes_a_special_action_with_a_real_die_and_undoes_it():
    hand = hot_seat()
    hand.key("d")
    hand.press("Hex")
    hand.click(at(hand, "Blue.A"))
    assert "Roll 1 die for Hex" in hand.words()
    hand.key("6")
    hand.key("return")
    my_turn(hand).point(hand.pixel(at(hand, "Blue.A")))
    assert "A, Pinned" in hand.words() and "Now Pinned" in hand.words()
    hand.key("z")
    assert hand.screen.game.position.units["Blue.A"].specials == ()


def test_the_preview_and_the_tray_name_the_specials_and_a_free_move_follows():
    hand = hot_seat()
    hand.point(hand.pixel(at(hand, "Blue.A")))
    assert "3 dice + 2 Aim(2)" in hand.words() and "With Reroll(1), reroll 1." in hand.words()
    hand.click(at(hand, "Blue.A"))
    my_turn(hand).point((5, 5))
    assert "End the free move" in hand.words() and "3 dice + 2 Aim(2)" in hand.words()
    hand.click((12, 10))
    hand.press("End the free move")
    assert abs(at(hand, "Red.A")[0] - 12) < 0.1 and hand.screen.game.position.to_act == "Blue"


def test_a_rule_is_written_from_menus_and_given_to_a_unit(tmp_path, monkeypatch):
    monkeypatch.setattr(live_estimate, "BATTLES", 20)
    (path := tmp_path / "a.toml").write_text(starter_text())
    hand = Driver(lambda window: Editor(window, open_draft(str(path))))
    hand.press("Specials", "New rule")
    hand.enter("name", "Stench")
    for menu, picks in (
        ("if_", ("roll N+", "roll 5+")),
        ("do", ("WHO loses N wounds", "enemies within 6 loses N wounds", "enemies within 6 loses 1 wounds")),
    ):
        hand.press(f"{menu} menu")
        for label in picks:
            hand.pick(label)
    sentence = 'At the end of each round, on a roll of 5+, each enemy within 6" loses 1 wound.'
    assert sentence in hand.words()
    hand.screen.select(("forces", 0, "units", 0))
    hand.window.frame(0)
    hand.press("Special", "specials menu")
    hand.pick(f"Stench: {sentence}")
    hand.press("Save")
    hand.screen.stop()
    assert load(path).rulebook.labels == ["Stench"] and 'if = ["roll 5+"]' in path.read_text()
