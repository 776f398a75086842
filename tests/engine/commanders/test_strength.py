"""Commanders are strong in the right order, favour no side, and do not get stuck."""

import math

import generated
import ladder
import pytest
from helpers import CASES, assert_near, scenario

from skirmish import Action, Battle, load, simulate
from skirmish.lab.drilling.playing import drilled
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import changed, from_document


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
def test_the_veteran_plays_each_role_better_than_rush(request, name, side, rival):
    if (name, side, rival) == ("bridge", 1, "rush"):
        request.applymarker(pytest.mark.xfail(strict=True, reason="undrilled, it is too wary of a charging rearguard"))
    veteran, rush = (ladder.tally(load(name), side, own, rival, 600, 1)[0] for own in ("veteran", "rush"))
    assert veteran > rush


@pytest.mark.parametrize("seed", [None, 0, 1, 2])
def test_neither_side_of_a_mirror_is_favoured(seed):
    red, blue = simulate(load("benchmark") if seed is None else generated.mirror(seed), 10_000, seed=2).wins.values()
    assert_near(red, red + blue, 0.5)


def test_a_unit_exactly_on_an_objectives_rim_plays_alike_from_either_edge():
    table = changed(generated.mirror(8), {"deployment": "edges"})  # its middle unit walks straight up the table's axis
    turned = changed(table, {"Red.edge": "north", "Blue.edge": "south"})
    assert abs(simulate(table, 2000, seed=1).wins["Red"] - simulate(turned, 2000, seed=1).wins["Red"]) <= 5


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
    def final_gap(stance):
        red = [{"miniatures": 5, "attack_each": 1, "defence": 1, "range": 30, "stance": stance, "at": [24, 8]}]
        blue = [{"miniatures": 5, "attack": 8, "range": 12, "move": 3, "stance": "hold", "at": [24, 28]}]
        ends = []
        for number in range(20):
            battle = Battle(scenario(red, blue, rounds=2), 1, number)
            battle.finish()
            ends.append(battle.position.units["Red.A"].at)
        return sum(math.dist(end, (24, 28)) for end in ends) / 20

    assert final_gap("hold") == 20
    assert final_gap("aggressive") < final_gap("cautious")


def test_friends_turn_on_what_threatens_a_vital_unit():
    def on_the_threat(vital):
        red = [{"attack": 10, "move": 0, "at": [24, 4]}, {"vital": vital, "move": 0, "at": [40, 4]}]
        blue = [{"melee": 8, "move": 2, "agility": 6, "at": at} for at in ([24, 12], [40, 8])]
        table = drilled(scenario(red, blue, rounds=2))
        battles = [Battle(table, 1, number) for number in range(30)]
        shots = ([event for event in each.finish() and each.events if event.type == "shot"] for each in battles)
        return sum(each[0].target == "Blue.B" for each in shots if each) / 30

    assert on_the_threat(True) > 0.8


@pytest.mark.parametrize("commander", ["veteran", "marshal"])
def test_every_choice_has_a_reason(commander):
    battle = Battle(load("convoy", {"Escort.commander": commander, "rounds": 4}), 1)
    battle.finish()
    reasons = [event.reason for event in battle.events if event.type == "activation" and "Escort" in event.unit]
    assert all(reasons) and len(set(reasons)) > 2
    assert not any("plans" in reason for reason in reasons)


def test_the_veteran_does_not_open_every_battle_alike():
    def opening(number):
        """Its first round's moves. Nobody shoots, so no dice tell the battles apart."""
        battle = Battle(load("benchmark", {"first": "Red"}), 1, number)
        while battle.position.round == 1:
            action = battle.suggest()
            path = action.path if battle.position.to_act == "Red" else ()
            battle.push(Action(action.unit, action.kind if path else "advance", path))
            if path:
                yield action.unit, path

    assert len({tuple(opening(number)) for number in range(30)}) > 2


def test_units_that_cannot_leave_in_time_fight():
    lane, fired, platoons = load(CASES / "sunken-lane.toml"), 0, []
    for number in range(40):
        battle = Battle(lane, 1, number)
        battle.finish()
        platoons.append({e.unit for e in battle.events if e.type == "shot" and e.unit.startswith("Platoon")})
        fired += "Platoon.Mortar" in platoons[-1]
    assert fired >= 34 and all(platoons)


