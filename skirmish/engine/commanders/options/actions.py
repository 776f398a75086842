"""What a unit might do with its activation: stay, move, leave, charge, fight on or withdraw."""

from skirmish.engine.commanders.consequences.attacks import exchange
from skirmish.engine.commanders.consequences.duels import mobility, turns_for
from skirmish.engine.commanders.consequences.muster import PER_POINT, PER_WORTH
from skirmish.engine.commanders.consequences.places import weigh_place, weigh_points
from skirmish.engine.commanders.consequences.points import claim_of, whole_turns
from skirmish.engine.commanders.consequences.specials.standing import lives_through
from skirmish.engine.commanders.consequences.specials.worth import besides, dash_of
from skirmish.engine.commanders.options.heading import gained, is_at_goal
from skirmish.engine.commanders.options.moves import add_move, list_along_route, list_escapes, list_steps
from skirmish.engine.commanders.options.paths import may_charge
from skirmish.engine.commanders.options.spots import harm_at
from skirmish.engine.commanders.options.targets import has_shot
from skirmish.engine.commanders.planner import Planner, duel_of, present
from skirmish.engine.commanders.policy.network import MOVE
from skirmish.engine.commanders.policy.record import Option, Way
from skirmish.engine.commanders.policy.scorer import begin_choice, name_special, offer, rate
from skirmish.engine.data.codes import NOBODY, ActionKind
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import may_exit
from skirmish.engine.rules.combat import fiercest_contact
from skirmish.engine.rules.profiles import walk_of
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.trays import CONTACT, in_contact


@routine
def list_actions(game: Game, state: State, planner: Planner, unit: Unit) -> None:
    """And rate them. A unit that is pressing on may only close in or attack, or nobody would ever finish a fight."""
    plan, policy, first = planner.plan, planner.policy, planner.policy.option_count
    begin_choice(policy, MOVE, unit.number, plan.heading)
    if not unit.contacts and (not plan.pressing or plan.route.points == 1 or has_shot(game, state, planner, unit)):
        add_move(planner, Way.STAY, ActionKind.ADVANCE, NOBODY, unit.x, unit.y)
    if walk_of(unit) * mobility(planner, unit) > 0:
        if plan.route.points > 1:
            list_along_route(game, state, planner, unit)
        on_the_way = policy.option_count
        if not plan.pressing:
            list_steps(game, state, planner, unit)
        if plan.minds_place and not plan.pressing:
            list_escapes(game, state, planner, unit, first, on_the_way)
    else:
        on_the_way = policy.option_count
    moves = policy.option_count
    list_bouts(state, planner, unit)
    parting = _parting_blow(game, state, planner, unit) if unit.contacts and state.mover == NOBODY else (0.0, 0.0)
    for place in range(first, policy.option_count):
        _weigh(game, state, planner, unit, policy.options[place], place >= moves, parting)
    for place in range(first, on_the_way if state.mover == NOBODY else 0):
        if _list_exit(game, state, planner, unit, policy.options[place]):
            break
    rate(policy)
    value = planner.values.units[unit.number]
    has_stance = value.wariness + value.boldness > 0 and not policy.learning  # or a drill would learn to undo it
    for place in range(first, policy.option_count if has_stance else 0):
        effects = policy.options[place].effects
        danger = effects.fire_now + effects.fire_later + effects.charge_now + effects.charge_later + effects.taken
        lean = value.boldness * (effects.progress + effects.melee) - value.wariness * danger / (1 + danger)
        policy.options[place].score += lean / policy.temperature


@kernel
def list_bouts(state: State, planner: Planner, unit: Unit) -> None:
    plan, quarry = planner.plan, planner.plan.quarry
    for place in range(plan.foe_count + 1):
        number = plan.foes[place].unit.number if place < plan.foe_count else quarry
        quarry = NOBODY if number == quarry else quarry
        if number == NOBODY:
            continue
        enemy = state.units[number]
        if unit.contacts and in_contact(unit, enemy):
            add_move(planner, Way.STAY, ActionKind.FIGHT, number, unit.x, unit.y)
        elif not unit.contacts and mobility(planner, unit) and may_charge(unit, enemy):
            gap = duel_of(planner, unit, enemy).gap
            share = gap / (gap + unit.radius + enemy.radius)
            x, y = unit.x + (enemy.x - unit.x) * share, unit.y + (enemy.y - unit.y) * share
            add_move(planner, Way.CHARGE, ActionKind.CHARGE, number, x, y)


@routine
def bout_with(game: Game, state: State, planner: Planner, unit: Unit, enemy: Unit) -> tuple[float, float]:
    """The wounds dealt and taken, with the support that both have now. A unit that is free would be charging."""
    return exchange(game, state, planner.values, unit, enemy, False)


