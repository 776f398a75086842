"""The strongest lists that a roster allows within a budget, and the units that they all take or all leave."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Unpack

import numpy as np
from attrs import evolve, frozen

from skirmish.arguments import file_name
from skirmish.errors import SkirmishError
from skirmish.files import PathLike
from skirmish.lab.drilling.findings import BriefPractice, Practice, as_json
from skirmish.lab.rosters.arena import Arena, Pairing, Results, score_of
from skirmish.lab.rosters.circles import circles
from skirmish.lab.rosters.matchups import (
    as_list,
    game_in,
    loose_game,
    pass_on_warnings,
    read_budget,
    read_forces,
    tables_of,
)
from skirmish.lab.rosters.offers import Takings, offer_of
from skirmish.lab.rosters.search import Field, Search, field_of
from skirmish.lab.running.scheduler import Running, battle_count, open_scheduler
from skirmish.lab.running.study import Steps, Study, run_to_end
from skirmish.lab.stats.intervals import Estimate, blended, widened
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.games.catalogue import Catalogue
from skirmish.scenario.games.checks import expect_playable
from skirmish.scenario.games.lists import Army, Lists, cost_of, size_of
from skirmish.scenario.games.model import Wargame
from skirmish.scenario.model import Scenario

NEAR_THE_BEST = 0.07
_FOR_EACH_LIST, _FEWEST, _MOST = 500, 6000, 36_000  # battles
_FOR_A_FACTION = 18_000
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
    drill: Practice | BriefPractice | None = None
    always: tuple[str, ...] = ()  # in every strong list, though no limit says so

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


@frozen
class GameArmies:
    factions: Mapping[str, Armies]

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def armies(
    roster: PathLike,
    budget: float | None = None,
    against: Sequence[PathLike] | None = None,
    on: Sequence[PathLike | Scenario] | None = None,
    battles: int | None = None,
    *,
    changes: Mapping[str, object] | None = None,
    **running: Unpack[Running],
) -> Armies | GameArmies:
    """`against` rosters fight as they are written. `battles` is roughly the total: by default, 500 a possible list.

    A game needs none of the three. Each of its factions is searched in turn, against the others.
    """
    battles = None if battles is None else battle_count(battles)
    if game := game_in([file_name("the roster", roster)], on, changes):
        if against:
            raise SkirmishError("a game's factions play each other, so it takes no --against")
        return run_to_end(
            _game_study(game if budget is None else evolve(game, budget=read_budget(budget)), battles, running)
        )
    if budget is None:
        raise SkirmishError("a roster needs a --budget, which is the most that a list may cost")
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
    game = loose_game([roster, *enemies], on, changes, running.get("store"))
    catalogue = Catalogue(game.factions, [0])
    costs = [way.unit.equipped.cost or (budget / 10 if way.faction else 0) for way in catalogue.ways]
    offer = offer_of(game, catalogue, 0, costs, budget)
    rivals = {faction: catalogue.written(faction) for faction in range(1, len(game.factions))}
    pass_on_warnings(game)
    with open_scheduler(running, _inputs(game, budget, battles)) as scheduler:
        arena = Arena(scheduler, game, catalogue, budget)
        yield from arena.drill(lambda random: _meeting(offer, list(rivals.values()), random))
        return (yield from _Contest(0, rivals, offer, arena).play(battles, _MOST))


def _game_study(game: Wargame, battles: int | None, running: Running) -> Steps[Armies, GameArmies]:
    budget = game.budget or max(role.budget or 0 for mission in game.missions for role in mission.table.forces)
    if not budget:
        raise SkirmishError(f"{game.name} has no `budget`; give it one, or add --budget")
    game, factions = evolve(game, budget=budget), range(len(game.factions))
    expect_playable(game)
    catalogue = Catalogue(game.factions, factions)
    costs = [way.unit.equipped.cost or 0 for way in catalogue.ways]
    offers = [offer_of(game, catalogue, faction, costs, budget) for faction in factions]
    pass_on_warnings(game)

    def meeting(random: Random) -> tuple[Army, Army]:
        first, second = random.sample(offers, 2) if offers[1:] else offers * 2
        return first.drawn(random), second.drawn(random)

    with open_scheduler(running, _inputs(game, budget, battles)) as scheduler:
        arena, found = Arena(scheduler, game, catalogue, budget), {}
        yield from arena.drill(meeting)
        for faction, offer in enumerate(offers):
            arena.results = {}
            rivals = {n: catalogue.written(n) or offers[n].drawn(Random(0)) for n in factions if n != faction}
            contest = _Contest(faction, rivals, offer, arena)
            later = (len(offers) - faction - 1) * (battles or _FOR_A_FACTION)
            found[game.factions[faction].name] = yield from contest.play(battles, _FOR_A_FACTION, later)
        return GameArmies(found)


def _inputs(game: Wargame, budget: float, battles: int | None) -> dict[str, object]:
    return {
        "command": "armies",
        "roster": [unstructure(force) for force in game.factions],
        "budget": budget,
        "table": tables_of(game),
        "number of battles": battles,
        "set of limits": [unstructure(limit) for limit in game.limits],
    }


def _meeting(offer: Lists, given: Sequence[Army], random: Random) -> tuple[Army, Army]:
    own, other = offer.drawn(random), random.choice(given) if given else offer.drawn(random)
    return random.choice(((own, other), (other, own)))


class _Contest:
    """A search, a play-off among the lists that it favours, and then fresh battles for those that are left."""

    def __init__(self, faction: int, rivals: Mapping[int, Army], offer: Lists, arena: Arena) -> None:
        self._faction, self._offer, self._arena = faction, offer, arena
        self._rivals = [arena.catalogue.factions[each] for each in rivals]
        self._search = Search(arena, [offer], Random(arena.scheduler.seed), list(rivals.values()))
        self._thrifty, self._before = True, 0

    @property
    def _crowding(self) -> float:
        """Lists of many units are slow to set out and to play, so they get fewer games and battles."""
        leaders = self._search.ranked[:MOST_LISTS]
        return min(3, max(1, sum(map(size_of, leaders)) / len(leaders) / _QUICK_UNITS)) if self._thrifty else 1

    def _afforded(self, battles: float) -> int:
        return max(1, round(battles / self._crowding**2))

    def play(self, wanted: int | None, most: int, later: int | None = None) -> Study[Armies]:
        """In a game, `later` is how many battles are to follow, for the time left."""
        search, self._thrifty = self._search, not wanted
        battles = wanted or min(most, max(_FEWEST, _FOR_EACH_LIST * (search.choices or _MOST)))
        self._before = self._arena.scheduler.done if later is not None else 0  # a game's drill is for all its factions
        self._arena.scheduler.plan(battles + (later or 0))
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
        for force, army in zip(self._rivals, self._search.given, strict=True):
            if army in self._arena.too_large:
                raise SkirmishError(f"there is no room to deploy {force.name}; name a larger table with --on")
        self._that_fit(self._search.ranked)

    def _that_fit(self, lists: list[Army]) -> list[Army]:
        if fitting := [army for army in lists if army not in self._arena.too_large]:
            return fitting
        raise SkirmishError("these lists find no room to deploy; lower the budget, or name a larger table with --on")

    def _meet(
        self, lists: list[Army], field: Field, battles: int, so_far: Callable[[], Armies | None]
    ) -> Steps[Armies, Results]:
        """Each list plays each of the field, the more often the more of the field it is."""
        weights: dict[Pairing, float] = {}
        for army, rival in itertools.product(lists, field):
            for game in self._arena.everywhere(army, rival) if army != rival else ():
                weights[game] = weights.get(game, 0) + field[rival]
        total = sum(weights.values())
        wanted = {game: max(1, round(battles * round(weight / total, 9))) for game, weight in weights.items()}
        return (yield from self._arena.play(wanted, so_far))

    def _met(self, army: Army, rival: Army, results: Results) -> Estimate:
        return (army != rival and score_of(army, self._arena.everywhere(army, rival), results)) or _EVEN

    def _score(self, army: Army, field: Field, results: Results) -> Estimate:
        return blended((share, self._met(army, rival, results)) for rival, share in field.items())

    def _result(self, lists: list[Army], field: Field, results: Results, confirmed: bool) -> Armies:
        games, offer, search = self._arena, self._offer, self._search
        luck = games.practice.luck / math.sqrt(2) if games.practice else 0.0  # each pair plays from both edges
        scores = {army: widened(self._score(army, field, results), luck) for army in lists}
        lists = sorted(lists, key=lambda army: -scores[army].value)
        strong = [army for army in lists if scores[army].value >= scores[lists[0]].value - NEAR_THE_BEST]
        catalogue, takings = games.catalogue, Takings(games.catalogue, offer, strong)
        table = [[score_of(a, games.everywhere(a, b), results) for b in lists] for a in lists]
        wins = {
            (a, b): each.value for a, row in enumerate(table) for b, each in enumerate(row) if each and each.low > 0.52
        }
        return Armies(
            seed=games.scheduler.seed,
            roster=catalogue.factions[self._faction].name,
            budget=offer.budget,
            tables=tuple(each.name for each in games.tables),
            lists=tuple(
                ArmyList(
                    {catalogue.ways[unit].unit.title: copies for unit, copies in army},
                    cost_of(army, offer.costs),
                    scores[army],
                    round(field.get(army, 0), 6),
                    army in strong,
                )
                for army in lists
            ),
            bargains=takings.bargains if search.choices != 1 else (),
            duds=takings.never,
            too_dear=takings.beyond_reach(self._faction),
            scores=tuple(map(tuple, table)),
            circles=tuple(circles(wins, 3)),
            against={force.name: force.cost for force in self._rivals},
            against_share=search.given_share,
            choices=search.choices,
            tried=len({army for game in games.results for army in game[:2]} - set(search.given)),
            too_large=len(games.too_large),
            battles=games.scheduler.done - self._before,
            confirmed_on=sum(tally.battles for tally in results.values()) * confirmed,
            drill=games.practice,
            always=takings.always if search.choices != 1 else (),
        )
