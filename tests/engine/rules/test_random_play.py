"""Any legal play on any table keeps every rule."""

import random

import generated
import pytest
from referee import Referee, sight_and_cover

from skirmish import Action, Battle, load
from skirmish.battle.running import Runner
from skirmish.engine.commanders.planner import Duel
from skirmish.engine.jit.structs import array_of
from skirmish.engine.space.sight import look
from skirmish.scenario.files.loading import bundled_scenarios

MATCHES = [("random", "random"), ("random", "veteran"), ("rush", "random"), ("veteran", "rush")]


@pytest.mark.parametrize("seed", range(160))
def test_the_referee_passes_generated_battles(seed):
    scenario = generated.anything(seed, MATCHES[seed % 4])
    for number in range(2):
        battle = Battle(scenario, seed, number)
        battle.finish()
        Referee(scenario).follow(battle.events)
    runner = Runner(scenario)
    assert runner.play(seed, 0, 40)["ending"].all()
    assert runner.call.illegal_proposals == 0


PLAIN = [name for name in bundled_scenarios() if not load(name).rulebook]  # specials have a referee of their own


@pytest.mark.parametrize("name", PLAIN)
def test_the_referee_passes_bundled_battles(name):
    for number in range(3):
        battle = Battle(load(name), 5, number)
        battle.finish()
        Referee(battle.scenario).follow(battle.events)


@pytest.mark.parametrize("case", [*PLAIN, *range(8)])
def test_the_referee_passes_the_marshals_battles(case):
    if isinstance(case, int):
        scenario = generated.anything(case, ("marshal", "veteran") if case % 2 else ("random", "marshal"))
    else:
        scenario = load(case, {f"{load(case).forces[len(case) % 2].name}.commander": "marshal"})
    battle = Battle(scenario, 5)
    battle.finish()
    Referee(scenario).follow(battle.events)
    runner = Runner(scenario)
    assert runner.play(5, 0, 1)["activations"] == sum(event.type == "activation" for event in battle.events)
    assert runner.call.illegal_proposals == 0


@pytest.mark.parametrize("seed", range(40))
def test_sight_is_mutual_and_as_the_referee_sees_it(seed):
    """Whole-inch places make lines graze corners and run along edges."""
    scenario, chance = generated.anything(seed), random.Random(seed)
    game = Runner(scenario).call.game
    for _ in range(40):
        a, b = ((chance.randint(0, 16), chance.randint(0, 14), chance.choice((0.5, 1, 1.48))) for _ in range(2))
        if a[:2] != b[:2]:
            seen, cover, cover_back = look(game, *a, *b)
            assert (cover if seen else None) == sight_and_cover(scenario, a[:2], a[2], b[:2], b[2])
            assert look(game, *b, *a) == (seen, cover_back, cover)


@pytest.mark.parametrize("seed", range(12))
def test_a_battle_resumed_from_its_events_plays_on_the_same(seed):
    scenario = generated.anything(seed, MATCHES[seed % 4])
    whole, resumed = Battle(scenario, seed), Battle(scenario, seed)
    pauses = [whole.events]
    while not whole.result:
        whole.step()
        pauses.append(whole.events)
    for events in random.Random(seed).sample(pauses, min(4, len(pauses))):
        resumed.resume(events)
        resumed.finish()
        assert resumed.events == whole.events


def test_a_commanders_action_passes_a_players_check_and_does_the_same():
    stepped, pushed = Battle(load("convoy"), 2), Battle(load("convoy"), 2)
    while not stepped.result:
        action = pushed.suggest()
        assert isinstance(action, Action) and pushed.why_not(action) is None
        assert pushed.push(action) == stepped.step()


def test_bounds_checking_is_on():
    runner = Runner(load("benchmark"))
    runner.call.planner.duels = array_of(Duel, [])
    with pytest.raises(IndexError):
        runner.play(1, 0, 1)
