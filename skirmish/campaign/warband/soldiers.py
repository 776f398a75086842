"""The warband's people: their names, what they earn, and what becomes of the fallen. The tables decide."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from skirmish.battle.story.names import does, the
from skirmish.campaign.fates import Fates, says
from skirmish.campaign.model import LARGEST_WARBAND, Campaign, Person, Soldier, Troop
from skirmish.campaign.warband import kit
from skirmish.limits import MOST_MINIATURES
from skirmish.scenario.model import Unit
from skirmish.words import count, sentence

_OFFERS = 3


class Member(NamedTuple):
    """A soldier, by the place of their unit in the warband and their own place in it."""

    troop: int
    place: int
    name: str


def members(campaign: Campaign) -> Iterator[Member]:
    for number, troop in enumerate(campaign.warband):
        unit = troop.unit
        for place in range(unit.miniatures):
            unnamed = unit.name if unit.miniatures == 1 else f"{unit.name} {place + 1}"
            yield Member(number, place, unit.names[place] if place < len(unit.names) else unnamed)


def record_of(soldier: Soldier) -> str:
    if not soldier.battles:
        return f"Joined on day {soldier.joined}, and has yet to fight."
    falls = f", and has fallen {'once' if soldier.falls == 1 else f'{soldier.falls} times'}" if soldier.falls else ""
    return f"Joined on day {soldier.joined}. Felled {soldier.felled} in {count(soldier.battles, 'battle')}{falls}."


def everyone(warband: Sequence[Troop]) -> list[str]:
    return [name for troop in warband for name in (troop.unit.name, *troop.unit.names)]


def with_names(warband: Sequence[Troop], fates: Fates) -> tuple[Troop, ...]:
    """The hero's figure has the hero's."""
    named, taken = [warband[0]], everyone(warband)
    for troop in warband[1:]:
        names = list(troop.unit.names)
        while len(names) < troop.unit.miniatures:
            names.append(fates.fresh_name(taken))
            taken.append(names[-1])
        named.append(evolve(troop, unit=evolve(troop.unit, names=tuple(names))))
    return tuple(named)


def with_offers(troop: Troop, fates: Fates) -> Troop:
    """The first roll says whether it has earned an advance. If so, others are rolled to choose from."""
    if troop.offers or len(troop.advances) >= kit.MOST_ADVANCES or not kit.helps(troop, first := fates.roll("advance")):
        return troop
    rows = dict.fromkeys((first, *(fates.colour("advance") for _ in range(40))))
    return evolve(troop, offers=tuple(row for row in rows if kit.helps(troop, row))[:_OFFERS])


def after_falling(
    troop: Troop, fallen: Sequence[int], where: str, fates: Fates
) -> tuple[Troop | None, list[Person], list[str]]:
    """The dead leave the unit, and the others are out for a day. Gives the unit if anybody is left, and who is lost."""
    lost, story = dict[int, Person](), []
    for place in fallen:
        row, name, soldier = fates.roll("recovery"), troop.unit.miniature_name(place), troop.soldier(place)
        who = f"{name}, of {the(troop.unit.name)}," + (f' rolls "{row}", and' if " " in row else "")
        service = f"felling {soldier.felled} in {count(soldier.battles, 'battle')}" if soldier.felled else ""
        service = f", after {service or count(soldier.battles, 'battle')}" if soldier.battles > 1 else ""
        if says(row, "dead|death|die|kill|slain"):
            lost[place] = Person(name, f"died {where}{service}")
            story.append(
                f"{who} is dead{service}." + (f" Lost too: {kit.title(soldier.gear)}." if soldier.gear else "")
            )
        elif says(row, "scar|maim") and troop.scar(place):
            lost[place] = Person(name, f"was maimed {where}{service}")
            story.append(f"{who} is scarred a second time, and leaves the warband{service}.")
        elif says(row, "scar|maim"):
            troop = troop.with_scar(place, scar := fates.colour("scar"))
            story.append(f"{who} will live, with {kit.described(scar)}.")
    if not (kept := [place for place in range(troop.unit.miniatures) if place not in lost]):
        return None, list(lost.values()), [*story, sentence(does(the(troop.unit.name), "are no more"))]
    survivors = evolve(
        troop,
        unit=troop.only(kept),
        fallen=tuple(new for new, place in enumerate(kept) if place in (*troop.fallen, *fallen)),
        scars=tuple(map(troop.scar, kept)) if any(map(troop.scar, kept)) else (),
        soldiers=tuple(map(troop.soldier, kept)),
        vacancies=min(MOST_MINIATURES - len(kept), troop.vacancies + len(lost)),
    )
    return survivors, list(lost.values()), story


def has_room(campaign: Campaign) -> bool:
    return len(campaign.warband) == 1 or any(troop.vacancies for troop in campaign.warband)


def with_recruit(campaign: Campaign, fates: Fates) -> tuple[Campaign, list[str]]:
    """They fill the largest gap, or else join the smallest unit."""
    warband, name = list(campaign.warband), fates.fresh_name(everyone(campaign.warband))
    room = [n for n, troop in enumerate(warband) if n and troop.vacancies + troop.unit.miniatures > 1]
    room = [n for n in room if warband[n].unit.miniatures < MOST_MINIATURES]
    if not room:
        title = f"{name}'s recruits"
        recruits = Troop(
            Unit(name=title, attack_each=1, melee_each=1, defence=2, range=12.0, names=(name,)),
            vacancies=3,
            soldiers=(Soldier(joined=campaign.day),),
        )
        joined = len(warband) < LARGEST_WARBAND
        return evolve(campaign, warband=(*warband, *[recruits] * joined)), [f"{name} joins the warband."] * joined
    place = min(room, key=lambda n: (-warband[n].vacancies, warband[n].unit.miniatures))
    troop, unit = warband[place], warband[place].unit
    wounds = unit.wounds if isinstance(unit.wounds, int) else (*unit.wounds, min(unit.wounds))
    unit = evolve(unit, miniatures=unit.miniatures + 1, wounds=wounds, names=(*unit.names, name))
    troop = evolve(troop, unit=unit, vacancies=max(0, troop.vacancies - 1))
    warband[place] = troop.with_soldier(unit.miniatures - 1, joined=campaign.day)
    return evolve(campaign, warband=tuple(warband)), [f"{name} joins {the(unit.name)}."]
