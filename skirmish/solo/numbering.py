"""The numbers beside a printed table's rows: which die they are for, and which row each total gives."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from skirmish.errors import SkirmishError
from skirmish.scenario.values import DASHES
from skirmish.solo.notation import Throw, one_die, read_throw
from skirmish.words import listing

_NUMBER = r"[0-9]{1,4}(?:\.0+)?"
_UP = r"\+|\s+(?:or|and)\s+(?:more|higher|above|over|up)"
_DOWN = r"\s+(?:or|and)\s+(?:less|lower|below|under)"
_SPAN = rf"({_NUMBER})(?:\s*(?:[{DASHES}]{{1,2}}|to|\.\.)\s*({_NUMBER})|({_UP})|({_DOWN}))?"
ROLL = rf"{_SPAN}(?:(?:\s*,\s*|\s+or\s+){_SPAN}){{0,20}}"
_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000)


class BadRow(SkirmishError):
    """`row` counts from 0."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def is_roll(cell: str) -> bool:
    return bool(re.fullmatch(ROLL, cell, re.IGNORECASE))


def _ranges(roll: str, lowest: int = 10_000, highest: int = 0) -> Iterator[range]:
    """Given the ends of the die, "6+" and "2 or less" run to them."""
    for first, last, up, down in re.findall(_SPAN, roll, re.IGNORECASE):
        start = int(float(first))
        end = max(start, highest) if up else min(start, lowest) if down else int(float(last or first))
        if start and last and not end:  # 96-00
            end = 10 ** len(last)
        yield range(min(start, end), max(start, end) + 1)


def totals_in(roll: str) -> list[int]:
    return [total for each in _ranges(roll) for total in each]


def is_d66(totals: Iterable[int]) -> bool:
    ordered = sorted(totals)
    return 11 <= ordered[0] <= 16 and 61 <= ordered[-1] <= 66


def likely_die(rolls: Sequence[str]) -> Throw:
    totals = {end for roll in rolls for each in _ranges(roll) for end in (each[0], each[-1])}
    low, high = min(totals), max(totals)
    if low == 0:
        return one_die(max(high, 100 if high > 10 else 10))
    named = "d66" if is_d66(totals) else "d666" if (low, high) == (111, 666) else None
    if 1 < low <= 10 and high % low == 0 and high // low in _USUAL_SIDES[2:]:
        named = f"{low}d{high // low}"
    return read_throw(named or "") or one_die(high)


def is_unusual(die: Throw) -> bool:
    return die.sides not in _USUAL_SIDES


def rows_by_total(rolls: Sequence[str], die: Throw) -> list[int]:
    """For each total of the die, from the lowest, the place of its row. Raises BadRow."""
    possible = die.odds()
    lowest, highest = min(possible), max(possible)
    owners: dict[int, int] = {}
    for place, roll in enumerate(rolls):
        totals = [total for each in _ranges(roll, lowest, highest) for total in each]
        if die.is_one_die and die.sides in (10, 100, 1000):  # these show their highest face as noughts
            totals = [total or die.sides for total in totals]
        for total in [total for total in (totals[0], totals[-1]) if total not in possible][:1]:
            raise BadRow(f"{die.text} cannot roll {total}", place)
        totals = [total for total in totals if total in possible]  # 15-22 on a d66 has no 17
        if twice := [total for total in totals if owners.setdefault(total, place) != place]:
            raise BadRow(f"the rows `{rolls[owners[twice[0]]]}` and `{roll}` overlap at {_spans(twice)}", place)
    if missing := [total for total in possible if total not in owners]:
        after = min((total for total in owners if total > missing[0]), default=max(owners))
        raise BadRow(f"there is a gap: no row has {_spans(missing)} on {die.text}", owners[after])
    return [owners[total] for total in possible]


def _spans(totals: list[int]) -> str:
    runs = [[total for _, total in run] for _, run in itertools.groupby(enumerate(totals), lambda at: at[1] - at[0])]
    shown = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return listing(shown if len(shown) <= 8 else [*shown[:8], "more"], "and")
