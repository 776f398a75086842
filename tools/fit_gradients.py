"""The gradients for `fit.py`: a critic that learns who is winning, and the policy's, from its surprises.

This is advantage actor-critic with generalised advantage estimation (Schulman and others, 2016). The critic sums a
hidden layer over each force's units, so that it takes any number of them. It is not needed in play.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from skirmish.battle.packing.policy import blank_networks, first_row, inputs_of
from skirmish.engine.commanders.policy.features import Heading, Profile, Situation
from skirmish.engine.commanders.policy.network import INPUTS, WIDTH
from skirmish.engine.jit.lanes import Lanes, total
from skirmish.engine.jit.lowering_lanes import LanesType

Array = Any
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
compiled: Decorator = numba.njit(nogil=True, fastmath=True, error_model="numpy")
inlined: Decorator = numba.njit(forceinline=True, fastmath=True, _nrt=False)

_SITUATION, _PROFILE, _HEADING = (len(features.hints) for features in (Situation, Profile, Heading))
_WOUNDS = list(Profile.hints).index("wounds")  # 0 for a unit that is not on the table
_BIAS, _OUTPUT = first_row("bias"), first_row("output")
_PARTS = [
    ("situation", "actor", "heading", "enemy" if "enemy" in inputs else "subject", "option")
    for inputs in INPUTS.values()
]
_FIRST_ROWS = np.array(
    [[kind * blank_networks().shape[1] + first_row(part) for part in parts] for kind, parts in enumerate(_PARTS)]
)
_SIZES = np.array(
    [
        [len(inputs_of(part, inputs[part])) if part in inputs else 0 for part in parts]
        for parts, inputs in zip(_PARTS, INPUTS.values(), strict=True)
    ]
)

# The critic's rows. Each force has a layer for its units; then come the upper layer, and the output.
_TOP = _SITUATION + 2  # the inputs that every layer has: the situation, a constant, and who is the plain rival
_PER_FORCE = _TOP + _PROFILE
_UPPER = 2 * _PER_FORCE
_SHOWN = _TOP + 2 * WIDTH
_LAST = _UPPER + 2 * _SHOWN  # the upper layer is two rows wide
CRITIC_ROWS = _LAST + 2

_POOLING = 0.25
_RESTRAINT = 1e-5  # on the ratings' common level, which would otherwise drift
_NEGLIGIBLE = 0.003  # odds at which an option is not worth a backward pass


_LANES = LanesType(numba.float32, WIDTH)


def _row_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    start = context.make_array(signature.args[0])(context, builder, values[0]).data
    place = context.cast(builder, values[1], signature.args[1], numba.int64)
    return builder.gep(builder.bitcast(start, _LANES.vector.as_pointer()), [place])


@intrinsic  # type: ignore[untyped-decorator]
def _row(_typing: Any, rows: Array, place: Any) -> Any:
    """A row of a contiguous array, as lanes. Numba's own loops are four times slower on rows this short."""
    return _LANES(rows, place), lambda *given: given[1].load(_row_address(*given), align=4)


