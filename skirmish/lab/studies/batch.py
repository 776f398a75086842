"""A batch: many battles of one scenario, counted."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Unpack

import numpy as np
from attrs import Factory, asdict, evolve, field, frozen

from skirmish.arguments import expect, expect_number
from skirmish.battle.running import ENDINGS
from skirmish.errors import SkirmishError
from skirmish.lab.drilling.drill import drill, is_ready
from skirmish.lab.drilling.findings import Drill, as_json
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import OnOutcomes, Running, Scheduler, as_stored, battle_count, open_scheduler
from skirmish.lab.running.study import Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, around, share, widened
from skirmish.lab.stats.verdicts import not_simulated, verdict
from skirmish.lab.studies.stalemates import stalemate
from skirmish.scenario import values as v
from skirmish.scenario.model import Scenario
from skirmish.words import suggestion

USUAL_BATTLES = 10_000
_FIRST_LOOK = 2000


@frozen
class UnitRecord:
    """`dealt` and `taken` are mean wounds a battle. `capped` is the share of the unit's pools that the cap cut."""

    survives: Estimate
    dealt: float
    taken: float
    capped: float
    wasted: float  # mean dice a battle lost to the cap


@frozen
class Batch:
    """`score` is the first force's wins plus half the draws. `timeouts` counts battles that reached the round limit.

    `rounds` counts battles by their length. `watch` numbers the typical battle, the closest and the biggest upset.
    `seconds` is the simulation alone. After a `drill`, all is for drilled play, and `score` allows for its luck.
    `costs` has each force's total, or None if one of its units has no cost. A `provisional` batch is the stock
    veteran's, to be looked at while a drill is under way.
    """

    seed: int
    battles: int
    wins: Mapping[str, int]
    draws: int
    timeouts: int
    mean_rounds: float
    endings: Mapping[str, int]
    score: Estimate
    verdict: str
    rounds: Mapping[int, int]
    units: Mapping[str, UnitRecord]
    capped: float
    watch: Mapping[str, int]
    seconds: float = field(eq=False)
    _maps: Mapping[str, Any] = field(eq=False, repr=False)
    drill: Drill | None = None
    costs: Mapping[str, float | None] = Factory(dict)
    provisional: bool = False
    unsimulated: tuple[str, ...] = ()  # specials that are only a text

    def win_share(self, force: str) -> Estimate:
        expect("the force", force, str, "a name")
        if force not in self.wins:
            raise SkirmishError(f"there is no force `{force}`; {suggestion(force, self.wins)}")
        return share(self.wins[force], self.battles)

    def draw_share(self) -> Estimate:
        return share(self.draws, self.battles)

    def to_json(self) -> dict[str, Any]:
        shares = {force: asdict(self.win_share(force)) for force in self.wins}
        plain = as_json(self, "_maps")
        plain["rounds"] = {str(length): count for length, count in self.rounds.items()}
        return {**plain, "win_shares": shares, "draw_share": asdict(self.draw_share())}


def length_of(batch: Batch) -> Estimate:
    spread = sum(count * (length - batch.mean_rounds) ** 2 for length, count in batch.rounds.items())
    return around(batch.mean_rounds, spread / max(1, batch.battles - 1) / batch.battles)


def maps_of(batch: Batch) -> Mapping[str, Any]:
    return batch._maps


def read_share(name: str, typed: float | str, low: float, high: float) -> float:
    expect_number(f"the {name}", typed)
    try:
        return v.Share(low, high).read(typed)
    except v.BadValue:
        example = f"{low * 100:g}% to {high * 100:g}%"
        raise SkirmishError(
            f"the {name} must be from {example}, with its per cent sign, not {v.shown(typed)}"
        ) from None


def simulate(
    scenario: Scenario, battles: int | None = None, *, precision: float | str | None = None, **running: Unpack[Running]
) -> Batch:
    """Play a seed's battles from 0 on: `battles` of them, or 10,000. Both forces first practise, unless `drill=False`.

    With a `precision` such as 0.005, play until every 95% interval of a share is within that much either way, and
    take `battles` as the most allowed.
    """
    return run_to_end(batch_study(scenario, battles, precision, running, first_look=False))


def batch_study(
    scenario: Scenario, battles: int | None, precision: float | str | None, running: Running, first_look: bool = True
) -> Study[Batch]:
    """A partial result is the batch of the battles so far. With a `first_look`, there is a provisional one at once."""
    scenario = as_stored(scenario, running)
    battles, precision = batch_size(battles, precision)
    with open_scheduler(running, batch_inputs(scenario, battles, precision)) as scheduler:
        rough = None
        if first_look and not is_ready(scheduler, scenario):
            rough = yield from _play(scheduler, scenario, min(battles, _FIRST_LOOK), None, None, _as_provisional)
        return (yield from play_batch(scheduler, scenario, battles, precision, meanwhile=rough))


def _as_provisional(batch: Batch) -> Batch:
    return evolve(batch, verdict=f"Provisional, with no drill. {batch.verdict}", provisional=True)


