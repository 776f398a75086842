"""The plain worth of a special's acting, to the force whose turn it is."""

from skirmish.engine.commanders.consequences.attacks import fired, load_gun
from skirmish.engine.commanders.consequences.duels import turns_for
from skirmish.engine.commanders.consequences.points import result_of
from skirmish.engine.commanders.planner import Gun, Planner, duel_of
from skirmish.engine.data.codes import NOBODY, STATS, Fault, Stat, Status, stat_bits
from skirmish.engine.data.game import Game
from skirmish.engine.data.specials import Effect, Part, Verb, When, Whom
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.jit.primitives import lowest_bit
from skirmish.engine.rules.aiming import check_special, targets_of
from skirmish.engine.rules.profiles import melee_dice
from skirmish.engine.rules.specials.changes import in_hand
from skirmish.engine.rules.specials.conditions import candidates, holds, is_at, parts_of, uses_left
from skirmish.engine.rules.specials.effects import is_for_units, missing_wounds, next_summoned, pushed_to, would_act
from skirmish.engine.rules.specials.moments import all_of
from skirmish.engine.space.areas import reaches_objective
from skirmish.engine.space.geometry import larger, smaller
from skirmish.engine.space.trays import distance_from

DECISIVE = 1.5
# These count whether or not the unit has yet to act.
_STANDING = stat_bits(Stat.DEFENCE, Stat.ARMOUR, Stat.AGILITY, Stat.FEAR, Stat.STRIKES_FIRST, Stat.CANNOT_SCORE)


@routine
def rate_stats(game: Game, planner: Planner, unit: Unit) -> None:
    """By what the unit is likely to do and suffer in a round."""
    own, point, rates = planner.standings[unit.number], planner.values.point, planner.standings[unit.number].rates
    nearness, whole = own.punch / (larger(own.fire, own.melee) + 1e-9), float(unit.wounds_left)
    fire, melee = own.fire * nearness, own.melee * nearness * (1.0 if own.melee > own.fire or unit.contacts else 0.3)
    shot_at = own.prize * smaller(whole, own.shot_at[0] + own.shot_at[1] + 0.1 * own.frailty)
    struck = own.prize * smaller(whole, own.charged[0] + own.charged[1] + 0.1 * own.frailty)
    going = 0.5 * own.errand * point + 0.4 * melee * (unit.contacts == 0) + 0.004
    rates[Stat.ATTACK], rates[Stat.MELEE] = (
        fire / max(2, unit.firepower),
        (melee + struck / 2) / max(2, melee_dice(unit)),
    )
    rates[Stat.DEFENCE], rates[Stat.ARMOUR] = 0.15 * shot_at, (shot_at + struck) / 6
    rates[Stat.AGILITY], rates[Stat.STRIKES_FIRST] = -0.35 * (shot_at + struck), 0.3 * struck
    rates[Stat.PIERCE], rates[Stat.DAMAGE] = 0.1 * (fire + melee), 0.4 * (fire + melee)
    rates[Stat.REROLL], rates[Stat.HITS] = 0.08 * (fire + melee), 0.35 * (fire + melee)
    rates[Stat.MOVE], rates[Stat.RANGE] = going / (100 * larger(3.0, unit.stats.move)), fire / 2400
    rates[Stat.FEAR] = -0.1 * (unit.fear > 0) * (shot_at + struck + own.prize * whole * unit.was_hit)
    rates[Stat.CANNOT_SHOOT], rates[Stat.CANNOT_CHARGE] = -fire, -melee * (unit.contacts == 0)
    rates[Stat.CANNOT_MOVE], rates[Stat.CANNOT_RUN] = -1.5 * going - melee * (unit.contacts == 0), -0.5 * going
    scoring = 0.3 * own.errand
    for number in range(len(game.objectives)):  # whether or not it is barred from them just now
        objective = game.objectives[number]
        is_there = objective.is_hold and reaches_objective(game, unit, unit.x, unit.y, objective)
        scoring += objective.points * ((is_there and objective.open_to[unit.number]) or unit.carrying == number)
    rates[Stat.CANNOT_SCORE], rates[Stat.CANNOT_CARRY] = -scoring * point, -0.3 * own.errand * point
    rates[Stat.CHARGE_MOVE], rates[Stat.SEES], rates[Stat.IGNORES] = melee / 2000, -0.3 * fire, 0.1 * going


