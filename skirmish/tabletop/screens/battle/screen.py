"""The screen on which a battle is watched or played."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from attrs import evolve
from pygame import FRect

from skirmish.battle.coaching import Mistake
from skirmish.battle.position import Position
from skirmish.battle.replays.files import Replay
from skirmish.engine.data.events import Bout, Move, Shot
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Point
from skirmish.tabletop.file_watcher import ScenarioReloader
from skirmish.tabletop.recent import remember
from skirmish.tabletop.saves import unused_path
from skirmish.tabletop.screens.battle import controls, placing, previews, real_dice
from skirmish.tabletop.screens.battle.autosave import Autosave
from skirmish.tabletop.screens.battle.coaching import Coaching
from skirmish.tabletop.screens.battle.dialogs import Result
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.layout import Layout, subtitle
from skirmish.tabletop.screens.battle.panels import bars, cards, hints
from skirmish.tabletop.screens.battle.panels.chart import Chances
from skirmish.tabletop.screens.battle.panels.dice_tray import draw_tray
from skirmish.tabletop.screens.battle.playback import Playback
from skirmish.tabletop.screens.battle.player import Player
from skirmish.tabletop.screens.battle.show import Show
from skirmish.tabletop.screens.battle.timeline import Timeline
from skirmish.tabletop.settings import Settings
from skirmish.tabletop.table import effects, overlays
from skirmish.tabletop.table.moment import Moment
from skirmish.tabletop.table.view import TableView, font_warning
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas, Pixel
from skirmish.tabletop.widgets.modals import Question
from skirmish.tabletop.widgets.pane import Pane
from skirmish.tabletop.widgets.snapshot import Snapshot
from skirmish.tabletop.window import MOVING, STILL, WORKING, Screen, Window
from skirmish.words import METRIC, sentence

_SETTLING = 0.8  # seconds
_DRAG = 6  # pixels that the pointer may slip in a click


class BattleScreen(Screen):
    """`close_up` is for a brawl: large dice, and a bout for each key press. `back` names the button that leaves.

    `guide` gives a line of advice for each frame. A battle that is `fixed` is a campaign's: it is fought to its end,
    stays in its one file, and cannot be swapped for a rematch.
    """

    keeps_keys = True

    def __init__(
        self,
        window: Window,
        game: Game,
        close_up: bool = False,
        back: str | None = None,
        guide: Callable[["BattleScreen"], str] | None = None,
        fixed: bool = False,
    ) -> None:
        self.window, self.close_up, self.back, self.guide, self.fixed = window, close_up, back, guide, fixed
        self.reloader: ScenarioReloader | None = None
        self.dialog: str | None = None
        self.ruler: tuple[Point, Point] | None = None
        self._pressed: Pixel | None = None
        self.scrubbing = self._dragging = False
        self.briefing = Pane()
        self._log_scroll = 0
        self._ease, self._settling, self._drawn_at = 1.0, 0.0, -1.0
        self.past_dice = 0, 0  # a line of the log, and one of its rolls
        self._layout = Layout(window.canvas.area, close_up)
        self.time_bar = FRect()
        self.start(game)

    def start(self, game: Game) -> None:
        self.game, self.view, self.timeline = game, TableView(game.scenario), Timeline(game.scenario)
        self.playback = Playback(self.timeline, self.window.settings, paused=self.close_up)
        self.player = Player(game, self.view, self.window.settings, partial(self.tell, colour=theme.BAD))
        self._shown, self._snapshots = game.events, defaultdict[str, Snapshot](Snapshot)
        self.result: Result | None = None
        self._result_seen = False
        self._saved: tuple[object, Path] | None = None
        self.chances = Chances(game.scenario)
        self.show, self.coaching = (
            Show(self.window.settings, game, self.view, self.playback, self.chances),
            Coaching(game),
        )
        self.timeline.show(game.events)
        self.chances.follow(self.timeline)
        carries_on = self.fixed and not game.position.result
        if carries_on:
            game.fight_on()
        self.playback.seek(self.timeline.length if game.players or carries_on else 0)
        self._file = game.autosave.path if game.autosave else None
        if self._file and not self.fixed:
            remember(self._file)
        self.moment, self.seen = self.timeline.moment(self.playback.time), self.playback.time
        begun = game.can_undo or game.position.result or (game.real_dice and game.events)
        self.dialog = "briefing" if game.players and not begun else None
        if warning := font_warning(game.scenario):
            self.tell(warning, theme.GOLD)

    def stop(self) -> None:
        self.chances.stop()
        self.coaching.stop()

    @property
    def pace(self) -> float:
        if self._settling > 0 or self.view.gliding:
            return MOVING
        return WORKING if self.game.busy or self.chances.busy or self.coaching.busy else STILL

    def may_leave(self, then: Callable[[], object]) -> bool:
        def leave() -> None:
            self.game.autosave, self.game.trouble = None, ""
            then()

        def save_and_leave(path: Path) -> None:
            Autosave(path).write(self.game.replay, None)
            remember(path)
            leave()

        if self.game.trouble:
            self.game.save()
        if self.game.trouble:
            offered = unused_path(self.game.replay, self.window.folder)
            save = partial(self.window.ask_where, "Save the game as", offered, save_and_leave)
            ways: Buttons = [("Save it elsewhere…", save), ("Leave anyway", leave), ("Cancel", None)]
            self.window.modal = Question("Leave the game?", self.game.trouble, ways)
        return not self.game.trouble

    @property
    def may_order(self) -> bool:
        return self.game.players_turn and self.playback.at_end and self._shown is self.game.events

    def update(self, seconds: float) -> None:
        if self.reloader and self.reloader.changed(seconds):
            self._reload(self.reloader)
        self.game.update(self.playback.at_end)
        self._catch_up()
        held = self.dialog not in (None, "result") or self.window.modal or self.scrubbing
        self.moment = self.show.advance(seconds, bool(held))
        # Miniatures go on shuffling into place for a little while after anything has happened.
        self._settling = _SETTLING if self._drawn_at != self.playback.time else self._settling - seconds
        self._drawn_at = self.playback.time
        self.seen = max(self.seen, self.playback.time)
        if self.game.adviser:
            self.chances.work()
        self._ease = 1.0 if self.view.calm else min(1.0, seconds * 10 * max(1.0, self.playback.speed))
        if self.player.orders.draft and not self.may_order:
            self.player.orders.clear()
        over = self.moment.position.result is not None
        if over != self._result_seen and not self.scrubbing:
            self._result_seen, self.dialog = over, "result" if over else None
        self._follow_autosave()

    def _follow_autosave(self) -> None:
        game = self.game
        if not (game.autosave and game.players and game.events) or game.trouble:
            return
        if self._file and game.autosave.path != self._file:
            self.tell(f"{self._file.name} was changed elsewhere, so this game goes on under Saved games.", theme.GOLD)
            self._file = game.autosave.path
        if game.position.result or self.fixed:  # a campaign's game is carried on from the campaign
            self.window.farewell.pop("autosave", None)
        elif game.autosave.path.exists():
            self.window.farewell["autosave"] = str(game.autosave.path)

    def _reload(self, reloader: ScenarioReloader) -> None:
        if reloader.trouble:
            self.tell(f"The file has changed, but cannot be read: {reloader.trouble}", theme.BAD)
        elif reloader.scenario != self.game.scenario and self.game.players:
            self.tell("The file has changed. This game goes on as it was; N starts a new one from the file.")
        elif reloader.scenario != self.game.scenario:
            self.replace(Replay(reloader.scenario, self.game.seed, self.game.number, ()))
            self.tell("The file has changed, so the battle starts again.")

    def _catch_up(self) -> None:
        if self._shown is not self.game.events:
            self._shown, self.result = self.game.events, None
            self.dialog = None if self.dialog == "dice" else self.dialog
            self.timeline.show(self.game.events)
            self.chances.follow(self.timeline)
            self.seen = min(self.seen, self.timeline.length)
            if self.game.players:
                self.playback.paused = False

    # Input

    def handle(self, event: pygame.Event) -> None:
        mouse, canvas = self.window.mouse, self.window.canvas
        if event.type == pygame.KEYDOWN and self._press_key(event):
            return
        if self.dialog == "briefing":
            self.briefing.handle(event, canvas)
        elif self.view.steer(event, mouse):
            self.show.director.give_way()
        elif event.type == pygame.MOUSEWHEEL and canvas.hovering(self._layout.log):
            self._log_scroll = max(0, min(self.moment.lines - 3, self._log_scroll + 2 * event.y))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.view.camera.view.collidepoint(mouse):
            self._pressed, self.ruler = mouse, None
        elif event.type == pygame.MOUSEMOTION and self.scrubbing:
            self.scrub()
        elif event.type == pygame.MOUSEMOTION and self._pressed and not self._dragging:
            self._drag(self._pressed, mouse)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
            if self._pressed and not self.ruler:
                self.notice = "", theme.INK, 0.0
                if self.game.players_turn and not self.playback.paused:
                    self._jump_to_end()
                self.player.click(mouse, self.moment.position, self.may_order, self.window.shift)
            self._pressed, self.scrubbing, self._dragging = None, False, False

    def _drag(self, start: Pixel, mouse: Pixel) -> None:
        """From a unit that can act, this picks it up, and letting go is a click. From anywhere else, it measures."""
        if not self.ruler and math.dist(start, mouse) <= _DRAG:
            return
        unit, draft = self.view.unit_at(self.moment.position, start), self.player.orders.draft
        if not self.ruler and (unit in self.game.to_place or (self.may_order and unit in self.player.orders.ready())):
            self._dragging = True
            if draft is None or draft.action.unit != unit or draft.action.path:
                self.player.select(unit, self.may_order)
        else:
            self.ruler = self.ruler[0] if self.ruler else self.view.camera.point(start), self.view.camera.point(mouse)

    def _press_key(self, event: pygame.Event) -> bool:
        player, playback, key = self.player, self.playback, event.key
        keys: dict[int, Callable[[], object]]
        if self.dialog in ("briefing", "help"):
            closing = (pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_SPACE, pygame.K_b, pygame.K_h, pygame.K_F1)
            keys = dict.fromkeys(closing, partial(self.toggle, None))
        elif self.game.awaited:
            face = getattr(event, "unicode", "") or pygame.key.name(key).strip("[]")
            if face in ("1", "2", "3", "4", "5", "6"):
                player.type_die(int(face))
            keys = {
                pygame.K_BACKSPACE: lambda: self.game.typed and self.game.typed.pop(),
                pygame.K_RETURN: player.enter_dice,
                pygame.K_ESCAPE: player.cancel_dice,
                pygame.K_d: player.toggle_real_dice,
                pygame.K_z: self.undo,
            }
        else:
            keys = {
                pygame.K_SPACE: playback.step_on if self.close_up else playback.toggle,
                pygame.K_RIGHT: playback.step_on,
                pygame.K_LEFT: playback.step_back,
                pygame.K_HOME: partial(playback.seek, 0),
                pygame.K_END: self._jump_to_end,
                pygame.K_MINUS: partial(playback.change_speed, -1),
                pygame.K_EQUALS: partial(playback.change_speed, 1),
                pygame.K_ESCAPE: self._escape,
                pygame.K_RETURN: playback.step_on if self.close_up else player.finish,
                pygame.K_TAB: partial(self._as_player, player.select_next),
                pygame.K_h: partial(self.toggle, "help"),
                pygame.K_F1: partial(self.toggle, "help"),
                pygame.K_b: partial(self.toggle, "briefing"),
                pygame.K_0: self.show.director.take_back,
                pygame.K_i: partial(self._as_player, self.ask_coach),
                pygame.K_l: self.toggle_log,
                pygame.K_m: self._mute,
                pygame.K_r: player.toggle_threats,
                pygame.K_t: partial(self.toggle, "take over"),
                pygame.K_z: self.redo if self.window.shift else self.undo,
                pygame.K_y: self.redo,
                pygame.K_s: self.save,
                pygame.K_n: self.rematch,
                pygame.K_v: player.toggle_sight,
                pygame.K_c: player.toggle_charge,
                pygame.K_w: player.orders.choose_next,
                pygame.K_p: partial(self._as_player, player.spend_pass),
                pygame.K_x: player.leave,
                pygame.K_d: player.toggle_real_dice,
            }
        deed = keys.get(key)
        if deed:
            deed()
        return deed is not None

    def _as_player(self, deed: Callable[[], object]) -> None:
        """If the table is still catching up with the player's turn, the key only skips to it."""
        if self.may_order:
            deed()
        elif self.game.players_turn:
            self._jump_to_end()

    def toggle(self, dialog: str | None) -> None:
        self.dialog = None if self.dialog == dialog else dialog

    def toggle_log(self) -> None:
        self.window.settings.change("shows_log", not self.window.settings.shows_log)

    def _mute(self) -> None:
        self.window.settings.change("volume", 0.0 if self.window.settings.volume else Settings().volume)

    def show_dice(self, entry: int, roll: int = 0) -> None:
        self.dialog, self.past_dice = "dice", (entry, roll)

    def ask_coach(self) -> None:
        self.player.select(None, False)
        self.coaching.toggle_hint()

    def play_again(self, mistake: Mistake) -> None:
        self._go_back(self.game.players, mistake.events)

    def _escape(self) -> None:
        if not self.dialog:
            self.player.select(None, False)
        self.dialog = self.ruler = None

    def scrub(self) -> None:
        self.scrubbing, bar = True, self.window.canvas.pixels(self.time_bar)
        self.playback.seek((self.window.mouse[0] - bar.left) / bar.width * self.timeline.length)

    def _jump_to_end(self) -> None:
        self._catch_up()
        self.playback.seek(self.timeline.length)
        self.moment = self.timeline.moment(self.playback.time)

    def undo(self) -> None:
        self._retrace(self.player.orders.undo)

    def redo(self) -> None:
        self._retrace(self.player.orders.redo)

    def _retrace(self, step: Callable[[], None]) -> None:
        if self.game.players:
            step()
            self.game.typed = []
            self.player.selected = self.player.selected if self.player.orders.draft else None
            self._jump_to_end()

    def save(self) -> None:
        if not self.game.events:
            return
        if self._saved and self._saved[0] == self.game.replay and self._saved[1].exists():
            self.tell(f"Already saved as {self._saved[1].name}, in {self._saved[1].parent}")
            return
        path = unused_path(self.game.replay, self.window.folder)
        try:
            self.game.replay.save(path)
        except SkirmishError as error:
            self.tell(sentence(error), theme.BAD)
        else:
            self.tell(f"Saved as {path.name}, in {path.parent}")
            self.window.farewell[str(path)], self._saved = str(path), (self.game.replay, path)

    def rematch(self) -> None:
        if self.fixed:
            return
        replay = self.game.rematch()
        if self.reloader:
            scenario = self.reloader.scenario
            sides = [side for side, force in enumerate(replay.scenario.forces) if force.name in replay.players]
            replay = evolve(replay, scenario=scenario, players=tuple(scenario.forces[side].name for side in sides))
        self.replace(replay)

    def replace(self, replay: Replay) -> None:
        self.stop()
        self.start(Game(replay, unused_path(replay) if replay.players else None, self.game.real_dice))
        self.dialog = None

    def take_over(self, players: tuple[str, ...]) -> None:
        self._go_back(players, 0 if self.moment.position.result else self.timeline.beat_at(self.playback.time))

    def _go_back(self, players: tuple[str, ...], kept: int) -> None:
        game = self.game
        # Going back drops what came after, so one version of the game gets a new file, and both stay whole.
        if players and (not game.autosave or (kept < len(game.kept) and not self.fixed)):
            self._file = unused_path(game.replay)
            game.autosave = Autosave(self._file)
        elif players and kept < len(game.kept) and not self._set_aside(evolve(game.replay, events=game.kept)):
            return
        game.take_over(players, kept)
        self.player.select(None, False)
        self.player.show_sight, self.playback.paused, self.dialog = not players, False, None
        self._jump_to_end()

    def _set_aside(self, replay: Replay) -> bool:
        self.tell("The game as it stood is under Saved games.")
        return self.window.attempt("The game could not be kept", partial(replay.save, unused_path(replay)))

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        wide = not (self.window.settings.shows_log or self.game.players or self.close_up)
        layout = self._layout = Layout(canvas.area, self.close_up, wide=wide)
        view, moment, player = self.view, self.moment, self.player
        free = not (self.dialog or self.game.awaited)
        preview = (
            player.preview(canvas.mouse, self.window.shift) if self.may_order and free and not self.ruler else None
        )
        canvas.fill_around(layout.table, theme.BACKDROP)
        title = subtitle(view.scenario, self.game.players)
        score = partial(bars.draw_score_bar, canvas, layout.score_bar, view, moment.position, title)
        self._snapshots["score"].draw(canvas, canvas.pixels(layout.score_bar), (moment.position, title), score)
        shown = moment if self.timeline.beats else Moment(_nobody(moment))
        is_shaded = player.selected and not _is_moving(moment, player.selected)
        under = partial(player.draw_shading, canvas, shown.position) if is_shaded else None
        under = partial(placing.draw_ground, canvas, view, self.game) if self.game.to_place else under
        over = partial(self._draw_over_table, canvas, preview)
        view.draw(canvas, layout.table, shown, self._ease, under, over, None if view.calm else effects.jolts(shown))
        log, taken = layout.log, 0.0
        if not wide:
            self._draw_tray(canvas, layout, preview)
            taken = player.draw_hit_order(canvas, log)
            self._log_scroll = self._log_scroll if canvas.hovering(log) else 0
            log = FRect(log.left, log.top + taken, log.width, log.height - taken)
            end = max(0, moment.lines - self._log_scroll)
            lines = partial(bars.draw_log, canvas, log, view, self.timeline, end, self.show_dice)
            told = self.timeline.log[end - 1 : end], canvas.hovering(log) and canvas.mouse
            self._snapshots["log"].draw(canvas, canvas.pixels(log), told, lines)
        hovered = view.unit_at(shown.position, canvas.mouse) or view.shelf.unit_at(canvas.mouse)
        inspected = None if player.orders.draft or taken or not self.game.players else player.selected
        if free and (carded := hovered or inspected):
            cards.draw_card(canvas, log, view, moment.position, carded)
        if free and not hovered and not isinstance(moment.event, Shot | Bout):
            hints.draw_ground_hint(canvas, view)
        if self.close_up:
            hints.draw_stat_lines(canvas, view)
        if self.guide and not self.dialog:
            hints.draw_advice(canvas, layout.table, self.guide(self))
        controls.draw_caption(self, canvas, layout.caption, preview)
        controls.draw_controls(self, canvas, layout.controls)
        controls.draw_dialogs(self, canvas, layout)

    def _draw_tray(self, canvas: Canvas, layout: Layout, preview: previews.Preview | None) -> None:
        view, moment = self.view, self.moment
        if preview and (preview.charts or view.unit_at(moment.position, canvas.mouse)):
            previews.draw_panel(canvas, layout.tray, preview)
        elif self.coaching.is_hinting and self.may_order:
            self.coaching.draw_hint(canvas, layout.tray, lambda hint: self.player.commit(lambda: hint.action))
        else:
            rolling = real_dice.so_far(moment, self.game.awaited) if self.game.awaited else moment
            dice = partial(draw_tray, canvas, layout.tray, view, rolling, layout.dice_zoom)
            self._snapshots["tray"].draw(
                canvas, canvas.pixels(layout.tray), (rolling.roll, rolling.stage, METRIC.get()), dice
            )

    def _draw_over_table(self, canvas: Canvas, preview: previews.Preview | None) -> None:
        view, position, player = self.view, self.moment.position, self.player
        if self.show.turning:
            effects.announce(canvas, view, "The turning point", theme.GOLD)
        overlays.draw_event(canvas, view, self.moment)
        for unit in [player.selected] if player.selected else player.orders.ready() if self.may_order else []:
            if position.units[unit].on_table:
                overlays.draw_selection(canvas, view, position, unit)
        if self.game.to_place and self.game.events:
            placing.draw_hand(canvas, view, self.game, player.selected)
        if self.may_order:
            self.coaching.draw_on_table(canvas, view)
            player.draw_threats(canvas, position, view.unit_at(position, canvas.mouse))
        if player.orders.draft:
            previews.draw_on_table(canvas, view, player.orders, preview)
        if self.ruler:
            overlays.draw_ruler(canvas, view, *self.ruler)


def _nobody(moment: Moment) -> Position:
    """The position with no unit on the table, for before deployment is known."""
    return evolve(moment.position, units={})


def _is_moving(moment: Moment, unit: str | None) -> bool:
    return isinstance(moment.event, Move) and moment.event.unit == unit
