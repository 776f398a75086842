"""What follows from a scene, a battle and a rest. Each gives the campaign afterwards, and what happened."""

from collections.abc import Sequence

from attrs import evolve

from skirmish.battle.narration import verdict
from skirmish.battle.replays.files import Replay
from skirmish.campaign.model import Campaign, Scene
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Scenario
from skirmish.solo import scar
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


def injure(campaign: Campaign, injury: str) -> Consequence:
    if campaign.hero.is_out:
        return campaign, []
    hero = campaign.hero.injured(injury)
    out = [f"That is a fourth injury, so {hero.name} is out."] * hero.is_out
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


def after_battle(campaign: Campaign, replay: Replay, dice: Dice) -> Consequence:
    position, side = replay.position, warband_side(replay.scenario)
    end = position.result
    assert end
    wounds = {
        same_name(each.unit.name): position.units[each.address].wounds
        for each in replay.scenario.fielded()
        if each.side == side
    }
    story, warband = [f"{verdict(end)}, after {count(end.round, 'round')}."], [campaign.warband[0]]
    for troop in campaign.warband[1:]:
        left = wounds.get(same_name(troop.unit.name), ())
        fallen = [place for place, each in zip(troop.standing, left, strict=False) if not each]
        warband.append(evolve(troop, fallen=tuple(sorted((*troop.fallen, *fallen)))))
        story += [f"{troop.unit.name} lost {count(len(fallen), 'miniature')}."] * bool(fallen)
    campaign = evolve(campaign, warband=tuple(warband))
    if not any(wounds.get(same_name(warband[0].unit.name), (1,))):
        campaign, hurt = injure(campaign, f"fell in scene {campaign.scenes}")
        story += hurt
    result = (
        "complication"
        if end.winner is None
        else "success"
        if replay.scenario.side_of(end.winner) == side
        else "failure"
    )
    campaign, ending = end_scene(campaign, result, dice)
    return campaign, story + ending


def rest(campaign: Campaign, healed: Sequence[str], haven: bool, dice: Dice) -> Consequence:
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
    return evolve(campaign, hero=hero, warband=warband, tracks=tracks, day=campaign.day + 1), story
