"""The campaign's steps, driven as a window would drive them: with no console at all."""

import subprocess
import sys

import pytest
from attrs import evolve
from scripts import NEW

from skirmish import Battle, SkirmishError
from skirmish.campaign import prompts as p
from skirmish.campaign import saves
from skirmish.campaign.driver import Driver
from skirmish.campaign.steps.commands import obey
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.start import found
from skirmish.solo import Tables

FOUNDING = (*NEW.split("|"), "")
SCENE = ("thread: 2", "conflict: A barred door", "rank: easy", "")


def reply(driver, *answers):
    """Give these answers, and return the notices met on the way to the next prompt that needs the player."""
    notices, answers = [], list(answers)
    while True:
        while isinstance(driver.pending, p.Notice | p.LoadEngine):
            notices.append(driver.pending)
            driver.answer()
        if not answers:
            return notices
        driver.answer(answers.pop(0))


def begin(session, line, *answers):
    reply(driver := Driver(obey(session, line)), *answers)
    return driver


@pytest.fixture
def session(tmp_path, monkeypatch, capfd):
    """A new campaign, in which reading or printing anything fails the test."""
    monkeypatch.setattr(sys, "stdin", None)
    reply(founding := Driver(found(Tables(), 1)), *FOUNDING)
    saves.create(tmp_path / "c.db", [founding.result])
    with saves.open_save(tmp_path / "c.db") as save:
        yield Session(save, Tables(), scripted=True)
    assert capfd.readouterr() == ("", "")


def test_from_founding_through_a_scene_and_a_battle(session):
    assert begin(session, "scene Ask around", *SCENE).result
    check = Driver(obey(session, "check 7"))
    assert not reply(check) and check.pending.notes[0].startswith("Odds:")
    _, dice, *_, tracks = reply(check, "dice: 4 4", "")
    assert (dice.rows[0].faces, dice.succeeded, tracks) == ((4, 4), True, p.ShowTracks(session.state))
    assert check.pending is None and session.state.tracks[1].score > 0

    begin(session, "scene Raid the dock", *SCENE)
    fight = begin(session, "battle elimination", "", "play")
    opened = fight.pending.replay
    assert opened.players == ("Warband",) and fight.pending.autosave.name == "c-scene-2.json"
    battle = Battle(opened.scenario, opened.seed)
    battle.finish()
    reply(fight, evolve(opened, events=battle.events))
    [fought] = (step.replay for step in session.save.steps() if step.replay)
    assert session.state.scene is None and fought.events == battle.events
    assert begin(session, "replay").pending == p.OpenBattle(evolve(fought, players=()))


def test_a_bad_answer_is_refused_and_the_question_comes_again(session):
    driver = begin(session, "scene X")
    question = driver.pending
    [refusal] = reply(driver, "thread: 9")
    assert "`9` is not one of the choices" in str(refusal.error) and driver.pending == question
    with pytest.raises(TypeError):
        driver.answer()
    reply(driver, "/note Raining")
    assert driver.pending == question and session.save.last.story == ("Raining",)


def test_a_doubtful_roster_is_taken_with_a_warning(tmp_path):
    (roster := tmp_path / "band.csv").write_text("name,melee,agility\nOgre,4,6\n")
    reply(driver := Driver(found(Tables(), 1)), f"warband: {roster}")
    assert "agility" in driver.pending.notes[0].lower()


def test_back_takes_back_the_last_change_and_leaves_the_others(session):
    def answers():
        return {each.name: each.value for each in driver.pending.fields}

    driver = begin(session, "scene", "rank: hard")
    before = answers()
    reply(driver, "conflict: Wolves")
    assert all(before.values()) and answers() == before | {"conflict": "Wolves"}
    reply(driver, "back")
    assert answers() == before and before["rank"] == "hard"


def test_a_command_that_cannot_be_carried_out_is_refused(session):
    [refusal] = reply(driver := Driver(obey(session, "duel")))
    assert "no scene" in str(refusal.error) and driver.result


def test_real_dice_are_asked_for_as_the_rules_need_them(session):
    begin(session, "dice real")
    driver = begin(session, "roll location")
    while question := driver.pending:
        assert isinstance(reply(driver, "0")[0], p.Refusal) and driver.pending == question
        reply(driver, "1 " * int(question.title.split()[1].partition("d")[0]))
    assert len(session.last_table) > 1 and {each.dice for each in session.last_table} == {(1,)}


def test_backing_out_saves_nothing(session):
    driver = begin(session, "scene X", *SCENE[:-1])
    driver.cancel()
    assert reply(driver) == [p.say("That step was left unfinished.")] and driver.result
    assert not begin(session, "scene X", "/quit").result and session.save.count == 1
    with pytest.raises(p.Cancelled):
        Driver(found(Tables(), 1)).cancel()


def test_a_step_is_saved_before_it_is_shown(session):
    driver = begin(session, "scene X", *SCENE[:-1])
    driver.answer("")
    assert isinstance(driver.pending, p.Say) and session.save.count == 2


def test_a_table_that_cannot_open_leaves_the_other_ways(session):
    begin(session, "scene X", *SCENE)
    driver = begin(session, "battle acquisition", "", "watch")
    driver.fail(error := SkirmishError("there is no display"))
    assert reply(driver) == [p.Refusal(error)] and driver.pending.title == "Fight it"


def test_the_steps_load_no_terminal_and_no_window():
    script = (
        "import sys, skirmish.campaign.steps.commands, skirmish.campaign.steps.fighting, skirmish.campaign.journal;"
        "print(*{'rich', 'pygame', 'skirmish.cli', 'skirmish.tabletop'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
