"""Goals, steps and routes that only specials give a reason for."""

from skirmish.engine.commanders.consequences.duels import turns_for
from skirmish.engine.commanders.consequences.muster import PER_POINT
from skirmish.engine.commanders.consequences.places import weigh_place
from skirmish.engine.commanders.consequences.points import place_of, result_of, whole_turns
from skirmish.engine.commanders.consequences.specials.standing import worth_at
from skirmish.engine.commanders.planner import Planner, take_hope
from skirmish.engine.commanders.policy.scorer import name_special, offer
from skirmish.engine.data.action import Path, copy_path
from skirmish.engine.data.codes import NOBODY, Status
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import When
from skirmish.engine.data.state import ALL_UNITS, State, Unit
from skirmish.engine.data.stats import Changes
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.profiles import run_of, walk_of
from skirmish.engine.rules.specials.conditions import parts_of
from skirmish.engine.rules.specials.moments import all_of
from skirmish.engine.space.areas import nearest_in
from skirmish.engine.space.geometry import larger, length, smaller
from skirmish.engine.space.movement import FAR
from skirmish.engine.space.routes.finding import find_route
from skirmish.engine.space.routes.search import aim, spare_crowds

_MOST_SPOTS, _STOPS_AHEAD = 3, 4
_INSIDE = 0.3  # inches past a place's edge


@routine
def _shortest_reach(game: Game, planner: Planner, unit: Unit) -> float:
    """The gap within which the unit's own specials act on another; FAR if none does."""
    least, specials = FAR, all_of(unit) & (planner.values.outward | game.book.at[When.ACTION])
    while specials:
        for place in parts_of(game, lowest_bit(specials)):
            part = game.book.parts[place]
            least = smaller(least, part.target.reach / 100) if part.has_target else least
            for listed in range(part.first_effect, part.end_effect):
                reach = game.book.effects[listed].group.reach
                least = smaller(least, reach / 100) if reach else least
        specials &= specials - 1
    return least


@kernel
def _spot(game: Game, state: State, unit: Unit, number: int, reach: float) -> tuple[float, float, float]:
    """A point and how near to come: for each unit, and then for each place."""
    if number < state.unit_count:
        other = state.units[number]
        return other.x, other.y, unit.radius + other.radius + larger(0.15, reach - 0.05)
    place = game.book.places[number - state.unit_count]
    if place.objective != NOBODY:
        x, y = place_of(game, state, place.objective, unit.x, unit.y)
        return x, y, unit.radius + game.objectives[place.objective].radius - 0.01
    x, y = nearest_in(game, place.area, unit.x, unit.y)
    deeper = _INSIDE / larger(1e-6, length(x - unit.x, y - unit.y))
    return x + (x - unit.x) * deeper, y + (y - unit.y) * deeper, 0.0


@routine
def _spot_worth(
    game: Game, state: State, planner: Planner, unit: Unit, number: int, reach: float
) -> tuple[float, float, int]:
    """For a turn spent there, the turns that it would take to begin, and the action."""
    x, y, near = _spot(game, state, unit, number, reach)
    span, changes = length(x - unit.x, y - unit.y), Changes()
    share, rates = larger(0.0, span - near) / larger(span, 1e-9), planner.standings[unit.number].rates
    action, boon, special = worth_at(
        game, state, planner, unit, unit.x + (x - unit.x) * share, unit.y + (y - unit.y) * share, changes, True
    )
    stats = changes.altered if number >= state.unit_count else 0
    while stats:
        more = changes.amounts[lowest_bit(stats)] - planner.plan.changes_now.amounts[lowest_bit(stats)] * (share > 0)
        boon, stats = boon + smaller(20.0, 1.0 * more) * rates[lowest_bit(stats)], stats & stats - 1
    turns = turns_for(planner, unit, span - near + (run_of(unit) - walk_of(unit)) * (action > 0)) * (share > 0)
    return action + boon, turns, special


