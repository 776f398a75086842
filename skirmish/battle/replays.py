"""Replay files: the scenario, the seed and the events, as versioned JSON. Opening one needs no engine."""

import json
import math
import types
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from skirmish.battle import events as e
from skirmish.battle.position import Position, after, after_all, opening
from skirmish.battle.seeds import LARGEST_SEED, LAST_BATTLE, whole_number
from skirmish.errors import SkirmishError
from skirmish.files import read_text, write_text
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import from_document
from skirmish.scenario.model import HIGHEST_CAP, Scenario

FORMAT = 1
_KIND = "skirmish-replay"
_LARGEST_MB = 256
_EVENTS = {kind.type: kind for kind in vars(e).values() if isinstance(kind, type) and e.Event in kind.__bases__}  # type: ignore[attr-defined]
_CHOICES = {
    "action": ("advance", "run", "charge", "fight", "withdraw"),
    "fate": ("dead", "fled", "surrendered", "exited"),
    "ending": ("wipe-out", "vital", "points", "losses", "draw"),
}


@attrs.frozen
class Replay:
    """A battle so far. `players` names the forces that people, not commanders, were playing."""

    scenario: Scenario
    seed: int
    battle: int
    events: tuple[e.Event, ...]
    players: tuple[str, ...] = ()

    @property
    def position(self) -> Position:
        return after_all(opening(self.scenario), self.events)

    def save(self, path: Path | str) -> None:
        write_text(Path(path), self._text())

    def _text(self) -> str:
        head = {"kind": _KIND, "format": FORMAT, "seed": self.seed, "battle": self.battle, "players": self.players}
        opening_text = json.dumps({**head, "scenario": unstructure(self.scenario)})[:-1]
        events = ",\n".join(json.dumps(event.to_json()) for event in self.events)
        return f'{opening_text}, "events": [\n{events}\n]}}\n'


def as_document(replay: Replay) -> Any:
    return json.loads(replay._text())


def is_replay(path: Path) -> bool:
    """A scenario is TOML, which never starts with a brace."""
    try:
        with path.open("rb") as file:
            start = file.read(256).translate(None, b"\0\xef\xbb\xbf\xff\xfe").lstrip()
    except (OSError, ValueError):
        return False
    return start.startswith(b"{") or path.suffix.lower() in (".json", ".replay")


def load_replay(path: Path | str) -> Replay:
    try:
        return replay_from(json.loads(read_text(Path(path), _LARGEST_MB)))
    except (ValueError, RecursionError):
        raise SkirmishError(f"{path}: this replay is damaged or cut short: it is not whole JSON") from None
    except SkirmishError as error:
        raise SkirmishError(f"{path}: {error}") from None


def replay_from(stored: Any) -> Replay:
    if not isinstance(stored, dict) or stored.get("kind") != _KIND:
        raise SkirmishError("this is not a Skirmish replay; `skirmish run SCENARIO --save FILE` writes one")
    if type(stored.get("format")) is int and stored["format"] > FORMAT:
        raise SkirmishError(
            f"this replay has format {stored['format']}, and needs a newer Skirmish; this one reads {FORMAT}"
        )
    try:
        whole_number("its format", stored.get("format", 0), 1, FORMAT)
        if not (isinstance(stored.get("scenario"), dict) and isinstance(stored.get("events"), list)):
            raise SkirmishError("its scenario or its events are missing")
        scenario = from_document(stored["scenario"])
        players = _read(tuple[str, ...], stored.get("players", []))
        return Replay(
            scenario,
            whole_number("its seed", stored.get("seed", -1), 0, LARGEST_SEED),
            whole_number("its battle number", stored.get("battle", -1), 0, LAST_BATTLE),
            _events(scenario, stored["events"]),
            tuple(force.name for force in scenario.forces if force.name in players),
        )
    except SkirmishError as error:
        raise SkirmishError(f"this replay is damaged: {error}") from None


