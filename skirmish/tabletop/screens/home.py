"""The first screen: scenarios to watch or play, each with a picture of its table."""

from functools import partial
from itertools import islice
from pathlib import Path

import pygame
from attrs import evolve, frozen
from pygame import FRect, Surface

from skirmish.battle.replays.files import Replay, is_replay, load_replay
from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.scenario.colours import force_colours
from skirmish.scenario.deployment import starting_places
from skirmish.scenario.files.loading import bundled_scenarios, load
from skirmish.scenario.model import Scenario
from skirmish.tabletop.saves import recent_games, unused_path
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.table import sprites
from skirmish.tabletop.table.camera import Camera
from skirmish.tabletop.table.formation import rings
from skirmish.tabletop.table.pictures import located
from skirmish.tabletop.table.scenery import scenery
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.window import Window

_ACROSS, _DOWN = 4, 2
_OWN_FILES = 24


@frozen
class _Entry:
    scenario: Scenario
    source: str


def _scenario(path: Path) -> Scenario:
    return located(load(path), path)


def _entries() -> list[_Entry]:
    """The bundled scenarios, showcase first, and then those in the current folder."""
    names = sorted(bundled_scenarios(), key=lambda name: (name != "crossroads", name == "benchmark"))
    entries = [_Entry(_scenario(bundled_scenarios()[name]), name) for name in names]
    for path in islice(sorted(Path().glob("*.toml")), _OWN_FILES):
        try:
            entries.append(_Entry(_scenario(path), path.name))
        except SkirmishError:
            continue  # many TOML files are not scenarios; `skirmish check` explains those that should be
    return entries


def _unfinished() -> tuple[Path, Replay] | None:
    for path in recent_games()[:1]:
        try:
            replay = load_replay(path)
        except SkirmishError:
            return None
        return None if replay.position.result else (path, replay)
    return None


def thumbnail(scenario: Scenario, size: tuple[int, int]) -> Surface:
    camera = Camera(scenario.table, (0, 0, *size))
    picture, colours = scenery(scenario.terrain, camera, lettered=False), force_colours(scenario)
    for objective in scenario.objectives:
        pygame.draw.aacircle(picture, theme.GOLD, camera.pixel(objective.at), objective.radius * camera.inch, 1)
    for each, (x, y) in zip(scenario.fielded(), starting_places(scenario), strict=True):
        badge = sprites.badge(each.side, colours[each.side], round(each.unit.base * camera.inch * 1.1))
        for dx, dy in () if each.unit.in_reserve else rings(each.unit):
            picture.blit(badge, badge.get_rect(center=camera.pixel((x + dx, y + dy))))
    return picture


class HomeScreen:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.entries = _entries()
        self.page = 0
        self.trouble = ""
        self._unfinished = _unfinished()
        self._pictures: dict[int, Surface] = {}

    def may_close(self) -> bool:
        return True

    def update(self, seconds: float) -> None:
        """Nothing here moves."""

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._turn(-event.y)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
            self._begin(self.entries[0].scenario, ())
        elif event.type == pygame.DROPFILE:
            try:
                if is_replay(Path(event.file)):
                    replay = load_replay(event.file)
                    self._open(Game(evolve(replay, scenario=located(replay.scenario, Path(event.file)))))
                else:
                    self._begin(_scenario(Path(event.file)), ())
            except SkirmishError as error:
                self.trouble = str(error).splitlines()[0]

    def _turn(self, pages: int) -> None:
        self.page = max(0, min((len(self.entries) - 1) // (_ACROSS * _DOWN), self.page + pages))

    def _begin(self, scenario: Scenario, players: tuple[str, ...]) -> None:
        replay = Replay(scenario, settle_seed(None), 0, (), players)
        self._open(Game(replay, unused_path(replay) if players else None))

    def _open(self, game: Game) -> None:
        def back() -> None:
            self._unfinished, self.window.screen = _unfinished(), self

        self.window.screen = BattleScreen(self.window, game, back=("Scenarios", back))

    def draw(self, canvas: Canvas) -> None:
        area = canvas.area
        canvas.surface.fill(theme.BACKDROP)
        left = 40 + canvas.text("Skirmish", 20, 32, 28, theme.GOLD, bold=True)
        hint = "Pick a battle, or drop a scenario or a replay file here."
        canvas.text(
            self.trouble or hint,
            left,
            35,
            14,
            theme.BAD if self.trouble else theme.FAINT,
            width=area.width - left - 460,
        )
        if self._unfinished:
            path, replay = self._unfinished
            carry_on = lambda: self._open(Game(replay, path))  # noqa: E731
            canvas.button(f"Continue {replay.scenario.name}", FRect(area.right - 440, 18, 280, 30), carry_on, lit=True)
        if len(self.entries) > _ACROSS * _DOWN:
            canvas.buttons(
                area.right - 148,
                19,
                [("Previous", partial(self._turn, -1), False), ("Next", partial(self._turn, 1), False)],
            )
        width, height = (area.width - 28) / _ACROSS, (area.height - 68) / _DOWN
        first = self.page * _ACROSS * _DOWN
        for place in range(min(_ACROSS * _DOWN, len(self.entries) - first)):
            box = FRect(20 + place % _ACROSS * width, 62 + place // _ACROSS * height, width - 12, height - 12)
            self._draw_card(canvas, box, first + place)

    def _draw_card(self, canvas: Canvas, box: FRect, number: int) -> None:
        entry = self.entries[number]
        scenario = entry.scenario
        canvas.panel(box, theme.PANEL, 8, theme.GOLD if canvas.hovering(box) else None)
        frame = FRect(box.left + 8, box.top + 8, box.width - 16, box.height - 148)
        if number not in self._pictures or self._pictures[number].size != canvas.pixels(frame).size:
            self._pictures[number] = thumbnail(scenario, canvas.pixels(frame).size)
        canvas.blit(self._pictures[number], *frame.center)
        canvas.hotspot(entry.source, box, partial(self._begin, scenario, ()))
        taken = canvas.text(entry.source, frame.right, frame.bottom + 17, 11, theme.FAINT, width=90, anchor="midright")
        canvas.text(scenario.name, frame.left + 2, frame.bottom + 16, 16, bold=True, width=frame.width - taken - 10)
        about = scenario.description or " against ".join(force.name for force in scenario.forces) + "."
        canvas.paragraph(about, FRect(frame.left + 2, frame.bottom + 30, frame.width - 4, 66), 12, theme.FAINT)
        canvas.button("Watch", FRect(frame.left, box.bottom - 37, 56, 29), partial(self._begin, scenario, ()))
        width = (frame.width - 56) / 2
        for side, force in enumerate(scenario.forces):
            place = FRect(frame.left + 60 + side * width, box.bottom - 37, width - 4, 29)
            canvas.button(f"Play {force.name}", place, partial(self._begin, scenario, (force.name,)))
