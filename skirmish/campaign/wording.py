"""Rolled rows as sentences that suit the setting."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from skirmish.campaign.model import Campaign, Place
from skirmish.files import bundled
from skirmish.words import count

Value = TypeVar("Value")
_GENRES = {
    "steampunk historical musket napoleon pirate": "powder",
    "west cowboy frontier": "western",
    "sf sci space future cyber galac star time.travel parallel": "future",
    "horror gothic eldritch zombie vampire slasher": "horror",
    "fantasy medieval sword myth dungeon": "fantasy",
}
# Of a row's alternatives, those that belong to an age before engines
_OLD = (
    "Market|Money Lender|Tavern|Meeting-House|Shrine|Castle|Senate Building|Wagon Train|Carriage|Dock|Coach House|"
    "Smithy|Academy|Library|Warehouse|Town|Village|Forest|Concealed|Fighter|Rogue|Pirate|Monk|Wizard|Healer|Assassin|Sage|"
    "Merchant|Sailor|Noble|Courtier"
)
_LOCALES = {
    "mountain": "in the mountains",
    "countryside": "in the countryside",
    "sky": "high in the sky",
    "island": "on an island",
    "underwater": "under the sea",
    "forest": "deep in a forest",
    "jungle": "deep in the jungle",
}
_PLAINER = {"active": "busy", "concealed": "hidden", "camouflaged": "hidden"}
_PLAINER |= {"money lender": "counting house", "bureaucratic office": "ministry", "storage area": "depot"}


def by_keyword(text: str, choices: Mapping[str, Value], otherwise: Value) -> Value:
    """Players type their own places and tables, so any word that begins alike will do."""
    return next(
        (value for words, value in choices.items() if re.search(rf"\b({'|'.join(words.split())})", text.casefold())),
        otherwise,
    )


def genre_of(setting: str) -> str:
    return by_keyword(setting, _GENRES, "modern")


def is_old(setting: str) -> bool:
    return genre_of(setting) in ("fantasy", "powder", "western") or "gothic" in setting.casefold()


def money(campaign: Campaign, amount: int) -> str:
    return count(
        amount, {"fantasy": "crown", "powder": "guinea", "future": "credit"}.get(genre_of(campaign.setting), "dollar")
    )


def suited(row: str, setting: str) -> str:
    """One of a row's alternatives, as in Bus / Carriage."""
    options = re.split(r" / |(?<=^Island) or ", row)
    return next((each for each in options if (each in _OLD.split("|")) == is_old(setting)), options[0])


@cache
def _common_words() -> set[str]:
    tables = tomllib.loads((bundled("assets") / "tables" / "location.toml").read_text(encoding="utf-8")).values()
    rows = (row for table in tables if isinstance(table, dict) for row in table.get("rows", ()))
    return {
        word for row in rows for word in re.split(" / | or ", (row if isinstance(row, str) else row["text"]).casefold())
    }


def a(words: str) -> str:
    return f"{'an' if words[:1] in 'aeiou' else 'a'} {words}"


def place_in_words(place: Place, setting: str, known: bool = False) -> str:
    """As in "a ruined carriage on an island". A `known` one is "the ruined carriage". Proper names stay as typed."""
    location, locale, status = (suited(part, setting) for part in (place.location, place.locale, place.status))
    if location.casefold() not in _common_words():
        return location if known else str(place)
    thing = " ".join(filter(None, (_PLAINER.get(word, word) for word in (status.casefold(), location.casefold()))))
    if known or not locale:
        return f"the {thing}" if known else a(thing)
    where = (
        by_keyword(locale, _LOCALES, f"in {a(locale.casefold())}")
        if locale.casefold() in _common_words()
        else f"in {locale}"
    )
    return f"{a(thing)} {where}"


def filled(row: str, **words: object) -> str:
    """A row's {blanks} are filled in. One that is not known stays as it is."""
    return re.sub(r"\{(\w+)\}", lambda found: str(words.get(found[1], found[0])), row)
