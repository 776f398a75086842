"""What a campaign is founded on: rolled suggestions, a place and a warband."""

import itertools
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import evolve

from skirmish.campaign.model import LARGEST_WARBAND, Place, Troop
from skirmish.campaign.wording import filled, suited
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
    "acquisition": "Win back",
    "transportation": "Find a safe way for",
    "protection": "Protect",
    "captivity": "Free",
    "elimination": "Get rid of",
}
_HELPFUL = ("Unlooked-for assistance", "Unexpected clue")  # events that stand in nobody's way
_OBSTACLES = {
    "Ambushed": "An ambush",
    "Sudden accident": "A sudden accident",
    "Crossed paths": "Somebody who wants the same thing",
}


def activity_of(objective: str) -> str | None:
    """The activity from which such an objective is rolled."""
    return next((activity for activity, verb in _VERBS.items() if objective.startswith(verb)), None)


class Suggestions:
    """Suggestions, rolled on the tables and worded to suit the `setting`."""

    def __init__(self, tables: Tables, dice: Dice, setting: str = "") -> None:
        self._tables, self._dice, self._setting = tables, dice, setting

    def one(self, table: str) -> str:
        return self._tables.roll(table, self._dice)[-1].text

    def among(self, options: Sequence[str]) -> str:
        return options[self._dice.roll(1, len(options))[0] - 1]

    def word(self, table: str) -> str:
        return suited(self.one(table), self._setting).split(", ")[0]

    def setting(self) -> str:
        *broad, last = self._tables.roll("genre", self._dice)
        return (
            f"{suited(last.text, '')}: {last.gloss}" if last.gloss else ": ".join(each.text for each in (*broad, last))
        )

    def obstacle(self) -> str:
        event = next((event for _ in range(20) if (event := self.one("event")) not in _HELPFUL), "Ambushed")
        return _OBSTACLES.get(event, event)

    def cliches(self) -> str:
        return "{} {} (3), {} (2), {} (2)".format(
            *map(self.word, ("personality", "archetype", "positive", "background"))
        )

    def place(self) -> Place:
        results = self._tables.roll("location", self._dice)
        led_on = [later.depth > each.depth for each, later in itertools.pairwise(results)]
        rows = (each.text for each, skipped in zip(results, [*led_on, False], strict=True) if not skipped)
        return read_place(", ".join(suited(row, self._setting) for row in rows))

    def _made_plain(self, table: str, otherwise: str) -> str:
        """A word from a source's table, as a phrase from the table of that name, as `target-item` is for `item`."""
        word = self.word(table)
        own = f"{table}-{word.replace(' ', '-')}"
        return self.one(own) if own in self._tables.names else otherwise.format(word)

    def aim(self) -> str:
        activity = self.word("activity")
        return f"{_VERBS.get(activity, f'{activity}:')} {self._made_plain('target', 'a certain {}')}"

    def goal(self) -> str:
        return f"{self.aim()}, {self._made_plain('impetus', 'for the sake of {}')}"

    def link(self, here: str) -> str:
        return filled(self._made_plain("trigger", "Follow up the {} that led to {{place}}"), place=here)

    def trouble(self, here: str) -> str:
        return filled(self._made_plain("complication", "Settle the trouble at {{place}}, a matter of {}"), place=here)


def read_place(typed: str) -> Place:
    """Location, locale and status, between commas. The last two may be left out."""
    parts = [part.strip() for part in typed.rsplit(",", 2)]
    if not parts[0]:
        raise SkirmishError("name the location, and after commas its locale and status if you like")
    return Place(*parts)


def warbands() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("assets") / "warbands").glob("*.toml"))}


@cache
def about_warband(name: str) -> str:
    roster = tomllib.loads(warbands()[name].read_text(encoding="utf-8"))
    units = (f"{unit['miniatures'] * unit.get('count', 1)} {unit['name']}" for unit in roster["units"])
    return f"{roster['description']} {listing(units, 'and')}."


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
