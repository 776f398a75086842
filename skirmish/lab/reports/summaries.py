"""Results as sentences and tables, for both the terminal and the HTML reports."""

from collections.abc import Sequence

from attrs import frozen

from skirmish.lab.stats.intervals import Estimate, share
from skirmish.lab.stats.verdicts import as_range, favourite, in_points, with_interval
from skirmish.lab.studies.batch import Batch, length_of
from skirmish.lab.studies.expectations import Finding, TestRun, figure
from skirmish.lab.studies.explaining import Explanation
from skirmish.lab.studies.sweeping import Sweep
from skirmish.lab.studies.tournaments import Tournament
from skirmish.lab.studies.varying import spelled
from skirmish.scenario.model import Scenario
from skirmish.words import command_line, count, percent

SCORES = "A score is wins plus half the draws. Ranges are 95% intervals."
_WATCH = {"typical": "A typical one", "closest": "The closest", "upset": "The biggest upset"}


@frozen
class Table:
    """The first row is the headings. `align` has a < or a > for each column."""

    rows: Sequence[Sequence[str]]
    align: str


Part = str | Table


def watch_command(scenario: str, settings: Sequence[str], seed: int, battle: int) -> str:
    changes = [word for setting in settings for word in ("--set", setting)]
    return command_line(["watch", scenario, "--seed", seed, "--battle", battle, *changes])


def batch_results(batch: Batch) -> list[Part]:
    def row(label: str, battles: int) -> list[str]:
        estimate = share(battles, batch.battles)
        return [label, f"{battles:,}", percent(estimate.value), as_range(estimate)]

    rows = [*(row(f"{force} wins", wins) for force, wins in batch.wins.items()), row("Draws", batch.draws)]
    common = sorted(((battles, ending) for ending, battles in batch.endings.items() if battles), reverse=True)
    endings = ", ".join(f"{ending} {percent(battles / batch.battles)}" for battles, ending in common)
    length = length_of(batch)
    return [
        Table([["", "battles", "share", "95% interval"], *rows], "<>>>"),
        f"How they ended: {endings}.",
        f"They lasted {length.value:.2f} rounds on average (± {length.margin:.2f}; from {min(batch.rounds)} to "
        f"{max(batch.rounds)}), and {percent(batch.timeouts / batch.battles)} reached the round limit.",
    ]


def batch_units(batch: Batch, scenario: Scenario) -> list[Part]:
    rows = [
        [name, percent(u.survives.value), as_range(u.survives), f"{u.dealt:.2f}", f"{u.taken:.2f}", percent(u.capped)]
        for name, u in batch.units.items()
    ]
    wasted = sum(unit.wasted for unit in batch.units.values())
    return [
        Table([["", "survives", "95% interval", "wounds dealt", "wounds taken", "pools capped"], *rows], "<>>>>>"),
        f"The cap of {scenario.rules.cap} cut {percent(batch.capped)} of pools, wasting {wasted:.1f} dice a battle.",
    ]


def batch_battles(batch: Batch, name: str, settings: Sequence[str]) -> Table:
    rows = [[_WATCH[kind], watch_command(name, settings, batch.seed, battle)] for kind, battle in batch.watch.items()]
    return Table([["Battles to watch", ""], *rows], "<<")


def explanation(result: Explanation, scenario: Scenario) -> list[Part]:
    names = [force.name for force in scenario.forces]

    def lean(score: Estimate) -> str:
        side = favourite(score)
        return "no clear favourite" if side is None else f"{names[side]} ahead"

    first_move = in_points(result.first_move) if scenario.first else "none, as it is rolled for"
    parts = [
        ["The forces", in_points(result.force)],
        ["The table's edges", in_points(result.edge)],
        ["The first move", first_move],
    ]
    led = [[name, with_interval(score), lean(score)] for name, score in result.commanders.items()]
    return [
        f"Swapping edges and fixing who goes first, with {count(result.battles, 'more battle')} each way:",
        Table([["", f"adds to the score of {names[0]}"], *parts], "<<"),
        f"Going first in round one is worth {in_points(result.going_first)} against going second.",
        Table(
            [
                ["Both led by", f"{names[0]} scores", ""],
                ["as written", with_interval(result.score), lean(result.score)],
                *led,
            ],
            "<<<",
        ),
        "These are too few battles to tell whether the verdict depends on the commander."
        if result.score.margin > 0.05
        else "The verdict survives a change of commander."
        if result.survives
        else "The verdict does not survive a change of commander: it depends on how the forces are played.",
    ]


def sweep_table(sweep: Sweep) -> Table:
    first, second = sweep.points[0].wins
    rows = [
        [
            *map(spelled, each.set.values()),
            *(percent(battles / each.battles) for battles in (*each.wins.values(), each.draws)),
            percent(each.score.value),
            as_range(each.score),
        ]
        for each in sweep.points
    ]
    heads = [*sweep.values, f"{first} wins", f"{second} wins", "draws", f"{first} scores", "95% interval"]
    return Table([heads, *rows], ">" * len(heads))


def sweep_summary(sweep: Sweep) -> str:
    nearest = min(sweep.points, key=lambda each: abs(each.score.value - 0.5))
    where = " ".join(f"{path}={spelled(value)}" for path, value in nearest.set.items())
    return f"Nearest to even: {where}, where {next(iter(nearest.wins))} scores {with_interval(nearest.score)}."


def ratings(result: Tournament) -> list[Part]:
    rows = [
        [
            name,
            f"{rating.value:.0f}",
            f"{rating.low:.0f} to {rating.high:.0f}",
            percent(sum(e.value for e in scores.values()) / len(scores)),
        ]
        for (name, rating), scores in zip(result.ratings.items(), result.scores.values(), strict=True)
    ]
    return [
        Table([["", "rating", "95% interval", "mean score"], *rows], "<>>>"),
        "Ratings average 1500, and a lead of 100 means a score of about 64%.",
    ]


def tournament_grid(result: Tournament) -> tuple[list[list[float]], list[list[str]], str]:
    """Each row's score against each column, as numbers and as text, and how sure they are."""
    grid = [
        [row[name].value if name in row else float("nan") for name in result.scores] for row in result.scores.values()
    ]
    margin = max(each.margin for row in result.scores.values() for each in row.values())
    cells = [[percent(value) if value == value else "-" for value in row] for row in grid]
    return grid, cells, f"Each row's score against each column, within ±{100 * margin:.1f} points."


def finding(each: Finding, run: TestRun, name: str, settings: Sequence[str]) -> list[str]:
    lines = [f"{each.claim}: measured {figure(each)} in {count(each.battles, 'battle')}"]
    if each.verdict == "inconclusive":
        lines.append("The value is too near a bound to tell. Widen `between`, or allow more battles with -n.")
    if each.example is not None:
        lines.append(f"See it: {watch_command(name, [*settings, *each.settings], run.seed, each.example)}")
    return lines


def smoke_test(run: TestRun, name: str, settings: Sequence[str]) -> list[str]:
    played = f"No expectations. Played {count(run.battles, 'battle')}"
    if run.stalled is None:
        return [f"{played}, with no stalls."]
    return [
        f"{played}, and {run.stalls:,} stalled: they reached the round limit with nothing settled.",
        f"See one: {watch_command(name, settings, run.seed, run.stalled)}",
    ]
