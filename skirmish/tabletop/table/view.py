"""The table with its pieces on it: objectives, trays, miniatures and fallen markers. It also zooms and pans."""

import math
import unicodedata
from collections.abc import Callable

import pygame
from attrs import evolve
from pygame import FRect, Rect

from skirmish.battle.holding import Holders
from skirmish.battle.position import Position, UnitState, opening
from skirmish.engine.data import events as e
from skirmish.scenario.model import Objective, Point, Scenario, Zone, corners_of
from skirmish.tabletop.art import figures, sprites
from skirmish.tabletop.art.mats import table_colours
from skirmish.tabletop.art.scenery import scenery
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.table.labels import Label, Labels, plate
from skirmish.tabletop.table.miniatures import Miniatures
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.reserves import Shelf, due
from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.words import count


class TableView:
    """In a `plan` the reserves stand where they will arrive. Otherwise they wait on a shelf under the table."""

    def __init__(self, scenario: Scenario, plan: bool = False) -> None:
        self.camera, self._plan = Camera(scenario.table), plan
        self.room = FRect()  # where the table was last drawn
        self.show(scenario)

    def show(self, scenario: Scenario) -> None:
        self.scenario, self.colours = scenario, table_colours(scenario)
        self.fielded = {each.address: each for each in scenario.fielded()}
        self.camera = evolve(self.camera, table=scenario.table)
        self.shelf = Shelf(() if self._plan else tuple(self.fielded.values()), self.colours)
        waiting = {name for name, each in self.fielded.items() if self._plan and each.unit.in_reserve}
        self.miniatures, self._labels = Miniatures(scenario, self.colours, waiting), Labels()
        self._at_the_start = opening(scenario).units
        self._radii = {name: each.unit.radius for name, each in self.fielded.items()}
        self._holders = None if self._plan or not scenario.objectives else Holders(scenario)
        self._held: tuple[Position | None, dict[str, int]] = None, {}
        self._named: tuple[object, dict[str, Label]] = None, {}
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
        gaps = {name: math.dist(at, s.at) - self._radii[name] for name, s in position.units.items() if s.on_table}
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
        if self.room != box:  # a shelf leaves gaps
            canvas.panel(box, theme.BACKDROP)
        self.room = self.shelf.draw(canvas, box, moment.position)
        view = canvas.pixels(self.room)
        self.camera = evolve(self.camera, box=(*view.topleft, *view.size), border=canvas.px(22))
        if self._backdrop is None or self._backdrop[0] != self.camera:
            self._backdrop = self.camera, scenery(self.scenario.terrain, self.camera)
        canvas.surface.blit(self._backdrop[1], view)
        canvas.surface.set_clip(self.mat())
        under()
        self._draw_objectives(canvas, moment)
        inch = self.camera.inch
        for marker in moment.fallen:
            each = self.fielded[marker.unit]
            self._put(canvas, sprites.fallen(self.colours[each.side], round(each.unit.base * inch * 0.6)), marker.at)
        present = [name for name, state in moment.position.units.items() if state.on_table]
        for name in present:
            if (unit := self.fielded[name].unit).aura.gives:  # a tray that touches the ring is within it
                self.ring(canvas, moment.position.units[name].at, unit.radius + unit.aura.radius, theme.AURA, 16)
        for name in present:
            self._draw_tray(canvas, name, moment)
        canvas.surface.set_clip(view)
        self.miniatures.draw(canvas.surface, self.camera, moment, ease)
        self._draw_flags(canvas, moment)
        self._draw_loot(canvas, present, moment.position)
        over()
        self._draw_names(canvas, present, moment)
        if counters := ", ".join(f"{name} {value}" for name, value in moment.position.counters.items()):
            self.tag(canvas, counters, self.mat().topleft, theme.GOLD, 13)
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
        if pixels < 400 and (alpha or pixels < 60):
            self._put(canvas, sprites.disc(pixels, (*rim, alpha), rim, canvas.px(1.5), dashed), at)
        else:
            pygame.draw.circle(canvas.surface, rim, self.camera.pixel(at), min(pixels, 20_000), canvas.px(2 - dashed))

    def zone(self, canvas: Canvas, zone: Zone, rim: theme.Colour, alpha: int) -> None:
        points = [self.camera.pixel(at) for at in corners_of(zone)]
        box = Rect(points[0], (1, 1)).unionall([Rect(point, (1, 1)) for point in points]).clip(self.camera.view)
        tint = pygame.Surface(box.size, pygame.SRCALPHA)
        pygame.draw.polygon(tint, (*rim, alpha), [(x - box.left, y - box.top) for x, y in points])
        canvas.surface.blit(tint, box)
        pygame.draw.lines(canvas.surface, rim, True, points, canvas.px(2))

    def conditions(self, name: str, state: UnitState) -> list[tuple[str, int]]:
        """The specials that it has gained, each with its last round or 0."""
        return [each for each in state.specials if each not in self._at_the_start[name].specials]

    def tag(self, canvas: Canvas, text: str, pixel: Pixel, colour: theme.Colour = theme.INK, size: float = 12) -> Rect:
        """A small label on a dark plate, kept inside the view."""
        picture = plate(fonts.shorten(text, canvas.px(size), canvas.px(190)), canvas.px(size), colour)
        return canvas.surface.blit(picture, picture.get_rect(center=pixel).clamp(self.camera.view))

    def _put(self, canvas: Canvas, picture: pygame.Surface, at: Point) -> None:
        canvas.surface.blit(picture, picture.get_rect(center=self.camera.pixel(at)))

    def _objectives(self, position: Position) -> list[tuple[Objective, Point]]:
        """Those on the ground, each with where it is now."""
        return [
            (objective, position.loot.get(objective.name, objective.at))
            for objective in self.scenario.objectives
            if (objective.kind != "loot" or objective.name in position.loot) and objective.name not in position.used_up
        ]

    def holders(self, moment: Moment) -> dict[str, int]:
        """A unit that is on the move counts once it has stopped."""
        if self._holders and moment.position is not self._held[0] and not isinstance(moment.event, e.Move):
            was = self._held[0]
            if was is None or was.round != moment.position.round or _whereabouts(was) != _whereabouts(moment.position):
                self._held = moment.position, self._holders.at(moment.position) if moment.position.units else {}
        return self._held[1]

    def _colour_of(self, objective: Objective, moment: Moment) -> theme.Colour:
        side = self.holders(moment).get(objective.name)
        if objective.kind == "exit":
            side = self.scenario.side_of(objective.force)
        return theme.INK if side is None else self.colours[side]

    def _draw_objectives(self, canvas: Canvas, moment: Moment) -> None:
        for objective, at in self._objectives(moment.position):
            scoring = isinstance(moment.event, e.Score) and moment.event.objective == objective.name
            colour = theme.legible(self._colour_of(objective, moment))
            if objective.zone:
                self.zone(canvas, objective.zone, colour, 130 if scoring else 36)
            else:
                self.ring(canvas, at, objective.radius, colour, 130 if scoring else 26, dashed=True)

    def _draw_flags(self, canvas: Canvas, moment: Moment) -> None:
        """Over the miniatures, in the colour of whoever holds them."""
        for objective, at in self._objectives(moment.position):
            if objective.kind != "loot":
                is_exit = objective.kind == "exit"
                flag = sprites.flag(self._colour_of(objective, moment), canvas.px(28 if is_exit else 44), is_exit)
                self._put(canvas, flag, at)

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
        rim = theme.blend(colour, theme.DARK, 0.6) if state.acted else colour
        faint = self.miniatures.is_faint(name, state)
        self.ring(canvas, state.at, self._radii[name], rim, 30 if faint else 90, dashed=faint)

    def _draw_names(self, canvas: Canvas, present: list[str], moment: Moment) -> None:
        held, camera, size = self.holders(moment), self.camera, canvas.px(11 if len(present) <= 24 else 9)
        if self._named[0] != (key := (moment.position, held, camera.box, camera.zoom, camera.pan, size)):
            labels = {name: self._label(name, moment.position, size) for name in present}
            for objective, at in self._objectives(moment.position):
                text = fonts.shorten(objective.name, size, 11 * size)
                text += f" ({count(objective.points, 'pt')})" * bool(objective.points)
                text += (
                    f", from round {objective.from_round}"
                    if objective.from_round > max(1, moment.position.round)
                    else ""
                )
                if objective.name in held:
                    text += f": {fonts.shorten(self.scenario.forces[held[objective.name]].name, size, 7 * size)}"
                labels[f" {objective.name}"] = Label(text, theme.INK, camera.pixel(at), canvas.px(9), canvas.px(12))
            self._named = key, labels
        self._labels.draw(canvas.surface, self._named[1], size, camera.view)

    def _label(self, name: str, position: Position, size: int) -> Label:
        each, state, inch = self.fielded[name], position.units[name], self.camera.inch
        notes = [due(each.unit)] if self._plan and each.unit.in_reserve else []
        notes += ["hidden"] * state.hidden
        gained = [label.partition(":")[0] for label, _ in self.conditions(name, state)]
        everyones = [trigger.label for trigger in self.scenario.rulebook.triggers]  # which only its card need say
        notes += [fonts.shorten(label, size, 7 * size) for label in gained if label not in everyones][:3]
        notes += [f"with {fonts.shorten(state.carrying, size, 7 * size)}"] if state.carrying else []
        text = ", ".join([fonts.shorten(each.unit.name, size, 11 * size), *notes])
        rise = (0.8 * figures.height_on(each.unit.base) - 0.65 * each.unit.base) * inch
        colour = theme.legible(self.colours[each.side])
        return Label(text, colour, self.camera.pixel(state.at), self._radii[name] * inch, rise)


def _whereabouts(position: Position) -> list[object]:
    return [(unit.at, unit.status, unit.specials) for unit in position.units.values()]


def font_warning(scenario: Scenario) -> str | None:
    parts = [scenario, *scenario.forces, *scenario.objectives, *(u for force in scenario.forces for u in force.units)]
    names = [*(getattr(part, "name", "") for part in parts), *(piece.label for piece in scenario.terrain)]
    if missing := [name for name in names if not fonts.can_draw(name)]:
        script = next(unicodedata.name(letter, "unknown") for letter in missing[0] if not fonts.can_draw(letter))
        return (
            f"Our fonts lack some letters ({script.split()[0].capitalize()}), so {count(len(missing), 'name')} "
            "will show as boxes. The file, its reports and its sheet are not affected."
        )
    return None
