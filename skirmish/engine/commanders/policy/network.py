"""One hidden layer for each kind of option. Its rating is added to the plain evaluation's, which is the `prior`.

Both are log-odds, so adding Gumbel noise and taking the best draws an option by softmax. Goals have no network: one
that was fitted for them cost a fifth of the speed, and won nothing.
"""

from typing import Annotated, Any

import numpy as np

from skirmish.engine.commanders.policy.features import (
    SKETCHED,
    Bout,
    Heading,
    Place,
    Profile,
    Situation,
    Target,
    Turn,
)
from skirmish.engine.commanders.policy.lessons import MOST_FEATURES, Lessons, note_option
from skirmish.engine.data.state import ALL_UNITS
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import Lanes, lanes, total, weighted
from skirmish.engine.jit.structs import Constant, Single, Struct
from skirmish.engine.rules.streams import Stream, random_bits
from skirmish.engine.space.geometry import larger, smaller

WIDTH = 16
MOST_PLACES = 8  # they are surveyed at one stroke
FOR_TURN, FOR_PLACE, FOR_BOUT, FOR_TARGET = range(4)
# What each network is shown. The actor is the unit that is choosing, and the subject or enemy is the option.
INPUTS: dict[str, dict[str, type[Struct]]] = {
    "turn": {"situation": Situation, "subject": Profile, "option": Turn},
    "place": {"situation": Situation, "actor": Profile, "heading": Heading, "option": Place},
    "bout": {"situation": Situation, "actor": Profile, "heading": Heading, "enemy": Profile, "option": Bout},
    "target": {"situation": Situation, "actor": Profile, "enemy": Profile, "option": Target},
}
SHARPNESS = 3.0  # log-odds for each factor of e, where the plain evaluation multiplies

_DRAWS = 4096
_GUMBEL = np.round(-np.log(-np.log((np.arange(_DRAWS) + 0.5) / _DRAWS)), 3)  # rounded, to be alike on every machine


class Row(Constant):
    weights: Annotated[list[Single], WIDTH]


class Network(Constant):
    situation: Annotated[list[Row], MOST_FEATURES]
    actor: Annotated[list[Row], MOST_FEATURES]
    heading: Annotated[list[Row], MOST_FEATURES]
    subject: Annotated[list[Row], MOST_FEATURES]
    enemy: Annotated[list[Row], SKETCHED]
    option: Annotated[list[Row], MOST_FEATURES]
    bias: Row
    output: Row


class Policy(Struct):
    networks: list[Network]
    trusts: Annotated[list[float], 2]  # by force; 0 leaves the plain evaluation
    noises: Annotated[list[float], 2]
    trust: float  # this and the next are for the activation in hand
    noise: float
    stream: Stream
    lessons: Lessons
    situation: Situation
    heading: Heading
    places: Annotated[list[Place], MOST_PLACES]
    profiles: Annotated[list[Profile], ALL_UNITS]


@kernel
def backdrop(policy: Policy, kind: int) -> Lanes:
    """The part of the hidden layer that all options share."""
    network = policy.networks[kind]
    return lanes(network.bias.weights) + weighted(network.situation, policy.situation)


@kernel
def actor_backdrop(policy: Policy, kind: int, actor: int) -> Lanes:
    return backdrop(policy, kind) + weighted(policy.networks[kind].actor, policy.profiles[actor])


@kernel
def heading_backdrop(policy: Policy, kind: int, actor: int) -> Lanes:
    return actor_backdrop(policy, kind, actor) + weighted(policy.networks[kind].heading, policy.heading)


@kernel
def about(policy: Policy, kind: int, subject: int) -> Lanes:
    return weighted(policy.networks[kind].subject, policy.profiles[subject])


@kernel
def against(policy: Policy, kind: int, enemy: int) -> Lanes:
    return weighted(policy.networks[kind].enemy, policy.profiles[enemy])


@kernel
def draw(policy: Policy) -> float:
    """The noise for one option."""
    return policy.noise * float(_GUMBEL[random_bits(policy.stream) & _DRAWS - 1])


@kernel
def rate(policy: Policy, kind: int, hidden: Lanes, option: Any, label: int, subject: int) -> float:
    """What to add to the option's prior. `label` is the number by which `note_choice` will know it."""
    network = policy.networks[kind]
    hidden = hidden + weighted(network.option, option)
    rating = policy.trust * total((hidden + abs(hidden)) * lanes(network.output.weights))
    noise = draw(policy)
    if policy.lessons.on and policy.noise:  # only a choice that was drawn teaches anything
        note_option(policy.lessons, kind, option, label, subject, rating, noise)
    return rating + noise


@kernel
def favour(rating: float) -> float:
    """The rating as a factor: close to an exponential, by arithmetic that every machine does alike."""
    small = smaller(larger(rating * (1 / SHARPNESS), -12.0), 12.0) / 32
    factor = (1 + small) / (1 - small)
    for _ in range(4):
        factor *= factor
    return factor
