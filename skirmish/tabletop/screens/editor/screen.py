"""The screen on which a scenario is edited."""

from collections.abc import Callable, Mapping
from functools import partial

import pygame
from attrs import evolve
from pygame import FRect

from skirmish.errors import SkirmishError
from skirmish.lab.studies.varying import spelled
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.files.loading import changed
from skirmish.scenario.files.pictures import located
from skirmish.scenario.model import Expectation, Fielded, Force, Objective, Scenario, Special, Terrain, Trigger, Unit
from skirmish.scenario.specials.definitions import Definition
from skirmish.tabletop.recent import remember
from skirmish.tabletop.screens.battle import dialogs
from skirmish.tabletop.screens.choosing import GameSetup, watch
from skirmish.tabletop.screens.editor import panels, parts, rule_menus
from skirmish.tabletop.screens.editor.draft import Draft
from skirmish.tabletop.screens.editor.files import Files
from skirmish.tabletop.screens.editor.inspector import Inspector
from skirmish.tabletop.screens.editor.live_estimate import LiveEstimate
from skirmish.tabletop.screens.editor.table import handles, zones
from skirmish.tabletop.screens.editor.table.dragging import Drag, grab
from skirmish.tabletop.screens.editor.table.layout_view import LayoutView
from skirmish.tabletop.screens.editor.table.sketch import Sketch
from skirmish.tabletop.screens.lab.screen import LabScreen
from skirmish.tabletop.screens.labels import Wording
from skirmish.tabletop.table.view import font_warning
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas
from skirmish.tabletop.widgets.modals import Picker, Question
from skirmish.tabletop.window import STILL, WORKING, Screen, Window, in_window_words
from skirmish.words import listing

_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, 1), pygame.K_DOWN: (0, -1)}
_LISTS = {"expect": "expect", "specials": "specials", "triggers": "specials"}  # each with its tab


