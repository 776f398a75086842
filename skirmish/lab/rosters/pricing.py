"""A fair cost for each unit: fitted to random armies of equal cost, and then to the strongest lists that it allows."""

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Unpack

import numpy as np
from attrs import Factory, evolve, frozen

from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.findings import Practice, as_json
from skirmish.lab.rosters.cost_model import CostModel, Matchup
from skirmish.lab.rosters.counters import Counters, Unmendable
from skirmish.lab.rosters.games import Game, Games, score_of
from skirmish.lab.rosters.lists import Army, Lists, cost_of
from skirmish.lab.rosters.matchups import by_wounds, forces_and_tables, read_budget
from skirmish.lab.rosters.search import Search
from skirmish.lab.running.jobs import canonical_form, plain
from skirmish.lab.running.scheduler import Running, battle_count, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.stats.fitting import chance
from skirmish.lab.stats.intervals import Estimate
from skirmish.odds.matrices import Floats
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.model import Force, Scenario, Unit

USUAL_BATTLES = 30

MOST_UNITS = 500
_LARGEST_ARMY = 20
_RANDOM_ROUNDS, _SEARCHES = 4, 2
_RESAMPLES = 100


@frozen
class Prices:
    """`error` is the mean miss of the scores that `costs` predict, on `unseen` match-ups of about equal cost.

    `noise` is the part of that which the dice alone would give. `listed_error` is the same for the rosters' own costs,
    or for equal costs if some unit has none. `ten_percent` is the score of an army that costs a tenth more.
    `totals` has each roster's cost as written, at the new costs and at its own. The armies cost about `budget`.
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
    drill: Practice | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def price(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int | None = None,
    *,
    budget: float | None = None,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Prices:
    """`battles` is for each match-up, 30 by default. Costs keep the total of those listed, or else average 100.

    They are for games of about `budget` a side: by default, the size of the rosters as they are written.
    """
    return run_to_end(price_study(rosters, on, battles, budget, changes, running))


def price_study(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    battles: int | None,
    budget: float | None,
    changes: Mapping[str, object] | None,
    running: Running,
) -> Study[Prices]:
    """There is a new partial result after each round of match-ups. Its errors are for that round, which it has seen."""
    budget = None if budget is None else read_budget(budget)
    forces, tables = forces_and_tables(rosters, on, changes, running.get("store"))
    tables = list(map(by_wounds, tables))  # a price must not depend on the price that is listed
    units = list(dict.fromkeys(_stats(unit) for force in forces for unit in force.units))
    if len(units) < 2:
        raise SkirmishError("prices are relative, so they need two or more different units")
    if len(units) > MOST_UNITS:
        raise SkirmishError(f"{len(units):,} different units are over the limit of {MOST_UNITS}; give fewer rosters")
    each = -(-battle_count(USUAL_BATTLES if battles is None else battles) // 2)
    inputs = {
        "command": "price",
        "roster": [unstructure(unit) for unit in units],
        "number of battles": each,
        "table": [canonical_form(table) for table in tables],
        "budget": budget,
        "list of counts": [[(unit.count, unit.most) for unit in force.units] for force in forces],
    }
    with open_scheduler(running, inputs) as scheduler:
        games = Games(scheduler, units, tables, shuffled=True)
        return (yield from _Pricing(forces, units, games, each, budget).play())


def _stats(unit: Unit) -> Unit:
    return evolve(plain(unit), name="", names=(), count=1, cost=None, vital=False)


class _Pricing:
    def __init__(self, forces: list[Force], units: list[Unit], games: Games, each: int, budget: float | None) -> None:
        self._forces, self._games, self._each, self._given_budget = forces, games, each, budget
        self._random, self._units = Random(games.scheduler.seed), len(units)
        self._listed = {f"{force.name}.{unit.name}": unit.cost for force in forces for unit in force.units}
        self._rosters = [[(units.index(_stats(unit)), unit) for unit in force.units] for force in forces]
        self._places = [place for roster in self._rosters for place, _ in roster]
        self._costs: list[float] = self._scaled(np.zeros(len(units) + 1)).tolist()
        self._seen: list[Matchup] = []
        self._rough: Prices | None = None
        low = float(np.mean(self._costs))
        if budget and not low <= budget <= _LARGEST_ARMY * low:
            raise SkirmishError(
                f"a budget of {budget:,.10g} must buy from 1 to {_LARGEST_ARMY} average units, "
                f"so give one from {math.ceil(low):,} to {math.floor(_LARGEST_ARMY * low):,}"
            )

    def play(self) -> Study[Prices]:
        size, scheduler = max(30, 12 * self._units), self._games.scheduler
        yield from self._games.drill(lambda random: (self._army(random), self._army(random)))
        scheduler.plan(round(size * self._each * 2 * (_RANDOM_ROUNDS + _SEARCHES + 1.5)))
        for _ in range(_RANDOM_ROUNDS):
            self._refit((yield from self._meet([], size, 0.2)))
        for _ in range(_SEARCHES):
            strong = yield from self._strong_lists(size)
            self._refit((yield from self._meet(strong, size // 2, 0.2)))
        unseen = yield from self._meet([], size // 2, 0.0)
        model, resampled = self._model(self._seen), []
        for _ in range(_RESAMPLES):
            resampled.append(model.fitted(self._random.choices(range(len(self._seen)), k=len(self._seen))))
            yield scheduler.progress(self._so_far)
        names = [list(self._listed)[self._places.index(place)] for place in range(self._units)]
        most = {unit: copies for offer in self._offers(self._budget) for unit, copies in offer.most.items()}
        found = yield from Counters(self._games, names, self._costs, most).find(
            2 * self._each, self._random, self._so_far
        )
        return evolve(self._prices(unseen or self._seen, resampled), unseen=len(unseen), unmendable=found)

    def _so_far(self) -> Prices | None:
        return self._rough

    def _model(self, matchups: Sequence[Matchup]) -> CostModel:
        return CostModel(matchups, self._units, 2 * self._each)

    def _refit(self, latest: list[Matchup]) -> None:
        self._seen += latest
        if not self._seen:
            raise SkirmishError("too few armies of these units fit on the tables; name a larger one with --on")
        model, random = self._model(self._seen), Random(0)
        self._costs = self._scaled(model.fitted()).round(3).clip(0.001).tolist()
        resampled = [model.fitted(random.choices(range(len(self._seen)), k=len(self._seen))) for _ in range(5)]
        self._rough = self._prices(latest or self._seen, resampled)

    def _scaled(self, unknowns: Floats) -> Floats:
        costs, given = np.exp(unknowns[:-1]), np.array([cost or 0 for cost in self._listed.values()])
        by_line = costs[self._places]
        return np.asarray(costs * (given.sum() / by_line[given > 0].sum() if given.any() else 100 / by_line.mean()))

    def _totals(self) -> list[float]:
        return [sum(self._costs[place] * unit.count for place, unit in roster) for roster in self._rosters]

    @property
    def _budget(self) -> float:
        usual = float(np.clip(np.mean(self._totals()), 3 * np.mean(self._costs), 10 * np.mean(self._costs)))
        return round(self._given_budget or usual, 3)

    def _offers(self, budget: float) -> list[Lists]:
        limits = ({place: unit.most for place, unit in roster} for roster in self._rosters)
        return [offer for each in limits if (offer := Lists(each, self._costs, budget, _LARGEST_ARMY)).most]

    def _strong_lists(self, size: int) -> Steps[Prices, list[Army]]:
        """The best that each roster allows at the present costs."""
        if not (offers := self._offers(self._budget)):
            return []
        search = Search(self._games, offers, self._random)
        search.think()
        for _ in range(3):
            yield from search.play_round(size // 4, self._each, self._so_far)
        return [army for offer in offers for army in search.best_of(offer)[:8]]

    def _army(self, random: Random) -> Army:
        """Now and then the budget is stretched, so that even the dearest unit is tried."""
        wanted = self._budget * random.uniform(0.7, 1.15)
        place, line = random.choice(roster := random.choice(self._rosters))
        limits = {each: unit.most for each, unit in roster} | {place: line.most or None}
        offer = Lists(limits, self._costs, max(wanted, self._costs[place]), _LARGEST_ARMY)
        narrowness = 4 if random.random() < 0.25 else 0
        return offer.filled({place: 1}, random, {each: 1e-9 + random.random() ** narrowness for each in offer.most})

    def _rival(self, own: Army, spread: float) -> Army | None:
        """An army of about the same cost. Some `spread` shows what a difference in cost is worth."""
        wanted = cost_of(own, self._costs) * math.exp(self._random.uniform(-spread, spread))
        offers = self._offers(1.04 * wanted) or self._offers(max(self._costs))
        offer = self._random.choice(offers) if offers else None
        rivals = [army for _ in range(6) if offer and (army := offer.drawn(self._random)) != own]
        return min(rivals, key=lambda army: round(abs(cost_of(army, self._costs) - wanted), 6), default=None)

    def _meet(self, strong: list[Army], size: int, spread: float) -> Steps[Prices, list[Matchup]]:
        """Play new match-ups, each on one table from both edges: of the `strong` lists, or else of any."""
        games: dict[Game, None] = {}
        for _ in range(3 * size):
            if len(games) == size:
                break
            own = self._random.choice(strong) if strong else self._army(self._random)
            if theirs := self._rival(own, spread) or self._army(self._random):
                game = Game(min(own, theirs), max(own, theirs), self._random.randrange(len(self._games.tables)))
                if own != theirs and game not in self._games.results:
                    games[game] = None
            yield self._games.scheduler.progress(self._so_far)
        wanted = {each: self._each for game in games for each in (game, game.swapped)}
        played = yield from self._games.play(wanted, self._so_far)
        both = [game for game in games if game in played and game.swapped in played]
        scores = [score_of(game.first, (game, game.swapped), played) for game in both]
        return [Matchup(game.first, game.second, each.value) for game, each in zip(both, scores, strict=True) if each]

    def _prices(self, tested_on: list[Matchup], resampled: list[Floats]) -> Prices:
        model, test = self._model(self._seen), self._model(tested_on)
        fitted, costs = model.fitted(), self._costs
        low, high = np.percentile([self._scaled(each) for each in resampled], [2.5, 97.5], axis=0).round(3).tolist()
        given = np.array([cost or 0 for cost in self._listed.values()])
        own = [given[np.equal(self._places, place)].mean() if given.all() else 1.0 for place in range(self._units)]
        return Prices(
            seed=self._games.scheduler.seed,
            costs={
                name: Estimate(costs[place], min(low[place], costs[place]), max(high[place], costs[place]))
                for name, place in zip(self._listed, self._places, strict=True)
            },
            listed=self._listed,
            error=test.error(fitted),
            listed_error=test.error(model.fitted(held_costs=np.array(own))),
            noise=round(float(np.sqrt(test.scores * (1 - test.scores) / self._each / math.pi).mean()), 6),
            ten_percent=round(float(chance(np.exp(fitted[-1:]) * math.log(1.1))[0]), 6),
            matchups=len(self._seen),
            unseen=0,
            battles=self._games.scheduler.done,
            budget=self._budget,
            drill=self._games.practice,
            totals={
                force.name: (round(total, 3), force.cost)
                for force, total in zip(self._forces, self._totals(), strict=True)
            },
        )
