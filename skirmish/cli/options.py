"""The arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from attrs import evolve
from cyclopts import Parameter

from skirmish.cli.output import progress, warn
from skirmish.errors import SkirmishError

if TYPE_CHECKING:
    from skirmish.battle.replays.files import Replay
    from skirmish.scenario.model import Scenario

ScenarioName = Annotated[str, Parameter(help="A scenario file, or the name of a bundled scenario.")]
ScenarioOrReplay = Annotated[str, Parameter(help="A scenario file, a bundled scenario's name, or a replay file.")]
UnitText = Annotated[str, Parameter(help='Stats such as "melee_each=1 miniatures=5", or SCENARIO:Force.Unit.')]
Seed = Annotated[int | None, Parameter(help="The same seed gives the same battles. Without it, a fresh one is drawn.")]
BattleNumber = Annotated[int | None, Parameter(help="Which of the seed's battles, counting from 0.")]
Battles = Annotated[int, Parameter(name=["--battles", "-n"], help="How many battles to play.")]
Workers = Annotated[int | None, Parameter(help="How many cores to use. Without it, all of them.")]
Json = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.", show_default=False)]
Settings = Annotated[
    list[str] | None,
    Parameter(name="--set", help="Change a value for this run, as in Red.Rifles.defence=4. May be repeated."),
]
OwnTables = Annotated[list[Path] | None, Parameter(name="--tables", help="A file or folder of your own tables.")]
Force = Annotated[
    bool, Parameter(help="Replace a file that Skirmish did not write, or that has changed since.", show_default=False)
]
Drill = Annotated[
    bool | None, Parameter(negative="--no-drill", help="Both forces practise first, unless you add --no-drill.")
]
Drilled = Annotated[bool, Parameter(help="Let both forces practise first, as they do for `batch`.", show_default=False)]
InTournament = Annotated[
    bool, Parameter(help="For a game's match-up: play as practised in its tournament.", show_default=False)
]
Dice = Annotated[bool, Parameter(help="Show every roll, under its action.", show_default=False)]
Plot = Annotated[Path | None, Parameter(help="Draw the result to this .png, .svg or .pdf file.")]


def changes(settings: list[str] | None) -> dict[str, object]:
    from skirmish.scenario.changes import parse_settings

    return parse_settings(settings or ())


def check_plot(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise SkirmishError(f"cannot draw to {path}: the name must end in .png, .svg or .pdf")


def open_scenario(name: str, settings: list[str] | None) -> "Scenario":
    from skirmish.battle.replays.files import is_replay
    from skirmish.scenario.files.loading import find, load, read_file
    from skirmish.scenario.games.finding import split_address

    if split_address(name):
        return load(name, changes(settings))
    path = find(name)
    if is_replay(path):
        raise SkirmishError(f"{path} looks like a replay; this command takes a scenario, written in TOML")
    reading = read_file(path, changes(settings))
    for problem in reading.problems:
        if problem.severity == "warning":
            warn(f"Warning: {problem}")
    return reading.accepted()


def open_either(
    name: str,
    seed: int | None,
    battle: int | None,
    settings: list[str] | None,
    drill: bool = False,
    tournament: bool = False,
) -> "Replay":
    """A replay file as it stands, or a scenario as a replay in which nothing has happened yet."""
    from skirmish.battle.replays.files import Replay, is_replay, load_replay
    from skirmish.battle.seeds import LAST_BATTLE, settle_seed, whole_number

    if not is_replay(Path(name)):
        number = whole_number("the battle number", battle or 0, 0, LAST_BATTLE)
        seed, scenario = settle_seed(seed), open_scenario(name, settings)
        if tournament:
            from skirmish.lab.games.cells import as_in_the_tournament

            with progress(scenario.name) as show:
                return Replay(as_in_the_tournament(name, changes(settings), progress=show), seed, number, ())
        return Replay(_drilled(scenario) if drill else scenario, seed, number, ())
    if settings or seed is not None or battle is not None:
        raise SkirmishError("a replay has already been fought, so --seed, --battle and --set do not apply")
    replay = load_replay(name)
    return evolve(replay, scenario=_drilled(replay.scenario)) if drill else replay


def _drilled(scenario: "Scenario") -> "Scenario":
    from skirmish.lab.drilling.playing import drilled

    with progress(scenario.name) as show:
        return drilled(scenario, progress=show)


def is_the_replay(path: Path, name: str) -> bool:
    """Whether `path` is the replay file that `name` opens."""
    from skirmish.battle.replays.files import is_replay
    from skirmish.files import real_path

    return real_path(path) == real_path(name) and is_replay(path)


def if_source(path: Path | None, scenario: str) -> Path | None:
    """`path`, if it is the file that `scenario` opens."""
    from skirmish.files import real_path
    from skirmish.scenario.files.loading import find

    return path if path and real_path(path) == real_path(find(scenario)) else None


def flags(**values: object) -> list[object]:
    """Options as they would be typed. A list repeats its option, and None or False leaves it out."""
    words: list[object] = []
    for name, value in values.items():
        flag = f"{'-' if len(name) == 1 else '--'}{name.replace('_', '-')}"
        for each in value if isinstance(value, list) else [value]:
            words += [] if each is None or each is False else [flag] if each is True else [flag, each]
    return words
