"""What a battle leaves behind: the fallen, advances, loot, and enemies who got away."""

import re
from collections.abc import Sequence

from attrs import evolve

from skirmish.battle.replays.files import Replay
from skirmish.campaign.battles.report import felled_by, title_of
from skirmish.campaign.consequences import Consequence, injure, remembering, warband_side
from skirmish.campaign.fates import Fates, says
from skirmish.campaign.jobs import days, rivals
from skirmish.campaign.model import Campaign, Person, Troop
from skirmish.campaign.warband import kit, soldiers
from skirmish.campaign.wording import place_in_words
from skirmish.solo.dice import Dice
from skirmish.words import count, listing, same_name


def result_of(replay: Replay) -> str:
    """Whatever else happened, a mission has failed if all who had to leave by its exit are lost."""
    scenario, position, side = replay.scenario, replay.position, warband_side(replay.scenario)
    assert position.result
    for way_out in (each for each in scenario.objectives if each.kind == "exit" and each.units):
        own = [position.units[each.address] for each in scenario.may_score(way_out) if each.side == side]
        if own and all(unit.status in ("dead", "fled", "surrendered") for unit in own):
            return "failure"
    winner = scenario.side_of(position.result.winner)
    return "complication" if winner is None else "success" if winner == side else "failure"


def _own(replay: Replay) -> dict[str, str]:
    """The address of each of the warband's units, by its name."""
    side = warband_side(replay.scenario)
    return {same_name(each.unit.name): each.address for each in replay.scenario.mustered() if each.side == side}


def hero_fell(campaign: Campaign, replay: Replay) -> bool:
    address = _own(replay).get(same_name(campaign.warband[0].unit.name))
    return address is not None and not replay.position.units[address].living


def whole(campaign: Campaign, replay: Replay, injury: str | None, fates: Fates, dice: Dice) -> Consequence:
    """With the hero's `injury`, if any, and the scene's end."""
    after, story = after_battle(campaign, replay, fates)
    after, hurt = injure(after, injury) if injury else (after, [])
    after, ending = days.end_scene(campaign, after, result_of(replay), True, fates, dice)
    return after, story + hurt + ending


def after_battle(campaign: Campaign, replay: Replay, fates: Fates) -> Consequence:
    own, states, felled = _own(replay), replay.position.units, felled_by(replay)
    where = f"at {place_in_words(campaign.place, campaign.setting, known=True)} on day {campaign.day}"
    warband, lost, hurt, story = [], list[Person](), list[str](), []
    for number, troop in enumerate(campaign.warband):
        address = own.get(same_name(troop.unit.name))
        left, kills = (states[address].wounds, felled[address].total()) if address else ((), 0)
        troop = _with_records(troop, left, kills, campaign.scenes)
        fallen = [place for place, wounds in zip(troop.going, left, strict=False) if number and not wounds]
        if campaign.losses == "return":
            warband.append(evolve(troop, fallen=tuple(sorted((*troop.fallen, *fallen)))))
            story += [f"{troop.unit.name} lost {count(len(fallen), 'miniature')}."] if fallen else []
            continue
        survivors, gone, told = soldiers.after_falling(troop, fallen, where, fates)
        lost, story = lost + gone, story + told
        if survivors:
            names = [troop.unit.miniature_name(place) for place in fallen]
            hurt += [name for name in names if name not in {each.name for each in gone}]
            warband.append(soldiers.with_offers(survivors, fates) if any(left) and kills else survivors)
    story += [f"Hurt, and out for a day: {listing(hurt, 'and')}."] if hurt else []
    campaign = evolve(campaign, warband=tuple(warband), lost=(*campaign.lost, *lost))
    job = campaign.scene.job if campaign.scene else None
    for person in [each for each in lost if each.about.startswith("died")][:1]:
        campaign = remembering(campaign, "death", person.name, job)
    campaign, loose = _rivals(campaign, replay, where, fates)
    if campaign.losses == "return" or result_of(replay) != "success":
        return campaign, story + loose
    campaign, found = _loot(campaign, fates)
    return campaign, story + loose + found


def _with_records(troop: Troop, left: Sequence[int], kills: int, first: int) -> Troop:
    """A unit fights as one, so its kills are shared out in turn."""
    went = troop.going[: len(left)]
    for turn, (place, wounds) in enumerate(zip(went, left, strict=False)):
        was, share = troop.soldier(place), (kills + (turn + first) % len(went)) // len(went)
        troop = troop.with_soldier(
            place, battles=was.battles + 1, felled=was.felled + share, falls=was.falls + (not wounds)
        )
    return troop


def _rivals(campaign: Campaign, replay: Replay, where: str, fates: Fates) -> Consequence:
    story, side = [], warband_side(replay.scenario)
    for each in replay.scenario.mustered():
        if each.side != side and each.unit.miniatures == 1 and each.unit.names:
            name, status = title_of(each.unit), replay.position.units[each.address].status
            if status in ("dead", "surrendered"):
                campaign, told = rivals.beaten(campaign, name, f"{'fell' if status == 'dead' else 'was taken'} {where}")
            else:
                band = campaign.scene.job.band if campaign.scene and campaign.scene.job else ""
                campaign, told = rivals.escaped(campaign, name, band, f"got away {where}", fates)
            story += told
    return campaign, story


def _loot(campaign: Campaign, fates: Fates) -> Consequence:
    row = fates.roll("loot")
    story = [f"Loot: {kit.described(row)}."]
    if says(row, "recruit"):
        campaign, joined = soldiers.with_recruit(campaign, fates)
        return campaign, story + joined
    if says(row, "heal") and (injuries := campaign.hero.injuries):
        healed = campaign.hero.healed(injuries[:1])
        return evolve(campaign, hero=healed), [*story, f"{healed.name} recovers from: {injuries[0]}."]
    if kit.effect(row):
        return evolve(campaign, stash=(*campaign.stash, row)), story
    if worth := re.search(r"(?i)\bworth (\d{1,6})\b", row):
        return evolve(campaign, purse=campaign.purse + int(worth[1])), story
    return evolve(campaign, loot=(*campaign.loot, row)), story
