"""Each side's chance of winning along the timeline, worked out on another thread."""

import itertools
import threading
import time

import pygame
from pygame import FRect

from skirmish.battle.chances import Rollouts, turning_point
from skirmish.battle.position import Position
from skirmish.engine.data.events import Event
from skirmish.scenario.model import Scenario
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.words import percent

ROLLOUTS = 400  # for each point: ±5 percentage points
_AT_A_TIME, _MOST_POINTS = 16, 100
_LEAST_SWING = 0.1  # less may be the luck of the rollouts
_LONGEST = 60.0  # seconds of work on one battle, after which the points stay rough


class Chances:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._rollouts: Rollouts | None = None
        self._wanted: list[tuple[float, Event, Position]] = []
        self._known: dict[int, tuple[Event, int, float]] = {}  # by the event's identity: it, the rollouts, their mean
        self._thread: threading.Thread | None = None
        self._spent = 0.0
        self._turn: tuple[object, tuple[float, float] | None] = None, None

    def follow(self, timeline: Timeline) -> None:
        pauses = timeline.pauses()
        step = 1 << (len(pauses) // _MOST_POINTS).bit_length()  # powers of two, so that known points stay in use
        self._wanted = [*pauses[:-1:step], *pauses[-1:]]

    def work(self) -> None:
        """Start the thread if there is anything to do. The engine must be loaded."""
        if not self.busy and self._roughest():
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._wanted = []

    @property
    def settled(self) -> bool:
        return self._roughest() is None

    @property
    def busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _played(self, event: Event) -> int:
        return self._known.get(id(event), (event, 0))[1]

    def _roughest(self) -> tuple[float, Event, Position] | None:
        point = min(self._wanted, key=lambda each: self._played(each[1]), default=None)
        return point if point and self._played(point[1]) < (ROLLOUTS if self._spent < _LONGEST else 1) else None

    def _run(self) -> None:
        self._rollouts = self._rollouts or Rollouts(self._scenario)
        while point := self._roughest():
            (_, event, position), start = point, time.monotonic()
            _, played, mean = self._known.get(id(event), (event, 0, 0.0))
            more = min(ROLLOUTS - played, max(_AT_A_TIME, min(played, 64)))
            score = self._rollouts.score(position, range(played, played + more))
            self._known[id(event)] = event, played + more, (mean * played + score * more) / (played + more)
            self._spent += time.monotonic() - start

    def points(self) -> list[tuple[float, float]]:
        """Times, and the first force's score from then."""
        return [(when, self._known[id(event)][2]) for when, event, _ in self._wanted if id(event) in self._known]

    def turning_point(self) -> tuple[float, float] | None:
        """When it starts and ends. There is one only once the battle is over, and the chart is worked out."""
        if (
            self._turn[0] is not self._wanted
            and not self.busy
            and self._wanted
            and self._wanted[-1][2].result
            and self.settled
        ):
            points = self.points()
            place = turning_point([score for _, score in points])
            swings = place is not None and abs(points[place + 1][1] - points[place][1]) >= _LEAST_SWING
            self._turn = (
                self._wanted,
                (points[place][0], points[place + 1][0]) if place is not None and swings else None,
            )
        return self._turn[1] if self._turn[0] is self._wanted else None


def draw_chances(
    canvas: Canvas, box: FRect, view: TableView, chances: Chances, length: float, now: float, seen: float
) -> None:
    """The first force's colour rises from the foot. It stops at what has been `seen`, so as to give nothing away."""
    area = canvas.pixels(box)
    canvas.surface.fill(theme.BACKDROP, area)
    points = [point for point in chances.points() if point[0] <= seen + 1e-6]
    if points:
        points = [(0.0, points[0][1]), *points, (min(seen, length), points[-1][1])]
        line = [
            (area.left + area.width * t / max(length, 1e-6), area.bottom - 1 - (area.height - 1) * s) for t, s in points
        ]
        for colour, edge in zip(view.colours, (area.bottom - 1, area.top), strict=True):
            shape = [(line[0][0], edge), *line, (line[-1][0], edge)]
            pygame.draw.polygon(canvas.surface, theme.blend(colour, theme.BACKDROP, 0.25), shape)
        pygame.draw.aalines(canvas.surface, theme.INK, False, line)
    canvas.surface.fill(theme.FAINT, (area.left, area.centery, area.width, 1))
    if seen >= length and (turn := chances.turning_point()):
        x = box.left + box.width * sum(turn) / 2 / length
        corners = [(x - 6, box.top - 3), (x + 6, box.top - 3), (x, box.top + 8)]
        pygame.draw.polygon(canvas.surface, theme.GOLD, [(a * canvas.scale, b * canvas.scale) for a, b in corners])
        left = x > box.centerx
        canvas.text("turning point", x + (-9 if left else 9), box.top + 6, 10, anchor="midright" if left else "midleft")
    if past := list(itertools.takewhile(lambda point: point[0] <= now + 1e-6, points)):
        first = round(past[-1][1], 2)  # so that the two add up
        for side, y, share in ((1, box.top + 9, 1 - first), (0, box.bottom - 9, first)):
            shown = percent(share, 0)
            canvas.text(shown, box.left - 5, y, 12, theme.legible(view.colours[side]), bold=True, anchor="midright")
