import pytest
from helpers import battle

from skirmish import Action, Battle, load
from skirmish.battle.coaching import Coach

GUN = {"name": "Sniper", "attack": 10, "damage": 9, "ignores": ["range"], "move": 0, "agility": 10}


def test_the_review_blames_a_bad_choice_and_not_bad_dice():
    def first_turn(action, dice=None):
        played = battle([GUN | {"at": [5, 5]}], [GUN | {"at": [5, 25]}])
        start = len(played.events)
        played.push(action, dice)
        played.finish()
        return start, Coach(played.scenario).review(played.events, ["Red"])

    start, (mistake, *_) = first_turn(Action("Red.Sniper", "advance"))
    assert mistake.events == start and mistake.hint.action.target == "Blue.Sniper"
    assert mistake.better > 0.9 > 0.1 > mistake.chance and "Red's Sniper waits" in str(mistake)
    assert first_turn(Action("Red.Sniper", "advance", target="Blue.Sniper"), [1] * 10 + [2] * 10)[1] == []


@pytest.mark.parametrize("name", ["barrows", "convoy", "plunder"])
def test_hints_are_legal_and_change_no_dice_and_choices_are_read_back(name):
    played, plain = Battle(load(name), 2), Battle(load(name), 2)
    coach, orders = Coach(played.scenario), []
    while not played.result:
        if len(orders) % 5 == 0:
            hint = coach.hint(played.position)
            assert played.why_not(hint.action) is None and " should " in hint.advice and hint.reason
        if not played.position.mover:
            orders.append(played.suggest())
        played.step()
    plain.finish()
    assert played.events == plain.events
    read = [action for _, _, action in coach._choices(played.events, [force.name for force in played.scenario.forces])]
    assert sum(action in orders for action in read) >= 0.9 * len(orders)
