"""The job board, its stakes, and what pay buys."""

import json
import shutil

import campaigns
import pytest
from attrs import evolve
from helpers import FIXTURES
from scripts import old_steps, own_tables, play

from skirmish import check, load
from skirmish.campaign.fates import Fates
from skirmish.campaign.jobs import cards, days, rivals
from skirmish.campaign.jobs.board import board
from skirmish.campaign.saves import open_save
from skirmish.solo import Dice, Tables

TABLES = Tables()


def fates():
    return Fates(TABLES, Dice(1), Dice(2))


def errand(state):
    return next(place for place, job in enumerate(board(state, TABLES)) if job.way != "battle")


def state_in(folder):
    with open_save(folder / "c.db") as save:
        return save.state


@pytest.mark.parametrize("seed", range(12))
def test_every_day_offers_three_whole_jobs_and_leaving_one_does_what_its_card_says(seed):
    state = campaigns.begun(seed)
    for _ in range(8):
        jobs, chosen = board(state, TABLES), errand(state)
        assert len(jobs) == 3 and jobs == board(state, TABLES)
        for card in (cards.card(state, job) for job in jobs):
            assert {"Foe", "Mission", "Rank", "Reward", "If left"} <= set(card.facts)
            assert not set("{}/") & set(" ".join([card.title, card.hook, *card.facts.values()]))
        taken = days.take(state, jobs, chosen)[0]
        after = days.end_scene(taken, taken, "success", False, fates(), Dice(seed))[0]
        assert after.day == state.day + 1 and after.purse >= state.purse + jobs[chosen].pay
        for job in (job for job in jobs if job is not jobs[chosen]):
            if job.clock is None:
                was = state.person(job.leader)
                assert after.person(job.leader).strength == (min(4, was.strength + 1) if was else 0)
            else:
                assert after.tracks[job.clock].ticks > state.tracks[job.clock].ticks or after.tracks[job.clock].ending
        state = after


@pytest.mark.parametrize(("chosen", "ticks"), [(0, 1), (1, 0)])
def test_failing_a_job_sets_the_goal_back_only_if_it_was_for_the_goal(chosen, ticks):
    state = campaigns.begun(1)
    taken = days.take(state, board(state, TABLES), chosen)[0]
    assert days.end_scene(taken, taken, "failure", False, fates(), Dice(1))[0].tracks[0].ticks == ticks


def test_a_rival_who_escapes_comes_back_changed(run, tmp_path):
    state = rivals.escaped(state_in(tmp_path), "Varga", "wolves", "got away at the ford", fates())[0]
    job = board(state, TABLES)[2]
    assert job.leader == "Varga" and "got away at the ford" in job.hook
    taken = days.take(state, [job], 0)[0]
    enemy = campaigns.set_out(taken, "elimination", job.band, job.leader, 0).forces[1]
    assert next(unit for unit in enemy.units if unit.names == ("Varga",)).specials


def test_a_leader_who_fell_never_leads_again():
    state = campaigns.begun(1)
    job = board(state, TABLES)[2]
    state = days.remembering(rivals.beaten(state, job.leader, "fell")[0], "death", "Yara", job)
    later = [each for day in range(2, 60) for each in board(evolve(state, day=day), TABLES)]
    assert any("Yara" in each.hook for each in later)
    assert job.leader not in {each.leader for each in later} | {each.patron.name for each in later if each.patron}


def test_jobs_at_the_terminal_follow_the_players_own_tables(run, tmp_path):
    tables = own_tables(
        tmp_path, job_way="Check", job_rank="Easy", hook_new="{who} wants <b>{x}</b>", patron_name="Ann"
    )
    listed = run("play", "jobs", *tables).out
    assert listed.count("If left") == 3 and "wants <b>{x}</b>" in listed
    before, state = state_in(tmp_path), play(run, "take 1|dice: 6 5", *tables)
    assert (state["day"], state["purse"], state["scene"]) == (2, before.purse + 3, None)
    assert state["tracks"][1]["score"] > 0


def test_the_player_chooses_who_goes_and_who_carries_what(run, tmp_path):
    tables = own_tables(tmp_path, gear_old="Mail: Parry(1), costs 7", gear_new="Mail: Parry(1), costs 7")
    state = play(run, "name 2: Bram|buy Mail|give Bram: Mail|stay 3|take 3|fight: later", *tables)
    unit = load(tmp_path / "c-scene-1.toml").forces[0].units[1]
    assert (state["purse"], unit.miniatures, unit.names[0]) == (3, 4, "Bram") and "Parry(1)" in unit.specials
    assert check(tmp_path / "c-scene-1.toml") == [] and "Mail" in run("play", "warband").out
    redrawn = play(run, "stay Bram|battle|fight: later")["scene"]["file"]
    assert "Parry(1)" not in load(tmp_path / redrawn).forces[0].units[1].specials


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("buy Gold", "the purse holds 10"),
        ("stay 1", "the hero always goes"),
        ("name 2: Vex <b>", "already has someone"),
        ("take 4", "from 1 to 3"),
        ("advance", "no unit has an advance"),
    ],
)
def test_what_cannot_be_done_is_explained_and_changes_nothing(run, tmp_path, script, words):
    ran = run("play", script, *own_tables(tmp_path, gear_old="Gold: costs 99", gear_new="Gold: costs 99"))
    assert ran.code == 2 and words in ran.err and run("status", "", "--json").json["steps"] == 1


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_campaign_takes_jobs_and_undoes_to_its_start(run, tmp_path, version):
    shutil.copy(FIXTURES / f"campaign-{version}.db", tmp_path / "c.db")
    old, before = old_steps(FIXTURES / f"campaign-{version}.json"), state_in(tmp_path)
    state = play(run, "end draw|" * bool(before.scene) + "take 3")
    steps = run("export", "", "--json").json["steps"]
    assert state["scenes"] == before.scenes + 1 and json.dumps(steps[: len(old)]) == json.dumps(old)
    assert play(run, "undo|" * (len(steps) - 1))["steps"] == 1
