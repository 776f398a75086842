"""The battle of the scene in hand, with the warband as it stands."""

from collections.abc import Callable
from random import Random

from attrs import evolve

from skirmish.campaign.battles import missions
from skirmish.campaign.battles.dressing import dressed
from skirmish.campaign.battles.foes import read_foes
from skirmish.campaign.consequences import scene_of
from skirmish.campaign.model import Campaign
from skirmish.campaign.warband import kit
from skirmish.campaign.wording import place_in_words
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario
from skirmish.words import sentence


def set_out(
    campaign: Campaign,
    activity: str,
    band: str,
    leader: str,
    injuries: int,
    draw_up: Callable[..., Scenario] = missions.draw_up,
) -> Scenario:
    """The enemy is sized against the plain warband at full strength, so that losses, injuries and kit all tell.

    `band` says who fights. Any specials after its colon are the first group's.
    """
    scene, foes = scene_of(campaign), read_foes(band.partition(":")[0])
    kits = {each.name: each.tricks for each in campaign.cast if each.rival}
    kits |= {name: (band, *kits.get(name, ())) for each in foes[:1] for name in (each.name, each.singular)}
    seed, units = (
        Random(f"{campaign.seed}:table {campaign.scenes}").randrange(10**9),
        list(map(kit.at_full_strength, campaign.warband)),
    )
    whole = draw_up(units, campaign.place, activity, scene.rank, seed, scene.objective, foes, leader, kits)
    present = {troop.unit.name: kit.fielded(troop, 0 if n else injuries) for n, troop in enumerate(campaign.warband)}
    own = evolve(whole.forces[0], units=tuple(present.get(unit.name, unit) for unit in whole.forces[0].units))
    where = sentence(f"at {place_in_words(campaign.place, campaign.setting)}")
    scenario = changed(evolve(whole, description=f"{where} {whole.description}", forces=(own, whole.forces[1])), {})
    return dressed(scenario, campaign.setting, campaign.place, units[0].name, bool(foes))
