"""The points to come: who is racing for each objective, and what one unit can do about it. All are in hundredths."""

from typing import NamedTuple

from skirmish.engine.commanders.consequences.duels import turns_for
from skirmish.engine.commanders.planner import Outlook, Planner, present
from skirmish.engine.data.codes import NOBODY, Ending
from skirmish.engine.data.game import Game, Objective
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import floor, pick
from skirmish.engine.rules.loot import may_fetch
from skirmish.engine.rules.victory import may_score, share_lost
from skirmish.engine.space.areas import has_zone, nearest_in
from skirmish.engine.space.geometry import larger, length, smaller

HORIZON = 12  # rounds
NEVER = 99.0  # turns
_MARGIN = 0.2  # the part of a reward that goes by the margin, so that a lost cause is still fought well


class Claim(NamedTuple):
    """What comes of a unit's going to an objective."""

    gain: float  # to the projected lead
    result: float
    stake: float  # its plain worth, allowing for friends
    ahead_of_friends: float  # in turns
    ahead_of_enemies: float


@kernel
def sign(number: float) -> float:
    return pick(number > 1e-9, 1.0, 0.0) - pick(number < -1e-9, 1.0, 0.0)


@kernel
def result_of(lead: float, margin: float) -> float:
    """A lead in losses is less sure than one in points."""
    return pick(abs(lead) > 1e-9, sign(lead), 0.5 * sign(margin))


@kernel
def whole_turns(turns: float) -> float:
    return -floor(1e-4 - smaller(turns, NEVER))


@routine
def reward(game: Game, state: State, planner: Planner) -> float:
    """The first force's, from -1 to 1, once the battle is over."""
    margin = share_lost(game, state, 1) - share_lost(game, state, 0)
    margin += (state.sides[0].points - state.sides[1].points) * planner.values.point
    result = 0.0 if state.ending == Ending.DRAW else 1.0 - 2 * state.winner
    return result + _MARGIN * (margin / (0.5 + abs(margin)) - result)


@kernel
def matters_to(game: Game, state: State, unit: Unit, place: int) -> bool:
    objective = game.objectives[place]
    if objective.is_loot:
        return may_fetch(game, state, unit, place)
    is_wanted = may_score(unit, objective) | (objective.is_hold & objective.open_to_side[1 - unit.side])
    return is_wanted & (not state.markers[place].used_up)


@kernel
def gap_to(game: Game, state: State, unit: Unit, x: float, y: float, place: int) -> float:
    there_x, there_y = place_of(game, state, place, x, y)
    return length(there_x - x, there_y - y) - unit.radius - game.objectives[place].radius - 0.004


@kernel
def place_of(game: Game, state: State, place: int, x: float, y: float) -> tuple[float, float]:
    """Where an objective is; for a zone, the part that is nearest to x, y."""
    if has_zone(game.objectives[place]):
        return nearest_in(game, game.objectives[place].zone, x, y)
    return state.markers[place].x, state.markers[place].y


@kernel
def _scorings(outlook: Outlook, objective: Objective, turns: float) -> float:
    """How often it would score for a unit that needs so many turns, counting this round's."""
    first = larger(1.0 + max(0, objective.from_round - outlook.round), whole_turns(turns))
    rounds = larger(0.0, outlook.rounds_left + 1 - first)
    return rounds if objective.is_hold and not objective.at_end else smaller(1.0, rounds)


@kernel
def _swing(there: int, able: int, their_there: int, their_able: int) -> int:
    return int((able > 0) & (their_there == 0)) - int((their_able > 0) & (there == 0))


@kernel
def _gain_by_holding(game: Game, planner: Planner, unit: Unit, place: int) -> int:
    """Each time that it scores, against the unit's being elsewhere."""
    contest, own, theirs = planner.outlook.contests[place], unit.side, 1 - unit.side
    is_there, is_able = (
        planner.standings[unit.number].holding >> place & 1,
        int(may_score(unit, game.objectives[place])),
    )
    there, able = contest.there[own] - is_there, contest.able[own] - is_there * is_able
    enemies, able_enemies = contest.there[theirs], contest.able[theirs]
    swing = _swing(there + 1, able + is_able, enemies, able_enemies) - _swing(there, able, enemies, able_enemies)
    return swing * game.objectives[place].points


