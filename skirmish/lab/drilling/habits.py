"""What a force learned, in players' words. It is read from what units did in battles, never from their weights."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from skirmish.engine.data import events as e
from skirmish.scenario.model import Scenario

_SURE = 4.0  # standard errors, as some hundred habits are compared at once
_FEWEST = 20  # battles, for a habit that not every battle shows
_MOST, _MOST_A_UNIT = 4, 2
_CHARGE, _SHOT = "first charge", "first shot"

# Each habit's words, and the least change in it that a player would notice.
_HABITS = {
    _CHARGE: ("first charge in round {:.0f}, not round {:.0f}", 0.6),
    _SHOT: ("first shot in round {:.0f}, not round {:.0f}", 0.6),
    "charges": ("a charge in {:.0%} of battles, not {:.0%}", 0.12),
    "shots": ("{:.1f} shots a battle, not {:.1f}", 0.4),
    "range": ("shooting from {:.0f}″ on average, not {:.0f}″", 2.0),
    "cover": ("in cover against {:.0%} of the shots taken, not {:.0%}", 0.15),
    "opening": ("a move of {:.0f}″ in the first round, not {:.0f}″", 2.0),
    "distance": ("{:.0f}″ moved in a battle, not {:.0f}″", 4.0),
    "withdraws": ("a withdrawal from melee in {:.0%} of battles, not {:.0%}", 0.12),
    "exits": ("off by an exit in {:.0%} of battles, not {:.0%}", 0.12),
    "loot": ("loot picked up in {:.0%} of battles, not {:.0%}", 0.12),
}
_TARGET = ("{:.0%} of attacks aimed at {}, not {:.0%}", 0.2)


class Habits:
    """Each stat line's figures by habit, one for each battle that shows it. Copies of a unit are averaged."""

    def __init__(self, scenario: Scenario) -> None:
        self._lines = {u.address: (u.side, scenario.forces[u.side].units[u.entry].name) for u in scenario.fielded()}
        self.figures: dict[tuple[int, str, str], list[float]] = defaultdict(list)

    def add(self, events: Sequence[e.Event]) -> None:
        by_unit: dict[str, list[e.Event]] = {address: [] for address in self._lines}
        for event in events:
            for address in {getattr(event, "unit", None), event.target if isinstance(event, e.Shot) else None}:
                if address:
                    by_unit[address].append(event)
        copies: dict[tuple[int, str, str], list[float]] = defaultdict(list)
        for address, own in by_unit.items():
            for habit, figure in self._of_unit(address, own):
                copies[*self._lines[address], habit].append(figure)
        for key, figures in copies.items():
            self.figures[key].append(fmean(figures))

    def _of_unit(self, address: str, events: Sequence[e.Event]) -> Iterator[tuple[str, float]]:
        shots = [each for each in events if isinstance(each, e.Shot) and each.unit == address]
        moves = [each for each in events if isinstance(each, e.Move)]
        turns = [each for each in events if isinstance(each, e.Activation)]
        charges = [each.round for each in turns if each.action == "charge"]
        yield "charges", bool(charges)
        yield "shots", len(shots)
        yield "opening", sum(each.cost for each in moves if each.round == 1)
        yield "distance", sum(each.cost for each in moves)
        yield "withdraws", any(each.action == "withdraw" for each in turns)
        yield "exits", any(isinstance(each, e.Departure) and each.fate == "exited" for each in events)
        yield "loot", any(isinstance(each, e.PickUp) for each in events)
        if charges:
            yield _CHARGE, charges[0]
        if shots:
            yield _SHOT, shots[0].round
            yield "range", fmean(each.distance for each in shots)
        if taken := [each for each in events if isinstance(each, e.Shot) and each.target == address]:
            yield "cover", fmean(each.defence.cover > 0 for each in taken)
        blows: list[e.Shot | e.Bout] = [
            *shots,
            *(each for each in events if isinstance(each, e.Bout) and not each.parting),
        ]
        targets = Counter(self._lines[each.target] for each in blows if each.unit == address)
        for line in dict.fromkeys(self._lines.values()) if targets else ():
            if line[0] != self._lines[address][0]:
                yield f"at {line[1]}", targets[line] / targets.total()


def lessons(before: Habits, after: Habits, side: int) -> list[str]:
    """The force's clearest changes of habit, largest first."""
    found = []
    for (owner, unit, habit), now in after.figures.items():
        was = before.figures.get((owner, unit, habit), [])
        if owner == side and min(len(was), len(now)) >= _FEWEST and (change := _change(habit, was, now)):
            found.append((*change, unit, habit.partition(" ")[0] if habit not in _HABITS else habit))
    told: dict[tuple[str, str], str] = {}
    for _, words, unit, kind in sorted(found, reverse=True):
        if sum(unit == other for other, _ in told) < _MOST_A_UNIT:
            told.setdefault((unit, kind), f"{unit}: {words}.")
    return list(told.values())[:_MOST]


def _change(habit: str, was: Sequence[float], now: Sequence[float]) -> tuple[float, str] | None:
    old, new = fmean(was), fmean(now)
    variance = sum(fmean((x - mean) * (x - mean) for x in each) / len(each) for each, mean in ((was, old), (now, new)))
    words, least = _HABITS.get(habit, _TARGET)
    if abs(new - old) < max(least, _SURE * math.sqrt(variance)):
        return None
    if habit in (_CHARGE, _SHOT) and round(new) == round(old):
        return None
    figures = (new, old) if habit in _HABITS else (new, habit.removeprefix("at "), old)
    return abs(new - old) / least, words.format(*figures)
