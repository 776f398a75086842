"""The odds of a shot, in words and as JSON."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from attrs import astuple

from skirmish.cli.output import say, say_bars, say_table
from skirmish.engine.data.events import Boost
from skirmish.odds.attacks import Shot
from skirmish.odds.questions import ShotQuestion
from skirmish.odds.shots import ShotOdds, mean
from skirmish.odds.targets import Target
from skirmish.odds.weapons import OWN
from skirmish.scenario.model import Unit
from skirmish.scenario.specials.wording import boost_in_words
from skirmish.words import count, listing, percent


def as_json(question: ShotQuestion, odds: ShotOdds, fractions: bool) -> dict[str, Any]:
    lists, best = ("hits", "landed", "casualties", "hit_chances", "fall_chances"), question.shots[0]
    weapons = [
        {"weapon": shot.weapon, **dict(zip(("wounds", "casualties"), shot.means(), strict=True))}
        for shot in question.shots
        if question.shooter.weapons
    ]
    return (
        {key: [str(chance) if fractions else float(chance) for chance in getattr(odds, key)] for key in lists}
        | {"attack_dice": odds.attack_dice, "defence_dice": odds.defence_dice}
        | {"means": {key: mean(getattr(odds, key)) for key in lists[:3]}}
        | {"armour": best.target.armour, "damage": best.target.damage, "pierced": best.pierced}
        | {"weapon": odds.weapon, "weapons": weapons, "specials": odds.specials, "uncounted": odds.uncounted}
    )


def title(question: ShotQuestion) -> str:
    """For a plot."""
    shot = question.shots[0]
    notes = [f"armour {shot.target.armour}"] * (shot.target.armour > 0)
    notes += [f"damage {shot.target.damage}"] * (shot.target.damage > 1)
    return (f"{shot.weapon}: " if shot.weapon else "") + ", ".join([_pools(shot), *notes])


def armour_and_damage(unit: Unit, target: Target) -> list[str]:
    """What they do to the hits on `unit`, as clauses."""
    clauses = []
    if unit.armour or target.armour:
        faces = f"cancels {listing((f'{face + 1}s' for face in range(target.armour)), 'and')}" if target.armour else ""
        pierced = f", pierced to {target.armour}," * (target.armour < unit.armour)
        clauses.append(f"armour {unit.armour}{pierced} {faces or 'cancels nothing'}")
    return clauses + [f"each hit costs {target.damage} wounds"] * (target.damage > 1)


def specials_counted(boosts: Sequence[Boost], uncounted: Sequence[str]) -> list[str]:
    lines = [f"counted: {boost_in_words(boost)}" for boost in boosts]
    lines += [f"not counted, though it may act: {label}" for label in uncounted]
    return [*lines, "the two are taken to be alone, unhurt and in the open, in round 1"] if lines else []


def _pools(shot: Shot) -> str:
    attack_dice, defence_dice = shot.dice
    defence_parts = astuple(shot.defence)
    parts = [f"{dice} {name}" for dice, name in zip(defence_parts, ("defence", "range", "cover"), strict=True) if dice]
    notes = [" + ".join(parts)] if any(defence_parts[1:]) else []
    notes += [f"capped from {shot.defence.total}"] * (shot.defence.total > defence_dice)
    attack = count(attack_dice, "attack die", "attack dice")
    attack += f" (capped from {shot.attack})" * (shot.attack > attack_dice)
    defence = count(defence_dice, "defence die", "defence dice")
    return f"{attack} against {defence}" + f" ({', '.join(notes)})" * bool(notes)


def _say_weapons(question: ShotQuestion) -> None:
    chosen = question.weapon.name or "the unit's own"
    say(f"Weapon: {chosen}" + ", the best by mean wounds; --weapon picks another" * (len(question.shots) > 1))
    if len(question.shots) > 1:
        rows = [[shot.weapon or OWN, *(f"{each:.2f}" for each in shot.means())] for shot in question.shots]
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
    effects += [f"the shot ignores {kind}" for kind in dict.fromkeys(question.weapon.ignores)]
    effects += specials_counted(shot.specials, odds.uncounted)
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
