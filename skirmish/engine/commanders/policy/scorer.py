"""Making a choice: options are offered, rated and drawn.

A plain estimate gives each its prior, and the network adds a rating that may outweigh it. Both are log-odds, so adding
Gumbel noise and taking the best is a draw by softmax. If that one proves illegal, the next best is taken.
"""

import numpy as np

from skirmish.engine.commanders.policy import network as n
from skirmish.engine.commanders.policy.features import Effects
from skirmish.engine.commanders.policy.network import Row, Weights, own_bias, own_output, positive, row, weighted
from skirmish.engine.commanders.policy.record import OUT, Choice, Moment, Option, Policy
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import Lanes, put_lanes, total
from skirmish.engine.rules.streams import random_bits
from skirmish.engine.space.geometry import larger
from skirmish.limits import MOST_OBJECTIVES

_PRIORS = (2.0, 5.0, 6.0, 6.0, 3.0)  # by head: the log-odds that the worst estimate costs
_DEADLY = 10.0  # and those of a place where specials would kill the unit, which no stock network has met
_SLIGHT = 0.003  # a shortfall that costs half of that, when nothing else is at stake
_DRAWS = 4096
_GUMBEL = np.round(-np.log(-np.log((np.arange(_DRAWS) + 0.5) / _DRAWS)), 3)  # rounded, to be alike on every machine


@kernel
def profile_of(policy: Policy, moment: Moment, unit: int) -> Row:
    return policy.shown[moment.first_shown + 1 + unit]


@kernel
def in_hand(policy: Policy) -> Choice:
    return policy.choices[policy.choice_count - 1]


@kernel
def begin_choice(policy: Policy, head: int, actor: int, heading: int) -> None:
    choice, policy.choice_count = policy.choices[policy.choice_count], policy.choice_count + 1
    choice.head, choice.actor, choice.heading, choice.chosen = head, actor, heading, NOBODY
    choice.first = choice.end = policy.option_count


@kernel
def offer(policy: Policy, subject: int, objective: int) -> Option:
    option, policy.option_count = policy.options[policy.option_count], policy.option_count + 1
    option.effects, option.estimate, option.subject, option.objective = Effects(), 0.0, subject, objective
    option.peril = 0.0
    option.slot, option.special = policy.unit_slots[subject] if subject != NOBODY else 0, NOBODY
    if objective != NOBODY:
        option.slot = policy.objective_slots[policy.moments[policy.moment_count - 1].side * MOST_OBJECTIVES + objective]
    return option


@kernel
def name_special(policy: Policy, option: Option, special: int) -> None:
    """So that a drill can learn something for each."""
    option.special, option.slot = special, policy.special_slots[special]


@kernel
def output_of(policy: Policy, weights: Weights, choice: Choice) -> Lanes:
    slot = 0 if choice.actor == NOBODY else policy.unit_slots[choice.actor]
    return row(weights, choice.head * n.BLOCK + n.OUTPUT) + row(weights, own_output(slot, choice.head))


@routine
def rate(policy: Policy) -> None:
    """Score the options that have been offered."""
    choice, best = in_hand(policy), OUT
    choice.end = policy.option_count
    for place in range(choice.first, choice.end):
        best = larger(best, policy.options[place].estimate)
    scale, steepness = 0.5 * abs(best) + _SLIGHT, _PRIORS[choice.head]
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        regret = (best - option.estimate) / (best - option.estimate + scale)
        option.effects.regret, option.prior, option.rating = regret, -steepness * regret, 0.0
        option.prior -= _DEADLY * option.peril * option.peril
    if not policy.plain:
        _add_ratings(policy, choice)
    coolness = 1e9 if policy.plain else 1 / (policy.temperature + policy.heat)
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        option.logit = (option.prior + option.rating) * coolness
        option.score = option.logit + float(_GUMBEL[random_bits(policy.stream) & _DRAWS - 1])


@kernel
def _add_ratings(policy: Policy, choice: Choice) -> None:
    for place in range(choice.first, choice.end):
        n.show(policy.options[place].effects, policy.options[place].shown)
    if choice.end - choice.first < 2:
        return
    moment = policy.moments[policy.moment_count - 1]
    weights, block, count = policy.weights[moment.side], choice.head * n.BLOCK, n.EFFECTS_SHOWN[choice.head]
    shared = weighted(weights, block + n.SITUATION, policy.shown[moment.first_shown], n.SITUATIONS)
    if choice.actor != NOBODY:
        shared = shared + weighted(weights, block + n.ACTOR, profile_of(policy, moment, choice.actor), n.PROFILES)
    if choice.heading != NOBODY:
        shared = shared + weighted(weights, block + n.HEADING, policy.options[choice.heading].shown, n.EFFECTS)
    output = output_of(policy, weights, choice)
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        hidden = shared + row(weights, own_bias(option.slot, choice.head))
        hidden = hidden + weighted(weights, block + n.OPTION, option.shown, count)
        if option.subject != NOBODY:
            subject = profile_of(policy, moment, option.subject)
            hidden = hidden + weighted(weights, block + n.SUBJECT, subject, n.PROFILES)
        put_lanes(option.hidden.numbers, positive(hidden))
        option.rating = total(positive(hidden) * output)


@routine
def draw(policy: Policy) -> int:
    """The best option, or NOBODY. To draw again is to refuse the last."""
    choice, most = in_hand(policy), OUT
    if choice.chosen != NOBODY:
        policy.options[choice.chosen].score = OUT
    choice.chosen = NOBODY
    for place in range(choice.first, choice.end):
        if policy.options[place].score > most:
            choice.chosen, most = place, policy.options[place].score
    return choice.chosen
