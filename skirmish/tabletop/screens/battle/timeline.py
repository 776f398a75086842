"""Events laid out in time, so that any moment can be drawn on its own and the playhead can move either way."""

import bisect
import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from attrs import evolve, frozen

from skirmish.battle.position import Position, after, after_roll, opening
from skirmish.battle.story.dice import ROLLS
from skirmish.battle.story.lines import Line, tell
from skirmish.engine.data import events as e
from skirmish.scenario.model import Point, Scenario
from skirmish.tabletop.screens.battle import pacing
from skirmish.tabletop.table.formation import rings
from skirmish.tabletop.table.moment import CANCELLED, SECOND_POOL, Marker, Moment, Scene, agility_rolls

_LONG_SHOT = 10  # inches, past which the camera follows a deadly one to its target
_IN_ACTIVATION = e.Move | e.Shot | e.Bout | e.FearChange | e.Departure | e.Reveal | e.PickUp | e.Drop
_OF_SPECIALS = e.SpecialActs | e.SpecialRoll | e.WoundChange | e.Gain | e.MayMove | e.UsedUp


@frozen
class Beat:
    event: e.Event
    start: float
    stages: tuple[float, ...]  # seconds for each
    before: Position
    fallen: int  # markers on the table before it
    roll: int | None  # the latest beat with dice
    activation: int | None  # the beat that opened its activation

    @property
    def end(self) -> float:
        return self.start + sum(self.stages)


@frozen
class Entry:
    """A line of the log, which is held back until it is `told` so as to give nothing away."""

    line: Line
    start: float
    told: float
    scene: Scene | None


