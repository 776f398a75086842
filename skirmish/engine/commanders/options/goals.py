"""Where a unit might head: for an objective, for an enemy, or nowhere."""

from skirmish.engine.commanders.consequences.duels import turns_for
from skirmish.engine.commanders.consequences.muster import PER_POINT, PER_WORTH
from skirmish.engine.commanders.consequences.places import weigh_place
from skirmish.engine.commanders.consequences.points import (
    NEVER,
    Claim,
    claim_of,
    gap_to,
    matters_to,
    place_of,
    result_of,
    whole_turns,
)
from skirmish.engine.commanders.consequences.specials.standing import lives_through, note_peril
from skirmish.engine.commanders.consequences.specials.worth import dash_of
from skirmish.engine.commanders.consequences.surroundings import spotting_worth
from skirmish.engine.commanders.options.spots import harm_at, list_spots
from skirmish.engine.commanders.planner import Planner, duel_of, take_hope, tie_break
from skirmish.engine.commanders.policy.network import GOAL
from skirmish.engine.commanders.policy.record import Option
from skirmish.engine.commanders.policy.scorer import begin_choice, offer
from skirmish.engine.data.codes import NOBODY
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.aiming import actions_of
from skirmish.engine.rules.profiles import run_of, walk_of
from skirmish.engine.space.geometry import larger, length, smaller
from skirmish.engine.space.movement import FAR, on_table
from skirmish.engine.space.routes.finding import distance_to_goal
from skirmish.engine.space.routes.search import aim
from skirmish.engine.space.trays import CHARGE_GAP
from skirmish.limits import MOST_UNITS

_MOST_OBJECTIVES, _MOST_ENEMIES, _MOST_LOOKS = 5, 3, 12
_FAINT = 1e-4


@kernel
def aim_at_goal(game: Game, planner: Planner, option: Option) -> None:
    aim(planner.search, option.x, option.y, option.near, FAR, option.subject != NOBODY)
    planner.search.about = option.objective if option.subject == NOBODY else len(game.objectives) + option.subject


@kernel
def _walk_to(game: Game, planner: Planner, unit: Unit, option: Option) -> float:
    """The crow's way is a poor guide among walls."""
    if planner.search.atlas.tangled:
        aim_at_goal(game, planner, option)
        return distance_to_goal(game, planner.search, unit)
    return larger(0.0, length(option.x - unit.x, option.y - unit.y) - option.near)


@kernel
def _note_turns(planner: Planner, option: Option, turns: float) -> None:
    option.effects.turns = 0.5 * smaller(turns, 12.0)
    option.effects.slack = 0.5 + larger(-3.0, planner.outlook.rounds_left - whole_turns(turns))


@routine
def list_goals(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """`rush` thinks only of enemies, and of how near they are."""
    plan, policy = planner.plan, planner.policy
    begin_choice(policy, GOAL, unit.number, NOBODY)
    if not policy.plain:
        _list_objectives(game, state, planner, unit)
    if plan.minds_place and not (policy.plain or plan.pressing):
        list_spots(game, state, planner, unit)
    if unit.contacts == 0:
        _list_enemies(game, state, planner, unit)
    if not (plan.pressing or policy.plain):
        option, outlook = offer(policy, NOBODY, NOBODY), planner.outlook
        option.effects.waits, option.effects.result = 1.0, result_of(outlook.projected, outlook.margin)
        option.estimate = 0.005 * option.effects.result


@kernel
def _list_objectives(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan, count, pace, doubt = planner.plan, len(game.objectives), 1.0, 1.0
    if planner.values.hasty:
        stride = walk_of(unit) + dash_of(game, state, unit, actions_of(game, state, unit))
        pace, doubt = smaller(1.0, run_of(unit) / (stride + 1e-9)) if run_of(unit) else 1.0, 0.6
    for place in range(count):
        turns = pace * turns_for(planner, unit, gap_to(game, state, unit, unit.x, unit.y, place))
        is_open = matters_to(game, state, unit, place) and not (plan.pressing and game.objectives[place].is_hold)
        hope = (game.objectives[place].points + 100) / (1 + turns) * tie_break(planner, place)
        plan.hopes[place] = hope * (is_open and whole_turns(turns * doubt) <= game.round_limit - state.round + 1)
    for _ in range(_MOST_OBJECTIVES):
        place = take_hope(plan, count)
        if place < 0:
            return
        option = offer(planner.policy, NOBODY, place)
        option.x, option.y = place_of(game, state, place, unit.x, unit.y)
        option.near = unit.radius + game.objectives[place].radius - 0.001
        is_there = gap_to(game, state, unit, unit.x, unit.y, place) <= 0
        turns = 0.0 if is_there else turns_for(planner, unit, _walk_to(game, planner, unit, option))
        if turns >= NEVER:
            planner.policy.option_count -= 1
            continue
        turns *= pace
        weigh_place(game, state, planner, unit, option, True)
        if option.peril > 0:
            _try_its_rim(game, state, planner, unit, option)
        claim, effects = (
            claim_of(game, state, planner, unit, place, smaller(turns, 9.0) if game.to_the_finish else turns),
            option.effects,
        )
        if option.peril > 0:
            claim = _if_it_lives(planner, claim, lives_through(option))
        effects.points, effects.result, effects.stake = (
            PER_POINT * planner.values.point * claim.gain,
            claim.result,
            PER_POINT * claim.stake,
        )
        effects.ahead_of_friends, effects.ahead_of_enemies = claim.ahead_of_friends, claim.ahead_of_enemies
        effects.leaves, effects.progress = game.objectives[place].is_exit, is_there
        _note_turns(planner, option, turns)
        option.estimate = 0.4 * claim.stake / (1 + 0.4 * turns)
        option.pull = larger(
            _FAINT * 100,
            claim.stake / (1 if game.objectives[place].is_loot else larger(1.0, planner.outlook.rounds_left - turns)),
        )


@routine
def _try_its_rim(game: Game, state: State, planner: Planner, unit: Unit, option: Option) -> None:
    """Specials make the middle of an objective dangerous, but part of it may be safe."""
    x, y, reach = option.x, option.y, option.near - 0.05
    least = harm_at(game, state, planner, unit, x, y)
    for dx, dy in ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)):
        harm = harm_at(game, state, planner, unit, x + dx * reach, y + dy * reach)
        if harm < least and on_table(game, unit, x + dx * reach, y + dy * reach):
            least, option.x, option.y, option.near = harm, x + dx * reach, y + dy * reach, 0.02
    option.effects.fire_later -= 2 * option.peril
    note_peril(planner, unit, option, least)


