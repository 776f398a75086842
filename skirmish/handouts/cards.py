"""A unit's card, with its weapons and rules spelled out."""

from attrs import frozen

from skirmish.handouts.briefing import arrival
from skirmish.scenario.model import Aura, Rules, Unit, Weapon
from skirmish.words import count, inches, listing

_ORDERS = {
    "healthiest-first": "The miniature with most wounds left rolls for hits first.",
    "listed": "Its miniatures roll for hits in the order listed.",
    "random": "Its miniatures roll for hits in a random order.",
}


@frozen
class Arm:
    name: str
    dice: str
    reach: str
    rules: str


@frozen
class Card:
    """`wounds` has each miniature's name, which may be blank, and its wounds."""

    unit: Unit
    stats: dict[str, str]
    arms: list[Arm]
    rules: list[tuple[str, str]]
    wounds: list[tuple[str, int]]


def card_of(unit: Unit, rules: Rules) -> Card:
    stats = {
        "Move": inches(unit.move),
        "Defence": str(unit.defence),
        "Agility": count(rules.agility_dice(unit.agility), "die", "dice"),
        "Fear": str(unit.fear or "none"),
        "Tray": inches(2 * unit.radius),
    }
    arms = [
        Arm(each.name or "Shooting", _dice(each.attack, each.attack_each), _reach(each), " ".join(_weapon_rules(each)))
        for each in unit.arms
        if each.attack or each.attack_each
    ]
    melee = _blows(unit, shot=False) if any(unit.melee_dice) or unit.charge else []
    melee += [f"{count(unit.charge, 'more die', 'more dice')} in the bout that ends its own charge."] * bool(
        unit.charge
    )
    arms.append(Arm("Melee", _dice(*unit.melee_dice), "contact", " ".join(melee)))
    names = [*unit.names, *[""] * unit.miniatures]
    return Card(unit, stats, arms, _unit_rules(unit), list(zip(names, unit.wounds_each, strict=False)))


def _dice(flat: int, each: int) -> str:
    parts = [count(flat, "die", "dice")] * bool(flat) + [f"{count(each, 'die', 'dice')} a miniature"] * bool(each)
    return " + ".join(parts) or "no dice"


def _reach(weapon: Weapon) -> str:
    if weapon.range is None:
        return f"{inches(weapon.min_range)} or more" if weapon.min_range else "any range"
    return f"{inches(weapon.min_range) if weapon.min_range else 'up'} to {inches(weapon.range)}"


def _blows(arm: Weapon | Unit, shot: bool) -> list[str]:
    spare = "; any left over takes dice from its own Defence" * shot
    pierce = f"Lowers the target's armour by {arm.pierce}{spare}."
    return [pierce] * bool(arm.pierce) + [f"Each hit costs {arm.damage} wounds."] * (arm.damage > 1)


def _weapon_rules(weapon: Weapon) -> list[str]:
    rules = _blows(weapon, shot=True)
    if weapon.ignores:
        rules.append(f"The target gets no dice for {listing(weapon.ignores)}.")
    if weapon.indirect:
        rules.append(
            "May shoot what any friend can see. Cover counts only from high ground, or a piece the target is in."
        )
    if weapon.heavy:
        rules.append("Cannot move and shoot.")
    if weapon.ammo is not None:
        rules.append(f"{count(weapon.ammo, 'shot')} a battle.")
    return rules


def _aura(aura: Aura) -> str:
    pools = {"when shooting": aura.attack, "in their own bouts": aura.melee, "of Defence": aura.defence}
    gains = [f"get {count(dice, 'more die', 'more dice')} {pool}" for pool, dice in pools.items() if dice]
    gains += [f"test Fear at a rank {aura.fear} lower"] * bool(aura.fear)
    return f"Other friends within {inches(aura.radius)} {listing(gains, 'and')}."


def _unit_rules(unit: Unit) -> list[tuple[str, str]]:
    faces = "1" if unit.armour == 1 else f"{unit.armour} or less"
    rules = [
        (unit.armour, f"Armour {unit.armour}", f"Enemy dice that show {faces} never reach the hit pool."),
        (unit.flies, "Flies", "It moves over terrain and enemies, but must land where it could stand."),
        (unit.aura.gives, "Aura", unit.aura.gives and _aura(unit.aura)),
        (unit.hidden, "Hidden", 'It cannot be shot or charged from over 6" away until it has run, shot or fought.'),
        (unit.in_reserve, "Reserve", arrival(unit)),
        (unit.vital, "Vital", "Its force loses if it is dead, fled or surrendered."),
        (unit.bounty, "Bounty", f"The enemy scores {count(unit.bounty, 'point')} if it is dead, fled or surrendered."),
        (unit.miniatures > 1 and unit.order in _ORDERS, "Hits", _ORDERS.get(unit.order)),
    ]
    return [(name, str(text)) for applies, name, text in rules if applies]
