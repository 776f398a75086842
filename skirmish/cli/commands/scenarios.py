"""Commands about scenario files."""

import json
import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from skirmish.cli.options import Drill, Force, Json, Settings, Workers, changes, open_scenario
from skirmish.cli.output import progress, say, say_json, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files import check_writable
from skirmish.words import command_line, count, suggestion

if TYPE_CHECKING:
    from skirmish.lab.running.scheduler import Running

Paths = Annotated[list[str], Parameter(help="Files, folders or bundled scenarios.")]


def list_bundled(*, as_json: Json = False) -> None:
    """List the bundled scenarios and rosters."""
    from skirmish.scenario.files.loading import bundled_scenarios, load
    from skirmish.scenario.files.rosters import bundled_rosters
    from skirmish.scenario.games.finding import bundled_games

    listed = []
    for name, path in bundled_scenarios().items():
        scenario = load(path)
        forces = [force.name for force in scenario.forces]
        about = {"title": scenario.name, "forces": forces, "description": scenario.description}
        listed.append({"name": name, **about, "file": str(path)})
        if not as_json:
            say(f"{name:12}{scenario.name}: {' against '.join(forces)}")
            say(*textwrap.wrap(scenario.description, 100, initial_indent=" " * 12, subsequent_indent=" " * 12), "")
    rosters = [{"name": name, "file": str(path)} for name, path in bundled_rosters().items()]
    games = [{"name": name, "file": str(path)} for name, path in bundled_games().items()]
    if as_json:
        say_json({"scenarios": listed, "rosters": rosters, "games": games})
    else:
        say(f"A whole game, for `skirmish tournament`: {', '.join(game['name'] for game in games)}", "")
        say(f"Rosters, to use by name or to copy from {Path(rosters[0]['file']).parent}:")
        say("  " + ", ".join(roster["name"] for roster in rosters), "")
        say("Try: skirmish watch crossroads")


def specials(
    name: Annotated[str | None, Parameter(help="Show how this one is written, to copy and change.")] = None,
    /,
    *,
    as_json: Json = False,
) -> None:
    """List the library of special rules."""
    from skirmish.scenario.files.document import unstructure
    from skirmish.scenario.files.writing import as_tables
    from skirmish.scenario.specials.definitions import library
    from skirmish.scenario.specials.names import name_and_x, stem
    from skirmish.scenario.specials.wording import described

    wanted = None if name is None else stem(name_and_x(name)[0])
    if name is not None and wanted not in library():
        raise SkirmishError(f"the library has no `{name}`; {suggestion(name, [e.name for e in library().values()])}")
    shown = [each for key, each in sorted(library().items()) if wanted in (None, key)]
    tables = [unstructure(table) for each in shown for table, _ in each.tables]
    if as_json:
        say_json({"specials": tables})
    elif name:
        say(*as_tables("specials", tables).splitlines())
    else:
        for label, text in map(described, shown):
            say(*textwrap.wrap(f"{label:16}{text}", 110, subsequent_indent=" " * 16))
        say("", 'Give one to a unit as specials = ["Regenerate(1)"]. `skirmish specials NAME` shows how it is written.')


