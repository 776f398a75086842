"""The screen on which a scenario is studied."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pygame
from pygame import FRect

from skirmish.handouts.printing import sheet
from skirmish.lab.reports import summaries
from skirmish.lab.running.background import BackgroundStudy
from skirmish.lab.running.executors import worker_count
from skirmish.lab.stats.verdicts import not_simulated
from skirmish.lab.studies.balancing import Balance
from skirmish.lab.studies.batch import Batch
from skirmish.lab.studies.sweeping import Sweep
from skirmish.outputs import record
from skirmish.scenario.files.loading import changed
from skirmish.scenario.model import Scenario
from skirmish.tabletop.art.mats import table_colours
from skirmish.tabletop.screens.battle.game import in_background
from skirmish.tabletop.screens.choosing import GameSetup, watch
from skirmish.tabletop.screens.lab import charts, stats
from skirmish.tabletop.screens.lab.studies import PAGES, Asked, Told
from skirmish.tabletop.screens.labels import Wording
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press
from skirmish.tabletop.widgets.pane import Line, Pane
from skirmish.tabletop.window import STILL, WORKING, Screen, Window
from skirmish.words import COMPILING, command_line, count, sentence


class Run:
    def __init__(self, page: str, asked: Asked) -> None:
        self.page, self.asked, self.began = page, asked, time.monotonic()
        cores = worker_count(None)
        self.study: BackgroundStudy[Any] = BackgroundStudy(PAGES[page].start(asked, {"workers": cores - (cores > 2)}))
        self._told: tuple[object, bool, Told | None] = None, False, None

    @property
    def told(self) -> Told | None:
        whole, result = self.study.complete, self.study.result
        if result is not None and (self._told[0] is not result or self._told[1] != whole):
            self._told = (
                result,
                whole,
                PAGES[self.page].tell(result, self.asked.scenario, whole).in_words(Wording(self.asked.scenario)),
            )
        return self._told[2]


class LabScreen(Screen):
    """`source` is how a command would name the scenario. `apply` is given the changes that balance it."""

    def __init__(
        self,
        window: Window,
        scenario: Scenario,
        source: str,
        back: str,
        apply: Callable[[Mapping[str, object]], object],
        page: str = "Verdict",
    ) -> None:
        self.window, self.scenario, self._source, self._back, self._apply = (
            window,
            changed(scenario, {}),
            source,
            back,
            apply,
        )
        self._colours, self.target, self.page, self._pane = table_colours(scenario), "50%", page, Pane()
        self._wording = Wording(scenario)
        usual = stats.first_stats(scenario)
        self.stats = {name: dict(list(usual.items())[: each.stats]) for name, each in PAGES.items()}
        self.runs: dict[str, Run] = {}
        self._saving: tuple[Path, Any] | None = None
        if page == "Verdict":
            self.start()

    @property
    def pace(self) -> float:
        return WORKING if any(run.study.running for run in self.runs.values()) else STILL

    def stop(self) -> None:
        for run in self.runs.values():
            run.study.cancel()

    def start(self) -> None:
        """One study runs at a time, as each takes all the cores."""
        self.stop()
        self.runs[self.page] = Run(self.page, self._asked())

    def _asked(self) -> Asked:
        return Asked(self.scenario, dict(self.stats[self.page]), self.target)

    def _turn_to(self, page: str) -> None:
        self.page, self._pane = page, Pane()

    def handle(self, event: pygame.Event) -> None:
        self._pane.handle(event, self.window.canvas)
        if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
            run = self.runs.get(self.page)
            if not run or run.asked != self._asked():  # a stray Enter must not throw a result away
                self.start()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.stop()

    def update(self, seconds: float) -> None:
        if self._saving and self._saving[1].done():
            (path, work), self._saving = self._saving, None
            if self.window.attempt("It could not be saved", work.result):
                record(path)
                self.window.farewell[str(path)] = str(path)
                self.tell(f"Saved {path.name}, in {path.absolute().parent}. Open it in a browser.")

    def may_leave(self, then: Callable[[], object]) -> bool:
        if self._saving:
            self._saving[1].exception()  # it waits, so that the page is not left half written
            self.update(0)
            return self.window.modal is None or self.window.modal.done
        return True

    # Saving

    def _save(self, what: str, write: Callable[[Path], object]) -> None:
        def begin(path: Path) -> None:
            self._saving = path, in_background(partial(write, path))
            self.tell(f"Writing {path.name}…", theme.FAINT)

        source = Path(self._source)
        folder = source.parent if source.suffix else self.window.folder  # a bundled scenario goes by a bare name
        self.window.ask_where(f"Save the {what} as", folder / f"{source.stem}-{what}.html", begin)

    def _write_report(self, run: Run, path: Path) -> None:
        from skirmish.lab.reports import pages  # Matplotlib takes a second to load

        result, scenario = run.study.result, run.asked.scenario
        if isinstance(result, Sweep):
            varied = [f"{stat}={values}" for stat, values in run.asked.stats.items()]
            words = ["sweep", self._source, "--vary", *varied, "-n", result.points[0].battles, "--seed", result.seed]
            pages.sweep_report(path, result, scenario, command_line(words))
        elif isinstance(result, Batch):
            why = self.runs.get("Why")
            explained = why.study.result if why and why.study.complete else None
            words = ["batch", self._source, "-n", result.battles, "--seed", result.seed]
            to_watch = summaries.batch_battles(result, self._source, ())
            pages.batch_report(path, result, scenario, explained, to_watch, command_line(words))

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        area, page, run = canvas.area, PAGES[self.page], self.runs.get(self.page)
        canvas.title_bar(
            f"The lab: {self.scenario.name}", " ".join((*not_simulated([self.scenario]), summaries.SCORES)), width=700
        )
        reported = self.runs.get("Verdict") if self.page == "Why" else run
        ready = reported and reported.study.complete and isinstance(reported.study.result, Batch | Sweep)
        report = partial(self._save, "report", partial(self._write_report, reported)) if ready and reported else None
        row: list[tuple[str, Press, bool]] = [
            ("Save report…", None if self._saving else report, False),
            (
                "Save sheet…",
                None if self._saving else partial(self._save, "sheet", partial(sheet, self.scenario)),
                False,
            ),
            (self._back, self.window.back, False),
        ]
        canvas.buttons_to(area.right - 10, 9, row)
        for place, name in enumerate(PAGES):
            canvas.button(name, FRect(12, 58 + 44 * place, 140, 38), partial(self._turn_to, name), name == self.page)
            if name in self.runs and self.runs[name].study.running:
                canvas.panel(FRect(138, 73 + 44 * place, 8, 8), theme.GOOD, 4)
        box = FRect(164, 58, area.width - 176, area.height - 90)
        canvas.panel(box, theme.PANEL, 8)
        room = box.inflate(-36, -20)
        canvas.text(page.question, room.left, room.top + 14, 20, theme.GOLD, bold=True)
        canvas.text(page.about, room.left, room.top + 42, 13, theme.FAINT, width=room.width)
        top = self._draw_form(canvas, room.left, room.top + 60)
        self._draw_progress(canvas, FRect(room.left, top, room.width, 30), run)
        if run:
            self._draw_result(canvas, FRect(room.left, top + 42, room.width, room.bottom - top - 42), run)
        if self.notice[2] > 0:
            canvas.text(self.notice[0], box.left, area.bottom - 16, 14, self.notice[1], width=box.width)

    def _draw_form(self, canvas: Canvas, left: float, top: float) -> float:
        """Returns where it ends."""
        chosen, most = self.stats[self.page], PAGES[self.page].stats
        if not most:
            return top

        def take(path: str, values: str) -> None:
            if most == 1:
                chosen.clear()
            chosen[path] = values

        for place, (path, values) in enumerate(chosen.items()):
            x, y = left + place % 2 * 530, top + place // 2 * 34
            canvas.text(self._wording(path), x, y + 14, 14, width=290)
            canvas.field(path, FRect(x + 300, y, 130, 28), values, partial(chosen.__setitem__, path))
            if most > 1:
                canvas.button("Remove", FRect(x + 436, y, 70, 28), partial(chosen.pop, path))
        ask = partial(stats.ask_stat, self.window, self.scenario, take)
        if most == 1:
            canvas.buttons(left + 440, top, [("Another stat…", ask, False)])
            return top + 38
        top += 34 * -(-len(chosen) // 2)
        x = canvas.buttons(left, top, [("Add a stat…", ask if len(chosen) < most else None, False)]) + 20
        x += canvas.text(f"Target score for {self.scenario.forces[0].name}", x, top + 14, 13, theme.FAINT, width=300)
        canvas.field("Target", FRect(x + 10, top, 70, 28), self.target, self._aim_at)
        return top + 38

    def _aim_at(self, typed: str) -> None:
        self.target = f"{typed}%" if typed.isdecimal() and typed != "0" else typed

    def _draw_progress(self, canvas: Canvas, box: FRect, run: Run | None) -> None:
        study = run and run.study
        if not (run and study and study.running):
            canvas.button("Run again" if run else "Run", FRect(box.topleft, (110, 30)), self.start, not run)
            if study and not study.complete and not study.error:
                canvas.text(
                    "It was cancelled, so this is only what it had found by then.",
                    box.left + 124,
                    box.centery,
                    13,
                    theme.GOLD,
                )
            return
        canvas.button("Cancel", FRect(box.topleft, (110, 30)), study.cancel)
        bar, share = FRect(box.left + 124, box.centery - 5, 360, 10), study.done / max(1, study.planned)
        canvas.panel(bar, theme.BACKDROP, 5)
        canvas.panel(FRect(bar.topleft, (bar.width * share, bar.height)), theme.GOLD, 5)
        taken = time.monotonic() - run.began
        left = ""
        if taken > 3 and share > 0.02 and run.page not in ("Balance", "Expectations"):  # these have no known length
            left = f", and about {count(round(taken / share - taken), 'second')} left"
        words = COMPILING if study.compiling else f"{study.done:,} of {count(study.planned, 'battle')}{left}"
        canvas.text(words, bar.right + 12, box.centery, 13, theme.FAINT, width=box.right - bar.right - 12)

    def _draw_result(self, canvas: Canvas, room: FRect, run: Run) -> None:
        if run.study.error:
            self._pane.draw(
                canvas, room, [Line(sentence(line), theme.BAD) for line in str(run.study.error).splitlines()]
            )
        if run.study.error or (told := run.told) is None:
            return
        canvas.text(told.headline, room.left, room.top + 12, 17, bold=True, width=room.width)
        top, names = room.top + 32, [force.name for force in self.scenario.forces]
        if told.score:
            charts.draw_score(canvas, FRect(room.left, top, room.width, 52), told.score, names, self._colours)
            top += 64
        if told.curve:
            charts.draw_curve(canvas, FRect(room.left, top, room.width, 200), told.curve, names[0], self._colours[0])
            top += 206
        row = [] if run.study.running else self._deeds(run, told)
        canvas.buttons(room.left, room.bottom - 28, row[:6])
        self._pane.draw(canvas, FRect(room.left, top, room.width, room.bottom - top - (36 if row else 0)), told.items)

    def _deeds(self, run: Run, told: Told) -> list[tuple[str, Press, bool]]:
        result, window = run.study.result, self.window
        row: list[tuple[str, Press, bool]] = [
            (f"Watch {each.label.lower()}", partial(watch, window, each.scenario, "Lab", each.seed, each.number), False)
            for each in told.battles
        ]
        if isinstance(result, Balance) and result.set != result.before:
            label = "Apply" if result.reached else "Apply the nearest"
            row.insert(
                0, (label if run.study.complete else "Apply the best yet", partial(self._apply, result.set), True)
            )
        if isinstance(result, Batch) and result.drill:
            drilled = result.drill.scenario
            row.append(
                ("Play against them", lambda: setattr(window, "modal", GameSetup(window, drilled, "Lab")), False)
            )
        return row
