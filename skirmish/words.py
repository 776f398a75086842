"""Small helpers for putting numbers and users' text into sentences."""

import difflib
import os
import re
import shlex
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction

COMPILING = "Compiling the battle engine. This takes about a minute, and happens only once."
CENTIMETRES = 2.54  # in an inch
METRIC = ContextVar("metric", default=False)  # the window sets it while it draws
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def count(number: float, noun: str, plural: str | None = None) -> str:
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], last: str = "or") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def inches(length: float) -> str:
    return f'{round(length, 2):g}"'


def measure(length: float) -> str:
    """A length in the reader's own unit."""
    return f"{round(length * CENTIMETRES, 1):g} cm" if METRIC.get() else inches(length)


@contextmanager
def measuring(metric: bool) -> Iterator[None]:
    token = METRIC.set(metric)
    try:
        yield
    finally:
        METRIC.reset(token)


def same_name(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def misspelling(typed: str, known: Iterable[str]) -> str | None:
    """The known word that this is a slip for, or the start of. One that merely shares some letters is not offered."""
    word, choices = same_name(typed[:80]), {same_name(each): each for each in known}
    alike = [each for each in choices if each[:1] == word[:1] and (len(each) > 2 or each == word)]
    close = (
        difflib.get_close_matches(word, alike, n=1, cutoff=0.8)
        or [each for each in alike if sorted(each) == sorted(word)]
        or [each for each in alike if len(word) > 2 and each.startswith(word)]
    )
    return choices[close[0]] if len(close) == 1 else None


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a refusal: the word that was misspelt, or else the choices."""
    choices = {same_name(word): word for word in known}
    if close := misspelling(typed, choices.values()):
        return f"did you mean `{close}`?"
    if not choices:
        return "there are none"
    shown = [f"`{word}`" for word in choices.values()]
    return f"use {listing(shown if len(shown) <= 40 else [*shown[:40], 'another'])}"


def printable(text: str) -> str:
    """`text` with the characters that would steer a terminal spelled out."""
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _steers(letter) else letter for letter in text)


def _steers(letter: str) -> bool:
    return letter != "\n" and (unicodedata.category(letter) in ("Cc", "Cs") or letter in _DIRECTION_OVERRIDES)


def spreadsheet_cell(text: str) -> str:
    """`text` in a form that a spreadsheet will not run as a formula."""
    harmless = re.fullmatch(r"-+|[-+]\d+([.,]\d+)?", text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) and not harmless else text


def sentence(text: object) -> str:
    words = str(text)
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?")) else ".")


def percent(share: float, places: int = 1) -> str:
    """A share that is not quite 0 or 1 is never shown as if it were."""
    least = 10.0**-places
    if 0 < share * 100 < least / 2:
        return f"<{least:.{places}f}%"
    if 1e-10 < 100 - share * 100 <= least / 2:
        return f">{100 - least:.{places}f}%"
    return f"{share:.{places}%}"


def command_line(arguments: Iterable[object]) -> str:
    """A `skirmish` command, quoted so that it can be pasted into this system's shell."""
    return " ".join(map(_quoted_for_windows if os.name == "nt" else shlex.quote, ["skirmish", *map(_word, arguments)]))


def _word(argument: object) -> str:
    """A file's name must not pass for an option."""
    word = str(argument)
    is_file = isinstance(argument, os.PathLike) or os.path.exists(word)  # noqa: PTH110 - this never raises
    return f"./{word}" if word.startswith("-") and is_file else word


def _quoted_for_windows(word: str) -> str:
    """For cmd and PowerShell alike, as we cannot tell which it will be."""
    if re.fullmatch(r"(?!-[^-]*[.:])[\w./\\:=+-]+", word):  # PowerShell would cut -a.b in two
        return word
    inside = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    # Quotes do not stop $name or %NAME%, but a break in them does. PowerShell allows that if the word starts bare.
    variable = re.compile(r"(?<=\$)\w+|(?<=%)\w+(?=%)")
    if variable.search(inside) and re.match(r"[\w.$%]", inside):
        return inside[0] + '"' + variable.sub(r'"\g<0>"', inside[1:]) + '"'
    return f'"{inside}"'


def fraction(chance: Fraction) -> str:
    """As n/d. Decimal has no limit on its digits, and a long duel's odds pass the one that int has."""
    return f"{Decimal(chance.numerator)}" + f"/{Decimal(chance.denominator)}" * (chance.denominator > 1)
