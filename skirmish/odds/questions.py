"""Questions about shots and bouts as people ask them: in stats and inches, with house rules."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from skirmish.arguments import expect_flags, expect_options, expect_text, read_changes
from skirmish.engine.rules.profiles import add_cover
from skirmish.engine.space.geometry import hundredths
from skirmish.errors import SkirmishError
from skirmish.limits import MOST_PIECES
from skirmish.odds.attacks import Shot
from skirmish.odds.pairs import LoneAttack, Pair
from skirmish.odds.shots import ShotOdds
from skirmish.odds.weapons import weapons_meant, why_idle
from skirmish.scenario import values as v
from skirmish.scenario.changes import with_value
from skirmish.scenario.checks.stat_lines import is_address, read_stat_line, with_rules, with_stats
from skirmish.scenario.model import Rules, Unit, Weapon

if TYPE_CHECKING:
    from skirmish.odds.bouts import BoutOdds

Changes = Mapping[str, object] | None
Wounds = int | Sequence[int] | str | None


@frozen
class ShotQuestion:
    """`shots` are the best first. `idle` has the weapons that were passed over, each with why it cannot fire."""

    shots: tuple[Shot, ...]
    idle: tuple[tuple[Weapon, str], ...]
    shooter: Unit
    target: Unit
    weapon: Weapon  # the best


def read_pair(first: str | None, second: str | None, changes: Changes) -> Pair:
    """Two units and their house rules. A unit that is not given has the default stats."""
    typed, changes = [each for each in (first, second) if each is not None], changes or {}
    if any(map(is_address, typed)):
        from skirmish.scenario.brawls import read_units  # this loads the geometry, which takes a while

        units, rules, definitions, left = read_units(typed, changes)
        for path in left:
            raise SkirmishError(f"cannot set {path}: it is neither a house rule nor a stat of the scenario's units")
    else:
        units, rules = [read_stat_line(each) for each in typed], with_rules(Rules(), changes)
        definitions = [(), ()]
    if any(unit.count != 1 for unit in units):
        raise SkirmishError("the odds are for one unit against one; use `miniatures`, not `count`")
    own, theirs = Unit() if first is None else units[0], Unit() if second is None else units[-1]
    pair = Pair(own, theirs, rules, (definitions[0], definitions[-1]))
    for fault in pair.scenario().rulebook.faults:
        raise SkirmishError(fault.message)
    return pair


def ask_shot(
    shooter: str | None,
    target: str | None,
    weapon: str | None,
    distance: float | str,
    cover: int | Sequence[int],
    weapon_stats: Mapping[str, object],
    target_stats: Mapping[str, object],
    changes: Changes,
) -> ShotQuestion:
    """Stats that are None are left as they are. With no `weapon`, every one that can fire is weighed."""
    own, theirs, rules, definitions = read_pair(shooter, target, changes)
    if shooter is None and weapon is not None:
        raise SkirmishError(f"give the unit whose weapon `{weapon}` is, as SCENARIO:Force.Unit")
    if shooter is None and weapon_stats["attack"] is None:
        raise SkirmishError("give the attack dice, as in --attack 6 --defence 3, or a unit to shoot with")
    given = {key: value for key, value in target_stats.items() if value is not None}
    theirs = with_stats(theirs, {key: value for key, value in given.items() if key != "defence"})
    if "defence" in given:
        theirs = evolve(theirs, defence=_dice("defence", given["defence"]))
    away = hundredths(v.read_as(v.Length(0, 10_000), "`distance`", distance))
    pieces = [_dice("cover", piece) for piece in (cover if isinstance(cover, list | tuple) else [cover])]
    if len(pieces) > MOST_PIECES:
        raise SkirmishError(f"`cover` lists more than the limit of {MOST_PIECES} pieces")
    cover_dice = reduce(lambda cover, more: add_cover(cover, more, rules.cover == "best"), pieces, 0)
    arms = [_overridden(each, weapon_stats) for each in weapons_meant(own, weapon)]
    attacks = {
        each: LoneAttack(Pair(evolve(own, weapons=(each,)), theirs, rules, definitions), 1, away) for each in arms
    }
    idle = {each: why for each in arms if (why := why_idle(attacks[each], each, away))}
    if len(idle) == len(arms):
        reasons = (f"{_whose(own, each)} {why}" for each, why in idle.items())
        raise SkirmishError(f'no shot at {away / 100:g}": {"; ".join(reasons)}')
    shots = {
        arm: evolve(attacks[arm].shot(away, cover_dice), weapon=arm.name or None) for arm in arms if arm not in idle
    }
    ranked = sorted(shots, key=lambda arm: -shots[arm].worth()) if len(shots) > 1 else list(shots)
    return ShotQuestion(tuple(shots[arm] for arm in ranked), tuple(idle.items()), own, theirs, ranked[0])


def _whose(shooter: Unit, weapon: Weapon) -> str:
    return weapon.name or ("its own weapon" if shooter.weapons else "the shooter")


def _dice(name: str, typed: object) -> int:
    """Pools may be larger here than a stat can be."""
    return int(v.read_as(v.Whole(0, 9999), f"`{name}`", typed))


def _overridden(weapon: Weapon, stats: Mapping[str, object]) -> Weapon:
    for key, value in stats.items():
        if value is None:
            continue
        if key == "attack":
            weapon = evolve(weapon, attack=_dice(key, value), attack_each=0)
        elif key == "ignores" and isinstance(value, str) and value.casefold() == "none":
            weapon = evolve(weapon, ignores=())
        else:
            weapon = with_value(weapon, key, value)
    return weapon


def shot_odds(
    attack: int | None = None,
    defence: int | None = None,
    *,
    distance: float = 0,
    cover: int | Sequence[int] = 0,
    agility: int | None = None,
    miniatures: int | None = None,
    wounds: Wounds = None,
    order: str | None = None,
    armour: int | None = None,
    pierce: int | None = None,
    damage: int | None = None,
    ignores: str | Sequence[str] | None = None,
    shooter: str | None = None,
    weapon: str | None = None,
    target: str | None = None,
    changes: Changes = None,
) -> ShotOdds:
    """The exact odds of one shot, as fractions.

    `shooter` and `target` are stat lines or SCENARIO:Force.Unit, and the other arguments override their stats.
    `weapon` names one of the shooter's, or is "own". Without it, the one that costs most wounds on average is used.
    `cover` is one number or one for each piece. `changes` sets house rules, as in {"rules.cap": 12}.
    """
    own = {"attack": attack, "pierce": pierce, "damage": damage, "ignores": ignores}
    theirs = {"agility": agility, "miniatures": miniatures, "wounds": wounds, "order": order}
    theirs |= {"defence": defence, "armour": armour}
    expect_options({**own, **theirs, "distance": distance, "cover": cover})
    expect_options({"shooter": shooter, "weapon": weapon, "target": target}, expect_text)
    return ask_shot(shooter, target, weapon, distance, cover, own, theirs, read_changes(changes)).shots[0].odds()


def bout_odds(first: str, second: str, *, charge: bool = True, changes: Changes = None) -> "BoutOdds":
    """The exact joint result of one bout between two units, each a stat line or SCENARIO:Force.Unit.

    The first unit adds its `charge` dice, unless `charge` is false.
    """
    expect_options({"first": first, "second": second}, expect_text)
    expect_flags(charge=charge)
    pair = read_pair(first, second, read_changes(changes))
    return LoneAttack(pair, charging=bool(charge)).bout_odds(pair.rules)