def batch_size(battles: int | None, precision: float | str | None) -> tuple[int, float | None]:
    if precision is None:
        return battle_count(USUAL_BATTLES if battles is None else battles), None
    return battle_count(10**12 if battles is None else battles), read_share("precision", precision, 0.0001, 0.2)


def batch_inputs(scenario: Scenario, battles: int, precision: float | None) -> dict[str, object]:
    return {
        "command": "batch",
        "scenario": canonical_form(scenario),
        "number of battles": battles,
        "precision": precision,
    }


def widest_margin(shares: list[Estimate]) -> float:
    return max(each.margin for each in shares)


def play_batch(
    scheduler: Scheduler,
    scenario: Scenario,
    battles: int,
    precision: float | None,
    on_outcomes: OnOutcomes | None = None,
    meanwhile: Batch | None = None,
) -> Study[Batch]:
    """The seed's own battles are played only once the drill is over. A `precision` cannot narrow its luck."""
    drilled = yield from drill(
        scheduler, [scenario], 0 if precision else battles, so_far=lambda: meanwhile, quietly=True
    )
    found, names = drilled.of(scenario), [force.name for force in scenario.forces]

    def with_drill(batch: Batch) -> Batch:
        if found is None:
            return batch
        score = widened(batch.score, found.luck)
        words = (
            batch.verdict
            if batch.verdict.startswith("Stalemate")
            else _with_caveat(verdict(score, names, found), scenario)
        )
        return evolve(batch, score=score, verdict=words, drill=found)

    return (yield from _play(scheduler, drilled.trained(scenario), battles, precision, on_outcomes, with_drill))


def _play(
    scheduler: Scheduler,
    scenario: Scenario,
    battles: int,
    precision: float | None,
    on_outcomes: OnOutcomes | None,
    finish: Callable[[Batch], Batch],
) -> Study[Batch]:
    def so_far(latest: list[Tally]) -> Batch | None:
        played = tally + latest[0] if latest[0].battles else tally
        return finish(_batch_from(scenario, played, scheduler)) if played.battles else None

    tally, wanted = Tally({}), battles if precision is None else min(battles, 200)
    while tally.battles < wanted:
        job = Job(scenario, scheduler.seed, range(tally.battles, wanted), detail=True)
        tally += (yield from scheduler.steps([job], so_far, on_outcomes))[0]
        margin = widest_margin([tally.score(), *(share(count, tally.battles) for count in tally["winners"].tolist())])
        if precision and margin > precision:
            needed = min(battles, math.ceil(tally.battles * (margin / precision) ** 2 * 1.005))
            scheduler.plan(needed - tally.battles)
            wanted = min(needed, 8 * tally.battles)
    return finish(_batch_from(scenario, tally, scheduler))


def _with_caveat(words: str, scenario: Scenario) -> str:
    return " ".join((words, *not_simulated([scenario])))


def _batch_from(scenario: Scenario, tally: Tally, scheduler: Scheduler) -> Batch:
    battles = tally.battles
    columns = (tally[key].tolist() for key in ("survived", "dealt", "taken", "pools", "capped", "wasted"))
    units = {
        each.address: UnitRecord(
            share(lived, battles), dealt / battles, taken / battles, cut / max(1, pools), lost / battles
        )
        for each, lived, dealt, taken, pools, cut, lost in zip(scenario.fielded(), *columns, strict=True)
        if not each.summoned
    }
    return Batch(
        seed=scheduler.seed,
        battles=battles,
        wins=tally.wins(scenario),
        draws=tally.draws,
        timeouts=int(tally["timeouts"]),
        mean_rounds=tally.mean_rounds,
        endings={ending: count for ending, count in zip(ENDINGS, tally["endings"].tolist(), strict=True) if ending},
        score=tally.score(),
        verdict=_with_caveat(stalemate(scenario, tally) or verdict(tally.score(), [*scenario.costs]), scenario),
        rounds={length: count for length, count in enumerate(tally["rounds"].tolist()) if count},
        units=units,
        capped=int(tally["capped"].sum()) / max(1, int(tally["pools"].sum())),
        watch=worth_watching(tally),
        seconds=scheduler.seconds,
        maps={key: tally[key] for key in ("deaths", "shots")},
        costs=scenario.costs,
        unsimulated=scenario.rulebook.unsimulated,
    )


def worth_watching(tally: Tally) -> dict[str, int]:
    """The commonest result at its median margin, the narrowest win, and the underdog's widest."""
    counts, examples, winners = tally["margins"], tally["examples"], tally["winners"]
    usual, underdog = int(winners.argmax()), int(winners[1] <= winners[0])
    watch = {"typical": examples[usual, np.searchsorted(counts[usual].cumsum(), winners[usual] / 2)]}
    won = np.flatnonzero(counts[:2].sum(axis=0))
    watch["closest"] = examples[:2, won[0]].min() if len(won) else examples[2, 0]
    if winners[underdog]:
        watch["upset"] = examples[underdog, np.flatnonzero(counts[underdog])[-1]]
    return {key: int(battle) for key, battle in watch.items()}
