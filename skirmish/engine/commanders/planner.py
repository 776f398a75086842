"""A commander's own memory: what it knows of the scenario, and its notes for one activation. No rule sees it."""

from enum import auto
from typing import Annotated

from skirmish.engine.commanders.policy.record import Policy
from skirmish.engine.data.action import Path
from skirmish.engine.data.codes import STATS, Code
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.data.stats import Changes, Weapon
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.lanes import RUN
from skirmish.engine.jit.structs import Byte, Constant, Ref, Struct, Word
from skirmish.engine.rules.streams import Stream, open_stream, random_bits
from skirmish.engine.space.routes.search import Search
from skirmish.limits import HIGHEST_CAP, MOST_COUNTERS, MOST_OBJECTIVES, MOST_UNITS, MOST_WEAPONS

POOL_SIZES = HIGHEST_CAP + 1
MOST_FOES, MOST_PRIZES = 6, 8  # that a place is weighed against


class Commander(Code):
    VETERAN = auto()
    RUSH = auto()
    RANDOM = auto()
    MARSHAL = auto()


class UnitValue(Constant):
    """What is worked out about a unit before any battle."""

    share: float  # of its force's strength, in each wound
    heft: float  # the same, and more if it is vital
    wariness: float  # this and the next are by its stance, in log-odds
    boldness: float
    holds: bool  # its stance is never to move
    first_shot: int  # where its first weapon's matchups start in `Values.shots`
    tray_class: int  # in the sight map


class Matchup(Constant):
    """One weapon against one target."""

    table: int  # where its rows start in `Values.expected`
    scale: float  # for armour and damage


class Gist(Constant):
    """What holding a special comes to in a round, allowing for its rolls and conditions."""

    changes: Annotated[list[float], STATS]
    wounds: float  # that it loses
    points: float  # hundredths
    might: float  # what it does to others, as a share of the unit's own attacks


class Values(Constant):
    """The commanders' currency, in which a force is worth about 1."""

    point: float  # each hundredth
    has_spotters: bool
    units: list[UnitValue]
    shots: list[Matchup]  # by weapon, and then by target
    bouts: list[Matchup]  # by striker, and then by target
    expected: list[float]  # wounds, by body, living miniatures, dice rolled and dice that cancel
    gists: list[Gist]  # by special
    counters: Annotated[list[float], MOST_COUNTERS]  # what adding 1 is worth to the first force
    local: int  # the specials whose worth to a unit depends on where it stands
    hasty: bool  # some special lets a unit go further than its stats say
    shy: int  # those that ask whether it is in cover
    outward: int  # those that act on others nearby
    wary: int  # the bit of a unit's `going` with which harmful ground bars its way, or 0


class SightMap(Struct):
    """Sight between the cells of a grid, filled on demand and kept between battles."""

    cells: int  # this and the next three are 0 where sight is always worked out exactly
    columns: int
    middle: int
    per_inch: float
    classes: int
    radii: Annotated[list[float], 2]
    entries: list[Byte]


class Duel(Struct):
    """What one unit could do to an enemy, in wounds. It is kept until either moves or changes."""

    gap: float
    seen: bool
    weapon: int  # the likeliest
    least: float  # its ranges; the most is under 0 if there is no weapon
    most: float
    stride: float  # the move that may come before it shoots
    blind: float  # the share of a shot that is left with no line of sight now
    volley: float  # from close by
    shot: float  # were it to act now
    blow: float  # in a charge
    riposte: float  # which it would take in return
    dread: float  # a charge is feared less, the more it would cost the charger
    charge_reach: float
    menace: float  # the better attack, lessened by the turns that it would take to make


class Standing(Struct):
    """How a unit stands. Harm that it does is a share of the enemy's strength, and harm to it is in wounds."""

    x: float  # this and the next two are as its duels were last worked out
    y: float
    condition: int
    mood: Word
    per_wound: float
    prize: float  # the worth of a wound on it
    punch: float
    fire: float
    melee: float
    frailty: float
    nearest: float
    attack_now: float
    kills_now: float
    shot_at: Annotated[list[float], 2]  # by enemies yet to act, and by the rest
    charged: Annotated[list[float], 2]
    watchers: int
    holding: int  # a bit for each objective that it stands on
    held: float  # the hundredths that this adds to the projected lead
    held_at_end: float  # the part of those that is scored when the battle ends
    leaving: float  # those that it could yet score by an exit
    errand: float
    errand_turns: float
    decides: float
    rates: Annotated[list[float], STATS]  # what adding 1 to each stat is worth to it, for a round


class Contest(Struct):
    """For an objective, by force."""

    there: Annotated[list[int], 2]
    able: Annotated[list[int], 2]  # of those, to score it
    soonest: Annotated[list[float], 2]  # in turns
    next_soonest: Annotated[list[float], 2]


