"""Running other programs, Windows ones included."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

_SOURCES = {
    "micromamba": "install it from conda-forge",
    "wine": "on Debian or Ubuntu: sudo apt install wine64",
    "Xvfb": "on Debian or Ubuntu: sudo apt install xvfb",
    "xdotool": "on Debian or Ubuntu: sudo apt install xdotool",
}


def need(name: str) -> str:
    """Debian's wine64 is not on the path unless its wine is installed too."""
    spellings = (name, "wine64", "/usr/lib/wine/wine64") if name == "wine" else (name,)
    return next(filter(None, map(shutil.which, spellings)), "") or sys.exit(f"{name} is missing; {_SOURCES[name]}")


def run(*command: str | Path, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    return subprocess.run(
        command, env=env, cwd=cwd, check=True, input="", capture_output=True, text=True, errors="replace"
    ).stdout


def plain_environment() -> dict[str, str]:
    """Without anything that would change how the engine is compiled, or where things are kept."""
    own = ("PYTHON", "NUMBA_", "SKIRMISH_", "SDL_", "XDG_", "WINE", "DISPLAY", "WAYLAND_")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)} | {"LC_ALL": "C.UTF-8"}


@contextmanager
def wine(prefix: Path, environment: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """The environment for a Windows of its own. NumPy needs Microsoft's C library, which comes with our Python."""
    overrides = "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe="
    settings = {**environment, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}
    server = shutil.which("wineserver") or "/usr/lib/wine/wineserver"
    prefix.mkdir()
    quiet = subprocess.DEVNULL  # what these start lives on, and would hold a pipe open
    try:
        subprocess.run([server, "-p"], env=settings, check=True, stdout=quiet, stderr=quiet)
        subprocess.run([need("wine"), "winecfg", "-v", "win10"], env=settings, check=True, stdout=quiet, stderr=quiet)
        yield settings
    finally:
        for flag in ("-k", "-w"):
            subprocess.run([server, flag], env=settings, check=False)


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")
