"""Replay files: the scenario, the seed and the events, as versioned JSON. Opening one needs no engine."""

import json
from pathlib import Path
from typing import Any

import attrs

from skirmish.arguments import expect, file_name, tuple_of
from skirmish.battle.position import Position, after_all, opening
from skirmish.battle.replays.history import MOST_EVENTS, check_events, read_events
from skirmish.battle.replays.migrations import FORMAT, migrated
from skirmish.battle.seeds import LARGEST_SEED, LAST_BATTLE, whole_number
from skirmish.engine.data import events as e
from skirmish.errors import SkirmishError
from skirmish.files import read_text, write_text
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import changed, from_document
from skirmish.scenario.model import Scenario

_KIND = "skirmish-replay"
_USUAL_DEPLOYMENT = "edges"  # in a replay, whatever it is in a scenario file
_LARGEST_MB = 256
_MALFORMED = (LookupError, AttributeError, TypeError, ValueError, RecursionError)  # what events built by hand can cause


@attrs.frozen
class Replay:
    """A battle so far. `players` names the forces that people, not commanders, were playing."""

    scenario: Scenario
    seed: int
    battle: int
    events: tuple[e.Event, ...]
    players: tuple[str, ...] = ()

    def __attrs_post_init__(self) -> None:
        expect("the scenario", self.scenario, Scenario, "a Scenario, as `load` gives")
        object.__setattr__(self, "seed", whole_number("the seed", self.seed, 0, LARGEST_SEED))
        object.__setattr__(self, "battle", whole_number("the battle number", self.battle, 0, LAST_BATTLE))
        object.__setattr__(self, "events", tuple_of("the events", self.events, e.Event, MOST_EVENTS))
        object.__setattr__(self, "players", tuple_of("the players", self.players, str))

    @property
    def position(self) -> Position:
        scenario = changed(self.scenario, {})
        try:
            return after_all(opening(scenario), self.events)
        except _MALFORMED:
            return check_events(scenario, self.events)[1]  # slow, but it says what is wrong

    def save(self, path: Path | str) -> None:
        file, sound = Path(file_name("the path", path)), attrs.evolve(self, scenario=changed(self.scenario, {}))
        try:
            text = sound._text()
        except _MALFORMED:
            text = attrs.evolve(sound, events=check_events(sound.scenario, self.events)[0])._text()
        write_text(file, text)

    def _text(self) -> str:
        head = {"kind": _KIND, "format": FORMAT, "seed": self.seed, "battle": self.battle, "players": self.players}
        scenario = unstructure(self.scenario) | {"deployment": self.scenario.deployment}
        if scenario["deployment"] == _USUAL_DEPLOYMENT:
            del scenario["deployment"]
        opening_text = json.dumps({**head, "scenario": scenario})[:-1]
        events = ",\n".join(json.dumps(_stored(event)) for event in self.events)
        return f'{opening_text}, "events": [\n{events}\n]}}\n'


def _stored(event: e.Event) -> dict[str, Any]:
    """A battle with no optional rule is stored as any version can read it."""
    return {key: value for key, value in event.to_json().items() if key != "weapon" or value is not None}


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
    path = file_name("the path", path)
    try:
        return replay_from(json.loads(read_text(Path(path), _LARGEST_MB)))
    except (ValueError, RecursionError):
        raise SkirmishError(f"{path}: this replay is damaged or cut short: it is not whole JSON") from None
    except SkirmishError as error:
        raise SkirmishError(f"{path}: {error}") from None


def _stored_number(name: str, value: Any, low: int, high: int) -> int:
    if type(value) is not int:
        raise SkirmishError(f"{name} is not a whole number")
    return whole_number(name, value, low, high)


def replay_from(stored: Any) -> Replay:
    if not isinstance(stored, dict) or stored.get("kind") != _KIND:
        raise SkirmishError("this is not a Skirmish replay; `skirmish run SCENARIO --save FILE` writes one")
    if type(stored.get("format")) is int and stored["format"] > FORMAT:
        raise SkirmishError(
            f"this replay has format {stored['format']}, and needs a newer Skirmish; this one reads {FORMAT}"
        )
    try:
        _stored_number("its format", stored.get("format"), 1, FORMAT)
        if not (isinstance(stored.get("scenario"), dict) and isinstance(stored.get("events"), list)):
            raise SkirmishError("its scenario or its events are missing")
        stored = migrated(stored)
        scenario = from_document({"deployment": _USUAL_DEPLOYMENT} | stored["scenario"])
        players = stored.get("players", [])
        if not (isinstance(players, list) and all(isinstance(player, str) for player in players)):
            raise SkirmishError("its players are not a list of names")
        return Replay(
            scenario,
            _stored_number("its seed", stored.get("seed"), 0, LARGEST_SEED),
            _stored_number("its battle number", stored.get("battle"), 0, LAST_BATTLE),
            read_events(scenario, stored["events"])[0],
            tuple(force.name for force in scenario.forces if force.name in players),
        )
    except SkirmishError as error:
        raise SkirmishError(f"this replay is damaged: {error}") from None
