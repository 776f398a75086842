"""A bundled scenario is sometimes retuned. A store that was begun before that goes on with the one that it knew."""

from pathlib import Path

from skirmish.files import PathLike, bundled
from skirmish.lab.running.executors import log
from skirmish.lab.running.store import edition_of
from skirmish.scenario.files.loading import bundled_scenarios, find, load
from skirmish.scenario.model import Scenario


class Edition:
    """The bundled scenarios as they were when this store, if there is one, was begun."""

    def __init__(self, store: PathLike | None) -> None:
        self._retuned = sorted((bundled("scenarios") / f"edition-{edition_of(store)}").glob("*.toml"))

    def name(self, typed: str) -> str:
        """The earlier file, if this names a retuned scenario or SCENARIO:Force."""
        name, colon, force = typed.partition(":")
        for earlier in self._retuned:
            if name.casefold() == earlier.stem and find(name) == bundled_scenarios()[earlier.stem]:
                return f"{_noted(earlier)}{colon}{force}"
        return typed

    def scenario(self, loaded: Scenario) -> Scenario:
        """The same, for one that has been loaded and not changed."""
        for earlier in self._retuned:
            if loaded == load(bundled_scenarios()[earlier.stem]):
                return load(_noted(earlier))
        return loaded


def _noted(earlier: Path) -> Path:
    log.warning("`%s` has been retuned since this store was begun, so this run uses it as it was.", earlier.stem)
    return earlier
