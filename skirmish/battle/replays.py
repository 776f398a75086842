"""Replay files: the scenario, the seed and the events, as versioned JSON. Opening one needs no engine."""

import json
from pathlib import Path
from typing import Any

import attrs

from skirmish.arguments import expect
from skirmish.battle.history import check_events, read_events
from skirmish.battle.migrations import FORMAT, migrated
from skirmish.battle.position import Position, after_all, opening
from skirmish.battle.seeds import LARGEST_SEED, LAST_BATTLE, whole_number
from skirmish.engine.data import events as e
from skirmish.errors import SkirmishError
from skirmish.files import read_text, write_text
from skirmish.scenario.files.document import unstructure
from skirmish.scenario.files.loading import from_document
from skirmish.scenario.model import Scenario

_KIND = "skirmish-replay"
_LARGEST_MB = 256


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
        for name, items, kind in (("events", self.events, e.Event), ("players", self.players, str)):
            expect(f"the {name}", items, tuple | list, "a tuple")
            for item in items:
                expect(f"each of the {name}", item, kind, "an event" if kind is e.Event else "a force's name")

    @property
    def position(self) -> Position:
        try:
            return after_all(opening(self.scenario), self.events)
        except (LookupError, AttributeError):
            return check_events(self.scenario, self.events)  # which says what is wrong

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
        stored = migrated(stored)
        scenario, players = from_document(stored["scenario"]), stored.get("players", [])
        if not (isinstance(players, list) and all(isinstance(player, str) for player in players)):
            raise SkirmishError("its players are not a list of names")
        return Replay(
            scenario,
            whole_number("its seed", stored.get("seed", -1), 0, LARGEST_SEED),
            whole_number("its battle number", stored.get("battle", -1), 0, LAST_BATTLE),
            read_events(scenario, stored["events"])[0],
            tuple(force.name for force in scenario.forces if force.name in players),
        )
    except SkirmishError as error:
        raise SkirmishError(f"this replay is damaged: {error}") from None
