"""Three solo role-playing systems: Clichés, Soloist and S.C.A.R. The names below are public; see docs/solo.md."""

from skirmish.solo.cliches import Character, Cliche, contest, contest_odds, pool, test, test_odds
from skirmish.solo.dice import Dice
from skirmish.solo.scar import Track, mark, outcome, outcome_odds, progress_odds, tick
from skirmish.solo.soloist import Duel, check, check_odds, oracle
from skirmish.solo.tables import Tables

__all__ = [
    "Character",
    "Cliche",
    "Dice",
    "Duel",
    "Tables",
    "Track",
    "check",
    "check_odds",
    "contest",
    "contest_odds",
    "mark",
    "oracle",
    "outcome",
    "outcome_odds",
    "pool",
    "progress_odds",
    "test",
    "test_odds",
    "tick",
]
