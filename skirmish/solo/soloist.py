"""Soloist: two dice against a rank, for checks, the oracle and duels."""

from collections import defaultdict
from fractions import Fraction
from functools import cache

from attrs import frozen

from skirmish.arguments import expect_flags
from skirmish.solo.dice import Dice, Odds, Roll, given_or_fresh, refuse_if_endless, settle, shown, whole

ANSWERS = ("yes-and", "yes", "yes-but", "no-but", "no", "no-and")
EASIEST, HARDEST = 3, 12
MOST_HIT_POINTS = 30

_TOTALS = {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}


def _rank(rank: int, name: str = "the rank") -> int:
    return whole(name, rank, EASIEST, HARDEST)


def _answer(total: int, rank: int, plain: bool) -> str:
    gap = abs(total - rank)
    return ("yes" if total >= rank else "no") + ("" if plain else "-but" if gap == 1 else "-and" if gap >= 6 else "")


def check(rank: int, dice: Dice | None = None, *, plain: bool = False) -> Roll:
    """`plain` leaves out "but" and "and"."""
    expect_flags(plain=plain)
    rank, faces = _rank(rank), given_or_fresh(dice).roll(2)
    return Roll(_answer(sum(faces), rank, plain), faces, (f"Rolled {shown(faces)}: {sum(faces)}, against {rank}.",))


oracle = check  # the rank is how unlikely a yes is


def check_odds(rank: int, *, plain: bool = False) -> Odds:
    expect_flags(plain=plain)
    odds = dict.fromkeys(ANSWERS, Fraction(0))
    for total, chance in _TOTALS.items():
        odds[_answer(total, _rank(rank), plain)] += chance
    return odds


@frozen
class Duel:
    """`rank` is what the player needs to hit, and `enemy_rank` what the enemy needs.

    The outcome is win, loss, or flees: the enemy fails a Fear test, and runs or surrenders.
    """

    rank: int
    enemy_rank: int
    hit_points: int = 9
    enemy_hit_points: int = 7
    variable_damage: bool = False
    fear: int | None = None

    def __attrs_post_init__(self) -> None:
        expect_flags(variable_damage=self.variable_damage)
        settle(
            self,
            rank=_rank(self.rank, "the rank that you need"),
            enemy_rank=_rank(self.enemy_rank, "the rank that the enemy needs"),
            hit_points=whole("hit points", self.hit_points, 1, MOST_HIT_POINTS),
            enemy_hit_points=whole("the enemy's hit points", self.enemy_hit_points, 1, MOST_HIT_POINTS),
            fear=None if self.fear is None else _rank(self.fear, "Fear"),
        )

    def _damage(self, total: int, rank: int) -> int:
        if total < rank:
            return 0
        return {"yes-but": 1, "yes": 2, "yes-and": 3}[_answer(total, rank, not self.variable_damage)]

    def fight(self, dice: Dice | None = None) -> Roll:
        """Each exchange takes two dice for the player's blow, two for the enemy's, and two for any Fear test."""
        dice, points, fear = given_or_fresh(dice), [self.hit_points, self.enemy_hit_points], self.fear
        first = len(dice.rolled)
        story: list[str] = []
        while True:
            refuse_if_endless("the duel", len(story))
            for side, rank, blow in ((0, self.rank, "your blow"), (1, self.enemy_rank, "their blow")):
                damage = self._damage(sum(faces := dice.roll(2, 6, blow)), rank)
                points[1 - side], fear = max(0, points[1 - side] - damage), _shaken(fear, side, damage)
                effect = (
                    f"a hit for {damage}, leaving {('them', 'you')[side]} {points[1 - side]}" if damage else "a miss"
                )
                story.append(f"{blow.capitalize()}: {shown(faces)} against {rank} is {effect}.")
                if not points[1 - side]:
                    return Roll(("win", "loss")[side], tuple(dice.rolled[first:]), tuple(story))
            if fear:
                stays = sum(faces := dice.roll(2, 6, "their Fear test")) >= fear
                story.append(f"Fear: {shown(faces)} against {fear}, so they {'fight on' if stays else 'break'}.")
                if not stays:
                    return Roll("flees", tuple(dice.rolled[first:]), tuple(story))

    def odds(self) -> Odds:
        blows: list[dict[int, Fraction]] = [defaultdict(Fraction), defaultdict(Fraction)]
        for total, chance in _TOTALS.items():
            blows[0][self._damage(total, self.rank)] += chance
            blows[1][self._damage(total, self.enemy_rank)] += chance

        @cache
        def ending(own: int, theirs: int, fear: int | None) -> tuple[Fraction, Fraction]:
            """The chances of a win and a loss, from the start of an exchange."""
            win = loss = again = Fraction(0)
            for dealt, first in blows[0].items():
                if dealt >= theirs:
                    win += first
                    continue
                for taken, second in blows[1].items():
                    after = _shaken(_shaken(fear, 0, dealt), 1, taken)
                    goes_on = first * second * sum(chance for total, chance in _TOTALS.items() if total >= (after or 0))
                    if taken >= own:
                        loss += first * second
                    elif dealt or taken:
                        later = ending(own - taken, theirs - dealt, after)
                        win, loss = win + goes_on * later[0], loss + goes_on * later[1]
                    else:
                        again = goes_on
            return win / (1 - again), loss / (1 - again)

        win, loss = ending(self.hit_points, self.enemy_hit_points, self.fear)
        return {"win": win, "flees": 1 - win - loss, "loss": loss}


def _shaken(fear: int | None, striker: int, damage: int) -> int | None:
    return max(EASIEST, min(HARDEST, fear + (1, -1)[striker])) if fear and damage else fear
