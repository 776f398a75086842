"""Putting a step's prompts to the player, at a terminal or from a script on standard input."""

import contextlib
import sys
from typing import assert_never

from skirmish.campaign import prompts as p
from skirmish.campaign.driver import Driver
from skirmish.campaign.model import Campaign
from skirmish.campaign.status import status_lines, track_lines
from skirmish.cli.campaign import table
from skirmish.cli.campaign.scripts import script_lines
from skirmish.cli.output import warn
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.solo.wording import odds_line
from skirmish.words import COMPILING, printable, sentence


def ascii_only() -> bool:
    return "utf" not in (sys.stdout.encoding or "utf").lower()


def status_text(campaign: Campaign) -> list[str]:
    return status_lines(campaign, ascii_only())


class Console:
    """With `patient`, a script's end takes the defaults."""

    def __init__(self, patient: bool = False) -> None:
        self.live = bool(sys.stdin and sys.stdin.isatty())
        self._patient = patient and not self.live
        self._script = script_lines(sys.stdin)
        if self.live:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 - importing it gives input() arrow keys and a history

    def run(self, step: p.Dialogue[p.Value]) -> p.Value:
        driver = Driver(step)
        while (prompt := driver.pending) is not None:
            if isinstance(prompt, p.Question):
                self._ask(driver, prompt)
            elif isinstance(prompt, p.LoadEngine | p.OpenBattle | p.OpenEditor):
                self._carry_out(driver, prompt)
            else:
                self._show(prompt)
                driver.answer()
        return driver.result

    def say(self, *lines: str) -> None:
        print(printable("\n".join(lines)), flush=True)

    def line(self, prompt: str) -> str:
        """Raises EOFError. A script's answers are echoed, so that its output reads as a session would."""
        if self.live:
            return input(printable(prompt)).strip()
        typed = "#"
        while typed.startswith("#"):
            raw = next(self._script, "")
            if not (raw or self._patient):
                raise EOFError
            typed = raw.lstrip("\ufeff").strip()
        self.say(prompt + typed)
        return typed

    def _ask(self, driver: Driver[p.Value], question: p.Question) -> None:
        options = (
            f" ({', '.join(question.options)})" if isinstance(question, p.AskChoice) and not question.listed else ""
        )
        default = f" [{question.default}]" if question.default else ""
        if isinstance(question, p.AskSuggested) and question.gloss:
            self.say(f"({sentence(question.gloss)})")
        try:
            typed = self.line(f"{question.text}{options}{default}: ")
        except (KeyboardInterrupt, EOFError) as stop:
            if not self.live and isinstance(stop, KeyboardInterrupt):
                raise
            if not self.live:
                raise SkirmishError(
                    f"the script ended with no answer to `{question.text}`, so only the steps before it are saved"
                ) from None
            self.say("")
            driver.cancel()
        else:
            driver.answer(typed)

    def _carry_out(self, driver: Driver[p.Value], request: p.LoadEngine | p.OpenBattle | p.OpenEditor) -> None:
        from skirmish.battle.running import warm_up

        replay = None
        try:
            match request:
                case p.LoadEngine():
                    warm_up(lambda: self.say(COMPILING))
                case p.OpenBattle():
                    replay = table.show_battle(request.replay, request.autosave)
                case p.OpenEditor():
                    table.edit(request.path)
        except SkirmishError as error:
            driver.fail(error)
        else:
            driver.answer(replay)

    def _show(self, notice: p.Notice) -> None:
        match notice:
            case p.Say(lines):
                self.say(*lines)
            case p.Warn(text):
                warn(f"Warning: {text}")
            case p.Refusal(error):
                if not self.live:  # a script stops, as its later lines would be misread
                    raise error
                self.say(str(error) if isinstance(error, ScenarioError) else sentence(error))
            case p.ShowOdds(odds, risks_injury):
                self.say(f"Odds: {odds_line(odds)}." + " Failing costs an injury." * risks_injury)
            case p.ShowStatus(campaign):
                self.say(*status_text(campaign))
            case p.ShowTracks(campaign):
                self.say(*track_lines(campaign, ascii_only()))
            case _:
                assert_never(notice)
