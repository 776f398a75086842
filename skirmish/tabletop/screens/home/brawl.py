"""Two stat lines side by side, with the exact odds of a fight between them."""

from concurrent.futures import Future
from functools import partial

import pygame
from attrs import evolve
from pygame import FRect

from skirmish.battle.replays.files import Replay
from skirmish.battle.running import warm_up_elsewhere
from skirmish.battle.seeds import settle_seed
from skirmish.errors import SkirmishError
from skirmish.lab.studies.fights import fight_between
from skirmish.odds.fights import FightOdds
from skirmish.odds.pairs import Pair
from skirmish.scenario.brawls import in_contact
from skirmish.scenario.files.loading import changed
from skirmish.scenario.looks import figure_of
from skirmish.scenario.model import Rules, Scenario, Unit
from skirmish.tabletop.art import figures
from skirmish.tabletop.art.mats import table_colours
from skirmish.tabletop.screens.battle.game import Game, in_background
from skirmish.tabletop.screens.battle.previews import draw_chart
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.editor import parts
from skirmish.tabletop.screens.editor.inspector import Inspector
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas
from skirmish.tabletop.widgets.modals import Picker
from skirmish.tabletop.window import STILL, WORKING, Screen, Window
from skirmish.words import percent, sentence

_KEYS = ("name", "miniatures", "melee", "melee_each", "wounds", "agility", "armour", "pierce", "damage")


class BrawlScreen(Screen):
    """`scenarios` lend their units."""

    def __init__(self, window: Window, scenarios: list[Scenario]) -> None:
        self.window, self._scenarios = window, scenarios
        troll, spears = (
            Unit(name="Troll", melee=6, wounds=4, base=1.6),
            Unit(name="Spearmen", melee_each=1, miniatures=10),
        )
        self.scenario = in_contact((troll, spears), Rules())
        self._inspectors = [Inspector(window, partial(self._put, side), f"{side} ") for side in (0, 1)]
        self._asked: tuple[list[Unit], Future[FightOdds]] | None = None

    @property
    def units(self) -> list[Unit]:
        return [force.units[0] for force in self.scenario.forces]

    @property
    def odds(self) -> FightOdds | None:
        return (
            self._asked[1].result() if self._asked and self._asked[0] == self.units and self._asked[1].done() else None
        )

    @property
    def pace(self) -> float:
        return STILL if self.odds else WORKING

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.window.back()

    def update(self, seconds: float) -> None:
        if self._asked is None or (self._asked[1].done() and self._asked[0] != self.units):
            first, second = self.units
            wake = partial(warm_up_elsewhere, lambda: None)
            self._asked = self.units, in_background(lambda: fight_between(Pair(first, second, Rules()), False, 1, wake))

    def _take(self, side: int, unit: Unit) -> None:
        units = self.units
        melee, each = unit.melee_dice
        units[side] = evolve(unit, count=1, fear=None, vital=False, melee=melee, melee_each=each)
        self.scenario = changed(in_contact(units, Rules()), {})

    def _put(self, side: int, key: str, typed: object) -> bool:
        try:
            self._take(
                side, parts.with_typed(self.scenario, ("forces", side, "units", 0), key, typed).forces[side].units[0]
            )
        except SkirmishError as error:
            self.tell(sentence(error), theme.BAD)
            return False
        self.tell("")
        return True

    def _borrow(self, side: int) -> None:
        units = {f"{s.name}: {u.name}": u for s in self._scenarios for force in s.forces for u in force.lines}
        self.window.modal = Picker("Take a unit", units, lambda unit: self._take(side, evolve(unit, image=None)))

    def _fight(self) -> None:
        game = Game(Replay(self.scenario, settle_seed(None), 0, ()))
        self.window.push(BattleScreen(self.window, game, close_up=True, back="Stats"))

    def draw(self, canvas: Canvas) -> None:
        area, odds, colours = canvas.area, self.odds, table_colours(self.scenario)
        canvas.title_bar(
            "Brawl", "Two units in base contact, until one falls. Fear and charges play no part.", width=600
        )
        canvas.main = self._fight
        canvas.buttons_to(area.right - 10, 9, [("Fight it out", self._fight, True), ("Home", self.window.back, False)])
        for side, unit in enumerate(self.units):
            box = FRect(14 + side * (area.width / 2 - 7), 58, area.width / 2 - 21, area.height - 130)
            canvas.panel(box, theme.PANEL, 8)
            self._inspectors[side].draw(canvas, FRect(box.left + 16, box.top + 16, 290, 300), unit, _KEYS)
            borrow = partial(self._borrow, side)
            canvas.button("Take a unit from a scenario…", FRect(box.left + 16, box.top + 268, 290, 28), borrow)
            middle = (box.left + 306 + box.right) / 2
            canvas.blit(
                figures.figure(figure_of(unit), colours[side], canvas.px(170), bool(side)), middle, box.top + 110
            )
            if odds:
                share = (odds.first, odds.second)[side]
                canvas.text(
                    percent(share), middle, box.top + 236, 40, theme.legible(colours[side]), bold=True, anchor="center"
                )
                canvas.text("to win", middle, box.top + 276, 14, theme.FAINT, anchor="center")
                chart = FRect(box.left + 16, box.top + 330, box.width - 32, box.height - 346)
                draw_chart(canvas, chart, "Miniatures left at the end", odds.survivors[side])
        canvas.text(_summary(odds), area.centerx, area.bottom - 52, 16, anchor="center")
        text, colour = self.notice[:2] if self.notice[2] > 0 and self.notice[0] else ("", theme.FAINT)
        text = text or self._inspectors[0].hint or self._inspectors[1].hint
        canvas.text(text, area.centerx, area.bottom - 22, 14, colour, width=area.width - 28, anchor="center")


def _summary(odds: FightOdds | None) -> str:
    if odds is None:
        return "Working out the odds…"
    length = (
        f"Neither can win {percent(odds.stalemate)} of the time"
        if odds.stalemate
        else f"It lasts {odds.bouts:.1f} bouts on average"
    )
    low, high = (odds.intervals or {}).get("first", (0, 0))
    simulated = f"It is too large to solve, so these are from {odds.battles or 0:,} fights, ± {50 * (high - low):.1f}."
    return (
        f"Both fall {percent(odds.both)} of the time. {length}. {'These odds are exact.' if odds.exact else simulated}"
    )
