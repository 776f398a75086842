"""Rosters against each other: a tournament, and fair prices."""

from typing import Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli import result_kinds as kinds
from skirmish.cli.output import say, say_heat_map, say_json
from skirmish.cli.result_files import check_results, deliver
from skirmish.cli.studying import USUAL, Report, RunOptions, running, say_parts
from skirmish.words import command_line, count, listing, percent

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
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Play every roster against every other, with sides swapped, and rate them."""
    from skirmish.lab.reports import summaries
    from skirmish.lab.studies import tournaments

    check_results((report, kinds.REPORT), store=run_options.store)
    with running(run_options, "Tournament") as options:
        result = tournaments.tournament(rosters, on, battles, changes=o.changes(settings), **options)
    if report:
        from skirmish.lab.reports.pages import tournament_report

        again = o.flags(on=on, n=battles, seed=result.seed, set=settings)
        command = command_line(["tournament", *rosters, *again])
        deliver(report, kinds.REPORT, lambda path: tournament_report(path, result, command))
    if as_json:
        say_json(result.to_json())
    else:
        grid, cells, note = summaries.tournament_grid(result)
        places = range(1, len(grid) + 1)
        say(
            f"{count(result.battles, 'battle')} a pair on {listing(result.tables, 'and')}, seed {result.seed}",
            summaries.SCORES,
        )
        say_parts(*summaries.ratings(result))
        say("", note)
        say_heat_map(
            grid, cells, [f"{name} ({n})" for n, name in enumerate(result.ratings, 1)], [f"({n})" for n in places], True
        )


def price(
    rosters: Rosters,
    /,
    *,
    on: Tables = None,
    battles: Annotated[int, Parameter(name=["--battles", "-n"], help="Battles for each match-up.")] = 100,
    settings: Changes = None,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Fit a fair cost for each unit, from battles between random armies."""
    from skirmish.lab.reports import summaries
    from skirmish.lab.studies import pricing

    check_results(store=run_options.store)
    with running(run_options, "Pricing") as options:
        result = pricing.price(rosters, on, battles, changes=o.changes(settings), **options)
    if as_json:
        say_json(result.to_json())
        return
    places = 0 if max(cost.value for cost in result.costs.values()) >= 50 else 1
    rows = [
        [
            name,
            f"{cost.value:.{places}f}",
            f"{cost.low:.{places}f} to {cost.high:.{places}f}",
            f"{listed:g}" if listed else "-",
        ]
        for (name, cost), listed in zip(result.costs.items(), result.listed.values(), strict=True)
    ]
    rival = "The listed costs" if all(result.listed.values()) else "Equal costs"
    say(f"Fitted to {result.matchups:,} match-ups; {count(result.battles, 'battle')} in all, seed {result.seed}")
    say_parts(
        summaries.Table([["", "fair cost", "95% interval", "listed"], *rows], "<>>>"),
        f"On {result.unseen:,} match-ups that the fit did not see, these costs miss the score by "
        f"{100 * result.error:.1f} points on average.",
        f"The dice alone would give {100 * result.noise:.1f}. {rival} miss by {100 * result.listed_error:.1f}.",
        f"An army that costs a tenth more than its enemy scores about {percent(result.ten_percent, 0)}.",
    )
