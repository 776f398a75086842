"""Rolling on the campaign's tables, and the words in a row that make it act."""

import itertools
import re
from collections.abc import Sequence

from skirmish.solo.dice import Dice
from skirmish.solo.tables import Tables

_DENIAL = re.compile(r"(?i)\b(no|not|never|nobody|none|nearly|almost)\b|n['’]t\b")


def says(row: str, words: str) -> bool:
    """Whether the row has one of the words, in any tense, in a clause that does not deny it."""
    wanted = rf"(?i)\b({words})(s|(?<=e)d|(?<!scar)ed|red|ing)?\b"
    found = (re.search(wanted, clause) for clause in re.split(r"[,;:.]|\bbut\b", row))
    return any(each and not _DENIAL.search(each.string[: each.start()]) for each in found)


class Fates:
    """With `quiet` dice of their own for names and scars, so that nobody is asked to roll for those.

    `spent` names are not given again, even if their owners die.
    """

    def __init__(self, tables: Tables, dice: Dice, quiet: Dice, spent: Sequence[str] = ()) -> None:
        self._tables, self._dice, self._quiet, self._spent = tables, dice, quiet, spent

    def roll(self, table: str) -> str:
        return self._text(table, self._dice)

    def colour(self, table: str) -> str:
        return self._text(table, self._quiet)

    def _text(self, table: str, dice: Dice) -> str:
        """A row that leads to another table gives way to that table's."""
        rolled = self._tables.roll(table, dice)
        pairs = itertools.zip_longest(rolled, rolled[1:])
        return " ".join(each.text for each, after in pairs if after is None or after.depth <= each.depth)

    def fresh_name(self, taken: Sequence[str], table: str = "soldier-name") -> str:
        rolled = [self.colour(table) for _ in range(12)]
        spellings = itertools.chain(rolled, (f"{rolled[0]} {number}" for number in itertools.count(2)))
        return next(name for name in spellings if name not in taken and name not in self._spent)
