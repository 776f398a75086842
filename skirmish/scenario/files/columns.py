"""A spreadsheet roster's columns: which key each heading means, and what its cells say."""

import re
import unicodedata
from functools import lru_cache

from skirmish.scenario import values as v
from skirmish.scenario.files.document import Fault, kinds, read_value
from skirmish.scenario.files.synonyms import COUNTED, PLAIN, column_hint
from skirmish.scenario.keys import words_in
from skirmish.scenario.model import Aura, Unit

WEAPON, OPTION = "weapon", "option"
OF_AN_OPTION = (OPTION, "slot", "replaces")
# Rosters are older than the optional rules, so a column with the name of one of those may be the designer's own notes.
CORE = (
    *("name", "count", "miniatures", "attack", "attack_each", "melee", "melee_each", "defence", "agility", "wounds"),
    *("names", "move", "range", "base", "order", "fear", "vital", "stance", "cost", "at"),
)
OPTIONAL = (
    *(key for key in kinds(Unit) if key not in (*CORE, "aura", "weapons", "options")),
    *(f"aura_{key}" for key in kinds(Aura)),
    WEAPON,
    *OF_AN_OPTION,
)
KNOWN = frozenset((*CORE, *OPTIONAL))
_WORDS = ("name", "names", "order", "stance", "figure", "image", WEAPON, *OF_AN_OPTION)
_LENGTHS = ("move", "range", "base", "min_range", "aura_radius")
_BRACKETED = re.compile(r"(.+?)\s*[(\[]([^(\[]+)[)\]]")
_HOW_MANY = re.compile(r"(?:(?:#_?|no_|nr_|num_|number_)of_|#_?|no_|num_)(.+)|(.+?)_?#")
_LABELLED = re.compile(r"([^\d.+-]*?)\s*(\d[\d.,]*)\s*(\D*?)\.?")
_BLANKS = ("none", "n/a")
_BLANK_WHEN_DASHED = (*OPTIONAL, "name", "names", "order", "vital", "stance", "cost", "at")
_MONEY = ("pt", "pts", "point", "points", "p", "gp", "gc", "gold", "cr", "credits", "crowns", "ducats")
_LABELS = {
    **dict.fromkeys(("attack", "attack_each", "melee", "melee_each", "defence"), ("die", "dice")),
    **dict.fromkeys(("fear", "arrives_on"), ("+",)),
    "count": ("x", "×"),
    "miniatures": ("x", "×", "model", "figure"),
}
_TICKS = {"true": r"1([.,]0+)?|[xy✓✔]", "false": r"0([.,]0+)?|n"}
_NUMERIC = re.compile(rf"(?i)[{v.DASHES}+]?(\d+([.,]\d+)?|\d*d\d+)\s*([-+/]\s*\d*\+*|[\"″”%]|in|inches|cm|mm|pts)?")
_RECORDS = re.compile(
    r"^(#.*|no|nr|n°|row|line|index|key|code)$|(^|_)(notes?|comments?|remarks?|description|id|ref|page|sku|year|date|"
    r"version|edition|(sub)?totals?|owned|painted|built|based|box|shelf|unnamed:?)(_|$)"
)


def _word(heading: str) -> str:
    return v.plain_key(re.sub(r"[.*:()\[\]]", " ", heading[:80]).strip(" _"))


def _counted(word: str) -> str:
    """What a heading such as `# of models` gives the number of."""
    found = _HOW_MANY.fullmatch(word)
    return (found[1] or found[2]) if found else ""


def _is_marked(heading: str) -> bool:
    """As notes, by a # that may also be short for "number of"."""
    return heading.startswith("#") and heading != "#" and not re.match(r"#_?of_", _word(heading))


