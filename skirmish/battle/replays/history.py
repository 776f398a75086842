"""Whether some events can be a battle of a scenario. The engine trusts its state, so this guards the way in.

The rules are not asked, as they may have been corrected since the battle was fought.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from skirmish.arguments import native
from skirmish.battle.position import Position, after, opening
from skirmish.battle.replays.codec import Codec, require
from skirmish.engine.data import events as e
from skirmish.errors import IllegalAction, SkirmishError
from skirmish.scenario.model import Fielded, Scenario

MOST_EVENTS = 2_000_000
_SLACK = 0.01
_TO_COME = ("reserve", "unsummoned")
_LARGEST = 10_000  # of a round, a count or a length
_DEEPEST = 5  # a die of a roll of a bout's allocation


def check_events(scenario: Scenario, events: Sequence[e.Event]) -> tuple[tuple[e.Event, ...], Position]:
    """Hold events to the standard of a replay file's, and give them as if read from one."""
    stored = ({"type": event.type, **_stored(event, 0)} if type(event) in e.KINDS else None for event in events)
    try:
        return read_events(scenario, stored)
    except SkirmishError as error:
        raise IllegalAction(f"these events are not a battle of this scenario: {error}") from None


def _stored(value: Any, depth: int) -> Any:
    """As `to_json`, but safe for an event built by hand, which may hold anything."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, tuple | list):
        return [_stored(item, depth + 1) for item in value]
    if attrs.has(type(value)):
        return {field.name: _stored(getattr(value, field.name), depth + 1) for field in attrs.fields(type(value))}
    return value if type(value) in (int, float, str) else str(value) if isinstance(value, str) else native(value)


def read_events(scenario: Scenario, stored: Iterable[Any]) -> tuple[tuple[e.Event, ...], Position]:
    """The events, and the position after them."""
    events: list[e.Event] = []
    codec, position, fielded = Codec(scenario), opening(scenario), scenario.fielded()
    deploying = [each for each in fielded if not each.unit.in_reserve]
    for number, item in enumerate(stored):
        try:
            event = codec.from_json(item)
            _check_deployment(event, deploying[number] if number < len(deploying) else None)
            _check_course(scenario, position, event)
            _check_optional_rules(fielded, position, event)
            _check_specials(fielded, position, event)
        except SkirmishError as error:
            raise SkirmishError(f"event {number + 1} {error}") from None
        events.append(event)
        position = after(position, event)
    require(bool(events) and e.is_pause(events[-1]), "it stops part-way")
    if position.result is None:
        _check_playable(scenario, position)
    return tuple(events), position


def _check_deployment(event: e.Event, due: Fielded | None) -> None:
    deploys = event.unit if isinstance(event, e.Deployment) else None
    require(deploys == (due and due.address), "upsets the deployment")
    if isinstance(event, e.Deployment) and due and due.unit.at and due.copy == 0:
        require(math.dist(event.at, due.unit.at) < _SLACK, "deploys a unit away from its `at`")


def _check_course(scenario: Scenario, position: Position, event: e.Event) -> None:
    """That the event can follow the position."""
    require(position.result is None, "comes after the end")
    now = position.round + isinstance(event, e.NewRound)
    require(event.round == now <= scenario.round_limit, "is in the wrong round")
    places = [event.at] if isinstance(event, e.Deployment | e.Arrival) else []
    match event:
        case e.Move():
            places = list(event.path)
            start = position.units[event.unit].at
            require(len(places) > 1 and math.dist(places[0], start) < _SLACK, "starts elsewhere")
        case e.OrderChange():
            require(sorted(event.order) == list(range(len(position.units[event.unit].wounds))), "is not an order")
        case e.End():
            require((event.winner is None) == (event.ending == "draw"), "has the wrong winner")
    require(all(x <= scenario.table.width and y <= scenario.table.depth for x, y in places), "is off the table")
    for (_, struck, rolls), damage in zip(e.strikes(event), e.damage_in(event), strict=True):
        wounds = position.units[struck].wounds
        for roll in rolls:
            require(roll.miniature < len(wounds), "hits an unknown miniature")
            require(roll.wounds_left == max(0, wounds[roll.miniature] - roll.hits * damage), "miscounts wounds")


def _check_optional_rules(fielded: Sequence[Fielded], position: Position, event: e.Event) -> None:
    match event:
        case e.Arrival() | e.ArrivalRoll() | e.HeldUp():
            require(position.units[event.unit].status in _TO_COME, "brings on a unit that is not in reserve")
        case e.Activation():
            require(position.units[event.unit].status not in _TO_COME, "activates a unit that is in reserve")
        case e.Passes():
            require(event.count <= len(fielded), "gives too many passes")
        case e.Pass():
            require(position.passes.get(event.force, 0) > 0, "spends a pass that was not given")
        case e.PickUp():
            require(event.objective in position.loot and not position.units[event.unit].carrying, "takes no free loot")
        case e.Drop():
            require(position.units[event.unit].carrying == event.objective, "drops loot that was not carried")
        case e.Score():
            require([event.objective, event.unit, event.special].count(None) == 2, "scores for nothing")
        case e.Shot():
            arms = next(each.unit.arms for each in fielded if each.address == event.unit)
            require(event.weapon in (weapon.name or None for weapon in arms), "names an unknown weapon")
            require(
                event.splash or dict(position.units[event.unit].ammo).get(event.weapon, 1) > 0, "shoots with no ammo"
            )


def _check_specials(fielded: Sequence[Fielded], position: Position, event: e.Event) -> None:
    match event:
        case e.WoundChange():
            whole = next(each.unit.wounds_each for each in fielded if each.address == event.unit)
            require(event.miniature < len(whole), "changes an unknown miniature")
            left = position.units[event.unit].wounds[event.miniature] + event.change
            require(event.wounds_left == left <= whole[event.miniature], "miscounts wounds")
        case e.Turn(mover=str(mover)):
            unit = position.units[mover]
            require(unit.on_table and unit.owed > 0 and mover.startswith(event.force), "offers a move that is not owed")
        case e.FreeMove():
            require(position.mover == event.unit, "takes a move that was not offered")
        case e.Gain(until=number) | e.CounterChange(value=number) | e.MayMove(inches=number):
            require(number <= _LARGEST, "holds an impossible number")
        case e.Shot() | e.Bout():
            require(all(boost.side < 2 for boost in event.specials), "holds an impossible number")


def _check_playable(scenario: Scenario, position: Position) -> None:
    present = [(each, state) for each in scenario.fielded() if (state := position.units[each.address]).on_table]
    require(all(state.living for _, state in present), "a dead unit is on the table")
    ready = {each.side for each, state in present if not state.acted or each.address == position.mover}
    sides = {each.side for each in scenario.fielded() if position.units[each.address].status in ("on-table", "reserve")}
    require(scenario.side_of(position.to_act) in ready and len(sides) == 2, "it ends with nobody to act")
    trays = [(state.at, each.unit.radius) for each, state in present]
    apart = (
        math.dist(a, b) > a_radius + b_radius - _SLACK
        for (a, a_radius), (b, b_radius) in itertools.combinations(trays, 2)
    )
    require(all(apart), "it ends with one tray on another")
