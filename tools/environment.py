"""The private Python environment in `.venv`, made on first use and renewed when `pyproject.toml` changes."""

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PROGRAMS = FOLDER / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
_WINDOWS = os.name == "nt"

# What pip may say, and what it means. The first match counts: with no network, pip also finds "no matching" package.
_CAUSES = [
    (r"No space left|not enough space|Errno 28|quota exceeded", "The disk is full."),
    (r"Long Path|WinError 206|name too long", "This folder's path is too long; move it nearer the top of the drive."),
    (r"WinError 32", "Another program is using its files; close any other Skirmish."),
    (
        r"Permission denied|Access is denied|Read-only file",
        "This folder cannot be written; move it to one of your own.",
    ),
    (r"CERTIFICATE_VERIFY_FAILED|ssl certificate", "Python does not trust the package server's certificate."),
    (
        r"ConnectionError|ProxyError|Timeout|timed out|Connection (refused|reset|broken)|Failed to resolve",
        "The package server could not be reached; check the internet connection.",
    ),
    (
        r"No matching distribution|Failed (building wheel|to build)|requires a different Python",
        f"A package has no ready-made build for Python {platform.python_version()} on {platform.system()} "
        f"{platform.machine()}. The README lists the systems that have them all.",
    ),
]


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
            _create()
        _install(f".[{extra}]" if extra else ".")
        for stamp in stamps:
            stamp.write_text(wanted)
    except OSError as error:
        sys.exit(f"Could not install into {FOLDER}: {error}\n{_cause(str(error))}".strip())
    except KeyboardInterrupt:
        print("Stopped. Run this again to finish the install.", file=sys.stderr)
        sys.exit(130)


def _create() -> None:
    try:
        venv.create(FOLDER, clear=True, symlinks=not _WINDOWS, with_pip=True)
    except ValueError as error:
        sys.exit(f"Could not make {FOLDER}: {error}")
    except (SystemExit, subprocess.CalledProcessError) as error:
        said = (getattr(error, "output", None) or b"").decode(errors="replace")
        hint = _cause(said) or "This Python could not set up pip. On Debian or Ubuntu: sudo apt install python3-venv"
        sys.exit(f"{said[-3000:]}\nCould not make {FOLDER}. {hint}".strip())


def _install(target: str) -> None:
    # An older ready-made package is better than a newer one that needs a compiler, as Numba does on an Intel Mac.
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary", "-e", target]
    if "[dev]" in target:  # the checks import a small part of what they install
        command.append("--no-compile")
    _link()
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    _link()
    if done.returncode:
        said = done.stderr or done.stdout
        sys.exit(f"{said[-3000:]}\nThe install failed. {_cause(said) or 'The reason is above.'}")


def _cause(said: str) -> str:
    return next((cause for signs, cause in _CAUSES if re.search(signs, said)), "")


def _link() -> None:
    """Spell pip's link to this folder in ASCII. Python 3.11 reads it in the system's code page, and may not start."""
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for link in FOLDER.glob(f"{pattern}/*skirmish*.pth"):
            link.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", encoding="ascii")


def hand_over(*arguments: str) -> None:
    """Become Skirmish in the private Python, so that it alone acts on Ctrl-C and gives the exit code."""
    # The link cannot be relied on: iCloud marks the files in .venv as hidden, and Python then skips it.
    start = f"import sys; sys.path.insert(0, {str(ROOT)!a}); from skirmish.cli import main; sys.exit(main())"
    become_python("-P", "-c", start, *arguments)


def become_python(*arguments: str) -> None:
    command = [str(PYTHON), *arguments]
    if not _WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the child hears it too, and needs time to save
    sys.exit(subprocess.call(command))