@kernel
def _is_a_spot(game: Game, state: State, unit: Unit, number: int, reach: float) -> bool:
    if number < state.unit_count:
        return reach < FAR and number != unit.number and state.units[number].status == Status.ON_TABLE
    objective = game.book.places[number - state.unit_count].objective
    return objective == NOBODY or not state.markers[objective].taken


@routine
def list_spots(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Places where its specials, or the ground's, would do some good."""
    plan, outlook, reach = planner.plan, planner.outlook, _shortest_reach(game, planner, unit)
    count = min(state.unit_count + len(game.book.places), 2 * ALL_UNITS)
    anywhere = worth_at(game, state, planner, unit, -1e4, -1e4, Changes(), True)[0]
    for number in range(count):
        plan.hopes[number] = 0.0
        if _is_a_spot(game, state, unit, number, reach):
            worth, turns, _ = _spot_worth(game, state, planner, unit, number, reach)
            in_time = whole_turns(turns) <= game.round_limit - outlook.round + 1
            plan.hopes[number] = (worth - anywhere - 1e-4) / (1 + turns) * in_time
    for _ in range(_MOST_SPOTS):
        number = take_hope(plan, count)
        if number < 0:
            return
        option, (worth, turns, special) = (
            offer(planner.policy, NOBODY, NOBODY),
            _spot_worth(game, state, planner, unit, number, reach),
        )
        x, y, option.near = _spot(game, state, unit, number, reach)
        share = larger(0.0, 1 - option.near / larger(1e-9, length(x - unit.x, y - unit.y)))
        option.x, option.y = unit.x + (x - unit.x) * share, unit.y + (y - unit.y) * share
        weigh_place(game, state, planner, unit, option, True)
        option.x, option.y, effects = x, y, option.effects
        if special != NOBODY:
            name_special(planner.policy, option, special)
        stake = worth * larger(1.0, smaller(2.0, outlook.rounds_left - turns))
        effects.points = effects.stake = PER_POINT * stake
        effects.result, effects.progress = result_of(outlook.projected, outlook.margin), turns == 0
        effects.ahead_of_friends = effects.ahead_of_enemies = 2.0
        effects.turns = 0.5 * smaller(turns, 12.0)
        effects.slack = 0.5 + larger(-3.0, outlook.rounds_left - whole_turns(turns))
        option.estimate, option.pull = 0.6 * stake / (1 + 0.6 * turns), 0.7 * worth


@routine
def harm_at(game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float) -> float:
    return larger(0.0, -worth_at(game, state, planner, unit, x, y, Changes(), False)[1])


@kernel
def _harm_along(game: Game, state: State, planner: Planner, unit: Unit, route: Path) -> float:
    """At the next few places where a run would end."""
    harm, left, stops = 0.0, run_of(unit), 0
    for leg in range(1, route.points):
        dx, dy, done = route.x[leg] - route.x[leg - 1], route.y[leg] - route.y[leg - 1], 0.0
        span = length(dx, dy)
        while span - done > left and stops < _STOPS_AHEAD:
            done, left, stops = done + left, run_of(unit), stops + 1
            x, y = route.x[leg - 1] + dx * done / span, route.y[leg - 1] + dy * done / span
            harm += harm_at(game, state, planner, unit, x, y)
        left -= span - done
    return harm


@routine
def shun_harm(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Go round harmful ground, if that costs less than stopping in it."""
    plan, search, going = planner.plan, planner.search, unit.going
    harm = _harm_along(game, state, planner, unit, plan.route)
    if harm > 0:
        unit.going |= planner.values.wary
        aim(search, plan.goal_x, plan.goal_y, plan.goal_near, FAR, plan.quarry != NOBODY)
        spare_crowds(search, plan.thorough)
        found = find_route(game, state, search, unit, plan.spare)
        unit.going, delay = going, turns_for(planner, unit, plan.spare.cost - plan.route.cost)
        is_in_time = turns_for(planner, unit, plan.spare.cost) <= planner.outlook.rounds_left
        if found and (harm > delay * plan.pull or (is_in_time and 4 * harm > delay * plan.pull)):
            copy_path(plan.spare, plan.route)
            plan.wary, plan.held = True, search.held
