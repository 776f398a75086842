"""What a player is shown before acting is what the engine then does, at the exact odds."""

import math
import random

import generated
import pytest
from attrs import evolve
from helpers import assert_near, battle, only
from referee import Referee, hundredths

from skirmish import Action, Battle, IllegalAction, bout_odds, shot_odds
from skirmish.battle.advice import Adviser


def moments(seed):
    """Each pause of a generated battle, with an adviser and the commander's next action."""
    fought = Battle(generated.anything(seed, ("veteran", "rush")), seed)
    adviser = Adviser(fought.scenario, fought.position)
    while not fought.result:
        adviser.consider(fought.position)
        yield fought, adviser, fought.suggest()
        fought.step()


def tried(fought, action):
    events = fought.events
    happened = fought.push(action)
    fought.resume(events)
    return happened


@pytest.mark.parametrize("seed", range(24))
def test_a_preview_has_the_dice_that_are_then_rolled(seed):
    for fought, adviser, action in moments(seed):
        if action.kind == "advance" and action.target:
            shown, shot = adviser.shot(action), only("shot", tried(fought, action))
            assert (shown.distance, shown.dice.defence, shown.cover_from) == (
                shot.distance,
                shot.defence,
                shot.cover_from,
            )
            assert shown.dice.dice == (len(shot.attack_dice), len(shot.defence_dice))
        elif action.target or action.kind == "withdraw":
            (enemy, _, odds), bout = adviser.bout(action), only("bout", tried(fought, action))
            assert (enemy, odds.dice) == (bout.target, tuple(map(len, bout.dice)))


def test_a_charge_is_shown_with_every_enemy_that_it_would_touch():
    fought = battle([{"melee": 4, "at": [24, 10]}], [{"melee": 2, "at": [23.4, 15]}, {"melee": 3, "at": [24.6, 15]}])
    charge = Action("Red.A", "charge", ((24, 14.15),), "Blue.A")
    assert Adviser(fought.scenario, fought.position).bout(charge)[2].dice == (4, 5)
    assert only("bout", fought.push(charge)).melee == (4, 5)


@pytest.mark.parametrize("kind", ["advance", "charge"])
def test_shown_odds_are_the_exact_odds_and_the_engines_frequencies(kind):
    blue = {"miniatures": 4, "wounds": 2, "agility": 4, "defence": 1, "melee": 2, "at": [24, 20]}
    table = battle([{"attack": 8, "melee": 9, "wounds": 9, "at": [24, 10]}], [blue]).scenario
    adviser = Adviser(table, Battle(table, 1).position)
    if kind == "charge":
        action = adviser.charging(Action("Red.A", kind), "Blue.A")
        shown = adviser.bout(action)[2].losses(1)
        assert shown == bout_odds("melee=9 wounds=9", "miniatures=4 wounds=2 agility=4 melee=2").losses(1)
    else:
        action = Action("Red.A", kind, target="Blue.A")
        shown = adviser.shot(action).dice.odds().casualties
        assert shown == shot_odds(8, 2, miniatures=4, wounds=2, agility=4).casualties
    fallen = []
    for number in range(400):
        fought = Battle(table, 3, number)
        fought.push(action)
        fallen.append(4 - fought.position.units["Blue.A"].living)
    for count, chance in enumerate(shown):
        assert_near(fallen.count(count), 400, chance)


def samples(grid, chance, count):
    for _ in range(count):
        row, column = (chance.randrange(size) for size in grid.values.shape)
        at = grid.corner[0] + (column + 0.5) * grid.pitch, grid.corner[1] + (row + 0.5) * grid.pitch
        yield at, float(grid.values[row, column])


@pytest.mark.parametrize("seed", range(12))
def test_the_shading_of_moves_is_the_engines_legality(seed):
    fought, adviser, action = next(moments(seed))
    stay, longest = Action(action.unit, "advance"), adviser.allowances(action.unit)[1]
    for at, cost in samples(adviser.move_costs(stay), random.Random(seed), 60):
        try:
            move, paid = adviser.moving_on(stay, at)
        except IllegalAction:
            assert not 0 <= cost < longest - 0.01
        else:
            assert fought.why_not(move) is None and cost == pytest.approx(paid, abs=0.02)


@pytest.mark.parametrize("seed", range(12))
def test_the_shading_of_sight_is_what_the_referee_sees(seed):
    fought, adviser, action = next(moments(seed))
    referee = Referee(fought.scenario)
    enemies = [name for name in referee.units if referee.sides[name] != referee.sides[action.unit]]
    typical = sorted(enemies, key=lambda name: referee.units[name].radius)[len(enemies) // 2]
    unit, step = referee.units[action.unit], round(fought.scenario.rules.range_step * 100)
    for at, dice in samples(adviser.sight_lines(Action(action.unit, "advance")), random.Random(seed), 60):
        units = fought.position.units
        referee.position = evolve(fought.position, units={**units, typical: evolve(units[typical], at=at)})
        distance, cover = hundredths(referee.gap(action.unit, typical)), referee.cover(action.unit, typical)
        can_shoot = unit.attack + unit.attack_each and distance <= 100 * (unit.range or math.inf) and cover is not None
        assert dice == (distance // step + cover if can_shoot else -1)
