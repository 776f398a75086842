"""Bringing a stored replay up to the present format.

A new event, or a new field with a default, needs no step. A change of name or meaning needs one, and a fixture.
"""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]


def _deployed_by_edges(stored: Document) -> Document:
    """In format 1, that is what a scenario with no `deployment` means."""
    return stored | {"scenario": {"deployment": "edges"} | stored["scenario"]}


STEPS: list[Callable[[Document], Document]] = [_deployed_by_edges]  # the first turns format 1 into format 2
FORMAT = 1 + len(STEPS)


def migrated(stored: Document) -> Document:
    for step in STEPS[stored["format"] - 1 :]:
        stored = step(stored)
    return stored
