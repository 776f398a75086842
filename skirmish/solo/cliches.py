"""Clichés: a character is a few phrases with dice, and a roll reads the highest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import comb

from attrs import evolve, frozen

from skirmish.arguments import expect, expect_flags, expect_number, expect_text, native, tuple_of
from skirmish.errors import SkirmishError
from skirmish.scenario import values as v
from skirmish.solo.dice import Dice, Odds, Roll, given_or_fresh, refuse_if_endless, settle, shown, whole
from skirmish.words import count

STARTING_DICE = 7
INJURIES_BORNE = 3
MOST_DICE = 40


@frozen
class Cliche:
    name: str = v.key(v.Name())
    dice: int = v.key(v.Whole(1, MOST_DICE))

    def __attrs_post_init__(self) -> None:
        expect("a cliché's name", self.name, str, "text")
        settle(self, dice=whole("a cliché's dice", self.dice, 0, MOST_DICE))

    def __str__(self) -> str:
        return f"{self.name} ({self.dice})"


def read_cliches(typed: str) -> tuple[Cliche, ...]:
    """From text such as "Hulking Beastman (3), Tracker 2"."""
    expect_text("the clichés", typed)
    found = [
        re.fullmatch(r"(.*?[^\s=:(])[\s=:(]+([0-9]{1,3})\)?", part.strip())
        for part in re.split(r"(?<=[0-9)])\s*[,;]", typed)
    ]
    if not all(found):
        raise SkirmishError(
            f"give each cliché its dice, as in `Gifted Hacker (3), Night Owl (2)`, not {v.shown(typed)}"
        )
    return tuple(
        Cliche(" ".join(each[1].split()), whole("a cliché's dice", each[2], 1, MOST_DICE)) for each in found if each
    )


@frozen
class Character:
    name: str = v.key(v.Name())
    cliches: tuple[Cliche, ...] = v.key(v.Sections(Cliche, "clichés", STARTING_DICE))
    injuries: tuple[str, ...] = v.key(v.Several(v.Name(), "injuries", 0, INJURIES_BORNE + 1), ())

    def __attrs_post_init__(self) -> None:
        expect("a character's name", self.name, str, "text")
        settle(
            self,
            cliches=tuple_of("the clichés", self.cliches, Cliche),
            injuries=tuple_of("the injuries", self.injuries, str),
        )

    @classmethod
    def new(cls, name: str, cliches: str) -> "Character":
        """A starting hero, from text such as "Hulking Beastman (3), Tracker (2), Mystic (2)"."""
        read = read_cliches(cliches)
        if (spent := sum(each.dice for each in read)) != STARTING_DICE:
            raise SkirmishError(f"a new character spreads exactly {STARTING_DICE} dice, not {spent}")
        for each in read:
            if 2 * each.dice > STARTING_DICE:
                raise SkirmishError(f"no cliché may have more than half the dice, so {each.name} can have 3 at most")
        if len({each.name.casefold() for each in read}) < len(read):
            raise SkirmishError("one cliché is listed twice")
        return cls(name, read)

    @property
    def is_out(self) -> bool:
        return len(self.injuries) > INJURIES_BORNE

    def injured(self, injury: str) -> "Character":
        return self if self.is_out else evolve(self, injuries=(*self.injuries, injury))

    def healed(self, injuries: Sequence[str], haven: bool = False) -> "Character":
        """After a day's rest, which heals one injury, or two at a haven."""
        injuries = tuple_of("the injuries", injuries, str)
        expect_flags(haven=haven)
        if self.is_out:
            raise SkirmishError(f"{self.name} is out, and past healing")
        if len(injuries) > 1 + bool(haven):
            raise SkirmishError("a day heals one injury, or two at a haven")
        left = list(self.injuries)
        for injury in injuries:
            if injury not in left:
                raise SkirmishError(f"{self.name} has no injury `{injury}`")
            left.remove(injury)
        return evolve(self, injuries=tuple(left))

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(map(str, self.cliches))}"


def pool(dice: int, *, stretch: bool = False, difficulty: int = 0, injuries: int = 0, push: bool = False) -> int:
    """The dice left after modifiers, which may be zero or fewer. `injuries` counts the relevant ones."""
    expect_flags(stretch=stretch, push=push)
    dice = _dice(dice) // 2 if stretch else _dice(dice)
    lost = whole("the difficulty", difficulty, 0, MOST_DICE) + whole("the injuries", injuries, 0, MOST_DICE)
    return _dice(dice - lost + native(push or 0))


def _dice(dice: int) -> int:
    return whole("the number of dice", dice, -MOST_DICE, MOST_DICE)


def dice_rolled(size: int) -> int:
    return size if size > 0 else 2 - size


def _roll(dice: Dice, size: int, purpose: str) -> tuple[tuple[int, ...], list[int]]:
    """The faces rolled, and those that count, highest first."""
    faces = dice.roll(dice_rolled(size), 6, purpose)
    return faces, sorted(faces, reverse=True) if size > 0 else [min(faces)]


def test(size: int, dice: Dice | None = None) -> Roll:
    """The outcome is failure, complication, success or critical."""
    faces, (best, *_) = _roll(given_or_fresh(dice), size := _dice(size), "the test")
    outcome = "failure" if best < 4 else "complication" if best < 6 else "critical" if faces.count(6) > 1 else "success"
    return Roll(outcome, faces, (f"Rolled {shown(faces)}; the {'highest' if size > 0 else 'lowest'} is {best}.",))


