"""Outcomes in a player's words."""

from skirmish.solo.dice import Odds
from skirmish.words import percent

_WORDS = {
    "complication": "success, with a complication",
    "critical": "critical success",
    "full": "full success",
    "mixed": "mixed success",
    "flees": "they flee or surrender",
}


def in_words(outcome: str) -> str:
    return _WORDS.get(outcome) or (outcome.replace("-", ", ") if outcome.startswith(("yes-", "no-")) else outcome)


def odds_line(odds: Odds) -> str:
    return "; ".join(f"{in_words(outcome)} {percent(float(chance))}" for outcome, chance in odds.items() if chance)
