"""Searching for strong lists: play the most promising against the field, and let the strongest become the field."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

import numpy as np

from skirmish.lab.rosters.arena import Arena, Pairing
from skirmish.lab.rosters.forecast import Forecast
from skirmish.lab.running.study import Result, Steps
from skirmish.odds.matrices import Floats
from skirmish.scenario.games.lists import Army, Lists

Field = Mapping[Army, float]  # each list's share of the opposition

_POOL = 1500
_CONTENDERS, _LEADERS = 60, 6
_FOR_AN_OPTION = 0.06  # of the budget
_HOPE = 0.4  # score for each unit of doubt: a little under two standard errors, near an even game


def safest_mix(scores: Floats) -> Floats:
    """How often to bring each list so that no other does well against you, by fictitious play."""
    gains, picks = scores.mean(axis=1), np.zeros(len(scores))
    for _ in range(1000):
        picks[best := gains.argmax()] += 1
        gains = gains + scores[:, best]
    picks[picks < min(40, picks.max())] = 0
    return np.asarray(picks / picks.sum(), float)


def field_of(armies: Sequence[Army], scores: Floats, size: int = _LEADERS) -> dict[Army, float]:
    """Half the safest mix, and half an even share for the lists that do best against it."""
    mix = safest_mix(scores)
    leaders = np.argsort(-(scores @ mix).round(6) - mix, kind="stable")[:size]
    shares = mix[leaders] / mix[leaders].sum() + 1 / len(leaders)
    return {armies[place]: float(share / 2) for place, share in zip(leaders, shares, strict=True)}


class Search:
    """`given` lists stand for the field, or for `given_share` of it. `ranked` has the lists, likeliest best first."""

    def __init__(self, arena: Arena, offers: Sequence[Lists], random: Random, given: Sequence[Army] = ()) -> None:
        self._arena, self._offers, self._random = arena, offers, random
        self.given, self.given_share = given, float(bool(given))
        self._offer_of: dict[Army, Lists] = {}
        starters, counts = [], []
        for offer in offers:
            every = offer.every_full(_POOL // len(offers))
            drawn = every or [offer.drawn(random, narrow=n % 2 == 0) for n in range(_POOL // len(offers) // 2)]
            extremes = [offer.all_of(unit, random) for unit in offer.most if len(arena.catalogue.parts_of[unit]) < 3]
            self._offer_of |= dict.fromkeys([*drawn, *extremes], offer)
            starters += extremes
            counts.append(len(every or ()))
        self.choices, self.best_score = sum(counts) if all(counts) else None, 0.5
        self.ranked = list(self._offer_of)
        random.shuffle(self.ranked)
        self.leaders: Field = {}
        self._tries: list[Army] = list(dict.fromkeys([*starters, *self.ranked]))

    @property
    def field(self) -> Field:
        return self.with_given(self.leaders)

    def with_given(self, leaders: Field) -> Field:
        field = {army: share * (1 - self.given_share) for army, share in leaders.items() if self.given_share < 1}
        for army in self.given:
            field[army] = field.get(army, 0) + self.given_share / len(self.given)
        return field

    def best_of(self, offer: Lists) -> list[Army]:
        return [army for army in self.ranked if self._offer_of[army] is offer]

    def play_round(self, size: int, battles: int, so_far: Callable[[], Result | None]) -> Steps[Result, None]:
        """Play about `size` games of the lists most worth a try, and think again."""
        random, wanted = self._random, dict[Pairing, int]()
        tries = self._tries[: max(2, size // 2)]
        field = self.field or dict.fromkeys(tries, 1.0)
        for number in range(size):
            army = tries[number % len(tries)]
            rivals = [each for each in field if each != army] or [army]
            (rival,) = random.choices(rivals, [field[each] for each in rivals])
            game = random.choice(self._arena.everywhere(army, rival))
            wanted[game] = wanted.get(game, 0) + battles
        yield from self._arena.play(wanted, so_far)
        self.think()

    def think(self) -> None:
        pool = [army for army in self.ranked if army not in self._arena.too_large]
        if not (pool and self._arena.results):
            self.ranked = self._tries = pool
            return
        forecast = Forecast(self._arena.results, self._shares(), len(self._arena.tables))
        for offer in self._offers:
            for army in self.best_of(offer)[:8] if self.leaders else ():
                near = [offer.near(army, self._random) for _ in range(40 // len(self._offers) + 1)]
                self._offer_of |= dict.fromkeys(near, offer)
                pool += [each for each in near if each not in self._arena.too_large]
        pool = list(dict.fromkeys(pool))
        for _ in range(2):  # the second time against the field that the first gave
            contenders = self._in_order(pool, self._against_field(forecast, pool))[:_CONTENDERS]
            self.leaders = field_of(contenders, forecast.scores(contenders, contenders))
        scores = self._against_field(forecast, pool)
        self.ranked, self.best_score = self._in_order(pool, scores)[:_POOL], float(scores.max())
        self._tries = self._in_order(pool, scores + _HOPE * forecast.doubts(pool, self.ranked[0]))

    def _shares(self) -> Floats:
        """Even a free unit makes a difference, and an option may make far more than its cost."""
        catalogue, budget, costs = self._arena.catalogue, self._offers[0].budget, self._offers[0].costs
        shares, bare = np.zeros((len(catalogue.ways), len(catalogue.parts))), dict[int, float]()
        for way, (line, *options) in enumerate(catalogue.parts_of):
            shares[way, line] = bare.setdefault(line, max(0.01, costs[way] / budget))
            shares[way, options] = _FOR_AN_OPTION
        return shares

    def _against_field(self, forecast: Forecast, pool: list[Army]) -> Floats:
        field = self.field or dict.fromkeys(pool[:20], 1 / len(pool[:20]))
        return np.asarray(forecast.scores(pool, list(field)) @ list(field.values()), float)

    @staticmethod
    def _in_order(pool: list[Army], merits: Floats) -> list[Army]:
        return [pool[place] for place in np.argsort(-merits.round(6), kind="stable")]