def _key_and_unit(heading: str) -> tuple[str, str]:
    """A heading such as Base (mm) gives the unit of its bare numbers."""
    if bracketed := _BRACKETED.fullmatch(heading[:80]):
        key, inside = key_of(bracketed[1]), bracketed[2]
        if key in _LENGTHS:
            return key, inside
        if key == PLAIN.get(_word(inside)) or (key in KNOWN and _word(inside) == "dice"):
            return key, ""
    word = _word(heading)
    if (counted := _counted(word)) in COUNTED and word not in ("#miniatures", "#wounds"):  # those are switched off
        return COUNTED[counted], ""
    if (bare := re.fullmatch(r"(.+)_(mm|cm|inches|in)", word)) and PLAIN.get(bare[1], bare[1]) in _LENGTHS:
        return PLAIN.get(bare[1], bare[1]), bare[2]
    if word.startswith("aura_"):
        return f"aura_{v.plain_key(word[5:])}", ""
    return PLAIN.get(word, word), ""


@lru_cache(maxsize=1024)
def key_of(heading: str) -> str:
    return _key_and_unit(heading)[0]


def is_number(cell: str) -> bool:
    """As a stat of any game is written: 3, 12", 2d6 or 4+."""
    return bool(_NUMERIC.fullmatch(cell))


def columns_of(headings: list[str], cells: list[list[str]], faults: list[Fault]) -> dict[int, str]:
    """The key of each column that has one. `cells` has a list for each column."""
    places: dict[str, int] = {}
    keys = list(map(key_of, headings))
    for place in sorted(range(len(keys)), key=lambda n: (_is_marked(headings[n]), _word(headings[n]) != keys[n])):
        key, heading = keys[place], headings[place][:40]
        if key not in KNOWN:
            faults += _unread(place, heading, cells[place], [each for each in (*CORE, *OPTIONAL) if each not in keys])
        elif _is_marked(heading):
            if places.setdefault(key, place) == place:
                message = f"the column `{heading}` is read as `{key}`; if it is only notes, {_plainly_notes(heading)}"
                faults.append(Fault((), message, "warning"))
        elif (first := places.setdefault(key, place)) != place:
            both = f"the columns `{headings[first][:40]}` and `{heading}` are both `{key}`"
            label = key == WEAPON or (key == "name" and _word(heading) != "name")
            if label or all(cell in ("", other) for cell, other in zip(cells[place], cells[first], strict=True)):
                faults.append(Fault((), f"{both}, so `{heading}` is ignored", "warning"))
            else:
                faults.append(Fault((), f"{both}; keep one, or {_as_notes(heading)}"))
    if "name" not in places:
        faults.append(Fault((), "no column names the units; head one `name`"))
    return {place: key for key, place in places.items()}


def _as_notes(heading: str) -> str:
    if heading.startswith("#") or key_of(f"#{heading}") in KNOWN:
        return f"to keep it as notes, {_plainly_notes(heading)}"
    return f"to keep it as notes, head it `#{heading}`"


def _plainly_notes(heading: str) -> str:
    return f"head it `#Notes: {heading.lstrip('# ')}`"


def _unread(place: int, heading: str, cells: list[str], absent: list[str]) -> list[Fault]:
    """A column that may hold a stat is refused, since ignoring it would field the units with a default instead."""
    word, written = _word(heading), [cell for cell in cells if cell and not v.is_dash(cell)]
    numeric = bool(written) and 2 * sum(map(is_number, written)) >= len(written)
    if _is_marked(heading):
        return _marked(heading, absent) if numeric else []
    word = _counted(word) or word
    if not heading:
        counting = place == 0 and any(written == [str(n + start) for n in range(len(written))] for start in (0, 1))
        if numeric and not counting:
            return [Fault((), f"column {place + 1} has numbers but no heading; name its stat, or {_as_notes('notes')}")]
        return [Fault((), f"column {place + 1} has no heading, and is ignored", "warning")] if written else []
    hint = None if _RECORDS.search(word) else column_hint(word, absent)
    flags = all(cell.casefold() in ("yes", "no", "true", "false", "x") for cell in written)
    worded = column_hint(word, [key for key in absent if key in ("name", "order", "stance", "at", "ignores")])
    if written and ((numeric and not _RECORDS.search(word)) or (hint and (flags or hint == worded))):
        advice = hint or "name it after one of the stats."
        return [Fault((), f"the column `{heading}` is not a stat; {advice} Or, {_as_notes(heading)}")]
    ignored = f"the column `{heading}` is not a stat, and is ignored"
    return [Fault((), f"{ignored}; {hint}" if hint else ignored, "warning")]


