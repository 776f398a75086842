"""What the download's launcher runs. Whoever clicked it has no terminal, so a failure is shown in a box, and logged.

Nothing is imported at the top that could itself be what has failed.
"""

import faulthandler
import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TextIO

_LONGEST_LOG = 1024 * 1024


def main() -> int:
    if sys.argv[1:] and sys.stderr:
        from skirmish.cli import main as run

        return run()
    log = _open_log()
    try:
        return _open_window(log)
    except Exception as error:
        text = f"Skirmish has had to stop: {error}" + (f"\n\nThe details are in {log.name}" if log else "")
        if log:
            traceback.print_exc(file=log)
        if sys.stderr and sys.stderr is not log:
            print(text, file=sys.stderr)
        _show(text)
        return 2


def _open_window(log: TextIO | None) -> int:
    """On Windows it may have arguments, and still no terminal, as from a shortcut."""
    if log:
        faulthandler.enable(log)
        sys.stdout, sys.stderr = sys.stdout or log, sys.stderr or log
    from skirmish.cli import main as run
    from skirmish.errors import SkirmishError
    from skirmish.tabletop.window import has_display

    if not (sys.argv[1:] or has_display()):
        raise SkirmishError("there is no display for its window; `skirmish --help` lists what works without one")
    start = log.tell() if log else 0
    if (code := run()) == 2 and log and sys.stderr is log:
        raise SkirmishError(Path(log.name).read_bytes()[start:][-800:].decode(errors="replace").strip())
    return code


def _open_log() -> TextIO | None:
    with suppress(OSError, ImportError):
        import platformdirs

        path = platformdirs.user_log_path("skirmish", ensure_exists=True) / "skirmish.log"
        mode = "a" if path.exists() and path.stat().st_size < _LONGEST_LOG else "w"
        log = path.open(mode, buffering=1, encoding="utf-8", errors="backslashreplace")
        log.write(f"Started at {time.strftime('%Y-%m-%d %H:%M:%S')}, as process {os.getpid()}\n")
        return log  # type: ignore[return-value]
    return None


def _show(text: str) -> None:
    """With Tk, as it may be Pygame that has failed. With no display there is only the log."""
    with suppress(Exception):
        from tkinter import Tk, messagebox

        Tk().withdraw()
        messagebox.showerror("Skirmish", text)


if __name__ == "__main__":
    sys.exit(main())
