"""Choosing where to deploy.

The rules scatter both forces in their zones. They then take turns to place a unit, drawn by lot so that the order of
a list cannot matter. Until its turn comes, a unit's scattered place stands for wherever it might go.
"""

from skirmish.engine.commanders.baselines import any_waiting
from skirmish.engine.commanders.consequences.duels import turns_for
from skirmish.engine.commanders.consequences.muster import PER_POINT, muster
from skirmish.engine.commanders.consequences.places import weigh_place
from skirmish.engine.commanders.consequences.points import claim_of, gap_to, matters_to, whole_turns
from skirmish.engine.commanders.consequences.surroundings import look_around
from skirmish.engine.commanders.planner import Commander, Planner, begin_plan
from skirmish.engine.commanders.policy.network import DEPLOYMENT
from skirmish.engine.commanders.policy.scorer import begin_choice, draw, offer, rate
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.deploying import place_at_random, take_if_home
from skirmish.engine.rules.presence import recount
from skirmish.engine.rules.streams import FOR_PLACING, random_below
from skirmish.engine.space.geometry import smaller

_PLACES, _AT_THE_FRONT = 10, 7


@routine
def deploy(game: Game, state: State, planner: Planner) -> None:
    """A unit that has been placed is marked as having acted."""
    begin_plan(state, planner, FOR_PLACING)
    for number in range(state.unit_count):
        state.units[number].acted = game.units[number].placed
    recount(game, state)
    state.to_act = random_below(planner.stream, 2)
    while state.sides[0].waiting + state.sides[1].waiting:
        if state.sides[state.to_act].waiting:
            unit = state.units[any_waiting(game, state, planner.stream)]
            if planner.commanders[unit.side] != Commander.RANDOM:
                _place(game, state, planner, unit)
            unit.acted = True
            state.sides[unit.side].waiting -= 1
        state.to_act = 1 - state.to_act
    recount(game, state)


@kernel
def _place(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    policy, home, x, y = planner.policy, unit.stats.home, unit.x, unit.y
    policy.plain = planner.commanders[unit.side] == Commander.RUSH
    muster(game, state, planner)
    look_around(game, state, planner, unit)
    begin_choice(policy, DEPLOYMENT, unit.number, NOBODY)
    theirs = game.forces[1 - unit.side]
    dx, dy = theirs.camp_x - home.west - home.width / 2, theirs.camp_y - home.south - home.depth / 2
    for tried in range(_PLACES):
        if tried and not place_at_random(game, state, planner.stream, unit):
            break
        front_x = home.west + 0.001 + (home.width - 0.002) * (dx > 0) if abs(dx) > abs(dy) else unit.x
        front_y = unit.y if abs(dx) > abs(dy) else home.south + 0.001 + (home.depth - 0.002) * (dy > 0)
        if tried >= _PLACES - _AT_THE_FRONT and not take_if_home(game, state, unit, front_x, front_y):
            take_if_home(game, state, unit, (unit.x + front_x) / 2, (unit.y + front_y) / 2)
        _offer_place(game, state, planner, unit)
        unit.x, unit.y = x, y
    rate(policy)
    option = policy.options[draw(policy)]
    unit.x, unit.y = option.x, option.y


@kernel
def _offer_place(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """Where the unit now is, with the best objective that it could make for from there."""
    best, most, least = NOBODY, 0.0, 0.0
    for place in range(len(game.objectives)):
        if matters_to(game, state, unit, place):
            turns = turns_for(planner, unit, gap_to(game, state, unit, unit.x, unit.y, place)) + 1e-3
            worth = claim_of(game, state, planner, unit, place, turns).stake / (1 + turns)
            best, most, least = (place, worth, turns) if worth > most else (best, most, least)
    option = offer(planner.policy, NOBODY, best)
    option.x, option.y, effects = unit.x, unit.y, option.effects
    option.estimate = 0.3 * weigh_place(game, state, planner, unit, option, True) + 0.4 * most
    option.estimate += 0.01 / (1 + effects.nearest)
    if best != NOBODY:
        claim = claim_of(game, state, planner, unit, best, least)
        effects.points, effects.stake = PER_POINT * planner.values.point * claim.gain, PER_POINT * claim.stake
        effects.ahead_of_friends, effects.ahead_of_enemies = claim.ahead_of_friends, claim.ahead_of_enemies
        effects.turns, effects.progress = 0.5 * smaller(12.0, least), 0.5 * smaller(12.0, whole_turns(least))
        effects.leaves = game.objectives[best].is_exit
