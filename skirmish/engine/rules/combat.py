"""Shots, bouts and the allocation of their hits."""

from skirmish.engine.data import codes
from skirmish.engine.data.log import log, log_more
from skirmish.engine.data.records import Unit, World
from skirmish.engine.data.totals import count_harm, count_pool, count_shot
from skirmish.engine.jit.compiling import kernel, routine
from skirmish.engine.rules.dice import cancel, dice_in, faces_shown, matching, roll_pool
from skirmish.engine.rules.streams import random_below
from skirmish.engine.rules.trays import distance_from, enemies_of, force_of, in_contact, leave_table

CALMEST, MOST_AFRAID = 3, 12


@kernel
def attack_dice(unit: Unit) -> int:
    return unit.attack + unit.attack_each * unit.living


@kernel
def melee_dice(unit: Unit) -> int:
    return unit.melee + unit.melee_each * unit.living


@kernel
def supported_dice(world: World, unit: Unit, opponent: Unit) -> int:
    """The unit's melee dice and those of each friend in contact with its opponent, before the cap."""
    dice = melee_dice(unit)
    if opponent.contacts:
        for number in force_of(world, unit):
            friend = world.state.units[number]
            if number != unit.number and in_contact(opponent, friend):
                dice += melee_dice(friend)
    return dice


@kernel
def fiercest_contact(world: World, unit: Unit) -> int:
    """The enemy that strikes at a withdrawing unit."""
    fiercest, most = codes.NOBODY, -1
    for number in enemies_of(world, unit):
        enemy = world.state.units[number]
        if in_contact(unit, enemy) and melee_dice(enemy) > most:
            fiercest, most = number, melee_dice(enemy)
    return fiercest


@kernel
def shoot(world: World, shooter: Unit, target: Unit) -> None:
    """Roll both pools, cancel matching faces and allocate what is left. `world.sighting` holds the cover."""
    distance = distance_from(shooter, shooter.x, shooter.y, target)
    range_dice, cover = distance // world.range_step, world.sighting.cover
    attack_pool, defence_pool = attack_dice(shooter), target.defence + range_dice + cover
    attack = _roll_capped(world, shooter, attack_pool, codes.ATTACK_ROLL)
    defence = _roll_capped(world, target, defence_pool, codes.DEFENCE_ROLL)
    count_shot(world, shooter)
    if world.logging:
        log(world, codes.SHOT, shooter.number, target.number, distance, attack_pool)
        log_more(world, range_dice, cover, attack, defence)
        for place in range(world.sighting.pieces):
            log(world, codes.COVERED, target.number, int(world.sighting.covering[place]), 0, 0)
    landed = _strike(world, shooter, cancel(attack, defence), target)
    _aftermath(world, shooter, target, landed, 0)


@routine
def fight(world: World, unit: Unit, target: Unit, parting: bool) -> None:
    """One bout. Both strike at once; in a parting bout only the target's hits count."""
    own_pool, their_pool = supported_dice(world, unit, target), supported_dice(world, target, unit)
    own = _roll_capped(world, unit, own_pool, codes.MELEE_ROLL)
    theirs = _roll_capped(world, target, their_pool, codes.MELEE_ROLL)
    on_target, on_unit = 0 if parting else cancel(own, theirs), cancel(theirs, own)
    if world.hits_by_face:
        on_target, on_unit = faces_shown(on_target), faces_shown(on_unit)
    log(world, codes.BOUT, unit.number, target.number, int(parting), 0)
    log_more(world, own_pool, their_pool, own, theirs)
    landed = _strike(world, unit, on_target, target)
    taken = _strike(world, target, on_unit, unit)
    _aftermath(world, unit, target, landed, taken)


@kernel
def _roll_capped(world: World, unit: Unit, dice: int, purpose: int) -> int:
    count_pool(world, unit, dice)
    return roll_pool(world.dice, min(world.cap, dice), purpose, unit.number, 0)


@routine
def _strike(world: World, striker: Unit, hit_pool: int, target: Unit) -> int:
    wounds, living = target.wounds_left, target.living
    landed = allocate(world, hit_pool, target)
    count_harm(world, striker, target, wounds - target.wounds_left, living - target.living)
    return landed


@kernel
def allocate(world: World, hit_pool: int, unit: Unit) -> int:
    """Each living miniature in turn rolls its Agility and takes the dice that it matches. Returns the hits."""
    log(world, codes.STRUCK, unit.number, hit_pool, 0, 0)
    if hit_pool == 0:
        return 0
    landed = wounds_lost = fallen = 0
    as_listed = unit.wounds_left == unit.living == unit.miniatures and unit.order <= codes.LISTED
    for place in range(unit.miniatures if as_listed else _line_up(world, unit)):
        miniature = place if as_listed else world.queue[place]
        roll = roll_pool(world.dice, unit.agility, codes.AGILITY_ROLL, unit.number, miniature)
        taken = matching(hit_pool, roll)
        hit_pool -= taken
        hits = dice_in(taken)
        landed += hits
        wounds = int(unit.wounds[miniature])
        lost = min(hits, wounds)
        unit.wounds[miniature] = wounds - lost
        wounds_lost += lost
        fallen += lost == wounds
        log(world, codes.ALLOCATED, miniature, roll, hits, wounds - lost)
        if hit_pool == 0:
            break
    unit.wounds_left -= wounds_lost
    unit.living -= fallen
    return landed


@routine
def _line_up(world: World, unit: Unit) -> int:
    """Put the living miniatures in `world.queue`, in the order in which they roll, and count them."""
    queue, count = world.queue, 0
    all_alike = unit.wounds_left == unit.living
    sign = 0 if all_alike else int(unit.order == codes.WOUNDED_FIRST) - int(unit.order == codes.HEALTHIEST_FIRST)
    for listed in range(unit.miniatures):
        miniature = int(unit.chosen_order[listed]) if unit.order == codes.CHOSEN_ORDER else listed
        place = count
        if sign and unit.wounds[miniature]:
            while place > 0 and sign * unit.wounds[queue[place - 1]] > sign * unit.wounds[miniature]:
                queue[place] = queue[place - 1]
                place -= 1
        queue[place] = miniature
        count += unit.wounds[miniature] > 0
    if unit.order == codes.RANDOM_ORDER:
        for place in range(1, count):
            other = random_below(world.dice.stream, place + 1)
            queue[place], queue[other] = queue[other], queue[place]
    return count


@kernel
def _aftermath(world: World, unit: Unit, target: Unit, landed: int, taken: int) -> None:
    if landed or taken:
        world.state.last_hit_round = world.state.round_number
        _react(world, target, taken, landed)
        _react(world, unit, landed, taken)


@routine
def _react(world: World, unit: Unit, landed: int, taken: int) -> None:
    unit.was_hit |= taken > 0
    if unit.living == 0:
        leave_table(world, unit, codes.DEAD)
    elif unit.fear:
        rank = min(MOST_AFRAID, max(CALMEST, unit.fear + int(taken > 0) - int(landed > 0)))
        if rank != unit.fear:
            unit.fear = rank
            log(world, codes.FEAR_CHANGED, unit.number, rank, 0, 0)
