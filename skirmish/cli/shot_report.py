"""The odds of a shot, in words and as JSON."""

from fractions import Fraction
from typing import Any

from skirmish.cli.output import say, say_bars, say_table
from skirmish.odds.questions import ShotQuestion
from skirmish.odds.shots import ShotOdds, mean
from skirmish.odds.targets import Target
from skirmish.odds.weapons import OWN, Shot
from skirmish.scenario.model import Unit
from skirmish.words import count, listing, percent


def as_json(question: ShotQuestion, odds: ShotOdds, fractions: bool) -> dict[str, Any]:
    lists, best = ("hits", "landed", "casualties", "hit_chances", "fall_chances"), question.shots[0]
    weapons = [
        {"weapon": shot.weapon.name or None, **dict(zip(("wounds", "casualties"), shot.means(), strict=True))}
        for shot in question.shots
        if question.shooter.weapons
    ]
    return (
        {key: [str(chance) if fractions else float(chance) for chance in getattr(odds, key)] for key in lists}
        | {"attack_dice": odds.attack_dice, "defence_dice": odds.defence_dice}
        | {"means": {key: mean(getattr(odds, key)) for key in lists[:3]}}
        | {"armour": best.target.armour, "damage": best.target.damage, "pierced": best.pierced}
        | {"weapon": odds.weapon, "weapons": weapons}
    )


def title(question: ShotQuestion) -> str:
    """For a plot."""
    shot = question.shots[0]
    notes = [f"armour {shot.target.armour}"] * (shot.target.armour > 0)
    notes += [f"damage {shot.target.damage}"] * (shot.target.damage > 1)
    return f"{shot.weapon.name}: " * bool(shot.weapon.name) + ", ".join([_pools(shot), *notes])


def armour_and_damage(unit: Unit, target: Target) -> list[str]:
    """What they do to the hits on `unit`, as clauses."""
    clauses = []
    if unit.armour:
        faces = f"cancels {listing((f'{face + 1}s' for face in range(target.armour)), 'and')}" if target.armour else ""
        pierced = f", pierced to {target.armour}," * (target.armour < unit.armour)
        clauses.append(f"armour {unit.armour}{pierced} {faces or 'cancels nothing'}")
    return clauses + [f"each hit costs {target.damage} wounds"] * (target.damage > 1)


def _pools(shot: Shot) -> str:
    attack_dice, defence_dice = shot.dice
    parts = [f"{dice} {name}" for dice, name in zip(shot.defence, ("defence", "range", "cover"), strict=True) if dice]
    notes = [" + ".join(parts)] if any(shot.defence[1:]) else []
    notes += [f"capped from {sum(shot.defence)}"] * (sum(shot.defence) > defence_dice)
    attack = count(attack_dice, "attack die", "attack dice")
    attack += f" (capped from {shot.attack})" * (shot.attack > attack_dice)
    defence = count(defence_dice, "defence die", "defence dice")
    return f"{attack} against {defence}" + f" ({', '.join(notes)})" * bool(notes)


def _say_weapons(question: ShotQuestion) -> None:
    chosen = question.shots[0].weapon.name or "the unit's own"
    say(f"Weapon: {chosen}" + ", the best by mean wounds; --weapon picks another" * (len(question.shots) > 1))
    if len(question.shots) > 1:
        rows = [[shot.weapon.name or OWN, *(f"{each:.2f}" for each in shot.means())] for shot in question.shots]
        say_table([["On average", "wounds", "casualties"], *rows], "<>>")
    say(*(f"{weapon.name or 'Its own weapon'} {why}" for weapon, why in question.idle), "")


def describe(question: ShotQuestion, odds: ShotOdds, fractions: bool) -> None:
    def shown(chance: Fraction) -> str:
        return str(chance) if fractions else percent(float(chance))

    unit, shot = question.target, question.shots[0]
    if question.shooter.weapons:
        _say_weapons(question)
    say(_pools(shot), f"Target: {count(unit.miniatures, 'miniature')} of Agility {unit.agility}")
    effects = armour_and_damage(unit, shot.target)
    effects += [f"pierce has taken {count(shot.pierced, 'defence die', 'defence dice')}"] * (shot.pierced > 0)
    effects += [f"the shot ignores {kind}" for kind in dict.fromkeys(shot.weapon.ignores)]
    for effect in effects:
        say(f"  {effect}")
    for heading, chances in (
        ("Hits left after cancelling", odds.hits),
        ("Hits landed", odds.landed),
        ("Casualties", odds.casualties),
    ):
        say("", f"{heading}: mean {mean(chances):.2f}")
        say_bars([(str(number), float(chance), str(chance) * fractions) for number, chance in enumerate(chances)])
    each = enumerate(zip(unit.wounds_each, odds.hit_chances, odds.fall_chances, strict=True))
    rows = [[unit.miniature_name(place), str(wounds), shown(hit), shown(falls)] for place, (wounds, hit, falls) in each]
    say("", f"Each miniature, rolling {unit.order}")
    say_table([["", "wounds", "is hit", "falls"], *rows], "<>>>")
