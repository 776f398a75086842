"""The warband's people: their names, what they earn, and what becomes of the fallen. The tables decide."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from skirmish.campaign.model import LARGEST_WARBAND, Campaign, Troop
from skirmish.limits import MOST_MINIATURES
from skirmish.scenario.model import Unit
from skirmish.solo.dice import Dice
from skirmish.solo.tables import Tables

MOST_ADVANCES = 3
_DENIAL = re.compile(r"(?i)\b(no|not|never|nobody|none|nearly|almost)\b|n['’]t\b")
_BONUS = re.compile(r"(?i)\+\s*([1-9])\s*(attack|melee|defen[cs]e|move|charge)\b")


def says(row: str, words: str) -> bool:
    """Whether the row has one of the words, in any tense, in a clause that does not deny it."""
    wanted = rf"(?i)\b({words})(s|(?<=e)d|(?<!scar)ed|red|ing)?\b"
    found = (re.search(wanted, clause) for clause in re.split(r"[,;:.]|\bbut\b", row))
    return any(each and not _DENIAL.search(each.string[: each.start()]) for each in found)


class Fates:
    """With `quiet` dice of their own for names and scars, so that nobody is asked to roll for those.

    `spent` names are not given again, even if their owners die.
    """

    def __init__(self, tables: Tables, dice: Dice, quiet: Dice, spent: Sequence[str] = ()) -> None:
        self._tables, self._dice, self._quiet, self._spent = tables, dice, quiet, spent

    def roll(self, table: str) -> str:
        return self._text(table, self._dice)

    def colour(self, table: str) -> str:
        return self._text(table, self._quiet)

    def _text(self, table: str, dice: Dice) -> str:
        """A row that leads to another table gives way to that table's."""
        rolled = self._tables.roll(table, dice)
        pairs = itertools.zip_longest(rolled, rolled[1:])
        return " ".join(each.text for each, after in pairs if after is None or after.depth <= each.depth)

    def fresh_name(self, taken: Sequence[str], table: str = "soldier-name") -> str:
        rolled = [self.colour(table) for _ in range(12)]
        spellings = itertools.chain(rolled, (f"{rolled[0]} {number}" for number in itertools.count(2)))
        return next(name for name in spellings if name not in taken and name not in self._spent)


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


def with_dice(unit: Unit, stat: str, more: int) -> Unit:
    """A pool that the unit lacks stays empty, and one that it has keeps a die."""
    if stat not in ("attack", "melee"):
        return evolve(unit, **{stat: min(99, getattr(unit, stat) + more)})
    unit = evolve(unit, melee=unit.melee_dice[0], melee_each=unit.melee_dice[1] or None)
    key = stat if getattr(unit, stat) or more > 0 else f"{stat}_each"
    has = getattr(unit, stat) or getattr(unit, f"{stat}_each")
    change: dict[str, Any] = {key: min(99, max(1, (getattr(unit, key) or 0) + more))}
    return evolve(unit, **change) if has else unit


def fielded(troop: Troop, injuries: int = 0) -> Unit:
    """Those who are standing, with their advances, and a die less in every pool for each injury."""
    unit = troop.fielded()
    for amount, stat in (bonus for advance in troop.advances for bonus in _BONUS.findall(advance)):
        unit = with_dice(unit, stat.casefold().replace("defense", "defence"), int(amount))
    if injuries:
        weapons = tuple(evolve(gun, attack=gun.attack and max(1, gun.attack - injuries)) for gun in unit.weapons)
        unit = evolve(with_dice(with_dice(unit, "attack", -injuries), "melee", -injuries), weapons=weapons)
    return unit


def advanced(troop: Troop, row: str) -> Troop | None:
    """None if the row gives the unit nothing that it can use."""
    whole = evolve(troop, fallen=())
    better = evolve(whole, advances=(*troop.advances, row))
    new = row not in troop.advances and len(troop.advances) < MOST_ADVANCES
    useful = new and _pools(fielded(better)) != _pools(fielded(whole))
    return evolve(better, fallen=troop.fallen) if useful else None


def _pools(unit: Unit) -> object:
    return unit.attack, unit.melee_dice, unit.defence, unit.move, unit.charge


def after_falling(troop: Troop, fallen: Sequence[int], fates: Fates) -> tuple[Troop | None, list[str]]:
    """The dead leave the unit, and the others are out until a rest. None if nobody is left."""
    scars, dead, story = [*troop.scars, *[""] * troop.unit.miniatures], [], []
    for place in fallen:
        row, who = fates.roll("recovery"), f"{troop.unit.miniature_name(place)}, of the {troop.unit.name},"
        who += f' rolls "{row}", and' * (" " in row)  # a single word would only be said twice
        if says(row, "dead|death|die|kill|slain"):
            dead.append(place)
            story.append(f"{who} is dead.")
        elif says(row, "scar|maim") and scars[place]:
            dead.append(place)
            story.append(f"{who} is scarred a second time, and leaves the warband.")
        elif says(row, "scar|maim"):
            scars[place] = fates.colour("scar")
            story.append(f"{who} will be back after a rest, scarred by {scars[place]}.")
        else:
            story.append(f"{who} will be back after a rest.")
    kept, unit = [place for place in range(troop.unit.miniatures) if place not in dead], troop.unit
    if not kept:
        return None, [*story, f"The {unit.name} are no more."]
    wounds = unit.wounds if isinstance(unit.wounds, int) else tuple(unit.wounds[place] for place in kept)
    names = tuple(unit.names[place] for place in kept if place < len(unit.names))
    return evolve(
        troop,
        unit=evolve(unit, miniatures=len(kept), wounds=wounds, names=names),
        fallen=tuple(new for new, place in enumerate(kept) if place in (*troop.fallen, *fallen)),
        scars=tuple(scars[place] for place in kept) if any(scars[place] for place in kept) else (),
        vacancies=min(MOST_MINIATURES, troop.vacancies + len(dead)),
    ), story


def with_recruit(campaign: Campaign, fates: Fates) -> tuple[Campaign, list[str]]:
    """They fill the largest gap, or else join the smallest unit."""
    warband, name = list(campaign.warband), fates.fresh_name(everyone(campaign.warband))
    room = [n for n, troop in enumerate(warband) if n and troop.vacancies + troop.unit.miniatures > 1]
    room = [n for n in room if warband[n].unit.miniatures < MOST_MINIATURES]
    if not room:
        title = f"{name}'s recruits"
        recruits = Troop(
            Unit(name=title, attack_each=1, melee_each=1, defence=2, range=12.0, names=(name,)), vacancies=3
        )
        joined = len(warband) < LARGEST_WARBAND
        return evolve(campaign, warband=(*warband, *[recruits] * joined)), [f"{name} joins the warband."] * joined
    place = min(room, key=lambda n: (-warband[n].vacancies, warband[n].unit.miniatures))
    troop, unit = warband[place], warband[place].unit
    wounds = unit.wounds if isinstance(unit.wounds, int) else (*unit.wounds, min(unit.wounds))
    unit = evolve(unit, miniatures=unit.miniatures + 1, wounds=wounds, names=(*unit.names, name))
    warband[place] = evolve(troop, unit=unit, vacancies=max(0, troop.vacancies - 1))
    return evolve(campaign, warband=tuple(warband)), [f"{name} joins the {unit.name}."]
