"""A batch: many battles of one scenario, counted."""

import math
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from attrs import Factory, asdict, evolve, field, frozen

from skirmish.arguments import expect, expect_flags, expect_number
from skirmish.battle.running import ENDINGS
from skirmish.errors import SkirmishError
from skirmish.lab.drilling.findings import Drill, as_json, findings
from skirmish.lab.drilling.mixing import widened
from skirmish.lab.drilling.practice import Practice
from skirmish.lab.running.jobs import Job, canonical_form
from skirmish.lab.running.scheduler import OnOutcomes, Running, Scheduler, as_stored, battle_count, open_scheduler
from skirmish.lab.running.study import Study, run_to_end
from skirmish.lab.running.tally import Tally
from skirmish.lab.stats.intervals import Estimate, around, share
from skirmish.lab.stats.verdicts import verdict
from skirmish.scenario import values as v
from skirmish.scenario.model import Scenario
from skirmish.words import suggestion

USUAL_BATTLES = 10_000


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
    `costs` has each force's total, or None if one of its units has no cost.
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
    scenario: Scenario,
    battles: int | None = None,
    *,
    precision: float | str | None = None,
    drill: bool = False,
    **running: Unpack[Running],
) -> Batch:
    """Play a seed's battles from 0 on: `battles` of them, or 10,000.

    With a `precision` such as 0.005, play until every 95% interval of a share is within that much either way, and
    take `battles` as the most allowed. With `drill`, both forces first practise the scenario.
    """
    expect_flags(drill=drill)
    return run_to_end(batch_study(scenario, battles, precision, running, drill))


def batch_study(
    scenario: Scenario, battles: int | None, precision: float | str | None, running: Running, drill: bool = False
) -> Study[Batch]:
    """A partial result is the batch of the battles so far."""
    scenario = as_stored(scenario, running)
    battles, precision = batch_size(battles, precision)
    with open_scheduler(running, batch_inputs(scenario, battles, precision, drill)) as scheduler:
        return (yield from (play_drilled if drill else play_batch)(scheduler, scenario, battles, precision))


def batch_size(battles: int | None, precision: float | str | None) -> tuple[int, float | None]:
    if precision is None:
        return battle_count(USUAL_BATTLES if battles is None else battles), None
    return battle_count(10**12 if battles is None else battles), read_share("precision", precision, 0.0001, 0.2)


def batch_inputs(scenario: Scenario, battles: int, precision: float | None, drill: bool = False) -> dict[str, object]:
    return {
        "command": "batch --drill" if drill else "batch",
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
) -> Study[Batch]:
    def so_far(latest: list[Tally]) -> Batch | None:
        played = tally + latest[0] if latest[0].battles else tally
        return _batch_from(scenario, played, scheduler) if played.battles else None

    tally, wanted = Tally({}), battles if precision is None else min(battles, 200)
    while tally.battles < wanted:
        job = Job(scenario, scheduler.seed, range(tally.battles, wanted), detail=True)
        tally += (yield from scheduler.steps([job], so_far, on_outcomes))[0]
        margin = widest_margin([tally.score(), *(share(count, tally.battles) for count in tally["winners"].tolist())])
        if precision and margin > precision:
            needed = min(battles, math.ceil(tally.battles * (margin / precision) ** 2 * 1.005))
            scheduler.plan(needed - tally.battles)
            wanted = min(needed, 8 * tally.battles)
    return _batch_from(scenario, tally, scheduler)


def play_drilled(
    scheduler: Scheduler,
    scenario: Scenario,
    battles: int,
    precision: float | None,
    on_outcomes: OnOutcomes | None = None,
) -> Study[Batch]:
    """The seed's own battles are played only once the drill is over. A `precision` cannot narrow its luck."""
    (drilled,) = yield from Practice(scheduler).drill([scenario], then=0 if precision else 2 * battles)
    batch = yield from play_batch(scheduler, drilled.scenario, battles, precision, on_outcomes)
    (before,) = yield from scheduler.steps([Job(scenario, scheduler.seed, range(batch.battles))], lambda _: None)
    drill = yield from findings(scheduler, scenario, drilled, before.score())
    score, names = widened(batch.score, drilled.luck), [force.name for force in scenario.forces]
    words = verdict(score, names, unsure="No clear favourite")
    return evolve(batch, score=score, verdict=words, seconds=scheduler.seconds, drill=drill)


def _batch_from(scenario: Scenario, tally: Tally, scheduler: Scheduler) -> Batch:
    battles = tally.battles
    columns = (tally[key].tolist() for key in ("survived", "dealt", "taken", "pools", "capped", "wasted"))
    units = {
        each.address: UnitRecord(
            share(lived, battles), dealt / battles, taken / battles, cut / max(1, pools), lost / battles
        )
        for each, lived, dealt, taken, pools, cut, lost in zip(scenario.fielded(), *columns, strict=True)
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
        verdict=verdict(tally.score(), [force.name for force in scenario.forces]),
        rounds={length: count for length, count in enumerate(tally["rounds"].tolist()) if count},
        units=units,
        capped=int(tally["capped"].sum()) / max(1, int(tally["pools"].sum())),
        watch=_worth_watching(tally),
        seconds=scheduler.seconds,
        maps={key: tally[key] for key in ("deaths", "shots")},
        costs=scenario.costs,
    )


def _worth_watching(tally: Tally) -> dict[str, int]:
    """The commonest result at its median margin, the narrowest win, and the underdog's widest."""
    counts, examples, winners = tally["margins"], tally["examples"], tally["winners"]
    usual, underdog = int(winners.argmax()), int(winners[1] <= winners[0])
    watch = {"typical": examples[usual, np.searchsorted(counts[usual].cumsum(), winners[usual] / 2)]}
    won = np.flatnonzero(counts[:2].sum(axis=0))
    watch["closest"] = examples[:2, won[0]].min() if len(won) else examples[2, 0]
    if winners[underdog]:
        watch["upset"] = examples[underdog, np.flatnonzero(counts[underdog])[-1]]
    return {key: int(battle) for key, battle in watch.items()}
