"""Any legal play keeps the optional rules, however they are mixed."""

import random
from collections import Counter

import pytest
from attrs import evolve
from generated_optional import everything
from referee import Referee, sight_and_cover
from resuming import assert_resumes

from skirmish import Battle
from skirmish.battle.running import Runner
from skirmish.engine.data.events import pools, strikes
from skirmish.engine.space.sight import look
from skirmish.scenario.model import Aura

MATCHES = [("random", "random"), ("random", "veteran"), ("rush", "random"), ("veteran", "rush")]
RULES = """
    second_weapon pierced_armour pierced_defence damage ignored_range ignored_cover min_range shot_unseen heavy
    last_round_of_ammo armour_in_a_shot armour_in_a_bout charge_dice flew_over flew_unslowed
    attack_aura melee_aura defence_aura fear_aura rival_auras hidden_found reveal
    arrival arrival-roll late arrived_aside never_arrived empty_round bounty shot_over high_ground line_cover zone
    broken both_broken pick-up choice_of_loot drop second_hand_loot loot_kept loot_carried_off
    passes pass support_full support_one support_none losses_by_cost
"""


def fought(seed, commanders=None):
    battle = Battle(everything(seed, commanders or MATCHES[seed % 4]), seed)
    battle.finish()
    return battle


def for_every_unit(scenario, **keys):
    forces = [evolve(force, units=tuple(evolve(unit, **keys) for unit in force.units)) for force in scenario.forces]
    return evolve(scenario, forces=tuple(forces))


def refereed(seed, commanders=None, battles=10):
    """Check one battle in full and more for illegal proposals. Gives the rules that the first put to work."""
    battle = fought(seed, commanders)
    seen, runner = Referee(battle.scenario).follow(battle.events).seen, Runner(battle.scenario)
    assert runner.play(seed, 0, 1)["activations"] == seen["activation"]
    assert runner.play(seed, 0, battles)["ending"].all()
    assert runner.call.illegal_proposals == 0
    return seen


def test_the_referee_passes_battles_that_use_every_rule():
    seen = Counter()
    for seed in range(280):
        try:
            seen += refereed(seed)
        except AssertionError as fault:
            raise AssertionError(f"in the battle of seed {seed}") from fault
    assert [rule for rule in RULES.split() if not seen[rule]] == []


@pytest.mark.parametrize(
    "rule",
    [
        *({key: 0} for key in ("armour", "pierce", "charge", "bounty")),
        *({key: False} for key in ("flies", "indirect")),
        {"heavy": True},
        {"min_range": 3},
        {"damage": 1},
        {"ignores": ()},
        {"aura": Aura()},
    ],
    ids=lambda rule: next(iter(rule)),
)
def test_the_referee_objects_to_battles_fought_by_other_rules(rule):
    with pytest.raises(AssertionError):
        for battle in map(fought, range(200)):
            Referee(for_every_unit(battle.scenario, **rule)).follow(battle.events)


@pytest.mark.parametrize("seed", range(8))
def test_the_referee_passes_the_marshals_battles(seed):
    refereed(seed, ("marshal", "veteran") if seed % 2 else ("random", "marshal"), battles=1)


@pytest.mark.parametrize("seed", range(30))
def test_sight_is_mutual_with_hills_and_lines(seed):
    scenario, chance = everything(seed), random.Random(seed)
    game = Runner(scenario).call.game
    for _ in range(30):
        a, b = ((chance.randint(0, 16), chance.randint(0, 14), chance.choice((0.5, 1, 1.48))) for _ in range(2))
        if a[:2] != b[:2]:
            seen, cover, cover_back = look(game, *a, *b)
            assert (cover if seen else None) == sight_and_cover(scenario, a[:2], a[2], b[:2], b[2])
            assert look(game, *b, *a) == (seen, cover_back, cover)


@pytest.mark.parametrize("seed", range(20))
def test_a_saved_battle_resumes_from_any_pause_and_plays_on_the_same(seed, tmp_path):
    whole = fought(seed)
    assert_resumes(whole, seed, tmp_path, 4)


@pytest.mark.parametrize("seed", range(20))
def test_a_commanders_action_passes_a_players_check_and_does_the_same(seed):
    scenario = everything(seed, MATCHES[seed % 4])
    stepped, pushed = Battle(scenario, seed), Battle(scenario, seed)
    while not stepped.result:
        action = pushed.suggest()
        assert pushed.why_not(action) is None
        assert pushed.push(action) == stepped.step()


def dice_in(event):
    if event.type in ("fear-test", "arrival-roll"):
        return event.dice
    return sum((*pools(event), *(roll.dice for _, _, rolls in strikes(event) for roll in rolls)), ())


@pytest.mark.parametrize("seed", range(20))
def test_real_dice_that_fall_the_same_give_the_same_battle(seed):
    # A random order is drawn along with the dice, so it changes when they are supplied.
    scenario = for_every_unit(everything(seed, MATCHES[seed % 4]), order="listed")
    rolled, by_hand = Battle(scenario, seed), Battle(scenario, seed)
    while not rolled.result:
        action, events = rolled.suggest(), rolled.step()
        assert by_hand.push(action, [face for event in events for face in dice_in(event)]) == events
