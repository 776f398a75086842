"""Everything that the engine reads and writes, as one record of fixed size.

Kernels pass one pointer around, a battle allocates nothing, and a snapshot is a copy of `World.state`.
Fields marked "hundredths" are whole hundredths of an inch or of a point.
"""

from typing import Annotated

from skirmish.engine.jit.structs import Byte, Short, Single, Word
from skirmish.scenario.model import HIGHEST_CAP, MOST_MINIATURES, MOST_OBJECTIVES, MOST_PIECES, MOST_UNITS

ALL_UNITS = 2 * MOST_UNITS
POOL_SIZES = HIGHEST_CAP + 1
MOST_SHAPES = 8192
MOST_EDGES = 1 << 17
MOST_WAYPOINTS = 256
MOST_NODES = 2040
MOST_SUPPLIED = 1024
MOST_SPOTS = 24
MOST_OPTIONS = 24
GRID_SIDE = 256
MAP_SIDE = 48
SIGHT_MAP_SIZE = 1 << 24


class Stream:
    counter: Word


class Dice:
    stream: Stream
    by_hand: bool  # take faces from `supplied`, not from the stream
    supplied_count: int
    used: int
    wanted: int  # dice in the first roll that `supplied` could not cover
    wanted_for: int
    wanted_by: int
    wanted_miniature: int
    supplied: Annotated[list[int], MOST_SUPPLIED]


class Edge:
    """One side of a polygon, with its inside on the left."""

    ax: float
    ay: float
    bx: float
    by: float
    out_x: float  # the unit normal, pointing out
    out_y: float
    before: int  # the edge that ends where this one starts


class Shape:
    """A circle if it has a radius, or else a run of edges."""

    x: float  # the middle of its box
    y: float
    half_width: float
    half_depth: float
    radius: float
    first_edge: int
    end_edge: int
    piece: int
    cover: int
    sight: int


class Objective:
    x: float
    y: float
    radius: int  # hundredths
    points: int  # hundredths
    is_exit: bool
    at_end: bool
    worth: float  # to a commander, each time that it scores
    open_to_side: Annotated[list[Byte], 2]
    open_to: Annotated[list[Byte], ALL_UNITS]


class Unit:
    # What changes in a battle
    x: float
    y: float
    status: int
    living: int
    wounds_left: int
    fear: int
    order: int
    contacts: int  # enemies touching it
    acted: bool
    was_hit: bool  # this round
    wounds: Annotated[list[Short], MOST_MINIATURES]
    # What does not
    number: int
    side: int
    radius: float
    move: float
    reach: int  # its range, in hundredths
    attack: int
    attack_each: int
    melee: int
    melee_each: int
    defence: int
    agility: int  # dice rolled, after house rules
    miniatures: int
    starting_wounds: int
    starting_fear: int
    stance: int
    vital: bool
    may_exit: bool
    placed: bool  # by its own `at`
    start_x: float
    start_y: float
    worth: float  # to a commander, for each wound
    focus: float  # what each wound lost adds to that
    bounty: float  # added to a wound's worth while it threatens a vital unit
    shot_odds: int  # where its rows start in `World.expected`
    bout_odds: int
    tray_class: int
    full_wounds: Annotated[list[Short], MOST_MINIATURES]
    chosen_order: Annotated[list[Short], MOST_MINIATURES]


class Side:
    points: int  # hundredths
    on_table: int
    waiting: int  # units yet to act this round
    exited: int
    vital_lost: bool
    first_unit: int
    end_unit: int
    starting_points: int
    commander: int
    has_vital: bool
    edge: int


class State:
    key: Word  # stands for the seed and the battle's number
    activation: int
    round_number: int
    to_act: int
    went_first: int  # in round one
    last_hit_round: int
    ending: int
    winner: int
    timed_out: bool
    sides: Annotated[list[Side], 2]
    units: Annotated[list[Unit], ALL_UNITS]


class Path:
    """Straight legs from point 0, which is the start."""

    points: int
    cost: float
    cleared: bool  # its legs have been checked, and it has not changed since
    x: Annotated[list[float], MOST_WAYPOINTS]
    y: Annotated[list[float], MOST_WAYPOINTS]


class Action:
    kind: int
    unit: int
    target: int
    exit: int  # the objective to leave by
    reason: int
    about: int  # the objective or unit that the reason names
    path: Path


class Sighting:
    """What the last look found."""

    seen: bool
    cover: int
    cover_back: int  # for a shot the other way
    pieces: int
    covering: Annotated[list[Short], MOST_PIECES]


class Node:
    x: float
    y: float
    in_x: float  # normals of the outline on either side; zero where a route may come from anywhere
    in_y: float
    out_x: float
    out_y: float
    proud: float  # how far the outline may stand off the obstacle here
    ahead: float  # a lower bound on the cost from here to the goal
    cost: float  # the best cost from the start that has been checked
    parent: int
    hope: float  # the best that an unchecked leg might give
    hope_from: int
    settled: bool
    is_goal: bool


