"""A game in the window."""

import pygame
from games import write_game

from skirmish.lab.games import judging
from skirmish.tabletop.screens.battle.screen import BattleScreen


def test_a_game_opens_on_its_heat_map_and_leads_to_battles_and_the_pack(home, tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "MOST_BATTLES", 20)
    home.post(pygame.DROPFILE, file=str(write_game(tmp_path)))
    home.until(lambda: not home.screen.study.running, step=0)
    home.window.frame(0)
    score = home.screen.study.result.missions["Raid"]["Orcs"]["Guard"]
    home.press("Raid: Orcs: Guard")
    assert f"Orcs scores {score.value:.1%}" in home.words() and "In the Keeper role" in home.words()
    home.press("Watch a typical battle")
    assert isinstance(home.screen, BattleScreen) and "Raid: Guard against Orcs" in home.words()
    home.press("Game", "Play")
    assert "You lead" in home.words()
    home.press("Cancel")
    monkeypatch.setattr(home.window, "ask_where", lambda title, offered, save: save(offered))
    home.press("Save pack…")
    assert "Border" in (tmp_path / "game-pack.html").read_text(encoding="utf-8")
    home.press("Home", "Yours")
    assert "A whole game, of 2 factions" in home.words() and "error to mend" not in home.words()
