"""What a unit might shoot, and with which weapon. Only the likeliest are looked at, as exact sight is dear."""

from skirmish.engine.commanders.consequences.attacks import fired, load_gun
from skirmish.engine.commanders.consequences.muster import PER_WORTH
from skirmish.engine.commanders.consequences.specials.standing import lives_through
from skirmish.engine.commanders.consequences.specials.worth import action_worth, besides, is_scarce
from skirmish.engine.commanders.planner import Gun, Planner, take_hope, tie_break
from skirmish.engine.commanders.policy.network import TARGET
from skirmish.engine.commanders.policy.scorer import begin_choice, draw, name_special, offer, rate
from skirmish.engine.data.action import Action, end_of
from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.aiming import actions_of, check_aim, may_fire, targets_of
from skirmish.engine.rules.bonuses import Stance, suppose
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.sight import aim_at
from skirmish.engine.space.trays import distance_from
from skirmish.limits import MOST_UNITS

_GRAVE = 0.6  # what it costs to lose a unit that decides the battle
_MOST_SHOTS, _MOST_SPECIALS, _MOST_TARGETS = 5, 6, 3


@routine
def _offer_shots(
    game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float, moved: bool, most: int
) -> int:
    """Returns how many there are."""
    plan, values, gun, arms = planner.plan, planner.values, Gun(), unit.stats.weapon_count
    count, first = planner.outlook.counts[1 - unit.side] * arms, (1 - unit.side) * MOST_UNITS
    for place in range(planner.outlook.counts[1 - unit.side]):
        enemy = state.units[planner.outlook.numbers[first + place]]
        distance, prize = (
            distance_from(unit, x, y, enemy),
            planner.standings[enemy.number].prize * tie_break(planner, place),
        )
        for weapon in range(arms):
            plan.hopes[place * arms + weapon] = 0.0
            if may_fire(unit, weapon, moved) and check_aim(game, state, unit, weapon, distance, enemy) == Fault.LEGAL:
                load_gun(game, state, values, unit, weapon, enemy, gun, False)
                plan.hopes[place * arms + weapon] = (
                    smaller(fired(game, values, gun, distance / 100, 0), float(enemy.wounds_left)) * prize
                )
    found = 0
    while found < most:
        place = take_hope(plan, count)
        if place < 0:
            break
        enemy, weapon = state.units[planner.outlook.numbers[first + place // arms]], place % arms
        sighting = aim_at(game, state, unit, unit.stats.weapons[weapon], x, y, enemy)
        if sighting.seen:
            enemy.screened = 1 if sighting.cover else -1
            load_gun(game, state, values, unit, weapon, enemy, gun, False)
            enemy.screened = 0
            wounds = smaller(
                fired(game, values, gun, distance_from(unit, x, y, enemy) / 100, sighting.cover),
                float(enemy.wounds_left),
            )
            option, found = offer(planner.policy, enemy.number, NOBODY), found + 1
            scarce = gun.weapon.limited and unit.ammo[weapon] < planner.outlook.rounds_left
            scarce = scarce or (gun.spends and planner.outlook.rounds_left > 1)
            option.weapon, option.cover, worth = weapon, sighting.cover, wounds * planner.standings[enemy.number].prize
            if game.has_specials:
                extra = besides(game, state, planner, unit, weapon, enemy, wounds, 0.0)
                worth, scarce = worth + extra, scarce or extra < -0.4 * worth
                option.peril = smaller(1.0, larger(0.0, -extra) / _GRAVE)
            option.effects.dealt, option.effects.kills = PER_WORTH * worth, 2 * wounds / enemy.wounds_left
            if option.peril > 0:
                option.effects.dealt *= lives_through(option) if worth > 0 else 1.0
                option.effects.kills *= lives_through(option)
            option.effects.spends, option.effects.is_quarry = (
                scarce + 0.3 * unit.hidden + 2 * plan.exposure,
                enemy.number == plan.quarry,
            )
            option.estimate = worth * (0.75 if scarce else 1.0) - plan.caution * plan.exposure * (not plan.pressing)
    return found


@routine
def _offer_specials(game: Game, state: State, planner: Planner, unit: Unit) -> int:
    """The best few that would do some good. Returns how many there are."""
    specials, found = actions_of(game, state, unit), 0
    while specials and found < _MOST_SPECIALS:
        special, specials = lowest_bit(specials), specials & specials - 1
        targets, scarce = targets_of(game, state, unit, special), is_scarce(game, state, planner, unit, special)
        for target in targets:
            worth = action_worth(game, state, planner, unit, special, target)
            planner.plan.hopes[target - targets.start] = worth * tie_break(planner, target)
        for _ in range(_MOST_TARGETS):
            place = take_hope(planner.plan, targets.stop - targets.start)
            if place < 0:
                break
            option, found = offer(planner.policy, targets.start + place, NOBODY), found + 1
            worth = action_worth(game, state, planner, unit, special, option.subject)
            name_special(planner.policy, option, special)
            option.weapon, option.cover, option.estimate = 0, 0, worth * (0.75 if scarce else 1.0)
            option.effects.dealt, option.effects.spends = PER_WORTH * worth, scarce
    return found


@kernel
def has_shot(game: Game, state: State, planner: Planner, unit: Unit) -> bool:
    found = _offer_shots(game, state, planner, unit, unit.x, unit.y, False, 1)
    planner.policy.option_count -= found
    return found > 0


@routine
def choose_target(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> float:
    """For a shot or a special action at the end of the action's path. Returns its plain worth.

    It may hold fire, if a shot has a cost.
    """
    policy, (x, y), first, spends = planner.policy, end_of(action.path), planner.policy.option_count, False
    begin_choice(policy, TARGET, unit.number, NOBODY)
    moved, here = (
        x != unit.x or y != unit.y,
        suppose(game, state, unit, Stance(x, y, unit.moved or action.path.points > 1)),
    )
    found = _offer_shots(game, state, planner, unit, x, y, moved, _MOST_SHOTS) if unit.firepower else 0
    found += _offer_specials(game, state, planner, unit) if game.has_specials else 0
    suppose(game, state, unit, here)
    if not found:
        return 0.0
    for place in range(first, policy.option_count):
        spends |= policy.options[place].effects.spends > 0 or policy.options[place].effects.dealt < 0
    if spends and not planner.plan.pressing:
        option = offer(policy, NOBODY, NOBODY)
        option.effects.waits, option.weapon, option.cover = 1.0, 0, 0
    rate(policy)
    option = policy.options[draw(policy)]
    action.target, action.sighted, action.cover, action.weapon = option.subject, True, option.cover, option.weapon
    action.special = option.special
    return option.estimate