def _events(scenario: Scenario, stored: Sequence[Any]) -> tuple[e.Event, ...]:
    events: list[e.Event] = []
    position, addresses = opening(scenario), [each.address for each in scenario.fielded()]
    for number, item in enumerate(stored):
        try:
            kind = item.get("type") if isinstance(item, dict) else None
            _require(isinstance(kind, str) and kind in _EVENTS, "is of no known type")
            event = _read(_EVENTS[kind], item)
            deploys = event.unit if isinstance(event, e.Deployment) else None
            _require(deploys == (addresses[number] if number < len(addresses) else None), "upsets the deployment")
            _check_names(scenario, position, event)
            _check_course(scenario, position, event)
        except SkirmishError as error:
            raise SkirmishError(f"event {number + 1} {error}") from None
        events.append(event)
        position = after(position, event)
    _require(bool(events) and e.is_pause(events[-1]), "it stops part-way")
    if position.result is None:
        _require(all(unit.living for unit in position.units.values() if unit.on_table), "a dead unit is on the table")
        ready = {
            each.side
            for each in scenario.fielded()
            if (unit := position.units[each.address]).on_table and not unit.acted
        }
        present = {each.side for each in scenario.fielded() if position.units[each.address].on_table}
        _require(scenario.side_of(position.to_act) in ready and len(present) == 2, "it ends with nobody to act")
    return tuple(events)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SkirmishError(otherwise)


def _read(hint: Any, value: Any) -> Any:
    """`value` as the annotated type, with nothing coerced."""
    if attrs.has(hint):
        fields = attrs.fields(hint)
        _require(isinstance(value, dict) and all(field.name in value for field in fields), "lacks a field")
        return hint(**{field.name: _read(field.type, value[field.name]) for field in fields})
    if isinstance(hint, types.UnionType):
        return None if value is None else _read(typing.get_args(hint)[0], value)
    if parts := typing.get_args(hint):
        _require(isinstance(value, list) and (parts[-1] is ... or len(value) == len(parts)), "holds a wrong list")
        return tuple(_read(parts[0] if parts[-1] is ... else parts[place], item) for place, item in enumerate(value))
    _require(type(value) is hint or (hint is float and type(value) is int), "holds a value of the wrong kind")
    _require(hint in (str, bool) or 0 <= value < 1e13, "holds an impossible number")
    return value


def _check_names(scenario: Scenario, position: Position, event: e.Event) -> None:
    forces = list(position.points)
    known: dict[str, Any] = {"unit": position.units, "target": position.units, "force": forces, "first": forces}
    known |= {"winner": [*forces, None], "objective": [objective.name for objective in scenario.objectives], **_CHOICES}
    for key, options in known.items():
        _require(not hasattr(event, key) or getattr(event, key) in options, f"names an unknown {key}")


def _check_course(scenario: Scenario, position: Position, event: e.Event) -> None:
    """That the event can follow the position. The rules are not asked, as they may have been corrected since."""
    _require(position.result is None, "comes after the end")
    _require(
        event.round == position.round + isinstance(event, e.NewRound) <= scenario.round_limit, "is in the wrong round"
    )
    pools: list[e.Faces] = [roll.dice for _, _, rolls in e.strikes(event) for roll in rolls]
    places = [event.at] if isinstance(event, e.Deployment) else []
    match event:
        case e.Move():
            places = list(event.path)
            _require(len(places) > 1 and math.dist(places[0], position.units[event.unit].at) < 0.01, "starts elsewhere")
        case e.Shot():
            pools += [event.attack_dice, event.defence_dice, event.hit_pool]
            _require(all(piece < len(scenario.terrain) for piece in event.cover_from), "names unknown terrain")
        case e.Bout():
            pools += [*event.dice, *event.hit_pools]
        case e.FearTest():
            pools.append(event.dice)
        case e.OrderChange():
            _require(sorted(event.order) == list(range(len(position.units[event.unit].wounds))), "is not an order")
        case e.End():
            _require((event.winner is None) == (event.ending == "draw"), "has the wrong winner")
    _require(all(x <= scenario.table.width and y <= scenario.table.depth for x, y in places), "is off the table")
    _require(all(len(pool) <= HIGHEST_CAP and set(pool) <= set(range(1, 7)) for pool in pools), "has impossible dice")
    for _, struck, rolls in e.strikes(event):
        wounds = position.units[struck].wounds
        for roll in rolls:
            _require(roll.miniature < len(wounds), "hits an unknown miniature")
            _require(roll.wounds_left == max(0, wounds[roll.miniature] - roll.hits), "miscounts wounds")