@kernel
def _way(state: State, side: int) -> float:
    return 1.0 if side == state.to_act else -1.0


@routine
def holding_worth(planner: Planner, unit: Unit, special: int, rounds: float, has_acted: bool) -> float:
    """To the unit's own force. Later rounds are less sure."""
    gist, own = planner.values.gists[special], planner.standings[unit.number]
    rounds = smaller(rounds, float(planner.outlook.rounds_left))
    turns = smaller(3.0, larger(0.0, rounds - has_acted))
    rounds, turns = smaller(rounds, 0.3 + 0.7 * smaller(4.0, rounds)), smaller(turns, 0.3 + 0.7 * turns)
    acting, standing = gist.might * own.punch, 0.0
    for stat in range(STATS):
        if _STANDING >> stat & 1:
            standing += gist.changes[stat] * own.rates[stat]
        else:
            acting += gist.changes[stat] * own.rates[stat]
    lost = smaller(float(unit.wounds_left), larger(gist.wounds * rounds, unit.wounds_left - unit.stats.wounds - 0.3))
    acting = larger(acting, -1.5 * own.punch - own.errand * planner.values.point - 0.01)
    return acting * turns + (standing + gist.points * planner.values.point) * rounds - lost * own.prize


@routine
def _ground_worth(game: Game, state: State, planner: Planner, unit: Unit) -> float:
    """Of what it stands on, for a round."""
    worth = 0.0
    for number in range(len(game.objectives)):
        objective = game.objectives[number]
        if objective.is_hold and reaches_objective(game, unit, unit.x, unit.y, objective):
            worth += objective.points * planner.values.point * (0.7 if unit.acted else 0.2)
    for number in range(len(game.book.places)):
        lends = game.book.places[number].lends if is_at(game, state, unit, game.book.places[number]) else 0
        while lends:
            worth += holding_worth(planner, unit, lowest_bit(lends), 1.0, unit.acted)
            lends &= lends - 1
    return worth


@kernel
def _push_worth(game: Game, state: State, planner: Planner, pusher: Unit, unit: Unit, inches: float) -> float:
    here, before = (unit.x, unit.y), _ground_worth(game, state, planner, unit)
    unit.x, unit.y = pushed_to(game, state, pusher, unit, inches)
    worth = _ground_worth(game, state, planner, unit) - before
    unit.x, unit.y = here
    return worth - 0.02 * inches * planner.standings[unit.number].melee * (pusher.side != unit.side)


@kernel
def _wounds_of_a_shot(
    game: Game, state: State, planner: Planner, own: Unit, weapon: int, unit: Unit, splash: bool
) -> float:
    gun, gap = Gun(), distance_from(own, own.x, own.y, unit) / 100
    if weapon == NOBODY:
        weapon = duel_of(planner, own, unit).weapon if own.side != unit.side else 0
    load_gun(game, state, planner.values, own, weapon, unit, gun, True)
    is_in_reach = splash or (gun.ready and gun.least <= gap <= gun.most)
    return smaller(float(unit.wounds_left), fired(game, planner.values, gun, gap, 0)) * is_in_reach


