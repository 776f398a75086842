"""What follows from a scene, an injury and a rest. Each gives the campaign afterwards, and what happened."""

from collections.abc import Callable, Sequence

from attrs import evolve

from skirmish.campaign.model import Campaign, Person, Scene
from skirmish.campaign.soldiers import Fates, says, with_recruit
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Scenario
from skirmish.solo import scar
from skirmish.solo.cliches import INJURIES_BORNE, Character
from skirmish.solo.dice import Dice
from skirmish.solo.wording import in_words
from skirmish.words import count, same_name

Consequence = tuple[Campaign, list[str]]
WARBAND = "Warband"


def scene_of(campaign: Campaign) -> Scene:
    if campaign.scene is None:
        raise SkirmishError("no scene is under way; `scene` sets one up")
    return campaign.scene


def after_roll(campaign: Campaign, result: str | None) -> Campaign:
    scene = scene_of(campaign)
    return evolve(campaign, scene=evolve(scene, rolls=scene.rolls + 1, result=result))


def is_last_chance(hero: Character) -> bool:
    return len(hero.injuries) == INJURIES_BORNE


def injure(campaign: Campaign, injury: str) -> Consequence:
    if campaign.hero.is_out:
        return campaign, []
    hero = campaign.hero.injured(injury)
    out = [f"That is a fourth injury, so {hero.name} is out."] * hero.is_out
    out += [f"One more injury, and {hero.name} will be out for good."] * is_last_chance(hero)
    return evolve(campaign, hero=hero), [f"{hero.name} takes an injury: {injury}.", *out]


def end_scene(campaign: Campaign, result: str, dice: Dice) -> Consequence:
    scene, tracks = scene_of(campaign), campaign.tracks
    story = [f"The scene ends: {in_words(result)}."]
    if tracks[scene.thread].ending:
        story.append("Its thread was concluded meanwhile, so no track changes.")
    elif result == "failure":
        tracks, ticked = scar.tick(tracks, scene.thread, dice)
        tracks, forced = scar.conclude(tracks, scene.thread, dice, rolled=True) if scene.threat else (tracks, [])
        story += ticked + ["The scene was a threat to its thread."] * bool(forced) + forced
    elif result != "draw":
        tracks, marked = scar.mark(tracks, scene.thread, dice)
        story += marked
    return evolve(campaign, tracks=tracks, scene=None), story


def warband_side(scenario: Scenario) -> int:
    """The player may have edited the file, so the warband is looked for by name, and is otherwise the first force."""
    return scenario.side_of(WARBAND) or 0


def with_person(campaign: Campaign, person: Person) -> Campaign:
    """Someone who is in the cast already keeps their place, and what was known of them."""
    for place, known in enumerate(campaign.cast):
        if same_name(known.name) == same_name(person.name):
            both = evolve(known, about="; ".join(filter(None, (known.about, person.about))), rival=person.rival)
            return evolve(campaign, cast=(*campaign.cast[:place], both, *campaign.cast[place + 1 :]))
    return evolve(campaign, cast=(*campaign.cast, person))


def rest(
    campaign: Campaign, healed: Sequence[str], haven: bool, fates: Callable[[Dice], Fates], dice: Dice
) -> Consequence:
    hero = campaign.hero.healed(healed, haven) if healed else campaign.hero
    story = [f"The warband rests{' at a haven' * haven}, and day {campaign.day + 1} begins."]
    story += [f"{hero.name} recovers from: {injury}." for injury in healed]
    if back := sum(len(troop.fallen) for troop in campaign.warband):
        story.append(f"Back on their feet: {count(back, 'miniature')}.")
    tracks = campaign.tracks
    for place in reversed(
        range(len(tracks))
    ):  # children first, so that their success counts before a parent's time is up
        tracks, ticked = scar.tick(tracks, place, dice)
        story += ticked
    warband = tuple(evolve(troop, fallen=()) for troop in campaign.warband)
    campaign = evolve(campaign, hero=hero, warband=warband, tracks=tracks, day=campaign.day + 1)
    if campaign.losses == "lasting" and (len(warband) == 1 or any(troop.vacancies for troop in warband)):
        fate = fates(dice)
        for _ in range(max(1, sum(troop.vacancies for troop in warband) // 2) + haven):
            if says(fate.roll("recruitment"), "recruit|join"):
                campaign, joined = with_recruit(campaign, fate)
                story += joined
    return campaign, story
