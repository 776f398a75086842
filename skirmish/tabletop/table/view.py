"""The table with its pieces on it: objectives, trays, miniatures and fallen markers. It also zooms and pans."""

import math
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial

import pygame
from attrs import evolve
from pygame import FRect, Rect

from skirmish.battle.holding import Holders
from skirmish.battle.position import Position, UnitState, opening
from skirmish.battle.story.names import Names
from skirmish.engine.data import events as e
from skirmish.scenario.looks import figure_of
from skirmish.scenario.model import Objective, Point, Scenario, Zone, corners_of
from skirmish.tabletop.art import figures, sprites
from skirmish.tabletop.art.mats import table_colours
from skirmish.tabletop.table.backdrop import Backdrop
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.table.labels import Label, Lettering, plate
from skirmish.tabletop.table.marks import marks_of
from skirmish.tabletop.table.miniatures import Miniatures
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.reserves import Shelf, due
from skirmish.tabletop.widgets import fonts, theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.tabletop.widgets.snapshot import Snapshot
from skirmish.words import METRIC, count


class TableView:
    """In a `plan` the reserves stand where they will arrive. Otherwise they wait on a shelf under the table.

    The camera is `gliding` while a director moves it. A view that is `calm` leaves out what shakes and flashes.
    """

    def __init__(self, scenario: Scenario, plan: bool = False) -> None:
        self.camera, self._plan = Camera(scenario.table), plan
        self.room = FRect()  # where the table was last drawn
        self.gliding = self.calm = False
        self.show(scenario)

    def show(self, scenario: Scenario) -> None:
        self.scenario, self.colours = scenario, table_colours(scenario)
        self.fielded = {each.address: each for each in scenario.fielded()}
        self.camera = evolve(self.camera, table=scenario.table)
        self.shelf = Shelf(() if self._plan else tuple(self.fielded.values()), self.colours)
        waiting = {name for name, each in self.fielded.items() if self._plan and each.unit.in_reserve}
        self.miniatures, self.lettering = (
            Miniatures(scenario, self.colours, waiting),
            Lettering(list(marks_of(scenario))),
        )
        self._plates: dict[str, tuple[object, pygame.Surface, theme.Colour]] = {}
        self.names = Names(scenario)
        self._at_the_start = opening(scenario).units
        self._radii = {name: each.unit.radius for name, each in self.fielded.items()}
        self._holders = None if self._plan or not scenario.objectives else Holders(scenario)
        self._held: tuple[Position | None, dict[str, int]] = None, {}
        self._named: tuple[object, dict[str, Label]] = None, {}
        self._backdrop, self._ground = Backdrop(scenario.terrain), Snapshot()
        self._fallen: tuple[object, list[tuple[pygame.Surface, Rect]]] = None, []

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
        under: Callable[[], None] | None = None,
        over: Callable[[], None] = lambda: None,
        jolts: Mapping[str, Point] | None = None,
    ) -> None:
        """`ease` is how far miniatures shuffle towards their places. `under` and `over` draw either side of them."""
        if self.room != box:  # a shelf leaves gaps
            canvas.panel(box, theme.BACKDROP)
        self.room = self.shelf.draw(canvas, box, moment.position)
        view = canvas.pixels(self.room)
        self.camera = evolve(self.camera, box=(*view.topleft, *view.size), border=canvas.px(22))
        self.miniatures.survey(moment)
        present = [name for name, state in moment.position.units.items() if state.on_table]
        scoring = moment.event if isinstance(moment.event, e.Score) else None
        shown = self.camera, moment.position, moment.activation, scoring, self.holders(moment), METRIC.get()
        self._ground.draw(
            canvas, view, object() if under else shown, partial(self._draw_ground, canvas, present, moment, under)
        )
        canvas.surface.set_clip(view if self.camera.zoom == 1 else self.mat())
        self.miniatures.draw(canvas.surface, self.camera, moment, ease, jolts or {})
        self._draw_fights(canvas, moment.position)
        self._draw_flags(canvas, moment)
        self._draw_loot(canvas, present, moment.position)
        over()
        if counters := ", ".join(f"{name} {value}" for name, value in moment.position.counters.items()):
            self.tag(canvas, counters, self.mat().topleft, theme.GOLD, 13)
        self._draw_lettering(canvas, present, moment)
        canvas.surface.set_clip(None)

    def _draw_ground(
        self, canvas: Canvas, present: list[str], moment: Moment, under: Callable[[], None] | None
    ) -> None:
        """All that lies under the miniatures."""
        canvas.surface.blit(self._backdrop.picture(self.camera, self.gliding), self.camera.view)
        canvas.surface.set_clip(self.mat())
        if under:
            under()
        self._draw_objectives(canvas, moment)
        self._draw_fallen(canvas, moment)
        for name in present:
            if (unit := self.fielded[name].unit).aura.gives:  # a tray that touches the ring is within it
                self.ring(canvas, moment.position.units[name].at, unit.radius + unit.aura.radius, theme.AURA, 16)
        for name in present:
            self._draw_tray(canvas, name, moment)

    def mat(self) -> Rect:
        """The part of the window in which the table's surface shows."""
        rim = 4 - 2 * self.camera.border
        return self.camera.mat().clip(self.camera.view.inflate(rim, rim))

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

    def tag(self, canvas: Canvas, text: str, pixel: Pixel, colour: theme.Colour = theme.INK, size: float = 12) -> None:
        """A small label on a dark plate, as near to `pixel` as there is room."""
        height = canvas.px(size * canvas.text_size)
        if self.camera.view.collidepoint(pixel):
            self.lettering.tags.append((plate(fonts.shorten(text, height, 18 * height), height, colour), pixel))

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

    def _draw_fallen(self, canvas: Canvas, moment: Moment) -> None:
        if self._fallen[0] != (key := (len(moment.fallen), moment.fallen[-1:], self.camera)):
            self._fallen = key, []
            for place, marker in enumerate(moment.fallen):
                each = self.fielded[marker.unit]
                size = round(figures.height_on(each.unit.base, True) * self.camera.inch)
                picture = figures.lying(figure_of(each.unit), self.colours[each.side], size, place % 2 == 0)
                self._fallen[1].append((picture, picture.get_rect(center=self.camera.pixel(marker.at))))
        canvas.surface.fblits(self._fallen[1])

    def _draw_tray(self, canvas: Canvas, name: str, moment: Moment) -> None:
        """In a crowd it is nearly solid, so that each miniature is plainly on one force's ground."""
        side, state, radius = self.fielded[name].side, moment.position.units[name], self._radii[name]
        colour, pixels = self.colours[side], round(radius * self.camera.inch)
        if moment.activation and moment.activation.unit == name:
            self.ring(canvas, state.at, radius + canvas.px(4) / self.camera.inch, (255, 255, 255), 120)
        rim = theme.blend(colour, theme.DARK, 0.55) if state.acted else theme.blend(colour, theme.INK, 0.55)
        faint = self.miniatures.is_faint(name, state)
        if faint or pixels >= 400:
            self.ring(canvas, state.at, radius, rim, 30, dashed=faint)
        else:
            fill = theme.blend(colour, theme.INK, 0.4) if name in self.miniatures.crowded else colour
            alpha = 225 if name in self.miniatures.crowded else 130
            self._put(canvas, sprites.disc(pixels, (*fill, alpha), rim, canvas.px(2)), state.at)

    def _draw_fights(self, canvas: Canvas, position: Position) -> None:
        """Crossed swords, where two enemies touch."""
        swords = sprites.crossed_swords(min(canvas.px(20), max(canvas.px(9), round(0.85 * self.camera.inch))))
        for first, second in self.miniatures.fights:
            x, y = pygame.Vector2(position.units[first].at).move_towards(position.units[second].at, self._radii[first])
            self._put(canvas, swords, (x, y))

    def _draw_lettering(self, canvas: Canvas, present: list[str], moment: Moment) -> None:
        held, camera = self.holders(moment), self.camera
        size = canvas.px((11 if len(present) <= 24 else 9) * canvas.text_size)
        if self._named[0] != (key := (moment.position, moment.activation, held, camera, size)):
            acting = moment.activation and moment.activation.unit
            first = sorted(present, key=lambda name: (name != acting, name not in self.miniatures.crowded))
            labels = {name: self._label(name, moment.position, size) for name in first}
            for objective, at in self._objectives(moment.position):
                text = fonts.shorten(objective.name, size, 11 * size)
                text += f" ({count(objective.points, 'pt')})" if objective.points else ""
                text += (
                    f", from round {objective.from_round}"
                    if objective.from_round > max(1, moment.position.round)
                    else ""
                )
                if objective.name in held:
                    text += f": {fonts.shorten(self.scenario.forces[held[objective.name]].name, size, 7 * size)}"
                picture = plate(text, size, theme.INK)
                labels[f" {objective.name}"] = Label(
                    picture, theme.BACKDROP, camera.pixel(at), canvas.px(7), canvas.px(14)
                )
            self._named = key, labels
        self.lettering.draw(canvas.surface, self._named[1], size, camera)

    def _label(self, name: str, position: Position, size: int) -> Label:
        each, state, inch = self.fielded[name], position.units[name], self.camera.inch
        key = *_worn(state), size
        if (kept := self._plates.get(name)) is None or kept[0] != key:
            notes = [due(each.unit)] if self._plan and each.unit.in_reserve else []
            notes += ["hidden"] if state.hidden else []
            gained = [label.partition(":")[0] for label, _ in self.conditions(name, state)]
            everyones = [trigger.label for trigger in self.scenario.rulebook.triggers]  # which only its card need say
            notes += [fonts.shorten(label, size, 7 * size) for label in gained if label not in everyones][:3]
            notes += [f"with {fonts.shorten(state.carrying, size, 7 * size)}"] if state.carrying else []
            text = ", ".join([fonts.shorten(self.names.bare(name), size, 11 * size), *notes])
            fill, share = theme.under_ink(self.colours[each.side]), sum(state.wounds) / sum(each.unit.wounds_each)
            kept = self._plates[name] = key, plate(text, size, (255, 255, 255), fill, share), fill
        rise = (0.8 * figures.height_on(each.unit.base, name in self.miniatures.crowded) - 0.65 * each.unit.base) * inch
        return Label(kept[1], kept[2], self.camera.pixel(state.at), self._radii[name] * inch, rise)


def _worn(state: UnitState) -> tuple[object, ...]:
    """All that a unit's label shows."""
    return state.wounds, state.hidden, state.specials, state.carrying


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
