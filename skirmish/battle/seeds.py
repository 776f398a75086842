"""Seeds and battle numbers."""

import operator
import secrets

from skirmish.errors import SkirmishError

LARGEST_SEED = 2**64 - 1
LAST_BATTLE = 2**62


def whole_number(name: str, value: int, low: int, high: int) -> int:
    try:
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    except TypeError:
        pass
    raise SkirmishError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")


def settle_seed(seed: int | None) -> int:
    """The seed given, or a fresh one short enough to type again."""
    return secrets.randbelow(10**9) if seed is None else whole_number("the seed", seed, 0, LARGEST_SEED)
