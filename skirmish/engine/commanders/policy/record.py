"""The choices of the activation in hand, and while learning those of the whole battle."""

from enum import auto
from typing import Annotated

from skirmish.engine.commanders.policy.features import Effects
from skirmish.engine.commanders.policy.network import Row, Weights
from skirmish.engine.data.codes import ActionKind, Code
from skirmish.engine.data.state import ALL_UNITS
from skirmish.engine.jit.structs import Struct
from skirmish.engine.rules.streams import Stream
from skirmish.limits import MOST_OBJECTIVES, MOST_SPECIALS, MOST_UNITS

MOST_CHOICES, MOST_OPTIONS = 4, MOST_UNITS + 112  # in one activation
OUT = -1e18  # the score of an option that is not to be taken


class Way(Code):
    """How an option's path is made."""

    STAY = auto()
    WALK = auto()  # along the plan's route
    RUN = auto()
    STEP = auto()  # straight to its place
    DETOUR = auto()  # or round what is in the way
    CHARGE = auto()


class Option(Struct):
    effects: Effects
    shown: Row
    hidden: Row
    estimate: float  # its plain worth
    prior: float  # that, in log-odds
    rating: float  # what the network adds
    logit: float
    score: float  # with the luck of the draw
    subject: int  # a unit, or NOBODY
    objective: int  # or NOBODY
    slot: int
    way: Way
    kind: ActionKind  # the longest that the move may be
    x: float
    y: float
    pull: float  # of a goal: the worth of each turn spent on the way
    weapon: int
    cover: int
    near: float
    peril: float  # the share of the unit that specials would cost it there
    special: int  # to be used, or sought out


class Choice(Struct):
    head: int
    actor: int  # or NOBODY
    heading: int  # the goal's option, or NOBODY
    first: int  # of its options
    end: int
    chosen: int


class Moment(Struct):
    side: int
    first_shown: int  # the situation, which every unit's profile follows
    first_choice: int


class Policy(Struct):
    weights: Annotated[list[Weights], 2]  # by force
    temperature: float  # how freely close options are drawn
    heat: float  # what a marshal adds to that
    plain: bool  # the activation in hand goes by the plain estimates alone
    stream: Stream
    unit_slots: Annotated[list[int], ALL_UNITS]
    objective_slots: Annotated[list[int], 2 * MOST_OBJECTIVES]  # as each force sees them
    special_slots: Annotated[list[int], MOST_SPECIALS]
    moment_count: int
    choice_count: int
    option_count: int
    moments: list[Moment]
    shown: list[Row]
    choices: list[Choice]
    options: list[Option]
    layers: list[Row]  # the critic's: one for each unit, the mean for each force, and the top
    learning: bool
    learns: Annotated[list[bool], 2]
    learner: Weights
    gradient: Weights
    memory: float  # how much of an advantage is passed to the activation before
    restraint: float  # the pull towards the prior
