"""The first screen, from which all else opens."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import pygame
from attrs import evolve, frozen
from pygame import FRect

from skirmish.battle.replays.files import is_replay, load_replay
from skirmish.campaign.saves import is_campaign
from skirmish.errors import SkirmishError
from skirmish.lab.quick.library import contenders_in
from skirmish.lab.rosters.matchups import roster_file
from skirmish.scenario.files.loading import bundled_scenarios, load
from skirmish.scenario.files.pictures import located
from skirmish.scenario.files.rosters import SPREADSHEETS, is_roster
from skirmish.scenario.files.source import text_of
from skirmish.scenario.games.checks import expect_playable
from skirmish.scenario.games.finding import bundled_games, game_of, is_game
from skirmish.scenario.games.reading import load_game
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Scenario
from skirmish.tabletop.recent import recent_files, remember
from skirmish.tabletop.saves import FOUNDING, documents_folder, games_folder, unused_name, unused_path
from skirmish.tabletop.screens.battle.first_game import advice, first_game
from skirmish.tabletop.screens.battle.game import Game
from skirmish.tabletop.screens.battle.screen import BattleScreen
from skirmish.tabletop.screens.campaign.screen import CampaignScreen
from skirmish.tabletop.screens.choosing import GameSetup, watch
from skirmish.tabletop.screens.editor.draft import Draft
from skirmish.tabletop.screens.editor.screen import Editor
from skirmish.tabletop.screens.game import GameScreen
from skirmish.tabletop.screens.home import games
from skirmish.tabletop.screens.home.brawl import BrawlScreen
from skirmish.tabletop.screens.home.new import NewScenario
from skirmish.tabletop.screens.home.quick import QuickBattle
from skirmish.tabletop.screens.home.thumbnails import thumbnail
from skirmish.tabletop.screens.lab.screen import LabScreen
from skirmish.tabletop.screens.settings import SettingsBox
from skirmish.tabletop.widgets import theme
from skirmish.tabletop.widgets.canvas import Canvas, Press
from skirmish.tabletop.widgets.file_dialog import FileDialog
from skirmish.tabletop.window import STILL, WORKING, Screen, Window
from skirmish.words import count

_ACROSS, _DOWN = 5, 2
_OWN_FILES = 30


@frozen
class _Entry:
    scenario: Scenario
    path: Path
    bundled: bool = False
    faulty: bool = False  # it can only be edited
    is_game: bool = False  # and `scenario` is only its picture

    @property
    def source(self) -> str:
        return self.path.stem if self.bundled else str(self.path)


def _entry(path: Path, bundled: bool = False) -> _Entry:
    if not is_game(path):
        return _Entry(located(load(path), path), path, bundled)
    game = load_game(path)
    expect_playable(game)
    size = f"A whole game, of {count(len(game.factions), 'faction')} and {count(len(game.missions), 'mission')}."
    scenario = Seating(game).checked(game.missions[0], 0, len(game.factions) - 1)
    return _Entry(
        evolve(scenario, name=game.name, description=f"{size} {game.description}"), path, bundled, is_game=True
    )


def _own_entries(recent: list[Path]) -> list[_Entry]:
    """Those that have been opened, and those in the current folder."""
    entries, opened = (
        [],
        (
            path
            for path in recent
            if path.suffix.lower() not in SPREADSHEETS and not (is_replay(path) or is_campaign(path))
        ),
    )
    for path in {
        path.absolute(): path for path in [*opened, *islice(sorted(Path().glob("*.toml")), _OWN_FILES)]
    }.values():
        try:
            entries.append(_entry(path))
        except SkirmishError:
            if is_game(path) or game_of(path) or is_roster(path):
                continue
            with suppress(SkirmishError):  # many TOML files are not scenarios; Open explains those that should be
                entries.append(_Entry(Draft(path, text_of(path)).scenario, path, faulty=True))
    return entries


class HomeScreen(Screen):
    def __init__(self, window: Window) -> None:
        self.window, self.tab, self.page = window, "Quick battle", 0
        self.quick = QuickBattle(window)
        names = sorted(bundled_scenarios(), key=lambda name: (name != "crossroads", name == "benchmark"))
        self._bundled = [_entry(bundled_scenarios()[name], bundled=True) for name in names]
        self._bundled[_ACROSS * _DOWN - 1 : 0] = [_entry(path, bundled=True) for path in bundled_games().values()]
        window.folder = FileDialog.folder = documents_folder()  # the current folder may be the program's own
        self._pages = 1
        self.resume()

    def resume(self) -> None:
        recent = recent_files()
        self._own, self._games = _own_entries(recent), games.saved_games(recent)
        self._campaigns = games.saved_campaigns(recent)
        self.quick.own = []
        for path in (*filter(roster_file, recent), *(each.path for each in self._own if not each.faulty)):
            with suppress(SkirmishError):  # dropping it again says what is wrong
                self.quick.own += contenders_in(str(path))

    def stop(self) -> None:
        self.quick.stop()

    @property
    def pace(self) -> float:
        return WORKING if self.quick.study and self.quick.study.running else STILL

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self.quick.handle(event) if self.tab == "Quick battle" else self._turn(-event.y)
        elif event.type == pygame.DROPFILE:
            self.open(Path(event.file))

    def _turn(self, pages: int) -> None:
        self.page = max(0, min(self._pages - 1, self.page + pages))

    def _show(self, tab: str) -> None:
        self.tab, self.page = tab, 0

    def open(self, path: Path) -> None:
        """A scenario joins the user's own. One that is wrong but can be read opens in the editor, to be mended."""

        def scenario() -> None:
            try:
                _entry(path)
            except SkirmishError as error:
                try:
                    self._edit(path)
                except SkirmishError:
                    raise error from None
            else:
                remember(path)
                self.resume()
                self._show("Yours")

        if roster_file(path):
            self._show("Quick battle")
            self.quick.add(path)
        elif is_game(path):
            self._judge(path)
        elif is_campaign(path) or path.suffix == FOUNDING:
            remember(path)
            self.window.push(CampaignScreen(self.window, path))
        else:
            self.window.attempt(
                f"{path.name} cannot be opened", partial(self._carry_on, path) if is_replay(path) else scenario
            )

    def _judge(self, path: Path, bundled: bool = False) -> None:
        def judge() -> None:
            self.window.push(GameScreen(self.window, load_game(path.stem if bundled else path), "Home"))
            if not bundled:
                remember(path)

        self.window.attempt(f"{path.name} cannot be opened", judge)

    def _carry_on(self, path: Path) -> None:
        replay = load_replay(path)
        remember(path)
        keep = unused_path(replay) if replay.position.result else path  # undo can reopen a finished game
        game = Game(evolve(replay, scenario=located(replay.scenario, path)), keep if replay.players else None)
        self.window.push(BattleScreen(self.window, game, back="Home"))

    def _edit(self, path: Path, bundled: bool = False) -> Editor:
        """A bundled scenario is copied."""
        file = unused_name(self.window.folder, path.stem) if bundled else path
        self.window.push(editor := Editor(self.window, Draft(file, text_of(path))))
        return editor

    def _study(self, entry: _Entry) -> None:
        def apply(changes: Mapping[str, object]) -> None:
            self.window.back()
            self.window.attempt("It cannot be edited", lambda: self._edit(entry.path, entry.bundled).apply(changes))

        self.window.push(LabScreen(self.window, entry.scenario, entry.source, "Home", apply))

    def _brawl(self) -> None:
        sound = [each.scenario for each in self._own + self._bundled if not each.faulty]
        self.window.push(BrawlScreen(self.window, sound))

    def _learn(self) -> None:
        replay = first_game()
        self.window.push(BattleScreen(self.window, Game(replay, unused_path(replay)), back="Home", guide=advice))

    def draw(self, canvas: Canvas) -> None:
        area, window = canvas.area, self.window
        canvas.surface.fill(theme.BACKDROP)
        left = 36 + canvas.text("Skirmish", 20, 30, 28, theme.GOLD, bold=True)
        tabs = ("Quick battle", "Battles", "Yours", "Saved games", "Campaigns")
        left = canvas.buttons(left, 18, [(tab, partial(self._show, tab), tab == self.tab) for tab in tabs])
        opening = partial(
            FileDialog,
            "Open a scenario, a roster, a game, a saved battle or a campaign",
            (".toml", ".json", ".db", *SPREADSHEETS),
            self.open,
        )
        row: list[tuple[str, Press, bool]] = [
            ("Learn to play", self._learn, not self._games),
            ("New…", lambda: window.push(NewScenario(window, self._edit)), False),
            ("Open…", lambda: setattr(window, "modal", opening()), False),
            ("Brawl", self._brawl, False),
            ("Settings", partial(setattr, window, "modal", SettingsBox(window.settings)), False),
        ]
        right = canvas.buttons_to(area.right - 20, 18, row)
        if self._games and (latest := games.about(self._games[0]))[2]:
            box = FRect(left + 10, 18, min(right - left - 25, canvas.width_of(latest[0], 13) + 90), 28)
            canvas.button(f"Continue {latest[0]}", box, partial(self.open, self._games[0]), lit=True)
        room = FRect(20, 62, area.width - 40, area.height - 96)
        if self.tab == "Quick battle":
            self._pages = 1
            self.quick.draw(canvas, room)
        else:
            self._draw_tab(canvas, room)
        self._draw_foot(canvas, area)

    def _draw_tab(self, canvas: Canvas, room: FRect) -> None:
        window = self.window
        entries = self._bundled if self.tab == "Battles" else self._own
        listed = {"Saved games": self._games, "Campaigns": self._campaigns}.get(self.tab)
        if self.tab == "Campaigns":
            begin = lambda: window.push(CampaignScreen(window, None))  # noqa: E731
            canvas.button("Begin a campaign", FRect(room.left, room.top, 180, 36), begin, lit=True)
            canvas.main = begin
            about = "Lead a warband from job to job, in a solo story whose fights happen on the table."
            canvas.text(about, room.left + 196, room.top + 18, 14, theme.FAINT)
            room = FRect(room.left, room.top + 48, room.width, room.height - 48)
        total, each = (len(entries), _ACROSS * _DOWN) if listed is None else (len(listed), int(room.height / games.ROW))
        self._pages = max(1, -(-total // each))
        self._turn(0)
        shown = slice(self.page * each, (self.page + 1) * each)
        if listed is not None:
            games.draw_games(canvas, room, listed[shown], self.open)
        else:
            self._draw_cards(canvas, room, entries[shown])

    def _draw_foot(self, canvas: Canvas, area: FRect) -> None:
        hints = {
            "Quick battle": self.quick.pointed or "Drop a spreadsheet on this window, and its force joins the library.",
            "Yours": f"The scenarios that you have lately made or opened, and any in {Path.cwd()}.",
            "Saved games": f"Each game that you play is saved after every move, in {games_folder()}.",
            "Campaigns": "Every answer is saved as you go.",
        }
        hint = hints.get(
            self.tab, "Click a picture to watch its battle, or drop a scenario or a saved game on this window."
        )
        hint, ink = self.notice[:2] if self.notice[2] > 0 else (hint, theme.FAINT)
        canvas.text(hint, 20, area.bottom - 18, 13, ink, width=area.width - (300 if self._pages > 1 else 40))
        if self._pages > 1:
            turns = [("Previous", partial(self._turn, -1), False), ("Next", partial(self._turn, 1), False)]
            left = canvas.buttons_to(area.right - 20, area.bottom - 32, turns)
            canvas.text(
                f"{self.page + 1} of {self._pages}", left - 10, area.bottom - 18, 13, theme.FAINT, anchor="midright"
            )

    def _draw_cards(self, canvas: Canvas, room: FRect, entries: list[_Entry]) -> None:
        if not entries:
            canvas.text(
                "Make a scenario with New, or edit one of the battles.", *room.center, 16, theme.FAINT, anchor="center"
            )
        width, height = (room.width + 10) / _ACROSS, (room.height + 10) / _DOWN
        for place, entry in enumerate(entries):
            row, column = divmod(place, _ACROSS)
            self._draw_card(
                canvas, FRect(room.left + column * width, room.top + row * height, width - 10, height - 10), entry
            )

    def _draw_card(self, canvas: Canvas, box: FRect, entry: _Entry) -> None:
        scenario, window = entry.scenario, self.window
        canvas.panel(box, theme.PANEL, 8, theme.GOLD if canvas.hovering(box) else None)
        frame = FRect(box.left + 8, box.top + 8, box.width - 16, box.height - 148)
        edit = partial(window.attempt, "It cannot be edited", partial(self._edit, entry.path, entry.bundled))
        if entry.faulty:
            canvas.text("It has an error to mend.", *frame.center, 14, theme.BAD, anchor="center")
        else:
            canvas.blit(thumbnail(scenario, canvas.pixels(frame).size), *frame.center)
        first = (
            partial(self._judge, entry.path, entry.bundled)
            if entry.is_game
            else partial(watch, window, scenario, "Home")
        )
        canvas.hotspot(entry.source, box, edit if entry.faulty else first)
        canvas.text(scenario.name, frame.left + 2, frame.bottom + 15, 16, bold=True, width=frame.width)
        about = scenario.description or " against ".join(force.name for force in scenario.forces) + "."
        about = about if entry.bundled else f"{entry.path.name}. {about}"
        canvas.paragraph(about, FRect(frame.left + 2, frame.bottom + 28, frame.width - 4, 75), 11, theme.FAINT)
        deeds: dict[str, Press] = {
            "Watch": partial(watch, window, scenario, "Home"),
            "Play": lambda: setattr(window, "modal", GameSetup(window, scenario, "Home")),
            "Edit": edit,
            "Lab": partial(self._study, entry),
        }
        deeds = {"Open its heat map": first} if entry.is_game else deeds
        for place, (label, deed) in enumerate(deeds.items()):
            width = (frame.width + 4) / len(deeds)
            press = deed if deed is edit or not entry.faulty else None
            canvas.button(label, FRect(frame.left + place * width, box.bottom - 34, width - 4, 27), press)
