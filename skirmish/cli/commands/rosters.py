"""A game, or rosters against each other: a tournament, the strongest lists, and fair prices."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_heat_map, say_json, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.cli.studying import USUAL, Report, RunOptions, running, say_parts
from skirmish.errors import SkirmishError
from skirmish.files import write_text
from skirmish.words import command_line, listing

if TYPE_CHECKING:
    from skirmish.lab.rosters.standings import Tournament

Rosters = Annotated[
    list[str], Parameter(help="A game; or roster files, SCENARIO:Force, or a scenario for both its forces.")
]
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
    battles: Annotated[
        int | None,
        Parameter(name=["--battles", "-n"], help="Battles for each pair: 3,000. In a game, the most on one mission."),
    ] = None,
    save: Annotated[Path | None, Parameter(help="Keep the result in this JSON file, for --since.")] = None,
    since: Annotated[Path | None, Parameter(help="Say what has clearly moved since this saved result.")] = None,
    settings: Changes = None,
    report: Report = None,
    plot: o.Plot = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Play every faction or roster against every other, on every mission and in both roles."""
    from skirmish.lab.reports import tournaments as words
    from skirmish.lab.rosters import tournaments

    o.check_plot(plot)
    files = ResultFiles(report, plot, save, store=run_options.store, force=force)
    with running(run_options, "Tournament") as options:
        result = tournaments.tournament(rosters, on, battles, since=since, changes=o.changes(settings), **options)
    if save:
        files.deliver(save, lambda path: write_text(path, json.dumps(result.to_json()) + "\n"))
    if plot:
        from skirmish.lab.reports.plots import figures, studies

        files.deliver(plot, lambda path: figures.save(partial(studies.missions, result=result), path))
    if report:
        from skirmish.lab.reports.pages import tournament_report

        again = o.flags(on=on, n=battles, seed=result.seed, since=since, set=settings, no_drill=not result.drill)
        command = command_line(["tournament", *rosters, *again])
        files.deliver(report, lambda path: tournament_report(path, result, settings or (), command))
    if as_json:
        say_json(result.to_json())
        for warning in (*map(str, result.found_lists), *words.role_warnings(result)):
            warn(warning)
    else:
        _say_tournament(result, settings or ())


def _say_tournament(result: "Tournament", settings: Sequence[str]) -> None:
    from skirmish.lab.reports import drills, summaries
    from skirmish.lab.reports import tournaments as words

    def say_grid(title: str, grid: words.Grid) -> None:
        say("", f"{title}{grid.note}")
        rows = [f"{name} ({n})" for n, name in enumerate(grid.names, 1)]
        say_heat_map(grid.values, grid.cells, rows, [f"({n + 1})" for n in range(len(rows))], True)

    say(f"{result.game}: {words.heading(result)}" if result.game else words.heading(result))
    say(*drills.in_brief(result.drill), summaries.SCORES)
    say_parts(*words.moves(result))
    say("", f"{words.verdict(result)} The worst:")
    for first, *rest in words.worst(result, settings):
        say(f"  {first}", *(f"      {line}" for line in rest))
    say_parts(*map(str, result.found_lists), *words.role_warnings(result))
    for mission, scores in result.missions.items() if words.has_missions_to_show(result) else ():
        say_grid(f"{mission}. ", words.grid_of(scores, 0))
    say_parts(*([words.every_match_up(result)] if result.matchups else []), *words.ratings(result))
    say_grid("Over all missions. " if result.tables[1:] else "", words.grid_of(result.scores))


def armies(
    roster: Annotated[str, Parameter(help="A game, a roster file, or SCENARIO:Force. Every unit needs a cost.")],
    /,
    *,
    budget: Annotated[float | None, Parameter(help="The most that a list may cost. A game has its own.")] = None,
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
    copies = list_files(roster, write, number) if write else []
    files = ResultFiles(report, *(p for _, own in copies for p in own.values()), store=run_options.store, force=force)
    with running(run_options, "Armies") as options:
        result = searching.armies(roster, budget, against, on, battles, changes=o.changes(settings), **options)
    found = [result] if isinstance(result, searching.Armies) else list(result.factions.values())
    for (copy, paths), own in zip(copies, found, strict=False):
        for place, each in enumerate(own.lists, 1):
            if place in paths:
                copy.write_list(files, paths[place], each.units)
        if stale := [str(path) for place, path in paths.items() if place > len(own.lists) and path.exists()]:
            warn(f"Warning: left from an earlier search, and not among these lists: {listing(stale, 'and')}.")
    if report:
        from skirmish.lab.reports.pages import armies_report

        again = o.flags(budget=budget and f"{budget:.10g}", against=against, on=on, n=battles, seed=found[0].seed)
        command = command_line(["armies", roster, *again, *o.flags(set=settings, no_drill=not found[0].drill)])
        files.deliver(report, lambda path: armies_report(path, result, command))
    if as_json:
        say_json(result.to_json())
    else:
        say(*drills.in_brief(found[0].drill), summaries.SCORES)
    for own in () if as_json else found:
        say("", f"{own.roster}. {words.armies_heading(own)}", "", words.armies_verdict(own))
        for parts in (words.army_lists(own), words.bargains_and_duds(own), words.head_to_head(own)):
            say_parts(*parts)
    if number and number > max(len(own.lists) for own in found):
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
    write: Annotated[
        Path | None, Parameter(help="Write priced copies of the rosters in this folder, or to this .xlsx file.")
    ] = None,
    round_to: Annotated[float, Parameter(name="--round", help="Each cost is a multiple of this.")] = 1,
    settings: Changes = None,
    report: Report = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Fit a fair cost for each unit and option, from battles between armies of equal cost."""
    from skirmish.cli.roster_files import PricedFiles
    from skirmish.lab.reports import drills
    from skirmish.lab.reports import rosters as words
    from skirmish.lab.rosters import pricing

    copies = PricedFiles(rosters, write) if write else None
    files = ResultFiles(report, *(copies.paths if copies else ()), store=run_options.store, force=force)
    with running(run_options, "Pricing") as options:
        result = pricing.price(
            rosters, on, battles, budget=budget, round_to=round_to, changes=o.changes(settings), **options
        )
    if copies:
        copies.write(files, (cost.value for cost in result.costs.values()))
    if report:
        from skirmish.lab.reports.pages import price_report

        again = o.flags(on=on, n=battles, budget=budget, round=f"{round_to:g}", seed=result.seed, set=settings)
        again += o.flags(no_drill=not result.drill)
        command = command_line(["price", *rosters, *again])
        files.deliver(report, lambda path: price_report(path, result, command))
    if as_json:
        say_json(result.to_json())
    else:
        say(words.prices_heading(result), *drills.in_brief(result.drill))
        say_parts(*words.price_list(result), *words.price_fit(result), *words.always_and_never(result))
        say_parts("Match-ups that no price can mend:", *words.unmendable(result))