def test_odds(size: int) -> Odds:
    if (size := _dice(size)) > 0:
        failure, no_six = Fraction(1, 2) ** size, Fraction(5, 6) ** size
        one_six = no_six * size / 5
    else:
        failure, no_six, one_six = 1 - Fraction(1, 2) ** (2 - size), 1 - Fraction(1, 6) ** (2 - size), Fraction(0)
    return {"failure": failure, "complication": no_six - failure, "success": one_six, "critical": 1 - no_six - one_six}


test.__test__ = test_odds.__test__ = False  # type: ignore[attr-defined]  # pytest would collect them by their names


def contest(own: int, theirs: int, dice: Dice | None = None, *, wounds: int | None = None, injuries: int = 0) -> Roll:
    """The outcome is win, draw or loss. The player's dice come first.

    With `wounds`, contests go on until the opponent has taken that many or the hero is out. Each loss is an injury,
    on top of the `injuries` already borne, and costs a die.
    """
    own, theirs, dice = _dice(own), _dice(theirs), given_or_fresh(dice)
    expect_number("the injuries", injuries)
    if wounds is None:
        return _contest(own, theirs, dice)
    wounds, spare = _stakes(wounds, injuries)
    rolls: list[Roll] = []
    story = []
    while wounds and spare:
        refuse_if_endless("the contest", len(rolls))
        rolls.append(roll := _contest(own, theirs, dice))
        wounds, own, spare = wounds - (roll.outcome == "win"), own - (lost := roll.outcome == "loss"), spare - lost
        effect = {
            "win": f"They take a wound, and have {wounds} left.",
            "loss": "You take an injury.",
            "draw": "A draw.",
        }
        story.append(f"{roll.story[0]} {effect[roll.outcome]}")
    return Roll("loss" if wounds else "win", tuple(face for roll in rolls for face in roll.dice), tuple(story))


def _stakes(wounds: int, injuries: int) -> tuple[int, int]:
    return whole("the wounds", wounds, 1, 30), INJURIES_BORNE + 1 - whole("the injuries", injuries, 0, INJURIES_BORNE)


def _contest(own: int, theirs: int, dice: Dice) -> Roll:
    (own_faces, own_line), (their_faces, their_line) = _roll(dice, own, "your pool"), _roll(dice, theirs, "their pool")
    deciding = next(((a, b) for a, b in zip(own_line, their_line, strict=False) if a != b), None)
    outcome = "draw" if deciding is None else "win" if deciding[0] > deciding[1] else "loss"
    sides = [
        shown(faces) + (" (the lowest counts)" if size <= 0 else "")
        for faces, size in ((own_faces, own), (their_faces, theirs))
    ]
    ending = "{} against {} decides it".format(*deciding) if deciding else "the dice match until one side runs out"
    return Roll(outcome, own_faces + their_faces, (f"You rolled {sides[0]}, and they {sides[1]}; {ending}.",))


def contest_odds(own: int, theirs: int, *, wounds: int | None = None, injuries: int = 0) -> Odds:
    own, theirs = _dice(own), _dice(theirs)
    expect_number("the injuries", injuries)
    if wounds is None:
        return dict(_contest_odds(own, theirs))

    @cache
    def winning(size: int, left: int, spare: int) -> Fraction:
        if not (left and spare):
            return Fraction(not left)
        odds = _contest_odds(size, theirs)
        onward = odds["win"] * winning(size, left - 1, spare) + odds["loss"] * winning(size - 1, left, spare - 1)
        return onward / (1 - odds["draw"])

    win = winning(own, *_stakes(wounds, injuries))
    return {"win": win, "draw": Fraction(0), "loss": 1 - win}


def _showing(size: int, left: int, face: int) -> Iterable[tuple[int, Fraction]]:
    """How many of the dice left show this face, given that none shows more."""
    if size > 0:
        return [(n, Fraction(comb(left, n) * (face - 1) ** (left - n), face**left)) for n in range(left + 1)]
    exactly = Fraction((7 - face) ** (2 - size) - (6 - face) ** (2 - size), 6 ** (2 - size) - (6 - face) ** (2 - size))
    return [(0, 1 - exactly), (1, exactly)]


@cache
def _contest_odds(own: int, theirs: int) -> Odds:
    """Work down from the sixes, following the chance that so many dice have matched."""
    odds, matched = dict.fromkeys(("win", "draw", "loss"), Fraction(0)), {0: Fraction(1)}
    for face in range(6, 0, -1):
        onward: dict[int, Fraction] = defaultdict(Fraction)
        for gone, chance in matched.items():
            lefts = max(1, own) - gone, max(1, theirs) - gone
            their_counts = list(_showing(theirs, lefts[1], face))
            for a, own_chance in _showing(own, lefts[0], face):
                for b, their_chance in their_counts:
                    both = chance * own_chance * their_chance
                    if min(a, b) == min(lefts):
                        odds["draw"] += both
                    elif a == b:
                        onward[gone + a] += both
                    else:
                        odds["win" if a > b else "loss"] += both
        matched = onward
    return odds


def describe_pool(size: int) -> str:
    return count(size, "die", "dice") + (f" (roll {2 - size}, and read the lowest)" if size <= 0 else "")


def setback_falls(when: str, outcome: str) -> bool:
    """`when` is always or on-failure."""
    return when == "always" or outcome in ("failure", "loss")
