"""The screen on which a scenario is edited."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from attrs import evolve, frozen
from pygame import FRect

from skirmish.battle.replays.files import Replay
from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.scenario.files.document import Fault, Where
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Force, Objective, Point, Scenario, Terrain, Unit
from skirmish.tabletop.screens.battle import dialogs
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.editor import handles, panels, parts, zones
from skirmish.tabletop.screens.editor.draft import Draft
from skirmish.tabletop.screens.editor.inspector import Inspector
from skirmish.tabletop.screens.editor.layout_view import LayoutView
from skirmish.tabletop.screens.editor.live_estimate import LiveEstimate
from skirmish.tabletop.table.pictures import located
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.tabletop.window import Window
from skirmish.words import sentence

_NOTICE_SECONDS = 8.0
_SLIP = 4  # pixels that the pointer may move in a click
_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, 1), pygame.K_DOWN: (0, -1)}


@frozen
class _Drag:
    start: Pixel
    handle: handles.Handle | None
    ghost: Terrain | Objective | Unit | None = None


class Editor:
    def __init__(self, window: Window, draft: Draft) -> None:
        self.window, self.draft = window, draft
        self.layout, self.estimate = LayoutView(draft.scenario, draft.path), LiveEstimate(draft.scenario)
        self.view, self.inspector = self.layout.table, Inspector(self._put)
        self.selected: Where = ()
        self.dialog: str | None = None
        self.notice: tuple[str, theme.Colour, float] = "", theme.INK, 0.0
        self.snapping, self._shape = True, "rect"
        self._drag: _Drag | None = None
        self._let_go: Scenario | None = None  # a version that was discarded, or saved aside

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

    def may_close(self) -> bool:
        self.inspector.finish()
        self.dialog = "close" if self.at_risk else None
        return not self.at_risk

    def tell(self, text: str, colour: theme.Colour = theme.GOOD) -> None:
        self.notice = text, colour, _NOTICE_SECONDS

    def update(self, seconds: float) -> None:
        draft = self.draft
        self.notice = (*self.notice[:2], self.notice[2] - seconds)
        idle = self._drag is None and self.inspector.typing is None
        if idle and draft.follow_file(seconds) and not (draft.clash or draft.unreadable):
            self.tell("The file changed on disk, and has been reloaded." + " Your changes are kept." * draft.unsaved)
        if draft.scenario != self.layout.scenario:
            self.layout.show(draft.scenario)
            self.estimate = LiveEstimate(draft.scenario, self.estimate)
            if parts.part_at(draft.scenario, self.selected) is None:
                self.selected, self.inspector.typing, self._drag = (), None, None

    # Changes

    def _attempt(self, deed: Callable[[], object]) -> bool:
        try:
            deed()
        except SkirmishError as error:
            self.tell(sentence(str(error).splitlines()[0]), theme.BAD)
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

    def _add(self, owner: Where, piece: Terrain | Objective | Unit) -> None:
        scenario, self.selected = parts.added(self.draft.scenario, owner, piece)
        self.draft.change(scenario)
        self.dialog = None

    def _middle(self) -> Point:
        x, y = self.view.camera.point(self.view.camera.view.center)
        return handles.snapped(x, handles.SNAP), handles.snapped(y, handles.SNAP)

    def _add_terrain(self, kind: str) -> None:
        self._attempt(lambda: self._add(("terrain",), parts.new_terrain(kind, self._shape, self._middle())))

    def _add_objective(self) -> None:
        self._add(("objectives",), Objective(name="Objective", at=self._middle()))

    def _add_loot(self) -> None:
        self._add(("objectives",), Objective(name="Loot", kind="loot", at=self._middle()))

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
        self._add(("forces", side, "units"), parts.new_unit(self._middle()))

    def _copy(self) -> None:
        if zones.is_zone(self.selected):
            raise SkirmishError("a force has only one zone")
        piece = self.layout.placed(self.selected)
        step = 2 * piece.radius + 0.5 if isinstance(piece, Unit) else 2
        self._add(self.selected[:-1], handles.moved(piece, step, 0, handles.SNAP))

    def _delete(self) -> None:
        self.draft.change(parts.removed(self.draft.scenario, self.selected))
        self.selected = ()

    def _reshape(self, change: Callable[[Terrain], Terrain]) -> None:
        if isinstance(piece := self.layout.placed(self.selected), Terrain):
            self._replace(change(piece))

    def _turn(self) -> None:
        self._reshape(partial(handles.turned, degrees=-handles.TURN_STEP if self.window.shift else handles.TURN_STEP))

    def _nudge(self, east: int, north: int) -> None:
        step = handles.SNAP if self._grid == handles.SNAP else 0.1
        self._replace(handles.moved(self.layout.placed(self.selected), east * step, north * step, handles.FINE))

    def select(self, where: Where) -> None:
        if self.inspector.finish():
            self.selected = where

    def _select_next(self) -> None:
        every = list(parts.pieces(self.draft.scenario)) or [()]
        self.select(every[(every.index(self.selected) + 1) % len(every) if self.selected in every else 0])

    def save(self) -> None:
        rostered, self.dialog = self.draft.rostered, None
        if (path := self.draft.save()) is None:
            return
        self.window.farewell[str(path)], self._let_go = str(path), self.draft.scenario
        copied = " A roster could not stay linked, so its units are now in the scenario itself."
        aside = f" {self.draft.path.name} was left alone, as it cannot be read just now."
        self.tell(
            f"Saved {path.name}." + copied * (rostered != self.draft.rostered) + aside * (path != self.draft.path)
        )

    def _leave(self, saving: bool) -> None:
        if saving:
            self._attempt(self.save)
        else:
            self._let_go = self.draft.scenario
        self.window.open = self.at_risk

    def _watch(self) -> None:
        replay = Replay(located(changed(self.draft.scenario, {}), self.draft.path), settle_seed(None), 0, ())
        screen = BattleScreen(self.window, Game(replay), back=("Editor", lambda: setattr(self.window, "screen", self)))
        screen.may_close = self._close_from_battle  # type: ignore[method-assign]
        self.window.screen = screen

    def _close_from_battle(self) -> bool:
        self.window.screen = self
        return self.may_close()

    def _open(self, dialog: str | None) -> None:
        self.dialog = dialog

    def _button(self, deed: Callable[[], object], enabled: object = True) -> Callable[[], object] | None:
        return (lambda: self.inspector.finish() and self._attempt(deed)) if enabled else None

    # Input

    @property
    def _grid(self) -> float:
        return handles.SNAP if self.snapping != self.window.shift else handles.FINE

    def handle(self, event: pygame.Event) -> None:
        mouse, camera = self.window.mouse, self.view.camera
        if self.dialog or self.draft.clash:
            if event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_h, pygame.K_F1):
                self.dialog = None
        elif self.inspector.handle(event, parts.part_at(self.draft.scenario, self._inspected)) or self.view.steer(
            event, mouse
        ):
            return
        elif event.type == pygame.KEYDOWN:
            self._drag = None
            self._press_key(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and camera.view.collidepoint(mouse):
            self._grab(mouse)
        elif (
            event.type == pygame.MOUSEMOTION
            and self._drag
            and (self._drag.ghost or math.dist(self._drag.start, mouse) > _SLIP)
        ):
            piece, (x, y), (from_x, from_y) = (
                self.layout.placed(self.selected),
                camera.point(mouse),
                camera.point(self._drag.start),
            )
            if self._drag.handle is None:
                ghost = handles.moved(piece, x - from_x, y - from_y, self._grid)
            else:
                ghost = handles.pulled(piece, self._drag.handle, (x, y), self._grid, self.layout.stalk)
            self._drag = evolve(self._drag, ghost=ghost)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1 and self._drag:
            drag, self._drag = self._drag, None
            if drag.ghost:
                self._replace(drag.ghost)

    def _grab(self, mouse: Pixel) -> None:
        if not self.inspector.finish():
            return
        handle = self.layout.handle_at(self.selected, mouse) if parts.is_piece(self.selected) else None
        if handle is None:
            self.selected = self.layout.piece_at(self.view.camera.point(mouse)) or ()
        self._drag = _Drag(mouse, handle) if self.selected else None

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
        canvas.surface.fill(theme.BACKDROP)
        canvas.panel(FRect(0, 0, area.width, 46))
        canvas.text(draft.scenario.name, 14, 16, 16, bold=True, width=300)
        state = "not saved" if draft.unsaved or not draft.path.exists() else "saved"
        canvas.text(
            f"{state}: {draft.path.name}", 14, 35, 11, theme.FAINT if state == "saved" else theme.GOLD, width=300
        )
        panels.draw_shares(canvas, FRect(330, 0, area.width - 346, 46), self.estimate, self.view.colours)
        wrong = {_part_of(fault) for fault in faults or () if fault.severity == "error"}
        chosen = self.selected if parts.is_piece(self.selected) else None
        self.layout.draw(canvas, table, set(filter(parts.is_piece, wrong)), chosen, self._drag and self._drag.ghost)
        top = self._draw_inspector(canvas, FRect(table.right + 4, 52, 382, table.height - 2))
        problems = FRect(table.right + 4, top + 6, 382, table.bottom - top - 6)
        panels.draw_problems(canvas, problems, faults, lambda fault: self.select(_part_of(fault)))
        text, colour = self._caption()
        canvas.text(text, 12, area.bottom - 56, 14, colour, width=area.width - 24)
        self._draw_controls(canvas, FRect(0, area.bottom - 40, area.width, 40))
        self._draw_dialogs(canvas)

    def _caption(self) -> tuple[str, theme.Colour]:
        if self.notice[2] > 0:
            return self.notice[:2]
        if self.draft.unreadable:
            return f"The file has changed, but cannot be read: {self.draft.unreadable}", theme.BAD
        return self.inspector.hint or "Click something to change it, and drag to move it.", theme.FAINT

    def _draw_inspector(self, canvas: Canvas, box: FRect) -> float:
        """Returns where it ends."""
        scenario, room = self.draft.scenario, box.inflate(-20, -16)
        canvas.panel(box, theme.PANEL, 8)
        tabs: list[tuple[str, Where]] = [("Scenario", ()), ("Table", ("table",)), ("Rules", ("rules",))]
        tabs += [(force.name, ("forces", side)) for side, force in enumerate(scenario.forces)]
        for place, (label, where) in enumerate(tabs):
            tab = FRect(room.left + place * (room.width + 4) / 5, room.top, (room.width + 4) / 5 - 4, 26)
            canvas.button(label, tab, partial(self.select, where), lit=where == self._inspected)
        top, part = room.top + 34, parts.part_at(scenario, self._inspected)
        if isinstance(unit := parts.part_at(scenario, self.selected), Unit):
            add, remove = self._button(self._add_weapon), self._button(self._remove_weapon)
            top += self.inspector.draw_pages(canvas, room.move_to(top=top), unit, add, remove)
        bottom = top + self.inspector.draw(canvas, room.move_to(top=top), part) + 6
        if row := self._extras(part):
            canvas.buttons(room.left, bottom - 4, row)
            bottom += 32
        canvas.panel(FRect(box.left, bottom, box.width, box.bottom - bottom + 1), theme.BACKDROP)
        return bottom

    def _extras(self, part: object) -> list[tuple[str, Callable[[], object] | None, bool]]:
        """The buttons under a part's keys."""
        if isinstance(part, Force) and part.zone is None:
            return [("Add zone", self._button(self._add_zone), False)]
        if isinstance(part, Terrain) and part.line:
            longer = self._button(partial(self._reshape, handles.lengthened))
            shorter = self._button(partial(self._reshape, handles.shortened), len(part.line) > 2)
            return [("Add point", longer, False), ("Remove point", shorter, False)]
        return []

    def _draw_controls(self, canvas: Canvas, box: FRect) -> None:
        button, draft, piece = self._button, self.draft, parts.is_piece(self.selected)
        canvas.panel(box)
        adding = [
            ("Add terrain", button(partial(self._open, "terrain")), False),
            ("Add objective", button(self._add_objective), False),
            ("Add loot", button(self._add_loot), False),
        ]
        left = canvas.buttons(8, box.top + 6, adding)
        for side, force in enumerate(draft.scenario.forces):
            canvas.button(
                f"Add unit to {force.name}", FRect(left, box.top + 6, 160, 28), button(partial(self._add_unit, side))
            )
            left += 165
        canvas.buttons(
            left + 12,
            box.top + 6,
            [("Copy", button(self._copy, piece), False), ("Delete", button(self._delete, piece), False)],
        )
        row = [
            ("Undo", button(draft.undo, draft.can_undo), False),
            ("Redo", button(draft.redo, draft.can_redo), False),
            ("Snap", lambda: setattr(self, "snapping", not self.snapping), self.snapping),
            ("Watch", button(self._watch), False),
            ("Save", button(self.save), draft.unsaved),
            ("Help", partial(self._open, "help"), False),
        ]
        canvas.buttons(box.right - 3 - sum(canvas.width_of(label, 13) + 23 for label, _, _ in row), box.top + 6, row)

    def _draw_dialogs(self, canvas: Canvas) -> None:
        close, settle = partial(self._open, None), self.draft.settle
        if self.draft.clash:
            text = "Some of the changes on disk clash with yours. Whose should win? All the others are kept either way."
            choices = [("Keep mine", partial(settle, True)), ("Take the file's", partial(settle, False))]
            panels.draw_question(canvas, "The file has changed", text, choices)
        elif self.dialog == "close":
            ways = [("Save and close", partial(self._leave, True)), ("Discard", partial(self._leave, False))]
            text = f"Your changes to {self.draft.path.name} are not saved."
            panels.draw_question(canvas, "Close the editor?", text, [*ways, ("Cancel", close)])
        elif self.dialog == "terrain":
            panels.draw_palette(canvas, self._shape, partial(setattr, self, "_shape"), self._add_terrain, close)
        elif self.dialog == "help":
            dialogs.draw_help(canvas, panels.HELP, close)


def _part_of(fault: Fault) -> Where:
    where = fault.where
    size = 4 if where[2:3] == ("units",) and where[0] == "forces" and len(where) > 3 else 2
    return where[:size] if len(where) > 1 and where[0] in ("forces", "terrain", "objectives") else ()


def run_editor(window: Window, draft: Draft, tell: Callable[[str], None]) -> None:
    """Edit until the window closes. If that is cut short, unsaved work is put aside, and `tell` says where."""
    window.screen = editor = Editor(window, draft)
    try:
        window.run()
    finally:
        editor.stop()
        if editor.at_risk:
            tell(f"Your unsaved changes are in {draft.save_aside()}")
