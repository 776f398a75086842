"""`--set` on a game, or on some rosters and their tables."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve

from skirmish.errors import SkirmishError
from skirmish.scenario.changes import after_name, change, change_force, wherever_found
from skirmish.scenario.checks.stat_lines import force_faults
from skirmish.scenario.files.document import kinds
from skirmish.scenario.games.model import GameFile, Mission, Wargame
from skirmish.scenario.model import Force
from skirmish.scenario.values import plain_key, read_as
from skirmish.words import suggestion

_SECTIONS = ("terrain", "objectives", "specials", "triggers")


def with_changes(game: Wargame, changes: Mapping[str, object]) -> Wargame:
    """A change to Faction.Unit.KEY goes to that faction, `budget` to the game, and any other to every mission."""
    factions, others = shared_out(game.factions, changes)
    game = evolve(game, factions=tuple(factions))
    for path, value in others.items():
        if plain_key(path) == "budget":
            game = evolve(game, budget=read_as(kinds(GameFile)["budget"], "the budget", value))
        else:
            game = evolve(game, missions=missions_with(game.missions, path, value))
    return game


def missions_with(missions: Sequence[Mission], path: str, value: object) -> tuple[Mission, ...]:
    """It is an error only if no mission has what the path names."""
    changed, errors = [], []
    for mission in missions:
        try:
            changed.append(evolve(mission, table=change(mission.table, path, value)))
        except SkirmishError as error:
            changed.append(mission)
            errors.append(error)
    if len(errors) == len(missions):
        raise SkirmishError(f"cannot set {path}: {errors[0]}")
    return tuple(changed)


def shared_out(rosters: Sequence[Force], changes: Mapping[str, object]) -> tuple[list[Force], dict[str, object]]:
    """The rosters with their own changes made, and the changes that are left."""
    forces, others = list(rosters), {}
    for path, value in changes.items():
        owners = [n for n, force in enumerate(forces) if "." in (after_name(force.name, path) or "")]
        head = path.partition(".")[0]
        if owners:
            forces = _with_change(forces, owners[:1], after_name(forces[owners[0]].name, path) or "", value)
        elif "." in (inside := after_name("*", path) or ""):
            forces = _with_change(forces, range(len(forces)), inside, value)
        elif path.count(".") > 1 and plain_key(head) not in _SECTIONS:
            raise SkirmishError(f"cannot set {path}: it names no roster; {suggestion(head, [f.name for f in forces])}")
        else:
            others[path] = value
    return forces, others


def _with_change(forces: list[Force], owners: Iterable[int], path: str, value: object) -> list[Force]:
    def step(so_far: list[Force], owner: int) -> list[Force]:
        force = change_force(so_far[owner], path, value)
        known = set(force_faults(so_far[owner], ()))  # a faction need have no list
        for fault in (each for each in force_faults(force, ()) if each not in known):
            raise SkirmishError(fault.message)
        return [*so_far[:owner], force, *so_far[owner + 1 :]]

    return wherever_found(forces, owners, step)
