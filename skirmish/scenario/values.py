"""The kinds of value that a key can hold. Each reads what people type, and refuses what it would have to guess."""

import math
import re
import unicodedata
from fractions import Fraction
from typing import Any, Protocol

from attrs import NOTHING, field, fields, frozen

from skirmish.errors import SkirmishError
from skirmish.words import listing, suggestion

_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,2})?"
_INCHES_IN = {
    **dict.fromkeys(("", '"', "''", "″", "”", "“", "in", "in.", "inch", "inches"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet"), 12.0),
    "mm": 1 / 25.4,
    "cm": 1 / 2.54,
}
DASHES = "-‐‑‒–—―−"  # the hyphen is first, so that this can go in a character class
_SPELLINGS = {"defense": "defence", "color": "colour", "armor": "armour", "if": "if_"}


class BadValue(Exception):
    """The message completes a sentence that starts with the key's name."""


class Kind(Protocol):
    def read(self, typed: object) -> Any: ...


def plain_key(typed: str) -> str:
    """A key or a choice without the differences of case, spacing and spelling that do not matter."""
    key = re.sub(r"[\s_-]+", "_", typed.strip().casefold())
    return _SPELLINGS.get(key, key)


def is_dash(typed: object) -> bool:
    return isinstance(typed, str) and bool(re.fullmatch(rf"\s*[{DASHES}]+\s*", typed))


def shown(typed: object) -> str:
    if isinstance(typed, bool):
        return str(typed).lower()
    if isinstance(typed, dict):
        return "a table"
    if isinstance(typed, list | tuple):
        return f"a list of {len(typed)}"
    if isinstance(typed, int | Fraction) and max(abs(typed.numerator), typed.denominator) > 10**20:
        return "a number that large"
    if is_dash(typed):
        return "a dash (leave it blank for the default)"
    text = f'"{typed}"' if isinstance(typed, str) else str(typed)
    return text if len(text) <= 40 else text[:37] + "..."


def _number(typed: object, units: dict[str, float]) -> float | None:
    if isinstance(typed, str):
        match = re.fullmatch(rf"({_NUMBER})\s*(.*)", typed.strip().casefold(), re.DOTALL)
        return round(float(match[1]) * units[match[2]], 12) if match and match[2] in units else None
    if isinstance(typed, bool) or not hasattr(typed, "__float__"):
        return None
    try:
        number = float(typed)
    except (OverflowError, TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None


@frozen
class Whole:
    low: int
    high: int
    hint: str = ""

    def read(self, typed: object) -> int:
        number = _number(typed, {"": 1})
        if number is None or not self.low <= number <= self.high or number != int(number):
            raise BadValue(f"must be a whole number from {self.low} to {self.high:,}, not {shown(typed)}{self.hint}")
        return int(number)


@frozen
class WholeOr(Whole):
    word: str = ""

    def read(self, typed: object) -> Any:
        if isinstance(typed, str) and plain_key(typed) == self.word:
            return self.word
        return Whole(self.low, self.high, f'; or else "{self.word}"').read(typed)


@frozen
class Number:
    low: float
    high: float
    hundredths: bool = False
    hint: str = ""

    def read(self, typed: object) -> float:
        number = self._within(typed, {"": 1}, f"a number from {self.low:,.10g} to {self.high:,.10g}")
        return int(number) if number == int(number) else number

    def _within(self, typed: object, units: dict[str, float], wanted: str) -> float:
        number = _number(typed, units)
        if number is None or not self.low <= number <= self.high:
            raise BadValue(f"must be {wanted}, not {shown(typed)}{self.hint}")
        if self.hundredths and abs(number * 100 - round(number * 100)) > 1e-6:
            raise BadValue(f"must be in whole hundredths, such as {number:.2f}, not {shown(typed)}")
        return number


@frozen
class Length(Number):
    def read(self, typed: object) -> float:
        return self._within(typed, _INCHES_IN, f"a length from {self.low:g} to {self.high:,.10g} inches")


@frozen
class Base(Length):
    """The diameter of a round base."""

    def read(self, typed: object) -> float:
        if sides := re.search(r"(?i)([0-9.]{1,6})\s*([^\d\s]*?)\s*[x×*]\s*([0-9.]{1,6})\s*(mm|cm)?", shown(typed)):
            width, length = _number(sides[1], {"": 1}) or 1, _number(sides[3], {"": 1}) or 1
            unit = (sides[4] or sides[2]).casefold() or ("mm" if width > self.high else "in")
            size = f"{math.sqrt(width * length):.{0 if unit == 'mm' else 1}f}{unit if unit in ('mm', 'cm') else 'in'}"
            raise BadValue(f'must be round, not {shown(typed)}; use "{size}", which covers about the same ground')
        try:
            return super().read(typed)
        except BadValue as bad:
            number = _number(typed, {"": 1}) or 0
            if self.high < number <= self.high * 25.4:
                raise BadValue(f'{bad}; for millimetres write "{number:g}mm"') from None
            raise


@frozen
class Share(Number):
    def read(self, typed: object) -> float:
        wanted = f'a number from {self.low:g} to {self.high:,.10g}, or a share such as "45%"'
        return round(self._within(typed, {"": 1, "%": 0.01}, wanted), 12)


@frozen
class Choice:
    options: tuple[str, ...]

    def read(self, typed: object) -> str:
        if not isinstance(typed, str):
            raise BadValue(f"must be {listing(f'`{option}`' for option in self.options)}, not {shown(typed)}")
        for option in self.options:
            if plain_key(option) == plain_key(typed):
                return option
        raise BadValue(f"cannot be {shown(typed)}; {suggestion(typed, self.options)}")


@frozen
class Flag:
    def read(self, typed: object) -> bool:
        word = str(typed).strip().casefold() if isinstance(typed, bool | str) else ""
        if word not in ("true", "yes", "false", "no"):
            raise BadValue(f"must be true or false, not {shown(typed)}")
        return word in ("true", "yes")


@frozen
class Text:
    def read(self, typed: object) -> str:
        if not isinstance(typed, str):
            raise BadValue(f"must be text in quotes, not {shown(typed)}")
        return unicodedata.normalize("NFC", typed.encode(errors="replace").decode()).strip()


@frozen
class Name(Text):
    def read(self, typed: object) -> str:
        numbered = isinstance(typed, int) and not isinstance(typed, bool) and abs(typed) < 10**20
        name = " ".join(super().read(str(typed) if numbered else typed).split())
        if not name:
            raise BadValue("cannot be blank")
        return name


@frozen
class Colour(Text):
    def read(self, typed: object) -> str:
        from PIL import ImageColor

        colour = re.sub(r"[\s_-]", "", super().read(typed).casefold())
        if colour in ImageColor.colormap or re.fullmatch(r"#([0-9a-f]{3}){1,2}", colour):
            return colour
        raise BadValue(f'must be a colour such as "crimson" or "#b03a2e", not {shown(typed)}')


@frozen
class Row:
    """A list of a fixed length, such as [x, y]."""

    labels: tuple[str, ...]
    kinds: tuple[Kind, ...]

    def read(self, typed: object) -> tuple[Any, ...]:
        shape = f"[{', '.join(self.labels)}]"
        if not isinstance(typed, list | tuple) or len(typed) != len(self.kinds):
            raise BadValue(f"must be {shape}, not {shown(typed)}")
        parts = zip(self.labels, self.kinds, typed, strict=True)
        return tuple(_part(kind, item, f"is {shape}, and its {label}") for label, kind, item in parts)


@frozen
class Several:
    kind: Kind
    noun: str
    fewest: int
    most: int

    def read(self, typed: object) -> tuple[Any, ...]:
        items = [typed] if isinstance(typed, str) else typed
        if not isinstance(items, list | tuple):
            raise BadValue(f"must be a list of {self.noun} in square brackets, not {shown(typed)}")
        if len(items) > self.most:
            raise BadValue(f"has {len(items):,} {self.noun}, over the limit of {self.most}")
        if len(items) < self.fewest:
            raise BadValue(f"needs {self.fewest} or more {self.noun}")
        return tuple(_part(self.kind, item, f"entry {place}") for place, item in enumerate(items, 1))


@frozen
class Listed(Several):
    """Names or phrases, which one text may also give with commas between them."""

    def read(self, typed: object) -> tuple[Any, ...]:
        return super().read(parts_in(typed) if isinstance(typed, str) else typed)


def parts_in(typed: str) -> list[str]:
    """A comma in brackets parts nothing."""
    return [part.strip() for part in re.findall(r"(?:\([^()]{0,80}\)|[^,;\n])+", typed) if part.strip()]


@frozen
class OneOrSeveral:
    several: Several

    def read(self, typed: object) -> Any:
        return (self.several if isinstance(typed, list | tuple) else self.several.kind).read(typed)


@frozen
class Area:
    """A rect or a polygon, told apart by whether its entries are lists."""

    rect: Row
    polygon: Several

    def read(self, typed: object) -> Any:
        if isinstance(typed, dict) and len(typed) == 1 and (shape := plain_key(*typed)) in ("rect", "polygon"):
            return getattr(self, shape).read(*typed.values())
        nested = isinstance(typed, list | tuple) and any(isinstance(item, list | tuple) for item in typed)
        return (self.polygon if nested else self.rect).read(typed)


@frozen
class Changes:
    """A table of PATH = VALUE, kept as pairs. TOML nests dotted keys, so they are joined again."""

    def read(self, typed: object) -> tuple[tuple[str, Any], ...]:
        if not isinstance(typed, dict):
            raise BadValue(f'must be a table such as {{ "Red.commander" = "rush" }}, not {shown(typed)}')
        return tuple(pair for key, value in typed.items() for pair in self._pairs(key, value, 0))

    def _pairs(self, path: str, value: object, depth: int) -> list[tuple[str, Any]]:
        if isinstance(value, dict) and depth < 5:
            return [pair for key, inner in value.items() for pair in self._pairs(f"{path}.{key}", inner, depth + 1)]
        return [(path, self._frozen(value, 0))]

    def _frozen(self, value: object, depth: int) -> object:
        if isinstance(value, dict) or depth > 3:
            raise BadValue("is nested too deeply")
        return tuple(self._frozen(item, depth + 1) for item in value) if isinstance(value, list | tuple) else value


@frozen
class Section:
    """A [table] of keys, described by a model class."""

    model: type[Any]


@frozen
class Sections:
    """A list of [[tables]]."""

    model: type[Any]
    noun: str
    most: int


def read_as(kind: Kind, name: str, typed: object) -> Any:
    """For a value that is in no file. A refusal starts with `name`."""
    try:
        return kind.read(typed)
    except BadValue as bad:
        raise SkirmishError(f"{name} {bad}") from None


def _part(kind: Kind, typed: object, label: str) -> Any:
    try:
        return kind.read(typed)
    except BadValue as bad:
        raise BadValue(f"{label} {bad}") from None


@frozen
class Key:
    """All that is known of a key. Files, the schema, the editor, cards and studies work from this."""

    kind: Any
    about: str = ""
    label: str = ""  # what the window calls it, if its name will not do
    better: int = 0  # 1 if more can only help a unit, -1 if less can, and 0 if it cuts both ways
    plays: bool = True  # it can bear on a battle
    page: str = "Stats"  # of the editor's panel for a unit
    card: str = ""  # said when it is set; {} stands for the value


def key(kind: Kind | Section | Sections, default: object = NOTHING, **traits: Any) -> Any:
    """A field of a model class that is stored under its name."""
    return field(default=default, metadata={"key": Key(kind, **traits)})


def keys_of(model: type) -> dict[str, Key]:
    return {each.name: each.metadata["key"] for each in fields(model) if each.metadata}


def label_of(model: type, key: str) -> str:
    return keys_of(model)[key].label or key.replace("_", " ").strip().capitalize()


def as_written(key: str) -> str:
    """`if` cannot be a field's name."""
    return key.removesuffix("_")