@routine
def _worth_to(game: Game, state: State, planner: Planner, effect: Effect, own: int, weapon: int, unit: Unit) -> float:
    """To that unit's force."""
    verb, standing, amount = effect.verb, planner.standings[unit.number], effect.amount
    if verb == Verb.HURT:
        return -min(amount, unit.wounds_left) * standing.prize
    if verb == Verb.HEAL:
        return min(amount, missing_wounds(game, unit)) * standing.prize
    if verb == Verb.REVIVE:
        return (
            min(amount, unit.stats.miniatures - unit.living)
            * unit.stats.wounds
            / unit.stats.miniatures
            * standing.prize
        )
    if verb == Verb.GAIN or verb == Verb.LOSE:
        until, is_held = unit.until[effect.subject], unit.held >> effect.subject & 1
        left = (until - planner.outlook.round + 1 if until else 99) * is_held
        has_acted = unit.acted or (unit.number == own and unit.side == state.to_act)
        before = holding_worth(planner, unit, effect.subject, float(left), has_acted) if left else 0.0
        wanted = (amount or 99) * (verb == Verb.GAIN)
        return (holding_worth(planner, unit, effect.subject, float(wanted), has_acted) if wanted else 0.0) - before
    if verb == Verb.SHOOT:
        splash = effect.group.whom != Whom.OTHER
        return -_wounds_of_a_shot(game, state, planner, state.units[own], weapon, unit, splash) * standing.prize
    if verb == Verb.PUSH:
        return _push_worth(game, state, planner, state.units[own], unit, amount / 100)
    if verb == Verb.MOVE and unit.number == own and planner.plan.dashing:
        return planner.plan.pull * turns_for(planner, unit, smaller(amount / 100, planner.plan.route.cost))
    if verb == Verb.MOVE:
        return 0.5 * amount * standing.rates[Stat.MOVE]
    return _newcomer_worth(planner, unit) if verb == Verb.ARRIVE else 0.0


@kernel
def _newcomer_worth(planner: Planner, unit: Unit) -> float:
    strength = planner.values.units[unit.number].share * unit.stats.wounds
    return (0.03 + 0.4 * strength) * smaller(1.5, 0.5 * planner.outlook.rounds_left)


@kernel
def _worth_to_the_battle(state: State, planner: Planner, effect: Effect, own: int) -> float:
    verb, values = effect.verb, planner.values
    way = _way(state, state.units[own].side if effect.subject == NOBODY else effect.subject)
    if verb == Verb.SUMMON:
        number = next_summoned(state, effect, own)
        return 0.0 if number == NOBODY else way * effect.amount * _newcomer_worth(planner, state.units[number])
    if verb == Verb.SCORE:
        may_score = effect.subject != NOBODY or state.units[own].changes.amounts[Stat.CANNOT_SCORE] == 0
        return way * effect.amount * values.point * may_score
    if verb == Verb.COUNT:
        return _way(state, 0) * max(effect.amount, -state.counters[effect.subject]) * values.counters[effect.subject]
    if verb == Verb.END:
        lead = state.sides[state.to_act].points - state.sides[1 - state.to_act].points
        return 0.5 * result_of(float(lead), planner.outlook.margin)
    return way * DECISIVE if verb == Verb.WIN else 0.0


@routine
def part_worth(game: Game, state: State, planner: Planner, part: Part, own: int, other: int, weapon: int) -> float:
    """Its changes to stats are not counted here, but where they are felt."""
    worth = 0.0
    for listed in range(part.first_effect, part.end_effect):
        effect = game.book.effects[listed]
        if not is_for_units(effect):
            worth += _worth_to_the_battle(state, planner, effect, own)
        elif effect.verb != Verb.CHANGE:
            for number in candidates(game, state, effect.group, own, other):
                unit = state.units[number]
                if would_act(game, state, effect, own, other, unit):
                    each = _way(state, unit.side) * _worth_to(game, state, planner, effect, own, weapon, unit)
                    # What an attack costs its maker, as by reloading, would mostly be paid next time anyway.
                    is_put_off = number == own and effect.verb == Verb.GAIN and part.when == When.AFTER_SHOOTING
                    worth += each * (0.15 if is_put_off else 1.0)
    return worth * part.chance


