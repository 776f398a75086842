"""Two units in contact to the finish, as a Markov chain whose states are the wounds left on both."""

from collections import Counter
from functools import cache

import numpy as np
from attrs import frozen

from skirmish.odds.bouts import exact_bout, first_side, second_side
from skirmish.odds.matrices import Floats, as_hit_pools, one_miniature
from skirmish.odds.pairs import LoneAttack, Pair
from skirmish.odds.targets import Target
from skirmish.scenario.model import Rules

MOST_STATES = 100_000
MOST_UNIT_STATES = 2_000

# The hits that would fell each living miniature, in the order in which they roll. Damage is the same all through a
# fight, so miniatures that need the same number are alike, and sorting by it is as good as sorting by wounds.
Line = tuple[int, ...]


class TooManyStates(Exception):
    """The chain is too large to solve while someone waits, or specials add states that it does not have."""


@frozen
class FightOdds:
    """`survivors[side][n]` is the chance that the unit ends with n miniatures.

    `bouts` is the mean, or 0 if there can be a stalemate. `charge` is the first unit's extra dice in the first bout.
    When `exact` is false these come from `battles` simulated fights, and `intervals` has the 95% interval of each.
    """

    first: float
    second: float
    both: float
    stalemate: float
    bouts: float
    survivors: tuple[tuple[float, ...], ...]
    exact: bool = True
    battles: int | None = None
    seed: int | None = None
    intervals: dict[str, tuple[float, float]] | None = None
    charge: int = 0
    uncounted: tuple[str, ...] = ()  # specials that play no part in it


class _Fighter:
    """Every state that a unit can reach, healthiest first, and where a pool of hits takes it from each."""

    def __init__(self, dice: list[int], target: Target, rules: Rules, can_be_hurt: bool) -> None:
        self._order = target.order
        self._by_hits = one_miniature(rules.cap, target.agility)
        self._after = cache(self._after)  # type: ignore[method-assign]
        start = self._lined_up(target.hits_to_fell)
        found, waiting = {start, ()}, [start] if can_be_hurt else []
        while waiting:  # any state can be reached a hit at a time
            line = waiting.pop()
            fresh = {self._lined_up((*line[:n], line[n] - 1, *line[n + 1 :])) for n in range(len(line))} - found
            found |= fresh
            waiting += fresh
            if len(found) > MOST_UNIT_STATES:
                raise TooManyStates
        self.lines = sorted(found, key=lambda line: (-sum(line), line))
        self._places = {line: place for place, line in enumerate(self.lines)}
        self._pools = as_hit_pools(rules.cap, rules.melee_hits == "faces")
        self._can_be_hurt = can_be_hurt
        self.dice = [min(rules.cap, dice[len(line)]) for line in self.lines]

    def _lined_up(self, wounds: Line) -> Line:
        living = [each for each in wounds if each]
        return tuple(living if self._order == "listed" else sorted(living, reverse=self._order == "healthiest-first"))

    def _after(self, line: Line) -> tuple[list[Line], Floats]:
        """The lines that can follow, and the chance of each (a column) from each hit pool (a row)."""
        if not line:
            return [()], np.ones((len(self._by_hits[0]), 1))
        leaders = Counter(line if self._order == "random" else line[:1])
        columns: dict[Line, Floats] = {}
        for wounds, alike in leaders.items():
            place = line.index(wounds)
            rests, chances = self._after(line[:place] + line[place + 1 :])
            for hits, first in enumerate(self._by_hits):
                block = (first @ chances).T * (alike / leaders.total())
                for possible in np.flatnonzero(block.any(axis=1)):
                    result = self._lined_up((max(0, wounds - hits), *rests[possible]))
                    columns[result] = block[possible] + columns.get(result, 0)
        return list(columns), np.array(list(columns.values())).T

    def moves(self, place: int) -> tuple[list[int], Floats]:
        """The states that can follow, this one first, and their chances from each pool of uncancelled dice."""
        if not self._can_be_hurt:
            return [place], np.ones((len(self._pools), 1))
        lines, chances = self._after(self.lines[place])
        places = [self._places[line] for line in lines]
        return sorted(places), chances[self._pools][:, np.argsort(places)]


