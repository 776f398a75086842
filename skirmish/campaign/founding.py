"""The questions that begin a campaign. Any answer can be rolled."""

import itertools
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve

from skirmish.campaign.console import Console, pick
from skirmish.campaign.model import LARGEST_WARBAND, Campaign, Place, Troop
from skirmish.campaign.saves import Step
from skirmish.errors import SkirmishError
from skirmish.files import bundled
from skirmish.lab.checking import check
from skirmish.scenario.files.rosters import load_roster
from skirmish.scenario.model import Unit
from skirmish.solo.cliches import Character
from skirmish.solo.dice import Dice
from skirmish.solo.scar import Track
from skirmish.solo.tables import Tables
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


class Suggestions:
    """Suggestions, rolled on the tables."""

    def __init__(self, tables: Tables, dice: Dice) -> None:
        self._tables, self._dice = tables, dice

    def one(self, table: str) -> str:
        return self._tables.roll(table, self._dice)[-1].text

    def word(self, table: str) -> str:
        """The first of a row's alternatives, to fit in a sentence."""
        return self.one(table).split(" / ")[0].split(", ")[0]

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


def read_warband(typed: str, hero: str, warn: Callable[[str], None] = print) -> tuple[Troop, ...]:
    """The hero's figure comes first: the roster's own if it has a unit named Hero or after the hero."""
    path = warbands().get(typed.casefold(), Path(typed.strip("\"'")).expanduser())
    if not path.is_file():
        raise SkirmishError(f"there is no roster file `{typed}`; give one, or {listing(warbands())}")
    force = load_roster(path)[0]
    for problem in check(path):
        warn(f"Warning: {problem}")
    units = [evolve(copy, at=None) for unit in force.units for copy in unit.copies()]
    own = [unit for name in (hero, "hero") for unit in units if same_name(unit.name) == same_name(name)]
    if own and own[0].miniatures > 1:
        raise SkirmishError(f"the warband's {own[0].name} is several miniatures, so it cannot be the hero; rename one")
    units = [evolve(own[0] if own else HERO, name=hero), *(unit for unit in units if unit not in own[:1])]
    if len(units) > LARGEST_WARBAND:
        raise SkirmishError(f"a warband has at most {LARGEST_WARBAND} units, with its hero")
    return tuple(map(Troop, units))


def ask_for_hero(console: Console, suggestions: Suggestions, taken: Sequence[str] = ()) -> Character:
    def unused(name: str) -> str:
        if same_name(name) in map(same_name, taken):
            raise SkirmishError(f"the warband already has a unit named {name}")
        return " ".join(name.split())

    name = console.suggested("The hero's name", lambda: suggestions.one("hero-name"), unused)
    return console.suggested(
        "Clichés: 7 dice, and at most 3 in one", suggestions.cliches, lambda typed: Character.new(name, typed)
    )


def found(console: Console, tables: Tables, seed: int) -> Step:
    suggestions = Suggestions(tables, Dice(f"{seed}:start"))
    console.say(
        "Each question has a rolled answer in brackets. Enter takes it, `again` shows another, or type your own.", ""
    )
    setting = console.suggested("Setting", lambda: suggestions.one("genre"), str)
    hero = ask_for_hero(console, suggestions)
    question = f"Warband: {', '.join(warbands())} or a roster file"
    warband = console.suggested(
        question, lambda: suggestions.one("warband"), lambda typed: read_warband(typed, hero.name, console.warn)
    )
    goal = console.suggested(
        "The hero's goal", lambda: f"{suggestions.aim()}, for the sake of {suggestions.word('impetus')}", str
    )
    place = console.suggested("Where it starts: location, locale, status", suggestions.place, read_place)
    here = re.sub(r"(?i)^(the|an?) ", "", place.location.split(" / ")[0])
    link = console.suggested(
        "What drew the hero there", lambda: f"Follow up the {suggestions.word('trigger')} that led to the {here}", str
    )
    trouble = console.suggested(
        "The place's own problem",
        lambda: f"Settle the trouble at the {here}, a matter of {suggestions.word('complication')}",
        str,
    )
    progress = console.suggested("Progress: dynamic is rolled, and static fixed", lambda: "dynamic", _read_progress)
    tracks = (
        Track(goal, "extreme", goal=True, static=progress),
        Track(link, parent=0, static=progress),
        Track(trouble, static=progress),
    )
    campaign = Campaign(seed=seed, setting=setting, hero=hero, warband=warband, place=place, tracks=tracks)
    story = (
        f"Setting: {setting}",
        f"Hero: {hero}",
        f"Goal: {goal}",
        f"It begins at: {place}",
        f"Thread: {link}",
        f"Thread: {trouble}",
    )
    return Step("the start", story, campaign, "The start")


def _read_progress(typed: str) -> bool:
    return pick(typed, ("dynamic", "static")) == 1
