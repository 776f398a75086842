"""The playhead on a timeline."""

from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.settings import SPEEDS, Settings


class Playback:
    def __init__(self, timeline: Timeline, settings: Settings, paused: bool = False) -> None:
        self.timeline, self._settings = timeline, settings
        self.time = 0.0
        self.paused = paused
        self._stop_at: float | None = None  # while paused, play on to here

    @property
    def speed(self) -> float:
        return self._settings.speed

    @property
    def is_running(self) -> bool:
        return not self.at_end and (not self.paused or self._stop_at is not None)

    @property
    def at_end(self) -> bool:
        return self.time >= self.timeline.length - 1e-9

    def advance(self, seconds: float) -> None:
        limit = self.timeline.length if not self.paused else self.time if self._stop_at is None else self._stop_at
        self.time = min(self.time + seconds * self.speed, limit, self.timeline.length)
        if self._stop_at is not None and self.time >= min(self._stop_at, self.timeline.length):
            self._stop_at = None

    def seek(self, time: float) -> None:
        self.time, self._stop_at = max(0.0, min(time, self.timeline.length)), None

    def toggle(self) -> None:
        self.paused, self._stop_at = not self.paused, None

    def step_on(self) -> None:
        """Play one activation and pause. If one is being played, first skip to its end."""
        self.paused, self.time = True, self._stop_at or self.time
        stops = self.timeline.stops()
        opening = stops[1] if len(stops) > 2 else 0.0  # nothing happens before the first activation
        self._stop_at = next((stop for stop in stops if stop > max(self.time, opening) + 1e-9), None)

    def step_back(self) -> None:
        self.paused = True
        self.seek(max((stop for stop in self.timeline.stops() if stop < self.time - 1e-9), default=0.0))

    def change_speed(self, notches: int) -> None:
        self._settings.change("speed", SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))])