@pytest.mark.parametrize("name", ["bridge", "crossroads"])
def test_no_plain_upgrade_is_a_disaster(name):
    table = load(name)
    before = simulate(table, 4000, seed=1).score.value
    for side, path, value in ladder.upgrades_of(table):
        if path.endswith(".move"):
            after = simulate(changed(table, {path: value}), 1000, seed=2).score.value
            assert (after - before) * (1 - 2 * side) > -0.1, path


RIVER = {"kind": "water", "rect": [0, 15, 48, 6]}
DUMMY = {"move": 0, "at": [24, 32]}


@pytest.mark.parametrize("commander", ["veteran", "rush"])
@pytest.mark.parametrize(
    ("red", "blue", "terrain"),
    [
        ({"miniatures": 10, "melee": 9}, {"miniatures": 10, "melee": 9}, [{"kind": "wood", "rect": [14, 17, 20, 2]}]),
        ({"miniatures": 10, "attack": 9}, {"miniatures": 10, "attack": 9}, [{"kind": "wood", "rect": [4, 17, 40, 2]}]),
        ({"miniatures": 9, "melee": 9}, DUMMY, [{"kind": "wall", "rect": [14, 30.8, 20, 0.5], "sight": "blocks"}]),
        ({"attack": 4, "at": [24, 3]}, DUMMY, [RIVER, {"kind": "building", "rect": [20, 24, 8, 2]}]),
        (
            {"attack": 4, "range": 10, "at": [3, 3]},
            DUMMY,
            [{"kind": "water", "polygon": [[0, 10], [30, 10], [30, 24], [48, 24], [48, 27], [0, 27]]}],
        ),
    ],
)
def test_a_unit_finds_a_place_from_which_it_can_attack(commander, red, blue, terrain):
    table = changed(scenario([red], [blue], terrain=terrain), {"Red.commander": commander})
    assert simulate(table, 50, seed=1).timeouts == 0


def exit_at(x, points):
    return {"kind": "exit", "force": "Red", "at": [x, 2], "points": points}


FIGHTER, BLOCK = {"melee": 6, "at": [24, 18]}, {"wounds": 99, "move": 0, "at": [24, 29]}
WEAKLINGS = [BLOCK | {"wounds": 3}, {"move": 0, "at": [46, 34]}]


@pytest.mark.parametrize(
    ("red", "blue", "par", "top"),
    [
        ([{"attack": 8, "count": 4}], [{"miniatures": 2}], 5, {"rounds": 6, "objectives": [exit_at(24, 1)]}),
        ([FIGHTER], [BLOCK], 3, {"rounds": 6, "objectives": [exit_at(24, 2), exit_at(2, 4)]}),
        ([{"move": 0, "at": [24, 2]}], [BLOCK], 0, {"rounds": 2, "objectives": [exit_at(24, 1)]}),
        ([FIGHTER], WEAKLINGS, 1, {"rounds": 1, "objectives": [{"at": [24, 18], "points": 2, "scored": "end"}]}),
        ([FIGHTER], WEAKLINGS, 3, {"rounds": 4, "objectives": [{"at": [24, 18]}]}),
        ([FIGHTER | {"at": [24, 27.95]}], [BLOCK], 1, {"rounds": 4, "objectives": [{"at": [24, 12], "points": 5}]}),
        ([FIGHTER], [BLOCK | {"melee": 6, "wounds": 1}], -1, {"rounds": 8}),
        ([{"vital": True, "move": 8, "at": [24, 12]}], [BLOCK | {"melee": 8, "move": 3}], -1, {"rounds": 6}),
    ],
    ids=["stays", "far exit", "rooted", "last round", "every round", "withdraws", "sits on a lead", "vital flees"],
)
def test_the_veteran_counts_the_points(red, blue, par, top):
    table = changed(scenario(red, blue, **top), {"Blue.points" if par > 0 else "Red.points": abs(par)})
    assert simulate(table, 100, seed=1).wins["Red"] >= 90
