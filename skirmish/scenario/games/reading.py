"""From a game file to its factions and missions, or to every reason why it cannot be read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve

from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.files import PathLike
from skirmish.limits import MOST_FACTIONS
from skirmish.scenario.files.document import Fault, Where, structure
from skirmish.scenario.files.loading import bundled_scenarios, changed, roster_path
from skirmish.scenario.files.overlays import get
from skirmish.scenario.files.rosters import read_roster, rosters_in
from skirmish.scenario.files.source import Source, refusal, toml_file
from skirmish.scenario.games.changes import with_changes
from skirmish.scenario.games.finding import find_game, linked, split_address
from skirmish.scenario.games.missions import read_mission
from skirmish.scenario.games.model import GameFile, Mission, Wargame
from skirmish.scenario.games.seating import Seating
from skirmish.scenario.model import Force, Scenario
from skirmish.scenario.specials.definitions import grouped, spelling_faults
from skirmish.scenario.values import plain_key, shown
from skirmish.spreadsheets.reading import WORKBOOKS, is_file
from skirmish.words import same_name, suggestion


def load_game(typed: PathLike, changes: Mapping[str, object] | None = None) -> Wargame:
    """Raises ScenarioError. Whether its factions can play its missions is for `checks` to say."""
    if (path := find_game(typed)) is None:
        raise refusal(typed, "this is not a game, as it lists no `factions`")
    return evolve(with_changes(GameReading(path).accepted(), changes or {}), address=str(typed))


def place_of(typed: str, noun: str, *spellings: Sequence[str]) -> int:
    """By any of its names, or by its number."""
    for names in (*spellings, [str(n + 1) for n in range(len(spellings[0]))]):
        if same_name(typed) in (plain := list(map(same_name, names))):
            return plain.index(same_name(typed))
    raise SkirmishError(f"there is no {noun} `{typed}`; {suggestion(typed, spellings[0])}")


def mission_named(game: Wargame, typed: str) -> Mission:
    stems = [Path(each.source.file).stem for each in game.missions]
    return game.missions[place_of(typed, "mission", stems, [each.name for each in game.missions])]


def faction_named(game: Wargame, typed: str) -> int:
    return place_of(typed, "faction", [each.name for each in game.factions])


def seats_at(address: PathLike, changes: Mapping[str, object]) -> tuple[Seating, Mission, int, int]:
    file, mission, first, second = split_address(address) or (str(address), "", "", "")
    game = load_game(file, changes)
    return Seating(game), mission_named(game, mission), faction_named(game, first), faction_named(game, second)


def load_match_up(address: PathLike, changes: Mapping[str, object]) -> Scenario:
    """`changes` are made to the game, as in its tournament. Failing that, they are made to the scenario."""
    try:
        (seating, mission, first, second), changes = seats_at(address, changes), {}
    except SkirmishError:
        seating, mission, first, second = seats_at(address, {})
    return changed(seating.checked(mission, first, second), changes)


class GameReading:
    def __init__(self, path: Path) -> None:
        self.source, self._path = toml_file(path), path
        self.problems = list(map(self.source.problem, self.source.warnings))
        self.files = [path]
        self.game: Wargame | None = None
        faults: list[Fault] = []
        if keys := structure(GameFile, self.source.document, faults):
            faults += spelling_faults(grouped(keys.specials, ("specials",)).values())
        self.problems += map(self.source.problem, faults)
        if keys:
            self._read(keys)

    def accepted(self) -> Wargame:
        if (errors := self.errors) or self.game is None:
            raise ScenarioError(errors)
        return self.game

    @property
    def errors(self) -> list[Problem]:
        return list(dict.fromkeys(each for each in self.problems if each.severity == "error"))

    def _say(self, where: Where, message: str) -> None:
        self.problems.append(self.source.problem(Fault(where, message)))

    def _read(self, keys: GameFile) -> None:
        rosters = list(self._factions(keys.factions))
        factions = tuple(force for force, _ in rosters)
        if self.errors:  # a mission's changes cannot be told from its own units without them
            return
        lines = list(dict.fromkeys(line.name for force in factions for line in force.units))
        missions = tuple(self._under_the_rules(each, keys) for each in self._missions(keys.missions, lines))
        self._expect_distinct("factions", (each.name for each in factions))
        self._expect_distinct("missions", (each.name for each in missions))
        name = keys.name or " ".join(self._path.stem.split()) or "Game"
        about = name, keys.description, keys.budget, keys.limits, keys.expect, self._path, str(self._path)
        self.game = game = Wargame(factions, missions, *about, tuple(source for _, source in rosters))
        for place, limit in enumerate(keys.limits):
            if limit.most is not None and limit.least > limit.most:
                of = f"the limit on {limit.keyword or 'all units'}"
                self._say(("limits", place), f"{of} has a `least` of {limit.least}, but a `most` of {limit.most}")
            elif limit.keyword and not limit.least and not any(map(limit.counts_any_of, factions)):
                message = f"no unit has the keyword {limit.keyword}, so this limits nothing"
                self.problems.append(self.source.problem(Fault(("limits", place), message, "warning")))
        for place in () if self.errors else range(len(keys.expect)):
            self._check_expectation(game, place)

    def _check_expectation(self, game: Wargame, place: int) -> None:
        wanted = game.expect[place]
        try:
            if wanted.between[0] > wanted.between[1]:
                raise SkirmishError("`between` is [low, high], so the smaller comes first")
            if wanted.mission:
                mission_named(game, wanted.mission)
            sides = [faction_named(game, name) for name in (wanted.faction, wanted.opponent) if name]
            if len(set(sides)) < len(sides):
                raise SkirmishError("a faction does not play itself; name another `opponent`")
        except SkirmishError as error:
            self._say(("expect", place), str(error))

    def _expect_distinct(self, key: str, names: Iterable[str]) -> None:
        seen: set[str] = set()
        for name in names:
            if same_name(name) in seen:
                self._say((key,), f"two {key} are named {name}; rename one")
            seen.add(same_name(name))

    def _factions(self, listed: Sequence[str]) -> Iterator[tuple[Force, Source]]:
        paths: list[Path] = []
        for typed in listed:
            if path := roster_path(self._path.parent, typed):
                paths += (rosters_in(path, named=True) if path.suffix.lower() in WORKBOOKS else []) or [path]
            else:
                self._say(
                    ("factions",), f"there is no roster file {shown(typed)}; its path starts from the game's folder"
                )
        if len(paths) > MOST_FACTIONS:
            self._say(("factions",), f"{len(paths):,} factions is over the limit of {MOST_FACTIONS}")
            return
        self.files += paths
        for path in paths:
            try:
                force, problems, source = read_roster(path, may_field_none=True)
            except ScenarioError as error:
                self.problems += error.problems
                continue
            self.problems += problems
            if force:
                units = (
                    evolve(u, at=None, image=u.image and str(linked(self._path.absolute(), u.image)))
                    for u in force.units
                )
                yield evolve(force, units=tuple(units)), source

    def _missions(self, listed: Sequence[str], lines: list[str]) -> Iterator[Mission]:
        for typed in listed:
            own = (linked(self._path, typed + ending) for ending in ("", ".toml"))
            if (path := next(filter(is_file, own), bundled_scenarios().get(typed.casefold()))) is None:
                self._say(("missions",), f"there is no file {shown(typed)}; its path starts from the game's folder")
                continue
            self.files.append(path)
            try:
                if mission := read_mission(toml_file(path), lines, self.problems):
                    yield mission
            except ScenarioError as error:
                self.problems += error.problems

    def _under_the_rules(self, mission: Mission, keys: GameFile) -> Mission:
        """The game's rules and specials take the place of the mission's own."""
        table, ruled = mission.table, {plain_key(key) for key in get(self.source.document, "rules") or ()}
        own = {plain_key(key) for key in get(mission.source.document, "rules") or ()}
        overruled = [
            Fault(("rules", key), f"`{key}` is set by the game for every mission, so this is ignored", "warning")
            for key in sorted(ruled & own)
            if getattr(table.rules, key) != getattr(keys.rules, key)
        ]
        theirs, specials = grouped(keys.specials, ()), list(keys.specials)
        for key, each in grouped(table.specials, ("specials",)).items():
            if key not in theirs:
                specials += (part for part, _ in each.tables)
            elif [part for part, _ in each.tables] != [part for part, _ in theirs[key].tables]:
                overruled.append(
                    Fault(each.tables[0][1], f"the game defines {each.name}, so this is ignored", "warning")
                )
        overruled += spelling_faults(grouped(table.specials, ("specials",)).values())
        self.problems += map(mission.source.problem, overruled)
        rules = evolve(table.rules, **{key: getattr(keys.rules, key) for key in ruled})
        return evolve(mission, table=evolve(table, rules=rules, specials=tuple(specials)))
