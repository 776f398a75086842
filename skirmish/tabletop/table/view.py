"""The table with its pieces on it: objectives, trays, miniatures and fallen markers. It also zooms and pans."""

import math
from collections.abc import Callable

import pygame
from attrs import evolve
from pygame import FRect, Rect

from skirmish.battle.position import Position
from skirmish.engine.data import events as e
from skirmish.scenario.colours import force_colours
from skirmish.scenario.model import Objective, Point, Scenario
from skirmish.tabletop.screens.battle.timeline import Moment
from skirmish.tabletop.table import pictures, sprites
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.table.formation import ranks, rings
from skirmish.tabletop.table.reserves import Shelf, due
from skirmish.tabletop.table.scenery import scenery
from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.words import count

_LOOKS_ENGAGED = 0.105
_FACING_FROM = {"south": 4, "north": 12, "west": 0, "east": 8}


class TableView:
    """In a `plan` the reserves stand where they will arrive. Otherwise they wait on a shelf under the table."""

    def __init__(self, scenario: Scenario, plan: bool = False) -> None:
        self.camera, self._plan = Camera(scenario.table), plan
        self.room = FRect()  # where the table was last drawn
        self.show(scenario)

    def show(self, scenario: Scenario) -> None:
        self.scenario, self.colours = scenario, force_colours(scenario)
        self.fielded = {each.address: each for each in scenario.fielded()}
        self.camera = evolve(self.camera, table=scenario.table)
        self.shelf = Shelf(() if self._plan else tuple(self.fielded.values()), self.colours)
        self._images = {path: pictures.load(path) for path in {each.unit.image for each in self.fielded.values()}}
        self._figures = {name: sprites.figure_of(each.unit) for name, each in self.fielded.items()}
        self._offsets: dict[tuple[str, int], Point] = {}
        self._backdrop: tuple[Camera, pygame.Surface] | None = None

    def steer(self, event: pygame.Event, mouse: Pixel) -> bool:
        """Zoom with the wheel, and pan with the right or middle button. Says whether the event was used."""
        if event.type == pygame.MOUSEWHEEL and self.camera.view.collidepoint(mouse):
            self.camera = self.camera.zoomed(1.2**event.y, mouse)
        elif event.type == pygame.MOUSEMOTION and any(event.buttons[1:3]):
            self.camera = self.camera.dragged(*event.rel)
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_PAGEUP, pygame.K_PAGEDOWN, pygame.K_0):
            factor = {pygame.K_PAGEUP: 1.3, pygame.K_PAGEDOWN: 1 / 1.3, pygame.K_0: 0}[event.key]
            self.camera = self.camera.zoomed(
                factor, mouse if self.camera.view.collidepoint(mouse) else self.camera.view.center
            )
        else:
            return False
        return True

    def unit_at(self, position: Position, pixel: Pixel) -> str | None:
        if not self.camera.view.collidepoint(pixel):
            return None
        at = self.camera.point(pixel)
        gaps = {
            name: math.dist(at, s.at) - self.fielded[name].unit.radius
            for name, s in position.units.items()
            if s.on_table
        }
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        return nearest if nearest and gaps[nearest] <= 2 / self.camera.inch else None

    def draw(
        self,
        canvas: Canvas,
        box: FRect,
        moment: Moment,
        ease: float = 1.0,
        under: Callable[[], None] = lambda: None,
        over: Callable[[], None] = lambda: None,
    ) -> None:
        """`ease` is how far miniatures shuffle towards their places. `under` and `over` draw either side of them."""
        self.room = self.shelf.draw(canvas, box, moment.position)
        view = canvas.pixels(self.room)
        self.camera = evolve(self.camera, box=(*view.topleft, *view.size), border=canvas.px(22))
        if self._backdrop is None or self._backdrop[0] != self.camera:
            self._backdrop = self.camera, scenery(self.scenario.terrain, self.camera)
        canvas.surface.blit(self._backdrop[1], view)
        canvas.surface.set_clip(self.mat())
        under()
        self._draw_objectives(canvas, moment)
        for marker in moment.fallen:
            each = self.fielded[marker.unit]
            self._put(
                canvas,
                sprites.fallen(self.colours[each.side], round(each.unit.base * self.camera.inch * 0.6)),
                marker.at,
            )
        present = [name for name, state in moment.position.units.items() if state.on_table]
        for name in present:
            if (unit := self.fielded[name].unit).aura.gives:  # a tray that touches the ring is within it
                self.ring(canvas, moment.position.units[name].at, unit.radius + unit.aura.radius, theme.AURA, 16)
        for name in present:
            self._draw_tray(canvas, name, moment)
        for name in present:
            self._draw_miniatures(canvas, name, moment, ease)
        self._draw_loot(canvas, present, moment.position)
        canvas.surface.set_clip(view)
        self._draw_names(canvas, present, moment.position)
        over()
        canvas.surface.set_clip(None)

    def mat(self) -> Rect:
        """The part of the window in which the table's surface shows."""
        camera, table = self.camera, self.scenario.table
        left, top = camera.pixel((0, table.depth))
        whole = Rect(round(left), round(top), round(table.width * camera.inch), round(table.depth * camera.inch))
        return whole.clip(camera.view.inflate(4 - 2 * camera.border, 4 - 2 * camera.border))

    def ring(
        self, canvas: Canvas, at: Point, radius: float, rim: theme.Colour, alpha: int = 0, dashed: bool = False
    ) -> None:
        pixels = round(radius * self.camera.inch)
        if pixels < 400:
            self._put(canvas, sprites.disc(pixels, (*rim, alpha), rim, canvas.px(1.5), dashed), at)
        else:
            pygame.draw.circle(canvas.surface, rim, self.camera.pixel(at), min(pixels, 20_000), canvas.px(1.5))

    def tag(self, canvas: Canvas, text: str, pixel: Pixel, colour: theme.Colour = theme.INK, size: float = 12) -> Rect:
        """A small label on a dark plate, kept inside the view."""
        words = fonts.picture(fonts.shorten(text, canvas.px(size), canvas.px(190)), canvas.px(size), colour)
        plate = words.get_rect(center=pixel).inflate(canvas.px(7), 0).clamp(self.camera.view)
        pygame.draw.rect(canvas.surface, theme.BACKDROP, plate, border_radius=canvas.px(4))
        canvas.surface.blit(words, words.get_rect(center=plate.center))
        return plate

    def _put(self, canvas: Canvas, picture: pygame.Surface, at: Point) -> None:
        canvas.surface.blit(picture, picture.get_rect(center=self.camera.pixel(at)))

    def _objectives(self, position: Position) -> list[tuple[Objective, Point]]:
        """Those on the ground, each with where it is now."""
        return [
            (objective, position.loot.get(objective.name, objective.at))
            for objective in self.scenario.objectives
            if objective.kind != "loot" or objective.name in position.loot
        ]

    def _draw_objectives(self, canvas: Canvas, moment: Moment) -> None:
        for objective, at in self._objectives(moment.position):
            scoring = isinstance(moment.event, e.Score) and moment.event.objective == objective.name
            side = self.scenario.side_of(
                moment.event.force if isinstance(moment.event, e.Score) and scoring else objective.force
            )
            colour = theme.GOLD if side is None else theme.legible(self.colours[side])
            self.ring(canvas, at, objective.radius, colour, 130 if scoring else 26, dashed=True)
            if objective.kind != "loot":
                self._put(canvas, sprites.flag(colour, canvas.px(30), objective.kind == "exit"), at)

    def _draw_loot(self, canvas: Canvas, present: list[str], position: Position) -> None:
        """Over the miniatures, so that none hides it. A carrier has it on the rim of its tray."""
        for at in position.loot.values():
            self._put(canvas, sprites.chest(canvas.px(20)), at)
        for name in present:
            if (state := position.units[name]).carrying:
                aside = 0.75 * self.fielded[name].unit.radius + 7 / self.camera.inch
                self._put(canvas, sprites.chest(canvas.px(18)), (state.at[0] + aside, state.at[1] + aside))

    def _draw_tray(self, canvas: Canvas, name: str, moment: Moment) -> None:
        each, state = self.fielded[name], moment.position.units[name]
        colour = theme.legible(self.colours[each.side])
        if moment.activation and moment.activation.unit == name:
            self.ring(canvas, state.at, each.unit.radius + 3 / self.camera.inch, (255, 255, 255), 90)
        if each.unit.flies:
            self._put(canvas, sprites.wings(min(1600, round(4 * each.unit.radius * self.camera.inch))), state.at)
        rim, faint = theme.blend(colour, theme.DARK, 0.6) if state.acted else colour, self._is_faint(name, moment)
        self.ring(canvas, state.at, each.unit.radius, rim, 30 if faint else 90, dashed=faint)

    def _is_faint(self, name: str, moment: Moment) -> bool:
        return moment.position.units[name].hidden or (self._plan and self.fielded[name].unit.in_reserve)

    def _draw_miniatures(self, canvas: Canvas, name: str, moment: Moment, ease: float) -> None:
        each, state = self.fielded[name], moment.position.units[name]
        unit, size = each.unit, round(each.unit.base * self.camera.inch)
        if not self.camera.view.inflate(8 * size, 8 * size).collidepoint(self.camera.pixel(state.at)):
            return
        living = [miniature for miniature, wounds in enumerate(state.wounds) if wounds]
        places, facing = self._formation(name, living, moment)
        if picture := self._images[unit.image]:
            sprite = sprites.token(each.side, self.colours[each.side], size, picture)
        else:
            sprite = sprites.miniature(each.side, self.colours[each.side], size, self._figures[name], facing)
        sprite = sprites.faded(sprite) if self._is_faint(name, moment) else sprite
        for miniature, (x, y) in zip(living, places, strict=True):
            old_x, old_y = self._offsets.get((name, miniature), (x, y))
            x, y = self._offsets[name, miniature] = old_x + (x - old_x) * ease, old_y + (y - old_y) * ease
            box = sprite.get_rect(center=self.camera.pixel((state.at[0] + x, state.at[1] + y)))
            canvas.surface.blit(sprite, box)
            if state.wounds[miniature] < unit.wounds_each[miniature]:
                bar = Rect(box.left, box.bottom - max(3, size // 6), box.width, max(3, size // 6))
                canvas.surface.fill((150, 20, 20), bar)
                bar.width = round(bar.width * state.wounds[miniature] / unit.wounds_each[miniature])
                canvas.surface.fill(theme.GOOD, bar)

    def _formation(self, name: str, living: list[int], moment: Moment) -> tuple[list[Point], int]:
        """Miniatures face their target or the nearest enemy, and close up on one that they touch."""
        each, units = self.fielded[name], moment.position.units
        at, event = units[name].at, moment.event
        gaps = {
            other: math.dist(at, units[other].at) - each.unit.radius - enemy.unit.radius
            for other, enemy in self.fielded.items()
            if enemy.side != each.side and units[other].on_table
        }
        enemy = min(gaps, key=gaps.__getitem__, default=None)
        if isinstance(event, e.Shot | e.Bout) and name in (event.unit, event.target):
            opponent = event.target if name == event.unit else event.unit
            enemy = opponent if opponent in gaps and (name == event.unit or isinstance(event, e.Bout)) else enemy
        in_rings = [rings(each.unit)[miniature] for miniature in living]
        if enemy is None:
            return in_rings, _FACING_FROM[self.scenario.edge_of(each.side)]
        turn = math.atan2(units[enemy].at[1] - at[1], units[enemy].at[0] - at[0])
        facing = round(turn / math.tau * 16) % 16
        if gaps[enemy] > _LOOKS_ENGAGED:
            return in_rings, facing
        return ranks(
            each.unit, len(living), (math.cos(turn), math.sin(turn)), each.unit.radius + gaps[enemy] / 2
        ), facing

    def _label(self, name: str, position: Position, canvas: Canvas) -> str:
        unit, state = self.fielded[name].unit, position.units[name]
        notes = [due(unit)] * (self._plan and unit.in_reserve) + ["hidden"] * state.hidden
        notes += [f"with {state.carrying}"] * bool(state.carrying)
        return ", ".join([_short(unit.name, canvas), *notes])

    def _draw_names(self, canvas: Canvas, present: list[str], position: Position) -> None:
        """Each name goes where it hides no tray and no other name, or is left out."""
        inch, view = self.camera.inch, self.camera.view
        things = [
            (
                self._label(name, position, canvas),
                position.units[name].at,
                each.unit.radius * inch,
                theme.legible(self.colours[each.side]),
            )
            for name in present
            for each in [self.fielded[name]]
        ]
        taken = [
            Rect(0, 0, 1.7 * radius, 1.7 * radius).move_to(center=self.camera.pixel(at)) for _, at, radius, _ in things
        ]
        for objective, at in self._objectives(position):
            label = _short(f"{objective.name} ({count(objective.points, 'pt')})", canvas)
            things.append((label, at, canvas.px(13), theme.GOLD))
        for label, at, radius, colour in things:
            (x, y), size = self.camera.pixel(at), canvas.px(11)
            label = fonts.shorten(label, size, canvas.px(190))
            plate = Rect(0, 0, fonts.width_of(label, size) + canvas.px(7), size * 1.4)
            across, down = radius + plate.width / 2 + 2, radius + plate.height / 2 + 2
            for dx, dy in ((0, down), (0, -down), (across, 0), (-across, 0)) if view.collidepoint(x, y) else ():
                place = plate.move_to(center=(x + dx, y + dy)).clamp(view)
                if place.collidelist(taken) < 0:
                    taken.append(self.tag(canvas, label, place.center, colour, 11))
                    break


def _short(name: str, canvas: Canvas) -> str:
    return fonts.shorten(name, canvas.px(11), canvas.px(120))
