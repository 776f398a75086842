"""The names of specials and keywords, in which case and plurals do not matter."""

import re
from functools import lru_cache

from skirmish.words import same_name

_IRREGULAR = {"men": "man", "elves": "elf", "dwarves": "dwarf", "wolves": "wolf", "thieves": "thief", "ies": "y"}


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """What a name has in common with its plural."""
    word = same_name(name)
    for plural, singular in _IRREGULAR.items():
        if word.endswith(plural):
            return word.removesuffix(plural) + singular
    return re.sub(r"(?<=..)(ie|e|es|(?<!s)s)$", lambda ending: "y" if ending[0] == "ie" else "", word) or word


def name_and_x(typed: str) -> tuple[str, str | None]:
    """Regenerate(1) is Regenerate with an X of 1."""
    name, bracket, rest = typed.partition("(")
    if not (bracket and name.strip() and rest.endswith(")") and rest[:-1].strip()):
        return typed, None
    return name.strip(), rest[:-1].strip()


def with_x(name: str, x: object) -> str:
    return name if x is None else f"{name}({x:g})" if isinstance(x, float) else f"{name}({x})"


@lru_cache(maxsize=4096)
def key_of(typed: str) -> tuple[str, str | None]:
    name, x = name_and_x(typed)
    return stem(name), x and stem(x.rstrip('"″”'))


def alternatives(typed: str) -> list[str]:
    return re.split(r"(?i) or ", typed)
