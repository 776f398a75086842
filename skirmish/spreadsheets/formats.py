"""What a cell's number format writes round its number. The cm of `0" cm"` and the % of `0%` change what it means."""

import operator
import re
from functools import lru_cache

from attrs import frozen

_TOKEN = re.compile(r'(?is)"[^"]*"?|\[[^\]]*\]?|[\\_*].|general|e[+-]|.')
_DIGITS = re.compile(r"(?i)[0#?@]|general")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_SHOWN = re.compile(r"(?s)(\D*?)[.,]?\d(?:[\d.,'’/\s]*\d)?(?:E[+-]\d+)?\.?(.*)")


@frozen
class Affixes:
    """With `percent`, the number that is shown is a hundred times the one that is stored."""

    before: str = ""
    after: str = ""
    percent: bool = False


BARE = Affixes()


def affixes_of(code: str, value: float) -> Affixes:
    """By one of Excel's format codes. The parts for nought and less only add a dash or brackets, so are not used."""
    for condition, affixes in _sections(code):
        if condition is None or _COMPARE[condition[1]](value, float(condition[2])):
            return affixes
    return BARE


@lru_cache(maxsize=256)
def _sections(code: str) -> list[tuple[re.Match[str] | None, Affixes]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [(next(filter(None, map(_CONDITION.fullmatch, each)), None), _affixes(each)) for each in sections]


def _affixes(tokens: list[str]) -> Affixes:
    digits = [place for place, token in enumerate(tokens) if _DIGITS.fullmatch(token)]
    if not digits:
        return BARE
    before, after = ("".join(map(_literal, part)) for part in (tokens[: digits[0]], tokens[digits[-1] + 1 :]))
    return Affixes(before, after, "%" in tokens)


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency and its country, as in [$£-809]
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*.,":  # a colour, padding, or a part of the number
        return ""
    return token.strip('"') if token[0] == '"' else token[-1]


def affixes_in(shown: str, value: float, percent: bool) -> Affixes:
    """From the text that a cell showed, which an .ods file keeps."""
    found = _SHOWN.fullmatch(shown[:255])
    if not found:
        return BARE
    before, after = found.groups()
    if value < 0:
        before, after = re.sub(r"[-−(]", "", before), after.replace(")", "")
    return Affixes(before, after, percent)
