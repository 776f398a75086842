"""The form that begins a campaign. Every answer on it is rolled already."""

from collections.abc import Sequence
from functools import cache, partial

from attrs import evolve

from skirmish.campaign.fates import Fates
from skirmish.campaign.founding import Suggestions, about_warband, read_place, read_warband, roster_warnings, warbands
from skirmish.campaign.model import Campaign, Place
from skirmish.campaign.prompts import Choice, Dialogue
from skirmish.campaign.saves import Step
from skirmish.campaign.steps.asking import Asker, Filling
from skirmish.campaign.warband.soldiers import with_names
from skirmish.campaign.wording import money, place_in_words
from skirmish.errors import SkirmishError
from skirmish.solo.cliches import Character
from skirmish.solo.dice import Dice
from skirmish.solo.scar import Track
from skirmish.solo.tables import Tables
from skirmish.words import same_name, sentence

STARTING_CLOCK, STARTING_PURSE = 10, 10
LENGTHS = {"short": ("trivial", 14), "medium": ("normal", 20), "long": ("extreme", 70)}  # the goal's rank and clock
_LENGTHS = (
    Choice("short", "Short", "About 4 threads, or 15 jobs."),
    Choice("medium", "Medium", "About 6 threads, or 25 jobs."),
    Choice("long", "Long", "20 threads, or some 80 jobs."),
)
_PROGRESS = (
    Choice("dynamic", "By luck", "Each success moves its thread on by the roll of a die."),
    Choice("static", "Steady", "Each success moves its thread on by the same amount."),
)
_CLICHES = "Share 7 dice among a few phrases, with at most 3 in one. The hero rolls them in tests and contests."


def hero_on(form: Filling, setting: str, taken: Sequence[str] = ()) -> Character:
    name = " ".join(form.rolled("hero", lambda rolls: rolls.one("hero-name"), str).split())
    if same_name(name) in map(same_name, taken):
        raise SkirmishError(f"the warband already has a unit named {name}")
    return Character.new(name, form.rolled("cliches", Suggestions.cliches, str, setting, about=_CLICHES))


def place_on(form: Filling, setting: str, first: Place | None = None) -> Place:
    def show(place: Place) -> str:
        return sentence(place_in_words(place, setting)).removesuffix(".")

    return form.rolled("place", Suggestions.place, read_place, setting, first, show)


def found(tables: Tables, seed: int) -> Dialogue[Step]:
    """Returns the first step, for `saves.create`. Raises Cancelled if the player backs out."""
    read, warnings = cache(read_warband), cache(roster_warnings)

    def fill(form: Filling) -> Campaign:
        setting = form.rolled("setting", Suggestions.setting, str)
        hero = hero_on(form, setting)
        bands = [Choice(name, name.capitalize(), about_warband(name)) for name in warbands()]
        band = form.rolled(
            "warband", lambda rolls: rolls.one("warband"), str, choices=bands, about="Or a roster file of your own."
        )
        form.notes += warnings(band)
        goal, place = form.rolled("goal", Suggestions.goal, str), place_on(form, setting)
        here = place_in_words(place, setting, known=True)
        link = form.rolled(
            "link", partial(Suggestions.link, here=here), str, about="A thread that leads towards the goal."
        )
        trouble = form.rolled("trouble", partial(Suggestions.trouble, here=here), str)
        is_static = form.choice("progress", _PROGRESS, "dynamic") == "static"
        rank, clock = LENGTHS[form.choice("length", _LENGTHS, "short")]
        tracks = (
            Track(goal, rank, goal=True, static=is_static, clock=clock),
            Track(link, "easy", parent=0, static=is_static, clock=STARTING_CLOCK),
            Track(trouble, "easy", static=is_static, clock=STARTING_CLOCK),
        )
        warband = read(band, hero.name)
        return Campaign(
            seed=seed, setting=setting, hero=hero, warband=warband, place=place, tracks=tracks, losses="lasting"
        )

    campaign = yield from Asker(tables, lambda: f"{seed}:start").form("A new campaign", fill, "Begin")
    warband = with_names(campaign.warband, Fates(tables, names := Dice(f"{seed}:names"), names))
    goal, link, trouble = (track.name for track in campaign.tracks)
    soldiers = sum(troop.unit.miniatures for troop in warband[1:])
    where = place_in_words(campaign.place, campaign.setting)
    story = (
        sentence(campaign.setting),
        f"The hero is {campaign.hero}.",
        f"The goal: {sentence(goal)}",
        f"It begins at {where}, with {soldiers} soldiers and {money(campaign, STARTING_PURSE)}.",
        f"The first lead: {sentence(link)} On the side: {sentence(trouble)}",
    )
    return Step("the start", story, evolve(campaign, warband=warband, purse=STARTING_PURSE), "The start")