@kernel
def moment_worth(
    game: Game, state: State, planner: Planner, when: When, specials: int, own: Unit, other: int, weapon: int
) -> float:
    specials &= game.book.at[when]
    return _moment_worth(game, state, planner, when, specials, own.number, other, weapon) if specials else 0.0


@routine
def _moment_worth(
    game: Game, state: State, planner: Planner, when: When, specials: int, own: int, other: int, weapon: int
) -> float:
    worth = 0.0
    while specials:
        for place in parts_of(game, lowest_bit(specials)):
            part = game.book.parts[place]
            if part.when == when and not part.only_changes and holds(game, state, part, own, other):
                worth += part_worth(game, state, planner, part, own, other, weapon)
        specials &= specials - 1
    return worth


@routine
def besides(
    game: Game, state: State, planner: Planner, unit: Unit, weapon: int, enemy: Unit, dealt: float, taken: float
) -> float:
    """Of all that an attack sets off, given the wounds that it is expected to do each way."""
    worth, is_bout = 0.0, weapon == NOBODY
    for side in range(2):
        own, other = enemy if side else unit, unit if side else enemy
        done, suffered, specials = taken if side else dealt, dealt if side else taken, in_hand(own, weapon, side)
        before = When.FIGHTING if is_bout else When.SHOT_AT if side else When.SHOOTING
        after, arm = When.AFTER_FIGHTING if is_bout else When.AFTER_SHOOTING, NOBODY if side else weapon
        felled = smaller(1.0, suffered / own.wounds_left)
        for step in range(5):
            when = (before, after, When.WOUNDING, When.WOUNDED, When.DESTROYED)[step]
            chance = (1.0, 1.0 * (is_bout or side == 0), done / (0.6 + done), suffered / (0.6 + suffered), felled)[step]
            if chance > 0:
                among = all_of(own) if step > 2 else specials
                worth += chance * moment_worth(game, state, planner, when, among, own, other.number, arm)
    return worth


@kernel
def is_scarce(game: Game, state: State, planner: Planner, unit: Unit, special: int) -> bool:
    """Whether using it now leaves a later round without it."""
    for place in parts_of(game, special):
        part = game.book.parts[place]
        if part.uses and uses_left(game, state, part, unit.number) < planner.outlook.rounds_left:
            return True
    return False


@routine
def action_worth(game: Game, state: State, planner: Planner, unit: Unit, special: int, target: int) -> float:
    """From where the unit stands. 0 if it may not."""
    if target != NOBODY and state.units[target].status != Status.ON_TABLE:
        return 0.0
    if check_special(game, state, unit, special, target) != Fault.LEGAL:
        return 0.0
    return moment_worth(game, state, planner, When.ACTION, 1 << special, unit, target, NOBODY)


@routine
def dash_of(game: Game, state: State, unit: Unit, specials: int) -> float:
    """The most inches that one of these actions would let it move."""
    most = 0.0
    while specials:
        for place in parts_of(game, lowest_bit(specials)):
            part = game.book.parts[place]
            for listed in range(part.first_effect, part.end_effect if part.when == When.ACTION else 0):
                effect = game.book.effects[listed]
                is_a_dash = effect.verb == Verb.MOVE and effect.group.whom == Whom.SELF
                if is_a_dash and holds(game, state, part, unit.number, NOBODY):
                    most = larger(most, part.chance * effect.amount / 100)
        specials &= specials - 1
    return most


@kernel
def best_action(game: Game, state: State, planner: Planner, unit: Unit, specials: int) -> tuple[float, int]:
    most, best = 0.0, NOBODY
    while specials:
        for target in targets_of(game, state, unit, lowest_bit(specials)):
            worth = action_worth(game, state, planner, unit, lowest_bit(specials), target)
            most, best = (worth, lowest_bit(specials)) if worth > most else (most, best)
        specials &= specials - 1
    return most, best
