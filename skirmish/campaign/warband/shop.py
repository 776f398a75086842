"""What pay can buy today: recruits, healing and gear."""

from collections.abc import Callable, Iterator
from functools import partial

from attrs import evolve, frozen

from skirmish.campaign.consequences import Consequence
from skirmish.campaign.fates import Fates
from skirmish.campaign.model import Campaign
from skirmish.campaign.warband import kit, soldiers
from skirmish.campaign.wording import is_old, money
from skirmish.errors import SkirmishError
from skirmish.solo.dice import Dice
from skirmish.solo.tables import Tables
from skirmish.words import count

RECRUIT, TENDING, CURE, MENDING = 4, 1, 6, 8
_ON_SHOW = 3


@frozen
class Ware:
    kind: str
    name: str
    about: str
    price: int
    deliver: Callable[[Campaign, Fates], Consequence]


def gear_table(campaign: Campaign) -> str:
    return "gear-old" if is_old(campaign.setting) else "gear-new"


def wares(campaign: Campaign, tables: Tables) -> Iterator[Ware]:
    """The gear is other each day."""
    if soldiers.has_room(campaign):
        yield Ware("recruit", "A recruit", "Takes the place of one of the dead.", RECRUIT, soldiers.with_recruit)
    if hurt := sum(len(troop.fallen) for troop in campaign.warband):
        yield Ware(
            "tending",
            "Tend the hurt",
            f"Puts {count(hurt, 'soldier')} back on their feet today.",
            TENDING * hurt,
            _tend,
        )
    for injury in () if campaign.hero.is_out else dict.fromkeys(campaign.hero.injuries):
        yield Ware("cure", f"Heal: {injury}", f"{campaign.hero.name} is rid of it today.", CURE, partial(_cure, injury))
    fates = Fates(tables, dice := Dice(f"{campaign.seed}:shop {campaign.day}"), dice)
    for row in list(dict.fromkeys(fates.roll(gear_table(campaign)) for _ in range(4 * _ON_SHOW)))[:_ON_SHOW]:
        if row not in campaign.bought:
            yield Ware("gear", kit.title(row), kit.effect(row), kit.price(row), partial(_stash, row))
    for member in soldiers.members(campaign):
        if kit.effect(scar := campaign.warband[member.troop].scar(member.place)):
            yield Ware(
                "mending",
                f"Mend {member.name}",
                f"Ends the effect of {kit.title(scar)}.",
                MENDING,
                partial(_mend, member),
            )


def buy(campaign: Campaign, ware: Ware, fates: Fates) -> Consequence:
    if ware.price > campaign.purse:
        raise SkirmishError(f"that costs {money(campaign, ware.price)}, and the purse holds {campaign.purse}")
    campaign, story = ware.deliver(evolve(campaign, purse=campaign.purse - ware.price), fates)
    return campaign, [" ".join([*story, f"It costs {money(campaign, ware.price)}, leaving {campaign.purse}."])]


def _tend(campaign: Campaign, fates: Fates) -> Consequence:
    return evolve(campaign, warband=tuple(evolve(each, fallen=()) for each in campaign.warband)), [
        "The hurt are tended."
    ]


def _cure(injury: str, campaign: Campaign, fates: Fates) -> Consequence:
    return evolve(campaign, hero=campaign.hero.healed([injury])), [f"{campaign.hero.name} recovers from: {injury}."]


def _stash(row: str, campaign: Campaign, fates: Fates) -> Consequence:
    return evolve(campaign, stash=(*campaign.stash, row), bought=(*campaign.bought, row)), [
        f"Bought: {kit.title(row)}."
    ]


def _mend(member: soldiers.Member, campaign: Campaign, fates: Fates) -> Consequence:
    """The scar itself stays, and a second still ends their service."""
    troop = campaign.warband[member.troop]
    scar = kit.title(troop.scar(member.place))
    return campaign.with_troop(member.troop, troop.with_scar(member.place, scar)), [
        f"{member.name} learns to live with {scar}."
    ]


def given(campaign: Campaign, member: soldiers.Member, item: int | None) -> Consequence:
    """They take that item of the stash, or nothing. What they had goes back."""
    troop, stash = campaign.warband[member.troop], list(campaign.stash)
    had, row = troop.soldier(member.place).gear, "" if item is None else stash.pop(item)
    if row and not had and sum(bool(each.gear) for each in troop.soldiers) >= kit.MOST_GEAR:
        raise SkirmishError(
            f"a unit carries at most {kit.MOST_GEAR} things; take one from another of {troop.unit.name}"
        )
    campaign = evolve(campaign, stash=(*stash, had) if had else tuple(stash))
    story = f"{member.name} now carries: {kit.title(row)}." if row else f"{member.name} now carries nothing."
    return campaign.with_troop(member.troop, troop.with_soldier(member.place, gear=row)), [story]
