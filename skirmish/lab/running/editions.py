"""A bundled scenario is sometimes retuned. A store that was begun before that goes on with the one that it knew."""

from pathlib import Path
from typing import TypeVar

from skirmish.files import PathLike, bundled
from skirmish.lab.running.executors import log
from skirmish.lab.running.store import edition_of
from skirmish.scenario.files.loading import bundled_scenarios, find, load
from skirmish.scenario.model import Scenario

Given = TypeVar("Given", bound=PathLike | Scenario)


def as_stored(given: Given, store: PathLike | None) -> Given | str:
    """The earlier file, if `given` names a retuned scenario or SCENARIO:Force. Anything else is returned as it is."""
    if isinstance(given, str):
        name, colon, force = given.partition(":")
        for earlier in _retuned(store):
            if name.casefold() == earlier.stem and find(name) == bundled_scenarios()[earlier.stem]:
                return f"{_noted(earlier)}{colon}{force}"
    return given


def scenario_as_stored(scenario: Scenario, store: PathLike | None) -> Scenario:
    """The same, for one that has been loaded and not changed."""
    retuned = (earlier for earlier in _retuned(store) if scenario == load(bundled_scenarios()[earlier.stem]))
    return next((load(_noted(earlier)) for earlier in retuned), scenario)


def _retuned(store: PathLike | None) -> list[Path]:
    return sorted((bundled("scenarios") / f"edition-{edition_of(store)}").glob("*.toml"))


def _noted(earlier: Path) -> Path:
    log.warning("`%s` has been retuned since this store was begun, so this run uses it as it was.", earlier.stem)
    return earlier
