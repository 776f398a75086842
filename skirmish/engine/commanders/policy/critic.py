"""Who is winning. The critic takes the mean of a hidden layer over each force's units, so any number will do."""

from skirmish.engine.commanders.policy import network as n
from skirmish.engine.commanders.policy.network import Weights, add_to_row, add_weighted, own_bias, row, weighted
from skirmish.engine.commanders.policy.record import Moment, Policy
from skirmish.engine.commanders.policy.scorer import profile_of
from skirmish.engine.data.game import Game, units_of
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import lanes, put_lanes, total

_BOUND = 1.5  # a little past a win, so that a sure win can be reached
_TOP = n.VALUE * n.BLOCK


@kernel
def _is_present(policy: Policy, moment: Moment, unit: int) -> bool:
    return profile_of(policy, moment, unit).numbers[0] > 0


@routine
def judge(game: Game, policy: Policy, weights: Weights, moment: Moment) -> float:
    """The reward that the force to act may expect. Its layers are left for `correct`."""
    situation, means = policy.shown[moment.first_shown], len(game.units)
    top = weighted(weights, _TOP + n.SITUATION, situation, n.SITUATIONS)
    for theirs in range(2):
        head, count = n.OWN_UNITS + theirs, 0
        shared = weighted(weights, head * n.BLOCK + n.SITUATION, situation, n.SITUATIONS)
        sums = shared * 0.0
        for unit in units_of(game, moment.side ^ theirs):
            if _is_present(policy, moment, unit):
                hidden = weighted(weights, head * n.BLOCK + n.SUBJECT, profile_of(policy, moment, unit), n.PROFILES)
                hidden = n.positive(hidden + shared + row(weights, own_bias(policy.unit_slots[unit], head)))
                put_lanes(policy.layers[unit].numbers, hidden)
                sums, count = sums + hidden, count + 1
        put_lanes(policy.layers[means + theirs].numbers, sums * (1 / max(1, count)))
        top = top + weighted(weights, _TOP + n.ACTOR + theirs * n.WIDTH, policy.layers[means + theirs], n.WIDTH)
    put_lanes(policy.layers[means + 2].numbers, n.positive(top))
    raw = total(n.positive(top) * row(weights, _TOP + n.OUTPUT))
    return _BOUND * raw / (1 + abs(raw))


@kernel
def correct(game: Game, policy: Policy, moment: Moment, value: float, error: float) -> None:
    """Add the gradient of the value just judged, times its error."""
    weights, gradient, situation = policy.learner, policy.gradient, policy.shown[moment.first_shown]
    means, slack = len(game.units), 1 - abs(value) / _BOUND
    top, slope = lanes(policy.layers[means + 2].numbers), error * _BOUND * slack * slack
    add_to_row(gradient, _TOP + n.OUTPUT, top * slope)
    slopes = row(weights, _TOP + n.OUTPUT) * slope * (top > 0.0)
    add_weighted(gradient, _TOP + n.SITUATION, situation, n.SITUATIONS, slopes)
    for theirs in range(2):
        head, mean, first = n.OWN_UNITS + theirs, policy.layers[means + theirs], _TOP + n.ACTOR + theirs * n.WIDTH
        add_weighted(gradient, first, mean, n.WIDTH, slopes)
        for place in range(n.WIDTH):
            mean.numbers[place] = total(row(weights, first + place) * slopes)
        count = 0
        for unit in units_of(game, moment.side ^ theirs):
            count += _is_present(policy, moment, unit)
        each, sums = lanes(mean.numbers) * (1 / max(1, count)), slopes * 0.0
        for unit in units_of(game, moment.side ^ theirs):
            if _is_present(policy, moment, unit):
                back = each * (lanes(policy.layers[unit].numbers) > 0.0)
                add_weighted(gradient, head * n.BLOCK + n.SUBJECT, profile_of(policy, moment, unit), n.PROFILES, back)
                add_to_row(gradient, own_bias(policy.unit_slots[unit], head), back)
                sums = sums + back
        add_weighted(gradient, head * n.BLOCK + n.SITUATION, situation, n.SITUATIONS, sums)
