"""Events laid out in time, so that any moment can be drawn on its own and the playhead can move either way."""

import bisect
import math
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve, frozen

from skirmish.battle.narration import Narrator
from skirmish.battle.position import Position, after, after_roll, opening
from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario
from skirmish.tabletop.table.formation import rings
from skirmish.tabletop.table.moment import CANCELLED, Marker, Moment, agility_rolls

_PAUSES: dict[type, float] = {
    **dict.fromkeys((e.FearTest, e.ArrivalRoll), 1.8),
    e.SpecialRoll: 1.2,
    **dict.fromkeys((e.WoundChange, e.Gain, e.CounterChange, e.UsedUp), 0.6),
    **dict.fromkeys((e.NewRound, e.Score, e.Arrival, e.Passes, e.Pass, e.PickUp, e.Drop), 0.8),
    **dict.fromkeys((e.End, e.Reveal, e.HeldUp), 0.6),
    e.Departure: 0.5,
    e.Activation: 0.45,
}
_ROLLS = e.Shot | e.Bout | e.FearTest | e.ArrivalRoll | e.SpecialRoll
_IN_ACTIVATION = e.Move | e.Shot | e.Bout | e.FearChange | e.Departure | e.Reveal | e.PickUp | e.Drop
_OF_SPECIALS = e.SpecialActs | e.SpecialRoll | e.WoundChange | e.Gain | e.MayMove | e.UsedUp


@frozen
class Beat:
    event: e.Event
    start: float
    stages: tuple[float, ...]  # seconds for each
    before: Position
    lines: int  # of the log, up to and including its own
    fallen: int  # markers on the table before it
    roll: int | None  # the latest beat with dice
    activation: int | None  # the beat that opened its activation

    @property
    def end(self) -> float:
        return self.start + sum(self.stages)


def _stages(event: e.Event) -> tuple[float, ...]:
    rolls = agility_rolls(event)
    if isinstance(event, e.Shot | e.Bout):
        pace = 0.25 if isinstance(event, e.Bout) and not any(roll.hits for _, roll in rolls) else 1.0
        hurry = min(1.0, 8 / max(1, len(rolls)))
        stages = [0.7, 0.8, 1.0, *((0.65 if roll.hits else 0.35) * hurry for _, roll in rolls), 0.7]
        return tuple(seconds * pace for seconds in stages)
    if isinstance(event, e.Move):
        return (min(1.6, 0.35 + event.cost / 14),)
    if isinstance(event, e.SpecialActs):
        return (0.0 if event.passive else 0.7,)
    return (_PAUSES.get(type(event), 0.0),)


