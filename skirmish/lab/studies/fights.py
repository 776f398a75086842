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
from skirmish.odds.pairs import Pair
from skirmish.odds.questions import Changes, read_pair
from skirmish.scenario.model import Scenario

_BOUTS_TO_SPEND = 4_000_000
_MOST_ROUNDS = 200  # with specials, after which it is a stalemate
_FEWEST_FIGHTS, _MOST_FIGHTS = 1_000, 200_000


def fight_odds(
    first: str, second: str, *, charge: bool = True, changes: Changes = None, seed: int | None = None
) -> FightOdds:
    """Two units in contact until one falls, each a stat line or SCENARIO:Force.Unit. Fear plays no part.

    The first unit adds its `charge` dice in the first bout, unless `charge` is false.
    `seed` is used only if the fight has too many states to solve, or specials that change as it goes, and is simulated.
    """
    expect_options({"first": first, "second": second}, expect_text)
    expect_flags(charge=charge)
    return fight_between(read_pair(first, second, read_changes(changes)), bool(charge), seed, lambda: None)


def fight_between(pair: Pair, charges: bool, seed: int | None, on_simulate: Callable[[], None]) -> FightOdds:
    seed = settle_seed(seed)
    try:
        odds = exact_fight(pair, charges)
    except TooManyStates:
        on_simulate()
        odds = simulated_fight(pair, seed, charges)
    return evolve(odds, uncounted=pair.scenario().rulebook.unsimulated)


def simulated_fight(pair: Pair, seed: int, charges: bool) -> FightOdds:
    from skirmish.battle.running import Runner, warm_up, warn_of_illegal_proposal
    from skirmish.scenario.brawls import hand_to_hand

    warm_up()
    units, has_specials = [evolve(unit, fear=None, vital=False) for unit in pair[:2]], bool(pair.scenario().rulebook)
    charge, charges = pair.first.charge if charges else 0, charges and bool(pair.first.charge or has_specials)
    scenario = hand_to_hand(units, pair.rules, pair.definitions, charges)
    if charges:
        _expect_a_charge(scenario, seed)
    # Without specials, one side at least has dice, or the chain would have been tiny. So the fight ends.
    runner = Runner(evolve(scenario, rounds=_MOST_ROUNDS if has_specials else 10**8))
    battles = int(
        np.clip(_BOUTS_TO_SPEND / runner.play(seed, 0, 20)["activations"].mean(), _FEWEST_FIGHTS, _MOST_FIGHTS)
    )
    outcomes = runner.play(seed, 0, battles)
    if runner.take_illegal_proposals():
        warn_of_illegal_proposal(scenario, seed)
    standing = (outcomes["living"] > 0) @ (1, 2)
    both, won, lost, neither = (share(int(count), battles) for count in np.bincount(standing, minlength=4))
    bouts = outcomes["activations"]
    mean, margin = float(bouts.mean()), Z_95 * float(bouts.std(ddof=1)) / math.sqrt(battles)
    survivors = tuple(
        tuple((np.bincount(outcomes["living"][:, side], minlength=unit.miniatures + 1) / battles).tolist())
        for side, unit in enumerate(units)
    )
    intervals = {key: (each.low, each.high) for key, each in (("first", won), ("second", lost), ("both", both))}
    intervals["bouts"] = (mean - margin, mean + margin)
    intervals |= {"stalemate": (neither.low, neither.high)} if neither.value else {}
    return FightOdds(
        won.value, lost.value, both.value, neither.value, mean, survivors, False, battles, seed, intervals, charge
    )


def _expect_a_charge(scenario: Scenario, seed: int) -> None:
    """A commander picks the opening move, and any but a charge would give the odds of some other fight."""
    from skirmish import Battle

    if Battle(scenario, seed).suggest().kind != "charge":
        raise SkirmishError("this fight is too large to solve, and its charge cannot be simulated; use --no-charge")
