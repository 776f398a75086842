"""The questions that begin a campaign. Any answer can be rolled."""

import re
from collections.abc import Sequence

from skirmish.campaign.founding import Suggestions, read_place, read_warband, roster_warnings, warbands
from skirmish.campaign.model import Campaign
from skirmish.campaign.prompts import Aside, Dialogue
from skirmish.campaign.saves import Step
from skirmish.campaign.soldiers import Fates, with_names
from skirmish.campaign.steps.asking import Asker, pick
from skirmish.errors import SkirmishError
from skirmish.solo.cliches import Character
from skirmish.solo.dice import Dice
from skirmish.solo.scar import Track
from skirmish.solo.tables import Tables
from skirmish.words import same_name

STARTING_CLOCK = 10
_LENGTHS = {"short": "trivial", "medium": "normal", "long": "extreme"}


def ask_for_hero(ask: Asker, suggestions: Suggestions, taken: Sequence[str] = ()) -> Dialogue[Character]:
    def unused(name: str) -> str:
        if same_name(name) in map(same_name, taken):
            raise SkirmishError(f"the warband already has a unit named {name}")
        return " ".join(name.split())

    name = yield from ask.suggested("The hero's name", lambda: suggestions.one("hero-name"), unused)
    question = "Clichés: 7 dice, and at most 3 in one"
    return (yield from ask.suggested(question, suggestions.cliches, lambda typed: Character.new(name, typed)))


def found(tables: Tables, seed: int, asks_all: bool = False) -> Dialogue[Step]:
    """Returns the first step, for `saves.create`. Raises Cancelled if the player backs out."""
    ask, suggestions = Asker(), Suggestions(tables, Dice(f"{seed}:start"))
    yield Aside(
        ("Each question has a rolled answer in brackets. Enter takes it, `again` shows another, or type your own.", "")
    )
    setting = yield from ask.suggested("Setting", suggestions.setting, str)
    hero = yield from ask_for_hero(ask, suggestions)
    question = f"Warband: {', '.join(warbands())} or a roster file"
    warband = yield from ask.suggested(
        question,
        lambda: suggestions.one("warband"),
        lambda typed: read_warband(typed, hero.name),
        warnings=roster_warnings,
        others=list(warbands()),
    )
    goal = yield from ask.suggested(
        "The hero's goal", lambda: f"{suggestions.aim()}, for the sake of {suggestions.word('impetus')}", str
    )
    place = yield from ask.suggested("Where it starts: location, locale, status", suggestions.place, read_place)
    here = re.sub(r"(?i)^(the|an?) ", "", place.location.split(" / ")[0])
    link = yield from ask.suggested(
        "What drew the hero there", lambda: f"Follow up the {suggestions.word('trigger')} that led to the {here}", str
    )
    trouble = yield from ask.suggested(
        "The place's own problem",
        lambda: suggestions.word("complication", f"Settle the trouble at the {here}, a matter of {{}}"),
        str,
    )
    progress = yield from ask.suggested(
        "Progress: dynamic is rolled, and static fixed", lambda: "dynamic", _read_progress, others=("dynamic", "static")
    )
    length = "long"
    if asks_all:
        question = "How long a campaign: the goal takes about 4 threads if short, 6 if medium and 20 if long"
        length = yield from ask.choice(question, list(_LENGTHS), "short")
    tracks = (
        Track(goal, _LENGTHS[length], goal=True, static=progress),
        Track(link, parent=0, static=progress, clock=STARTING_CLOCK),
        Track(trouble, static=progress, clock=STARTING_CLOCK),
    )
    warband = with_names(warband, Fates(tables, names := Dice(f"{seed}:names"), names))
    campaign = Campaign(
        seed=seed,
        setting=setting,
        hero=hero,
        warband=warband,
        place=place,
        tracks=tracks,
        losses="lasting",
        starting_clocks=(1, 2),
    )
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
