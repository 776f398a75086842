"""A quick battle's odds, and evening them by reinforcing the weaker force.

There is no drill, as the battle will be watched with none.
"""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from skirmish.battle.story.names import does, is_plural
from skirmish.errors import SkirmishError
from skirmish.lab.running.jobs import Job
from skirmish.lab.running.scheduler import Running, Scheduler, open_scheduler
from skirmish.lab.running.study import Steps, Study
from skirmish.lab.stats.intervals import Estimate
from skirmish.limits import MOST_MINIATURES, MOST_UNITS
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario, Unit
from skirmish.words import count, listing, percent

BATTLES = 1000
_NEAR_ENOUGH, _LOPSIDED = 0.04, 0.1
Units = tuple[Unit, ...]


@frozen
class Odds:
    """`score` is the first force's. `changes` says how the forces were evened."""

    scenario: Scenario
    score: Estimate
    battles: int
    changes: tuple[str, ...] = ()

    @property
    def is_lopsided(self) -> bool:
        return abs(self.score.value - 0.5) > _LOPSIDED

    @property
    def method(self) -> str:
        return f"± {max(1, round(100 * self.score.margin))}, from {count(self.battles, 'undrilled battle')}"

    def __str__(self) -> str:
        (first, second), value = self.scenario.forces, self.score.value
        shares = f"{first.name} {percent(value, 0)}, {second.name} {percent(1 - value, 0)}"
        return f"{shares} ({self.method})."


def odds_study(scenario: Scenario, even: bool, running: Running) -> Study[Odds]:
    """The odds that it gives are from other battles than those by which it evened the forces."""
    with open_scheduler(running | {"drill": False}, {}) as scheduler:
        yield scheduler.progress(lambda: None)
        battles = max(100, min(BATTLES, 20 * BATTLES // len(scenario.mustered())))
        final = (yield from _Search(scheduler, scenario, battles // 3).run()) if even else scenario
        (tally,) = yield from scheduler.steps([Job(final, scheduler.seed, range(battles, 2 * battles))], lambda _: None)
        return Odds(final, tally.score(), battles, tuple(_changes(scenario, final)))


class _Search:
    def __init__(self, scheduler: Scheduler, scenario: Scenario, battles: int) -> None:
        self._scheduler, self._scenario, self._battles = scheduler, scenario, battles
        self._scores: dict[Scenario, float] = {}
        self._weaker = 0

    def _score(self, scenario: Scenario, battles: int = 0) -> Steps[Odds, float]:
        """The weaker force's."""
        if battles or scenario not in self._scores:
            job = Job(scenario, self._scheduler.seed, range(battles or self._battles))
            self._scores[scenario] = (yield from self._scheduler.steps([job], lambda _: None))[0].score().value
        return abs(self._weaker - self._scores[scenario])

    def run(self) -> Steps[Odds, Scenario]:
        """Whole units are added first. If twice as many are too few, the stronger loses some. Miniatures come last."""
        best = self._scenario
        self._weaker = int((yield from self._score(best)) > 0.5)
        for side, steps in (
            (self._weaker, _more_units),
            (1 - self._weaker, _fewer_units),
            (self._weaker, _more_miniatures),
        ):
            if abs((yield from self._score(best)) - 0.5) < _NEAR_ENOUGH:
                break
            best, overshot = yield from self._last_behind(best, side, list(steps(best.forces[side].units)))
            if overshot and steps is _more_units:
                best, _ = yield from self._last_behind(best, side, list(_more_miniatures(best.forces[side].units)))
                break
        for scenario in (nearest := sorted(self._scores, key=lambda each: abs(self._scores[each] - 0.5))[:3]):
            yield from self._score(scenario, 3 * self._battles)
        return min(nearest, key=lambda each: abs(self._scores[each] - 0.5))

    def _last_behind(self, start: Scenario, side: int, ladder: Sequence[Units]) -> Steps[Odds, tuple[Scenario, bool]]:
        """The last rung on which the weaker force is still behind, and whether a later one put it ahead."""
        low, high, behind, overshot = -1, len(ladder), start, False
        while high - low > 1:
            middle = (low + high) // 2
            forces = tuple(evolve(f, units=ladder[middle]) if n == side else f for n, f in enumerate(start.forces))
            try:
                scenario = changed(evolve(start, forces=forces), {})
            except SkirmishError:  # they do not fit
                high = middle
                continue
            if (yield from self._score(scenario)) < 0.5:
                low, behind = middle, scenario
            else:
                high, overshot = middle, True
        return behind, overshot


def _rank_and_file(units: Units) -> list[int]:
    """The lines that may be copied, the most numerous first. Leaders count only if there are no others."""
    fielded = [n for n, unit in enumerate(units) if unit.count]
    common = [n for n in fielded if not (units[n].vital or units[n].aura.gives or units[n].names or units[n].most == 1)]
    return sorted(
        common or [n for n in fielded if not units[n].vital], key=lambda n: -units[n].count * units[n].miniatures
    )


def _with(units: Units, place: int, unit: Unit) -> Units:
    return *units[:place], unit, *units[place + 1 :]


def _more_units(units: Units) -> Iterator[Units]:
    places, fielded = _rank_and_file(units), sum(unit.count for unit in units)
    for step in range(min(max(4, fielded), MOST_UNITS - fielded) if places else 0):
        place = places[step % len(places)]
        yield (units := _with(units, place, evolve(units[place], count=units[place].count + 1, most=None)))


def _fewer_units(units: Units) -> Iterator[Units]:
    places = _rank_and_file(units)[::-1]
    for place in places * max((units[n].count for n in places), default=0):
        if units[place].count and sum(unit.count for unit in units) > 1:
            yield (units := _with(units, place, evolve(units[place], count=units[place].count - 1, least=0)))


def _more_miniatures(units: Units) -> Iterator[Units]:
    """A force of lone figures gains wounds instead."""
    groups = [n for n, unit in enumerate(units) if unit.count and 1 < unit.miniatures < MOST_MINIATURES - 6]
    groups = [n for n in groups if 2 * units[n].miniatures > max(units[other].miniatures for other in groups)]
    for place in (groups or [n for n, unit in enumerate(units) if unit.count and max(unit.wounds_each) < 90]) * 6:
        unit, wounds = units[place], units[place].wounds_each
        more = (*wounds, wounds[-1]) if groups else tuple(each + 1 for each in wounds)
        yield (
            units := _with(
                units, place, evolve(unit, miniatures=len(more), wounds=more if len(set(more)) > 1 else more[0])
            )
        )


def _changes(before: Scenario, after: Scenario) -> Iterator[str]:
    for was, now in zip(before.forces, after.forces, strict=True):
        gains, losses = list[str](), list[str]()
        for old, new in zip(was.units, now.units, strict=True):
            if copies := new.count - old.count:
                some = (
                    f"{count(abs(copies), 'unit')} of"
                    if new.miniatures > 1 or is_plural(new.name)
                    else f"{abs(copies)} ×"
                )
                (gains if copies > 0 else losses).append(f"{some} {new.name}")
            if more := new.miniatures - old.miniatures:
                gains.append(f"{count(more, 'miniature')} for {'each unit of ' if new.count > 1 else ''}{new.name}")
            elif more := new.wounds_each[0] - old.wounds_each[0]:
                gains.append(f"{count(more, 'wound')} for {new.name}")
        yield from (
            f"{does(now.name, verb)} {listing(items, 'and')}."
            for verb, items in (("gain", gains), ("lose", losses))
            if items
        )
