"""Values that no argument should be, and the errors that they should not cause."""

import itertools
import math
import traceback
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from pathlib import Path

import numpy as np

from skirmish import SkirmishError

HUGE = 10**5000  # too long even to print
NESTED = reduce(lambda inner, _: (inner,), range(3000), ())


def wrong_values():
    """Made afresh, as some are used up by being read."""
    loop = []
    loop.append(loop)
    plain = [None, True, False, "", "x", "no\0where", "\ud800", "x" * 6000, " " * 6000, b"x", Path("x" * 300), 1j]
    numbers = [0, -1, 2.5, math.nan, math.inf, -1e308, 2**64, HUGE, -HUGE, Fraction(HUGE), Decimal("sNaN"), np.int8(-3)]
    lists = [[], [None], ["x"], [HUGE], [[1e308, 1e308]], [(math.nan, 1)], [object()], loop, np.array([1, 2]), {HUGE}]
    dicts = [
        {},
        {3: 3},
        {"x": 3},
        *({key: each} for key in ("rounds", "rules.cap", "Red.roster") for each in (HUGE, loop)),
    ]
    endless = [itertools.count(), itertools.repeat("x"), itertools.repeat((1, 2)), range(10**30)]
    return [*plain, *numbers, *lists, *dicts, *endless, NESTED]


def surprises(attempt, values):
    """The errors that are not the promised kinds. A TypeError that no check raised does not name the cause."""
    found = []
    for place, value in enumerate(values):
        try:
            attempt(value)
        except SkirmishError as error:
            assert str(error)
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            if not (type(error) is TypeError and last.line.startswith("raise")):
                found.append(f"value {place}: {error!r} in {last.name}")
    return found
