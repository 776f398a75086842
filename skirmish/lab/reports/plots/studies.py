"""Plots of batches, sweeps, tournaments, army lists and prices."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon
from matplotlib.ticker import MaxNLocator, PercentFormatter

from skirmish.lab.reports.plots.figures import GREY, INK, RED, heat_map, label
from skirmish.lab.reports.tournaments import grid_of
from skirmish.lab.rosters.armies import Armies
from skirmish.lab.rosters.pricing import Prices
from skirmish.lab.rosters.standings import Tournament
from skirmish.lab.stats.intervals import Estimate
from skirmish.lab.studies.batch import Batch, maps_of
from skirmish.lab.studies.sweeping import Sweep
from skirmish.lab.studies.varying import spelled
from skirmish.scenario.colours import force_colours
from skirmish.scenario.ground import shape_of
from skirmish.scenario.model import Scenario, corners_of

_MOST_PANELS = 12


def _errors(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [[max(0, e.value - e.low) for e in estimates], [max(0, e.high - e.value) for e in estimates]]


def _shares(axes: Axes, names: Sequence[str], shares: Sequence[Estimate], colours: Sequence[str]) -> None:
    axes.barh(range(len(names)), [each.value for each in shares], xerr=_errors(shares), color=colours, ecolor=INK)
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _colours(scenario: Scenario) -> list[str]:
    """The tabletop's, darkened if they would not show on white."""
    dimmed = (
        [round(part * min(1, 480 / max(1, sum(colour)))) for part in colour] for colour in force_colours(scenario)
    )
    return ["#{:02x}{:02x}{:02x}".format(*colour) for colour in dimmed]


def results(figure: Figure, batch: Batch, scenario: Scenario) -> None:
    figure.set_size_inches(9, 2.4)
    shares, lengths = figure.subplots(1, 2)
    _shares(
        shares,
        [*batch.wins, "Draws"],
        [*map(batch.win_share, batch.wins), batch.draw_share()],
        [*_colours(scenario), GREY],
    )
    shares.set_title("Share of battles won")
    lengths.bar(list(batch.rounds), [battles / batch.battles for battles in batch.rounds.values()], color=GREY)
    lengths.set_title("Length in rounds")
    lengths.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    lengths.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def units(figure: Figure, batch: Batch, scenario: Scenario) -> None:
    records, places = list(batch.units.values()), np.arange(len(batch.units))
    figure.set_size_inches(9, 1.1 + 0.28 * len(records))
    survival, wounds = figure.subplots(1, 2, sharey=True)
    _shares(
        survival,
        [each.unit.name for each in scenario.mustered()],
        [each.survives for each in records],
        [_colours(scenario)[e.side] for e in scenario.mustered()],
    )
    survival.set_title("Survives")
    wounds.barh(places - 0.2, [each.dealt for each in records], 0.4, color=INK, label="dealt")
    wounds.barh(places + 0.2, [each.taken for each in records], 0.4, color=GREY, label="taken")
    wounds.set_title("Wounds a battle")
    wounds.legend(loc="upper left", bbox_to_anchor=(1, 1))


def places(figure: Figure, batch: Batch, scenario: Scenario, kind: str) -> None:
    """`kind` is deaths or shots."""
    width, depth = scenario.table.width, scenario.table.depth
    figure.set_size_inches(9, min(7.0, max(2.2, 3.7 * depth / width + 0.8)))
    for side, axes in enumerate(figure.subplots(1, 2)):
        counts = maps_of(batch)[kind][side] / batch.battles
        top = float(np.percentile(counts[counts > 0], 99)) if counts.any() else 1.0
        shades = LinearSegmentedColormap.from_list("", [(0, "white"), (0.75, _colours(scenario)[side]), (1, INK)])
        image = axes.imshow(counts, shades, PowerNorm(0.5, 0, top), origin="lower", extent=(0, width, 0, depth))
        for piece in scenario.terrain:
            outline = shapely.get_coordinates(shape_of(piece).grown())
            solid = piece.effects[2] in ("impassable", "deep")
            axes.add_patch(Polygon(outline, fill=solid, facecolor="#00000018", edgecolor="#55555a", linewidth=0.7))
        for objective in scenario.objectives:
            ring = Polygon(corners_of(objective.zone)) if objective.zone else Circle(objective.at, objective.radius)
            ring.set(fill=False, edgecolor="#b8860b", linestyle="--")
            axes.add_patch(ring)
        axes.set(title=label(scenario.forces[side].name), xlim=(0, width), ylim=(0, depth))
        axes.spines[:].set_visible(True)
        if counts.any():
            figure.colorbar(image, ax=axes, shrink=0.7, label=f"{kind} a battle in a square")


