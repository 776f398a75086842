"""Telling a battle in which nothing happens from one that is evenly matched."""

from skirmish.lab.running.tally import Tally
from skirmish.scenario.checks.reach import may_hurt
from skirmish.scenario.model import Scenario
from skirmish.words import count, percent

_NEARLY_ALL, _FEW_WOUNDS = 0.9, 0.25


def stalemate(scenario: Scenario, tally: Tally) -> str | None:
    """The headline, if nearly all of a batch's battles were draws in which nobody was hurt."""
    if tally.draws < _NEARLY_ALL * tally.battles or tally["dealt"].sum() > _FEW_WOUNDS * tally.battles:
        return None
    drawn = percent(tally.draws / tally.battles)
    return f"Stalemate: {drawn} of the battles are draws with no wounds, as {_why(scenario, tally)}."


def _why(scenario: Scenario, tally: Tally) -> str:
    units = [each.unit for each in scenario.fielded()]
    if not any(
        any(unit.melee_dice) or unit.charge or any(arm.attack + arm.attack_each for arm in unit.arms) for unit in units
    ):
        return "no unit has any dice to attack with"
    if tally["pools"].sum() > tally.battles:
        return "the attacks that are made almost never get through"
    if not may_hurt(scenario):
        return "no unit can get within reach of an enemy"
    rounds = count(scenario.round_limit, "round")
    return f"neither force gains by attacking within {rounds}; give them something to fight over, or more time"
