"""A commander's own memory: what it knows of the scenario, and its notes for one activation. No rule sees it."""

from enum import auto
from typing import Annotated, NamedTuple

from skirmish.engine.commanders.policy.network import Policy
from skirmish.engine.commanders.weights import Weights
from skirmish.engine.data.action import Path
from skirmish.engine.data.codes import ActionKind, Code
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.primitives import signed
from skirmish.engine.jit.structs import Byte, Constant, Ref, Struct
from skirmish.engine.rules.streams import FOR_COMMANDER, Stream, open_stream, random_bits
from skirmish.engine.space.routes.search import Search
from skirmish.limits import HIGHEST_CAP, MOST_OBJECTIVES, MOST_UNITS

LOTS = 1 << 20  # each force draws one for a battle, which picks its tactics
POOL_SIZES = HIGHEST_CAP + 1
MOST_GOALS = MOST_OBJECTIVES + MOST_UNITS
MOST_MOVES = 16
_MOST_CANDIDATES = MOST_MOVES + MOST_UNITS


class Commander(Code):
    VETERAN = auto()
    RUSH = auto()
    RANDOM = auto()
    MARSHAL = auto()


class UnitValue(Constant):
    """What is worked out about a unit before any battle."""

    worth: float  # of each wound
    focus: float  # what each wound lost adds to that
    caution: float  # by its stance
    holds: bool  # its stance is never to move
    may_exit: bool
    plain_gun: bool  # it has one weapon, which only range and sight limit
    first_shot: int  # where its first weapon's matchups start in `Values.shots`
    tray_class: int  # in the sight map


class Matchup(Constant):
    """One weapon against one target."""

    table: int  # where its rows start in `Values.expected`
    scale: float  # for armour and damage


class Values(Constant):
    """The commanders' currency, in which an average force is worth 1."""

    point: float  # each hundredth
    objectives: list[float]  # each time that one scores
    units: list[UnitValue]
    shots: list[Matchup]  # by weapon, and then by target
    bouts: list[Matchup]  # by striker, and then by target
    expected: list[float]  # wounds, by body, living miniatures, dice rolled and dice that cancel


class SightMap(Struct):
    """Sight between the cells of a grid, filled on demand and kept between battles."""

    cells: int  # this and the next three are 0 when the table is too large for a map
    columns: int
    middle: int
    per_inch: float
    classes: int
    radii: Annotated[list[float], 2]
    entries: list[Byte]


class Way(Code):
    """How a candidate's path is made."""

    STAY = auto()
    WALK = auto()  # along the plan's route
    RUN = auto()
    STEP = auto()  # straight to its place
    CHARGE = auto()


class Threat(Struct):
    """The worth that a unit stands to lose after each move."""

    fire: Annotated[list[float], MOST_MOVES]
    charge: Annotated[list[float], MOST_MOVES]


class Candidates(Struct):
    """What the unit might do. Each field is an array, so that they are weighed side by side."""

    count: int
    kind: Annotated[list[ActionKind], _MOST_CANDIDATES]  # the longest that the move may be
    way: Annotated[list[Way], _MOST_CANDIDATES]
    target: Annotated[list[int], _MOST_CANDIDATES]  # of a charge or a fight
    x: Annotated[list[float], _MOST_CANDIDATES]
    y: Annotated[list[float], _MOST_CANDIDATES]
    may_shoot: Annotated[list[float], _MOST_CANDIDATES]  # 1 or 0
    score: Annotated[list[float], _MOST_CANDIDATES]
    shot: Annotated[list[float], _MOST_CANDIDATES]
    cell: Annotated[list[int], _MOST_CANDIDATES]  # in the sight map
    gap: Annotated[list[float], _MOST_CANDIDATES]  # to one enemy
    entry: Annotated[list[int], _MOST_CANDIDATES]  # in the sight map, for that enemy
    worth: Annotated[list[float], MOST_MOVES]  # by the plain evaluation
    care: Annotated[list[float], MOST_MOVES]  # for auras, hiding and guarding, which the networks are not shown
    rank: Annotated[list[float], MOST_MOVES]  # for the shortlist
    progress: Annotated[list[float], MOST_MOVES]  # inches towards the goal
    threats: Annotated[list[Threat], 2]  # from enemies yet to act, and from the rest
    prospect: Annotated[list[float], MOST_MOVES]  # the worth of the best charge from there
    seen: Annotated[list[float], MOST_MOVES]  # by this many enemies
    cover: Annotated[list[float], MOST_MOVES]  # against them all


