"""Trying a download as a new user would: in an awkward folder, with an empty home, and no Python on the path."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import openpyxl

from bundling.programs import need, plain_environment, run, wine
from bundling.runtime import PACKAGES
from bundling.screens import Screen, virtual_screen, wait_for
from skirmish.files import cache_home
from skirmish.words import COMPILING

_SOURCE = sys.executable, "-m", "skirmish"
_ROSTER = ("name", "miniatures", "attack", "defence"), ("Épéistes", 5, 4, 2)


class Trial:
    """Each check raises AssertionError, or says what it found. Pictures of the window go beside the archive."""

    def __init__(self, archive: Path, folder: Path, screen: Screen, stack: ExitStack) -> None:
        self.archive, self.screen, self.on_windows = archive, screen, archive.suffix == ".zip"
        self.home, self.work, place = folder / "home", folder / "mes parties", folder / "Jeux de société"
        for each in (self.home, self.work):
            each.mkdir()
        shutil.unpack_archive(archive, place)
        [self.top] = place.iterdir()
        self.unpacked = self._contents()
        self.env = {"HOME": str(self.home), "PATH": str(self.home), "PYTHONHOME": "nowhere", "LANG": "C.UTF-8"}
        self.typed: list[str | Path] = [self.top / "skirmish"]
        self.clicked = self.typed
        if self.on_windows:
            outer = plain_environment() | {"HOME": str(self.home), "DISPLAY": screen.display}
            self.env = stack.enter_context(wine(self.home / "wine", outer)) | {"PYTHONHOME": "nowhere"}
            self.typed = [need("wine"), self.top / "skirmish.com"]
            self.clicked = [need("wine"), self.top / "skirmish.exe"]

    def _contents(self) -> dict[Path, float]:
        return {path: path.stat().st_mtime for path in self.top.rglob("*") if path.is_file()}

    def skirmish(self, *words: str, script: str = "", code: int = 0, cwd: Path | None = None) -> str:
        done = subprocess.run(
            [*self.typed, *words],
            env=self.env,
            cwd=cwd or self.work,
            input=script.encode(),
            capture_output=True,
            check=False,
        )
        out, said = (each.decode(errors="replace").replace("\r\n", "\n") for each in (done.stdout, done.stderr))
        assert done.returncode == code and COMPILING not in said, f"exit code {done.returncode}: {said[-600:]}"
        return said if code else out

    def window(self, *words: str, colours: int = 257) -> AbstractContextManager[float]:
        """From the launcher's own folder, as a click would start it."""
        return self.screen.showing([*self.clicked, *words], self.env, self.top, self._stop, colours)

    def _stop(self) -> None:
        if self.on_windows:
            subprocess.run([need("wine"), "taskkill", "/f", "/im", "pythonw.exe"], env=self.env, capture_output=True)

    def _photograph(self, name: str) -> str:
        time.sleep(1)
        self.screen.picture().save(path := self.archive.with_name(f"{self.archive.name}-{name}.png"))
        return f"see {path.name}"

    def is_under_200_mb(self) -> str:
        size = self.archive.stat().st_size / 1e6
        assert size < 200, f"{size:.0f} MB"
        return f"{size:.0f} MB"

    def has_its_manual_and_licences(self) -> str:
        pages, licences = list(self.top.glob("manual/**/*.html")), list(self.top.glob("licences/*"))
        assert (self.top / "manual" / "index.html") in pages and any("numba" in each.name for each in licences)
        return f"{len(pages)} pages and {len(licences)} packages"

    def opens_its_window(self) -> str:
        with self.window() as first:
            seen = self._photograph("home")
        if self.on_windows:
            return seen
        usual = plain_environment() | {"HOME": str(self.work), "SKIRMISH_CACHE": str(cache_home())}
        run(*_SOURCE, "run", "crossroads", env=usual)  # so that its engine is compiled
        for _ in range(3):
            with self.screen.showing(_SOURCE, usual, self.work, self._stop) as warm:
                pass
        assert first <= 3 * warm, f"{first:.2f} s against {warm:.2f} s"
        return f"{first / warm:.2f} times a warm start from source, of {warm:.2f} s; {seen}"

    def plays_the_same_battles_with_no_compile(self) -> str:
        commands = "batch crossroads --seed 1 --json", "run barrows --seed 2 --json", "run derelict --seed 3 --json"
        for words in map(str.split, commands):
            ours, theirs = (
                json.loads(text) | {"seconds": 0} for text in (self.skirmish(*words), run(*_SOURCE, *words))
            )
            assert ours == theirs, f"`{' '.join(words)}` differs"
        assert not [*self.home.glob("**/engine-*/*")], "an engine was compiled"
        return "10,000 of crossroads, and two more event for event"

    def reads_a_workbook_and_a_csv(self) -> str:
        book = openpyxl.Workbook()
        for row in _ROSTER:
            book.active.append(row)
        book.save(self.work / "armée.xlsx")
        (self.work / "armée.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in _ROSTER), "utf-8-sig")
        self.skirmish("new", "duel.toml", "--roster", "armée.xlsx", "--roster", "armée.csv")
        events = json.loads(self.skirmish("run", "duel.toml", "--json"))["events"]
        units = {event["unit"] for event in events if event["type"] == "deploy"}
        assert units == {"Red.Épéistes", "Blue.Épéistes"}, f"the units are {units}"
        return "with accents in their names"

    def prints_a_sheet_and_a_report(self) -> str:
        self.skirmish("sheet", "bridge", "sheet.html")
        self.skirmish("batch", "bridge", "-n", "200", "--report", "report.html")
        assert all("Column" in (self.work / f"{name}.html").read_text("utf-8") for name in ("sheet", "report"))
        return "of bridge"

    def saves_and_resumes_a_game(self) -> str:
        def saved() -> list[object]:
            return [event for file in self.home.glob("**/games/convoy-*.json") for event in _events(file)]

        def press_on() -> int:
            for key in ("Return", "Tab"):
                self.screen.press(key)
            return len(saved())

        def play_on(*words: str) -> list[object]:
            with self.window("play", *words):
                before = len(saved())
                wait_for("move", lambda: press_on() > before + 8)
                self._photograph("game")
            return saved()

        first = play_on("convoy", "--seed", "1")
        [file] = self.home.glob("**/games/convoy-*.json")
        second = play_on(f"Z:{file}" if self.on_windows else str(file))
        assert second[: len(first)] == first, "the game began afresh"
        return f"{len(first)} events, and then {len(second)}"

    def plays_a_campaign(self) -> str:
        self.skirmish("campaign", "new", "saga.db", "--seed", "1")
        assert "It is day 2" in self.skirmish("campaign", "play", "saga.db", script="take 3\n")
        return "one job"

    def shows_and_logs_a_failure(self) -> str:
        with (
            _hidden(self.top / "python" / PACKAGES["windows" if self.on_windows else "linux"] / "pygame"),
            self.window(colours=3),
        ):
            seen = self._photograph("failure")
        [log] = self.home.glob("**/skirmish.log")
        assert "No module named 'pygame'" in log.read_text("utf-8")
        return seen

    def keeps_nothing_in_its_own_folder(self) -> str:
        assert "own folder" in self.skirmish("new", "mine.toml", code=2, cwd=self.top)
        changed = self._contents().items() ^ self.unpacked.items()
        assert not changed, f"these changed: {sorted(changed)[:3]}"
        return "after all of the above"


def _events(file: Path) -> list[object]:
    return list(json.loads(file.read_text("utf-8"))["events"])


@contextmanager
def _hidden(path: Path) -> Iterator[None]:
    aside = path.rename(path.with_name("hidden"))
    try:
        yield
    finally:
        aside.rename(path)


_CHECKS: tuple[Callable[[Trial], str], ...] = (
    Trial.is_under_200_mb,
    Trial.has_its_manual_and_licences,
    Trial.opens_its_window,
    Trial.plays_the_same_battles_with_no_compile,
    Trial.reads_a_workbook_and_a_csv,
    Trial.prints_a_sheet_and_a_report,
    Trial.saves_and_resumes_a_game,
    Trial.plays_a_campaign,
    Trial.shows_and_logs_a_failure,
    Trial.keeps_nothing_in_its_own_folder,
)


def check(archive: Path) -> int:
    """The source in this folder must be what the archive was made from."""
    archive.stat()
    need("xdotool")
    failures = 0
    with tempfile.TemporaryDirectory() as folder, virtual_screen() as screen, ExitStack() as stack:
        trial = Trial(archive, Path(folder), screen, stack)
        for each in _CHECKS:
            try:
                verdict, found = "Passed", each(trial)
            except AssertionError as error:
                verdict, found, failures = "FAILED", str(error), failures + 1
            print(f"{verdict}: it {each.__name__.replace('_', ' ')} ({found})", flush=True)
    return int(failures > 0)
