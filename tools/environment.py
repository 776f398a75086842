"""The private Python environment in `.venv`, made on first use and renewed when `pyproject.toml` changes."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def prepare(extra: str = "") -> None:
    """Install Skirmish from this folder, with one of its extras, unless that is already done."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an old Python gets to run
        sys.exit(f"Skirmish needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamps = [FOLDER / f"installed-{name}" for name in dict.fromkeys(("skirmish", extra or "skirmish"))]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(
        f"Installing Skirmish and what it needs into {FOLDER}. This takes a minute or so.", file=sys.stderr, flush=True
    )
    try:
        if not (PYTHON.exists() and stamps[0].exists()):
            venv.create(FOLDER, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (OSError, SystemExit, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not make {FOLDER}: {error}\nOn Debian or Ubuntu, first run: sudo apt install python3-venv")
    install = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--disable-pip-version-check",
        "-e",
        f".[{extra}]" if extra else ".",
    ]
    done = subprocess.run(install, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{done.stderr[-3000:]}\nThe install failed, for the reason above. It needs an internet connection.")
    for stamp in stamps:
        stamp.write_text(wanted)


def hand_over(*arguments: str) -> None:
    """Become the private Python, so that it alone gets Ctrl-C and gives the exit code."""
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
