"""The `skirmish` command: arguments and printing. Each module imports what is heavy only when it runs."""

import contextlib
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cyclopts import App, CycloptsError, Parameter

from skirmish.cli.output import warn
from skirmish.errors import SkirmishError

BAD_INPUT = 2
_INTERRUPTED = 130
_COMMANDS = {
    "list": "scenarios:list_bundled",
    "run": "battles:run",
    "watch": "window:watch",
    "play": "window:play",
    "brawl": "window:brawl",
    "batch": "batches:batch",
    "compare": "batches:compare",
    "sweep": "tuning:sweep",
    "balance": "tuning:balance",
    "tournament": "rosters:tournament",
    "price": "rosters:price",
    "new": "scenarios:new",
    "check": "scenarios:check",
    "test": "scenarios:test",
    "schema": "scenarios:schema",
    "edit": "window:edit",
    "odds": "odds:app",
    "solo": "solo:app",
    "campaign": "campaigns:app",
}


def _version() -> str:
    from importlib.metadata import version

    return version("skirmish")


def _app(command: str = "--help") -> App:
    """Only the help needs every command's module."""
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
    # The matrices here are tiny, and a pool of BLAS threads would only spin against the battles' own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        with contextlib.suppress(io.UnsupportedOperation):  # it has been read from already
            sys.stdin.reconfigure(errors="replace")
    try:
        words = sys.argv[1:] if arguments is None else list(arguments)
        code = _app(words[0] if words else "")(words, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        reason = str(error).replace("Unused Tokens", "These words were not expected")
        warn(f"Error: {reason}\nAdd --help to see what a command takes.")
        return BAD_INPUT
    except SkirmishError as error:
        warn("\n".join(f"Error: {line}" for line in str(error).splitlines()))
        return BAD_INPUT
    except (KeyboardInterrupt, SystemExit) as stop:
        if isinstance(stop, SystemExit) and stop.code != _INTERRUPTED:
            raise
        warn("Stopped.")
        return _INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return code or 0
