"""The coach in the window. It thinks on another thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from pygame import FRect

from skirmish.battle.coaching import Coach, Hint, Mistake
from skirmish.tabletop.screens.battle import previews
from skirmish.tabletop.screens.battle.game import Game, in_background
from skirmish.tabletop.table import overlays
from skirmish.tabletop.table.view import TableView
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas


class Coaching:
    """A hint or a review holds for as long as the game's events are those that it was asked about."""

    def __init__(self, game: Game) -> None:
        self._game, self._stopped = game, threading.Event()
        self._hint: tuple[object, Future[Hint]] | None = None
        self._review: tuple[object, Future[list[Mistake]]] | None = None

    @property
    def busy(self) -> bool:
        return any(not asked[1].done() for asked in (self._hint, self._review) if asked)

    def stop(self) -> None:
        self._stopped.set()

    @property
    def is_hinting(self) -> bool:
        return self._hint is not None and self._hint[0] is self._game.events

    @property
    def hint(self) -> Hint | None:
        return self._hint[1].result() if self._hint and self.is_hinting and self._hint[1].done() else None

    def toggle_hint(self) -> None:
        scenario, position = self._game.scenario, self._game.position
        self._hint = (
            None if self.is_hinting else (self._game.events, in_background(lambda: Coach(scenario).hint(position)))
        )

    def mistakes(self) -> list[Mistake] | None:
        """None until they are known. Asking starts the work."""
        scenario, events, players = self._game.scenario, self._game.events, self._game.players
        if self._game.adviser and (self._review is None or self._review[0] is not events):
            self._review = events, in_background(lambda: Coach(scenario).review(events, players, self._stopped.is_set))
        return self._review[1].result() if self._review and self._review[1].done() else None

    def draw_on_table(self, canvas: Canvas, view: TableView) -> None:
        if (hint := self.hint) and hint.action.kind != "pass":
            action, units = hint.action, self._game.position.units
            previews.draw_way(canvas, view, units[action.unit].at, action)
            overlays.draw_selection(canvas, view, self._game.position, action.unit)
            if action.target:
                view.ring(canvas, units[action.target].at, view.fielded[action.target].unit.radius + 0.2, theme.BAD, 70)

    def draw_hint(self, canvas: Canvas, box: FRect, take: Callable[[Hint], object]) -> None:
        canvas.panel(box, theme.PANEL, 8, theme.GOLD)
        room, hint = box.inflate(-28, -24), self.hint
        canvas.text("The coach", room.left, room.top + 10, 15, theme.GOLD, bold=True)
        words, size = FRect(room.left, room.top + 32, room.width, room.height - 80), 15 * canvas.text_size
        taken = canvas.paragraph(hint.advice if hint else "Thinking…", words, size)
        if hint:
            canvas.paragraph(
                hint.reason,
                FRect(words.left, words.top + taken + 10, words.width, words.height - taken),
                size - 1,
                theme.FAINT,
            )
            canvas.button_row(room, [("No thanks", self.toggle_hint), ("Do that", partial(take, hint))], "Do that")

    def draw_review(self, canvas: Canvas, replay: Callable[[Mistake], object], close: Callable[[], object]) -> None:
        mistakes, size = self.mistakes(), 14 * canvas.text_size
        step = 4 * 1.35 * size + 10
        room = canvas.dialog("The choices that cost most", 760, 170 + step * max(1, len(mistakes or ())))
        for place, mistake in enumerate(mistakes or ()):
            top = room.top + step * place
            canvas.paragraph(str(mistake), FRect(room.left, top, room.width - 150, step - 10), size)
            canvas.button(
                f"Play {place + 1} again", FRect(room.right - 130, top + 4, 130, 32), partial(replay, mistake)
            )
        if not mistakes:
            words = "Playing out your choices…" if mistakes is None else "None was clearly worse than the coach's own."
            canvas.text(words, room.centerx, room.top + 30, size, anchor="center")
        note = "Each choice is played out many times by the computer with fresh dice, so bad luck is not blamed."
        canvas.text(note, room.centerx, room.bottom - 54, 12, theme.FAINT, width=room.width, anchor="center")
        canvas.button_row(room.inflate(-560, 0), [("Close", close)])
