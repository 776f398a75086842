"""The strongest lists that a roster allows within a budget, and the units that they all take or all leave."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Unpack

import numpy as np
from attrs import frozen

from skirmish.arguments import file_name
from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.findings import Practice, as_json
from skirmish.lab.rosters.circles import circles
from skirmish.lab.rosters.games import Game, Games, Results, blended, score_of
from skirmish.lab.rosters.lists import Army, Lists, army_of, cost_of, size_of
from skirmish.lab.rosters.matchups import as_list, forces_and_tables, read_budget, read_forces
from skirmish.lab.rosters.search import Field, Search, field_of
from skirmish.lab.running.jobs import canonical_form
from skirmish.lab.running.scheduler import Running, battle_count, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.stats.intervals import Estimate, widened
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.model import Force, Scenario
from skirmish.words import listing

MOST_LINES = 100
NEAR_THE_BEST = 0.07
_FOR_EACH_LIST, _FEWEST, _MOST = 500, 6000, 36_000  # battles
_ROUNDS, _MOST_GAMES = 12, 540
_PLAY_OFF, MOST_LISTS = 9, 6
_QUICK_UNITS = 10
_ROUT = 0.95
_EVEN = Estimate(0.5, 0.5, 0.5)


@frozen
class ArmyList:
    """`score` is against the field, of which this list is `share`. A `strong` one is near the best."""

    units: Mapping[str, int]
    cost: float
    score: Estimate
    share: float
    strong: bool


@frozen
class Armies:
    """`lists` come best first. `scores[a][b]` is list a's against list b, where they met; `circles` are places too.

    `against` has the cost of each given enemy, and together they are `against_share` of the field. `choices` counts the
    full lists that the budget allows, or is None if there are over 1,500. The scores are from `confirmed_on` battles.
    """

    seed: int
    roster: str
    budget: float
    tables: tuple[str, ...]
    lists: tuple[ArmyList, ...]
    bargains: tuple[str, ...]
    duds: tuple[str, ...]
    too_dear: tuple[str, ...]  # units that cost more than the whole budget
    scores: tuple[tuple[Estimate | None, ...], ...]
    circles: tuple[tuple[int, ...], ...]
    against: Mapping[str, float | None]
    against_share: float
    choices: int | None
    tried: int
    too_large: int  # lists that found no room on a table
    battles: int
    confirmed_on: int
    drill: Practice | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def armies(
    roster: PathLike,
    budget: float,
    against: Sequence[PathLike] | None = None,
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int | None = None,
    *,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Armies:
    """`against` rosters fight as they are written. `battles` is roughly the total: by default, 500 a possible list."""
    return run_to_end(armies_study(roster, budget, against, on, battles, changes, running))


def armies_study(
    roster: PathLike,
    budget: float,
    against: Sequence[PathLike] | None,
    on: Sequence[PathLike | Scenario] | None,
    battles: int | None,
    changes: Mapping[str, object] | None,
    running: Running,
) -> Study[Armies]:
    """The partial result is that of the play-off, whose scores flatter the lists that it chose."""
    budget, battles = read_budget(budget), None if battles is None else battle_count(battles)
    if len(both := read_forces([file_name("the roster", roster)], quietly=True)) > 1:
        raise SkirmishError(f"{roster} has two forces; name one, as in {roster}:{both[0].name}")
    enemies = [] if against is None else as_list("against", against)
    forces, tables = forces_and_tables([roster, *enemies], on, changes, running.get("store"))
    units = [unit for force in forces for unit in force.units]
    offer = _offer(forces[0], [unit.cost or budget / 10 for unit in units[len(forces[0].units) :]], budget)
    places = itertools.count(len(forces[0].units))
    given = [army_of({next(places): unit.count for unit in force.units}) for force in forces[1:]]
    inputs = {
        "command": "armies",
        "roster": [unstructure(force) for force in forces],
        "budget": budget,
        "table": [canonical_form(table) for table in tables],
        "number of battles": battles,
    }
    with open_scheduler(running, inputs) as scheduler:
        games = Games(scheduler, units, tables)
        yield from games.drill(lambda random: _meeting(offer, given, random))
        search = Search(games, [offer], Random(scheduler.seed), given)
        usual = min(_MOST, max(_FEWEST, _FOR_EACH_LIST * (search.choices or _MOST)))
        return (yield from _Contest(forces, offer, games, search, thrifty=not battles).play(battles or usual))


def _meeting(offer: Lists, given: Sequence[Army], random: Random) -> tuple[Army, Army]:
    own, other = offer.drawn(random), random.choice(given) if given else offer.drawn(random)
    return random.choice(((own, other), (other, own)))


def _offer(force: Force, enemy_costs: list[float], budget: float) -> Lists:
    if len(force.units) > MOST_LINES:
        raise SkirmishError(f"{force.name} has {len(force.units):,} lines, over the limit of {MOST_LINES}")
    if unpriced := [unit.name for unit in force.units if unit.cost is None and unit.most != 0]:
        names = listing(unpriced[:8], "and")
        raise SkirmishError(f"in {force.name}, there is no `cost` for {names}; `skirmish price` can suggest costs")
    for name in (unit.name for unit in force.units if unit.cost == 0 and unit.most is None):
        raise SkirmishError(f"{force.name}.{name} costs nothing; give it a `cost`, or a `most` to limit its copies")
    costs = [unit.cost or 0 for unit in force.units]
    offer = Lists({place: unit.most for place, unit in enumerate(force.units)}, costs + enemy_costs, budget)
    if not offer.most:
        cheapest = min((cost for cost, unit in zip(costs, force.units, strict=True) if unit.most != 0), default=None)
        reason = "every `most` is 0" if cheapest is None else f"its cheapest unit costs {cheapest:,.10g}"
        raise SkirmishError(f"a budget of {budget:,.10g} buys nothing from {force.name}: {reason}")
    return offer


class _Contest:
    """A search, a play-off among the lists that it favours, and then fresh battles for those that are left."""

    def __init__(self, forces: list[Force], offer: Lists, games: Games, search: Search, thrifty: bool) -> None:
        self._forces, self._offer, self._games, self._search = forces, offer, games, search
        self._thrifty = thrifty

    @property
    def _crowding(self) -> float:
        """Lists of many units are slow to set out and to play, so they get fewer games and battles."""
        leaders = self._search.ranked[:MOST_LISTS]
        return min(3, max(1, sum(map(size_of, leaders)) / len(leaders) / _QUICK_UNITS)) if self._thrifty else 1

    def _afforded(self, battles: float) -> int:
        return max(1, round(battles / self._crowding**2))

    def play(self, battles: int) -> Study[Armies]:
        search = self._search
        self._games.scheduler.plan(battles)
        size = max(4, min(_MOST_GAMES, battles // 50) // _ROUNDS)
        for _ in range(_ROUNDS if (search.choices or _MOST) > 4 else 2):
            games = round(size / self._crowding)
            yield from search.play_round(games, self._afforded(0.33 * battles / games / _ROUNDS), lambda: None)
            self._check_room()
            if search.given_share == 1 and search.best_score > _ROUT:
                search.given_share = 0.5
        finalists = list(dict.fromkeys([*(search.leaders if search.given_share < 1 else ()), *search.ranked]))
        del finalists[_PLAY_OFF:]
        even = dict.fromkeys(finalists, 1 / len(finalists))
        results = yield from self._meet(finalists, search.with_given(even), self._afforded(0.2 * battles), lambda: None)
        finalists = self._that_fit(finalists)
        if search.given_share < 1:
            scores = np.array([[self._met(a, b, results).value for b in finalists] for a in finalists])
            leaders = field_of(finalists, scores, MOST_LISTS)
        else:
            finalists.sort(key=lambda army: -self._score(army, search.field, results).value)
            best = self._score(finalists[0], search.field, results).value
            near = sum(self._score(army, search.field, results).value > best - 0.1 for army in finalists)
            leaders = dict.fromkeys(finalists[: min(MOST_LISTS, max(3, near))], 0.0)
        field = search.with_given(leaders)
        rough = self._result(list(leaders), field, results, confirmed=False)
        results = yield from self._meet(list(leaders), field, self._afforded(0.47 * battles), lambda: rough)
        return self._result(self._that_fit(list(leaders)), field, results, confirmed=True)

    def _check_room(self) -> None:
        for force, army in zip(self._forces[1:], self._search.given, strict=True):
            if army in self._games.too_large:
                raise SkirmishError(f"there is no room to deploy {force.name}; name a larger table with --on")
        self._that_fit(self._search.ranked)

    def _that_fit(self, lists: list[Army]) -> list[Army]:
        if fitting := [army for army in lists if army not in self._games.too_large]:
            return fitting
        raise SkirmishError("these lists find no room to deploy; lower the budget, or name a larger table with --on")

    def _meet(
        self, lists: list[Army], field: Field, battles: int, so_far: Callable[[], Armies | None]
    ) -> Steps[Armies, Results]:
        """Each list plays each of the field, the more often the more of the field it is."""
        weights: dict[Game, float] = {}
        for army, rival in itertools.product(lists, field):
            for game in self._games.everywhere(army, rival) if army != rival else ():
                weights[game] = weights.get(game, 0) + field[rival]
        total = sum(weights.values())
        wanted = {game: max(1, round(battles * round(weight / total, 9))) for game, weight in weights.items()}
        return (yield from self._games.play(wanted, so_far))

    def _met(self, army: Army, rival: Army, results: Results) -> Estimate:
        return (army != rival and score_of(army, self._games.everywhere(army, rival), results)) or _EVEN

    def _score(self, army: Army, field: Field, results: Results) -> Estimate:
        return blended((share, self._met(army, rival, results)) for rival, share in field.items())

    def _result(self, lists: list[Army], field: Field, results: Results, confirmed: bool) -> Armies:
        games, offer, search = self._games, self._offer, self._search
        luck = games.practice.luck / math.sqrt(2) if games.practice else 0.0  # each pair plays from both edges
        scores = {army: widened(self._score(army, field, results), luck) for army in lists}
        lists = sorted(lists, key=lambda army: -scores[army].value)
        strong = [army for army in lists if scores[army].value >= scores[lists[0]].value - NEAR_THE_BEST]
        names = [unit.name for unit in self._forces[0].units]
        taken = [sum(dict(army).get(unit, 0) for army in strong) / len(strong) for unit in range(len(names))]
        table = [[score_of(a, games.everywhere(a, b), results) for b in lists] for a in lists]
        wins = {
            (a, b): each.value for a, row in enumerate(table) for b, each in enumerate(row) if each and each.low > 0.52
        }
        return Armies(
            seed=games.scheduler.seed,
            roster=self._forces[0].name,
            budget=offer.budget,
            tables=tuple(each.name for each in games.tables),
            lists=tuple(
                ArmyList(
                    {names[unit]: copies for unit, copies in army},
                    cost_of(army, offer.costs),
                    scores[army],
                    round(field.get(army, 0), 6),
                    army in strong,
                )
                for army in lists
            ),
            bargains=tuple(
                names[unit] for unit, most in offer.most.items() if taken[unit] >= 0.75 * most and search.choices != 1
            ),
            duds=tuple(names[unit] for unit in offer.most if not taken[unit]),
            too_dear=tuple(u.name for n, u in enumerate(self._forces[0].units) if n not in offer.most and u.most != 0),
            scores=tuple(map(tuple, table)),
            circles=tuple(circles(wins, 3)),
            against={force.name: force.cost for force in self._forces[1:]},
            against_share=search.given_share,
            choices=search.choices,
            tried=len({army for game in games.results for army in game[:2]} - set(search.given)),
            too_large=len(games.too_large),
            battles=games.scheduler.done,
            confirmed_on=sum(tally.battles for tally in results.values()) * confirmed,
            drill=games.practice,
        )
