"""The miniatures on the table: where each stands, what it faces, and drawing them from the back to the front."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from attrs import evolve
from pygame import Rect, Surface

from skirmish.battle.position import UnitState
from skirmish.engine.data import events as e
from skirmish.scenario.looks import figure_of
from skirmish.scenario.model import Point, Scenario
from skirmish.tabletop.art import figures, pictures, sprites
from skirmish.tabletop.table.camera import ZOOMS, Camera
from skirmish.tabletop.table.formation import closed_up, rings
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.widgets import theme

_LOOKS_ENGAGED, _CROWDED = 0.105, 0.7  # inches between trays
_SMALLEST = 7  # pixels across a base, below which a figure would only hide whose it is
_FACING_FROM = {"south": 4, "north": 12, "west": 0, "east": 8}


class _Standing(NamedTuple):
    depth: float
    picture: Surface
    corner: tuple[int, int]
    health: tuple[Rect, float] | None


class Miniatures:
    """`faint` units are drawn as ghosts, as hidden ones are.

    `fights` has each pair of enemies that touch, and `crowded` the units that stand close to any other.
    """

    def __init__(self, scenario: Scenario, colours: Sequence[theme.Colour], faint: set[str]) -> None:
        self._scenario, self._colours, self._faint = scenario, colours, faint
        self._fielded = {each.address: each for each in scenario.fielded()}
        self._images = {path: pictures.load(path) for path in {each.unit.image for each in self._fielded.values()}}
        self._offsets: dict[tuple[str, int], Point] = {}
        self._facings: dict[str, int] = {}
        self._aims: tuple[object, dict[str, tuple[float, bool]]] = None, {}
        self.fights: list[tuple[str, str]] = []
        self.crowded: set[str] = set()
        self._drawn: dict[str, tuple[object, list[_Standing]]] = {}  # units whose miniatures have come to rest

    def is_faint(self, name: str, state: UnitState) -> bool:
        return state.hidden or name in self._faint

    def place_of(self, name: str, miniature: int, state: UnitState) -> Point:
        x, y = self._offsets.get((name, miniature)) or rings(self._fielded[name].unit)[miniature]
        return state.at[0] + x, state.at[1] + y

    def picture_of(self, name: str, inch: float) -> tuple[Surface, int, int]:
        """With where in it the middle of the base is."""
        each = self._fielded[name]
        colour, base = self._colours[each.side], round(each.unit.base * inch)
        if image := self._images[each.unit.image]:
            token = sprites.token(each.side, colour, base, image)
            return token, token.width // 2, token.height // 2
        if base < _SMALLEST:
            stand = sprites.badge(each.side, theme.legible(colour), max(3, base))
            return stand, stand.width // 2, stand.height // 2
        height = round(figures.height_on(each.unit.base, name in self.crowded) * inch)
        return figures.miniature(each.side, colour, base, height, figure_of(each.unit), self._facings.get(name, 0))

    def survey(self, moment: Moment) -> None:
        if self._aims[0] != (key := (moment.position, moment.event)):
            self._aims = (
                key,
                self._aim({n: state for n, state in moment.position.units.items() if state.on_table}, moment),
            )

    def draw(self, surface: Surface, camera: Camera, moment: Moment, ease: float, jolts: Mapping[str, Point]) -> None:
        """`ease` is how far miniatures shuffle towards their places. `jolts` push some units aside, in inches."""
        present = {name: state for name, state in moment.position.units.items() if state.on_table}
        view = camera.box, camera.border, camera.zoom, camera.pan
        everyone: list[_Standing] = []
        for name, state in present.items():
            aim = self._aims[1].get(name)
            facing = round(aim[0] / math.tau * 16) % 16 if aim else self._resting(name)
            if jolt := jolts.get(name):
                state = evolve(state, at=(state.at[0] + jolt[0], state.at[1] + jolt[1]))
            look = state, view, facing, bool(aim and aim[1]), name in self.crowded
            if (drawn := self._drawn.get(name)) is None or drawn[0] != look:
                self._facings[name] = facing
                standing, at_rest = self._stand(name, state, camera, look[3], ease)
                drawn = self._drawn[name] = look if at_rest else None, standing
            everyone += drawn[1]
        everyone.sort(key=lambda each: each.depth)
        surface.fblits([(each.picture, each.corner) for each in everyone])
        for bar, share in (each.health for each in everyone if each.health):
            surface.fill((150, 20, 20), bar)
            surface.fill(theme.GOOD, (*bar.topleft, round(bar.width * share), bar.height))

    def _resting(self, name: str) -> int:
        return _FACING_FROM[self._scenario.edge_of(self._fielded[name].side)]

    def _aim(self, present: Mapping[str, UnitState], moment: Moment) -> dict[str, tuple[float, bool]]:
        """The angle that each unit faces, and whether it is in contact: to its target, its way or the nearest enemy."""
        names, event = list(present), moment.event
        if not names:
            self.fights, self.crowded = [], set()
            return {}
        places, fielded = np.array([state.at for state in present.values()]), [self._fielded[n] for n in names]
        radii, sides = np.array([each.unit.radius for each in fielded]), np.array([each.side for each in fielded])
        ways = places - places[:, None]
        between = np.hypot(*ways.T) - radii - radii[:, None]
        gaps = np.where(sides == sides[:, None], np.inf, between)
        self.crowded = {names[n] for n in np.flatnonzero((between < _CROWDED).sum(axis=1) > 1)}
        self.fights = [(names[a], names[b]) for a, b in np.argwhere(gaps <= _LOOKS_ENGAGED).tolist() if a < b]
        enemies, own = gaps.argmin(axis=1), np.arange(len(names))
        if isinstance(event, e.Shot | e.Bout) and event.unit in present and event.target in present:
            enemies[names.index(event.unit)] = names.index(event.target)
            if isinstance(event, e.Bout):
                enemies[names.index(event.target)] = names.index(event.unit)
        turns, nearest = np.arctan2(*ways[own, enemies].T[::-1]).tolist(), gaps[own, enemies].tolist()
        aims = {n: (t, gap <= _LOOKS_ENGAGED) for n, t, gap in zip(names, turns, nearest, strict=True) if gap < np.inf}
        if isinstance(event, e.Move):
            (x, y), (to_x, to_y) = event.path[0], event.path[-1]
            aims[event.unit] = math.atan2(to_y - y, to_x - x), False
        return aims

    def _stand(
        self, name: str, state: UnitState, camera: Camera, engaged: bool, ease: float
    ) -> tuple[list[_Standing], bool]:
        unit, inch, (left, top) = self._fielded[name].unit, camera.inch, camera.pixel(state.at)
        reach = 2 * (unit.radius + 2 * unit.base) * inch
        if not camera.view.inflate(reach, reach).collidepoint(left, top):
            return [], True
        living = [miniature for miniature, wounds in enumerate(state.wounds) if wounds]
        in_rings, whole = rings(unit), unit.wounds_each
        towards = self._facings[name] * math.tau / 16
        places = closed_up(unit, len(living), towards) if engaged else [in_rings[each] for each in living]
        # A gliding camera makes do with a few sizes, each of which is drawn only once.
        picture, middle, foot = self.picture_of(
            name, inch if camera.zoom in ZOOMS else 1.07 ** round(math.log(inch, 1.07))
        )
        picture = sprites.faded(picture) if self.is_faint(name, state) else picture
        standing, at_rest, size = [], True, round(unit.base * inch)
        for miniature, (x, y) in zip(living, places, strict=True):
            old_x, old_y = self._offsets.get((name, miniature), (x, y))
            if abs(x - old_x) + abs(y - old_y) > 0.01:
                x, y, at_rest = old_x + (x - old_x) * ease, old_y + (y - old_y) * ease, False
            self._offsets[name, miniature] = x, y
            across, down = round(left + x * inch), round(top - y * inch)
            bar = Rect(across - size // 2, down + size // 3, size, max(3, size // 7))
            health = (bar, state.wounds[miniature] / whole[miniature])
            standing.append(_Standing(down, picture, (across - middle, down - foot), health if health[1] < 1 else None))
        return standing, at_rest
