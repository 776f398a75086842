"""Seeds and battle numbers."""

import secrets

from skirmish.arguments import integer
from skirmish.errors import SkirmishError
from skirmish.scenario.values import shown

LARGEST_SEED = 2**64 - 1
LAST_BATTLE = 2**62


def whole_number(name: str, value: int, low: int, high: int) -> int:
    number = integer(name, value)
    if not low <= number <= high:
        raise SkirmishError(f"{name} must be a whole number from {low:,} to {high:,}, not {shown(number)}")
    return number


def settle_seed(seed: int | None) -> int:
    """The seed given, or a fresh one short enough to type again."""
    return secrets.randbelow(10**9) if seed is None else whole_number("the seed", seed, 0, LARGEST_SEED)