@kernel
def count_points(game: Game, state: State, planner: Planner) -> None:
    outlook, side = planner.outlook, state.to_act
    outlook.projected = state.sides[side].points - state.sides[1 - side].points
    outlook.on_offer = hoped = 0.0
    for place in range(len(game.objectives)):
        objective, contest = game.objectives[place], outlook.contests[place]
        _run_race(game, state, planner, place)
        points = objective.points * _scorings(outlook, objective, 0.0)
        if objective.is_hold:
            outlook.projected += points * _swing(
                contest.there[side], contest.able[side], contest.there[1 - side], contest.able[1 - side]
            )
        if smaller(contest.soonest[0], contest.soonest[1]) <= outlook.rounds_left:
            outlook.on_offer += points
            hoped += points * objective.is_loot * sign(contest.soonest[1 - side] - contest.soonest[side])
    for force in range(2):
        for listed in present(planner, force):
            unit = state.units[outlook.numbers[listed]]
            standing, way = planner.standings[unit.number], 1 - 2 * (force != side)
            for place in range(len(game.objectives) if standing.holding else 0):
                if standing.holding >> place & 1:
                    gain = _gain_by_holding(game, planner, unit, place)
                    standing.held += gain * _scorings(outlook, game.objectives[place], 0.0)
                    standing.held_at_end += gain * game.objectives[place].at_end
            outlook.projected += way * carried(game, unit)
            hoped += way * standing.leaving
    outlook.hoped = outlook.projected + hoped


@kernel
def carried(game: Game, unit: Unit) -> int:
    return 0 if unit.carrying == NOBODY else game.objectives[unit.carrying].points


@kernel
def _run_race(game: Game, state: State, planner: Planner, place: int) -> None:
    """While the forces deploy, only units that have been placed count."""
    outlook, objective, contest = planner.outlook, game.objectives[place], planner.outlook.contests[place]
    for side in range(2):
        there, able, soonest, next_soonest = 0, 0, NEVER, NEVER
        for listed in present(planner, side):
            unit = state.units[outlook.numbers[listed]]
            standing, gap = planner.standings[unit.number], gap_to(game, state, unit, unit.x, unit.y, place)
            holds = objective.is_hold & (gap <= 0) & (not state.markers[place].used_up)
            there, able = there + holds, able + (holds & may_score(unit, objective))
            standing.holding |= int(holds) << place
            if not matters_to(game, state, unit, place) or not (state.round or unit.acted):
                continue
            turns = pick(holds, 0.0, turns_for(planner, unit, gap) + 1e-3 + (unit.acted & (state.round > 0)))
            soonest, next_soonest = smaller(soonest, turns), smaller(next_soonest, larger(soonest, turns))
            points = objective.points * _scorings(outlook, objective, turns)
            standing.leaving = larger(standing.leaving, points * objective.is_exit)
            if not holds and points / (1 + turns) > standing.errand:
                standing.errand, standing.errand_turns = points / (1 + turns), turns
        contest.there[side], contest.able[side] = there, able
        contest.soonest[side], contest.next_soonest[side] = soonest, next_soonest


@routine
def claim_of(game: Game, state: State, planner: Planner, unit: Unit, place: int, turns: float) -> Claim:
    """For the unit in hand, which would take so many turns to get there."""
    outlook, objective, standing = planner.outlook, game.objectives[place], planner.standings[unit.number]
    contest, point, scorings = outlook.contests[place], planner.values.point, _scorings(outlook, objective, turns)
    own = turns_for(planner, unit, gap_to(game, state, unit, unit.x, unit.y, place)) + 2e-3
    friend = (
        contest.next_soonest[unit.side]
        if state.round and own >= contest.soonest[unit.side] >= own - 3e-3
        else contest.soonest[unit.side]
    )
    gain, lead = objective.points * scorings, outlook.projected - standing.held
    stake = gain * point
    if objective.is_exit:
        stake += (0.5 * carried(game, unit) * point - 3 * standing.punch + 0.002) * scorings
        side = state.sides[unit.side]
        if side.on_table + side.reserves == 1 and scorings:  # the battle would end
            lead = _lead_at_the_end(game, state, planner, unit) + gain
            return Claim(gain, 2 * result_of(lead, outlook.margin), sign(result_of(lead, outlook.margin)), 0.0, 0.0)
        stake *= 1.0 if outlook.hoped >= 0 else 0.2
    else:
        gain = _gain_by_holding(game, planner, unit, place) * scorings if objective.is_hold else gain
        stake *= 0.3 if friend == 0 else 0.5 if friend < turns else 0.8 if friend <= outlook.rounds_left else 1.0
    enemy, friend = contest.soonest[1 - unit.side], friend if friend <= outlook.rounds_left else NEVER
    return Claim(
        gain, result_of(lead + gain, outlook.margin), stake, smaller(3.0, friend - turns), smaller(3.0, enemy - turns)
    )


@kernel
def _lead_at_the_end(game: Game, state: State, planner: Planner, unit: Unit) -> float:
    """If the unit left now, and no objective scored another round."""
    outlook, side = planner.outlook, unit.side
    lead = outlook.projected - planner.standings[unit.number].held_at_end
    for place in range(len(game.objectives)):
        objective, contest = game.objectives[place], outlook.contests[place]
        if objective.is_hold and not objective.at_end:
            swing = _swing(contest.there[side], contest.able[side], contest.there[1 - side], contest.able[1 - side])
            lead -= swing * objective.points * outlook.rounds_left
    return lead
