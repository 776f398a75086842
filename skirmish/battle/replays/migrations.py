"""Bringing a stored replay up to the present format.

A new event, or a new field with a default, needs no step. A change of name or meaning needs one, and a fixture.
"""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]

STEPS: list[Callable[[Document], Document]] = []  # the first turns format 1 into format 2
FORMAT = 1 + len(STEPS)


def migrated(stored: Document) -> Document:
    for step in STEPS[stored["format"] - 1 :]:
        stored = step(stored)
    return stored
