"""The `skirmish` command: arguments and printing. Each module imports what is heavy only when it runs."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cyclopts import App

BAD_INPUT = 2
_SIGNALLED = 128
_INTERRUPTED = 130
_COMMANDS = {
    "list": "scenarios:list_bundled",
    "quick": "quick:quick",
    "run": "battles:run",
    "watch": "window:watch",
    "play": "window:play",
    "brawl": "window:brawl",
    "batch": "batches:batch",
    "compare": "batches:compare",
    "sweep": "tuning:sweep",
    "balance": "tuning:balance",
    "tournament": "rosters:tournament",
    "armies": "rosters:armies",
    "price": "rosters:price",
    "sheet": "scenarios:sheet",
    "new": "scenarios:new",
    "check": "scenarios:check",
    "test": "scenarios:test",
    "specials": "scenarios:specials",
    "schema": "scenarios:schema",
    "edit": "window:edit",
    "odds": "odds:app",
    "solo": "solo:app",
    "campaign": "campaigns:app",
}


def _version() -> str:
    from importlib.metadata import version

    return version("skirmish")


def _app(command: str = "--help") -> "App":
    """Only the help needs every command's module."""
    from cyclopts import App, Parameter

    app = App(
        name="skirmish",
        help="Watch two forces fight, or run thousands of battles. With no command, open the tabletop.",
        help_format="plaintext",
        version=_version,
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
        result_action="return_value",
    )
    for place, (name, home) in enumerate(_COMMANDS.items()):
        if command in ("--help", "-h"):
            module, _, function = home.partition(":")
            app.command(getattr(import_module(f"skirmish.cli.commands.{module}"), function), name=name)
            app[name].sort_key = place
        else:
            app.command(f"skirmish.cli.commands.{home}", name=name)

    @app.default
    def tabletop() -> None:
        from skirmish.cli.commands.window import pick

        pick()

    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    try:  # nothing slow is imported before this, so that an early Ctrl-C is caught too
        return _guarded(sys.argv[1:] if arguments is None else list(arguments))
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return _INTERRUPTED


def _guarded(words: list[str]) -> int:
    from skirmish.cli.stopping import Terminated, heeding_signals
    from skirmish.cli.streams import guarded_streams

    with guarded_streams() as stdout:
        try:
            with heeding_signals():
                code = _run(words)
                stdout.flush()
        except (KeyboardInterrupt, Terminated) as stop:
            print("Stopped.", file=sys.stderr)
            return _SIGNALLED + stop.number if isinstance(stop, Terminated) else _INTERRUPTED
        if stdout.trouble:
            print(f"Error: cannot print the results: {stdout.trouble}", file=sys.stderr)
            return BAD_INPUT
        return code


def _run(words: list[str]) -> int:
    import contextlib
    import io

    from cyclopts import CycloptsError

    from skirmish.cli.output import UNSAVED, warn
    from skirmish.errors import SkirmishError

    # The matrices here are tiny, and a pool of BLAS threads would only spin against the battles' own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdin, io.TextIOWrapper):
        with contextlib.suppress(io.UnsupportedOperation):  # it has been read from already
            sys.stdin.reconfigure(errors="replace")
    UNSAVED.clear()
    try:
        code = _app(words[0] if words else "")(words, exit_on_error=False, print_error=False)
        if UNSAVED:
            raise SkirmishError("\n".join(UNSAVED))
    except CycloptsError as error:
        reason = str(error).replace("Unused Tokens", "These words were not expected")
        warn(f"Error: {reason}\nAdd --help to see what a command takes.")
        return BAD_INPUT
    except SkirmishError as error:
        warn("\n".join(f"Error: {line}" for line in str(error).splitlines()))
        return BAD_INPUT
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            raise KeyboardInterrupt from None
        raise
    except BrokenPipeError:  # a result was sent down a pipe, and its reader has had enough
        return 0
    except OSError as error:
        warn(f"Error: {error.filename or 'the system refused'}: {str(error.strerror or error).lower()}")
        return BAD_INPUT
    return code or 0
