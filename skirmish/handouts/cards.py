"""A unit's card, with its weapons and rules spelled out."""

from attrs import evolve, frozen

from skirmish.handouts.briefing import arrival, special_rules
from skirmish.scenario.model import Aura, Fielded, Option, Scenario, Unit, Weapon
from skirmish.scenario.values import keys_of
from skirmish.words import count, inches, listing, same_name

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


def card_of(scenario: Scenario, each: Fielded) -> Card:
    unit, rules = each.unit, scenario.rules
    stats = {
        "Move": inches(unit.move),
        "Defence": str(unit.defence),
        "Agility": count(rules.agility_dice(unit.agility), "die", "dice"),
        "Fear": str(unit.fear or "none"),
        "Tray": inches(2 * unit.radius),
    }
    arms = [
        Arm(arm.name or "Shooting", _dice(arm.attack, arm.attack_each), _reach(arm), _weapon_rules(scenario, arm))
        for arm in unit.arms
        if arm.attack or arm.attack_each
    ]
    melee = _blows(unit, shot=False) if any(unit.melee_dice) or unit.charge else []
    melee += [f"{count(unit.charge, 'more die', 'more dice')} in the bout that ends its own charge."] * bool(
        unit.charge
    )
    arms.append(Arm("Melee", _dice(*unit.melee_dice), "contact", " ".join(melee)))
    names = [*unit.names, *[""] * unit.miniatures]
    return Card(unit, stats, arms, _unit_rules(scenario, each), list(zip(names, unit.wounds_each, strict=False)))


def option_in_words(scenario: Scenario, line: Unit, option: Option) -> str:
    """Its specials are only named."""
    taken, words = evolve(line, takes=(option.name,)).equipped, []
    for key, amount in option.stats:
        label, value = key.replace("_each", " a miniature").replace("_", " ").capitalize(), getattr(taken, key)
        if isinstance(amount, bool):
            words.append(f"{label}: {keys_of(Unit)[key].card.rstrip('.')}" if amount else f"No longer {key}")
        elif isinstance(amount, tuple | str):
            words.append(f"{label}: {amount if isinstance(amount, str) else listing(amount or ['nothing'], 'and')}")
        elif value is not None:
            words.append(f"{label} {amount:+g}" + (f", to {value:g}" if isinstance(value, int | float) else ""))
    if taken.aura != line.aura and taken.aura.gives:
        words.append(f"Its aura: {_aura(taken.aura).rstrip('.')}")
    if option.replaces:
        words.append(f"It gives up its {option.replaces}")
    for arm in option.weapons:
        rules = _weapon_rules(scenario, arm).rstrip(".")
        words.append(f"{arm.name}: {_dice(arm.attack, arm.attack_each)}, {_reach(arm)}" + (rules and f". {rules}"))
    if gained := (*option.specials, *option.keywords):
        words.append(f"It has {listing(gained, 'and')}")
    rivals = [
        o.name for o in line.options if o != option and o.slot and same_name(o.slot) == same_name(option.slot or "")
    ]
    if rivals:
        words.append(f"Not with {listing(rivals)}")
    return " ".join(f"{each}." for each in words)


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


def _weapon_rules(scenario: Scenario, weapon: Weapon) -> str:
    rules = _blows(weapon, shot=True)
    if weapon.ignores:
        rules.append(f"The target gets no dice for {listing(weapon.ignores)}.")
    rules += [text for _, text in declared_rules(weapon)]
    if weapon.ammo is not None:
        rules.append(f"{count(weapon.ammo, 'shot')} a battle.")
    return " ".join(rules + [f"{name}: {text}" for name, text in special_rules(scenario, weapon.specials)])


def declared_rules(part: Unit | Weapon) -> list[tuple[str, str]]:
    """Of the keys that have a sentence of their own, and are set."""
    rules = []
    for name, key in keys_of(type(part)).items():
        if key.card and (value := getattr(part, name)):
            title = name.replace("_", " ").capitalize() + ("" if value is True else f" {value:g}")
            rules.append((title, key.card.format(f"{value:g}")))
    return rules


def _aura(aura: Aura) -> str:
    pools = {"when shooting": aura.attack, "in their own bouts": aura.melee, "of Defence": aura.defence}
    gains = [f"get {count(dice, 'more die', 'more dice')} {pool}" for pool, dice in pools.items() if dice]
    gains += [f"test Fear at a rank {aura.fear} lower"] * bool(aura.fear)
    return f"Other friends within {inches(aura.radius)} {listing(gains, 'and')}."


def _unit_rules(scenario: Scenario, each: Fielded) -> list[tuple[str, str]]:
    unit = each.unit
    rules = [
        (unit.aura.gives, "Aura", unit.aura.gives and _aura(unit.aura)),
        (unit.in_reserve and not each.summoned, "Reserve", arrival(unit)),
        (unit.miniatures > 1 and unit.order in _ORDERS, "Hits", _ORDERS.get(unit.order)),
        (unit.keywords, "Keywords", ", ".join(unit.keywords) + "."),
    ]
    specials = special_rules(scenario, (*unit.specials, *scenario.forces[each.side].specials))
    return [*declared_rules(unit), *((name, str(text)) for applies, name, text in rules if applies), *specials]