@kernel
def _if_it_lives(planner: Planner, claim: Claim, chance: float) -> Claim:
    result = chance * claim.result + (1 - chance) * result_of(planner.outlook.projected, planner.outlook.margin)
    return Claim(claim.gain * chance, result, claim.stake * chance, claim.ahead_of_friends, claim.ahead_of_enemies)


@kernel
def _attack_worth(state: State, planner: Planner, unit: Unit, enemy: Unit) -> tuple[float, float, bool]:
    """What a turn spent on this enemy would be worth, from how far, and whether in melee."""
    duel, prize = duel_of(planner, unit, enemy), planner.standings[enemy.number].prize
    shooting, spotting = duel.volley * prize, spotting_worth(state, planner, unit, enemy)
    in_melee = larger(
        0.1 * duel.blow * prize, 1.3 * duel.blow * prize - duel.riposte * planner.standings[unit.number].prize
    )
    if in_melee > larger(shooting, spotting):
        return in_melee, duel.charge_reach, True
    return larger(shooting, spotting), smaller(duel.most + duel.stride, 24.0) if shooting > spotting else 0.0, False


@kernel
def _list_enemies(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    plan, policy, count, first = (
        planner.plan,
        planner.policy,
        planner.outlook.counts[1 - unit.side],
        (1 - unit.side) * MOST_UNITS,
    )
    for place in range(count):
        enemy = state.units[planner.outlook.numbers[first + place]]
        worth = 1.0 if policy.plain else _attack_worth(state, planner, unit, enemy)[0] + _FAINT
        plan.hopes[place] = (
            worth / (1 + turns_for(planner, unit, duel_of(planner, unit, enemy).gap)) * tie_break(planner, place)
        )
    wanted = 2 * _MOST_ENEMIES if plan.thorough else _MOST_ENEMIES
    for _ in range(_MOST_LOOKS):
        place = take_hope(plan, count)
        if place < 0 or wanted == 0:
            return
        enemy = state.units[planner.outlook.numbers[first + place]]
        option, own, theirs = (
            offer(policy, enemy.number, NOBODY),
            duel_of(planner, unit, enemy),
            duel_of(planner, enemy, unit),
        )
        option.x, option.y, option.near = enemy.x, enemy.y, unit.radius + enemy.radius + CHARGE_GAP
        (worth, reach, in_melee), walk = (
            _attack_worth(state, planner, unit, enemy),
            _walk_to(game, planner, unit, option),
        )
        wanted -= walk < FAR
        if walk == FAR and unit.firepower:
            walk, worth, reach, in_melee = (
                1.5 * own.gap,
                own.volley * planner.standings[enemy.number].prize,
                own.most,
                False,
            )
        turns = turns_for(planner, unit, walk - reach * (own.seen or in_melee or walk > 2 * reach))
        effects, wounds = option.effects, own.blow if in_melee else own.volley
        effects.dealt, effects.kills, effects.melee = PER_WORTH * worth, 2 * wounds / enemy.wounds_left, in_melee
        effects.taken, effects.is_quarry = 2 * own.riposte * in_melee / unit.wounds_left, 1.0
        effects.fire_now, effects.charge_now = (
            2 * theirs.volley / unit.wounds_left,
            2 * theirs.dread / unit.wounds_left,
        )
        effects.helps, effects.exposed = PER_WORTH * spotting_worth(state, planner, unit, enemy), own.seen
        effects.nearest, effects.result = (
            smaller(4.0, own.gap / 12),
            result_of(planner.outlook.projected, planner.outlook.margin),
        )
        effects.ahead_of_enemies = (
            smaller(48.0, reach) - smaller(48.0, larger(theirs.most + theirs.stride, theirs.charge_reach))
        ) / 12
        if plan.minds_place and in_melee and not policy.plain:
            share = option.near / larger(option.near, length(enemy.x - unit.x, enemy.y - unit.y))
            x, y = enemy.x + (unit.x - enemy.x) * share, enemy.y + (unit.y - enemy.y) * share
            note_peril(planner, unit, option, 0.6 * harm_at(game, state, planner, unit, x, y))
        _note_turns(planner, option, turns + 1e-3)
        option.estimate = 1 / (1 + walk) if policy.plain else (0.7 * worth + _FAINT) / (1 + turns)
        option.pull = 0.4 * worth
