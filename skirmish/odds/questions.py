"""Questions about shots and bouts as people ask them: in stats and inches, with house rules."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from attrs import frozen

from skirmish.arguments import expect_options, expect_text, read_changes
from skirmish.engine.rules.profiles import add_cover, pool_of, range_dice, steps_per_hundredth
from skirmish.engine.space.geometry import hundredths
from skirmish.errors import SkirmishError
from skirmish.limits import MOST_PIECES
from skirmish.odds.shots import ShotOdds, exact_shot
from skirmish.odds.targets import Target
from skirmish.scenario import values as v
from skirmish.scenario.checks.stat_lines import is_address, read_stat_line, with_rules, with_stats
from skirmish.scenario.model import Rules, Unit

if TYPE_CHECKING:
    from skirmish.odds.bouts import BoutOdds

Changes = Mapping[str, object] | None
Wounds = int | Sequence[int] | str | None


@frozen
class ShotQuestion:
    """The pools before the cap. `defence` is the target's own, then the dice for range and for cover."""

    attack: int
    defence: tuple[int, int, int]
    target: Unit
    rules: Rules

    def answer(self) -> ShotOdds:
        cap = self.rules.cap
        return exact_shot(min(cap, self.attack), min(cap, sum(self.defence)), Target.of(self.target, self.rules))


def read_pair(first: str | None, second: str | None, changes: Changes) -> tuple[Unit, Unit, Rules]:
    """Two units and their house rules. A unit that is not given has the default stats."""
    typed, changes = [each for each in (first, second) if each is not None], changes or {}
    if any(map(is_address, typed)):
        from skirmish.scenario.brawls import read_units  # this loads the geometry, which takes a while

        units, rules, left = read_units(typed, changes)
        for path in left:
            raise SkirmishError(f"cannot set {path}: it is neither a house rule nor a stat of the scenario's units")
    else:
        units, rules = [read_stat_line(each) for each in typed], with_rules(Rules(), changes)
    if any(unit.count != 1 for unit in units):
        raise SkirmishError("the odds are for one unit against one; use `miniatures`, not `count`")
    return Unit() if first is None else units[0], Unit() if second is None else units[-1], rules


def ask_shot(
    shooter: str | None,
    target: str | None,
    attack: int | None,
    defence: int | None,
    distance: float | str,
    cover: int | Sequence[int],
    stats: Mapping[str, object],
    changes: Changes,
) -> ShotQuestion:
    """`stats` are the target's, and those that are None are left as they are."""
    own, theirs, rules = read_pair(shooter, target, changes)
    if shooter is None and attack is None:
        raise SkirmishError("give the attack dice, as in --attack 6 --defence 3, or a unit to shoot with")
    theirs = with_stats(theirs, {key: value for key, value in stats.items() if value is not None})
    dice = v.Whole(0, 9999)
    away = hundredths(v.read_as(v.Length(0, 10_000), "`distance`", distance))
    if own.range is not None and away > own.range * 100 + 1e-6:
        raise SkirmishError(f'the target is {away / 100:g}" away, beyond the shooter\'s range of {own.range:g}"')
    pieces = [
        int(v.read_as(dice, "`cover`", piece)) for piece in (cover if isinstance(cover, list | tuple) else [cover])
    ]
    if len(pieces) > MOST_PIECES:
        raise SkirmishError(f"`cover` lists more than the limit of {MOST_PIECES} pieces")
    return ShotQuestion(
        pool_of(own.attack, own.attack_each, own.miniatures)
        if attack is None
        else int(v.read_as(dice, "`attack`", attack)),
        (
            theirs.defence if defence is None else int(v.read_as(dice, "`defence`", defence)),
            range_dice(away, steps_per_hundredth(rules.range_step)),
            reduce(lambda cover, more: add_cover(cover, more, rules.cover == "best"), pieces, 0),
        ),
        theirs,
        rules,
    )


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
    shooter: str | None = None,
    target: str | None = None,
    changes: Changes = None,
) -> ShotOdds:
    """The exact odds of one shot, as fractions.

    `shooter` and `target` are stat lines or SCENARIO:Force.Unit, and the other arguments override their stats.
    `cover` is one number or one for each piece. `changes` sets house rules, as in {"rules.cap": 12}.
    """
    stats = {"agility": agility, "miniatures": miniatures, "wounds": wounds, "order": order}
    expect_options(stats | {"attack": attack, "defence": defence, "distance": distance, "cover": cover})
    expect_options({"shooter": shooter, "target": target}, expect_text)
    return ask_shot(shooter, target, attack, defence, distance, cover, stats, read_changes(changes)).answer()


def melee_pool(unit: Unit) -> int:
    return pool_of(*unit.melee_dice, unit.miniatures)


def bout_between(first: Unit, second: Unit, rules: Rules) -> "BoutOdds":
    from skirmish.odds.bouts import exact_bout

    return exact_bout((melee_pool(first), melee_pool(second)), Target.of(first, rules), Target.of(second, rules), rules)


def bout_odds(first: str, second: str, *, changes: Changes = None) -> "BoutOdds":
    """The exact joint result of one bout between two units, each a stat line or SCENARIO:Force.Unit."""
    expect_options({"first": first, "second": second}, expect_text)
    return bout_between(*read_pair(first, second, read_changes(changes)))