@kernel
def _parting_blow(game: Game, state: State, planner: Planner, unit: Unit) -> tuple[float, float]:
    """The wounds that withdrawing would cost, and the worth of the shots that it would give to friends."""
    enemy, shots = state.units[fiercest_contact(game, state, unit)], 0.0
    for place in present(planner, unit.side) if enemy.contacts == 1 else range(0):
        friend = state.units[planner.outlook.numbers[place]]
        shots += duel_of(planner, friend, enemy).shot * (friend.contacts == 0 and not friend.acted)
    return bout_with(game, state, planner, unit, enemy)[1], 0.5 * shots * planner.standings[enemy.number].prize


@kernel
def _weigh(
    game: Game, state: State, planner: Planner, unit: Unit, option: Option, is_bout: bool, parting: tuple[float, float]
) -> None:
    plan, effects, own_prize = planner.plan, option.effects, planner.standings[unit.number].prize
    worth = weigh_place(game, state, planner, unit, option, option.kind == ActionKind.ADVANCE)
    if is_bout:
        enemy = state.units[option.subject]
        (dealt, taken), prize = bout_with(game, state, planner, unit, enemy), planner.standings[enemy.number].prize
        theirs = planner.standings[enemy.number]
        silenced = smaller(theirs.attack_now, theirs.fire) * (enemy.contacts == unit.contacts)
        worth = (
            1.4 * dealt * prize
            + 0.5 * silenced
            - taken * own_prize
            - 0.5 * plan.caution * (effects.charge_now + effects.charge_later)
        )
        effects.dealt, effects.kills, effects.taken = (
            PER_WORTH * dealt * prize,
            2 * dealt / enemy.wounds_left,
            2 * taken / unit.wounds_left,
        )
        effects.melee, effects.is_quarry, effects.prospect = 1.0, enemy.number == plan.quarry, 0.0
        effects.helps += PER_WORTH * silenced
        if game.has_specials:
            extra = besides(game, state, planner, unit, NOBODY, enemy, dealt, taken)
            worth += extra - (harm_at(game, state, planner, unit, option.x, option.y) if plan.minds_place else 0.0)
            effects.dealt += PER_WORTH * extra
            option.peril = larger(option.peril, smaller(1.0, -extra / (own_prize * unit.wounds_left)))
    elif unit.contacts:
        worth += parting[1] - parting[0] * own_prize
        effects.taken, effects.helps = 2 * parting[0] / unit.wounds_left, effects.helps + PER_WORTH * parting[1]
    inches = (
        plan.walk.cost
        if option.way == Way.WALK
        else plan.run.cost
        if option.way == Way.RUN
        else gained(plan, option.x, option.y)
    )
    if option.special != NOBODY:
        name_special(planner.policy, option, option.special)
        if plan.dashing:
            inches = smaller(plan.route.cost, inches + dash_of(game, state, unit, 1 << option.special))
    if plan.has_goal:
        left = (
            0.0 if is_at_goal(plan, option.x, option.y) else turns_for(planner, unit, plan.route.cost - inches) + 1e-3
        )
        progress = larger(-2.0, smaller(2.0, turns_for(planner, unit, abs(inches)) * (1 if inches > 0 else -1)))
        progress *= lives_through(option)
        left = larger(left, 12 * (1 - lives_through(option)))
        effects.progress, effects.turns = progress, 0.5 * smaller(12.0, whole_turns(left))
        effects.slack = 0.5 + larger(-3.0, planner.outlook.rounds_left - 1 - whole_turns(left))
        worth += plan.pull * progress * (planner.outlook.rounds_left > 1)
    effects.waits, effects.runs = option.way == Way.STAY, option.kind == ActionKind.RUN
    if unit.hidden and option.kind != ActionKind.ADVANCE:
        effects.spends, worth = 0.3 + 2 * plan.exposure, worth - plan.caution * plan.exposure
    is_clear = is_bout or effects.nearest * 12 > CONTACT - 0.005
    option.estimate = (
        worth + weigh_points(game, planner, unit, option, not is_bout) + 1e-4 * effects.waits - (not is_clear)
    )


@kernel
def _list_exit(game: Game, state: State, planner: Planner, unit: Unit, move: Option) -> bool:
    """Leaving the table at the end of this move, by the richest exit there."""
    best = NOBODY
    for place in range(len(game.objectives)):
        is_richer = best == NOBODY or game.objectives[place].points > game.objectives[best].points
        if may_exit(game, state, unit, move.x, move.y, game.objectives[place]) and is_richer:
            best = place
    if best != NOBODY:
        option, claim = offer(planner.policy, NOBODY, best), claim_of(game, state, planner, unit, best, 0.001)
        option.way, option.kind, option.x, option.y = move.way, move.kind, move.x, move.y
        effects, held = option.effects, planner.standings[unit.number].held
        effects.leaves, effects.taken, effects.result, effects.stake = (
            1.0,
            move.effects.taken,
            claim.result,
            PER_WORTH * claim.stake,
        )
        effects.points, effects.slack = (
            PER_POINT * planner.values.point * (claim.gain - held),
            planner.outlook.rounds_left - 0.5,
        )
        option.estimate = claim.stake - (claim.stake <= 0.002) * planner.plan.caution
    return best != NOBODY
