"""Gear, advances, scars and a foe's tricks. Each is a row such as `A shield: Parry(1), +1 defence, costs 9`."""

import re
from collections.abc import Iterable
from typing import Any

from attrs import evolve

from skirmish.campaign.model import Troop
from skirmish.scenario.model import Unit
from skirmish.scenario.specials.binding import why_unknown
from skirmish.scenario.specials.definitions import library, read_table
from skirmish.scenario.specials.names import name_and_x, stem
from skirmish.scenario.specials.wording import sentence_for
from skirmish.scenario.values import parts_in

MOST_ADVANCES, MOST_GEAR = 3, 2  # for a unit
_BONUS = re.compile(r"(?i)(\+|(?<!\S)-)\s*([1-9])\s*(attack|melee|defen[cs]e|move|charge)\b")
_PRICE = re.compile(r"(?i),?\s*\bcosts (\d{1,6})\b")
_USUAL_PRICE = 12


def title(row: str) -> str:
    return _PRICE.sub("", row).partition(":")[0].strip() or row


def price(row: str) -> int:
    return int(found[1]) if (found := _PRICE.search(row)) else _USUAL_PRICE


def specials_in(row: str) -> list[str]:
    """Those of the library that follow its colon. A summons would need a unit to call, so it does not count."""
    named = (part for part in parts_in(row.partition(":")[2]) if why_unknown(part, library()) is None)
    return [part for part in named if stem(name_and_x(part)[0]) != "summon" and _can_be_read(part)]


def _can_be_read(special: str) -> bool:
    (name, x), faults = name_and_x(special), list[Any]()
    for table, _ in library()[stem(name)].tables:
        read_table(table, x, (), faults)
    return not faults


def effect(row: str) -> str:
    """What it does on the table, in sentences."""
    bonuses = [f"{sign}{amount} {stat}." for sign, amount, stat in _BONUS.findall(row)]
    return " ".join([*bonuses, *(f"{each}: {sentence_for(each, library())}" for each in specials_in(row))])


def described(row: str) -> str:
    return f"{title(row)} ({does.removesuffix('.')})" if (does := effect(row)) else title(row)


def with_dice(unit: Unit, stat: str, more: int) -> Unit:
    """A pool that the unit lacks stays empty, and one that it has keeps a die."""
    if stat not in ("attack", "melee"):
        now = getattr(unit, stat)
        return evolve(unit, **{stat: max(min(now, int(stat == "move")), min(99, now + more))})
    unit = evolve(unit, melee=unit.melee_dice[0], melee_each=unit.melee_dice[1] or None)
    key = stat if getattr(unit, stat) or more > 0 else f"{stat}_each"
    has = getattr(unit, stat) or getattr(unit, f"{stat}_each")
    change: dict[str, Any] = {key: min(99, max(1, (getattr(unit, key) or 0) + more))}
    return evolve(unit, **change) if has else unit


def with_kit(unit: Unit, rows: Iterable[str]) -> Unit:
    """The same row twice counts once, as does the same special."""
    for row in dict.fromkeys(rows):
        for sign, amount, stat in _BONUS.findall(row):
            unit = with_dice(unit, stat.casefold().replace("defense", "defence"), int(sign + amount))
        held = {stem(name_and_x(each)[0]) for each in unit.specials}
        unit = evolve(
            unit, specials=(*unit.specials, *(s for s in specials_in(row) if stem(name_and_x(s)[0]) not in held))
        )
    return unit


def fielded(troop: Troop, injuries: int = 0) -> Unit:
    """Those who are going, with their gear, scars and advances, and a die less in every pool for each injury."""
    own = [row for place in troop.going for row in (troop.soldier(place).gear, troop.scar(place))]
    unit = with_kit(troop.only(troop.going), (*troop.advances, *own))
    if injuries:
        weapons = tuple(evolve(gun, attack=gun.attack and max(1, gun.attack - injuries)) for gun in unit.weapons)
        unit = evolve(with_dice(with_dice(unit, "attack", -injuries), "melee", -injuries), weapons=weapons)
    return unit


def at_full_strength(troop: Troop) -> Unit:
    """With the dead replaced, and no kit: what an enemy is sized against."""
    unit, wounds = troop.unit, (*troop.unit.wounds_each, *[min(troop.unit.wounds_each)] * troop.vacancies)
    return evolve(
        unit, miniatures=len(wounds), wounds=unit.wounds if isinstance(unit.wounds, int) else wounds, names=()
    )


def helps(troop: Troop, row: str) -> bool:
    """Whether the row gives the unit something new that it can use."""
    before = with_kit(troop.unit, (*troop.advances, *(each.gear for each in troop.soldiers)))
    after, shoots = with_kit(before, [row]), any(arm.attack or arm.attack_each for arm in before.arms)
    parts = (
        table
        for each in after.specials[len(before.specials) :]
        for table, _ in library()[stem(name_and_x(each)[0])].tables
    )
    if any(shoots or not (table.when.endswith("shooting") or "shoot other" in table.do) for table in parts):
        return True
    return row not in troop.advances and _pools(after) != _pools(before)


def _pools(unit: Unit) -> object:
    return unit.attack, unit.melee_dice, unit.defence, unit.move, unit.charge
