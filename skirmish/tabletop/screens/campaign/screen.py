"""The screen on which a campaign is begun and played."""

from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from skirmish.campaign import prompts as p
from skirmish.campaign.model import Campaign
from skirmish.errors import SkirmishError
from skirmish.solo.scar import RANKS
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.campaign import panels
from skirmish.tabletop.screens.campaign.questions import QuestionBox
from skirmish.tabletop.screens.campaign.runner import Runner
from skirmish.tabletop.screens.choosing import ask_roster
from skirmish.tabletop.screens.editor.draft import open_draft
from skirmish.tabletop.screens.editor.screen import Editor
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas, Press
from skirmish.tabletop.widgets.modals import Picker, Question
from skirmish.tabletop.widgets.pane import Line, Pane
from skirmish.tabletop.window import STILL, WORKING, Screen, Window
from skirmish.words import COMPILING

_IN_A_SCENE = {
    "Test": "test",
    "Contest": "contest",
    "Check": "check",
    "Duel": "duel",
    "Battle": "battle",
    "End the scene": "end",
}
_BETWEEN_SCENES = {"New scene": "scene", "Rest": "rest", "Rest at a haven": "rest haven", "New thread": "thread"}
_HINTS = {
    True: "A test rolls one of the hero's clichés, and a contest sets it against an opponent's dice. A check is 2d6 "
    "against a rank, a duel is blow for blow, and a battle is fought on the table. Each shows its odds first.",
    False: "A scene that succeeds moves its thread on. A rest heals an injury and brings back the wounded, but every "
    "clock ticks, and a full clock forces its thread to an end.",
}
_ORACLE = {"Likely": 5, "Even": 7, "Unlikely": 9}
_WELCOME = "Each answer below has been rolled for you. Take it, roll another, or type your own."