@intrinsic  # type: ignore[untyped-decorator]
def _put(_typing: Any, rows: Array, place: Any, numbers: Any) -> Any:
    def store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _row_address(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return numba.none(rows, place, numbers), store


@inlined
def _forward(hidden: Lanes, rows: Array, first: int, inputs: Array, count: int) -> Lanes:
    for place in range(count):
        hidden = hidden + _row(rows, first + place) * inputs[place]
    return hidden


@inlined
def _backward(slope: Lanes, rows: Array, first: int, inputs: Array, count: int) -> None:
    for place in range(count):
        _put(rows, first + place, _row(rows, first + place) + slope * inputs[place])


@inlined
def _positive(hidden: Lanes) -> Lanes:
    return (hidden + abs(hidden)) * 0.5


@compiled
def judge(critic: Array, situations: Array, sides: Array, profiles: Array, firsts: int, edge: float) -> Any:
    """The first force's prospects at each moment, with the layers that gave them. It has `firsts` units."""
    moments, units = profiles.shape[:2]
    lower, upper = np.zeros((moments * units, WIDTH), np.float32), np.zeros((moments * 2, WIDTH), np.float32)
    inputs, values = np.zeros((moments, _SHOWN), np.float32), np.zeros(moments, np.float32)
    blank = _row(upper, 0)
    for moment in range(moments):
        sign, shown = 1 - 2 * sides[moment], inputs[moment]
        for place in range(_SITUATION):
            shown[place] = situations[moment, place]
        shown[_SITUATION], shown[_SITUATION + 1] = 1, edge * sign
        for side in range(2):
            force, pooled = side ^ sides[moment], blank
            shared = _forward(blank, critic, force * _PER_FORCE, shown, _TOP)
            for unit in range(firsts * side, units if side else firsts):
                if profiles[moment, unit, _WOUNDS]:
                    hidden = _positive(
                        _forward(shared, critic, force * _PER_FORCE + _TOP, profiles[moment, unit], _PROFILE)
                    )
                    _put(lower, moment * units + unit, hidden)
                    pooled = pooled + hidden
            _put(shown[_TOP:], force, pooled * _POOLING)
        value = 0.0
        for half in range(2):
            hidden = _positive(_forward(blank, critic, _UPPER + half * _SHOWN, shown, _SHOWN))
            _put(upper, 2 * moment + half, hidden)
            value += total(hidden * _row(critic, _LAST + half))
        values[moment] = sign * np.tanh(value)
    return values, (inputs, lower, upper)


@compiled
def teach_critic(
    critic: Array, gradient: Array, layers: Any, errors: Array, sides: Array, profiles: Array, firsts: int
) -> None:
    (inputs, lower, upper), units = layers, profiles.shape[1]
    slopes, pooled = np.zeros((2, WIDTH), np.float32), np.zeros(2 * WIDTH, np.float32)
    for moment in range(0, len(errors), 3):  # neighbouring moments teach much the same
        error, shown = errors[moment] * (1 - 2 * sides[moment]), inputs[moment]
        for half in range(2):
            hidden = _row(upper, 2 * moment + half)
            _put(gradient, _LAST + half, _row(gradient, _LAST + half) + hidden * error)
            _put(slopes, half, _row(critic, _LAST + half) * error * (hidden > 0.0))
            _backward(_row(slopes, half), gradient, _UPPER + half * _SHOWN, shown, _SHOWN)
        for place in range(2 * WIDTH):
            row = _UPPER + _TOP + place
            pooled[place] = total(_row(slopes, 0) * _row(critic, row) + _row(slopes, 1) * _row(critic, row + _SHOWN))
        for side in range(2):
            force = side ^ sides[moment]
            back, shared = _row(pooled, force) * _POOLING, _row(pooled, force) * 0.0
            for unit in range(firsts * side, units if side else firsts):
                slope = back * (_row(lower, moment * units + unit) > 0.0)
                _backward(slope, gradient, force * _PER_FORCE + _TOP, profiles[moment, unit], _PROFILE)
                shared = shared + slope
            _backward(shared, gradient, force * _PER_FORCE, shown, _TOP)


@compiled
def surprises(values: Array, keys: Array, rewards: Array, memory: float) -> Array:
    """How much better for the first force things went after each moment than the critic expected."""
    result, battle, running = np.zeros(len(values), np.float32), len(rewards), 0.0
    for moment in range(len(values) - 1, -1, -1):
        if moment == len(values) - 1 or keys[moment] != keys[moment + 1]:
            battle -= 1
            running = rewards[battle] - values[moment]
        else:
            running = values[moment + 1] - values[moment] + memory * running
        result[moment] = running
    return result


@compiled
def _slopes(options: Array, decision: Any, advantage: float, curiosity: float, slopes: Array) -> float:
    """Each option's share of the gradient. Returns the entropy, which `curiosity` rewards."""
    chosen, first, count = options[decision.chosen], decision.first, decision.end - decision.first
    drawn, whole, entropy = chosen.prior + chosen.rating + chosen.noise, 0.0, 0.0
    for place in range(count):
        option = options[first + place]
        refused = option.prior + option.rating + option.noise > drawn + 1e-4  # it won the draw, but was not legal
        slopes[1, place] = min(20.0, max(-20.0, option.prior + option.rating - chosen.prior - chosen.rating))
        slopes[0, place] = 0.0 if refused or slopes[1, place] < -9 else np.exp(slopes[1, place])
        whole += slopes[0, place]
    shift, others = np.log(whole), 0.0
    for place in range(count):
        entropy -= slopes[0, place] / whole * (slopes[1, place] - shift)
    for place in range(count):
        odds = slopes[0, place] / whole
        slope = -odds * (advantage + curiosity * (slopes[1, place] - shift + entropy))
        slopes[0, place] = slope if odds > _NEGLIGIBLE and first + place != decision.chosen else 0.0
        others += slopes[0, place]
    slopes[0, decision.chosen - first] = -others - _RESTRAINT * chosen.rating * (others != 0)  # only differences count
    return entropy


@compiled
def teach_policy(networks: Array, gradient: Array, lessons: Any, advantages: Array, curiosity: float) -> float:
    """Returns the mean entropy of a decision."""
    decisions, options, situations, profiles, headings, features = lessons
    slopes, entropy = np.zeros((2, 256), np.float32), 0.0
    for number in range(len(decisions)):
        decision = decisions[number]
        moment, place, actor = decision.moment, decision.first, decision.actor
        entropy += _slopes(options, decision, advantages[moment], curiosity, slopes)
        while place < decision.end:
            if slopes[0, place - decision.first] == 0:
                place += 1
                continue
            kind = options[place].kind
            first = kind * networks.shape[1]
            rows, sizes = _FIRST_ROWS[kind], _SIZES[kind]
            shared = _forward(_row(networks, first + _BIAS), networks, rows[0], situations[moment], sizes[0])
            shared = _forward(shared, networks, rows[1], profiles[moment, actor], sizes[1])
            shared = _forward(shared, networks, rows[2], headings[number], sizes[2])
            back = shared * 0.0
            while place < decision.end and options[place].kind == kind:
                slope, subject = 2 * slopes[0, place - decision.first], options[place].subject
                if slope != 0:
                    profile, shown = profiles[moment, max(0, subject)], sizes[3] * (subject >= 0)
                    hidden = _forward(shared, networks, rows[3], profile, shown)
                    hidden = _forward(hidden, networks, rows[4], features[place], sizes[4])
                    _put(gradient, first + _OUTPUT, _row(gradient, first + _OUTPUT) + _positive(hidden) * slope)
                    hidden = _row(networks, first + _OUTPUT) * slope * (hidden > 0.0)
                    _backward(hidden, gradient, rows[3], profile, shown)
                    _backward(hidden, gradient, rows[4], features[place], sizes[4])
                    back = back + hidden
                place += 1
            _put(gradient, first + _BIAS, _row(gradient, first + _BIAS) + back)
            _backward(back, gradient, rows[0], situations[moment], sizes[0])
            _backward(back, gradient, rows[1], profiles[moment, actor], sizes[1])
            _backward(back, gradient, rows[2], headings[number], sizes[2])
    return entropy / max(1, len(decisions))
