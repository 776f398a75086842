"""Learning from a battle: choices after which things went better than the critic expected become likelier.

This is actor-critic with generalised advantage estimation (Schulman and others, 2016). A pull towards the prior keeps
self-play from going round in circles, as in magnetic mirror descent (Sokota and others, 2023).
"""

from skirmish.engine.commanders.policy import network as n
from skirmish.engine.commanders.policy.critic import correct, judge
from skirmish.engine.commanders.policy.network import add_to_row, add_weighted, own_bias, own_output
from skirmish.engine.commanders.policy.record import MOST_OPTIONS, OUT, Choice, Moment, Option, Policy
from skirmish.engine.commanders.policy.scorer import output_of, profile_of
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.lanes import lanes
from skirmish.engine.space.geometry import larger

MAGNET = 0.5  # the share of the prior that is pulled towards; the rest of the pull is towards even odds
_NEGLIGIBLE = 0.002  # odds at which an option is not worth a pass back


@kernel
def is_full(policy: Policy) -> bool:
    return policy.moment_count == len(policy.moments) or policy.option_count + MOST_OPTIONS > len(policy.options)


@routine
def learn(game: Game, policy: Policy, reward: float, is_over: bool) -> None:
    """Add to the gradient, and empty the record. The reward is the first force's; until the end, the critic's word."""
    later, advantage, end = reward, 0.0, policy.choice_count
    for back in range(policy.moment_count):
        moment = policy.moments[policy.moment_count - 1 - back]
        sign, value = 1 - 2 * moment.side, judge(game, policy, policy.learner, moment)
        advantage = policy.memory * advantage + (later - sign * value) * (is_over or back > 0)
        correct(game, policy, moment, value, sign * advantage)
        for place in range(moment.first_choice, end if policy.learns[moment.side] else 0):
            choice = policy.choices[place]
            if choice.chosen != NOBODY and choice.end - choice.first > 1:
                _find_slopes(policy, choice, sign * advantage)
                _pass_back(policy, moment, choice)
        later, end = sign * value, moment.first_choice
    policy.moment_count = policy.choice_count = policy.option_count = 0


@kernel
def _exp(number: float) -> float:
    """Nearly, for a number up to 0, by arithmetic that every machine does alike."""
    small = larger(number, -20.0) / 128
    power = (1 + small) / (1 - small)
    for _ in range(6):
        power *= power
    return power


@kernel
def _straying(policy: Policy, option: Option) -> float:
    return option.logit - MAGNET * option.prior / policy.temperature


@kernel
def _find_slopes(policy: Policy, choice: Choice, advantage: float) -> None:
    """Each option's `score` becomes the slope of its rating. One that was refused never had a chance."""
    most, whole, mean, others = OUT, 0.0, 0.0, 0.0
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        most = larger(most, option.logit if option.score > OUT else OUT)
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        option.score = _exp(option.logit - most) if option.score > OUT else 0.0
        whole, mean = whole + option.score, mean + option.score * _straying(policy, option)
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        odds, pull = option.score / whole, policy.restraint * (_straying(policy, option) - mean / whole)
        counts = (odds > _NEGLIGIBLE) & (place != choice.chosen)
        option.score = -odds * (advantage + pull) * counts / policy.temperature
        others += option.score
    policy.options[choice.chosen].score = -others  # only differences count


@kernel
def _pass_back(policy: Policy, moment: Moment, choice: Choice) -> None:
    gradient, block, count = policy.gradient, choice.head * n.BLOCK, n.EFFECTS_SHOWN[choice.head]
    if policy.options[choice.chosen].score == 0:
        return
    output = output_of(policy, policy.learner, choice)
    shared = for_output = output * 0.0
    for place in range(choice.first, choice.end):
        option = policy.options[place]
        if option.score != 0:
            hidden = lanes(option.hidden.numbers)
            slopes = output * option.score * (hidden > 0.0)
            shared, for_output = shared + slopes, for_output + hidden * option.score
            add_weighted(gradient, block + n.OPTION, option.shown, count, slopes)
            add_to_row(gradient, own_bias(option.slot, choice.head), slopes)
            if option.subject != NOBODY:
                subject = profile_of(policy, moment, option.subject)
                add_weighted(gradient, block + n.SUBJECT, subject, n.PROFILES, slopes)
    add_to_row(gradient, block + n.OUTPUT, for_output)
    add_weighted(gradient, block + n.SITUATION, policy.shown[moment.first_shown], n.SITUATIONS, shared)
    if choice.actor != NOBODY:
        add_to_row(gradient, own_output(policy.unit_slots[choice.actor], choice.head), for_output)
        add_weighted(gradient, block + n.ACTOR, profile_of(policy, moment, choice.actor), n.PROFILES, shared)
    if choice.heading != NOBODY:
        add_weighted(gradient, block + n.HEADING, policy.options[choice.heading].shown, n.EFFECTS, shared)