def sweep(figure: Figure, result: Sweep) -> None:
    paths = [path for path, values in result.values.items() if len(values) > 1] or list(result.values)[:1]
    title = f"The score of {label(next(iter(result.points[0].wins)))}"
    if len(paths) == 1:
        _curve(figure, result, paths[0], title)
        return
    *outer, down, across = paths
    rows, columns = ([spelled(value) for value in result.values[path]] for path in (down, across))
    grids = np.array([each.score.value for each in result.points]).reshape(-1, len(rows), len(columns))
    shown = min(len(grids), _MOST_PANELS)
    wide = 2 if shown > 1 and len(columns) <= 8 else 1
    figure.set_size_inches(9, -(-shown // wide) * min(7.0, 1.3 + 0.36 * len(rows)))
    figure.suptitle(title + f", in the first {shown} of {len(grids)} panels" * (shown < len(grids)))
    settings = itertools.product(*(result.values[path] for path in outer))
    for place, (grid, values) in enumerate(zip(grids[:shown], settings, strict=False), 1):
        axes = figure.add_subplot(-(-shown // wide), wide, place)
        heat_map(axes, grid, [[f"{value:.0%}" for value in row] for row in grid], rows, columns, diverging=True)
        heading = " ".join(f"{path}={spelled(value)}" for path, value in zip(outer, values, strict=True))
        axes.set(title=label(heading, 48), ylabel=label(down, 34), xlabel=label(across, 40))


def _curve(figure: Figure, result: Sweep, path: str, title: str) -> None:
    figure.set_size_inches(9, 4)
    axes, scores = figure.subplots(), [each.score for each in result.points]
    values: list[Any] = result.values[path]
    if all(type(value) in (int, float) for value in values):
        values, scores = map(
            list, zip(*sorted(zip(values, scores, strict=True), key=lambda pair: pair[0]), strict=True)
        )
        axes.errorbar(values, [each.value for each in scores], _errors(scores), color=RED, marker="o", markersize=4)
        axes.xaxis.set_major_locator(
            MaxNLocator(14, integer=all(type(value) is int for value in values), min_n_ticks=1)
        )
    else:
        axes.errorbar(range(len(values)), [each.value for each in scores], _errors(scores), color=RED, fmt="o")
        axes.set_xticks(
            range(len(values)), [label(spelled(value), 18) for value in values], rotation=45 * (len(values) > 8)
        )
        axes.margins(x=0.1)
    axes.axhline(0.5, color=GREY, linestyle="--")
    axes.set(title=f"{title}, with 95% intervals", xlabel=label(path, 80), ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def matrix(figure: Figure, result: Tournament) -> None:
    grid = grid_of(result.scores)
    figure.set_size_inches(9, min(9.0, 1.4 + 0.5 * len(grid.names)))
    heat_map(figure.subplots(), grid.values, grid.cells, grid.names, grid.names, diverging=True)


def missions(figure: Figure, result: Tournament) -> None:
    across = min(len(result.missions), 2 if len(result.scores) < 7 else 1)
    down = -(-len(result.missions) // across)
    figure.set_size_inches(9, 0.4 + down * min(9.0, 1 + 0.45 * len(result.scores)))
    figure.suptitle("Each row's score against each column, over both roles", size=10)
    for place, (mission, scores) in enumerate(result.missions.items(), 1):
        grid, axes = grid_of(scores, 0), figure.add_subplot(down, across, place)
        heat_map(axes, grid.values, grid.cells, grid.names, grid.names, diverging=True)
        axes.set_title(label(mission, 40))


def ratings(figure: Figure, result: Tournament) -> None:
    estimates = list(result.ratings.values())
    figure.set_size_inches(9, 1 + 0.32 * len(estimates))
    axes = figure.subplots()
    axes.errorbar(
        [each.value for each in estimates], range(len(estimates)), xerr=_errors(estimates), fmt="o", color=RED
    )
    axes.set_yticks(range(len(estimates)), [label(name) for name in result.ratings])
    axes.axvline(1500, color=GREY, linestyle="--")
    axes.set(title="Ratings, with 95% intervals", ylim=(len(estimates) - 0.5, -0.5))


def army_lists(figure: Figure, result: Armies) -> None:
    names = [*dict.fromkeys(name for each in result.lists for name in each.units)]
    rows = [f"List {number}" for number in range(1, len(result.lists) + 1)]
    figure.set_size_inches(9, 2 + 0.35 * len(rows))
    taken, scores = figure.subplots(1, 2, width_ratios=(3, 2))
    copies = [[each.units.get(name, 0) for name in names] for each in result.lists]
    heat_map(taken, copies, [[str(each or "") for each in row] for row in copies], rows, names, diverging=False)
    taken.set_title("Copies taken")
    _shares(scores, rows, [each.score for each in result.lists], [RED if e.strong else GREY for e in result.lists])
    scores.set_title("Score against the field")


def prices(figure: Figure, result: Prices) -> None:
    costs, rows = list(result.costs.values()), range(len(result.costs))
    figure.set_size_inches(9, 1.2 + 0.26 * len(rows))
    axes = figure.subplots()
    axes.errorbar([each.value for each in costs], rows, xerr=_errors(costs), fmt="o", color=RED, label="fair")
    if listed := [(cost, row) for row, cost in enumerate(result.listed.values()) if cost is not None]:
        axes.plot(*zip(*listed, strict=True), "x", color=INK, label="listed")
    axes.set_yticks(rows, [label(name, 36) for name in result.costs])
    axes.set(title="Costs, with 95% intervals", xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