class CampaignScreen(Screen):
    def __init__(self, window: Window, path: Path | None) -> None:
        self.window, self.runner = window, Runner(path)
        self.asking: QuestionBox | None = None
        self._journal, self._party = Pane(follows=True), Pane()
        self._typed = {"Oracle": "", "Note": ""}
        self._tracks, self._first_track = FRect(), 0
        self._away: Screen | None = None  # the battle or the editor that a step has opened
        self._focus = self._listening = False
        self._opening = True

    @property
    def pace(self) -> float:
        return WORKING if self.runner.busy else STILL

    def stop(self) -> None:
        typed = dict(self._typed)
        if (box := self.asking) and box.question is self.runner.prompt and box.typed != box.offered:
            typed["Answer"] = box.typed
        self.runner.close(None if self._opening else {name: text for name, text in typed.items() if text})

    def resume(self) -> None:
        away, self._away = self._away, None
        self.runner.answer(self.runner.prompt, away.game.replay if isinstance(away, BattleScreen) else None)

    def after_input(self) -> None:
        runner, window = self.runner, self.window
        if runner.busy:
            return
        prompt = runner.prompt
        if runner.failure:
            window.back()
            window.modal = Question("The campaign", runner.failure) if runner.refusal else None
        elif isinstance(prompt, p.Question):
            self._put(prompt)
        elif isinstance(prompt, p.OpenBattle | p.OpenEditor) and not self._away:
            self._leave_for(prompt)
        if self._opening:
            self._opening, typed, runner.mark.typed = False, runner.mark.typed, {}
            self._typed = {name: typed.get(name, "") for name in self._typed}
            if self.asking:
                self.asking.typed = typed.get("Answer", self.asking.typed)

    def _put(self, question: p.Question) -> None:
        if not (self.asking and self.asking.question is question):
            self.asking = QuestionBox(self.window, question, partial(self._answer, question))
        elif self._listening:
            return
        pressed = isinstance(question, p.AskToRoll) or (question.several and question.choices)
        self._listening, self._focus = True, self.asking.has_text and not pressed

    def _leave_for(self, prompt: p.OpenBattle | p.OpenEditor) -> None:
        try:
            if isinstance(prompt, p.OpenBattle):
                self._away = BattleScreen(
                    self.window, Game(prompt.replay, prompt.autosave), back="Campaign", fixed=True
                )
            else:
                self._away = Editor(self.window, open_draft(str(prompt.path)), back="Campaign")
        except SkirmishError as error:
            self.runner.fail(prompt, error)
        else:
            self.window.push(self._away)

    def _answer(self, question: p.Question, text: str) -> None:
        if self._listening:  # else it has been answered, and nothing has been shown since
            self._listening = False
            self.window.stop_typing()
            self.runner.answer(question, text)

    def handle(self, event: pygame.Event) -> None:
        canvas, state = self.window.canvas, self.runner.state
        self._journal.handle(event, canvas)
        if event.type == pygame.MOUSEWHEEL:
            self._party.handle(event, canvas)
        if event.type == pygame.MOUSEWHEEL and state and canvas.hovering(self._tracks):
            last = len(state.tracks) - panels.tracks_that_fit(self._tracks)
            self._first_track = max(0, min(last, self._first_track - event.y))
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and self.asking:
            self.asking.send()

    def _command(self, line: str, aside: bool = False) -> Press:
        """None while it cannot be given."""
        runner = self.runner
        free = runner.session and not runner.busy and (aside or runner.prompt is None)
        return partial(runner.command, line) if free else None

    def _offer(self, title: str, text: str, commands: dict[str, str]) -> None:
        choices: Buttons = [*((label, self._command(line)) for label, line in commands.items()), ("Close", None)]
        self.window.modal = Question(title, text, choices)

    def _track_menu(self, state: Campaign, place: int) -> None:
        if not self._command(""):
            return
        track, number = state.tracks[place], place + 1
        commands = {"Rename": f"rename {number}"}
        if track.ending:
            commands["Reopen"] = f"reopen {number}"
        else:
            ranks, outcome = list(RANKS), "certain" if track.variable else "variable"
            commands |= {"Mark a milestone": f"mark {number}", "Roll its outcome now": f"conclude {number}"}
            commands |= (
                {"Tick its clock": f"tick {number}", "Remove its clock": f"clock {number} none"}
                if track.clock
                else {"Give it a clock": f"clock {number}"}
            )
            at = ranks.index(track.rank)
            commands |= {
                f"Make it {rank}": f"track {number} {rank}"
                for rank in ranks[max(0, at - 1) : at + 2]
                if rank != track.rank
            }
            commands[f"Make its outcome {outcome}"] = f"track {number} {outcome}"
        self._offer("Goal" if track.goal else "Thread", track.name, commands)

    def _more(self) -> None:
        session = self.runner.session
        assert session
        commands = {"A new goal": "goal", "Give the hero an injury": "injury", "Name a successor": "hero"}
        commands |= {"Watch the last battle again": "replay", "Recap": "recap", "The rule for the fallen": "losses"}
        commands["Let the computer roll" if session.real_dice else "Roll real dice"] = "dice"
        commands["Ask me fewer questions" if session.asks_all else "Ask me all the questions"] = "questions"
        self._offer("The campaign", f"It is saved in {self.runner.path}.", commands)

    def _export(self) -> None:
        name = f"{(self.runner.path or Path()).stem}-journal.md"
        self.window.ask_where("Save the journal as", self.window.folder / name, self.runner.export)

    def _roll_table(self) -> None:
        assert self.runner.session
        tables = {
            name.replace("-", " ").capitalize(): f"roll {name}" for name in sorted(self.runner.session.tables.names)
        }
        self.window.modal = Picker("Roll on which table?", tables, self.runner.command)

    def _send(self, field: str, command: str) -> None:
        if (self._typed[field] or field == "Oracle") and (
            give := self._command(f"{command} {self._typed[field]}", True)
        ):
            self._typed[field] = ""
            give()

    def draw(self, canvas: Canvas) -> None:
        area, runner, state = canvas.area, self.runner, self.runner.state
        title = f"{state.hero.name}: {state.tracks[0].name}" if state else "A new campaign"
        canvas.title_bar(title, f"{state.setting}. Day {state.day}, at {state.place}" if state else "", width=800)
        idle = self._command("")
        row: list[tuple[str, Press, bool]] = [
            ("Undo", self._command("undo"), False),
            ("Redo", self._command("redo"), False),
            ("Save journal…", idle and self._export, False),
            ("More", idle and self._more, False),
            ("Home", self.window.back, False),
        ]
        canvas.buttons_to(area.right - 10, 9, row)
        journal = FRect(288, 54, area.width - 616, area.height - 272)
        canvas.panel(journal, theme.PANEL, 8)
        self._journal.draw(
            canvas, journal.inflate(-20, -16), list(runner.lines) or [Line("" if runner.path else _WELCOME)]
        )
        if state:
            panels.draw_party(canvas, FRect(8, 54, 272, area.height - 62), state, self._party)
            self._tracks = FRect(journal.right + 8, 54, 312, journal.height)
            panels.draw_tracks(canvas, self._tracks, state, self._first_track, partial(self._track_menu, state))
            self._draw_asides(canvas, FRect(journal.right + 8, journal.bottom + 8, 312, 202))
        self._draw_prompt(canvas, FRect(journal.left, journal.bottom + 8, journal.width, 202), state)

    def _draw_prompt(self, canvas: Canvas, box: FRect, state: Campaign | None) -> None:
        runner, room = self.runner, box.inflate(-28, -20)
        canvas.panel(box, theme.PANEL, 8, theme.HOVERED)
        if runner.busy:
            canvas.text(COMPILING if runner.compiling else "One moment…", *box.center, 14, theme.FAINT, anchor="center")
        elif self.asking and self.asking.question is runner.prompt:
            answer = partial(self._answer, self.asking.question)
            more: list[tuple[str, Press, bool]] = [("Cancel", partial(answer, "cancel"), False)]
            if self.asking.question.text.startswith("Warband"):
                pick = partial(ask_roster, self.window, "the warband", lambda path: answer(str(path)))
                more.insert(0, ("A spreadsheet…", pick, False))
            self.asking.draw(canvas, room, more)
            if self._focus and not self.window.modal:
                self._focus = False
                self.window.type_in(next(field for field in canvas.fields if field.name == "Answer"))
        elif state and runner.prompt is None:
            scene, commands = state.scene, _IN_A_SCENE if state.scene else _BETWEEN_SCENES
            commands = {"Name a successor": "hero"} if state.hero.is_out and not scene else commands
            canvas.text(
                f"Against: {scene.conflict} ({scene.rank})" if scene else "What next?",
                room.left,
                room.top + 10,
                15,
                theme.GOLD,
                width=room.width,
            )
            row = [
                (label, self._command(line), line == ("battle" if scene and scene.file else "scene"))
                for label, line in commands.items()
            ]
            canvas.buttons(room.left, room.top + 32, row)
            canvas.paragraph(_HINTS[bool(scene)], FRect(room.left, room.top + 72, room.width, 60), 13, theme.FAINT)
        if runner.refusal and not runner.busy:
            warning = FRect(box.left, box.top - 50, box.width, 46)
            canvas.panel(warning, theme.BACKDROP, 6, theme.BAD)
            canvas.paragraph(runner.refusal, warning.inflate(-20, -8), 13, theme.BAD)

    def _draw_asides(self, canvas: Canvas, box: FRect) -> None:
        room, free = box.inflate(-24, -20), self._command("", aside=True)
        canvas.panel(box, theme.PANEL, 8)

        def field(name: str, top: float, blank: str, command: str) -> None:
            keep, send = partial(self._typed.__setitem__, name), partial(self._send, name, command)
            canvas.field(name, FRect(room.left, room.top + top, room.width, 28), self._typed[name], keep, blank, send)

        field("Oracle", 0, "Ask the oracle: yes or no?", "oracle 7")
        odds = [
            (word, free and partial(self._send, "Oracle", f"oracle {rank}"), False) for word, rank in _ORACLE.items()
        ]
        canvas.buttons(room.left, room.top + 34, odds)
        field("Note", 80, "Write a note, or a name for the cast", "note")
        writing = [
            (label, free and partial(self._send, "Note", command), False)
            for label, command in (("Add note", "note"), ("Add to the cast", "cast"))
        ]
        canvas.buttons(room.left, room.top + 114, writing)
        canvas.button("Roll on a table…", FRect(room.left, room.bottom - 28, room.width, 28), free and self._roll_table)
