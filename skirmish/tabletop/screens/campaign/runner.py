"""A campaign's steps on a thread of their own, which also holds its file, so that the window never waits for them."""

import itertools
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
from skirmish.campaign.bookmarks import Bookmark, place_in, read_bookmark, write_bookmark
from skirmish.campaign.driver import Driver
from skirmish.campaign.jobs.board import board
from skirmish.campaign.journal import battle_files, recap, told, write_journal
from skirmish.campaign.model import Campaign, Job
from skirmish.campaign.steps.commands import obey
from skirmish.campaign.steps.session import Session, Strayed
from skirmish.campaign.steps.start import found
from skirmish.errors import SkirmishError
from skirmish.outputs import may_replace, record
from skirmish.solo.tables import Tables
from skirmish.solo.wording import odds_line
from skirmish.tabletop.export import export_png
from skirmish.tabletop.saves import FOUNDING, bookmark_of, founding_bookmark, new_campaign_path
from skirmish.tabletop.screens.campaign.dice import RolledDice
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.pane import Item, Line
from skirmish.words import sentence

_SHOWN_STEPS = 150
_CLOSING_SECONDS = 5


class Runner:
    """`file` is a campaign, or the bookmark of one that is being founded. With none, a new one is begun.

    While it is not `busy`, `prompt` is what waits for the player, and `mark` holds the answers that led to it.
    `form` stays in sight while a change to it is being taken in. `jobs` are the day's, if one can be taken.
    `lines` is the journal, with what has been said since. `failure` is why the campaign cannot go on.
    """

    def __init__(self, file: Path | None) -> None:
        self.path = None if file is None or file.suffix == FOUNDING else file
        self.lines, self.mark = list[Item](), Bookmark()
        self._mark_file: Path | None = None
        self.session: Session | None = None
        self.prompt: p.Prompt | None = None
        self.form: p.Form | None = None
        self.jobs: list[Job] = []
        self.refusal = self.failure = ""
        self.compiling = False
        self._driver: Driver[Any] | None = None
        self._crash: BaseException | None = None
        self._jobs: queue.Queue[Callable[[], object] | None] = queue.Queue()
        self._files = ExitStack()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()
        self._do(partial(self._open, self.path) if self.path else partial(self._found, file))

    @property
    def busy(self) -> bool:
        if self._crash:
            raise self._crash
        return self._jobs.unfinished_tasks > 0

    @property
    def state(self) -> Campaign | None:
        return self.session.state if self.session else None

    def command(self, line: str) -> None:
        """At a form, it is an aside."""
        if self.form:
            self.fill(self.form, f"/{line}")
        elif self.session:
            self._do(partial(self._obey, line))
            if line in ("undo", "redo"):
                self._jobs.put(self._read_journal)

    def fill(self, form: p.Form, answer: str) -> None:
        """Answers wait their turn. One to a form that has been sent meanwhile is dropped."""

        def give() -> None:
            if self._driver and isinstance(now := self._driver.pending, p.Form) and now.key is form.key:
                self._give(now, answer)

        self.refusal = ""
        self._jobs.put(give)

    def answer(self, prompt: p.Prompt | None, answer: Replay | None) -> None:
        """An answer to a prompt that no longer waits is dropped."""
        if prompt and prompt is self.prompt:
            self._do(partial(self._give, prompt, answer))

    def fail(self, prompt: p.Prompt, error: SkirmishError) -> None:
        if (driver := self._driver) and prompt is self.prompt:
            self._do(lambda: self._go_on(partial(driver.fail, error)))

    def export(self, path: Path) -> None:
        def write() -> None:
            assert self.session
            for file in battle_files(self.session.save, path):
                if not may_replace(file):
                    raise SkirmishError(f"{file} may hold work that would be lost; give the journal another name")
            self._load_engine()
            write_journal(self.session.save, path, export_png)
            record(path)
            self.lines.append(Line(f"The journal is in {path}, with a picture of each battle.", theme.GOOD))

        self._do(write)

    def close(self, typed: dict[str, str] | None) -> None:
        """`typed` is text that has not been sent. Every answer is saved already, so a slow step is not waited for."""

        def keep() -> None:
            self.mark.typed = typed or {}
            self._keep_mark()

        if typed is not None:
            self._jobs.put(keep)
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
                    self._drop_founding()
                    self.failure = "No campaign was begun."
                except BaseException as error:
                    self._crash = error
                self._jobs.task_done()

    def _found(self, file: Path | None) -> None:
        left = read_bookmark(file) if file else Bookmark()
        seed = settle_seed(left.seed)
        self.mark = Bookmark(seed, typed=left.typed)
        self._begin(found(Tables(), seed))
        self._retrace(left.answers)
        if not self.session:
            self._mark_file = file or founding_bookmark(seed)
        elif file:
            file.unlink()

    def _drop_founding(self) -> None:
        self.mark = Bookmark()
        self._keep_mark()
        self._mark_file = None

    def _open(self, path: Path) -> None:
        tables = Tables()
        save = self._files.enter_context(saves.open_save(path))
        self.path, self.session = path, Session(save, tables)
        self._post_jobs()
        self._read_journal()
        self.lines += [Line(line.strip(), theme.STEEL) for line in recap(save)]
        try:
            if (file := bookmark_of(path)).exists():
                self._take_up(self.session, read_bookmark(file))
        finally:
            self._mark_file = file  # only now, so that closing part-way through leaves the file whole

    def _take_up(self, session: Session, left: Bookmark) -> None:
        session.real_dice, self.mark.typed = left.real_dice, left.typed
        save, count = session.save, session.save.count
        if not left.command:
            return
        if left.reached != place_in(save) or not 0 < left.start <= count:
            self._tell_unused(left.answers)
            return
        session.retracing = list(itertools.islice(save.latest(), count - left.start))[::-1]
        try:
            save.stand_at(left.start)
            if session.retracing:
                self._read_journal()
            self.lines.append(Line("You left off here:", theme.STEEL))
            self._obey(left.command)
            self._retrace(left.answers)
        except Strayed:
            pass
        finally:
            if session.retracing:
                session.retracing, self.prompt, self.form, self.mark = [], None, None, Bookmark(typed=left.typed)
                save.stand_at(count)
                self._read_journal()
                self._tell_unused(left.answers)

    def _retrace(self, answers: list[tuple[str, str]]) -> None:
        """Give the answers again, for as long as the same questions come."""
        for place, (question, answer) in enumerate(answers):
            match prompt := self.prompt:
                case p.Form() if prompt.title == question:
                    self.refusal = ""
                    self._give(prompt, answer)
                case p.OpenBattle() if not question:
                    self._give(prompt, prompt.replay)
                case p.OpenEditor() if not question:
                    self._give(prompt, None)
                case _:
                    self._tell_unused(answers[place:])
                    return

    def _tell_unused(self, answers: list[tuple[str, str]]) -> None:
        if given := [f"{question}: {answer}" for question, answer in answers if question and answer]:
            self.lines.append(Line("Something has changed since you left, so these answers were not used:", theme.GOLD))
            self.lines += map(Line, given)

    def _keep_mark(self) -> None:
        if session := self.session:
            self.mark.real_dice = session.real_dice
            self.mark.reached = place_in(session.save) if self.mark.command else ""
        try:
            if self._mark_file:
                write_bookmark(self._mark_file, self.mark)
        except SkirmishError as error:
            self.refusal = f"Your answers are not being saved: {error}"

    def _read_journal(self) -> None:
        assert self.session
        steps = told(self.session.save)[-_SHOWN_STEPS:]
        self.lines = [line for step in steps for line in [*_heading(step.heading), *map(Line, step.story)]]

    def _obey(self, line: str) -> None:
        assert self.session
        self.mark.command, self.mark.start, self.mark.answers = line, self.session.save.count, []
        self._begin(obey(self.session, line))

    def _begin(self, step: p.Dialogue[Any]) -> None:
        self._driver = Driver(step)
        self._go_on(lambda: None)

    def _give(self, prompt: p.Prompt, answer: str | Replay | None) -> None:
        assert self._driver
        question = prompt.title if isinstance(prompt, p.Form) else ""
        self.mark.answers.append((question, str(answer) if question else ""))
        self._keep_mark()  # first, as what follows may be slow
        self._go_on(partial(self._driver.answer, answer))

    def _go_on(self, resume: Callable[[], None]) -> None:
        driver, mark = self._driver, self.mark
        assert driver
        try:
            resume()
        finally:
            self.form = self.form if isinstance(driver.pending, p.Form | p.Refusal) else None
        while isinstance(prompt := driver.pending, p.Notice | p.LoadEngine):
            self._load_engine() if isinstance(prompt, p.LoadEngine) else self._show(prompt)
            driver.answer()
        if prompt is None and self.session is None:
            saves.create(path := new_campaign_path(driver.result.state.hero.name), [driver.result])
            self._drop_founding()
            bookmark_of(path).unlink(missing_ok=True)  # that of a deleted campaign with the same name
            self._open(path)
        elif prompt is None:
            mark.command, mark.start, mark.answers = "", 0, []
        elif isinstance(prompt, p.Form) and prompt.reached_by and self.session:
            mark.command, mark.start, mark.answers = prompt.reached_by, self.session.save.count, []
        self._keep_mark()
        self._post_jobs()
        self.prompt, self.form = prompt, prompt if isinstance(prompt, p.Form) else None

    def _post_jobs(self) -> None:
        if session := self.session:
            self.jobs = [] if session.state.scene or session.state.hero.is_out else board(session.state, session.tables)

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
            case p.ShowOdds(odds):
                self.lines.append(Line(f"Odds: {odds_line(odds)}.", theme.STEEL))
            case p.ShowDice():
                self.lines.append(RolledDice(notice))


def _heading(text: str | None) -> list[Item]:
    return [Line(text, theme.GOLD, 18)] if text else []