class Editor(Screen):
    keeps_keys = True

    def __init__(self, window: Window, draft: Draft, back: str = "Home") -> None:
        self.window, self.draft, self._back = window, draft, back
        self.layout, self.estimate = LayoutView(draft.scenario, draft.path), LiveEstimate(draft.scenario)
        self.view, self.inspector = self.layout.table, Inspector(window, self._put)
        self.files = Files(window, draft, self.tell)
        self.sketch: Sketch | None = None
        self.selected: Where = ()
        self.dialog: str | None = None
        self.snapping, self._shape = True, "rect"
        self._drag: Drag | None = None
        self._let_go: Scenario | None = None  # a version that was discarded, or saved aside
        self._font_warning: str | None = None

    @property
    def pace(self) -> float:
        return WORKING if self.estimate.study.running else STILL

    @property
    def at_risk(self) -> bool:
        return self.draft.unsaved and self.draft.scenario != self._let_go

    @property
    def _inspected(self) -> Where:
        """The part whose keys are in the panel."""
        if zones.is_zone(self.selected):
            return self.selected[:-1]
        return *self.selected, *self.inspector.inside(parts.part_at(self.draft.scenario, self.selected))

    def stop(self) -> None:
        self.estimate.stop()
        if self.at_risk:  # the window is being closed by force
            aside = self.draft.save_aside()
            self.window.farewell[str(aside)] = f"your unsaved changes as {aside}"
            self._let_go = self.draft.scenario
            remember(aside)

    def resume(self) -> None:
        if not self.estimate.study.complete:
            self.estimate = LiveEstimate(self.draft.scenario, self.estimate)

    def may_leave(self, then: Callable[[], object]) -> bool:
        def discard() -> None:
            self._let_go = self.draft.scenario
            then()

        if self.at_risk:
            ways: Buttons = [
                ("Save and close", partial(self.window.attempt, "It could not be saved", partial(self.save, then))),
                ("Discard", discard),
                ("Cancel", None),
            ]
            self.window.modal = Question(
                "Close the editor?", f"Your changes to {self.draft.path.name} are not saved.", ways
            )
        return not self.at_risk

    def update(self, seconds: float) -> None:
        draft = self.draft
        idle = self._drag is None and self.window.typing is None and self.window.modal is None
        if idle and draft.follow_file(seconds) and not draft.clash:
            kept = " Your changes are kept." if draft.unsaved else ""
            if draft.unreadable:
                self.tell(f"The file has changed, but cannot be read: {draft.unreadable}", theme.BAD)
            else:
                self.tell(f"The file changed on disk, and has been reloaded.{kept}")
        if draft.clash and self.window.modal is None:
            text = "Some of the changes on disk clash with yours. Whose should win? All the others are kept either way."
            choices = [("Keep mine", partial(draft.settle, True)), ("Take the file's", partial(draft.settle, False))]
            self.window.modal = Question("The file has changed", text, choices)
        if (warning := font_warning(draft.scenario)) != self._font_warning:
            self._font_warning = warning
            self.tell(warning or "", theme.GOLD)
        if draft.scenario != self.layout.scenario or draft.path != self.layout.file:
            self.layout.file = draft.path
            self.layout.show(draft.scenario)
            self.estimate = LiveEstimate(draft.scenario, self.estimate)
            if parts.part_at(draft.scenario, self.selected) is None:
                self.selected, self._drag = (), None

    # Changes

    def _attempt(self, deed: Callable[[], object]) -> bool:
        try:
            deed()
        except SkirmishError as error:
            self.tell(in_window_words(str(error).splitlines()[:1]), theme.BAD)
            return False
        self.update(0)
        return True

    def _put(self, key: str, typed: object) -> bool:
        self.notice = "", theme.INK, 0.0
        return self._attempt(
            lambda: self.draft.change(parts.with_typed(self.draft.scenario, self._inspected, key, typed))
        )

    def _replace(self, piece: Terrain | Objective | Unit) -> None:
        part = zones.as_zone(piece) if isinstance(piece, Terrain) and zones.is_zone(self.selected) else piece
        self.draft.change(parts.replaced(self.draft.scenario, self.selected, part))
        self.update(0)

    def _add(self, owner: Where, piece: Terrain | Objective | Unit | Expectation | Special | Trigger) -> None:
        scenario, self.selected = parts.added(self.draft.scenario, owner, piece)
        self.draft.change(scenario)
        self.dialog = None

    def _add_terrain(self, kind: str) -> None:
        if self._shape in ("polygon", "line"):
            self.sketch, self.dialog, self.selected = Sketch(kind, self._shape == "line"), None, ()
        else:
            self._attempt(
                lambda: self._add(("terrain",), parts.new_terrain(kind, self._shape, self.layout.free_place(2)))
            )

    def _finish_sketch(self) -> None:
        assert self.sketch
        if self.sketch.side is None:
            self._add(("terrain",), self.sketch.piece())
        else:
            piece, self.selected = self.sketch.piece(), ("forces", self.sketch.side, "zone")
            self._replace(piece)
        self.sketch = None

    def _add_objective(self, name: str, kind: str) -> None:
        self._add(("objectives",), Objective(name=name, kind=kind, at=self.layout.free_place(3)))

    def _adopt(self, definition: Definition) -> None:
        """Copy it into the scenario, to be changed there."""
        scenario, place = self.draft.scenario, definition.tables[0][1]
        if place[:1] != ("specials",):
            place = "specials", len(scenario.specials)
            self.draft.change(
                evolve(scenario, specials=(*scenario.specials, *(table for table, _ in definition.tables)))
            )
        self.selected = place

    def _add_zone(self) -> None:
        self.draft.change(zones.with_new_zone(self.draft.scenario, int(self.selected[1])))
        self.selected = (*self.selected, "zone")

    def _add_weapon(self) -> None:
        scenario, where = parts.added(self.draft.scenario, (*self.selected, "weapons"), parts.new_weapon())
        self.draft.change(scenario)
        self.inspector.weapon = int(where[-1]) + 1

    def _remove_weapon(self) -> None:
        self.draft.change(parts.removed(self.draft.scenario, self._inspected))
        self.inspector.weapon -= 1

    def _add_unit(self, side: int) -> None:
        self._add(("forces", side, "units"), parts.new_unit(self.draft.scenario, self.layout.free_place(1.7)))

    def _copy(self) -> None:
        if zones.is_zone(self.selected):
            raise SkirmishError("a force has only one zone")
        piece = self.layout.placed(self.selected)
        if isinstance(piece, Unit) and piece.count > 1:
            self._recount(piece, 1)
            return
        step = 2 * piece.radius + 0.5 if isinstance(piece, Unit) else 2
        self._add(self.selected[:-1], handles.moved(piece, step, 0, handles.SNAP))

    def _recount(self, unit: Unit, more: int) -> None:
        self.draft.change(parts.with_typed(self.draft.scenario, self.selected, "count", unit.count + more))
        self.tell(f"{unit.name} now has a count of {unit.count + more}.")

    def _delete(self) -> None:
        if isinstance(unit := parts.part_at(self.draft.scenario, self.selected), Unit) and unit.count > 1:
            self._recount(unit, -1)
            return
        self.draft.change(parts.removed(self.draft.scenario, self.selected))
        self.selected = self.selected[:1] if self.selected[0] in _LISTS else ()

    def _reshape(self, change: Callable[[Terrain], Terrain]) -> None:
        if isinstance(piece := self.layout.placed(self.selected), Terrain):
            self._replace(change(piece))

    def _turn(self) -> None:
        self._reshape(partial(handles.turned, degrees=-handles.TURN_STEP if self.window.shift else handles.TURN_STEP))

    def _nudge(self, east: int, north: int) -> None:
        step = handles.SNAP if self._grid == handles.SNAP else 0.1
        self._replace(handles.moved(self.layout.placed(self.selected), east * step, north * step, handles.FINE))

    def select(self, where: Where) -> None:
        self.selected = where

    def _select_next(self) -> None:
        every = list(parts.pieces(self.draft.scenario)) or [()]
        self.select(every[(every.index(self.selected) + 1) % len(every) if self.selected in every else 0])

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        def write() -> None:
            if self.files.save():
                self._let_go = self.draft.scenario
                then()

        self.dialog = None
        if self.draft.is_taken:
            self.window.ask_to_replace(self.draft.path, partial(self.window.attempt, "It could not be saved", write))
        else:
            write()

    def _playable(self) -> Scenario:
        """The live shares rest meanwhile, to leave the cores free."""
        scenario = located(changed(self.draft.scenario, {}), self.draft.path)
        self.estimate.stop()
        return scenario

    def _watch(self) -> None:
        watch(self.window, self._playable(), "Editor")

    def _play(self) -> None:
        self.window.modal = GameSetup(self.window, located(changed(self.draft.scenario, {}), self.draft.path), "Editor")

    def _study(self, page: str) -> None:
        def apply(changes: Mapping[str, object]) -> None:
            self.window.back()
            self.apply(changes)

        self.window.push(LabScreen(self.window, self._playable(), str(self.draft.path), "Editor", apply, page))

    def apply(self, changes: Mapping[str, object]) -> None:
        if self._attempt(lambda: self.draft.change(changed(self.draft.scenario, changes))):
            made = (f"{Wording(self.draft.scenario)(path)} is {spelled(to)}" for path, to in changes.items())
            self.tell(f"Now {listing(list(made), 'and')}. Save keeps it, and Undo takes it back.")

    def _open(self, dialog: str | None) -> None:
        self.dialog = dialog

    def _button(self, deed: Callable[[], object], enabled: object = True) -> Callable[[], object] | None:
        return partial(self._attempt, deed) if enabled else None

    # Input

    @property
    def _grid(self) -> float:
        return handles.SNAP if self.snapping != self.window.shift else handles.FINE

    def handle(self, event: pygame.Event) -> None:
        mouse, camera = self.window.mouse, self.view.camera
        if self.dialog or self.files.importing:
            if event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_h, pygame.K_F1):
                self.dialog = self.files.importing = None
        elif self.view.steer(event, mouse):
            return
        elif self.sketch:
            self._sketch(self.sketch, event)
        elif event.type == pygame.KEYDOWN:
            self._drag = None
            self._press_key(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and camera.view.collidepoint(mouse):
            self.selected, self._drag = grab(self.layout, self.selected, mouse)
        elif event.type == pygame.MOUSEMOTION and self._drag:
            self._drag = self._drag.to(self.layout, self.selected, mouse, self._grid)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1 and self._drag:
            drag, self._drag = self._drag, None
            if drag.ghost:
                self._attempt(partial(self._drop, drag.ghost, drag.copy))

    def _drop(self, ghost: Terrain | Objective | Unit, copy: Fielded | None) -> None:
        if copy and isinstance(ghost, Unit):
            scenario, self.selected = parts.with_copy_apart(self.draft.scenario, copy)
            self.draft.change(parts.replaced(scenario, (*self.selected, "at"), ghost.at))
        else:
            self._replace(ghost)

    def _sketch(self, sketch: Sketch, event: pygame.Event) -> None:
        key, camera = event.key if event.type == pygame.KEYDOWN else None, self.view.camera
        clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and camera.view.collidepoint(event.pos)
        if key == pygame.K_ESCAPE:
            self.sketch = None
        elif key == pygame.K_BACKSPACE:
            del sketch.points[-1:]
        elif key == pygame.K_RETURN or (clicked and sketch.click(camera, event.pos, self._grid)):
            self._attempt(self._finish_sketch)

    def _press_key(self, key: int) -> None:
        keys: dict[int, Callable[[], object]] = {
            pygame.K_z: self.draft.redo if self.window.shift else self.draft.undo,
            pygame.K_y: self.draft.redo,
            pygame.K_s: self.save,
            pygame.K_w: self._watch,
            pygame.K_TAB: self._select_next,
            pygame.K_ESCAPE: partial(self.select, ()),
            **dict.fromkeys((pygame.K_h, pygame.K_F1), partial(self._open, "help")),
        }
        if parts.is_piece(self.selected):
            keys |= {
                pygame.K_DELETE: self._delete,
                pygame.K_BACKSPACE: self._delete,
                pygame.K_c: self._copy,
                pygame.K_r: self._turn,
            }
            keys |= {arrow: partial(self._nudge, *way) for arrow, way in _ARROWS.items()}
        if key in keys:
            self._attempt(keys[key])

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        area, draft, faults = canvas.area, self.draft, self.estimate.faults
        table = FRect(0, 50, area.width - 392, area.height - 124)
        state = "not saved" if draft.unsaved or not draft.path.exists() else "saved"
        canvas.title_bar(
            draft.scenario.name, f"{state}: {draft.path.name}", theme.FAINT if state == "saved" else theme.GOLD
        )
        panels.draw_shares(canvas, FRect(330, 0, area.width - 346, 46), self.estimate, self.view.colours)
        wrong = {_part_of(fault) for fault in faults or () if fault.severity == "error"}
        chosen = self.selected if parts.is_piece(self.selected) else None
        self.layout.draw(canvas, table, set(filter(parts.is_piece, wrong)), chosen, self._drag and self._drag.ghost)
        if self.sketch:
            self.sketch.draw(canvas, self.view.camera)
        top = self._draw_inspector(canvas, FRect(table.right + 4, 52, 382, table.height - 2))
        problems = FRect(table.right + 4, top + 6, 382, table.bottom - top - 6)
        panels.draw_problems(canvas, problems, faults, lambda fault: self.select(_part_of(fault)))
        text, colour = self._caption()
        canvas.text(text, 12, area.bottom - 56, 14, colour, width=area.width - 24)
        self._draw_controls(canvas, FRect(0, area.bottom - 40, area.width, 40))
        self._draw_dialogs(canvas)

    def _caption(self) -> tuple[str, theme.Colour]:
        if self.notice[2] > 0 and self.notice[0]:
            return self.notice[:2]
        if self.sketch:
            return self.sketch.hint, theme.GOLD
        if self.draft.unreadable:
            return f"The file has changed, but cannot be read: {self.draft.unreadable}", theme.BAD
        return self.inspector.hint or "Click something to change it, and drag to move it.", theme.FAINT

    def _draw_inspector(self, canvas: Canvas, box: FRect) -> float:
        """Returns where it ends."""
        scenario, room = self.draft.scenario, box.inflate(-20, -16)
        canvas.panel(box, theme.PANEL, 8)
        tabs: list[tuple[str, Where]] = [("Battle", ()), ("Table", ("table",)), ("Rules", ("rules",))]
        tabs += [("Specials", ("specials",)), ("Expect", ("expect",))]
        tabs += [(force.name, ("forces", side)) for side, force in enumerate(scenario.forces)]
        listed = _LISTS.get(str(self.selected[0])) if self.selected else None
        for place, (label, where) in enumerate(tabs):
            tab = FRect(room.left + place * (room.width + 4) / 5, room.top, (room.width + 4) / 5 - 3, 26)
            if place >= 5:
                tab = FRect(room.left + (place - 5) * (room.width + 4) / 2, room.top + 29, (room.width + 4) / 2 - 3, 24)
            canvas.button(
                label,
                tab,
                partial(self.select, where),
                lit=where in (self._inspected, listed and (listed,)),
            )
        top, part = room.top + 60, parts.part_at(scenario, self._inspected)
        if isinstance(unit := parts.part_at(scenario, self.selected), Unit):
            add, remove = self._button(self._add_weapon), self._button(self._remove_weapon)
            top += self.inspector.draw_pages(canvas, room.move_to(top=top), unit, add, remove)
        if self.selected[:1] == ("expect",):
            top += panels.draw_expectations(canvas, room.move_to(top=top), scenario, self.selected, self.select)
        if listed == "specials":
            top += rule_menus.draw_rules(canvas, room.move_to(top=top), scenario, self.selected, self.select)
        self.inspector.scenario = scenario
        forces, self.inspector.folder = [force.name for force in scenario.forces], self.draft.path.parent
        self.inspector.names = {"force": forces, "first": forces, "unit": list(self.view.fielded)}
        bottom = top + 6 + (0 if isinstance(part, tuple) else self.inspector.draw(canvas, room.move_to(top=top), part))
        if isinstance(part, Special | Trigger):
            bottom += rule_menus.draw_sentence(canvas, room.move_to(top=bottom), part)
        if row := self._extras(part):
            canvas.buttons(room.left, bottom - 4, row)
            bottom += 32
        canvas.panel(FRect(box.left, bottom, box.width, box.bottom - bottom + 1), theme.BACKDROP)
        return bottom

    def _extras(self, part: object) -> list[tuple[str, Callable[[], object] | None, bool]]:
        """The buttons under a part's keys."""
        if isinstance(part, Force):
            draw = partial(setattr, self, "sketch", Sketch("road", side=int(self.selected[1])))
            every = {f"{u.count} × {u.name}": (*self.selected, "units", n) for n, u in enumerate(part.units)}
            units = partial(setattr, self.window, "modal", Picker("Which unit?", every, self.select))
            add_zone = self._button(self._add_zone, not part.zone)
            return [("Add zone", add_zone, False), ("Draw zone", draw, False), ("Units…", units, False)]
        if self.selected[:1] == ("expect",):
            add = self._button(lambda: self._add(("expect",), parts.new_expectation(self.draft.scenario)))
            remove, test = (
                self._button(self._delete, self.selected[1:]),
                self._button(partial(self._study, "Expectations")),
            )
            return [("Add expectation", add, False), ("Remove", remove, False), ("Test them", test, False)]
        if self.selected[:1] in (("specials",), ("triggers",)):
            scenario = self.draft.scenario
            rule = Special(name="New rule", when="round end")
            deeds = {
                "New rule": partial(self._add, ("specials",), rule),
                "New trigger": partial(self._add, ("triggers",), Trigger(when="round end")),
                "Library…": partial(rule_menus.ask_definition, self.window, scenario, self._adopt),
            }
            row = [(label, self._button(deed), False) for label, deed in deeds.items()]
            return [*row, ("Remove", self._button(self._delete, self.selected[1:]), False)]
        if isinstance(part, Terrain) and part.line:
            longer = self._button(partial(self._reshape, handles.lengthened))
            shorter = self._button(partial(self._reshape, handles.shortened), len(part.line) > 2)
            return [("Add point", longer, False), ("Remove point", shorter, False)]
        return []

    def _draw_controls(self, canvas: Canvas, box: FRect) -> None:
        button, draft, piece = self._button, self.draft, parts.is_piece(self.selected)
        canvas.panel(box)
        forces = draft.scenario.forces
        units: Buttons = [(force.name, button(partial(self._add_unit, side))) for side, force in enumerate(forces)]
        whose = Question("Add a unit", "To which force?", [*units, ("Cancel", None)])
        adding = [
            ("File", self.files.open_menu, False),
            ("Add terrain", button(partial(self._open, "terrain")), False),
            ("Add objective", button(partial(self._add_objective, "Objective", "hold")), False),
            ("Add loot", button(partial(self._add_objective, "Loot", "loot")), False),
            ("Add unit", partial(setattr, self.window, "modal", whose), False),
            ("Copy", button(self._copy, piece), False),
            ("Delete", button(self._delete, piece), False),
            ("Undo", button(draft.undo, draft.can_undo), False),
            ("Redo", button(draft.redo, draft.can_redo), False),
            ("Snap", lambda: setattr(self, "snapping", not self.snapping), self.snapping),
        ]
        canvas.buttons(8, box.top + 6, adding)
        row = [
            ("Watch", button(self._watch), False),
            ("Play", button(self._play), False),
            ("Lab", button(partial(self._study, "Verdict")), False),
            ("Balance", button(partial(self._study, "Balance")), False),
            ("Save", button(self.save), draft.unsaved),
            ("Help", partial(self._open, "help"), False),
            *([(self._back, self.window.back, False)] if self.window.can_go_back else []),
        ]
        canvas.buttons_to(box.right - 8, box.top + 6, row)

    def _draw_dialogs(self, canvas: Canvas) -> None:
        close = partial(self._open, None)
        self.files.draw(canvas)
        if self.dialog == "terrain":
            panels.draw_palette(canvas, self._shape, partial(setattr, self, "_shape"), self._add_terrain, close)
        elif self.dialog == "help":
            dialogs.draw_help(canvas, panels.HELP, close)


def _part_of(fault: Fault) -> Where:
    where = fault.where
    size = 4 if where[2:3] == ("units",) and where[0] == "forces" and len(where) > 3 else 2
    return where[:size] if len(where) > 1 and where[0] in ("forces", "terrain", "objectives", *_LISTS) else ()
