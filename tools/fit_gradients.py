"""The gradients for `fit.py`: a critic that learns who is winning, and the policy's, from its surprises.

This is advantage actor-critic with generalised advantage estimation (Schulman and others, 2016). The critic sums a
hidden layer over each force's units, so that it takes any number of them. It is not needed in play.
"""

from typing import Any

import numba
import numpy as np

from skirmish.battle.packing.policy import first_row
from skirmish.engine.commanders.policy.features import Heading, Profile, Situation
from skirmish.engine.commanders.policy.network import INPUTS, WIDTH

Array = Any
compiled: Any = numba.njit(nogil=True, fastmath=True, error_model="numpy")

_SITUATION, _PROFILE, _HEADING = (len(features.hints) for features in (Situation, Profile, Heading))
_BIAS, _OUTPUT = first_row("bias"), first_row("output")
_PARTS = ("situation", "actor", "heading", "subject", "option")
_FIRST_ROWS = np.array([first_row(part) for part in _PARTS])
_SIZES = np.array([[len(shown[part].hints) if part in shown else 0 for part in _PARTS] for shown in INPUTS.values()])

# The critic's rows. Each force has a layer for its units; then come the upper layer, and the output.
_TOP = _SITUATION + 2  # the inputs that every layer has: the situation, a constant, and who is the plain rival
_PER_FORCE = _TOP + _PROFILE
_UPPER = 2 * _PER_FORCE
_LAST = _UPPER + 2 * (_TOP + 2 * WIDTH)  # the upper layer is two rows wide
CRITIC_ROWS = _LAST + 2

_POOLING = np.float32(0.25)
_NEGLIGIBLE = 0.003  # odds at which an option is not worth a backward pass


@numba.njit(inline="always")
def _forward(hidden: Array, rows: Array, first: int, inputs: Array, count: int) -> None:
    for place in range(count):
        factor = inputs[place]
        if factor != 0:
            for lane in range(WIDTH):
                hidden[lane] += rows[first + place, lane] * factor


@numba.njit(inline="always")
def _backward(slope: Array, rows: Array, first: int, inputs: Array, count: int) -> None:
    for place in range(count):
        factor = inputs[place]
        if factor != 0:
            for lane in range(WIDTH):
                rows[first + place, lane] += slope[lane] * factor


@compiled
def judge(critic: Array, situations: Array, sides: Array, profiles: Array, firsts: int, edge: float) -> Any:
    """The first force's prospects at each moment, with the layers that gave them. It has `firsts` units."""
    moments, units = profiles.shape[:2]
    lower, upper = np.zeros((moments, units, WIDTH), np.float32), np.zeros((moments, 2, WIDTH), np.float32)
    inputs, values = np.zeros((moments, _TOP + 2 * WIDTH), np.float32), np.zeros(moments, np.float32)
    shared = np.zeros((2, WIDTH), np.float32)
    for moment in range(moments):
        sign, shown = 1 - 2 * sides[moment], inputs[moment]
        for place in range(_SITUATION):
            shown[place] = situations[moment, place]
        shown[_SITUATION], shown[_SITUATION + 1], shared[:] = 1, edge * sign, 0
        for force in range(2):
            _forward(shared[force], critic, force * _PER_FORCE, shown, _TOP)
        for unit in range(units):
            if profiles[moment, unit].any():
                force, hidden = int(unit >= firsts) ^ sides[moment], lower[moment, unit]
                _forward(hidden, critic, force * _PER_FORCE + _TOP, profiles[moment, unit], _PROFILE)
                for lane in range(WIDTH):
                    hidden[lane] = max(hidden[lane] + shared[force, lane], np.float32(0))
                for lane in range(WIDTH):
                    shown[_TOP + force * WIDTH + lane] += _POOLING * hidden[lane]
        value = np.float32(0)
        for half in range(2):
            _forward(upper[moment, half], critic, _UPPER + half * len(shown), shown, len(shown))
            for lane in range(WIDTH):
                value += max(upper[moment, half, lane], np.float32(0)) * critic[_LAST + half, lane]
        values[moment] = sign * np.tanh(value)
    return values, (inputs, lower, upper)


