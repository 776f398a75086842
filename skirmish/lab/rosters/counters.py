"""Match-ups that no price can mend, found by setting armies of one kind of unit against each other."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from random import Random

from attrs import frozen

from skirmish.lab.rosters.arena import Arena, score_of
from skirmish.lab.rosters.circles import circles, links
from skirmish.lab.running.study import Result, Steps
from skirmish.lab.stats.intervals import Estimate
from skirmish.scenario.games.lists import Army

_MOST_KINDS, _MOST_COPIES, _MOST_NAMED = 20, 10, 4
_LOPSIDED, _CLEARLY = 0.7, 0.55

Pair = tuple[int, int]  # the units that should win and lose
Meeting = tuple[Army, Army]


@frozen
class Beating:
    winner: str
    winners: int  # copies
    loser: str
    losers: int
    score: Estimate


@frozen
class Unmendable:
    """With the `reason` "circle", each army beats the next at equal cost, so a price that mends one worsens another.

    With "outclassed", the loser still loses when it has twice as much to spend.
    """

    reason: str
    beatings: tuple[Beating, ...]


class Counters:
    """`most` has the copies of each unit that the budget allows."""

    def __init__(self, arena: Arena, names: Sequence[str], costs: Sequence[float], most: Mapping[int, int]) -> None:
        self._arena, self._names, self._costs, self._most = arena, names, costs, most

    def find(
        self, battles: int, random: Random, so_far: Callable[[], Result | None]
    ) -> Steps[Result, tuple[Unmendable, ...]]:
        """A quick look at every pair, and then fresh battles for those that might be named."""
        kinds = sorted(random.sample(sorted(self._most), min(len(self._most), _MOST_KINDS)))
        even = {pair: met for pair in itertools.permutations(kinds, 2) if (met := self._meeting(*pair, 1))}
        looks = {}
        for pair in (pair for pair in even if pair[0] < pair[1]):
            game = random.choice(self._arena.everywhere(*even[pair]))
            looks[pair] = [game, game.swapped]
        played = yield from self._arena.play({g: -(-battles // 4) for each in looks.values() for g in each}, so_far)
        wins: dict[Pair, float] = {}
        for (a, b), games in looks.items():
            if (seen := score_of(even[a, b][0], games, played)) and abs(seen.value - 0.5) >= _LOPSIDED - 0.5:
                wins[(a, b) if seen.value > 0.5 else (b, a)] = max(seen.value, 1 - seen.value)
        routs = sorted(wins, key=lambda pair: -wins[pair])[: 6 * _MOST_NAMED]
        suspects = [("circle", [even[pair] for pair in links(each)]) for each in circles(wins, 2 * _MOST_NAMED)]
        suspects += [("outclassed", [met]) for pair in routs if (met := self._meeting(*pair, 2))]
        wanted = [game for _, meetings in suspects for met in meetings for game in self._arena.everywhere(*met)]
        played = yield from self._arena.play(dict.fromkeys(wanted, -(-battles // 2)), so_far)
        found = []
        for reason, meetings in suspects:
            scores = [score_of(met[0], self._arena.everywhere(*met), played) for met in meetings]
            beatings = [self._beating(met, each) for met, each in zip(meetings, scores, strict=True) if each]
            if sum(each.score.low > _CLEARLY for each in beatings) == len(meetings):
                found.append(Unmendable(reason, tuple(beatings)))
        found.sort(key=lambda each: (each.reason, -min(beating.score.value for beating in each.beatings)))
        by_reason = itertools.groupby(found, lambda each: each.reason)
        return tuple(each for _, alike in by_reason for each in itertools.islice(alike, _MOST_NAMED))

    def _meeting(self, winner: int, loser: int, odds: float) -> Meeting | None:
        """The largest two armies in which the loser's costs about `odds` times the winner's."""
        sizes = itertools.product(*(range(min(_MOST_COPIES, self._most[unit]), 0, -1) for unit in (winner, loser)))
        ratio = self._costs[loser] / self._costs[winner] / odds
        fitting = [(a, b) for a, b in sizes if 1 / 1.06 < ratio * b / a < 1.06]
        return (((winner, fitting[0][0]),), ((loser, fitting[0][1]),)) if fitting else None

    def _beating(self, meeting: Meeting, score: Estimate) -> Beating:
        ((winner, winners),), ((loser, losers),) = meeting
        return Beating(self._names[winner], winners, self._names[loser], losers, score)
