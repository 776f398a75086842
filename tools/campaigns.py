"""Play many campaigns to a medium goal, sensibly and recklessly: python3 tools/campaigns.py [CAMPAIGNS]

The board, the battles, their aftermath and the shop are the game's own. To save time, a table is sized only once for
each warband, mission and rank, and is used again with each job's own leader.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from statistics import median
from typing import Any

from attrs import evolve

from skirmish import Battle, Replay, Scenario
from skirmish.campaign import consequences
from skirmish.campaign.activities import USUAL
from skirmish.campaign.battles import aftermath, missions
from skirmish.campaign.battles.setting_out import set_out
from skirmish.campaign.driver import Driver
from skirmish.campaign.fates import Fates
from skirmish.campaign.jobs import cards, days
from skirmish.campaign.jobs.board import board
from skirmish.campaign.model import Campaign, Job
from skirmish.campaign.steps.start import found
from skirmish.campaign.warband import kit, shop, soldiers
from skirmish.lab.stats.intervals import share
from skirmish.scenario.model import Unit
from skirmish.solo import Dice, Tables, cliches, soloist

LONGEST = 200  # days
_tables = cache(Tables)
_sized: dict[object, Scenario] = {}


def sized_once(warband: Sequence[Unit], place: Any, activity: str, rank: str, *more: Any) -> Scenario:
    hero, leader = warband[0].name, more[3]
    if (key := (tuple(warband[1:]), activity, rank)) not in _sized:
        _sized[key] = missions.draw_up(warband, place, activity, rank, *more)
    own, enemy = (scenario := _sized[key]).forces
    first = next(unit for unit in own.units if unit.name not in ("Cargo", "Ward"))
    units = tuple(evolve(unit, name=hero) if unit is first else unit for unit in own.units)
    foes = tuple(evolve(unit, names=(leader,)) if unit.names else unit for unit in enemy.units)
    return evolve(scenario, forces=(evolve(own, units=units), evolve(enemy, units=foes)))


def begun(seed: int) -> Campaign:
    driver = Driver(found(_tables(), seed))
    driver.answer("length: medium")
    driver.answer("")
    return driver.result.state


def fitness(state: Campaign) -> float:
    return sum(len(troop.going) for troop in state.warband) / sum(
        t.unit.miniatures + t.vacancies for t in state.warband
    )


def shopped(state: Campaign, fates: Fates) -> Campaign:
    """Healing and recruits come first, and gear with what is over."""
    for kind, kept in (("cure", 0), ("recruit", 0), ("tending", 0), ("gear", 8)):
        while ware := next(
            (w for w in shop.wares(state, _tables()) if w.kind == kind and w.price + kept <= state.purse), None
        ):
            state = shop.buy(state, ware, fates)[0]
    for member in soldiers.members(state):
        troop = state.warband[member.troop]
        has_room = (
            not troop.soldier(member.place).gear and sum(bool(each.gear) for each in troop.soldiers) < kit.MOST_GEAR
        )
        if (
            has_room
            and (item := next((n for n, row in enumerate(state.stash) if kit.helps(troop, row)), None)) is not None
        ):
            state = shop.given(state, member, item)[0]
    return state


def sensible(state: Campaign, jobs: Sequence[Job]) -> int | None:
    """The likeliest job, with a liking for the goal's, and a rest if all are long shots."""

    def worth(job: Job) -> float:
        chance = cards.chance_of(state, job) * (fitness(state) ** 2 if job.way == "battle" else 1)
        track = cards.thread_of(state, job)
        return chance * (1 if track.parent is not None else 0.45) + chance * job.pay / 100

    best = max(range(len(jobs)), key=lambda place: worth(jobs[place]))
    is_worn = len(state.hero.injuries) >= 2 or fitness(state) < 0.7
    return None if is_worn and worth(jobs[best]) < 0.3 else best


