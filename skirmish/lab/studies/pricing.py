"""A fair cost for each unit, fitted to battles between armies drawn at random from the rosters.

The model is that the odds of a win go as a power of the ratio of the two armies' costs.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, Unpack

import numpy as np
from attrs import asdict, evolve, frozen

from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.running.jobs import Job, canonical_form, plain
from skirmish.lab.running.scheduler import Running, Scheduler, battle_count, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.stats.fitting import chance, fit
from skirmish.lab.stats.intervals import Estimate
from skirmish.lab.studies.matchups import by_wounds, forces_and_tables, with_forces
from skirmish.odds.matrices import Floats
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.model import Force, Scenario, Unit

USUAL_BATTLES = 100
MOST_UNITS = 500
_LARGEST_ARMY = 6
_RESAMPLES, _PARTIAL_RESAMPLES = 200, 20

Army = tuple[int, ...]  # places in the list of units, in order


@frozen
class Prices:
    """`error` is the mean miss of the scores that `costs` predict, on `unseen` match-ups kept from the fit.

    `noise` is the part of that which the dice alone would give. `listed_error` is the same for the rosters' own costs,
    or for equal costs if some unit has none. `ten_percent` is the score of an army that costs a tenth more.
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

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def price(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int = USUAL_BATTLES,
    *,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Prices:
    """`battles` is for each match-up. Costs keep the total of those that the rosters list, or else average 100."""
    return run_to_end(price_study(rosters, on, battles, changes, running))


def price_study(
    rosters: Sequence[PathLike],
    on: Sequence[PathLike | Scenario] | None,
    battles: int,
    changes: Mapping[str, object] | None,
    running: Running,
) -> Study[Prices]:
    """There is a new partial result, with rougher intervals, after each of the four rounds of match-ups."""
    forces, tables = forces_and_tables(rosters, on, changes)
    tables = list(map(by_wounds, tables))  # a price must not depend on the price that is listed
    named = {f"{force.name}.{unit.name}": unit for force in forces for unit in force.units}
    lines = {
        name: evolve(plain(unit), name="", names=(), count=1, cost=None, vital=False) for name, unit in named.items()
    }
    units = list(dict.fromkeys(lines.values()))
    if len(units) < 2:
        raise SkirmishError("prices are relative, so they need two or more different units")
    if len(units) > MOST_UNITS:
        raise SkirmishError(f"{len(units):,} different units are over the limit of {MOST_UNITS}; give fewer rosters")
    each = -(-battle_count(battles) // 2)
    inputs = {"command": "price", "roster": [unstructure(unit) for unit in units], "number of battles": each}
    places, listed = [units.index(line) for line in lines.values()], {name: unit.cost for name, unit in named.items()}
    with open_scheduler(running, inputs | {"table": [canonical_form(table) for table in tables]}) as scheduler:
        model = _CostModel(scheduler, units, tables, each)

        @cache
        def rough(played: int) -> Prices | None:
            seen, random = played * 3 // 4, Random(0)  # the study's own draws must not depend on who is looking
            if not seen:
                return None
            return _prices(
                model, listed, places, seen, [model.resampled(seen, random) for _ in range(_PARTIAL_RESAMPLES)]
            )

        def so_far() -> Prices | None:
            return rough(len(model.scores))

        seen, resampled = (yield from model.play_rounds(max(60, 10 * len(units)), so_far)), []
        for _ in range(_RESAMPLES):
            resampled.append(model.resampled(seen, model.random))
            yield scheduler.progress(so_far)
    return _prices(model, listed, places, seen, resampled)


def _prices(
    model: "_CostModel", listed: Mapping[str, float | None], places: list[int], seen: int, resampled: list[Floats]
) -> Prices:
    """`places` says which of the model's units each listed one is."""
    fitted, unseen = model.fitted(np.arange(seen)), np.arange(seen, len(model.scores))
    costs = np.exp([each[places] for each in (fitted, *resampled)])
    given = np.array([cost or 0 for cost in listed.values()])
    costs *= (given.sum() / costs[:, given > 0].sum(axis=1) if given.any() else 100 / costs.mean(axis=1))[:, None]
    low, high = np.percentile(costs[1:], [2.5, 97.5], axis=0)
    own = (
        np.array([given[np.equal(places, place)].mean() for place in range(len(model.units))])
        if given.all()
        else np.ones(len(model.units))
    )
    scores = np.array(model.scores)[unseen]
    return Prices(
        seed=model.scheduler.seed,
        costs={
            name: Estimate(*(round(float(part[n]), 3) for part in (costs[0], low, high)))
            for n, name in enumerate(listed)
        },
        listed=listed,
        error=model.error(fitted, unseen),
        listed_error=model.error(model.fitted(np.arange(seen), np.log(own)), unseen),
        noise=float(np.sqrt(scores * (1 - scores) / model.battles / math.pi).mean()),
        ten_percent=round(float(chance(np.exp(fitted[-1:]) * math.log(1.1))[0]), 6),
        matchups=seen,
        unseen=len(unseen),
        battles=model.scheduler.done,
    )


class _CostModel:
    """The unknowns are the logarithms of each unit's cost, and last of the power."""

    def __init__(self, scheduler: Scheduler, units: list[Unit], tables: list[Scenario], battles: int) -> None:
        self.scheduler, self.units, self.tables, self.battles = scheduler, units, tables, battles
        self.random = Random(scheduler.seed)
        self.matchups: list[tuple[Army, Army]] = []
        self.scores: list[float] = []
        self._counts = np.zeros((0, 2, len(units)))

    def play_rounds(self, size: int, so_far: Callable[[], Prices | None]) -> Steps[Prices, int]:
        """Play the match-ups, and return how many the fit may see. Later ones are closer, as a rout says little."""
        self.scheduler.plan(4 * size * 2 * self.battles)
        costs = np.ones(len(self.units))
        for _ in range(3):
            yield from self._play(size, costs, so_far)
            costs = np.exp(self.fitted(np.arange(len(self.scores)))[:-1]).round(4)
        seen = len(self.scores)
        yield from self._play(size, costs, so_far)
        if not seen or seen == len(self.scores):
            raise SkirmishError("too few armies of these units fit on the tables; name a larger one with --on")
        return seen

    def _army(self) -> Army:
        kinds = self.random.sample(range(len(self.units)), min(len(self.units), self.random.randint(1, 4)))
        return tuple(sorted(self.random.choices(kinds, k=self.random.randint(1, _LARGEST_ARMY))))

    def _play(self, size: int, costs: Floats, so_far: Callable[[], Prices | None]) -> Steps[Prices, None]:
        games: list[Scenario] = []
        known = {frozenset(each) for each in self.matchups}
        size = min(size, math.comb(math.comb(len(self.units) + _LARGEST_ARMY, _LARGEST_ARMY) - 1, 2) // 8)
        for _ in range(5 * size):
            yield self.scheduler.progress(so_far)
            own = self._army()
            wanted = costs[list(own)].sum() * self.random.uniform(0.8, 1.25)
            rivals = [army for _ in range(30) if (army := self._army()) != own and frozenset((own, army)) not in known]
            if not rivals or len(games) == 2 * size:
                continue
            theirs = min(rivals, key=lambda army: round(abs(costs[list(army)].sum() - wanted), 6))
            table, forces = self.random.choice(self.tables), [self._force(own), self._force(theirs)]
            try:
                games += [with_forces(table, *forces), with_forces(table, *forces[::-1])]
            except SkirmishError:
                continue  # the armies do not fit
            known.add(frozenset((own, theirs)))
            self.matchups.append((own, theirs))
        first = self.scheduler.done
        jobs = [
            Job(game, self.scheduler.seed, range(first + n * self.battles, first + (n + 1) * self.battles))
            for n, game in enumerate(games)
        ]
        tallies = yield from self.scheduler.steps(jobs, lambda _: so_far())
        self.scores += [
            (a.score(0).value + b.score(1).value) / 2 for a, b in zip(tallies[::2], tallies[1::2], strict=True)
        ]
        counts = [[np.bincount(army, minlength=len(self.units)) for army in pair] for pair in self.matchups]
        self._counts = np.array(counts, float).reshape(-1, 2, len(self.units))

    def _force(self, army: Army) -> Force:
        order = self.random.sample(army, len(army))  # the order sets where they deploy
        return Force(units=tuple(evolve(self.units[place], name=f"Unit {n}") for n, place in enumerate(order)))

    def _model(self, unknowns: Floats, rows: Any) -> tuple[Floats, Floats]:
        spent, power = self._counts[rows] * np.exp(unknowns[:-1]), np.exp(unknowns[-1])
        totals = spent.sum(axis=2, keepdims=True)
        log_odds, shares = power * np.log(totals[:, 0, 0] / totals[:, 1, 0]), spent / totals
        return log_odds, np.column_stack([power * (shares[:, 0] - shares[:, 1]), log_odds])

    def fitted(self, rows: Any, held_costs: Floats | None = None) -> Floats:
        """With `held_costs`, only the power is fitted."""
        guess = np.append(np.zeros(len(self.units)) if held_costs is None else held_costs, 1.5)
        free = np.append(np.full(len(self.units), held_costs is None), True)

        def model(unknowns: Floats) -> tuple[Floats, Floats]:
            log_odds, slopes = self._model(unknowns, rows)
            return log_odds, slopes * free

        # A match-up counts as ten battles at most: how its armies suit each other matters more than its dice.
        weights = np.full(len(rows), float(min(10, 2 * self.battles)))
        return fit(model, guess, 3.0, np.array(self.scores)[rows], weights)[0]

    def resampled(self, seen: int, random: Random) -> Floats:
        return self.fitted(np.array(random.choices(range(seen), k=seen)))

    def error(self, unknowns: Floats, rows: Any) -> float:
        return round(float(np.abs(chance(self._model(unknowns, rows)[0]) - np.array(self.scores)[rows]).mean()), 6)
