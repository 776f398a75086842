"""A fair cost for each unit: fitted to random armies of equal cost, and then to the strongest lists that it allows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, Unpack

import numpy as np
from attrs import Factory, evolve, frozen

from skirmish.arguments import expect_number
from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.findings import BriefPractice, Practice, as_json
from skirmish.lab.rosters.arena import Arena, Pairing, as_priced, score_of
from skirmish.lab.rosters.cost_model import CostModel, Matchup
from skirmish.lab.rosters.counters import Counters, Unmendable
from skirmish.lab.rosters.matchups import as_list, by_wounds, game_in, loose_game, read_budget, tables_of
from skirmish.lab.rosters.offers import Takings
from skirmish.lab.rosters.search import Search
from skirmish.lab.running.scheduler import Running, battle_count, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.stats.fitting import chance
from skirmish.lab.stats.intervals import Estimate
from skirmish.odds.matrices import Floats
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.games.catalogue import Catalogue, lists_of
from skirmish.scenario.games.checks import expect_playable
from skirmish.scenario.games.lists import Army, Lists, army_of, cost_of
from skirmish.scenario.games.model import Wargame
from skirmish.scenario.games.mustering import NoLegalList, cannot_meet
from skirmish.scenario.model import Scenario, Unit
from skirmish.scenario.values import Number, read_as

USUAL_BATTLES = 30

MOST_UNITS = 500
_LARGEST_ARMY = 20
_RANDOM_ROUNDS, _SEARCHES = 4, 2
_RESAMPLES = 100
_OPTION = 0.15  # a first guess at its cost, beside a unit's
_LEADER = 1.5  # its cost beside another unit's, if none is listed
_FOR_EACH_PRICE, _IN_A_GAME = 12, 6  # match-ups in a round


@frozen
class Prices:
    """`error` is the mean miss of the scores that `costs` predict, on `unseen` match-ups of about equal cost.

    `noise` is the part of that which the dice alone would give. `listed_error` is the same for the rosters' own costs,
    or for equal costs if some unit has none. `ten_percent` is the score of an army that costs a tenth more.
    `totals` has each roster's cost as written, at the new costs and at its own. The armies cost about `budget`.
    An option goes by `Roster.Unit + Option`.
    """

    seed: int
    costs: Mapping[str, Estimate]
    listed: Mapping[str, float | None]
    error: float
    listed_error: float
    noise: float
    ten_percent: float
    matchups: int
    unseen: int
    battles: int
    budget: float = 0.0
    totals: Mapping[str, tuple[float, float | None]] = Factory(dict)
    unmendable: tuple[Unmendable, ...] = ()
    drill: Practice | BriefPractice | None = None
    always: tuple[str, ...] = ()  # in all of a roster's strongest lists, at about the new costs
    never: tuple[str, ...] = ()
    sought_counters: bool = True  # armies of one kind of unit may not be legal

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def price(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int | None = None,
    *,
    budget: float | None = None,
    round_to: float = 1,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Prices:
    """`battles` is for each match-up, 30 by default. Costs keep the total of those listed, or else average 100.

    They are for games of about `budget` a side: by default, a game's own, or the rosters' size as written.
    Each is a multiple of `round_to`.
    """
    return run_to_end(price_study(rosters, on, battles, budget, changes, running, round_to))


def price_study(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    battles: int | None,
    budget: float | None,
    changes: Mapping[str, object] | None,
    running: Running,
    round_to: float = 1,
) -> Study[Prices]:
    """There is a new partial result after each round of match-ups. Its errors are for that round, which it has seen."""
    budget = None if budget is None else read_budget(budget)
    expect_number("the rounding", round_to)
    step = read_as(Number(0.001, 1_000_000), "the rounding", round_to)
    rosters = as_list("rosters", rosters)
    game = game_in(rosters, on, changes) or loose_game(rosters, on, changes, running.get("store"))
    game = evolve(game, missions=tuple(map(by_wounds, game.missions)))  # as the listed prices must not count
    units = list(dict.fromkeys(_stats(unit) for force in game.factions for unit in force.units))
    if len(units) < 2:
        raise SkirmishError("prices are relative, so they need two or more different units")
    if len(units) > MOST_UNITS:
        raise SkirmishError(f"{len(units):,} different units are over the limit of {MOST_UNITS}; give fewer rosters")
    each = -(-battle_count(USUAL_BATTLES if battles is None else battles) // 2)
    is_priced = all(force.cost is not None for force in game.factions)
    if game.file and is_priced:
        expect_playable(game)
    inputs = {
        "command": "price",
        "roster": [unstructure(unit) for unit in units],
        "number of battles": each,
        "table": tables_of(game),
        "budget": budget or game.budget,
        "list of counts": [[(unit.count, unit.most) for unit in force.units] for force in game.factions],
        "set of limits": [
            *map(unstructure, game.limits),
            *(u.least for f in game.factions for u in f.units if u.least),
        ],
    }
    with open_scheduler(running, inputs) as scheduler:
        arena = Arena(scheduler, game, Catalogue(game.factions, range(len(game.factions))), None, pricing=True)
        return (yield from _Pricing(game, arena, each, budget or (game.budget if is_priced else None), step).play())


def _stats(unit: Unit) -> Unit:
    options = tuple(evolve(option, cost=0) for option in unit.options)
    return evolve(as_priced(evolve(unit, takes=())), name="", count=1, options=options)


class _Pricing:
    """Lines with the same stats share their prices. `_places` has each part's place among those that are fitted."""

    def __init__(self, game: Wargame, arena: Arena, each: int, budget: float | None, step: float) -> None:
        self._game, self._arena, self._each, self._given_budget, self._step = game, arena, each, budget, step
        self._random, self._catalogue, parts = Random(arena.scheduler.seed), arena.catalogue, arena.catalogue.parts
        self._listed = {f"{game.factions[part.faction].name}.{part.name}": part.cost for part in parts}
        kinds = [(_stats(game.factions[p.faction].units[p.line]), p.option and p.option.name) for p in parts]
        places = {kind: place for place, kind in enumerate(dict.fromkeys(kinds))}
        self._places, self._is_line = [places[kind] for kind in kinds], np.array([not part.option for part in parts])
        self._guesses = np.ones(len(places))
        for place, part in zip(self._places, parts, strict=True):
            self._guesses[place] = math.copysign(_OPTION, part.option.cost) if part.option else 1
        self._prices: list[float] = self._scaled(np.append(np.log(np.abs(self._guesses)), 0)).tolist()
        self._seen: list[Matchup] = []
        self._rough: Prices | None = None
        if budget and not game.file and not (low := self._usual) <= budget <= _LARGEST_ARMY * low:
            raise SkirmishError(
                f"a budget of {budget:,.10g} must buy from 1 to {_LARGEST_ARMY} average units, "
                f"so give one from {math.ceil(low):,} to {math.floor(_LARGEST_ARMY * low):,}"
            )
        for faction, force in enumerate(game.factions):
            if self._has_least and (conflict := self._offer(faction, math.inf).conflict()):
                raise NoLegalList(cannot_meet(force, conflict, game.limits))

    @property
    def _has_least(self) -> bool:
        lines = (line for faction in self._game.factions for line in faction.units)
        return any(each.least for each in self._game.limits) or any(line.least for line in lines)

    def play(self) -> Study[Prices]:
        kinds, scheduler = len(self._guesses), self._arena.scheduler
        size = max(30, kinds * (_IN_A_GAME if self._game.file else _FOR_EACH_PRICE))
        yield from self._arena.drill(lambda random: (self._army(random), self._army(random)))
        scheduler.plan(round(size * self._each * 2 * (_RANDOM_ROUNDS + _SEARCHES + 1.5)))
        for _ in range(_RANDOM_ROUNDS):
            self._refit((yield from self._meet([], size, 0.2)))
        for _ in range(_SEARCHES):
            strong = yield from self._strong_lists(size)
            self._refit((yield from self._meet([army for _, own in strong for army in own], size // 2, 0.2)))
        unseen = yield from self._meet([], size // 2, 0.0)
        model, resampled = self._model(self._seen), []
        for _ in range(_RESAMPLES):
            resampled.append(model.fitted(self._random.choices(range(len(self._seen)), k=len(self._seen))))
            yield scheduler.progress(self._so_far)
        takings = [(self._owner(own[0]), Takings(self._catalogue, offer, own)) for offer, own in strong if own[1:]]
        return evolve(
            self._result(unseen or self._seen, resampled),
            unseen=len(unseen),
            unmendable=() if self._has_least else (yield from self._counters()),
            sought_counters=not self._has_least,
            battles=scheduler.done,
            always=tuple(f"{owner}.{name}" for owner, each in takings for name in each.always),
            never=tuple(f"{owner}.{name}" for owner, each in takings for name in each.never),
        )

    def _owner(self, army: Army) -> str:
        return self._game.factions[self._catalogue.ways[army[0][0]].faction].name

    def _counters(self) -> Steps[Prices, tuple[Unmendable, ...]]:
        names, parts_of = list(self._listed), self._catalogue.parts_of
        most = {way: copies for offer in self._offers(self._budget) for way, copies in offer.most.items()}
        firsts = {self._places[parts_of[way][0]]: way for way in reversed(most) if not parts_of[way][1:]}
        counters = Counters(
            self._arena, [names[own[0]] for own in parts_of], self._costs, {w: most[w] for w in firsts.values()}
        )
        return (yield from counters.find(2 * self._each, self._random, self._so_far))

    def _so_far(self) -> Prices | None:
        return self._rough

    def _model(self, matchups: Sequence[Matchup]) -> CostModel:
        return CostModel(matchups, self._guesses, 2 * self._each)

    def _refit(self, latest: list[Matchup]) -> None:
        self._seen += latest
        if not self._seen:
            raise SkirmishError("too few armies of these units fit on the tables; name a larger one with --on")
        model, random = self._model(self._seen), Random(0)
        prices = self._scaled(model.fitted()).round(3)
        self._prices = np.where(self._is_line, prices.clip(0.001), prices).tolist()
        resampled = [model.fitted(random.choices(range(len(self._seen)), k=len(self._seen))) for _ in range(5)]
        self._rough = self._result(latest or self._seen, resampled)

    def _scaled(self, unknowns: Floats) -> Floats:
        """Each part's price, on the scale of the lines' listed costs.

        If every list has one leader, battles show only how leaders differ. So together they keep their listed costs.
        """
        prices = (np.exp(unknowns[:-1]) * np.sign(self._guesses))[self._places]
        given, leaders = np.array([cost or 0 for cost in self._listed.values()]), self._is_leader
        others = self._is_line & ~leaders
        listed = others & (given > 0)
        prices = prices * (given[listed].sum() / prices[listed].sum() if listed.any() else 100 / prices[others].mean())
        if leaders.any():
            usual = given[leaders].mean() if given[leaders].all() else _LEADER * prices[others].mean()
            prices[leaders] += usual - prices[leaders].mean()
        return np.asarray(prices)

    @cached_property
    def _is_leader(self) -> Any:
        """By part: the lines of which every list has the same number."""
        game, parts = self._game, self._catalogue.parts
        lines = [None if part.option else game.factions[part.faction].units[part.line] for part in parts]
        exact = [limit for limit in game.limits if limit.keyword and limit.least and limit.least == limit.most]
        if exact:
            found = np.array([bool(line and exact[0].counts(line)) for line in lines])
        else:
            found = np.array([bool(line and line.least == line.most == 1) for line in lines])
            found &= sorted(part.faction for part, own in zip(parts, found, strict=True) if own) == list(
                range(len(game.factions))
            )
        return found & bool((self._is_line & ~found).any())

    @property
    def _costs(self) -> list[float]:
        return [max(0.001, cost) for cost in self._catalogue.costs_from(self._prices)]

    @property
    def _usual(self) -> float:
        """The mean cost of a unit."""
        lines = {
            place: price for place, price, own in zip(self._places, self._prices, self._is_line, strict=True) if own
        }
        return float(np.mean(list(lines.values())))

    def _totals(self, prices: Sequence[float]) -> list[float]:
        costs = self._catalogue.costs_from(prices)
        return [cost_of(self._catalogue.written(faction), costs) for faction in range(len(self._game.factions))]

    @property
    def _budget(self) -> float:
        usual = float(np.clip(np.mean(self._totals(self._prices)), 3 * self._usual, 10 * self._usual))
        return round(self._given_budget or usual, 3)

    def _offer(self, faction: int, budget: float, freed: int | None = None) -> Lists:
        """A line that is `freed` may be taken even if its `most` is 0."""
        ways = {
            place: way._replace(unit=evolve(way.unit, most=None)) if way.line == freed and way.unit.most == 0 else way
            for place, way in self._catalogue.ways_of(faction).items()
        }
        return lists_of(ways, self._game.limits, self._costs, budget, _LARGEST_ARMY)

    def _offers(self, budget: float) -> list[Lists]:
        return [offer for faction in range(len(self._game.factions)) if (offer := self._offer(faction, budget)).most]

    def _strong_lists(self, size: int) -> Steps[Prices, list[tuple[Lists, list[Army]]]]:
        """The best that each roster allows at the present costs."""
        if not (offers := self._offers(self._budget)):
            return []
        search = Search(self._arena, offers, self._random)
        search.think()
        for _ in range(3):
            yield from search.play_round(size // 4, self._each, self._so_far)
        return [(offer, search.best_of(offer)[:8]) for offer in offers]

    def _army(self, random: Random) -> Army:
        """Now and then the budget is stretched, so that even the dearest unit is tried. Empty if none is legal."""
        wanted = self._budget * random.uniform(0.7, 1.15)
        faction = random.choice(range(len(self._game.factions)))
        place, way = random.choice(list(self._catalogue.ways_of(faction).items()))
        offer = self._offer(faction, max(wanted, self._costs[place]), way.line)
        narrowness = 4 if random.random() < 0.25 else 0
        if place in offer.most:
            return offer.filled({place: 1}, random, offer.tastes(random, narrowness))
        unlimited = self._offer(faction, math.inf, way.line)
        return army_of(unlimited.completed({place: 1}) or {}) if place in unlimited.most else ()

    def _rival(self, own: Army, spread: float) -> Army | None:
        """An army of about the same cost. Some `spread` shows what a difference in cost is worth."""
        costs = self._costs
        wanted = cost_of(own, costs) * math.exp(self._random.uniform(-spread, spread))
        offers = self._offers(1.04 * wanted) or self._offers(max(self._costs))
        offer = self._random.choice(offers) if offers else None
        rivals = [army for _ in range(6) if offer and (army := offer.drawn(self._random)) != own]
        return min(rivals, key=lambda army: round(abs(cost_of(army, costs) - wanted), 6), default=None)

    def _meet(self, strong: list[Army], size: int, spread: float) -> Steps[Prices, list[Matchup]]:
        """Play new match-ups, each on one table from both edges: of the `strong` lists, or else of any."""
        games: dict[Pairing, None] = {}
        for _ in range(3 * size):
            if len(games) == size:
                break
            own = self._random.choice(strong) if strong else self._army(self._random)
            if own and (theirs := self._rival(own, spread) or self._army(self._random)):
                game = Pairing(min(own, theirs), max(own, theirs), self._random.randrange(len(self._arena.tables)))
                if own != theirs and game not in self._arena.results:
                    games[game] = None
            yield self._arena.scheduler.progress(self._so_far)
        wanted = {each: self._each for game in games for each in (game, game.swapped)}
        played = yield from self._arena.play(wanted, self._so_far)
        both = [game for game in games if game in played and game.swapped in played]
        scores = [score_of(game.first, (game, game.swapped), played) for game in both]
        met = zip(both, scores, strict=True)
        return [Matchup(self._fitted(game.first), self._fitted(game.second), each.value) for game, each in met if each]

    def _fitted(self, army: Army) -> Army:
        """In terms of the prices that are fitted."""
        copies = Counter[int]()
        for part, count in self._catalogue.parts_in(army):
            copies[self._places[part]] += count
        return army_of(copies)

    def _result(self, tested_on: list[Matchup], resampled: list[Floats]) -> Prices:
        model, test, step = self._model(self._seen), self._model(tested_on), self._step
        fitted, costs = model.fitted(), (np.round(np.array(self._prices) / step) * step).round(6) + 0.0
        costs = np.where(self._is_line, costs.clip(step), costs)  # no unit is free
        low, high = np.percentile([self._scaled(each) for each in resampled], [2.5, 97.5], axis=0).round(3).tolist()
        given = np.array([cost or 0 for cost in self._listed.values()], float)

        def error(prices: Floats) -> float:
            own = [prices[np.equal(self._places, place)].mean() for place in range(len(self._guesses))]
            return test.error(model.fitted(held_costs=np.array(own)))

        return Prices(
            seed=self._arena.scheduler.seed,
            costs={
                name: Estimate(cost, min(low[n], cost), max(high[n], cost))
                for n, (name, cost) in enumerate(zip(self._listed, costs.tolist(), strict=True))
            },
            listed=self._listed,
            error=error(costs),
            listed_error=error(
                given if None not in self._listed.values() and given.any() else self._guesses[self._places]
            ),
            noise=round(float(np.sqrt(test.scores * (1 - test.scores) / self._each / math.pi).mean()), 6),
            ten_percent=round(float(chance(np.exp(fitted[-1:]) * math.log(1.1))[0]), 6),
            matchups=len(self._seen),
            unseen=0,
            battles=self._arena.scheduler.done,
            budget=self._budget,
            drill=self._arena.practice,
            totals={
                force.name: (round(total, 3), force.cost)
                for force, total in zip(self._game.factions, self._totals(costs.tolist()), strict=True)
            },
        )
