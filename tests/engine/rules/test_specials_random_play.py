"""Any legal play keeps special rules that are made up at random."""

import random
from collections import Counter

import pytest
from attrs import evolve
from generated_specials import with_specials
from referee_specials import SpecialsReferee
from resuming import assert_resumes

from skirmish import Battle, RollNeeded
from skirmish.battle.running import Runner
from skirmish.battle.story.ending import why
from skirmish.battle.story.lines import tell
from skirmish.scenario.model import MOMENTS

MATCHES = [("random", "random"), ("random", "veteran"), ("rush", "random"), ("veteran", "veteran")]
DEEDS = "loses heals revives gains shoot push moves summon score Alarm ends rerolled added struck_first free-move"


def generated(seed):
    return with_specials(seed, MATCHES[seed % 4])


def test_the_referee_passes_battles_that_use_every_moment_and_effect():
    seen = Counter()
    for seed in range(60):
        referee, runner = SpecialsReferee(generated(seed)), Runner(generated(seed))
        try:
            referee.play(seed)
            assert runner.play_counting(seed, 0, 5)[0]["ending"].all() and not runner.call.illegal_proposals
        except AssertionError as fault:
            raise AssertionError(f"in the battle of seed {seed}") from fault
        seen += referee.seen
    assert [each for each in (*MOMENTS[1:], *DEEDS.split()) if not seen[each]] == []


@pytest.mark.parametrize(
    ("old", "new"), [("+1", "+2"), ("within 6", "within 3"), ("not ", ""), ("2 wounds", "1 wounds")]
)
def test_the_referee_objects_to_battles_fought_by_other_specials(old, new):
    def reworded(table):
        ifs, dos = (tuple(each.replace(old, new) for each in phrases) for phrases in (table.if_, table.do))
        return evolve(table, if_=ifs, do=dos)

    with pytest.raises(AssertionError):
        for seed in range(60):
            table = generated(seed)
            SpecialsReferee(evolve(table, specials=tuple(map(reworded, table.specials)))).play(seed, table)


@pytest.mark.parametrize("seed", range(12))
def test_a_saved_battle_resumes_from_any_pause_and_plays_on_the_same(seed, tmp_path):
    whole = Battle(generated(seed), seed)
    whole.finish()
    assert tell(whole.scenario, whole.events)[-1].is_heading and why(whole.scenario, whole.events)
    assert_resumes(whole, seed, tmp_path, 3)


@pytest.mark.parametrize("seed", range(8))
def test_a_player_can_give_each_order_with_real_dice(seed):
    battle, chance = Battle(generated(seed), seed), random.Random(seed)
    while not battle.result and battle.position.activations < 25:
        action, before, dice = battle.suggest(), battle.events, []
        while battle.events == before:
            try:
                battle.push(action, dice)
            except RollNeeded as roll:
                assert roll.count > 0 and roll.purpose
                dice += [chance.randint(1, 6) for _ in range(roll.count)]
    Battle(battle.scenario, seed).resume(battle.events)


@pytest.mark.parametrize("seed", range(2))
def test_the_marshal_plays_them(seed):
    SpecialsReferee(evolve(with_specials(seed, ("marshal", "random")), rounds=2)).play(seed)