class Outlook(Struct):
    """For the force to act. Leads are in hundredths."""

    round: int
    rounds_left: int
    projected: float
    hoped: float
    on_offer: float
    margin: float  # in losses
    counts: Annotated[list[int], 2]  # by force, of the units on the table
    numbers: Annotated[list[int], ALL_UNITS]  # theirs, with the second force's from `MOST_UNITS` on
    contests: Annotated[list[Contest], MOST_OBJECTIVES]


class Gun(Struct):
    """A weapon against one target, ready to be tried from many places."""

    weapon: Ref[Weapon]
    row: int
    scale: float
    defence: int
    least: float
    most: float
    blind: float
    stride: float  # for an enemy's: the move that may come first. For its own: 1 if it may move at all
    ready: bool  # no special forbids it just now
    spends: bool  # a special's `uses`
    extra: float  # the worth of what specials do besides the wounds


class Foe(Struct):
    """An enemy that matters to the unit in hand. Harm is a share of the wounds of the unit that takes it."""

    unit: Ref[Unit]
    sight_row: int
    longest: float  # the gap beyond which it is of no account
    later: int  # 1 if it has acted
    gun: Gun
    dread: float  # of its charge
    charge_reach: float
    twice: float
    twice_reach: float
    worth: float  # of all its wounds
    pounce: float
    spotting: float
    own_gun_count: int
    own_guns: Annotated[list[Gun], MOST_WEAPONS]


class Prize(Struct):
    """An objective within the unit's reach."""

    x: float
    y: float
    reach: float
    gain: float
    worth: float
    ahead_of_friends: float
    ahead_of_enemies: float
    is_loot: bool
    zone: int  # the objective, if it has one


class Friends(Struct):
    """The nearest, side by side."""

    x: Annotated[list[float], RUN]
    y: Annotated[list[float], RUN]
    reach: Annotated[list[float], RUN]  # of a charge, squared
    melee: Annotated[list[float], RUN]
    worth: Annotated[list[float], RUN]
    decides: Annotated[list[float], RUN]


class Plan(Struct):
    """Where the unit is heading, and what is around it."""

    thorough: bool  # take no short cuts in finding the way
    pressing: bool  # a fight to the finish has stalled
    caution: float  # the worth of losing all of its wounds, times the share of fire that it would draw
    exposure: float  # the share of its wounds that it risks by ceasing to hide
    foe_count: int
    foes: Annotated[list[Foe], MOST_FOES]
    prize_count: int
    prizes: Annotated[list[Prize], MOST_PRIZES]
    friends: Friends
    hopes: Annotated[list[float], MOST_UNITS * MOST_WEAPONS]  # scratch, for picking the best few of anything
    minds_place: bool  # specials make some places better than others
    nowhere: float  # what they are worth to it far from everything
    changes_now: Changes
    nearest: int  # of its foes
    dashing: bool  # it has a goal, and an action that takes it further
    wary: bool  # the route goes round harmful ground
    heading: int  # the goal's option, or NOBODY
    has_goal: bool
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
    pull: float  # the worth of each turn's run towards it
    route: Path
    walk: Path
    run: Path
    spare: Path


class Planner(Struct):
    commanders: Annotated[list[Commander], 2]
    values: Values
    sight_map: SightMap
    search: Ref[Search]
    stream: Stream
    salt: int
    policy: Policy
    outlook: Outlook
    plan: Plan
    duels: list[Duel]  # by attacker, and then by target
    standings: Annotated[list[Standing], ALL_UNITS]


@kernel
def begin_plan(state: State, planner: Planner, purpose: int) -> None:
    open_stream(planner.stream, state.key, state.activations, purpose)
    bits = random_bits(planner.stream)
    planner.salt = bits >> 36
    planner.search.hand = 1.0 if bits & 1 else -1.0
    planner.policy.stream.counter = random_bits(planner.stream)


@kernel
def duel_of(planner: Planner, unit: Unit, enemy: Unit) -> Duel:
    return planner.duels[unit.number * len(planner.values.units) + enemy.number]


@kernel
def present(planner: Planner, side: int) -> range:
    """Places in the outlook's `numbers`."""
    return range(side * MOST_UNITS, side * MOST_UNITS + planner.outlook.counts[side])


@kernel
def take_hope(plan: Plan, count: int) -> int:
    """The place of the greatest of the first `hopes`, which is then struck out; -1 if none is over 0."""
    best, most = -1, 0.0
    for place in range(count):
        if plan.hopes[place] > most:
            best, most = place, plan.hopes[place]
    plan.hopes[max(0, best)] = 0.0
    return best


@kernel
def tie_break(planner: Planner, number: int) -> float:
    """A factor just over 1, drawn anew for each activation, so that no tie goes to whatever is listed first."""
    mixed = ((number + 1) * 40503 ^ planner.salt) * 48271 & 0xFFFFFFF
    return 1 + ((mixed ^ mixed >> 13) * 69621 >> 12 & 0xFFFF) * 1e-10
