"""A campaign's steps on a thread of their own, which also holds its file, so that the window never waits for them."""

import queue
import sqlite3
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from skirmish.battle.replays.files import Replay
from skirmish.battle.running import warm_up_elsewhere
from skirmish.battle.seeds import settle_seed
from skirmish.campaign import prompts as p
from skirmish.campaign import saves
from skirmish.campaign.driver import Driver
from skirmish.campaign.journal import recap, told, write_journal
from skirmish.campaign.model import Campaign
from skirmish.campaign.steps.commands import obey
from skirmish.campaign.steps.session import Session
from skirmish.campaign.steps.start import found
from skirmish.errors import SkirmishError
from skirmish.solo.tables import Tables
from skirmish.solo.wording import odds_line
from skirmish.tabletop.export import export_png
from skirmish.tabletop.saves import new_campaign_path
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.pane import Line
from skirmish.words import sentence

_SHOWN_STEPS = 150
_CLOSING_SECONDS = 5


class Runner:
    """With no `path`, a campaign is founded first. While it is not `busy`, `prompt` is what waits for the player.

    `lines` is the journal, with what has been said since. `failure` is why the campaign cannot go on.
    """

    def __init__(self, path: Path | None) -> None:
        self.path, self.lines = path, list[Line]()
        self.session: Session | None = None
        self.prompt: p.Prompt | None = None
        self.refusal = self.failure = ""
        self.compiling = False
        self._driver: Driver[Any] | None = None
        self._crash: BaseException | None = None
        self._jobs: queue.Queue[Callable[[], object] | None] = queue.Queue()
        self._files = ExitStack()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()
        self._do(partial(self._open, path) if path else lambda: self._begin(found(Tables(), settle_seed(None), True)))

    @property
    def busy(self) -> bool:
        if self._crash:
            raise self._crash
        return self._jobs.unfinished_tasks > 0

    @property
    def state(self) -> Campaign | None:
        return self.session.state if self.session else None

    def command(self, line: str) -> None:
        """At a question, it is an aside."""
        if isinstance(self.prompt, p.Question):
            self.answer(f"/{line}")
        elif session := self.session:
            self._do(lambda: self._begin(obey(session, line)))
            if line in ("undo", "redo"):
                self._jobs.put(self._read_journal)

    def answer(self, answer: str | Replay | None) -> None:
        question, driver = self.prompt, self._driver

        def give() -> None:
            assert driver
            self._go_on(partial(driver.answer, answer))
            if not self.session and isinstance(question, p.Question) and answer != "again" and not self.refusal:
                self.lines += [Line(question.text.partition(":")[0], theme.FAINT, 12), Line(str(answer))]

        if driver:
            self._do(give)

    def fail(self, error: SkirmishError | p.Cancelled) -> None:
        if driver := self._driver:
            self._do(lambda: self._go_on(partial(driver.fail, error)))

    def export(self, path: Path) -> None:
        def write() -> None:
            assert self.session
            self._load_engine()
            write_journal(self.session.save, path, export_png)
            self.lines.append(Line(f"The journal is in {path}, with a picture of each battle.", theme.GOOD))

        self._do(write)

    def close(self) -> None:
        """Every step is saved already, so one that is slow to end need not be waited for."""
        self._jobs.put(None)
        self._thread.join(_CLOSING_SECONDS)

    def _do(self, job: Callable[[], object]) -> None:
        self.prompt, self.refusal = None, ""
        self._jobs.put(job)

    def _work(self) -> None:
        with self._files:
            while job := self._jobs.get():
                try:
                    job()
                except (SkirmishError, OSError, sqlite3.Error) as error:
                    self.refusal, self.failure = sentence(error), "" if self.session else sentence(error)
                except p.Cancelled:
                    self.failure = "No campaign was begun."
                except BaseException as error:
                    self._crash = error
                self._jobs.task_done()

    def _open(self, path: Path) -> None:
        tables = Tables()
        save = self._files.enter_context(saves.open_save(path))
        self.path, self.session = path, Session(save, tables)
        self._read_journal()
        self.lines += [Line(line.strip(), theme.STEEL) for line in recap(save)]

    def _read_journal(self) -> None:
        assert self.session
        steps = told(self.session.save)[-_SHOWN_STEPS:]
        self.lines = [line for step in steps for line in [*_heading(step.heading), *map(Line, step.story)]]

    def _begin(self, step: p.Dialogue[Any]) -> None:
        self._driver = Driver(step)
        self._go_on(lambda: None)

    def _go_on(self, resume: Callable[[], None]) -> None:
        driver = self._driver
        assert driver
        resume()
        while isinstance(prompt := driver.pending, p.Notice | p.LoadEngine):
            self._load_engine() if isinstance(prompt, p.LoadEngine) else self._show(prompt)
            driver.answer()
        if prompt is None and self.session is None:
            saves.create(path := new_campaign_path(driver.result.state.hero.name), [driver.result])
            self._open(path)
        self.prompt = prompt

    def _load_engine(self) -> None:
        warm_up_elsewhere(lambda: setattr(self, "compiling", True))
        self.compiling = False

    def _show(self, notice: p.Notice) -> None:
        match notice:
            case p.Aside():
                pass
            case p.Say(("", heading)):
                self.lines += _heading(heading)
            case p.Say(lines):
                self.lines += [Line(line.strip()) for line in lines if line]
            case p.Warn(text):
                self.lines.append(Line(text, theme.GOLD))
            case p.Refusal(error):
                self.refusal = sentence(str(error).splitlines()[0].replace("`", ""))
            case p.ShowOdds(odds, injury):
                self.lines.append(Line(f"Odds: {odds_line(odds)}." + " Failing costs an injury." * injury, theme.STEEL))


def _heading(text: str | None) -> list[Line]:
    return [Line(text, theme.GOLD, 18)] if text else []
