"""The commander that looks ahead.

It asks the veteran for several different actions, then plays each out many times on the same engine, with
veterans on both sides and dice of its own. The worse half is dropped after each pass. The budget is counted in
activations, never in seconds, so a seed gives the same battle on any machine.
"""

from skirmish.engine.commanders.judgement import begin_plan
from skirmish.engine.commanders.veteran import veteran
from skirmish.engine.data import codes
from skirmish.engine.data.records import MOST_OPTIONS, Action, State, World
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.actions import check_action, perform
from skirmish.engine.rules.movement import copy_path
from skirmish.engine.rules.rounds import pass_turn, wounds_lost
from skirmish.engine.rules.streams import FOR_LOOKING_AHEAD, branch, open_stream, random_below

_BUDGET = 12_000  # activations a decision, on a table the size of the benchmark's
_ROUNDS_AHEAD = 5
_WHIMS = 10
_BENEFIT_OF_DOUBT = 0.01  # to the veteran's own choice


@routine
def marshal(world: World) -> None:
    state, council = world.state, world.council
    side, logging, counting, by_hand = state.to_act, world.logging, world.counting, world.dice.by_hand
    world.logging = world.counting = world.dice.by_hand = False
    _copy_state(world, state, council.saved)
    _gather_options(world)
    key = council.stream.counter
    budget = _BUDGET * 17 // max(17, world.unit_count + world.shape_count // 2)
    passes = 1
    while 1 << passes < council.count:
        passes += 1
    alive, trial = council.count, 0
    while alive > 1:
        spent = 0
        while spent < budget // passes:
            trial += 1
            for place in range(alive):  # every option meets the same dice
                option = council.ranking[place]
                _copy_action(council.options[option], world.action)
                state.key = branch(key, trial)
                spent += _play_out(world)
                council.totals[option] += _worth(world, side) + _BENEFIT_OF_DOUBT * (option == 0)
                _copy_state(world, council.saved, state)
        _rank(world, alive)
        alive = (alive + 1) // 2
    _copy_action(council.options[council.ranking[0]], world.action)
    if council.ranking[0]:
        world.action.reason, world.action.about = codes.LOOKED_AHEAD, council.count
    world.logging, world.counting, world.dice.by_hand = logging, counting, by_hand


@kernel
def _gather_options(world: World) -> None:
    """The veteran's own choice, then what it would do with each unit on each of several whims."""
    state, council, whim = world.state, world.council, world.plan.whim
    side = state.sides[state.to_act]
    size, goals = (
        side.end_unit - side.first_unit,
        world.objective_count + world.unit_count - (side.end_unit - side.first_unit),
    )
    open_stream(council.stream, state.key, state.activation, FOR_LOOKING_AHEAD)
    first, council.count = random_below(council.stream, size), 0
    for attempt in range(1 + _WHIMS * size):
        begin_plan(world)
        if attempt:
            unit, kind = state.units[side.first_unit + (first + attempt) % size], (attempt - 1) // size
            if unit.acted or unit.status != codes.ON_TABLE or council.count == MOST_OPTIONS:
                continue
            whim.unit = unit.number
            whim.zeal = 9.0 if kind == 1 else -9.0 if kind >= 2 else 0.0
            whim.caution = 4.0 if kind == 3 else 0.2 if kind == 4 else 1.0
            whim.goal = random_below(council.stream, goals) if kind >= 5 else codes.NOBODY
        veteran(world)
        if _is_new(world):
            _copy_action(world.action, council.options[council.count])
            council.ranking[council.count], council.totals[council.count] = council.count, 0.0
            council.count += 1


@kernel
def _is_new(world: World) -> bool:
    action = world.action
    x, y = action.path.x[action.path.points - 1], action.path.y[action.path.points - 1]
    for place in range(world.council.count):
        option = world.council.options[place]
        dx, dy = option.path.x[option.path.points - 1] - x, option.path.y[option.path.points - 1] - y
        same = option.unit == action.unit and option.kind == action.kind and option.target == action.target
        if same and option.exit == action.exit and dx * dx + dy * dy < 2:
            return False
    return True


@kernel
def _play_out(world: World) -> int:
    """Take the action, and let veterans play on. Returns the activations that it took."""
    state = world.state
    start, last_round = state.activation, state.round_number + _ROUNDS_AHEAD
    while check_action(world) == codes.LEGAL:
        perform(world)
        pass_turn(world)
        if state.ending != codes.UNDECIDED or state.round_number > last_round:
            break
        begin_plan(world)
        veteran(world)
    return state.activation - start + 1


@kernel
def _worth(world: World, side: int) -> float:
    """A win is 1 and a loss is -1. The margin counts a little too, as it is far less noisy."""
    state = world.state
    (own_lost, own_total), (their_lost, their_total) = wounds_lost(world, side), wounds_lost(world, 1 - side)
    margin = their_lost / their_total - own_lost / own_total
    margin += (state.sides[side].points - state.sides[1 - side].points) * world.point_worth
    margin /= 0.5 + abs(margin)
    if state.ending == codes.UNDECIDED:
        return margin
    result = 0.0 if state.winner == codes.NOBODY else 1.0 if state.winner == side else -1.0
    return 0.6 * result + 0.4 * margin


@kernel
def _rank(world: World, count: int) -> None:
    ranking, totals = world.council.ranking, world.council.totals
    for sorted_count in range(1, count):
        place = sorted_count
        while place > 0 and totals[ranking[place]] > totals[ranking[place - 1]] + 1e-9:
            ranking[place], ranking[place - 1] = ranking[place - 1], ranking[place]
            place -= 1


@kernel
def _copy_action(source: Action, copy: Action) -> None:
    copy.kind, copy.unit, copy.target, copy.exit = source.kind, source.unit, source.target, source.exit
    copy.reason, copy.about = source.reason, source.about
    copy_path(source.path, copy.path)


@routine
def _copy_state(world: World, source: State, copy: State) -> None:
    copy.key, copy.activation, copy.round_number = source.key, source.activation, source.round_number
    copy.to_act, copy.last_hit_round = source.to_act, source.last_hit_round
    copy.ending, copy.winner, copy.timed_out = source.ending, source.winner, source.timed_out
    for side in range(2):
        copy.sides[side] = source.sides[side]
    for number in range(world.unit_count):
        copy.units[number] = source.units[number]
