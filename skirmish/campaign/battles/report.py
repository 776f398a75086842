"""A battle told as part of the story: why it was won, and where it turned."""

from collections import Counter

from skirmish.battle.chances import Rollouts, turning_point
from skirmish.battle.position import after, opening
from skirmish.battle.replays.files import Replay
from skirmish.battle.story.ending import records, unit_of_the_match, verdict, why
from skirmish.engine.data import events as e
from skirmish.scenario.model import Scenario, Unit
from skirmish.words import count, percent

_ROLLOUTS, _MOST_LOOKS = 100, 60
_LEAST_SWING = 0.15  # less may be the luck of the rollouts


def title_of(unit: Unit) -> str:
    """A lone figure goes by its own name, if it has one."""
    return unit.names[0] if unit.miniatures == 1 and unit.names else unit.name


def felled_by(replay: Replay) -> dict[str, Counter[str]]:
    """For each unit, how many of each enemy unit's miniatures it felled."""
    return {address: record.felled for address, record in records(replay.scenario, replay.events).items()}


def battle_report(replay: Replay) -> list[str]:
    scenario, events, end = replay.scenario, replay.events, replay.position.result
    assert end
    best = unit_of_the_match(scenario, events)
    told = " ".join([f"{verdict(end)}, after {count(end.round, 'round')}.", *why(scenario, events)])
    return [told, *(best[1:] if best else ())]


def turning_moment(replay: Replay, side: int) -> tuple[int, str]:
    """The place of the event that best shows where the battle turned, and a caption. The engine is needed."""
    position, pauses = opening(replay.scenario), []
    for place, event in enumerate(replay.events):
        position = after(position, event)
        pauses += [(place, position)] * e.is_pause(event)
    pauses = [*pauses[: -1 : 1 + len(pauses) // _MOST_LOOKS], pauses[-1]]
    rollouts = Rollouts(replay.scenario)
    scores = [rollouts.score(each, range(_ROLLOUTS)) for _, each in pauses]
    turn = turning_point(scores)
    if turn is None or abs(scores[turn + 1] - scores[turn]) < _LEAST_SWING:
        shown = max(range(len(replay.events)), key=lambda place: _weight(replay.events[place]))
        deed = _deed(replay.scenario, blow := replay.events[shown])
        return shown, f"It had no one turning point. At its height, in round {blow.round}: {deed}."
    between = range(pauses[turn][0] + 1, pauses[turn + 1][0] + 1)
    shown = max(between, key=lambda place: _weight(replay.events[place]))
    was, now = (percent(round(20 * abs(side - score)) / 20, 0) for score in scores[turn : turn + 2])
    deed, force = _deed(replay.scenario, replay.events[shown]), replay.scenario.forces[side].name
    swing = f"The chances of {force} go from about {was} to {now}."
    return shown, f"The turning point, in round {replay.events[shown].round}: {deed}. {swing}"


def _weight(event: e.Event) -> float:
    hits = sum(roll.hits for _, _, rolls in e.strikes(event) for roll in rolls)
    failed = isinstance(event, e.FearTest) and not event.passed
    return hits + 3 * failed + 0.8 * isinstance(event, e.Shot | e.Bout | e.PickUp) + 0.5 * isinstance(event, e.Move)


def _deed(scenario: Scenario, event: e.Event) -> str:
    names = {each.address: title_of(each.unit) for each in scenario.fielded()}
    match event:
        case e.Shot() | e.Bout():
            falls = sum(bool(roll.hits and not roll.wounds_left) for _, _, rolls in e.strikes(event) for roll in rolls)
            blow = "a shot by {} at {}" if isinstance(event, e.Shot) else "a melee between {} and {}"
            toll = count(falls, "falls", "fall") if falls else "nobody falls"
            return f"{blow.format(names[event.unit], names[event.target])}, in which {toll}"
        case e.FearTest():
            return f"the nerve of {names[event.unit]} {'holds' if event.passed else 'fails'}"
        case e.PickUp():
            return f"the {event.objective} is seized by {names[event.unit]}"
        case e.Move():
            return f"a move by {names[event.unit]}"
    unit = names.get(getattr(event, "unit", ""))
    return f"the turn of {unit}" if unit else "the round changes"
