"""What taking an option does to a stat line."""

from typing import TYPE_CHECKING, Any

from attrs import evolve

from skirmish.scenario import values as v
from skirmish.words import same_name

if TYPE_CHECKING:
    from skirmish.scenario.model.units import Option, Unit

_UNLIMITED_IF_ABSENT = ("range", "ammo")


def amount_of(kind: Any) -> Any:
    """How an option writes a key of this kind: a number may be negative, as it is added."""
    kind = kind.several.kind if isinstance(kind, v.OneOrSeveral) else kind
    if isinstance(kind, v.Whole):
        return evolve(kind, low=-kind.high, hint="")
    if isinstance(kind, v.Length):
        return v.Length(-kind.high, kind.high)
    return evolve(kind, low=-kind.high) if isinstance(kind, v.Number) else kind


def with_option(unit: "Unit", option: "Option") -> "Unit":
    stats = {key: _sum(unit, key, amount) for key, amount in option.stats}
    if stats.keys() & {"melee", "melee_each"}:
        stats = dict(zip(("melee", "melee_each"), unit.melee_dice, strict=True)) | stats
    if "miniatures" in stats and not isinstance(wounds := stats.get("wounds", unit.wounds), int):
        stats["wounds"] = (*wounds, *wounds[-1:] * stats["miniatures"])[: stats["miniatures"]]
    aura = {key: getattr(unit.aura, key) + getattr(option.aura, key) for key in v.keys_of(type(unit.aura))}
    kept = [weapon for weapon in unit.weapons if same_name(weapon.name) != same_name(option.replaces or "")]
    return evolve(
        unit,
        **stats,
        cost=None if unit.cost is None else round(unit.cost + option.cost, 6),
        aura=evolve(unit.aura, **aura),
        weapons=(*kept, *option.weapons),
        specials=tuple(dict.fromkeys((*unit.specials, *option.specials))),
        keywords=tuple(dict.fromkeys((*unit.keywords, *option.keywords))),
    )


def _sum(unit: "Unit", key: str, amount: Any) -> Any:
    was: Any = unit.melee_dice[key == "melee_each"] if key in ("melee", "melee_each") else getattr(unit, key)
    if isinstance(amount, tuple):
        return tuple(dict.fromkeys((*was, *amount)))
    if isinstance(amount, bool | str) or isinstance(was, str):
        return amount
    if isinstance(was, tuple):
        return tuple(each + amount for each in was)
    if was is None:  # no Fear, or no limit, stays so unless the option gives a whole new one
        is_armed = key in _UNLIMITED_IF_ABSENT and (unit.attack or unit.attack_each)
        return None if is_armed or amount < max(v.keys_of(type(unit))[key].kind.low, 1e-9) else amount
    return round(was + amount, 9)
