"""Commanders are strong in the right order, favour no side, and do not get stuck."""

import math

import generated
import ladder
import pytest
from helpers import assert_near, scenario

from skirmish import Battle, load, simulate
from skirmish.scenario.document import unstructure
from skirmish.scenario.loading import from_document


@pytest.mark.parametrize("commander", ["veteran", "rush"])
@pytest.mark.parametrize("kind", generated.OBSTACLE_COURSES)
def test_a_melee_unit_reaches_any_enemy_that_it_can(kind, commander):
    for seed in range(12):
        batch = simulate(generated.obstacle_course(kind, seed, commander), 4, seed=seed, workers=1)
        assert (batch.wins["Red"], batch.timeouts) == (4, 0), seed


@pytest.mark.parametrize(
    ("commander", "rival", "least"), [("veteran", "random", 0.95), ("veteran", "rush", 0.7), ("rush", "random", 0.7)]
)
def test_the_ladder(commander, rival, least):
    assert ladder.match([load("benchmark")], commander, rival, 2000).low > least
    assert ladder.match([generated.mirror(seed) for seed in range(10)], commander, rival, 2000).low > 0.55


def test_the_marshal_beats_the_veteran():
    assert ladder.match([load("benchmark")], "marshal", "veteran", 16).value > 0.6


@pytest.mark.parametrize("rival", ["veteran", "rush"])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", ["bridge", "convoy", "derelict"])
def test_the_veteran_plays_each_role_better_than_rush(name, side, rival):
    veteran, rush = (ladder.tally(load(name), side, own, rival, 3000, 1)[0] for own in ("veteran", "rush"))
    assert veteran > rush


@pytest.mark.parametrize("seed", [None, 0, 1, 2])
def test_neither_side_of_a_mirror_is_favoured(seed):
    red, blue = simulate(load("benchmark") if seed is None else generated.mirror(seed), 10_000, seed=2).wins.values()
    assert_near(red, red + blue, 0.5)


def test_the_order_of_forces_and_a_reflection_change_nothing():
    document = unstructure(load("crossroads"))

    def flip(x, y):
        return [42 - x, y]

    reflected = document | {
        "terrain": [generated.moved(piece, flip, reflects=True) for piece in document["terrain"]],
        "objectives": [each | {"at": flip(*each["at"])} for each in document["objectives"]],
        "forces": [
            force | {"units": [unit | {"at": flip(*unit["at"])} for unit in force["units"]]}
            for force in document["forces"]
        ],
    }
    swapped = document | {"forces": document["forces"][::-1]}
    plain, *others = (
        simulate(from_document(each), 12_000, seed=seed).wins["Guard"]
        for seed, each in enumerate((document, reflected, swapped))
    )
    for wins in others:
        assert abs(wins - plain) < 4 * (12_000 / 2) ** 0.5


def test_fights_to_the_finish_seldom_stall():
    assert sum(simulate(generated.to_the_finish(seed), 100, seed=seed).timeouts for seed in range(20)) < 20


def test_stances_shape_play():
    def first_round(stance):
        red = [{"miniatures": 5, "attack_each": 1, "defence": 1, "range": 30, "stance": stance, "at": [24, 8]}]
        blue = [{"miniatures": 5, "attack": 8, "range": 12, "move": 3, "stance": "hold", "at": [24, 28]}]
        ends = []
        for number in range(20):
            battle = Battle(scenario(red, blue, rounds=2), 1, number)
            battle.finish()
            ends.append(battle.position.units["Red.A"].at)
        return sum(math.dist(end, (24, 28)) for end in ends) / 20

    assert first_round("hold") == 20
    assert first_round("aggressive") < first_round("cautious")


def test_friends_turn_on_what_threatens_a_vital_unit():
    def target(vital):
        red = [{"attack": 6, "move": 0, "at": [24, 4]}, {"vital": vital, "move": 0, "wounds": 3, "at": [40, 4]}]
        blue = [{"melee": 4, "move": 2, "wounds": 3, "at": at} for at in ([24, 12], [40, 8])]
        return Battle(scenario(red, blue), 1).suggest().target

    assert (target(False), target(True)) == ("Blue.A", "Blue.B")


def test_every_choice_has_a_reason():
    battle = Battle(load("convoy"), 1)
    battle.finish()
    reasons = [event.reason for event in battle.events if event.type == "activation"]
    assert all(reasons) and len(set(reasons)) > 4
