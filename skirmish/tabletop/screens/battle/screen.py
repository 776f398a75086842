"""The screen on which a battle is watched or played."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from attrs import evolve
from pygame import FRect

from skirmish.battle.losses import Losses, count_losses
from skirmish.battle.narration import Narrator
from skirmish.battle.position import Position
from skirmish.battle.replays.files import Replay
from skirmish.engine.data.events import Move
from skirmish.errors import SkirmishError
from skirmish.scenario.model import Point
from skirmish.tabletop.file_watcher import ScenarioReloader
from skirmish.tabletop.saves import unused_path
from skirmish.tabletop.screens.battle import dialogs, previews
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.layout import Layout, caption_for, subtitle
from skirmish.tabletop.screens.battle.panels import bars, cards
from skirmish.tabletop.screens.battle.panels.dice_tray import draw_tray
from skirmish.tabletop.screens.battle.playback import Playback
from skirmish.tabletop.screens.battle.player import Player
from skirmish.tabletop.screens.battle.timeline import Moment, Timeline
from skirmish.tabletop.table import overlays
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Pixel
from skirmish.tabletop.window import Window
from skirmish.words import COMPILING, sentence

_NOTICE_SECONDS = 6.0
_DRAG = 6  # pixels that the pointer may slip in a click


class BattleScreen:
    """`close_up` is for a brawl: large dice, and a bout for each key press. `back` is a button that leaves."""

    def __init__(
        self, window: Window, game: Game, close_up: bool = False, back: tuple[str, Callable[[], None]] | None = None
    ) -> None:
        self.window, self.close_up, self.back = window, close_up, back
        self.reloader: ScenarioReloader | None = None
        self.dialog: str | None = None
        self.notice: tuple[str, theme.Colour, float] = "", theme.INK, 0.0
        self.ruler: tuple[Point, Point] | None = None
        self._pressed: Pixel | None = None
        self._scrubbing = False
        self._log_scroll = 0
        self._ease = 1.0
        self._layout = Layout(window.canvas.area, close_up)
        self._time_bar = FRect()
        self.start(game)

    def start(self, game: Game) -> None:
        self.game, self.view, self.timeline = game, TableView(game.scenario), Timeline(game.scenario)
        self.playback = Playback(self.timeline, paused=self.close_up)
        self.player = Player(game, self.view, partial(self.tell, colour=theme.BAD))
        self._shown = game.events
        self._losses: tuple[Losses, Losses] | None = None
        self._result_seen = False
        self.timeline.show(game.events)
        self.playback.seek(self.timeline.length if game.players else 0)
        self.moment = self.timeline.moment(self.playback.time)

    def tell(self, text: str, colour: theme.Colour = theme.GOOD) -> None:
        self.notice = text, colour, _NOTICE_SECONDS

    def may_close(self) -> bool:
        return True

    @property
    def may_order(self) -> bool:
        return self.game.players_turn and self.playback.at_end and self._shown is self.game.events

    def update(self, seconds: float) -> None:
        if self.reloader and self.reloader.changed(seconds):
            self._reload(self.reloader)
        self.game.update(self.playback.at_end)
        self._catch_up()
        self.playback.advance(0 if self.dialog in ("help", "take over") or self._scrubbing else seconds)
        self.moment = self.timeline.moment(self.playback.time)
        self.notice = (*self.notice[:2], self.notice[2] - seconds)
        self._ease = min(1.0, seconds * 10 * self.playback.speed)
        if self.player.orders.draft and not self.may_order:
            self.player.orders.clear()
        over = self.moment.position.result is not None
        if over != self._result_seen and not self._scrubbing:
            self._result_seen, self.dialog = over, "result" if over else None
        if self.game.autosave and self.game.events and not self.game.trouble:
            self.window.farewell["autosave"] = str(self.game.autosave)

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
            self._shown, self._losses = self.game.events, None
            self.timeline.show(self.game.events)
            if self.game.players:
                self.playback.paused = False

    # Input

    def handle(self, event: pygame.Event) -> None:
        mouse, canvas = self.window.mouse, self.window.canvas
        if event.type == pygame.KEYDOWN and self._press_key(event):
            return
        if self.view.steer(event, mouse):
            return
        if event.type == pygame.MOUSEWHEEL and canvas.hovering(self._layout.log):
            self._log_scroll = max(0, min(self.moment.lines - 3, self._log_scroll + 3 * event.y))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.view.camera.view.collidepoint(mouse):
            self._pressed, self.ruler = mouse, None
        elif event.type == pygame.MOUSEMOTION and self._scrubbing:
            self._scrub()
        elif (
            event.type == pygame.MOUSEMOTION
            and self._pressed
            and (self.ruler or math.dist(self._pressed, mouse) > _DRAG)
        ):
            self.ruler = (
                self.ruler[0] if self.ruler else self.view.camera.point(self._pressed),
                self.view.camera.point(mouse),
            )
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
            if self._pressed and not self.ruler:
                self.notice = "", theme.INK, 0.0
                if self.game.players_turn and not self.playback.paused:
                    self._jump_to_end()
                self.player.click(mouse, self.moment.position, self.may_order, self.window.shift)
            self._pressed, self._scrubbing = None, False

    def _press_key(self, event: pygame.Event) -> bool:
        player, playback, key = self.player, self.playback, event.key
        if self.game.awaited:
            face = getattr(event, "unicode", "") or pygame.key.name(key).strip("[]")
            if face in ("1", "2", "3", "4", "5", "6"):
                player.type_die(int(face))
            keys: dict[int, Callable[[], object]] = {
                pygame.K_BACKSPACE: lambda: player.typed and player.typed.pop(),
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
                pygame.K_TAB: player.select_next if self.may_order else self._jump_to_end,
                pygame.K_h: partial(self._toggle, "help"),
                pygame.K_t: partial(self._toggle, "take over"),
                pygame.K_z: self.redo if self.window.shift else self.undo,
                pygame.K_y: self.redo,
                pygame.K_s: self.save,
                pygame.K_n: self.rematch,
                pygame.K_v: player.toggle_sight,
                pygame.K_c: player.toggle_charge,
                pygame.K_w: player.orders.choose_next,
                pygame.K_p: player.spend_pass if self.may_order else self._jump_to_end,
                pygame.K_x: player.leave,
                pygame.K_d: player.toggle_real_dice,
            }
        deed = keys.get(_SAME_KEYS.get(key, key))
        if deed:
            deed()
        return deed is not None

    def _toggle(self, dialog: str | None) -> None:
        self.dialog = None if self.dialog == dialog else dialog

    def _escape(self) -> None:
        if not self.dialog:
            self.player.select(None, False)
        self.dialog = self.ruler = None

    def _scrub(self) -> None:
        self._scrubbing, bar = True, self.window.canvas.pixels(self._time_bar)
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
            self.player.typed = []
            self.player.selected = self.player.selected if self.player.orders.draft else None
            self._jump_to_end()

    def save(self) -> None:
        if not self.game.events:
            return
        path = unused_path(self.game.replay, Path.cwd())
        try:
            self.game.replay.save(path)
        except SkirmishError as error:
            self.tell(sentence(error), theme.BAD)
        else:
            self.tell(f"Saved as {path.name}, in {path.parent}")
            self.window.farewell[str(path)] = str(path)

    def rematch(self) -> None:
        replay = self.game.rematch()
        if self.reloader:
            scenario = self.reloader.scenario
            sides = [side for side, force in enumerate(replay.scenario.forces) if force.name in replay.players]
            replay = evolve(replay, scenario=scenario, players=tuple(scenario.forces[side].name for side in sides))
        self.replace(replay)

    def replace(self, replay: Replay) -> None:
        speed, self.dialog = self.playback.speed, None
        self.start(Game(replay, unused_path(replay) if replay.players else None, self.game.real_dice))
        self.playback.speed = speed

    def take_over(self, players: tuple[str, ...]) -> None:
        kept = 0 if self.moment.position.result else self.timeline.beat_at(self.playback.time)
        # Going back drops what came after, so the game goes on in a new file and the old one stays whole.
        if kept < len(self.game.events) or not self.game.autosave:
            self.game.autosave = unused_path(self.game.replay) if players else None
        self.game.take_over(players, kept)
        self.player.select(None, False)
        self.player.show_sight, self.playback.paused, self.dialog = not players, False, None
        self._jump_to_end()

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        layout = self._layout = Layout(canvas.area, self.close_up)
        view, moment, player = self.view, self.moment, self.player
        free = not (self.dialog or self.game.awaited)
        preview = (
            player.preview(canvas.mouse, self.window.shift) if self.may_order and free and not self.ruler else None
        )
        canvas.surface.fill(theme.BACKDROP)
        bars.draw_score_bar(canvas, layout.score_bar, view, moment.position, subtitle(self.game.replay))
        shown = moment if self.timeline.beats else Moment(_nobody(moment))
        under = (
            partial(player.draw_shading, canvas, shown.position)
            if not _is_moving(moment, player.selected)
            else lambda: None
        )
        view.draw(canvas, layout.table, shown, self._ease, under, partial(self._draw_over_table, canvas, preview))
        if preview and (preview.charts or view.unit_at(moment.position, canvas.mouse)):
            previews.draw_panel(canvas, layout.tray, preview)
        else:
            draw_tray(canvas, layout.tray, view, moment, layout.dice_zoom)
        taken = player.draw_hit_order(canvas, layout.log)
        self._log_scroll *= canvas.hovering(layout.log)
        log = FRect(layout.log.left, layout.log.top + taken, layout.log.width, layout.log.height - taken)
        bars.draw_log(canvas, log, view, self.timeline, max(0, moment.lines - self._log_scroll))
        if free and (hovered := view.unit_at(shown.position, canvas.mouse) or view.shelf.unit_at(canvas.mouse)):
            cards.draw_card(canvas, view.room, view, moment.position, hovered, player.selected)
        self._draw_caption(canvas, layout.caption, preview)
        self._draw_controls(canvas, layout.controls)
        self._draw_dialogs(canvas, layout)

    def _draw_over_table(self, canvas: Canvas, preview: previews.Preview | None) -> None:
        view, position, player = self.view, self.moment.position, self.player
        overlays.draw_event(canvas, view, self.moment)
        for unit in [player.selected] if player.selected else player.orders.ready() if self.may_order else []:
            if position.units[unit].on_table:
                overlays.draw_selection(canvas, view, position, unit)
        if player.orders.draft:
            previews.draw_on_table(canvas, view, player.orders, preview)
        if self.ruler:
            overlays.draw_ruler(canvas, view, *self.ruler)

    def _caption(self, preview: previews.Preview | None) -> tuple[str, theme.Colour]:
        game, draft = self.game, self.player.orders.draft
        if self.notice[2] > 0:
            return self.notice[:2]
        if game.trouble:
            return game.trouble, theme.BAD
        if game.compiling and self.playback.at_end:
            return COMPILING, theme.GOLD
        if game.awaited:
            return "Waiting for your dice.", theme.GOLD
        if preview and not preview.charts:
            return f"{preview.title}. {preview.notes[0]}", theme.INK if preview.action else theme.FAINT
        if draft:
            name, weapon = Narrator(game.scenario).name(draft.action.unit), self.player.orders.weapon
            name += f", with {weapon.name}" if weapon and weapon.name else ""
            return f"{name}: click the ground to move, or an enemy to attack.", theme.INK
        if self.may_order:
            return f"{game.position.to_act} to act: click a ringed unit.", theme.GOLD
        if self.moment.event is None and self.playback.at_end and not game.position.result:
            waiting = "The commander is thinking." if self.timeline.beats else "Setting out the table."
            return (
                waiting if game.busy or game.players else "The replay stops here. Take over to carry on.",
                theme.FAINT,
            )
        if self.moment.event is None and self.playback.paused and not self.moment.position.result:
            return (
                "Press Space for the next bout." if self.close_up else "Paused. Space goes on; the arrow keys step.",
                theme.FAINT,
            )
        return caption_for(game.scenario, self.moment), theme.INK

    def _draw_caption(self, canvas: Canvas, box: FRect, preview: previews.Preview | None) -> None:
        left = self.player.draw_buttons(canvas, box.left + 8, box.top + 1, self.may_order)
        text, colour = self._caption(preview)
        canvas.text(text, left + 4, box.centery, 14, colour, width=box.right - left - 12)

    def _draw_controls(self, canvas: Canvas, box: FRect) -> None:
        playback, player, orders, top = self.playback, self.player, self.player.orders, box.top + 6
        canvas.panel(box)
        left = canvas.buttons(8, top, [("Back", playback.step_back, False)])
        canvas.button(
            "Play" if playback.paused else "Pause", FRect(left, top, 56, 28), playback.toggle, playback.paused
        )
        left = canvas.buttons(
            left + 61, top, [("Step", playback.step_on, False), ("-", partial(playback.change_speed, -1), False)]
        )
        canvas.text(f"{playback.speed:g}×", left + 17, box.centery, 13, anchor="center")
        left = canvas.buttons(left + 39, top, [("+", partial(playback.change_speed, 1), False)])
        playing = [
            ("Undo", self.undo if orders.can_undo else None, False),
            ("Redo", self.redo if orders.can_redo else None, False),
            ("Real dice", player.toggle_real_dice, self.game.real_dice),
        ]
        row = [
            *(playing if self.game.players else []),
            ("Sight", player.toggle_sight, player.show_sight),
            ("Take over", partial(self._toggle, "take over"), False),
            ("Result", partial(self._toggle, "result") if self.moment.position.result else None, False),
            ("Save", self.save, False),
            *([(*self.back, False)] if self.back else []),
            ("Help", partial(self._toggle, "help"), False),
        ]
        right = box.right - 3 - sum(max(30, canvas.width_of(label, 13) + 18) + 5 for label, _, _ in row)
        canvas.buttons(right, top, row)
        self._time_bar = FRect(left + 14, box.top, right - left - 32, box.height)
        bars.draw_time_bar(canvas, self._time_bar, self.view, self.timeline, playback.time)
        canvas.hotspot("Timeline", self._time_bar.inflate(16, 0), self._scrub)

    def _draw_dialogs(self, canvas: Canvas, layout: Layout) -> None:
        close, position = partial(self._toggle, None), self.moment.position
        self.player.draw_dice_entry(canvas, layout.table)
        if self.dialog == "help":
            dialogs.draw_help(canvas, dialogs.BATTLE_HELP, close)
        elif self.dialog == "take over":
            where = (
                "its start, with the same dice" if position.result else f"this point in round {max(1, position.round)}"
            )
            dialogs.draw_take_over(canvas, self.view, where, self.take_over, close)
        elif self.dialog == "result" and position.result:
            self._losses = self._losses or count_losses(self.game.scenario, self.game.events)
            take_over = partial(self._toggle, "take over")
            buttons: dialogs.Buttons = [
                ("Rematch", self.rematch),
                ("Save replay", self.save),
                ("Take over", take_over),
                ("Close", close),
            ]
            dialogs.draw_result(canvas, layout.table, self.view, position, self._losses, buttons)


_SAME_KEYS = {
    pygame.K_KP_ENTER: pygame.K_RETURN,
    pygame.K_PLUS: pygame.K_EQUALS,
    pygame.K_KP_PLUS: pygame.K_EQUALS,
    pygame.K_KP_MINUS: pygame.K_MINUS,
    pygame.K_F1: pygame.K_h,
}


def _nobody(moment: Moment) -> Position:
    """The position with no unit on the table, for before deployment is known."""
    return evolve(moment.position, units={})


def _is_moving(moment: Moment, unit: str | None) -> bool:
    return isinstance(moment.event, Move) and moment.event.unit == unit
