"""What a unit might shoot, and with which weapon. Only the likeliest are looked at, as exact sight is dear."""

from skirmish.engine.commanders.consequences.attacks import fired, load_gun
from skirmish.engine.commanders.consequences.muster import PER_WORTH
from skirmish.engine.commanders.planner import Gun, Planner, take_hope, tie_break
from skirmish.engine.commanders.policy.network import TARGET
from skirmish.engine.commanders.policy.scorer import begin_choice, draw, offer, rate
from skirmish.engine.data.action import Action, end_of
from skirmish.engine.data.codes import NOBODY, Fault
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.actions import check_aim, may_fire
from skirmish.engine.space.geometry import smaller
from skirmish.engine.space.sight import aim_at
from skirmish.engine.space.trays import distance_from
from skirmish.limits import MOST_UNITS

_MOST_SHOTS = 5


@routine
def _offer_shots(game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float, most: int) -> int:
    """Returns how many there are."""
    plan, values, gun, arms = planner.plan, planner.values, Gun(), unit.stats.weapon_count
    count, first, moved = (
        planner.outlook.counts[1 - unit.side] * arms,
        (1 - unit.side) * MOST_UNITS,
        x != unit.x or y != unit.y,
    )
    for place in range(planner.outlook.counts[1 - unit.side]):
        enemy = state.units[planner.outlook.numbers[first + place]]
        distance, prize = (
            distance_from(unit, x, y, enemy),
            planner.standings[enemy.number].prize * tie_break(planner, place),
        )
        for weapon in range(arms):
            plan.hopes[place * arms + weapon] = 0.0
            if may_fire(unit, weapon, moved) and check_aim(unit, weapon, distance, enemy) == Fault.LEGAL:
                load_gun(game, values, unit, weapon, enemy, gun)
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
            load_gun(game, values, unit, weapon, enemy, gun)
            wounds = smaller(
                fired(game, values, gun, distance_from(unit, x, y, enemy) / 100, sighting.cover),
                float(enemy.wounds_left),
            )
            option, found = offer(planner.policy, enemy.number, NOBODY), found + 1
            is_scarce = gun.weapon.limited and unit.ammo[weapon] < planner.outlook.rounds_left
            option.weapon, option.cover, worth = weapon, sighting.cover, wounds * planner.standings[enemy.number].prize
            option.effects.dealt, option.effects.kills = PER_WORTH * worth, 2 * wounds / enemy.wounds_left
            option.effects.spends, option.effects.is_quarry = (
                is_scarce + 0.3 * unit.hidden + 2 * plan.exposure,
                enemy.number == plan.quarry,
            )
            option.estimate = worth * (0.75 if is_scarce else 1.0) - plan.caution * plan.exposure * (not plan.pressing)
    return found


@kernel
def has_shot(game: Game, state: State, planner: Planner, unit: Unit) -> bool:
    found = _offer_shots(game, state, planner, unit, unit.x, unit.y, 1)
    planner.policy.option_count -= found
    return found > 0


@routine
def choose_target(game: Game, state: State, planner: Planner, unit: Unit, action: Action) -> float:
    """For a shot at the end of the action's path. Returns its plain worth. It may hold fire, if a shot has a cost."""
    policy, (x, y), first, spends = planner.policy, end_of(action.path), planner.policy.option_count, False
    begin_choice(policy, TARGET, unit.number, NOBODY)
    if not (unit.firepower and _offer_shots(game, state, planner, unit, x, y, _MOST_SHOTS)):
        return 0.0
    for place in range(first, policy.option_count):
        spends |= policy.options[place].effects.spends > 0
    if spends and not planner.plan.pressing:
        option = offer(policy, NOBODY, NOBODY)
        option.effects.waits, option.weapon, option.cover = 1.0, 0, 0
    rate(policy)
    option = policy.options[draw(policy)]
    action.target, action.sighted, action.cover, action.weapon = option.subject, True, option.cover, option.weapon
    return option.estimate
