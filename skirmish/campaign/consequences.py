"""What follows from a scene, an injury and a rest. Each gives the campaign afterwards, and what happened."""

import re
from collections.abc import Sequence

from attrs import evolve

from skirmish.campaign.fates import Fates, says
from skirmish.campaign.model import Campaign, Job, Memory, Person, Scene
from skirmish.campaign.warband.soldiers import has_room, with_recruit
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Scenario
from skirmish.solo import scar
from skirmish.solo.cliches import INJURIES_BORNE, Character
from skirmish.solo.dice import Dice
from skirmish.solo.wording import in_words
from skirmish.words import count, same_name, sentence

Consequence = tuple[Campaign, list[str]]
WARBAND = "Warband"
_MEMORIES = 8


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


def with_person(campaign: Campaign, person: Person, beaten: bool = False) -> Campaign:
    """Someone in the cast already keeps their place and what was known of them, and stays at large unless `beaten`."""
    for place, known in enumerate(campaign.cast):
        if same_name(known.name) == same_name(person.name):
            about = "; ".join(filter(None, (known.about, person.about)))
            both = evolve(
                known, about=about, rival=person.rival or (known.rival and not beaten), foe=known.foe or beaten
            )
            return evolve(campaign, cast=(*campaign.cast[:place], both, *campaign.cast[place + 1 :]))
    return evolve(campaign, cast=(*campaign.cast, person))


def remembering(campaign: Campaign, kind: str, who: str, job: Job | None) -> Campaign:
    """Only the latest few are kept."""
    band, leader, place = (job.band, job.leader, job.place) if job else ("", "", campaign.place)
    memory = Memory(kind=kind, who=who, place=place, day=campaign.day, band=band, leader=leader)
    return evolve(campaign, memories=(*campaign.memories, memory)[-_MEMORIES:])


def after_beating(campaign: Campaign, opponent: str) -> Campaign:
    """A rival whom the `opponent` names is no longer at large."""
    for person in campaign.cast:
        if person.rival and re.search(rf"(?<!\w){re.escape(same_name(person.name))}(?![\w'’])", same_name(opponent)):
            campaign = with_person(campaign, Person(person.name, f"beaten in scene {campaign.scenes}"), beaten=True)
    return campaign


def rest(
    campaign: Campaign,
    healed: Sequence[str],
    haven: bool,
    fate: Fates,
    dice: Dice,
) -> Consequence:
    hero = campaign.hero.healed(healed, haven) if healed else campaign.hero
    story = [f"The warband rests{' at a haven' * haven}, and day {campaign.day + 1} begins."]
    story += [f"{hero.name} recovers from: {injury}." for injury in healed]
    if back := sum(len(troop.fallen) for troop in campaign.warband):
        story.append(f"Back on their feet: {count(back, 'miniature')}.")
    tracks = campaign.tracks
    for place in reversed(range(len(tracks))):  # children first, so that their success counts for their parent
        tracks, ticked = scar.tick(tracks, place, dice)
        story += ticked
    warband = tuple(evolve(troop, fallen=()) for troop in campaign.warband)
    campaign = evolve(campaign, hero=hero, warband=warband, tracks=tracks, day=campaign.day + 1, bought=())
    if campaign.losses == "lasting" and has_room(campaign):
        for _ in range(max(1, sum(troop.vacancies for troop in warband) // 2) + haven):
            if says(row := fate.roll("recruitment"), "recruit|join"):
                campaign, joined = with_recruit(campaign, fate)
                story += joined
            elif (refusal := f"Recruiting: {sentence(row)}") not in story:
                story.append(refusal)
    return campaign, story
