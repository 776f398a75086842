"""Which enemy to shoot."""

from skirmish.engine.commanders.evaluation.attacks import main_weapon, prize, shot_harm
from skirmish.engine.commanders.planner import Planner
from skirmish.engine.commanders.policy.features import Target
from skirmish.engine.commanders.policy.lessons import note_factor
from skirmish.engine.commanders.policy.network import (
    FOR_TARGET,
    SHARPNESS,
    actor_backdrop,
    against,
    favour,
    rate,
)
from skirmish.engine.data.game import Game
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel
from skirmish.engine.rules.profiles import charge_of
from skirmish.engine.space.geometry import larger, length, smaller
from skirmish.engine.space.trays import measured

_WANTED = 2.5  # a factor for carriers and for threats to a vital unit, which are too rare to be learned


@kernel
def gap_from(unit: Unit, x: float, y: float, radius: float) -> float:
    return larger(0.0, length(x - unit.x, y - unit.y) - unit.radius - radius)


@kernel
def favour_targets(game: Game, state: State, planner: Planner, unit: Unit, x: float, y: float) -> None:
    """For a shot from x, y."""
    plan, policy, enemies = planner.plan, planner.policy, planner.musters[1 - unit.side]
    targets, wanted = 0, False
    for place in range(enemies.count):
        enemy = state.units[enemies.numbers[place]]
        plan.hopes[place], has_bounty = gap_from(enemy, x, y, unit.radius), plan.bounties[enemy.number] > 0
        plan.target_favour[enemy.number] = _WANTED if has_bounty else 1.0
        in_range = (enemy.contacts == 0) & (plan.hopes[place] <= unit.reach)
        targets, wanted = targets + in_range, wanted | (in_range & has_bounty)
    if targets < 2 or wanted:
        return
    shared = actor_backdrop(policy, FOR_TARGET, unit.number)
    for place in range(enemies.count):
        enemy, gap, target = state.units[enemies.numbers[place]], plan.hopes[place], Target()
        if enemy.contacts == 0 and gap <= unit.reach:
            harm = shot_harm(game, planner, unit, main_weapon(game, planner, unit, enemy, gap), enemy, measured(gap), 0)
            worth = harm * prize(planner, enemy) + 1e-9
            target.prior, target.kills = smaller(1.5, 10 * worth), harm / enemy.wounds_left
            target.gap, target.was_hit, target.can_charge = (
                smaller(1.5, 0.04 * gap),
                enemy.was_hit,
                gap <= charge_of(enemy),
            )
            target.is_quarry = enemy.number == plan.quarry
            hidden = shared + against(policy, FOR_TARGET, enemy.number)
            rating = rate(policy, FOR_TARGET, hidden, target, enemy.number, enemy.number)
            plan.target_favour[enemy.number] = favour(rating)
            note_factor(policy.lessons, SHARPNESS, worth)
