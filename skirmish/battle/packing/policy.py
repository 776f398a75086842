"""The veteran's fitted networks, between their file and the engine."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skirmish.engine.commanders import policy
from skirmish.engine.commanders.policy.network import INPUTS, WIDTH, Network, Row
from skirmish.engine.jit.structs import Struct, size_of, zeros

FITTED = Path(policy.__file__).with_name("fitted.json")
# How freely the veteran draws among close options; the fitting uses 1. At 0 it would repeat one opening in every
# battle, and any change of a stat could tip it into another, for better or worse.
VARIETY = 0.4
SCALE = 10_000  # the file holds whole numbers


def named_rows(networks: NDArray[np.float32]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Views of the rows that are in use, with their names in the file."""
    for rows, (kind, inputs) in zip(networks, INPUTS.items(), strict=True):
        for part in ("bias", "output"):
            yield f"{kind}.{part}", rows[first_row(part)]
        for part, features in inputs.items():
            for place, name in enumerate(inputs_of(part, features)):
                yield f"{kind}.{part}.{name}", rows[first_row(part) + place]


def inputs_of(part: str, features: type[Struct]) -> list[str]:
    return list(features.hints)[: getattr(Network, part).size // size_of(Row)]


def first_row(part: str) -> int:
    return int(getattr(Network, part).offset) // size_of(Row)


def blank_networks() -> NDArray[np.float32]:
    """By kind, row and hidden unit."""
    networks: Any = zeros(Network, len(INPUTS))
    return np.reshape(networks.view(np.float32), (len(INPUTS), -1, WIDTH))


@cache
def fitted_networks() -> NDArray[np.float32]:
    networks, stored = blank_networks(), json.loads(FITTED.read_bytes())
    for name, row in named_rows(networks):
        row[:] = np.divide(stored.get(name, 0), SCALE)
    return networks
