"""The machine code that comes with the download. It is for any x86-64 processor since about 2010."""

import os
from pathlib import Path

import numba
from llvmlite import binding

from skirmish.files import bundled

PROCESSOR = "x86-64-v2"
_NEEDS = ("cx16", "sahf", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2")


def choose_processor() -> None:
    """Numba loads only what was compiled for the processor that it is told of, so this must come before it looks."""
    if bundled("machine-code").is_dir() and "NUMBA_CPU_NAME" not in os.environ and _can_run():
        os.environ |= {"NUMBA_CPU_NAME": PROCESSOR, "NUMBA_CPU_FEATURES": ""}
        numba.config.reload_config()


def _can_run() -> bool:
    try:
        return all(map(binding.get_host_cpu_features().get, _NEEDS))
    except RuntimeError:  # the processor would not say
        return False


def folder(engine: str) -> Path | None:
    """Where the code for that engine is, if it is supplied and suits the processor."""
    found = next((bundled("machine-code") / engine).glob("*"), None)
    return found if numba.config.CPU_NAME == PROCESSOR else None
