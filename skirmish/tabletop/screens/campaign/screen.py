"""The screen on which a campaign is begun and played."""

from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from skirmish.campaign import prompts as p
from skirmish.campaign.model import Campaign
from skirmish.campaign.wording import place_in_words
from skirmish.errors import SkirmishError
from skirmish.solo.scar import RANKS
from skirmish.tabletop import sound
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.campaign import panels
from skirmish.tabletop.screens.campaign.board import draw_board
from skirmish.tabletop.screens.campaign.dice import TUMBLE, RolledDice
from skirmish.tabletop.screens.campaign.forms import FormBox
from skirmish.tabletop.screens.campaign.runner import Runner
from skirmish.tabletop.screens.campaign.warband import WarbandScreen
from skirmish.tabletop.screens.editor.draft import open_draft
from skirmish.tabletop.screens.editor.screen import Editor
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Buttons, Canvas, Press
from skirmish.tabletop.widgets.modals import Picker, Question
from skirmish.tabletop.widgets.pane import Pane
from skirmish.tabletop.window import MOVING, STILL, WORKING, Screen, Window
from skirmish.words import COMPILING

_IN_A_SCENE = {
    "Test": "test",
    "Contest": "contest",
    "Check": "check",
    "Duel": "duel",
    "Battle": "battle",
    "End the scene": "end",
}
_BETWEEN_SCENES = {"Rest": "rest", "Rest at a haven": "rest haven", "My own scene": "scene", "New thread": "thread"}
_HINT = (
    "A test rolls one of the hero's clichés, and a contest sets it against an opponent's dice. A check is two dice "
    "against a rank, a duel is blow for blow, and a battle is fought on the table. Each shows its odds first."
)
_RESTING = "A rest heals an injury and the hurt, but ticks every clock."
_ORACLE = {"Likely": 5, "Even": 7, "Unlikely": 9}
_WELCOME = "Every answer has been rolled for you. Change any that you like, or just begin."
_BOARD = 450


