"""Trying many values: a sweep of them all, or a search for the nearest that balances."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_bars, say_heat_map, say_json, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.cli.studying import USUAL, Report, RunOptions, check_scenario_name, running, say_parts
from skirmish.errors import SkirmishError
from skirmish.words import command_line, count

if TYPE_CHECKING:
    from skirmish.lab.studies.balancing import Balance
    from skirmish.lab.studies.sweeping import Sweep
    from skirmish.scenario.model import Scenario

_VALUES = "PATH=1..6, PATH=6..24:6 to step by 6, or a list such as PATH=rush,veteran. May be repeated."


def sweep(
    scenario: o.ScenarioName,
    /,
    *,
    vary: Annotated[list[str], Parameter(consume_multiple=True, help=f"What to vary: {_VALUES}")],
    battles: Annotated[int, Parameter(name=["--battles", "-n"], help="Battles for each setting.")] = 10_000,
    settings: o.Settings = None,
    csv: Annotated[Path | None, Parameter(help="Write a row for each setting to this file.")] = None,
    plot: o.Plot = None,
    report: Report = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Play a batch for every combination of some values."""
    o.check_plot(plot)
    files = ResultFiles(csv, plot, report, store=run_options.store, force=force)
    loaded = o.open_scenario(scenario, settings)

    from skirmish.files import write_csv
    from skirmish.lab.studies import sweeping
    from skirmish.lab.studies.varying import parse_choices

    with running(run_options, loaded.name) as options:
        result = sweeping.sweep(loaded, parse_choices(vary), battles, **options)
    if csv:
        files.deliver(csv, lambda path: write_csv(path, sweeping.sweep_rows(result)))
    if plot:
        from skirmish.lab.reports.plots import figures, studies

        files.deliver(plot, lambda path: figures.save(lambda figure: studies.sweep(figure, result), path))
    if report:
        from skirmish.lab.reports.pages import sweep_report

        again = o.flags(vary=vary, n=battles, seed=result.seed, set=settings, no_drill=not result.drill)
        command = command_line(["sweep", scenario, *again])
        files.deliver(report, lambda path: sweep_report(path, result, loaded, command))
    say_json(result.to_json()) if as_json else _describe_sweep(loaded.name, result)


def _describe_sweep(name: str, result: "Sweep") -> None:
    from skirmish.lab.reports import caveats, drills, summaries
    from skirmish.lab.studies.varying import spelled

    points, first = result.points, next(iter(result.points[0].wins))
    say(
        f"{name}: {count(len(points), 'setting')}, {count(points[0].battles, 'battle')} each, seed {result.seed}",
        *drills.in_brief(result.drill),
        summaries.SCORES,
    )
    say_parts(summaries.sweep_table(result), *summaries.sweep_costs(result))
    varied = {path: list(map(spelled, values)) for path, values in result.values.items() if len(values) > 1}
    if len(varied) == 1:
        ((path, values),) = varied.items()
        say("", f"The score of {first}, by {path}")
        say_bars([(value, each.score.value, "") for value, each in zip(values, points, strict=True)])
    elif len(varied) == 2:
        (down, rows), (across, columns) = varied.items()
        grid = [
            [each.score.value for each in points[n : n + len(columns)]] for n in range(0, len(points), len(columns))
        ]
        say("", f"The score of {first}: {down} down, and {across} across")
        say_heat_map(grid, [[f"{value:.0%}" for value in row] for row in grid], rows, columns, diverging=True)
    say("", summaries.sweep_summary(result), *caveats.harmful_upgrades(result.harmful_upgrades))


def balance(
    scenario: o.ScenarioName,
    /,
    *,
    tune: Annotated[list[str], Parameter(consume_multiple=True, help=f"What may change: {_VALUES}")],
    target: Annotated[str, Parameter(help="The score wanted for the first force, as in 0.5 or 60%.")] = "0.5",
    tolerance: Annotated[str, Parameter(help="How near the target is near enough.")] = "2%",
    write: Annotated[Path | None, Parameter(help="Write the balanced scenario here, with its comments kept.")] = None,
    settings: o.Settings = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Find the smallest change of some stats that brings a scenario to a target score."""
    from skirmish.scenario.files import writing
    from skirmish.scenario.files.loading import changed, find
    from skirmish.scenario.files.source import text_of
    from skirmish.scenario.games.finding import split_address

    check_scenario_name(write)
    if split_address(scenario):
        raise SkirmishError("a game's match-up has no file to balance; `sweep` or `compare` can try changes to it")
    files = ResultFiles(write, store=run_options.store, force=force, edited=o.if_source(write, scenario))
    loaded, source = o.open_scenario(scenario, settings), find(scenario)
    text = text_of(source)

    from skirmish.lab.studies import balancing
    from skirmish.lab.studies.varying import parse_choices

    with running(run_options, loaded.name) as options:
        result = balancing.balance(loaded, parse_choices(tune), target, tolerance=tolerance, **options)
    if write and not result.reached:
        warn(f"{write} was not written, as the target was not reached.")
    elif write:
        files.deliver(write, lambda path: writing.save(changed(loaded, result.set), source, path, text))
    say_json(result.to_json()) if as_json else _describe_balance(loaded, result)


def _describe_balance(scenario: "Scenario", result: "Balance") -> None:
    from skirmish.lab.reports import drills, summaries

    name, first = scenario.name, scenario.forces[0].name
    aim = f"{result.target * 100:g}% for {first}, give or take {count(result.tolerance * 100, 'percentage point')}"
    say(f"{name}: aiming at {aim}; seed {result.seed}", *drills.in_brief(result.drill), "")
    headline, *parts = summaries.balance_outcome(result, scenario)
    say(str(headline))
    say_parts(*parts)
    if result.drill:
        say_parts(*drills.summary(result.drill, result.score))