def _pools_by_size(attack: LoneAttack, side: int) -> list[int]:
    unit, pools = attack.units[side], []
    for living in range(unit.stats.miniatures + 1):
        unit.living = living
        pools.append(attack.bout().melee[side])
    return pools


def exact_fight(pair: Pair, charges: bool) -> FightOdds:
    """Fear plays no part. Raises TooManyStates."""
    attack, rules = LoneAttack(pair), pair.rules
    if not attack.is_steady():
        raise TooManyStates
    targets = [(attack.struck(0), attack.struck(1)) for _ in attack.chances()][0]  # noqa: RUF015 - it must run out
    dice = _pools_by_size(attack, 0), _pools_by_size(attack, 1)
    charge = LoneAttack(pair, charging=charges).bout().melee[0] - dice[0][-1]
    if not (dice[0][-1] or dice[1][-1]):
        return _unarmed(targets, rules, charge)
    if not all(all(pools[1:]) for pools in dice if pools[-1]):  # the last few could stand there for ever
        raise TooManyStates
    own = _Fighter(dice[0], targets[0], rules, dice[1][-1] > 0)
    theirs = _Fighter(dice[1], targets[1], rules, dice[0][-1] + charge > 0)
    if len(own.lines) * len(theirs.lines) > MOST_STATES:
        raise TooManyStates
    mass, armours = np.zeros((len(own.lines), len(theirs.lines))), (targets[0].armour, targets[1].armour)
    if charge:
        (rows, on_own), (columns, on_them) = own.moves(0), theirs.moves(0)
        on_own = second_side(rules.cap, theirs.dice[0], armours) @ on_own
        mass[np.ix_(rows, columns)] = on_own.T @ first_side(rules.cap, min(rules.cap, own.dice[0] + charge)) @ on_them
    else:
        mass[0, 0] = 1
    bouts = (charge > 0) + _flow(mass, own, theirs, rules.cap, armours)
    survivors = tuple(
        tuple(np.bincount([len(line) for line in fighter.lines], mass.sum(axis=1 - side)).tolist())
        for side, fighter in enumerate((own, theirs))
    )
    wins = float(mass[:-1, -1].sum()), float(mass[-1, :-1].sum()), float(mass[-1, -1])
    return FightOdds(*wins, 0.0, bouts, survivors, charge=charge)


def _unarmed(targets: tuple[Target, Target], rules: Rules, charge: int) -> FightOdds:
    """Neither unit has a melee die, so whoever outlasts the charge stands there for ever."""
    if not charge:
        return FightOdds(0.0, 0.0, 0.0, 1.0, 0.0, tuple((0.0,) * len(each.wounds) + (1.0,) for each in targets))
    bout = exact_bout((charge, 0), *targets, rules)
    survivors = tuple(bout.losses(side)[::-1] for side in (0, 1))
    return FightOdds(bout.first, 0.0, 0.0, bout.neither, 0.0, survivors, charge=charge)


def _flow(mass: Floats, own: _Fighter, theirs: _Fighter, cap: int, armours: tuple[int, int]) -> float:
    """Move all the chance on to states in which a unit has fallen, and return the mean number of bouts.

    Wounds only fall, so one pass in order does it. Bouts that wound nobody are summed as a geometric series.
    """
    their_moves = [theirs.moves(place) for place in range(len(theirs.lines) - 1)]
    their_places = [np.array(places) for places, _ in their_moves]
    on_them = cache(lambda place, dice: first_side(cap, dice) @ their_moves[place][1])
    bouts = 0.0
    for row in range(len(own.lines) - 1):
        places, chances = own.moves(row)
        on_own = {dice: (second_side(cap, dice, armours) @ chances).T for dice in set(theirs.dice)}
        rows = mass[places]
        for column in range(len(their_moves)):
            if here := rows[0, column]:
                joint = on_own[theirs.dice[column]] @ on_them(column, own.dice[row])
                joint[0, 0] = rows[0, column] = 0
                visits = here / joint.sum()
                rows[:, their_places[column]] += visits * joint
                bouts += visits
        mass[places] = rows
    return float(bouts)
