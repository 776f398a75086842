"""The odds of a fight to the finish: exact where the chain is small enough, and simulated where it is not."""

import math
from collections.abc import Callable

import numpy as np
from attrs import evolve

from skirmish.arguments import expect_flags, expect_options, expect_text, read_changes
from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.lab.stats.intervals import Z_95, share
from skirmish.odds.fights import FightOdds, TooManyStates, exact_fight
from skirmish.odds.questions import Changes, charge_dice, read_pair
from skirmish.scenario.model import Rules, Scenario, Unit

_BOUTS_TO_SPEND = 4_000_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 1_000, 200_000


def fight_odds(
    first: str, second: str, *, charge: bool = True, changes: Changes = None, seed: int | None = None
) -> FightOdds:
    """Two units in contact until one falls, each a stat line or SCENARIO:Force.Unit. Fear plays no part.

    The first unit adds its `charge` dice in the first bout, unless `charge` is false.
    `seed` is used only if the fight has too many states to solve, and is simulated.
    """
    expect_options({"first": first, "second": second}, expect_text)
    expect_flags(charge=charge)
    return fight_between(*read_pair(first, second, read_changes(changes)), bool(charge), seed, lambda: None)


def fight_between(
    first: Unit, second: Unit, rules: Rules, charges: bool, seed: int | None, on_simulate: Callable[[], None]
) -> FightOdds:
    seed, charge = settle_seed(seed), charge_dice(first, charges)
    try:
        return exact_fight(first, second, rules, charge)
    except TooManyStates:
        on_simulate()
        return simulated_fight(first, second, rules, seed, charge)


def simulated_fight(first: Unit, second: Unit, rules: Rules, seed: int, charge: int = 0) -> FightOdds:
    from skirmish.battle.running import Runner, warm_up, warn_of_illegal_proposal
    from skirmish.scenario.brawls import about_to_charge, in_contact

    warm_up()
    units = [evolve(unit, fear=None, vital=False) for unit in (evolve(first, charge=charge), second)]
    scenario = (about_to_charge if charge else in_contact)(units[0], units[1], rules)
    if charge:
        _expect_a_charge(scenario, seed)
    # One side at least has dice, or the chain would have been tiny. So the fight ends, far short of this limit.
    runner = Runner(evolve(scenario, rounds=10**8))
    battles = int(
        np.clip(_BOUTS_TO_SPEND / runner.play(seed, 0, 20)["activations"].mean(), _FEWEST_FIGHTS, _MOST_FIGHTS)
    )
    outcomes = runner.play(seed, 0, battles)
    if runner.take_illegal_proposals():
        warn_of_illegal_proposal(scenario, seed)
    both, won, lost = (share(int(count), battles) for count in np.bincount(outcomes["winner"] + 1, minlength=3))
    bouts = outcomes["activations"]
    mean, margin = float(bouts.mean()), Z_95 * float(bouts.std(ddof=1)) / math.sqrt(battles)
    survivors = tuple(
        tuple((np.bincount(outcomes["living"][:, side], minlength=unit.miniatures + 1) / battles).tolist())
        for side, unit in enumerate(units)
    )
    intervals = {key: (each.low, each.high) for key, each in (("first", won), ("second", lost), ("both", both))}
    intervals["bouts"] = (mean - margin, mean + margin)
    return FightOdds(won.value, lost.value, both.value, 0.0, mean, survivors, False, battles, seed, intervals, charge)


def _expect_a_charge(scenario: Scenario, seed: int) -> None:
    """A commander picks the opening move, and any but a charge would give the odds of some other fight."""
    from skirmish import Battle

    if Battle(scenario, seed).suggest().kind != "charge":
        raise SkirmishError("this fight is too large to solve, and its charge cannot be simulated; use --no-charge")
