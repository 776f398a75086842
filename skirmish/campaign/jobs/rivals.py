"""Enemies at large: how they come about, grow stronger, and are beaten."""

from attrs import evolve

from skirmish.campaign.consequences import Consequence, with_person
from skirmish.campaign.fates import Fates
from skirmish.campaign.model import Campaign, Person
from skirmish.campaign.warband import kit

MOST_AT_LARGE, STRONGEST = 2, 4
_MOST_TRICKS = 3


def at_large(campaign: Campaign) -> list[Person]:
    return [each for each in campaign.cast if each.rival]


def _replaced(campaign: Campaign, person: Person) -> Campaign:
    return evolve(campaign, cast=tuple(person if each.name == person.name else each for each in campaign.cast))


def beaten(campaign: Campaign, name: str, how: str) -> Consequence:
    """Even a stranger joins the cast, so that the name is not heard of again."""
    was_at_large = (known := campaign.person(name)) and known.rival
    story = f"{name} {how}" + (", and is a threat no more." if was_at_large else ".")
    return with_person(campaign, Person(name, how, foe=True), beaten=True), [story]


def escaped(campaign: Campaign, name: str, band: str, how: str, fates: Fates) -> Consequence:
    """They come back changed. A stranger is not heard of again while there are rivals enough."""
    if not ((known := campaign.person(name)) and known.rival) and len(at_large(campaign)) >= MOST_AT_LARGE:
        return campaign, []
    campaign = with_person(campaign, Person(name, how, rival=True))
    person = campaign.person(name)
    assert person
    rows = (fates.colour("rival-change") for _ in range(10 * (len(person.tricks) < _MOST_TRICKS)))
    tricks = [row for row in rows if row not in person.tricks][:1]
    person = evolve(person, band=person.band or band, tricks=(*person.tricks, *tricks))
    change = f"{name} {kit.described(tricks[0])}" if tricks else f"{name} will be back"
    return _replaced(campaign, person), [f"{name} {how}. {change}."]


def strengthened(campaign: Campaign, name: str, band: str) -> Consequence:
    if not ((known := campaign.person(name)) and known.rival):
        person = Person(name, f"rose unopposed on day {campaign.day}", rival=True, band=band)
        return with_person(campaign, person), [f"{name} makes a name by it, and is now a rival."]
    stronger = evolve(known, strength=min(STRONGEST, known.strength + 1))
    return _replaced(campaign, stronger), [f"{name} gathers followers: strength {stronger.strength} of {STRONGEST}."]
