"""Which of a unit's weapons can fire, the dice of each, and which is best."""

from collections.abc import Sequence

from attrs import evolve, frozen

from skirmish.engine.rules.profiles import dice_pierced, pool_of, range_dice, steps_per_hundredth
from skirmish.errors import SkirmishError
from skirmish.odds.shots import ShotOdds, exact_shot
from skirmish.odds.targets import Target
from skirmish.scenario.model import Rules, Unit, Weapon
from skirmish.words import inches, same_name, suggestion

OWN = "own"  # what to call the weapon that is the unit's own stats


@frozen
class Shot:
    """The pools before the cap. `defence` is what pierce leaves of the target's own, then range, then cover."""

    weapon: Weapon
    attack: int
    defence: tuple[int, int, int]
    pierced: int
    target: Target
    cap: int

    @property
    def dice(self) -> tuple[int, int]:
        return min(self.cap, self.attack), min(self.cap, sum(self.defence))

    def odds(self) -> ShotOdds:
        return evolve(exact_shot(*self.dice, self.target), weapon=self.weapon.name or None)

    def means(self) -> tuple[float, float]:
        """The wounds lost and the casualties. Means add up place by place, which is far quicker than `odds`."""
        from skirmish.odds.expected import hit_pools
        from skirmish.odds.matrices import one_miniature

        target, line = self.target, [self.target.wounds[each] for each in self.target.line_up()]
        pools, lost, fallen = hit_pools(self.cap, target.armour)[self.dice], 0.0, 0.0
        for wounds in line:
            there = line if target.order == "random" else [wounds]
            layers = [pools @ chances for chances in one_miniature(self.cap, target.agility)]
            for hits, layer in enumerate(layers):
                chance = float(layer.sum()) / len(there)
                lost += chance * sum(min(each, hits * target.damage) for each in there)
                fallen += chance * sum(each <= hits * target.damage for each in there)
            pools = sum(layers[1:], layers[0])
        return lost, fallen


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


def why_idle(weapon: Weapon, away: float) -> str | None:
    """Why the weapon cannot fire at this many hundredths of an inch, to follow its name."""
    if weapon.ammo == 0:
        return "has no ammo"
    if weapon.range is not None and away > weapon.range * 100 + 1e-6:
        return f"cannot fire beyond its range of {inches(weapon.range)}"
    if away < weapon.min_range * 100 - 1e-6:
        return f"cannot fire inside its minimum range of {inches(weapon.min_range)}"
    return None


def aim(shooter: Unit, weapon: Weapon, target: Unit, away: float, cover: int, rules: Rules) -> Shot:
    pierced = dice_pierced(target.defence, target.armour, weapon.pierce)
    defence = (
        target.defence - pierced,
        0 if "range" in weapon.ignores else range_dice(away, steps_per_hundredth(rules.range_step)),
        0 if "cover" in weapon.ignores else cover,
    )
    attack = pool_of(weapon.attack, weapon.attack_each, shooter.miniatures)
    return Shot(weapon, attack, defence, pierced, Target.of(target, rules, weapon), rules.cap)


def best_first(shots: Sequence[Shot]) -> tuple[Shot, ...]:
    """By mean wounds. Rounding keeps equals in their listed order on every machine."""
    return tuple(sorted(shots, key=lambda shot: -round(shot.means()[0], 9)) if len(shots) > 1 else shots)
