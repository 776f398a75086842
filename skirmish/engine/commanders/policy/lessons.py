"""A record of the choices made in some battles, from which `tools/fit.py` learns. It is off in ordinary play."""

import math
from typing import Annotated, Any

from skirmish.engine.commanders.policy.features import Heading, Profile, Situation
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import copy_bytes, size_in_bytes
from skirmish.engine.jit.structs import Short, Single, Struct, Word

MOST_FEATURES = 30


class Moment(Struct):
    """One activation."""

    key: Word  # of its battle
    side: Short
    first_profile: Short
    situation: Situation


class Decision(Struct):
    moment: Short
    actor: Short
    first: Short  # of its options
    end: Short
    chosen: Short
    heading: Heading


class Features(Struct):
    values: Annotated[list[Single], MOST_FEATURES]


class Option(Struct):
    kind: Short
    label: Short
    subject: Short
    prior: Single
    rating: Single
    noise: Single
    features: Features


class Lessons(Struct):
    on: bool  # it turns itself off when it is full
    moment_count: int
    profile_count: int
    decision_count: int
    option_count: int
    first_open: int  # the first option of the decision in hand
    moments: list[Moment]
    profiles: list[Profile]  # every unit's, for each moment
    decisions: list[Decision]
    options: list[Option]


@kernel
def note_option(
    lessons: Lessons, kind: int, features: Any, label: int, subject: int, rating: float, noise: float
) -> None:
    option = lessons.options[lessons.option_count]
    option.kind, option.label, option.subject, option.rating = kind, label, subject, rating
    option.noise = noise
    copy_bytes(features, option.features, size_in_bytes(features))
    lessons.option_count += 1


@kernel
def note_prior(lessons: Lessons, prior: float) -> None:
    """For the option just rated."""
    if lessons.on and lessons.option_count > lessons.first_open:
        lessons.options[lessons.option_count - 1].prior = prior


@kernel
def note_factor(lessons: Lessons, sharpness: float, factor: float) -> None:
    """The same, where the plain evaluation multiplies."""
    if lessons.on:
        note_prior(lessons, sharpness * math.log(factor))


@kernel
def note_choice(lessons: Lessons, actor: int, heading: Heading, label: int) -> None:
    """Close the decision in hand. One that offered no choice is forgotten."""
    if not lessons.on:
        return
    decision = lessons.decisions[lessons.decision_count]
    decision.moment, decision.actor, decision.heading = lessons.moment_count - 1, actor, heading
    decision.first, decision.end, decision.chosen = lessons.first_open, lessons.option_count, NOBODY
    for place in range(decision.first, decision.end):
        if lessons.options[place].label == label:
            decision.chosen = place
    if decision.chosen == NOBODY or decision.end - decision.first < 2:
        lessons.option_count = lessons.first_open
    else:
        lessons.decision_count, lessons.first_open = lessons.decision_count + 1, lessons.option_count