class Search:
    goal_x: float
    goal_y: float
    near: float
    limit: float
    worth_detour: float  # difficult ground that costs less than this is simply crossed
    horizon: float  # trays farther off than this will have moved by then, and are ignored
    rough: bool  # find a way quickly: it may be a little long, and it ignores difficult ground
    most_trays: int  # to try going round. A crowd soon shifts, and a search through one is dear
    trays: int
    charging: bool
    avoid_friends: bool
    fine: bool
    met_solid: bool
    ringed: bool
    hand: float  # 1 or -1: which way round to go when both are as short
    stamp: int
    count: int
    settled_count: int
    settled: Annotated[list[Short], MOST_NODES]
    nodes: Annotated[list[Node], MOST_NODES]
    known: Annotated[list[int], MOST_SHAPES + ALL_UNITS]
    tried: Annotated[list[int], MOST_NODES * MOST_NODES]


class SightMap:
    """Sight between the cells of a grid, filled on demand. For planning only."""

    cells: int  # 0 when the table is too large for a map
    columns: int
    middle: int
    per_inch: float
    classes: int
    radii: Annotated[list[float], 2]
    entries: Annotated[list[Byte], SIGHT_MAP_SIZE]


class Spots:
    """Places that a unit might move to. Each field is an array, so that they are weighed side by side."""

    count: int
    x: Annotated[list[float], MOST_SPOTS]
    y: Annotated[list[float], MOST_SPOTS]
    may_shoot: Annotated[list[float], MOST_SPOTS]  # 1 or 0
    score: Annotated[list[float], MOST_SPOTS]
    shot: Annotated[list[float], MOST_SPOTS]
    cell: Annotated[list[int], MOST_SPOTS]


class Whim:
    """A nudge to the veteran, by which the marshal gets different actions out of it."""

    unit: int
    goal: int
    caution: float
    zeal: float  # for melee


class Plan:
    """A commander's working notes for one activation."""

    stream: Stream
    salt: int
    whim: Whim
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
    pull: float  # worth of each inch gained
    arrival: float  # worth of being there
    spots: Spots
    appeal: Annotated[list[float], MOST_OBJECTIVES + ALL_UNITS]
    stake: Annotated[list[float], MOST_OBJECTIVES + ALL_UNITS]
    swing: Annotated[list[int], MOST_OBJECTIVES]
    hopes: Annotated[list[float], ALL_UNITS]
    route: Path
    walk: Path
    run: Path


class Council:
    """The marshal's working notes."""

    stream: Stream
    count: int
    ranking: Annotated[list[int], MOST_OPTIONS]
    totals: Annotated[list[float], MOST_OPTIONS]
    options: Annotated[list[Action], MOST_OPTIONS]
    saved: State


class Question:
    """A player's question about the unit in `World.action`, and its answer."""

    kind: int
    x: float
    y: float
    pitch: float  # of the grid, whose first point is x, y
    columns: int
    rows: int
    radius: float  # of the tray that a sight grid imagines at each point
    distance: int  # hundredths
    own_dice: int
    their_dice: int
    range_dice: int
    grid: Annotated[list[Single], GRID_SIDE * GRID_SIDE]


class Row:
    """A line of the event log. What `a` to `g` hold depends on `kind`; see `battle/decoding.py`."""

    kind: int
    unit: int
    a: int
    b: int
    c: int
    d: int
    e: int
    f: int
    g: int


class Outcome:
    """A finished battle, as a batch keeps it."""

    winner: Short
    ending: Short
    rounds: Short
    timed_out: bool
    went_first: Short
    points: Annotated[list[int], 2]
    lost: Annotated[list[Short], 2]  # wounds
    living: Annotated[list[Short], 2]  # miniatures
    activations: Short
    survivors: Annotated[list[Word], 2]  # a bit for each of the force's units, as listed


class UnitTotals:
    survived: int
    dealt: int  # wounds
    taken: int
    pools: int  # attack, defence and melee
    capped: int  # those that the cap cut
    wasted: int  # the dice that it cut


class Totals:
    """Sums over a run of battles. The maps hold a square for each force, row by row from the south-west."""

    units: Annotated[list[UnitTotals], ALL_UNITS]
    deaths: Annotated[list[int], 2 * MAP_SIDE * MAP_SIDE]  # of miniatures
    shots: Annotated[list[int], 2 * MAP_SIDE * MAP_SIDE]


class World:
    # The scenario
    width: float
    depth: float
    cap: int
    range_step: int  # hundredths
    best_cover: bool
    hits_by_face: bool
    round_limit: int
    to_the_finish: bool
    first: int
    random_deployment: bool
    point_worth: float  # to a commander, for each hundredth
    unit_count: int
    objective_count: int
    # `shapes` holds four runs: what affects sight or cover, then impassable, deep and difficult ground.
    first_solid: int
    first_deep: int
    first_difficult: int
    shape_count: int
    # The battle
    logging: bool
    counting: bool  # into `totals`
    row_count: int
    illegal_proposals: int  # illegal actions that commanders proposed; always 0 unless one has a bug
    dice: Dice
    queue: Annotated[list[int], MOST_MINIATURES]
    fates: Annotated[list[int], ALL_UNITS]
    state: State
    action: Action
    sighting: Sighting
    found: Path  # the last route
    plan: Plan
    objectives: Annotated[list[Objective], MOST_OBJECTIVES]
    rows: Annotated[list[Row], 2048]
    shapes: Annotated[list[Shape], MOST_SHAPES]
    edges: Annotated[list[Edge], MOST_EDGES]
    expected: Annotated[list[float], 2 * ALL_UNITS * (MOST_MINIATURES + 1) * POOL_SIZES * POOL_SIZES]
    totals: Totals
    question: Question
    council: Council
    search: Search
    sight_map: SightMap
