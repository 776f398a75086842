"""Compiling an entry point with all the kernels that it calls, and where the machine code is kept."""

import hashlib
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from skirmish import limits
from skirmish.engine.jit import caching, lowering_lanes, supplied  # noqa: F401 - importing the second teaches Numba
from skirmish.engine.jit.kernels import MARKED, Function
from skirmish.engine.jit.lowering import allow_on_stack
from skirmish.engine.jit.structs import STRUCTS
from skirmish.errors import CannotWrite
from skirmish.files import cache_home, check_writable
from skirmish.words import COMPILING, printable

COMPILED = not numba.config.DISABLE_JIT
FAST_LINKING = not os.environ.get("SKIRMISH_PLAIN_NUMBA")
# The engine allocates nothing, so it needs no reference counts; and it guards its own divisions.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_LOADING = threading.RLock()
_log = logging.getLogger("skirmish")
supplied.choose_processor()


def entry(function: Function) -> Function:
    """A compiled function that Python calls, on any thread. Its kernels must be defined before it."""
    if not COMPILED:
        return function
    while STRUCTS:
        allow_on_stack(STRUCTS.pop())
    while MARKED:
        _register(*MARKED.pop())
    return cast(Function, _Entry(function))


def announce() -> None:
    _log.warning(COMPILING)


def prepare(function: Callable[..., Any], arguments: tuple[object, ...], on_compile: Callable[[], None]) -> None:
    """Load an entry point's machine code. If that has yet to be made, `on_compile` is called first, and may raise."""
    if isinstance(function, _Entry):
        function.prepare(arguments, on_compile)


class _Entry:
    """It is compiled once, for the types of its first arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: object) -> Any:
        return (self._compiled or self.prepare(arguments, announce))(*arguments)

    def prepare(self, arguments: tuple[object, ...], on_compile: Callable[[], None]) -> Callable[..., Any]:
        with _LOADING:
            self._compiled = self._compiled or _load(self._function, tuple(map(numba.typeof, arguments)), on_compile)
            return self._compiled


class _Compiling(event.Listener):  # type: ignore[misc]
    """Only Numba knows for sure that it will compile: it also minds the processor."""

    def __init__(self, dispatcher: object, on_compile: Callable[[], None]) -> None:
        self._dispatcher, self._on_compile, self.began = dispatcher, on_compile, False

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] is self._dispatcher:
            self.began = True
            self._on_compile()

    def on_end(self, compiling: Any) -> None:
        pass


def _load(function: Callable[..., Any], types: tuple[Any, ...], on_compile: Callable[[], None]) -> Callable[..., Any]:
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="skirmish-", ignore_cleanup_errors=True))
        except OSError as error:
            _warn_not_kept("the temporary folder", str(error.strerror))
            folder = ""
        dispatcher = _dispatcher(function, folder)
        scratch = Path(dispatcher.stats.cache_path or "")
        kept = cache_folder() / function.__name__
        if folder:
            caching.fetch(supplied.folder(cache_folder().name) or kept, scratch)
        compiling = _Compiling(dispatcher, on_compile)
        try:
            with event.install_listener("numba:compile", compiling):
                dispatcher.compile(types)
            if folder and compiling.began:
                caching.keep(scratch, kept)
        except CannotWrite as error:
            _warn_not_kept(cache_folder().parent, error.reason)
        except OSError as error:
            if not dispatcher.signatures:
                raise
            _warn_not_kept("the temporary folder", str(error.strerror))
    dispatcher.disable_compile()
    return cast(Callable[..., Any], dispatcher)


def _dispatcher(function: Callable[..., Any], folder: str) -> Any:
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        dispatcher = numba.njit(nogil=True, cache=bool(folder), **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual
    if folder:  # Numba would go by the source's date, which unpacking a download changes
        dispatcher._cache._cache_file._source_stamp = cache_folder().name
    return dispatcher


def _warn_not_kept(where: object, reason: str) -> None:
    _log.warning(
        "Warning: the compiled engine cannot be kept in %s (%s), so it will be compiled again next time. "
        "SKIRMISH_CACHE names the cache's folder.",
        printable(str(where)),
        printable(reason),
    )


def _register(function: Callable[..., Any], inline: bool) -> None:
    if FAST_LINKING:
        from skirmish.engine.jit.fast_linking import register

        register(function, inline)
    else:
        register_jitable(forceinline=inline, **_OPTIONS)(function)


@cache
def cache_folder() -> Path:
    """The folder for this exact engine.

    Numba's own check misses edits to a callee in another file, and its bounds-checking flag.
    """
    digest = hashlib.sha256(f"{sys.version}{numba.__version__}{numba.config.BOUNDSCHECK}{FAST_LINKING}".encode())
    for source in [*sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix), Path(limits.__file__)]:
        digest.update(source.read_bytes())
    return cache_home() / f"engine-{digest.hexdigest()[:16]}"


def can_keep() -> bool:
    """Whether what one process compiles can be left for another."""
    with suppress(OSError, CannotWrite):
        cache_folder().mkdir(parents=True, exist_ok=True)
        check_writable(cache_folder() / "probe")
        return True
    return False
