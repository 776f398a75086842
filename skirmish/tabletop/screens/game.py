"""The screen on which a whole game is judged: a heat map, whose cells lead to their battles."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from skirmish.handouts.packs import write_pack
from skirmish.lab.games.judging import game_study
from skirmish.lab.reports import tournaments as words
from skirmish.lab.rosters.standings import MatchUp, Tournament
from skirmish.lab.running.background import BackgroundStudy
from skirmish.lab.running.executors import worker_count
from skirmish.lab.stats.intervals import opposite
from skirmish.lab.stats.verdicts import with_interval
from skirmish.outputs import record
from skirmish.scenario.games.model import Wargame
from skirmish.scenario.games.reading import load_game
from skirmish.scenario.model import Scenario
from skirmish.tabletop.screens.choosing import GameSetup, watch
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press
from skirmish.tabletop.widgets.pane import Item, Line, Pane
from skirmish.tabletop.window import STILL, WORKING, Screen, Window, in_window_words
from skirmish.words import COMPILING, command_line, count, percent

Chosen = tuple[str, str, str]  # a mission, a faction and its opponent

_AHEAD, _BEHIND = (214, 84, 52), (58, 120, 208)
_DETAIL = 430


class GameScreen(Screen):
    """Until a cell is `chosen`, the worst is shown."""

    def __init__(self, window: Window, game: Wargame, back: str, seed: int | None = None) -> None:
        self.window, self._back, self._seed = window, back, seed
        self.chosen: Chosen | None = None
        self._page = 0
        self._start(game)

    def _start(self, game: Wargame) -> None:
        self.game, self._played, self._pane, cores = game, dict[str, Scenario](), Pane(), worker_count(None)
        study = game_study(game, None, {"workers": cores - (cores > 2), "seed": self._seed}, played=self._played)
        self.study: BackgroundStudy[Tournament] = BackgroundStudy(study)

    @property
    def pace(self) -> float:
        return WORKING if self.study.running else STILL

    def stop(self) -> None:
        self.study.cancel()

    def _again(self) -> None:
        """The files may have changed. What they do not touch is already drilled, and keeps its seed."""
        game = load_game(self.game.address)
        self._seed = self.study.result.seed if self.study.result else self._seed
        self.stop()
        self._start(game)

    def handle(self, event: pygame.Event) -> None:
        self._pane.handle(event, self.window.canvas)
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.stop()

    def _save(self, what: str, write: Callable[[Path], object]) -> None:
        def save(path: Path) -> None:
            write(path)
            record(path)
            self.window.farewell[str(path)] = str(path)
            self.tell(f"Saved {path.name}, in {path.absolute().parent}. Open it in a browser.")

        source = Path(self.game.address)
        folder = source.parent if source.suffix else self.window.folder  # a bundled game goes by a bare name
        self.window.ask_where(f"Save the {what} as", folder / f"{source.stem}-{what}.html", save)

    def _write_report(self, result: Tournament, path: Path) -> None:
        from skirmish.lab.reports.pages import tournament_report  # Matplotlib takes a second to load

        tournament_report(path, result, (), command_line(["tournament", self.game.address, "--seed", result.seed]))

    def draw(self, canvas: Canvas) -> None:
        area, study, result = canvas.area, self.study, self.study.result
        canvas.title_bar(
            self.game.name, "Each row's score against each column, over both roles. Click a cell.", width=600
        )
        report = (
            partial(self._save, "report", partial(self._write_report, result)) if result and study.complete else None
        )
        row: list[tuple[str, Press, bool]] = [
            ("Cancel", study.cancel, False)
            if study.running
            else ("Run again", partial(self.window.attempt, "It cannot be opened", self._again), False),
            ("Save report…", report, False),
            ("Save pack…", partial(self._save, "pack", partial(write_pack, self.game)), False),
            (self._back, self.window.back, False),
        ]
        canvas.buttons_to(area.right - 10, 9, row)
        room = FRect(12, 88, area.width - _DETAIL - 36, area.height - 120)
        if study.error:
            lines = in_window_words(str(study.error).splitlines()[:30]).splitlines()
            self._pane.draw(canvas, room, [Line(line, theme.BAD) for line in lines])
            return
        self._draw_status(canvas, FRect(14, 54, area.width - 28, 26), result)
        found = {(e.mission, frozenset((e.faction, e.opponent))): e for e in (result.matchups if result else ())}
        worst = result.worst_first[0][:3] if result else None
        chosen = self.chosen if self.chosen and _key(self.chosen) in found else worst
        self._draw_maps(canvas, room, found, chosen)
        canvas.panel(detail := FRect(room.right + 12, room.top, _DETAIL, room.height), theme.PANEL, 8)
        if result and chosen:
            self._draw_detail(canvas, detail.inflate(-28, -20), result, found[_key(chosen)], chosen)
        if self.notice[2] > 0:
            canvas.text(self.notice[0], 14, area.bottom - 16, 14, self.notice[1], width=area.width - 28)

    def _draw_status(self, canvas: Canvas, box: FRect, result: Tournament | None) -> None:
        study = self.study
        if study.complete and result:
            canvas.text(words.verdict(result), box.left, box.centery, 17, bold=True, width=box.width)
        elif not study.running:
            canvas.text("It was cancelled. A figure with a ? is provisional.", box.left, box.centery, 14, theme.GOLD)
        else:
            canvas.panel(bar := FRect(box.left, box.centery - 5, 300, 10), theme.PANEL, 5)
            canvas.panel(FRect(bar.topleft, (300 * study.done / max(1, study.planned), 10)), theme.GOLD, 5)
            told = (
                f"{study.done:,} of {count(study.planned, 'battle')}. A figure with a ? is provisional, with no drill."
            )
            canvas.text(COMPILING if study.compiling else told, bar.right + 12, box.centery, 13, theme.FAINT)

    def _draw_maps(
        self, canvas: Canvas, room: FRect, found: dict[tuple[str, frozenset[str]], MatchUp], chosen: Chosen | None
    ) -> None:
        names, missions = [each.name for each in self.game.factions], [each.name for each in self.game.missions]
        across = 2 if len(names) <= 5 and missions[1:] else 1
        pages = math.ceil(len(missions) / across**2)
        self._page %= pages
        for place, mission in enumerate(missions[self._page * across**2 :][: across**2]):
            (row, column), width, height = (
                divmod(place, across),
                (room.width + 10) / across,
                (room.height + 10) / across,
            )
            canvas.panel(
                box := FRect(room.left + column * width, room.top + row * height, width - 10, height - 10), corner=8
            )
            canvas.text(mission, box.left + 12, box.top + 18, 16, theme.GOLD, bold=True, width=box.width - 24)
            wide, high = (box.width - 112) / len(names), (box.height - 68) / len(names)
            for n, name in enumerate(names):
                x, y, size = box.left + 100 + n * wide, box.top + 58 + n * high, min(13, high * 0.8)
                canvas.text(name, x + wide / 2, box.top + 46, size, theme.FAINT, width=wide - 4, anchor="center")
                canvas.text(name, box.left + 94, y + high / 2, size, theme.FAINT, width=84, anchor="midright")
                for m, other in enumerate(names):
                    cell, own = FRect(box.left + 100 + m * wide, y, wide - 3, high - 3), (mission, name, other)
                    if match_up := found.get(_key(own)):
                        self._draw_cell(canvas, cell, match_up, own, own == chosen)
                    elif n != m:
                        canvas.panel(cell, theme.BACKDROP, 4)
        if pages > 1:
            turn = partial(setattr, self, "_page", self._page + 1)
            canvas.buttons_to(
                room.right, room.bottom + 3, [(f"More missions ({self._page + 1} of {pages})", turn, False)]
            )

    def _draw_cell(self, canvas: Canvas, box: FRect, match_up: MatchUp, own: Chosen, lit: bool) -> None:
        score = match_up.score if own[1] == match_up.faction else opposite(match_up.score)
        heat = min(1.0, abs(score.value - 0.5) / 0.4) * (0.5 if match_up.provisional else 1)
        rim = theme.GOLD if lit else theme.INK if canvas.hovering(box) else None
        canvas.panel(box, theme.blend(theme.RAISED, _AHEAD if score.value > 0.5 else _BEHIND, heat), 4, rim)
        label, is_roomy = percent(score.value, 0) + ("?" if match_up.provisional else ""), box.height > 44
        size = min(19, box.height * 0.7, box.width / 3)
        canvas.text(label, box.centerx, box.centery - 7 * is_roomy, size, bold=True, anchor="center")
        if is_roomy and not match_up.provisional:
            canvas.text(f"± {100 * score.margin:.0f}", box.centerx, box.centery + 14, 11, anchor="center")
        canvas.hotspot(": ".join(own), box, partial(setattr, self, "chosen", own))

    def _draw_detail(self, canvas: Canvas, room: FRect, result: Tournament, match_up: MatchUp, own: Chosen) -> None:
        mission, faction, opponent = own
        is_first = faction == match_up.faction
        score = match_up.score if is_first else opposite(match_up.score)
        doubt = "This is provisional, with no drill." if match_up.provisional else ""
        items: list[Item] = [
            Line(mission, theme.GOLD, 17),
            Line(f"{faction} scores {with_interval(score)} against {opponent}.", size=17),
            Line(f"From {count(match_up.battles, 'battle')}. The range is a 95% interval. {doubt}", theme.FAINT, 13),
            *match_up.why,
            *(
                Line(str(e), theme.FAINT, 13)
                for e in result.found_lists
                if e.mission == mission and e.faction in own[1:]
            ),
        ]
        self._pane.draw(canvas, FRect(room.left, room.top, room.width, room.height - 136), items)
        for place, way in enumerate(match_up.ways if is_first else match_up.ways[::-1]):
            top, scenario = room.bottom - 124 + 66 * place, self._played[way.address]
            share = percent(way.score.value if is_first else 1 - way.score.value, 0)
            told = f"In the {match_up.ways[place].role} role, {faction} scores {share}."
            canvas.text(told, room.left, top + 10, 14, width=room.width)
            row: list[tuple[str, Press, bool]] = [
                (
                    "Watch a typical battle",
                    partial(watch, self.window, scenario, "Game", result.seed, way.battle),
                    not place,
                ),
                ("Play", partial(self._play, scenario), False),
            ]
            canvas.buttons(room.left, top + 26, row)

    def _play(self, scenario: Scenario) -> None:
        self.window.modal = GameSetup(self.window, scenario, "Game")


def _key(chosen: Chosen) -> tuple[str, frozenset[str]]:
    return chosen[0], frozenset(chosen[1:])
