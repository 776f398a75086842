"""Compiling an entry point with all the kernels that it calls, and where the machine code is kept."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba.extending import register_jitable

from skirmish import limits
from skirmish.engine.jit import lowering_lanes  # noqa: F401 - importing it teaches Numba
from skirmish.engine.jit.kernels import MARKED, Function
from skirmish.engine.jit.lowering import allow_on_stack
from skirmish.engine.jit.structs import STRUCTS

COMPILED = not numba.config.DISABLE_JIT
# The versions on which `fast_linking` has been tried. Others take longer to compile, and play the same.
FAST_LINKING = (0, 62) <= numba.version_info.short <= (0, 68) and not os.environ.get("SKIRMISH_PLAIN_NUMBA")
# The engine allocates nothing, so it needs no reference counts; and it guards its own divisions.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry(function: Function) -> Function:
    """A compiled function that Python calls, on any thread. Its kernels must be defined before it."""
    if not COMPILED:
        return function
    while STRUCTS:
        allow_on_stack(STRUCTS.pop())
    while MARKED:
        _register(*MARKED.pop())
    folder = cache_folder()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(nogil=True, cache=folder is not None, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def _register(function: Callable[..., Any], inline: bool) -> None:
    if FAST_LINKING:
        from skirmish.engine.jit.fast_linking import register

        register(function, inline)
    else:
        register_jitable(forceinline=inline, **_OPTIONS)(function)


@cache
def cache_folder() -> Path | None:
    """A folder for this exact engine, or None if none can be written.

    Numba's own check misses edits to a callee in another file, and its bounds-checking flag.
    """
    digest = hashlib.sha256(f"{sys.version}{numba.__version__}{numba.config.BOUNDSCHECK}{FAST_LINKING}".encode())
    for source in [*sorted(Path(__file__).parents[1].rglob("*.py")), Path(limits.__file__)]:
        digest.update(source.read_bytes())
    root = (
        os.environ.get("SKIRMISH_CACHE") or os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("skirmish")
    )
    folder = Path(root) / f"engine-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def must_compile(function: Callable[..., Any]) -> bool:
    """Whether calling this entry point will take a while."""
    if not COMPILED or cast(Any, function).signatures:
        return False
    folder = cache_folder()
    return not (folder and any(folder.rglob(f"*.{function.__name__}-*.nbc")))