def _marked(heading: str, absent: list[str]) -> list[Fault]:
    """A column of numbers is notes without doubt only if its # cannot mean "number of"."""
    word = _counted(_word(heading))
    hint, plural, spaced = column_hint(word, absent), word.endswith(("s", "men", "dice")), heading[1].isspace()
    if _RECORDS.search(word) or not (spaced or (plural and (hint or word in absent))):
        return []
    advice = f"{hint or 'if it is a stat, take the # away.'} Or, {_as_notes(heading)}"
    if spaced and plural and hint:
        return [Fault((), f"the column `{heading}` is not a stat; {advice}")]
    return [Fault((), f"the column `{heading}` is read as notes, and is ignored; {advice}", "warning")]


def is_blank(key: str, cell: str) -> bool:
    """ "None" is no answer for `ammo`, where it might mean no shots or no limit."""
    if v.is_dash(cell):
        return key in _BLANK_WHEN_DASHED
    return not cell or (key in OPTIONAL and cell.casefold() in _BLANKS and (key, cell.casefold()) != ("ammo", "none"))


def value_of(key: str, heading: str, cell: str) -> object:
    """The cell as a TOML file would hold it."""
    if key == "names":
        return [name for name in re.split(r"[;,|]", cell.strip("[]")) if name.strip()]
    if key in ("specials", "keywords", "takes"):
        return v.parts_in(cell.strip("[]"))
    if key in _WORDS:
        return cell
    if key == "ignores":
        return words_in(cell)
    if isinstance(kinds(Unit).get(key), v.Flag):
        return next((word for word, ticks in _TICKS.items() if re.fullmatch(ticks, cell.casefold())), cell)
    cell = _without_label(key, cell)
    if key == "at" or (key == "wounds" and not re.fullmatch(r"\d+,0+", cell)):
        parts = re.split(r"\s*[;|/]\s*|,?\s+", cell.strip("[]() "))
        parts = parts if len(parts) > 1 else parts[0].split(",")
        return [part.replace(",", ".") for part in parts] if len(parts) > 1 else parts[0]
    # 1,250 may be a thousand and more or one and a quarter, so a price like that is left to be refused.
    if key in ("cost", "bounty") and re.fullmatch(r"[1-9]\d{0,2}[,.]\d{3}", cell):
        return f"{cell} (ambiguous: write {cell[:-4]}{cell[-3:]})"
    return cell.replace(",", ".") + (_key_and_unit(heading)[1] if cell[-1].isdigit() else "")


def _without_label(key: str, cell: str) -> str:
    """A label may repeat what the column says, as in 5 models, x2, 7+ or $10. Any other is left to be refused."""
    found = _LABELLED.fullmatch(cell[:80])
    if not found or (found[1] and found[3]) or key in _LENGTHS:
        return cell
    label = v.plain_key(found[1] or found[3])
    is_money = label in _MONEY or (len(label) == 1 and unicodedata.category(label) == "Sc")
    repeats = key in (label, PLAIN.get(label), COUNTED.get(label)) or label in _LABELS.get(key, ())
    return found[2] if repeats or (is_money and key in ("cost", "bounty")) else cell


def not_the_rule(key: str, cells: list[tuple[int, object]]) -> tuple[int, str] | None:
    """If an optional column holds only words of the designer's own, a line that shows it and why."""
    model, own = (Aura, key.removeprefix("aura_")) if key.startswith("aura_") else (Unit, key)
    refused = []
    for line, value in cells:
        try:
            read_value(model, own, value)
        except v.BadValue as bad:
            if not is_number(str(value)):
                refused.append((line, str(bad)))
    return refused[0] if cells and len(refused) == len(cells) else None