def new(
    file: Annotated[Path, Parameter(help="The file to make.")],
    /,
    *,
    game: Annotated[bool, Parameter(help="Make a whole game, with factions and missions.", show_default=False)] = False,
    roster: Annotated[
        list[Path] | None,
        Parameter(consume_multiple=True, help="A roster for each force: CSV, TOML, or army.xlsx#Sheet."),
    ] = None,
    map_file: Annotated[
        Path | None,
        Parameter(name="--map", help="A Universal VTT file, or a picture with --set table.width=36, for the table."),
    ] = None,
    square: Annotated[
        str | None,
        Parameter(help="The inches in one of the map's squares. Without it, 1 or as many as the forces need."),
    ] = None,
    settings: Annotated[
        list[str] | None, Parameter(name="--set", help="Change a value, as in table.width=36. May be repeated.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a short, commented scenario or game to start from, or make a scenario of a map."""
    from skirmish.lab.checking import problems_in
    from skirmish.outputs import record
    from skirmish.scenario.files.starter import write_starter

    file = file if file.suffix or (file.exists() and not game) else file.with_name(file.name + ".toml")
    if game:
        if map_file or square or settings:
            raise SkirmishError("--game takes only --roster; make a mission of a map with a `new` of its own")
        _new_game(file, roster or (), force)
        return
    ResultFiles(file, force=force)
    if map_file:
        from skirmish.scenario.files.maps.importing import write_from_map

        for warning in write_from_map(file, map_file, square, roster or (), changes(settings)):
            warn(f"Warning: {warning}")
    elif square is not None:
        raise SkirmishError("--square is the size of a map's squares, so it needs --map")
    else:
        write_starter(file, roster or (), changes(settings))
    record(file)
    for problem in problems_in([file]):
        warn(f"Warning: {problem}")
    say(f"Wrote {file}. Change it in a text editor, or on the tabletop:")
    say(*(f"  {command_line([command, file])}" for command in ("edit", "check", "watch", "batch", "test")))


def _new_game(file: Path, rosters: Sequence[Path], force: bool) -> None:
    from skirmish.files import write_text, writing_to
    from skirmish.lab.checking import problems_in
    from skirmish.scenario.games.starter import starter_files

    texts = starter_files(file, rosters)
    check_writable(file)
    for folder in {path.parent for path in texts}:
        with writing_to(folder):
            folder.mkdir(exist_ok=True)
    files = ResultFiles(*texts, force=force)
    for path, text in texts.items():
        files.deliver(path, partial(write_text, text=text))
    for problem in problems_in([file]):
        warn(f"Warning: {problem}")
    say(f"{file} is a working game. Change its files, and judge it with:")
    say(*(f"  {command_line([command, file])}" for command in ("check", "tournament", "armies", "price", "test")))


def sheet(
    scenario: Annotated[str, Parameter(help="A scenario, a game or a roster.")],
    file: Annotated[Path, Parameter(help="The HTML file to write. Open it in a browser to print it.")],
    /,
    *,
    settings: Settings = None,
    force: Force = False,
) -> None:
    """Write pages to print and play from: a scenario, a game's whole pack, or one faction."""
    from skirmish.handouts import packs, printing
    from skirmish.scenario.files.loading import find
    from skirmish.scenario.files.pictures import located
    from skirmish.scenario.games.finding import split_address

    if file.suffix.lower() == ".pdf":
        raise SkirmishError(f"a sheet is a web page, so name it {file.stem}.html; a browser can then print it to PDF")
    files = ResultFiles(file, force=force)
    if write := packs.writer_for(scenario, changes(settings)):
        files.deliver(file, write)
        return
    loaded = open_scenario(scenario, settings)
    loaded = loaded if split_address(scenario) else located(loaded, find(scenario))
    files.deliver(file, lambda path: printing.sheet(loaded, path))


def schema() -> None:
    """Print a JSON Schema for scenario files, for editor completion."""
    from skirmish.scenario.files import schema

    print(json.dumps(schema.schema(), indent=2))


def check(paths: Paths, /, *, settings: Settings = None, as_json: Json = False) -> int:
    """Find errors and likely mistakes in scenarios, rosters and games."""
    from attrs import asdict

    from skirmish.lab.checking import files_in, problems_in

    try:
        files = files_in(*paths)
    except ScenarioError as error:
        if as_json:
            say_json({"problems": [asdict(problem) for problem in error.problems], "files": []})
        raise
    problems = problems_in(files, changes(settings))
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        say_json({"problems": [asdict(problem) for problem in problems], "files": list(map(str, files))})
        return int(errors > 0)
    for problem in problems:
        say(f"{problem.file}{f':{problem.line}' if problem.line else ''}: {problem.severity}: {problem.message}")
    found = f"{count(errors, 'error')} and {count(len(problems) - errors, 'warning')}" if problems else "no problems"
    say(f"Checked {count(len(files), 'file')}: {found}.")
    return int(errors > 0)


def test(
    paths: Paths,
    /,
    *,
    battles: Annotated[
        int | None, Parameter(name=["--battles", "-n"], help="The most battles for an expectation.")
    ] = None,
    seed: Annotated[int, Parameter(help="It is fixed, so that a test never flakes.")] = 1,
    drill: Drill = None,
    workers: Workers = None,
    settings: Settings = None,
    as_json: Json = False,
) -> int:
    """Test each scenario's or game's expectations, or with none look for stalls."""
    from skirmish.lab.checking import files_in, game_that_needs, is_scenario
    from skirmish.lab.games.fairness import verify_game
    from skirmish.lab.reports import summaries
    from skirmish.lab.studies.expectations import verify
    from skirmish.scenario.games.finding import find_game
    from skirmish.scenario.games.reading import load_game

    def inside(folder: str) -> list[str]:
        return [str(file) for file in files_in(folder) if is_scenario(file) and not game_that_needs(file)]

    names = [name for path in paths for name in (inside(path) if Path(path).is_dir() else [path])]
    if not names:
        raise SkirmishError("there are no scenario files to test")
    results: list[dict[str, Any]] = []
    verdicts, unread = Counter[str](), 0
    for name in dict.fromkeys(names):
        try:
            with progress(name) as show:
                running: Running = {"seed": seed, "drill": drill, "workers": workers, "progress": show}
                if find_game(name):
                    run = verify_game(load_game(name, changes(settings)), battles, running)
                else:
                    run = verify(open_scenario(name, settings), battles, **running)
        except ScenarioError as error:
            warn("\n".join(f"Error: {'' if each.file else f'{name}: '}{each}" for each in error.problems))
            results.append({"file": name, "passed": False, "error": str(error)})
            unread += 1
            continue
        verdicts.update(each.verdict for each in run.findings)
        results.append({"file": name, **run.to_json()})
        for stored, each in zip(results[-1]["findings"], run.findings, strict=True):
            stored["watch"] = summaries.example_of(each, run, name, settings or ())
        if not as_json:
            say(
                name,
                *(
                    f"  {line}"
                    for line in (summaries.smoke_test(run, name, settings or ()) if not run.findings else ())
                ),
            )
            for each in run.findings:
                first, *rest = summaries.finding(each, run, name, settings or ())
                say(f"  {each.verdict:14}{first}", *(" " * 16 + line for line in rest))
    if as_json:
        say_json({"passed": all(result["passed"] for result in results), "files": results})
    elif verdicts:
        totals = f"{verdicts['pass']} passed, {verdicts['fail']} failed, {verdicts['inconclusive']} inconclusive"
        say("", f"{totals}. Ranges are 99% intervals.")
    return 2 if unread else int(verdicts["pass"] < verdicts.total())
