"""The networks' weights as an array of rows: their names, the stock file, and the form in which a drill keeps them."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from skirmish.engine.commanders import policy
from skirmish.engine.commanders.policy import network as n
from skirmish.engine.commanders.policy.features import Effects, Profile, Situation
from skirmish.engine.jit.structs import zeros
from skirmish.files import write_text

Rows = NDArray[np.float32]

STOCK = Path(policy.__file__).with_name("stock.json")
_SCALE = 2048  # weights are kept as whole numbers


def blank(slots: int = 1) -> Rows:
    rows: Rows = zeros(n.Row, n.FIRST_SLOT + slots * n.SLOT).view(np.float32).reshape(-1, n.WIDTH)
    return rows


def named_rows(head: int) -> Iterator[tuple[str, int]]:
    """The rows that a head uses, with their names in the stock file."""
    profile, effects, hidden = list(Profile.hints), list(Effects.hints), [str(place) for place in range(n.WIDTH)]
    parts = {"situation": (n.SITUATION, list(Situation.hints))}
    if head == n.VALUE:
        parts |= {"own": (n.ACTOR, hidden), "theirs": (n.HEADING, hidden)}
    if head in (n.GOAL, n.MOVE, n.TARGET, n.DEPLOYMENT):
        parts["actor"] = n.ACTOR, profile
    if head == n.MOVE:
        parts["heading"] = n.HEADING, effects
    if head not in (n.DEPLOYMENT, n.VALUE):
        parts["subject"] = n.SUBJECT, profile
    if head < len(n.EFFECTS_SHOWN):
        parts["option"] = n.OPTION, effects[: n.EFFECTS_SHOWN[head]]
    if head not in (n.OWN_UNITS, n.THEIR_UNITS):
        parts["output"] = n.OUTPUT, ["weights"]
    for part, (first, names) in parts.items():
        yield from (
            (f"{n.HEADS[head]}.{part}.{name}", head * n.BLOCK + first + place) for place, name in enumerate(names)
        )


def all_named_rows() -> dict[str, int]:
    return {name: row for head in range(len(n.HEADS)) for name, row in named_rows(head)}


def read(path: Path) -> Rows:
    rows, stored = blank(), json.loads(path.read_bytes())
    for name, row in all_named_rows().items():
        rows[row] = np.divide(stored.get(name, 0), _SCALE)
    return rows


def write(rows: Rows, path: Path) -> None:
    lines = (
        f'"{name}": {json.dumps(_whole(rows[row]).tolist(), separators=(",", ":"))}'
        for name, row in all_named_rows().items()
    )
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


@cache
def stock() -> Rows:
    return read(STOCK)


def with_slots(rows: Rows, slots: int) -> Rows:
    """A copy, with room for so many."""
    copy = blank(slots)
    copy[: len(rows)] = rows
    return copy


def to_bytes(rows: Rows) -> bytes:
    return _whole(rows).tobytes()


@lru_cache(maxsize=16)
def from_bytes(kept: bytes) -> Rows:
    numbers = np.frombuffer(kept, "<i2").reshape(-1, n.WIDTH)
    return with_slots(numbers / np.float32(_SCALE), (len(numbers) - n.FIRST_SLOT) // n.SLOT)


def fits(kept: bytes, slots: list[int]) -> bool:
    """Whether these can be the weights for those slots. The engine does not check."""
    return min(slots) > 0 and len(kept) == 2 * n.WIDTH * (n.FIRST_SLOT + (1 + max(slots)) * n.SLOT)


def _whole(rows: Rows) -> NDArray[np.int16]:
    return np.rint(rows * _SCALE).clip(-32767, 32767).astype("<i2")