@compiled
def teach_critic(
    critic: Array, gradient: Array, layers: Any, errors: Array, sides: Array, profiles: Array, firsts: int
) -> None:
    inputs, lower, upper = layers
    slopes, slope = np.zeros((2, WIDTH), np.float32), np.zeros(WIDTH, np.float32)
    pooled, shared = np.zeros((2, WIDTH), np.float32), np.zeros((2, WIDTH), np.float32)
    for moment in range(0, len(errors), 3):  # neighbouring moments teach much the same
        error, shown, shared[:] = np.float32(errors[moment] * (1 - 2 * sides[moment])), inputs[moment], 0
        for half in range(2):
            for lane in range(WIDTH):
                gradient[_LAST + half, lane] += error * max(upper[moment, half, lane], np.float32(0))
                slopes[half, lane] = error * critic[_LAST + half, lane] * (upper[moment, half, lane] > 0)
            _backward(slopes[half], gradient, _UPPER + half * len(shown), shown, len(shown))
        for place in range(2 * WIDTH):
            row, back = _UPPER + _TOP + place, np.float32(0)
            for lane in range(WIDTH):
                back += slopes[0, lane] * critic[row, lane] + slopes[1, lane] * critic[row + len(shown), lane]
            pooled[place // WIDTH, place % WIDTH] = _POOLING * back
        for unit in range(profiles.shape[1]):
            force = int(unit >= firsts) ^ sides[moment]
            for lane in range(WIDTH):
                slope[lane] = pooled[force, lane] * (lower[moment, unit, lane] > 0)
                shared[force, lane] += slope[lane]
            _backward(slope, gradient, force * _PER_FORCE + _TOP, profiles[moment, unit], _PROFILE)
        for force in range(2):
            _backward(shared[force], gradient, force * _PER_FORCE, shown, _TOP)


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
def _slopes(options: Array, decision: Any, advantage: float, variety: float, slopes: Array) -> float:
    """Each option's share of the gradient. Returns the entropy, which `variety` rewards."""
    chosen, first, count = options[decision.chosen], decision.first, decision.end - decision.first
    drawn, whole, entropy = chosen.prior + chosen.rating + chosen.noise, 0.0, 0.0
    for place in range(count):
        option = options[first + place]
        refused = option.prior + option.rating + option.noise > drawn + 1e-4  # it won the draw, but was not legal
        slopes[1, place] = min(20.0, option.prior + option.rating - chosen.prior - chosen.rating)
        slopes[0, place] = 0.0 if refused or slopes[1, place] < -9 else np.exp(slopes[1, place])
        whole += slopes[0, place]
    shift = np.log(whole)
    for place in range(count):
        entropy -= slopes[0, place] / whole * (slopes[1, place] - shift)
    for place in range(count):
        odds, was_chosen = slopes[0, place] / whole, first + place == decision.chosen
        slope = advantage * (was_chosen - odds) - variety * odds * (slopes[1, place] - shift + entropy)
        slopes[0, place] = slope if abs(was_chosen - odds) > _NEGLIGIBLE else 0.0
    return entropy


@compiled
def teach_policy(networks: Array, gradient: Array, lessons: Any, advantages: Array, variety: float) -> float:
    """Returns the mean entropy of a decision."""
    decisions, options, situations, profiles, headings, features = lessons
    slopes, entropy = np.zeros((2, 256), np.float32), 0.0
    shared, back, hidden = np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32)
    for number in range(len(decisions)):
        decision = decisions[number]
        moment, place = decision.moment, decision.first
        entropy += _slopes(options, decision, advantages[moment], variety, slopes)
        backdrop = situations[moment], profiles[moment, decision.actor], headings[number]
        while place < decision.end:
            if slopes[0, place - decision.first] == 0:
                place += 1
                continue
            kind = options[place].kind
            rows, sums, sizes = networks[kind], gradient[kind], _SIZES[kind]
            for lane in range(WIDTH):
                shared[lane], back[lane] = rows[_BIAS, lane], 0
            for part in range(3):
                _forward(shared, rows, _FIRST_ROWS[part], backdrop[part], sizes[part])
            while place < decision.end and options[place].kind == kind:
                slope, subject = slopes[0, place - decision.first], options[place].subject
                if slope != 0:
                    profile, shown = profiles[moment, max(0, subject)], sizes[3] * (subject >= 0)
                    for lane in range(WIDTH):
                        hidden[lane] = shared[lane]
                    _forward(hidden, rows, _FIRST_ROWS[3], profile, shown)
                    _forward(hidden, rows, _FIRST_ROWS[4], features[place], sizes[4])
                    for lane in range(WIDTH):
                        sums[_OUTPUT, lane] += (slope + slope) * max(hidden[lane], np.float32(0))
                        hidden[lane] = (slope + slope) * rows[_OUTPUT, lane] * (hidden[lane] > 0)
                        back[lane] += hidden[lane]
                    _backward(hidden, sums, _FIRST_ROWS[3], profile, shown)
                    _backward(hidden, sums, _FIRST_ROWS[4], features[place], sizes[4])
                place += 1
            for lane in range(WIDTH):
                sums[_BIAS, lane] += back[lane]
            for part in range(3):
                _backward(back, sums, _FIRST_ROWS[part], backdrop[part], sizes[part])
    return entropy / max(1, len(decisions))
