"""The sums behind a pool of dice, in words."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skirmish.engine.data import events as e
from skirmish.scenario.specials.wording import boost_in_words
from skirmish.words import count, listing

if TYPE_CHECKING:
    from skirmish.odds.attacks import Bout, Shot


def _sum(first: str, terms: Iterable[tuple[int, str]], total: int, cap: int) -> str:
    rest = "".join(f" {'-' if dice < 0 else '+'} {abs(dice)} {name}" for dice, name in terms if dice)
    return first + rest + (f", capped at {cap}" if total > cap else "")


def _from_specials(attack: "e.Shot | e.Bout | Shot | Bout", side: int, stat: str) -> list[tuple[int, str]]:
    """Each by name, unless they have not all counted in full."""
    terms = [(b.amount, b.special.partition(":")[0]) for b in attack.specials if (b.side, b.stat) == (side, stat)]
    if sum(dice for dice, _ in terms) == attack.changes[side]:
        return terms
    return [(attack.changes[side], ", ".join(name for _, name in terms))]


def attack_sum(shot: "e.Shot | Shot", cap: int) -> str:
    own = count(shot.attack - shot.auras[0] - shot.changes[0], "die", "dice")
    return _sum(own, [(shot.auras[0], "aura"), *_from_specials(shot, 0, "attack")], shot.attack, cap)


def defence_sum(shot: "e.Shot | Shot", cap: int, high_ground: int) -> str:
    defence = shot.defence
    terms = [
        *_from_specials(shot, 1, "defence"),
        (-shot.pierced, "pierce"),
        (shot.auras[1], "aura"),
        (defence.range, "range"),
        (defence.cover - high_ground, "cover"),
        (high_ground, "high ground"),
    ]
    return _sum(f"{defence.base + shot.pierced - shot.auras[1] - shot.changes[1]} defence", terms, defence.total, cap)


def melee_sum(bout: "e.Bout | Bout", side: int, cap: int) -> str:
    """The pool of the acting unit (0) or of its target (1)."""
    terms = [(0 if side else bout.charge, "charge"), (bout.auras[side], "aura"), (bout.support[side], "support")]
    terms += _from_specials(bout, side, "melee")
    own = bout.melee[side] - sum(dice for dice, _ in terms)
    return _sum(count(own, "die", "dice"), terms, bout.melee[side], cap)


def other_boosts(attack: "e.Shot | e.Bout | Shot | Bout", side: int | None = None) -> list[str]:
    """What specials do besides adding to the pools."""
    own = (boost for boost in attack.specials if side in (None, boost.side))
    pools = [boost for boost in attack.specials if boost.stat in ("attack", "defence", "melee")]
    summed = [
        each for each in pools if sum(b.amount for b in pools if b.side == each.side) == attack.changes[each.side]
    ]
    return [boost_in_words(boost) for boost in own if boost not in summed]


def more_dice(event: e.Shot | e.Bout, side: int) -> list[str]:
    again, added = (
        (event.rerolled, event.added) if isinstance(event, e.Shot) else (event.rerolled[side], event.added[side])
    )
    rolls = {"re-rolled": faces_of(again, e.pools(event)[1 - side], armour_in(event)[side]), "added": faces_of(added)}
    return [f"{what} {dice}" for (what, dice), faces in zip(rolls.items(), (again, added), strict=True) if faces]


def fear_sum(test: e.FearTest) -> str:
    terms, own = [(-test.aura, "aura"), (test.change, "specials")], test.rank + test.aura - test.change
    return f" ({_sum(str(own), terms, 0, 0)})" if test.aura or test.change else ""


def faces_needed(roll: e.SpecialRoll) -> str:
    is_a_run = len(roll.needs) > 1 and roll.needs == tuple(range(roll.needs[0], 7))
    return f"{roll.needs[0]}+" if is_a_run else listing(map(str, roll.needs or ["nothing"]))


def armoured_faces(armour: int) -> str:
    return "1s" if armour == 1 else f"{armour}s and lower"


def armour_in(event: e.Shot | e.Bout) -> tuple[int, int]:
    """The armour that each of `e.pools` meets. Dice that only defend or block meet none."""
    if isinstance(event, e.Shot):
        return event.armour, 0
    silent = e.silent_side(event)
    return 0 if silent == 0 else event.armour[0], 0 if silent == 1 else event.armour[1]


def faces_of(faces: e.Faces, cancelled_by: e.Faces = (), armour: int = 0) -> str:
    shown = (f"[{face}]" if face <= armour else f"({face})" if face in cancelled_by else str(face) for face in faces)
    return " ".join(shown) or "no dice"
