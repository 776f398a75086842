"""A virtual screen, on which to watch for a program's window and work it."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageGrab

from bundling.programs import need, run

_PATIENCE = 60  # seconds


def wait_for(what: str, has_happened: Callable[[], object]) -> float:
    """Returns the seconds that it took."""
    start = time.monotonic()
    while not has_happened():
        assert time.monotonic() < start + _PATIENCE, f"there was no {what}"
        time.sleep(0.02)
    return time.monotonic() - start


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.display)

    def colours(self) -> int:
        """Up to 257. An empty screen has one, a plain box a few, and the tabletop more."""
        return len(self.picture().getcolors() or range(257))

    def do(self, *words: object) -> str:
        return run(need("xdotool"), *map(str, words), env={**os.environ, "DISPLAY": self.display})

    def press(self, key: str) -> None:
        """With no window manager, keys go to the window that has been given the focus."""
        window = self.do("getmouselocation").rpartition("window:")[2].strip()  # both are in the middle
        self.do("windowfocus", window, "sleep", 0.5, "key", key, "sleep", 0.5)

    @contextmanager
    def showing(
        self,
        command: Sequence[str | Path],
        env: dict[str, str],
        cwd: Path,
        stop: Callable[[], object],
        colours: int = 257,
    ) -> Iterator[float]:
        """Yields the seconds until its window was drawn. `stop` is for a program that outlives its launcher."""
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            command, env=env | {"DISPLAY": self.display}, cwd=cwd, stdout=quiet, stderr=quiet
        ) as shown:
            try:
                yield wait_for("window", lambda: self.colours() >= colours)
            finally:
                shown.kill()
                stop()
        wait_for("end to its window", lambda: self.colours() == 1)


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    command = [need("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
