"""Rosters against each other: a tournament, the strongest lists, and fair prices."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_heat_map, say_json, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.cli.studying import USUAL, Report, RunOptions, running, say_parts
from skirmish.errors import SkirmishError
from skirmish.words import command_line, count, listing

Rosters = Annotated[list[str], Parameter(help="Roster files, SCENARIO:Force, or a scenario for both its forces.")]
Tables = Annotated[
    list[str] | None,
    Parameter(
        consume_multiple=True, help="Scenarios whose tables to use. Without it: benchmark, crossroads, high-noon."
    ),
]
Changes = Annotated[
    list[str] | None, Parameter(name="--set", help="Change every table, as in rules.cap=12, or a roster's unit.")
]


def tournament(
    rosters: Rosters,
    /,
    *,
    on: Tables = None,
    battles: Annotated[int, Parameter(name=["--battles", "-n"], help="Battles for each pair.")] = 3000,
    settings: Changes = None,
    report: Report = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Play every roster against every other, with sides swapped, and rate them."""
    from skirmish.lab.reports import drills, summaries
    from skirmish.lab.rosters import tournaments

    files = ResultFiles(report, store=run_options.store, force=force)
    with running(run_options, "Tournament") as options:
        result = tournaments.tournament(rosters, on, battles, changes=o.changes(settings), **options)
    if report:
        from skirmish.lab.reports.pages import tournament_report

        again = o.flags(on=on, n=battles, seed=result.seed, set=settings, no_drill=not result.drill)
        command = command_line(["tournament", *rosters, *again])
        files.deliver(report, lambda path: tournament_report(path, result, command))
    if as_json:
        say_json(result.to_json())
        for warning in summaries.role_warnings(result):
            warn(warning)
    else:
        grid, cells, note = summaries.tournament_grid(result)
        places = range(1, len(grid) + 1)
        say(
            f"{count(result.battles, 'battle')} a pair on {listing(result.tables, 'and')}, seed {result.seed}",
            *drills.in_brief(result.drill),
            summaries.SCORES,
        )
        say_parts(*summaries.role_warnings(result), *summaries.ratings(result))
        say("", note)
        say_heat_map(
            grid, cells, [f"{name} ({n})" for n, name in enumerate(result.ratings, 1)], [f"({n})" for n in places], True
        )


def armies(
    roster: Annotated[str, Parameter(help="A roster file, or SCENARIO:Force. Every unit needs a cost.")],
    /,
    *,
    budget: Annotated[float, Parameter(help="The most that a list may cost.")],
    against: Annotated[
        list[str] | None,
        Parameter(consume_multiple=True, help="Rosters to beat, as written. Without it, the lists play each other."),
    ] = None,
    on: Tables = None,
    battles: Annotated[
        int | None, Parameter(name=["--battles", "-n"], help="About how many in all. Without it, up to 36,000.")
    ] = None,
    write: Annotated[
        Path | None, Parameter(help="Write each list as a roster in this folder, or one to this .csv or .toml file.")
    ] = None,
    number: Annotated[int | None, Parameter(name="--list", help="Write only this list. A file takes the best.")] = None,
    settings: Changes = None,
    report: Report = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Find the strongest lists that a roster allows, and its bargains and duds."""
    from skirmish.cli.roster_files import list_files
    from skirmish.lab.reports import drills, summaries
    from skirmish.lab.reports import rosters as words
    from skirmish.lab.rosters import armies as searching

    if number is not None and not write:
        raise SkirmishError("--list chooses the list to write, so it needs --write")
    copy, paths = list_files(roster, write, number) if write else (None, {})
    files = ResultFiles(report, *paths.values(), store=run_options.store, force=force)
    with running(run_options, "Armies") as options:
        result = searching.armies(roster, budget, against, on, battles, changes=o.changes(settings), **options)
    for place, each in enumerate(result.lists, 1):
        if copy and place in paths:
            copy.write(files, paths[place], [each.units.get(unit.name, 0) for unit in copy.force.units])
    if stale := [str(path) for place, path in paths.items() if place > len(result.lists) and path.exists()]:
        warn(f"Warning: left from an earlier search, and not among these lists: {listing(stale, 'and')}.")
    if report:
        from skirmish.lab.reports.pages import armies_report

        again = o.flags(
            budget=f"{budget:.10g}",
            against=against,
            on=on,
            n=battles,
            seed=result.seed,
            set=settings,
            no_drill=not result.drill,
        )
        command = command_line(["armies", roster, *again])
        files.deliver(report, lambda path: armies_report(path, result, command))
    if as_json:
        say_json(result.to_json())
    else:
        say(
            words.armies_heading(result),
            "",
            words.armies_verdict(result),
            *drills.in_brief(result.drill),
            summaries.SCORES,
        )
        for parts in (words.army_lists(result), words.bargains_and_duds(result), words.head_to_head(result)):
            say_parts(*parts)
    if number and number > len(result.lists):
        raise SkirmishError(f"there is no list {number}, so {write} was not written")


def price(
    rosters: Rosters,
    /,
    *,
    on: Tables = None,
    battles: Annotated[
        int | None, Parameter(name=["--battles", "-n"], help="Battles for each match-up. Without it, 30.")
    ] = None,
    budget: Annotated[
        float | None, Parameter(help="The size of game to price for. Without it, that of the rosters as written.")
    ] = None,
    write: Annotated[Path | None, Parameter(help="Write priced copies of the rosters in this folder.")] = None,
    settings: Changes = None,
    report: Report = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Fit a fair cost for each unit, from battles between armies of equal cost."""
    from skirmish.cli.roster_files import copies_of, paths_in
    from skirmish.lab.reports import drills
    from skirmish.lab.reports import rosters as words
    from skirmish.lab.rosters import pricing

    copies = copies_of(rosters, "cost") if write else []
    paths = paths_in(write, copies) if write else []
    files = ResultFiles(report, *paths, store=run_options.store, force=force)
    with running(run_options, "Pricing") as options:
        result = pricing.price(rosters, on, battles, budget=budget, changes=o.changes(settings), **options)
    costs = iter(words.rounded_costs(result).values())
    for copy, path in zip(copies, paths, strict=True):
        copy.write(files, path, [next(costs) for _ in copy.force.units])
    if report:
        from skirmish.lab.reports.pages import price_report

        again = o.flags(on=on, n=battles, budget=budget, seed=result.seed, set=settings, no_drill=not result.drill)
        command = command_line(["price", *rosters, *again])
        files.deliver(report, lambda path: price_report(path, result, command))
    if as_json:
        say_json(result.to_json())
    else:
        say(words.prices_heading(result), *drills.in_brief(result.drill))
        say_parts(*words.price_list(result), *words.price_fit(result))
        say_parts("Match-ups that no price can mend:", *words.unmendable(result))