class Timeline:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.beats: list[Beat] = []
        self.landmarks: list[Beat] = []  # new rounds and units lost
        self.log: list[tuple[str, int | None]] = []  # each line, and the side that it heads an activation for
        self._fielded = {each.address: each for each in scenario.fielded()}
        self._fallen: list[Marker] = []
        self._position = opening(scenario)

    @property
    def length(self) -> float:
        return self.beats[-1].end if self.beats else 0.0

    def show(self, events: Sequence[e.Event]) -> None:
        """Make the beats match `events`, keeping those that already do."""
        kept = next(
            (n for n, (beat, event) in enumerate(zip(self.beats, events, strict=False)) if beat.event is not event),
            None,
        )
        kept = min(len(self.beats), len(events)) if kept is None else kept
        if kept < len(self.beats):
            self._position = self.beats[kept].before
            del self._fallen[self.beats[kept].fallen :], self.beats[kept:]
            del self.log[self.beats[-1].lines if self.beats else 0 :]
        narrator = Narrator(self.scenario, self._position.points)
        for event in events[kept:]:
            self._add(event, narrator)
        self.landmarks = [beat for beat in self.beats if isinstance(beat.event, e.NewRound | e.Departure)]

    def _add(self, event: e.Event, narrator: Narrator) -> None:
        number, last = len(self.beats), self.beats[-1] if self.beats else None
        side = self._fielded[event.unit].side if isinstance(event, e.Activation) else None
        self.log += [(line, side) for line in narrator.tell(event) if line and not isinstance(event, e.Deployment)]
        roll = number if isinstance(event, _ROLLS) else last.roll if last else None
        ongoing = isinstance(event, _IN_ACTIVATION | _OF_SPECIALS) or (isinstance(event, e.Score) and event.unit)
        activation = number if side is not None else last.activation if last and ongoing else None
        counts = len(self.log), len(self._fallen)
        self.beats.append(Beat(event, self.length, _stages(event), self._position, *counts, roll, activation))
        for struck, each in agility_rolls(event):
            if not each.wounds_left:
                (x, y), (dx, dy) = self._position.units[struck].at, rings(self._fielded[struck].unit)[each.miniature]
                self._fallen.append(Marker((x + dx, y + dy), struck))
        if isinstance(event, e.WoundChange) and not event.wounds_left:
            (x, y), (dx, dy) = (
                self._position.units[event.unit].at,
                rings(self._fielded[event.unit].unit)[event.miniature],
            )
            self._fallen.append(Marker((x + dx, y + dy), event.unit))
        self._position = after(self._position, event)

    def beat_at(self, time: float) -> int:
        """How many beats are over by this time."""
        return bisect.bisect_right(self.beats, time + 1e-9, key=lambda beat: beat.end)

    def stops(self) -> list[float]:
        """The times between activations, for stepping."""
        turns = (beat.start for beat in self.beats if isinstance(beat.event, e.Activation | e.Pass | e.FreeMove))
        return sorted({0.0, self.length, *turns})

    def pauses(self) -> list[tuple[float, e.Event, Position]]:
        """Each time at which the battle rests between activations, with the event before and the position then."""
        afterwards = [*(beat.before for beat in self.beats[1:]), self._position]
        pairs = zip(self.beats, afterwards, strict=False)
        return [(beat.end, beat.event, position) for beat, position in pairs if e.is_pause(beat.event)]

    def moment(self, time: float) -> Moment:
        number = self.beat_at(time)
        if number < len(self.beats) and time > self.beats[number].start + 1e-9:
            return self._during(self.beats[number], time)
        last = self.beats[number - 1] if number else None
        upcoming = self.beats[number] if number < len(self.beats) else None
        roll = self.beats[last.roll] if last and last.roll is not None else None
        fallen = self._fallen[: upcoming.fallen if upcoming else None]
        position = upcoming.before if upcoming else self._position
        stage, lines = len(roll.stages) + 3 if roll else 0, last.lines if last else 0
        return Moment(position, None, None, roll.event if roll else None, stage, fallen, lines)

    def _during(self, beat: Beat, time: float) -> Moment:
        event, position, fallen, lines = beat.event, beat.before, beat.fallen, beat.lines
        roll = None if beat.roll is None else self.beats[beat.roll]
        stage, phase = len(roll.stages) + 3 if roll else 0, 0.0
        if isinstance(event, e.Shot | e.Bout):
            stage = sum(time >= beat.start + sum(beat.stages[: done + 1]) for done in range(len(beat.stages)))
            phase = (time - beat.start - sum(beat.stages[:stage])) / beat.stages[min(stage, len(beat.stages) - 1)]
            for struck, each in agility_rolls(event)[: max(0, stage - CANCELLED)]:
                position, fallen = after_roll(position, struck, each), fallen + (not each.wounds_left)
            if stage < len(beat.stages) - 1:  # the log does not give the result away
                lines = self.beats[self.beat_at(time) - 1].lines + 1
        elif isinstance(event, e.Move):
            share = (time - beat.start) / beat.stages[0]
            moving = evolve(position.units[event.unit], at=_along(event.path, share * share * (3 - 2 * share)))
            position = evolve(position, units={**position.units, event.unit: moving})
        elif not isinstance(event, e.End):
            position = after(position, event)
        activation = None if beat.activation is None else self.beats[beat.activation].event
        assert activation is None or isinstance(activation, e.Activation)
        return Moment(
            position, event, activation, roll.event if roll else None, stage, self._fallen[:fallen], lines, phase
        )


def _along(path: Sequence[Point], share: float) -> Point:
    left = share * sum(math.dist(*leg) for leg in pairwise(path))
    for (ax, ay), (bx, by) in pairwise(path):
        span = math.dist((ax, ay), (bx, by))
        if 0 < span >= left:
            return ax + (bx - ax) * left / span, ay + (by - ay) * left / span
        left -= span
    return path[-1]