class Timeline:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.beats: list[Beat] = []
        self.landmarks: list[Beat] = []  # new rounds and units lost
        self.log: list[Entry] = []
        self._fielded = {each.address: each for each in scenario.fielded()}
        self._fallen: list[Marker] = []
        self._position = opening(scenario)

    @property
    def length(self) -> float:
        return self.beats[-1].end if self.beats else 0.0

    def show(self, events: Sequence[e.Event]) -> None:
        """Make the beats match `events`, keeping those that already do."""
        pairs = enumerate(zip(self.beats, events, strict=False))
        kept = next((n for n, (beat, event) in pairs if beat.event is not event), min(len(self.beats), len(events)))
        while kept and not e.is_pause(events[kept - 1]):
            kept -= 1
        if kept < len(self.beats):
            self._position = self.beats[kept].before
            del self._fallen[self.beats[kept].fallen :], self.beats[kept:]
            self.log = [entry for entry in self.log if entry.line.start < kept]
        lines = tell(self.scenario, events, kept, self._position)
        dramatic = {line.start for line in lines if any(map(pacing.is_dramatic, events[line.start : line.end]))}
        for place in range(kept, len(events)):
            self._add(events[place], place in dramatic)
        self.log += (self._entry(line, line.start in dramatic) for line in lines)
        self.landmarks = [beat for beat in self.beats if isinstance(beat.event, e.NewRound | e.Departure)]

    def _add(self, event: e.Event, opens_drama: bool) -> None:
        number, last = len(self.beats), self.beats[-1] if self.beats else None
        roll = number if isinstance(event, ROLLS) else last.roll if last else None
        ongoing = isinstance(event, _IN_ACTIVATION | _OF_SPECIALS) or (isinstance(event, e.Score) and event.unit)
        activation = number if isinstance(event, e.Activation) else last.activation if last and ongoing else None
        stages = pacing.stages(event, last.event if last else None, opens_drama)
        self.beats.append(Beat(event, self.length, stages, self._position, len(self._fallen), roll, activation))
        fallen = [(struck, each.miniature) for struck, each in agility_rolls(event) if not each.wounds_left]
        if isinstance(event, e.WoundChange) and not event.wounds_left:
            fallen = [(event.unit, event.miniature)]
        for unit, miniature in fallen:
            (x, y), (dx, dy) = self._position.units[unit].at, rings(self._fielded[unit].unit)[miniature]
            self._fallen.append(Marker((x + dx, y + dy), unit))
        self._position = after(self._position, event)

    def _entry(self, line: Line, dramatic: bool) -> Entry:
        beats = self.beats[line.start : line.end]
        attacks = [beat for beat in beats if isinstance(beat.event, e.Shot | e.Bout)]
        told = attacks[-1].end - attacks[-1].stages[-1] if attacks else beats[0].start
        shown = [beat for beat in beats if pacing.is_dramatic(beat.event)] or beats
        return Entry(
            line, beats[0].start, told, _scene([each for beat in shown for each in self._places(beat)], dramatic)
        )

    def _places(self, beat: Beat, only: str | None = None) -> Iterator[tuple[Point, float]]:
        """Where its units are, with their radii."""
        event = beat.event
        for unit in [only] if only else filter(None, (getattr(event, "unit", None), getattr(event, "target", None))):
            state = beat.before.units[unit]
            places = event.path if isinstance(event, e.Move) else [event.at] if isinstance(event, e.Arrival) else []
            yield from ((at, self._fielded[unit].unit.radius) for at in places or [state.at] * state.on_table)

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

    def rolls_in(self, entry: int) -> list[e.Event]:
        end = self.log[entry + 1].line.start if entry + 1 < len(self.log) else None
        return [beat.event for beat in self.beats[self.log[entry].line.start : end] if isinstance(beat.event, ROLLS)]

    def sounds(self, since: float, until: float) -> set[str]:
        found = set()
        for beat in self.beats[self.beat_at(since - 1e-6) : self.beat_at(until) + 1]:
            starts = list(accumulate(beat.stages, initial=beat.start))
            activation = None if beat.activation is None else self.beats[beat.activation].event
            cues = pacing.cues(beat.event, activation, self._fielded)
            found |= {name for stage, name in cues if since <= starts[stage] < until}
        return found

    def moment(self, time: float) -> Moment:
        number, told = self.beat_at(time), bisect.bisect_left(self.log, time - 1e-9, key=lambda entry: entry.told)
        begun = bisect.bisect_left(self.log, time - 1e-9, key=lambda entry: entry.start)
        if time >= self.length > 0:
            told = begun = len(self.log)
        entry = self.log[begun - 1] if begun else None
        caption = "" if entry is None else entry.line.text if told == begun else entry.line.intent
        if number < len(self.beats) and time > self.beats[number].start + 1e-9:
            moment = self._during(self.beats[number], time)
        else:
            moment = self._between(number)
        scene, shot = entry.scene if entry else None, moment.event
        if isinstance(shot, e.Shot) and moment.stage >= SECOND_POOL and shot.distance > _LONG_SHOT:
            is_deadly = any(not roll.wounds_left for roll in shot.allocation)
            scene = _scene(list(self._places(self.beats[number], shot.target)), True) if is_deadly else scene
        return evolve(moment, lines=told, caption=caption, scene=scene)

    def _between(self, number: int) -> Moment:
        last = self.beats[number - 1] if number else None
        upcoming = self.beats[number] if number < len(self.beats) else None
        roll = self.beats[last.roll] if last and last.roll is not None else None
        fallen = self._fallen[: upcoming.fallen if upcoming else None]
        position = upcoming.before if upcoming else self._position
        return Moment(position, None, None, roll.event if roll else None, len(roll.stages) + 3 if roll else 0, fallen)

    def _during(self, beat: Beat, time: float) -> Moment:
        event, position, fallen = beat.event, beat.before, beat.fallen
        roll = None if beat.roll is None else self.beats[beat.roll]
        stage, phase = len(roll.stages) + 3 if roll else 0, (time - beat.start) / (beat.end - beat.start)
        if isinstance(event, e.Shot | e.Bout):
            stage = sum(time >= end for end in accumulate(beat.stages, initial=beat.start)) - 1
            phase = (time - beat.start - sum(beat.stages[:stage])) / beat.stages[min(stage, len(beat.stages) - 1)]
            for struck, each in agility_rolls(event)[: max(0, stage - CANCELLED)]:
                position, fallen = after_roll(position, struck, each), fallen + (not each.wounds_left)
        elif isinstance(event, e.Move):
            moving = evolve(position.units[event.unit], at=_along(event.path, phase * phase * (3 - 2 * phase)))
            position = evolve(position, units={**position.units, event.unit: moving})
        elif not isinstance(event, e.End):
            position = after(position, event)
        activation = None if beat.activation is None else self.beats[beat.activation].event
        assert activation is None or isinstance(activation, e.Activation)
        return Moment(position, event, activation, roll.event if roll else None, stage, self._fallen[:fallen], 0, phase)


def _scene(places: Sequence[tuple[Point, float]], dramatic: bool) -> Scene | None:
    corners = [(x + way * radius, y + way * radius) for (x, y), radius in places for way in (-1, 1)]
    if not corners:
        return None
    xs, ys = zip(*corners, strict=True)
    return Scene((min(xs), min(ys)), (max(xs), max(ys)), dramatic)


def _along(path: Sequence[Point], share: float) -> Point:
    left = share * sum(math.dist(*leg) for leg in pairwise(path))
    for (ax, ay), (bx, by) in pairwise(path):
        span = math.dist((ax, ay), (bx, by))
        if 0 < span >= left:
            return ax + (bx - ax) * left / span, ay + (by - ay) * left / span
        left -= span
    return path[-1]
