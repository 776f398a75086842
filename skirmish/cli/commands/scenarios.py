"""Commands about scenario files."""

import json
import textwrap
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from skirmish.cli.options import Drill, Force, Json, ScenarioName, Settings, Workers, changes, open_scenario
from skirmish.cli.output import progress, say, say_json, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.words import command_line, count, suggestion

Paths = Annotated[list[str], Parameter(help="Files, folders or bundled scenarios.")]


def list_bundled(*, as_json: Json = False) -> None:
    """List the bundled scenarios and rosters."""
    from skirmish.scenario.files.loading import bundled_scenarios, load
    from skirmish.scenario.files.rosters import bundled_rosters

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
    if as_json:
        say_json({"scenarios": listed, "rosters": rosters})
    else:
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
    file: Annotated[Path, Parameter(help="The scenario file to make.")],
    /,
    *,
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
    """Write a short, commented scenario to start from, or make one of a map."""
    from skirmish.lab.checking import problems_in
    from skirmish.outputs import record
    from skirmish.scenario.files.starter import write_starter

    file = file if file.suffix or file.exists() else file.with_name(file.name + ".toml")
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


def sheet(
    scenario: ScenarioName,
    file: Annotated[Path, Parameter(help="The HTML file to write. Open it in a browser to print it.")],
    /,
    *,
    settings: Settings = None,
    force: Force = False,
) -> None:
    """Write a page to print and play from: the map, how to win, unit cards and the rules."""
    from skirmish.handouts import printing
    from skirmish.scenario.files.loading import find
    from skirmish.scenario.files.pictures import located

    if file.suffix.lower() == ".pdf":
        raise SkirmishError(f"a sheet is a web page, so name it {file.stem}.html; a browser can then print it to PDF")
    files = ResultFiles(file, force=force)
    loaded = located(open_scenario(scenario, settings), find(scenario))
    files.deliver(file, lambda path: printing.sheet(loaded, path))


def schema() -> None:
    """Print a JSON Schema for scenario files, for editor completion."""
    from skirmish.scenario.files import schema

    print(json.dumps(schema.schema(), indent=2))


def check(paths: Paths, /, *, settings: Settings = None, as_json: Json = False) -> int:
    """Find errors and likely mistakes in scenarios and rosters."""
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
    """Test each scenario's expectations, or with none look for stalls."""
    from skirmish.lab.checking import files_in, is_scenario
    from skirmish.lab.reports import summaries
    from skirmish.lab.studies.expectations import verify

    names = [
        name
        for path in paths
        for name in (map(str, filter(is_scenario, files_in(path))) if Path(path).is_dir() else [path])
    ]
    if not names:
        raise SkirmishError("there are no scenario files to test")
    results: list[dict[str, Any]] = []
    verdicts, unread = Counter[str](), 0
    for name in dict.fromkeys(names):
        try:
            scenario = open_scenario(name, settings)
            with progress(name) as show:
                run = verify(scenario, battles, seed=seed, drill=drill, workers=workers, progress=show)
        except ScenarioError as error:
            warn("\n".join(f"Error: {'' if each.file else f'{name}: '}{each}" for each in error.problems))
            results.append({"file": name, "passed": False, "error": str(error)})
            unread += 1
            continue
        verdicts.update(each.verdict for each in run.findings)
        results.append({"file": name, **run.to_json()})
        for stored, each in zip(results[-1]["findings"], run.findings, strict=True):
            own = [*(settings or ()), *each.settings]
            stored["watch"] = (
                None if each.example is None else summaries.watch_command(name, own, seed, each.example, run.drilled)
            )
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
