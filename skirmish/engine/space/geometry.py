"""Points and legs. Only + - * / and square roots, so that every machine gets the same answer."""

import math

from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import clamp
from skirmish.engine.jit.primitives import floor

TIE = 1e-9  # lengths this close are equal, or rounding would settle the tie for one table edge


@kernel
def squared_length(dx: float, dy: float) -> float:
    return dx * dx + dy * dy


@kernel
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@kernel
def larger(a: float, b: float) -> float:
    """`max`, without its care for NaN, so that it is one instruction."""
    return a if a > b else b


@kernel
def smaller(a: float, b: float) -> float:
    return a if a < b else b


@kernel
def hundredths(inches: float) -> float:
    """The nearest whole hundredth. Halves round up, however floating point has shaved them."""
    return floor(inches * 100 + 0.5000001)


@kernel
def on_grain(inches: float) -> float:
    """Positions are kept to 0.0001″, so that a replay's numbers are the engine's own."""
    return floor(inches * 10000 + 0.5) / 10000


@kernel
def squared_gap_to_leg(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> float:
    dx, dy, px, py = bx - ax, by - ay, x - ax, y - ay
    share = clamp((px * dx + py * dy) / (dx * dx + dy * dy + 1e-30))
    return (px - share * dx) * (px - share * dx) + (py - share * dy) * (py - share * dy)
