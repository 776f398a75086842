"""The networks' weights: a block of rows for each head, and then rows of its own for each unit and objective.

Each head has one hidden layer, as wide as a row. Sums are taken in a fixed order, so every machine gets the same.
"""

from typing import Annotated, Any

from skirmish.engine.commanders.policy.features import Effects, Profile, Situation
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import Lanes, lanes, put_lanes
from skirmish.engine.jit.primitives import copy_bytes, size_in_bytes
from skirmish.engine.jit.structs import Single, Struct

WIDTH = 32
HEADS = ("turn", "goal", "move", "target", "deployment", "own units", "their units", "value")
TURN, GOAL, MOVE, TARGET, DEPLOYMENT, OWN_UNITS, THEIR_UNITS, VALUE = range(len(HEADS))
# A block's parts. The actor is the unit that chooses, and the subject is the one that an option is about.
# The value's actor and heading are the means of the two forces' hidden layers.
SITUATION, ACTOR, HEADING, SUBJECT, OPTION, OUTPUT = (part * WIDTH for part in range(6))
BLOCK = OUTPUT + 1
FIRST_SLOT, SLOT = len(HEADS) * BLOCK, 2 * len(HEADS)

SITUATIONS, PROFILES, EFFECTS = (len(each.hints) for each in (Situation, Profile, Effects))
EFFECTS_SHOWN = (2, EFFECTS, EFFECTS, 6, EFFECTS)  # by head


class Row(Struct):
    numbers: Annotated[list[Single], WIDTH]


class Weights(Struct):
    rows: list[Row]


@kernel
def own_output(slot: int, head: int) -> int:
    """The row that a drill adds to a head's output when this unit chooses. Slot 0 stays blank."""
    return FIRST_SLOT + slot * SLOT + head


@kernel
def own_bias(slot: int, head: int) -> int:
    """And to its hidden layer, when this unit or objective is the subject."""
    return own_output(slot, head) + SLOT // 2


@kernel
def row(weights: Weights, place: int) -> Lanes:
    return lanes(weights.rows[place].numbers)


@kernel
def add_to_row(weights: Weights, place: int, more: Lanes) -> None:
    put_lanes(weights.rows[place].numbers, row(weights, place) + more)


@kernel
def show(features: Any, shown: Row) -> None:
    """Squashed to within 2 of 0, with 1 left as it is."""
    copy_bytes(features, shown, size_in_bytes(features))
    raw = lanes(shown.numbers)
    put_lanes(shown.numbers, (raw + raw) / (abs(raw) + 1.0))


@kernel
def weighted(weights: Weights, first: int, inputs: Row, count: int) -> Lanes:
    """Four sums are kept, so that none need wait for another."""
    a = b = c = d = row(weights, first) * 0.0
    for quarter in range((count + 3) >> 2):
        at, place = first + 4 * quarter, 4 * quarter
        a, b = a + row(weights, at) * inputs.numbers[place], b + row(weights, at + 1) * inputs.numbers[place + 1]
        c, d = (
            c + row(weights, at + 2) * inputs.numbers[place + 2],
            d + row(weights, at + 3) * inputs.numbers[place + 3],
        )
    return (a + b) + (c + d)


@kernel
def add_weighted(gradient: Weights, first: int, inputs: Row, count: int, slopes: Lanes) -> None:
    """The way back through `weighted`."""
    for place in range(count):
        add_to_row(gradient, first + place, slopes * inputs.numbers[place])


@kernel
def positive(hidden: Lanes) -> Lanes:
    return (hidden + abs(hidden)) * 0.5
