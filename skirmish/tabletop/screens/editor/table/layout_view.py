"""A draft on the table. Unlike a battle's scenario it may be wrong in any way, and must still be drawn."""

import itertools
import math
from pathlib import Path

import pygame
import shapely
from attrs import evolve
from pygame import FRect

from skirmish.battle.position import opening
from skirmish.limits import MOST_UNITS
from skirmish.scenario.checks.errors import terrain_faults, where_is
from skirmish.scenario.deployment import NoRoom, starting_places
from skirmish.scenario.files.document import Where
from skirmish.scenario.files.pictures import located
from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Fielded, Objective, Point, Scenario, Terrain, Unit
from skirmish.tabletop.art.scenery import outlines, trace
from skirmish.tabletop.screens.editor.parts import part_at
from skirmish.tabletop.screens.editor.table import handles, zones
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel

_GRIP = 7  # pixels


class LayoutView:
    def __init__(self, scenario: Scenario, file: Path) -> None:
        self.table, self.file = TableView(scenario, plan=True), file
        self.show(scenario)

    def show(self, scenario: Scenario) -> None:
        self.scenario = scenario
        forces = tuple(
            evolve(force, units=tuple(evolve(unit, wounds=1) for unit in force.units)) for force in scenario.forces
        )
        sound = evolve(
            scenario, forces=forces, terrain=tuple(p for p in scenario.terrain if not any(terrain_faults(p, ())))
        )
        units, table = sound.fielded(), scenario.table
        rough = [each.unit.at or (table.width / 2, table.depth * (0.1 + 0.8 * each.side)) for each in units]
        try:
            places = starting_places(sound) if len(units) <= 2 * MOST_UNITS else rough
        except NoRoom:
            places = rough
        self.places = {each: at for each, at in zip(units, places, strict=True) if not each.summoned}
        position = opening(sound)
        states = {
            each.address: evolve(position.units[each.address], at=at, status="on-table")
            for each, at in self.places.items()
        }
        self._moment = Moment(evolve(position, units=states))
        self.table.show(located(sound, self.file))

    @property
    def stalk(self) -> float:
        return 24 / self.table.camera.inch

    def placed(self, where: Where) -> Terrain | Objective | Unit:
        """The piece, with a unit's `at` filled in from its deployment."""
        if zones.is_zone(where):
            return zones.as_piece(part_at(self.scenario, where))
        piece: Terrain | Objective | Unit = part_at(self.scenario, where)
        if isinstance(piece, Unit) and piece.at is None:
            return evolve(piece, at=next((at for each, at in self.places.items() if where_is(each) == where), None))
        return piece

    def handle_at(self, where: Where, pixel: Pixel) -> handles.Handle | None:
        grips = handles.handles(self.placed(where), self.stalk)
        gaps = {handle: math.dist(pixel, self.table.camera.pixel(at)) for handle, at in grips.items()}
        return min((handle for handle in gaps if gaps[handle] <= _GRIP), key=gaps.__getitem__, default=None)

    def copy_at(self, at: Point) -> Fielded | None:
        gaps = {each: math.dist(at, place) - each.unit.radius for each, place in self.places.items()}
        return min(
            (each for each in gaps if gaps[each] <= 2 / self.table.camera.inch), key=gaps.__getitem__, default=None
        )

    def free_place(self, radius: float) -> Point:
        """As near the middle of the view as is clear of the units and the flags."""
        table, (x, y) = self.scenario.table, self.table.camera.point(self.table.camera.view.center)
        taken = [(place, each.unit.radius) for each, place in self.places.items()]
        taken += [(each.at, 1.0) for each in self.scenario.objectives]
        steps = sorted(itertools.product(range(-12, 13), repeat=2), key=lambda step: math.hypot(*step))
        places = [
            (handles.snapped(x + 2 * dx, handles.SNAP), handles.snapped(y + 2 * dy, handles.SNAP)) for dx, dy in steps
        ]
        on_table = (at for at in places if 0 < at[0] < table.width and 0 < at[1] < table.depth)
        return next((at for at in on_table if all(math.dist(at, p) > radius + r for p, r in taken)), places[0])

    def piece_at(self, at: Point, selected: Where = ()) -> Where | None:
        """Units come first, then flags, then the smallest terrain piece, then zones; but a selected flag before all."""
        slack, scenario = 4 / self.table.camera.inch, self.scenario
        gaps = {("objectives", n): math.dist(at, each.at) for n, each in reversed(list(enumerate(scenario.objectives)))}
        flags = [where for where in sorted(gaps, key=gaps.__getitem__) if gaps[where] <= 4 * slack]
        if selected in flags:
            return selected
        if copy := self.copy_at(at):
            return where_is(copy)
        if flags:
            return flags[0]
        shapes = [shape_of(piece).grown() for piece in scenario.terrain]
        under = [(shape.area, -n) for n, shape in enumerate(shapes) if shape.distance(shapely.Point(at)) <= slack]
        if under:
            return "terrain", -min(under)[1]
        inside = (side for side, zone in self._zones() if shape_of(zone).core.distance(shapely.Point(at)) <= slack)
        return next((("forces", side, "zone") for side in inside), None)

    def _zones(self) -> list[tuple[int, Terrain]]:
        return [(side, zones.as_piece(force.zone)) for side, force in enumerate(self.scenario.forces) if force.zone]

    def _draw_zones(self, canvas: Canvas) -> None:
        camera = self.table.camera
        for side, zone in self._zones():
            colour, points = self.table.colours[side], [camera.pixel(at) for at in outlines(zone)[0]]
            tint = pygame.Surface(camera.view.size, pygame.SRCALPHA)
            pygame.draw.polygon(tint, (*colour, 46), [(x - camera.view.left, y - camera.view.top) for x, y in points])
            canvas.surface.blit(tint, camera.view)
            trace(canvas.surface, zone, camera, theme.legible(colour), canvas.px(2))
            x, y = min(points, key=sum)
            if camera.view.collidepoint(x, y):
                self.table.tag(canvas, "zone", (x + canvas.px(24), y + canvas.px(14)), theme.legible(colour), 11)

    def draw(self, canvas: Canvas, box: FRect, wrong: set[Where], selected: Where | None, ghost: object) -> None:
        def over() -> None:
            for where in wrong:
                self._outline_all(canvas, where, theme.BAD)
            if selected:
                self._outline_all(canvas, selected, theme.BAD if selected in wrong else theme.INK)
                self._outline(canvas, ghost, theme.GOLD)
                for handle, at in handles.handles(ghost or self.placed(selected), self.stalk).items():
                    grip = FRect(0, 0, 9, 9).move_to(
                        center=[part / canvas.scale for part in self.table.camera.pixel(at)]
                    )
                    canvas.panel(grip, theme.GOLD, 5 if handle == "turn" else 0, theme.DARK)

        self.table.draw(canvas, box, self._moment, under=lambda: self._draw_zones(canvas), over=over)

    def _outline_all(self, canvas: Canvas, where: Where, colour: theme.Colour) -> None:
        copies = [evolve(each.unit, at=at) for each, at in self.places.items() if where_is(each) == where]
        whole = [self.placed(where)] if not copies and part_at(self.scenario, where) else []
        for piece in (*copies, *whole):
            self._outline(canvas, piece, colour)

    def _outline(self, canvas: Canvas, piece: object, colour: theme.Colour) -> None:
        if isinstance(piece, Terrain):
            trace(canvas.surface, piece, self.table.camera, colour, canvas.px(2))
        elif isinstance(piece, Objective) and piece.zone:
            self.table.zone(canvas, piece.zone, colour, 50)
        elif isinstance(piece, Objective | Unit) and piece.at:
            self.table.ring(canvas, piece.at, piece.radius + 2 / self.table.camera.inch, colour, 50)
