"""How a battle went for each force: its losses, and its luck."""

from collections.abc import Iterable

from attrs import define

from skirmish.battle.position import after, opening
from skirmish.battle.story.sums import armour_in
from skirmish.engine.data import events as e
from skirmish.engine.data.codes import Status
from skirmish.engine.rules.victory import is_safe
from skirmish.odds.shots import expected_landed
from skirmish.scenario.model import Scenario


@define
class Losses:
    """`hits` are those that the force landed; `expected_hits` is the exact mean for the same pools."""

    miniatures: int = 0
    miniatures_lost: int = 0
    wounds: int = 0
    wounds_lost: int = 0
    hits: int = 0
    expected_hits: float = 0.0


def count_losses(scenario: Scenario, events: Iterable[e.Event]) -> tuple[Losses, Losses]:
    forces = Losses(), Losses()
    fielded = {each.address: each for each in scenario.fielded()}
    position = opening(scenario)
    for event in events:
        for blow, (striker, struck, rolls) in enumerate(e.strikes(event)):
            if blow == e.silent_side(event):
                continue
            own, theirs = (len(pool) for pool in e.pools(event)[:: -1 if blow else 1])
            agility = scenario.rules.agility_dice(fielded[struck].unit.agility) * position.units[struck].living
            by_face = isinstance(event, e.Bout) and scenario.rules.melee_hits == "faces"
            assert isinstance(event, e.Shot | e.Bout)
            open_faces = (6 - armour_in(event)[blow]) / 6  # each face adds the same to the mean
            forces[fielded[striker].side].expected_hits += expected_landed(own, theirs, agility, by_face) * open_faces
            forces[fielded[striker].side].hits += sum(roll.hits for roll in rolls)
        position = after(position, event)
    for each in scenario.mustered():
        force, state = forces[each.side], position.units[each.address]
        safe = is_safe(Status.named(state.status))
        force.miniatures += each.unit.miniatures
        force.miniatures_lost += each.unit.miniatures - state.living * safe
        force.wounds += sum(each.unit.wounds_each)
        force.wounds_lost += sum(each.unit.wounds_each) - sum(state.wounds) * safe
    return forces
