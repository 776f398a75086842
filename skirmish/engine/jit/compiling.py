"""How engine functions are compiled, and where the machine code is kept."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs

from skirmish.engine.jit.linking import register
from skirmish.scenario import model

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT
# The engine allocates nothing, so it needs no reference counts; and it guards its own divisions.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that compiled code may call. Called from Python, it runs as plain Python."""
    register(function, inline=True)
    return function


def routine(function: Function) -> Function:
    """A kernel that is large and has several callers, so it is called and not copied into each."""
    register(function, inline=False)
    return function


def entry(function: Function) -> Function:
    """A compiled function that Python calls, on any thread."""
    if not COMPILED:
        return _wrapping_quietly(function)
    folder = cache_folder()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(nogil=True, cache=folder is not None, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def _wrapping_quietly(function: Function) -> Function:
    @wraps(function)
    def quiet(*arguments: Any) -> Any:
        with np.errstate(over="ignore"):  # the random streams overflow on purpose
            return function(*arguments)

    return cast(Function, quiet)


@cache
def cache_folder() -> Path | None:
    """A folder for this exact engine, or None if none can be written.

    Numba's own check misses edits to a callee in another file, and its bounds-checking flag.
    """
    digest = hashlib.sha256(f"{sys.version}{numba.__version__}{np.__version__}{numba.config.BOUNDSCHECK}".encode())
    for source in [*sorted(Path(__file__).parents[1].rglob("*.py")), Path(model.__file__)]:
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
    return not hasattr(stored := cast(Any, function)._cache, "_cache_file") or not stored._cache_file._load_index()
