"""What a campaign is founded on: rolled suggestions, a place and a warband."""

import itertools
from pathlib import Path

from attrs import evolve

from skirmish.campaign.model import LARGEST_WARBAND, Place, Troop
from skirmish.errors import SkirmishError
from skirmish.files import bundled
from skirmish.lab.checking import check
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.model import Unit
from skirmish.solo.dice import Dice
from skirmish.solo.tables import Tables
from skirmish.spreadsheets.reading import is_file
from skirmish.words import listing, same_name

HERO = Unit(attack=4, melee=5, defence=3, wounds=4, range=12.0, base=1.3)
_VERBS = {
    "investigation": "Learn the truth about",
    "acquisition": "Lay claim to",
    "transportation": "Open a way for",
    "protection": "Protect",
    "captivity": "Break the hold on",
    "elimination": "Put an end to",
}
_HELPFUL = ("Unlooked-for assistance", "Unexpected clue")  # events that stand in nobody's way


def activity_of(objective: str) -> str | None:
    """The activity from which such an objective is rolled."""
    return next((activity for activity, verb in _VERBS.items() if objective.startswith(verb)), None)


class Glossed(str):
    """Rolled text, with what its table says that it means."""

    gloss = ""


def glossed(text: str, gloss: str | None) -> Glossed:
    both = Glossed(text)
    both.gloss = gloss or ""
    return both


class Suggestions:
    """Suggestions, rolled on the tables."""

    def __init__(self, tables: Tables, dice: Dice) -> None:
        self._tables, self._dice = tables, dice

    def one(self, table: str) -> Glossed:
        last = self._tables.roll(table, self._dice)[-1]
        return glossed(last.text, last.gloss)

    def word(self, table: str, within: str = "{}") -> str:
        """The first of a row's alternatives, in its place `within` a sentence."""
        row = self.one(table)
        return glossed(within.replace("{}", row.split(" / ")[0].split(", ")[0]), row.gloss)

    def setting(self) -> str:
        results = self._tables.roll("genre", self._dice)
        return glossed(": ".join(each.text for each in results), results[-1].gloss)

    def obstacle(self) -> str:
        return next((event for _ in range(20) if (event := self.one("event")) not in _HELPFUL), "Ambushed")

    def cliches(self) -> str:
        return "{} {} (3), {} (2), {} (2)".format(
            *map(self.word, ("personality", "archetype", "positive", "background"))
        )

    def place(self) -> str:
        results = self._tables.roll("location", self._dice)
        led_on = [later.depth > each.depth for each, later in itertools.pairwise(results)]
        return ", ".join(each.text for each, skipped in zip(results, [*led_on, False], strict=True) if not skipped)

    def aim(self) -> str:
        activity, target = self.word("activity"), self.word("target")
        whom = "your own past" if target == "yourself" else f"a certain {target}"
        return f"{_VERBS.get(activity, f'{activity}:')} {whom}"


def read_place(typed: str) -> Place:
    """Location, locale and status, between commas. The last two may be left out."""
    parts = [part.strip() for part in typed.rsplit(",", 2)]
    if not parts[0]:
        raise SkirmishError("name the location, and after commas its locale and status if you like")
    return Place(*parts)


def warbands() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("assets") / "warbands").glob("*.toml"))}


def _roster_file(typed: str) -> Path:
    path = warbands().get(typed.casefold(), Path(typed.strip("\"'")).expanduser())
    if not is_file(path):
        raise SkirmishError(f"there is no roster file `{typed}`; give one, or {listing(warbands())}")
    return path


def roster_warnings(typed: str) -> list[str]:
    path = _roster_file(typed)
    load_roster(path)  # so that an error is raised, and not listed as a warning
    return list(map(str, check(path)))


def read_warband(typed: str, hero: str) -> tuple[Troop, ...]:
    """The hero's figure comes first: the roster's own if it has a unit named Hero or after the hero."""
    force = load_roster(_roster_file(typed))[0]
    units = [evolve(copy, at=None) for unit in force.units for copy in unit.copies()]
    own = [unit for name in (hero, "hero") for unit in units if same_name(unit.name) == same_name(name)]
    if own and own[0].miniatures > 1:
        raise SkirmishError(f"the warband's {own[0].name} is several miniatures, so it cannot be the hero; rename one")
    units = [evolve(own[0] if own else HERO, name=hero), *(unit for unit in units if unit not in own[:1])]
    if len(units) > LARGEST_WARBAND:
        raise SkirmishError(f"a warband has at most {LARGEST_WARBAND} units, with its hero")
    return tuple(map(Troop, units))
