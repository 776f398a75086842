"""A spreadsheet roster's columns: which key each heading means, and what its cells say."""

import difflib
import re
from collections.abc import Iterable

from skirmish.scenario import values as v
from skirmish.scenario.files.document import Fault, kinds, read_value
from skirmish.scenario.keys import words_in
from skirmish.scenario.model import Aura, Unit

WEAPON = "weapon"
# Rosters are older than the optional rules, so a column with the name of one of those may be the designer's own notes.
CORE = (
    *("name", "count", "miniatures", "attack", "attack_each", "melee", "melee_each", "defence", "agility", "wounds"),
    *("names", "move", "range", "base", "order", "fear", "vital", "stance", "cost", "at"),
)
OPTIONAL = (
    *(key for key in kinds(Unit) if key not in (*CORE, "aura", "weapons")),
    *(f"aura_{key}" for key in kinds(Aura)),
    WEAPON,
)
_OTHER_WORDS = {"models": "miniatures", "figures": "miniatures", "minis": "miniatures", "movement": "move"}
_WORDS = ("name", "names", "order", "stance", "figure", "image", WEAPON)
_MEASURED = re.compile(r"(?i)(move|range|base|min\W*_?range|aura\W*_?radius)\s*[(\[](.+)[)\]]")
_BLANKS = ("-", "–", "—", "none", "n/a")
_TICKS = {"true": r"1([.,]0+)?|[xy✓✔]", "false": r"0([.,]0+)?|n"}
_ANOTHER_GAMES = re.compile(r"(?i)\d*d\d+.*|\d+\++")  # 2d6, or a save of 4+


def key_of(heading: str) -> str:
    measured = _MEASURED.fullmatch(heading)
    key = v.plain_key(measured[1] if measured else heading)
    if nested := re.fullmatch(r"(aura|min)[._]+(.+)", key):
        return f"{nested[1]}_{v.plain_key(nested[2])}"
    return WEAPON if key == "weapons" else key


def columns_of(headings: list[str], faults: list[Fault]) -> dict[int, str]:
    """The key of each column that has one."""
    columns: dict[int, str] = {}
    keys = list(map(key_of, headings))
    for place, (heading, key) in enumerate(zip(headings, keys, strict=True)):
        if key in OPTIONAL and keys.count(key) > 1:
            if key not in keys[:place]:
                faults.append(Fault((), f"several columns are `{key}`, so all are ignored; keep one", "warning"))
        elif key in columns.values():
            faults.append(Fault((), f"two columns are both `{key}`; keep one"))
        elif key in CORE or key in OPTIONAL:
            columns[place] = key
        elif close := _close(key, (stat for stat in CORE if stat not in keys)):
            # Ignoring a misspelt stat would field the units with its default instead.
            faults.append(Fault((), f"unknown column `{heading[:40]}`; did you mean `{close}`?"))
        elif key:
            close = _close(key, (stat for stat in OPTIONAL if stat not in keys))
            hint = f"; did you mean `{close.replace('aura_', 'aura ')}`?" if close else ""
            faults.append(Fault((), f"the column `{heading[:40]}` is not a stat, and is ignored{hint}", "warning"))
    return columns


def _close(key: str, stats: Iterable[str]) -> str | None:
    absent = list(stats)
    close = difflib.get_close_matches(key[:40], absent, n=1, cutoff=0.8) or [
        stat for stat in absent if _OTHER_WORDS.get(key) == stat or (len(key) > 2 and stat.startswith(key))
    ]
    return close[0] if close else None


def is_blank(key: str, cell: str) -> bool:
    """ "None" is no answer for `ammo`, where it might mean no shots or no limit."""
    return not cell or (key in OPTIONAL and cell.casefold() in _BLANKS and (key, cell.casefold()) != ("ammo", "none"))


def value_of(key: str, heading: str, cell: str) -> object:
    """The cell as a TOML file would hold it."""
    if key == "names":
        return [name for name in re.split(r"[;,|]", cell.strip("[]")) if name.strip()]
    if key in _WORDS:
        return cell
    if key == "ignores":
        return words_in(cell)
    if isinstance(kinds(Unit).get(key), v.Flag):
        return next((word for word, ticks in _TICKS.items() if re.fullmatch(ticks, cell.casefold())), cell)
    if key == "at" or (key == "wounds" and not re.fullmatch(r"\d+,0+", cell)):
        parts = re.split(r"\s*[;|/]\s*|,?\s+", cell.strip("[]() "))
        parts = parts if len(parts) > 1 else parts[0].split(",")
        return [part.replace(",", ".") for part in parts] if len(parts) > 1 else parts[0]
    # 1,250 may be a thousand and more or one and a quarter, so a price like that is left to be refused.
    if key in ("cost", "bounty") and re.fullmatch(r"[1-9]\d{0,2}[,.]\d{3}", cell):
        return f"{cell} (ambiguous)"
    measured = _MEASURED.fullmatch(heading)  # a heading such as Base (mm) gives the unit of its bare numbers
    return cell.replace(",", ".") + (measured[2] if measured and cell[-1].isdigit() else "")


def not_the_rule(key: str, cells: list[tuple[int, object]]) -> tuple[int, str] | None:
    """If an optional column holds something other than its rule, a line that shows it and why.

    A few bad cells among good ones are mistakes, and are left to be refused.
    """
    model, own = (Aura, key.removeprefix("aura_")) if key.startswith("aura_") else (Unit, key)
    refused = []
    for line, value in cells:
        try:
            read_value(model, own, value)
        except v.BadValue as bad:
            if _ANOTHER_GAMES.fullmatch(str(value)):
                return line, str(bad)
            refused.append((line, str(bad)))
    return refused[0] if 2 * len(refused) > len(cells) else None
