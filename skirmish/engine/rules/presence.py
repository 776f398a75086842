"""Units coming and going, and the counts that follow from where they are."""

from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Status
from skirmish.engine.data.game import Game, enemies_of, force_of
from skirmish.engine.data.log import Log, emit
from skirmish.engine.data.state import State, Unit
from skirmish.engine.jit.kernels import kernel, routine
from skirmish.engine.rules.loot import drop_loot
from skirmish.engine.rules.profiles import attack_dice
from skirmish.engine.rules.victory import pay_bounty
from skirmish.engine.space.geometry import larger
from skirmish.engine.space.trays import in_aura, in_contact


@kernel
def count_contacts(game: Game, state: State, unit: Unit, change: int) -> None:
    """Add (1) or take away (-1) the contacts that `unit` makes where it stands."""
    for number in enemies_of(game, unit):
        enemy = state.units[number]
        if in_contact(unit, enemy):
            enemy.contacts += change
            unit.contacts += change


@kernel
def count_weapons(unit: Unit) -> None:
    firepower = attack_dice(unit, 0)
    reach = unit.stats.weapons[0].range * (firepower > 0)
    for weapon in range(1, unit.stats.weapon_count):
        dice = attack_dice(unit, weapon)
        firepower, reach = max(firepower, dice), larger(reach, unit.stats.weapons[weapon].range * (dice > 0))
    unit.firepower, unit.reach = firepower, reach


@kernel
def count_auras(game: Game, state: State) -> None:
    """Call this whenever a unit has moved, come or gone."""
    if game.has_auras:
        _count_auras(game, state)


@routine
def _count_auras(game: Game, state: State) -> None:
    for number in range(state.unit_count):
        bonus = state.units[number].bonus
        bonus.attack = bonus.melee = bonus.defence = bonus.fear = 0
    for number in range(state.unit_count):
        giver = state.units[number]
        for other in force_of(game, giver) if giver.stats.has_aura and giver.status == Status.ON_TABLE else range(0):
            friend, aura = state.units[other], giver.stats.aura
            if other != number and in_aura(friend, friend.x, friend.y, giver):
                bonus = friend.bonus
                bonus.attack, bonus.melee = max(bonus.attack, aura.attack), max(bonus.melee, aura.melee)
                bonus.defence, bonus.fear = max(bonus.defence, aura.defence), max(bonus.fear, aura.fear)


@routine
def leave_table(game: Game, state: State, log: Log, unit: Unit, status: Status) -> None:
    if unit.contacts:
        count_contacts(game, state, unit, -1)
    unit.status = status
    side = state.sides[unit.side]
    side.on_table -= 1
    side.waiting -= not unit.acted
    _count_absence(state, unit)
    emit(log, e.Departure, (unit.number, status))
    count_auras(game, state)
    if status != Status.EXITED:
        drop_loot(state, log, unit)
        pay_bounty(state, log, unit)


@kernel
def _count_absence(state: State, unit: Unit) -> None:
    if unit.status == Status.EXITED:
        state.sides[unit.side].exited += 1
    elif unit.status == Status.RESERVE:
        state.sides[unit.side].reserves += 1
    elif unit.stats.vital:
        state.sides[unit.side].vital_lost = True


@routine
def recount(game: Game, state: State) -> None:
    """Work out all that follows from the units' places, wounds and fates."""
    for number in range(2):
        side = state.sides[number]
        side.on_table = side.waiting = side.exited = side.reserves = 0
        side.vital_lost = False
    for number in range(state.unit_count):
        unit = state.units[number]
        unit.contacts = unit.living = unit.wounds_left = 0
        for miniature in range(unit.stats.miniatures):
            unit.living += unit.wounds[miniature] > 0
            unit.wounds_left += unit.wounds[miniature]
        count_weapons(unit)
    for number in range(state.unit_count):
        unit = state.units[number]
        if unit.status == Status.ON_TABLE:
            state.sides[unit.side].on_table += 1
            state.sides[unit.side].waiting += not unit.acted
            if unit.side == 0:
                count_contacts(game, state, unit, 1)
        else:
            _count_absence(state, unit)
    count_auras(game, state)