def reckless(state: Campaign, jobs: Sequence[Job]) -> int | None:
    """The best paid of the goal's jobs, whatever the odds and the warband's state."""
    tracks = [cards.thread_of(state, job) for job in jobs]
    return max(range(len(jobs)), key=lambda place: (tracks[place].parent is not None, jobs[place].pay))


def by_dice(state: Campaign, job: Job, dice: Dice) -> tuple[Campaign, str]:
    """As the forms offer it."""
    (rank, theirs, harder), pool = (
        USUAL[job.rank],
        max(each.dice for each in state.hero.cliches) - len(state.hero.injuries),
    )
    rolls = {
        "test": lambda: cliches.test(pool - harder, dice),
        "contest": lambda: cliches.contest(pool, theirs, dice),
        "check": lambda: soloist.check(rank, dice),
        "duel": lambda: cards.usual_duel(job.rank).fight(dice),
    }
    while (outcome := rolls[job.way]().outcome) == "draw":
        pass
    if outcome in ("failure", "loss") or outcome.startswith("no"):
        return state if job.way == "check" else consequences.injure(state, f"Hurt on day {state.day}")[0], "failure"
    return state, "complication" if outcome in ("complication", "yes-but") else "success"


def play(seed: int, is_sensible: bool) -> dict[str, Any]:
    state, counts = begun(seed), Counter[str]()
    while not state.tracks[0].ending and state.day <= LONGEST:
        dice = Dice(f"{seed}:{state.day}")
        fates = Fates(_tables(), dice, dice)
        if state.hero.is_out:
            state, counts["heroes"] = evolve(state, hero=evolve(state.hero, injuries=())), counts["heroes"] + 1
        state = shopped(state, fates) if is_sensible else state
        jobs = board(state, _tables())
        counts["idle"] += len(jobs) < 3 or not any(ware.price > 0 for ware in shop.wares(state, _tables()))
        if (chosen := (sensible if is_sensible else reckless)(state, jobs)) is None:
            state, counts["rests"] = (
                days.rest(state, jobs, state.hero.injuries[:1], False, fates, dice)[0],
                counts["rests"] + 1,
            )
            continue
        state, job = days.take(state, jobs, chosen)[0], jobs[chosen]
        if job.way == "battle":
            battle = Battle(
                set_out(state, job.activity, job.band, job.leader, len(state.hero.injuries), sized_once),
                seed,
                state.day,
            )
            battle.finish()
            replay = Replay(battle.scenario, seed, state.day, battle.events)
            injury = f"Hurt on day {state.day}" if aftermath.hero_fell(state, replay) else None
            state = aftermath.whole(state, replay, injury, fates, dice)[0]
            chosen_advances = (evolve(t, advances=(*t.advances, *t.offers[:1]), offers=()) for t in state.warband)
            state = evolve(state, warband=tuple(chosen_advances))
            counts.update(battles=1, won=aftermath.result_of(replay) == "success")
        else:
            state, result = by_dice(state, job, dice)
            state = days.end_scene(state, state, result, False, fates, dice)[0]
    return {
        **counts,
        "ending": state.tracks[0].ending,
        "days": state.day,
        "lost": len(state.lost),
        "purse": state.purse,
    }


def report(label: str, played: list[dict[str, Any]]) -> None:
    reached = share(sum(each["ending"] in ("full", "mixed") for each in played), len(played))
    print(f"{label}: {reached.value:.0%} ({reached.low:.0%} to {reached.high:.0%}) of {len(played)} reach the goal")
    endings, idle = Counter(each["ending"] for each in played), sum(each["idle"] for each in played)
    print(f"  Endings: {dict(endings)}; days with nothing to do: {idle}")
    middles = (
        f"{key} {median(each.get(key, 0) for each in played):g}"
        for key in ("days", "battles", "won", "rests", "lost", "heroes", "purse")
    )
    print(f"  Medians: {', '.join(middles)}", flush=True)


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 200)
    with ProcessPoolExecutor() as pool:
        for label, is_sensible in (("Sensible", True), ("Reckless", False)):
            report(label, list(pool.map(play, seeds, [is_sensible] * len(seeds))))
