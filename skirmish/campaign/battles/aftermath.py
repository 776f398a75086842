"""What a battle leaves behind: the fallen, advances, loot, and enemies who got away."""

from attrs import evolve

from skirmish.battle.replays.files import Replay
from skirmish.campaign import soldiers
from skirmish.campaign.battles.report import felled_by, title_of
from skirmish.campaign.consequences import Consequence, warband_side, with_person
from skirmish.campaign.model import Campaign, Person
from skirmish.campaign.soldiers import Fates, says
from skirmish.words import count, same_name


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


def after_battle(campaign: Campaign, replay: Replay, fates: Fates) -> Consequence:
    """All but the hero's injury and the scene's end."""
    own, states, felled = _own(replay), replay.position.units, felled_by(replay)
    warband, story = [campaign.warband[0]], []
    for troop in campaign.warband[1:]:
        address = own.get(same_name(troop.unit.name))
        left = states[address].wounds if address else ()
        fallen = [place for place, wounds in zip(troop.standing, left, strict=False) if not wounds]
        if campaign.losses == "return":
            warband.append(evolve(troop, fallen=tuple(sorted((*troop.fallen, *fallen)))))
            story += [f"{troop.unit.name} lost {count(len(fallen), 'miniature')}."] * bool(fallen)
            continue
        survivors, told = soldiers.after_falling(troop, fallen, fates)
        story += told
        if survivors and address and any(left) and felled[address] and len(troop.advances) < soldiers.MOST_ADVANCES:
            better = soldiers.advanced(survivors, row := fates.roll("advance"))
            story += [f"The {troop.unit.name} earn an advance. {row}."] * bool(better)
            survivors = better or survivors
        warband += [survivors] if survivors else []
    campaign, rivals = _rivals(evolve(campaign, warband=tuple(warband)), replay)
    if campaign.losses == "return" or result_of(replay) != "success":
        return campaign, story + rivals
    campaign, found = _loot(campaign, fates)
    return campaign, story + rivals + found


def _rivals(campaign: Campaign, replay: Replay) -> Consequence:
    story, side = [], warband_side(replay.scenario)
    for each in replay.scenario.mustered():
        unit, name = each.unit, title_of(each.unit)
        if each.side != side and unit.miniatures == 1 and unit.names:
            status = replay.position.units[each.address].status
            loose = status not in ("dead", "surrendered")
            fate = "got away" if loose else "fell" if status == "dead" else "was taken"
            if loose or any(same_name(person.name) == same_name(name) for person in campaign.cast):
                person = Person(name, f"{fate} in scene {campaign.scenes}", rival=loose)
                campaign = with_person(campaign, person, beaten=not loose)
                story.append(f"{name} {fate}{', and may be back' * loose}.")
    return campaign, story


def _loot(campaign: Campaign, fates: Fates) -> Consequence:
    story = [f"Loot: {(row := fates.roll('loot'))}."]
    if says(row, "recruit"):
        campaign, joined = soldiers.with_recruit(campaign, fates)
        return campaign, story + joined
    if says(row, "heal") and (injuries := campaign.hero.injuries):
        healed = campaign.hero.healed(injuries[:1])
        return evolve(campaign, hero=healed), [*story, f"{healed.name} recovers from: {injuries[0]}."]
    if better := soldiers.advanced(campaign.warband[0], row):
        return evolve(campaign, warband=(better, *campaign.warband[1:])), [*story, f"{campaign.hero.name} takes it."]
    return evolve(campaign, loot=(*campaign.loot, row)), story