class Might(Struct):
    """What a unit brings to bear. Dice are in tens, after the cap."""

    fire: float
    melee: float
    worth: float
    threat: float  # the range of its guns, after a walk
    nearest: float  # enemy, in inches
    stride: float  # how far it may yet move this round
    holding: int  # a bit for each objective that it stands on
    may_hold: int  # and for each that it could yet reach this round


class Muster(Struct):
    """A force's units on the table, and their sums."""

    count: int
    numbers: Annotated[list[int], MOST_UNITS]
    fire: float
    melee: float
    worth: float
    x: float  # their middle, by worth
    y: float
    may_exit: bool
    sole_holds: int  # a bit for each objective on which it has just one unit


class Contest(Struct):
    """For an objective that is held, by force."""

    there: Annotated[list[int], 2]
    likely: Annotated[list[int], 2]  # with the units that could yet come this round
    worth: float  # this round


class Shot(NamedTuple):
    target: int  # or NOBODY
    worth: float
    cover: int
    weapon: int


class Plan(Struct):
    """Where the unit is heading, and in what mood."""

    thorough: bool  # take no short cuts in finding the way
    caution: float
    patience: float  # for objectives, in a fight to the finish
    objective: int
    quarry: int
    goal_x: float
    goal_y: float
    goal_near: float
    guide_x: float  # the goal, or the route's first corner
    guide_y: float
    guide_near: float
    guide_gap: float
    routed: bool  # whether the route really gets there
    held: bool  # but only once a tray has shifted
    pull: float  # worth of each inch gained
    arrival: float  # worth of being there
    bounties: Annotated[list[float], ALL_UNITS]  # added to the worth of a wound on each unit
    hopes: Annotated[list[float], ALL_UNITS]
    appeal: Annotated[list[float], MOST_GOALS]
    favour: Annotated[list[float], MOST_GOALS]  # a factor on each goal's appeal
    target_favour: Annotated[list[float], ALL_UNITS]
    stake: Annotated[list[float], MOST_GOALS]
    swing: Annotated[list[int], MOST_OBJECTIVES]  # what each adds to the lead, in the last round
    route: Path
    walk: Path
    run: Path
    spare: Path


class Planner(Struct):
    commanders: Annotated[list[Commander], 2]
    unit_weights: list[Weights]  # by tactics, and then by unit
    tactics: Annotated[list[int], 2]  # how many each force has
    shares: list[int]  # by tactics, and then by force: the first of the `LOTS` that falls to later tactics
    first_weights: Annotated[list[int], 2]  # where each force's tactics for this battle start in `unit_weights`
    weights: Ref[Weights]  # those in use
    values: Values
    sight_map: SightMap
    search: Ref[Search]
    stream: Stream
    salt: int
    candidates: Candidates
    plan: Plan
    policy: Policy
    musters: Annotated[list[Muster], 2]
    contests: Annotated[list[Contest], MOST_OBJECTIVES]
    mights: Annotated[list[Might], ALL_UNITS]


@kernel
def begin_plan(state: State, planner: Planner) -> None:
    open_stream(planner.stream, state.key, state.activations, FOR_COMMANDER)
    bits = random_bits(planner.stream)
    planner.salt = bits >> 36
    planner.search.hand = 1.0 if bits & 1 else -1.0
    for side in range(2):
        low, high = 0, planner.tactics[side] - 1
        if high > 0:  # the lot is the key's own bits, so no stream is touched, and a resumed battle draws alike
            lot = signed(state.key >> 20 * side & LOTS - 1)
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if lot >= planner.shares[2 * middle + side] else (low, middle)
        planner.first_weights[side] = low * state.unit_count


@kernel
def weights_of(planner: Planner, unit: Unit) -> Weights:
    return planner.unit_weights[planner.first_weights[unit.side] + unit.number]


@kernel
def tie_break(planner: Planner, number: int) -> float:
    """A factor just over 1, drawn anew for each activation, so that no tie goes to whatever is listed first."""
    mixed = ((number + 1) * 40503 ^ planner.salt) * 48271 & 0xFFFFFFF
    return 1 + ((mixed ^ mixed >> 13) * 69621 >> 12 & 0xFFFF) * 1e-10
