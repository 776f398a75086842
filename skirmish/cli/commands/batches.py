"""Many battles of one scenario: as it is, and against a change."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from skirmish.cli import options as o
from skirmish.cli.output import say, say_json, warn
from skirmish.cli.result_files import ResultFiles
from skirmish.cli.studying import USUAL, Report, RunOptions, running, say_parts
from skirmish.words import command_line, count, percent


def batch(
    scenario: o.ScenarioName,
    /,
    *,
    battles: Annotated[
        int | None, Parameter(name=["--battles", "-n"], help="How many to play: 10,000, or the most for --precision.")
    ] = None,
    precision: Annotated[str | None, Parameter(help="Play until shares are known to within this, as in 0.5%.")] = None,
    explain: Annotated[
        bool, Parameter(help="Trace a lead to the edges, the first move and each unit.", show_default=False)
    ] = False,
    settings: o.Settings = None,
    csv: Annotated[Path | None, Parameter(help="Write a row for each battle to this file.")] = None,
    report: Report = None,
    force: o.Force = False,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Play many battles, and say who is favoured and how surely."""
    files = ResultFiles(csv, report, store=run_options.store, force=force)
    loaded = o.open_scenario(scenario, settings)

    from skirmish.lab.reports import caveats, drills, summaries
    from skirmish.lab.reports.battle_csv import battle_rows
    from skirmish.lab.running.scheduler import as_stored, open_scheduler
    from skirmish.lab.running.study import run_to_end
    from skirmish.lab.studies import explaining
    from skirmish.lab.studies.batch import batch_inputs, batch_size, play_batch, widest_margin

    loaded = as_stored(loaded, {"store": run_options.store})
    most, margin = batch_size(battles, precision)
    swapped = explaining.swapped_edges(loaded) if explain else None
    with (
        running(run_options, loaded.name) as options,
        open_scheduler(options, batch_inputs(loaded, most, margin)) as scheduler,
    ):
        with files.spooled(csv) as spool, battle_rows(spool, loaded) as rows:
            result = run_to_end(play_batch(scheduler, loaded, most, margin, rows))
        if result.drill:
            loaded = result.drill.scenario
            swapped = swapped and explaining.swapped_edges(loaded)
        why = run_to_end(explaining.play_explanation(scheduler, loaded, swapped, result.battles)) if swapped else None
    if margin and widest_margin([*[result.score] * (not result.drill), *map(result.win_share, result.wins)]) > margin:
        warn(f"Warning: {count(most, 'battle')} did not reach a precision of {margin * 100:g}%.")
    to_watch = summaries.batch_battles(result, scenario, settings or ())
    if report:
        from skirmish.lab.reports.pages import batch_report

        again = o.flags(n=result.battles, seed=result.seed, set=settings, explain=explain, no_drill=not result.drill)
        command = command_line(["batch", scenario, *again])
        files.deliver(report, lambda path: batch_report(path, result, loaded, why, to_watch, command))
    if as_json:
        commands = dict(zip(result.watch, (row[1] for row in to_watch.rows[1:]), strict=True))
        say_json(result.to_json() | {"watch_commands": commands} | ({"explain": why.to_json()} if why else {}))
    else:
        say(
            f"{loaded.name}: {count(result.battles, 'battle')}, seed {result.seed}",
            "",
            result.verdict,
            *caveats.whose_play(loaded),
            summaries.SCORES,
        )
        if result.drill:
            say_parts(*drills.summary(result.drill, result.score.value))
        reasons = summaries.explanation(why, loaded) if why else []
        say_parts(*summaries.batch_results(result), *summaries.batch_units(result, loaded), to_watch, *reasons)


def compare(
    scenario: o.ScenarioName,
    /,
    *,
    changes: Annotated[
        list[str],
        Parameter(name="--with", consume_multiple=True, help="The change, as in rules.cap=12. Give one or more."),
    ],
    battles: o.Battles = 10_000,
    settings: o.Settings = None,
    as_json: o.Json = False,
    run_options: RunOptions = USUAL,
) -> None:
    """Measure a change against the original, on the same battles."""
    ResultFiles(store=run_options.store, force=False)
    loaded = o.open_scenario(scenario, settings)

    from skirmish.lab.reports import caveats, drills, summaries
    from skirmish.lab.stats.verdicts import in_points, with_interval
    from skirmish.lab.studies import comparing

    with running(run_options, loaded.name) as options:
        result = comparing.compare(loaded, o.changes(changes), battles, **options)
    if as_json:
        say_json(result.to_json())
        return
    first, second = result.original.wins
    difference, rows = result.difference, []
    for label, each in (("Original", result.original), ("Changed", result.changed)):
        shares = [percent(part / each.battles) for part in (*each.wins.values(), each.draws)]
        rows.append([label, *shares, with_interval(each.score), f"{each.mean_rounds:.2f}"])
    effect = (
        f"helps {first}" if difference.low > 0 else f"helps {second}" if difference.high < 0 else "has no clear effect"
    )
    say(f"{loaded.name} with {' '.join(changes)}: {count(battles, 'battle')} each way, seed {result.seed}", "")
    say(f"The change {effect}: the score of {first} moves by {in_points(difference)}.")
    say(*caveats.harmful_upgrades(result.harmful_upgrades), *drills.in_brief(result.drill), summaries.SCORES)
    say_parts(
        summaries.Table(
            [["", f"{first} wins", f"{second} wins", "draws", f"{first} scores", "rounds"], *rows], "<>>>>>"
        ),
        f"The result was different in {percent(result.other_results / battles)} of the battles.",
        *summaries.costs_line(result.changed.costs, result.original.costs),
    )
    if result.drill:
        say_parts(*drills.change(result.drill))
