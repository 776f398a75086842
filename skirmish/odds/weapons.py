"""Which of a unit's weapons is meant, and whether it can fire."""

from collections.abc import Sequence

from skirmish.engine.data.codes import Fault
from skirmish.engine.rules.profiles import range_of
from skirmish.errors import SkirmishError
from skirmish.odds.pairs import LoneAttack
from skirmish.scenario.model import Unit, Weapon
from skirmish.words import inches, same_name, suggestion

OWN = "own"  # what to call the weapon that is the unit's own stats


def weapons_meant(unit: Unit, name: str | None) -> Sequence[Weapon]:
    """The weapon of that name. With no name, all that have dice, or failing that the unit's own."""
    own = unit.arms[0]
    if name is None:
        return [weapon for weapon in unit.arms if weapon.attack or weapon.attack_each] or [own]
    known = {OWN: own} | {same_name(weapon.name): weapon for weapon in unit.weapons}
    if same_name(name) not in known:
        names = [*(weapon.name for weapon in unit.weapons), OWN]
        raise SkirmishError(f"{unit.name or 'the shooter'} has no weapon `{name}`; {suggestion(name, names)}")
    return [known[same_name(name)]]


def why_idle(attack: LoneAttack, weapon: Weapon, away: float) -> str | None:
    """The engine's reason, to follow the weapon's name. One with no dice still has odds, which are nil."""
    return {
        Fault.NO_AMMO: "has no ammo",
        Fault.OUT_OF_RANGE: f"cannot fire beyond its range of {inches(range_of(attack.units[0], attack.weapon))}",
        Fault.TOO_CLOSE: f"cannot fire inside its minimum range of {inches(weapon.min_range)}",
        Fault.TOO_DARK: "cannot fire further than the unit sees",
        Fault.FORBIDDEN: "is forbidden to fire by a special",
    }.get(attack.fault(away))
