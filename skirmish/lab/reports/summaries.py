"""Results as sentences and tables, for both the terminal and the HTML reports."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from skirmish.lab.reports.caveats import harmful_upgrades
from skirmish.lab.stats.intervals import Estimate, share
from skirmish.lab.stats.verdicts import as_range, favourite, in_points, with_interval
from skirmish.lab.studies.balancing import Balance
from skirmish.lab.studies.batch import Batch, length_of
from skirmish.lab.studies.expectations import Finding, TestRun, figure
from skirmish.lab.studies.explaining import Explanation
from skirmish.lab.studies.sweeping import Sweep
from skirmish.lab.studies.units_worth import Activations
from skirmish.lab.studies.varying import spelled
from skirmish.scenario.model import Scenario
from skirmish.words import command_line, count, percent

SCORES = "A score is wins plus half the draws. Ranges are 95% intervals."
WATCH = {"typical": "A typical one", "closest": "The closest", "upset": "The biggest upset"}


@frozen
class Table:
    """The first row is the headings. `align` has a < or a > for each column."""

    rows: Sequence[Sequence[str]]
    align: str


Part = str | Table


def amount(cost: float | None) -> str:
    return "-" if cost is None else f"{round(cost, 2):,.10g}"


def costs_line(costs: Mapping[str, float | None], before: Mapping[str, float | None] | None = None) -> list[str]:
    """Empty if no force has a cost."""

    def total(force: str, cost: float | None) -> str:
        was = (before or costs).get(force)
        return f"{force} {'not given' if cost is None else amount(cost)}" + f" (was {amount(was)})" * (
            was not in (cost, None)
        )

    totals = ", ".join(total(force, cost) for force, cost in costs.items())
    return [f"Total cost: {totals}."] * any(cost is not None for cost in costs.values())


def watch_command(
    scenario: str, settings: Sequence[str], seed: int, battle: int, drilled: bool, in_a_game: bool = False
) -> str:
    changes = [word for setting in settings for word in ("--set", setting)]
    practice = ["--tournament" if in_a_game else "--drill"] if drilled else []
    return command_line(["watch", scenario, "--seed", seed, "--battle", battle, *changes, *practice])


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
        *costs_line(batch.costs),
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
    rows = [
        [WATCH[kind], watch_command(name, settings, batch.seed, battle, bool(batch.drill))]
        for kind, battle in batch.watch.items()
    ]
    return Table([["Battles to watch", ""], *rows], "<<")


def explanation(result: Explanation, scenario: Scenario, units: bool = True) -> list[Part]:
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
        *_units_worth(result, scenario),
        *_specials_worth(result, names[0]),
        *_activations(result.activations) * units,
    ]


def _specials_worth(result: Explanation, first: str) -> list[Part]:
    rows = [
        [each.name, each.force or "", f"{each.acts:.2f}", in_points(each.worth) if each.worth else "it is only gained"]
        for each in result.specials
    ]
    if not rows:
        return []
    return [
        Table([["Each special", "of", "acts a battle", "adds to its force's score"], *rows], "<<><"),
        f"That is against playing without it, with no new drill. For one of no force, the score is that of {first}.",
    ]


def _units_worth(result: Explanation, scenario: Scenario) -> list[Part]:
    lines = {f"{force.name}.{unit.name}": unit for force in scenario.forces for unit in force.lines}
    rows = [
        [name, amount(lines[name].cost), in_points(worth) if worth else "the force cannot do without it"]
        for name, worth in result.units.items()
    ]
    return [
        Table([["Each unit", "cost", "adds to its force's score"], *rows], "<><"),
        "That is against leaving one copy out. Units help each other, so these do not add up.",
    ] * bool(rows)


def _activations(more: Activations | None) -> list[Part]:
    if more is None:
        return ["The forces have as many units as each other, so neither has more activations."]
    lines: list[Part] = [f"{more.force} has more activations: {more.units[0]} units against {more.units[1]}."]
    if more.waiting is None:
        lines.append("The enemy may pass, so the extra activations do not let it wait and act last.")
    else:
        lines.append(
            f"Waiting, to act last, adds {in_points(more.waiting)} to its score. rules.passes=true takes that away."
        )
    if more.splitting:
        lines.append(
            f"Being split up adds {in_points(more.splitting)}, against the same miniatures in "
            f"{count(more.joined or 0, 'unit')}."
        )
        if more.splitting.low > 0:
            lines.append(
                "Each activation is a pool of its own, and a shot at a small unit wastes its spare hits. "
                "Passes do not change that."
            )
    return lines


def sweep_table(sweep: Sweep) -> Table:
    first, second = sweep.points[0].wins
    costed = [force for force in (first, second) if len({each.costs[force] for each in sweep.points}) > 1]
    rows = [
        [
            *map(spelled, each.set.values()),
            *(percent(battles / each.battles) for battles in (*each.wins.values(), each.draws)),
            percent(each.score.value),
            as_range(each.score),
            *(amount(each.costs[force]) for force in costed),
        ]
        for each in sweep.points
    ]
    heads = [*sweep.values, f"{first} wins", f"{second} wins", "draws", f"{first} scores", "95% interval"]
    heads += [f"{force} cost" for force in costed]
    return Table([heads, *rows], ">" * len(heads))


def sweep_costs(sweep: Sweep) -> list[str]:
    """The totals that are the same in every setting. The table has the others."""
    first = sweep.points[0].costs
    return costs_line({force: first[force] for force in first if len({e.costs[force] for e in sweep.points}) == 1})


def sweep_summary(sweep: Sweep) -> str:
    nearest = min(sweep.points, key=lambda each: abs(each.score.value - 0.5))
    where = " ".join(f"{path}={spelled(value)}" for path, value in nearest.set.items())
    return f"Nearest to even: {where}, where {next(iter(nearest.wins))} scores {with_interval(nearest.score)}."


def balance_outcome(result: Balance, scenario: Scenario) -> list[Part]:
    """The first part is a headline."""
    if not result.reached and abs(result.score - result.target) - result.interval.margin < result.tolerance:
        headline = "The nearest setting is on the edge of the tolerance, and could not be confirmed:"
    elif not result.reached:
        limits = "these values" if result.exhaustive else "the settings tried"
        but = ", without a harmful upgrade" * bool(result.harmful_upgrades)
        headline = f"The target is out of reach of {limits}{but}. The nearest:"
    elif result.set == result.before:
        headline = "It is already there, with no change:"
    elif result.exhaustive:
        headline = "The smallest change that reaches it:"
    else:
        headline = "This reaches it, though a smaller change may:"
    rows = [[path, spelled(result.before[path]), spelled(value)] for path, value in result.set.items()]
    miss = max(result.interval.high - result.target, result.target - result.interval.low)
    strays = result.reached and not result.drill and miss > result.tolerance
    first, harms = scenario.forces[0].name, harmful_upgrades(result.harmful_upgrades)
    return [
        headline,
        Table([["", "now", "set to"], *rows], "<>>"),
        f"{first} then scores {with_interval(result.interval)}, on {count(result.confirmed_on, 'fresh battle')}.",
        *costs_line(result.costs, scenario.costs),
        *["It was within the tolerance when it was chosen, but these battles put it near the edge."] * strays,
        SCORES,
        f"Tried {result.tried:,} of {count(result.settings, 'setting')}, in {count(result.battles, 'battle')}.",
        *[f"{result.refused:,} of them could not be fought: {result.refusal}"] * bool(result.refused),
        *["", "Not offered as a fix:", *harms] * bool(harms),
    ]


def finding(each: Finding, run: TestRun, name: str, settings: Sequence[str]) -> list[str]:
    lines = [f"{each.claim}: measured {figure(each)} in {count(each.battles, 'battle')}"]
    if each.verdict == "inconclusive":
        lines.append("The value is too near a bound to tell. Widen `between`, or allow more battles with -n.")
    if command := example_of(each, run, name, settings):
        lines.append(f"See it: {command}")
    return lines


def example_of(each: Finding, run: TestRun, name: str, settings: Sequence[str]) -> str | None:
    """The command to watch it."""
    if each.example is None:
        return None
    own = [*settings, *each.settings]
    return watch_command(each.match_up or name, own, run.seed, each.example, run.drilled, bool(each.match_up))


def smoke_test(run: TestRun, name: str, settings: Sequence[str]) -> list[str]:
    played = f"No expectations. Played {count(run.battles, 'battle')}"
    if run.stalled is None:
        return [f"{played}, with no stalls." if run.played else f"{played}."]
    return [
        f"{played}, and {run.stalls:,} stalled: they reached the round limit with nothing settled.",
        f"See one: {watch_command(name, settings, run.seed, run.stalled, run.drilled)}",
    ]