class CampaignScreen(Screen):
    def __init__(self, window: Window, path: Path | None) -> None:
        self.window, self.runner = window, Runner(path)
        self._journal, self._party = Pane(follows=True), Pane()
        self._typed = {"Oracle": "", "Note": ""}
        self._tracks, self._first_track = FRect(), 0
        self._away: Screen | None = None  # the battle or the editor that a step has opened
        self._seen: object = None  # the key of the form that has been on the screen
        self._tumbling: RolledDice | None = None
        self._opening = True

    @property
    def pace(self) -> float:
        if self._tumbling:
            return MOVING
        return WORKING if self.runner.busy else STILL

    def stop(self) -> None:
        self.runner.close(None if self._opening else {name: text for name, text in self._typed.items() if text})

    def resume(self) -> None:
        away, self._away = self._away, None
        if away:
            self.runner.answer(self.runner.prompt, away.game.replay if isinstance(away, BattleScreen) else None)

    def update(self, seconds: float) -> None:
        settings, fresh = (
            self.window.settings,
            (each for each in self.runner.lines[-12:] if isinstance(each, RolledDice)),
        )
        self._tumbling = next((each for each in fresh if each.age < TUMBLE), None)
        if self._tumbling:
            if not self._tumbling.age and seconds:
                sound.play("dice", settings.volume)
            self._tumbling.age += TUMBLE if settings.less_motion else seconds

    def after_input(self) -> None:
        runner, window = self.runner, self.window
        if runner.busy:
            return
        prompt = runner.prompt
        if runner.failure:
            window.back()
            window.modal = Question("The campaign", runner.failure) if runner.refusal else None
        elif isinstance(prompt, p.OpenBattle | p.OpenEditor) and not self._away:
            self._leave_for(prompt)
        self._seen = runner.form and runner.form.key
        if self._opening:
            self._opening, typed, runner.mark.typed = False, runner.mark.typed, {}
            self._typed = {name: typed.get(name, "") for name in self._typed}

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

    def _answer(self, form: p.Form, text: str) -> None:
        if form.key is self._seen:  # else one Enter too many would send a form that nobody has read
            self.runner.fill(form, text)

    def _open_warband(self) -> None:
        if (form := self.runner.form) and form.reached_by:
            self.runner.fill(form, "fight: later")
        self.window.push(WarbandScreen(self.window, self.runner))

    def handle(self, event: pygame.Event) -> None:
        canvas, state = self.window.canvas, self.runner.state
        self._journal.handle(event, canvas)
        if event.type == pygame.MOUSEWHEEL:
            self._party.handle(event, canvas)
        if event.type == pygame.MOUSEWHEEL and state and canvas.hovering(self._tracks):
            last = len(state.tracks) - panels.tracks_that_fit(self._tracks)
            self._first_track = max(0, min(last, self._first_track - event.y))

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
        canvas.title_bar(
            title,
            f"{state.setting}. Day {state.day}, at {place_in_words(state.place, state.setting)}" if state else "",
            width=800,
        )
        idle = self._command("")
        row: list[tuple[str, Press, bool]] = [
            ("Warband", self._open_warband if idle or (runner.form and runner.form.reached_by) else None, False),
            ("Undo", self._command("undo"), False),
            ("Redo", self._command("redo"), False),
            ("Save journal…", idle and self._export, False),
            ("More", idle and self._more, False),
            ("Home", self.window.back, False),
        ]
        canvas.buttons_to(area.right - 10, 9, row)
        if state is None:
            self._draw_founding(canvas)
            return
        middle = FRect(244, 54, area.width - 502, area.height - 62)
        form = self._form(canvas, middle.width - 28)
        height = form.height + 20 if form else _BOARD if runner.jobs else 150
        prompt = FRect(middle.left, middle.bottom - height, middle.width, height)
        canvas.panel(journal := middle.move_to(height=middle.height - height - 8), theme.PANEL, 8)
        lines = list(runner.lines)
        told = lines[: lines.index(self._tumbling) + 1] if self._tumbling in lines else lines  # no spoilers
        self._journal.draw(canvas, journal.inflate(-20, -16), told)
        panels.draw_party(canvas, FRect(8, 54, 228, middle.height), state, self._party)
        self._tracks = FRect(middle.right + 8, 54, 242, middle.height - 210)
        panels.draw_tracks(canvas, self._tracks, state, self._first_track, partial(self._track_menu, state))
        canvas.panel(prompt, theme.PANEL, 8, theme.HOVERED)
        if form and not self._tumbling:
            form.draw(prompt.inflate(-28, -20))
        elif not form:
            self._draw_choices(canvas, prompt.inflate(-20, -18), state)
        self._draw_asides(canvas, FRect(middle.right + 8, self._tracks.bottom + 8, 242, 202))
        self._draw_refusal(canvas, prompt)

    def _form(self, canvas: Canvas, width: float) -> FormBox | None:
        form = self.runner.form
        return FormBox(self.window, canvas, form, partial(self._answer, form), width) if form else None

    def _draw_founding(self, canvas: Canvas) -> None:
        if form := self._form(canvas, 872):
            box = FRect(0, 0, 900, form.height + 20).move_to(center=canvas.area.move(0, 34).center)
            canvas.text(_WELCOME, box.centerx, box.top - 20, 15, theme.FAINT, anchor="center")
            canvas.panel(box, theme.PANEL, 8, theme.HOVERED)
            form.draw(box.inflate(-28, -20))
            self._draw_refusal(canvas, box)

    def _draw_refusal(self, canvas: Canvas, under: FRect) -> None:
        if self.runner.refusal and not self.runner.busy:
            warning = FRect(under.left, under.top - 50, under.width, 46)
            canvas.panel(warning, theme.BACKDROP, 6, theme.BAD)
            canvas.paragraph(self.runner.refusal, warning.inflate(-20, -8), 13, theme.BAD)

    def _draw_choices(self, canvas: Canvas, room: FRect, state: Campaign) -> None:
        runner, scene = self.runner, state.scene
        if runner.busy or runner.prompt:
            canvas.text(
                COMPILING if runner.compiling else "One moment…", *room.center, 14, theme.FAINT, anchor="center"
            )
        elif runner.jobs:
            draw_board(
                canvas,
                room.move_to(height=room.height - 36),
                state,
                runner.jobs,
                lambda number: self._command(f"take {number}"),
            )
            is_over = not any(track.goal and not track.ending for track in state.tracks)
            commands = {"A new goal": "goal", **_BETWEEN_SCENES} if is_over else _BETWEEN_SCENES
            left = canvas.buttons(
                room.left,
                room.bottom - 28,
                [(label, self._command(line), line == "goal") for label, line in commands.items()],
            )
            canvas.text(_RESTING, left + 6, room.bottom - 14, 11.5, theme.FAINT, width=room.right - left - 6)
        else:
            commands = _IN_A_SCENE if scene else {"Name a successor": "hero"}
            main = _likeliest_command(state)
            title = f"Against: {scene.conflict} ({scene.rank})" if scene else f"{state.hero.name} is out."
            canvas.text(title, room.left, room.top + 10, 15, theme.GOLD, width=room.width)
            canvas.buttons(
                room.left,
                room.top + 32,
                [(label, self._command(line), line == main) for label, line in commands.items()],
            )
            canvas.main = self._command(main) if main else None
            canvas.paragraph(_HINT if scene else "", FRect(room.left, room.top + 72, room.width, 60), 13, theme.FAINT)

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
        field("Note", 80, "A note, or a name for the cast", "note")
        writing = [
            (label, free and partial(self._send, "Note", command), False)
            for label, command in (("Add note", "note"), ("Add to the cast", "cast"))
        ]
        canvas.buttons(room.left, room.top + 114, writing)
        canvas.button("Roll on a table…", FRect(room.left, room.bottom - 28, room.width, 28), free and self._roll_table)


def _likeliest_command(state: Campaign) -> str:
    if (scene := state.scene) is None:
        return "hero"
    if scene.result not in (None, "draw") or state.hero.is_out:
        return "end"
    return "battle" if scene.file else scene.job.way if scene.job else ""
