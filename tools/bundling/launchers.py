"""The file that a user opens. Each runs the Python beside it, deaf to any other on the machine."""

import io
import zipfile
from importlib.resources import files
from pathlib import Path

from bundling.runtime import PYTHON

_SCRIPT = f"""#!/bin/sh
self=$0
[ -L "$self" ] && self=$(command -p readlink -f -- "$self")
case $self in */*) ;; *) self=./$self ;; esac
exec "${{self%/*}}/python/bin/python{PYTHON}" -I -B -m skirmish.launcher "$@"
"""
# A Windows program either has a console or has not. Typing `skirmish` finds the .com first, and people click the .exe.
_STUBS = {"skirmish.exe": ("w64.exe", "pythonw.exe"), "skirmish.com": ("t64.exe", "python.exe")}


def for_linux(top: Path) -> None:
    (top / "skirmish").write_text(_SCRIPT)
    (top / "skirmish").chmod(0o755)


def windows_stubs(top: Path) -> list[Path]:
    """Those that pip uses too. They must get their icon before they are finished."""
    for name, (stub, _) in _STUBS.items():
        (top / name).write_bytes((files("distlib") / stub).read_bytes())
    return [top / name for name in _STUBS]


def finish_for_windows(top: Path) -> None:
    with zipfile.ZipFile(script := io.BytesIO(), "w") as inside:
        inside.writestr("__main__.py", "from skirmish.launcher import main\nraise SystemExit(main())\n")
    for name, (_, python) in _STUBS.items():
        with (top / name).open("ab") as file:
            file.write(f"#!<launcher_dir>\\python\\{python} -I -B\r\n".encode() + script.getvalue())
