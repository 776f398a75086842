"""Events from the engine's log and from JSON. Both readings are derived from the events' own annotations."""

import types
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Annotated, Any, Union, cast, get_args, get_origin

import attrs

from skirmish.battle.reasons import REASONS
from skirmish.engine.data import events as e
from skirmish.engine.data.codes import NOBODY, Reason, Stat
from skirmish.engine.data.events import Logged
from skirmish.engine.data.log import ITEM, Log
from skirmish.errors import SkirmishError
from skirmish.limits import HIGHEST_CAP, MOST_WEAPONS
from skirmish.scenario.model import Scenario

_BY_TYPE = {kind.type: kind for kind in e.KINDS}
_NEVER_TOLD = (
    "on-table",
    "reserve",
    "unsummoned",
    "undecided",
    "pass",
    "move",
)  # as a fate, an ending or an activation
_LARGEST_NUMBER = 1e13


@attrs.frozen
class _Form:
    """What a hint says, worked out once."""

    type: Any
    optional: bool = False
    mark: Any = None
    parts: tuple["_Form", ...] = ()  # of a tuple or a class; or a list's one kind of item
    is_list: bool = False


@cache
def _form_of(hint: Any) -> _Form:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        return attrs.evolve(_form_of(parts[0]), optional=True)
    if origin is Annotated:
        return attrs.evolve(_form_of(parts[0]), mark=parts[1])
    if origin is tuple:
        return _Form(tuple, parts=tuple(_form_of(part) for part in parts if part is not ...), is_list=e.is_list(hint))
    return _Form(hint, parts=tuple(_form_of(field.type) for field in attrs.fields(hint)) if attrs.has(hint) else ())


def points(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SkirmishError(otherwise)


class Codec:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._fielded = scenario, scenario.fielded()
        self._names: Mapping[Logged, Sequence[object]] = {
            Logged.UNIT: [each.address for each in self._fielded],
            Logged.FORCE: [force.name for force in scenario.forces],
            Logged.OBJECTIVE: [objective.name for objective in scenario.objectives],
            Logged.SPECIAL: scenario.rulebook.labels,
            Logged.SPECIAL_NAME: [rule.name for rule in (*scenario.rulebook.rules, *scenario.rulebook.triggers)],
            Logged.COUNTER: scenario.rulebook.counters,
            Logged.PIECE: range(len(scenario.terrain)),
            Logged.WEAPON: [
                each.unit.weapons[place - 1].name if 0 < place <= len(each.unit.weapons) else None
                for each in self._fielded
                for place in range(MOST_WEAPONS)
            ],
        }

    def drain(self, log: Log, round_number: int) -> list[e.Event]:
        """Take the events out of a log that was opened in this round."""
        numbers, log.used, events = iter(log.numbers[: log.used]), 0, []
        for code in numbers:
            kind = e.KINDS[int(code)]
            round_number += kind is e.NewRound
            fields = iter([round_number, *islice(numbers, e.numbers_in(kind))])
            events.append(self._decode(_form_of(kind), fields, numbers))
        return events

    def _decode(self, form: _Form, fields: Iterator[float], lists: Iterator[float]) -> Any:
        if form.mark:
            return self._marked(form.mark, int(next(fields)), fields)
        if form.is_list:
            items = []
            while next(lists) == ITEM:
                items.append(self._decode(form.parts[0], lists, lists))
            return tuple(items)
        parts = [self._decode(part, fields, lists) for part in form.parts]
        return tuple(parts) if form.type is tuple else form.type(*parts or [next(fields)])

    def _marked(self, mark: Any, number: int, fields: Iterator[float]) -> object:
        match mark:
            case Logged.POOL:
                return e.faces_in(number)
            case Logged.HUNDREDTHS:
                return number / 100
            case Logged.SIGNED:
                return number
            case Logged.POINTS:
                return points(number)
            case Logged.REASON:
                return self.reason(number, int(next(fields)))
            case Logged():
                return None if number == NOBODY else self._names[mark][number]
        return mark(number).word

    def reason(self, code: int, about: int) -> str:
        text = REASONS[Reason(code)]
        if "{special}" in text:
            return text.format(special=self._scenario.rulebook.labels[about])
        if "{objective}" in text:
            return text.format(objective=self._scenario.objectives[about].name)
        each = self._fielded[about if "{unit}" in text else 0]
        return text.format(number=about, unit=f"{self._scenario.forces[each.side].name} {each.unit.name}")

    def from_json(self, stored: object) -> e.Event:
        """Nothing is coerced, and every name must be the scenario's. An error's message follows the event's name."""
        kind = stored.get("type") if isinstance(stored, dict) else None
        require(isinstance(kind, str) and kind in _BY_TYPE, "is of no known type")
        return cast(e.Event, self._read(_form_of(_BY_TYPE[cast(str, kind)]), stored, "value"))

    def _read(self, form: _Form, value: Any, name: str) -> Any:
        if value is None and form.optional:
            return None
        if form.type is tuple:
            require(isinstance(value, list) and (form.is_list or len(value) == len(form.parts)), "holds a wrong list")
            parts = form.parts * len(value) if form.is_list else form.parts
            value = tuple(self._read(part, item, name) for part, item in zip(parts, value, strict=True))
        elif form.parts:
            fields = attrs.fields(form.type)
            needed = (field.name for field in fields if field.default is attrs.NOTHING)
            require(isinstance(value, dict) and all(key in value for key in needed), "lacks a field")
            given = [(field.name, part) for field, part in zip(fields, form.parts, strict=True) if field.name in value]
            value = form.type(**{key: self._read(part, value[key], key) for key, part in given})
        else:
            require(type(value) in (form.type, int if form.type is float else None), "holds a value of the wrong kind")
            least = -_LARGEST_NUMBER if form.mark is Logged.SIGNED else 0
            require(form.type in (str, bool) or least <= value < _LARGEST_NUMBER, "holds an impossible number")
        self._check(form.mark, value, name)
        return value

    def _check(self, mark: Any, value: Any, name: str) -> None:
        if mark is Logged.POOL:
            require(len(value) <= HIGHEST_CAP and all(1 <= face <= 6 for face in value), "has impossible dice")
        elif mark is Logged.PIECE:
            require(value in self._names[mark], "names unknown terrain")
        elif mark in self._names:
            require(value in self._names[mark], f"names an unknown {name}")
        elif isinstance(mark, type):
            require(
                value in cast(Any, mark).words() and (mark is Stat or value not in _NEVER_TOLD),
                f"names an unknown {name}",
            )
