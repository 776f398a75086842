"""Putting a step's prompts to the player, at a terminal or from a script on standard input."""

import contextlib
import sys
from typing import assert_never

from skirmish.campaign import prompts as p
from skirmish.campaign.driver import Driver
from skirmish.campaign.model import Campaign
from skirmish.campaign.status import status_lines, track_lines
from skirmish.campaign.steps.asking import HOW_TO_ANSWER
from skirmish.cli.campaign import table
from skirmish.cli.campaign.layouts import board_lines, dice_lines, form_lines
from skirmish.cli.campaign.scripts import Script
from skirmish.cli.output import warn
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.solo.wording import odds_line
from skirmish.words import COMPILING, printable, sentence


def ascii_only() -> bool:
    return "utf" not in (sys.stdout.encoding or "utf").lower()


def status_text(campaign: Campaign) -> list[str]:
    return status_lines(campaign, ascii_only())


class Console:
    def __init__(self, all_answers: bool = False) -> None:
        self.live = bool(sys.stdin and sys.stdin.isatty())
        self._script, self._shown = Script(sys.stdin, all_answers), object()
        if self.live:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 - importing it gives input() arrow keys and a history

    def run(self, step: p.Dialogue[p.Value]) -> p.Value:
        driver = Driver(step)
        while (prompt := driver.pending) is not None:
            if isinstance(prompt, p.Form):
                self._ask(driver, prompt)
            elif isinstance(prompt, p.LoadEngine | p.OpenBattle | p.OpenEditor):
                self._carry_out(driver, prompt)
            else:
                self._show(prompt)
                driver.answer()
        for name in self._script.unused():
            warn(f"Warning: `{name}` was not asked, so its answer was not used.")
        return driver.result

    def say(self, *lines: str) -> None:
        print(printable("\n".join(lines)), flush=True)

    def command(self, prompt: str) -> str:
        """Raises EOFError. A script's are echoed, so that its output reads as a session would."""
        if self.live:
            return input(prompt).strip()
        self.say(prompt + (typed := self._script.command()))
        return typed

    def _ask(self, driver: Driver[p.Value], form: p.Form) -> None:
        if not self.live:
            name, answer = self._script.answer(form) or ("", "")
            if not name or any(each.name == name and each.ends for each in form.fields):
                self.say(*form_lines(form, brief=True), *([f"{name}: {answer}"] if name else []))
            driver.answer(f"{name}: {answer}" if name else "")
            return
        is_new, self._shown = self._shown is not form.key, form.key
        self.say("", *form_lines(form, brief=not is_new), *([HOW_TO_ANSWER] if is_new and form.fields[1:] else []))
        try:
            typed = input(f"[{form.submit}] ")
        except (KeyboardInterrupt, EOFError):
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
            case p.ShowOdds(odds):
                self.say(f"Odds: {odds_line(odds)}.")
            case p.ShowDice():
                self.say(*dice_lines(notice))
            case p.ShowBoard(campaign, jobs):
                self.say(*board_lines(campaign, jobs))
            case p.ShowStatus(campaign):
                self.say(*status_text(campaign))
            case p.ShowTracks(campaign):
                self.say(*track_lines(campaign, ascii_only()))
            case _:
                assert_never(notice)
